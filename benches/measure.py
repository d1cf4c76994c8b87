"""The time and memory of one folkgraph command."""

import subprocess
import time
from pathlib import Path

from servers import FOLKGRAPH


def timed(store: Path, *arguments: str | Path) -> tuple[float, float]:
    """Wall seconds, and peak resident megabytes with the pages of the store that it touched.

    GNU time starts the command, since a child of this process would start out with this one's peak.
    """
    command = ["time", "--format=%M", FOLKGRAPH, "--store", str(store), *map(str, arguments)]
    start = time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False)
    seconds = time.perf_counter() - start
    if done.returncode:
        raise RuntimeError(done.stderr)
    return seconds, int(done.stderr.split()[-1]) / 1024
