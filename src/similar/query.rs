//! What to search for. Every query is a run of steps from note to note, so it holds in any key and at any speed.

use super::track::{Track, ratio};
use crate::music::{Melody, Quarters, SyntaxError};

/// The most steps that a query may have.
const LONGEST: usize = 1000;

/// Why a search cannot be made.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum QueryError {
    /// A step or length is misspelled.
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    /// The text was taken for ABC, and is not.
    #[error(
        "cannot read the fragment as ABC: {0}; intervals are written like `+2 +2 -4`, and a contour like `UUD`"
    )]
    Abc(String),
    /// There is no step, or there are too many.
    #[error("a search needs from 2 to {} notes, such as `E C D E` or `-4 +2 +2`", LONGEST + 1)]
    Length,
    /// So many errors are allowed that anything would match.
    #[error("with {0} steps from note to note, allow fewer than {0} errors")]
    TooLoose(usize),
}

/// A fragment to look for. It matches exactly and anywhere in a song, unless told otherwise.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Query {
    pub(super) track: Track,
    pub(super) steps: Vec<u8>,
    /// The rhythm that the same steps must have, if any.
    pub(super) rhythm: Option<Vec<u8>>,
    pub(super) errors: usize,
    pub(super) at_start: bool,
}

impl Query {
    /// Intervals in semitones.
    pub fn intervals(semitones: &[i8]) -> Result<Self, QueryError> {
        Self::new(Track::Interval, semitones.iter().map(|&step| step as u8).collect())
    }

    /// Directions: negative for down, zero for a repeated note and positive for up.
    pub fn contour(directions: &[i8]) -> Result<Self, QueryError> {
        Self::new(Track::Contour, directions.iter().map(|step| step.signum() as u8).collect())
    }

    /// Lengths of notes, of which only the proportions count.
    pub fn rhythm(lengths: &[Quarters]) -> Result<Self, QueryError> {
        Self::new(Track::Rhythm, lengths.windows(2).map(|pair| ratio(pair[0], pair[1])).collect())
    }

    /// The intervals of a fragment, and its rhythm too if `in_rhythm`.
    pub fn melody(fragment: &Melody, in_rhythm: bool) -> Result<Self, QueryError> {
        let steps = |track: Track| track.symbols(fragment).split_off(1);
        let rhythm = in_rhythm.then(|| steps(Track::Rhythm));
        Ok(Self { rhythm, ..Self::new(Track::Interval, steps(Track::Interval))? })
    }

    /// Allows this many steps to be wrong, missing or extra. One wrong pitch makes two wrong intervals.
    pub fn with_errors(self, errors: usize) -> Result<Self, QueryError> {
        if errors >= self.steps.len() {
            return Err(QueryError::TooLoose(self.steps.len()));
        }
        Ok(Self { errors, ..self })
    }

    /// Matches only from the first note of a song, if `at_start`.
    pub fn at_start(self, at_start: bool) -> Self {
        Self { at_start: self.at_start || at_start, ..self }
    }

    fn new(track: Track, steps: Vec<u8>) -> Result<Self, QueryError> {
        if !(1..=LONGEST).contains(&steps.len()) {
            return Err(QueryError::Length);
        }
        Ok(Self { track, steps, rhythm: None, errors: 0, at_start: false })
    }
}
