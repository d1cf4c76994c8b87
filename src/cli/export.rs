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
use crate::write;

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
/// and imports into an empty store with nothing lost.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  folkgraph export archive.ttl
  folkgraph export --private everything.trig
  folkgraph export --as ntriples --no-inferred --no-mined
  folkgraph export catalogue.csv
  folkgraph export --as midi melodies/")]
pub(super) struct Export {
    /// The file to write, or for MIDI the folder [default: standard output]
    output: Option<PathBuf>,
    /// What to write [default: by the file's extension, or else TriG]
    #[arg(long = "as", visible_alias = "syntax", value_name = "SYNTAX", ignore_case = true)]
    syntax: Option<Syntax>,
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
        context.read(|graph| match (syntax, &self.output) {
            (Syntax::Midi, None) => Err("name a folder for the MIDI files".into()),
            (Syntax::Midi, Some(folder)) => midi(context, graph, folder),
            (_, None) => self.write(graph, syntax, Box::new(io::stdout().lock())),
            (_, Some(path)) => write_whole(path, |file| self.write(graph, syntax, Box::new(file))),
        })
    }

    fn write(&self, graph: &Graph<'_>, syntax: Syntax, out: Box<dyn Write>) -> Outcome {
        let format = match syntax {
            Syntax::Csv => return catalogue(graph, Format::Csv, out),
            Syntax::Tsv => return catalogue(graph, Format::Tsv, out),
            Syntax::Json => return catalogue(graph, Format::Json, out),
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

/// Writes a file that appears whole or not at all, so that a failure leaves an earlier one as it was.
pub(super) fn write_whole(path: &Path, write: impl FnOnce(File) -> Outcome) -> Outcome {
    let located = |error: io::Error| cannot_write(path, &error);
    if path.exists() && !path.is_file() {
        return write(File::create(path).map_err(located)?);
    }
    let draft = tempfile::Builder::new()
        .make_in(std::path::absolute(path)?.with_file_name(""), |draft| File::create_new(draft))
        .map_err(located)?;
    write(draft.as_file().try_clone()?)?;
    draft.persist(path).map_err(|error| located(error.error))?;
    Ok(())
}

fn catalogue(graph: &Graph<'_>, format: Format, out: Box<dyn Write>) -> Outcome {
    let (header, rows) = graph.catalogue();
    let table = Table::new(format, &header.iter().map(String::as_str).collect::<Vec<_>>(), out)?;
    table.rows(rows.into_iter().map(|cells| cells.into_iter().map(Cell::from).collect()))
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
