//! RDF documents as quads of ids.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use oxigraph::io::{RdfFormat, RdfParseError, RdfParser};
use oxigraph::model::{BlankNode, GraphName, NamedNode, Quad as TermQuad, TermRef};
use oxilangtag::LanguageTag;
use oxiri::Iri;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::graph::Edit;
use crate::graph::vocab::rdf;
use crate::read;
use crate::store::{Id, IdSet, Quad};

/// Numbers the terms of one document. Blank nodes are named by their order, so that loading it twice gives the
/// same ones.
pub(super) struct Document<'e, 's> {
    edit: &'e mut Edit<'s>,
    /// The graph of the triples that are outside any.
    home: &'e NamedNode,
    name: u64,
    blanks: FxHashMap<BlankNode, Id>,
    seen: IdSet,
    has_invalid_term: bool,
}

impl<'e, 's> Document<'e, 's> {
    pub(super) fn new(edit: &'e mut Edit<'s>, home: &'e NamedNode, name: &str) -> Self {
        let (blanks, seen) = Default::default();
        Self { edit, home, name: xxh3_64(name.as_bytes()), blanks, seen, has_invalid_term: false }
    }

    /// The quads of a file, which are not added to the store.
    pub(super) fn parse_file(mut self, path: &Path, format: RdfFormat) -> Result<Vec<Quad>, read::Error> {
        // These syntaxes spell each IRI out every time, and checking it once is enough. Only a file with a fault
        // is read again, to say where.
        if matches!(format, RdfFormat::NTriples | RdfFormat::NQuads) {
            let quads = self.read(RdfParser::from_format(format).lenient(), File::open(path)?);
            if quads.is_ok() && !self.has_invalid_term {
                return quads;
            }
        }
        self.parse(File::open(path)?, format)
    }

    /// The quads of any input, likewise.
    pub(super) fn parse(
        mut self,
        input: impl Read + Send,
        format: RdfFormat,
    ) -> Result<Vec<Quad>, read::Error> {
        let parser = RdfParser::from_format(format).with_base_iri(format!("{}/", self.home.as_str()));
        self.read(parser.map_err(read::Error::malformed)?, input)
    }

    fn read(&mut self, parser: RdfParser, input: impl Read + Send) -> Result<Vec<Quad>, read::Error> {
        let home = self.edit.intern(self.home);
        // Parsing and numbering the terms take about as long as each other, so they run side by side.
        std::thread::scope(|scope| {
            let (sender, receiver) = std::sync::mpsc::sync_channel(16);
            scope.spawn(move || {
                let mut quads = parser.for_reader(input).peekable();
                while quads.peek().is_some()
                    && sender.send(quads.by_ref().take(2048).collect::<Result<Vec<_>, _>>()).is_ok()
                {
                }
            });
            let mut quads = Vec::new();
            for batch in receiver {
                quads.extend(batch.map_err(located)?.iter().map(|quad| self.quad(quad, home)));
            }
            Ok(quads)
        })
    }

    fn quad(&mut self, quad: &TermQuad, home: Id) -> Quad {
        let graph = match &quad.graph_name {
            GraphName::NamedNode(iri) => self.id(iri.into()),
            GraphName::BlankNode(node) => self.id(node.into()),
            GraphName::DefaultGraph => home,
        };
        let terms = [quad.subject.as_ref().into(), quad.predicate.as_ref().into(), quad.object.as_ref()];
        let [subject, predicate, object] = terms.map(|term| self.id(term));
        Quad::new(subject, predicate, object, graph)
    }

    fn id(&mut self, term: TermRef<'_>) -> Id {
        if let TermRef::BlankNode(node) = term {
            let label = format!("b{:x}n{}", self.name, self.blanks.len());
            let intern = || self.edit.intern(&BlankNode::new_unchecked(label));
            return *self.blanks.entry(node.into_owned()).or_insert_with(intern);
        }
        let id = self.edit.intern(term);
        self.has_invalid_term |= self.seen.insert(id) && !is_valid(term);
        id
    }
}

/// What a lenient parser leaves unchecked.
fn is_valid(term: TermRef<'_>) -> bool {
    match term {
        TermRef::NamedNode(iri) => Iri::parse(iri.as_str()).is_ok(),
        TermRef::BlankNode(_) => true,
        TermRef::Literal(literal) => match literal.language() {
            Some(language) => LanguageTag::parse(language).is_ok(),
            None => literal.datatype() != rdf::LANG_STRING && is_valid(literal.datatype().into()),
        },
    }
}

fn located(error: RdfParseError) -> read::Error {
    match error {
        RdfParseError::Io(error) => error.into(),
        RdfParseError::Syntax(error) => match error.location() {
            Some(place) => read::Error::malformed(&error).at_line(place.start.line as usize + 1),
            None => read::Error::malformed(&error),
        },
    }
}
