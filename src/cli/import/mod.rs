//! `folkgraph import`.

mod report;

use std::path::PathBuf;

use folkgraph::archive::{self, Access, ImportOptions};
use folkgraph::intake::{Names, Settings};

pub(super) use report::show;

use super::context::{Mood, assignment};
use super::{Context, Outcome};

/// Bring in songs, catalogues and RDF
///
/// Catalogues: csv, tsv, xlsx, ods, json. Melodies: mid, musicxml, xml, mxl, abc, krn, mei. Recordings: wav,
/// flac, mp3, ogg, m4a, f0.csv. Chord charts: McGill Billboard's txt. RDF: ttl, nt, trig, nq, n3, rdf,
/// jsonld. A folder is read with all the songs below it, and with its catalogue if it has one.
///
/// Importing again changes only what the source speaks of. A song keeps its id, decisions and restriction when its
/// file or catalogue is moved or renamed, and `folkgraph undo` takes an import back. A bad file or row is named, the
/// others go in, and the exit status is 1.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  folkgraph import catalogue.csv
  folkgraph import songs.xlsx --column place=territorio,municipio,nucleo --private-column singer
  folkgraph import kern/ --column genre=SUPERFUNCTION --column place=REG
  folkgraph import catalogue.csv --label-column occasion
  folkgraph import gazetteer.ttl --scheme place")]
pub(super) struct Import {
    /// Files, folders and catalogues
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The collection to import into [default: the one that has these songs, or one named after the catalogue or folder]
    #[arg(long, value_name = "NAME")]
    collection: Option<String>,
    /// Take a field from other columns or header fields, one for each level; genre@eu gives a language
    #[arg(long, value_name = "FIELD=NAME,...", value_parser = assignment)]
    column: Vec<(String, String)>,
    /// What separates the levels of a label, in place of >
    #[arg(long, value_name = "SCHEME=TEXT", value_parser = assignment)]
    levels: Vec<(String, String)>,
    /// What separates several labels, in place of |
    #[arg(long, value_name = "SCHEME=TEXT", value_parser = assignment)]
    several: Vec<(String, String)>,
    /// Make a column a scheme of labels like genre, under its own name, now and at later imports
    #[arg(long, value_name = "NAME")]
    label_column: Vec<String>,
    /// Withhold a column from the public, now and at later imports
    #[arg(long, value_name = "NAME")]
    private_column: Vec<String>,
    /// Release a column that was private, or say that a new one is public
    #[arg(long, value_name = "NAME")]
    public_column: Vec<String>,
    /// Where the catalogue's files are [default: beside it]
    #[arg(long, value_name = "DIR")]
    files: Option<PathBuf>,
    /// The track, part or voice with the melody, by number or name
    #[arg(long)]
    voice: Option<String>,
    /// Read these options from a file [default: folkgraph.toml beside the catalogue]
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
    /// The scheme that an RDF thesaurus is for, which is made if it is new
    #[arg(long)]
    scheme: Option<String>,
    /// Remove the collection's songs that the catalogue or folder no longer has
    #[arg(long)]
    prune: bool,
    /// Say that the stored song OLD is the one that the source calls NEW
    #[arg(long, value_name = "OLD=NEW", value_parser = assignment)]
    same: Vec<(String, String)>,
    /// Say that a song of the source is none of the stored ones
    #[arg(long, value_name = "ID")]
    new: Vec<String>,
    /// Show what would be released, lost or changed, and how the columns are understood, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Import {
    pub(super) fn run(self, context: &Context) -> Outcome {
        if context.archive.access() == Access::Private {
            return Err(
                "--private withholds nothing; use --private-column NAME, or an access column for songs"
                    .into(),
            );
        }
        let request = archive::Import {
            settings: self.settings()?,
            paths: self.paths,
            scheme: self.scheme,
            options: ImportOptions { prune: self.prune, synthetic: false },
            is_dry_run: self.dry_run,
        };
        let outcome = context.archive.import(&request, &context.progress("Reading"));
        let report = outcome.inspect_err(|error| {
            if let archive::Error::Unclear(doubts) = error {
                report::ask(context, doubts);
            }
        })?;
        let mood = if self.dry_run { Mood::Rehearsed } else { Mood::Done };
        report::show(context, &report, mood, self.prune)
    }

    fn settings(&self) -> Outcome<Settings> {
        let mut settings = Settings {
            collection: self.collection.clone(),
            files: self.files.clone(),
            voice: self.voice.clone(),
            levels: self.levels.iter().cloned().collect(),
            several: self.several.iter().cloned().collect(),
            label_columns: Names::Listed(self.label_column.clone()),
            private: self.private_column.clone(),
            public: self.public_column.clone(),
            same: self.same.iter().cloned().collect(),
            new: self.new.clone(),
            ..Settings::default()
        };
        for (field, headers) in self.column.iter().cloned() {
            settings.map(field, headers);
        }
        Ok(settings.or(self.settings.as_deref().map(Settings::load).transpose()?.unwrap_or_default()))
    }
}
