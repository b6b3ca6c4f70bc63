//! Relations between integers, and the seed of the random generator.

use std::hash::BuildHasher;

use super::options::{Verdict, each_option};
use super::text::{atomic_text, unify_number};
use crate::arithmetic::{Function, Random};
use crate::machine::{Builtin, Machine};
use crate::term::{Cell, Fault, Number, Result, Terms};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("succ", "?Natural, ?Next", "Next is Natural + 1, and neither is negative.", succ),
    Builtin::inline("plus", "?Left, ?Right, ?Sum", "Left + Right is Sum, given any two of them.", plus),
    Builtin::inline("set_random", "+Option", "Restarts the random generator from `seed(N)`, or from `seed(random)`.", set_random),
    Builtin::called("current_arithmetic_function", "?Head", "Each evaluable functor, as a term.", current_function),
];

fn optional_integer(m: &Machine, term: Cell) -> Result<Option<Number>> {
    if term.is_var() || m.heap.is_integer(term) {
        return Ok(m.heap.as_number(term));
    }
    Err(Fault::type_error("integer", term))
}

fn unify_result(
    m: &mut Machine,
    result: Cell,
    function: Function,
    pair: [Number; 2],
) -> Result<bool> {
    let value = m.arithmetic.apply(function, &pair)?;
    Ok(unify_number(m, result, &value))
}

fn succ(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    match (a[0].as_int(), a[1].as_int()) {
        (Some(n @ 0..Cell::MAX_INT), _) if a[1].is_var() => {
            return Ok(m.unify(a[1], Cell::int(n + 1)));
        }
        (_, Some(n @ 0..)) if a[0].is_var() => return Ok(n > 0 && m.unify(a[0], Cell::int(n - 1))),
        _ => {}
    }
    let natural = |term: Cell| match optional_integer(m, term)? {
        Some(number) if number.is_negative() => Err(Fault::domain("not_less_than_zero", term)),
        other => Ok(other),
    };
    match (natural(a[0])?, natural(a[1])?) {
        (Some(number), _) => unify_result(m, a[1], Function::Add, [number, Number::Int(1)]),
        (None, Some(Number::Int(0))) => Ok(false),
        (None, Some(next)) => unify_result(m, a[0], Function::Subtract, [next, Number::Int(1)]),
        (None, None) => Err(Fault::instantiation()),
    }
}

fn plus(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    match (optional_integer(m, a[0])?, optional_integer(m, a[1])?, optional_integer(m, a[2])?) {
        (Some(left), Some(right), _) => unify_result(m, a[2], Function::Add, [left, right]),
        (Some(left), _, Some(sum)) => unify_result(m, a[1], Function::Subtract, [sum, left]),
        (_, Some(right), Some(sum)) => unify_result(m, a[0], Function::Subtract, [sum, right]),
        _ => Err(Fault::instantiation()),
    }
}

fn set_random(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let list = m.heap.list([a[0]]);
    each_option(m, list, "random_option", |m, name, seed| {
        let chosen = match (name, seed.as_int(), atomic_text(m, seed)) {
            ("seed", Some(number), _) => Some(number as u64),
            ("seed", _, Some(text)) if &*text == "random" => None,
            ("seed", _, Some(text)) => {
                Some(foldhash::quality::FixedState::default().hash_one(&*text))
            }
            _ => return Ok(Verdict::BadValue),
        };
        m.arithmetic.random = chosen.map_or_else(Random::from_entropy, Random::seeded);
        m.arithmetic.is_seeded = chosen.is_some();
        Ok(Verdict::Taken)
    })?;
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
