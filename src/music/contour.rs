//! Pitch contours.
