//! Relations between integers, and the seed of the random generator.

use std::hash::BuildHasher;

use super::text::{any_text, optional_count, unify_number};
use crate::arithmetic::{Function, Random};
use crate::machine::{Builtin, Machine};
use crate::term::{Cell, Fault, Number, Result, Terms};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("succ", "?Natural, ?Next", "Next is Natural + 1, and neither is negative.", succ),
    Builtin::inline("$seed", "+Seed", "", seed),
    Builtin::called("current_arithmetic_function", "?Head", "Each evaluable functor, as a term.", current_function),
];

fn succ(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    match (a[0].as_int(), a[1].as_int()) {
        (Some(n @ 0..Cell::MAX_INT), _) if a[1].is_var() => {
            return Ok(m.unify(a[1], Cell::int(n + 1)));
        }
        (_, Some(n @ 0..)) if a[0].is_var() => return Ok(n > 0 && m.unify(a[0], Cell::int(n - 1))),
        _ => {}
    }
    let [number, next] =
        [a[0], a[1]].map(|term| optional_count(m, term).map(|_| m.heap.as_number(term)));
    let (result, function, given) = match (number?, next?) {
        (Some(number), _) => (a[1], Function::Add, number),
        (None, Some(next)) => (a[0], Function::Subtract, next),
        (None, None) => return Err(Fault::instantiation()),
    };
    let value = m.arithmetic.apply(function, &[given, Number::Int(1)])?;
    Ok(unify_number(m, result, &value))
}

/// An integer, `random`, or any other text.
fn seed(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let text = any_text(m, a[0])?;
    let hash = foldhash::quality::FixedState::default().hash_one(&*text);
    let chosen = (&*text != "random").then(|| a[0].as_int().map_or(hash, |number| number as u64));
    m.arithmetic.random = chosen.map_or_else(Random::from_entropy, Random::seeded);
    m.arithmetic.is_seeded = chosen.is_some();
    Ok(true)
}

fn current_function(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if !a[0].is_var() {
        let functor = m.heap.functor(a[0]).ok_or_else(|| Fault::type_error("callable", a[0]))?;
        return Ok(Function::of(functor).is_some());
    }
    let heads: Vec<Cell> = Function::ALL.iter().map(|&functor| m.heap.skeleton(functor)).collect();
    m.each(a[0], &heads)
}
