"""Measures melody search and similarity: accuracy on Meertens, and speed on 100,000 synthetic songs.

    FOLKGRAPH_DATA=DIR python benches/similar.py [accuracy] [speed]

Times are those of whole commands, from the start of the process to its end.
"""

import csv
import random
import statistics
import time
from collections import defaultdict
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

from measure import DATA, main, music21_corpus, run

QUERIES, SONGS = 40, 100_000

Tune = list[tuple[int, Fraction]]


def accuracy(scratch: Path) -> None:
    with open(DATA / "meertens/catalogue.csv") as catalogue:
        family = {row["id"]: row["family"] for row in csv.DictReader(catalogue)}
    store = scratch / "meertens"
    run(store, "import", DATA / "meertens/midi")
    right: dict[str, list[bool]] = defaultdict(list)
    for row in run(store, "similar", "--top", str(len(family)))[0]:
        right[row["song"]].append(family[row["other"]] == family[row["song"]])
    proposals = [{row["song"]: row["family"] for row in run(store, "families")[0]}]
    run(store, "import", music21_corpus("essenFolksong"))
    proposals.append({row["song"]: row["family"] for row in run(store, "families")[0]})

    names = sorted(set(family.values()))
    print(
        "| Families | Songs | Mean average precision | Nearest is right | Pairs right, found | The same among Essen |"
    )
    for title, chosen in [("Held apart", names[1::2]), ("Used for the weights", names[::2]), ("All", names)]:
        songs = {song for song in family if family[song] in chosen}
        ranks = [[rank for rank, hit in enumerate(right[song], 1) if hit] for song in songs]
        precision = statistics.mean(statistics.mean(n / rank for n, rank in enumerate(r, 1)) for r in ranks)
        nearest = statistics.mean(right[song][0] for song in songs)
        shares = " | ".join(pair_shares(family, proposed, songs) for proposed in proposals)
        print(f"| {title} | {len(songs)} | {precision:.3f} | {nearest:.3f} | {shares} |")


def pair_shares(family: dict[str, str], proposed: dict[str, str], songs: set[str]) -> str:
    """Of the pairs with one of `songs`: how many of those proposed are true, and how many of the true are proposed."""
    true, found = (
        {frozenset((a, b)) for a in songs & set(of) for b in of if a != b and of[a] == of[b]}
        for of in (family, proposed)
    )
    return f"{len(true & found) / len(found):.3f}, {len(true & found) / len(true):.3f}"


def synthetic(scratch: Path, songs: int) -> list[Tune]:
    """Each joins the start of one Essen tune to the end of another, and has up to a third of its notes moved."""
    real: dict[str, Tune] = defaultdict(list)
    for row in run(scratch / "none", "notes", music21_corpus("essenFolksong"), check=False)[0]:
        real[row["song"]].append((int(row["pitch"]), Fraction(row["duration"]).limit_denominator(96)))
    tunes, chance = [tune for tune in real.values() if len(tune) >= 16], random.Random(1)

    def make() -> Tune:
        (one, other), rate = chance.sample(tunes, 2), chance.random() / 3
        notes = one[: len(one) // 2] + other[len(other) // 2 :]
        return [
            (pitch + (chance.random() < rate and chance.randint(-2, 2)), length) for pitch, length in notes
        ]

    return [make() for _ in range(songs)]


def abc(number: int, tune: Tune) -> str:
    def note(pitch: int, length: Fraction) -> str:
        octave, names = pitch // 12 - 5, "=C^C=D^D=E=F^F=G^G=A^A=B"
        return names[pitch % 12 * 2 :][:2] + "'" * octave + "," * -octave + str(length)

    return f"X:{number}\nM:none\nL:1/4\nK:C\n{' '.join(note(*each) for each in tune)}\n\n"


def intervals(tune: Tune) -> list[int]:
    return [after - before for (before, _), (after, _) in pairwise(tune)]


def report(title: str, seconds: list[float]) -> float:
    median = statistics.median(seconds)
    print(f"{title}: median {median * 1000:.1f} ms, slowest {max(seconds) * 1000:.1f} ms")
    return median


def search_speed(store: Path, tunes: list[Tune]) -> None:
    texts = [bytes(step % 256 for step in intervals(tune)) for tune in tunes]
    ours, loose, scan = [], [], []
    for tune in tunes[:QUERIES]:
        steps = intervals(tune)[4:12]
        query, needle = " ".join(map(str, steps)), bytes(step % 256 for step in steps)
        rows, seconds = run(store, "search", query)
        ours.append(seconds)
        loose.append(run(store, "search", query, "--errors", "1", "--top", "100")[1])
        start = time.perf_counter()
        expected = sum(needle in text for text in texts)
        scan.append(time.perf_counter() - start)
        assert len(rows) == expected, query
    median = report("Exact search for eight intervals", ours)
    report("The same with one error, first 100 songs", loose)
    print(f"  {report('Python byte search, songs already in memory', scan) / median:.1f} times as long")


def similar_speed(store: Path, tunes: list[Tune]) -> None:
    import parasail

    quick, full, found = [], [], 0
    for song in range(QUERIES):
        rows, seconds = run(store, "similar", f"book0#{song + 1}")
        truth, longer = run(store, "similar", f"book0#{song + 1}", "--exhaustive")
        found += len({row["other"] for row in rows} & {row["other"] for row in truth})
        quick.append(seconds)
        full.append(longer)
    report("similar", quick)
    print(f"  finds {found / QUERIES / 10:.1%} of the exhaustive top ten")
    median = report("similar --exhaustive", full)

    letters = "ABCDEFGHIJKLMNOPQRSTUVWXY"
    texts = ["".join(letters[max(-12, min(12, step)) + 12] for step in intervals(tune)) for tune in tunes]
    peer = []
    for text in texts[:10]:
        start = time.perf_counter()
        profile = parasail.profile_create_16(text, parasail.matrix_create(letters, 2, -1))
        sorted(parasail.nw_scan_profile_16(profile, other, 3, 1).score for other in texts)
        peer.append(time.perf_counter() - start)
    print(f"  {report('parasail, intervals alone, one thread', peer) / median:.1f} times as long")


def speed(scratch: Path) -> None:
    tunes, store, books = synthetic(scratch, SONGS), scratch / "large", scratch / "books"
    books.mkdir()
    for first in range(0, SONGS, 10_000):
        text = "".join(abc(number, tune) for number, tune in enumerate(tunes[first : first + 10_000], 1))
        (books / f"book{first}.abc").write_text(text)
    notes = statistics.mean(map(len, tunes))
    print(
        f"{SONGS} songs of {notes:.0f} notes imported and indexed in {run(store, 'import', books)[1]:.1f} s"
    )
    search_speed(store, tunes)
    similar_speed(store, tunes)


if __name__ == "__main__":
    main(accuracy, speed)
