"""Measures form tagging on the Billboard charts, and lettered form on the Nottingham tunes.

    FOLKGRAPH_DATA=DIR python benches/form.py [accuracy] [speed] [letters]

Times are of whole commands, so they include starting the program and reading the files.
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

from measure import DATA, main, run

CHARTS = sorted(DATA.glob("billboard/*/salami_chords.txt"))

# The bars before a repeated strain, as played, and the bars in it.
Repeat = tuple[float, float]


def accuracy(_: Path) -> None:
    for row in run(None, "form", "evaluate", *CHARTS)[0]:
        print(
            f"{row['method']:12} accuracy {float(row['accuracy']):.3f}, macro F1 {float(row['macro_f1']):.3f}"
        )


def speed(scratch: Path) -> None:
    training, tagging = (run(scratch / "store", "form", verb, *CHARTS)[1] for verb in ("train", "tag"))
    print(
        f"training on {len(CHARTS)} charts {training:.1f} s; tagging {1000 * tagging / len(CHARTS):.2f} ms a song"
    )


def note_time(music: str, unit: Fraction) -> Fraction:
    """The length of some ABC without bar lines, in whole notes."""
    total, in_triplet = Fraction(), 0
    music = re.sub(r"\[([^]]*?[A-Ga-g][,']*[\d/]*)[^]]*\]", r"\1", music)
    for triplet, above, slash, below in re.findall(r"(\(3)|[A-Ga-gz][,']*(\d*)(/?)(\d*)", music):
        if triplet:
            in_triplet = 3
            continue
        length = unit * Fraction(int(above or 1), int(below or (2 if slash else 1)))
        total += length * Fraction(2, 3) if in_triplet > 0 else length
        in_triplet -= 1
    return total


def written_repeats(tune: str) -> tuple[list[Repeat], float]:
    """The repeats that an ABC tune's signs call for, and its bars as played. It shares no code with the reader."""
    metre, unit = Fraction(1), None
    repeats: list[Repeat] = []
    start, now, first_ending = 0.0, 0.0, None
    in_second_ending = False
    for line in tune.splitlines():
        if field := re.match(r"([A-Z]):\s*(\d+/\d+)?", line):
            if field[1] == "M" and field[2]:
                metre = Fraction(field[2])
            elif field[1] == "L":
                unit = Fraction(field[2])
            elif field[1] == "K" and unit is None:
                unit = Fraction(1, 16 if metre < 0.75 else 8)
            elif re.fullmatch(r"P:\s*[A-Z]\s*", line):
                start, in_second_ending = now, False
            continue
        music = re.sub(r'"[^"]*"|![^!]*!|\{[^}]*\}|%.*', "", line)
        for token in re.split(r"(::|:\|+:?|\|+:|\|\||\[\d|(?<=\|)\d|\|)", music):
            if token.startswith(":"):
                if not in_second_ending and now > start:
                    repeats.append((start, now - start))
                    now += (first_ending or now) - start
                start, first_ending, in_second_ending = now, None, False
            elif token in ("1", "[1"):
                first_ending = now
            elif token in ("2", "[2"):
                in_second_ending = True
            elif token.endswith("|:") or (token == "||" and in_second_ending):
                start, in_second_ending = now, False
            else:
                now += float(note_time(token, unit or Fraction(1, 8)) / metre)
    return repeats, now


def tunes() -> Iterator[tuple[str, int, str]]:
    """The name of each tune's MIDI file, its number and its ABC."""
    for book in sorted(DATA.glob("nottingham/abc/*.abc")):
        for number, tune in enumerate(re.split(r"(?m)^(?=X:)", book.read_text())[1:], 1):
            yield f"{book.stem}{number}", number, tune


def recovers(strains: list[dict[str, str]], written: list[Repeat], is_as_written: bool) -> bool:
    """Whether each written repeat is a pair of neighbours with one letter and the right length, in order.

    The place must be right too, within a bar for the pick-up, unless the MIDI file plays the parts in an order
    of its own and so has another length.
    """
    found, before = [], 0
    for one, other in pairwise(strains):
        if one["letter"] == other["letter"]:
            found.append((before, int(one["bars"])))
        before += int(one["bars"])
    remaining = iter(found)
    return all(
        any(
            abs(size - length) < 1 and (abs(place - start) <= 1 or not is_as_written)
            for place, size in remaining
        )
        for start, length in written
    )


def letters(scratch: Path) -> None:
    strains: dict[str, list[dict[str, str]]] = {}
    for row in run(scratch / "store", "form", "letters", "--strains", DATA / "nottingham/melody")[0]:
        strains.setdefault(row["song"], []).append(row)
    outcomes = []
    for name, number, tune in tunes():
        written, bars = written_repeats(tune)
        if written and name in strains:
            surplus = sum(int(strain["bars"]) for strain in strains[name]) - bars
            outcomes.append((number % 3 == 0, surplus, recovers(strains[name], written, abs(surplus) <= 1)))
    for share, results in {
        "all tunes with repeats": [found for _, _, found in outcomes],
        "those whose MIDI is not cut short": [found for _, surplus, found in outcomes if surplus >= -1],
        "those whose MIDI is as long as written": [
            found for _, surplus, found in outcomes if abs(surplus) <= 1
        ],
        "the same, outside development": [
            found for seen, surplus, found in outcomes if abs(surplus) <= 1 and not seen
        ],
    }.items():
        print(
            f"{share}: every repeat found in {sum(results)} of {len(results)}, {sum(results) / len(results):.1%}"
        )


if __name__ == "__main__":
    main(accuracy, speed, letters)
