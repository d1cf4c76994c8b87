//! What the analyses share: exact tests, corrections, folds, metrics and one Viterbi decoder.
//!
//! ```
//! use folkgraph::stats::{Fisher, Table};
//!
//! // 30 of 38 songs of a genre come from a region that has 889 of all 1,902.
//! let table = Table { both: 30, a: 38, b: 889, total: 1902 };
//! assert_eq!(format!("{:.1}", Fisher::up_to(1902).p(table)), "4.3e-5");
//! ```

mod fisher;
pub mod folds;
pub mod metrics;
mod probability;
mod strata;
pub mod vector;
pub mod viterbi;

pub use fisher::{Fisher, Table};
pub use probability::{Probability, benjamini_hochberg};
pub use strata::Strata;
