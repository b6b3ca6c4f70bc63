//! Control: calling goals, throwing, counting and stopping.

use std::time::Duration;

use crate::limits::clock::Instant;
use crate::machine::{Builtin, Machine, Solution};
use crate::term::fault::Abort;
use crate::term::{Cell, Fault, Result, known};

const CALL: &str = "Calls the closure with the extra arguments added to its own.";

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("true", "", "Succeeds.", |_, _| Ok(true)),
    Builtin::inline("fail", "", "Fails.", |_, _| Ok(false)),
    Builtin::inline("false", "", "Fails.", |_, _| Ok(false)),
    Builtin::called("!", "", "Commits to the choices made since the clause was chosen.", |_, _| Ok(true)),
    Builtin::called(",", ":First, :Second", "Calls one goal and then the other.", |m, a| construct(m, known::COMMA, a)),
    Builtin::called(";", ":Either, :Or", "Calls either goal, or is the else of an if-then.", |m, a| construct(m, known::SEMICOLON, a)),
    Builtin::called("->", ":If, :Then", "Calls Then with the first solution of If.", |m, a| construct(m, known::ARROW, a)),
    Builtin::called("*->", ":If, :Then", "Calls Then with each solution of If.", |m, a| construct(m, known::SOFT_ARROW, a)),
    Builtin::called("call", ":Goal", "Calls the goal. A cut inside it is local to it.", call),
    Builtin::called("call", ":Closure, ?A", CALL, call),
    Builtin::called("call", ":Closure, ?A, ?B", CALL, call),
    Builtin::called("call", ":Closure, ?A, ?B, ?C", CALL, call),
    Builtin::called("call", ":Closure, ?A, ?B, ?C, ?D", CALL, call),
    Builtin::called("call", ":Closure, ?A, ?B, ?C, ?D, ?E", CALL, call),
    Builtin::called("call", ":Closure, ?A, ?B, ?C, ?D, ?E, ?F", CALL, call),
    Builtin::called("call", ":Closure, ?A, ?B, ?C, ?D, ?E, ?F, ?G", CALL, call),
    Builtin::called("call", ":Closure, ?A, ?B, ?C, ?D, ?E, ?F, ?G, ?H", CALL, call),
    Builtin::called("call", ":Closure, ?A, ?B, ?C, ?D, ?E, ?F, ?G, ?H, ?I", CALL, call),
    Builtin::called("call", ":Closure, ?A, ?B, ?C, ?D, ?E, ?F, ?G, ?H, ?I, ?J", CALL, call),
    Builtin::called("apply", ":Closure, +Arguments", CALL, apply),
    Builtin::inline("throw", "+Ball", "Unwinds to the nearest catch/3 whose catcher unifies with a copy of Ball.", throw),
    Builtin::inline("halt", "", "Ends the query, and the command with status 0.", |_, _| Err(Abort::Halt(None).into())),
    Builtin::inline("halt", "+Status", "Ends the query, and the command with this status.", halt),
    Builtin::inline("abort", "", "Ends the query, as a cancellation does.", |_, _| Err(Abort::Cancelled.into())),
    Builtin::called("sleep", "+Seconds", "Waits.", sleep),
    Builtin::inline("garbage_collect", "", "Reclaims all unused terms, clauses and atoms.", collect),
];

fn construct(m: &mut Machine, name: crate::term::Atom, a: &[Cell]) -> Result<bool> {
    let goal = m.heap.compound(name, a);
    m.jump(goal)
}

fn call(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    m.jump_with(m.context, a[0], &a[1..])
}

fn apply(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let extra = m.list_argument(a[1])?;
    m.jump_with(m.context, a[0], &extra)
}

fn throw(_: &mut Machine, a: &[Cell]) -> Result<bool> {
    Err(if a[0].is_var() { Fault::instantiation() } else { Fault::ball(a[0]) })
}

fn halt(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let status = i32::try_from(m.integer_argument(a[0])?);
    let too_large = |_| Fault::representation("int").because("an exit status must fit in 32 bits");
    Err(Abort::Halt(Some(status.map_err(too_large)?)).into())
}

/// A query in slices pauses every few milliseconds of it.
fn sleep(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (duration, start) = (m.duration_argument(a[0])?, Instant::now());
    m.solutions(&[], (), move |m, _, ()| {
        let left = duration.saturating_sub(start.elapsed());
        let nap = m.slice_left().map_or(left, |_| left.min(Duration::from_millis(5)));
        m.sleep(nap)?;
        m.end_slice();
        Ok(if nap == left { Solution::Last } else { Solution::Skip })
    })
}

fn collect(m: &mut Machine, _: &[Cell]) -> Result<bool> {
    m.request_collection();
    Ok(true)
}
