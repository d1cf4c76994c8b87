//! What can be asked of an archive.

use crate::labels::Kind;
use crate::mine::{Direction, Language};

/// One analysis. Asking it again replaces its graph.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Question {
    /// Which classes of one scheme go with, or avoid, which of another?
    Associations(Kind, Kind),
    /// Which patterns are common in each class and rare elsewhere, or the reverse?
    Patterns(Kind, Language, Direction),
    /// Which of this many commonest patterns go together?
    Pairs(Language, usize),
}

impl Question {
    /// How many patterns are paired by default.
    pub const USUAL_PAIR_PATTERNS: usize = 200;

    /// The schemes or columns whose classes it compares.
    pub fn kinds(&self) -> Vec<Kind> {
        match self {
            Self::Associations(a, b) => vec![*a, *b],
            Self::Patterns(kind, ..) => vec![*kind],
            Self::Pairs(..) => Vec::new(),
        }
    }

    /// The last segment of its graph's IRI.
    pub fn name(&self) -> String {
        let slug = |language: &Language| language.to_string().replace(',', "_").replace('+', ".");
        match self {
            Self::Associations(a, b) => format!("associations-{}-{}", a.min(b), a.max(b)),
            Self::Patterns(kind, language, Direction::Over) => format!("patterns-{kind}-{}", slug(language)),
            Self::Patterns(kind, language, Direction::Under) => {
                format!("antipatterns-{kind}-{}", slug(language))
            }
            Self::Pairs(language, _) => format!("pairs-{}", slug(language)),
        }
    }

    /// What it is, in words.
    pub fn title(&self) -> String {
        let words = |language: &Language| language.to_string().replace('+', " with ").replace(',', ", or ");
        match self {
            Self::Associations(a, b) => format!("Associations of {a} with {b}"),
            Self::Patterns(kind, language, Direction::Over) => {
                format!("Patterns of each {kind} ({})", words(language))
            }
            Self::Patterns(kind, language, Direction::Under) => {
                format!("Antipatterns of each {kind} ({})", words(language))
            }
            Self::Pairs(language, _) => format!("Patterns that go together ({})", words(language)),
        }
    }
}
