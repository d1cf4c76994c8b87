//! Chords as Roman numerals, and progressions of those for the pattern miner.

use std::fmt;
use std::str::FromStr;

use super::{Chord, Triad};
use crate::music::{ChordSymbol, Key, Melody, SyntaxError};

/// The Roman numeral of each semitone above the tonic, as in a major scale.
pub(in crate::music) const ROOTS: [&str; 12] =
    ["I", "bII", "II", "bIII", "III", "IV", "#IV", "V", "bVI", "VI", "bVII", "VII"];

/// A triad by its place in the key: `IV`, `vi`, `bVII`, `viidim`, `Iaug`, `Vsus` or `I5`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Numeral {
    /// The semitones from the tonic up to the root.
    pub degree: u8,
    /// The triad.
    pub triad: Triad,
}

impl Numeral {
    fn suffix(triad: Triad) -> &'static str {
        match triad {
            Triad::Major | Triad::Minor => "",
            Triad::Diminished => "dim",
            Triad::Augmented => "aug",
            Triad::Suspended => "sus",
            Triad::Open => "5",
        }
    }

    fn is_lower_case(triad: Triad) -> bool {
        matches!(triad, Triad::Minor | Triad::Diminished)
    }
}

impl fmt::Display for Numeral {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let root = ROOTS[usize::from(self.degree)];
        let root = if Self::is_lower_case(self.triad) { root.to_lowercase() } else { root.to_owned() };
        write!(f, "{root}{}", Self::suffix(self.triad))
    }
}

impl FromStr for Numeral {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let with_triad = |triad: Triad| {
            let root = text.strip_suffix(Self::suffix(triad))?;
            let degree = ROOTS.iter().position(|known| known.eq_ignore_ascii_case(root))? as u8;
            (root.contains(['i', 'v']) == Self::is_lower_case(triad)).then_some(Self { degree, triad })
        };
        (Triad::ALL.into_iter().find_map(with_triad))
            .ok_or_else(|| SyntaxError::new(text, "a Roman numeral, such as IV, vi, bVII, viidim or Vsus"))
    }
}

/// The changes of chord in some music. A numeral that is held or struck again stands once. A break, written
/// `N`, stands wherever the chords stop, and no pattern runs across it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Progression(Vec<Option<Numeral>>);

impl Progression {
    /// The chord symbols over a melody, from the tonic in force at each. What is no chord is passed over.
    pub fn of_symbols(symbols: &[ChordSymbol], melody: &Melody) -> Self {
        if symbols.is_empty() {
            return Self::default();
        }
        let tonic_in = tonics(melody);
        let numeral = |symbol: &ChordSymbol| {
            if matches!(symbol.text.trim(), "N.C." | "NC" | "N.C") {
                return Some(None);
            }
            let key = melody.bar_at(symbol.onset).and_then(|bar| melody.bars()[bar].key);
            Some(Some(Chord::from_lead_sheet(&symbol.text)?.numeral(tonic_in(key))))
        };
        symbols.iter().filter_map(numeral).collect()
    }

    /// Whether it has no chord.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The numeral at each change, and `None` at a break.
    pub(in crate::music) fn changes(&self) -> &[Option<Numeral>] {
        &self.0
    }
}

/// The tonic of a melody under each of its key signatures.
///
/// Where some name their mode, the others are taken as major. Where none does, the melody's estimated tonic
/// holds at its end, and moves with the signature.
fn tonics(melody: &Melody) -> impl Fn(Option<Key>) -> u8 {
    let usual = melody.tonic();
    let mut keys = melody.bars().iter().filter_map(|bar| bar.key);
    let major = |key: Key| 7 * i32::from(key.fifths);
    let closing = keys.clone().next_back().filter(|_| keys.all(|key| key.mode.is_none()));
    let above_major = closing.map_or(0, |key| usual - major(key));
    move |key| key.map_or(usual, |key| key.tonic().unwrap_or(major(key) + above_major)).rem_euclid(12) as u8
}

impl FromIterator<Option<Numeral>> for Progression {
    fn from_iter<I: IntoIterator<Item = Option<Numeral>>>(numerals: I) -> Self {
        let mut changes: Vec<_> = numerals.into_iter().skip_while(Option::is_none).collect();
        changes.dedup();
        changes.pop_if(|last| last.is_none());
        Self(changes)
    }
}

impl fmt::Display for Progression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = self.0.iter().map(|change| change.map_or("N".into(), |numeral| numeral.to_string()));
        f.write_str(&words.collect::<Vec<_>>().join(" "))
    }
}

impl FromStr for Progression {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        text.split_whitespace().map(|word| (word != "N").then(|| word.parse()).transpose()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numerals_follow_a_change_of_key() {
        let symbols = [(0, "A"), (2, "E7"), (4, "D"), (6, "A7")].map(|(onset, text)| ChordSymbol {
            onset: crate::music::Quarters::whole(onset),
            text: text.into(),
        });
        for keys in ["K3 4 K2 4", "K3:major 4 K2 4"] {
            let melody = format!("A4:4 D4:4 | M4/4 {keys}").parse().unwrap();
            assert_eq!(Progression::of_symbols(&symbols, &melody).to_string(), "I V I V", "{keys}");
        }
    }
}
