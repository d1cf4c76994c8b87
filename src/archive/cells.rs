//! The terms of a query's answer as the cells of a table.

use oxigraph::model::TermRef;
use oxigraph::model::vocab::xsd;

use crate::graph::vocab::abbreviated;
use crate::table::Cell;

/// The whole IRI, or the text as it was written.
pub fn exact(term: TermRef<'_>) -> Cell {
    match term {
        TermRef::NamedNode(iri) => iri.as_str().into(),
        TermRef::BlankNode(node) => node.to_string().into(),
        TermRef::Literal(literal) => literal.value().into(),
    }
}

/// For people to read: an IRI with its prefix, and a number as a number.
pub fn readable(term: TermRef<'_>) -> Cell {
    let cell = match term {
        TermRef::NamedNode(iri) => Some(abbreviated(iri.as_str()).into()),
        TermRef::Literal(literal) if literal.datatype() == xsd::INTEGER => {
            literal.value().parse().ok().map(Cell::Integer)
        }
        TermRef::Literal(literal) if literal.datatype() == xsd::DOUBLE => {
            literal.value().parse().ok().map(Cell::Number)
        }
        _ => None,
    };
    cell.unwrap_or_else(|| exact(term))
}
