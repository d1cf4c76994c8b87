//! Exact musical time.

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
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Quarters(Rational64);

impl Quarters {
    /// No time at all.
    pub const ZERO: Self = Self::whole(0);

    /// A whole number of quarter notes.
    pub const fn whole(quarters: i64) -> Self {
        Self(Rational64::new_raw(quarters, 1))
    }

    /// `numerator / denominator` quarter notes, if the denominator is positive.
    pub fn new(numerator: i64, denominator: i64) -> Option<Self> {
        (denominator > 0).then(|| Self(Rational64::new(numerator, denominator)))
    }

    /// The numerator in lowest terms.
    pub fn numerator(self) -> i64 {
        *self.0.numer()
    }

    /// The denominator in lowest terms; always positive.
    pub fn denominator(self) -> i64 {
        *self.0.denom()
    }

    /// The nearest floating-point number.
    pub fn to_f64(self) -> f64 {
        self.numerator() as f64 / self.denominator() as f64
    }

    /// Whether this is between zero and a million quarters, in steps no finer than a millionth.
    /// The sum, difference or ratio of two such times cannot overflow.
    pub fn is_bounded(self) -> bool {
        self.denominator() <= 1 << 20 && (0..=self.denominator() << 20).contains(&self.numerator())
    }

    /// The sum, unless it overflows.
    pub fn checked_add(self, other: Self) -> Option<Self> {
        self.0.checked_add(&other.0).map(Self)
    }

    /// The difference, unless it overflows.
    pub fn checked_sub(self, other: Self) -> Option<Self> {
        self.0.checked_sub(&other.0).map(Self)
    }

    /// This length scaled by `numerator / denominator`, as by a dot or a tuplet, unless it overflows.
    pub fn checked_scale(self, numerator: i64, denominator: i64) -> Option<Self> {
        self.0.checked_mul(&Self::new(numerator, denominator)?.0).map(Self)
    }

    /// How many times `other` goes into this, unless `other` is zero or the result overflows.
    pub fn checked_div(self, other: Self) -> Option<Self> {
        self.0.checked_div(&other.0).map(Self)
    }
}

impl Add for Quarters {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl AddAssign for Quarters {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Quarters {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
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
