//! Files as bytes and as text.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::Error;

/// The bytes of a file, which must hold at most `megabytes`.
pub fn bytes(path: &Path, megabytes: u64) -> Result<Vec<u8>, Error> {
    let read = || {
        let file = File::open(path)?;
        let limit = megabytes << 20;
        let mut bytes = Vec::new();
        let stated = file.metadata()?.len();
        if stated <= limit {
            bytes.reserve(stated as usize + 1);
            file.take(limit + 1).read_to_end(&mut bytes)?;
        }
        if stated.max(bytes.len() as u64) > limit {
            return Err(Error::over_limit(format!("a file of this kind may hold {megabytes} MB")));
        }
        Ok(bytes)
    };
    read().map_err(|error| error.in_file(path))
}

/// Text whose format does not declare an encoding, decoded as a web browser would.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // Weighing every other encoding first would take longer than reading the tunes.
    if let Ok(text) = str::from_utf8(bytes) {
        return text.trim_start_matches('\u{feff}').into();
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0
}

/// The lines of a text, whether they end in LF, CR LF or CR.
pub fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end =
            memchr::memchr2(b'\n', b'\r', text.as_bytes()).or((!text.is_empty()).then_some(text.len()))?;
        let (line, rest) = text.split_at(end);
        text = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or_default();
        Some(line)
    })
}
