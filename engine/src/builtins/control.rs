//! Control: calling goals, exceptions, cleanup, limits on one goal, and counting loops.

use std::time::Duration;

use crate::limits::watch;
use crate::machine::{Alarm, Builtin, CATCH, CLEANUP, Machine, Redo, Solution};
use crate::term::fault::Abort;
use crate::term::{Cell, Fault, Number, Result, Terms, known};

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
    Builtin::called("repeat", "", "Succeeds any number of times.", repeat),
    Builtin::called("between", "+Low, +High, ?Value", "Value is each integer from Low to High, which may be `inf`.", between),
    Builtin::inline("throw", "+Ball", "Unwinds to the nearest catch/3 whose catcher unifies with a copy of Ball.", throw),
    Builtin::inline("halt", "", "Ends the query, and the command with status 0.", |_, _| Err(Abort::Halt(None).into())),
    Builtin::inline("halt", "+Status", "Ends the query, and the command with this status.", halt),
    Builtin::inline("abort", "", "Ends the query, as a cancellation does.", |_, _| Err(Abort::Cancelled.into())),
    Builtin::inline("sleep", "+Seconds", "Waits.", sleep),
    Builtin::inline("garbage_collect", "", "Reclaims all unused terms, clauses and atoms.", collect),
    Builtin::called("$catch", "?Catcher, :Recovery", "", mark_catch),
    Builtin::inline("$exit_catch", "", "", exit_catch),
    Builtin::called("$mark_cleanup", ":Cleanup", "", mark_cleanup),
    Builtin::inline("$exit_cleanup", "-Finished", "", exit_cleanup),
    Builtin::inline("$rethrow", "+Ball", "", |m, a| m.rethrow(a[0])),
    Builtin::inline("$continue_abort", "", "", |m, _| m.continue_abort()),
    Builtin::inline("$level", "-Level", "", |m, a| Ok(m.unify(a[0], Cell::count(m.level())))),
    Builtin::called("$cut", "+Level", "", cut),
    Builtin::inline("$bag_open", "?List", "", open_bag),
    Builtin::inline("$bag_add", "?Term", "", |m, a| m.add_to_bag(a[0]).map(|()| true)),
    Builtin::inline("$bag_close", "-List", "", |m, a| m.close_bag().map(|list| m.unify(a[0], list))),
    Builtin::inline("$time_alarm", "+Seconds, -Alarm", "", time_alarm),
    Builtin::inline("$inference_alarm", "+Count, +Level, -Alarm", "", inference_alarm),
    Builtin::inline("$remove_alarm", "+Alarm", "", remove_alarm),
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

fn repeat(m: &mut Machine, _: &[Cell]) -> Result<bool> {
    static AGAIN: Redo = Redo::new(|_| Ok(true));
    m.push_redo(&AGAIN, &[]);
    Ok(true)
}

fn between(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    static NEXT: Redo = Redo::new(|m| {
        let (value, high) = (m.register(0), m.register(1));
        if value == high {
            m.pop_choice();
        } else {
            m.resave(0, Cell::int(value.int_value() + 1));
        }
        Ok(m.unify(m.register(2), value))
    });
    if let (Some(low), Some(high), true) = (a[0].as_int(), a[1].as_int(), a[2].is_var()) {
        if low < high {
            m.push_redo(&NEXT, &[Cell::int(low + 1), a[1], a[2]]);
        }
        return Ok(low <= high && m.unify(a[2], a[0]));
    }
    let integer = |term: Cell| {
        m.heap
            .as_number(term)
            .filter(|_| m.heap.is_integer(term))
            .ok_or_else(|| Fault::expected("integer", term))
    };
    let mut next = integer(a[0])?;
    let high = match a[1].as_atom() {
        Some(known::INF | known::INFINITE) => Number::Float(f64::INFINITY),
        _ => integer(a[1])?,
    };
    let is_ordered =
        |low: &Number, high: &Number| low.compare(high).is_some_and(|order| order.is_le());
    if !a[2].is_var() {
        let value = integer(a[2])?;
        return Ok(is_ordered(&next, &value) && is_ordered(&value, &high));
    }
    m.solutions(&a[2..], move |m, a| {
        let value = m.heap.number(&next);
        let matched = is_ordered(&next, &high) && m.unify(a[0], value);
        next = m
            .arithmetic
            .apply(crate::arithmetic::Function::Add, &[next.clone(), Number::Int(1)])?;
        Ok(Solution::of(matched, is_ordered(&next, &high)))
    })
}

fn throw(_: &mut Machine, a: &[Cell]) -> Result<bool> {
    Err(if a[0].is_var() { Fault::instantiation() } else { Fault::ball(a[0]) })
}

fn halt(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let status = i32::try_from(m.integer_argument(a[0])?);
    let too_large = |_| Fault::representation("int").because("an exit status must fit in 32 bits");
    Err(Abort::Halt(Some(status.map_err(too_large)?)).into())
}

/// A number of seconds; a negative one is none, and one too large is for ever.
fn duration(m: &mut Machine, term: Cell) -> Result<Duration> {
    let seconds =
        m.heap.as_number(term).ok_or_else(|| Fault::expected("float", term))?.to_float()?;
    Ok(Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX))
}

fn sleep(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let duration = duration(m, a[0])?;
    m.sleep(duration).map(|()| true)
}

fn collect(m: &mut Machine, _: &[Cell]) -> Result<bool> {
    m.request_collection();
    Ok(true)
}

fn mark_catch(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    Ok(m.push_catch(a))
}

fn mark_cleanup(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    m.push_cleanup(a[0]);
    Ok(true)
}

fn cut(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    match m.cut_to_cleanup(m.count_argument(a[0])?.max(1)) {
        Some(cleanup) => {
            let name = m.atoms.intern("$cleanup_and_cut");
            m.jump_to_system(name, &[cleanup, a[0]])
        }
        None => Ok(true),
    }
}

fn open_bag(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    m.check_list_output(a[0])?;
    m.open_bag();
    Ok(true)
}

fn time_alarm(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    const YEARS: Duration = Duration::from_secs(1 << 32);
    let deadline = watch::now() + duration(m, a[0])?.min(YEARS);
    let number = m.set_alarm(Alarm::Time(deadline));
    Ok(m.unify(a[1], Cell::int(number)))
}

fn inference_alarm(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let limit = m.inferences().saturating_add(m.count_argument(a[0])? as u64);
    let number = m.set_alarm(Alarm::Inferences(limit, m.count_argument(a[1])?));
    Ok(m.unify(a[2], Cell::int(number)))
}

fn remove_alarm(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    m.remove_alarm(m.integer_argument(a[0])?);
    Ok(true)
}

fn exit_catch(m: &mut Machine, _: &[Cell]) -> Result<bool> {
    m.pop_marker(&CATCH);
    Ok(true)
}

fn exit_cleanup(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let finished = m.pop_marker(&CLEANUP);
    Ok(m.unify(a[0], Cell::boolean(finished)))
}
