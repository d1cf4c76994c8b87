#![no_main]

use folkgraph_fuzz::{exercise, read::Format};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| exercise(bytes, Format::MusicXml));
