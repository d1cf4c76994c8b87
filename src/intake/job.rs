//! Reading one file into the songs that claim it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Batch, Song, chart, files, recording};
use crate::read::catalogue::{Field, Layout};
use crate::read::{self, Error, Format, Options, Tune};

/// A file, read once for all the rows that name it. A loose file has one claim of its own.
pub(super) struct Job {
    pub(super) file: Option<PathBuf>,
    pub(super) claims: Vec<Song>,
}

impl Job {
    pub(super) fn read(mut self, layout: &Layout, options: &Options) -> Batch {
        let Some(file) = &self.file else { return Batch { songs: self.claims, ..Batch::default() } };
        let resolved = Arc::<Path>::from(files::resolved(file));
        for claim in &mut self.claims {
            claim.file = Some(Arc::clone(&resolved));
        }
        let mut batch = Batch::default();
        let outcome = if files::is_recording(file) {
            recording::read(file, self.claims.clone(), &mut batch)
        } else if files::is_chart(file) {
            chart::read(file, self.claims.clone(), layout, &mut batch)
        } else {
            read_tunes(file, &self.claims, layout, options, &mut batch)
        };
        if let Err(error) = outcome {
            batch.problems.push(self.claims[0].place.blame(error));
            batch.failed.extend(self.claims.iter().map(Song::failure));
        }
        batch
    }
}

fn read_tunes(
    file: &Path,
    claims: &[Song],
    layout: &Layout,
    options: &Options,
    batch: &mut Batch,
) -> Result<(), Error> {
    let outcomes = read::tunes(file, options)?;
    let is_book = outcomes.len() > 1;
    let mut tunes = Vec::new();
    for outcome in outcomes {
        match outcome {
            Ok(tune) => tunes.push(tune),
            Err(error) => batch.problems.push(error),
        }
    }
    let by_number: FxHashMap<_, _> = tunes.iter().map(|tune| (&tune.number, tune)).collect();
    for claim in claims {
        let meant = match &claim.number {
            Some(_) if is_book => {
                by_number.get(&claim.number).map_or(&[][..], |tune| std::slice::from_ref(*tune))
            }
            _ => &tunes,
        };
        match (meant, &claim.number) {
            ([], None) => batch.failed.push(claim.failure()),
            ([], Some(number)) => {
                let missing = format!("{} has no readable tune number {number}", file.display());
                batch.refuse(claim, Error::malformed(missing));
            }
            _ => meant.iter().for_each(|tune| add_tune(claim, file, tune, layout, batch)),
        }
    }
    Ok(())
}

fn add_tune(claim: &Song, file: &Path, tune: &Tune, layout: &Layout, batch: &mut Batch) {
    let mut song = match &tune.number {
        Some(number) if claim.number.is_none() || !claim.is_named => claim.numbered(number),
        _ => claim.clone(),
    };
    song.number.clone_from(&tune.number);
    let (header, columns) = match layout.read_headers(Format::of(file).unwrap_or(Format::Midi), &tune.headers)
    {
        Ok(read) => read,
        Err(error) => return batch.refuse(&song, error.in_file(file)),
    };
    let warning = |warning: &String| format!("{} ({}): {warning}", file.display(), song.id);
    batch.warnings.extend(tune.warnings.iter().map(warning));
    batch.add_columns(columns);

    if let Some(id) = header.iter().find(|entry| entry.is(Field::Id) && !entry.is_empty() && !claim.is_named)
    {
        song.id = id.text();
        song.is_named = true;
    }
    song.header = header;
    song.fall_back_on(Field::Title, tune.title.as_ref());
    song.fall_back_on(Field::Lyrics, tune.lyrics.as_ref());
    song.melody = Some(tune.melody.clone());
    song.voice = Some(tune.voice.clone()).filter(|voice| !voice.is_empty());
    song.chords.clone_from(&tune.chords);
    batch.songs.push(song);
}
