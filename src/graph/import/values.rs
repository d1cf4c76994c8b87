//! The cells of a catalogue as literals.

use oxigraph::model::Literal;

use crate::graph::vocab::xsd;
use crate::read::catalogue::{Field, Text};

/// A number where the field is one and the text leaves no doubt, and otherwise the text as written.
pub(in crate::graph) fn literal(field: Field, text: &Text) -> Literal {
    let number = match field {
        Field::Year => decimal(&text.value, 2999.0)
            .filter(|year| year.len() >= 3 && year.parse::<u16>().is_ok())
            .map(|year| (year, xsd::INTEGER)),
        Field::Latitude => decimal(&text.value, 90.0).map(|degrees| (degrees, xsd::DECIMAL)),
        Field::Longitude => decimal(&text.value, 180.0).map(|degrees| (degrees, xsd::DECIMAL)),
        Field::Tonic => decimal(&text.value, 20_000.0).map(|hertz| (hertz, xsd::DECIMAL)),
        _ => None,
    };
    match (number, &text.language) {
        (Some((number, datatype)), _) => Literal::new_typed_literal(number, datatype),
        (None, Some(language)) => Literal::new_language_tagged_literal_unchecked(&text.value, language),
        (None, None) => Literal::new_simple_literal(&text.value),
    }
}

/// The shortest spelling of a number of at most `limit`, which may have a decimal comma.
fn decimal(text: &str, limit: f64) -> Option<String> {
    let text = text.replace(',', ".").replace('−', "-");
    let is_plain = text.chars().all(|c| c.is_ascii_digit() || "+-.".contains(c));
    text.parse::<f64>()
        .ok()
        .filter(|number| is_plain && number.abs() <= limit)
        .map(|number| number.to_string())
}
