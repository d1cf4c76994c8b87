//! Sound files, a range at a time so that a player can seek.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use axum::http::StatusCode;

use super::http::{Outcome, Refusal, Reply, Request};

/// The most that one reply holds. Players ask for the rest as they need it.
const PIECE: u64 = 4 << 20;

pub(super) fn serve(request: &Request, path: &Path) -> Outcome {
    let mut file = File::open(path).map_err(|_| Refusal::not_found())?;
    let length = file.metadata()?.len();
    let number = |text: &str| text.trim().parse::<u64>().ok();
    let (start, end) =
        match request.header("range").and_then(|range| range.strip_prefix("bytes=")?.split_once('-')) {
            Some(("", last)) => (length.saturating_sub(number(last).unwrap_or(0)), length),
            Some((first, last)) => (
                number(first).unwrap_or(length),
                number(last).map_or(length, |last| last.saturating_add(1).min(length)),
            ),
            None if length <= 16 * PIECE => (0, length),
            None => {
                return Err(Refusal::new(
                    StatusCode::RANGE_NOT_SATISFIABLE,
                    "ask for a file this long in pieces, with a Range header",
                ));
            }
        };
    if start >= end {
        return Ok(Reply::empty(StatusCode::RANGE_NOT_SATISFIABLE)
            .with("content-range", format!("bytes */{length}")));
    }
    let is_partial = request.header("range").is_some();
    let (end, mut bytes) = (if is_partial { end.min(start + PIECE) } else { end }, Vec::new());
    file.seek(SeekFrom::Start(start))?;
    file.take(end - start).read_to_end(&mut bytes)?;
    let media_type =
        match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("mp3") => "audio/mpeg",
            Some("flac") => "audio/flac",
            Some("ogg" | "oga") => "audio/ogg",
            Some("m4a" | "mp4") => "audio/mp4",
            Some("aac") => "audio/aac",
            Some("aif" | "aiff") => "audio/aiff",
            _ => "audio/wav",
        };
    let reply = Reply::new(media_type, bytes).with("accept-ranges", "bytes");
    Ok(match is_partial {
        true => Reply { status: StatusCode::PARTIAL_CONTENT.as_u16(), ..reply }
            .with("content-range", format!("bytes {start}-{}/{length}", end - 1)),
        false => reply,
    })
}
