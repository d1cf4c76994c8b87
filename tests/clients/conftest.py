"""A small analysed archive, and the real binary."""

import subprocess

import pytest
from measure import FOLKGRAPH


def folkgraph(store, *arguments):
    command = [FOLKGRAPH, "--store", store, *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    """Few enough songs and findings for a reasoner in Python, with something of every kind."""
    folder = tmp_path_factory.mktemp("archive")
    store = folder / "store"
    folkgraph(store, "demo", folder / "demo", "--songs", "50", "--files-only")
    folkgraph(store, "import", folder / "demo/catalogue.csv")
    folkgraph(store, "set", "synthetic-0001", "collector", "Hand A", "--reason", "A test")
    folkgraph(store, "set", "synthetic-0002", "genre", "danza", "amorosa")
    folkgraph(store, "labels", "move", "place", "Lapurdi", "Iparralde")
    folkgraph(store, "concept", "Dance", "Nafarroa", "[+2,+2]", "--name", "Ours")
    loose = ["--alpha", "1", "--keep", "1"]
    for analysis in (
        ["associations"],
        ["patterns"],
        ["antipatterns"],
        ["patterns", "--viewpoint", "step,duration"],
    ):
        folkgraph(store, "mine", *analysis, *loose)
    folkgraph(store, "suggest", "genre")
    return store
