//! The most that a melody file may hold. Each is far above real use.

use super::Error;

/// The size of a file, and of a compressed score once unpacked.
pub const MEGABYTES: u64 = 64;
/// The depth of XML elements, and of brackets in an ABC order of parts.
pub const NESTING: usize = 100;
/// The elements of an XML file.
pub const ELEMENTS: usize = 4_000_000;
/// The notes of one part, as written and again after unfolding.
pub const NOTES: usize = 200_000;
/// The bars of one part, as written and again after unfolding.
pub const BARS: usize = 50_000;
/// The bars of all the parts of one tune.
pub const BARS_IN_TUNE: usize = 1_000_000;
/// The notes and bars of all the tunes in a file, after unfolding.
pub const NOTES_IN_FILE: usize = 20_000_000;
/// The tunes of one file.
pub const TUNES: usize = 200_000;
/// The lines of an ABC file.
pub const LINES: usize = 4_000_000;
/// The parts, tracks or spines of one tune, and the verses of one part.
pub const PARTS: usize = 256;

/// Refuses a `count` of `what` that passes `limit`.
#[inline]
pub fn check(count: usize, limit: usize, what: &str) -> Result<(), Error> {
    if count > limit { Err(passed(limit, what)) } else { Ok(()) }
}

#[cold]
fn passed(limit: usize, what: &str) -> Error {
    Error::over_limit(format!("more than {limit} {what}"))
}
