//! The tonic of a melody.

use super::Melody;

impl Melody {
    /// The pitch class of the tonic (C is 0): that of the first stated key, or else an estimate.
    pub fn tonic(&self) -> i32 {
        self.bars().iter().find_map(|bar| bar.key?.tonic()).unwrap_or_else(|| self.estimated_tonic())
    }

    /// The tonic as the notes alone suggest it.
    ///
    /// Folk tunes mostly end on their tonic, and are often neither major nor minor, so this does not
    /// match key profiles. It takes the pitch class whose triad (with either third) fills the most time,
    /// with a bonus for the final note.
    pub fn estimated_tonic(&self) -> i32 {
        let mut time = [0.0; 12];
        for note in self.notes() {
            time[note.pitch.midi() as usize % 12] += note.duration.to_f64();
        }
        let total: f64 = time.iter().sum();
        let last = self.notes().last().map_or(0, |note| note.pitch.midi() % 12);
        // Counted up from the final, so that a tie falls the same way in every transposition.
        let score = |above_last: i32| {
            let share = |semitones: i32| time[(last + above_last + semitones) as usize % 12] / total;
            let ending = if above_last == 0 { 0.2 } else { 0.0 };
            share(0) + 0.8 * share(7) + 0.6 * share(3).max(share(4)) + ending
        };
        (last + (0..12).rev().max_by(|&a, &b| score(a).total_cmp(&score(b))).unwrap_or(0)) % 12
    }
}
