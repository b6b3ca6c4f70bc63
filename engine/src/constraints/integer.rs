//! The two kinds of integer that propagators calculate with: `i64` in a search, which has checked that
//! nothing can overflow, and [`Wide`] anywhere else.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};

use dashu_base::{BitTest, DivEuclid, Signed, UnsignedAbs};
use dashu_int::IBig;

use crate::term::{Cell, Heap, Number, Terms};

/// The size of the largest product or power that a constraint may have as a value.
pub const MAX_BITS: usize = 1 << 24;

pub trait Integer:
    Copy
    + Ord
    + Send
    + Sync
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Neg<Output = Self>
    + 'static
{
    /// Whether every domain is finite and fits in a cell.
    const IS_SMALL: bool;
    const ZERO: Self;
    const ONE: Self;
    /// Beyond every value.
    const INFINITY: Self;

    fn of(value: i64) -> Self;
    fn from_wide(value: Wide) -> Option<Self>;
    fn wide(self) -> Wide;
    /// Meaningful only for a value that fits in a cell.
    fn as_i64(self) -> i64;
    fn is_finite(self) -> bool;
    /// A product that may be beyond every value.
    fn times(self, other: Self) -> Self;
    /// The divisor is not zero. An infinite one acts as any that is larger than the dividend.
    fn floor_div(self, divisor: Self) -> Self;

    fn ceil_div(self, divisor: Self) -> Self {
        -(-self).floor_div(divisor)
    }

    fn modulo(self, divisor: Self) -> Self {
        self - self.floor_div(divisor) * divisor
    }

    fn magnitude(self) -> Self {
        if self < Self::ZERO { -self } else { self }
    }

    /// Of a finite value.
    fn big(self) -> IBig {
        self.wide().with_big(IBig::clone)
    }

    /// The length of a finite value's magnitude.
    fn bits(self) -> usize {
        self.wide().with_big(|value| value.unsigned_abs().bit_len())
    }
}

impl Integer for i64 {
    const IS_SMALL: bool = true;
    const ZERO: i64 = 0;
    const ONE: i64 = 1;
    const INFINITY: i64 = 1 << 61;

    fn of(value: i64) -> i64 {
        value
    }

    fn from_wide(value: Wide) -> Option<i64> {
        value.is_small().then_some(value.0)
    }

    fn wide(self) -> Wide {
        Wide::of(self)
    }

    fn as_i64(self) -> i64 {
        self
    }

    fn is_finite(self) -> bool {
        self.abs() < i64::INFINITY
    }

    fn times(self, other: i64) -> i64 {
        self.saturating_mul(other).clamp(-i64::INFINITY, i64::INFINITY)
    }

    #[inline]
    fn floor_div(self, divisor: i64) -> i64 {
        match divisor {
            1 => self,
            0.. => self.div_euclid(divisor),
            _ => (-self).div_euclid(-divisor),
        }
    }

    fn big(self) -> IBig {
        self.into()
    }

    fn bits(self) -> usize {
        self.unsigned_abs().bit_len()
    }
}

/// Any integer, or an infinity. So that it can be `Copy`, a big one is a place in its thread's table,
/// and lasts until the next [`Wide::forget_all`].
#[derive(Clone, Copy)]
pub struct Wide(i64);

/// The first place in the table.
const BIG: i64 = 1 << 62;

#[derive(Default)]
struct BigTable {
    values: Vec<IBig>,
    bytes: usize,
}

thread_local! {
    static TABLE: RefCell<BigTable> = RefCell::default();
}

impl Wide {
    #[inline]
    pub fn forget_all() {
        TABLE.with_borrow_mut(|table| {
            if table.bytes > 0 {
                *table = BigTable::default();
            }
        });
    }

    /// What the table holds. It is all there could be if a product has been too large.
    pub fn bytes() -> usize {
        TABLE.with_borrow(|table| table.bytes)
    }

    /// An integer, or an infinite float.
    #[inline]
    pub fn read(heap: &Heap, term: Cell) -> Option<Wide> {
        if let Some(value) = term.as_int() {
            return Some(Wide(value));
        }
        match heap.as_number(term)? {
            Number::Int(value) => Some(Wide::of(value)),
            Number::Big(value) => Some(value.into()),
            Number::Float(end) if end.is_infinite() => Some(Wide(i64::MAX * end.signum() as i64)),
            _ => None,
        }
    }

    #[inline]
    pub fn write(self, heap: &mut Heap) -> Cell {
        match self.0 {
            value if self.is_small() => Cell::int(value),
            _ if self.is_finite() => heap.number(&self.big().into()),
            end => heap.float(end as f64 * f64::INFINITY),
        }
    }

    #[inline]
    fn is_small(self) -> bool {
        (Cell::MIN_INT..=Cell::MAX_INT).contains(&self.0)
    }

    #[inline]
    fn is_big(self) -> bool {
        (BIG..i64::MAX).contains(&self.0)
    }

    fn with_big<T>(self, read: impl FnOnce(&IBig) -> T) -> T {
        match self.is_big() {
            true => TABLE.with_borrow(|table| read(&table.values[(self.0 - BIG) as usize])),
            false => read(&self.0.into()),
        }
    }

    #[cold]
    fn combine(self, other: Wide, operation: fn(&IBig, &IBig) -> IBig) -> Wide {
        self.with_big(|left| other.with_big(|right| operation(left, right))).into()
    }

    /// The infinity that has the sign of a product.
    fn endless_product(self, other: Wide) -> Wide {
        if (self < Wide::ZERO) == (other < Wide::ZERO) { Wide::INFINITY } else { -Wide::INFINITY }
    }
}

impl From<IBig> for Wide {
    fn from(value: IBig) -> Wide {
        let small = i64::try_from(&value).ok().map(Wide).filter(|wide| wide.is_small());
        small.unwrap_or_else(|| {
            TABLE.with_borrow_mut(|table| {
                table.bytes = table.bytes.saturating_add(32 + value.bit_len() / 8);
                table.values.push(value);
                Wide(BIG + table.values.len() as i64 - 1)
            })
        })
    }
}

impl Ord for Wide {
    #[inline]
    fn cmp(&self, other: &Wide) -> Ordering {
        #[cold]
        fn compare_big(left: Wide, right: Wide) -> Ordering {
            match left.is_finite() && right.is_finite() {
                true => left.with_big(|left| right.with_big(|right| left.cmp(right))),
                false => left.0.cmp(&right.0),
            }
        }
        if self.is_big() || other.is_big() {
            compare_big(*self, *other)
        } else {
            self.0.cmp(&other.0)
        }
    }
}

impl PartialOrd for Wide {
    #[inline]
    fn partial_cmp(&self, other: &Wide) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Wide {
    #[inline]
    fn eq(&self, other: &Wide) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Wide {}

impl Add for Wide {
    type Output = Wide;

    /// No caller adds opposite infinities.
    #[inline]
    fn add(self, other: Wide) -> Wide {
        match () {
            _ if self.is_small() && other.is_small() => Wide::of(self.0 + other.0),
            _ if !self.is_finite() => self,
            _ if !other.is_finite() => other,
            _ => self.combine(other, |left, right| left + right),
        }
    }
}

impl Neg for Wide {
    type Output = Wide;

    #[inline]
    fn neg(self) -> Wide {
        match self.is_big() || self.0 == Cell::MIN_INT {
            true => self.combine(self, |value, _| -value),
            false => Wide(-self.0),
        }
    }
}

impl Sub for Wide {
    type Output = Wide;

    #[inline]
    fn sub(self, other: Wide) -> Wide {
        self + -other
    }
}

impl Mul for Wide {
    type Output = Wide;

    #[inline]
    fn mul(self, other: Wide) -> Wide {
        #[cold]
        fn large(left: Wide, right: Wide) -> Wide {
            if left.0 == 0 || right.0 == 0 {
                return Wide::ZERO;
            } else if left.is_finite() && right.is_finite() {
                if left.bits() + right.bits() <= MAX_BITS {
                    return left.combine(right, |left, right| left * right);
                }
                TABLE.with_borrow_mut(|table| table.bytes = usize::MAX);
            }
            left.endless_product(right)
        }
        let product = self.0.checked_mul(other.0).filter(|_| self.is_small() && other.is_small());
        product.map_or_else(|| large(self, other), Wide::of)
    }
}

impl Integer for Wide {
    const IS_SMALL: bool = false;
    const ZERO: Wide = Wide(0);
    const ONE: Wide = Wide(1);
    const INFINITY: Wide = Wide(i64::MAX);

    #[inline]
    fn of(value: i64) -> Wide {
        if Wide(value).is_small() { Wide(value) } else { IBig::from(value).into() }
    }

    fn from_wide(value: Wide) -> Option<Wide> {
        Some(value)
    }

    fn wide(self) -> Wide {
        self
    }

    fn as_i64(self) -> i64 {
        self.0
    }

    #[inline]
    fn is_finite(self) -> bool {
        self.0.abs() != i64::MAX
    }

    fn times(self, other: Wide) -> Wide {
        self * other
    }

    fn floor_div(self, divisor: Wide) -> Wide {
        match () {
            _ if self.is_small() && divisor.is_small() => Wide::of(self.0.floor_div(divisor.0)),
            _ if !self.is_finite() => self.endless_product(divisor),
            _ if !divisor.is_finite() => {
                Wide(-i64::from(self.0 != 0 && self.endless_product(divisor) < Wide::ZERO))
            }
            _ => self.combine(divisor, |x, y| match y.is_negative() {
                true => (-x).div_euclid(-y),
                false => x.div_euclid(y),
            }),
        }
    }
}
