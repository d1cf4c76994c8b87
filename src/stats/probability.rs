//! Probabilities too small for a double, and their correction for multiple tests.

use std::cmp::Ordering;
use std::f64::consts::LN_10;
use std::fmt;

/// A probability, kept as its logarithm because those of a large archive underflow.
///
/// It displays in scientific notation, with six decimals unless a precision is given.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Probability(f64);

impl Probability {
    /// Certainty.
    pub const ONE: Self = Self(0.0);

    /// From a natural logarithm; anything above certainty is cut down to it.
    pub fn from_ln(ln: f64) -> Self {
        Self(if ln < 0.0 { ln } else { 0.0 })
    }

    /// From a plain number.
    pub fn new(probability: f64) -> Self {
        Self::from_ln(probability.ln())
    }

    /// The logarithm to base ten.
    pub fn log10(self) -> f64 {
        self.0 / LN_10
    }

    /// The plain number, which may underflow to zero.
    pub fn to_f64(self) -> f64 {
        self.0.exp()
    }
}

/// As text, since it may be too small for a number.
impl serde::Serialize for Probability {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Eq for Probability {}

impl Ord for Probability {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl PartialOrd for Probability {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Probability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == f64::NEG_INFINITY {
            return f.write_str("0");
        }
        let decimals = f.precision().unwrap_or(6);
        let exponent = self.log10().floor();
        let mantissa = format!("{:.decimals$}", 10_f64.powf(self.log10() - exponent));
        match mantissa.starts_with("10") {
            true => write!(f, "{:.decimals$}e{}", 1.0, exponent as i64 + 1),
            false => write!(f, "{mantissa}e{}", exponent as i64),
        }
    }
}

/// Benjamini and Hochberg's q-values for ascending p-values, out of `hypotheses` in all.
///
/// The hypotheses that are not listed count as having p = 1, which errs on the safe side.
pub fn benjamini_hochberg(ascending: &[Probability], hypotheses: u64) -> Vec<Probability> {
    let mut least = Probability::ONE;
    let mut q = vec![least; ascending.len()];
    for (index, p) in ascending.iter().enumerate().rev() {
        least = least.min(Probability::from_ln(p.0 + (hypotheses as f64 / (index + 1) as f64).ln()));
        q[index] = least;
    }
    q
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn displays_beyond_the_range_of_a_double() {
        assert_eq!(format!("{:.2}", Probability::from_ln(-1000.0)), "5.08e-435");
        assert_eq!(format!("{:.1}", Probability::new(0.0999)), "1.0e-1");
        assert_eq!(format!("{:.1}", Probability::ONE), "1.0e0");
    }

    #[test]
    fn q_values_are_monotone_and_count_the_unlisted() {
        let p = [0.001, 0.02, 0.021, 0.5].map(Probability::new);
        let q: Vec<_> =
            benjamini_hochberg(&p, 10).into_iter().map(|q| format!("{:.3}", q.to_f64())).collect();
        assert_eq!(q, ["0.010", "0.070", "0.070", "1.000"]);
    }
}
