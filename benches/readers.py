"""Times folkgraph's melody readers beside music21, verovio, abc2midi and symusic.

    cargo build --release --bins --example read_speed
    FOLKGRAPH_DATA=DIR python benches/readers.py [--no-import]

"Reading" is on one thread, as the peers are, from the file to the melody as played. "Import" is the whole
command into a new store. The slow peers get an even sample of the files, and only those that they could read
count. Every figure is the best of three runs in tunes a second; music21 runs once.
"""

import re
import subprocess
import sys
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import count
from multiprocessing import get_context
from pathlib import Path

import music21
import symusic
import verovio
from measure import DATA, FOLKGRAPH, seconds

RELEASE = Path(__file__).parents[1] / "target/release"
SAMPLE = 60
COLLECTIONS = [
    ("MusicXML", DATA / "podillia/scores", "*.xml"),
    ("kern", DATA / "densmore", "*.krn"),
    ("MEI", DATA / "digifolk", "*.mei"),
    ("MIDI", DATA / "ceol-rince", "*.mid"),
    ("ABC", DATA / "nottingham/abc", "*.abc"),
]

warnings.simplefilter("ignore")
verovio.enableLog(verovio.LOG_OFF)


def reading(files: list[Path]) -> tuple[int, float]:
    """The number of tunes, and the seconds in which folkgraph reads them."""
    runs = [subprocess.check_output([RELEASE / "examples/read_speed", *files]).split() for _ in range(3)]
    return int(runs[0][0]), min(float(run[1]) for run in runs)


def importing(folder: Path) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        store = Path(scratch, "store")
        command = [FOLKGRAPH, "--store", str(store), "import", str(folder)]
        # Densmore has a damaged file, so the status says nothing; the store does.
        taken = seconds(lambda: subprocess.run(command, capture_output=True, check=False))
        if not store.exists():
            sys.exit(f"{' '.join(command)} made no store")
        return taken


def music21_rate(files: list[Path]) -> float:
    tunes, total = 0, 0.0
    for file in files:
        start = time.perf_counter()
        try:
            if file.suffix == ".mei":
                # music21 fails on a syllable that is a whole word, which every file here has.
                parsed = music21.converter.parseData(
                    file.read_text().replace(' wordpos="s"', ""), format="mei"
                )
            else:
                parsed = music21.converter.parse(file, forceSource=True, storePickle=False)
        except Exception:  # noqa: BLE001, S112 - a file that it cannot read does not count against it
            continue
        total += time.perf_counter() - start
        tunes += len(parsed.scores) if isinstance(parsed, music21.stream.Opus) else 1
    return tunes / total


def verovio_seconds(file: Path) -> float | None:
    toolkit = verovio.toolkit()
    toolkit.setOptions({"breaks": "none"})
    return (
        min(seconds(lambda: toolkit.loadFile(str(file))) for _ in range(3))
        if toolkit.loadFile(str(file))
        else None
    )


def verovio_rate(files: list[Path]) -> float:
    """Loading without layout. Each file has a process of its own, since some crash it."""
    times = []
    for file in files:
        with ProcessPoolExecutor(1, get_context("fork")) as apart:
            try:
                times.append(apart.submit(verovio_seconds, file).result())
            except BrokenProcessPool:
                continue
    loaded = [taken for taken in times if taken is not None]
    return len(loaded) / sum(loaded)


def abc2midi_seconds(files: list[Path], *flags: str) -> float:
    """All the books as one, in memory where there is /dev/shm, so that neither starting up nor the disk counts."""
    numbers = count(1)
    text = re.sub(rb"(?m)^X:.*", lambda _: b"X:%d" % next(numbers), b"\n\n".join(map(Path.read_bytes, files)))
    with tempfile.TemporaryDirectory(dir="/dev/shm" if Path("/dev/shm").is_dir() else None) as folder:
        book = Path(folder, "book.abc")
        book.write_bytes(text)
        command = ["abc2midi", str(book), *flags, "-silent", "-NGUI"]
        return min(
            seconds(lambda: subprocess.run(command, cwd=folder, capture_output=True, check=True))
            for _ in range(3)
        )


def peer(name: str, files: list[Path], sample: list[Path], tunes: int) -> tuple[str, float]:
    if name == "ABC":
        checking = tunes / abc2midi_seconds(files, "-c")
        return f"abc2midi ({checking:.0f} if it only checks)", tunes / abc2midi_seconds(files)
    if name == "MIDI":
        return "symusic", tunes / min(
            seconds(lambda: [symusic.Score(str(file)) for file in files]) for _ in range(3)
        )
    return "verovio", verovio_rate(sample)


def row(name: str, folder: Path, pattern: str) -> str:
    files = sorted(folder.rglob(pattern))
    sample = files[:1] if name == "ABC" else files[:: len(files) // SAMPLE]
    tunes, taken = reading(files)
    other, rate = peer(name, files, sample, tunes)
    cells = f"| {name} | {tunes} | {tunes / taken:.0f} | {other} {rate:.0f} | {tunes / taken / rate:.1f} |"
    if "--no-import" in sys.argv:
        return cells
    imported, parsed = tunes / min(importing(folder) for _ in range(3)), music21_rate(sample)
    return f"{cells} {imported:.0f} | {parsed:.1f} | {imported / parsed:.0f} |"


if __name__ == "__main__":
    print(
        "| Format | Tunes | Reading | Peer | Ratio | Import | music21 | Ratio |\n|---|--:|--:|--:|--:|--:|--:|--:|"
    )
    for collection in COLLECTIONS:
        print(row(*collection), flush=True)
