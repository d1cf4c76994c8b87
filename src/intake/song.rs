//! Reading one file into the songs that rows claim from it.

use std::path::{Path, PathBuf};

use super::Batch;
use super::chart::{self, Chart};
use super::recording::{self, Recording};
use crate::music::{ChordSymbol, Melody};
use crate::read::catalogue::{Field, Layout, Record};
use crate::read::{self, Error, Format, Options, Tune};

/// A song as read, before it is stored.
#[derive(Debug, Clone, Default)]
pub struct Song {
    /// Its id within the collection.
    pub id: String,
    /// What the catalogue and the file's header say.
    pub record: Record,
    /// The melody.
    pub melody: Option<Melody>,
    /// Which track or voice the melody was taken from, and why.
    pub voice: Option<String>,
    /// The chord symbols over the melody.
    pub chords: Vec<ChordSymbol>,
    /// The recording, or its pitch contour.
    pub recording: Option<Recording>,
    /// The chord chart.
    pub chart: Option<Chart>,
    /// Where it was read, for messages.
    pub place: Place,
}

/// A row of a catalogue, or a file.
#[derive(Debug, Clone, Default)]
pub struct Place {
    pub(super) path: PathBuf,
    pub(super) row: Option<usize>,
}

impl Place {
    /// Says that an error lies here, unless it names a file of its own.
    pub fn blame(&self, error: Error) -> Error {
        match self.row {
            Some(row) if error.path.is_none() => error.at_line(row).in_file(&self.path),
            _ => error.in_file(&self.path),
        }
    }
}

/// A row's, or a loose file's own, claim on a file.
pub(super) struct Claim {
    /// The id to use if the record has none.
    pub(super) id: String,
    /// The number of the one tune that is meant.
    pub(super) tune: Option<String>,
    pub(super) record: Record,
    pub(super) place: Place,
}

impl Claim {
    fn song(&self) -> Song {
        let id = self.record.id.as_ref().unwrap_or(&self.id).clone();
        Song { id, record: self.record.clone(), place: self.place.clone(), ..Song::default() }
    }
}

/// A file, read once for all the rows that name it.
pub(super) struct Job {
    pub(super) file: Option<PathBuf>,
    pub(super) claims: Vec<Claim>,
}

impl Job {
    pub(super) fn read(self, layout: &Layout, options: &Options) -> Batch {
        let mut batch = Batch::default();
        if let Err(error) = self.read_into(&mut batch, layout, options) {
            batch.problems.push(self.claims[0].place.blame(error));
            batch.failed.extend(self.claims.iter().map(|claim| claim.song().id));
        }
        batch
    }

    fn read_into(&self, batch: &mut Batch, layout: &Layout, options: &Options) -> Result<(), Error> {
        let songs = self.claims.iter().map(Claim::song);
        match self.file.as_deref() {
            None => batch.songs.extend(songs),
            Some(file) if recording::accepts(file) => recording::read(file, songs.collect(), batch)?,
            Some(file) if chart::accepts(file) => chart::read(file, songs.collect(), layout, batch)?,
            Some(file) => {
                let tunes = read::tunes(file, options)?;
                let is_book = tunes.len() > 1;
                let (tunes, errors): (Vec<_>, Vec<_>) = tunes.into_iter().partition(Result::is_ok);
                let tunes: Vec<Tune> = tunes.into_iter().flatten().collect();
                batch.problems.extend(errors.into_iter().filter_map(Result::err));
                for claim in &self.claims {
                    claim_tunes(claim, file, &tunes, is_book, layout, batch);
                }
            }
        }
        Ok(())
    }
}

fn claim_tunes(
    claim: &Claim,
    file: &Path,
    tunes: &[Tune],
    is_book: bool,
    layout: &Layout,
    batch: &mut Batch,
) {
    let is_meant = |tune: &&Tune| !is_book || claim.tune.is_none() || claim.tune == tune.number;
    if !tunes.iter().any(|tune| is_meant(&tune)) {
        batch.failed.push(claim.song().id);
        let missing =
            |number| Error::malformed(format!("{} has no readable tune number {number}", file.display()));
        batch.problems.extend(claim.tune.as_ref().map(|number| claim.place.blame(missing(number))));
    }
    for tune in tunes.iter().filter(is_meant) {
        let mut song = claim.song();
        if let Some(number) =
            tune.number.as_ref().filter(|_| claim.tune.is_none() || claim.record.id.is_none())
        {
            song.id = format!("{}#{number}", song.id);
        }
        match layout.read_headers(Format::of(file).unwrap_or(Format::Midi), &tune.headers) {
            Ok((headers, columns)) => {
                let warnings = tune
                    .warnings
                    .iter()
                    .map(|warning| format!("{} ({}): {warning}", file.display(), song.id));
                let warnings = warnings.collect();
                song.id = headers.id.clone().filter(|_| claim.record.id.is_none()).unwrap_or(song.id);
                song.record.complete_from(headers);
                song.take_tune(tune, layout);
                batch.absorb(Batch { songs: vec![song], columns, warnings, ..Batch::default() });
            }
            Err(error) => {
                batch.problems.push(error.in_file(file));
                batch.failed.push(song.id);
            }
        }
    }
}

impl Song {
    fn take_tune(&mut self, tune: &Tune, layout: &Layout) {
        for (field, text) in [(Field::Title, &tune.title), (Field::Lyrics, &tune.lyrics)] {
            match text {
                Some(text) if layout.withholds(field) => {
                    self.record.kept.push((field.to_string(), text.clone()))
                }
                Some(text) if self.record.value(field).is_none() => {
                    self.record.values.push((field, text.as_str().into()))
                }
                _ => {}
            }
        }
        self.melody = Some(tune.melody.clone());
        self.voice = Some(tune.voice.clone()).filter(|voice| !voice.is_empty());
        self.chords.clone_from(&tune.chords);
    }
}
