//! Reads melody files on one thread, and prints the number of tunes and the seconds that took.
//!
//! `benches/readers.py` runs this to time reading apart from any output or store.
#![allow(clippy::print_stdout, reason = "this is a program")]

use std::time::Instant;

use folkgraph::read::{Options, tunes};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    let start = Instant::now();
    let files = std::env::args_os().skip(1).filter_map(|path| tunes(path.as_ref(), &Options::default()).ok());
    let count = files.flatten().flatten().count();
    println!("{count} {}", start.elapsed().as_secs_f64());
}
