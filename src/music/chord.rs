//! Chords, their Roman numerals, and progressions of those.
//!
//! ```
//! use folkgraph::music::chord::{Chord, Progression};
//!
//! let chords = ["G", "G7", "Em", "D7/F#"].map(Chord::from_lead_sheet);
//! assert_eq!(chords[3], Some(Chord::from_harte("D:7/3")?));
//! let progression: Progression = chords.iter().map(|chord| Some((*chord)?.numeral(7))).collect();
//! assert_eq!(progression.to_string(), "I vi V");
//! # Ok::<_, folkgraph::music::SyntaxError>(())
//! ```

mod progression;

pub(super) use progression::ROOTS;
pub use progression::{Numeral, Progression};

use super::SyntaxError;

/// Each kind of chord: its shorthand in Harte's syntax, its lead-sheet suffixes, and its semitones.
const KINDS: [(&str, &[&str], &[u8]); 26] = [
    ("maj", &["", "maj", "M"], &[0, 4, 7]),
    ("min", &["m", "min", "-"], &[0, 3, 7]),
    ("dim", &["dim", "/dim", "o", "°"], &[0, 3, 6]),
    ("aug", &["aug", "+"], &[0, 4, 8]),
    ("7", &["7"], &[0, 4, 7, 10]),
    ("maj7", &["maj7", "M7", "Δ"], &[0, 4, 7, 11]),
    ("min7", &["m7", "min7", "-7"], &[0, 3, 7, 10]),
    ("dim7", &["dim7", "o7", "°7"], &[0, 3, 6, 9]),
    ("hdim7", &["m7b5", "ø"], &[0, 3, 6, 10]),
    ("minmaj7", &["mmaj7", "mM7"], &[0, 3, 7, 11]),
    ("aug7", &["aug7", "+7", "7#5"], &[0, 4, 8, 10]),
    ("maj6", &["6"], &[0, 4, 7, 9]),
    ("min6", &["m6"], &[0, 3, 7, 9]),
    ("9", &["9"], &[0, 2, 4, 7, 10]),
    ("maj9", &["maj9", "M9"], &[0, 2, 4, 7, 11]),
    ("min9", &["m9"], &[0, 2, 3, 7, 10]),
    ("11", &["11"], &[0, 2, 4, 5, 7, 10]),
    ("maj11", &["maj11"], &[0, 2, 4, 5, 7, 11]),
    ("min11", &["m11"], &[0, 2, 3, 5, 7, 10]),
    ("13", &["13"], &[0, 2, 4, 5, 7, 9, 10]),
    ("maj13", &["maj13"], &[0, 2, 4, 5, 7, 9, 11]),
    ("min13", &["m13"], &[0, 2, 3, 5, 7, 9, 10]),
    ("sus2", &["sus2"], &[0, 2, 7]),
    ("sus4", &["sus", "7sus", "9sus"], &[0, 5, 7]),
    ("5", &["5"], &[0, 7]),
    ("1", &[], &[0]),
];

/// A chord, without its spelling or voicing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Chord {
    /// The pitch class of the root; C is 0.
    pub root: u8,
    /// One bit for each semitone above the root that sounds.
    pub tones: u16,
    /// The semitones from the root up to the bass.
    pub bass: u8,
}

/// What is left of a chord's kind without its sevenths and added notes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Triad {
    /// A major third.
    Major,
    /// A minor third.
    Minor,
    /// A minor third and a diminished fifth.
    Diminished,
    /// A major third and an augmented fifth.
    Augmented,
    /// A second or fourth in place of the third.
    Suspended,
    /// No third, and nothing in its place.
    Open,
}

impl Triad {
    pub(super) const ALL: [Self; 6] =
        [Self::Major, Self::Minor, Self::Diminished, Self::Augmented, Self::Suspended, Self::Open];
}

/// The pitch class of the note name at the start of a text, and the rest of the text.
pub fn split_note(text: &str) -> Option<(u8, &str)> {
    let mut characters = text.chars();
    let letter = "C D EF G A B".find(characters.next().filter(char::is_ascii_uppercase)?)?;
    let (alteration, rest) = split_accidentals(characters.as_str());
    Some(((letter as i64 + alteration).rem_euclid(12) as u8, rest))
}

fn split_accidentals(text: &str) -> (i64, &str) {
    let rest = text.trim_start_matches(['#', '♯', 'b', '♭']);
    let signs = text[..text.len() - rest.len()].chars();
    (signs.map(|sign| if matches!(sign, '#' | '♯') { 1 } else { -1 }).sum(), rest)
}

/// The semitones of a degree such as `b7`, within the octave.
fn semitones(degree: &str) -> Option<u8> {
    let (alteration, number) = split_accidentals(degree);
    let step = number.parse::<usize>().ok().filter(|number| (1..=13).contains(number))? - 1;
    Some(([0, 2, 4, 5, 7, 9, 11][step % 7] + alteration).rem_euclid(12) as u8)
}

fn bits(semitones: &[u8]) -> u16 {
    semitones.iter().map(|semitone| 1 << semitone).sum()
}

impl Chord {
    /// A chord in the syntax of Harte, Sandler, Abdallah and Gómez (2005), such as `A:min7(11)/b3`, with the
    /// further shorthands of the Billboard charts.
    pub fn from_harte(text: &str) -> Result<Self, SyntaxError> {
        let read = || {
            let (body, bass) = text.split_once('/').unwrap_or((text, "1"));
            let (root, kind) = split_note(body)?;
            let kind = if kind.is_empty() { "maj" } else { kind.strip_prefix(':')? };
            let (shorthand, degrees) = match kind.split_once('(') {
                Some((shorthand, degrees)) => {
                    (if shorthand.is_empty() { "1" } else { shorthand }, degrees.strip_suffix(')')?)
                }
                None => (kind, ""),
            };
            let mut tones = bits(KINDS.iter().find(|kind| kind.0 == shorthand)?.2);
            for degree in degrees.split_terminator(',') {
                match degree.strip_prefix('*') {
                    Some(left_out) => tones &= !(1 << semitones(left_out)?),
                    None => tones |= 1 << semitones(degree)?,
                }
            }
            Some(Self { root, tones, bass: semitones(bass)? })
        };
        read().ok_or_else(|| SyntaxError::new(text, "a chord, such as C:maj or F#:min7/b3"))
    }

    /// A chord as lead sheets write it, such as `F#m7/A`; `None` for other text. Alterations after the kind
    /// of chord, as in `C7b9`, are passed over.
    pub fn from_lead_sheet(text: &str) -> Option<Self> {
        let (root, rest) = split_note(text.trim())?;
        let kinds =
            KINDS.iter().flat_map(|(_, suffixes, tones)| suffixes.iter().map(move |one| (one, tones)));
        let (rest, tones) = kinds
            .filter_map(|(suffix, tones)| Some((rest.strip_prefix(suffix)?, tones)))
            .min_by_key(|(rest, _)| rest.len())?;
        let (alterations, bass) = rest.split_once('/').unwrap_or((rest, ""));
        // Tune books put words such as "Fine" and "D.C." where chords go.
        let is_alteration = |c: char| c.is_ascii_digit() || "#♯b♭+-(), ".contains(c);
        let alterations = alterations.split('(').next().unwrap_or_default().replace("add", "");
        let bass =
            bass.get(..1).and_then(|letter| split_note(&(letter.to_uppercase() + &bass[1..])).map(|n| n.0));
        alterations.chars().all(is_alteration).then_some(Self {
            root,
            tones: bits(tones),
            bass: bass.map_or(0, |bass| (bass + 12 - root) % 12),
        })
    }

    /// Whether the note this many semitones above the root sounds.
    pub fn has(self, semitones: u8) -> bool {
        self.tones >> semitones & 1 == 1
    }

    /// Its triad.
    pub fn triad(self) -> Triad {
        match (self.has(4), self.has(3)) {
            (true, _) if self.has(8) && !self.has(7) => Triad::Augmented,
            (true, _) => Triad::Major,
            (_, true) if self.has(6) && !self.has(7) => Triad::Diminished,
            (_, true) => Triad::Minor,
            _ if self.has(2) || self.has(5) => Triad::Suspended,
            _ => Triad::Open,
        }
    }

    /// Its numeral in the key whose tonic has this pitch class.
    pub fn numeral(self, tonic: u8) -> Numeral {
        Numeral { degree: (self.root + 12 - tonic) % 12, triad: self.triad() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn harte_chords_have_their_notes() {
        for (text, root, tones, bass) in [
            ("C", 0, &[0, 4, 7][..], 0),
            ("Cb:min7/b3", 11, &[0, 3, 7, 10], 3),
            ("F#:sus4(b7,9)", 6, &[0, 2, 5, 7, 10], 0),
            ("D:maj(*3)/5", 2, &[0, 7], 7),
            ("E:(b3,5)", 4, &[0, 3, 7], 0),
        ] {
            assert_eq!(Chord::from_harte(text), Ok(Chord { root, tones: bits(tones), bass }), "{text}");
        }
        for text in ["", "H:maj", "C:major", "C:maj(", "C:maj/0", "Cmaj"] {
            assert!(Chord::from_harte(text).is_err(), "{text}");
        }
    }

    #[test]
    fn lead_sheet_chords_are_told_from_words() {
        let in_c =
            |text| Chord::from_lead_sheet(text).map_or("-".into(), |chord| chord.numeral(0).to_string());
        let texts =
            ["Bb", "Am7/g", "Bm7b5", "G7sus4", "E7b9", "Cadd9", "F#/dim", "C5", "Fine", "D.C.", "f#", "Coda"];
        assert_eq!(texts.map(in_c).join(" "), "bVII vi viidim Vsus III I #ivdim I5 - - - -");
    }
}
