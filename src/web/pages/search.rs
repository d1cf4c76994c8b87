//! Search by words and by melody, and a song's nearest melodies.

use maud::{Markup, html};

use super::layout::{capitalised, songs};
use super::{Content, Page};
use crate::labels::Kind;
use crate::music::Melody;
use crate::similar::Query;
use crate::store::{Id, IdSet};
use crate::web::http::Outcome;

const VARIANTS_SHOWN: usize = 5;
const CHOICES: usize = 60;

impl Page<'_, '_> {
    pub(super) fn search(&self) -> Outcome<Content> {
        let (words, melody) = (self.request.parameter("words"), self.request.parameter("melody"));
        let filters = self.filters()?;
        let results = match melody.map(|text| Query::parse(text, None)).transpose() {
            Err(error) => {
                html! { p role="alert" { small.caution { (capitalised(&error.to_string())) "." } } }
            }
            Ok(None) if words.is_none() => html! {},
            Ok(query) => self.results(words, query.as_ref(), &filters),
        };
        let body = html! {
            form.controls role="search" {
                label.grow { "Words of the title or lyrics" input type="search" name="words" value=[words]; }
                label.grow { "A fragment of melody" input type="search" name="melody" value=[melody] autocapitalize="off" spellcheck="false"; }
                @for kind in [Kind::Genre, Kind::Place].into_iter().filter(|&kind| self.uses(kind)) {
                    label {
                        (capitalised(kind.name()))
                        select name=(kind) {
                            option value="" { "Any" }
                            @for class in self.choices(kind) {
                                option value=(self.key(class)) selected[filters.contains(&(kind, class))] { (self.graph.name(class)) }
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
        Ok(("Search".into(), body))
    }

    /// The top classes and, as far as there is room, those below them.
    fn choices(&self, kind: Kind) -> Vec<Id> {
        let top = self.branches(kind, None).into_iter().take(CHOICES).map(|(class, _)| class);
        let mut classes: Vec<_> = top.chain(self.axis(kind, None, CHOICES)).collect();
        classes.sort_by_key(|&class| self.graph.name(class));
        classes.dedup();
        classes
    }

    fn results(&self, words: Option<&str>, query: Option<&Query>, filters: &[(Kind, Id)]) -> Markup {
        let allowed: IdSet = self.narrowed(filters).into_iter().collect();
        let with_words = words.map(|words| {
            self.graph.songs_with_words(words).into_iter().filter(|&song| allowed.contains(song))
        });
        let Some(query) = query else {
            let found: Vec<_> = with_words.into_iter().flatten().collect();
            return html! { h2 { (songs(found.len())) } (self.song_list("page", &found)) };
        };
        let within = with_words.map(IdSet::from_iter).unwrap_or_else(|| allowed.clone());
        let hits = self.graph.lookup().search(query, Some(&within));
        let list = |hits: &[(Id, crate::similar::Hit)]| {
            let link = |(song, hit): &(Id, crate::similar::Hit)| {
                (*song, self.href_with(*song, "notes", &format!("{}-{}", hit.notes.start + 1, hit.notes.end)))
            };
            self.song_table(hits.iter().map(link))
        };
        html! { h2 { (songs(hits.len())) } (self.paged("page", &hits, list)) }
    }

    pub(super) fn variants(&self, song: Id, melody: &Melody) -> Markup {
        let nearest = self.graph.lookup().glance(song, melody, VARIANTS_SHOWN);
        html! {
            @if !nearest.is_empty() {
                h2 { "Nearest melodies" }
                p.muted { "Possible variants, by a program's alignment of the notes." }
                ul.tree {
                    @for (other, score) in nearest { li { span.line { (self.link(other)) span.count { (format!("{score:.2}")) } } } }
                }
            }
        }
    }
}
