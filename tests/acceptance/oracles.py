"""Independent readers, each reduced to the onsets and pitches of every part of a song."""

import hashlib
import pickle
import re
import subprocess
import tempfile
import warnings
from base64 import b64decode
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from io import BytesIO
from multiprocessing import get_context
from os import environ
from pathlib import Path

import mido
import music21
import verovio

Note = tuple[float, float, int]  # onset, end, pitch
Line = list[tuple[float, int]]  # onset, pitch
Oracle = Callable[[bytes], list[Line]]

warnings.simplefilter("ignore")
verovio.enableLog(verovio.LOG_OFF)


def top_line(notes: Iterable[Note]) -> Line:
    """The highest note at each onset, unless one as high is still sounding. A chord may be a little spread."""
    chords: list[list[Note]] = []
    for note in sorted(notes):
        if not chords or note[0] - chords[-1][-1][0] > 0.026:
            chords.append([])
        chords[-1].append(note)
    line: Line = []
    free_from = -1.0
    for chord in chords:
        onset, (_, end, pitch) = chord[0][0], max(chord, key=lambda note: note[2])
        if onset >= free_from - 0.05 or pitch > line[-1][1]:
            line.append((onset, pitch))
            free_from = end
    return line


def with_mido(data: bytes) -> list[Line]:
    file = mido.MidiFile(file=BytesIO(data), clip=True)
    lines = []
    for track in file.tracks:
        notes: list[Note] = []
        held: dict[int, list[float]] = {}
        now = 0.0
        for message in track:
            now += message.time / file.ticks_per_beat
            if message.type == "note_on" and message.velocity > 0:
                held.setdefault(message.note, []).append(now)
            elif message.type in ("note_on", "note_off") and held.get(message.note):
                notes.append((held[message.note].pop(0), now, message.note))
        lines.append(top_line(notes))
    return lines


def with_abc2midi(data: bytes) -> list[Line]:
    """abc2midi performs a tune, so it is first told to leave out swing, ornaments and spread chords."""
    lines = []
    for line in data.decode("latin-1").splitlines():
        if re.match(r"X:", line):
            lines += ["X:1", "%%MIDI ratio 3 1", "%%MIDI chordattack 0"]
        elif not re.match(r"[A-Za-z]:|%", line):
            plain = r'("[^"]*"|\[[A-Za-z]:[^]]*]|![^!| ]*!)|[~.HLMOPRSTuv]'
            lines.append(re.sub(plain, lambda found: found[1] or "", line).replace("!trill!", ""))
        elif not re.match(r"R:|%%MIDI", line):
            lines.append(line)
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "tune.abc"), Path(folder, "tune.mid")
        source.write_text("\n".join(lines) + "\n", encoding="latin-1")
        flags = ["-NGRA", "-NGUI", "-NFER", "-silent"]
        subprocess.run(
            ["abc2midi", source, *flags, "-o", target], capture_output=True, timeout=20, check=False
        )
        return with_mido(target.read_bytes())


def with_music21(data: bytes) -> list[Line]:
    text = data.decode("utf-8", errors="replace")
    if text.startswith("<"):
        score = music21.converter.parseData(text, format="musicxml")
    else:
        score = music21.converter.parseData(text[max(text.find("**"), 0) :], format="humdrum")
    lines = []
    for part in score.getElementsByClass(music21.stream.Part):
        if part.recurse().getElementsByClass("RepeatMark"):
            try:
                part = part.expandRepeats()
            except music21.Music21Exception:
                pass
        lines.append(top_line(tied_notes(part)))
    return lines


def tied_notes(part: music21.stream.Part) -> list[Note]:
    notes: list[Note] = []
    open_ties: dict[tuple[float, int], int] = {}
    for event in part.flatten().getElementsByClass(["Note", "Chord"]):
        onset, end = float(event.offset), float(event.offset + event.quarterLength)
        for head in getattr(event, "notes", [event]) if end > onset else []:
            index = open_ties.pop((round(onset, 3), head.pitch.midi), len(notes))
            notes[index : index + 1] = [
                (notes[index][0] if index < len(notes) else onset, end, head.pitch.midi)
            ]
            if head.tie and head.tie.type != "stop":
                open_ties[round(end, 3), head.pitch.midi] = index
    return notes


def with_verovio(data: bytes) -> list[Line]:
    """Verovio gives grace notes time, and unfolds repeat signs only if there is no list or editorial markup."""
    grace = r"<note [^>]*grace=[^>]*?(/>|[^/]>.*?</note>)"
    hindrances = r"<meiHead.*</meiHead>|<supplied[^>]*/>|<supplied.*?</supplied>|<expansion[^>]*>"
    text = re.sub(f"{grace}|{hindrances}", "", data.decode(errors="replace"), flags=re.DOTALL)
    # It crashes on a few files, which must not end the run.
    with ProcessPoolExecutor(1, get_context("fork")) as apart:
        return with_mido(apart.submit(verovio_midi, text).result())


def verovio_midi(text: str) -> bytes:
    toolkit = verovio.toolkit()
    toolkit.setOptions({"breaks": "none"})
    toolkit.loadData(text)
    return b64decode(toolkit.renderToMIDI())


def ask(oracle: Oracle, data: bytes) -> list[Line]:
    """What an oracle reads, or nothing if it fails. Answers are kept in $FOLKGRAPH_CACHE, if that is set."""
    folder = environ.get("FOLKGRAPH_CACHE")
    cached = Path(folder or "", f"{oracle.__name__}-{hashlib.sha1(data).hexdigest()}")
    if folder and cached.exists():
        kept: list[Line] = pickle.loads(cached.read_bytes())
        return kept
    try:
        lines = oracle(data)
    except Exception:  # noqa: BLE001 - each oracle fails in ways of its own
        lines = []
    if folder:
        cached.write_bytes(pickle.dumps(lines))
    return lines
