"""Other servers that are sent the graphs must answer the built-in queries as folkgraph does."""

from pathlib import Path

import pytest
import servers
from conftest import folkgraph

QUERIES = sorted((Path(__file__).parents[2] / "queries").glob("*.rq"))


@pytest.fixture(scope="module")
def ours(store):
    with servers.folkgraph(store) as url:
        yield f"{url}/sparql"


@pytest.fixture(scope="module", params=["oxigraph", "virtuoso"])
def theirs(request, store, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "oxigraph":
        with servers.oxigraph(folder, "--union-default-graph") as url:
            folkgraph(store, "publish", f"{url}/store")
            yield f"{url}/query"
    else:
        with servers.virtuoso(folder) as (url, _):
            # Twice, since the second must replace the first.
            for _ in range(2):
                folkgraph(store, "publish", f"{url}/sparql-graph-crud")
            yield f"{url}/sparql"


@pytest.mark.parametrize("query", QUERIES, ids=lambda query: query.stem)
def test_the_answers_are_the_same(ours, theirs, query):
    expected = servers.Client(ours).rows(query.read_text())
    assert servers.Client(theirs).rows(query.read_text()) == expected != []
