//! What to do about an error, in the words of the command line.

use folkgraph::archive::review::RowFault;
use folkgraph::archive::{Error, Refusal, Sought, StoreError};
use folkgraph::classify;

/// An error, with the way out where there is one.
pub(super) fn explained(error: &Error) -> String {
    let advice = match error {
        Error::Refused(refusal) => after_refusal(refusal),
        Error::NotFound { sought, nearest, .. } if nearest.is_empty() => {
            lister(*sought).map(|command| format!("`folkgraph {command}` lists them"))
        }
        Error::Store(StoreError::Missing(_)) => {
            Some("import something first, or name a store with --store".into())
        }
        Error::Unwritable(..) => Some("choose another place or name".into()),
        Error::WouldRelease(_) => Some("`folkgraph undo --release` goes ahead".into()),
        Error::Learning(_, classify::Error::NoEvidence(_)) => Some("see --evidence and --method".into()),
        Error::Learning(_, classify::Error::TooFewLabels(_)) => {
            Some("label some in the catalogue, or with `folkgraph set`".into())
        }
        _ => None,
    };
    advice.map_or_else(|| error.to_string(), |advice| format!("{error}; {advice}"))
}

/// The same for a row of a review sheet.
pub(super) fn explained_row(fault: &RowFault) -> String {
    match fault {
        RowFault::OtherLabel(_) => format!("{fault}; give another label with `folkgraph set`"),
        RowFault::DecidedOtherwise => format!("{fault}; `folkgraph review undo` takes that back"),
        _ => fault.to_string(),
    }
}

/// Whether it is of the kind that has exit status 2, although it took a look at the archive to find.
pub(super) fn is_mistake_in_arguments(error: &Error) -> bool {
    matches!(
        error,
        Error::NotFound { sought: Sought::Scheme | Sought::SchemeOrColumn, .. }
            | Error::Refused(Refusal::UnfitBase(_))
    )
}

fn lister(sought: Sought) -> Option<String> {
    Some(match sought {
        Sought::Label(Some(scheme)) => format!("labels list {}", quoted(scheme.name())),
        Sought::Label(None) => "labels list SCHEME".into(),
        Sought::Collection => "labels list collection".into(),
        Sought::Song => "export --as csv".into(),
        Sought::Rule => "query rules-about-class".into(),
        Sought::Concept => "query concept-members".into(),
        Sought::Decision => "query decisions".into(),
        Sought::Scheme | Sought::SchemeOrColumn | Sought::Analysis | Sought::Resource => {
            return None;
        }
    })
}

fn after_refusal(refusal: &Refusal) -> Option<String> {
    Some(match refusal {
        Refusal::RealSongsInDemo => "name another with --store for real songs".into(),
        Refusal::DemoInRealSongs => "name another with --store".into(),
        Refusal::NamesakeCollection { collection, .. } => {
            format!("say --collection {collection:?} if it is the same one, or choose another name")
        }
        Refusal::PruningFaultySource(_) => "mend that, or leave out --prune".into(),
        Refusal::PruningEverything => "`folkgraph remove --collection` does that".into(),
        Refusal::SchemeWithoutThesaurus => {
            "--label-column NAME makes a scheme of a catalogue's column".into()
        }
        Refusal::OverlappingExport(_) => {
            "restore it into a new store with --store, or take changes back with `folkgraph undo`".into()
        }
        Refusal::OverwritingSource(_) => "choose another name".into(),
        Refusal::NothingToUndo => "`folkgraph history` lists them".into(),
        Refusal::NameOfSeveralLevels => "use `labels move` to change the parent".into(),
        Refusal::RenamingCollection => "import it under another with --collection".into(),
        Refusal::NotAnnotated(_) => {
            "name genre, place, mode, family or one of the archive's own schemes".into()
        }
        Refusal::NoSuggestion(_) => "see `folkgraph review list`".into(),
        Refusal::NoReview(_) => "see `folkgraph review list --reviewed`".into(),
        Refusal::NotASheet(_) => "`folkgraph review export` writes one".into(),
        Refusal::NoSongs => "import some first".into(),
        Refusal::Unlabelled(scheme) => {
            format!(
                "import a catalogue with that column, or map one with --column {}",
                quoted(&format!("{scheme}=NAME"))
            )
        }
        Refusal::NoCharts => "import some, or name a chart".into(),
        Refusal::NoEncoder(recipe) => format!("run `folkgraph encoder train --recipe {}`", recipe.name()),
        Refusal::AligningRecordings => "--notes cannot go with --evidence recording".into(),
        Refusal::UpdateAsQuery => "use `folkgraph update`".into(),
        Refusal::QueryAsUpdate => "use `folkgraph query`".into(),
        Refusal::UnminedPattern(_) => "`folkgraph locate` finds any pattern".into(),
        Refusal::TooManySearches(_) => "`folkgraph similar` has no limit".into(),
        _ => return None,
    })
}

/// A text as one word of a shell command.
pub(super) fn quoted(text: &str) -> String {
    match text.chars().all(|c| c.is_alphanumeric() || "=-_./".contains(c)) {
        true => text.to_owned(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
