//! A song: its notation, words, labels, patterns and variants.

use maud::{Markup, html};

use super::layout::capitalised;
use super::score::{indices, score};
use super::{Content, Page};
use crate::archive::recording::Audio;
use crate::archive::vocab::{self, SchemeTerms, dcterms, fg};
use crate::labels::Kind;
use crate::music::{Matcher, Melody, Pattern};
use crate::read::catalogue::Field;
use crate::store::{self, Id, IdSet};
use crate::web::http::{Outcome, Refusal, Reply};
use crate::write;

const PATTERNS_SHOWN: usize = 10;

impl Page<'_, '_> {
    pub(super) fn song(&self, song: Id) -> Outcome<Content> {
        let (graph, melody) = (self.graph, self.graph.melody(song));
        let chosen = self.chosen("pattern")?;
        let patterns =
            melody.as_ref().map(|melody| self.patterns_in(song, melody, chosen)).unwrap_or_default();
        let found = melody.as_ref().and_then(|melody| self.asked_notes(melody));
        let body = html! {
            @if graph.is_restricted(song) { p { small.caution { "Restricted: the public does not see this song." } } }
            (self.recording(song))
            @if let Some(melody) = &melody {
                (score(melody, found.as_ref().map(std::slice::from_ref).or(patterns.first().map(|first| &first.notes[..])).unwrap_or_default()))
                (self.score_scripts())
            }
            (self.form(song))
            div.columns {
                div {
                    @if !patterns.is_empty() {
                        h2 { "Patterns" }
                        ul.patterns {
                            @for (index, held) in patterns.iter().enumerate() {
                                li {
                                    button data-mark=(indices(&held.notes)) aria-pressed=(index == 0 && found.is_none()) title="Mark it in the notation" { (graph.name(held.pattern)) }
                                    " " a href=(self.href(held.pattern)) {
                                        @if let Some(class) = held.typical_of { "typical of " (graph.name(class)) } @else { "about this pattern" }
                                    }
                                }
                            }
                        }
                    }
                    @for lyrics in graph.values(song, fg::LYRICS) { h2 { "Words" } p.lyrics dir="auto" { (graph.text(lyrics)) } }
                    @if let Some(melody) = &melody { (self.variants(song, melody)) }
                }
                aside { h2 { "Catalogue" } (self.facts(song)) }
            }
            @if melody.is_some() {
                p.data { "The melody as " @for (name, format) in [("MIDI", "mid"), ("ABC", "abc")] { a href=(self.href_as(song, format)) download { (name) } " " } }
            }
            (self.data_links(song))
        };
        Ok((graph.name(song).to_owned(), body))
    }

    pub(super) fn facts(&self, song: Id) -> Markup {
        let graph = self.graph;
        let is_plain = |field: &Field| !matches!(field, Field::Label(_) | Field::Lyrics | Field::Title);
        let fields = Field::all()
            .filter(is_plain)
            .filter_map(|field| Some((capitalised(field.name()), graph.id(vocab::property(field)?))));
        let mut kept: Vec<_> =
            graph.triples(store::Pattern::ANY.subject(song)).map(|quad| quad.predicate).collect();
        kept.dedup();
        let kept = kept
            .into_iter()
            .filter(|&column| graph.is_a(column, fg::COLUMN))
            .map(|column| (graph.name(column).to_owned(), column));
        html! {
            dl {
                @for title in graph.values(song, dcterms::TITLE).filter(|&title| graph.text(title) != graph.name(song)) { dt { "Also titled" } dd { (graph.text(title)) } }
                @for kind in Kind::ANNOTATED.into_iter().chain([Kind::Collection]) {
                    @for class in graph.values(song, SchemeTerms::from(kind).annotated) { dt { (capitalised(kind.name())) } dd { (self.trail(class)) } }
                }
                @for (name, property) in fields.chain([("Melody from".into(), graph.id(fg::VOICE))]).chain(kept) {
                    @for value in graph.objects(song, property) { dt { (name) } dd dir="auto" { (graph.text(value)) } }
                }
            }
        }
    }

    /// The notes that a search found, given from one as `first-last`.
    fn asked_notes(&self, melody: &Melody) -> Option<std::ops::Range<usize>> {
        let (first, last) = self.request.parameter("notes")?.split_once('-')?;
        Some(first.parse::<usize>().ok()?.checked_sub(1)?..melody.notes().len().min(last.parse().ok()?))
    }

    /// The patterns worth showing: the one asked for, then the strongest of the song's own classes.
    fn patterns_in(&self, song: Id, melody: &Melody, chosen: Option<Id>) -> Vec<Held> {
        let graph = self.graph;
        let held: IdSet = graph.values(song, fg::CONTAINS_PATTERN).collect();
        let classes =
            Kind::ANNOTATED.into_iter().flat_map(|kind| graph.values(song, SchemeTerms::from(kind).implied));
        let rules = classes.flat_map(|class| graph.having(fg::CONSEQUENT, class));
        let applies = |&rule: &Id| {
            graph.values(rule, fg::ANTECEDENT).any(|pattern| held.contains(pattern))
                && !graph.flag(rule, fg::NEGATED)
                && !graph.flag(rule, fg::EXPLORATORY)
        };
        let typical =
            graph.ranked_rules(rules.filter(applies)).map(|rule| (rule.antecedent, Some(rule.consequent)));
        let mut seen = IdSet::default();
        let shown = chosen
            .map(|pattern| (pattern, None))
            .into_iter()
            .chain(typical)
            .filter(|&(pattern, _)| seen.insert(pattern));
        let locate = |(pattern, typical_of)| {
            let found =
                Matcher::new(vec![graph.parsed::<Pattern>(pattern, fg::EXPRESSION)?]).occurrences(melody);
            Some(Held {
                pattern,
                typical_of,
                notes: found.into_iter().map(|occurrence| occurrence.notes).collect(),
            })
        };
        shown.take(PATTERNS_SHOWN).filter_map(locate).collect()
    }

    fn sound(&self, song: Id) -> Outcome {
        let audio = self.graph.audio(song)?.filter(Audio::is_there).ok_or_else(Refusal::not_found)?;
        self.site.excerpts.serve(self.request, &audio)
    }

    /// The melody or the sound as a file, if that is the format asked for.
    pub(super) fn download(&self, song: Id, format: &str) -> Option<Outcome> {
        let (media_type, write): (_, fn(&Melody, &str) -> Vec<u8>) = match format {
            "audio" => return Some(self.sound(song)),
            "mid" => ("audio/midi", write::midi),
            "abc" => ("text/vnd.abc", |melody, title| write::abc(melody, title).into_bytes()),
            _ => return None,
        };
        let name = percent_encoding::utf8_percent_encode(
            self.graph.string(song, dcterms::IDENTIFIER)?,
            percent_encoding::NON_ALPHANUMERIC,
        );
        let file = |melody| {
            Reply::new(media_type, write(&melody, self.graph.name(song)))
                .with("content-disposition", format!("attachment; filename*=UTF-8''{name}.{format}"))
        };
        Some(self.graph.melody(song).map(file).ok_or_else(Refusal::not_found))
    }
}

/// A pattern in a song.
struct Held {
    pattern: Id,
    typical_of: Option<Id>,
    notes: Vec<std::ops::Range<usize>>,
}
