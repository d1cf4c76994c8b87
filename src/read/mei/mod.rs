//! Common notation in MEI 3 to 5. Each `<score>` in the body is a tune.
//!
//! This file reads the header. [`section`] walks sections and measures, and [`layer`] the notes.

mod layer;
mod links;
mod section;
mod staff;

use super::score::{Score, notation};
use super::tune::Book;
use super::xml::{self, Document, Element};
use super::{Error, Options, Tune, limits};
use crate::music::Key;

pub fn read(bytes: &[u8], options: &Options) -> Result<Vec<Result<Tune, Error>>, Error> {
    tunes(Document::parse(&xml::decode(bytes))?.root(), options)
}

/// The tunes under an `<mei>`, or under each `<mei>` of a corpus.
pub fn tunes(root: Element, options: &Options) -> Result<Vec<Result<Tune, Error>>, Error> {
    let mut book = Book::default();
    for document in [root].into_iter().chain(root.all("mei")) {
        let music = if document.name() == "music" { Some(document) } else { document.child("music") };
        let divisions =
            music.into_iter().flat_map(Element::descendants).filter(|element| element.name() == "mdiv");
        let mut header = Score { noun: "staff", ..Score::default() };
        let key = document.child("meiHead").and_then(|head| describe(head, &mut header));
        for (division, music) in divisions.filter_map(|division| Some((division, division.child("score")?))) {
            let mut score = Score { headers: header.headers.clone(), noun: header.noun, ..Score::default() };
            score.offer_title(header.title.as_deref().unwrap_or_default());
            score.header("mdiv", &division.label("label").unwrap_or_default());
            let tune = section::read(music, key, score).and_then(|score| score.into_tune(options));
            book.push(tune.map_err(|error| music.blame(error)))?;
            limits::check(book.tunes.len(), limits::PARTS * 4, "scores in a file")?;
        }
    }
    if book.tunes.is_empty() {
        return Err(Error::unsupported("MEI without a <score> in its body"));
    }
    Ok(book.tunes)
}

/// Files the header's fields, and returns the key that it gives for the work.
fn describe(head: Element, score: &mut Score) -> Option<Key> {
    let mut key = None;
    for field in head.descendants() {
        let name = match field.name() {
            "term" => field.label("type").or_else(|| field.label("label")).unwrap_or("term".into()),
            "persName" | "corpName" => field.label("role").unwrap_or_default(),
            "title" => {
                score.offer_title(&field.text());
                "title".into()
            }
            "key" => {
                key = key.or_else(|| work_key(field));
                score.header("mode", field.get("mode").unwrap_or_default());
                "key".into()
            }
            "composer" | "lyricist" | "arranger" | "author" | "genre" | "geogName" | "identifier"
            | "meter" | "tempo" | "date" | "publisher" | "availability" | "annot" => field.name().into(),
            _ => continue,
        };
        if !name.is_empty() {
            score.header(&name, &field.text().split_whitespace().collect::<Vec<_>>().join(" "));
        }
    }
    key
}

fn work_key(key: Element) -> Option<Key> {
    let text = key.text();
    let mut tonic = key.get("pname").unwrap_or(text.trim()).chars();
    let letter = tonic.next()?;
    let alteration = match key.get("accid").unwrap_or(tonic.as_str()) {
        "" | "n" => 0,
        "s" | "#" => 1,
        "f" | "b" => -1,
        _ => return None,
    };
    notation::key_on(letter, alteration, notation::mode(key.get("mode")?)?)
}

/// The children that make up the text: of alternatives, the editor's choice, and nothing deleted.
fn reading(parent: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    let chosen = matches!(parent.name(), "app" | "choice").then(|| {
        let is_preferred = |child: Element| matches!(child.name(), "lem" | "corr" | "reg" | "expan");
        parent.children().position(is_preferred).unwrap_or(0)
    });
    let is_read =
        move |index, child: Element| chosen.is_none_or(|chosen| chosen == index) && child.name() != "del";
    parent.children().enumerate().filter_map(move |(index, child)| is_read(index, child).then_some(child))
}

/// The identifier in a reference such as `#n12`.
fn target(reference: &str) -> &str {
    reference.trim_start_matches('#')
}
