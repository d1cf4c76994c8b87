//! Probabilities from counts.

/// How often each outcome was seen in each context.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Counts {
    outcomes: usize,
    pub(super) cells: Vec<u32>,
}

impl Counts {
    pub(super) fn new(contexts: usize, outcomes: usize) -> Self {
        Self { outcomes, cells: vec![0; contexts * outcomes] }
    }

    pub(super) fn add(&mut self, context: usize, outcome: usize) {
        self.cells[context * self.outcomes + outcome] += 1;
    }

    /// For each context, the logarithm of each outcome's probability, with `extra` added to every count.
    pub(super) fn logarithms(&self, extra: f64) -> Vec<Vec<f64>> {
        let row = |counts: &[u32]| {
            let total: f64 = counts.iter().map(|&count| f64::from(count) + extra).sum();
            counts.iter().map(|&count| ((f64::from(count) + extra) / total).ln()).collect()
        };
        self.cells.chunks(self.outcomes).map(row).collect()
    }
}
