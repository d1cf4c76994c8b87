//! Which header fields of each music format hold what, unless the archive says otherwise.

use super::Field;
use crate::labels::Kind;
use crate::read::Format;

/// Where a format's own standard puts a field, and what further separators it has there.
pub(super) struct Convention {
    pub(super) field: Field,
    pub(super) headers: &'static [&'static str],
    pub(super) levels: &'static [&'static str],
    pub(super) labels: &'static [&'static str],
}

impl Convention {
    /// Whether some header fields, by their folded names, are all among its own.
    pub(super) fn has(&self, names: &[String]) -> bool {
        names.iter().all(|name| self.headers.iter().any(|own| own.eq_ignore_ascii_case(name)))
    }
}

pub(super) fn conventions(format: Format) -> &'static [Convention] {
    const fn plain(field: Field, headers: &'static [&'static str]) -> Convention {
        Convention { field, headers, levels: &[], labels: &[] }
    }
    const GENRE: Field = Field::Label(Kind::GENRE);
    const PLACE: Field = Field::Label(Kind::PLACE);
    match format {
        Format::Abc => {
            const {
                &[
                    Convention { labels: &[","], ..plain(GENRE, &["R"]) },
                    Convention { levels: &[";", ","], ..plain(PLACE, &["O"]) },
                    plain(Field::Source, &["S"]),
                ]
            }
        }
        Format::Kern => {
            const {
                &[
                    Convention { labels: &[";", ","], ..plain(GENRE, &["AGN"]) },
                    Convention { levels: &[","], ..plain(PLACE, &["ARE"]) },
                    plain(Field::Collector, &["OCL"]),
                ]
            }
        }
        Format::Mei => const { &[plain(PLACE, &["country", "region", "district", "city"])] },
        Format::Midi | Format::MusicXml => &[],
    }
}
