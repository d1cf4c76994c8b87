//! Search by words and by melody.

use folkgraph::archive::Condition;
use folkgraph::archive::browse::Finder;
use folkgraph::similar::Query;
use folkgraph::text::capitalised;
use maud::{Markup, html};

use super::Page;
use super::layout::{class_parameter, songs};
use crate::web::http::Outcome;

impl Page<'_> {
    pub(in crate::web) fn search(&self) -> Outcome {
        let [words, melody] = ["words", "melody"].map(|name| self.request.parameter(name));
        let results = match melody.map(|text| Query::parse(text, None)).transpose() {
            Err(error) => {
                html! { p role="alert" { small.caution { (capitalised(&error.to_string())) "." } } }
            }
            Ok(None) if words.is_none() => html! {},
            Ok(fragment) => self.results(words, fragment)?,
        };
        let chosen = self.conditions();
        let body = html! {
            form.controls role="search" {
                label.grow { "Words of the title or lyrics" input type="search" name="words" value=[words]; }
                label.grow { "A fragment of melody" input type="search" name="melody" value=[melody] autocapitalize="off" spellcheck="false"; }
                @for (scheme, classes) in self.archive.facets()? {
                    label {
                        (capitalised(scheme.name()))
                        select name=(class_parameter(scheme)) {
                            option value="" { "Any" }
                            @for class in &classes {
                                @let key = self.key(&class.iri);
                                option value=(key) selected[chosen.contains(&Condition::Class(key.to_owned()))] { (class.full_name) }
                            }
                        }
                    }
                }
                button.primary { "Search" }
            }
            p.muted {
                "A melody is found in any key. Write it as ABC notes (" code { "E C D E" } "), semitones (" code { "-4 +2 +2" }
                "), a contour (" code { "*DUU" } ") or a rhythm (" code { "rhythm: 3/2 1/2 1" } "). Put " code { "^ " }
                " first for the opening of a song, and " code { "~1" } " last to allow one wrong step."
            }
            (results)
        };
        Ok(self.wrap(("Search".into(), body)))
    }

    fn results(&self, words: Option<&str>, fragment: Option<Query>) -> Outcome<Markup> {
        let finder = Finder {
            within: self.conditions(),
            words: words.map(str::to_owned),
            fragment,
            page: self.request.page("page"),
        };
        let found = self.archive.find_songs(&finder)?.songs;
        Ok(html! { h2 { (songs(found.page.total)) } (self.song_list("page", &found)) })
    }
}
