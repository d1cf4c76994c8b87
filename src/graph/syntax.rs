//! Parsing SPARQL, and saying plainly what is wrong with a text that does not parse.

use spargebra::{Query, SparqlParser, SparqlSyntaxError, Update};

use super::vocab::PREFIXES;
use super::{Error, Graph, Refusal};

/// How much of a line is quoted, before and after a fault.
const QUOTED: [usize; 2] = [32, 12];

impl Graph<'_> {
    /// Parses a query, in which the common prefixes need no declaration.
    pub fn parse_query(&self, text: &str) -> Result<Query, Error> {
        let text = text.trim_start_matches('\u{feff}');
        self.parser().parse_query(text).map_err(|error| match self.parser().parse_update(text) {
            Ok(update) if !update.operations.is_empty() => Refusal::UpdateAsQuery.into(),
            _ => explained(text, &error),
        })
    }

    /// Parses an update, likewise.
    pub fn parse_update(&self, text: &str) -> Result<Update, Error> {
        self.parser().parse_update(text).map_err(|error| match self.parser().parse_query(text) {
            Ok(_) => Refusal::QueryAsUpdate.into(),
            Err(_) => explained(text, &error),
        })
    }

    /// A parser that knows the common prefixes and takes relative IRIs from the archive's base.
    fn parser(&self) -> SparqlParser {
        let parser = SparqlParser::new().with_base_iri(self.iris().base()).unwrap_or_default();
        PREFIXES
            .into_iter()
            .fold(parser, |parser, (prefix, iri)| parser.with_prefix(prefix, iri).unwrap_or_default())
    }
}

/// The parser lists every character that could have come next, among which a reason may stand in words. Its
/// position is the furthest that it looked, which can be a little past the fault.
fn explained(text: &str, error: &SparqlSyntaxError) -> Error {
    let message = error.to_string();
    let located = || {
        let (place, expected) = message.strip_prefix("error at ")?.split_once(": expected ")?;
        let (line, column) = place.split_once(':')?;
        Some((
            line.parse::<usize>().ok()?,
            column.parse::<usize>().ok()?,
            expected.trim_start_matches("one of "),
        ))
    };
    let Some((line, column, expected)) = located() else { return Error::Sparql(message) };
    let letters = text.lines().nth(line - 1).unwrap_or_default().chars().take(column + QUOTED[1]);
    let near: String = letters.skip(column.saturating_sub(QUOTED[0])).collect();
    let is_reason = |item: &&str| {
        item.starts_with(char::is_alphabetic) && item.contains(char::is_lowercase) && item.contains(' ')
    };
    let advice = match expected.split(", ").find(is_reason) {
        Some("Prefix not found") => "a prefix is not known; declare it with PREFIX",
        Some(reason) => reason,
        None if text.matches('{').count() != text.matches('}').count() => "check that each { has its }",
        None => "check the spelling and punctuation there",
    };
    Error::Sparql(format!(
        "this is not valid SPARQL at line {line}, column {column}, near `{}`: {advice}",
        near.trim()
    ))
}
