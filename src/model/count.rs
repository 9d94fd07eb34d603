//! Numbers of solutions, exact at any size.

use std::borrow::Borrow;
use std::fmt;
use std::iter::Sum;
use std::ops::AddAssign;
use std::str::FromStr;

use num_bigint::{BigUint, ParseBigIntError};

use super::dice::Dice;

/// A number of solutions. It compares with `u64`, and allocates only once it outgrows one.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "String", try_from = "String")
)]
pub struct Count(Digits);

/// `Big` is always above `u64::MAX`, which makes the derived comparisons right.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Digits {
    Small(u64),
    Big(Box<BigUint>),
}

impl Count {
    /// The number, if it fits.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        match self.0 {
            Digits::Small(number) => Some(number),
            Digits::Big(_) => None,
        }
    }

    /// The number, for arithmetic.
    pub fn to_biguint(&self) -> BigUint {
        match &self.0 {
            Digits::Small(number) => (*number).into(),
            Digits::Big(number) => (**number).clone(),
        }
    }

    #[inline]
    pub(crate) fn saturated(&self) -> u64 {
        self.to_u64().unwrap_or(u64::MAX)
    }

    /// What it exceeds `other` by, or 0.
    #[inline]
    pub(crate) fn saturating_sub(&self, other: &Self) -> Self {
        match (&self.0, &other.0) {
            (Digits::Small(left), Digits::Small(right)) => left.saturating_sub(*right).into(),
            _ if self <= other => Self::default(),
            _ => (self.to_biguint() - other.to_biguint()).into(),
        }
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
    #[inline]
    pub(crate) fn words(&self) -> smallvec::SmallVec<[u64; 2]> {
        match &self.0 {
            Digits::Small(0) => smallvec::SmallVec::new(),
            Digits::Small(number) => smallvec::smallvec![*number],
            Digits::Big(number) => number.iter_u64_digits().collect(),
        }
    }

    #[inline]
    pub(crate) fn from_words(words: &[u64]) -> Self {
        match *words {
            [] => 0.into(),
            [number] => number.into(),
            _ => BigUint::new(
                words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]).collect(),
            )
            .into(),
        }
    }

    #[cold]
    fn add_big(&mut self, other: &Self) {
        match (&mut self.0, &other.0) {
            (Digits::Big(sum), Digits::Big(more)) => **sum += &**more,
            (Digits::Big(sum), Digits::Small(more)) => **sum += *more,
            (Digits::Small(sum), _) => *self = (other.to_biguint() + *sum).into(),
        }
    }
}

impl Default for Count {
    #[inline]
    fn default() -> Self {
        0.into()
    }
}

impl From<u64> for Count {
    #[inline]
    fn from(number: u64) -> Self {
        Self(Digits::Small(number))
    }
}

impl From<BigUint> for Count {
    fn from(number: BigUint) -> Self {
        Self(u64::try_from(&number).map_or_else(|_| Digits::Big(Box::new(number)), Digits::Small))
    }
}

impl AddAssign<&Count> for Count {
    #[inline]
    fn add_assign(&mut self, other: &Count) {
        if let (Digits::Small(sum), Digits::Small(more)) = (&mut self.0, &other.0)
            && let Some(total) = sum.checked_add(*more)
        {
            *sum = total;
        } else {
            self.add_big(other);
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
    fn partial_cmp(&self, other: &u64) -> Option<std::cmp::Ordering> {
        Some(self.to_u64().map_or(std::cmp::Ordering::Greater, |number| number.cmp(other)))
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Digits::Small(number) => fmt::Display::fmt(number, f),
            Digits::Big(number) => fmt::Display::fmt(number, f),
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
