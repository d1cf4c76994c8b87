"""Checks the miner on real collections, and times it beside music21, SciPy and rdflib.

    FOLKGRAPH_DATA=DIR python benches/mining.py [podillia] [oracle] [shuffled] [essen] [essen-whole]

The peers' times are processor time, and folkgraph's are the wall time of whole commands, the best of three.
"""

import csv
import math
import random
import re
import time
import warnings
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from pathlib import Path

import plain
from measure import DATA, main, music21_corpus, run, seconds, timed

PODILLIA = DATA / "podillia/catalogue.csv"
NUMBERS = count()
Commands = Sequence[Sequence[str | Path]]


def best(scratch: Path, commands: Commands, store: Path | None = None) -> tuple[float, float]:
    """The seconds and the peak megabytes of some commands, on a new store unless one is given."""
    stores = [store or scratch / f"store-{next(NUMBERS)}" for _ in range(3)]
    runs = [[timed(store, *command) for command in commands] for store in stores]
    return min(sum(taken for taken, _ in one) for one in runs), max(peak for _, peak in runs[0])


def songs_of(store: Path, path: Path, scheme: str) -> tuple[list[list[int]], list[set[plain.Label]]]:
    """The pitches and labels of the songs that have a label and an interval."""
    pitches = defaultdict(list)
    for note in run(store, "notes", path)[0]:
        pitches[note["song"]].append(int(note["pitch"]))
    rows = [
        row for row in run(store, "export", "--as", "csv")[0] if row[scheme] and len(pitches[row["id"]]) > 1
    ]
    labels = [{tuple(label.lstrip("'").split(" > ")) for label in row[scheme].split(" | ")} for row in rows]
    return [pitches[row["id"]] for row in rows], labels


def podillia(scratch: Path) -> None:
    import music21

    mine = [
        ["mine", kind, "--scheme", scheme]
        for kind in ("patterns", "antipatterns")
        for scheme in ("genre", "place")
    ]
    files = sorted((DATA / "podillia/scores").glob("*.xml"))
    peer = seconds(
        lambda: [music21.converter.parse(file, forceSource=True, storePickle=False) for file in files],
        time.process_time,
    )
    print(f"Podillia: music21 parses it in {peer:.1f} s")
    for name, commands in (
        ("import and mine", [["mine", "associations"], *mine]),
        ("import and analyse", [["analyse"]]),
    ):
        ours, peak = best(scratch, [["import", PODILLIA], *commands])
        print(f"  {name}: {ours:.2f} s, {peak:.0f} MB; {peer / ours:.0f} times faster")


def oracle(scratch: Path) -> None:
    store = scratch / "oracle"
    run(store, "import", PODILLIA)
    for scheme in ("genre", "place"):
        melodies, labels = songs_of(store, PODILLIA, scheme)
        holders = plain.frequent(melodies)
        for kind in ("patterns", "antipatterns") if scheme == "genre" else ("patterns",):
            expected = plain.distinctive(holders, labels, kind == "antipatterns")
            rows = run(store, "mine", kind, "--scheme", scheme, "--alpha", "1", "--dry-run")[0]
            assert len(rows) == len(expected), (scheme, kind, len(rows), len(expected))
            for row in rows:
                pattern = tuple(map(int, row["pattern"].strip("[]").split(",")))
                *counts, p = expected[tuple(row["class"].split(" > ")), pattern]
                assert [
                    int(row[name]) for name in ("in_class", "class_songs", "elsewhere", "other_songs")
                ] == counts
                assert math.isclose(float(row["p"]), p, rel_tol=1e-5), row
            print(f"Podillia: all {len(rows)} {kind} of {scheme} equal those of the plain search")


def shuffled(scratch: Path) -> None:
    with open(PODILLIA) as file:
        rows = list(csv.DictReader(file))
    searches = [
        ["associations"],
        ["patterns"],
        ["antipatterns"],
        ["patterns", "--viewpoint", "interval,contour,duration"],
    ]
    silent = [0] * len(searches)
    for seed in range(10):
        genres = [row["genre"] for row in rows]
        random.Random(seed).shuffle(genres)
        with open(scratch / "shuffled.csv", "w") as file:
            writer = csv.DictWriter(file, rows[0].keys())
            writer.writeheader()
            writer.writerows(row | {"genre": genre} for row, genre in zip(rows, genres))
        run(scratch / "shuffled", "import", scratch / "shuffled.csv", "--files", PODILLIA.parent)
        for index, search in enumerate(searches):
            silent[index] += not run(scratch / "shuffled", "mine", *search, "--dry-run")[0]
    for search, runs in zip(searches, silent):
        print(f"Podillia with shuffled genres: mine {' '.join(search)} finds nothing in {runs} runs of 10")


def essen(scratch: Path) -> None:
    store, folder = scratch / "essen", music21_corpus("essenFolksong")
    run(store, "import", folder)
    peer = 0.0
    for scheme in ("genre", "place"):
        melodies, labels = songs_of(store, folder, scheme)
        start = time.process_time()
        plain.distinctive(plain.frequent(melodies), labels)
        peer += time.process_time() - start
    print(f"Essen, patterns of all genres and places: Python {peer:.0f} s")
    # A run that writes keeps the groups of variants, so the last also shows what later runs take.
    for option in ("--no-checks", "--dry-run", "--keep=20"):
        commands = [["mine", "patterns", "--scheme", scheme, option] for scheme in ("genre", "place")]
        ours, _ = best(scratch, commands, store)
        print(f"  {option}: {ours:.2f} s; {peer / ours:.0f} times faster")


def essen_in_python(folder: Path) -> None:
    """From the files to a graph of songs, labels and the most significant patterns of each class."""
    import music21
    from rdflib import RDF, Graph, Literal, Namespace

    graph, ns = Graph(), Namespace("http://example.org/")
    melodies: list[list[int]] = []
    labels: dict[str, list[set[plain.Label]]] = {"O": [], "R": []}
    for text in (
        tune
        for book in sorted(folder.glob("*.abc"))
        for tune in re.split(r"(?m)^(?=X:)", book.read_text())[1:]
    ):
        try:
            score = music21.converter.parse(text, format="abc")
        except music21.exceptions21.Music21Exception:
            continue
        song = ns[f"song{len(melodies)}"]
        melodies.append([pitch.midi for pitch in score.stripTies().pitches])
        graph.add((song, RDF.type, ns.Song))
        graph.add((song, ns.melody, Literal(str(melodies[-1]))))
        for field, found in labels.items():
            parts = [
                part.strip()
                for line in re.findall(f"(?m)^{field}:(.*)", text)
                for part in re.split("[,;]", line)
            ]
            found.append({(part,) for part in parts} if field == "R" else {tuple(parts)} - {()})
            for label in found[-1]:
                graph += [
                    (song, ns[field], Literal(" > ".join(label[: depth + 1]))) for depth in range(len(label))
                ]
    holders = plain.frequent(melodies)
    for found in labels.values():
        findings = plain.distinctive(holders, found)
        hypotheses = len(holders) * len({name for name, _ in findings})
        for number, ((name, pattern), (*_, p)) in enumerate(
            sorted(findings.items(), key=lambda item: item[1][-1]), 1
        ):
            if p * hypotheses / number <= 0.05:
                graph.add((ns[f"rule{hash((name, pattern))}"], ns.pValue, Literal(p)))
                graph += [
                    (ns[f"song{song}"], ns.containsPattern, Literal(str(pattern)))
                    for song in holders[pattern]
                ]


def essen_whole(scratch: Path) -> None:
    folder = music21_corpus("essenFolksong")
    peer = seconds(lambda: essen_in_python(folder), time.process_time)
    ours, peak = best(
        scratch,
        [["import", folder], *(["mine", "patterns", "--scheme", scheme] for scheme in ("genre", "place"))],
    )
    print(
        f"Essen, files to mined graph: {ours:.2f} s, {peak:.0f} MB; Python {peer:.0f} s; {peer / ours:.0f} times faster"
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main(podillia, oracle, shuffled, essen, essen_whole)
