//! A view of the store as the evaluator asks for it.

use std::convert::Infallible;
use std::rc::Rc;

use oxigraph::model::{GraphName, Term};
use spareval::{InternalQuad, QueryDatasetSpecification, QueryableDataset};

use crate::store::{Id, Pattern, Quad, View};

/// A term in a solution. One that the store holds is always `Stored`, so that equal terms are equal.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Value {
    Stored(Id),
    Computed(Rc<Term>),
}

impl Value {
    fn id(&self) -> Id {
        match self {
            Self::Stored(id) => *id,
            Self::Computed(_) => Id::ABSENT,
        }
    }
}

pub(super) struct Dataset<'a> {
    view: View<'a>,
    /// The graphs that make up the default graph, if not all do.
    default_graphs: Option<Rc<[Id]>>,
}

impl<'a> Dataset<'a> {
    /// Takes the default graph over from `specification`, because the evaluator would give a triple once
    /// for each graph that holds it.
    pub(super) fn new(view: &View<'a>, specification: &mut QueryDatasetSpecification) -> Self {
        let id = |graph: &GraphName| match graph {
            GraphName::NamedNode(iri) => Some(view.id(iri)),
            GraphName::BlankNode(node) => Some(view.id(node)),
            GraphName::DefaultGraph => None,
        };
        let default_graphs =
            specification.default_graph_graphs().and_then(|graphs| graphs.iter().map(id).collect());
        specification.set_default_graph(vec![GraphName::DefaultGraph]);
        Self { view: view.clone(), default_graphs }
    }
}

impl<'a> QueryableDataset<'a> for Dataset<'a> {
    type InternalTerm = Value;
    type Error = Infallible;

    fn internal_quads_for_pattern(
        &self,
        subject: Option<&Value>,
        predicate: Option<&Value>,
        object: Option<&Value>,
        graph_name: Option<Option<&Value>>,
    ) -> impl Iterator<Item = Result<InternalQuad<Value>, Infallible>> + use<'a> {
        let is_default = graph_name == Some(None);
        let among = self.default_graphs.clone().filter(|_| is_default);
        let graph = match among.as_deref() {
            Some(&[only]) => Some(only),
            _ => graph_name.flatten().map(Value::id),
        };
        let [subject, predicate, object] = [subject, predicate, object].map(|value| value.map(Value::id));
        let mut previous = None;
        let is_new = move |quad: &Quad| {
            let triple = Some((quad.subject, quad.predicate, quad.object));
            !is_default || std::mem::replace(&mut previous, triple) != triple
        };
        self.view
            .quads(Pattern { subject, predicate, object, graph })
            .filter(move |quad| among.as_ref().is_none_or(|graphs| graphs.contains(&quad.graph)))
            .filter(is_new)
            .map(move |quad| {
                Ok(InternalQuad {
                    subject: Value::Stored(quad.subject),
                    predicate: Value::Stored(quad.predicate),
                    object: Value::Stored(quad.object),
                    graph_name: (!is_default).then_some(Value::Stored(quad.graph)),
                })
            })
    }

    fn internal_named_graphs(&self) -> impl Iterator<Item = Result<Value, Infallible>> + use<'a> {
        self.view.graphs().into_iter().map(|graph| Ok(Value::Stored(graph)))
    }

    fn internalize_term(&self, term: Term) -> Result<Value, Infallible> {
        Ok(match self.view.id(&term) {
            Id::ABSENT => Value::Computed(Rc::new(term)),
            id => Value::Stored(id),
        })
    }

    fn externalize_term(&self, value: Value) -> Result<Term, Infallible> {
        Ok(match value {
            Value::Stored(id) => self.view.term(id).into_owned(),
            Value::Computed(term) => Rc::unwrap_or_clone(term),
        })
    }
}
