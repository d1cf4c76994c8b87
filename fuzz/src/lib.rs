//! What the fuzz targets do with their bytes.
//!
//! The readers are compiled in from their sources. Depending on the whole crate would instrument the
//! SPARQL engine and the audio decoders too, which takes many minutes and tests nothing here.
#![allow(dead_code)]

#[path = "../../src/music/mod.rs"]
pub mod music;
#[path = "../../src/text.rs"]
pub mod text;
#[path = "../../src/write/mod.rs"]
pub mod write;

#[path = "../../src/read"]
pub mod read {
    pub mod abc;
    mod error;
    mod format;
    mod kern;
    mod limits;
    mod lyrics;
    mod mei;
    mod midi;
    mod musicxml;
    pub(crate) mod score;
    mod text;
    mod tune;
    mod xml;

    pub use error::{Cause, Error};
    pub use format::{Format, tunes_from_bytes};
    pub use tune::{Options, Tune};
}

use read::{Format, Options};

/// Reads `bytes`, and writes what was read. Any error is fine; a panic, a hang or a lossy text form is not.
pub fn exercise(bytes: &[u8], format: Format) {
    let options = Options { voice: (bytes.len() % 8 == 0).then(|| "2".to_owned()) };
    if format == Format::Abc && bytes.len() < 200 {
        _ = read::abc::fragment(&String::from_utf8_lossy(bytes));
    }
    let tunes = read::tunes_from_bytes(bytes, format, &options).unwrap_or_default();
    // Long melodies would spend the time in the writers.
    for tune in tunes.iter().flatten().filter(|tune| tune.melody.end().to_f64() < 60.0) {
        assert_eq!(tune.melody.to_string().parse().as_ref(), Ok(&tune.melody));
        write::abc(&tune.melody, "");
        write::midi(&tune.melody, "");
    }
}
