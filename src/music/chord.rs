//! Chords.
