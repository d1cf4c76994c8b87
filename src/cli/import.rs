//! `folkgraph import`.

use std::path::{Path, PathBuf};

use oxigraph::io::RdfFormat;

use super::context::{assignment, count, some_of};
use super::output::row;
use super::{Context, Outcome};
use crate::archive::{self, Access, Archive, Edit, ImportOptions, Imported};
use crate::intake::{self, Batch, Settings, Source};
use crate::labels::Kind;
use crate::store::Store;

/// Bring in songs, catalogues and RDF
///
/// Catalogues: csv, tsv, xlsx, ods, json. Melodies: mid, musicxml, xml, mxl, abc, krn, mei. Recordings: wav,
/// flac, mp3, ogg, m4a, f0.csv. Chord charts: McGill Billboard's txt. RDF: ttl, nt, trig, nq, n3, rdf,
/// jsonld. A folder is read with all the songs below it, and with its catalogue if it has one.
///
/// Importing again updates what changed, and keeps every curator's decision. A bad file or row is named, the
/// others go in, and the exit status is 1.
#[derive(clap::Args, Default)]
#[command(after_help = "Examples:
  folkgraph import catalogue.csv
  folkgraph import songs.xlsx --column place=territorio,municipio,nucleo --private-column singer
  folkgraph import kern/ --column genre=SUPERFUNCTION --column place=REG
  folkgraph import gazetteer.ttl --scheme place")]
pub(super) struct Import {
    /// Files, folders and catalogues
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The collection to import into [default: named after the catalogue or folder]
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
    /// Withhold a column from the public, now and at later imports
    #[arg(long, value_name = "NAME")]
    private_column: Vec<String>,
    /// Release a column that was private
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
    /// The scheme that an RDF thesaurus is for
    #[arg(long)]
    scheme: Option<Kind>,
    /// Remove the collection's songs that the catalogue or folder no longer has
    #[arg(long)]
    prune: bool,
    /// Show how the columns are understood, what would change and likely slips, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[arg(skip)]
    synthetic: bool,
}

/// What became of one collection, and the near-duplicate labels of the archive afterwards.
type Results = (Vec<(String, Imported)>, Vec<(Kind, String, String)>);

impl Import {
    /// The import of a generated catalogue, in place of any earlier one.
    pub(super) fn of_demo(catalogue: PathBuf, collection: &str) -> Self {
        Self {
            paths: vec![catalogue],
            collection: Some(collection.into()),
            prune: true,
            synthetic: true,
            ..Self::default()
        }
    }

    pub(super) fn run(self, context: &Context) -> Outcome {
        if context.access == Access::Private {
            return Err(
                "--private withholds nothing; use --private-column NAME, or an access column for songs"
                    .into(),
            );
        }
        let (rdf, paths): (Vec<_>, Vec<_>) = self
            .paths
            .iter()
            .map(|path| (path, archive::rdf_format(path)))
            .partition(|(_, format)| format.is_some());
        let rdf: Vec<_> =
            rdf.into_iter().filter_map(|(path, format)| Some((path.as_path(), format?))).collect();
        let mut sources = intake::sources(
            &paths.into_iter().map(|(path, _)| path.clone()).collect::<Vec<_>>(),
            &self.settings()?,
        )?;
        if Store::exists(&context.store) {
            context.create()?.read(Access::Private, |graph| {
                sources.iter_mut().for_each(|source| graph.recall_private_columns(source));
                Outcome::Ok(())
            })?;
        }
        let progress = context.progress("Reading");
        let batches = sources.iter().map(|source| source.read(&progress)).collect::<Result<Vec<_>, _>>()?;
        drop(progress);

        let apply = |edit: &mut Edit<'_>| self.apply(context, edit, &rdf, &sources, batches);
        let (imports, slips) = match (self.dry_run, Store::exists(&context.store)) {
            (false, _) => context.edit(&context.create()?, apply)?,
            (true, true) => context.open()?.rehearse(apply)?,
            (true, false) => Archive::create(tempfile::tempdir()?.path())?.rehearse(apply)?,
        };
        imports.iter().for_each(|(collection, imported)| self.summarise(context, collection, imported));
        if self.dry_run {
            return preview(context, &imports, &slips);
        }
        if !slips.is_empty() && imports.iter().any(|(_, imported)| !imported.added.is_empty()) {
            context.note(format!(
                "{} of labels may be one label typed in two ways; --dry-run lists them.",
                count(slips.len(), "pair")
            ));
        }
        Ok(())
    }

    fn settings(&self) -> Outcome<Settings> {
        let mut settings = Settings {
            collection: self.collection.clone(),
            files: self.files.clone(),
            voice: self.voice.clone(),
            levels: self.levels.iter().cloned().collect(),
            several: self.several.iter().cloned().collect(),
            private: self.private_column.clone(),
            public: self.public_column.clone(),
            ..Settings::default()
        };
        self.column.iter().cloned().for_each(|(field, headers)| settings.map(field, headers));
        Ok(settings.or(self.settings.as_deref().map(Settings::load).transpose()?.unwrap_or_default()))
    }

    /// RDF goes first, so that the songs can use a thesaurus that comes with them.
    fn apply(
        &self,
        context: &Context,
        edit: &mut Edit<'_>,
        rdf: &[(&Path, RdfFormat)],
        sources: &[Source],
        batches: Vec<Batch>,
    ) -> Outcome<Results> {
        for (path, format) in rdf {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            match edit.import_rdf(path, *format, &name, self.scheme) {
                Ok(statements) => context.note(format!("{name}: {}.", count(statements, "statement"))),
                Err(archive::Error::Read(error)) => context.problem(error),
                Err(error) => return Err(error.into()),
            }
        }
        let options = ImportOptions { prune: self.prune, synthetic: self.synthetic };
        let import = |(source, batch): (&Source, Batch)| {
            Ok((source.collection.clone(), edit.import(source, batch, options)?))
        };
        let imports = sources.iter().zip(batches).map(import).collect::<Outcome<Vec<_>>>()?;
        let slips = if imports.is_empty() { Vec::new() } else { edit.graph().likely_slips() };
        Ok((imports, slips))
    }

    fn summarise(&self, context: &Context, collection: &str, imported: &Imported) {
        let Imported { added, updated, unchanged, vanished, restricted, notes } = imported;
        let shown = if self.dry_run { usize::MAX } else { 10 };
        notes.warnings.iter().take(shown).for_each(|warning| context.warn(warning));
        if notes.warnings.len() > shown {
            context.warn(format!("and {} more; --dry-run lists them all", notes.warnings.len() - shown));
        }
        notes.problems.iter().for_each(|problem| context.problem(problem));
        if added.len() + updated.len() + unchanged + notes.problems.len() == 0 {
            context.problem(format!(
                "found no songs for `{collection}`; `folkgraph import --help` lists the kinds of file"
            ));
        }
        let would = if self.dry_run { "would have " } else { "" };
        let failures = if notes.problems.is_empty() {
            String::new()
        } else {
            format!("; {}", count(notes.problems.len(), "problem"))
        };
        context.note(format!(
            "{collection}: {would}{} added, {} updated, {unchanged} unchanged{failures}.",
            count(added.len(), "song"),
            updated.len()
        ));
        if *restricted > 0 {
            context.note(format!(
                "Withheld from the public by the access column: {}.",
                count(*restricted, "song")
            ));
        }
        if !vanished.is_empty() {
            let fate = if self.prune { "removed" } else { "kept; --prune removes them" };
            context.note(format!("Vanished from the source ({fate}): {}.", some_of(vanished, shown.max(50))));
        }
    }
}

fn preview(context: &Context, imports: &[(String, Imported)], slips: &[(Kind, String, String)]) -> Outcome {
    let mut table = context.table(&["kind", "item", "outcome", ".collection"])?;
    for (collection, imported) in imports {
        for column in &imported.notes.columns {
            let kept = if column.private { "kept, private" } else { "kept as it is" };
            table.push(row![
                "column",
                &column.header,
                column.field.as_deref().unwrap_or(kept),
                collection
            ])?;
        }
        for (ids, outcome) in
            [(&imported.added, "added"), (&imported.updated, "updated"), (&imported.vanished, "vanished")]
        {
            let items = if table.is_for_reading() && !ids.is_empty() { &vec![some_of(ids, 4)] } else { ids };
            items.iter().try_for_each(|item| table.push(row!["song", item, outcome, collection]))?;
        }
    }
    table.rows(
        slips.iter().map(|(kind, one, other)| row![kind.name(), one, format!("like {other}"), None::<&str>]),
    )
}
