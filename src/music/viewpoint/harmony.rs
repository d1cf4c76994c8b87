//! The viewpoints of a progression of chords.

use super::{Sequence, Value, Viewpoint};
use crate::music::chord::{Numeral, Progression, Triad};

impl Numeral {
    /// The numeral as a value of [`Viewpoint::Chord`].
    pub fn value(self) -> Value {
        self.triad as Value * 12 + Value::from(self.degree)
    }

    /// The numeral that has this [`value`](Self::value).
    pub fn from_value(value: Value) -> Option<Self> {
        let value = usize::try_from(value).ok()?;
        Some(Self { degree: (value % 12) as u8, triad: *Triad::ALL.get(value / 12)? })
    }
}

impl Sequence for Progression {
    fn values(&self, viewpoint: Viewpoint) -> Vec<Option<Value>> {
        let numerals = self.changes();
        let root = |at: usize| Some(Value::from(numerals[at]?.degree));
        let changes = 0..numerals.len();
        match viewpoint {
            Viewpoint::Chord => changes.map(|at| Some(numerals[at]?.value())).collect(),
            Viewpoint::Root => changes.map(root).collect(),
            // The nearer way round the octave, so that V to I is a fourth up and I to V a fourth down.
            Viewpoint::RootMotion => {
                changes.map(|at| Some((root(at)? - root(at.checked_sub(1)?)? + 17) % 12 - 5)).collect()
            }
            _ => Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_numeral_is_read_as_it_is_written() {
        for numeral in (0..).map_while(Numeral::from_value) {
            assert_eq!(numeral.to_string().parse(), Ok(numeral));
        }
    }

    #[test]
    fn a_progression_has_three_viewpoints() {
        let progression: Progression = "N I I vi N IV V i N".parse().unwrap();
        let shown = |viewpoint: Viewpoint| {
            let values = progression.values(viewpoint).into_iter();
            values
                .map(|value| value.map_or(".".into(), |value| viewpoint.show(value)))
                .collect::<Vec<_>>()
                .join(" ")
        };
        assert_eq!(shown(Viewpoint::Chord), "I vi . IV V i");
        assert_eq!(shown(Viewpoint::Root), "I VI . IV V I");
        assert_eq!(shown(Viewpoint::RootMotion), ". -3 . . +2 +5");
        assert_eq!(shown(Viewpoint::Interval), "");
    }
}
