//! WAV files whose header states the wrong length, as a recorder leaves them when its power fails.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};

/// What a writer that cannot seek puts for a length, and a reader takes as "up to the end".
const UNKNOWN: u32 = u32::MAX;

/// Metadata before the sound is held in memory up to this size.
const LONGEST_HEADER: u64 = 64 << 20;

/// A WAV file with a header that can be trusted.
pub(super) struct Mended {
    pub bytes: io::Chain<Cursor<Vec<u8>>, File>,
    /// Whether the length of the sound had to be corrected.
    pub was_wrong: bool,
}

/// The file with its lengths put right, or `None` if it is no WAV file with a `data` chunk.
pub(super) fn mend(mut file: File) -> io::Result<Option<Mended>> {
    let size = file.metadata()?.len();
    if chunk_at(&mut file, 0, size)?.is_none_or(|(name, _)| &name != b"RIFF") {
        return Ok(None);
    }
    let mut start = 12;
    let stated = loop {
        let Some((name, length)) = chunk_at(&mut file, start, size.min(LONGEST_HEADER))? else {
            return Ok(None);
        };
        start += 8;
        if &name == b"data" {
            break length;
        }
        start += u64::from(length).next_multiple_of(2);
    };
    let end = start + u64::from(stated);
    // Writers disagree on the padding byte after a chunk of odd length.
    let fits = ends_sound(&mut file, end, size)? || ends_sound(&mut file, end.next_multiple_of(2), size)?;

    let mut header = vec![0; start as usize];
    file.rewind()?;
    file.read_exact(&mut header)?;
    header[4..8].copy_from_slice(&UNKNOWN.to_le_bytes());
    if !fits {
        header[start as usize - 4..].copy_from_slice(&UNKNOWN.to_le_bytes());
    }
    Ok(Some(Mended { bytes: Cursor::new(header).chain(file), was_wrong: !fits && stated != UNKNOWN }))
}

/// Whether what stands at `offset` is the end of the file, a tag or another chunk, rather than more sound.
fn ends_sound(file: &mut File, offset: u64, size: u64) -> io::Result<bool> {
    Ok(match chunk_at(file, offset, size)? {
        None => offset <= size,
        Some(([b'I', b'D', b'3', _] | [b'T', b'A', b'G', _], _)) => true,
        Some((name, length)) => {
            name.iter().all(|&byte| byte.is_ascii_alphanumeric() || b" _".contains(&byte))
                && offset + u64::from(length) <= size
        }
    })
}

/// The name and length of a chunk at `offset`, if there is room for them before `limit`.
fn chunk_at(file: &mut File, offset: u64, limit: u64) -> io::Result<Option<([u8; 4], u32)>> {
    if offset + 8 > limit {
        return Ok(None);
    }
    let mut name = [0; 4];
    let mut length = [0; 4];
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(&mut name)?;
    file.read_exact(&mut length)?;
    Ok(Some((name, u32::from_le_bytes(length))))
}
