//! Which column, or which header field of a music file, holds what.

use std::sync::Arc;

use oxilangtag::LanguageTag;

use super::cells::tidy;
use super::conventions::{Convention, conventions};
use super::reading::{Placed, Reading};
use super::{Column, Entry, Field, Record, Role, Separators};
use crate::labels::Kind;
use crate::music::SyntaxError;
use crate::read::{Error, Format};
use crate::text::fold;

/// How an archive names its columns and separates its labels.
#[derive(Debug, Clone, Default)]
pub struct Layout {
    /// The archive's schemes. A column with the name of one holds labels.
    schemes: Vec<Kind>,
    mapped: Vec<Mapping>,
    separators: Vec<(Kind, Separators)>,
    /// How the archive's columns were read before, the latest first. It holds where nothing else is said.
    recalled: Vec<(Mapping, Arc<Role>)>,
}

/// A field, in one language, and the columns that hold it, by their folded names.
#[derive(Debug, Clone)]
struct Mapping {
    field: Field,
    language: Option<String>,
    headers: Vec<String>,
}

impl Mapping {
    fn is_of(&self, field: Field, language: Option<&String>) -> bool {
        self.field == field && self.language.as_ref() == language
    }
}

impl Layout {
    /// The usual layout of an archive that has these schemes.
    pub fn with_schemes(schemes: Vec<Kind>) -> Self {
        Self { schemes, ..Self::default() }
    }

    /// The field of a name.
    pub fn field(&self, name: &str) -> Result<Field, SyntaxError> {
        Field::named(name, &self.schemes)
    }

    /// Splits `genre@eu` into the field and the language.
    fn field_and_language(&self, name: &str) -> Result<(Field, Option<String>), SyntaxError> {
        let Some((field, language)) = name.split_once('@') else { return Ok((self.field(name)?, None)) };
        let checked = LanguageTag::parse(language.trim().to_ascii_lowercase());
        let checked =
            checked.map_err(|_| SyntaxError::new(language, "a language tag, such as eu or pt-BR"))?;
        Ok((self.field(field)?, Some(checked.into_inner())))
    }

    /// Takes a field, such as `place` or `genre@eu`, from these columns: one for each level.
    pub fn map(
        &mut self,
        field: &str,
        headers: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<(), SyntaxError> {
        let (field, language) = self.field_and_language(field)?;
        self.mapped.retain(|mapping| !mapping.is_of(field, language.as_ref()));
        let headers = headers.into_iter().map(|name| fold(name.as_ref())).collect();
        self.mapped.push(Mapping { field, language, headers });
        Ok(())
    }

    /// Says what stands between the levels of a label, in place of `>`.
    pub fn separate_levels(&mut self, kind: Kind, separator: &str) {
        self.separators.push((kind, Separators { levels: vec![separator.into()], labels: Vec::new() }));
    }

    /// Says what stands between several labels, in place of `|`.
    pub fn separate_labels(&mut self, kind: Kind, separator: &str) {
        self.separators.push((kind, Separators { levels: Vec::new(), labels: vec![separator.into()] }));
    }

    /// Reads columns as they were read before, wherever a table or file has them and nothing else is said.
    pub fn recall(&mut self, role: &Arc<Role>) {
        let Some(field) = role.field else { return };
        let headers = role.headers.iter().map(|name| fold(name)).collect();
        self.recalled.push((Mapping { field, language: role.language.clone(), headers }, Arc::clone(role)));
    }

    /// The roles that this layout was told of, for a later one to [recall](Self::recall).
    pub fn chosen_roles(&self) -> Vec<Role> {
        let separated = self.separators.iter().map(|(kind, _)| Field::Label(*kind));
        let unmapped = separated.filter(|&field| !self.maps(field)).map(|field| Mapping {
            field,
            language: None,
            headers: vec![field.name().to_owned()],
        });
        let role = |mapping: Mapping| {
            let usual =
                Format::ALL.into_iter().flat_map(conventions).find(|usual| usual.has(&mapping.headers));
            let separators =
                self.separators(mapping.field, usual.filter(|usual| usual.field == mapping.field));
            Role {
                field: Some(mapping.field),
                language: mapping.language,
                headers: mapping.headers,
                separators,
            }
        };
        self.mapped.iter().cloned().chain(unmapped).map(role).collect()
    }

    /// Whether a column of this name would be understood.
    pub(super) fn knows(&self, header: &str) -> bool {
        let mut mappings = self.mapped.iter().chain(self.recalled.iter().map(|(mapping, _)| mapping));
        self.field_and_language(header).is_ok()
            || mappings.any(|mapping| mapping.headers.contains(&fold(header)))
    }

    /// The columns that were named in a mapping, folded.
    pub fn mapped_headers(&self) -> impl Iterator<Item = &str> {
        self.mapped.iter().flat_map(|mapping| &mapping.headers).map(String::as_str)
    }

    pub(super) fn for_table(&self, header: &[String]) -> Reading {
        Reading::new(header.to_vec(), self.fit(header, &[]))
    }

    /// What the header fields of a music file say, and what became of each.
    pub fn read_headers(
        &self,
        format: Format,
        fields: &[(String, String)],
    ) -> Result<(Vec<Entry>, Vec<Column>), Error> {
        let (mut header, mut cells) = (Vec::<String>::new(), Vec::<Vec<&str>>::new());
        for (name, value) in fields {
            match header.iter().position(|known| known == name) {
                Some(index) => cells[index].push(value),
                None => {
                    header.push(name.clone());
                    cells.push(vec![value]);
                }
            }
        }
        let mut placed = self.fit(&header, conventions(format));
        // A file says what it is about, but not which song it is.
        let has_id =
            self.maps(Field::Id) || self.recalled.iter().any(|(mapping, _)| mapping.field == Field::Id);
        placed
            .retain(|(role, _)| role.field != Some(Field::File) && (role.field != Some(Field::Id) || has_id));
        for (role, _) in &mut placed {
            Arc::make_mut(role).separators.labels.push("\n".into());
        }
        let reading = Reading::new(header, placed);
        let entries = reading.entries(&cells.iter().map(|values| tidy(&values.join("\n"))).collect());
        Record::of(&entries)?;
        Ok((entries, reading.columns().collect()))
    }

    fn maps(&self, field: Field) -> bool {
        self.mapped.iter().any(|mapping| mapping.field == field)
    }

    /// Gives columns their fields: as mapped, then as recalled, then by their names, then by convention.
    fn fit(&self, header: &[String], conventions: &[Convention]) -> Vec<Placed> {
        let folded: Vec<_> = header.iter().map(|name| fold(name)).collect();
        let column = |name: &String| folded.iter().position(|known| known == name);
        let place = |field, language, columns: Vec<usize>, usual: Option<&Convention>| {
            let headers = columns.iter().map(|&index| header[index].clone()).collect();
            let role =
                Role { field: Some(field), language, headers, separators: self.separators(field, usual) };
            (!columns.is_empty()).then(|| (Arc::new(role), columns.into_iter().map(Some).collect()))
        };

        let mut placed = Vec::<Placed>::new();
        for Mapping { field, language, headers } in &self.mapped {
            let usual = conventions.iter().find(|usual| usual.field == *field && usual.has(headers));
            placed.extend(place(
                *field,
                language.clone(),
                headers.iter().filter_map(column).collect(),
                usual,
            ));
        }
        let mut settled: Vec<&Mapping> = self.mapped.iter().collect();
        let is_open = |settled: &[&Mapping], field, language: Option<&String>| {
            !settled.iter().any(|mapping| mapping.is_of(field, language))
        };
        let is_taken =
            |settled: &[&Mapping], name| settled.iter().any(|mapping| mapping.headers.contains(name));

        for (mapping, role) in &self.recalled {
            let columns: Vec<_> = mapping.headers.iter().map(column).collect();
            if columns.iter().any(Option::is_some)
                && is_open(&settled, mapping.field, mapping.language.as_ref())
                && !mapping.headers.iter().any(|name| is_taken(&settled, name))
            {
                placed.push((self.restated(role, header, &columns), columns));
                settled.push(mapping);
            }
        }
        for (index, name) in
            header.iter().enumerate().filter(|(index, _)| !is_taken(&settled, &folded[*index]))
        {
            if let Ok((field, language)) = self.field_and_language(name)
                && is_open(&settled, field, language.as_ref())
            {
                placed.extend(place(field, language, vec![index], None));
            }
        }
        for usual in conventions.iter().filter(|usual| is_open(&settled, usual.field, None)) {
            let columns =
                usual.headers.iter().filter_map(|name| header.iter().position(|known| known == name));
            placed.extend(place(usual.field, None, columns.collect(), Some(usual)));
        }
        placed
    }

    /// A recalled role with its columns as this header spells them, and with any separators chosen since.
    fn restated(&self, role: &Role, header: &[String], columns: &[Option<usize>]) -> Arc<Role> {
        let mut role = role.clone();
        for (name, column) in role.headers.iter_mut().zip(columns) {
            if let Some(column) = column {
                name.clone_from(&header[*column]);
            }
        }
        for (_, chosen) in self.separators.iter().filter(|(kind, _)| Some(Field::Label(*kind)) == role.field)
        {
            let Separators { levels, labels } = &mut role.separators;
            for (recalled, chosen) in [(levels, &chosen.levels), (labels, &chosen.labels)] {
                if !chosen.is_empty() {
                    recalled.clone_from(chosen);
                }
            }
        }
        Arc::new(role)
    }

    fn separators(&self, field: Field, usual: Option<&Convention>) -> Separators {
        let Field::Label(kind) = field else { return Separators::default() };
        let chosen = || self.separators.iter().rev().filter(|(of, _)| *of == kind).map(|(_, chosen)| chosen);
        let levels = chosen().map(|chosen| &chosen.levels).find(|list| !list.is_empty());
        let labels = chosen().map(|chosen| &chosen.labels).find(|list| !list.is_empty());
        let fallback = |plain: &str, more: &[&str], taken: Option<&Vec<String>>| -> Vec<String> {
            let all = [plain].into_iter().chain(more.iter().copied()).map(String::from);
            all.filter(|separator| taken.is_none_or(|taken| !taken.contains(separator))).collect()
        };
        Separators {
            levels: levels
                .cloned()
                .unwrap_or_else(|| fallback(">", usual.map_or(&[], |usual| usual.levels), labels)),
            labels: labels
                .cloned()
                .unwrap_or_else(|| fallback("|", usual.map_or(&[], |usual| usual.labels), levels)),
        }
    }
}
