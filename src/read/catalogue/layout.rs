//! Which column, or which header field of a music file, holds what.

use oxilangtag::LanguageTag;

use super::conventions::{Convention, conventions};
use super::{Field, Record};
use crate::labels::{Kind, fold};
use crate::music::SyntaxError;
use crate::read::{Error, Format};

/// How an archive names its columns and separates its labels.
#[derive(Debug, Clone, Default)]
pub struct Layout {
    mapped: Vec<Mapping>,
    separators: Vec<(Kind, Separators)>,
    private: Vec<String>,
}

/// A field, in one language, and the columns that hold it, by their folded names.
#[derive(Debug, Clone)]
struct Mapping {
    field: Field,
    language: Option<String>,
    headers: Vec<String>,
}

/// What stands between the levels of a label, and between labels.
#[derive(Debug, Clone, Default)]
pub(super) struct Separators {
    pub(super) levels: Vec<String>,
    pub(super) labels: Vec<String>,
}

/// What became of a column.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Column {
    /// Its name in the table.
    pub header: String,
    /// The field that it fills, as `--column` names it; none if it is kept as it is.
    pub field: Option<String>,
    /// Whether it is withheld from the public.
    pub private: bool,
    /// The field that it would fill if it were not.
    pub instead_of: Option<Field>,
}

/// A [`Layout`] fitted to one header.
#[derive(Debug)]
pub struct Reading {
    pub(super) header: Vec<String>,
    pub(super) private: Vec<bool>,
    instead_of: Vec<Option<Field>>,
    pub(super) sources: Vec<Source>,
}

/// A field, in one language, and the indices of its columns, level by level.
#[derive(Debug)]
pub(super) struct Source {
    pub(super) field: Field,
    pub(super) language: Option<String>,
    pub(super) columns: Vec<usize>,
    pub(super) separators: Separators,
}

/// Splits `genre@eu` into the field and the language.
fn field_and_language(name: &str) -> Result<(Field, Option<String>), SyntaxError> {
    let Some((field, language)) = name.split_once('@') else { return Ok((name.parse()?, None)) };
    let checked = LanguageTag::parse(language.trim().to_ascii_lowercase());
    let checked = checked.map_err(|_| SyntaxError::new(language, "a language tag, such as eu or pt-BR"))?;
    Ok((field.parse()?, Some(checked.into_inner())))
}

impl Layout {
    /// Takes a field, such as `place` or `genre@eu`, from these columns: one for each level.
    pub fn map(
        &mut self,
        field: &str,
        headers: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<(), SyntaxError> {
        let (field, language) = field_and_language(field)?;
        self.mapped.retain(|mapping| (mapping.field, &mapping.language) != (field, &language));
        self.mapped.push(Mapping {
            field,
            language,
            headers: headers.into_iter().map(|name| fold(name.as_ref())).collect(),
        });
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

    /// Withholds a column, or the columns of a field, from the public. It is then kept as it is, and is no
    /// label or evidence.
    pub fn make_private(&mut self, header: &str) {
        self.private.push(fold(header));
    }

    /// Whether a field was made private by its own name, so that a file's title or lyrics are too.
    pub fn withholds(&self, field: Field) -> bool {
        self.private.iter().any(|name| name == field.name())
    }

    /// Whether a column of this name would be understood.
    pub(super) fn knows(&self, header: &str) -> bool {
        field_and_language(header).is_ok()
            || self.mapped.iter().any(|mapping| mapping.headers.contains(&fold(header)))
    }

    /// The columns that were named in a mapping, folded.
    pub fn mapped_headers(&self) -> impl Iterator<Item = &str> {
        self.mapped.iter().flat_map(|mapping| &mapping.headers).map(String::as_str)
    }

    pub(super) fn for_table(&self, header: &[String]) -> Result<Reading, Error> {
        let reading = self.fit(header.to_vec(), &[]);
        let names = |columns: &mut dyn Iterator<Item = &String>| {
            columns.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
        };
        if !reading.sources.iter().any(|source| matches!(source.field, Field::File | Field::Id)) {
            return Err(Error::malformed(format!(
                "no column is named `file` or `id`; choose one of {} with --column file=NAME or --column id=NAME",
                names(&mut header.iter().take(40))
            )));
        }
        for (index, source) in reading.sources.iter().enumerate() {
            let same = |other: &&Source| (other.field, &other.language) == (source.field, &source.language);
            if let Some(other) = reading.sources[..index]
                .iter()
                .find(same)
                .filter(|_| !matches!(source.field, Field::Label(_)))
            {
                let both = names(&mut [other, source].into_iter().map(|source| &header[source.columns[0]]));
                return Err(Error::malformed(format!(
                    "two columns, {both}, both give the {0}; rename one, or choose with --column {0}=NAME",
                    source.field
                )));
            }
        }
        Ok(reading)
    }

    /// What the header fields of a music file say, and what became of each.
    pub fn read_headers(
        &self,
        format: Format,
        fields: &[(String, String)],
    ) -> Result<(Record, Vec<Column>), Error> {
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
        let mut reading = self.fit(header, conventions(format));
        // A file says what it is about, but not which song it is.
        reading.sources.retain(|source| {
            source.field != Field::File && (source.field != Field::Id || self.maps(Field::Id))
        });
        for source in &mut reading.sources {
            source.separators.labels.push("\n".into());
        }
        let cells: Vec<_> = cells.iter().map(|values| super::sheet::tidy(&values.join("\n"))).collect();
        Ok((reading.record(&cells)?, reading.columns().collect()))
    }

    fn maps(&self, field: Field) -> bool {
        self.mapped.iter().any(|mapping| mapping.field == field)
    }

    fn fit(&self, header: Vec<String>, conventions: &[Convention]) -> Reading {
        let folded: Vec<_> = header.iter().map(|name| fold(name)).collect();
        let find = |names: &mut dyn Iterator<Item = String>| -> Vec<usize> {
            names.filter_map(|name| folded.iter().position(|known| *known == name)).collect()
        };
        let mut sources = Vec::new();
        let mut add = |field, language, columns: Vec<usize>, usual: Option<&Convention>| {
            if !columns.is_empty() {
                sources.push(Source { field, language, columns, separators: self.separators(field, usual) });
            }
        };
        let usual = |field| conventions.iter().find(|convention| convention.field == field);
        for Mapping { field, language, headers } in &self.mapped {
            let columns = find(&mut headers.iter().cloned());
            let usual = usual(*field)
                .filter(|usual| columns.iter().all(|&index| usual.headers.contains(&header[index].as_str())));
            add(*field, language.clone(), columns, usual);
        }
        let is_free = |field, language: &Option<String>| {
            !self.mapped.iter().any(|m| m.field == field && m.language == *language)
        };
        for (index, name) in header
            .iter()
            .enumerate()
            .filter(|(index, _)| !self.mapped_headers().any(|name| name == folded[*index]))
        {
            if let Some((field, language)) =
                field_and_language(name).ok().filter(|(field, language)| is_free(*field, language))
            {
                add(field, language, vec![index], None);
            }
        }
        for convention in conventions.iter().filter(|convention| is_free(convention.field, &None)) {
            let columns =
                convention.headers.iter().filter_map(|name| header.iter().position(|known| known == name));
            add(convention.field, None, columns.collect(), Some(convention));
        }
        sources.sort_by_key(|source| (source.field, source.language.is_some()));
        self.withhold(header, &folded, sources)
    }

    /// Takes private columns out of the fields, but for those that identify or restrict a song.
    fn withhold(&self, header: Vec<String>, folded: &[String], mut sources: Vec<Source>) -> Reading {
        let mut private: Vec<_> = folded.iter().map(|name| self.private.contains(name)).collect();
        for source in sources.iter().filter(|source| self.withholds(source.field)) {
            source.columns.iter().for_each(|&index| private[index] = true);
        }
        let mut instead_of = vec![None; header.len()];
        for source in sources
            .iter_mut()
            .filter(|source| !matches!(source.field, Field::File | Field::Id | Field::Access))
        {
            source
                .columns
                .iter()
                .filter(|&&index| private[index])
                .for_each(|&index| instead_of[index] = Some(source.field));
            source.columns.retain(|&index| !private[index]);
        }
        Reading { header, private, instead_of, sources }
    }

    fn separators(&self, field: Field, usual: Option<&Convention>) -> Separators {
        let chosen = || {
            self.separators
                .iter()
                .rev()
                .filter(|(kind, _)| Field::Label(*kind) == field)
                .map(|(_, chosen)| chosen)
        };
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

impl Reading {
    pub(super) fn columns(&self) -> impl Iterator<Item = Column> {
        (0..self.header.len()).map(|index| {
            let field = self.sources.iter().find_map(|source| {
                let level = source.columns.iter().position(|&column| column == index)?;
                let language =
                    source.language.as_ref().map_or(String::new(), |language| format!("@{language}"));
                let level =
                    if source.columns.len() > 1 { format!(", part {}", level + 1) } else { String::new() };
                Some(format!("{}{language}{level}", source.field))
            });
            Column {
                header: self.name(index),
                field,
                private: self.private[index],
                instead_of: self.instead_of[index],
            }
        })
    }

    pub(super) fn name(&self, index: usize) -> String {
        Some(self.header[index].clone())
            .filter(|name| !name.is_empty())
            .unwrap_or_else(|| format!("column {}", index + 1))
    }
}
