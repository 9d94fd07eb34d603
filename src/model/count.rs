//! Numbers of solutions, exact at any size.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;
use std::iter::Sum;
use std::ops::AddAssign;
use std::str::FromStr;

use num_bigint::{BigUint, ParseBigIntError};
use smallvec::SmallVec;

use super::dice::Dice;

/// A number of solutions. It compares with `u64`, and allocates only once it outgrows a `u128`.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "String", try_from = "String")
)]
pub struct Count {
    /// The multiples of 2¹²⁸, unless there are none. The fields are in the order that sorts right.
    rest: Option<Box<Rest>>,
    high: u64,
    low: u64,
}

/// Digits in base 2⁶⁴, lowest first, of which the last is not 0. The memo adds and subtracts digits
/// at most nodes, which a `BigUint` cannot do without allocating.
#[derive(Default, PartialEq, Eq, Hash)]
struct Rest(SmallVec<[u64; 14]>);

impl Rest {
    /// `None` for zero.
    fn new(digits: &[u64]) -> Option<Box<Self>> {
        let digits = trimmed(digits);
        (!digits.is_empty()).then(|| Box::new(Self(SmallVec::from_slice(digits))))
    }
}

/// Without leading zeros.
fn trimmed(digits: &[u64]) -> &[u64] {
    &digits[..digits.iter().rposition(|&digit| digit != 0).map_or(0, |last| last + 1)]
}

impl Clone for Rest {
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }
}

impl Ord for Rest {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_digits = || self.0.iter().rev().cmp(other.0.iter().rev());
        self.0.len().cmp(&other.0.len()).then_with(by_digits)
    }
}

impl PartialOrd for Rest {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Applies `step` with a carry to each of the `digits` and of the `others`, which are no more. Gives
/// the last carry.
#[inline(always)]
fn ripple(
    digits: &mut [u64],
    others: &[u64],
    mut carry: bool,
    step: impl Fn(u64, u64, bool) -> (u64, bool),
) -> bool {
    let (both, above) = digits.split_at_mut(others.len());
    for (digit, &other) in both.iter_mut().zip(others) {
        (*digit, carry) = step(*digit, other, carry);
    }
    for digit in above {
        (*digit, carry) = step(*digit, 0, carry);
    }
    carry
}

impl Count {
    /// The number, if it fits.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        (self.high == 0 && self.rest.is_none()).then_some(self.low)
    }

    /// The number, for arithmetic.
    pub fn to_biguint(&self) -> BigUint {
        let halves = self.words().into_iter().flat_map(|word| [word as u32, (word >> 32) as u32]);
        BigUint::new(halves.collect())
    }

    #[inline]
    pub(crate) fn saturated(&self) -> u64 {
        self.to_u64().unwrap_or(u64::MAX)
    }

    /// What it exceeds `other` by, or 0.
    #[inline]
    pub(crate) fn saturating_sub(&self, other: &Self) -> Self {
        if self.rest.is_some() || other.rest.is_some() {
            return self.saturating_sub_long(other);
        }
        let difference = self.low_half().saturating_sub(other.low_half());
        Self { rest: None, high: (difference >> u64::BITS) as u64, low: difference as u64 }
    }

    #[cold]
    fn saturating_sub_long(&self, other: &Self) -> Self {
        if self <= other {
            return Self::default();
        }
        let (low_half, borrows) = self.low_half().overflowing_sub(other.low_half());
        let mut digits = SmallVec::<[u64; 32]>::from_slice(self.rest());
        ripple(&mut digits, other.rest(), borrows, u64::borrowing_sub);
        let rest = Rest::new(&digits);
        Self { rest, high: (low_half >> u64::BITS) as u64, low: low_half as u64 }
    }

    #[inline]
    fn rest(&self) -> &[u64] {
        self.rest.as_deref().map_or(&[], |rest| &rest.0)
    }

    #[inline]
    fn low_half(&self) -> u128 {
        u128::from(self.high) << u64::BITS | u128::from(self.low)
    }

    /// A number below this one, which is not 0. Each is exactly as likely as any other.
    pub(crate) fn draw_below(&self, dice: &mut Dice) -> Self {
        let bound = self.words();
        let spare_bits = bound[bound.len() - 1].leading_zeros();
        loop {
            let mut words: Vec<_> = bound.iter().map(|_| dice.roll()).collect();
            words[bound.len() - 1] >>= spare_bits;
            let drawn = Self::from_words(&words);
            if drawn < *self {
                return drawn;
            }
        }
    }

    /// The digits in base 2⁶⁴, lowest first; none for zero.
    pub(crate) fn words(&self) -> Vec<u64> {
        let mut words = Vec::new();
        self.write_words(&mut words);
        words
    }

    /// Appends those digits.
    #[inline]
    pub(crate) fn write_words(&self, words: &mut impl Extend<u64>) {
        match self.to_u64() {
            Some(0) => {}
            Some(number) => words.extend([number]),
            None => {
                words.extend([self.low, self.high]);
                words.extend(self.rest().iter().copied());
            }
        }
    }

    #[inline]
    pub(crate) fn from_words(words: &[u64]) -> Self {
        match *words {
            [] => Self::default(),
            [low] => low.into(),
            [low, high] => Self { rest: None, high, low },
            [low, high, ref rest @ ..] => Self { rest: Rest::new(rest), high, low },
        }
    }

    /// Adds the number with these digits.
    #[inline(always)]
    pub(crate) fn add_words(&mut self, words: &[u64]) {
        match *words {
            [more] if let Some(low) = self.low.checked_add(more) => self.low = low,
            [more] => self.add_long(&[more]),
            _ => self.add_long(words),
        }
    }

    #[inline(never)]
    fn add_long(&mut self, words: &[u64]) {
        let digit = |index| words.get(index).copied().unwrap_or(0);
        let rest = trimmed(words.get(2..).unwrap_or_default());
        let carry = self.add_low_half(digit(0), digit(1));
        if carry || !rest.is_empty() {
            self.add_rest(rest, carry);
        }
    }

    /// Gives the carry.
    #[inline(always)]
    fn add_low_half(&mut self, low: u64, high: u64) -> bool {
        let (low, carry) = self.low.overflowing_add(low);
        let (high, carry) = self.high.carrying_add(high, carry);
        self.low = low;
        self.high = high;
        carry
    }

    /// The last digit of `more` must not be 0.
    #[cold]
    fn add_rest(&mut self, more: &[u64], carry: bool) {
        let Rest(digits) = &mut **self.rest.get_or_insert_default();
        if digits.len() < more.len() {
            digits.resize(more.len(), 0);
        }
        if ripple(digits, more, carry, u64::carrying_add) {
            digits.push(1);
        }
    }
}

impl From<u64> for Count {
    #[inline]
    fn from(low: u64) -> Self {
        Self { rest: None, high: 0, low }
    }
}

impl From<BigUint> for Count {
    fn from(number: BigUint) -> Self {
        Self::from_words(&number.to_u64_digits())
    }
}

impl AddAssign<&Count> for Count {
    #[inline]
    fn add_assign(&mut self, other: &Count) {
        let carry = self.add_low_half(other.low, other.high);
        if carry || other.rest.is_some() {
            self.add_rest(other.rest(), carry);
        }
    }
}

impl<C: Borrow<Count>> Sum<C> for Count {
    fn sum<I: Iterator<Item = C>>(counts: I) -> Self {
        let mut sum = Self::default();
        counts.for_each(|count| sum += count.borrow());
        sum
    }
}

impl PartialEq<u64> for Count {
    #[inline]
    fn eq(&self, other: &u64) -> bool {
        self.to_u64() == Some(*other)
    }
}

impl PartialOrd<u64> for Count {
    #[inline]
    fn partial_cmp(&self, other: &u64) -> Option<Ordering> {
        Some(self.to_u64().map_or(Ordering::Greater, |number| number.cmp(other)))
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_u64() {
            Some(number) => fmt::Display::fmt(&number, f),
            None => fmt::Display::fmt(&self.to_biguint(), f),
        }
    }
}

impl fmt::Debug for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Count {
    type Err = ParseBigIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse::<BigUint>().map(Self::from)
    }
}

impl From<Count> for String {
    fn from(count: Count) -> Self {
        count.to_string()
    }
}

impl TryFrom<String> for Count {
    type Error = ParseBigIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}
