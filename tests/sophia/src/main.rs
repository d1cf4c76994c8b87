//! Checks folkgraph's exports with Sophia, an RDF implementation that shares no reasoning with it.
//!
//! - `entailed STATED.ttl` prints the RDFS closure of a graph as N-Triples, without blank nodes.
//! - `same A.trig B.trig` fails unless two datasets are the same but for the names of blank nodes.

use std::error::Error;
use std::fs::read_to_string;

use sophia_api::prelude::*;
use sophia_inmem::dataset::LightDataset;
use sophia_reasoner::ReasonableGraph;
use sophia_reasoner::d_entailment::Nothing;
use sophia_reasoner::ruleset::Rdfs;
use sophia_turtle::parser::{trig, turtle};
use sophia_turtle::serializer::nt::NTriplesSerializer;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match &arguments[..] {
        [verb, stated] if verb == "entailed" => {
            let graph: ReasonableGraph<Nothing, Rdfs> =
                turtle::parse_str(&read_to_string(stated)?).collect_triples()?;
            let grounded = graph.triples().filter_triples(|triple| {
                triple.s().is_iri() && triple.p().is_iri() && !triple.o().is_blank_node()
            });
            NTriplesSerializer::new(std::io::stdout().lock()).serialize_triples(grounded)?;
            Ok(())
        }
        [verb, one, other] if verb == "same" => {
            let read = |path| {
                Ok::<LightDataset, Box<dyn Error>>(trig::parse_str(&read_to_string(path)?).collect_quads()?)
            };
            if sophia_isomorphism::isomorphic_datasets(&read(one)?, &read(other)?)? {
                Ok(())
            } else {
                Err("the datasets differ".into())
            }
        }
        _ => Err("usage: entailed STATED.ttl | same A.trig B.trig".into()),
    }
}
