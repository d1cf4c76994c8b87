//! Charts as songs.

use std::path::{Path, PathBuf};

pub use super::content::Chart;
use super::{Batch, Song, files};
use crate::read::catalogue::Layout;
use crate::read::{Error, Format, billboard};

/// The charts below a folder. A file stands for itself, whatever it is called.
pub fn files_at(path: &Path) -> Vec<Result<PathBuf, Error>> {
    if !path.is_dir() {
        return vec![Ok(path.to_owned())];
    }
    let mut found: Vec<_> =
        files::walk(path).filter(|file| file.as_deref().map_or(true, files::is_chart)).collect();
    if found.is_empty() {
        found.push(Err(Error::malformed("the folder holds no chord chart").in_file(path)));
    }
    found
}

/// Reads a file for the songs that name it, and adds them to the batch.
pub(super) fn read(path: &Path, songs: Vec<Song>, layout: &Layout, batch: &mut Batch) -> Result<(), Error> {
    let text = billboard::load(path)?;
    let annotated = billboard::parse(&text).map_err(|error| error.in_file(path))?;
    let headers = [("title", &annotated.title), ("singer", &annotated.artist)];
    let headers: Vec<_> =
        headers.into_iter().filter_map(|(name, text)| Some((name.into(), text.clone()?))).collect();
    // Like MIDI, a chart has no header fields with a conventional meaning.
    let (header, columns) =
        layout.read_headers(Format::Midi, &headers).map_err(|error| error.in_file(path))?;
    let chart = Chart { annotated, bare: billboard::bare(&text) };
    let complete = |song: Song| Song { chart: Some(chart.clone()), header: header.clone(), ..song };
    batch.songs.extend(songs.into_iter().map(complete));
    batch.add_columns(columns);
    Ok(())
}
