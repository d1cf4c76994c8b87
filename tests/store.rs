//! The store against Oxigraph's in-memory one, on random data, updates and queries.

#![allow(clippy::unwrap_used, reason = "a test may panic")]

use fastrand::Rng;
use folkgraph::store::{self, Pattern, Quad, Store, sparql};
use oxigraph::model::{GraphName, Literal, NamedNode, NamedNodeRef};
use oxigraph::sparql::SparqlEvaluator;
use spareval::{QueryEvaluator, QueryResults};
use spargebra::SparqlParser;

const HOME: NamedNodeRef<'_> = NamedNodeRef::new_unchecked("http://e/home");

/// Makes random SPARQL over a small vocabulary, so that joins meet.
struct Maker(Rng);

impl Maker {
    fn pick(&mut self, choices: &[&str]) -> String {
        choices[self.0.usize(..choices.len())].to_owned()
    }

    fn node(&mut self) -> String {
        format!("<http://e/n{}>", self.0.u8(..12))
    }

    fn predicate(&mut self) -> String {
        format!("<http://e/p{}>", self.0.u8(..4))
    }

    fn graph(&mut self) -> String {
        format!("<http://e/g{}>", self.0.u8(..3))
    }

    fn object(&mut self) -> String {
        if self.0.u8(..3) > 0 {
            self.node()
        } else {
            self.pick(&["1", "2", "30", "2.5", "\"a\"", "\"Ab\"", "\"a\"@eu", "true"])
        }
    }

    fn quads(&mut self, count: usize) -> String {
        (0..count)
            .map(|_| {
                format!(
                    "GRAPH {} {{ {} {} {} }} ",
                    self.graph(),
                    self.node(),
                    self.predicate(),
                    self.object()
                )
            })
            .collect()
    }

    fn variable(&mut self) -> String {
        self.pick(&["?a", "?b", "?c"])
    }

    fn triple(&mut self) -> String {
        let subject = if self.0.u8(..5) > 0 { self.variable() } else { self.node() };
        let predicate = if self.0.u8(..8) > 0 { self.predicate() } else { self.pick(&["?p", "?p", "?a"]) };
        let object = if self.0.u8(..4) > 0 { self.variable() } else { self.object() };
        format!("{subject} {predicate} {object} . ")
    }

    fn triples(&mut self) -> String {
        (0..self.0.u8(1..4)).map(|_| self.triple()).collect()
    }

    fn condition(&mut self) -> String {
        let (one, other, constant) = (self.variable(), self.variable(), self.object());
        match self.0.u8(..7) {
            0 => format!("{one} != {constant}"),
            1 => format!("{one} > 1"),
            2 => format!("{one} = {other} || !BOUND(?c)"),
            3 => format!("CONTAINS(LCASE(STR({one})), \"a\")"),
            4 => format!("isIRI({one}) && {other} != {one}"),
            5 => format!("NOT EXISTS {{ {} }}", self.triples()),
            _ => format!("EXISTS {{ {} }}", self.triple()),
        }
    }

    fn pattern(&mut self) -> String {
        let mut pattern = self.triples();
        for _ in 0..self.0.u8(..3) {
            pattern += &match self.0.u8(..9) {
                0 => format!("OPTIONAL {{ {} }} ", self.triples()),
                1 => format!("{{ {} }} UNION {{ {} }} ", self.triple(), self.triple()),
                2 => format!("MINUS {{ {} }} ", self.triple()),
                3 => format!(
                    "GRAPH {} {{ {} }} ",
                    if self.0.bool() { "?g".into() } else { self.graph() },
                    self.triples()
                ),
                4 => format!("?a {}{} {} . ", self.predicate(), self.pick(&["+", "*", "?"]), self.node()),
                5 => format!("VALUES ?a {{ {} {} }} ", self.node(), self.node()),
                6 => self.triples(),
                _ => format!("FILTER ({}) ", self.condition()),
            };
        }
        pattern
    }

    fn query(&mut self) -> String {
        let pattern = self.pattern();
        match self.0.u8(..11) {
            8 => format!(
                "SELECT ?b {{ {pattern} FILTER (isIRI(?b) || isNumeric(?b)) }} ORDER BY DESC(?b) OFFSET 2 LIMIT 5"
            ),
            9 => format!("SELECT (COUNT(?a) AS ?n) {{ {} }}", self.triple()),
            10 => {
                format!("SELECT ?b (COUNT(*) * 2 AS ?n) {{ {pattern} }} GROUP BY ?b HAVING (COUNT(?a) > 1)")
            }
            0 => format!("ASK {{ {pattern} }}"),
            1 => format!("SELECT DISTINCT ?a ?b {{ {pattern} }}"),
            2 => {
                format!("SELECT ?a (COUNT(?b) AS ?n) (COUNT(DISTINCT ?c) AS ?m) {{ {pattern} }} GROUP BY ?a")
            }
            3 => format!("SELECT (COUNT(*) AS ?n) {{ {pattern} }}"),
            4 => format!(
                "SELECT ?a (COUNT(*) AS ?n) {{ {pattern} FILTER isIRI(?a) }} GROUP BY ?a ORDER BY DESC(?n) STR(?a) LIMIT 3"
            ),
            5 => format!("CONSTRUCT {{ ?a <http://e/to> ?b }} WHERE {{ {pattern} }}"),
            _ => format!("SELECT ?a ?b ?c ?p ?g {{ {pattern} }}"),
        }
    }

    fn update(&mut self) -> String {
        match self.0.u8(..8) {
            0 => format!("DELETE DATA {{ {} }}", self.quads(40)),
            1 => format!(
                "DELETE {{ GRAPH ?g {{ ?a {0} ?b }} }} INSERT {{ GRAPH ?g {{ ?b {0} ?a }} }} WHERE {{ GRAPH ?g {{ ?a {0} ?b }} }}",
                self.predicate()
            ),
            2 => {
                format!("{} SILENT {} TO {}", self.pick(&["COPY", "MOVE", "ADD"]), self.graph(), self.graph())
            }
            3 => format!("DELETE WHERE {{ GRAPH ?g {{ {} }} }}", self.triple()),
            _ => format!("INSERT DATA {{ {} }}", self.quads(110)),
        }
    }
}

fn lines(results: QueryResults<'_>) -> Vec<String> {
    let mut lines: Vec<_> = match results {
        QueryResults::Boolean(answer) => vec![answer.to_string()],
        QueryResults::Solutions(rows) => rows.map(|row| format!("{:?}", row.unwrap().values())).collect(),
        QueryResults::Graph(triples) => triples
            .map(|triple| triple.unwrap().to_string())
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect(),
    };
    lines.sort();
    lines
}

fn ask(store: &Store, text: &str) -> Vec<String> {
    let query = SparqlParser::new().parse_query(text).unwrap();
    store
        .read(|view| {
            Ok::<_, store::Error>(lines(sparql::query(view, &QueryEvaluator::new(), query).unwrap()))
        })
        .unwrap()
}

fn change(store: &Store, text: &str) {
    let mut transaction = store.write().unwrap();
    sparql::update(
        &mut transaction,
        &QueryEvaluator::new(),
        SparqlParser::new().parse_update(text).unwrap(),
        HOME,
    )
    .unwrap();
    transaction.commit().unwrap();
}

fn faults(store: &Store) -> Vec<String> {
    store.read(|view| Ok::<_, store::Error>(view.check())).unwrap()
}

/// The oracle with the union of its graphs, as a set, for its default graph.
fn with_union(oracle: &oxigraph::store::Store) -> oxigraph::store::Store {
    let union = oxigraph::store::Store::new().unwrap();
    for quad in oracle.iter().map(Result::unwrap) {
        union.insert(&quad).unwrap();
        union.insert(&oxigraph::model::Quad { graph_name: GraphName::DefaultGraph, ..quad }).unwrap();
    }
    union
}

#[test]
fn answers_as_oxigraph_does() {
    for seed in 0..8 {
        let (folder, mut maker) = (tempfile::tempdir().unwrap(), Maker(Rng::with_seed(seed)));
        let (store, oracle) = (Store::create(folder.path()).unwrap(), oxigraph::store::Store::new().unwrap());
        for _ in 0..8 {
            let update = maker.update();
            change(&store, &update);
            oracle.update(&update).unwrap();
            assert_eq!(faults(&store), [""; 0], "{update}");
            let union = with_union(&oracle);
            for query in
                (0..40).map(|_| maker.query()).chain(["SELECT ?g ?a ?p ?b { GRAPH ?g { ?a ?p ?b } }".into()])
            {
                let expected = lines(
                    SparqlEvaluator::new().parse_query(&query).unwrap().on_store(&union).execute().unwrap(),
                );
                assert!(ask(&store, &query) == expected, "seed {seed}: {query}");
            }
        }
    }
}

#[test]
fn holds_what_a_set_holds_as_runs_split_and_vanish() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Rng::with_seed(1));
    let (store, mut expected) = (Store::create(folder.path()).unwrap(), std::collections::BTreeSet::new());
    for round in 0..30 {
        let mut transaction = store.write().unwrap();
        let (is_removal, low) = (round % 3 == 2, random.u32(..40));
        for _ in 0..random.usize(..4000) {
            let numbers = [random.u32(low..low + 12), random.u32(..3), random.u32(..60), random.u32(..2)];
            let [subject, predicate, object, graph] =
                numbers.map(|n| transaction.intern(&NamedNode::new_unchecked(format!("e:{n}"))));
            let quad = Quad::new(subject, predicate, object, graph);
            if is_removal {
                transaction.remove(quad)
            } else {
                transaction.insert(quad)
            }
            _ = if is_removal { expected.remove(&numbers) } else { expected.insert(numbers) };
        }
        transaction.commit().unwrap();
        let check = |view: &store::View<'_>| {
            let held = view
                .quads(Pattern::ANY)
                .map(|quad| quad.ids().map(|id| view.text(id)[2..].parse::<u32>().unwrap()));
            assert!(held.collect::<std::collections::BTreeSet<_>>() == expected);
            let one = view.id(NamedNodeRef::new_unchecked("e:1"));
            assert_eq!(
                view.estimate(Pattern::ANY.predicate(one).object(one)),
                expected.iter().filter(|n| n[1] == 1 && n[2] == 1).count()
            );
            Ok::<_, store::Error>(view.check())
        };
        assert_eq!(store.read(check).unwrap(), [""; 0]);
    }
}

#[test]
fn literals_stay_as_written_however_long() {
    let folder = tempfile::tempdir().unwrap();
    let (store, long) = (Store::create(folder.path()).unwrap(), Literal::from("la\0".repeat(5000)));
    change(&store, &format!("INSERT DATA {{ <e:s> <e:p> 007, 7, 1.50, {long} }}"));
    let found = ask(&store, "SELECT ?o { ?s ?p ?o }").join("");
    assert!(["\"007\"", "\"7\"", "\"1.50\""].iter().all(|written| found.contains(written)), "{found}");
    assert_eq!(ask(&store, "SELECT ?o { ?s ?p ?o FILTER (?o = 7) }").len(), 2);
    assert_eq!(ask(&store, &format!("ASK {{ ?s ?p {long} }}")), ["true"]);
}

#[test]
fn a_triple_in_several_graphs_is_found_once() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::create(folder.path()).unwrap();
    change(
        &store,
        "INSERT DATA { GRAPH <e:g> { <e:s> <e:p> 1 } GRAPH <e:h> { <e:s> <e:p> 1 } <e:s> <e:p> 1 }",
    );
    assert_eq!(ask(&store, "SELECT * { ?s ?p ?o }").len(), 1);
    assert_eq!(ask(&store, "SELECT * FROM <e:g> FROM <e:h> { ?s ?p ?o }").len(), 1);
    assert_eq!(ask(&store, "SELECT * { GRAPH ?g { ?s ?p ?o } }").len(), 3);
    change(&store, "DELETE DATA { <e:s> <e:p> 1 }");
    assert_eq!(ask(&store, "ASK { GRAPH ?g { ?s ?p ?o } }"), ["false"]);
}

#[test]
fn a_store_of_a_newer_format_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::create(folder.path()).unwrap();
    let mut transaction = store.write().unwrap();
    transaction.set_blob("format", Some(&(store::FORMAT_VERSION + 1).to_be_bytes()));
    transaction.commit().unwrap();
    drop(store);
    assert!(matches!(Store::create(folder.path()), Err(store::Error::NewerFormat { .. })));
}
