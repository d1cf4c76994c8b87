"""Measures relabelling on real collections, and times its evaluation beside scikit-learn.

    FOLKGRAPH_DATA=DIR python benches/classify.py [podillia] [methods] [few] [audit] [others] [speed]

Accuracies are five-fold, and given as "stratified / variants kept together".
"""

import csv
import random
import re
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from measure import DATA, Row, main, music21_corpus, run

THREE, TEN = ("--largest", "3"), ("--min-songs", "30")
MELODY = ("--evidence", "melody")
SEEDS = range(1, 6)
NUMBERS = count()


def catalogue() -> list[Row]:
    with open(DATA / "podillia/catalogue.csv") as file:
        return [{**row, "file": str(DATA / "podillia" / row["file"])} for row in csv.DictReader(file)]


def ten_genres() -> list[Row]:
    sizes = Counter(row["genre"] for row in catalogue())
    return [row for row in catalogue() if sizes[row["genre"]] >= 30]


def store_of(scratch: Path, rows: list[Row], genres: dict[str, str] | None = None) -> Path:
    """A new store of Podillia songs, some of them with other genres than their own."""
    store = scratch / f"store{next(NUMBERS)}"
    with open(scratch / "podillia.csv", "w") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows({**row, "genre": (genres or {}).get(row["id"], row["genre"])} for row in rows)
    run(store, "import", scratch / "podillia.csv")
    return store


def evaluate(store: Path, *options: str, seeds: Sequence[int] = (1,)) -> Callable[[str], str]:
    """Gives any measure of a cross-validation, as the mean over some seeds."""
    values: dict[tuple[str, str], list[float]] = defaultdict(list)
    for seed in seeds:
        for row in run(store, "evaluate", "genre", "--seed", str(seed), *options)[0]:
            if not row["label"]:
                values[row["measure"], row["folds"]].append(float(row["value"]))
    return lambda name: " / ".join(
        f"{statistics.mean(values[name, k]):.3f}" for k in ["stratified", "grouped"]
    )


def podillia(scratch: Path) -> None:
    store = store_of(scratch, catalogue())
    measures = ["accuracy", "macro_f1", "calibration_error", "confident_accuracy", "majority_baseline"]
    print("| Task |", " | ".join(measures), "|")
    for genres, classes in [("3 genres", THREE), ("10 genres", TEN)]:
        for name, evidence in [("melody", MELODY), ("melody and words", ())]:
            figure = evaluate(store, *classes, *evidence, seeds=SEEDS[:3])
            print(f"| {genres}, {name} |", " | ".join(map(figure, measures)), "|", flush=True)


def compare(name: str, store: Path, *options: str) -> None:
    choices = [("--method", method) for method in ["rules", "svm", "viewpoints"]] + [MELODY, ()]
    figures = [evaluate(store, *options, *choice) for choice in choices]
    cells = [figures[0]("songs").split(".")[0], figures[0]("majority_baseline")[:5]]
    print(f"| {name} |", " | ".join(cells + [figure("accuracy") for figure in figures]), "|", flush=True)


def methods(scratch: Path) -> None:
    store = store_of(scratch, catalogue())
    print(
        "| Collection | Songs | Majority | Rules | SVM | Viewpoints | Default, melody | Default, with words |"
    )
    compare("Podillia, 3 genres", store, *THREE)
    compare("Podillia, 10 genres", store, *TEN)


def others(scratch: Path) -> None:
    for name, source, options, classes in [
        ("Densmore", DATA / "densmore", ["--column", "genre=SUPERFUNCTION"], TEN),
        ("O'Neill", music21_corpus("oneills1850"), [], TEN),
        ("Essen", music21_corpus("essenFolksong"), [], ("--largest", "10")),
    ]:
        # One Densmore file is malformed, and the import says so.
        run(scratch / name, "import", source, *options, check=False)
        compare(name, scratch / name, *classes)


def few(scratch: Path) -> None:
    rows, results = ten_genres(), []
    truth = {row["id"]: row["genre"] for row in rows}
    for seed in SEEDS:
        hidden = random.Random(seed).sample(list(truth), len(rows) * 9 // 10)
        suggested = run(store_of(scratch, rows, dict.fromkeys(hidden, "")), "suggest", "genre")[0]
        first = {row["song"]: row for row in reversed(suggested)}
        right = {song: first[song]["label"] == truth[song] for song in hidden}
        sure = [right[song] for song in hidden if float(first[song]["probability"]) >= 0.9]
        results.append((statistics.mean(right.values()), statistics.mean(sure)))
    accuracies, sureness = zip(*results, strict=True)
    print(f"A tenth labelled: {spread(accuracies)}; right at 0.9 or more: {spread(sureness)}")


def audit(scratch: Path) -> None:
    rows, shares = ten_genres(), []
    genres = sorted({row["genre"] for row in rows})
    for seed in SEEDS:
        chance = random.Random(seed)
        wrong = {
            row["id"]: chance.choice([g for g in genres if g != row["genre"]])
            for row in chance.sample(rows, 90)
        }
        doubts = run(store_of(scratch, rows, wrong), "audit", "genre", "--top", "90")[0]
        shares.append(sum(row["song"] in wrong for row in doubts) / 90)
    print(f"Of 90 changed labels, in the top 90: {spread(shares)}")


def spread(values: Sequence[float]) -> str:
    return f"{statistics.mean(values):.3f} (from {min(values):.3f} to {max(values):.3f})"


def runs(items: Sequence[Hashable], shortest: int, longest: int) -> list[Hashable]:
    return [
        tuple(items[at : at + n]) for n in range(shortest, longest + 1) for at in range(len(items) - n + 1)
    ]


def views(notes: list[Row], title: str, lyrics: str) -> list[list[Hashable]]:
    """The tokens of the default method's views of pitch, length and words."""
    pitch, length = [int(note["pitch"]) for note in notes], [float(note["duration"]) for note in notes]
    interval = [b - a for a, b in zip(pitch[:1] + pitch, pitch, strict=False)]
    ratio = [b / a for a, b in zip(length[:1] + length, length, strict=False)]
    contour, final = [(step > 0) - (step < 0) for step in interval], [each - pitch[-1] for each in pitch]
    step = [sign * (1 + (abs(size) > 2)) for sign, size in zip(contour, interval, strict=True)]
    change = [(each > 1) - (each < 1) for each in ratio]
    words = re.findall(r"[^\W\d_]+", f"{title} {lyrics}".lower())
    single: list[tuple[Sequence[Hashable], int]]
    single = [(pitch, 4), (interval, 4), (step, 5), (final, 3), (length, 6), (change, 6)]
    linked = [(interval, ratio, 3), (contour, length, 3), (final, length, 2)]
    return [
        *(runs(items, 1, longest) for items, longest in single),
        *(runs(list(zip(a, b, strict=True)), 1, longest) for a, b, longest in linked),
        runs(f" {title.lower()} ", 3, 5),
        runs(f" {' '.join(words)} ", 3, 5),
        runs(words, 1, 2),
    ]


def scikit_learn(bags: list[list[list[Hashable]]], labels: list[str], folds: list[str]) -> float:
    """The accuracy of a stack of ridge regressions, one for each view, on given folds."""
    import numpy as np
    from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
    from sklearn.linear_model import LogisticRegression, RidgeClassifier
    from sklearn.model_selection import PredefinedSplit, cross_val_predict

    counts = [
        CountVectorizer(analyzer=list, min_df=2).fit_transform(view) for view in zip(*bags, strict=True)
    ]
    y, right = np.array(labels), 0
    for train, test in PredefinedSplit([int(fold) for fold in folds]).split():
        inner: list[Any] = []
        outer: list[Any] = []
        for view in counts:
            x = TfidfTransformer(sublinear_tf=True).fit(view[train]).transform(view)
            ridge = RidgeClassifier(solver="sparse_cg", tol=1e-2)
            inner.append(cross_val_predict(ridge, x[train], y[train], method="decision_function", n_jobs=-1))
            outer.append(ridge.fit(x[train], y[train]).decision_function(x[test]))
        blend = LogisticRegression(max_iter=500).fit(np.hstack(inner), y[train])
        right += int((blend.predict(np.hstack(outer)) == y[test]).sum())
    return right / len(y)


def speed(scratch: Path) -> None:
    rows = catalogue()
    store = store_of(scratch, rows, {row["id"]: "" for row in random.Random(1).sample(rows, len(rows) // 5)})
    for command in ["suggest", "audit"]:
        print(f"{command} genre, a fifth unlabelled: {run(store, command, 'genre')[1]:.1f} s")

    store = store_of(scratch, rows)
    predictions, ours = run(store, "evaluate", "genre", *TEN, "--predictions")
    notes = defaultdict(list)
    for note in run(store, "notes", scratch / "podillia.csv")[0]:
        notes[note["song"]].append(note)
    query = "SELECT * { ?s dcterms:identifier ?id ; dcterms:title ?title OPTIONAL { ?s fg:lyrics ?lyrics } }"
    texts = {row["id"]: (row["title"], row["lyrics"]) for row in run(store, "query", "-e", query)[0]}

    tested = [row for row in predictions if row["folds"] == "stratified"]
    start = time.perf_counter()
    bags = [views(notes[row["song"]], *texts[row["song"]]) for row in tested]
    theirs = scikit_learn(bags, [row["label"] for row in tested], [row["fold"] for row in tested])
    seconds = time.perf_counter() - start
    accuracy = statistics.mean(row["label"] == row["predicted"] for row in tested)
    print(f"evaluate, both kinds of fold, every view: {ours:.1f} s, accuracy {accuracy:.3f}")
    print(f"scikit-learn, stratified folds only, twelve of the views: {seconds:.1f} s, accuracy {theirs:.3f}")
    print(f"  {seconds / ours:.1f} times as long for that part of the work")


if __name__ == "__main__":
    main(podillia, methods, others, few, audit, speed)
