//! What can go wrong with an archive. A text says what is wrong, and each interface adds what to do about it.

use std::fmt;
use std::path::PathBuf;

use super::Release;
use super::import::Doubt;
use crate::labels::{Kind, TooManyValues};
use crate::mine::Language;
use crate::read::catalogue::Field;
use crate::recording::encoder::Recipe;
use crate::store::sparql::UpdateError;

const MOST_LISTED: usize = 8;

/// A failure to read or change an archive.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The store failed.
    #[error(transparent)]
    Store(#[from] crate::store::Error),
    /// A file could not be read.
    #[error(transparent)]
    Read(#[from] crate::read::Error),
    /// A pattern, viewpoint or the like is misspelled.
    #[error(transparent)]
    Syntax(#[from] crate::music::SyntaxError),
    /// A fragment of melody cannot be searched for.
    #[error(transparent)]
    Fragment(#[from] crate::similar::QueryError),
    /// A query or update does not parse. The text says where and why.
    #[error("{0}")]
    Sparql(String),
    /// A query failed while it ran.
    #[error(transparent)]
    Evaluation(#[from] spareval::QueryEvaluationError),
    /// An update failed while it ran.
    #[error(transparent)]
    Update(#[from] UpdateError),
    /// A search would not end in reasonable time.
    #[error(transparent)]
    OverBudget(#[from] crate::mine::OverBudget),
    /// The labels of a scheme cannot be learnt.
    #[error("cannot learn the {0}: {1}")]
    Learning(Kind, crate::classify::Error),
    /// A model of form cannot be trained or read.
    #[error(transparent)]
    Form(#[from] crate::form::Error),
    /// An encoder cannot be trained or read.
    #[error(transparent)]
    Encoder(#[from] crate::recording::encoder::Error),
    /// Output could not be written.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// A file or folder could not be made.
    #[error("cannot write {}: {}", .0.display(), .1)]
    Unwritable(PathBuf, std::io::Error),
    /// Nothing has the name.
    #[error("there is no {sought} `{name}`{}", alternatives(*.sought, .nearest))]
    NotFound {
        /// What was sought.
        sought: Sought,
        /// The name as given.
        name: String,
        /// Names that come close.
        nearest: Vec<String>,
    },
    /// Several things have the name.
    #[error("the {sought} `{name}` is ambiguous; write one of {}", quoted(.candidates, ", "))]
    Ambiguous {
        /// What was sought.
        sought: Sought,
        /// The name as given.
        name: String,
        /// The full names that it could stand for.
        candidates: Vec<String>,
    },
    /// An import could mean two things, and nothing was imported.
    #[error("nothing was imported, since it is unclear what is meant")]
    Unclear(Vec<Doubt>),
    /// Taking a change back would make these public, and nothing was changed.
    #[error("nothing was taken back, since that would make public what is withheld now: {}", Release::listed(.0))]
    WouldRelease(Vec<Release>),
    /// The request makes no sense for this archive, or would do harm.
    #[error(transparent)]
    Refused(#[from] Refusal),
}

/// What a name was taken for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant is the thing of that name")]
pub enum Sought {
    Song,
    /// A label of one scheme, or of any.
    Label(Option<Kind>),
    Scheme,
    SchemeOrColumn,
    Collection,
    Analysis,
    Rule,
    Concept,
    Decision,
    /// Anything that has an IRI.
    Resource,
}

impl fmt::Display for Sought {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Song => "song",
            Self::Label(Some(kind)) => kind.name(),
            Self::Label(None) => "label",
            Self::Scheme => "scheme",
            Self::SchemeOrColumn => "scheme or public column",
            Self::Collection => "collection",
            Self::Analysis => "analysis",
            Self::Rule => "rule",
            Self::Concept => "concept",
            Self::Decision => "decision",
            Self::Resource => "resource",
        })
    }
}

/// Why a request was not carried out. Nothing was changed.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the text of each variant says what it is")]
pub enum Refusal {
    // Importing and exporting
    #[error("this store holds the synthetic demo")]
    RealSongsInDemo,
    #[error("this store holds real songs, and the synthetic demo stays out of it")]
    DemoInRealSongs,
    #[error("the collection `{collection}` came from {}, and this would change {songs} of its songs", .folder.display())]
    NamesakeCollection { collection: String, folder: PathBuf, songs: usize },
    #[error("pruning needs a source without faults, lest a song that failed be taken for one that left: {0}")]
    PruningFaultySource(String),
    #[error("the source has no songs, so pruning would take them all")]
    PruningEverything,
    #[error("{}: {cycle}; nothing was imported", .file.display())]
    CyclicThesaurus { file: PathBuf, cycle: String },
    #[error("a new scheme was named for a thesaurus, but no file is RDF")]
    SchemeWithoutThesaurus,
    #[error(
        "this is an export of an archive with the collection `{0}`, which the store has in another state"
    )]
    OverlappingExport(String),
    #[error("{} is a file that this archive was imported from", .0.display())]
    OverwritingSource(PathBuf),
    #[error("cannot write {}, which exists; name an empty folder", .0.display())]
    OccupiedFolder(PathBuf),
    #[error("`{0}` cannot be a base; write one like https://songs.example.org/")]
    UnfitBase(String),

    // Curating
    #[error("a song's {0} cannot be set; correct the catalogue and import it again")]
    FixedField(Field),
    #[error("{0}, or a column of the song's catalogue")]
    UnknownField(crate::music::SyntaxError),
    #[error("no decision on the {field} of {song} stands")]
    NoDecision { field: String, song: String },
    #[error("a later decision on `{0}` stands; undo that first")]
    LaterDecision(String),
    #[error("there is no change to take back")]
    NothingToUndo,
    #[error("there is already {} `{}`; merge the two if they are one", .0.with_article(), .1)]
    NamesakeLabel(Kind, String),
    #[error("`{lower}` is `{upper}` or lies within it, which would make a cycle")]
    Cycle { lower: String, upper: String },
    #[error("a name is one level, without > or |")]
    NameOfSeveralLevels,
    #[error("`{0}` is not a language tag, such as eu or pt-BR")]
    UnknownLanguage(String),
    #[error("a collection's name is part of its songs' IRIs")]
    RenamingCollection,
    #[error("every archive has the scheme {0}, so it cannot be dropped")]
    DroppingShippedScheme(Kind),
    #[error("a song's {0} is not a label")]
    NotAnnotated(Kind),
    #[error("no such suggestion waits for {0}")]
    NoSuggestion(String),
    #[error("no such review of {0} stands")]
    NoReview(String),
    #[error("that was decided meanwhile")]
    Overtaken,
    #[error("{}: a sheet needs the columns suggestion, label and decision", .0.display())]
    NotASheet(PathBuf),
    #[error("folkgraph keeps this graph itself")]
    DerivedGraph,

    // Analysing
    #[error("the store has no songs to analyse")]
    NoSongs,
    #[error("no song has {}", .0.with_article())]
    Unlabelled(Kind),
    #[error("no song has named sections; import chord charts that do")]
    NoSections,
    #[error("sections sort the parts of songs, and only their patterns can be mined")]
    SectionsOfParts,
    #[error("the {0} cannot serve as a scheme: {1}")]
    UnfitColumn(Kind, TooManyValues),
    #[error("name two different schemes")]
    SameSchemeTwice,
    #[error("no song has the viewpoint {0}; {advice}", advice = viewpoint_advice(.0))]
    NoViewpoint(Language),
    #[error("no song has {0}")]
    EmptyConjunct(String),
    #[error("no song in the store has a chord chart")]
    NoCharts,
    #[error("the chart of {0}, {1}")]
    UnreadableChart(String, crate::read::Error),
    #[error("there is no {} encoder yet", .0.name())]
    NoEncoder(Recipe),
    #[error("this needs recordings of solo melody in at least two modes, and two in one of them")]
    TooFewModes,
    #[error("only melodies can be aligned note by note, and recordings were to be compared")]
    AligningRecordings,

    // Querying
    #[error("this is an update and no query")]
    UpdateAsQuery,
    #[error("this is a query and no update")]
    QueryAsUpdate,
    #[error("an update with USING or WITH cannot have a dataset as well")]
    TwoDatasets,
    #[error("no triple pattern of the query has the variable ?{0}")]
    UnusedVariable(String),
    #[error("no analysis has written {0} into the graph")]
    UnminedPattern(String),
    #[error(
        "a melody search starts from ?{0}, so write a constant there, or beside it a triple pattern such as \
         `?{0} dcterms:identifier \"P0001\"`"
    )]
    UnboundSearch(String),
    #[error("a melody search needs a variable in place of a blank node")]
    BlankSearch,
    #[error("fg:matches needs a fragment in quotes, such as \"+2 +2 -4\"")]
    UnquotedFragment,
    #[error("one query may make {0} melody searches")]
    TooManySearches(usize),
}

impl Error {
    pub(crate) fn not_found(sought: Sought, name: &str) -> Self {
        Self::NotFound { sought, name: name.to_owned(), nearest: Vec::new() }
    }
}

fn viewpoint_advice(language: &Language) -> &'static str {
    match language.viewpoints().iter().any(|viewpoint| viewpoint.is_harmonic()) {
        true => "that needs charts or chord symbols, and no viewpoint of notes beside it",
        false => "import songs with their files; sections have only chord, root and root-motion",
    }
}

/// What there is in place of something that was not found.
fn alternatives(sought: Sought, nearest: &[String]) -> String {
    let is_whole_list = matches!(sought, Sought::Scheme | Sought::SchemeOrColumn);
    match nearest.len() {
        0 => String::new(),
        1..=4 if !is_whole_list => format!("; did you mean {}?", quoted(nearest, " or ")),
        1..=MOST_LISTED => format!("; there are {}", quoted(nearest, ", ")),
        _ => format!("; there are {} and more", quoted(nearest, ", ")),
    }
}

fn quoted(names: &[String], between: &str) -> String {
    names.iter().take(MOST_LISTED).map(|name| format!("`{name}`")).collect::<Vec<_>>().join(between)
}

impl serde::Serialize for Error {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
