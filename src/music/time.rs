//! Exact musical time.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, AddAssign, Sub};
use std::str::FromStr;

use num_rational::Rational64;
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, CheckedSub};

use super::SyntaxError;

/// A time or a length in quarter notes, as an exact fraction.
///
/// The operators are for times of a [`Melody`](super::Melody), which are [bounded](Self::is_bounded).
/// Readers use the `checked_` methods, since a file can hold any number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Quarters {
    numerator: i64,
    /// Positive, and without a factor in common with the numerator.
    denominator: i64,
}

impl Quarters {
    /// No time at all.
    pub const ZERO: Self = Self::whole(0);

    /// A whole number of quarter notes.
    pub const fn whole(quarters: i64) -> Self {
        Self { numerator: quarters, denominator: 1 }
    }

    /// `numerator / denominator` quarter notes, if the denominator is positive.
    #[inline]
    pub fn new(numerator: i64, denominator: i64) -> Option<Self> {
        (denominator > 0).then(|| Self::reduced(numerator, denominator))
    }

    /// Nearly every denominator in music is a power of two, for which a shift does a division's work.
    #[inline]
    fn reduced(numerator: i64, denominator: i64) -> Self {
        let twos = (numerator | denominator).trailing_zeros();
        let (numerator, denominator) = (numerator >> twos, denominator >> twos);
        if denominator & (denominator - 1) == 0 {
            Self { numerator, denominator }
        } else {
            Self::of(Rational64::new(numerator, denominator))
        }
    }

    fn of(ratio: Rational64) -> Self {
        Self { numerator: *ratio.numer(), denominator: *ratio.denom() }
    }

    fn ratio(self) -> Rational64 {
        Rational64::new_raw(self.numerator, self.denominator)
    }

    /// Whether products of its terms with those of another such time fit in 63 bits.
    #[inline]
    fn is_small(self) -> bool {
        (self.numerator.unsigned_abs() | self.denominator.unsigned_abs()) < 1 << 31
    }

    /// The numerator in lowest terms.
    pub fn numerator(self) -> i64 {
        self.numerator
    }

    /// The denominator in lowest terms; always positive.
    pub fn denominator(self) -> i64 {
        self.denominator
    }

    /// The nearest floating-point number.
    pub fn to_f64(self) -> f64 {
        self.numerator() as f64 / self.denominator() as f64
    }

    /// Whether this is between zero and a million quarters, in steps no finer than a millionth.
    /// The sum, difference or ratio of two such times cannot overflow.
    #[inline]
    pub fn is_bounded(self) -> bool {
        self.denominator() <= 1 << 20 && (0..=self.denominator() << 20).contains(&self.numerator())
    }

    /// The sum, unless it overflows.
    pub fn checked_add(self, other: Self) -> Option<Self> {
        self.ratio().checked_add(&other.ratio()).map(Self::of)
    }

    /// The difference, unless it overflows.
    pub fn checked_sub(self, other: Self) -> Option<Self> {
        self.ratio().checked_sub(&other.ratio()).map(Self::of)
    }

    /// This length scaled by `numerator / denominator`, as by a dot or a tuplet, unless it overflows.
    #[inline]
    pub fn checked_scale(self, numerator: i64, denominator: i64) -> Option<Self> {
        match self.numerator.checked_mul(numerator).zip(self.denominator.checked_mul(denominator)) {
            Some((numerator, denominator)) => Self::new(numerator, denominator),
            None => self.ratio().checked_mul(&Self::new(numerator, denominator)?.ratio()).map(Self::of),
        }
    }

    /// How many times `other` goes into this, unless `other` is zero or the result overflows.
    pub fn checked_div(self, other: Self) -> Option<Self> {
        self.ratio().checked_div(&other.ratio()).map(Self::of)
    }
}

impl Default for Quarters {
    fn default() -> Self {
        Self::ZERO
    }
}

impl Ord for Quarters {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let cross = |a: &Self, b: &Self| i128::from(a.numerator) * i128::from(b.denominator);
        cross(self, other).cmp(&cross(other, self))
    }
}

impl PartialOrd for Quarters {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Add for Quarters {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        if !(self.is_small() && other.is_small()) {
            return Self::of(self.ratio() + other.ratio());
        }
        Self::reduced(
            self.numerator * other.denominator + other.numerator * self.denominator,
            self.denominator * other.denominator,
        )
    }
}

impl AddAssign for Quarters {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Quarters {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        self.add(Self { numerator: -other.numerator, ..other })
    }
}

impl fmt::Display for Quarters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.denominator() {
            1 => write!(f, "{}", self.numerator()),
            denominator => write!(f, "{}/{denominator}", self.numerator()),
        }
    }
}

impl FromStr for Quarters {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let parse = || match text.split_once('/') {
            Some((numerator, denominator)) => Self::new(numerator.parse().ok()?, denominator.parse().ok()?),
            None => text.parse().ok().map(Self::whole),
        };
        parse()
            .filter(|time| time.is_bounded())
            .ok_or_else(|| SyntaxError::new(text, "a length in quarter notes, such as 2 or 3/4"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortcuts_agree_with_plain_fractions() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut any = || {
            let reach = 1 << random.u32(..38);
            Rational64::new(random.i64(-reach..=reach), random.i64(1..8) << random.u32(..8))
        };
        for _ in 0..10_000 {
            let (a, b) = (any(), any());
            let (x, y) = (Quarters::of(a), Quarters::of(b));
            assert_eq!((x + y, x - y, x.cmp(&y)), (Quarters::of(a + b), Quarters::of(a - b), a.cmp(&b)));
            assert_eq!(x.checked_scale(*b.numer(), *b.denom()), a.checked_mul(&b).map(Quarters::of));
        }
    }
}
