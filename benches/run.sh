#!/usr/bin/env bash
# Every benchmark, each with its peers in the same run. docs/benchmarks.md says what they need.
set -euo pipefail
cd "$(dirname "$0")/.."
: "${FOLKGRAPH_DATA:?set it to the folder of the unpacked collections}"
cargo build --release --bins --example read_speed
for benchmark in readers mining classify similar recording form scale; do
    python "benches/$benchmark.py"
done
python benches/sparql.py essen
if [ -n "${FOLKGRAPH_GRAPH:-}" ]; then python benches/sparql.py "$FOLKGRAPH_GRAPH" "$FOLKGRAPH_QUERIES"; fi
