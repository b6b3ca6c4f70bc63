//! Numbers off the heap, and their layout in boxes.
//!
//! Each value has one form: an integer that fits in `i64` is never `Big`, and a rational never
//! has the denominator 1. Equal numbers of one type therefore have equal cells or equal boxes.

use std::sync::Arc;

use dashu_base::Sign;
use dashu_int::{IBig, UBig};
use dashu_ratio::{RBig, Relaxed};

use super::cell::BoxKind;
use super::{Cell, Heap, Terms, Word, raw};

#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    Int(i64),
    Float(f64),
    Big(IBig),
    /// In lowest terms. Making an `RBig` would look for a common factor again, which is slow.
    Rational(Arc<Relaxed>),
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
            Number::Rational(Arc::new(value.relax()))
        }
    }
}

impl Number {
    /// The exact value; infinities and NaN have none.
    pub fn to_rational(&self) -> Option<RBig> {
        match self {
            Number::Int(value) => Some(RBig::from(*value)),
            Number::Float(value) => RBig::try_from(*value).ok(),
            Number::Big(value) => Some(RBig::from(value.clone())),
            Number::Rational(value) => Some((**value).clone().canonicalize()),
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
            Number::Rational(value) => Number::Rational(Arc::new(-&**value)),
        }
    }

    /// Its size in words.
    pub fn digits(&self) -> usize {
        match self {
            Number::Int(_) | Number::Float(_) => 1,
            Number::Big(value) => value.as_sign_words().1.len(),
            Number::Rational(value) => {
                value.numerator().as_sign_words().1.len() + value.denominator().as_words().len()
            }
        }
    }

    /// Reads the content of a box that is not a string.
    pub(super) fn unbox(kind: BoxKind, words: &[Word]) -> Number {
        match kind {
            BoxKind::Float => Number::Float(f64::from_bits(words[0].bits())),
            BoxKind::Rational => {
                let (numerator, rest) = read_integer(words);
                let denominator = read_integer(rest).0.into_parts().1;
                Number::Rational(Arc::new(Relaxed::from_parts(numerator, denominator)))
            }
            _ => read_integer(words).0.into(),
        }
    }
}

/// An integer in a box is a word with its length and sign, then its digits, lowest first.
fn read_integer(words: &[Word]) -> (IBig, &[Word]) {
    let (digits, rest) = words[1..].split_at((words[0].bits() >> 1) as usize);
    let sign = if words[0].bits() & 1 == 1 { Sign::Negative } else { Sign::Positive };
    let digits: Vec<_> = digits.iter().map(|digit| digit.bits() as dashu_int::Word).collect();
    (IBig::from_parts(sign, UBig::from_words(&digits)), rest)
}

impl Heap {
    /// A bit of a big natural number, read where it lies.
    pub fn bit(&self, number: Cell, index: Cell) -> Option<Number> {
        let index = self.resolve(index).as_count()?;
        let words = self.as_box(number).filter(|words| words[0].box_kind() == BoxKind::Big)?;
        let width = dashu_int::Word::BITS as usize;
        let digit = words.get(2 + index / width).map_or(0, |digit| digit.bits());
        (words[1].bits() & 1 == 0).then_some(Number::Int((digit >> (index % width) & 1) as i64))
    }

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
        self.push(raw::cell(value.to_bits()));
        cell
    }

    fn box_integers(&mut self, kind: BoxKind, parts: &[(Sign, &[dashu_int::Word])]) -> Cell {
        let cell = self.open_box(kind, parts.iter().map(|part| (part.1.len() + 1) * 8).sum());
        for (sign, digits) in parts {
            self.push(raw::cell((digits.len() as u64) << 1 | u64::from(*sign == Sign::Negative)));
            #[allow(clippy::useless_conversion, reason = "a digit has 32 bits on some targets")]
            self.cells.extend(digits.iter().map(|&digit| raw::cell(digit.into())));
        }
        cell
    }
}
