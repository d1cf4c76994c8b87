//! Elements that point at notes from elsewhere: ties, phrases, tuplets and copies.

use rustc_hash::FxHashMap;

use super::target;
use crate::read::xml::Element;
use crate::read::{Error, limits};

/// What elements elsewhere say about a note.
#[derive(Clone, Default)]
pub struct Link<'a> {
    pub tied: bool,
    pub ends_tie: bool,
    pub ends_phrase: bool,
    /// The tuplets that start here: the last note of each, and its ratio of lengths.
    pub spans: Vec<(&'a str, (i64, i64))>,
    /// The chord symbol that starts here.
    pub harmony: Option<Element<'a>>,
}

/// The references within one score, by the identifier of their target.
#[derive(Default)]
pub struct Links<'a> {
    pub notes: FxHashMap<&'a str, Link<'a>>,
    originals: FxHashMap<&'a str, Element<'a>>,
    /// How many elements have been read; copies of copies could otherwise multiply without end.
    visits: std::cell::Cell<usize>,
}

impl<'a> Links<'a> {
    pub fn of(score: Element<'a>) -> Self {
        let mut links = Self::default();
        for element in score.descendants() {
            let (start, end) = (|| element.get("startid").map(target), || element.get("endid").map(target));
            match element.name() {
                "tie" => {
                    links.mark(start(), |link| link.tied = true);
                    links.mark(end(), |link| link.ends_tie = true);
                }
                "phrase" => links.mark(end(), |link| link.ends_phrase = true),
                "fermata" | "breath" | "caesura" => links.mark(start(), |link| link.ends_phrase = true),
                "harm" => links.mark(start(), |link| link.harmony = Some(element)),
                "tupletSpan" => {
                    let listed = || element.get("plist").unwrap_or_default().split_whitespace().map(target);
                    let span = end().or_else(|| listed().next_back()).zip(ratio(element));
                    links.mark(start().or_else(|| listed().next()), |link| link.spans.extend(span));
                }
                _ => {}
            }
        }
        if score.mentions("copyof") {
            links
                .originals
                .extend(score.descendants().filter_map(|element| Some((element.get("xml:id")?, element))));
        }
        links
    }

    fn mark(&mut self, id: Option<&'a str>, change: impl FnOnce(&mut Link<'a>)) {
        if let Some(id) = id {
            change(self.notes.entry(id).or_default());
        }
    }

    /// The element itself, or the one of which it is an empty copy.
    pub fn original(&self, element: Element<'a>) -> Result<Element<'a>, Error> {
        self.visits.set(self.visits.get() + 1);
        limits::check(self.visits.get(), limits::ELEMENTS, "XML elements, copies included")?;
        if self.originals.is_empty() || element.children().next().is_some() {
            return Ok(element);
        }
        let Some(id) = element.get("copyof") else { return Ok(element) };
        self.originals
            .get(target(id))
            .copied()
            .ok_or_else(|| Error::malformed(format!("there is no {id} to copy")))
    }
}

/// The factor by which a tuplet scales its notes.
pub fn ratio(tuplet: Element) -> Option<(i64, i64)> {
    let count: i64 = tuplet.get("num")?.parse().ok().filter(|&count| count > 0)?;
    let usual = if count.count_ones() == 1 { 3 * (count / 4).max(1) } else { 1 << count.ilog2() };
    Some((tuplet.get("numbase").and_then(|base| base.parse().ok()).unwrap_or(usual), count))
}
