//! A single line of notes, as played.

use super::{Key, Pitch, Quarters};

/// One sounding note. Tied notes are one note.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Note {
    /// The time from the start of the first bar, which may be a pick-up.
    pub onset: Quarters,
    /// How long it sounds.
    pub duration: Quarters,
    /// Its pitch.
    pub pitch: Pitch,
    /// Whether the source marks the end of a phrase here.
    pub ends_phrase: bool,
}

impl Note {
    /// The time at which it stops.
    pub fn end(&self) -> Quarters {
        self.onset + self.duration
    }
}

/// A time signature.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Metre {
    /// The upper number.
    pub beats: u16,
    /// The lower number.
    pub unit: u16,
}

impl Metre {
    /// The length of a full bar.
    pub fn bar_length(self) -> Quarters {
        Quarters::new(4 * i64::from(self.beats), self.unit.into()).unwrap_or_default()
    }

    /// The length of the felt beat: three units in compound time, such as 6/8, and otherwise one.
    pub fn beat_length(self) -> Quarters {
        let units = if self.beats.is_multiple_of(3) && self.beats > 3 { 3 } else { 1 };
        Quarters::new(4 * units, self.unit.into()).unwrap_or_default()
    }
}

/// A bar as played: a repeated bar stands once for each pass. It lasts until the next one starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Bar {
    /// The time of its bar line.
    pub onset: Quarters,
    /// The time signature in force; none in free rhythm.
    pub metre: Option<Metre>,
    /// The key signature in force.
    pub key: Option<Key>,
}

/// A chord symbol over a melody, as the source writes it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChordSymbol {
    /// When it takes effect.
    pub onset: Quarters,
    /// A lead-sheet name, such as `F#m7` or `D/A`.
    pub text: String,
}

/// Notes that follow one another without overlap, and the bars that they lie in.
///
/// `Display` and `FromStr` give the lossless text form that the graph holds.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Melody {
    notes: Vec<Note>,
    bars: Vec<Bar>,
    end: Quarters,
}

impl Melody {
    /// A melody that lasts until `end`, closing rests included.
    ///
    /// `None` unless there is a note, every note has a length and ends before the next starts, the bars
    /// (if any) start at zero and ascend to before `end`, and every time [is bounded](Quarters::is_bounded).
    pub fn new(notes: Vec<Note>, bars: Vec<Bar>, end: Quarters) -> Option<Self> {
        let mut free_from = Quarters::ZERO;
        for note in &notes {
            let sound =
                note.onset.is_bounded() && note.duration.is_bounded() && note.duration > Quarters::ZERO;
            if !sound || note.onset < free_from {
                return None;
            }
            free_from = Some(note.end()).filter(|end| end.is_bounded())?;
        }
        let bars_fit = bars.first().is_none_or(|bar| bar.onset == Quarters::ZERO)
            && bars.is_sorted_by(|a, b| a.onset < b.onset)
            && bars.iter().all(|bar| {
                bar.onset.is_bounded()
                    && bar.onset < end
                    && bar.metre.is_none_or(|metre| metre.beats > 0 && metre.unit > 0)
            });
        (!notes.is_empty() && bars_fit && end.is_bounded() && end >= free_from).then_some(Self {
            notes,
            bars,
            end,
        })
    }

    /// The notes in order; never empty.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// The bars in order; empty where the source has none.
    pub fn bars(&self) -> &[Bar] {
        &self.bars
    }

    /// The time at which the last bar ends.
    pub fn end(&self) -> Quarters {
        self.end
    }

    /// The index of the bar that holds `time`.
    pub fn bar_at(&self, time: Quarters) -> Option<usize> {
        self.bars.partition_point(|bar| bar.onset <= time).checked_sub(1)
    }

    /// The number of the bar that holds `time`, counting bars as played; a pick-up is bar 0.
    pub fn bar_number(&self, time: Quarters) -> Option<usize> {
        Some(self.bar_at(time)? + usize::from(self.bar_lead(0) == Quarters::ZERO))
    }

    /// How long the bar at `index` really is, whatever its metre says.
    pub fn bar_length(&self, index: usize) -> Quarters {
        self.bars.get(index + 1).map_or(self.end, |next| next.onset) - self.bars[index].onset
    }

    /// How far into a full bar the bar at `index` starts. That is more than zero for a pick-up, and for
    /// the second part of a bar that a repeat sign splits.
    pub fn bar_lead(&self, index: usize) -> Quarters {
        let Some(metre) = self.bars[index].metre else { return Quarters::ZERO };
        let missing = metre.bar_length().checked_sub(self.bar_length(index)).unwrap_or_default();
        let is_upbeat = missing > Quarters::ZERO
            && match index {
                0 => self.bars.len() > 1,
                _ => self.bar_length(index - 1) == missing && (index > 1 || self.bars[0].metre.is_none()),
            };
        if is_upbeat { missing } else { Quarters::ZERO }
    }

    /// For each note, its metre and its time from the downbeat, where there is a metre.
    pub fn metric_positions(&self) -> Vec<Option<(Metre, Quarters)>> {
        let mut positions = Vec::with_capacity(self.notes.len());
        for (index, bar) in self.bars.iter().enumerate() {
            let lead = self.bar_lead(index);
            let next = self.bars.get(index + 1);
            let rest = self.notes[positions.len()..].iter();
            for note in rest.take_while(|note| next.is_none_or(|next| note.onset < next.onset)) {
                positions.push(bar.metre.zip((note.onset - bar.onset).checked_add(lead)));
            }
        }
        positions.resize(self.notes.len(), None);
        positions
    }
}
