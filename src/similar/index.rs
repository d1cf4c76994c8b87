//! The index as bytes: a header, then one section after another, none of which needs aligning or decoding.

use std::ops::Range;

use rayon::prelude::*;

use super::nearest::usual_score;
use super::query::Track;
use super::sketch::{ALIGNED_NOTES, Features, Line, Outline, Pitches, Sketch};

/// Changes with the layout, and with anything that changes a sketch.
const FORMAT: &[u8; 8] = b"fgsim\0\0\x01";

/// The short runs of each track are hashed into this many buckets.
pub(super) const BUCKETS: usize = 512;

/// Melodies prepared for [search](Self::search) and for finding the [nearest](Self::nearest).
#[derive(Debug, Clone, Copy)]
pub struct Index<'a> {
    /// The number of notes before each song, and then of all.
    starts: &'a [[u8; 8]],
    usual_scores: &'a [[u8; 4]],
    pub(super) outlines: &'a [Outline],
    pitches: &'a [Pitches],
    notes: &'a [Features],
    tracks: &'a [u8],
    /// For each track and bucket, a bit for each song that has a run in that bucket.
    holders: &'a [u8],
}

impl<'a> Index<'a> {
    /// The bytes of an index of these melodies.
    pub fn build(sketches: &[Sketch]) -> Vec<u8> {
        let mut bytes = FORMAT.to_vec();
        bytes.extend((sketches.len() as u64).to_le_bytes());
        let mut start = 0u64;
        for sketch in sketches {
            bytes.extend(start.to_le_bytes());
            start += sketch.tracks[0].len() as u64;
        }
        bytes.extend(start.to_le_bytes());
        let usual = |sketch: &Sketch| usual_score(&sketch.line(), sketches.len(), |at| sketches[at].line());
        bytes.extend(
            sketches.par_iter().map(usual).collect::<Vec<_>>().into_iter().flat_map(f32::to_le_bytes),
        );
        bytes.extend(sketches.iter().flat_map(|sketch| sketch.outline));
        bytes.extend(sketches.iter().flat_map(|sketch| sketch.pitches));
        for sketch in sketches {
            // Padded to the length of the tracks, so that one list of starts serves both.
            let end = bytes.len() + sketch.tracks[0].len() * size_of::<Features>();
            bytes.extend(sketch.notes.as_flattened());
            bytes.resize(end, 0);
        }
        for track in Track::ALL {
            sketches.iter().for_each(|sketch| bytes.extend(&sketch.tracks[track as usize]));
        }
        bytes.extend(
            Track::ALL.par_iter().map(|&track| holders(sketches, track)).collect::<Vec<_>>().concat(),
        );
        bytes
    }

    /// The index in `bytes`, unless they are cut short or another version of folkgraph built them.
    pub fn open(bytes: &'a [u8]) -> Option<Self> {
        let mut rest = bytes.strip_prefix(FORMAT)?;
        let songs = number(*take(&mut rest, 1)?.first()?);
        let starts = take(&mut rest, songs.checked_add(1)?)?;
        let notes = number(*starts.last()?);
        let index = Self {
            starts,
            usual_scores: take(&mut rest, songs)?,
            outlines: take(&mut rest, songs)?,
            pitches: take(&mut rest, songs)?,
            notes: take(&mut rest, notes)?,
            tracks: rest.split_off(..Track::ALL.len() * notes)?,
            holders: rest.split_off(..Track::ALL.len() * BUCKETS * songs.div_ceil(8))?,
        };
        rest.is_empty().then_some(index)
    }

    /// The number of songs.
    pub fn len(&self) -> usize {
        self.outlines.len()
    }

    /// Whether there is no song.
    pub fn is_empty(&self) -> bool {
        self.outlines.is_empty()
    }

    /// One of the indexed melodies.
    pub fn song(&self, song: usize) -> Line<'a> {
        let notes = &self.notes[self.span(song)];
        let notes = &notes[..notes.len().min(ALIGNED_NOTES)];
        Line { notes, pitches: &self.pitches[song], outline: &self.outlines[song] }
    }

    pub(super) fn usual_score(&self, song: usize) -> f32 {
        f32::from_le_bytes(self.usual_scores[song])
    }

    /// A symbol for each step from one note of a song to the next.
    pub(super) fn track(&self, track: Track, song: usize) -> &'a [u8] {
        &self.tracks[track as usize * self.notes.len()..][self.span(song)][1..]
    }

    pub(super) fn holders(&self, track: Track, bucket: usize) -> &'a [u8] {
        let width = self.len().div_ceil(8);
        &self.holders[(track as usize * BUCKETS + bucket) * width..][..width]
    }

    fn span(&self, song: usize) -> Range<usize> {
        number(self.starts[song])..number(self.starts[song + 1])
    }
}

fn holders(sketches: &[Sketch], track: Track) -> Vec<u8> {
    let width = sketches.len().div_ceil(8);
    let mut bits = vec![0; BUCKETS * width];
    for (song, sketch) in sketches.iter().enumerate() {
        for bucket in track.buckets(&sketch.tracks[track as usize][1..]) {
            bits[bucket * width + song / 8] |= 1 << (song % 8);
        }
    }
    bits
}

fn take<'a, const N: usize>(rest: &mut &'a [u8], count: usize) -> Option<&'a [[u8; N]]> {
    Some(rest.split_off(..count.checked_mul(N)?)?.as_chunks().0)
}

fn number(bytes: [u8; 8]) -> usize {
    u64::from_le_bytes(bytes) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_indexes_open() {
        let bytes = Index::build(&[Sketch::of(&"C4:1 D4:1".parse().unwrap())]);
        assert_eq!(Index::open(&bytes).unwrap().len(), 1);
        assert!((0..bytes.len()).all(|end| Index::open(&bytes[..end]).is_none()));
        assert!(Index::open(&Index::build(&[])).unwrap().is_empty());
    }
}
