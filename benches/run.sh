#!/usr/bin/env bash
# Every benchmark, each with its peers in the same run; or those that are named.
#
#     FOLKGRAPH_DATA=DIR benches/run.sh [sparql commands clients mining readers classify similar form recording]
#
# docs/benchmarks.md says what they need.
set -euo pipefail
cd "$(dirname "$0")/.."
: "${FOLKGRAPH_DATA:?set it to the folder of the unpacked collections}"
[ $# -gt 0 ] || set -- sparql commands clients mining readers classify similar form recording

[ -d target/bench-python ] || python3 -m venv target/bench-python
target/bench-python/bin/pip install --quiet -r benches/requirements.txt
cargo build --release --locked --bins --example read_speed
export PATH="$PWD/target/bench-python/bin:$PATH"
for benchmark in "$@"; do
    echo "## $benchmark"
    python "benches/$benchmark.py"
done
