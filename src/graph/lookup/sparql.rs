//! Melody search within SPARQL.
//!
//! `?song fg:matches "+2 +2 -4"` and `?song fg:nearest ?other` look like triple patterns. Each is answered from
//! the index before the query runs, and replaced by a table of its answers, so it joins like any other pattern
//! and costs no scan. The function `fg:similarity(?song, ?other)` gives the score of a pair so found.

use oxigraph::model::{Literal, NamedNode, Term, Variable};
use rustc_hash::FxHashMap;
use spareval::QueryEvaluator;
use spargebra::Query;
use spargebra::algebra::GraphPattern;
use spargebra::term::{GroundTerm, TermPattern, TriplePattern};

use crate::graph::vocab::fg::{MATCHES, NEAREST, SIMILARITY};
use crate::graph::{Error, Graph, Refusal};
use crate::similar;
use crate::store::sparql::{self, Answer};

/// How many songs `fg:nearest` gives for each.
const TOP: usize = 10;

/// How many searches one query may make.
const MOST_SEARCHES: usize = 200;

/// Readies a query that searches melodies, and the evaluator for it.
pub(in crate::graph) fn prepare(
    graph: &Graph<'_>,
    query: &mut Query,
    evaluator: QueryEvaluator,
) -> Result<QueryEvaluator, Error> {
    let (mut searches, mut outcome) = (Searches { graph, made: 0, scores: FxHashMap::default() }, Ok(()));
    sparql::walk(sparql::pattern_mut(query), &mut |pattern| {
        if outcome.is_ok() {
            outcome = searches.answer(pattern);
        }
    });
    let scores = searches.scores;
    let score = move |songs: &[Term]| Some(Literal::from(*scores.get(songs)?).into());
    outcome.map(|()| evaluator.with_custom_function(SIMILARITY.into(), score))
}

struct Searches<'a, 'g> {
    graph: &'a Graph<'g>,
    made: usize,
    scores: FxHashMap<Vec<Term>, f32>,
}

impl Searches<'_, '_> {
    fn answer(&mut self, pattern: &mut GraphPattern) -> Result<(), Error> {
        let GraphPattern::Bgp { patterns } = pattern else { return Ok(()) };
        let is = |triple: &TriplePattern, property| triple.predicate == NamedNode::from(property).into();
        let mut searches: Vec<_> =
            patterns.extract_if(.., |triple| is(triple, MATCHES) || is(triple, NEAREST)).collect();
        if searches.is_empty() {
            return Ok(());
        }
        // Fragments first, since their answers can be the songs whose nearest are wanted.
        searches.sort_by_key(|triple| is(triple, NEAREST));
        let (plain, mut tables) = (std::mem::take(patterns), Vec::new());
        for triple in &searches {
            let (given, sought) = if is(triple, MATCHES) {
                (&triple.object, &triple.subject)
            } else {
                (&triple.subject, &triple.object)
            };
            let mut pairs = Vec::new();
            for term in self.values_of(given, &plain, &tables)? {
                let found = if is(triple, MATCHES) { self.matching(&term)? } else { self.nearest(&term) };
                pairs.extend(found.into_iter().map(|song| [term.clone(), song]));
            }
            tables.push(table([given, sought], pairs)?);
        }
        *pattern = join(tables, plain);
        Ok(())
    }

    /// What a search starts from: a constant, or what the patterns about a variable allow it to be.
    fn values_of(
        &mut self,
        given: &TermPattern,
        plain: &[TriplePattern],
        tables: &[GraphPattern],
    ) -> Result<Vec<Term>, Error> {
        let TermPattern::Variable(variable) = given else {
            return self.spend(Term::try_from(given.clone()).into_iter().collect());
        };
        let about: Vec<_> = plain
            .iter()
            .filter(|triple| [&triple.subject, &triple.object].contains(&given))
            .cloned()
            .collect();
        let binds = |table: &&GraphPattern| matches!(table, GraphPattern::Values { variables, .. } if variables.contains(variable));
        let tables: Vec<_> = tables.iter().filter(binds).cloned().collect();
        if about.is_empty() && tables.is_empty() {
            return Err(Refusal::UnboundSearch(variable.as_str().to_owned()).into());
        }
        let starts =
            GraphPattern::Project { inner: join(tables, about).into(), variables: vec![variable.clone()] };
        let starts = GraphPattern::Distinct { inner: starts.into() };
        let pattern = GraphPattern::Slice { inner: starts.into(), start: 0, length: Some(MOST_SEARCHES + 1) };
        let (select, mut values) = (Query::Select { dataset: None, pattern, base_iri: None }, Vec::new());
        if let Answer::Solutions(solutions) = sparql::query(self.graph, &QueryEvaluator::new(), select)? {
            solutions.try_for_each(|row| {
                values.extend(row[0].map(Term::from));
                Ok::<_, Error>(())
            })?;
        }
        self.spend(values)
    }

    fn spend(&mut self, starts: Vec<Term>) -> Result<Vec<Term>, Error> {
        self.made += starts.len();
        if self.made > MOST_SEARCHES {
            Err(Refusal::TooManySearches(MOST_SEARCHES).into())
        } else {
            Ok(starts)
        }
    }

    fn matching(&self, fragment: &Term) -> Result<Vec<Term>, Error> {
        let Term::Literal(fragment) = fragment else {
            return Err(Refusal::UnquotedFragment.into());
        };
        let query = similar::Query::parse(fragment.value(), None)?;
        Ok(self
            .graph
            .lookup()
            .search(&query, None)
            .into_iter()
            .map(|(song, _)| self.graph.term(song).into())
            .collect())
    }

    fn nearest(&mut self, song: &Term) -> Vec<Term> {
        let note = |(other, score)| {
            let other = self.graph.term(other).into_owned();
            self.scores.insert(vec![song.clone(), other.clone()], score);
            other
        };
        self.graph.lookup().similar(self.graph.id(song), TOP, None).into_iter().map(note).collect()
    }
}

/// The pairs that fit two places of a pattern, as a table of whichever of those are variables.
fn table(places: [&TermPattern; 2], mut pairs: Vec<[Term; 2]>) -> Result<GraphPattern, Error> {
    let mut columns: Vec<(usize, Variable)> = Vec::new();
    for (at, place) in places.into_iter().enumerate() {
        match place {
            TermPattern::Variable(_) if at == 1 && place == places[0] => pairs.clear(),
            TermPattern::Variable(variable) => columns.push((at, variable.clone())),
            TermPattern::BlankNode(_) => {
                return Err(Refusal::BlankSearch.into());
            }
            constant => pairs.retain(|pair| TermPattern::from(pair[at].clone()) == *constant),
        }
    }
    let row = |pair: [Term; 2]| {
        columns.iter().map(|(at, _)| GroundTerm::try_from(pair[*at].clone()).ok()).collect()
    };
    let bindings = pairs.into_iter().map(row).collect();
    Ok(GraphPattern::Values {
        variables: columns.into_iter().map(|(_, variable)| variable).collect(),
        bindings,
    })
}

fn join(tables: Vec<GraphPattern>, patterns: Vec<TriplePattern>) -> GraphPattern {
    let join = |left: GraphPattern, right: GraphPattern| GraphPattern::Join {
        left: left.into(),
        right: right.into(),
    };
    tables.into_iter().chain([GraphPattern::Bgp { patterns }]).reduce(join).unwrap_or_default()
}
