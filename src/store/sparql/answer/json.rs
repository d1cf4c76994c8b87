//! SPARQL's JSON results. Nearly every client asks for them, and Oxigraph's writer takes longer over a large
//! answer than the query does.

use std::io::{self, Write};

use oxigraph::model::TermRef;
use oxigraph::model::vocab::xsd;
use spareval::QueryEvaluationError;

use super::Solutions;

pub(super) fn write<E: From<QueryEvaluationError> + From<io::Error>>(
    solutions: Solutions<'_>,
    mut out: impl Write,
) -> Result<(), E> {
    // The grammar allows nothing in a variable's name that JSON would escape.
    let names: Vec<_> = solutions.variables().iter().map(|it| format!("\"{}\"", it.as_str())).collect();
    write!(out, r#"{{"head":{{"vars":[{}]}},"results":{{"bindings":["#, names.join(","))?;
    let mut opening: &[u8] = b"{";
    solutions.try_for_each(|row| {
        out.write_all(std::mem::replace(&mut opening, b",{"))?;
        let mut separator: &[u8] = b"";
        for (name, term) in names.iter().zip(row).filter_map(|(name, term)| Some((name, (*term)?))) {
            out.write_all(std::mem::replace(&mut separator, b","))?;
            out.write_all(name.as_bytes())?;
            write_term(&mut out, term)?;
        }
        out.write_all(b"}").map_err(E::from)
    })?;
    Ok(out.write_all(b"]}}")?)
}

fn write_term(out: &mut impl Write, term: TermRef<'_>) -> io::Result<()> {
    match term {
        TermRef::NamedNode(iri) => write_field(out, br#":{"type":"uri","value":"#, iri.as_str())?,
        TermRef::BlankNode(node) => write_field(out, br#":{"type":"bnode","value":"#, node.as_str())?,
        TermRef::Literal(literal) => {
            write_field(out, br#":{"type":"literal","value":"#, literal.value())?;
            match (literal.language(), literal.datatype()) {
                (Some(language), _) => write_field(out, br#","xml:lang":"#, language)?,
                (None, xsd::STRING) => {}
                (None, datatype) => write_field(out, br#","datatype":"#, datatype.as_str())?,
            }
        }
    }
    out.write_all(b"}")
}

#[inline(always)]
fn write_field(out: &mut impl Write, before: &[u8], text: &str) -> io::Result<()> {
    out.write_all(before)?;
    // Without an early exit, this is tested many bytes at a time.
    if text.bytes().fold(false, |found, byte| found | (byte < b' ') | (byte == b'"') | (byte == b'\\')) {
        return Ok(serde_json::to_writer(out, text)?);
    }
    out.write_all(b"\"")?;
    out.write_all(text.as_bytes())?;
    out.write_all(b"\"")
}
