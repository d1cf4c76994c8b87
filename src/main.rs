//! The `folkgraph` command.

fn main() {}
