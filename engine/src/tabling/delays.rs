//! The delayed goals on which the running derivation rests.
//!
//! They are a list in a global variable that backtracking restores, each as `Goal-Code`. The goal is
//! for `call_delays/2` to show, and the code is -1 if it is undefined for good.

use super::schedule::Delay;
use super::tables::Tables;
use crate::machine::Machine;
use crate::term::{Cell, Terms, known};

pub fn current(m: &mut Machine) -> Cell {
    m.global(known::DELAYS).unwrap_or(Cell::NIL)
}

pub fn set(m: &mut Machine, list: Cell) {
    m.assign_global(known::DELAYS, m.heap.resolve(list));
}

/// A goal of an open table has no name yet.
pub fn push(m: &mut Machine, goal: Option<Cell>, delay: Delay) {
    m.state::<Tables>().has_delayed = true;
    let code = match delay {
        Delay::Undefined => -1,
        Delay::Negation(table) => i64::from(table) << 32 | i64::from(u32::MAX),
        Delay::Answer(table, answer) => i64::from(table) << 32 | i64::from(answer),
    };
    let goal = goal.unwrap_or_else(|| m.atoms.cell("undefined"));
    let (pair, rest) = (m.heap.compound(known::MINUS, &[goal, Cell::int(code)]), current(m));
    let list = m.heap.cons(pair, rest);
    set(m, list);
}

pub fn all(m: &mut Machine) -> Vec<Delay> {
    let list = current(m);
    let delay = |pair: Cell| {
        let [_, code] = m.heap.matching(pair, known::MINUS)?;
        Some(match code.as_int()? {
            -1 => Delay::Undefined,
            code if code as u32 == u32::MAX => Delay::Negation((code >> 32) as u32),
            code => Delay::Answer((code >> 32) as u32, code as u32),
        })
    };
    m.heap.list_parts(list).0.into_iter().filter_map(delay).collect()
}
