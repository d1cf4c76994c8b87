//! The songs that bear a rule out, and those that break it.

use serde::Deserialize;

use super::StoredRule;
use crate::graph::vocab::{fg, form, prov};
use crate::graph::{Graph, Numbering};
use crate::labels::{Background, Kind};
use crate::store::{Id, IdSet};

/// The songs that have a rule's antecedent, and of which the consequent is known. Those of a rule about sections are
/// parts of songs.
#[derive(Default)]
pub struct Cases {
    pub bearing_out: Vec<Id>,
    pub against: Vec<Id>,
}

#[derive(Default, Deserialize)]
struct Parameters {
    background: Background,
}

impl Graph<'_> {
    /// The cases of a rule as the songs now stand, against the background that it was found with.
    pub fn cases(&self, rule: &StoredRule) -> Cases {
        let consequent_kind = self.kind_of(rule.consequent);
        let unit = if consequent_kind == Some(Kind::SECTION) { form::PART } else { fg::SONG };
        let counted: IdSet = self.instances(unit).collect();
        let holders =
            Numbering::new(self.holders(rule.antecedent).filter(|&it| counted.contains(it)).collect());
        let has_consequent: Vec<Option<bool>> = match consequent_kind {
            Some(kind) => {
                let side = self.side_of_class(&holders, kind, rule.consequent, self.background_of(rule));
                (0..holders.ids().len()).map(|song| side.has(song)).collect()
            }
            None => {
                let both: IdSet = self.holders(rule.consequent).collect();
                holders.ids().iter().map(|&song| Some(both.contains(song))).collect()
            }
        };
        let mut cases = Cases::default();
        for (&song, has_consequent) in holders.ids().iter().zip(has_consequent) {
            match has_consequent {
                Some(has_it) if has_it == rule.negated => cases.against.push(song),
                Some(_) => cases.bearing_out.push(song),
                None => {}
            }
        }
        cases
    }

    /// What is in a class, or holds a pattern.
    fn holders(&self, side: Id) -> impl Iterator<Item = Id> {
        let property =
            self.kind_of(side).map_or_else(|| self.id(fg::CONTAINS_PATTERN), |kind| self.implied(kind));
        self.subjects(property, side)
    }

    fn background_of(&self, rule: &StoredRule) -> Background {
        let parameters = || {
            let activity = self.value(self.value(rule.id, fg::FROM_ANALYSIS)?, prov::WAS_GENERATED_BY)?;
            serde_json::from_str::<Parameters>(self.string(activity, fg::PARAMETERS)?).ok()
        };
        parameters().unwrap_or_default().background
    }
}
