//! The operations that are not linear, each as `z = x op y`. One with a single operand ignores `y`.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::IBig;

use super::integer::{Integer, MAX_BITS, Wide};
use super::linear::{multiple, tie};
use super::propagator::Progress;
use super::store::{Failure, Pruned, Span, Store, Var, require};

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    Times,
    Power,
    Min,
    Max,
    Abs,
    Quot,
    Div,
    Mod,
    Rem,
    And,
    Or,
    Xor,
    Msb,
    Lsb,
    Popcount,
}

use Operation::*;

/// Bounds say little about a remainder or a bit, so an operand with this few values has each tried.
const FEW_VALUES: i64 = 128;
/// A larger power is not worth having as a bound.
const BOUND_BITS: usize = 100_000;

impl Operation {
    pub fn named(name: &str) -> Option<Operation> {
        Some(match name {
            "*" => Times,
            "^" => Power,
            "min" => Min,
            "max" => Max,
            "abs" => Abs,
            "//" => Quot,
            "div" => Div,
            "mod" => Mod,
            "rem" => Rem,
            "/\\" => And,
            "\\/" => Or,
            "xor" => Xor,
            "msb" => Msb,
            "lsb" => Lsb,
            "popcount" => Popcount,
            _ => return None,
        })
    }

    /// `None` where it has no integer value. A power that is too large is infinite.
    fn evaluate<N: Integer>(self, x: N, y: N) -> Option<N> {
        let count = |count: usize| N::of(count as i64);
        Some(match self {
            Quot | Div | Mod | Rem if y == N::ZERO => return None,
            Msb | Lsb if x <= N::ZERO => return None,
            Popcount if x < N::ZERO => return None,
            Power if y < N::ZERO && x.magnitude() != N::ONE => return None,
            Times => x.times(y),
            Power => power(x, y.magnitude(), MAX_BITS).unwrap_or(N::INFINITY),
            Min => x.min(y),
            Max => x.max(y),
            Abs => x.magnitude(),
            Quot => truncated(x, y),
            Div => x.floor_div(y),
            Mod => x.modulo(y),
            Rem => x - truncated(x, y) * y,
            And => from_big(x.big() & y.big())?,
            Or => from_big(x.big() | y.big())?,
            Xor => from_big(x.big() ^ y.big())?,
            Msb => count(x.bits() - 1),
            Lsb => count(x.big().trailing_zeros()?),
            Popcount => count(x.big().unsigned_abs().count_ones()),
        })
    }
}

fn from_big<N: Integer>(value: IBig) -> Option<N> {
    if N::IS_SMALL {
        i64::try_from(&value).ok().map(N::of)
    } else {
        N::from_wide(Wide::from(value))
    }
}

fn truncated<N: Integer>(x: N, y: N) -> N {
    if (x < N::ZERO) == (y < N::ZERO) { x.floor_div(y) } else { x.ceil_div(y) }
}

fn is_even<N: Integer>(value: N) -> bool {
    value.modulo(N::of(2)) == N::ZERO
}

/// `None` if it is infinite, beyond every value, or has about `bits` bits or more.
fn power<N: Integer>(base: N, exponent: N, bits: usize) -> Option<N> {
    if exponent == N::ZERO || base == N::ONE {
        return Some(N::ONE);
    } else if !base.is_finite() || !exponent.is_finite() {
        return None;
    } else if base.magnitude() <= N::ONE {
        return Some(if is_even(exponent) { base.magnitude() } else { base });
    }
    let bits = if N::IS_SMALL { 62 } else { bits };
    if exponent > N::of((bits / (base.bits() - 1)) as i64) {
        return None;
    }
    match N::IS_SMALL {
        true => base
            .as_i64()
            .checked_pow(exponent.as_i64() as u32)
            .filter(|&value| value != i64::MIN)
            .map(N::of),
        false => from_big(base.big().pow(exponent.as_i64() as usize)),
    }
    .filter(|value| value.is_finite())
}

/// The greatest integer whose power is at most `bound`; -1 for a negative bound and an even exponent.
fn root<N: Integer>(bound: N, exponent: N) -> N {
    if !bound.is_finite() || bound == N::ZERO {
        bound
    } else if bound < N::ZERO {
        if is_even(exponent) { -N::ONE } else { -root(-bound - N::ONE, exponent) - N::ONE }
    } else if exponent >= N::of(bound.bits() as i64) {
        N::ONE
    } else {
        from_big(bound.big().nth_root(exponent.as_i64() as usize)).unwrap_or(bound)
    }
}

/// The greatest exponent at which the power of a base above 1 is at most a finite bound, or -1.
fn logarithm<N: Integer>(bound: N, base: N) -> N {
    if bound < N::ONE {
        -N::ONE
    } else {
        N::of(bound.big().ilog(&base.big().unsigned_abs()) as i64)
    }
}

fn products<N: Integer>((a, b): Span<N>, (c, d): Span<N>) -> Span<N> {
    let all = [a.times(c), a.times(d), b.times(c), b.times(d)];
    all.into_iter().fold((all[0], all[0]), |(low, high), one| (low.min(one), high.max(one)))
}

/// The positive and the negative values: each sign, with bounds on their size.
fn signed_parts<N: Integer>(bounds: Span<N>) -> impl Iterator<Item = (N, Span<N>)> {
    let part = move |sign| (sign, multiple(sign, bounds));
    let parts = [N::ONE, -N::ONE].into_iter().map(part).filter(|(_, sizes)| sizes.1 > N::ZERO);
    parts.map(|(sign, (least, most))| (sign, (least.max(N::ONE), most)))
}

/// The bounds of the magnitude.
fn magnitudes<N: Integer>(store: &Store<N>, x: Var) -> Span<N> {
    let distance = |(low, high): Span<N>| low.max(-high).max(N::ZERO);
    let least = store.spans(x).map(distance).min().unwrap_or(N::ZERO);
    (least, store.max(x).max(-store.min(x)))
}

/// Narrows `z` to the quotients of `x` and `y`, whose lower bounds round by `down`, and upper by `up`.
#[cfg_attr(optimised, inline(always))]
fn quotients<N: Integer>(
    store: &mut Store<N>,
    [x, y, z]: [Var; 3],
    down: fn(N, N) -> N,
    up: fn(N, N) -> N,
) -> Pruned {
    let (dividends, divisors) = (store.bounds(x), store.bounds(y));
    let part = |(sign, (least, most)): (N, Span<N>)| {
        let (from, to) = multiple(sign, dividends);
        (
            down(from, if from < N::ZERO { least } else { most }),
            up(to, if to < N::ZERO { most } else { least }),
        )
    };
    if divisors.0 >= N::ZERO && divisors.1 > N::ZERO {
        let (low, high) = part((N::ONE, (divisors.0.max(N::ONE), divisors.1)));
        return store.within(z, low, high);
    }
    store.restrict(z, |_, allowed| allowed.extend(signed_parts(divisors).map(part)))
}

#[inline(never)]
pub fn propagate<N: Integer>(
    store: &mut Store<N>,
    operation: Operation,
    [x, y, z]: [Var; 3],
) -> Pruned<Progress> {
    let are_natural = store.min(x) >= N::ZERO && store.min(y) >= N::ZERO;
    if N::IS_SMALL && operation == Times && are_natural && x != z && y != z {
        return natural_product(store, [x, y, z]);
    }
    let is_regular = matches!(operation, Times | Power | Min | Max | Abs);
    let few = |x| store.size(x) <= N::of(FEW_VALUES);
    match (store.value(x), store.value(y)) {
        (Some(left), Some(right)) => {
            let value = operation.evaluate(left, right).ok_or(Failure::NoSolution)?;
            let is_short = |bound: N| bound.is_finite() && bound.bits() < MAX_BITS / 2;
            let is_bounded = is_short(store.min(z)) && is_short(store.max(z));
            if !value.is_finite() && !is_bounded {
                return Err(Failure::TooLarge);
            }
            return store.fix(z, value).map(|()| Progress::Entailed);
        }
        (Some(left), _) if !is_regular && few(y) => {
            return try_values(store, y, z, |right| operation.evaluate(left, right));
        }
        (_, Some(right)) if !is_regular && few(x) => {
            return try_values(store, x, z, |left| operation.evaluate(left, right));
        }
        _ => {}
    }
    match operation {
        Times if x == y => fixed_power(store, x, N::of(2), z)?,
        Times => return times(store, [x, y, z]),
        Power => return raise(store, [x, y, z]),
        Min => return extreme(store, -N::ONE, [x, y, z]),
        Max => return extreme(store, N::ONE, [x, y, z]),
        Abs => {
            store.at_least(z, N::ZERO)?;
            for (to, from) in [(z, x), (x, z)] {
                let either_sign = |(low, high): Span<N>| [(low, high), (-high, -low)];
                store.restrict(to, |store, allowed| {
                    allowed.extend(store.spans(from).flat_map(either_sign))
                })?;
            }
        }
        Quot | Div => divide(store, operation, [x, y, z])?,
        Mod | Rem => remainder(store, operation, [x, y, z])?,
        _ => bitwise(store, operation, [x, y, z])?,
    }
    Ok(Progress::Pending)
}

fn try_values<N: Integer>(
    store: &mut Store<N>,
    x: Var,
    z: Var,
    evaluate: impl Fn(N) -> Option<N>,
) -> Pruned<Progress> {
    let (mut pairs, mut count) = ([(N::ZERO, N::ZERO); FEW_VALUES as usize], 0);
    for value in store.values(x) {
        if let Some(result) = evaluate(value).filter(|&result| store.contains(z, result)) {
            (pairs[count], count) = ((value, result), count + 1);
        }
    }
    let pairs = pairs[..count].iter();
    store.restrict(x, |_, allowed| allowed.extend(pairs.clone().map(|pair| (pair.0, pair.0))))?;
    store.restrict(z, |_, allowed| allowed.extend(pairs.map(|pair| (pair.1, pair.1))))?;
    Ok(if store.is_fixed(z) && x != z { Progress::Entailed } else { Progress::Pending })
}

/// The commonest product. It divides only when a bound must move.
#[cfg_attr(optimised, inline(always))]
fn natural_product<N: Integer>(store: &mut Store<N>, [x, y, z]: [Var; 3]) -> Pruned<Progress> {
    let before = (store.bounds(x), store.bounds(y));
    store.within(z, store.min(x).times(store.min(y)), store.max(x).times(store.max(y)))?;
    let (low, high) = store.bounds(z);
    let square_root = |value: N| N::of((value.as_i64() as u64).isqrt() as i64);
    if x == y {
        let (min, max) = store.bounds(x);
        let least = if min.times(min) < low { square_root(low - N::ONE) + N::ONE } else { min };
        store.within(x, least, if max.times(max) > high { square_root(high) } else { max })?;
    }
    for (factor, other) in [(x, y), (y, x)].into_iter().filter(|_| x != y) {
        let ((min, max), (least, most)) = (store.bounds(factor), store.bounds(other));
        let from = if min.times(most) < low { low.ceil_div(most.max(N::ONE)) } else { min };
        store.within(
            factor,
            from,
            if max.times(least) > high { high.floor_div(least) } else { max },
        )?;
    }
    Ok(if before == (store.bounds(x), store.bounds(y)) {
        Progress::Stable
    } else {
        Progress::Pending
    })
}

fn times<N: Integer>(store: &mut Store<N>, [x, y, z]: [Var; 3]) -> Pruned<Progress> {
    for (known, other) in [(x, y), (y, x)] {
        match store.value(known) {
            Some(factor) if factor == N::ZERO => {
                return store.fix(z, factor).map(|()| Progress::Entailed);
            }
            Some(factor) if factor == N::ONE => return same(store, other, z),
            _ => {}
        }
    }
    let (low, high) = products(store.bounds(x), store.bounds(y));
    store.within(z, low, high)?;
    for (factor, other) in [(x, y), (y, x)] {
        let may_be_zero = store.contains(z, N::ZERO);
        if !may_be_zero {
            store.remove(other, N::ZERO)?;
        }
        if !may_be_zero || !store.contains(other, N::ZERO) {
            quotients(store, [z, other, factor], N::ceil_div, N::floor_div)?;
        }
    }
    Ok(Progress::Pending)
}

pub fn same<N: Integer>(store: &mut Store<N>, x: Var, y: Var) -> Pruned<Progress> {
    tie(store, x, N::ONE, y, N::ZERO)
}

/// The maximum, or with a negative sign the minimum.
fn extreme<N: Integer>(store: &mut Store<N>, sign: N, [x, y, z]: [Var; 3]) -> Pruned<Progress> {
    let bounds = |store: &Store<N>, x| multiple(sign, store.bounds(x));
    let (left, right) = (bounds(store, x), bounds(store, y));
    let (low, high) = multiple(sign, (left.0.max(right.0), left.1.max(right.1)));
    store.within(z, low, high)?;
    let result = bounds(store, z);
    let (low, high) = multiple(sign, (-N::INFINITY, result.1));
    store.within(x, low, high)?;
    store.within(y, low, high)?;
    match () {
        _ if left.1 < result.0 || left.1 <= right.0 => same(store, y, z),
        _ if right.1 < result.0 || right.1 <= left.0 => same(store, x, z),
        _ => Ok(Progress::Pending),
    }
}

fn divide<N: Integer>(store: &mut Store<N>, operation: Operation, [x, y, z]: [Var; 3]) -> Pruned {
    store.remove(y, N::ZERO)?;
    let round = if operation == Quot { truncated } else { N::floor_div };
    quotients(store, [x, y, z], round, round)?;
    let ((min, max), divisors) = (store.bounds(z), store.bounds(y));
    let dividends = |(sign, (least, most)): (N, Span<N>)| {
        let low = match operation == Quot && min <= N::ZERO {
            true => (min - N::ONE).times(most) + N::ONE,
            false => products((min, min), (least, most)).0,
        };
        let high = match operation == Quot && max < N::ZERO {
            true => max.times(least),
            false => products((max + N::ONE, max + N::ONE), (least, most)).1 - N::ONE,
        };
        multiple(sign, (low, high))
    };
    store.restrict(x, |_, allowed| allowed.extend(signed_parts(divisors).map(dividends)))?;
    if store.contains(z, N::ZERO) || operation == Div && store.contains(z, -N::ONE) {
        return Ok(());
    }
    let most = magnitudes(store, x).1;
    store.within(y, -most, most)
}

fn remainder<N: Integer>(
    store: &mut Store<N>,
    operation: Operation,
    [x, y, z]: [Var; 3],
) -> Pruned {
    store.remove(y, N::ZERO)?;
    let (dividend, divisor) = (store.bounds(x), store.bounds(y));
    if operation == Mod {
        store.within(z, (divisor.0 + N::ONE).min(N::ZERO), (divisor.1 - N::ONE).max(N::ZERO))?;
        if dividend.0 >= N::ZERO && divisor.0 > N::ZERO {
            store.at_most(z, dividend.1)?;
        }
    } else {
        let most = magnitudes(store, y).1 - N::ONE;
        store.within(z, dividend.0.min(N::ZERO).max(-most), dividend.1.max(N::ZERO).min(most))?;
    }
    // The result has the sign of the divisor for `mod`, and of the dividend for `rem`.
    let (source, margin) = if operation == Mod { (y, N::ONE) } else { (x, N::ZERO) };
    match store.bounds(z) {
        (min, _) if min > N::ZERO => store.at_least(source, min + margin)?,
        (_, max) if max < N::ZERO => store.at_most(source, max - margin)?,
        _ => {}
    }
    let (Some(divisor), Some(rest)) = (store.value(y), store.value(z)) else { return Ok(()) };
    let (min, max) = store.bounds(x);
    let low = if min.is_finite() { min + (rest - min).modulo(divisor.magnitude()) } else { min };
    let high = if max.is_finite() { max - (max - rest).modulo(divisor.magnitude()) } else { max };
    store.within(x, low, high)
}

fn bitwise<N: Integer>(store: &mut Store<N>, operation: Operation, [x, y, z]: [Var; 3]) -> Pruned {
    if matches!(operation, Msb | Lsb | Popcount) {
        store.at_least(x, N::of((operation != Popcount).into()))?;
        let (min, max) = store.bounds(x);
        let length = if max.is_finite() { N::of(max.bits() as i64) } else { max };
        let low = if operation == Msb { N::of(min.bits() as i64 - 1) } else { N::ZERO };
        return store.within(z, low, length - N::of((operation != Popcount).into()));
    }
    let (left, right) = (store.bounds(x), store.bounds(y));
    let largest = magnitudes(store, x).1.max(magnitudes(store, y).1);
    // No result needs more bits than the operands have.
    let limit = Some(largest).filter(|largest| largest.is_finite());
    let limit = limit.and_then(|largest| from_big(IBig::ONE << largest.big().bit_len()));
    let limit = limit.unwrap_or(N::INFINITY);
    store.within(
        z,
        if left.0.min(right.0) >= N::ZERO { N::ZERO } else { -limit },
        limit - N::ONE,
    )?;
    let mut masks = [left, right].into_iter().filter(|mask| operation == And && mask.0 >= N::ZERO);
    masks.try_for_each(|mask| store.within(z, N::ZERO, mask.1))
}

fn raise<N: Integer>(store: &mut Store<N>, [x, y, z]: [Var; 3]) -> Pruned<Progress> {
    match (store.value(x), store.value(y)) {
        (base, exponent) if base == Some(N::ONE) || exponent == Some(N::ZERO) => {
            return store.fix(z, N::ONE).map(|()| Progress::Entailed);
        }
        (_, Some(exponent)) if exponent == N::ONE => return same(store, x, z),
        (_, Some(two)) if N::IS_SMALL && two == N::of(2) && store.min(x) >= N::ZERO && x != z => {
            return natural_product(store, [x, x, z]);
        }
        (_, Some(exponent)) if exponent > N::ONE => fixed_power(store, x, exponent, z)?,
        (_, Some(_)) => {
            let units = [(-N::ONE, -N::ONE), (N::ONE, N::ONE)];
            [x, z]
                .into_iter()
                .try_for_each(|x| store.restrict(x, |_, allowed| allowed.extend(units)))?;
        }
        (_, None) => open_power(store, [x, y, z])?,
    }
    Ok(Progress::Pending)
}

/// For an exponent of 2 or more.
fn fixed_power<N: Integer>(store: &mut Store<N>, x: Var, exponent: N, z: Var) -> Pruned {
    let even = is_even(exponent);
    let (min, max) = if even { magnitudes(store, x) } else { store.bounds(x) };
    let low =
        power(min, exponent, BOUND_BITS).unwrap_or(if min > N::ZERO { min } else { -N::INFINITY });
    store.within(z, low, power(max, exponent, BOUND_BITS).unwrap_or(N::INFINITY))?;
    let (least, most) =
        (root(store.min(z) - N::ONE, exponent) + N::ONE, root(store.max(z), exponent));
    let mirror = (even && store.min(x) < N::ZERO).then_some((-most, -least));
    store.restrict(x, |_, allowed| allowed.extend(mirror.into_iter().chain([(least, most)])))
}

fn open_power<N: Integer>(store: &mut Store<N>, [x, y, z]: [Var; 3]) -> Pruned {
    if !store.contains(x, N::ONE) && !store.contains(x, -N::ONE) {
        store.at_least(y, N::ZERO)?;
    }
    let (base, (least, most), (lowest, highest)) =
        (store.min(x), magnitudes(store, x), store.bounds(y));
    let high = power(most.max(N::ONE), highest.max(N::ZERO), BOUND_BITS).unwrap_or(N::INFINITY);
    let low = match base {
        _ if base > N::ZERO && lowest >= N::ZERO => {
            power(base, lowest, BOUND_BITS).unwrap_or(N::ONE)
        }
        _ if base >= N::ZERO => N::ZERO,
        _ => -high,
    };
    store.within(z, low, high)?;
    let (smallest, largest) = magnitudes(store, z);
    if least > N::ONE && largest.is_finite() {
        store.at_most(y, logarithm(largest, least))?;
    }
    if smallest > N::ONE {
        require(most > N::ONE)?;
        let short = if most.is_finite() { logarithm(smallest - N::ONE, most) } else { N::ZERO };
        store.at_least(y, short + N::ONE)?;
        let two = N::of(2);
        store
            .restrict(x, |_, allowed| allowed.extend([(-N::INFINITY, -two), (two, N::INFINITY)]))?;
    }
    if lowest <= N::ZERO {
        return Ok(());
    }
    let limit = root(largest, lowest);
    store.within(x, -limit, limit)
}
