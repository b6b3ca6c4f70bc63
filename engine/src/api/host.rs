//! Host predicates from typed closures.

use super::{Call, Error, FromTerm, Result, Term, Text};

/// What a host closure may return.
///
/// `()` and `bool` make a test, which has no result argument. Any other value is unified with the
/// predicate's last argument. `None` fails, and `Err` throws: an oxylog [`Error`] as its own term,
/// and any other as `error(host_error(Message), _)`. An `Option<bool>` or a `Result<bool, E>` is a
/// test too; for a result that is `true` or `false`, return a [`Term`].
pub trait HostValue {
    /// Whether the predicate has no result argument.
    #[doc(hidden)]
    const IS_TEST: bool = false;

    /// The result, or `None` to fail.
    fn into_outcome(self) -> Result<Option<Term>>;
}

impl HostValue for bool {
    const IS_TEST: bool = true;

    fn into_outcome(self) -> Result<Option<Term>> {
        Ok(self.then_some(Term::Integer(0)))
    }
}

impl HostValue for () {
    const IS_TEST: bool = true;

    fn into_outcome(self) -> Result<Option<Term>> {
        true.into_outcome()
    }
}

impl<T: HostValue> HostValue for Option<T> {
    const IS_TEST: bool = T::IS_TEST;

    fn into_outcome(self) -> Result<Option<Term>> {
        self.map_or(Ok(None), T::into_outcome)
    }
}

impl<T: HostValue, E: Into<Box<dyn std::error::Error + Send + Sync>>> HostValue for Result<T, E> {
    const IS_TEST: bool = T::IS_TEST;

    fn into_outcome(self) -> Result<Option<Term>> {
        self.map_err(Error::host)?.into_outcome()
    }
}

impl<T: Into<Term>> HostValue for Vec<T> {
    fn into_outcome(self) -> Result<Option<Term>> {
        Ok(Some(self.into()))
    }
}

impl<T: Into<Term>, const N: usize> HostValue for [T; N] {
    fn into_outcome(self) -> Result<Option<Term>> {
        Ok(Some(self.into()))
    }
}

macro_rules! values {
    ($($type:ty),*) => {$(
        impl HostValue for $type {
            fn into_outcome(self) -> Result<Option<Term>> {
                Ok(Some(Term::from(self)))
            }
        }
    )*};
}

values!(
    i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize, f32, f64, char, &str, String,
    Text, Term
);

/// A closure with up to eight arguments, each of which is [`FromTerm`].
pub trait HostFunction<Inputs>: Send + Sync + 'static {
    /// What the closure returns.
    type Output;

    #[doc(hidden)]
    const INPUTS: usize;

    #[doc(hidden)]
    fn invoke(&self, call: &mut Call) -> Result<Self::Output>;
}

macro_rules! functions {
    ($(($count:literal $($type:ident $index:tt)*))*) => {$(
        impl<Closure, Output, $($type: FromTerm),*> HostFunction<($($type,)*)> for Closure
        where
            Closure: Fn($($type),*) -> Output + Send + Sync + 'static,
        {
            type Output = Output;
            const INPUTS: usize = $count;

            fn invoke(&self, _call: &mut Call) -> Result<Output> {
                Ok(self($(_call.get::<$type>($index)?),*))
            }
        }
    )*};
}

functions! {
    (0)
    (1 A 0)
    (2 A 0 B 1)
    (3 A 0 B 1 C 2)
    (4 A 0 B 1 C 2 D 3)
    (5 A 0 B 1 C 2 D 3 E 4)
    (6 A 0 B 1 C 2 D 3 E 4 F 5)
    (7 A 0 B 1 C 2 D 3 E 4 F 5 G 6)
    (8 A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7)
}

/// Answers with a value, whose place is after `inputs` arguments.
pub(super) fn answer<T: HostValue>(call: &mut Call, inputs: usize, value: T) -> Result<bool> {
    let Some(result) = value.into_outcome()? else { return Ok(false) };
    if !T::IS_TEST {
        call.set(inputs, result);
    }
    Ok(true)
}

/// Answers with the next item, and leaves a choice point unless it is known to be the last.
pub(super) fn answer_each<I: Iterator<Item: HostValue> + Send + 'static>(
    call: &mut Call,
    inputs: usize,
    mut items: I,
) -> Result<bool> {
    let Some(item) = items.next() else { return Ok(false) };
    if items.size_hint().1 != Some(0) {
        call.retry(move |call| answer_each(call, inputs, items));
    }
    answer(call, inputs, item)
}
