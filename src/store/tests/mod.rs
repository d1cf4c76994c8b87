//! The store against Oxigraph's in-memory one, on random data, updates and queries.

mod maker;

use crate::store::sparql::Answer;
use crate::store::{self, Pattern, Quad, Store, sparql};
use fastrand::Rng;
use oxigraph::model::{GraphName, Literal, NamedNode, NamedNodeRef};
use oxigraph::sparql::SparqlEvaluator;
use oxigraph::sparql::results::{QueryResultsFormat, QueryResultsSerializer};
use spareval::{QueryEvaluationError, QueryEvaluator};
use spargebra::SparqlParser;

use maker::Maker;

const HOME: NamedNodeRef<'_> = NamedNodeRef::new_unchecked("http://e/home");

/// An answer as lines, sorted unless the query has an order of its own.
fn lines(answer: Answer<'_>, query: &str) -> Vec<String> {
    let mut lines = Vec::new();
    match answer {
        Answer::Boolean(truth) => lines.push(truth.to_string()),
        Answer::Solutions(rows) => rows
            .try_for_each(|row| {
                lines.push(
                    row.iter().map(|term| term.map_or("-".into(), |it| it.to_string() + " ")).collect(),
                );
                Ok::<_, QueryEvaluationError>(())
            })
            .unwrap(),
        Answer::Graph(triples) => lines.extend(triples.map(|triple| triple.unwrap().to_string())),
    }
    if !query.contains("ORDER BY") {
        lines.sort();
    }
    lines
}

fn answer<T>(store: &Store, text: &str, take: impl FnOnce(Answer<'_>) -> T) -> T {
    let query = SparqlParser::new().parse_query(text).unwrap();
    let read = |view: &store::View<'_>| take(sparql::query(view, &QueryEvaluator::new(), query).unwrap());
    store.read(|view| Ok::<_, store::Error>(read(view))).unwrap()
}

fn ask(store: &Store, text: &str) -> Vec<String> {
    answer(store, text, |answer| lines(answer, text))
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
    for seed in 0..std::env::var("FOLKGRAPH_SEEDS").map_or(8, |seeds| seeds.parse().unwrap()) {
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
                // Oxigraph's optimiser passes bindings into some patterns whose meaning that changes.
                let plain = SparqlEvaluator::new().without_optimizations().parse_query(&query).unwrap();
                let expected = lines(plain.on_store(&union).execute().unwrap().into(), &query);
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
fn json_results_are_those_of_oxigraphs_writer() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::create(folder.path()).unwrap();
    change(&store, r#"INSERT DATA { <e:s> <e:p> <e:o>, [], 1.5, "ой"@uk, "\"a\\\n\t", "", "x"^^<e:type> }"#);
    for query in ["SELECT ?none ?o ?s { ?s ?p ?o }", "SELECT * {}", "SELECT ?s { ?s ?s ?s }"] {
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        answer(&store, query, |answer| {
            let Answer::Solutions(rows) = answer else { panic!() };
            rows.write::<Box<dyn std::error::Error>>(QueryResultsFormat::Json, &mut ours).unwrap();
        });
        answer(&store, query, |answer| {
            let Answer::Solutions(rows) = answer else { panic!() };
            let (names, json) =
                (rows.variables().to_vec(), QueryResultsSerializer::from_format(QueryResultsFormat::Json));
            let mut writer = json.serialize_solutions_to_writer(&mut theirs, names.clone()).unwrap();
            rows.try_for_each(|row| {
                writer
                    .serialize(names.iter().zip(row).filter_map(|(name, term)| Some((name, (*term)?))))
                    .unwrap();
                Ok::<_, QueryEvaluationError>(())
            })
            .unwrap();
            writer.finish().unwrap();
        });
        assert_eq!(String::from_utf8(ours), String::from_utf8(theirs));
    }
}

#[test]
fn terms_sort_by_kind_and_then_by_value() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::create(folder.path()).unwrap();
    let time = |text| format!("\"2020-01-01T{text}\"^^<http://www.w3.org/2001/XMLSchema#dateTime>");
    for sorted in [
        vec!["UNDEF", "<e:a>", "<e:b>", "-1e1", "007", "10.5"],
        vec!["9007199254740992", "9007199254740993", "9007199254740993.5"],
        vec!["\"B\"", "\"a\"@eu", "\"a\"", "\"é\""],
        vec![&time("12:00:00+05:00"), &time("08:00:00Z"), &time("08:00:00.5Z")],
    ] {
        let rows: String =
            sorted.iter().enumerate().rev().map(|(at, term)| format!("({at} {term})")).collect();
        let found = ask(&store, &format!("SELECT ?at {{ VALUES (?at ?term) {{ {rows} }} }} ORDER BY ?term"));
        assert!(found.len() == sorted.len() && found.is_sorted(), "{sorted:?}: {found:?}");
    }
}

#[test]
fn a_blank_node_of_a_template_is_new_for_each_row() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::create(folder.path()).unwrap();
    let triples = ask(&store, "CONSTRUCT { _:b <e:p> ?x ; <e:q> ?x } { VALUES ?x { 1 2 } }");
    let subjects: Vec<_> = triples.iter().map(|triple| triple.split(' ').next()).collect();
    assert!(matches!(subjects[..], [a, b, c, d] if a == b && b != c && c == d), "{triples:?}");
}

#[test]
fn a_random_value_is_drawn_once_for_each_row_of_its_own_pattern() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::create(folder.path()).unwrap();
    change(&store, "INSERT DATA { <e:a> <e:p> 1, 2, 3 ; <e:q> 0 . <e:b> <e:p> 1, 2, 3 ; <e:q> 0 }");
    let draws = |pattern| ask(&store, &format!("SELECT DISTINCT ?r {{ {pattern} }}")).len();
    assert_eq!(draws("?s <e:q> 0 BIND (RAND() AS ?r) ?s <e:p> ?n"), 2);
    assert_eq!(draws("?s <e:p> ?n { BIND (STRUUID() AS ?r) }"), 1);
    assert_eq!(draws("?s <e:p> ?n BIND (STRLEN(STRUUID()) + RAND() AS ?r)"), 6);
    assert_eq!(ask(&store, "SELECT ?s { ?s ?p ?o } ORDER BY RAND() LIMIT 5").len(), 5);
}

#[test]
fn a_store_of_a_later_format_is_refused_and_left_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    {
        let store = Store::create(folder.path()).unwrap();
        let mut transaction = store.write().unwrap();
        transaction.set_blob("format", Some(&(store::FORMAT_VERSION + 1).to_be_bytes()));
        transaction.commit().unwrap();
    }
    let before = std::fs::read(folder.path().join("data.mdb")).unwrap();
    for open in [Store::open, Store::create] {
        assert!(open(folder.path()).err().unwrap().to_string().contains("upgrade folkgraph"));
    }
    assert!(std::fs::read(folder.path().join("data.mdb")).unwrap() == before);
}
