//! The RDF terms that folkgraph reads and writes. `ontology/` says what each means.

#![expect(missing_docs, reason = "each constant is the term of that name")]

use oxigraph::model::NamedNodeRef;
pub use oxigraph::model::vocab::{rdf, rdfs, xsd};

use super::form::terms as form;
use crate::labels::Kind;
use crate::read::catalogue::Field;

/// A property, class or other fixed IRI.
pub type Iri = NamedNodeRef<'static>;

/// Declares constants for terms of one namespace.
macro_rules! terms {
    ($namespace:literal: $($constant:ident $name:literal),* $(,)?) => {
        $(pub const $constant: $crate::archive::vocab::Iri =
            oxigraph::model::NamedNodeRef::new_unchecked(concat!($namespace, $name));)*
    };
}
pub(crate) use terms;

/// The prefixes that queries may use without declaring them, and that exports use.
pub const PREFIXES: [(&str, &str); 17] = [
    ("fg", "https://w3id.org/folkgraph#"),
    ("rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"),
    ("rdfs", "http://www.w3.org/2000/01/rdf-schema#"),
    ("xsd", "http://www.w3.org/2001/XMLSchema#"),
    ("owl", "http://www.w3.org/2002/07/owl#"),
    ("skos", "http://www.w3.org/2004/02/skos/core#"),
    ("dcterms", "http://purl.org/dc/terms/"),
    ("dct", "http://purl.org/dc/terms/"),
    ("prov", "http://www.w3.org/ns/prov#"),
    ("geo", "http://www.w3.org/2003/01/geo/wgs84_pos#"),
    ("oa", "http://www.w3.org/ns/oa#"),
    ("void", "http://rdfs.org/ns/void#"),
    ("schema", "https://schema.org/"),
    ("mo", "http://purl.org/ontology/mo/"),
    ("mm", "https://w3id.org/polifonia/ontology/music-meta/"),
    ("tunes", "https://w3id.org/polifonia/ontology/tunes/"),
    ("crm", "http://www.cidoc-crm.org/cidoc-crm/"),
];

/// An IRI with one of the [`PREFIXES`] in place of its namespace, if it has one.
pub fn abbreviated(iri: &str) -> String {
    let short =
        PREFIXES.iter().find_map(|(prefix, start)| Some(format!("{prefix}:{}", iri.strip_prefix(start)?)));
    short.unwrap_or_else(|| iri.to_owned())
}

pub mod fg {
    pub const NAMESPACE: &str = super::PREFIXES[0].1;

    terms! { "https://w3id.org/folkgraph#":
        ARCHIVE "Archive", COLLECTION "Collection", COLUMN "Column", SONG "Song",
        IN_COLLECTION "inCollection", OF_SONG "song", MELODY "melody", VOICE "voice", LYRICS "lyrics",
        TONIC "tonic", YEAR "year", COLLECTOR "collector", SINGER "singer", ACCESS "access",
        RESTRICTED "restricted", STANDS_FOR "standsFor", SYNTHETIC "synthetic",

        GENRE_CLASS "Genre", PLACE_CLASS "Place", MODE_CLASS "Mode", TUNE_FAMILY_CLASS "TuneFamily",
        GENRES "genres", PLACES "places", MODES "modes", TUNE_FAMILIES "tuneFamilies",
        GENRE "genre", PLACE "place", MODE "mode", TUNE_FAMILY "tuneFamily",
        ANNOTATED_GENRE "annotatedGenre", ANNOTATED_PLACE "annotatedPlace",
        ANNOTATED_MODE "annotatedMode", ANNOTATED_TUNE_FAMILY "annotatedTuneFamily", PATH "path",
        FORMER_SONG "formerSong",

        DECISION "Decision", ABOUT "about", PROPERTY "property", VALUE "value", REPLACED "replaced",
        REPLACED_IN "replacedIn", AUTHOR "author", REASON "reason",

        ANALYSIS "Analysis", FROM_ANALYSIS "analysis", PARAMETERS "parameters", VERSION "version",
        STALE "stale", OUTLIVED_SONGS "outlivedSongs", HYPOTHESES "hypotheses", LEFT_OUT "leftOut",

        PATTERN "Pattern", EXPRESSION "expression", LENGTH "length", COMPONENT "component", INDEX "index",
        VIEWPOINT "viewpoint", FEATURE_VALUE "featureValue", SUBSUMES "subsumes",
        CONTAINS_PATTERN "containsPattern", CONJUNCTIVE_CONCEPT "ConjunctiveConcept", CONJUNCT "conjunct",

        RULE "Rule", CONCEPT "concept", ANTECEDENT "antecedent", CONSEQUENT "consequent", NEGATED "negated",
        SUPPORT "support", CONFIDENCE "confidence", P_VALUE "pValue", Q_VALUE "qValue", LOG_P "logP",
        ANTECEDENT_SONGS "antecedentSongs", CONSEQUENT_SONGS "consequentSongs", TOTAL_SONGS "totalSongs",
        CATEGORY "category", EXPLORATORY "exploratory", FOLDED_UNDER "foldedUnder", CAUTION "caution",
        VARIANT_GROUPS "variantGroups", COLLECTORS "collectors", SOURCES "sources",

        SUGGESTION "Suggestion", REJECTION "Rejection", SUGGESTS "suggests", LABEL "label",
        PROBABILITY "probability", INSTEAD_OF "insteadOf", DOUBT "doubt", EVIDENCE "evidence",
        NEIGHBOUR "neighbour", MODEL "model", DUPLICATE_OF "duplicateOf",
    }
}

pub mod dcterms {
    terms! { "http://purl.org/dc/terms/":
        IDENTIFIER "identifier", TITLE "title", SOURCE "source", RIGHTS "rights", LICENSE "license",
        DESCRIPTION "description", PUBLISHER "publisher", IS_REPLACED_BY "isReplacedBy",
    }
}

pub mod skos {
    terms! { "http://www.w3.org/2004/02/skos/core#":
        CONCEPT "Concept", PREF_LABEL "prefLabel", ALT_LABEL "altLabel", BROADER "broader",
        NARROWER "narrower", IN_SCHEME "inScheme",
    }
}

pub mod owl {
    terms! { "http://www.w3.org/2002/07/owl#":
        CLASS "Class", RESTRICTION "Restriction", EQUIVALENT_CLASS "equivalentClass",
        INTERSECTION_OF "intersectionOf", ON_PROPERTY "onProperty", HAS_VALUE "hasValue",
    }
}

pub mod prov {
    terms! { "http://www.w3.org/ns/prov#":
        ENTITY "Entity", ACTIVITY "Activity", WAS_GENERATED_BY "wasGeneratedBy", ENDED_AT_TIME "endedAtTime",
        GENERATED_AT_TIME "generatedAtTime", WAS_REVISION_OF "wasRevisionOf",
    }
}

pub mod geo {
    terms! { "http://www.w3.org/2003/01/geo/wgs84_pos#": LAT "lat", LONG "long" }
}

/// The terms of one scheme of labels.
#[derive(Debug, Clone, Copy)]
pub struct SchemeTerms {
    /// The class of its concepts.
    pub class: Iri,
    /// The `skos:ConceptScheme`.
    pub scheme: Iri,
    /// What a person said of a song.
    pub annotated: Iri,
    /// That and everything broader.
    pub implied: Iri,
}

impl From<Kind> for SchemeTerms {
    fn from(kind: Kind) -> Self {
        let (class, scheme, annotated, implied) = match kind {
            Kind::Genre => (fg::GENRE_CLASS, fg::GENRES, fg::ANNOTATED_GENRE, fg::GENRE),
            Kind::Place => (fg::PLACE_CLASS, fg::PLACES, fg::ANNOTATED_PLACE, fg::PLACE),
            Kind::Mode => (fg::MODE_CLASS, fg::MODES, fg::ANNOTATED_MODE, fg::MODE),
            Kind::Family => {
                (fg::TUNE_FAMILY_CLASS, fg::TUNE_FAMILIES, fg::ANNOTATED_TUNE_FAMILY, fg::TUNE_FAMILY)
            }
            Kind::Collection => (fg::COLLECTION, fg::ARCHIVE, fg::IN_COLLECTION, fg::IN_COLLECTION),
            Kind::Section => {
                (form::SECTION_CLASS_CLASS, form::SECTION_CLASSES, form::PART_CLASS, form::PART_CLASS)
            }
        };
        Self { class, scheme, annotated, implied }
    }
}

/// The property that holds a field. A file's path is never stored.
pub fn property(field: Field) -> Option<Iri> {
    Some(match field {
        Field::File => return None,
        Field::Id => dcterms::IDENTIFIER,
        Field::Title => dcterms::TITLE,
        Field::Label(kind) => SchemeTerms::from(kind).annotated,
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

/// Each field that the graph holds, with its property.
pub fn properties() -> impl Iterator<Item = (Field, Iri)> {
    Field::all().filter_map(|field| Some((field, property(field)?)))
}
