"""What the benchmarks share: where things are, running folkgraph, and timing."""

import csv
import io
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from importlib.util import find_spec
from os import environ
from pathlib import Path

FOLKGRAPH = environ.get("FOLKGRAPH", str(Path(__file__).parents[1] / "target/release/folkgraph"))
DATA = Path(environ.get("FOLKGRAPH_DATA", "data"))

Row = dict[str, str]


def music21_corpus(name: str) -> Path:
    spec = find_spec("music21")
    assert spec and spec.origin, "this needs the music21 package"
    return Path(spec.origin).parent / "corpus" / name


def seconds(job: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    start = clock()
    job()
    return clock() - start


def run(store: Path | None, *arguments: object, check: bool = True) -> tuple[list[Row], float]:
    """The rows that a command prints, and the seconds that it takes."""
    command = [FOLKGRAPH, *([f"--store={store}"] if store else []), *map(str, arguments)]
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    taken = time.perf_counter() - start
    if check and done.returncode:
        raise RuntimeError(done.stderr)
    return list(csv.DictReader(io.StringIO(done.stdout))), taken


def timed(store: Path, *arguments: object) -> tuple[float, float]:
    """Wall seconds, and peak resident megabytes with the pages of the store that it touched.

    GNU time starts the command, since a child of this process would start out with this one's peak.
    """
    command = ["time", "--format=%M", FOLKGRAPH, "--store", str(store), *map(str, arguments)]
    start = time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False)
    taken = time.perf_counter() - start
    if done.returncode:
        raise RuntimeError(done.stderr)
    return taken, int(done.stderr.split()[-1]) / 1024


def main(*parts: Callable[[Path], None]) -> None:
    """Runs the parts that the command line names, or else all, each with a scratch folder."""
    named = {part.__name__.replace("_", "-"): part for part in parts}
    for name in sys.argv[1:] or named:
        if name not in named:
            sys.exit(f"the parts are {', '.join(named)}")
        with tempfile.TemporaryDirectory() as scratch:
            named[name](Path(scratch))
        sys.stdout.flush()
