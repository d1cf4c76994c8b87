//! One history: each command is given to the archive and to the model, and the two are compared.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use fastrand::Rng;
use folkgraph::archive::{
    Access, Archive, Dataset, Doubt, Error, Exposure, Import as Request, ImportOptions, Mining, Question,
    Refusal, Release, Removal, Report, State, Syntax,
};
use folkgraph::intake::Names;
use folkgraph::mine;
use folkgraph::table::TableFormat;
use oxigraph::io::RdfFormat;
use tempfile::TempDir;

use crate::checks;
use crate::files::{self, Files, GENRES};
use crate::model::{Model, Scope};

pub struct History {
    seed: u64,
    random: Rng,
    scratch: TempDir,
    archive: Archive,
    files: Files,
    model: Model,
    /// For each step that stands, the model before it and, until something is erased or mined, the statements.
    steps: BTreeMap<u64, (Model, Option<Vec<String>>)>,
    /// The real song that each id was last stored for.
    id_holders: BTreeMap<String, usize>,
    log: Vec<String>,
}

impl Drop for History {
    #[expect(clippy::print_stderr, reason = "it is the report of a failed test")]
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!(
                "seed {}:\n  {}\n{}\n{:#?}",
                self.seed,
                self.log.join("\n  "),
                self.files.table(),
                self.model
            );
        }
    }
}

impl History {
    pub fn new(seed: u64) -> Self {
        let (scratch, mut random) = (tempfile::tempdir().unwrap(), Rng::with_seed(seed));
        let scheme = if seed.is_multiple_of(3) { "occasion" } else { "genre" };
        let history = Self {
            archive: Archive::at(scratch.path().join("store")).with_access(Access::Private),
            files: Files::new(&scratch.path().join("songs"), scheme, &mut random),
            model: Model { genre_names: Some(BTreeMap::new()), ..Model::default() },
            steps: BTreeMap::new(),
            id_holders: BTreeMap::new(),
            log: Vec::new(),
            seed,
            random,
            scratch,
        };
        // Another collection has every genre, so that none is ever withheld or dropped.
        let rows =
            GENRES.iter().chain(&["air"]).zip(1..).map(|(genre, id)| format!("\nother{id},{genre},Valley"));
        let others = history.scratch.path().join("others.csv");
        fs::write(&others, format!("id,{scheme},place{}", rows.collect::<String>())).unwrap();
        let mut request = Request { paths: vec![others], ..Request::default() };
        request.settings.label_columns = Names::Joined(scheme.into());
        history.run(&request).unwrap();
        history
    }

    pub fn play(mut self, events: usize) {
        self.command(|history| history.import(Scope::Catalogue, false));
        for _ in 0..events {
            let song = self.random.choice(self.model.stored.keys().copied().collect::<Vec<_>>());
            match (self.random.u8(..32), song) {
                (0..12, _) => self.log.push(self.files.edit(&mut self.random)),
                (12..15, _) => self.command(|it| it.import(Scope::Catalogue, false)),
                (15..17, _) => self.command(|it| it.import(Scope::Folder, false)),
                (17, _) => self.command(|it| it.import(Scope::Catalogue, true)),
                (18, Some(song)) => self.command(|it| it.import(Scope::File(song), false)),
                (19..21, Some(song)) => self.command(|it| it.set_access(song)),
                (21, Some(song)) => self.command(|it| it.set_genre(song)),
                (22, Some(song)) => self.command(|it| it.remove(song)),
                (23, Some(song)) => self.command(|it| it.change_place(song)),
                (24, _) => self.command(Self::change_genre),
                (25, _) => self.command(Self::clear_default),
                (26, _) => self.command(Self::analyse),
                (27, _) => self.command(Self::import_export),
                (28, _) => self.command(Self::restore),
                _ => self.command(Self::undo),
            }
        }
    }

    /// Runs a command, and checks all that must hold after any.
    fn command(&mut self, run: impl FnOnce(&mut Self) -> Exposure) {
        let (before, statements, last) =
            (self.model.clone(), checks::statements(&self.archive), self.last_step());
        let exposure = run(self);
        if self.last_step() > last.max(1) {
            self.steps.entry(self.last_step()).or_insert((before.clone(), Some(statements)));
        }
        checks::nothing_is_lost(&self.archive, &self.model, self.files.scheme);
        checks::nothing_leaks(&self.archive, &self.model);

        let ids = checks::ids(&self.archive);
        for (number, _) in self.model.stored.iter().filter(|(_, stored)| !stored.is_restricted()) {
            let was_restricted = before.stored.get(number).is_some_and(|stored| stored.is_restricted());
            let is_named = exposure.released.contains(&Release::Song(ids[number].clone()));
            assert!(is_named || !was_restricted, "{number} was released in silence");
        }
        self.id_holders.extend(ids.into_iter().map(|(number, id)| (id, number)));
    }

    /// The number of the last step that can be taken back.
    fn last_step(&self) -> u64 {
        let steps = self.archive.history().unwrap();
        steps.iter().rfind(|step| step.state == State::Standing).map_or(0, |it| it.number)
    }

    fn run(&self, request: &Request) -> Result<Report, Error> {
        self.archive.import(request, &())
    }

    /// Takes back those edits to the files after which nobody could tell which song is which.
    fn keep_songs_recognisable(&mut self) {
        let mut has_new_ids = false;
        for number in 0..self.files.songs.len() {
            let (fresh, song) = (self.files.fresh_name(), &mut self.files.songs[number]);
            let is_stored = self.model.stored.contains_key(&number);
            if !is_stored && self.id_holders.get(&song.id).is_some_and(|&holder| holder != number) {
                song.id = fresh;
            }
            let known =
                self.model.stored.get(&number).or(self.model.remembered.get(&number).map(|(_, it)| it));
            let Some(known) = known else { continue };
            let has_new_id = known.id.as_ref() != Some(&song.id);
            has_new_ids |= has_new_id;
            if let Some((path, version)) = &known.file
                && (has_new_id
                    || *path != song.path
                    || !known.is_path_known && (song.is_garbled || !song.has_row))
            {
                song.version = *version;
            }
        }
        if has_new_ids {
            for song in &mut self.files.songs {
                (song.is_garbled, song.has_file) = (false, song.has_file || song.has_row);
            }
        }
        let is_read = |number| self.model.stored.get(&number).is_some_and(|stored| stored.file.is_some());
        let is_any_new = self.files.songs.iter().enumerate().any(|(number, _)| !is_read(number));
        self.files.has_file_names |= has_new_ids || is_any_new;
    }

    fn import(&mut self, mut scope: Scope, prune: bool) -> Exposure {
        self.keep_songs_recognisable();
        if let Scope::File(number) = scope {
            let (song, stored) = (&self.files.songs[number], &self.model.stored[&number]);
            if !song.has_file
                || !stored.is_path_known
                || stored.file.as_ref().is_none_or(|(path, _)| *path != song.path)
            {
                scope = Scope::Folder;
            }
        }
        self.files.save();
        self.log.push(format!("import {scope:?}, prune {prune}: {:?}", self.files.songs));
        let mut request = self.request(scope, prune);
        let (before, mut model) = (checks::statements(&self.archive), self.model.clone());
        let outcome = self.run_and_answer(&mut request, &before);

        let (vanished, is_sound) = model.import(&self.files, scope);
        let has_rows = self.files.songs.iter().any(|song| song.has_row);
        let report = match outcome {
            Ok(report) => report,
            Err(error) => {
                assert!(prune && !is_sound || !has_rows || self.model.stored.is_empty(), "{error}");
                assert_eq!(checks::statements(&self.archive), before);
                return Exposure::default();
            }
        };
        self.log.push(format!("{:?}", report.collections[0].notes.problems));
        for number in vanished.into_iter().filter(|_| prune) {
            model.drop_song(number);
        }
        model.knows_private_column |= model.stored.values().any(|stored| stored.has_informant);
        self.model = model;

        let (after, last) = (checks::statements(&self.archive), self.last_step());
        self.run(&self.request(scope, false)).unwrap();
        assert_eq!(checks::statements(&self.archive), after, "importing again changed something");
        assert_eq!(self.last_step(), last, "importing again made a step");
        report.exposure
    }

    fn request(&self, scope: Scope, prune: bool) -> Request {
        let path = self.files.folder.join(match scope {
            Scope::Catalogue => self.files.catalogue,
            Scope::Folder => "",
            Scope::File(number) => &self.files.songs[number].path,
        });
        let mut request = Request {
            paths: vec![path],
            options: ImportOptions { prune, synthetic: false },
            ..Request::default()
        };
        if !self.model.knows_private_column && !matches!(scope, Scope::File(_)) {
            request.settings.private = vec![self.files.informant_header.into()];
        }
        // A renamed catalogue is known by its songs, which takes most of them.
        let is_sound = |song: &files::Song| song.has_row && song.has_file && !song.is_garbled;
        let sound = self.files.songs.iter().enumerate().filter(|(_, song)| is_sound(song));
        let known: Vec<_> = sound.map(|(number, _)| self.model.stored.contains_key(&number)).collect();
        if known.contains(&false) || 2 * known.len() <= self.model.stored.len() {
            request.settings.collection = Some("songs".into());
        }
        request
    }

    /// Imports, and answers truthfully whatever that asks. An import that asks has changed nothing.
    fn run_and_answer(&mut self, request: &mut Request, before: &[String]) -> Result<Report, Error> {
        let doubts = match self.run(request) {
            Err(Error::Unclear(doubts)) => doubts,
            outcome => return outcome,
        };
        assert_eq!(checks::statements(&self.archive), before);
        self.log.push(format!("{doubts:?}"));
        for doubt in doubts {
            match doubt {
                Doubt::Access { .. } => self.files.access_header = Some("access"),
                Doubt::Column { header, .. } if header == self.files.informant_header => {
                    request.settings.private.push(header)
                }
                Doubt::Column { header, .. } => request.settings.public.push(header),
                other => panic!("the meaning is plain: {other:?}"),
            }
        }
        self.files.save();
        self.run_and_answer(request, before)
    }

    fn set(&mut self, number: usize, field: &str, value: &str) -> Exposure {
        self.log.push(format!("set {number} {field} {value}"));
        let id = &checks::ids(&self.archive)[&number];
        self.archive.set(id, field, &[value.to_owned()]).unwrap().exposure
    }

    fn set_access(&mut self, number: usize) -> Exposure {
        let is_restricted = self.random.u8(..3) > 0;
        self.model.stored.get_mut(&number).unwrap().decided_restriction = Some(is_restricted);
        self.set(number, "access", if is_restricted { "elders" } else { "public" })
    }

    fn set_genre(&mut self, number: usize) -> Exposure {
        let genre = GENRES[self.random.usize(..GENRES.len())];
        let Some(name) = self.model.genre_name(genre) else { return Exposure::default() };
        self.model.stored.get_mut(&number).unwrap().decided_genre = Some(genre.into());
        self.set(number, self.files.scheme, &name)
    }

    /// Renames, moves or merges a label, unless that would make a cycle.
    fn change_label(&mut self, scheme: &str, name: &str, how: u8, other: &str) -> Option<Exposure> {
        self.log.push(format!("{} {name}, {other}", ["rename", "move", "merge"][usize::from(how)]));
        let change = match how {
            0 => self.archive.rename_label(scheme, name, other, None),
            1 => self.archive.move_label(scheme, name, Some(other)),
            _ => self.archive.merge_labels(scheme, name, other),
        };
        change.ok().map(|change| change.exposure)
    }

    fn change_genre(&mut self) -> Exposure {
        let [one, other] =
            [(); 2].map(|()| ["dance", "jig", "reel", "work", "shanty", "lullaby"][self.random.usize(..6)]);
        let (Some(name), Some(other)) = (self.model.genre_name(one), self.model.genre_name(other)) else {
            return Exposure::default();
        };
        let how = self.random.u8(..3);
        let other = if how == 0 { self.files.fresh_name() } else { other };
        let exposure = self.change_label(self.files.scheme, &name, how, &other);
        if let Some(names) = self.model.genre_names.as_mut().filter(|_| exposure.is_some() && how != 1) {
            names.entry(name.clone()).or_insert(name.clone());
            for now in names.values_mut().filter(|now| **now == name) {
                now.clone_from(&other);
            }
        }
        exposure.unwrap_or_default()
    }

    /// Changes the place that only one song has.
    fn change_place(&mut self, number: usize) -> Exposure {
        let (name, how) = (files::place(number), self.random.u8(..3));
        let other = if how == 2 { "Valley".into() } else { format!("{name} {}", self.files.fresh_name()) };
        self.change_label("place", &name, how, &other).unwrap_or_default()
    }

    fn remove(&mut self, number: usize) -> Exposure {
        self.log.push(format!("remove {number}"));
        let id = checks::ids(&self.archive).remove(&number).unwrap();
        let exposure =
            self.archive.remove(&Removal { songs: vec![id], ..Removal::default() }).unwrap().exposure;
        let was_restricted = self.model.stored[&number].is_restricted();
        self.model.drop_song(number);
        for (earlier, statements) in self.steps.values_mut() {
            earlier.stored.remove(&number);
            earlier.remembered.remove(&number);
            earlier.left_in_public.extend(&self.model.left_in_public);
            earlier
                .remembered
                .extend(self.model.remembered.get(&number).map(|memory| (number, memory.clone())));
            *statements = None;
        }

        let backup = self.new_path("backup");
        self.archive.back_up(&backup).unwrap();
        let bytes = String::from_utf8_lossy(&fs::read(backup.join("data.mdb")).unwrap()).to_lowercase();
        let place = Some(files::place(number))
            .filter(|_| was_restricted && !self.model.left_in_public.contains(&number));
        for secret in [files::title(number), files::informant(number)].into_iter().chain(place) {
            let found = bytes.find(&secret.to_lowercase());
            assert!(found.is_none(), "a backup has {:?}", found.and_then(|at| bytes.get(at - 200..at + 100)));
        }
        exposure
    }

    fn clear_default(&mut self) -> Exposure {
        self.log.push("CLEAR DEFAULT".into());
        self.model.clear_decisions();
        self.archive.update("CLEAR DEFAULT", &Dataset::default()).unwrap().exposure
    }

    fn analyse(&mut self) -> Exposure {
        self.log.push("mine associations".into());
        let settings = mine::Settings { alpha: 1.0, exploratory: 3, ..Default::default() };
        let mining = Mining { settings, ..Mining::default() };
        // Each title is a class of its own, and a secret if its song is.
        for other in ["place", "title"] {
            let question = Question::Associations(self.files.scheme.into(), other.into());
            match self.archive.with_access(Access::Public).mine(&question, &mining) {
                Ok(_) | Err(Error::Refused(Refusal::Unlabelled(_))) => {}
                Err(error) => panic!("{error}"),
            }
        }
        for (_, statements) in self.steps.values_mut() {
            *statements = None;
        }
        Exposure::default()
    }

    fn undo(&mut self) -> Exposure {
        if self.last_step() <= 1 || self.steps.is_empty() {
            return Exposure::default();
        }
        self.log.push("undo".into());
        let before = checks::statements(&self.archive);
        let undone = self.archive.undo(false).unwrap_or_else(|error| {
            assert!(matches!(error, Error::WouldRelease(_)), "{error}");
            assert_eq!(checks::statements(&self.archive), before);
            self.archive.undo(true).unwrap()
        });
        let (model, statements) = self.steps.split_off(&undone.step.number).pop_first().unwrap().1;
        self.model = model;
        if let Some(statements) = statements {
            assert_eq!(checks::statements(&self.archive), statements, "undo left a difference");
        }
        undone.exposure
    }

    fn new_path(&mut self, name: &str) -> PathBuf {
        self.scratch.path().join(format!("{}-{name}", self.files.fresh_name()))
    }

    /// Exports the catalogue and imports that, which changes nothing.
    fn import_export(&mut self) -> Exposure {
        let (path, access) =
            (self.new_path("export.csv"), [Access::Public, Access::Private][self.random.usize(..2)]);
        self.log.push(format!("export and import the {access:?} catalogue"));
        self.archive
            .with_access(access)
            .export_to(&Syntax::Catalogue(TableFormat::Csv).into(), &path)
            .unwrap();
        let before = checks::statements(&self.archive);
        let report = self.run(&Request { paths: vec![path], ..Request::default() }).unwrap();
        assert_eq!(checks::statements(&self.archive), before, "the export changed something");
        report.exposure
    }

    /// Goes on with a new store that is restored from an export.
    fn restore(&mut self) -> Exposure {
        let format = [RdfFormat::TriG, RdfFormat::Turtle, RdfFormat::NTriples, RdfFormat::RdfXml]
            [self.random.usize(..4)];
        self.log.push(format!("restore from {format}"));
        let path = self.new_path(&format!("all.{}", format.file_extension()));
        fs::write(&path, checks::export(&self.archive, Syntax::Rdf(format).into())).unwrap();
        self.archive = Archive::at(self.new_path("store")).with_access(Access::Private);
        self.steps.clear();
        // An export tells that a song is restricted, but not that this is because it was so before.
        for stored in self.model.stored.values_mut() {
            stored.is_restricted_by_row |= std::mem::take(&mut stored.is_restricted_as_before);
            stored.is_path_known = false;
        }
        self.run(&Request { paths: vec![path], ..Request::default() }).unwrap().exposure
    }
}
