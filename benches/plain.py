"""The pattern search written plainly in Python with SciPy: the peer and the oracle of the miner."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from scipy.stats import hypergeom

Pattern = tuple[int, ...]
Label = tuple[str, ...]
# By class and pattern: the songs in the class with it, in the class, elsewhere with it, and elsewhere; and p.
Found = dict[tuple[Label, Pattern], tuple[int, int, int, int, float]]

MIN_SUPPORT, MIN_LIFT, MAX_LENGTH = 5, 3, 32


def frequent(melodies: Sequence[Sequence[int]]) -> dict[Pattern, set[int]]:
    """The interval patterns that enough melodies hold, shortest first, with those melodies."""
    songs = [[b - a for a, b in pairwise(pitches)] for pitches in melodies]
    found: dict[Pattern, set[int]] = {}
    starts = [(song, at) for song, steps in enumerate(songs) for at in range(len(steps))]
    for length in range(1, MAX_LENGTH + 1):
        places = defaultdict(list)
        for song, at in starts:
            if at + length <= len(songs[song]):
                places[tuple(songs[song][at : at + length])].append((song, at))
        level = {pattern: {song for song, _ in where} for pattern, where in places.items()}
        found |= {pattern: holders for pattern, holders in level.items() if len(holders) >= MIN_SUPPORT}
        starts = [place for pattern, where in places.items() if pattern in found for place in where]
    return found


def distinctive(holders: dict[Pattern, set[int]], labels: Sequence[set[Label]], anti: bool = False) -> Found:
    """The maximally general distinctive patterns, or antipatterns, of every class."""
    implied = [{label[:depth] for label in own for depth in range(1, len(label) + 1)} for own in labels]
    found: Found = {}
    for name, size in Counter(name for own in implied for name in own).items():
        if size < MIN_SUPPORT and not anti:
            continue
        inside = {song for song, own in enumerate(implied) if name in own}
        outside = {song for song, own in enumerate(labels) if song not in inside and settles(own, name)}
        spoken_for = set()
        for pattern, songs in holders.items():
            if pattern[1:] in spoken_for or pattern[:-1] in spoken_for:
                spoken_for.add(pattern)
                continue
            ours, theirs = (outside, inside) if anti else (inside, outside)
            here = len(songs & ours)
            if here < MIN_SUPPORT or not theirs:
                continue
            there = len(songs & theirs)
            if here * len(theirs) >= MIN_LIFT * there * len(ours):
                spoken_for.add(pattern)
                p = hypergeom.sf(here - 1, len(ours) + len(theirs), len(ours), here + there)
                counts = (there, here) if anti else (here, there)
                found[name, pattern] = (counts[0], len(inside), counts[1], len(outside), float(p))
    return found


def settles(labels: Iterable[Label], name: Label) -> bool:
    """Whether a song's most specific labels say that it is, or is not, in a class."""
    specific = [
        one for one in labels if not any(other != one and other[: len(one)] == one for other in labels)
    ]
    return bool(specific) and not any(name[: len(label)] == label for label in specific)
