"""The Python clients of linked data, against a running server."""

import pytest
import servers
from conftest import folkgraph
from rdflib import DCTERMS, RDF, Graph, Literal, Namespace, URIRef
from rdflib.plugins.stores.sparqlstore import SPARQLStore, SPARQLUpdateStore
from SPARQLWrapper import CSV, GET, JSON, JSONLD, POST, RDFXML, XML, SPARQLWrapper

FG = Namespace("https://w3id.org/folkgraph#")
SONG = URIRef("http://localhost:8390/song/demo/synthetic-0001")
TOKEN = "a-token-for-tests"


@pytest.fixture(scope="module")
def url(store, tmp_path_factory):
    copy = tmp_path_factory.mktemp("served") / "store"
    folkgraph(store, "backup", copy)
    with servers.folkgraph(copy, "--token", TOKEN) as url:
        yield url


def test_rdflib_reads_the_endpoint_as_a_graph(url):
    graph = Graph(SPARQLStore(f"{url}/sparql", context_aware=False))
    assert len(set(graph.subjects(RDF.type, FG.Song))) == 50
    assert graph.value(SONG, DCTERMS.identifier) == Literal("synthetic-0001")


def test_rdflib_writes_with_the_token(url):
    store = SPARQLUpdateStore(f"{url}/sparql", f"{url}/sparql", auth=("curator", TOKEN))
    graph = Graph(store, identifier=URIRef("http://example.org/notes"))
    graph.add((SONG, DCTERMS.description, Literal('Sung "slowly"')))
    assert list(graph.objects()) == [Literal('Sung "slowly"')]


@pytest.mark.parametrize("syntax", [None, "turtle", "xml", "json-ld", "nt"])
def test_rdflib_dereferences_a_song(url, syntax):
    assert (SONG, RDF.type, FG.Song) in Graph().parse(f"{url}/song/demo/synthetic-0001", format=syntax)


@pytest.mark.parametrize("method", [GET, POST])
def test_sparqlwrapper_gets_every_format(url, method):
    def ask(query, form):
        client = SPARQLWrapper(f"{url}/sparql", returnFormat=form)
        client.setMethod(method)
        client.setQuery(query)
        return client.queryAndConvert()

    count = "SELECT (COUNT(*) AS ?n) { ?song a fg:Song }"
    assert ask(count, JSON)["results"]["bindings"][0]["n"]["value"] == "50"
    assert ask(count, XML).getElementsByTagName("literal")[0].firstChild.data == "50"
    assert ask(count, CSV).split() == [b"n", b"50"]
    for form in (RDFXML, JSONLD):
        assert len(ask("CONSTRUCT WHERE { ?song a fg:Song }", form)) == 50
