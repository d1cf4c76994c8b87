//! Chord charts.
