//! Pairing rows with files, and naming the songs that have no id.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::files::{self, Finder};
use super::song::{Claim, Job, Place};
use super::{Batch, Source};
use crate::labels::fold;
use crate::read::Error;
use crate::read::catalogue::{self, Catalogue, Layout, Record};

pub(super) struct Plan<'a> {
    source: &'a Source,
    layout: &'a Layout,
    batch: &'a mut Batch,
    finder: Finder,
    /// The rows, each with its file if it names one.
    rows: Vec<(Option<PathBuf>, Claim)>,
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
                Ok(path)
                    if self.source.paths.contains(&path) || path.ends_with(super::settings::FILE_NAME) => {}
                Ok(path) if !catalogue::is_table(&path) => passed_over.push(path),
                Ok(path) if files::is_plain_catalogue_name(&files::stem(&path)) => {
                    self.add_catalogue(&path, catalogue::read(&path, self.layout));
                }
                // Any other table counts if it lies at the top and lists songs.
                Ok(path) => {
                    match (path.parent() == Some(folder)).then(|| catalogue::read(&path, self.layout)) {
                        Some(Ok(found)) => self.add_catalogue(&path, Ok(found)),
                        Some(Err(error)) => {
                            self.batch.warnings.push(format!("{error} (so it is not used as a catalogue)"))
                        }
                        None => passed_over.push(path),
                    }
                }
            }
        }
        if let [first, others @ ..] = &passed_over[..] {
            let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
            self.batch
                .warnings
                .push(format!("passed over {}{more}: not music, or the folder's catalogue", first.display()));
        }
    }

    fn add_catalogue(&mut self, path: &Path, catalogue: Result<Catalogue, Error>) {
        let Catalogue { columns, rows, warnings } = match catalogue {
            Ok(catalogue) => catalogue,
            Err(error) => return self.batch.problems.push(error),
        };
        self.batch.absorb(Batch { columns, warnings, ..Batch::default() });
        let folder = self.source.settings.files.clone().unwrap_or_else(|| path.with_file_name(""));
        for row in rows {
            let place = Place { path: path.to_owned(), row: Some(row.line) };
            let id = row.record.as_ref().ok().and_then(|record| record.id.clone());
            match row.record.and_then(|record| self.locate(&folder, record, &place)) {
                Ok(row) => self.rows.push(row),
                Err(error) => {
                    self.batch.problems.push(place.blame(error));
                    self.batch.failed.extend(id);
                }
            }
        }
    }

    /// Finds a row's file. `book.abc#12` means one tune in it.
    fn locate(
        &mut self,
        folder: &Path,
        record: Record,
        place: &Place,
    ) -> Result<(Option<PathBuf>, Claim), Error> {
        let (file, tune) = match &record.file {
            None if record.id.is_none() => {
                return Err(Error::malformed("the row has neither an id nor a file"));
            }
            None => (None, None),
            Some(written) => match (self.finder.find(folder, written), written.rsplit_once('#')) {
                (Err(_), Some((book, tune))) => {
                    (Some(self.finder.find(folder, book)?), Some(tune.trim().to_owned()))
                }
                (found, _) => (Some(found?), None),
            },
        };
        Ok((file, Claim { id: String::new(), tune, record, place: place.clone() }))
    }

    /// One job for each file, and one for each row without a file.
    pub(super) fn jobs(mut self) -> Vec<Job> {
        self.match_by_id();
        let (mut jobs, mut by_file) = (Vec::<Job>::new(), FxHashMap::default());
        // Two spellings of a path can only meet when files were both listed and found.
        let must_resolve = !self.rows.is_empty() && !self.loose.is_empty() || self.source.paths.len() > 1;
        let key = |path: &PathBuf| {
            must_resolve.then(|| path.canonicalize().ok()).flatten().unwrap_or_else(|| path.clone())
        };
        for (file, claim) in self.rows {
            let index =
                file.as_ref().map_or(jobs.len(), |file| *by_file.entry(key(file)).or_insert(jobs.len()));
            match jobs.get_mut(index) {
                Some(job) => job.claims.push(claim),
                None => jobs.push(Job { file, claims: vec![claim] }),
            }
        }
        for path in self.loose {
            if by_file.insert(key(&path), 0).is_none() {
                let place = Place { path: path.clone(), row: None };
                let claim = Claim { id: String::new(), tune: None, record: Record::default(), place };
                jobs.push(Job { file: Some(path), claims: vec![claim] });
            }
        }
        name_after_files(&mut jobs, &self.source.origin);
        jobs
    }

    /// Gives a row without a file the one whose stem is its id.
    fn match_by_id(&mut self) {
        let mut by_stem = FxHashMap::<_, Vec<_>>::default();
        for path in &self.loose {
            by_stem.entry(fold(&files::stem(path))).or_default().push(path);
        }
        for (file, claim) in self.rows.iter_mut().filter(|(file, _)| file.is_none()) {
            if let Some([only]) =
                claim.record.id.as_ref().and_then(|id| by_stem.get(&fold(id))).map(Vec::as_slice)
            {
                *file = Some((*only).clone());
            }
        }
    }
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
        jobs.iter_mut().filter(|job| job.claims.iter().any(|claim| claim.record.id.is_none())).collect();
    for naming in namings {
        let mut uses = FxHashMap::<String, usize>::default();
        for job in &mut unnamed {
            let name = job.file.as_deref().map(naming).unwrap_or_default();
            job.claims.iter_mut().for_each(|claim| claim.id.clone_from(&name));
            *uses.entry(name).or_default() += 1;
        }
        unnamed.retain(|job| uses[&job.claims[0].id] > 1);
    }
}
