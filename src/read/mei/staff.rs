//! A staff, and what `<scoreDef>` and `<staffDef>` say about it.

use crate::music::{Key, Metre, Quarters};
use crate::read::score::{Part, notation};
use crate::read::xml::Element;

/// What holds for a staff from one definition to the next.
#[derive(Clone, Copy, Default)]
pub struct Definition {
    pub metre: Option<Metre>,
    pub key: Option<Key>,
    pub transposition: i32,
    /// The length and octave of a note that gives none.
    pub length: Option<Quarters>,
    pub octave: Option<i32>,
    pub percussion: bool,
}

#[derive(Default)]
pub struct Staff<'a> {
    pub part: Part,
    pub definition: Definition,
    /// The onset, letter, octave and alteration of the bar's written accidentals.
    pub accidentals: Vec<(Quarters, char, i32, i32)>,
    /// The open `<tupletSpan>`s: the layer, the last note, and the ratio of lengths.
    pub spans: Vec<(u16, &'a str, (i64, i64))>,
}

impl Definition {
    /// Takes in a `<scoreDef>`, `<staffDef>`, `<keySig>` or `<meterSig>`, in attribute or element form.
    pub fn update(&mut self, element: Element) {
        let any = |names: &[&str]| {
            element.attributes().find(|(name, _)| names.contains(name)).map(|(_, value)| value)
        };
        if let Some(signature) = any(&["sig", "keysig", "key.sig"]) {
            let count = signature.trim_end_matches(['s', 'f']).parse::<i8>().ok().map(i32::from);
            let fifths = count.map(|count| if signature.ends_with('f') { -count } else { count });
            self.key = fifths.and_then(|fifths| {
                notation::key(fifths, any(&["mode", "key.mode"]).and_then(notation::mode))
            });
        }
        match (any(&["count", "meter.count"]).zip(any(&["unit", "meter.unit"])), any(&["sym", "meter.sym"])) {
            (Some((beats, unit)), _) => self.metre = notation::metre(beats, unit),
            (_, Some("common")) => self.metre = notation::metre("4", "4"),
            (_, Some("cut")) => self.metre = notation::metre("2", "2"),
            (_, Some("open")) => self.metre = None,
            _ => {}
        }
        self.transposition =
            any(&["trans.semi"]).and_then(|value| value.parse().ok()).unwrap_or(self.transposition);
        self.length = any(&["dur.default"]).and_then(length).or(self.length);
        self.octave =
            any(&["oct.default", "octave.default"]).and_then(|value| value.parse().ok()).or(self.octave);
        self.percussion |= any(&["shape", "clef.shape"]) == Some("perc");
        for child in element.children().filter(|child| matches!(child.name(), "keySig" | "meterSig" | "clef"))
        {
            self.update(child);
        }
    }
}

impl Staff<'_> {
    /// Makes the open bar last at least `length`.
    pub fn fill(&mut self, length: Quarters) {
        let Definition { metre, key, transposition, .. } = self.definition;
        self.part.fill(length, metre, notation::transposed_key(key, transposition));
    }

    /// Adds the chord symbol that a `<harm>` holds.
    pub fn harmonise(&mut self, onset: Quarters, harm: Element) {
        let text = harm.text().trim().to_owned();
        if !text.is_empty() && harm.child("fb").is_none() {
            self.part.harmonise(onset, text);
        }
    }

    /// The time from the bar line of a `@tstamp`, which counts beats from one.
    pub fn time_of(&self, stamp: &str) -> Option<Quarters> {
        let beats = (stamp.parse::<f64>().ok()? - 1.0).clamp(0.0, 1000.0);
        let unit = self.definition.metre.map_or(4, |metre| metre.unit);
        Quarters::new((beats * 4.0 * 48.0 / f64::from(unit)).round() as i64, 48)
    }
}

/// The length of a `@dur`.
pub fn length(dur: &str) -> Option<Quarters> {
    match dur {
        "long" => Some(Quarters::whole(16)),
        "breve" => Some(Quarters::whole(8)),
        _ => Quarters::new(4, dur.parse::<u16>().ok()?.into()),
    }
}
