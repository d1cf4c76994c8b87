//! A test of association within groups, which holds constant whatever the groups differ in.

use statrs::function::erf::erfc;

use super::{Probability, Table};

/// The sums of the Cochran-Mantel-Haenszel test over one table for each group.
#[derive(Debug, Clone, Copy, Default)]
pub struct Strata {
    /// How many more songs have both traits than the groups' own margins lead one to expect.
    pub excess: f64,
    /// The variance of that excess. It is near zero when no group has songs on both sides, and the test
    /// can then tell nothing.
    pub variance: f64,
}

impl FromIterator<Table> for Strata {
    fn from_iter<I: IntoIterator<Item = Table>>(tables: I) -> Self {
        let mut sums = Self::default();
        for table in tables.into_iter().filter(|table| table.is_testable()) {
            let [a, b, total] = [table.a, table.b, table.total].map(f64::from);
            sums.excess += f64::from(table.both) - table.expected();
            sums.variance += table.expected() * (total - a) * (total - b) / (total * (total - 1.0));
        }
        sums
    }
}

impl Strata {
    /// The one-tailed p-value of the excess, by the normal approximation with a continuity correction.
    pub fn p_of_excess(self) -> Probability {
        if self.variance == 0.0 {
            return Probability::ONE;
        }
        let x = (self.excess - 0.5) / (2.0 * self.variance).sqrt();
        // Past this the function underflows, and the first term of its asymptotic series is close enough.
        if x > 25.0 {
            return Probability::from_ln(-x * x - (2.0 * x * std::f64::consts::PI.sqrt()).ln());
        }
        Probability::new(erfc(x) / 2.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The penicillin experiment of Mantel (1963), for which R's `mantelhaen.test` gives 3.9286.
    #[test]
    fn agrees_with_a_published_example() {
        let margins = [(0, 6, 0, 11), (3, 6, 3, 12), (6, 6, 8, 12), (5, 6, 11, 12), (2, 2, 7, 7)];
        let sums: Strata =
            margins.into_iter().map(|(both, a, b, total)| Table { both, a, b, total }).collect();
        assert!(((sums.excess - 0.5).powi(2) / sums.variance - 3.9286).abs() < 1e-4);
        assert!((sums.p_of_excess().to_f64() - 0.04747 / 2.0).abs() < 1e-5);
    }
}
