//! What a query comes to.

mod json;

use std::io::{self, Write};
use std::rc::Rc;

use oxigraph::model::{Term, TermRef, Variable};
use oxigraph::sparql::results::{QueryResultsFormat, QueryResultsSerializer};
use spareval::{QueryEvaluationError, QueryResults, QuerySolutionIter, QueryTripleIter};

use super::direct::{Table, Terms};

/// The answer to a query.
pub enum Answer<'a> {
    /// To `ASK`.
    Boolean(bool),
    /// To `SELECT`.
    Solutions(Solutions<'a>),
    /// To `CONSTRUCT` or `DESCRIBE`.
    Graph(QueryTripleIter<'a>),
}

impl<'a> From<QueryResults<'a>> for Answer<'a> {
    fn from(results: QueryResults<'a>) -> Self {
        match results {
            QueryResults::Boolean(answer) => Self::Boolean(answer),
            QueryResults::Graph(triples) => Self::Graph(triples),
            QueryResults::Solutions(rows) => {
                Self::Solutions(Solutions { variables: rows.variables().into(), rows: Rows::Evaluated(rows) })
            }
        }
    }
}

/// The rows of a `SELECT`. Their terms are lent straight from the store.
pub struct Solutions<'a> {
    variables: Vec<Variable>,
    rows: Rows<'a>,
}

enum Rows<'a> {
    Direct(Rc<Terms<'a>>, Table),
    Evaluated(QuerySolutionIter<'a>),
}

impl<'a> Solutions<'a> {
    pub(super) fn new(variables: Vec<Variable>, terms: Rc<Terms<'a>>, table: Table) -> Self {
        Self { variables, rows: Rows::Direct(terms, table) }
    }

    /// The columns.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// Shows `visit` each row in turn, with a term for each column that is bound.
    pub fn try_for_each<E: From<QueryEvaluationError>>(
        self,
        mut visit: impl FnMut(&[Option<TermRef<'_>>]) -> Result<(), E>,
    ) -> Result<(), E> {
        match self.rows {
            Rows::Direct(terms, table) => {
                let mut row = Vec::new();
                table.rows().try_for_each(|ids| {
                    row.clear();
                    row.extend(ids.iter().map(|&id| terms.term(id)));
                    visit(&row)
                })
            }
            Rows::Evaluated(mut solutions) => solutions.try_for_each(|solution| {
                let solution = solution?;
                let terms = (0..self.variables.len()).map(|at| solution.get(at).map(Term::as_ref));
                visit(&terms.collect::<Vec<_>>())
            }),
        }
    }

    /// Writes the rows in one of SPARQL's result formats.
    pub fn write<E: From<QueryEvaluationError> + From<io::Error>>(
        self,
        format: QueryResultsFormat,
        out: impl Write,
    ) -> Result<(), E> {
        if format == QueryResultsFormat::Json {
            return json::write(self, out);
        }
        let variables = self.variables.clone();
        let mut writer = QueryResultsSerializer::from_format(format)
            .serialize_solutions_to_writer(out, variables.clone())?;
        self.try_for_each(|row| {
            let bound = variables.iter().zip(row).filter_map(|(variable, term)| Some((variable, (*term)?)));
            writer.serialize(bound).map_err(E::from)
        })?;
        Ok(writer.finish().map(drop)?)
    }
}
