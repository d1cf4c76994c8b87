//! Whether an archive is sound.

use super::vocab::fg;
use super::{Graph, inference};
use crate::music::Melody;

impl Graph<'_> {
    /// Checks the store's tables, the inferences, the melodies and the hierarchies, and describes each fault.
    pub fn faults(&self) -> Vec<String> {
        let mut faults = self.check();
        let wrong = inference::check(self).into_iter();
        faults.extend(
            wrong.map(|subject| format!("the inferences about {} are not current", self.term(subject))),
        );
        if !self.is_hidden_set_current() {
            faults.push("the list of what is withheld is not current".into());
        }
        faults.extend(self.faults_of_sources().err().map(|error| error.to_string()));
        for (song, text) in self.pairs(fg::MELODY) {
            let error = self.text(text).parse::<Melody>().err();
            faults.extend(
                error.map(|error| format!("the melody of {} cannot be read: {error}", self.song_name(song))),
            );
        }
        let cycle = self.cycle(self.pairs(super::vocab::skos::BROADER).map(|(class, _)| class));
        faults.into_iter().chain(cycle).collect()
    }

    /// Describes a cycle in the hierarchy through any of some classes, if there is one.
    pub(super) fn cycle(&self, classes: impl IntoIterator<Item = crate::store::Id>) -> Option<String> {
        let is_above = |upper, class| {
            self.parents(class).into_iter().any(|parent| self.ancestors(parent).contains(&upper))
        };
        let start = classes.into_iter().find(|&class| is_above(class, class))?;
        let members = self.ancestors(start).into_iter().filter(|&class| is_above(start, class));
        let members: Vec<_> = members.map(|class| self.term(class).to_string()).collect();
        Some(format!("the hierarchy has a cycle through {}", members.join(", ")))
    }
}
