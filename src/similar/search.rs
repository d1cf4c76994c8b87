//! Finding a fragment.
//!
//! The index is a bit-sliced signature file: it names the songs that may hold each short run of steps, and
//! only songs that may hold all the query's runs are read. A match with `k` errors holds one of `k + 1` pieces
//! of the query exactly (Wu and Manber, 1992), and is then found by edit distance (Sellers, 1980).

use std::ops::Range;

use memchr::memmem::Finder;

use super::index::Part;
use super::track::Track;
use super::{Index, Query};

/// The best match in one song, or the first of several as good.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hit {
    /// The song's number in the index.
    pub song: usize,
    /// The positions of the notes that match.
    pub notes: Range<usize>,
    /// How many steps are wrong, missing or extra.
    pub errors: usize,
}

impl Index<'_> {
    /// The songs that hold a fragment among those that `allowed` passes, those with fewest errors first.
    pub fn search(&self, query: &Query, allowed: impl Fn(usize) -> bool) -> Vec<Hit> {
        let finder = Finder::new(&query.steps);
        let hit = |song| {
            let reach = |steps: usize| {
                if query.at_start { steps.min(query.steps.len() + query.errors) } else { steps }
            };
            let steps = self.track(query.track, song);
            let steps = &steps[..reach(steps.len())];
            let rhythm = self.track(Track::Rhythm, song);
            let (errors, found) = match query.errors {
                0 => (0, exact(query, &finder, steps, rhythm)?),
                _ => approximate(query, steps, rhythm)?,
            };
            Some(Hit { song, notes: found.start..found.end + 1, errors })
        };
        let mut hits = Vec::new();
        let mut first = 0;
        for part in self.parts() {
            let candidates = candidates(part, query);
            let songs = (0..part.len()).filter(|&song| candidates[song / 8] >> (song % 8) & 1 == 1);
            hits.extend(songs.map(|song| first + song).filter(|&song| allowed(song)).filter_map(hit));
            first += part.len();
        }
        hits.sort_by_key(|hit| hit.errors);
        hits
    }
}

/// A bit for each song that may match.
fn candidates(songs: &Part<'_>, query: &Query) -> Vec<u8> {
    let edge = |piece: usize| piece * query.steps.len() / (query.errors + 1);
    let mut any = vec![0; songs.len().div_ceil(8)];
    for piece in 0..=query.errors {
        let mut all = vec![u8::MAX; any.len()];
        for bucket in query.track.buckets(&query.steps[edge(piece)..edge(piece + 1)]) {
            all.iter_mut().zip(songs.holders(query.track, bucket)).for_each(|(all, bits)| *all &= bits);
        }
        any.iter_mut().zip(all).for_each(|(any, bits)| *any |= bits);
    }
    any
}

fn exact(query: &Query, finder: &Finder<'_>, steps: &[u8], rhythm: &[u8]) -> Option<Range<usize>> {
    let mut start = 0;
    loop {
        start += finder.find(&steps[start..])?;
        if query.rhythm.as_ref().is_none_or(|wanted| rhythm[start..].starts_with(wanted)) {
            return Some(start..start + query.steps.len());
        }
        start += 1;
    }
}

fn approximate(query: &Query, steps: &[u8], rhythm: &[u8]) -> Option<(usize, Range<usize>)> {
    // For each prefix of the query: its fewest errors in a match that ends here, and where that starts.
    let mut column: Vec<_> = (0..=query.steps.len()).map(|missing| (missing, 0)).collect();
    let mut best = (query.errors + 1, 0..0);
    for (at, &step) in steps.iter().enumerate() {
        let mut diagonal = column[0];
        column[0] = if query.at_start { (at + 1, 0) } else { (0, at + 1) };
        for (row, &wanted) in query.steps.iter().enumerate() {
            let same = step == wanted && query.rhythm.as_ref().is_none_or(|wanted| wanted[row] == rhythm[at]);
            let skipped = column[row].min(column[row + 1]);
            let cell = (diagonal.0 + usize::from(!same), diagonal.1).min((skipped.0 + 1, skipped.1));
            diagonal = std::mem::replace(&mut column[row + 1], cell);
        }
        let (errors, start) = column[query.steps.len()];
        if errors < best.0 {
            best = (errors, start..at + 1);
        }
    }
    (best.0 <= query.errors).then_some(best)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::music::Quarters;
    use crate::similar::Sketch;
    use crate::similar::samples::{melody, walk};

    /// The steps of a tune as each kind of query sees them. Lengths are 1 to 3, so six times a ratio is whole.
    fn steps(kind: usize, notes: &[(i32, i32)]) -> Vec<(i32, i32)> {
        let step = |pair: &[(i32, i32)]| {
            let (interval, ratio) = (pair[1].0 - pair[0].0, 6 * pair[1].1 / pair[0].1);
            [(interval, 0), (interval.signum(), 0), (0, ratio), (interval, ratio)][kind]
        };
        notes.windows(2).map(step).collect()
    }

    fn query(kind: usize, notes: &[(i32, i32)]) -> Query {
        let intervals: Vec<_> = steps(0, notes).iter().map(|step| step.0 as i8).collect();
        let lengths: Vec<_> = notes.iter().map(|note| Quarters::whole(note.1.into())).collect();
        let in_rhythm = Query::melody(&melody(notes), true);
        [Query::intervals(&intervals), Query::contour(&intervals), Query::rhythm(&lengths), in_rhythm][kind]
            .clone()
            .unwrap()
    }

    #[test]
    fn search_equals_trying_every_stretch_of_every_song() {
        let mut random = fastrand::Rng::with_seed(1);
        let songs: Vec<_> = (0..30).map(|song| walk(&mut random, 1 + song % 18)).collect();
        let sketches: Vec<_> = songs.iter().map(|song| Sketch::of(&melody(song))).collect();
        let bytes = Index::build(&sketches[..15]);
        let more = Index::open(&bytes).unwrap().build_supplement(&sketches[15..]);
        let index = Index::open(&bytes).unwrap().with_supplement(&more).unwrap();
        for round in 0..240 {
            let kind = round % 4;
            let errors = round % 3;
            let at_start = round % 5 == 0;
            let fragment = &songs[random.usize(13..18)][random.usize(..3)..][..random.usize(4..12)];
            let wanted = steps(kind, fragment);
            let cost = |notes: &[_]| strsim::generic_levenshtein(&steps(kind, notes), &wanted);
            let least = |notes: &[_]| {
                let starts = 0..if at_start { 1 } else { notes.len() };
                starts.flat_map(|start| (start..notes.len()).map(move |end| cost(&notes[start..=end]))).min()
            };
            let mut expected: Vec<_> =
                (1..songs.len()).map(|song| (least(&songs[song]).unwrap(), song)).collect();
            expected.retain(|&(least, _)| least <= errors);
            expected.sort_unstable();

            let query = query(kind, fragment).with_errors(errors).unwrap().at_start(at_start);
            let hits = index.search(&query, |song| song != 0);
            assert_eq!(hits.iter().map(|hit| (hit.errors, hit.song)).collect::<Vec<_>>(), expected);
            assert!(hits.iter().all(|hit| cost(&songs[hit.song][hit.notes.clone()]) == hit.errors));
        }
    }
}
