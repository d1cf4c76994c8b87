//! Melodic similarity.
