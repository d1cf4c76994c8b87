//! SPARQL over the archive, and the built-in queries of `queries/`.

use std::io::Write;

use oxigraph::io::RdfFormat;
use oxigraph::model::{Literal, NamedNode, Term, Variable};
use oxigraph::sparql::results::{QueryResultsFormat, QueryResultsSerializer};
use spareval::QueryEvaluator;
use spargebra::Query;
use spargebra::algebra::GraphPattern;
use spargebra::term::GroundTerm;

use super::findings::Conjunct;
use super::vocab::fg;
use super::{Error, Graph, Refusal, Sought, lookup};
use crate::labels::Kind;
use crate::music::Pattern;
use crate::store::Id;
use crate::store::sparql::{self, Answer};
use crate::text::fold;

/// A query that comes with folkgraph. It is standard SPARQL, and runs on any server that holds the graphs.
#[derive(Debug, Clone, Copy, serde::Serialize)]
pub struct Shipped {
    /// The name by which it is run.
    pub name: &'static str,
    /// Its text.
    pub text: &'static str,
}

macro_rules! shipped {
    ($($name:literal),* $(,)?) => {
        &[$(Shipped { name: $name, text: include_str!(concat!("../../queries/", $name, ".rq")) }),*]
    };
}

/// Every built-in query.
pub const SHIPPED: &[Shipped] = shipped![
    "analyses",
    "antipatterns",
    "associations",
    "collectors",
    "concept-members",
    "counterexamples",
    "decisions",
    "distinctive-patterns",
    "genres",
    "genres-by-place",
    "labels",
    "patterns-of-song",
    "places",
    "rules-about-class",
    "rules-about-genre",
    "rules-about-place",
    "schemes",
    "song",
    "songs-of-class",
    "songs-of-genre",
    "songs-of-region",
    "songs-with-pattern",
    "songs-without-genre",
    "songs-without-label",
    "suggestions",
];

impl Shipped {
    /// The built-in query of a name.
    pub fn named(name: &str) -> Option<Self> {
        SHIPPED.iter().find(|query| query.name == name).copied()
    }

    /// The question that it answers, from its first line.
    pub fn question(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("# ")
    }

    /// The variables that can be bound to narrow it, from its `# Parameters:` line.
    pub fn parameters(&self) -> Vec<&'static str> {
        let line = self.text.lines().find_map(|line| line.strip_prefix("# Parameters:"));
        line.unwrap_or_default().split([',', ' ', '?']).filter(|name| !name.is_empty()).collect()
    }
}

/// Writes the answer to a query in a standard syntax: one for tables and truth values, one for graphs.
pub fn write_answer(
    answer: Answer<'_>,
    table: QueryResultsFormat,
    graph: RdfFormat,
    mut out: impl Write,
) -> Result<(), Error> {
    match answer {
        Answer::Boolean(truth) => {
            QueryResultsSerializer::from_format(table).serialize_boolean_to_writer(&mut out, truth)?;
        }
        Answer::Solutions(solutions) => solutions.write::<Error>(table, &mut out)?,
        Answer::Graph(triples) => {
            let mut writer = Graph::serializer(graph).for_writer(&mut out);
            for triple in triples {
                writer.serialize_triple(&triple?)?;
            }
            writer.finish()?;
        }
    }
    Ok(out.flush()?)
}

/// Whether any triple pattern of a query has a variable.
fn is_in_triples(query: &mut Query, name: &str) -> bool {
    let mut is_found = false;
    sparql::walk(sparql::pattern_mut(query), &mut |pattern| is_found |= has_in_triples(pattern, name));
    is_found
}

fn has_in_triples(pattern: &GraphPattern, name: &str) -> bool {
    let mut is_found = false;
    if matches!(pattern, GraphPattern::Bgp { .. } | GraphPattern::Path { .. }) {
        pattern.on_in_scope_variable(|variable| is_found |= variable.as_str() == name);
    }
    is_found
}

impl<'a> Graph<'a> {
    /// Evaluates a query.
    pub fn query(&self, mut query: Query) -> Result<Answer<'a>, Error> {
        let evaluator = lookup::prepare(self, &mut query, QueryEvaluator::new())?;
        Ok(sparql::query(self, &evaluator, query)?)
    }

    /// Fixes a variable of a query to the term that a user's text stands for. The text is never spliced in.
    ///
    /// `<…>` is an IRI and `"…"` a literal. Otherwise the variable's name decides: `class`, `song`, `pattern`, `rule`,
    /// `concept`, `scheme`, `collection` and the name of any scheme are looked up, and any other is a number or a
    /// string.
    ///
    /// In a query about any `?class`, the name of a scheme or column stands for that variable too.
    pub fn bind(&self, query: &mut Query, name: &str, text: &str) -> Result<(), Error> {
        let name = name.trim_start_matches(['?', '$']);
        if !is_in_triples(query, name) {
            return match is_in_triples(query, "class") && self.find_scheme_or_column(name).is_ok() {
                true => self.bind(query, "class", &format!("{name}={text}")),
                false => Err(Refusal::UnusedVariable(name.to_owned()).into()),
            };
        }
        let term = match text.parse::<Term>() {
            Ok(term) if text.starts_with(['<', '"']) => term,
            _ => self.look_up(name, text)?,
        };
        let term = GroundTerm::try_from(term).map_err(|()| Error::not_found(Sought::Resource, text))?;
        let values = GraphPattern::Values {
            variables: vec![Variable::new_unchecked(name)],
            bindings: vec![vec![Some(term)]],
        };
        sparql::walk(sparql::pattern_mut(query), &mut |pattern| {
            if has_in_triples(pattern, name) {
                *pattern =
                    GraphPattern::Join { left: values.clone().into(), right: std::mem::take(pattern).into() };
            }
        });
        Ok(())
    }

    fn look_up(&self, variable: &str, text: &str) -> Result<Term, Error> {
        let by_label = |class, kind| {
            let is_meant = |&thing: &_| {
                self.name(thing) == text
                    || self.text(thing).ends_with(&format!("/{text}"))
                    || self.text(thing) == text
            };
            self.instances(class).find(is_meant).ok_or_else(|| Error::not_found(kind, text))
        };
        let id = match (variable, self.find_scheme(variable)) {
            ("class", _) => self.find_class_or_values(text)?,
            ("song", _) => self.find_song(text)?,
            ("rule", _) => by_label(fg::RULE, Sought::Rule)?,
            ("concept", _) => by_label(fg::CONJUNCTIVE_CONCEPT, Sought::Concept)?,
            ("pattern", _) => return self.mined_pattern(text).map(Term::from),
            ("scheme", _) => self.scheme_resource(self.find_scheme(text)?).unwrap_or(Id::ABSENT),
            (_, Ok(kind)) if kind != Kind::SECTION => self.find_class(kind, text)?,
            _ if text.starts_with("http://") || text.starts_with("https://") => {
                return Ok(NamedNode::new(text).map_or_else(|_| Literal::from(text).into(), Term::from));
            }
            _ => {
                return Ok(text
                    .parse::<i64>()
                    .ok()
                    .filter(|n| n.to_string() == text)
                    .map_or(Literal::from(text), Literal::from)
                    .into());
            }
        };
        Ok(self.term(id).into_owned())
    }

    /// A label, or else a class of a column's values that some finding is about.
    fn find_class_or_values(&self, text: &str) -> Result<Id, Error> {
        self.find_any_class(text).map(|(_, class)| class).or_else(|unknown| {
            let stored = |conjunct: Conjunct| self.id(&conjunct.iri(self.iris()));
            let by_name =
                || self.instances(fg::VALUE_CLASS).find(|&class| fold(self.name(class)) == fold(text));
            let by_column =
                self.find_conjunct(text).ok().map(stored).filter(|&it| self.is_a(it, fg::VALUE_CLASS));
            by_column.or_else(by_name).ok_or(unknown)
        })
    }

    fn mined_pattern(&self, text: &str) -> Result<NamedNode, Error> {
        let iri = self.iris().pattern(&text.parse::<Pattern>()?);
        match self.is_a(self.id(&iri), fg::PATTERN) {
            true => Ok(iri),
            false => Err(Refusal::UnminedPattern(text.to_owned()).into()),
        }
    }
}
