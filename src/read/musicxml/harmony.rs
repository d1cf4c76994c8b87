//! `<harmony>` as a lead-sheet name.

use crate::read::xml::Element;

const KINDS: [(&str, &str); 24] = [
    ("minor", "m"),
    ("augmented", "aug"),
    ("diminished", "dim"),
    ("dominant", "7"),
    ("dominant-seventh", "7"),
    ("major-seventh", "maj7"),
    ("minor-seventh", "m7"),
    ("diminished-seventh", "dim7"),
    ("augmented-seventh", "aug7"),
    ("half-diminished", "m7b5"),
    ("major-minor", "mmaj7"),
    ("major-sixth", "6"),
    ("minor-sixth", "m6"),
    ("dominant-ninth", "9"),
    ("major-ninth", "maj9"),
    ("minor-ninth", "m9"),
    ("dominant-11th", "11"),
    ("major-11th", "maj11"),
    ("minor-11th", "m11"),
    ("dominant-13th", "13"),
    ("minor-13th", "m13"),
    ("suspended-second", "sus2"),
    ("suspended-fourth", "sus4"),
    ("power", "5"),
];

/// A name such as `F#m7/A`. Added degrees are left out, and a Roman numeral gives none.
pub fn name(harmony: Element) -> Option<String> {
    let kind = harmony.child("kind").map(Element::text).unwrap_or_default();
    if kind.trim() == "none" {
        return Some("N.C.".to_owned());
    }
    let suffix = KINDS.iter().find(|(known, _)| *known == kind.trim()).map_or("", |(_, suffix)| suffix);
    let bass = note(harmony, "bass").map(|bass| format!("/{bass}")).unwrap_or_default();
    Some(format!("{}{suffix}{bass}", note(harmony, "root")?))
}

fn note(harmony: Element, role: &str) -> Option<String> {
    let step = harmony.find(&format!("{role}-step"))?.text();
    let sign = match harmony.find(&format!("{role}-alter")).and_then(|alter| alter.value::<f64>().ok()) {
        Some(..0.0) => "b",
        Some(0.5..) => "#",
        _ => "",
    };
    Some(format!("{}{sign}", step.trim()))
}
