//! Mining the archive, and writing what is found back as patterns, conjunctive concepts and rules.
//!
//! A [`Study`] takes plain values out of one state of the graph and answers [`Question`]s with
//! [`Report`]s, while others go on writing. [`Edit::record`](super::Edit::record) then stores a report.

mod cases;
mod concept;
mod question;
mod record;
mod report;
mod stored;
mod study;
mod traits;
mod variants;

pub use concept::Conjunct;
pub use question::Question;
pub use report::{Report, Statement};
pub use stored::StoredRule;
pub use study::Study;
