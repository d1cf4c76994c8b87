"""Times the commands that use a store, and each kind of request that reads, on a small real archive and large synthetic ones.

    FOLKGRAPH_DATA=DIR python benches/commands.py [podillia] [songs-20000] [songs-200000]

A command is a whole process. Each time is the median of up to five runs, as many as fit in two seconds. The
commands on audio and charts are in recording.py and form.py.
"""

import shutil
import statistics
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from urllib.parse import quote, urlsplit

import servers
from measure import DATA, main, run, seconds, timed

# A command, given which run of it this is.
Command = Callable[[int], list[object]]


def median(measure: Callable[[int], tuple[float, float]]) -> tuple[float, float]:
    runs = [measure(0)]
    while len(runs) < 5 and sum(taken for taken, _ in runs) < 2:
        runs.append(measure(len(runs)))
    return statistics.median(taken for taken, _ in runs), max(peak for _, peak in runs)


def values(store: Path, pattern: str, most: int = 1) -> list[str]:
    return [
        row["x"] for row in run(store, "query", "-e", f"SELECT DISTINCT ?x {{ {pattern} }} LIMIT {most}")[0]
    ]


def commands(store: Path, scratch: Path, catalogue: Path) -> Iterator[tuple[str, Command]]:
    songs = values(store, "?song fg:melody ?melody ; fg:genre ?genre ; dcterms:identifier ?x", 20)
    genre, place = (values(store, f"?song fg:annotated{kind}/fg:path ?x")[0] for kind in ("Genre", "Place"))
    plain: list[list[object]] = [
        ["stats"],
        ["config"],
        ["labels", "list", "place"],
        ["query", "song", songs[0]],
        ["query", "distinctive-patterns"],
        ["query", "songs-of-genre", genre],
        ["search", "-3 +1 -3 +2 +2 +5"],
        ["similar", songs[0]],
        ["locate", "[-4,+2,+2]"],
        ["review", "list"],
        ["mine", "associations"],
        ["mine", "patterns"],
        ["mine", "antipatterns"],
        ["mine", "pairs"],
        ["concept", f"genre={genre}", f"place={place}"],
        ["families"],
        ["duplicates"],
        ["suggest", "genre"],
        ["audit", "genre"],
        ["evaluate", "genre"],
        ["notes", catalogue],
        ["export"],
        ["check"],
    ]
    for command in plain:
        words = 2 if command[0] in ("labels", "query", "review", "mine") else 1
        yield " ".join(map(str, command[:words])), partial(lambda fixed, _: fixed, command)
    waiting = values(store, "[] fg:suggests fg:annotatedGenre ; fg:song/dcterms:identifier ?x", 10)
    yield "review accept", lambda n: ["review", "accept", "genre", waiting[n]]
    yield "review reject", lambda n: ["review", "reject", "genre", waiting[-1 - n]]
    yield "review undo", lambda n: ["review", "undo", "genre", waiting[n]]
    yield "review export", lambda n: ["review", "export", scratch / f"sheet-{n}.csv"]
    yield "review import", lambda _: ["review", "import", scratch / "sheet-0.csv"]
    yield "set", lambda n: ["set", songs[n], "genre", "Another"]
    yield "update", lambda n: ["update", "-e", f"INSERT DATA {{ <urn:note> rdfs:comment {n} }}"]
    yield "labels rename", lambda n: ["labels", "rename", "genre", "Another" + n * "s", "Anothers" + n * "s"]
    yield "labels move", lambda n: ["labels", "move", "place", place.split(" > ")[-1], f"Region {n}"]
    yield "remove", lambda n: ["remove", songs[10 + n]]
    yield "backup", lambda n: ["backup", scratch / f"backup-{n}"]
    yield "import, again", lambda _: ["import", catalogue, "--collection", "c"]


def requests(store: Path) -> Iterator[tuple[str, str, str]]:
    """A name, a path and the media type to ask for."""
    for path in ("", "genres", "places", "heatmap", "songs", "sparql", "ontology", "review"):
        yield f"/{path}", f"/{path}", "text/html"
    word = max(values(store, "?song a fg:Song ; dcterms:title ?x")[0].split(), key=len)
    yield "/search by words", f"/search?words={quote(word)}", "text/html"
    yield "/search by melody", f"/search?melody={quote('-3 +1 -3 +2 +2 +5')}", "text/html"
    for name in ("Song", "Genre", "Place", "Pattern", "ConjunctiveConcept", "Rule", "Analysis"):
        path = urlsplit(values(store, f"?x a fg:{name}")[0]).path
        yield f"page of a {name}", path, "text/html"
        if name in ("Song", "Genre"):
            yield f"Turtle of a {name}", path, "text/turtle"
    song = urlsplit(values(store, "?x fg:melody ?melody")[0]).path
    for extension in ("mid", "abc"):
        yield f"a song as {extension}", f"{song}?format={extension}", "*/*"
    yield "/store, one graph", f"/store?graph={quote(values(store, '?x a fg:Analysis')[0])}", "text/turtle"
    yield "/void", "/void", "text/turtle"
    yield "/sparql, one song", f"/sparql?query={quote('SELECT * { ?s a fg:Song } LIMIT 1')}", servers.JSON


def report(name: str, taken: float, peak: float = 0) -> None:
    print(f"  {name:32}{1000 * taken:10.1f} ms" + (f"{peak:7.0f} MB" if peak else ""), flush=True)


def measure_all(scratch: Path, catalogue: Path) -> None:
    store = scratch / "store"

    def afresh(_: int) -> tuple[float, float]:
        shutil.rmtree(store, ignore_errors=True)
        return timed(store, "import", catalogue, "--collection", "c")

    report("import", *median(afresh))
    report("analyse", *timed(store, "analyse"))
    token = "a token for the review page"
    with servers.folkgraph(store, "--token", token) as url:
        for name, path, media_type in requests(store):
            client = servers.Client(url, token if path == "/review" else None)
            fetch = partial(client.fetch, path, media_type)
            report(name, statistics.median(seconds(fetch) for _ in range(5)))
    # Every Podillia song has a genre, so some lose theirs.
    if not values(store, "?x fg:suggests fg:annotatedGenre"):
        some = "SELECT * { ?s fg:annotatedGenre ?g } ORDER BY ?s LIMIT 200"
        run(store, "update", "-e", f"DELETE {{ ?s fg:annotatedGenre ?g }} WHERE {{ {some} }}")
    for name, command in commands(store, scratch, catalogue):
        report(name, *median(partial(lambda command, n: timed(store, *command(n)), command)))


def podillia(scratch: Path) -> None:
    print("Podillia")
    measure_all(scratch, DATA / "podillia/catalogue.csv")


def synthetic(scratch: Path, songs: int) -> None:
    print(f"{songs} synthetic songs")
    run(None, "demo", scratch / "songs", "--songs", songs, "--seed", songs, "--files-only")
    measure_all(scratch, scratch / "songs/catalogue.csv")


def songs_20000(scratch: Path) -> None:
    synthetic(scratch, 20_000)


def songs_200000(scratch: Path) -> None:
    synthetic(scratch, 200_000)


if __name__ == "__main__":
    main(podillia, songs_20000, songs_200000)
