//! Melodies as files.
