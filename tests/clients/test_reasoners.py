"""Independent implementations must draw folkgraph's inferences and accept its exports."""

import subprocess
from pathlib import Path

import owlrl
import pyshacl
import pytest
from conftest import folkgraph
from rdflib import RDF, Graph, Namespace, URIRef
from rdflib.compare import isomorphic

FG = Namespace("https://w3id.org/folkgraph#")
ROOT = Path(__file__).parents[2]
BASE = "http://localhost:8390/"


def exported(store, *options):
    return Graph().parse(data=folkgraph(store, "export", "--as", "turtle", *options), format="turtle")


def sophia(*arguments):
    command = [
        "cargo",
        "run",
        "--quiet",
        "--manifest-path",
        ROOT / "tests/sophia/Cargo.toml",
        "--",
        *arguments,
    ]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_owl_rl_derives_the_same_labels_and_members(store):
    whole, reasoned = exported(store), exported(store, "--no-inferred")
    assert (None, FG.genre, None) not in reasoned
    reasoned += whole.triples((None, FG.containsPattern, None))
    owlrl.DeductiveClosure(owlrl.OWLRL_Semantics).expand(reasoned)

    for label in (FG.genre, FG.place):
        assert set(reasoned.subject_objects(label)) == set(whole.subject_objects(label)) != set()
    concepts = set(whole.subjects(RDF.type, FG.ConjunctiveConcept))

    def members(graph):
        return {(song, concept) for song, concept in graph.subject_objects(RDF.type) if concept in concepts}

    assert members(reasoned) == members(whole)
    assert len(members(whole)) > 50


@pytest.mark.parametrize("options", [[], ["--no-inferred"]])
def test_the_export_conforms_to_the_shapes(store, options):
    shapes, graph = Graph().parse(ROOT / "ontology/shapes.ttl"), exported(store, *options)
    conforms, _, report = pyshacl.validate(graph, shacl_graph=shapes)
    assert conforms, report
    graph.remove((None, FG.negated, None))
    assert not pyshacl.validate(graph, shacl_graph=shapes, abort_on_first=True)[0]


def test_sophia_draws_the_same_rdfs_entailments(store, tmp_path):
    folkgraph(store, "export", tmp_path / "stated.ttl", "--no-inferred")
    entailed, whole = (
        Graph().parse(data=sophia("entailed", tmp_path / "stated.ttl"), format="nt"),
        exported(store),
    )

    def types(graph):
        """The classes of the archive's own resources, but for those that all have or that OWL gives."""
        ours = ((thing, kind) for thing, kind in graph.subject_objects(RDF.type) if thing.startswith(BASE))
        ours = ((thing, kind) for thing, kind in ours if "/graph/inferred" not in thing)
        trivial = ("rdf-schema#Resource", "rdf-schema#Class")
        return {
            (thing, kind) for thing, kind in ours if not kind.startswith(BASE) and not kind.endswith(trivial)
        }

    assert types(entailed) == types(whole)
    assert URIRef("https://schema.org/MusicComposition") in {kind for _, kind in types(whole)}
    assert set() < set(entailed.subject_objects(FG.genre)) < set(whole.subject_objects(FG.genre))


def test_sophia_confirms_the_round_trip(store, tmp_path):
    copy = tmp_path / "copy"
    folkgraph(store, "export", "--private", tmp_path / "first.trig")
    folkgraph(copy, "import", tmp_path / "first.trig")
    for source, name in ((store, "a.trig"), (copy, "b.trig")):
        # Graphs that are written anew at every edit say when that was.
        lines = folkgraph(source, "export", "--private", "--as", "nquads").splitlines()
        timeless = [
            line for line in lines if not (line.startswith(f"<{BASE}graph/") and "endedAtTime" in line)
        ]
        (tmp_path / "timeless.nq").write_text("\n".join(timeless))
        subprocess.run(
            ["oxigraph", "convert", "-f", tmp_path / "timeless.nq", "-t", tmp_path / name], check=True
        )
    sophia("same", tmp_path / "a.trig", tmp_path / "b.trig")


@pytest.mark.parametrize(("syntax", "parser"), [("rdfxml", "xml"), ("ntriples", "nt")])
def test_every_syntax_holds_the_same_triples(store, syntax, parser):
    other = Graph().parse(data=folkgraph(store, "export", "--as", syntax, "--no-mined"), format=parser)
    assert isomorphic(other, exported(store, "--no-mined"))
