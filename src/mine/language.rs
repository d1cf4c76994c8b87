//! Which features the components of a pattern may have.

use std::fmt;
use std::str::FromStr;

use crate::music::{Component, SyntaxError, Value, Viewpoint};

/// More would give each note over sixty components.
const MAX_TERMS: usize = 6;

/// The viewpoints that patterns are made of.
///
/// `interval` is one viewpoint. `interval+duration` links two, so that every component has both.
/// `interval,contour,duration` allows a component any set of the three.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Language(Vec<Vec<Viewpoint>>);

impl Default for Language {
    fn default() -> Self {
        Viewpoint::Interval.into()
    }
}

impl From<Viewpoint> for Language {
    fn from(viewpoint: Viewpoint) -> Self {
        Self(vec![vec![viewpoint]])
    }
}

impl Language {
    /// The languages of a first look at an archive: intervals, rhythm, and the scale degrees with which
    /// phrases open and close.
    pub fn usual() -> [Self; 3] {
        let cadences = Self(vec![vec![Viewpoint::Degree], vec![Viewpoint::Degree, Viewpoint::Phrase]]);
        [Self::default(), Viewpoint::Duration.into(), cadences]
    }

    /// The language in which every component has all of some viewpoints.
    pub fn linking(viewpoints: Vec<Viewpoint>) -> Self {
        Self(vec![viewpoints])
    }

    /// The viewpoints that it names, in order.
    pub fn viewpoints(&self) -> Vec<Viewpoint> {
        let mut viewpoints = self.0.concat();
        viewpoints.sort_unstable();
        viewpoints.dedup();
        viewpoints
    }

    /// The default limit on a pattern's length. With sets of features, each further component multiplies
    /// the candidates.
    pub fn usual_length(&self) -> usize {
        match self.0.len() {
            1 => 32,
            2 | 3 => 4,
            _ => 3,
        }
    }

    /// The components that a note matches, given its values for [`viewpoints`](Self::viewpoints).
    pub(super) fn components(&self, values: &[Option<Value>]) -> Vec<Component> {
        let viewpoints = self.viewpoints();
        let feature =
            |&viewpoint: &Viewpoint| Some((viewpoint, values[viewpoints.binary_search(&viewpoint).ok()?]?));
        let terms: Vec<Vec<_>> =
            self.0.iter().filter_map(|term| term.iter().map(feature).collect()).collect();
        let subset = |bits: usize| {
            let chosen = terms.iter().enumerate().filter(|(index, _)| bits >> index & 1 == 1);
            Component::new(chosen.flat_map(|(_, features)| features).copied())
        };
        let mut components: Vec<_> = (1..1 << terms.len()).filter_map(subset).collect();
        components.sort_unstable();
        components.dedup();
        components
    }
}

impl FromStr for Language {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let term = |term: &str| term.split('+').map(str::parse).collect();
        let terms: Vec<_> = text.split(',').map(term).collect::<Result<_, _>>()?;
        if terms.len() > MAX_TERMS {
            return Err(SyntaxError::new(text, format!("a list of at most {MAX_TERMS} viewpoints")));
        }
        Ok(Self(terms))
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let term = |term: &Vec<Viewpoint>| term.iter().map(|v| v.name()).collect::<Vec<_>>().join("+");
        f.write_str(&self.0.iter().map(term).collect::<Vec<_>>().join(","))
    }
}
