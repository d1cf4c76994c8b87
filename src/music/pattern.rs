//! Patterns: sequences of components, each a set of features that one note must have.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use super::{Sequence, SyntaxError, Value, Viewpoint};

/// A viewpoint with one of its values, such as "the interval is +2".
pub type Feature = (Viewpoint, Value);

/// The features that one note must have. None of them implies another.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Component(Vec<Feature>);

fn implications(feature: Feature) -> impl Iterator<Item = Feature> {
    std::iter::successors(Some(feature), |&(viewpoint, value)| viewpoint.generalise(value))
}

impl Component {
    /// A component from its features, less those that others imply; `None` if there are none.
    pub fn new(features: impl IntoIterator<Item = Feature>) -> Option<Self> {
        let mut features: Vec<_> = features.into_iter().collect();
        let implied: Vec<_> = features.iter().flat_map(|&feature| implications(feature).skip(1)).collect();
        features.retain(|feature| !implied.contains(feature));
        features.sort_unstable();
        features.dedup();
        (!features.is_empty()).then_some(Self(features))
    }

    /// The features, ordered by viewpoint.
    pub fn features(&self) -> &[Feature] {
        &self.0
    }

    /// Whether every note that matches `other` matches this too.
    pub fn subsumes(&self, other: &Self) -> bool {
        self.0
            .iter()
            .all(|wanted| other.0.iter().flat_map(|&feature| implications(feature)).any(|had| had == *wanted))
    }
}

/// Components that consecutive notes must match.
///
/// Intervals are written `[-4,+2,+2]`, any other single viewpoint `duration[3/2,1/2]`, and mixed features
/// `[contour:down,degree:1&song:end]`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pattern(Vec<Component>);

impl Pattern {
    /// A pattern from its components; `None` if there are none.
    pub fn new(components: Vec<Component>) -> Option<Self> {
        (!components.is_empty()).then_some(Self(components))
    }

    /// The components in order.
    pub fn components(&self) -> &[Component] {
        &self.0
    }

    /// The viewpoints that it draws on, in order.
    pub fn viewpoints(&self) -> Vec<Viewpoint> {
        let mut viewpoints: Vec<_> =
            self.0.iter().flat_map(|component| &component.0).map(|feature| feature.0).collect();
        viewpoints.sort_unstable();
        viewpoints.dedup();
        viewpoints
    }

    /// Whether every song that holds `other` must hold this too: it matches some stretch of `other`.
    pub fn subsumes(&self, other: &Self) -> bool {
        other
            .0
            .windows(self.0.len())
            .any(|stretch| self.0.iter().zip(stretch).all(|(ours, theirs)| ours.subsumes(theirs)))
    }

    /// The notes of an occurrence whose first component is matched at `start`. An interval spans two.
    pub fn notes_from(&self, start: usize) -> Range<usize> {
        let looks_back = self.0[0].0.iter().any(|(viewpoint, _)| viewpoint.looks_back());
        start.saturating_sub(looks_back.into())..start + self.0.len()
    }
}

/// A pattern holds the patterns that subsume it, just as a song does.
impl Sequence for Pattern {
    fn values(&self, viewpoint: Viewpoint) -> Vec<Option<Value>> {
        let value = |component: &Component| {
            let mut features = component.0.iter().flat_map(|&feature| implications(feature));
            features.find(|feature| feature.0 == viewpoint).map(|feature| feature.1)
        };
        self.0.iter().map(value).collect()
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let only = <[Viewpoint; 1]>::try_from(self.viewpoints()).ok().map(|[only]| only);
        let feature = |&(viewpoint, value): &Feature| match only {
            Some(_) => viewpoint.show(value),
            None => format!("{viewpoint}:{}", viewpoint.show(value)),
        };
        let component = |component: &Component| component.0.iter().map(feature).collect::<Vec<_>>().join("&");
        let name = only.filter(|&only| only != Viewpoint::Interval).map_or("", Viewpoint::name);
        write!(f, "{name}[{}]", self.0.iter().map(component).collect::<Vec<_>>().join(","))
    }
}

impl FromStr for Pattern {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let bad = || SyntaxError::new(text, "a pattern, such as [-4,+2,+2] or duration[3/2,1/2]");
        let (name, inside) =
            text.trim().strip_suffix(']').and_then(|rest| rest.split_once('[')).ok_or_else(bad)?;
        let usual = if name.is_empty() { Viewpoint::Interval } else { name.parse()? };
        let feature = |text: &str| {
            let (viewpoint, value) = match text.split_once(':') {
                Some((name, value)) => (name.parse()?, value),
                None => (usual, text),
            };
            Ok((viewpoint, viewpoint.parse_value(value.trim().replace('−', "-").as_str())?))
        };
        let component = |text: &str| {
            Component::new(text.split('&').map(feature).collect::<Result<Vec<_>, SyntaxError>>()?)
                .ok_or_else(bad)
        };
        Self::new(inside.split(',').map(component).collect::<Result<_, _>>()?).ok_or_else(bad)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(text: &str) -> Pattern {
        text.parse().unwrap()
    }

    #[test]
    fn has_one_spelling() {
        for text in ["[-4,+2,0]", "duration[3/2,1]", "[contour:down,degree:1&song:end]"] {
            assert_eq!(pattern(text).to_string(), text);
        }
        assert_eq!(pattern(" [contour:up & interval:2, −1] ").to_string(), "[+2,-1]");
        assert!("[]".parse::<Pattern>().is_err());
    }

    #[test]
    fn general_features_subsume_specific_ones() {
        assert!(pattern("contour[up]").subsumes(&pattern("step[step-up]")));
        assert!(pattern("[step:step-up,contour:up]").subsumes(&pattern("[-4,+2,+5&duration:1]")));
        assert!(!pattern("[+2]").subsumes(&pattern("step[step-up]")));
        assert!(!pattern("[+2,-4]").subsumes(&pattern("[-4,+2]")));
    }
}
