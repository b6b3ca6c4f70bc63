//! Chooses each operation by the types of its arguments, and does the exact ones.
//!
//! Machine integers are tried first; one that overflows is done again with big integers.

use std::borrow::Cow;
use std::cmp::Ordering;

use dashu_base::{Abs, BitTest, DivRem, Gcd, Sign, Signed, UnsignedAbs};
use dashu_int::{IBig, UBig, Word, fast_div::ConstDivisor};
use dashu_ratio::{RBig, Relaxed};

use super::{Arithmetic, Function};
use crate::limits::detach::MAX_BITS;
use crate::term::Number::{self, Big, Float, Int, Rational};
use crate::term::{Fault, Result, fault::Part};

fn integer(number: &Number) -> Result<Cow<'_, IBig>> {
    match number {
        Int(value) => Ok(Cow::Owned(IBig::from(*value))),
        Big(value) => Ok(Cow::Borrowed(value)),
        _ => Err(Fault::type_error("integer", number.clone())),
    }
}

fn natural(number: &Number) -> Result<UBig> {
    let negative = |_| Fault::domain("not_less_than_zero", number.clone());
    UBig::try_from(integer(number)?.into_owned()).map_err(negative)
}

fn positive(number: &Number) -> Result<UBig> {
    let value = UBig::try_from(integer(number)?.into_owned()).ok().filter(|n| !n.is_zero());
    value.ok_or_else(|| Fault::domain("not_less_than_one", number.clone()))
}

/// The exact value of any finite number.
fn exact(number: &Number) -> Result<RBig> {
    number.to_rational().ok_or_else(|| Fault::evaluation("undefined"))
}

/// The numerator and the denominator.
fn fraction(number: &Number) -> Result<(IBig, IBig)> {
    match number {
        Float(_) => Err(Fault::type_error("rational", number.clone())),
        Rational(value) => Ok((value.numerator().clone(), value.denominator().clone().into())),
        _ => Ok((integer(number)?.into_owned(), IBig::ONE)),
    }
}

/// The remainder of the magnitude. It divides once for 32 digits, where the crate does for each.
fn small_remainder(number: &IBig, divisor: u32) -> u128 {
    let (divisor, digits) = (u128::from(divisor), number.as_sign_words().1);
    let mut powers = [1; 33];
    for at in 1..=digits.len().min(32) {
        powers[at] = ((u128::from(powers[at - 1]) << Word::BITS) % divisor) as u32;
    }
    digits.chunks(32).rev().fold(0, |above, chunk| {
        let terms =
            chunk.iter().zip(powers).map(|(&digit, power)| u128::from(digit) * u128::from(power));
        (above * u128::from(powers[32]) + terms.sum::<u128>()) % divisor
    })
}

/// The quotient of a long number by one digit, if nothing remains. Multiplying by the divisor's
/// inverse, from the lowest digit up, is much quicker than dividing.
fn exact_quotient(number: &IBig, divisor: &IBig) -> Option<IBig> {
    let (divisor, (sign, digits)) = (Word::try_from(divisor).ok()?, number.as_sign_words());
    let twos = divisor.trailing_zeros() as usize;
    if digits.len() < 8 || divisor == 0 || twos > number.trailing_zeros()? {
        return None;
    }
    let odd = divisor >> twos;
    let inverse =
        (0..5).fold(odd, |x, _| x.wrapping_mul(Word::wrapping_sub(2, odd.wrapping_mul(x))));
    let mut borrow = 0;
    let next = |digit: &Word| {
        let (rest, is_short) = digit.overflowing_sub(borrow);
        let digit = rest.wrapping_mul(inverse);
        borrow =
            ((u128::from(digit) * u128::from(odd)) >> Word::BITS) as Word + Word::from(is_short);
        digit
    };
    let digits: Vec<Word> = digits.iter().map(next).collect();
    (borrow == 0).then(|| IBig::from_parts(sign, UBig::from_words(&digits) >> twos))
}

/// Operands in lowest terms need only common divisors of their parts, which are quick to find if
/// one operand is small (Knuth, 4.5.1).
fn fractions(function: Function, (a, b): (IBig, IBig), (c, d): (IBig, IBig)) -> Result<Number> {
    let gcd = |x: &IBig, y: &IBig| match u32::try_from(y) {
        Ok(small @ 1..) => IBig::from(IBig::from(small_remainder(x, small)).gcd(y)),
        _ => IBig::from(x.gcd(y)),
    };
    let over = |x: IBig, y: &IBig| {
        if y.is_one() { x } else { exact_quotient(&x, y).unwrap_or_else(|| x / y) }
    };
    let (above, below) = match function {
        Function::Subtract => return fractions(Function::Add, (a, b), (-c, d)),
        Function::Add => {
            let (part, common) = exact_quotient(&b, &d).map_or_else(
                || {
                    let common = gcd(&b, &d);
                    (over(b.clone(), &common), common)
                },
                |quotient| (quotient, d.clone()),
            );
            let factor = &d / &common;
            let sum = a * &factor + c * &part;
            match gcd(&sum, &common) {
                common if common.is_one() => (sum, b * factor),
                common => (over(sum, &common), part * (d / common)),
            }
        }
        Function::Multiply => {
            let (first, second) = (gcd(&a, &d), gcd(&c, &b));
            (over(a, &first) * over(c, &second), over(b, &second) * over(d, &first))
        }
        _ if c.is_zero() => return Err(zero_divisor()),
        _ => return fractions(Function::Multiply, (a, b), (d * c.signum(), c.abs())),
    };
    if below.is_one() {
        return Ok(whole(above));
    }
    Ok(Rational(Relaxed::from_parts(above, below.unsigned_abs()).into()))
}

fn bits(number: &Number) -> usize {
    match number {
        Int(value) => value.unsigned_abs().bit_len(),
        Float(_) => 64,
        Big(value) => value.bit_len(),
        Rational(value) => value.numerator().bit_len() + value.denominator().bit_len(),
    }
}

/// Whether an operation may take more than a few milliseconds.
#[inline]
pub(super) fn is_slow(function: Function, arguments: &[Number]) -> bool {
    use Function::{Add, And, FloatPower, Max, Min, Or, Power, Subtract, Xor};
    const SLOW_BITS: usize = 1 << 18;
    let is_quadratic = |x, y| bits(x).saturating_mul(bits(y)) / SLOW_BITS > SLOW_BITS;
    let is_power = matches!(function, Power | FloatPower);
    match arguments {
        [x @ Number::Big(_), ..] | [_, x @ Number::Big(_)] if bits(x) > SLOW_BITS << 9 => true,
        [_, Int(distance)] if is_far_shift(function, *distance) => true,
        [base, Int(exponent)] if is_power => {
            (bits(base) as u64).saturating_mul(exponent.unsigned_abs()) > 4 * SLOW_BITS as u64
        }
        [base, Rational(_)] if is_power => bits(base) > 1,
        _ if arguments.iter().any(|x| matches!(x, Rational(_)) && is_quadratic(x, x)) => true,
        [x, y] => {
            !matches!(function, Add | Subtract | And | Or | Xor | Min | Max) && is_quadratic(x, y)
        }
        _ => false,
    }
}

/// Whether the time that an operation takes is too short to ask about.
#[inline]
pub(super) fn is_instant(function: Function, arguments: &[Number]) -> bool {
    match arguments {
        [] | [Int(_) | Float(_)] | [Float(_), Int(_) | Float(_)] | [Int(_), Float(_)] => true,
        [Int(_), Int(distance)] if is_far_shift(function, *distance) => false,
        [Int(_), Int(_)] => !matches!(function, Function::Power | Function::FloatPower),
        _ => false,
    }
}

#[inline]
fn is_far_shift(function: Function, distance: i64) -> bool {
    const FAR: i64 = 1 << 27;
    function == Function::ShiftLeft && distance > FAR
        || function == Function::ShiftRight && distance < -FAR
}

fn zero_divisor() -> Fault {
    Fault::evaluation("zero_divisor")
}

fn whole(value: impl Into<IBig>) -> Number {
    value.into().into()
}

/// The result for machine integers, if there is one and it is one.
#[inline]
fn small(function: Function, a: i64, b: i64) -> Option<i64> {
    use Function::*;
    let is_rounded_up = |remainder: i64| remainder != 0 && (remainder < 0) != (b < 0);
    match function {
        Add => a.checked_add(b),
        Subtract => a.checked_sub(b),
        Multiply => a.checked_mul(b),
        Quotient => a.checked_div(b),
        Rem => a.checked_rem(b),
        Mod => a.checked_rem(b).map(|r| if is_rounded_up(r) { r + b } else { r }),
        Div => a.checked_rem(b).map(|r| a / b - i64::from(is_rounded_up(r))),
        Min => Some(a.min(b)),
        Max => Some(a.max(b)),
        And => Some(a & b),
        Or => Some(a | b),
        Xor => Some(a ^ b),
        ShiftRight if b >= 0 => Some(a >> b.min(63)),
        ShiftLeft if (0..63).contains(&b) => a.checked_mul(1 << b),
        Power => a.checked_pow(u32::try_from(b).ok()?),
        _ => None,
    }
}

impl Arithmetic {
    /// Squares and multiplies, so that no step is larger than two of the modulus or cannot be stopped.
    pub(super) fn modular_power(
        &mut self,
        base: &Number,
        exponent: &Number,
        modulus: &Number,
    ) -> Result<Number> {
        let (value, count, divisor) = (natural(base)?, natural(exponent)?, positive(modulus)?);
        if divisor.is_one() {
            return Ok(Int(0));
        } else if bits(modulus).saturating_mul(bits(exponent).max(bits(base))) <= 1 << 22 {
            return Ok(whole(ConstDivisor::new(divisor).reduce(value).pow(&count).residue()));
        }
        let base = self.apply(Function::Mod, &[base.clone(), modulus.clone()])?;
        let mut times = |left: Number, right: Number| {
            let product = self.apply(Function::Multiply, &[left, right])?;
            self.apply(Function::Mod, &[product, modulus.clone()])
        };
        (0..count.bit_len()).rev().try_fold(Int(1), |power, bit| {
            crate::limits::checkpoint::check()?;
            let square = times(power.clone(), power)?;
            if count.bit(bit) { times(square, base.clone()) } else { Ok(square) }
        })
    }

    /// An operation needs room for its result, for scratch space, and for a copy on the heap.
    pub fn reserve(&self, bits: usize) -> Result<()> {
        if bits > MAX_BITS && cfg!(target_family = "wasm") {
            return Err(Fault::error("resource_error", vec![Part::Atom("number_space")])
                .because("in WebAssembly, arithmetic takes about 600,000 digits at most"));
        }
        if bits / 2 <= self.max_bytes.max(4096) { Ok(()) } else { Err(Fault::out_of_memory()) }
    }

    pub(super) fn unary(&mut self, function: Function, x: &Number) -> Result<Number> {
        use Function as F;
        Ok(match (function, x) {
            (F::Negate, _) => x.negated(),
            (F::Abs, _) if x.is_negative() => x.negated(),
            (F::Abs | F::Identity | F::Eval, _) => x.clone(),
            (F::Sign, Float(value)) if *value == 0.0 => x.clone(),
            (F::Sign, Float(value)) => Float(value.signum()),
            (F::Sign, _) => Int(x.compare(&Int(0)).map_or(0, |order| order as i64)),
            (F::Succ, _) => whole(&*integer(x)? + 1),
            (F::Not, _) => whole(!&*integer(x)?),
            (F::Msb, _) => whole(positive(x)?.bit_len() - 1),
            (F::Lsb, _) => whole(positive(x)?.trailing_zeros().unwrap_or(0)),
            (F::Popcount, _) => whole(natural(x)?.count_ones()),
            (F::Random, Int(bound @ 1..)) => Int(self.random.below(*bound as u64) as i64),
            (F::Random, _) => whole(self.random.below_big(&positive(x)?)),
            (F::Rational, _) => exact(x)?.into(),
            (F::Rationalize, Float(value)) if value.fract() != 0.0 => {
                RBig::simplest_from_f64(*value).map_or_else(|| exact(x), Ok)?.into()
            }
            (F::Rationalize, _) => exact(x)?.into(),
            (F::Numerator, _) => whole(fraction(x)?.0),
            (F::Denominator, _) => whole(fraction(x)?.1),
            (F::IntegerPart, Float(value)) => Float(value.trunc()),
            (F::FractionalPart, Float(value)) => Float(libm::modf(*value).0),
            (
                F::IntegerPart | F::FractionalPart | F::Truncate | F::Round | F::Ceiling | F::Floor,
                Int(_) | Big(_),
            ) if self.iso => {
                return Err(Fault::type_error("float", x.clone()));
            }
            (F::FractionalPart, _) => exact(x)?.fract().into(),
            (F::Truncate | F::Trunc | F::IntegerPart, _) => rounded(x, f64::trunc, RBig::trunc)?,
            // The standard rounds halves up, and SWI-Prolog away from zero.
            (F::Round, Float(value)) if self.iso && value.fract() == -0.5 => {
                rounded(x, f64::ceil, RBig::ceil)?
            }
            (F::Round | F::Integer, _) => rounded(x, f64::round, RBig::round)?,
            (F::Ceiling | F::Ceil, _) => rounded(x, f64::ceil, RBig::ceil)?,
            (F::Floor, _) => rounded(x, f64::floor, RBig::floor)?,
            _ => return self.float_unary(function, x),
        })
    }

    #[inline]
    pub(super) fn binary(&mut self, function: Function, x: &Number, y: &Number) -> Result<Number> {
        if let (Int(a), Int(b)) = (x, y)
            && let Some(result) = small(function, *a, *b)
        {
            return Ok(Int(result));
        }
        self.general(function, x, y)
    }

    fn general(&mut self, function: Function, x: &Number, y: &Number) -> Result<Number> {
        use Function::*;
        let is_float = |number: &Number| matches!(number, Number::Float(_));
        let is_integer = |number: &Number| matches!(number, Int(_) | Big(_));
        match function {
            Min | Max => Ok(extreme(function == Max, x, y).clone()),
            CopySign if !is_float(x) => {
                Ok(if x.is_negative() == y.is_negative() { x.clone() } else { x.negated() })
            }
            Atan2 | AtanOfTwo | LogBase | CopySign | NextToward => {
                self.float_binary(function, x, y)
            }
            Add | Subtract | Multiply | Divide | Power | FloatPower
                if is_float(x) || is_float(y) =>
            {
                self.float_binary(function, x, y)
            }
            FloatPower if self.iso => self.float_binary(function, x, y),
            Power | FloatPower => self.power(x, y),
            Divide if is_integer(x) && is_integer(y) => self.divide(x, y),
            Add | Subtract | Multiply if is_integer(x) && is_integer(y) => {
                self.integers(function, x, y)
            }
            Add | Subtract | Multiply | Divide | Rdiv => {
                self.reserve(bits(x) + bits(y))?;
                fractions(function, fraction(x)?, fraction(y)?)
            }
            _ => self.integers(function, x, y),
        }
    }

    fn integers(&self, function: Function, x: &Number, y: &Number) -> Result<Number> {
        use Function::*;
        let (a, b) = (&*integer(x)?, &*integer(y)?);
        self.reserve(bits(x) + bits(y))?;
        Ok(whole(match function {
            Add => a + b,
            Subtract => a - b,
            Multiply => a * b,
            Quotient | Rem | Div | Mod if b.is_zero() => return Err(zero_divisor()),
            Quotient => a / b,
            Rem => a % b,
            Div | Mod => {
                let (mut quotient, mut remainder) = a.div_rem(b);
                if !remainder.is_zero() && remainder.sign() != b.sign() {
                    quotient -= 1;
                    remainder += b;
                }
                if function == Div { quotient } else { remainder }
            }
            Gcd | Lcm if a.is_zero() && b.is_zero() => IBig::ZERO,
            Gcd => a.gcd(b).into(),
            Lcm => (a / a.gcd(b) * b).abs(),
            And => a & b,
            Or => a | b,
            Xor => a ^ b,
            GetBit => {
                let (value, index) = (natural(x)?, natural(y)?);
                usize::try_from(index).is_ok_and(|index| value.bit(index)).into()
            }
            _ => {
                let distance = usize::try_from(b.unsigned_abs()).unwrap_or(usize::MAX);
                if a.is_zero() || (function == ShiftLeft) == b.is_negative() {
                    a >> distance.min(bits(x) + 1)
                } else {
                    self.reserve(distance.saturating_add(bits(x)))?;
                    a << distance
                }
            }
        }))
    }

    /// `/` on integers.
    fn divide(&self, x: &Number, y: &Number) -> Result<Number> {
        let quotient = match (x, y) {
            (_, Int(0)) => return Err(zero_divisor()),
            (Int(a), Int(b)) if !self.iso && a.checked_rem(*b) == Some(0) => return Ok(Int(a / b)),
            (Int(a), Int(b)) if bits(x).max(bits(y)) <= 53 && !self.prefer_rationals => {
                return Ok(Float(*a as f64 / *b as f64));
            }
            _ => Number::from(exact(x)? / exact(y)?),
        };
        let is_exact = self.prefer_rationals || !matches!(quotient, Rational(_));
        if is_exact && !self.iso { Ok(quotient) } else { quotient.to_float().map(Float) }
    }

    /// `^` on integers and rationals.
    fn power(&self, base: &Number, exponent: &Number) -> Result<Number> {
        if let Rational(fraction) = exponent {
            return match exact_root(&exact(base)?, fraction.denominator()) {
                Some(root) => self.power(&root.into(), &whole(fraction.numerator().clone())),
                None => self.float_binary(Function::Power, base, exponent),
            };
        }
        let count = integer(exponent)?.into_owned().unsigned_abs();
        let inverted = exponent.is_negative();
        match base {
            _ if count.is_zero() => return Ok(Int(1)),
            Int(0) if inverted => return Err(zero_divisor()),
            Int(-1) if !count.bit(0) => return Ok(Int(1)),
            Int(-1..=1) => return Ok(base.clone()),
            Int(_) | Big(_) if inverted && self.iso => {
                return Err(Fault::type_error("float", base.clone()));
            }
            Int(_) | Big(_) if inverted && !self.prefer_rationals => {
                return self.float_binary(Function::Power, base, exponent);
            }
            _ => {}
        }
        let count = usize::try_from(count).unwrap_or(usize::MAX);
        self.reserve(count.saturating_mul(bits(base)))?;
        if let (Ok(value), false) = (integer(base), inverted) {
            return Ok(whole(value.pow(count)));
        }
        let raised = exact(base)?.pow(isize::try_from(count).map_err(|_| Fault::out_of_memory())?);
        Ok(if inverted { RBig::ONE / raised } else { raised }.into())
    }
}

fn exact_root(value: &RBig, degree: &UBig) -> Option<RBig> {
    let degree = usize::try_from(degree).ok()?;
    let root = |whole: &UBig| {
        if whole.bit_len() <= degree {
            return (whole.bit_len() <= 1).then(|| whole.clone());
        }
        Some(whole.nth_root(degree)).filter(|root| root.pow(degree) == *whole)
    };
    let (sign, magnitude) = value.numerator().clone().into_parts();
    if sign == Sign::Negative && degree % 2 == 0 {
        return None;
    }
    Some(RBig::from_parts(IBig::from_parts(sign, root(&magnitude)?), root(value.denominator())?))
}

fn rounded(x: &Number, float: fn(f64) -> f64, fraction: fn(&RBig) -> IBig) -> Result<Number> {
    Ok(match x {
        Float(value) if value.abs() < 9e18 => Int(float(*value) as i64),
        Float(_) | Rational(_) => fraction(&exact(x)?).into(),
        _ => x.clone(),
    })
}

/// Of two equal numbers a float wins, and NaN loses to all.
fn extreme<'a>(greatest: bool, x: &'a Number, y: &'a Number) -> &'a Number {
    let take_first = match (x.compare(y), x, y) {
        (Some(Ordering::Equal), Float(_), Float(_)) => x.is_negative() != greatest,
        (Some(Ordering::Equal), ..) => !matches!(y, Float(_)),
        (Some(order), ..) => order.is_gt() == greatest,
        (None, ..) => matches!(y, Float(value) if value.is_nan()),
    };
    if take_first { x } else { y }
}
