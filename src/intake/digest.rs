//! Digests, by which files and songs are recognised without being kept.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

/// Stands for some bytes, which cannot be read back from it. Stores keep these, so how they are made is part of
/// the store's format.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Digest(u128);

impl Digest {
    /// The digest of some texts, in order.
    pub fn of(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut hasher = Xxh3::new();
        for part in parts {
            hasher.update(part.as_ref());
            hasher.update(&[0xff]);
        }
        Self(hasher.digest128())
    }

    /// The digest of this one and another.
    pub fn and(self, other: Self) -> Self {
        Self::of([self.0.to_le_bytes(), other.0.to_le_bytes()])
    }

    /// The digest of a file. A long one is known by its length and by pieces from all along it, so that a tape of
    /// hours can be checked whenever it is played.
    pub fn of_file(path: &Path) -> io::Result<Self> {
        const PIECES: u64 = 64;
        const PIECE: u64 = 16 << 10;
        let mut file = File::open(path)?;
        let length = file.metadata()?.len();
        let mut sample = length.to_le_bytes().to_vec();
        for start in (0..length).step_by((length / PIECES).max(PIECE) as usize) {
            file.seek(SeekFrom::Start(start))?;
            file.by_ref().take(PIECE).read_to_end(&mut sample)?;
        }
        Ok(Self::of([sample]))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}
