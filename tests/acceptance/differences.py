"""The examined reasons for which another reader may differ, each with a test that it is the whole reason.

A test rewrites a song so that the cause is gone, and the readers must then agree on every note. A rewrite
for a fault keeps the music, so the other reader must arrive at what folkgraph read from the original. A
rewrite for a policy removes what the policy is about, and both readers read the result.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass
class Bar:
    text: str
    opens: bool = False
    follows_double: bool = False
    closes: bool = False
    passes: set[int] = field(default_factory=set)


def numbers(text: str) -> set[int]:
    spans = re.findall(r"(\d+)(?:-(\d+))?", text)
    return {number for low, high in spans for number in range(int(low), int(high or low) + 1)}


def played(bars: list[Bar]) -> list[int]:
    """The order of bars as a player finds it, bar by bar: a second way to folkgraph's, which plans passages."""
    order: list[int] = []
    at, start, turn, first_length, done_until = 0, 0, 1, 0, 0
    while at < len(bars) and len(order) < 20_000:
        bar = bars[at]
        is_new = turn == 1 and (bar.opens or bar.follows_double and not bar.passes and not bars[start].opens)
        if is_new:
            start, done_until = at, 0
        if bar.passes and turn not in bar.passes:
            first_length = next((n for n, later in enumerate(bars[at:], 1) if later.closes), 1)
            at += first_length
            if at < len(bars) and not bars[at].passes:
                start, turn = at, 1
            continue
        if (
            bar.passes
            and 1 < turn == max(bar.passes)
            and 1 not in bar.passes
            and not leads_on(bars, at, turn)
        ):
            start, turn, done_until = min(at + first_length, len(bars) - 1), 1, at + first_length + 1
        order.append(at)
        in_ending = any(earlier.passes for earlier in bars[start : at + 1])
        if bar.closes and at >= done_until and (turn == 1 or in_ending):
            at, turn = start, turn + 1
            continue
        at += 1
        if bar.closes:
            start, turn = at, 1
    return order


def leads_on(bars: list[Bar], at: int, turn: int) -> bool:
    return turn + 1 in next((bar.passes for bar in bars[at + 1 :] if bar.passes), set())


def abc_written_out(text: str) -> str:
    text = re.sub(r"(?m)^V: *[2-9].*\n([^KV\n].*\n)*|^V:.*\n", "", text)  # only the first voice is kept
    key = re.search(r"(?m)^K:.*\n", text)
    if not key:
        return text
    body = re.sub(r'(?m)%.*|"[^"\n]*"|^[A-JN-Zw]:(?!\|).*|\\', "", text[key.end() :].split("\n\n")[0])
    body = re.sub(r"(?m)^([KLM]:.*)", r"[\1]", body).replace("\n", " ")
    body = re.sub(r"\[\|] *(?=:)", "", body).replace("[|]", "|")
    pieces = re.split(
        r"((?:\[?\|\]?|::|:(?= *\|)|(?<=\|):|(?<=\|) +:| +(?=\[?\|)|\[(?=\d))+)(\d[\d,-]*)?", body
    )
    bars, waiting = [], Bar("")
    for music, line, ending in zip(pieces[::3], [*pieces[1::3], ""], [*pieces[2::3], ""]):
        waiting.text += music
        if re.search(r"[A-Ga-gz]", re.sub(r"\[[KLM]:.*?]|![^!]*!", "", music)):
            bars.append(waiting)
            waiting = Bar("")
        sign = line.replace(" ", "")
        if sign.startswith(":") and bars:
            bars[-1].closes = True
        waiting.opens |= sign.rstrip("[").endswith(":")
        waiting.follows_double |= bool(re.search(r"\|\||\|]|\[\|", line))
        waiting.passes |= numbers(ending or "")
    return text[: key.end()] + "|\n".join(bars[index].text for index in played(bars)) + "|\n"


def kern_written_out(text: str) -> str:
    head, body, tail = re.split(r"(?m)(^\*\*[\s\S]*?)(?=^\*-)", text, maxsplit=1)
    if listed := re.search(r"(?m)^\*>?\[(.*?)]", body):
        start, *rest = re.split(r"(?m)^\*>([^[\t\n]+)(?:\t.*)?\n", body)
        sections = {name.strip(): music for name, music in zip(rest[::2], rest[1::2])}
        body = start + "".join(sections.get(name.strip(), "") for name in listed[1].split(","))
    else:
        start, *chunks = re.split(r"(?m)^(?=[=\d[({])", body, maxsplit=1)
        chunks = [chunk for chunk in re.split(r"(?m)^(?==)", "".join(chunks)) if chunk]
        lines = [chunk.split("\n")[0] for chunk in chunks]
        bars = [
            Bar(chunk, "|:" in line, closes=":|" in after)
            for chunk, line, after in zip(chunks, lines, [*lines[1:], ""])
        ]
        body = start + "".join(bars[index].text for index in played(bars))
    return head + re.sub(r"(?m)^=.*", lambda line: line[0].replace(":", ""), body) + tail


def mei_written_out(text: str) -> str:
    head, music = text.split("<music", 1)
    start, end = music.index("<measure"), music.rindex("</measure>") + len("</measure>")
    bars = []
    for between, measure in re.findall(r"(?s)(.*?)(<measure.*?</measure>)", music[start:end]):
        ending = re.search(r'<ending[^>]* n="([^"]*)', between)
        kept = "".join(re.findall(r"(?s)<scoreDef.*?</scoreDef>", between)) + measure
        bars.append(
            Bar(kept, "rptstart" in measure, False, "rptend" in measure, numbers(ending[1] if ending else ""))
        )
    run, last, written = 0, -1, []
    for index in played(bars):
        run, last = run + (index <= last), index
        written.append(re.sub(r'(xml:id="|id="#)', rf"\1r{run}", bars[index].text))
    before = re.sub(r"</?(section|ending)[^>]*>", "", music[:start])
    body = re.sub(r"rpt(start|end)", "single", "".join(written))
    return f"{head}<music{before}<section>{body}</section></score></mdiv></body></music></mei>"


def without_ties_into_endings(text: str) -> str:
    for first in re.findall(r'(?s)<ending.*?<note xml:id="([^"]+)"', text):
        text = re.sub(f'<tie [^>]*endid="#{first}"[^>]*>', "", text)
    return text


def removing(pattern: str, leaving: str = "") -> Callable[[str], str]:
    return lambda text: re.sub(pattern, leaving, text)


@dataclass
class Reason:
    suffix: str
    is_policy: bool
    wording: str
    rewrite: Callable[[str], str]


MISPLAYS = "agrees once the repeats are written out"
REASONS = [
    Reason(".abc", False, MISPLAYS, abc_written_out),
    Reason(".krn", False, MISPLAYS, kern_written_out),
    Reason(".mei", False, MISPLAYS, mei_written_out),
    Reason(
        ".abc",
        True,
        "abc2midi takes no D.C. or D.S.",
        removing(r'(?i)(["!])[^"!|\n]*(D\.? ?[CS]\b|capo)[^"!|\n]*\1'),
    ),
    Reason(".abc", True, "abc2midi reads any P: text as parts", removing(r"(?m)^P:.*\n")),
    Reason(
        ".abc",
        True,
        "abc2midi takes no +CE+ chords beside [CE]",
        removing(r"\+([A-Ga-g=^_][^+|\n]*)\+", r"[\1]"),
    ),
    Reason(".mei", True, "a tie leads into every ending", without_ties_into_endings),
    Reason(".mei", True, "verovio takes no D.C. or D.S. in words", removing(r"D\. ?[CS]\.|Da [Cc]apo")),
    Reason(
        ".mei",
        True,
        "in a unison the upper voice gives the rhythm",
        removing(r'(?s)<layer[^>]* n="[2-4]">.*?</layer>'),
    ),
    Reason(".xml", True, "cue notes are silent", removing("<cue/>")),
]
