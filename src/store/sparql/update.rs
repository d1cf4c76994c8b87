//! SPARQL Update.

use oxigraph::model::{GraphName, NamedNodeRef, Quad as TermQuad};
use spareval::{DeleteInsertQuad, QueryEvaluationError, QueryEvaluator};
use spargebra::algebra::{GraphPattern, GraphTarget};
use spargebra::term::{self, GraphNamePattern, GroundQuad, GroundQuadPattern, QuadPattern};
use spargebra::{GraphUpdateOperation, Update};

use super::{Dataset, order};
use crate::store::{Id, Pattern, Quad, Transaction, View};

/// Why an update was not made.
#[derive(Debug, thiserror::Error)]
pub enum UpdateError {
    /// The `WHERE` part failed.
    #[error(transparent)]
    Evaluation(#[from] QueryEvaluationError),
    /// The update asked for a document to be fetched.
    #[error("LOAD is off, since folkgraph never fetches a URL; download {0} and import the file")]
    Load(oxigraph::model::NamedNode),
    /// `CREATE` named a graph that holds triples.
    #[error("the graph {0} exists already")]
    GraphExists(oxigraph::model::NamedNode),
}

/// Applies an update within a transaction.
///
/// The default graph is the union of all graphs, so a triple deleted from it leaves every graph, and one
/// inserted into it goes to `home`. `CLEAR DEFAULT` empties `home` alone. Empty graphs are not recorded.
pub fn update(
    transaction: &mut Transaction<'_>,
    evaluator: &QueryEvaluator,
    update: Update,
    home: NamedNodeRef<'_>,
) -> Result<(), UpdateError> {
    for operation in update.operations {
        let everything = GraphPattern::default;
        let (delete, insert, using, mut pattern) = match operation {
            GraphUpdateOperation::DeleteInsert { delete, insert, using, pattern } => {
                (delete, insert, using, *pattern)
            }
            // As templates, so that their blank nodes are new ones, as the specification asks.
            GraphUpdateOperation::InsertData { data } => {
                (Vec::new(), data.into_iter().map(template).collect(), None, everything())
            }
            GraphUpdateOperation::DeleteData { data } => {
                (data.into_iter().map(ground_template).collect(), Vec::new(), None, everything())
            }
            other => {
                manage_graph(transaction, other, home)?;
                continue;
            }
        };
        let view = transaction.view();
        order::order_joins(&view, &mut pattern);
        let mut prepared =
            evaluator.prepare_delete_insert(delete, insert, update.base_iri.clone(), using, &pattern);
        let dataset = Dataset::new(&view, prepared.dataset_mut());
        let steps = prepared.execute(dataset)?.collect::<Result<Vec<_>, _>>()?;
        for step in steps {
            apply(transaction, &step, home);
        }
    }
    Ok(())
}

fn apply(transaction: &mut Transaction<'_>, step: &DeleteInsertQuad, home: NamedNodeRef<'_>) {
    let (DeleteInsertQuad::Delete(quad) | DeleteInsertQuad::Insert(quad)) = step;
    let TermQuad { subject, predicate, object, graph_name } = quad;
    let subject = transaction.intern(subject);
    let predicate = transaction.intern(predicate);
    let object = transaction.intern(object);
    let graph = match graph_name {
        GraphName::NamedNode(iri) => Some(transaction.intern(iri)),
        GraphName::BlankNode(node) => Some(transaction.intern(node)),
        GraphName::DefaultGraph => None,
    };
    if let DeleteInsertQuad::Delete(_) = step {
        transaction.remove_matching(Pattern {
            graph,
            ..Pattern::ANY.subject(subject).predicate(predicate).object(object)
        });
    } else {
        let graph = graph.unwrap_or_else(|| transaction.intern(home));
        transaction.insert(Quad::new(subject, predicate, object, graph));
    }
}

fn manage_graph(
    transaction: &mut Transaction<'_>,
    operation: GraphUpdateOperation,
    home: NamedNodeRef<'_>,
) -> Result<(), UpdateError> {
    let view = transaction.view();
    match operation {
        GraphUpdateOperation::Load { silent: false, source, .. } => return Err(UpdateError::Load(source)),
        GraphUpdateOperation::Create { silent: false, graph }
            if view.has(Pattern::ANY.graph(view.id(&graph))) =>
        {
            return Err(UpdateError::GraphExists(graph));
        }
        GraphUpdateOperation::Clear { graph, .. } | GraphUpdateOperation::Drop { graph, .. } => {
            let graph = targeted(&view, &graph, home);
            transaction.remove_matching(Pattern { graph, ..Pattern::ANY });
        }
        _ => {}
    }
    Ok(())
}

fn targeted(view: &View<'_>, target: &GraphTarget, home: NamedNodeRef<'_>) -> Option<Id> {
    match target {
        GraphTarget::NamedNode(iri) => Some(view.id(iri)),
        GraphTarget::DefaultGraph => Some(view.id(home)),
        GraphTarget::NamedGraphs | GraphTarget::AllGraphs => None,
    }
}

fn template(quad: term::Quad) -> QuadPattern {
    QuadPattern {
        subject: quad.subject.into(),
        predicate: quad.predicate.into(),
        object: quad.object.into(),
        graph_name: GraphNamePattern::from(quad.graph_name),
    }
}

fn ground_template(quad: GroundQuad) -> GroundQuadPattern {
    GroundQuadPattern {
        subject: quad.subject.into(),
        predicate: quad.predicate.into(),
        object: quad.object.into(),
        graph_name: GraphNamePattern::from(quad.graph_name),
    }
}
