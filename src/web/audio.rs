//! The sound of songs, whole for a download or a range at a time so that a player can seek.

use std::collections::VecDeque;
use std::fs::File;
use std::io::BufWriter;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::http::StatusCode;

use super::http::{FilePart, Outcome, Refusal, Reply, Request};
use folkgraph::archive::Audio;
use folkgraph::recording::excerpt;

/// How many excerpts are kept. A player asks for one several times.
const KEPT: usize = 16;

type Shared = Arc<Mutex<File>>;

/// The songs that were last cut from their tapes. Their files have no names, so none outlasts the server.
#[derive(Default)]
pub(super) struct Excerpts {
    kept: Mutex<VecDeque<(Audio, Shared)>>,
    /// Cutting takes a core for seconds, so it is done for one song at a time.
    cutting: Mutex<()>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Excerpts {
    pub(super) fn serve(&self, request: &Request, audio: &Audio) -> Outcome {
        let (media_type, file) = match playable_type(audio) {
            Some(media_type) => (media_type, Arc::new(Mutex::new(File::open(&audio.path)?))),
            None => ("audio/wav", self.excerpt(audio)?),
        };
        let length = lock(&file).metadata()?.len();
        let (status, range) = match request.header("range").and_then(|range| asked_range(range, length)) {
            None => (StatusCode::OK, 0..length),
            Some(range) if range.is_empty() => {
                return Ok(Reply::empty(StatusCode::RANGE_NOT_SATISFIABLE)
                    .with("content-range", format!("bytes */{length}")));
            }
            Some(range) => (StatusCode::PARTIAL_CONTENT, range),
        };
        let mut reply = Reply::empty(status)
            .with("content-type", media_type)
            .with("content-length", (range.end - range.start).to_string())
            .with("accept-ranges", "bytes");
        if status == StatusCode::PARTIAL_CONTENT {
            reply = reply.with("content-range", format!("bytes {}-{}/{length}", range.start, range.end - 1));
        }
        Ok(Reply { file: Some(FilePart { file, range }), ..reply })
    }

    fn excerpt(&self, audio: &Audio) -> Outcome<Shared> {
        let find =
            || lock(&self.kept).iter().find(|(known, _)| known == audio).map(|(_, file)| Arc::clone(file));
        if let Some(file) = find() {
            return Ok(file);
        }
        let _turn = lock(&self.cutting);
        if let Some(file) = find() {
            return Ok(file);
        }
        let file = tempfile::tempfile()?;
        // The cause would name a local path.
        excerpt::write(&audio.path, audio.span, &audio.silenced, BufWriter::new(&file)).map_err(|_| {
            Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, "this song could not be cut from its tape")
        })?;
        let (file, mut kept) = (Arc::new(Mutex::new(file)), lock(&self.kept));
        kept.truncate(KEPT - 1);
        kept.push_front((audio.clone(), Arc::clone(&file)));
        Ok(file)
    }
}

/// The type of a file that is one song, is smaller than its WAV would be, and plays in browsers as it is.
fn playable_type(audio: &Audio) -> Option<&'static str> {
    match audio.path.extension().filter(|_| audio.is_whole_file)?.to_ascii_lowercase().to_str()? {
        "mp3" => Some("audio/mpeg"),
        "flac" => Some("audio/flac"),
        "ogg" | "oga" => Some("audio/ogg"),
        _ => None,
    }
}

/// The one range in a `Range` header. Anything else is passed over, as HTTP allows.
fn asked_range(header: &str, length: u64) -> Option<Range<u64>> {
    let number = |text: &str| text.trim().parse::<u64>().ok();
    Some(match header.strip_prefix("bytes=")?.split_once('-')? {
        ("", last) => length.saturating_sub(number(last)?)..length,
        (first, "") => number(first)?..length,
        (first, last) => number(first)?..number(last)?.saturating_add(1).min(length),
    })
}
