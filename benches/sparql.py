"""Times loading and querying over HTTP, beside Oxigraph's server and Virtuoso 7.

    python benches/sparql.py GRAPH.nt QUERIES [QUERIES...]    any graph, with folders of .rq files
    python benches/sparql.py essen                            the built-in queries, over Essen analysed

No server keeps a cache of results. Each time is the median of up to seven runs after one that warms up.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import servers
from measure import timed

# Unbound, these list every song for every class or rule, which is no question that anyone asks.
PARAMETERS = {
    "concept-members": ("concept", "?concept ^fg:concept/fg:support 30"),
    "counterexamples": ("rule", "?rule fg:support 30"),
    "patterns-of-song": ("song", '?song dcterms:identifier "erk10#1"'),
    "song": ("song", '?song dcterms:identifier "erk10#1"'),
    "songs-of-genre": ("genre", '?genre fg:path "Ballade"'),
    "songs-of-region": ("place", '?place fg:path "China"'),
    "songs-with-pattern": ("pattern", "?pattern ^fg:antecedent/fg:support 30"),
}


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def milliseconds(client: servers.Client, query: str) -> float:
    times: list[float] = []
    while len(times) < 7 and sum(times) < 3:
        times.append(seconds(lambda: client.ask(query)))
    return 1000 * statistics.median(times)


def megabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*")) / 1e6


def essen(scratch: Path) -> tuple[Path, dict[str, str]]:
    from similar import music21_corpus, run

    store, queries = scratch / "essen", {}
    for command in (
        ["import", str(music21_corpus("essenFolksong"))],
        ["analyse"],
        ["export", str(scratch / "essen.nt")],
    ):
        run(store, *command)
    for file in sorted((Path(__file__).parents[1] / "queries").glob("*.rq")):
        queries[file.stem] = file.read_text()
        if file.stem in PARAMETERS:
            name, pattern = PARAMETERS[file.stem]
            iri = run(store, "query", "-e", f"SELECT ?{name} {{ {pattern} }} ORDER BY ?{name} LIMIT 1")[0][0][
                name
            ]
            head, body = queries[file.stem].split("WHERE {", 1)
            queries[file.stem] = f"{head}WHERE {{{body.replace(f'?{name} ', f'<{iri}> ')}"
    return scratch / "essen.nt", queries


def compare(scratch: Path, graph: Path, queries: dict[str, str]) -> None:
    ours = timed(scratch / "ours", "import", graph)[0]
    load = ["oxigraph", "load", "--location", str(scratch / "oxigraph"), "--file", str(graph)]
    theirs = seconds(lambda: subprocess.run(load, check=True, capture_output=True))
    subprocess.run(
        ["oxigraph", "optimize", "--location", scratch / "oxigraph"], check=True, capture_output=True
    )
    with (
        servers.folkgraph(scratch / "ours") as folkgraph,
        servers.oxigraph(scratch / "oxigraph") as oxigraph,
        servers.virtuoso(scratch / "virtuoso", graph.parent) as (virtuoso, sql),
    ):
        bulk = f"ld_dir('{graph.parent}', '{graph.name}', 'urn:graph'); rdf_loader_run(); checkpoint;"
        print(
            f"Loading, s: folkgraph {ours:.1f}, Oxigraph {theirs:.1f}, Virtuoso {seconds(lambda: servers.isql(sql, bulk)):.1f}"
        )
        print(
            f"Disk, MB: folkgraph {megabytes(scratch / 'ours'):.0f}, Oxigraph {megabytes(scratch / 'oxigraph'):.0f}"
        )
        home = f"http://localhost:8390/source/{graph.name}"
        endpoints = [
            f"{folkgraph}/sparql",
            f"{oxigraph}/query",
            f"{virtuoso}/sparql?default-graph-uri=urn:graph",
        ]
        print(f"{'ms':24}{'folkgraph':>10}{'Oxigraph':>10}{'Virtuoso':>10}")
        table = []
        for name, query in queries.items():
            answers = [servers.Client(endpoint).rows(query) for endpoint in endpoints]
            table.append([milliseconds(servers.Client(endpoint), query) for endpoint in endpoints])
            # The store also holds the ontology and provenance, which a count of everything includes.
            is_same = (
                answers[0] == answers[1]
                or servers.Client(f"{endpoints[0]}?default-graph-uri={home}").rows(query) == answers[1]
            )
            remarks = ("" if is_same else "  folkgraph differs") + (
                "" if answers[1] == answers[2] else "  Virtuoso differs"
            )
            print(f"{name:24}" + "".join(f"{time:10.2f}" for time in table[-1]) + remarks, flush=True)
        print(
            f"{'geometric mean':24}"
            + "".join(f"{statistics.geometric_mean(times):10.2f}" for times in zip(*table))
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        if sys.argv[1:] == ["essen"]:
            compare(Path(temporary), *essen(Path(temporary)))
        else:
            files = [file for folder in sys.argv[2:] for file in sorted(Path(folder).glob("*.rq"))]
            compare(
                Path(temporary), Path(sys.argv[1]).resolve(), {file.stem: file.read_text() for file in files}
            )
