//! The objects of each subject of a pattern, in memory.
//!
//! A subject is found by its rank in a bitmap. Rows mostly arrive in order of id, so unlike a hash table this is
//! read from start to end.

use crate::store::Id;

pub(super) struct Adjacency {
    /// The number of the first word of the bitmap, since those before are empty.
    first_word: usize,
    /// A bit for each of 64 ids that is a subject, and how many subjects come before.
    words: Vec<(u64, u32)>,
    /// Where the objects of each subject start.
    starts: Vec<u32>,
    objects: Vec<Id>,
}

impl Adjacency {
    /// The objects of a subject keep the order of the pairs.
    pub(super) fn new(pairs: Vec<(Id, Id)>) -> Self {
        let word = |&(subject, _): &(Id, Id)| subject.0 as usize / 64;
        let first_word = pairs.iter().map(word).min().unwrap_or(0);
        let mut words = vec![(0u64, 0); pairs.iter().map(word).max().map_or(0, |last| last + 1 - first_word)];
        pairs.iter().for_each(|pair| words[word(pair) - first_word].0 |= 1 << (pair.0.0 % 64));
        let mut subjects = 0;
        for (bits, before) in &mut words {
            (*before, subjects) = (subjects, subjects + bits.count_ones());
        }

        // A counting sort, in which each subject's place counts down from its end to its start.
        let mut this = Self { first_word, words, starts: Vec::new(), objects: vec![Id::ABSENT; pairs.len()] };
        let ranks: Vec<_> = pairs.iter().filter_map(|&(subject, _)| this.rank(subject)).collect();
        this.starts = vec![0; subjects as usize + 1];
        ranks.iter().for_each(|&rank| this.starts[rank] += 1);
        (1..this.starts.len()).for_each(|rank| this.starts[rank] += this.starts[rank - 1]);
        for (&rank, &(_, object)) in ranks.iter().zip(&pairs).rev() {
            this.starts[rank] -= 1;
            this.objects[this.starts[rank] as usize] = object;
        }
        this
    }

    #[inline]
    fn rank(&self, subject: Id) -> Option<usize> {
        let &(bits, before) = self.words.get((subject.0 as usize / 64).checked_sub(self.first_word)?)?;
        let bit = 1u64 << (subject.0 % 64);
        (bits & bit != 0).then(|| (before + (bits & (bit - 1)).count_ones()) as usize)
    }

    #[inline]
    pub(super) fn objects(&self, subject: Id) -> &[Id] {
        self.rank(subject)
            .map_or(&[], |rank| &self.objects[self.starts[rank] as usize..self.starts[rank + 1] as usize])
    }
}
