//! A column as a scheme: the classes that its values make.
//!
//! A class is in the graph only while a finding or a named concept speaks of it. Its members are inferred, like the
//! songs that hold a pattern.

use oxigraph::model::{Literal, NamedNode};
use rustc_hash::FxHashMap;

use super::vocab::{fg, rdfs};
use super::{Edit, Error, Graph, Iris, Refusal, Sought};
use crate::labels::{Criterion, Kind, number_in};
use crate::read::catalogue::{Field, values_in};
use crate::store::{Id, IdSet};
use crate::text::fold;

/// The value classes in a graph, by the property whose values they sort.
#[derive(Default)]
pub(super) struct ValueClasses(FxHashMap<Id, OfProperty>);

#[derive(Clone)]
struct OfProperty {
    /// The name of the column.
    column: Id,
    by_text: FxHashMap<String, Id>,
    ranges: Vec<(std::ops::Range<f64>, Id)>,
}

impl ValueClasses {
    pub(super) fn of(graph: &Graph<'_>) -> Self {
        let mut by_column = FxHashMap::<Id, OfProperty>::default();
        for (class, column) in graph.pairs(fg::OF_COLUMN) {
            let known = by_column.entry(column).or_insert_with(|| OfProperty {
                column,
                by_text: FxHashMap::default(),
                ranges: Vec::new(),
            });
            match graph.criterion(class) {
                Some(Criterion::Text(text)) => _ = known.by_text.insert(fold(&text), class),
                Some(Criterion::Range(start, end)) => known.ranges.push((start..end, class)),
                None => {}
            }
        }
        let mut by_property = FxHashMap::default();
        for (column, classes) in by_column {
            let properties = graph.public_properties_named(graph.text(column));
            by_property.extend(properties.into_iter().map(|property| (property, classes.clone())));
        }
        Self(by_property)
    }

    /// What follows about a song from the value of a property, as properties with their values.
    pub(super) fn facts(&self, graph: &Graph<'_>, property: Id, value: Id) -> Vec<(Id, Id)> {
        let Some(OfProperty { column, by_text, ranges }) = self.0.get(&property) else { return Vec::new() };
        let [in_class, sorted_by] = [fg::IN_VALUE_CLASS, fg::SORTED_BY].map(|property| graph.id(property));
        let mut facts = Vec::new();
        for text in values_in(graph.text(value)) {
            let number = number_in(&text);
            let in_range = ranges.iter().filter(|(range, _)| number.is_some_and(|it| range.contains(&it)));
            let classes = in_range.map(|(_, class)| class).chain(by_text.get(&fold(&text)));
            facts.extend(classes.map(|&class| (in_class, class)));
            if ranges.is_empty() || number.is_some() {
                facts.push((sorted_by, *column));
            }
        }
        facts
    }
}

impl Iris {
    pub(super) fn value_class(&self, kind: Kind, criterion: &Criterion) -> NamedNode {
        self.derived("class", &[kind.name(), &fold(&criterion.name())])
    }
}

impl Graph<'_> {
    /// The scheme of a name, or else the public column whose values are to serve as one.
    pub fn find_scheme_or_column(&self, name: &str) -> Result<Kind, Error> {
        if let Ok(scheme) = self.find_scheme(name) {
            return Ok(scheme);
        }
        let own_name = Field::named(name, &[]).map_or(name, |field| field.name());
        if !self.public_properties_named(own_name).is_empty() {
            return Ok(Kind::new(own_name));
        }
        let in_use = self.schemes_in_use().into_iter().map(|kind| kind.to_string());
        let fields = self.fields().into_iter().filter(|&(field, _)| is_plain(field));
        let filled = fields.filter(|&(_, property)| self.links(property).next().is_some());
        let columns = self.instances(fg::COLUMN).filter(|&column| !self.is_restricted(column));
        let mut known: Vec<_> = in_use.chain(filled.map(|(field, _)| field.to_string())).collect();
        known.extend(columns.map(|column| self.name(column).to_owned()));
        Err(Error::NotFound { sought: Sought::SchemeOrColumn, name: name.to_owned(), nearest: known })
    }

    /// The same, for an analysis that counts songs and not their parts.
    pub fn find_division_of_songs(&self, name: &str) -> Result<Kind, Error> {
        match self.find_scheme_or_column(name)? {
            Kind::SECTION => Err(Refusal::SectionsOfParts.into()),
            kind => Ok(kind),
        }
    }

    /// The field of a name and the columns of that name in every collection, private ones too.
    fn properties_named(&self, name: &str) -> Vec<Id> {
        let (field, name) = (Field::named(name, &[]).ok().filter(|&field| is_plain(field)), fold(name));
        let columns = self.instances(fg::COLUMN).filter(|&column| fold(self.name(column)) == name);
        field.and_then(|field| self.property(field)).into_iter().chain(columns).collect()
    }

    pub(super) fn public_properties_named(&self, name: &str) -> Vec<Id> {
        let mut properties = self.properties_named(name);
        properties.retain(|&property| !self.is_restricted(property));
        properties
    }

    /// The properties whose values some value class sorts.
    pub(super) fn properties_of_value_classes(&self) -> Vec<Id> {
        let columns: IdSet = self.pairs(fg::OF_COLUMN).map(|(_, column)| column).collect();
        columns.iter().flat_map(|column| self.properties_named(self.text(column))).collect()
    }

    pub(super) fn criterion(&self, class: Id) -> Option<Criterion> {
        match self.parsed(class, fg::AT_LEAST).zip(self.parsed(class, fg::BELOW)) {
            Some((start, end)) => Some(Criterion::Range(start, end)),
            None => self.string(class, rdfs::LABEL).map(|text| Criterion::Text(text.to_owned())),
        }
    }

    /// The value classes that have no members but these. The name of one is a value of its songs.
    pub(super) fn value_classes_within(&self, songs: &IdSet) -> impl Iterator<Item = Id> {
        let classes = self.pairs(fg::OF_COLUMN).map(|(class, _)| class);
        classes.filter(|&class| self.having(fg::IN_VALUE_CLASS, class).all(|song| songs.contains(song)))
    }
}

/// Whether a field holds values that tell of the song, and not labels.
fn is_plain(field: Field) -> bool {
    field.is_descriptive() && !matches!(field, Field::Label(_))
}

impl Edit<'_> {
    /// Describes a value class in a graph.
    pub(super) fn write_value_class(&mut self, graph: Id, kind: Kind, criterion: &Criterion) {
        let iri = self.iris().value_class(kind, criterion);
        let mut class = self.describe(graph, &iri);
        class.a(fg::VALUE_CLASS).literal(fg::OF_COLUMN, kind.name()).literal(rdfs::LABEL, criterion.name());
        if let Criterion::Range(start, end) = *criterion {
            class.literal(fg::AT_LEAST, Literal::from(start)).literal(fg::BELOW, Literal::from(end));
        }
    }
}
