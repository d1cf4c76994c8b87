"""Times the commands and pages on synthetic archives of two sizes, and the server under load.

python benches/scale.py [sizes] [load]
"""

import json
import re
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import servers
from measure import timed

from similar import run

SIZES = (20_000, 200_000)
CLIENTS, SECONDS, BATCH = 64, 60, 500
SONG = "synthetic-1234"


def catalogue(scratch: Path, songs: int) -> Path:
    folder = scratch / f"songs-{songs}"
    timed(scratch / "unused", "demo", folder, "--songs", str(songs), "--seed", str(songs), "--files-only")
    return folder / "catalogue.csv"


def page_milliseconds(client: servers.Client, path: str) -> float:
    start = time.perf_counter()
    client.fetch(path, "text/html")
    return 1000 * (time.perf_counter() - start)


def sizes(scratch: Path) -> None:
    for songs in SIZES:
        store = scratch / f"store-{songs}"
        print(f"{songs} synthetic songs")
        for command in (
            ["import", str(catalogue(scratch, songs)), "--collection", "c"],
            ["analyse"],
            ["suggest", "genre"],
        ):
            seconds, peak = timed(store, *command)
            print(f"  {command[0]}: {seconds:.1f} s, {peak:.0f} MB", flush=True)
        unlabelled = [row["id"] for row in run(store, "query", "songs-without-genre")[0][:7]]
        small = {
            "accept one suggestion": [["review", "accept", "genre", song] for song in unlabelled],
            "query one song": [["query", "song", SONG]] * 7,
            "search": [["search", "-3 +1 -3 +2 +2 +5"]] * 7,
            "similar": [["similar", SONG]] * 7,
        }
        for name, commands in small.items():
            print(
                f"  {name}: {1000 * statistics.median(timed(store, *command)[0] for command in commands):.0f} ms"
            )
        with servers.folkgraph(store) as url:
            client = servers.Client(url)
            rule = re.findall(r'href="\.(/rule/\w+)', client.fetch("/", "text/html").decode())[0]
            pages = [
                "/",
                "/genres",
                "/places",
                "/heatmap",
                "/genre/dance",
                rule,
                "/search?words=izarra",
                f"/song/c/{SONG}",
            ]
            for path in pages:
                print(
                    f"  page {path}: {statistics.median(page_milliseconds(client, path) for _ in range(5)):.0f} ms"
                )


def load(scratch: Path) -> None:
    """Each import adds a whole batch of songs with places, so any other count is a half-imported answer."""
    store, batch = scratch / "load", catalogue(scratch, BATCH)
    run(store, "import", catalogue(scratch, 4 * BATCH), "--collection", "c")
    run(store, "analyse")
    query = "SELECT (COUNT(*) AS ?n) { ?song a fg:Song ; fg:annotatedPlace ?place ; fg:place ?place }"
    with servers.folkgraph(store) as url, ThreadPoolExecutor(CLIENTS) as pool:
        end = time.monotonic() + SECONDS

        def visit(number: int) -> list[float]:
            client = servers.Client(f"{url}/sparql")
            times: list[float] = []
            while time.monotonic() < end:
                assert int(json.loads(client.ask(query))["results"]["bindings"][0]["n"]["value"]) % BATCH == 0
                times.append(
                    page_milliseconds(client, f"/song/c/synthetic-{(number * 31 + len(times)) % 2000 + 1:04}")
                )
                time.sleep(0.25)
            return times

        visits, imports = pool.map(visit, range(CLIENTS)), 0
        while time.monotonic() < end:
            imports += 1
            run(store, "import", batch, "--collection", f"batch-{imports}")
            time.sleep(2)
        times = [one for visitor in visits for one in visitor]
    print(
        f"{CLIENTS} clients during {imports} imports: {2 * len(times)} requests, no error or half-imported answer"
    )
    print(
        f"  song pages: median {statistics.median(times):.1f} ms, 99th percentile {statistics.quantiles(times, n=100)[-1]:.0f} ms"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        for part in (sizes, load):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part(Path(temporary))
