//! Songs as bags of tokens, and those as TF-IDF vectors.

use rustc_hash::FxHashMap;

use super::linear::Matrix;
use super::task::{Role, Task};

/// A hash of whatever was seen: a run of notes, say, or of letters.
pub(super) type Token = u64;

/// The token of a run that goes on with `next`.
pub(super) fn extend(run: Token, next: u64) -> Token {
    (run.rotate_left(23) ^ next).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The token of a whole run.
pub(super) fn token(run: impl IntoIterator<Item = u64>) -> Token {
    run.into_iter().fold(1, extend)
}

/// Adds every run of `shortest` to `longest` items.
pub(super) fn add_runs(items: &[u64], shortest: usize, longest: usize, tokens: &mut Vec<Token>) {
    for start in 0..items.len() {
        let mut run = 1;
        for (before, &item) in items[start..].iter().take(longest).enumerate() {
            run = extend(run, item);
            if before + 1 >= shortest {
                tokens.push(run);
            }
        }
    }
}

/// How often each song has each token. Nothing here depends on labels or folds.
pub(super) struct Bags {
    /// For each song, its tokens that another song has too: the number, with the count in the low byte.
    shared: Vec<Vec<u32>>,
    /// For each song, the sum of the squared frequencies of the other tokens. They can only ever add to the
    /// length of its vector, so they need no columns.
    private: Vec<f32>,
    tokens: usize,
}

impl Bags {
    /// The bags of `songs` songs, whose tokens `read` adds to a list, unless no two share any.
    pub fn new(songs: usize, read: impl Fn(usize, &mut Vec<Token>)) -> Option<Self> {
        let mut numbers = FxHashMap::<Token, u32>::default();
        let mut tokens = Vec::new();
        // For each token: how many songs hold it, the last of them, and its place in that song's bag.
        let mut holders: Vec<(u32, usize, usize)> = Vec::new();
        let mut shared = vec![Vec::new(); songs];
        for (song, bag) in shared.iter_mut().enumerate() {
            read(song, &mut tokens);
            for token in tokens.drain(..) {
                let number = *numbers.entry(token).or_insert_with(|| {
                    holders.push((0, usize::MAX, 0));
                    holders.len() as u32 - 1
                });
                let (count, last, place) = &mut holders[number as usize];
                if *last == song {
                    bag[*place] += u32::from(bag[*place] as u8 != u8::MAX);
                } else if number < 1 << 24 {
                    (*count, *last, *place) = (*count + 1, song, bag.len());
                    bag.push(number << 8 | 1);
                }
            }
        }

        // Common tokens come first, so that their weights share the processor's cache.
        let mut kept: Vec<_> = (0..holders.len()).filter(|&number| holders[number].0 > 1).collect();
        kept.sort_by_key(|&number| std::cmp::Reverse(holders[number].0));
        let mut renumbered = vec![None; holders.len()];
        (0u32..).zip(&kept).for_each(|(new, &old)| renumbered[old] = Some(new));
        let frequency = frequencies();
        let mut private = vec![0.0; songs];
        for (bag, private) in shared.iter_mut().zip(&mut private) {
            bag.retain_mut(|entry| {
                let new = renumbered[(*entry >> 8) as usize];
                match new {
                    Some(new) => *entry = new << 8 | *entry & 0xff,
                    None => *private += frequency[*entry as u8 as usize].powi(2),
                }
                new.is_some()
            });
            bag.shrink_to_fit();
        }
        (!kept.is_empty()).then_some(Self { shared, private, tokens: kept.len() })
    }

    /// Vectors of unit length, with the rarity of each token judged by the songs that the task may see.
    pub fn matrix(&self, task: &Task<'_>) -> Matrix {
        let mut holders = vec![0u32; self.tokens];
        let mut seen = 0;
        for (bag, _) in self.shared.iter().zip(&task.roles).filter(|(_, role)| **role != Role::Unseen) {
            bag.iter().for_each(|entry| holders[(entry >> 8) as usize] += 1);
            seen += 1;
        }
        let rarity = |holders: u32| 1.0 + ((1 + seen) as f32 / (1 + holders.max(1)) as f32).ln();
        let by_holders: Vec<_> = (0..=seen).map(rarity).collect();
        let rarities: Vec<_> = holders.into_iter().map(|holders| by_holders[holders as usize]).collect();
        let frequency = frequencies();
        let mut matrix = Matrix::new(self.tokens);
        for (bag, private) in self.shared.iter().zip(&self.private) {
            let weigh = |&entry: &u32| {
                (entry >> 8, frequency[entry as u8 as usize] * rarities[(entry >> 8) as usize])
            };
            matrix.push_unit(bag.iter().map(weigh), private * rarity(1).powi(2));
        }
        matrix
    }
}

/// The weight of a token for each count: a refrain sung ten times is not ten times the evidence.
fn frequencies() -> [f32; 256] {
    std::array::from_fn(|count| 1.0 + (count.max(1) as f32).ln())
}
