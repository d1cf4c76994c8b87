//! Files to musical values and catalogue rows.

pub mod audio;
pub mod billboard;
pub mod catalogue;
pub mod contour;
mod error;
pub mod text;

pub use error::{Cause, Error};
