#!/bin/sh
# Fuzzes readers for a number of seconds each, on stable Rust: fuzz/run.sh 600 [abc kern mei midi musicxml]
# `cargo fuzz run -s none abc` does the same where cargo-fuzz is installed.
set -eu
cd "$(dirname "$0")"
seconds=$1
shift
[ $# -gt 0 ] || set -- abc kern mei midi musicxml
host=$(rustc -vV | sed -n 's/^host: //p')
coverage="-Cllvm-args=-sanitizer-coverage"
RUSTFLAGS="--cfg fuzzing -Cpasses=sancov-module $coverage-level=4 $coverage-inline-8bit-counters \
$coverage-pc-table $coverage-trace-compares" cargo build --release --target "$host"
for target; do
    mkdir -p "corpus/$target" artifacts
    "target/$host/release/$target" -max_total_time="$seconds" -timeout=10 -max_len=6000 -print_final_stats=1 \
        -artifact_prefix="artifacts/$target-" "corpus/$target" ../tests/formats/tunes
done
