//! The `folkgraph` program: a command line and a server, which only parse, call the library and render.

mod cli;
mod web;

/// Parsing and query evaluation make many small allocations on several threads, which this serves faster
/// than the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
