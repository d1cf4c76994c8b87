//! The songs as a catalogue again.

use rustc_hash::FxHashMap;

use super::vocab::{self, fg};
use super::{Graph, Songs};
use crate::read::catalogue::Field;
use crate::store::{Id, Pattern};

impl Graph<'_> {
    /// A header and a row for each song, in the form that `import` reads. Empty columns are left out.
    pub fn catalogue(&self) -> (Vec<String>, Vec<Vec<Option<String>>>) {
        let songs = self.songs();
        let fields =
            Field::all().filter_map(|field| Some((field.to_string(), self.id(vocab::property(field)?))));
        let mut kept: Vec<_> =
            self.instances(fg::COLUMN).map(|column| (self.name(column).to_owned(), column)).collect();
        kept.sort_unstable();
        let (mut header, mut rows) = (Vec::<String>::new(), vec![Vec::new(); songs.ids().len()]);
        for (name, property) in fields.chain([("collection".into(), self.id(fg::IN_COLLECTION))]).chain(kept)
        {
            for (name, cells) in self.cells(&songs, &name, property) {
                let index = header.iter().position(|known| *known == name).unwrap_or_else(|| {
                    header.push(name);
                    rows.iter_mut().for_each(|row| row.push(None));
                    header.len() - 1
                });
                cells.into_iter().for_each(|(song, texts)| rows[song][index] = Some(texts.join(" | ")));
            }
        }
        (header, rows)
    }

    /// The values of a property by song, in one column for each language.
    fn cells(
        &self,
        songs: &Songs,
        name: &str,
        property: Id,
    ) -> std::collections::BTreeMap<String, FxHashMap<usize, Vec<&str>>> {
        let mut columns = std::collections::BTreeMap::<_, FxHashMap<_, Vec<_>>>::new();
        for quad in self.triples(Pattern::ANY.predicate(property)) {
            let name =
                self.ranked(quad.object).0.map_or(name.to_owned(), |language| format!("{name}@{language}"));
            if let Some(song) = songs.index(quad.subject) {
                columns.entry(name).or_default().entry(song).or_default().push(self.show(quad.object));
            }
        }
        columns
    }
}
