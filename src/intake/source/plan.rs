//! Pairing rows with files, and naming the songs that have no id.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::{EarlierRows, Source};
use crate::intake::files::{self, Finder};
use crate::intake::job::Job;
use crate::intake::{Batch, Digest, Failed, Place, Song, Table, exported, settings};
use crate::read::Error;
use crate::read::catalogue::{self, Catalogue, Field, Layout, Refused, Row};
use crate::text::fold;

pub(super) struct Plan<'a> {
    source: &'a Source,
    layout: &'a Layout,
    batch: &'a mut Batch,
    finder: Finder,
    /// The rows, each with its file if it names one.
    rows: Vec<(Option<PathBuf>, Song)>,
    /// The music files that were named or found in a folder.
    loose: Vec<PathBuf>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(source: &'a Source, layout: &'a Layout, batch: &'a mut Batch) -> Self {
        let mut plan =
            Self { source, layout, batch, finder: Finder::default(), rows: Vec::new(), loose: Vec::new() };
        for path in &source.paths {
            if path.is_dir() {
                plan.add_folder(path);
            } else if files::is_catalogue(path) {
                plan.add_catalogue(path, catalogue::read(path, layout));
            } else if files::is_music(path) {
                plan.loose.push(path.clone());
            } else {
                let error = path.metadata().map_or_else(Error::from, |_| {
                    Error::unsupported("this kind of file; `folkgraph import --help` lists the extensions")
                });
                plan.batch.problems.push(error.in_file(path));
            }
        }
        plan
    }

    fn add_folder(&mut self, folder: &Path) {
        let mut passed_over = Vec::new();
        for entry in files::walk(folder) {
            match entry {
                Err(error) => self.batch.problems.push(error),
                Ok(path) if files::is_music(&path) => self.loose.push(path),
                Ok(path) if self.source.paths.contains(&path) || path.ends_with(settings::FILE_NAME) => {}
                Ok(path) if self.is_known_catalogue(&path) => {
                    self.add_catalogue(&path, catalogue::read(&path, self.layout));
                }
                Ok(path) if catalogue::is_table(&path) && path.parent() == Some(folder) => {
                    self.try_table(&path)
                }
                Ok(path) => passed_over.push(path),
            }
        }
        if let [first, others @ ..] = &passed_over[..] {
            let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
            self.batch
                .warnings
                .push(format!("passed over {}{more}: not music, or the folder's catalogue", first.display()));
        }
    }

    fn is_known_catalogue(&self, path: &Path) -> bool {
        catalogue::is_table(path) && files::is_plain_catalogue_name(&files::stem(path))
            || files::is_catalogue(path) && self.source.recalled_tables.contains(&files::resolved(path))
    }

    /// Any other table at the top of a folder counts unless it is plainly about something else.
    fn try_table(&mut self, path: &Path) {
        match catalogue::read(path, self.layout) {
            Ok(table) if table.columns.is_empty() && !table.refused.iter().any(lists_songs) => {
                let warning =
                    |refused: &Refused| format!("{} (so it is not used as a catalogue)", refused.error);
                self.batch.warnings.extend(table.refused.first().map(warning));
            }
            Ok(table) if exported::is_export(&table.columns) && !self.source.recalled_tables.is_empty() => {
                self.batch.warnings.push(format!("passed over {}: it is an export", path.display()));
            }
            table => self.add_catalogue(path, table),
        }
    }

    fn add_catalogue(&mut self, path: &Path, catalogue: Result<Catalogue, Error>) {
        let Catalogue { columns, roles, rows, refused } = match catalogue {
            Ok(catalogue) => catalogue,
            Err(error) => return self.batch.refuse_unread(error),
        };
        if columns.is_empty() {
            let first = refused.into_iter().next().map(|refused| refused.error);
            return self
                .batch
                .refuse_unread(first.unwrap_or(Error::malformed("the table is empty").in_file(path)));
        }
        for refused in refused {
            if lists_songs(&refused) {
                self.batch.refuse_unread(refused.error);
            } else {
                let Refused { error, sheet, .. } = refused;
                self.batch.warnings.push(format!("{error} (sheet {}, which was passed over)", sheet.name));
            }
        }
        let folder = self.folder_of_files(path, &rows);
        let mut table = Table {
            path: files::resolved(path),
            digest: Digest::of_file(path).unwrap_or_default(),
            files: files::resolved(&folder.join(".")),
            headers: columns.iter().map(|column| column.header.clone()).collect(),
            roles,
            is_export: self.source.is_export,
        };
        table.headers.retain(|header| !exported::is_bookkeeping(self.source, header));
        self.batch.add_columns(columns.into_iter().filter(|column| table.headers.contains(&column.header)));
        let place = Place { path: path.into(), row: None, table: Some(self.batch.tables.len()) };
        self.batch.tables.push(table);
        for mut row in rows {
            if exported::admit(self.source, &mut row, &mut self.batch.private) {
                self.add_row(&folder, Place { row: Some(row.line), ..place.clone() }, row);
            }
        }
    }

    /// Where a table's files are: where the user says, or beside it, or else where they were before.
    fn folder_of_files(&mut self, table: &Path, rows: &[Row]) -> PathBuf {
        let (Source { settings, recalled_files, .. }, beside) = (self.source, table.with_file_name(""));
        let written = || rows.iter().filter_map(|row| row.record.as_ref().ok()?.file.as_deref()).take(20);
        let mut holds_any = |folder: &Path| written().any(|file| self.locate(folder, file).is_ok());
        match (&settings.files, recalled_files) {
            (Some(chosen), _) => chosen.clone(),
            (None, Some(before)) if !holds_any(&beside) && holds_any(before) => before.clone(),
            _ => beside,
        }
    }

    fn add_row(&mut self, folder: &Path, place: Place, row: Row) {
        let Some(testimony) = row.testimony else {
            self.batch.has_unread_rows = true;
            return self.batch.problems.extend(row.record.err());
        };
        let written = testimony.value(Field::File);
        let mut song = Song::of_row(Arc::new(testimony), place);
        let located = match &written {
            None if !song.is_named => Err(Error::malformed("the row has neither an id nor a file")),
            None => Ok(None),
            Some(written) => self.locate(folder, written).map(Some),
        };
        match (located, row.record) {
            (Ok(located), Ok(_)) => {
                let (file, number) = located.unzip();
                song.number = number.flatten();
                self.rows.push((file, song));
            }
            (Ok(located), Err(error)) => {
                let (file, number) = located.unzip();
                (song.file, song.number) = (file.map(|file| files::resolved(&file).into()), number.flatten());
                self.batch.refuse(&song, error);
            }
            (Err(error), _) => {
                self.batch.problems.push(song.place.blame(error));
                self.batch.failed.push(Failed::of_missing_file(&song, folder, written.as_deref()));
            }
        }
    }

    /// Finds a row's file. `book.abc#12` means one tune in it.
    fn locate(&mut self, folder: &Path, written: &str) -> Result<(PathBuf, Option<String>), Error> {
        match (self.finder.find(folder, written), written.rsplit_once('#')) {
            (Err(_), Some((book, tune))) => {
                Ok((self.finder.find(folder, book)?, Some(tune.trim().to_owned())))
            }
            (found, _) => Ok((found?, None)),
        }
    }

    /// One job for each file, and one for each row without a file.
    pub(super) fn jobs(mut self, earlier_rows: EarlierRows<'_>) -> Vec<Job> {
        self.match_by_id();
        self.match_as_before(earlier_rows);
        let mut jobs = Vec::<Job>::new();
        let mut by_file = FxHashMap::default();
        // Two spellings of a path can only meet when files were both listed and found.
        let must_resolve = !self.rows.is_empty() && !self.loose.is_empty() || self.source.paths.len() > 1;
        let key = |path: &PathBuf| if must_resolve { files::resolved(path) } else { path.clone() };
        let named = self.rows.iter().filter(|(_, song)| song.is_named && !self.loose.is_empty());
        let listed: FxHashSet<_> = named.map(|(_, song)| song.id.clone()).collect();
        for (file, song) in self.rows {
            let index =
                file.as_ref().map_or(jobs.len(), |file| *by_file.entry(key(file)).or_insert(jobs.len()));
            match jobs.get_mut(index) {
                Some(job) => job.claims.push(song),
                None => jobs.push(Job { file, claims: vec![song] }),
            }
        }
        // The file of a row that was refused is left out with it.
        by_file.extend(self.batch.failed.iter().filter_map(|failed| Some((failed.file.clone()?, 0))));
        // A catalogue that was read whole has had its say on every file.
        let is_catalogue_heard = !self.batch.tables.is_empty() && !self.batch.has_unread_rows;
        for path in self.loose {
            if by_file.insert(key(&path), 0).is_none() {
                let mut claims =
                    if is_catalogue_heard { Vec::new() } else { earlier_claims(&path, earlier_rows) };
                claims.retain(|claim| !listed.contains(&claim.id));
                if claims.is_empty() {
                    claims.push(Song { place: Place::of_file(&path), ..Song::default() });
                }
                jobs.push(Job { claims, file: Some(path) });
            }
        }
        name_after_files(&mut jobs, &self.source.origin);
        jobs
    }

    /// Gives a row without a file the one that it named before.
    fn match_as_before(&mut self, earlier_rows: EarlierRows<'_>) {
        let bare = self.rows.iter_mut().filter(|(file, _)| file.is_none());
        let mut bare: FxHashMap<_, _> = bare.map(|(file, song)| (song.id.clone(), (file, song))).collect();
        if bare.is_empty() {
            return;
        }
        for path in &self.loose {
            for claim in earlier_claims(path, earlier_rows) {
                if let Some((file, song)) = bare.remove(&claim.id) {
                    (*file, song.number) = (Some(path.clone()), claim.number);
                }
            }
        }
    }

    /// Gives a row without a file the one whose stem is its id.
    fn match_by_id(&mut self) {
        let mut by_stem = FxHashMap::<_, Vec<_>>::default();
        for path in &self.loose {
            by_stem.entry(fold(&files::stem(path))).or_default().push(path);
        }
        for (file, song) in self.rows.iter_mut().filter(|(file, _)| file.is_none()) {
            if let Some([only]) = by_stem.get(&fold(&song.id)).map(Vec::as_slice) {
                *file = Some((*only).clone());
            }
        }
    }
}

/// Whether a sheet that cannot be used is a list of songs all the same, and no page of notes.
fn lists_songs(refused: &Refused) -> bool {
    let rows = refused.sheet.rows.iter().take(20).filter_map(|(_, cells)| cells.as_ref().ok());
    let mut cells = rows.flat_map(|cells| cells.filled());
    refused.is_about_songs || cells.any(|(_, cell)| files::is_music(Path::new(cell)))
}

/// The rows that named a file when it was last imported.
fn earlier_claims(path: &Path, earlier_rows: EarlierRows<'_>) -> Vec<Song> {
    let recall = |row| {
        let mut song = Song::of_row(Arc::new(row), Place::of_file(path));
        let written = song.value(Field::File).unwrap_or_default();
        let is_in_name = |number: &str| path.to_string_lossy().contains(&format!("#{number}"));
        song.number =
            written.rsplit_once('#').map(|(_, tune)| tune.trim().to_owned()).filter(|it| !is_in_name(it));
        song
    };
    earlier_rows(path).into_iter().map(recall).collect()
}

/// Names each song after its file: the stem or, where those collide, the path from `root`, with the
/// extension if need be.
fn name_after_files(jobs: &mut [Job], root: &Path) {
    let relative = |path: &Path| {
        let full = path.parent().and_then(|folder| folder.join(".").canonicalize().ok()).unwrap_or_default();
        let shared = full.components().zip(root.components()).take_while(|(a, b)| a == b).count();
        let folders =
            full.components().skip(shared).map(|part| format!("{}/", part.as_os_str().to_string_lossy()));
        folders.collect::<String>().nfc().collect::<String>()
    };
    let namings: [&dyn Fn(&Path) -> String; 3] =
        [&files::stem, &|path| relative(path) + &files::stem(path), &|path| {
            relative(path) + &path.file_name().unwrap_or_default().to_string_lossy().nfc().collect::<String>()
        }];
    let mut unnamed: Vec<_> =
        jobs.iter_mut().filter(|job| job.claims.iter().any(|song| !song.is_named)).collect();
    for naming in namings {
        let name = |job: &&mut Job| job.file.as_deref().map(naming).unwrap_or_default();
        let names: Vec<_> = unnamed.iter().map(name).collect();
        let mut uses = FxHashMap::<&str, usize>::default();
        for (job, name) in unnamed.iter_mut().zip(&names) {
            for song in job.claims.iter_mut().filter(|song| !song.is_named) {
                song.id.clone_from(name);
            }
            *uses.entry(name).or_default() += 1;
        }
        let mut is_shared = names.iter().map(|name| uses[name.as_str()] > 1);
        unnamed.retain(|_| is_shared.next() == Some(true));
    }
}
