"""Compares the onsets and pitches that folkgraph reads with those of independent readers.

    FOLKGRAPH_DATA=DIR python tests/acceptance/readers.py [--list] [COLLECTION...]

A song agrees when every note does. A difference is set aside only by one of the tests in `differences.py`,
or where folkgraph warns that the source is damaged.
The run fails if fewer than 99% of a collection's other songs agree. It needs abc2midi, mido, music21 and verovio.
"""

import csv
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from os import environ
from pathlib import Path

import music21
from differences import REASONS
from oracles import (
    Line,
    Oracle,
    ask,
    with_abc2midi,
    with_mido,
    with_music21,
    with_verovio,
)

FOLKGRAPH = environ.get("FOLKGRAPH", str(Path(__file__).parents[2] / "target/release/folkgraph"))
DATA = Path(environ["FOLKGRAPH_DATA"])
CORPUS = Path(music21.__file__).parent / "corpus"
BOOKS = ["essenFolksong", "oneills1850", "ryansMammoth", "airdsAirs", "miscFolk"]
COLLECTIONS: dict[str, tuple[Path, str, Oracle]] = {
    "ceol-rince": (DATA / "ceol-rince", ".mid", with_mido),
    "nottingham-midi": (DATA / "nottingham", ".mid", with_mido),
    "podillia": (DATA / "podillia", ".xml", with_music21),
    "densmore": (DATA / "densmore", ".krn", with_music21),
    "digifolk": (DATA / "digifolk", ".mei", with_verovio),
    "nottingham": (DATA / "nottingham", ".abc", with_abc2midi),
    **{book: (CORPUS / book, ".abc", with_abc2midi) for book in BOOKS},
}


def songs(folder: Path, suffix: str) -> Iterator[tuple[str, bytes]]:
    """The name and bytes of each song, with tune books cut up."""
    for path in sorted(folder.rglob("*" + suffix)):
        name, data = str(path.relative_to(folder)), path.read_bytes()
        if suffix == ".abc":
            for index, tune in enumerate(re.split(rb"(?m)^(?=X:)", data)[1:], 1):
                yield f"{name}, tune {index}", tune
        else:
            yield name, data


def notes(files: list[bytes], suffix: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        names = [f"{index}{suffix}" for index in range(len(files))]
        for name, data in zip(names, files):
            Path(folder, name).write_bytes(data)
        command = [FOLKGRAPH, "notes", *names, "--format", "csv"]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def ours(files: list[bytes], suffix: str) -> list[Line]:
    """The melodies as folkgraph reads them; an empty one for a refusal."""
    lines: list[Line] = [[] for _ in files]
    for row in csv.DictReader(StringIO(notes(files, suffix).stdout)):
        lines[int(row["song"].split("#")[0])].append((float(row["onset"]), int(row["pitch"])))
    return lines


def same(one: Line, other: Line) -> bool:
    """Whether the pitches are equal, and the onsets within 1/40 of a quarter note, since ticks are rounded."""
    return len(one) == len(other) > 0 and all(
        a[1] == b[1] and abs(a[0] - b[0]) < 0.026 for a, b in zip(one, other)
    )


def agrees(line: Line, parts: list[Line]) -> bool:
    return any(same(line, part) for part in parts)


def explain(differing: dict[str, bytes], suffix: str, oracle: Oracle) -> Counter[str]:
    """Removes from `differing` the songs that a reason explains, and counts them by reason."""
    explained: Counter[str] = Counter()
    reasons = [reason for reason in REASONS if reason.suffix == suffix]
    policies = [reason for reason in reasons if reason.is_policy]
    faults = [reason for reason in reasons if not reason.is_policy]
    # One song can have several reasons. It is counted under the first.
    trials = (
        [[reason] for reason in reasons]
        + [[policy, *faults] for policy in policies]
        + [policies + faults] * bool(reasons)
    )
    for trial in trials:
        for_us = for_them = [data.decode("latin-1").replace("\r", "") for data in differing.values()]
        for reason in trial:
            for_them = [reason.rewrite(text) for text in for_them]
            for_us = for_them if reason.is_policy else for_us
        lines = ours([text.encode("latin-1") for text in for_us], suffix)
        for name, line, text in zip(list(differing), lines, for_them):
            if agrees(line, ask(oracle, text.encode("latin-1"))):
                del differing[name]
                explained[trial[0].wording if len(trial) < 3 else "several of these"] += 1
    for name in [name for name, data in differing.items() if f"0{suffix}" in notes([data], suffix).stderr]:
        del differing[name]
        explained["the source is damaged, and folkgraph says so"] += 1
    return explained


def compare(collection: str, lists: bool) -> bool:
    folder, suffix, oracle = COLLECTIONS[collection]
    files = dict(songs(folder, suffix))
    lines = dict(zip(files, ours(list(files.values()), suffix)))
    differing = {name: data for name, data in files.items() if not agrees(lines[name], ask(oracle, data))}
    agreeing = len(files) - len(differing)
    explained = explain(differing, suffix, oracle)
    share = 1 - len(differing) / len(files)
    refused = sum(not line for line in lines.values())
    print(
        f"{collection}: {len(files)} songs, {refused} refused; against {oracle.__name__.removeprefix('with_')}:"
    )
    for count, wording in [(agreeing, "agree as they are"), *((n, why) for why, n in explained.items())]:
        print(f"  {count:5} {wording}")
    print(f"  {len(differing):5} differ; {share:.2%} agree or are explained", flush=True)
    print("".join(f"        {name}\n" for name in differing if lists), end="")
    return share >= 0.99


if __name__ == "__main__":
    wanted = [argument for argument in sys.argv[1:] if argument != "--list"]
    results = [compare(collection, "--list" in sys.argv) for collection in wanted or COLLECTIONS]
    sys.exit(not all(results))
