//! Functions whose result is a float, with the errors for results that are not finite.

use super::{Arithmetic, Function};
use crate::term::{Fault, Number, Result};

impl Number {
    /// The nearest float; an error if the number is too large for one.
    #[inline]
    pub fn to_float(&self) -> Result<f64> {
        let rounded = match self {
            Number::Int(value) => return Ok(*value as f64),
            Number::Float(value) => return Ok(*value),
            Number::Big(value) => value.to_f64().value(),
            Number::Rational(value) => value.to_f64().value(),
        };
        if rounded.is_finite() { Ok(rounded) } else { Err(Fault::evaluation("float_overflow")) }
    }
}

impl Arithmetic {
    /// Infinities and NaN may pass through an operation, but arise only where a flag allows it.
    #[inline]
    fn checked(&self, result: f64, inputs: [f64; 2]) -> Result<Number> {
        if result.is_nan() && !self.float_undefined && !inputs.iter().any(|input| input.is_nan()) {
            return Err(Fault::evaluation("undefined"));
        }
        if result.is_infinite() && !self.float_overflow && inputs.iter().all(|x| x.is_finite()) {
            return Err(Fault::evaluation("float_overflow"));
        }
        Ok(Number::Float(result))
    }

    pub(super) fn float_unary(&self, function: Function, value: &Number) -> Result<Number> {
        use Function::*;
        let x = value.to_float()?;
        let result = match function {
            Log | Log2 | Log10 if x == 0.0 && self.iso => f64::NAN,
            Cot if x == 0.0 => f64::NAN,
            Sqrt => x.sqrt(),
            Exp => x.exp(),
            Log => x.ln(),
            Log2 => x.log2(),
            Log10 => x.log10(),
            Sin => x.sin(),
            Cos => x.cos(),
            Tan => x.tan(),
            Cot => x.tan().recip(),
            Asin => x.asin(),
            Acos => x.acos(),
            Atan => x.atan(),
            Acot => x.recip().atan(),
            Sinh => x.sinh(),
            Cosh => x.cosh(),
            Tanh => x.tanh(),
            Asinh => libm::asinh(x),
            Acosh => libm::acosh(x),
            Atanh => libm::atanh(x),
            Lgamma => libm::lgamma(x),
            Erf => libm::erf(x),
            Erfc => libm::erfc(x),
            _ => x,
        };
        self.checked(result, [x, x])
    }

    pub(super) fn float_binary(
        &self,
        function: Function,
        a: &Number,
        b: &Number,
    ) -> Result<Number> {
        use Function::*;
        let (x, y) = (a.to_float()?, b.to_float()?);
        let zero_divisor = |infinity: f64| match self.float_zero_div {
            true => Ok(Number::Float(infinity)),
            false => Err(Fault::evaluation("zero_divisor")),
        };
        let result = match function {
            Add => x + y,
            Subtract => x - y,
            Multiply => x * y,
            Divide if y == 0.0 && (self.iso || x != 0.0 && x.is_finite()) => {
                return zero_divisor(x / y);
            }
            Divide => x / y,
            Power | FloatPower if x == 0.0 && y < 0.0 && self.iso => f64::NAN,
            Power | FloatPower if x == 0.0 && y < 0.0 => return zero_divisor(x.powf(y)),
            Power | FloatPower => x.powf(y),
            Atan2 | AtanOfTwo if x == 0.0 && y == 0.0 && self.iso => f64::NAN,
            Atan2 | AtanOfTwo => x.atan2(y),
            LogBase if x <= 0.0 || y <= 0.0 => f64::NAN,
            LogBase if x == 1.0 => return zero_divisor(y.ln() / 0.0),
            LogBase => y.ln() / x.ln(),
            CopySign => x.copysign(y),
            _ => libm::nextafter(x, y),
        };
        self.checked(result, [x, y])
    }
}
