//! Recordings as songs: which part of a file each song is, and what is heard in it.
//!
//! A song's part is, in this order, what its row says, what the table of boundaries beside the file says, the
//! whole file if a row describes it as one song, or what segmentation finds.

use std::path::Path;
use std::sync::Arc;

pub use super::content::{File, Recording};
use super::files::{BOUNDARIES, is_boundaries};
use super::{Batch, Digest, Song};
use crate::music::contour::{Cents, Hertz, Seconds, Span};
use crate::read::catalogue::Field;
use crate::read::{Error, contour};
use crate::recording::mode::{self, Performance};
use crate::recording::pitch::Track;
use crate::recording::texture::Texture;
use crate::recording::{listen, transcribe};
use crate::text::fold;

/// A longer file is taken for a tape of many songs even if one row describes it.
const LONGEST_SONG: Seconds = Seconds(15.0 * 60.0);

/// A song on a tape.
struct Part {
    number: usize,
    title: String,
    cut: Cut,
}

/// Where a song lies, and who said so.
#[derive(Clone, Copy)]
struct Cut {
    span: Span,
    is_machine_cut: bool,
    is_numbered: bool,
}

impl Cut {
    fn given(span: Span) -> Self {
        Self { span, is_machine_cut: false, is_numbered: false }
    }
}

/// Reads a file for the songs that name it, and adds them to the batch.
pub(super) fn read(path: &Path, songs: Vec<Song>, batch: &mut Batch) -> Result<(), Error> {
    if is_boundaries(path) {
        return Ok(());
    }
    let (track, found) = hear(path, batch)?;
    let duration = track.contour.duration();
    let parts = match given_parts(path, duration)? {
        Some(parts) => parts,
        None => found
            .into_iter()
            .zip(1..)
            .map(|(span, number)| Part {
                number,
                title: String::new(),
                cut: Cut { is_machine_cut: true, ..Cut::given(span) },
            })
            .collect(),
    };
    let mut placed = Vec::new();
    for song in songs {
        match place(&song, &parts, duration) {
            Ok(songs) => placed.extend(songs),
            Err(error) => batch.refuse(&song, error),
        }
    }
    let name = path.canonicalize()?.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let file = Arc::new(File { name, digest: Digest::of_file(path)?, duration });
    for (mut song, Cut { span, is_machine_cut, is_numbered }) in placed {
        let track = track.excerpt(span);
        let (texture, tonic) = study(&mut song, &track, &mut batch.warnings);
        let contour = track.contour.resampled(mode::RATE).to_string();
        song.recording = Some(Recording {
            file: Arc::clone(&file),
            span,
            is_machine_cut,
            is_numbered,
            contour,
            texture,
            tonic,
        });
        batch.songs.push(song);
    }
    Ok(())
}

/// The track of a file, and the songs that segmentation finds in it, of which a contour has none.
fn hear(path: &Path, batch: &mut Batch) -> Result<(Track, Vec<Span>), Error> {
    if contour::is_contour(path) {
        return Ok((contour::read(path)?.into(), Vec::new()));
    }
    let (track, songs, summary) = listen(path)?;
    batch.warnings.extend(summary.warnings.iter().map(|warning| format!("{}: {warning}", path.display())));
    Ok((track, songs))
}

/// The songs in the table of boundaries beside a file, if it has one. A label is a song's number, its title,
/// or both; a song without a number takes the next that is free.
fn given_parts(path: &Path, duration: Seconds) -> Result<Option<Vec<Part>>, Error> {
    let bare = if contour::is_contour(path) { &path.with_extension("") } else { path };
    let Some(table) =
        BOUNDARIES.iter().map(|ending| bare.with_extension(ending)).find(|table| table.is_file())
    else {
        return Ok(None);
    };
    let rows = contour::read_spans(&table)?;
    let numbered = |label: &str| {
        let (first, rest) = label.split_once(' ').unwrap_or((label, ""));
        first
            .parse::<u16>()
            .map_or((None, label.to_owned()), |number| (Some(usize::from(number)), rest.trim().to_owned()))
    };
    let mut highest = rows.iter().filter_map(|(_, label)| numbered(label).0).max().unwrap_or(0);
    let mut parts = Vec::<Part>::new();
    for (span, label) in &rows {
        let (number, title) = numbered(label);
        // A row that was copied in order to split a song still has the old number.
        let given = number.filter(|&number| parts.iter().all(|part| part.number != number));
        let number = given.unwrap_or_else(|| {
            highest += 1;
            highest
        });
        let span = within(*span, duration).map_err(|error| error.in_file(&table))?;
        parts.push(Part { number, title, cut: Cut { is_numbered: given.is_some(), ..Cut::given(span) } });
    }
    if parts.is_empty() {
        Err(Error::malformed("the table lists no songs").in_file(&table))
    } else {
        Ok(Some(parts))
    }
}

/// The songs that one row or loose file stands for, each with its place.
fn place(song: &Song, parts: &[Part], duration: Seconds) -> Result<Vec<(Song, Cut)>, Error> {
    let song_of = |part: &Part, is_numbered_by_tape: bool| {
        let mut song = if is_numbered_by_tape { song.numbered(part.number) } else { song.clone() };
        song.fall_back_on(Field::Title, Some(&part.title).filter(|title| !title.is_empty()));
        (song, part.cut)
    };
    if let Some(span) = stated_span(song, duration)? {
        let song = if song.is_named { song.clone() } else { song.numbered(span.start.0) };
        return Ok(vec![(song, Cut::given(span))]);
    }
    if let Some(number) = song.number.as_ref().and_then(|number| number.parse::<usize>().ok()) {
        let missing = || Error::malformed(format!("the recording has no song number {number}"));
        let part = parts.iter().find(|part| part.number == number).ok_or_else(missing)?;
        return Ok(vec![song_of(part, !song.is_named)]);
    }
    let is_one_song = song.row.is_some() && duration <= LONGEST_SONG;
    Ok(if parts.iter().all(|part| part.cut.is_machine_cut) && (is_one_song || parts.len() < 2) {
        vec![(song.clone(), Cut::given(Span::new(0.0, duration.0)))]
    } else {
        parts.iter().map(|part| song_of(part, parts.len() > 1)).collect()
    })
}

/// The span in a row's `start` and `end` columns, of which one may be empty.
fn stated_span(song: &Song, duration: Seconds) -> Result<Option<Span>, Error> {
    let time = |name: &str| {
        let mut kept = song.row_entries().iter().filter(|entry| entry.role.field.is_none());
        let entry = kept.find(|entry| fold(&entry.role.headers[0]) == name);
        entry.map(|entry| contour::clock(&entry.cells[0])).transpose()
    };
    match (time("start")?, time("end")?) {
        (None, None) => Ok(None),
        (start, end) => {
            within(Span::new(start.unwrap_or(0.0), end.unwrap_or(duration.0)), duration).map(Some)
        }
    }
}

fn within(span: Span, duration: Seconds) -> Result<Span, Error> {
    let Span { start: Seconds(start), end: Seconds(end) } = span;
    if start >= end.min(duration.0) {
        let length = duration.0;
        return Err(Error::malformed(format!(
            "{start} s to {end} s is no part of a recording of {length:.1} s"
        )));
    }
    Ok(Span::new(start, end.min(duration.0)))
}

/// Transcribes a song if it is solo melody, and gives its texture and estimated tonic.
fn study(song: &mut Song, track: &Track, warnings: &mut Vec<String>) -> (Option<Texture>, Option<Cents>) {
    let texture = Texture::of(track);
    if let Some(texture) = texture.filter(|&texture| texture != Texture::Solo) {
        warnings.push(format!(
            "{} is not solo melody ({}), so it has no transcription or tonic",
            song.id,
            texture.name()
        ));
        return (Some(texture), None);
    }
    if let Some(Err(error)) = song.value(Field::Tonic).map(|tonic| tonic.parse::<Hertz>()) {
        warnings.push(format!("the tonic of {} will be estimated: {error}", song.id));
    }
    song.melody = transcribe::melody(&transcribe::notes(track));
    match song.melody {
        Some(_) => song.voice = Some("machine transcription of the recording".into()),
        None => warnings.push(format!("no notes are heard in {}", song.id)),
    }
    (texture, Performance::new(&track.contour, None).map(|performance| performance.tonic()))
}
