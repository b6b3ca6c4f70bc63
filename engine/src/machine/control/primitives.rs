//! The builtins that work on choice points themselves: for cuts, catchers, cleanup goals, limits on
//! one goal and counting loops. Only the bundled libraries can name those that start with `$`.

use std::time::Duration;

use super::choice::Redo;
use super::exception::{CATCH, CLEANUP};
use super::interrupt::Alarm;
use crate::limits::clock;
use crate::machine::{Builtin, Machine};
use crate::term::{Cell, Fault, Result};

#[rustfmt::skip]
pub const PRIMITIVES: &[Builtin] = &[
    Builtin::called("repeat", "", "Succeeds any number of times.", repeat),
    Builtin::called("$catch", "?Catcher, :Recovery", "", mark_catch),
    Builtin::inline("$exit_catch", "", "", |m, _| { pop_marker(m, &CATCH); Ok(true) }),
    Builtin::called("$mark_cleanup", ":Cleanup", "", mark_cleanup),
    Builtin::inline("$exit_cleanup", "-Finished", "", |m, a| { let finished = pop_marker(m, &CLEANUP); Ok(m.unify(a[0], Cell::boolean(finished))) }),
    Builtin::inline("$rethrow", "+Ball", "", |m, a| m.rethrow(a[0])),
    Builtin::inline("$continue_abort", "", "", |m, _| m.meter.aborting.clone().map_or(Ok(false), |abort| Err(abort.into()))),
    Builtin::inline("$level", "-Level", "", |m, a| Ok(m.unify(a[0], Cell::count(m.level())))),
    Builtin::called("$cut", "+Level", "", cut),
    Builtin::inline("$bag_open", "?List", "", |m, a| m.check_list_output(a[0]).map(|()| m.open_bag()).map(|()| true)),
    Builtin::inline("$bag_add", "?Term", "", |m, a| m.add_to_bag(a[0]).map(|()| true)),
    Builtin::inline("$bag_close", "-List", "", |m, a| m.close_bag().map(|list| m.unify(a[0], list))),
    Builtin::inline("$time_alarm", "+Seconds, -Alarm", "", time_alarm),
    Builtin::inline("$inference_alarm", "+Count, +Level, -Alarm", "", inference_alarm),
    Builtin::called("$profile", "+IsOn, -Costs", "", super::profile::switch),
    Builtin::inline("$remove_alarm", "+Alarm", "", |m, a| { m.remove_alarm(m.integer_argument(a[0])?); Ok(true) }),
];

fn repeat(m: &mut Machine, _: &[Cell]) -> Result<bool> {
    static AGAIN: Redo = Redo::new(|_| Ok(true));
    // SAFETY: a called builtin may leave a choice point.
    unsafe { m.push_redo(&AGAIN, &[]) };
    Ok(true)
}

fn mark_catch(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    // SAFETY: a called builtin has a continuation, and may leave a choice point.
    Ok(unsafe { m.push_catch(a) })
}

/// Marks the call of a goal whose choice points, once gone, run the cleanup goal.
fn mark_cleanup(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    // SAFETY: a called builtin may leave a choice point.
    unsafe { m.push_redo(&CLEANUP, a) };
    m.guards.push(m.choices.len() - 1, None, 0);
    Ok(true)
}

/// Drops the newest choice point if it is the current clause's `marker`, and tells whether.
#[inline]
fn pop_marker(m: &mut Machine, marker: &'static Redo) -> bool {
    let is_newest = m.newest_choice().is(marker) && m.newest_choice().frame == m.frame;
    if is_newest {
        // SAFETY: it is not the bottom one, and no compiled code counts on a marker.
        unsafe { m.drop_choices(m.choices.len() - 1) };
    }
    is_newest
}

/// Whatever the level, the cut stays within the woken or delimited goal that makes it, if one does.
fn cut(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let level = m.count_argument(a[0])?.max(m.continuations.floor());
    if m.is_suspended_above(level) {
        return Err(Fault::permission("cut", "level", a[0]));
    }
    // SAFETY: compiled code counts only on the choice points that were just looked for.
    match unsafe { m.cut_to_cleanup(level) } {
        Some(cleanup) => m.jump_to_library("$cleanup_and_cut", &[cleanup, a[0]]),
        None => Ok(true),
    }
}

fn time_alarm(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    const YEARS: Duration = Duration::from_secs(1 << 32);
    let number = m.set_alarm(Alarm::Time(clock::now() + m.duration_argument(a[0])?.min(YEARS)));
    Ok(m.unify(a[1], Cell::int(number)))
}

fn inference_alarm(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let limit = m.inferences().saturating_add(a[0].as_int().map_or(u64::MAX, |n| n as u64));
    let number = m.set_alarm(Alarm::Inferences(limit, m.count_argument(a[1])?));
    Ok(m.unify(a[2], Cell::int(number)))
}
