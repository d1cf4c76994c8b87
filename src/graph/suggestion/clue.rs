//! What speaks for a suggestion.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A fact that a person can check with a search. Counts are of labelled songs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "of the `songs` that hold the word or pattern, `in_class` have the label")]
pub enum Clue {
    /// The song has a word that is typical of the label.
    Word { word: String, in_class: u32, songs: u32 },
    /// It holds a pattern that is distinctive of the label.
    Pattern { pattern: String, in_class: u32, songs: u32 },
    /// It holds a pattern that songs of its present label avoid.
    Antipattern { pattern: String, in_class: u32, songs: u32 },
    /// Its melody aligns this well with others.
    Alignment { score: f32 },
    /// All that is stored is these words.
    Text(String),
}

impl Clue {
    /// Some clues in words, as `fg:evidence` holds them.
    pub fn listed(clues: &[Self]) -> String {
        clues.iter().map(Self::to_string).collect::<Vec<_>>().join("; ")
    }
}

impl fmt::Display for Clue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word { word, in_class, songs } => write!(f, "“{word}” ({in_class} of {songs} songs)"),
            Self::Pattern { pattern, in_class, songs } => {
                write!(f, "{pattern} ({in_class} of {songs} songs)")
            }
            Self::Antipattern { pattern, in_class, songs } => {
                write!(f, "{pattern} is rare under the present label ({in_class} of {songs} songs)")
            }
            Self::Alignment { score } => write!(f, "alignment score {score:.2}"),
            Self::Text(text) => f.write_str(text),
        }
    }
}
