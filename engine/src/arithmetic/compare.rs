//! Comparing numbers of any types.

use std::cmp::Ordering;
use std::sync::Arc;

use dashu_int::IBig;
use dashu_ratio::Relaxed;

use crate::limits::detach::detached_or_empty;
use crate::term::Number::{self, Big, Float, Int, Rational};

/// Comparing fractions of more words than this takes milliseconds.
const LONG_FRACTION: usize = 1 << 11;

/// Beside a float, any number is rounded to one, as the standard asks. NaN is unordered.
#[inline]
pub fn compare(left: &Number, right: &Number) -> Option<Ordering> {
    if (matches!(left, Float(_)) || matches!(right, Float(_)))
        && let (Ok(left), Ok(right)) = (left.to_float(), right.to_float())
    {
        return left.partial_cmp(&right);
    }
    left.compare(right)
}

impl Number {
    /// Compares exact values, whatever the types. NaN is unordered.
    pub fn compare(&self, other: &Number) -> Option<Ordering> {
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
                let both = Arc::new((self.fraction()?, other.fraction()?));
                detached_or_empty(move || Some(both.0.cmp(&both.1)))
            }
            _ => Some(self.fraction()?.cmp(&other.fraction()?)),
        }
    }

    fn fraction(&self) -> Option<Relaxed> {
        match self {
            Rational(value) => Some((**value).clone()),
            _ => self.to_rational().map(|value| value.relax()),
        }
    }
}
