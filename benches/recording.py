"""Measures folkgraph on recordings, beside Praat, SwiftF0 and kernel change points.

    FOLKGRAPH_DATA=DIR python benches/recording.py [pitch notes segment modes encoder ornaments memory]

`segment` needs Debian's wesnoth-1.16-music, singularity-music and drascula-music unpacked below DIR/music, or
below $FOLKGRAPH_MUSIC. Times are CPU times; folkgraph's include starting, decoding and writing.
"""

import csv
import resource
import subprocess
import time
from collections.abc import Iterator
from functools import cache
from os import environ, wait4
from pathlib import Path
from typing import Any

import mir_eval
import numpy as np
import parselmouth
import ruptures
import soundfile
from measure import DATA, FOLKGRAPH, Row, main, run
from numpy.typing import NDArray
from scipy import fft, ndimage, signal
from swift_f0 import SwiftF0

Array = NDArray[Any]
MUSIC = Path(environ.get("FOLKGRAPH_MUSIC", DATA / "music"))
RATE = 22050
STREAMS = 20
# Settings were chosen on these singers, on every third Debian track, on every second Galician tune and on
# every second makam contour, each counted from the first.
DEVELOPMENT_SINGERS = {"amy", "ariel", "davidson", "geniusturtle", "Kenshin", "tammy"}


def rows_of(*arguments: object) -> list[Row]:
    return run(None, *arguments)[0]


def columns(rows: list[dict[str, str]], *names: str) -> Array:
    return np.array([[float(row[name]) for name in names] for row in rows])


def children_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def pitch(scratch: Path) -> None:
    swift = SwiftF0(threads=1, spin=False)

    def by_folkgraph(path: Path) -> Array:
        return columns(rows_of("pitch", path), "time", "frequency")

    def by_praat(path: Path) -> Array:
        found = parselmouth.Sound(str(path)).to_pitch(0.01, 65, 1000)
        return np.column_stack([found.xs(), found.selected_array["frequency"]])

    def by_swift(path: Path) -> Array:
        found = swift.detect_file(path)
        return np.column_stack([found.timestamps, found.pitch_hz * (found.confidence >= 0.5)])

    clean = sorted((DATA / "singing/audio").glob("*.flac"))
    truths = [np.loadtxt(DATA / f"singing/f0/{path.stem}.csv", delimiter=",", skiprows=1) for path in clean]
    held = [path.stem.split("_")[0] not in DEVELOPMENT_SINGERS for path in clean]
    seconds, random = sum(soundfile.info(path).duration for path in clean), np.random.default_rng(0)
    for path in clean:
        samples, rate = soundfile.read(path)
        noise = random.normal(0, samples.std() / np.sqrt(10), len(samples))
        soundfile.write(scratch / path.name, (samples + noise) / 2, rate)

    def accuracy(truth: Array, found: Array) -> tuple[float, float]:
        frames = mir_eval.melody.to_cent_voicing(*truth.T, *found.T)
        return mir_eval.melody.raw_pitch_accuracy(*frames), mir_eval.melody.overall_accuracy(*frames)

    print("tracker    sound  raw, overall: held-out singers | all | all, reference 10 ms later | ms a second")
    for name, tracker in ("folkgraph", by_folkgraph), ("Praat", by_praat), ("SwiftF0", by_swift):
        clock = children_time if name == "folkgraph" else time.process_time
        for sound, paths in ("clean", clean), ("10 dB", [scratch / path.name for path in clean]):
            start = clock()
            tracks = [tracker(path) for path in paths]
            cost = 1000 * (clock() - start) / seconds
            scores = np.array([accuracy(*pair) for pair in zip(truths, tracks)])
            later = np.array([accuracy(truth + [0.01, 0], found) for truth, found in zip(truths, tracks)])
            means = ("{:.3f} {:.3f}".format(*part.mean(0)) for part in (scores[held], scores, later))
            print(f"{name:10} {sound} ", *means, f"{cost:.2f}", sep=" | ")


def notes(_: Path) -> None:
    def annotated(name: str) -> tuple[Array, Array]:
        onset, hertz, length = np.loadtxt(DATA / f"vocadito/vocadito_1_notes{name}.csv", delimiter=",").T
        return np.column_stack([onset, onset + length]), hertz

    found = columns(rows_of("transcribe", DATA / "vocadito/vocadito_1.flac"), "start", "end", "pitch")
    sets = {"A1": annotated("A1"), "A2": annotated("A2")}
    sets["folkgraph"] = found[:, :2], mir_eval.util.midi_to_hz(found[:, 2])
    for one, other in ("A1", "A2"), ("A1", "folkgraph"), ("A2", "folkgraph"):
        scores = mir_eval.transcription.precision_recall_f1_overlap(
            *sets[one], *sets[other], offset_ratio=None
        )
        print(f"{other} against {one}: onset and pitch F {scores[2]:.3f}")


@cache
def opening(path: Path) -> Array:
    """Up to 150 s of a track, without the silence at its ends."""
    command = ["ffmpeg", "-v", "error", "-i", str(path), "-t", "150", "-ac", "1", "-ar", str(RATE)]
    samples = np.frombuffer(subprocess.check_output([*command, "-f", "f32le", "-"]), np.float32)
    loud = np.flatnonzero(abs(samples) > abs(samples).max() / 20)
    return samples[loud[0] : loud[-1]]


def stream(tracks: list[Path], join: str, random: np.random.Generator) -> tuple[Array, Array]:
    """Six excerpts of 15 to 60 s at one loudness, and the start and end of each."""
    usable = [track for track in tracks if len(opening(track)) >= 15 * RATE]
    sound, spans, start = np.zeros(400 * RATE, np.float32), [], 0
    for index in random.permutation(len(usable))[:6]:
        whole = opening(usable[index])
        length = min(len(whole), int(random.integers(15 * RATE, 60 * RATE)))
        part = whole[random.integers(len(whole) - length + 1) :][:length]
        from_edge = np.minimum(np.arange(length), np.arange(length)[::-1])
        fade = np.sqrt(np.minimum(from_edge / (2 * RATE), 1)) if join == "fade" else 1
        sound[start : start + length] += 0.08 / part.std() * part * fade
        spans.append((start, start + length))
        start += length + {"cut": 0, "fade": -2 * RATE, "pause": int(random.integers(RATE, 6 * RATE))}[join]
    sound = sound[: spans[-1][1]]
    if join == "pause":
        sound += 0.008 * random.standard_normal(len(sound), np.float32)
    return sound.clip(-1, 1), np.array(spans) / RATE


def boundaries(spans: Array) -> Array:
    return np.asarray((spans[:-1, 1] + spans[1:, 0]) / 2)


def f_measure(truths: list[Array], found: list[Array]) -> float:
    hits = sum(len(mir_eval.util.match_events(*pair, 3.0)) for pair in zip(truths, found))
    return 2 * hits / sum(map(len, truths + found))


def change_points(sound: Array, penalties: list[float]) -> Iterator[Array]:
    """The boundaries that a kernel method finds in standardised MFCC and chroma, for each penalty."""
    hertz, _, spectra = signal.spectrogram(sound, RATE, "hann", nperseg=2205, noverlap=0)
    edges = np.geomspace(700, 700 + RATE / 2, 42) - 700
    mel = np.array([np.interp(hertz, edges[band : band + 3], [0, 1, 0]) for band in range(40)], np.float32)
    cepstra = fft.dct(np.log(mel @ spectra + 1e-12), axis=0)[1:20]
    classes = np.round(12 * np.log2(hertz[10:400] / 440)) % 12
    chroma = np.array([spectra[10:400][classes == one].sum(0) for one in range(12)])
    features = ndimage.uniform_filter1d(np.vstack([cepstra, chroma / (chroma.max(0) + 1e-12)]), 5)[:, 2::5].T
    search = ruptures.KernelCPD("rbf", min_size=20).fit((features - features.mean(0)) / features.std(0))
    return (np.array(search.predict(pen=penalty)[:-1]) / 2 for penalty in penalties)


def segment(scratch: Path) -> None:
    debian = sorted((path for path in MUSIC.rglob("*.ogg") if not path.is_symlink()), key=str)
    galician = sorted((DATA / "galician-audio").glob("*.ogg"))
    tunes = sorted({path.name.split("_")[1] for path in galician})[1::2]
    debian = [path for index, path in enumerate(debian) if index % 3]
    galician = [path for path in galician if path.name.split("_")[1] in tunes]
    sets = [("Debian", debian, "cut"), ("Debian", debian, "fade")]
    sets += [("Galician", galician, "cut"), ("Galician", galician, "pause")]
    tape, example, table = scratch / "tape.wav", scratch / "example.wav", scratch / "example.csv"
    print("held-out tracks  F: default | HMM | change points at their best penalty | times real time")
    for name, tracks, join in sets:
        random = np.random.default_rng(0)
        sound, spans = stream(tracks, join, random)
        soundfile.write(example, sound, RATE)
        np.savetxt(table, spans, delimiter=",")
        truths, ours, hmm, kernel, seconds, cost = [], [], [], [], 0.0, 0.0
        for _ in range(STREAMS):
            sound, spans = stream(tracks, join, random)
            soundfile.write(tape, sound, RATE)
            truths.append(boundaries(spans))
            start = children_time()
            ours.append(boundaries(columns(rows_of("segment", tape), "start", "end")))
            seconds, cost = seconds + spans[-1, 1], cost + children_time() - start
            hmm.append(
                boundaries(columns(rows_of("segment", tape, "--train", example, table), "start", "end"))
            )
            kernel.append(list(change_points(sound, [2, 3, 4, 5, 6, 8])))
        best = max(f_measure(truths, list(found)) for found in zip(*kernel))
        scores = (f"{score:.3f}" for score in (f_measure(truths, ours), f_measure(truths, hmm), best))
        print(f"{name:8} {join:5}", *scores, f"{seconds / cost:.0f}", sep=" | ")


def imported(scratch: Path, name: str, rows: list[dict[str, str]]) -> Path:
    """A store of the songs in some catalogue rows."""
    with open(scratch / f"{name}.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    rows_of("--store", scratch / name, "import", scratch / f"{name}.csv")
    return scratch / name


def makam() -> list[dict[str, str]]:
    with open(DATA / "makam/catalogue.csv", newline="") as file:
        return [row | {"file": str(DATA.resolve() / "makam" / row["file"])} for row in csv.DictReader(file)]


def show_table(title: str, store: Path) -> None:
    rows = rows_of("--store", store, "encoder", "evaluate")
    print(f"{title:22}", *list(rows[0])[1:])
    for name, *figures in (row.values() for row in rows):
        print(f"  {name:22}", *(f"{float(figure):.3f}" for figure in figures))


def train(store: Path, *options: object) -> None:
    start = children_time()
    rows_of("--store", store, "encoder", "train", *options)
    print("trained", *options, f"in {children_time() - start:.0f} CPU s")


def modes(scratch: Path) -> None:
    for share, rows in ("all", makam()), ("held-out half", makam()[1::2]):
        show_table(f"{share}, tonic given", imported(scratch, f"{share} given", rows))
        store = imported(scratch, f"{share} found", [row | {"tonic": ""} for row in rows])
        show_table(f"{share}, tonic found", store)
        query = "SELECT ?id ?tonic { [] dcterms:identifier ?id; fg:segment/fg:estimatedTonic ?tonic }"
        found = {row["id"]: float(row["tonic"]) for row in rows_of("--store", store, "query", "-e", query)}
        octaves = np.log2([found[row["id"]] / float(row["tonic"]) for row in rows])
        print(
            f"  tonics within 25 cents, in any octave: {np.mean(abs(octaves - octaves.round()) <= 1 / 48):.3f}"
        )


def encoder(scratch: Path) -> None:
    store = imported(scratch, "makam", makam())
    train(store)
    train(store, "--recipe", "paper", "--steps", 200)
    show_table("all, tonic given", store)


def ornamented(rate: float, rises: bool, random: np.random.Generator) -> Array:
    """A minute in cents on one pentatonic scale. Each note has a vibrato, and a slide from or to below."""
    parts = []
    for degree in [*random.choice([0, 200, 500, 700, 900], 45), 0]:
        times = np.arange(0, random.uniform(0.9, 1.7), 0.05)
        note = degree + 45 * np.sin(2 * np.pi * (rate * random.uniform(0.9, 1.1) * times + random.random()))
        parts.append((note - 150 * np.exp(-times / 0.12))[:: 1 if rises else -1])
    cents = np.concatenate(parts)
    return np.asarray(cents + random.normal(0, 5, len(cents)))


def ornaments(scratch: Path) -> None:
    """Synthetic classes whose histograms are alike by construction: only speed and direction differ."""
    random, rows = np.random.default_rng(0), []
    for song in range(120):
        rate, rises, tonic = [3.0, 6.5][song % 2], song % 4 < 2, random.uniform(150, 300)
        hertz = tonic * 2 ** (ornamented(rate, rises, random) / 1200)
        np.savetxt(scratch / f"{song}.f0.csv", np.column_stack([np.arange(len(hertz)) / 20, hertz]), "%.3f")
        rows.append({"file": f"{song}.f0.csv", "mode": f"class {song % 4}", "tonic": f"{tonic:.2f}"})
    store = imported(scratch, "ornaments", rows)
    train(store, "--steps", 200)
    show_table("synthetic ornaments", store)


def memory(scratch: Path) -> None:
    """The peak memory of importing three hours of the Galician tunes, which cuts, tracks and transcribes."""
    tunes = sorted((DATA / "galician-audio").glob("*.ogg"))
    with soundfile.SoundFile(scratch / "tape.wav", "w", RATE, 1) as tape:
        while tape.frames < 3 * 3600 * RATE:
            tape.write(soundfile.read(tunes[0])[0])
            tunes = tunes[1:] + tunes[:1]
    child = subprocess.Popen([FOLKGRAPH, "--store", scratch / "store", "import", scratch / "tape.wav"])
    usage = wait4(child.pid, 0)[2]
    print(f"three hours: {usage.ru_maxrss / 1024:.0f} MB, {usage.ru_utime + usage.ru_stime:.0f} CPU s")


if __name__ == "__main__":
    # Memory goes first, since a child's peak counts that of this process when it forks.
    main(memory, pitch, notes, segment, modes, encoder, ornaments)
