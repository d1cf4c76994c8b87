//! Pitch contour files.
