//! What an import did, or would do.

use std::path::PathBuf;

use super::Renaming;
use crate::graph::Exposure;
use crate::intake::Batch;
use crate::labels::Kind;
use crate::read;

/// The outcome of a whole import.
#[derive(Debug, Default, serde::Serialize)]
pub struct Report {
    /// The name of each RDF file's graph, and the number of its statements.
    pub rdf: Vec<(String, usize)>,
    /// What is wrong with the RDF files that were left out.
    pub problems: Vec<read::Error>,
    /// What became of each collection.
    pub collections: Vec<Imported>,
    /// Pairs of labels that may be one label typed in two ways.
    pub slips: Vec<Slip>,
    /// The schemes that the archive did not have before.
    pub new_schemes: Vec<Kind>,
    /// What it means for the public.
    pub exposure: Exposure,
}

/// Two labels that may be one.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Slip {
    /// Their scheme.
    pub scheme: Kind,
    /// The path of one.
    pub label: String,
    /// That of the other.
    pub like: String,
}

/// What an import did to one collection. Songs are given by their ids.
#[derive(Debug, Default, serde::Serialize)]
pub struct Imported {
    /// The collection's name.
    pub collection: String,
    /// The new songs.
    pub added: Vec<String>,
    /// The songs that differ from before.
    pub updated: Vec<String>,
    /// How many songs are as they were.
    pub unchanged: usize,
    /// The songs that have another id now.
    pub renamed: Vec<Renaming>,
    /// The songs of the collection that the source no longer has.
    pub vanished: Vec<String>,
    /// Those of them that curators have made decisions on.
    pub vanished_with_decisions: Vec<String>,
    /// Each field or column that some songs had a value in and now have none in, with those songs.
    pub emptied: Vec<(String, Vec<String>)>,
    /// The columns that a table had and now lacks, whose values stay.
    pub absent_columns: Vec<String>,
    /// How many of the songs are withheld from the public.
    pub restricted: usize,
    /// The songs that are withheld because their content was withheld before, or is under another name.
    pub inherited: Vec<String>,
    /// The rows that were left out but for their restriction.
    pub restricted_only: Vec<String>,
    /// The songs that the source newly restricts, but that a curator has made public.
    pub overruled_restrictions: Vec<String>,
    /// The names of the private columns.
    pub private_columns: Vec<String>,
    /// Those of them that became private because their values were.
    pub inherited_columns: Vec<String>,
    /// The public columns in which private values stand too.
    pub repeats: Vec<Repeat>,
    /// What must be settled before it can be committed.
    pub doubts: Vec<Doubt>,
    /// The batch without its songs, and with any further problems and warnings.
    pub notes: Batch,
}

/// A public column that repeats the values of a private one.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Repeat {
    /// The private column.
    pub private: String,
    /// The public one.
    pub public: String,
    /// The public songs in which it does.
    pub songs: Vec<String>,
}

/// Something that an import could mean in two ways, where the wrong one would release or lose something.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub enum Doubt {
    /// A song of the source may be a stored one that is withheld or has decisions.
    Song {
        /// What the source calls it.
        arriving: String,
        /// The id of the stored one.
        stored: String,
        /// Whether yet another stored song has the id that the source gives.
        is_id_taken: bool,
    },
    /// A column may hold what a private one did.
    Column {
        /// Its name.
        header: String,
        /// The name of the private one.
        private: String,
    },
    /// A column may be the one that says who may see each song.
    Access {
        /// Its name.
        header: String,
    },
    /// An RDF file may be a new state of another of its name.
    RdfFile {
        /// That name.
        name: String,
        /// Where the other is.
        other: PathBuf,
    },
}
