//! Setting a label or field of a song.

use oxigraph::model::Literal;

use super::Signature;
use crate::graph::import::{Resolver, literal};
use crate::graph::vocab::fg;
use crate::graph::{Edit, Error, Graph, Refusal};
use crate::labels::Kind;
use crate::read::catalogue::{Field, Label, Text};
use crate::store::Id;

impl Graph<'_> {
    /// The values of a song's field: texts, or the paths of labels.
    pub fn field_values(&self, song: Id, name: &str) -> Result<Vec<String>, Error> {
        let (field, property) = self.property_named(song, name)?;
        let show = |value| match field {
            Some(Field::Label(_)) => self.compose_path(value),
            _ => self.text(value).to_owned(),
        };
        Ok(self.objects(song, property).map(show).collect())
    }

    /// The property that holds a song's field, or the column of that name. A private column comes first, so
    /// that a correction to it is private too.
    pub fn property_named(&self, song: Id, name: &str) -> Result<(Option<Field>, Id), Error> {
        let collection = self.collection_of(song);
        let column = self.id(&self.iris().column(collection, name));
        let field = self.field_named(name);
        if let Ok(field) = field
            && let Some(private) = self.column_in_place_of(collection, field)?
        {
            return Ok((None, self.id(&private)));
        }
        match field {
            Ok(field) if field.is_descriptive() && self.is_restricted(column) => Ok((None, column)),
            Ok(field) => match self.property(field).filter(|_| field != Field::Id) {
                Some(property) => Ok((Some(field), property)),
                None => Err(Refusal::FixedField(field).into()),
            },
            Err(_) if self.is_a(column, fg::COLUMN) => Ok((None, column)),
            Err(error) => Err(Refusal::UnknownField(error).into()),
        }
    }
}

impl Edit<'_> {
    /// Gives a song's field these values and no others. A label is named as for [`Graph::find_class`], or by
    /// a new path.
    pub fn set_field(
        &mut self,
        song: Id,
        name: &str,
        values: &[String],
        by: &Signature,
    ) -> Result<(), Error> {
        let (field, property) = self.graph().property_named(song, name)?;
        if field == Some(Field::Access) {
            self.watch.consent_to(song);
        }
        let mut ids = Vec::new();
        for value in values.iter().map(|value| value.trim()).filter(|value| !value.is_empty()) {
            match field {
                Some(Field::Label(kind)) => {
                    for label in value.split('|') {
                        ids.push(self.class_named(kind, label)?);
                    }
                }
                Some(field) => ids.push(self.intern(&literal(field, &Text::from(value)))),
                None => ids.push(self.intern(&Literal::from(value))),
            }
        }
        self.decide(song, property, &ids, by);
        Ok(())
    }

    /// Takes back the latest decision on a song's field.
    pub fn undo_field(&mut self, song: Id, name: &str) -> Result<(), Error> {
        let graph = self.graph();
        let (field, property) = graph.property_named(song, name)?;
        let latest = graph.decisions(song, property).pop();
        let latest = latest.ok_or_else(|| {
            Error::from(Refusal::NoDecision { field: name.to_owned(), song: graph.song_name(song) })
        })?;
        if field == Some(Field::Access) {
            self.watch.consent_to(song);
        }
        self.undo(latest)
    }

    /// The class with a name, or else a new one with that path.
    pub fn class_named(&mut self, kind: Kind, name: &str) -> Result<Id, Error> {
        match self.graph().find_class(kind, name.trim()) {
            Err(unknown @ Error::NotFound { .. }) => {
                let label = Label::parse(kind, name).ok_or(unknown)?;
                Resolver::new(&self.graph(), [&label].into_iter()).resolve(self, &label)
            }
            found => found,
        }
    }
}
