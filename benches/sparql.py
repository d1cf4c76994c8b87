"""Times loading and querying over HTTP, beside Oxigraph's server and Virtuoso 7.

    [FOLKGRAPH_GRAPH=FILE.nt FOLKGRAPH_QUERIES=DIR] python benches/sparql.py [essen] [workload]

`essen` runs the built-in queries and some of other kinds over Essen, analysed. `workload` runs a folder of .rq
files over any graph. No server keeps a cache of results. Each time is the median of up to 25 runs, as many as fit in two seconds.
"""

import statistics
import subprocess
from functools import partial
from os import environ
from pathlib import Path

import servers
from measure import main, music21_corpus, run, seconds, timed
from questions import PREFIXES, QUESTIONS

# Unbound, these list every song for every class or rule, which is no question that anyone asks.
PARAMETERS = {
    "concept-members": ("concept", "?concept ^fg:concept/fg:support 30"),
    "counterexamples": ("rule", "?rule fg:support 30"),
    "patterns-of-song": ("song", '?song dcterms:identifier "erk10#1"'),
    "song": ("song", '?song dcterms:identifier "erk10#1"'),
    "songs-of-genre": ("genre", '?genre fg:path "Ballade"'),
    "songs-of-region": ("place", '?place fg:path "China"'),
    "songs-with-pattern": ("pattern", "?pattern a fg:Pattern ; ^fg:antecedent/fg:support 30"),
}


def milliseconds(endpoints: list[str], query: str) -> list[float]:
    """The median for each server. They take turns, so that a busy spell of the machine falls on all."""
    runs: dict[servers.Client, list[float]] = {servers.Client(endpoint): [] for endpoint in endpoints}
    for _ in range(5):
        for client, times in runs.items():
            for _ in range(5):
                if sum(times) < 2:
                    times.append(seconds(partial(client.ask, query)))
    return [1000 * statistics.median(times) for times in runs.values()]


def megabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*")) / 1e6


def essen(scratch: Path) -> None:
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
    others = {name: PREFIXES + query for name, query in QUESTIONS.items()}
    compare(scratch, scratch / "essen.nt", queries, others)


def workload(scratch: Path) -> None:
    if "FOLKGRAPH_GRAPH" not in environ:
        print("No other workload is run, since FOLKGRAPH_GRAPH and FOLKGRAPH_QUERIES are not set.")
        return
    files = sorted(Path(environ["FOLKGRAPH_QUERIES"]).glob("*.rq"))
    compare(
        scratch, Path(environ["FOLKGRAPH_GRAPH"]).resolve(), {file.stem: file.read_text() for file in files}
    )


def compare(scratch: Path, graph: Path, *sets: dict[str, str]) -> None:
    ours = timed(scratch / "ours", "import", graph)[0]
    # The peers load the store's export, which also has its ontology and provenance, so that all hold the same.
    graph = scratch / "all.nt"
    run(scratch / "ours", "export", graph)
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
        endpoints = [
            f"{folkgraph}/sparql",
            f"{oxigraph}/query",
            f"{virtuoso}/sparql?default-graph-uri=urn:graph",
        ]
        for queries in sets:
            race(endpoints, queries)


def race(endpoints: list[str], queries: dict[str, str]) -> None:
    print(f"{'ms':32}{'folkgraph':>10}{'Oxigraph':>10}{'Virtuoso':>10}")
    table = []
    for name, query in queries.items():
        answers = [servers.Client(endpoint).rows(query) for endpoint in endpoints]
        table.append(milliseconds(endpoints, query))
        differing = [
            server for server, answer in zip(("folkgraph", "", "Virtuoso"), answers) if answer != answers[1]
        ]
        remarks = "".join(f"  {server} differs" for server in differing)
        print(f"{name:32}" + "".join(f"{time:10.2f}" for time in table[-1]) + remarks, flush=True)
    print(f"{'geometric mean':32}" + "".join(f"{statistics.geometric_mean(it):10.2f}" for it in zip(*table)))


if __name__ == "__main__":
    main(essen, workload)
