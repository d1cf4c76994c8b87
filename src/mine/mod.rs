//! What is typical of each class: associations between labels, distinctive patterns and antipatterns.
//!
//! The methods are those of Conklin's "Data mining of Basque folk music", with a correction for multiple
//! tests. Start at [`associations`] and [`patterns`].
//!
//! ```
//! use folkgraph::labels::{Class, Scheme};
//! use folkgraph::mine::{self, Corpus, Direction, Language, Settings};
//! use folkgraph::music::Melody;
//!
//! let tunes = ["C4:1 G4:1 E4:1", "C4:1 D4:1 B3:1"];
//! let melodies: Vec<Melody> = (0..20).map(|song| tunes[song % 2].parse()).collect::<Result<_, _>>()?;
//! let classes = ["calls", "lullabies"].map(|path| Class { path: path.into(), parents: vec![] });
//! let genres = Scheme::new(classes.into(), (0..20).map(|song| vec![song % 2]));
//!
//! let corpus = Corpus::new(&melodies, &Language::default());
//! let findings = mine::patterns(&corpus, &genres, Direction::Over, &Settings::default())?;
//! let found: Vec<_> = findings.found.iter().map(|found| (found.class, found.with.to_string())).collect();
//! assert_eq!(found, [(0, "[+7]".into()), (1, "[+2]".into())]);
//! # Ok::<_, Box<dyn std::error::Error>>(())
//! ```

mod association;
mod corpus;
mod distinctive;
mod finding;
mod folding;
mod frequent;
mod language;
mod pairs;
mod rule;
mod scrutiny;
mod side;

pub use association::associations;
pub use corpus::Corpus;
pub use distinctive::patterns;
pub use finding::{Finding, Findings, Silence};
pub use folding::{Fold, fold};
pub use frequent::OverBudget;
pub use language::Language;
pub use pairs::pairs;
pub use rule::{Direction, Rule};
pub use scrutiny::{Check, Confounder, Grouping, Verdict};
pub use side::Side;

use crate::labels::Background;

/// What a search looks for.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    /// Which songs a class is compared with.
    pub background: Background,
    /// The highest q-value to report; 1 lists everything.
    pub alpha: f64,
    /// The fewest songs that must hold a pattern on the side where it is common.
    pub min_support: u32,
    /// How many times commoner a pattern must be on that side; at least 1.
    pub min_lift: f64,
    /// The most components in a pattern; by default, [what suits the language](Language::usual_length).
    pub max_length: Option<usize>,
    /// How many of its best candidates to list, marked as exploratory, for a class with no finding.
    pub exploratory: usize,
    /// The most frequent patterns to examine before giving up.
    pub budget: u64,
    /// Whether to test each finding again within variants, collectors and sources.
    pub checks: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            background: Background::Known,
            alpha: 0.05,
            min_support: 5,
            min_lift: 3.0,
            max_length: None,
            exploratory: 0,
            budget: 20_000_000,
            checks: true,
        }
    }
}
