//! The archive as RDF, as a catalogue, or as melodies.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use oxigraph::io::RdfFormat;

use super::{Archive, Catalogue, Error, Parts, Refusal};
use crate::graph::Graph;
use crate::graph::vocab::dcterms;
use crate::table::{Cell, TableFormat, TableWriter};
use crate::{intake, write};

/// What to export. What is withheld from the handle stays out.
#[derive(Debug, Clone)]
pub struct Export {
    /// How to write it.
    pub syntax: Syntax,
    /// For RDF, which derived graphs go in.
    pub parts: Parts,
    /// For a catalogue: only this collection, in the columns of its own, with the corrections filled in.
    pub collection: Option<String>,
}

/// A way to write an archive into one file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// The graph.
    Rdf(RdfFormat),
    /// A row for each song, which imports back without change.
    Catalogue(TableFormat),
    /// The melodies, as a book of tunes.
    Abc,
}

impl From<Syntax> for Export {
    fn from(syntax: Syntax) -> Self {
        Self { syntax, parts: Parts::default(), collection: None }
    }
}

impl Archive {
    /// Every song in folkgraph's columns, or one collection in those of its own catalogue.
    pub fn catalogue(&self, collection: Option<&str>) -> Result<Catalogue, Error> {
        self.read(|graph| {
            collection.map_or_else(|| Ok(graph.catalogue()), |name| graph.collection_catalogue(name))
        })
    }

    /// Whether this handle's exports leave out any song or column.
    pub fn withholds_songs_or_columns(&self) -> Result<bool, Error> {
        self.read(|graph| Ok(graph.withholds_songs_or_columns()))
    }

    /// Writes an export.
    pub fn export(&self, export: &Export, out: &mut dyn Write) -> Result<(), Error> {
        match export.syntax {
            Syntax::Rdf(format) => self.read(|graph| {
                let out = BufWriter::with_capacity(1 << 16, out);
                graph.write_rdf(graph.exported(export.parts), format, format != RdfFormat::N3, out)
            }),
            Syntax::Catalogue(format) => {
                Ok(write_catalogue(self.catalogue(export.collection.as_deref())?, format, out)?)
            }
            Syntax::Abc => self.read(|graph| Ok(write_tunes(graph, BufWriter::new(out))?)),
        }
    }

    /// Writes an export to a file, which appears whole or not at all. One that the archive was imported from is never
    /// replaced, since an export holds less than that did.
    pub fn export_to(&self, export: &Export, path: &Path) -> Result<(), Error> {
        if self.read(|graph| graph.was_imported_from(path))? {
            return Err(Refusal::OverwritingSource(path.to_owned()).into());
        }
        write_whole(path, |mut file| self.export(export, &mut file))
    }

    /// Writes each melody into a folder as a MIDI file, and tells how many there were. These are melodies alone, so
    /// nothing is written if that would replace any file.
    pub fn export_midi(&self, folder: &Path) -> Result<usize, Error> {
        self.read(|graph| {
            let songs = graph.songs();
            let melodies = graph.melodies(&songs).into_iter().zip(songs.ids()).zip(songs.names());
            let file = |((melody, &song), name): ((Option<_>, _), &String)| {
                Some((folder.join(format!("{}.mid", file_name(name))), melody?, graph.name(song)))
            };
            let files: Vec<_> = melodies.filter_map(file).collect();
            if let Some((taken, ..)) = files.iter().find(|(path, ..)| path.exists()) {
                return Err(Refusal::OccupiedFolder(taken.clone()).into());
            }
            fs::create_dir_all(folder).map_err(|error| Error::Unwritable(folder.to_owned(), error))?;
            for (path, melody, title) in &files {
                let written =
                    File::create_new(path).and_then(|mut file| file.write_all(&write::midi(melody, title)));
                written.map_err(|error| Error::Unwritable(path.clone(), error))?;
            }
            Ok(files.len())
        })
    }
}

/// A song's name without what some file system would not take. One in any script stays readable.
fn file_name(song: &str) -> String {
    let is_unfit = |c: char| c.is_ascii_control() || r#"/\:*?"<>|%"#.contains(c);
    song.chars().map(|c| if is_unfit(c) { format!("%{:02X}", u32::from(c)) } else { c.into() }).collect()
}

fn write_catalogue(catalogue: Catalogue, format: TableFormat, out: &mut dyn Write) -> io::Result<()> {
    let width = catalogue.header.len();
    let mut table = TableWriter::new(format, catalogue.header, out)?;
    for filled in catalogue.rows {
        let mut cells = vec![Cell::Empty; width];
        for (column, text) in filled {
            cells[column] = Cell::Text(text);
        }
        table.push(&cells)?;
    }
    table.finish()
}

fn write_tunes(graph: &Graph<'_>, mut out: impl Write) -> io::Result<()> {
    let songs = graph.songs();
    let titled =
        graph.melodies(&songs).into_iter().zip(graph.column(&songs, dcterms::TITLE)).zip(songs.names());
    let tunes = titled
        .filter_map(|((melody, title), name)| Some((write::abc(&melody?, title.unwrap_or(name)), name)));
    for ((tune, name), number) in tunes.zip(1..) {
        let mut lines = tune.lines().skip(1);
        let title = lines.next().unwrap_or_default();
        let id = name.replace(char::is_control, " ").replace('%', "\\%");
        writeln!(out, "X:{number}\n{title}\nN:{id}\n{}\n", lines.collect::<Vec<_>>().join("\n"))?;
    }
    out.flush()
}

/// Writes a file that appears whole or not at all, so that a failure leaves an earlier one as it was. It keeps that
/// one's permissions, and a link stays a link.
fn write_whole(path: &Path, write: impl FnOnce(File) -> Result<(), Error>) -> Result<(), Error> {
    let located = |error: io::Error| Error::Unwritable(path.to_owned(), error);
    let earlier = path.metadata().ok();
    if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
        return write(File::create(path).map_err(located)?);
    }
    if earlier.as_ref().is_some_and(|earlier| earlier.permissions().readonly()) {
        return Err(located(io::ErrorKind::PermissionDenied.into()));
    }
    let target = intake::resolved(path);
    let draft = tempfile::Builder::new()
        .make_in(target.with_file_name(""), |draft| File::create_new(draft))
        .map_err(located)?;
    if let Some(earlier) = earlier {
        draft.as_file().set_permissions(earlier.permissions()).map_err(located)?;
        // A user may not give a file away, and then keeps the mode alone.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            _ = fchown(draft.as_file(), Some(earlier.uid()), Some(earlier.gid()));
        }
    }
    write(draft.as_file().try_clone()?)?;
    draft.persist(target).map_err(|error| located(error.error))?;
    Ok(())
}
