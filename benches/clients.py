"""Many clients of one server, while another process imports.

python benches/clients.py
"""

import json
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import servers
from measure import main, run, seconds

CLIENTS, SECONDS, BATCH = 64, 60, 500


def catalogue(scratch: Path, songs: int) -> Path:
    folder = scratch / f"songs-{songs}"
    run(None, "demo", folder, "--songs", songs, "--seed", songs, "--files-only")
    return folder / "catalogue.csv"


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
                path = f"/song/c/synthetic-{(number * 31 + len(times)) % 2000 + 1:04}"
                times.append(1000 * seconds(partial(client.fetch, path, "text/html")))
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
    main(load)
