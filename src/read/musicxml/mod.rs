//! MusicXML 1.0 to 4.0, part-wise or time-wise, plain or compressed.

mod harmony;
mod part;

use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::score::{Part, Score};
use super::xml::{self, Document, Element};
use super::{Error, Options, Tune, limits, lyrics, mei};

/// The one tune of a file. MEI is often saved as `.xml` too, and is handed on.
pub fn read(bytes: &[u8], options: &Options) -> Result<Vec<Result<Tune, Error>>, Error> {
    let unpacked = if bytes.starts_with(b"PK") { Some(unpack(bytes)?) } else { None };
    let text = xml::decode(unpacked.as_deref().unwrap_or(bytes));
    let document = Document::parse(&text)?;
    let root = document.root();
    match root.name() {
        "score-partwise" | "score-timewise" => Ok(vec![score(root)?.into_tune(options)]),
        "mei" | "meiCorpus" => mei::tunes(root, options),
        other => Err(Error::unsupported(format!("XML whose root is <{other}>, which is not a score"))),
    }
}

/// The score in an `.mxl` archive: the one that its container names, or else the first.
fn unpack(bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let damaged = |error: &dyn std::fmt::Display| Error::malformed(format!("damaged .mxl archive: {error}"));
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    let is_score =
        |name: &String| name.ends_with("xml") && !name.starts_with("META-INF") && !name.starts_with("__");
    let first = archive.file_names().flatten().map(String::from).find(is_score);
    let mut entry = |name: &str| {
        let mut content = Vec::new();
        let limit = limits::MEGABYTES << 20;
        let file = archive.by_name(name).map_err(|error| damaged(&error))?;
        limits::check(file.size() as usize, limit as usize, "bytes once unpacked")?;
        file.take(limit + 1).read_to_end(&mut content).map_err(|error| damaged(&error))?;
        limits::check(content.len(), limit as usize, "bytes once unpacked").map(|()| content)
    };
    let named = entry("META-INF/container.xml").ok().and_then(|container| {
        let text = xml::decode(&container);
        Some(Document::parse(&text).ok()?.root().find("rootfile")?.label("full-path")?.into_owned())
    });
    entry(&named.or(first).ok_or_else(|| damaged(&"it holds no score"))?)
}

fn score(root: Element) -> Result<Score, Error> {
    let mut score = Score { noun: "part", ..Score::default() };
    let mut parts: Vec<(Option<&str>, Vec<Element>)> = Vec::new();
    for outer in root.children().filter(|child| matches!(child.name(), "part" | "measure")) {
        if outer.name() == "part" {
            parts.push((outer.get("id"), outer.all("measure").collect()));
        }
        for inner in outer.all("part") {
            match parts.iter_mut().find(|(id, _)| *id == inner.get("id")) {
                Some((_, measures)) => measures.push(inner),
                None => parts.push((inner.get("id"), vec![inner])),
            }
            limits::check(parts.len(), limits::PARTS, "parts")?;
        }
        limits::check(parts.len(), limits::PARTS, "parts")?;
    }
    for (index, (id, measures)) in parts.into_iter().enumerate() {
        let listed =
            root.child("part-list").and_then(|list| list.children().find(|part| part.get("id") == id));
        let name = listed.and_then(|part| part.child("part-name")).map(|name| name.text().trim().to_owned());
        let names = name.into_iter().chain(id.map(str::to_owned)).collect();
        let part = part::read(Part { number: index + 1, names, ..Part::default() }, &measures, &mut score)?;
        score.parts.push(part);
    }
    identify(root, &mut score);
    credits(root, &mut score);
    Ok(score)
}

fn identify(root: Element, score: &mut Score) {
    let described = ["work", "identification"].into_iter().filter_map(|name| root.child(name));
    for field in described.flat_map(Element::descendants).chain(root.children()) {
        let name = match field.name() {
            "creator" | "relation" => field.label("type").unwrap_or(field.name().into()),
            "miscellaneous-field" => field.label("name").unwrap_or_default(),
            "work-title" | "movement-title" => {
                score.offer_title(&field.text());
                field.name().into()
            }
            "work-number" | "movement-number" | "rights" | "source" => field.name().into(),
            _ => continue,
        };
        score.header(&name, &field.text());
    }
}

/// Text on the page: the title, where the file names none, and further verses.
fn credits(root: Element, score: &mut Score) {
    let mut blocks = Vec::new();
    let mut largest = (0.0, String::new());
    for credit in root.all("credit") {
        let text: String = credit.all("credit-words").map(Element::text).collect();
        match credit.child("credit-type").map(Element::text).as_deref() {
            Some("title") => score.offer_title(&text),
            None | Some("lyrics") if text.trim().contains('\n') => blocks.push(text),
            None => {
                let size =
                    credit.child("credit-words").and_then(|words| words.get("font-size")?.parse().ok());
                if let Some(size) =
                    size.filter(|&size: &f64| size > largest.0 && text.contains(char::is_alphabetic))
                {
                    largest = (size, text);
                }
            }
            Some(_) => {}
        }
    }
    score.offer_title(&largest.1);
    if let Some(part) = score.parts.iter().min_by_key(|part| part.verses.is_empty()) {
        score.stanzas = lyrics::stanzas(&blocks, &part.verses);
    }
}
