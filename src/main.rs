//! The `folkgraph` command.

/// Parsing and query evaluation make many small allocations on several threads, which this serves faster
/// than the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    folkgraph::cli::main()
}
