//! The evaluable functors.

use crate::{Functor, known};

macro_rules! functions {
    ($($arity:literal: $($variant:ident $name:ident)*;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum Function { $($($variant,)*)* }

        impl Function {
            pub const ALL: &[Functor] = &[$($(Functor::new(known::$name, $arity),)*)*];

            #[inline]
            pub fn of(functor: Functor) -> Option<Function> {
                match (functor.name(), functor.arity()) {
                    $($((known::$name, $arity) => Some(Function::$variant),)*)*
                    (known::NO_ARGUMENTS, 1) => Some(Function::Eval),
                    _ => None,
                }
            }
        }
    };
}

functions! {
    0:  Pi PI  E E  Inf INF  Infinite INFINITE  Nan NAN  Epsilon EPSILON
        MaxTaggedInteger MAX_TAGGED_INTEGER  MinTaggedInteger MIN_TAGGED_INTEGER
        MaxInteger MAX_INTEGER  MinInteger MIN_INTEGER  RandomFloat RANDOM_FLOAT
        CpuTime CPUTIME  RealTime REALTIME;
    1:  Negate MINUS  Identity PLUS  Eval EVAL  Abs ABS  Sign SIGN  Succ SUCC  Random RANDOM
        Not BACKSLASH  Msb MSB  Lsb LSB  Popcount POPCOUNT
        Float FLOAT  Integer INTEGER  Truncate TRUNCATE  Trunc TRUNC  Round ROUND  Ceiling CEILING
        Ceil CEIL  Floor FLOOR  IntegerPart FLOAT_INTEGER_PART  FractionalPart FLOAT_FRACTIONAL_PART
        Rational RATIONAL  Rationalize RATIONALIZE  Numerator NUMERATOR  Denominator DENOMINATOR
        Sqrt SQRT  Exp EXP  Log LOG  Log2 LOG2  Log10 LOG10  Sin SIN  Cos COS  Tan TAN  Cot COT
        Asin ASIN  Acos ACOS  Atan ATAN  Acot ACOT  Sinh SINH  Cosh COSH  Tanh TANH
        Asinh ASINH  Acosh ACOSH  Atanh ATANH  Lgamma LGAMMA  Erf ERF  Erfc ERFC;
    2:  Add PLUS  Subtract MINUS  Multiply STAR  Divide SLASH  Quotient DOUBLE_SLASH  Div DIV
        Mod MOD  Rem REM  Rdiv RDIV  Gcd GCD  Lcm LCM  Min MIN  Max MAX
        Power CARET  FloatPower DOUBLE_STAR  ShiftLeft SHIFT_LEFT  ShiftRight SHIFT_RIGHT
        And BIT_AND  Or BIT_OR  Xor XOR  GetBit GETBIT
        Atan2 ATAN2  AtanOfTwo ATAN  LogBase LOG  CopySign COPYSIGN  NextToward NEXTTOWARD;
    3:  ModularPower POWM;
}

impl Function {
    pub const MAX_ARITY: usize = 3;
}
