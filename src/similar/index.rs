//! The index as bytes: a header, then one section after another, none of which needs aligning or decoding.

use std::ops::Range;

use rayon::prelude::*;

use super::chance::usual_score;
use super::sketch::{ALIGNED_NOTES, Features, Line, Outline, Pitches, Sketch};
use super::track::{BUCKETS, Track};

/// Changes with the layout, and with anything that changes a sketch.
const FORMAT: &[u8; 8] = b"fgsim\0\0\x01";

/// Melodies prepared for [search](Self::search) and for finding the [nearest](Self::nearest).
///
/// Songs can be added in a supplement, which spares building a large index again.
#[derive(Debug, Clone, Copy)]
pub struct Index<'a> {
    main: Part<'a>,
    supplement: Part<'a>,
}

impl<'a> Index<'a> {
    /// The bytes of an index of these melodies.
    pub fn build(sketches: &[Sketch]) -> Vec<u8> {
        Part::build(sketches, |line| usual_score(line, sketches.len(), |at| sketches[at].line()))
    }

    /// The index in `bytes`, unless they are cut short or another version of folkgraph built them.
    pub fn open(bytes: &'a [u8]) -> Option<Self> {
        Some(Self { main: Part::open(bytes)?, supplement: Part::default() })
    }

    /// The bytes of a supplement to this index.
    pub fn build_supplement(&self, sketches: &[Sketch]) -> Vec<u8> {
        Part::build(sketches, |line| self.usual_score_of(line))
    }

    /// This index with the songs of a supplement after its own, in place of any earlier supplement.
    pub fn with_supplement(self, bytes: &'a [u8]) -> Option<Self> {
        Some(Self { supplement: Part::open(bytes)?, ..self })
    }

    /// The number of songs.
    pub fn len(&self) -> usize {
        self.main.len() + self.supplement.len()
    }

    /// Whether there is no song.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// One of the indexed melodies.
    pub fn song(&self, song: usize) -> Line<'a> {
        let (part, song) = self.locate(song);
        let notes = &part.notes[part.span(song)];
        let notes = &notes[..notes.len().min(ALIGNED_NOTES)];
        Line { notes, pitches: &part.pitches[song], outline: &part.outlines[song] }
    }

    #[inline]
    pub(super) fn outline(&self, song: usize) -> &'a Outline {
        let (part, song) = self.locate(song);
        &part.outlines[song]
    }

    pub(super) fn usual_score(&self, song: usize) -> f32 {
        let (part, song) = self.locate(song);
        f32::from_le_bytes(part.usual_scores[song])
    }

    pub(super) fn usual_score_of(&self, line: &Line<'_>) -> f32 {
        usual_score(line, self.main.len(), |song| self.song(song))
    }

    /// A symbol for each step from one note of a song to the next.
    pub(super) fn track(&self, track: Track, song: usize) -> &'a [u8] {
        let (part, song) = self.locate(song);
        &part.tracks[track as usize * part.notes.len()..][part.span(song)][1..]
    }

    pub(super) fn parts(&self) -> [&Part<'a>; 2] {
        [&self.main, &self.supplement]
    }

    #[inline]
    fn locate(&self, song: usize) -> (&Part<'a>, usize) {
        song.checked_sub(self.main.len()).map_or((&self.main, song), |song| (&self.supplement, song))
    }
}

/// The sections of one run of bytes.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Part<'a> {
    /// The number of notes before each song, and then of all.
    starts: &'a [[u8; 8]],
    usual_scores: &'a [[u8; 4]],
    outlines: &'a [Outline],
    pitches: &'a [Pitches],
    notes: &'a [Features],
    tracks: &'a [u8],
    /// For each track and bucket, a bit for each song that has a run in that bucket.
    holders: &'a [u8],
}

impl<'a> Part<'a> {
    fn build(sketches: &[Sketch], usual_score: impl Fn(&Line<'_>) -> f32 + Sync) -> Vec<u8> {
        let mut bytes = FORMAT.to_vec();
        bytes.extend((sketches.len() as u64).to_le_bytes());
        let mut start = 0u64;
        for sketch in sketches {
            bytes.extend(start.to_le_bytes());
            start += sketch.tracks[0].len() as u64;
        }
        bytes.extend(start.to_le_bytes());
        let usual = |sketch: &Sketch| usual_score(&sketch.line());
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

    fn open(bytes: &'a [u8]) -> Option<Self> {
        let mut rest = bytes.strip_prefix(FORMAT)?;
        let songs = number(*take(&mut rest, 1)?.first()?);
        let starts = take(&mut rest, songs.checked_add(1)?)?;
        let notes = number(*starts.last()?);
        let part = Self {
            starts,
            usual_scores: take(&mut rest, songs)?,
            outlines: take(&mut rest, songs)?,
            pitches: take(&mut rest, songs)?,
            notes: take(&mut rest, notes)?,
            tracks: rest.split_off(..Track::ALL.len() * notes)?,
            holders: rest.split_off(..Track::ALL.len() * BUCKETS * songs.div_ceil(8))?,
        };
        rest.is_empty().then_some(part)
    }

    pub fn len(&self) -> usize {
        self.outlines.len()
    }

    pub fn holders(&self, track: Track, bucket: usize) -> &'a [u8] {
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
