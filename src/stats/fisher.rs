//! Fisher's exact test.

use statrs::function::factorial::ln_factorial;

use super::Probability;

/// A two-by-two table, by its margins: of `total` songs, `a` have one trait, `b` another, and `both` both.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, serde::Serialize)]
#[expect(missing_docs, reason = "the type's description defines them")]
pub struct Table {
    pub both: u32,
    pub a: u32,
    pub b: u32,
    pub total: u32,
}

impl Table {
    /// Counts one song.
    pub fn add(&mut self, has_a: bool, has_b: bool) {
        self.both += u32::from(has_a && has_b);
        self.a += u32::from(has_a);
        self.b += u32::from(has_b);
        self.total += 1;
    }

    /// How many songs would have both traits if the two were independent.
    pub fn expected(self) -> f64 {
        f64::from(self.a) * f64::from(self.b) / f64::from(self.total.max(1))
    }

    /// Whether the traits meet at least as often as independence would have it.
    pub fn is_excess(self) -> bool {
        u64::from(self.both) * u64::from(self.total) >= u64::from(self.a) * u64::from(self.b)
    }

    /// Whether the margins leave no cell negative.
    pub fn is_possible(self) -> bool {
        self.both <= self.a.min(self.b)
            && u64::from(self.a) + u64::from(self.b - self.both) <= self.total.into()
    }

    /// Whether each trait is had by some songs and not by others, so that there is something to test.
    pub fn is_testable(self) -> bool {
        (1..self.total).contains(&self.a) && (1..self.total).contains(&self.b)
    }

    /// The table for the absence of the first trait.
    pub fn without_a(self) -> Self {
        Self { both: self.b - self.both, a: self.total - self.a, ..self }
    }

    /// The share of `b` among the songs with `a`, divided by its share among the others.
    pub fn lift(self) -> f64 {
        let others = self.without_a();
        f64::from(self.both) * f64::from(others.a) / (f64::from(others.both) * f64::from(self.a))
    }
}

/// Fisher's exact test, with the factorials worked out once for many tables.
pub struct Fisher(Vec<f64>);

impl Fisher {
    /// A test for tables of at most `total` songs.
    pub fn up_to(total: usize) -> Self {
        Self((0..=total as u64).map(ln_factorial).collect())
    }

    /// The one-tailed p-value, in the direction of the deviation.
    pub fn p(&self, table: Table) -> Probability {
        self.p_of_excess(if table.is_excess() { table } else { table.without_a() })
    }

    /// The chance that at least this many songs have both traits, given the margins.
    pub fn p_of_excess(&self, table: Table) -> Probability {
        let Table { both, a, b, total } = table;
        if !table.is_excess() {
            // The sum below needs falling terms, so take the other tail.
            let fewer = (both > (a + b).saturating_sub(total)).then(|| Table { both: both - 1, ..table });
            return Probability::new(1.0 - fewer.map_or(0.0, |fewer| self.p(fewer).to_f64()));
        }
        let choose = |n: u32, k: u32| self.0[n as usize] - self.0[k as usize] - self.0[(n - k) as usize];
        let first = choose(a, both) + choose(total - a, b - both) - choose(total, b);
        let mut term = 1.0;
        let mut sum = 1.0;
        for k in both..a.min(b) {
            term *=
                f64::from(a - k) * f64::from(b - k) / (f64::from(k + 1) * f64::from(total + k + 1 - a - b));
            sum += term;
            if term < sum * f64::EPSILON {
                break;
            }
        }
        Probability::from_ln(first + sum.ln())
    }
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{DiscreteCDF, Hypergeometric};

    use super::*;

    #[test]
    fn agrees_with_the_hypergeometric_distribution() {
        let mut random = fastrand::Rng::with_seed(1);
        let fisher = Fisher::up_to(300);
        for _ in 0..2000 {
            let total = random.u32(2..=300);
            let (a, b) = (random.u32(1..total), random.u32(1..total));
            let table = Table { both: random.u32((a + b).saturating_sub(total)..=a.min(b)), a, b, total };
            let law = Hypergeometric::new(total.into(), a.into(), b.into()).unwrap();
            let upper = u64::from(table.both).checked_sub(1).map_or(1.0, |fewer| law.sf(fewer));
            let expected = if table.is_excess() { upper } else { law.cdf(table.both.into()) };
            assert!((fisher.p(table).to_f64() / expected - 1.0).abs() < 1e-8, "{table:?}");
            assert!((fisher.p_of_excess(table).to_f64() / upper - 1.0).abs() < 1e-8, "{table:?}");
        }
    }

    #[test]
    fn does_not_underflow() {
        let p = Fisher::up_to(10_000).p(Table { both: 5000, a: 5000, b: 5000, total: 10_000 });
        assert_eq!(p.log10().round(), -3008.0);
    }
}
