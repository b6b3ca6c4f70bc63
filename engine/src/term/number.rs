//! Numbers off the heap, and their layout in boxes.
//!
//! Each value has one form: an integer that fits in `i64` is never `Big`, and a rational never
//! has the denominator 1. Equal numbers of one type therefore have equal cells or equal boxes.

use std::cmp::Ordering;
use std::sync::Arc;

use dashu_base::Sign;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::cell::BoxKind;
use super::pace::{self, Paced};
use super::{Cell, Heap};
use crate::limits::{detach, watch};

/// Copying more digits than this, of a word each, takes milliseconds.
const HUGE_DIGITS: usize = 1 << 20;
/// So does reducing a fraction of more digits than this, or comparing it with another.
const LONG_FRACTION: usize = 1 << 11;

#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    Int(i64),
    Float(f64),
    Big(IBig),
    Rational(Arc<RBig>),
}

impl From<IBig> for Number {
    fn from(value: IBig) -> Number {
        i64::try_from(&value).map_or(Number::Big(value), Number::Int)
    }
}

impl From<RBig> for Number {
    fn from(value: RBig) -> Number {
        if value.denominator().is_one() {
            value.into_parts().0.into()
        } else {
            Number::Rational(Arc::new(value))
        }
    }
}

impl Number {
    /// A clone that a stop may end.
    pub fn copy(&self) -> Number {
        match self {
            Number::Big(value) => {
                let (sign, digits) = value.as_sign_words();
                from_digits(sign, digits.iter().copied()).into()
            }
            _ => self.clone(),
        }
    }

    /// The exact value; infinities and NaN have none.
    pub fn to_rational(&self) -> Option<RBig> {
        match self {
            Number::Int(value) => Some(RBig::from(*value)),
            Number::Float(value) => RBig::try_from(*value).ok(),
            Number::Big(value) => Some(RBig::from(value.clone())),
            Number::Rational(value) => Some((**value).clone()),
        }
    }

    /// Whether the number is written with a minus sign, as `-0.0` is.
    pub fn is_negative(&self) -> bool {
        match self {
            Number::Int(value) => *value < 0,
            Number::Float(value) => value.is_sign_negative() && !value.is_nan(),
            Number::Big(value) => value.sign() == Sign::Negative,
            Number::Rational(value) => value.sign() == Sign::Negative,
        }
    }

    pub fn negated(&self) -> Number {
        match self {
            Number::Int(i64::MIN) => (-IBig::from(i64::MIN)).into(),
            Number::Int(value) => Number::Int(-value),
            Number::Float(value) => Number::Float(-value),
            Number::Big(value) => (-value).into(),
            Number::Rational(value) => (-&**value).into(),
        }
    }

    /// Compares exact values, whatever the types. NaN is unordered.
    pub fn compare(&self, other: &Number) -> Option<Ordering> {
        use Number::{Big, Float, Int};
        let is_exact_as_float = |value: &i64| value.unsigned_abs() < 1 << 53;
        match (self, other) {
            (Int(a), Int(b)) => Some(a.cmp(b)),
            (Float(a), Float(b)) => a.partial_cmp(b),
            (Big(a), Big(b)) => Some(a.cmp(b)),
            (Big(a), Int(_)) => Some(a.cmp(&IBig::ZERO)),
            (Int(_), Big(b)) => Some(IBig::ZERO.cmp(b)),
            (Int(a), Float(b)) if is_exact_as_float(a) => (*a as f64).partial_cmp(b),
            (Float(a), Int(b)) if is_exact_as_float(b) => a.partial_cmp(&(*b as f64)),
            (Float(a), _) if !a.is_finite() => a.partial_cmp(&0.0),
            (_, Float(b)) if !b.is_finite() => 0.0.partial_cmp(b),
            _ if self.digits() + other.digits() > LONG_FRACTION => {
                let both = Arc::new((self.copy(), other.copy()));
                detach::detached_or_finished(move || both.0.compare_as_fractions(&both.1))
            }
            _ => self.compare_as_fractions(other),
        }
    }

    fn compare_as_fractions(&self, other: &Number) -> Option<Ordering> {
        Some(self.to_rational()?.cmp(&other.to_rational()?))
    }

    fn digits(&self) -> usize {
        match self {
            Number::Int(_) | Number::Float(_) => 1,
            Number::Big(value) => value.as_sign_words().1.len(),
            Number::Rational(value) => {
                value.numerator().as_sign_words().1.len() + value.denominator().as_words().len()
            }
        }
    }

    /// Reads the content of a box that is not a string.
    pub(super) fn unbox(kind: BoxKind, words: &[Cell]) -> Number {
        match kind {
            BoxKind::Float => Number::Float(f64::from_bits(words[0].0)),
            BoxKind::Rational => {
                let (numerator, rest) = read_integer(words);
                let denominator = read_integer(rest).0.into_parts().1;
                // The parts have no common factor, but dashu cannot be told so and looks for one.
                if words.len() > 16 {
                    watch::checkpoint();
                }
                Number::Rational(Arc::new(if words.len() > LONG_FRACTION {
                    let parts = Arc::new((numerator, denominator));
                    let reduce = move || RBig::from_parts(parts.0.clone(), parts.1.clone());
                    detach::detached_or_finished(reduce)
                } else {
                    RBig::from_parts(numerator, denominator)
                }))
            }
            _ => read_integer(words).0.into(),
        }
    }
}

/// An integer in a box is a word with its length and sign, then its digits, lowest first.
fn read_integer(words: &[Cell]) -> (IBig, &[Cell]) {
    let (digits, rest) = words[1..].split_at((words[0].0 >> 1) as usize);
    let sign = if words[0].0 & 1 == 1 { Sign::Negative } else { Sign::Positive };
    (from_digits(sign, digits.iter().map(|digit| digit.0 as dashu_int::Word)), rest)
}

/// A stop may end this, however many digits there are.
fn from_digits(sign: Sign, digits: impl Iterator<Item = dashu_int::Word>) -> IBig {
    let digits: Vec<_> = digits.paced().collect();
    if digits.len() < HUGE_DIGITS {
        return IBig::from_parts(sign, UBig::from_words(&digits));
    }
    let digits = Arc::new(digits);
    detach::detached_or_finished(move || IBig::from_parts(sign, UBig::from_words(&digits)))
}

impl Heap {
    #[inline]
    pub fn number(&mut self, number: &Number) -> Cell {
        match number {
            Number::Int(value) => self.integer(*value),
            Number::Float(value) => self.float(*value),
            Number::Big(value) => self.box_integers(BoxKind::Big, &[value.as_sign_words()]),
            Number::Rational(value) => {
                let denominator = (Sign::Positive, value.denominator().as_words());
                self.box_integers(
                    BoxKind::Rational,
                    &[value.numerator().as_sign_words(), denominator],
                )
            }
        }
    }

    #[inline]
    pub fn integer(&mut self, value: i64) -> Cell {
        Cell::try_int(value).unwrap_or_else(|| self.number(&Number::Big(value.into())))
    }

    #[inline]
    pub fn float(&mut self, value: f64) -> Cell {
        let cell = self.open_box(BoxKind::Float, 8);
        self.push(Cell(value.to_bits()));
        cell
    }

    fn box_integers(&mut self, kind: BoxKind, parts: &[(Sign, &[dashu_int::Word])]) -> Cell {
        let cell = self.open_box(kind, parts.iter().map(|part| (part.1.len() + 1) * 8).sum());
        for (sign, digits) in parts {
            self.push(Cell((digits.len() as u64) << 1 | u64::from(*sign == Sign::Negative)));
            #[allow(clippy::useless_conversion, reason = "a digit has 32 bits on some targets")]
            pace::chunks(digits)
                .for_each(|chunk| self.cells.extend(chunk.iter().map(|&digit| Cell(digit.into()))));
        }
        cell
    }
}
