//! `folkgraph export`.

use std::io;
use std::path::{Path, PathBuf};

use folkgraph::archive::{self, Parts};
use folkgraph::table::TableFormat;
use oxigraph::io::RdfFormat;

use super::context::count;
use super::output::Format;
use super::{Context, Outcome};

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

impl Syntax {
    /// The same for the library; none for MIDI, which is a folder of files.
    fn of_one_file(self) -> Option<archive::Syntax> {
        use archive::Syntax::{Abc, Catalogue, Rdf};
        Some(match self {
            Self::Trig => Rdf(RdfFormat::TriG),
            Self::Nquads => Rdf(RdfFormat::NQuads),
            Self::Turtle => Rdf(RdfFormat::Turtle),
            Self::Ntriples => Rdf(RdfFormat::NTriples),
            Self::Rdfxml => Rdf(RdfFormat::RdfXml),
            Self::Jsonld => Rdf(RdfFormat::JsonLd { profile: Default::default() }),
            Self::N3 => Rdf(RdfFormat::N3),
            Self::Csv => Catalogue(TableFormat::Csv),
            Self::Tsv => Catalogue(TableFormat::Tsv),
            Self::Json => Catalogue(TableFormat::Json),
            Self::Abc => Abc,
            Self::Midi => return None,
        })
    }
}

impl Export {
    pub(super) fn run(self, context: &Context) -> Outcome {
        let syntax = self.syntax(context)?.of_one_file();
        let is_catalogue = matches!(syntax, Some(archive::Syntax::Catalogue(_)));
        if self.collection.is_some() && !is_catalogue {
            return Err(
                "--collection is for a catalogue; name a file that ends in .csv, or say --as csv".into()
            );
        }
        let archive = context.shown()?;
        let Some(syntax) = syntax else {
            let written = archive.export_midi(&self.output.ok_or("name a folder for the MIDI files")?)?;
            context.note(format!("Wrote {}.", count(written, "file")));
            return Ok(());
        };
        let export = archive::Export { syntax, parts: self.leaving.parts(), collection: self.collection };
        let Some(path) = self.output else { return Ok(archive.export(&export, &mut io::stdout().lock())?) };
        archive.export_to(&export, &path)?;
        if is_catalogue && archive.withholds_songs_or_columns()? {
            context.note("Restricted songs and private columns are left out; --private keeps them.");
        }
        Ok(())
    }

    fn syntax(&self, context: &Context) -> Outcome<Syntax> {
        let extension = self.output.as_deref().and_then(Path::extension).map(|it| it.to_string_lossy());
        Ok(match (self.syntax, extension, context.format) {
            (Some(syntax), ..) => syntax,
            (_, Some(extension), _) => clap::ValueEnum::from_str(&extension, true)
                .map_err(|_| format!("nothing is written as .{extension}; choose a syntax with --as"))?,
            (.., Some(Format::Csv)) => Syntax::Csv,
            (.., Some(Format::Tsv)) => Syntax::Tsv,
            (.., Some(Format::Json)) => Syntax::Json,
            _ => Syntax::Trig,
        })
    }
}
