//! The RDF terms that folkgraph reads and writes. `ontology/` says what each means.

use oxigraph::model::NamedNodeRef;
pub use oxigraph::model::vocab::{rdf, rdfs, xsd};

/// A property, class or other fixed IRI.
pub type Iri = NamedNodeRef<'static>;

/// Declares constants for terms of one namespace.
macro_rules! terms {
    ($namespace:literal: $($constant:ident $name:literal),* $(,)?) => {
        $(pub const $constant: $crate::graph::vocab::Iri =
            oxigraph::model::NamedNodeRef::new_unchecked(concat!($namespace, $name));)*
    };
}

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

/// An IRI with one of the usual prefixes in place of its namespace, if it has one.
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
        SCHEME "Scheme", SCHEME_NAME "schemeName", LABEL_CLASS "labelClass", GIVEN_PROPERTY "givenProperty",
        IMPLIED_PROPERTY "impliedProperty",
        VALUE_CLASS "ValueClass", OF_COLUMN "ofColumn", AT_LEAST "atLeast", BELOW "below",
        IN_VALUE_CLASS "inValueClass", SORTED_BY "sortedBy",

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
        PROBABILITY "probability", INSTEAD_OF "insteadOf", DOUBT "doubt", EVIDENCE "evidence", CLUES "clues",
        NEIGHBOUR "neighbour", MODEL "model", DUPLICATE_OF "duplicateOf",

        MATCHES "matches", NEAREST "nearest", SIMILARITY "similarity",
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
        OBJECT_PROPERTY "ObjectProperty", PROPERTY_CHAIN_AXIOM "propertyChainAxiom",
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

/// The terms of `ontology/form.ttl`, and those that it borrows.
pub mod form {
    terms! { "https://w3id.org/folkgraph#":
        LETTERED_FORM "letteredForm", PROGRESSION "progression", CHART "chart",
        ANNOTATED_SECTION "AnnotatedSection", PREDICTED_SECTION "PredictedSection",
        SECTION_CLASS "sectionClass", SECTION_NAME "sectionName", SECTION_CLASS_CLASS "SectionClass",
        SECTION_CLASSES "sectionClasses", PART "Part", PART_CLASS "partClass",
    }
    terms! { "http://www.w3.org/ns/oa#": HAS_TARGET "hasTarget" }
}

/// The terms of `ontology/recordings.ttl`, and those that it borrows.
pub mod recording {
    terms! { "https://w3id.org/folkgraph#":
        RECORDING "Recording", SEGMENT_CLASS "Segment", SEGMENT "segment", DURATION "duration",
        START "start", END "end", MACHINE_CUT "machineCut", CONTOUR "contour", TEXTURE "texture",
        ESTIMATED_TONIC "estimatedTonic", MACHINE_TRANSCRIBED "machineTranscribed",
    }
    terms! { "http://www.w3.org/ns/oa#":
        FRAGMENT_SELECTOR "FragmentSelector", HAS_SOURCE "hasSource", HAS_SELECTOR "hasSelector",
    }
    terms! { "http://purl.org/dc/terms/": CONFORMS_TO "conformsTo" }
    terms! { "http://www.w3.org/TR/": MEDIA_FRAGMENTS "media-frags/" }
}
