//! SPARQL queries and updates.

use oxigraph::model::{NamedNode, TermRef};
use serde::{Deserialize, Serialize};
use spargebra::GraphUpdateOperation;
use spargebra::algebra::QueryDataset;

use super::{Archive, Changed, Error, LentAnswer, Refusal};
use crate::graph::vocab::fg;
use crate::store::sparql;

/// A query. The common prefixes need no declaration, and relative IRIs start from the archive's base.
#[derive(Debug, Clone, Default)]
pub struct Query {
    /// Its text.
    pub text: String,
    /// Variables, each with the label, song, pattern, `<IRI>`, number or text that it is fixed to.
    pub parameters: Vec<(String, String)>,
    /// The graphs to ask, in place of any that the text names.
    pub dataset: Dataset,
}

impl From<&str> for Query {
    fn from(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }
}

/// The IRIs of some graphs. With none, the default graph is the merged set of all.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Dataset {
    /// Those that make the default graph.
    pub default: Vec<String>,
    /// Those that can be named.
    pub named: Vec<String>,
}

impl Dataset {
    fn parsed(&self) -> Option<QueryDataset> {
        let nodes = |iris: &[String]| iris.iter().map(NamedNode::new_unchecked).collect();
        let is_chosen = !self.default.is_empty() || !self.named.is_empty();
        is_chosen.then(|| QueryDataset { default: nodes(&self.default), named: Some(nodes(&self.named)) })
    }
}

/// The answer to a query.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub enum Answer {
    /// To `ASK`.
    Boolean(bool),
    /// To `SELECT`.
    Table {
        /// The names of the columns.
        variables: Vec<String>,
        /// For each row, a term for each column that is bound.
        rows: Vec<Vec<Option<Term>>>,
    },
    /// To `CONSTRUCT` or `DESCRIBE`: triples.
    Graph(Vec<[Term; 3]>),
}

/// An RDF term.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[expect(missing_docs, reason = "each is the thing of that name")]
pub enum Term {
    Iri(String),
    BlankNode(String),
    Literal { text: String, datatype: String, language: Option<String> },
}

impl Term {
    /// The IRI, the node's label, or the literal's text.
    pub fn text(&self) -> &str {
        let (Self::Iri(text) | Self::BlankNode(text) | Self::Literal { text, .. }) = self;
        text
    }
}

impl From<TermRef<'_>> for Term {
    fn from(term: TermRef<'_>) -> Self {
        match term {
            TermRef::NamedNode(iri) => Self::Iri(iri.as_str().to_owned()),
            TermRef::BlankNode(node) => Self::BlankNode(node.as_str().to_owned()),
            TermRef::Literal(literal) => Self::Literal {
                text: literal.value().to_owned(),
                datatype: literal.datatype().as_str().to_owned(),
                language: literal.language().map(str::to_owned),
            },
        }
    }
}

/// Why the answer to a query about findings or suggestions may not be what was hoped for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Caveat {
    /// Some rest on what is withheld, and so are left out until they are made again.
    Withheld,
    /// Songs or labels have changed since some were made.
    Stale,
    /// Nothing has been analysed.
    Unanalysed,
}

/// How many statements an update added and removed.
#[derive(Debug, Clone, Copy, Serialize)]
#[expect(missing_docs, reason = "each field is the number of that name")]
pub struct Updated {
    pub added: usize,
    pub removed: usize,
}

impl Archive {
    /// Answers a query.
    pub fn query(&self, query: &Query) -> Result<Answer, Error> {
        self.query_with(query, |answer| match answer {
            LentAnswer::Boolean(truth) => Ok(Answer::Boolean(truth)),
            LentAnswer::Solutions(solutions) => {
                let variables = solutions.variables().iter().map(|it| it.as_str().to_owned()).collect();
                let mut rows = Vec::new();
                solutions.try_for_each(|row| {
                    rows.push(row.iter().map(|term| term.map(Term::from)).collect());
                    Ok::<_, Error>(())
                })?;
                Ok(Answer::Table { variables, rows })
            }
            LentAnswer::Graph(triples) => {
                let owned = |triple: oxigraph::model::Triple| {
                    [triple.subject.as_ref().into(), triple.predicate.as_ref().into(), triple.object.as_ref()]
                        .map(Term::from)
                };
                Ok(Answer::Graph(triples.map(|triple| triple.map(owned)).collect::<Result<_, _>>()?))
            }
        })
    }

    /// Lends `take` the answer to a query, so that one of any size can be written out without being copied.
    pub fn query_with<T, E: From<Error>>(
        &self,
        query: &Query,
        take: impl FnOnce(LentAnswer<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        self.read(|graph| {
            let mut parsed = graph.parse_query(&query.text)?;
            if let Some(dataset) = query.dataset.parsed() {
                *sparql::dataset_mut(&mut parsed) = Some(dataset);
            }
            for (variable, value) in &query.parameters {
                graph.bind(&mut parsed, variable, value)?;
            }
            Ok(take(graph.query(parsed)?))
        })?
    }

    /// What a reader of the answer to a query should know, if it asks for findings or suggestions.
    pub fn caveat(&self, query: &Query) -> Result<Option<Caveat>, Error> {
        let mentions = |terms: &[&str]| terms.iter().any(|term| query.text.contains(term));
        let is_about_rules = mentions(&["fg:pValue", "fg:concept", "fg:Rule"]);
        if !is_about_rules && !mentions(&["fg:Suggestion", "fg:suggests"]) {
            return Ok(None);
        }
        self.read(|graph| {
            Ok(if graph.withholds_findings() {
                Some(Caveat::Withheld)
            } else if is_about_rules && graph.stale_analyses().next().is_some() {
                Some(Caveat::Stale)
            } else {
                (is_about_rules && graph.instances(fg::ANALYSIS).next().is_none())
                    .then_some(Caveat::Unanalysed)
            })
        })
    }

    /// Runs an update, and lets the inferences follow. `dataset` stands in for `USING`.
    ///
    /// Triples inserted without `GRAPH` go to the curation graph. Deleting what a catalogue said of a song becomes a
    /// decision, so that the next import does not bring it back.
    pub fn update(&self, text: &str, dataset: &Dataset) -> Result<Changed<Updated>, Error> {
        self.ensure_store()?;
        self.change("update", |edit| {
            let mut update = edit.graph().parse_update(text)?;
            for operation in &mut update.operations {
                if let (GraphUpdateOperation::DeleteInsert { using, .. }, Some(dataset)) =
                    (operation, dataset.parsed())
                    && using.replace(dataset).is_some()
                {
                    return Err(Refusal::TwoDatasets.into());
                }
            }
            let (added, removed) = edit.update(update, &self.signature)?;
            Ok(Updated { added, removed })
        })
    }
}
