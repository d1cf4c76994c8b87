//! What an import did or would do, with what matters most first: releases, losses and doubts.

use folkgraph::archive::{Doubt, Imported, Report, Slip};
use folkgraph::text::fold;

use crate::cli::advice::quoted;
use crate::cli::context::{Mood, count, some_of};
use crate::cli::output::{Table, row};
use crate::cli::{Context, Outcome};

/// How many warnings and songs are named, unless it is a dry run.
const WARNINGS_SHOWN: usize = 10;
const SONGS_SHOWN: usize = 50;

pub(in crate::cli) fn show(context: &Context, report: &Report, mood: Mood, is_pruned: bool) -> Outcome {
    context.expose(&report.exposure, mood);
    let summaries: Vec<_> =
        report.collections.iter().map(|imported| Summary { context, imported, mood, is_pruned }).collect();
    summaries.iter().for_each(Summary::losses);
    summaries.iter().for_each(Summary::doubts);
    report.problems.iter().for_each(|problem| context.problem(problem));
    for (name, statements) in &report.rdf {
        context.note(format!("{name}: {}.", count(*statements, "statement")));
    }
    summaries.iter().for_each(Summary::outcome);
    for scheme in &report.new_schemes {
        context.note(match mood {
            Mood::Done => format!(
                "New scheme: {scheme}. `folkgraph labels list {}` shows its labels.",
                quoted(scheme.name())
            ),
            Mood::Rehearsed => format!("Would make a new scheme: {scheme}."),
        });
    }
    if mood == Mood::Rehearsed {
        return preview(context.table(&["kind", "item", "outcome", ".collection"])?, report);
    }
    if !report.slips.is_empty() {
        let pairs = count(report.slips.len(), "pair");
        context.note(format!("{pairs} of labels may be one label typed in two ways; --dry-run lists them."));
    }
    Ok(())
}

/// Puts each doubt as a question, with the options that answer it.
pub(super) fn ask(context: &Context, doubts: &[Doubt]) {
    for doubt in doubts {
        let (_, question) = question(doubt);
        context.problem(question);
    }
}

/// What a doubt is about, and the question.
fn question(doubt: &Doubt) -> (&str, String) {
    match doubt {
        Doubt::Song { arriving, stored, is_id_taken } => {
            let same = |old: &str| format!("--same {}", quoted(&format!("{old}={arriving}")));
            let otherwise = match is_id_taken {
                true => format!("{} if it is the song that had that id", same(arriving)),
                false => format!("--new {} if it is another", quoted(arriving)),
            };
            let question = format!(
                "is `{arriving}` the stored song `{stored}`? A restriction or decision depends on it. Say {} if it is, or {otherwise}",
                same(stored)
            );
            (arriving, question)
        }
        Doubt::Column { header, private } => {
            let name = quoted(header);
            let question = format!(
                "does the column `{header}` hold what the private column `{private}` did? Say --private-column {name} or --public-column {name}"
            );
            (header, question)
        }
        Doubt::Access { header } => {
            let question = format!(
                "does the column `{header}` say who may see each song? Call it `access` or say --column {} if it does, or --public-column {} if not",
                quoted(&format!("access={header}")),
                quoted(header)
            );
            (header, question)
        }
        Doubt::RdfFile { name, other } => {
            let question = format!(
                "does this replace {}, which describes some of the same things? Import it alone with --collection {} if it does, or with another name to keep both",
                other.display(),
                quoted(name)
            );
            (name, question)
        }
    }
}

/// One collection's part of the report, on standard error.
struct Summary<'a> {
    context: &'a Context,
    imported: &'a Imported,
    mood: Mood,
    is_pruned: bool,
}

impl Summary<'_> {
    /// Says something of some songs or columns, if there are any.
    fn list(&self, start: &str, names: &[String], end: &str) {
        if !names.is_empty() {
            self.context.note(format!("{start}: {}.{end}", some_of(names, SONGS_SHOWN)));
        }
    }

    fn losses(&self) {
        let Imported { vanished, vanished_with_decisions, emptied, .. } = self.imported;
        let fate = if self.is_pruned {
            self.mood.choose("removed", "would be removed")
        } else {
            "kept; --prune removes them"
        };
        let way_back = if self.is_pruned && self.mood == Mood::Done {
            " `folkgraph undo` brings them back."
        } else {
            ""
        };
        self.list(&format!("Vanished from the source ({fate})"), vanished, way_back);
        if self.is_pruned {
            self.list("Curators' decisions go with these", vanished_with_decisions, "");
        }
        for (name, songs) in emptied {
            let verb = self.mood.choose("is now", "would be");
            self.context.note(format!(
                "The {name} of {} {verb} empty: {}.",
                count(songs.len(), "song"),
                some_of(songs, 8)
            ));
        }
    }

    fn doubts(&self) {
        let Imported { doubts, repeats, overruled_restrictions, notes, .. } = self.imported;
        ask(self.context, doubts);
        let decided = " `folkgraph set SONG access --undo` lets the restriction count.";
        self.list(
            "warning: restricted by the source, but still public by a curator's decision",
            overruled_restrictions,
            decided,
        );
        for repeat in repeats {
            self.context.warn(format!(
                "values of the private column `{}` also stand in the public `{}`, in {}: {}; correct those, or make it private too",
                repeat.private,
                repeat.public,
                count(repeat.songs.len(), "song"),
                some_of(&repeat.songs, 8)
            ));
        }
        let shown = self.mood.choose(WARNINGS_SHOWN, usize::MAX);
        notes.warnings.iter().take(shown).for_each(|warning| self.context.warn(warning));
        if notes.warnings.len() > shown {
            self.context.warn(format!("and {} more; --dry-run lists them all", notes.warnings.len() - shown));
        }
        notes.problems.iter().for_each(|problem| self.context.problem(problem));
    }

    fn outcome(&self) {
        let Imported { collection, added, updated, unchanged, notes, .. } = self.imported;
        let (context, imported) = (self.context, self.imported);
        if added.len() + updated.len() + unchanged + notes.problems.len() == 0 {
            context.problem(format!(
                "found no songs for `{collection}`; `folkgraph import --help` lists the kinds of file"
            ));
        }
        let failures = if notes.problems.is_empty() {
            String::new()
        } else {
            format!("; {}", count(notes.problems.len(), "problem"))
        };
        context.note(format!(
            "{collection}: {}{} added, {} updated, {unchanged} unchanged{failures}.",
            self.mood.choose("", "would have "),
            count(added.len(), "song"),
            updated.len()
        ));
        let renamed: Vec<_> =
            imported.renamed.iter().map(|it| format!("{} is now {}", it.old, it.new)).collect();
        self.list("Under another id, with all that is said of them", &renamed, "");
        let stays = " Their values stay; a column with empty cells clears them.";
        self.list("Columns that the table no longer has", &imported.absent_columns, stays);
        if imported.restricted > 0 {
            context.note(format!("Withheld from the public: {}.", count(imported.restricted, "song")));
        }
        let releases = " `folkgraph set SONG access public` releases one.";
        self.list("Withheld because the same song was withheld before", &imported.inherited, releases);
        self.list("Left out, but withheld as their rows say", &imported.restricted_only, "");
        let releases = " --public-column releases one.";
        self.list("Private because their values were private before", &imported.inherited_columns, releases);
    }
}

/// The same as a table, with how each column is understood and each song that would change.
fn preview(mut table: Table, report: &Report) -> Outcome {
    for release in &report.exposure.released {
        table.push(row![release.noun(), release.to_string(), "released", None::<&str>])?;
    }
    let songs = |table: &mut Table, ids: &Vec<String>, outcome: &str, collection: &str| {
        let items = if table.is_for_reading() && !ids.is_empty() { &vec![some_of(ids, 4)] } else { ids };
        items.iter().try_for_each(|item| table.push(row!["song", item, outcome, collection]))
    };
    for Imported { collection, vanished, emptied, .. } in &report.collections {
        songs(&mut table, vanished, "vanished", collection)?;
        for (name, ids) in emptied {
            songs(&mut table, ids, &format!("loses its {name}"), collection)?;
        }
    }
    for Imported { collection, doubts, repeats, .. } in &report.collections {
        for (item, question) in doubts.iter().map(question) {
            table.push(row!["doubt", item, question, collection])?;
        }
        for repeat in repeats {
            table.push(row![
                "doubt",
                &repeat.public,
                format!("repeats the private {}", repeat.private),
                collection
            ])?;
        }
    }
    for Imported { collection, added, updated, inherited, private_columns, notes, .. } in &report.collections
    {
        for column in &notes.columns {
            let is_private = private_columns.iter().any(|name| fold(name) == fold(&column.header));
            let outcome =
                if is_private { "kept, private" } else { column.field.as_deref().unwrap_or("kept as it is") };
            table.push(row!["column", &column.header, outcome, collection])?;
        }
        for (ids, outcome) in [(inherited, "withheld as before"), (added, "added"), (updated, "updated")] {
            songs(&mut table, ids, outcome, collection)?;
        }
    }
    let slip = |Slip { scheme, label, like }: &Slip| {
        row![scheme.name(), label, format!("like {like}"), None::<&str>]
    };
    table.rows(report.slips.iter().map(slip))
}
