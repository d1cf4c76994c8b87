//! Setting a label or field of a song.

use oxigraph::model::Literal;

use super::Signature;
use crate::archive::import::{Resolver, literal};
use crate::archive::vocab::{self, fg};
use crate::archive::{Edit, Error, Graph};
use crate::labels::Kind;
use crate::read::catalogue::{Field, Label, Text};
use crate::store::Id;

impl Graph<'_> {
    /// The values of a song's field, in words.
    pub fn show_field(&self, song: Id, name: &str) -> Result<String, Error> {
        let (field, property) = self.property_named(song, name)?;
        let show = |value| {
            if let Some(Field::Label(_)) = field {
                self.compose_path(value)
            } else {
                self.text(value).to_owned()
            }
        };
        let values: Vec<_> = self.values(song, property.as_ref()).map(show).collect();
        Ok(if values.is_empty() { "empty".into() } else { values.join(" | ") })
    }

    /// The property that holds a song's field, or the column of that name. A private column comes first, so
    /// that a correction to it is private too.
    fn property_named(
        &self,
        song: Id,
        name: &str,
    ) -> Result<(Option<Field>, oxigraph::model::NamedNode), Error> {
        let collection = self.collection_of(song);
        let column = self.iris().column(collection, name);
        let field = name.parse::<Field>();
        if let Ok(field) = field
            && let Some(private) = self.column_in_place_of(collection, field)?
        {
            return Ok((None, private));
        }
        match field {
            Ok(field) if field.is_descriptive() && self.is_restricted(self.id(&column)) => Ok((None, column)),
            Ok(field) => match vocab::property(field).filter(|_| field != Field::Id) {
                Some(property) => Ok((Some(field), property.into())),
                None => Err(Error::Refused(format!(
                    "a song's {field} cannot be set; correct the catalogue and import it again"
                ))),
            },
            Err(_) if self.is_a(self.id(&column), fg::COLUMN) => Ok((None, column)),
            Err(error) => Err(Error::Refused(format!("{error}, or a column of the song's catalogue"))),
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
                    value
                        .split('|')
                        .try_for_each(|label| self.class_named(kind, label).map(|class| ids.push(class)))?;
                }
                Some(field) => ids.push(self.intern(&literal(field, &Text::from(value)))),
                None => ids.push(self.intern(&Literal::from(value))),
            }
        }
        let property = self.intern(&property);
        self.decide(song, property, &ids, by);
        Ok(())
    }

    /// Takes back the latest decision on a song's field.
    pub fn undo_field(&mut self, song: Id, name: &str) -> Result<(), Error> {
        let graph = self.graph();
        let (field, property) = graph.property_named(song, name)?;
        let latest = graph.decisions(song, graph.id(&property)).pop();
        let latest = latest.ok_or_else(|| {
            Error::Refused(format!("no decision on the {name} of {} stands", graph.song_name(song)))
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
