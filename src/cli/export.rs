//! `folkgraph export`.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use oxigraph::io::RdfFormat;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::context::{cannot_write, count};
use super::output::{Cell, Format, Table};
use super::{Context, Outcome};
use crate::archive::vocab::dcterms;
use crate::archive::{Graph, Parts};
use crate::{intake, write};

/// What no file system takes in a name.
const NOT_IN_FILE_NAMES: &AsciiSet = &CONTROLS
    .add(b'/')
    .add(b'\\')
    .add(b':')
    .add(b'*')
    .add(b'?')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'|')
    .add(b'%');

/// Write the archive as RDF, as a catalogue, or as melodies
///
/// What is withheld stays out unless you say --private. TriG or N-Quads with --private is the whole archive,
/// and imports into an empty store with nothing lost. A file that songs were imported from is never replaced.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  folkgraph export archive.ttl
  folkgraph export --private everything.trig
  folkgraph export --as ntriples --no-inferred --no-mined
  folkgraph export exported.csv
  folkgraph export --private --collection podillia corrected.csv
  folkgraph export --as midi melodies/")]
pub(super) struct Export {
    /// The file to write, or for MIDI the folder [default: standard output]
    output: Option<PathBuf>,
    /// What to write [default: by the file's extension, or else TriG]
    #[arg(long = "as", visible_alias = "syntax", value_name = "SYNTAX", ignore_case = true)]
    syntax: Option<Syntax>,
    /// For a catalogue: only this collection, in the columns of its own, with the corrections filled in
    #[arg(long, value_name = "NAME")]
    collection: Option<String>,
    #[command(flatten)]
    leaving: Leaving,
}

/// Which derived graphs stay out.
#[derive(clap::Args)]
pub(super) struct Leaving {
    /// Leave out broader labels, the patterns of each song and the members of concepts
    #[arg(long)]
    no_inferred: bool,
    /// Leave out what the analyses found
    #[arg(long)]
    no_mined: bool,
}

impl Leaving {
    pub(super) fn parts(&self) -> Parts {
        Parts { inferred: !self.no_inferred, mined: !self.no_mined }
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Syntax {
    Trig,
    #[value(alias = "nq", alias = "n-quads")]
    Nquads,
    #[value(alias = "ttl")]
    Turtle,
    #[value(alias = "nt", alias = "n-triples")]
    Ntriples,
    #[value(alias = "rdf", alias = "xml", alias = "owl")]
    Rdfxml,
    #[value(alias = "json-ld")]
    Jsonld,
    N3,
    Csv,
    Tsv,
    Json,
    Abc,
    #[value(alias = "mid")]
    Midi,
}

impl Export {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let extension =
            self.output.as_deref().and_then(Path::extension).map(|extension| extension.to_string_lossy());
        let syntax = match (self.syntax, extension, context.format) {
            (Some(syntax), ..) => syntax,
            (_, Some(extension), _) => clap::ValueEnum::from_str(&extension, true)
                .map_err(|_| format!("nothing is written as .{extension}; choose a syntax with --as"))?,
            (.., Some(Format::Csv)) => Syntax::Csv,
            (.., Some(Format::Tsv)) => Syntax::Tsv,
            (.., Some(Format::Json)) => Syntax::Json,
            _ => Syntax::Trig,
        };
        let is_catalogue = matches!(syntax, Syntax::Csv | Syntax::Tsv | Syntax::Json);
        if self.collection.is_some() && !is_catalogue {
            return Err(
                "--collection is for a catalogue; name a file that ends in .csv, or say --as csv".into()
            );
        }
        context.read(|graph| {
            match (syntax, &self.output) {
                (Syntax::Midi, None) => return Err("name a folder for the MIDI files".into()),
                (Syntax::Midi, Some(folder)) => midi(context, graph, folder)?,
                (_, None) => self.write(graph, syntax, Box::new(io::stdout().lock()))?,
                (_, Some(path)) => {
                    refuse_source(graph, path)?;
                    write_whole(path, |file| self.write(graph, syntax, Box::new(file)))?;
                }
            }
            if is_catalogue && self.output.is_some() && graph.withholds_songs_or_columns() {
                context.note("Restricted songs and private columns are left out; --private keeps them.");
            }
            Ok(())
        })
    }

    fn catalogue(&self, graph: &Graph<'_>, format: Format, out: Box<dyn Write>) -> Outcome {
        let catalogue = self
            .collection
            .as_ref()
            .map_or_else(|| Ok(graph.catalogue()), |it| graph.collection_catalogue(it))?;
        let header: Vec<_> = catalogue.header.iter().map(String::as_str).collect();
        let row = |filled: Vec<(usize, String)>| {
            let mut cells = vec![Cell::Empty; header.len()];
            for (column, text) in filled {
                cells[column] = text.into();
            }
            cells
        };
        Table::new(format, &header, out)?.rows(catalogue.rows.into_iter().map(row))
    }

    fn write(&self, graph: &Graph<'_>, syntax: Syntax, out: Box<dyn Write>) -> Outcome {
        let format = match syntax {
            Syntax::Csv => return self.catalogue(graph, Format::Csv, out),
            Syntax::Tsv => return self.catalogue(graph, Format::Tsv, out),
            Syntax::Json => return self.catalogue(graph, Format::Json, out),
            Syntax::Abc | Syntax::Midi => return abc(graph, out),
            Syntax::Trig => RdfFormat::TriG,
            Syntax::Nquads => RdfFormat::NQuads,
            Syntax::Turtle => RdfFormat::Turtle,
            Syntax::Ntriples => RdfFormat::NTriples,
            Syntax::Rdfxml => RdfFormat::RdfXml,
            Syntax::Jsonld => RdfFormat::JsonLd { profile: Default::default() },
            Syntax::N3 => RdfFormat::N3,
        };
        let quads = graph.exported(self.leaving.parts());
        Ok(graph.write_rdf(quads, format, format != RdfFormat::N3, BufWriter::with_capacity(1 << 16, out))?)
    }
}

/// Fails if the archive was imported from a file, since an export holds less than that did.
fn refuse_source(graph: &Graph<'_>, path: &Path) -> Outcome {
    if graph.was_imported_from(path)? {
        return Err(format!(
            "{} is a file that this archive was imported from; choose another name",
            path.display()
        )
        .into());
    }
    Ok(())
}

/// Writes a file that appears whole or not at all, so that a failure leaves an earlier one as it was. It keeps that
/// one's permissions, and a link stays a link.
fn write_whole(path: &Path, write: impl FnOnce(File) -> Outcome) -> Outcome {
    let located = |error: io::Error| cannot_write(path, &error);
    let earlier = path.metadata().ok();
    if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
        return write(File::create(path).map_err(located)?);
    }
    if earlier.as_ref().is_some_and(|earlier| earlier.permissions().readonly()) {
        return Err(located(io::ErrorKind::PermissionDenied.into()).into());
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

fn abc(graph: &Graph<'_>, out: Box<dyn Write>) -> Outcome {
    let (songs, mut out) = (graph.songs(), BufWriter::new(out));
    let tunes =
        graph.melodies(&songs).into_iter().zip(graph.column(&songs, dcterms::TITLE)).zip(songs.names());
    let tunes =
        tunes.filter_map(|((melody, title), name)| Some((write::abc(&melody?, title.unwrap_or(name)), name)));
    for ((tune, name), number) in tunes.zip(1..) {
        let mut lines = tune.lines().skip(1);
        let (title, id) =
            (lines.next().unwrap_or_default(), name.replace(char::is_control, " ").replace('%', "\\%"));
        writeln!(out, "X:{number}\n{title}\nN:{id}\n{}\n", lines.collect::<Vec<_>>().join("\n"))?;
    }
    Ok(out.flush()?)
}

fn midi(context: &Context, graph: &Graph<'_>, folder: &Path) -> Outcome {
    let songs = graph.songs();
    fs::create_dir_all(folder)?;
    let named = graph.melodies(&songs).into_iter().zip(songs.ids()).zip(songs.names());
    let mut written = 0;
    for ((melody, &song), name) in named.filter_map(|((melody, song), name)| Some(((melody?, song), name))) {
        // The encoder escapes all but ASCII, and a name in any script should stay readable.
        let escape = |c: char| {
            if c.is_ascii() {
                utf8_percent_encode(&c.to_string(), NOT_IN_FILE_NAMES).to_string()
            } else {
                c.into()
            }
        };
        let path = folder.join(format!("{}.mid", name.chars().map(escape).collect::<String>()));
        // These are melodies alone, so writing over an archive's own files would lose the rest.
        match File::create_new(&path)
            .and_then(|mut file| file.write_all(&write::midi(&melody, graph.name(song))))
        {
            Ok(()) => written += 1,
            Err(error) => {
                return Err(format!("cannot write {}: {error}; name an empty folder", path.display()).into());
            }
        }
    }
    context.note(format!("Wrote {}.", count(written, "file")));
    Ok(())
}
