//! The schemes of labels, and the property that holds each field of a song.
//!
//! A scheme is a resource with the class of its labels and two properties: one for what a person gave, and one for
//! that and everything broader. The ontology has four. An archive's own are each described in a graph of their own.

use std::cmp::Reverse;

use oxigraph::model::{BlankNode, LiteralRef};

use super::vocab::{Iri, dcterms, fg, form, geo, owl, rdf, rdfs, skos};
use super::{Edit, Error, Graph, Iris, Sought};
use crate::intake::Digest;
use crate::labels::Kind;
use crate::read::catalogue::Field;
use crate::store::{Id, IdSet, Pattern};
use crate::text::fold;

/// The terms of a scheme that the ontology fixes. They hold in a store whose ontology is older, too.
struct Fixed {
    resource: Iri,
    class: Iri,
    given: Iri,
    implied: Iri,
}

impl Fixed {
    fn of(kind: Kind) -> Option<Self> {
        let (resource, class, given, implied) = match kind {
            Kind::GENRE => (fg::GENRES, fg::GENRE_CLASS, fg::ANNOTATED_GENRE, fg::GENRE),
            Kind::PLACE => (fg::PLACES, fg::PLACE_CLASS, fg::ANNOTATED_PLACE, fg::PLACE),
            Kind::MODE => (fg::MODES, fg::MODE_CLASS, fg::ANNOTATED_MODE, fg::MODE),
            Kind::FAMILY => {
                (fg::TUNE_FAMILIES, fg::TUNE_FAMILY_CLASS, fg::ANNOTATED_TUNE_FAMILY, fg::TUNE_FAMILY)
            }
            Kind::COLLECTION => (fg::ARCHIVE, fg::COLLECTION, fg::IN_COLLECTION, fg::IN_COLLECTION),
            Kind::SECTION => {
                (form::SECTION_CLASSES, form::SECTION_CLASS_CLASS, form::PART_CLASS, form::PART_CLASS)
            }
            _ => return None,
        };
        Some(Self { resource, class, given, implied })
    }
}

/// The property of a field that holds text.
fn plain_property(field: Field) -> Option<Iri> {
    Some(match field {
        Field::File | Field::Label(_) => return None,
        Field::Id => dcterms::IDENTIFIER,
        Field::Title => dcterms::TITLE,
        Field::Lyrics => fg::LYRICS,
        Field::Tonic => fg::TONIC,
        Field::Latitude => geo::LAT,
        Field::Longitude => geo::LONG,
        Field::Year => fg::YEAR,
        Field::Collector => fg::COLLECTOR,
        Field::Singer => fg::SINGER,
        Field::Source => dcterms::SOURCE,
        Field::Rights => dcterms::RIGHTS,
        Field::Access => fg::ACCESS,
    })
}

impl Graph<'_> {
    /// The schemes that people label songs in.
    pub fn schemes(&self) -> Vec<Kind> {
        let mut schemes = [self.own_schemes(), Kind::SHIPPED.into()].concat();
        schemes.sort_unstable();
        schemes
    }

    /// Those that the archive has added to the ontology's.
    pub fn own_schemes(&self) -> Vec<Kind> {
        let named = self.pairs(fg::SCHEME_NAME).map(|(_, name)| Kind::new(self.text(name)));
        let mut own: Vec<_> = named.filter(|&kind| !kind.is_built_in() && self.has_scheme(kind)).collect();
        own.sort_unstable();
        own.dedup();
        own
    }

    /// Whether a kind is a scheme, as against a column whose values serve as one.
    pub fn has_scheme(&self, kind: Kind) -> bool {
        self.scheme_resource(kind).is_some()
    }

    /// The resource that a scheme is.
    pub fn scheme_resource(&self, kind: Kind) -> Option<Id> {
        if let Some(fixed) = Fixed::of(kind) {
            return Some(self.id(fixed.resource));
        }
        let links = [fg::LABEL_CLASS, fg::GIVEN_PROPERTY, fg::IMPLIED_PROPERTY];
        let is_whole = |&scheme: &Id| links.into_iter().all(|link| self.value(scheme, link).is_some());
        self.having(fg::SCHEME_NAME, self.id(LiteralRef::from(kind.name()))).find(is_whole)
    }

    /// The class of a kind's labels.
    pub fn label_class(&self, kind: Kind) -> Id {
        self.term_of(kind, Fixed::of(kind).map(|it| it.class), fg::LABEL_CLASS, fg::VALUE_CLASS)
    }

    /// The property for the label that a person gave a song.
    pub fn given(&self, kind: Kind) -> Id {
        self.term_of(kind, Fixed::of(kind).map(|it| it.given), fg::GIVEN_PROPERTY, fg::IN_VALUE_CLASS)
    }

    /// The property for that label and every broader one.
    pub fn implied(&self, kind: Kind) -> Id {
        self.term_of(kind, Fixed::of(kind).map(|it| it.implied), fg::IMPLIED_PROPERTY, fg::IN_VALUE_CLASS)
    }

    fn term_of(&self, kind: Kind, fixed: Option<Iri>, link: Iri, of_columns: Iri) -> Id {
        let declared = || self.value(self.scheme_resource(kind)?, link);
        fixed.map(|term| self.id(term)).or_else(declared).unwrap_or_else(|| self.id(of_columns))
    }

    /// The [implied](Self::implied) property of every scheme.
    pub fn implied_properties(&self) -> Vec<Id> {
        self.schemes().into_iter().map(|kind| self.implied(kind)).collect()
    }

    /// The schemes in which any song has a label. Of the archive's own, the most used comes first.
    pub fn schemes_in_use(&self) -> Vec<Kind> {
        let mut in_use = self.schemes();
        in_use.retain(|&kind| self.links(self.implied(kind)).next().is_some());
        for own in in_use.chunk_by_mut(|a, b| !a.is_built_in() && !b.is_built_in()) {
            own.sort_by_cached_key(|&kind| Reverse(self.count(Pattern::ANY.predicate(self.given(kind)))));
        }
        in_use
    }

    /// The scheme of a name, which may be `collection` or `section` too.
    pub fn find_scheme(&self, name: &str) -> Result<Kind, Error> {
        let folded = fold(name);
        let own = self.own_schemes().into_iter().find(|kind| kind.name() == folded);
        own.or_else(|| Kind::built_in(name)).ok_or_else(|| Error::NotFound {
            sought: Sought::Scheme,
            name: name.to_owned(),
            nearest: self.schemes().iter().map(Kind::to_string).collect(),
        })
    }

    /// The field of a name, if there is one.
    pub fn field_named(&self, name: &str) -> Result<Field, crate::music::SyntaxError> {
        Field::named(name, &self.own_schemes())
    }

    /// The property that holds a field. A file's path is never stored.
    pub fn property(&self, field: Field) -> Option<Id> {
        match field {
            Field::Label(kind) => self.has_scheme(kind).then(|| self.given(kind)),
            _ => plain_property(field).map(|property| self.id(property)),
        }
    }

    /// Each field that the graph holds, with its property.
    pub fn fields(&self) -> Vec<(Field, Id)> {
        let all = Field::all().chain(self.own_schemes().into_iter().map(Field::Label));
        let mut fields: Vec<_> = all.filter_map(|field| Some((field, self.property(field)?))).collect();
        fields.sort_unstable();
        fields
    }

    /// The terms of each of the archive's own schemes that has no label but secret ones, since its name may be a
    /// secret too.
    pub(super) fn terms_of_secret_schemes(&self, secrets: &IdSet) -> Vec<Id> {
        let is_secret = |&kind: &Kind| self.classes_in_any_state(kind).all(|label| secrets.contains(label));
        self.own_schemes().into_iter().filter(is_secret).flat_map(|kind| self.terms_of_scheme(kind)).collect()
    }

    fn terms_of_scheme(&self, kind: Kind) -> impl Iterator<Item = Id> + use<> {
        [self.label_class(kind), self.given(kind), self.implied(kind)]
            .into_iter()
            .chain(self.scheme_resource(kind))
    }
}

impl Edit<'_> {
    /// Gives the property of each field a number. Those that the ontology borrows have none until a song uses them.
    pub(super) fn intern_fields(&mut self) {
        for property in Field::all().filter_map(plain_property) {
            self.intern(property);
        }
        self.apply();
    }

    /// Removes the description of a scheme, the labels that it made, all that was decided or suggested in it, and the
    /// analyses that speak of it.
    pub(super) fn drop_terms_of_scheme(&mut self, kind: Kind) {
        let graph = self.graph();
        let labels: Vec<_> = graph.classes_in_any_state(kind).collect();
        let minted = labels.iter().copied().filter(|&label| graph.is_minted(label));
        let gone = graph.with_dependants(graph.terms_of_scheme(kind).chain(minted));
        let quads: Vec<_> = gone.into_iter().flat_map(|thing| graph.mentions(thing)).collect();

        let analyses: IdSet = graph.instances(fg::ANALYSIS).collect();
        let about_labels = labels.iter().flat_map(|&label| graph.mentions(label));
        let speaking = about_labels.chain(quads.iter().copied()).map(|quad| quad.graph);
        let graphs: IdSet =
            speaking.filter(|&it| analyses.contains(it)).chain(graph.scheme_resource(kind)).collect();
        for quad in quads {
            self.remove(quad);
        }
        for home in graphs.iter() {
            self.remove_matching(Pattern::ANY.graph(home));
        }
    }

    /// Describes a new scheme, in the same terms as the ontology describes genre.
    pub(super) fn describe_scheme(&mut self, kind: Kind) {
        let iri = self.iris().scheme(kind);
        let scheme = self.intern(&iri);
        let [class, given, implied] =
            ["Label", "given", "implied"].map(|name| self.intern(&Iris::below(&iri, name)));
        self.describe_id(scheme, scheme)
            .a(fg::SCHEME)
            .literal(fg::SCHEME_NAME, kind.name())
            .literal(rdfs::LABEL, kind.name())
            .link(fg::LABEL_CLASS, class)
            .link(fg::GIVEN_PROPERTY, given)
            .link(fg::IMPLIED_PROPERTY, implied);
        self.describe_id(scheme, class)
            .a(owl::CLASS)
            .add(rdfs::SUB_CLASS_OF, skos::CONCEPT)
            .literal(rdfs::LABEL, kind.name());
        for (property, name) in [(given, format!("annotated {kind}")), (implied, kind.to_string())] {
            self.describe_id(scheme, property)
                .a(owl::OBJECT_PROPERTY)
                .add(rdfs::DOMAIN, fg::SONG)
                .link(rdfs::RANGE, class)
                .literal(rdfs::LABEL, name);
        }
        self.describe_id(scheme, given).link(rdfs::SUB_PROPERTY_OF, implied);

        let cell = |place: &str| BlankNode::new_unchecked(format!("s{}", Digest::of([kind.name(), place])));
        let rest = self
            .describe(scheme, &cell("rest"))
            .add(rdf::FIRST, skos::BROADER)
            .add(rdf::REST, rdf::NIL)
            .subject;
        let chain =
            self.describe(scheme, &cell("first")).link(rdf::FIRST, implied).link(rdf::REST, rest).subject;
        self.describe_id(scheme, implied).link(owl::PROPERTY_CHAIN_AXIOM, chain);
        self.apply();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Store;

    #[test]
    fn the_fixed_terms_are_those_of_the_ontology() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::create(folder.path()).unwrap();
        let mut edit = Edit::begin(&store).unwrap();
        let graph = edit.graph();
        assert_eq!(graph.instances(fg::SCHEME).count(), Kind::SHIPPED.len());
        for kind in Kind::SHIPPED {
            let scheme = graph.scheme_resource(kind).unwrap();
            assert_eq!(graph.string(scheme, fg::SCHEME_NAME), Some(kind.name()));
            assert_eq!(graph.value(scheme, fg::LABEL_CLASS), Some(graph.label_class(kind)));
            assert_eq!(graph.value(scheme, fg::GIVEN_PROPERTY), Some(graph.given(kind)));
            assert_eq!(graph.value(scheme, fg::IMPLIED_PROPERTY), Some(graph.implied(kind)));
        }
    }
}
