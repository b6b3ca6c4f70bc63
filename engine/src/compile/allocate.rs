//! The third pass: each virtual slot gets a register, or a place in the frame if it must outlive
//! a call.
//!
//! A value goes straight to the argument register that its call wants whenever that is free, which
//! removes most moves. Frame slots are never reused, since backtracking may need an old value.

use super::generate::{Source, Step};
use super::instruction::{Access, FRAME_HEADER, Instruction, Lifetime, SCRATCH};
use super::{Slot, Unit};

/// What the assembler needs to open the clause. Positions count steps from 1; 0 is the entry.
pub struct Frame {
    pub framed: bool,
    pub size: usize,
    pub saves_level: bool,
    /// The argument registers to copy into the first slots, after the cut level.
    pub saved: Vec<Slot>,
    pub lifetimes: Vec<Lifetime>,
}

#[derive(Clone, Copy, Default)]
struct Interval {
    defined: u32,
    last_used: u32,
    wanted: Option<Slot>,
}

/// Rewrites the steps in place. `None` if the clause needs more slots than there are.
pub fn slots(unit: Unit, steps: &mut [Step]) -> Option<Frame> {
    let arity = unit.functor.arity();
    // After these positions the registers hold nothing.
    let is_barrier = |step: &Step| matches!(step, Step::Reentry | Step::Call { last: false, .. });
    let barriers: Vec<u32> =
        (1..).zip(&*steps).filter(|(_, step)| is_barrier(step)).map(|(at, _)| at).collect();
    let first_barrier = barriers.first().copied().unwrap_or(u32::MAX);
    let (intervals, kept) = intervals(arity, first_barrier, steps)?;

    let mut size = FRAME_HEADER;
    let mut frame_slot = || {
        size += 1;
        -(size as Slot)
    };
    let mut lifetimes = Vec::new();
    let mut note = |slot, interval: &Interval| {
        lifetimes.push(Lifetime { slot, from: interval.defined, until: interval.last_used });
        slot
    };

    // An argument that is needed after a call is used from its register until then, and from a
    // copy in the frame afterwards.
    let mut kept_slots = vec![0; arity + 1];
    let mut saved = Vec::new();
    for argument in
        std::iter::once(arity).chain(0..arity).filter(|&index| kept[index].last_used > 0)
    {
        kept_slots[argument] = note(frame_slot(), &kept[argument]);
        saved.extend((argument < arity).then_some(argument as Slot));
    }

    let call_arity =
        |step: &Step| if let Step::Call { arguments, .. } = step { arguments.len() } else { 0 };
    // The register after the arguments takes the values that nothing reads.
    let unread = steps.iter().map(call_arity).fold(arity, usize::max);
    let first_temporary = unread + 1;
    let mut busy_until = vec![0; first_temporary];
    let mut homes = vec![unread as Slot; intervals.len()];
    let mut order: Vec<usize> = (0..intervals.len()).filter(|&index| index != arity).collect();
    order.sort_by_key(|&index| intervals[index].defined);
    for index in order {
        let interval = &intervals[index];
        if interval.last_used == 0 {
            continue;
        }
        let next_barrier = barriers.get(barriers.partition_point(|&at| at < interval.defined));
        if next_barrier.is_some_and(|&at| at < interval.last_used) {
            homes[index] = note(frame_slot(), interval);
            continue;
        }
        let is_free = |register: &usize| {
            busy_until.get(*register).is_none_or(|&until| until <= interval.defined)
        };
        let wanted = interval
            .wanted
            .filter(|_| unit.optimise)
            .map(|register| register as usize)
            .filter(is_free);
        let register = if index < arity {
            index
        } else {
            wanted.or_else(|| (first_temporary..SCRATCH as usize).find(is_free))?
        };
        busy_until.resize(busy_until.len().max(register + 1), 0);
        busy_until[register] = interval.last_used;
        homes[index] = note(register as Slot, interval);
    }

    for (at, step) in (1..).zip(&mut *steps) {
        if at <= first_barrier
            && matches!(step, Step::Do(Instruction::Cut { level }) if *level as usize == arity)
        {
            *step = Step::Do(Instruction::NeckCut);
        }
        visit_slots(step, |slot, _| {
            let index = *slot as usize;
            *slot =
                if index <= arity && at > first_barrier { kept_slots[index] } else { homes[index] };
        });
    }
    let framed = size > FRAME_HEADER
        || steps.iter().any(|step| matches!(step, Step::Call { last: false, .. }));
    Some(Frame { framed, size, saves_level: kept[arity].last_used > 0, saved, lifetimes })
}

/// The interval of each virtual slot and, apart, those of the arguments after the first barrier.
fn intervals(
    arity: usize,
    first_barrier: u32,
    steps: &mut [Step],
) -> Option<(Vec<Interval>, Vec<Interval>)> {
    let mut intervals = vec![Interval::default(); arity + 1];
    let mut kept = intervals.clone();
    for (at, step) in (1..).zip(steps) {
        // A term is in its slot only once its last part is written.
        let delay = if let Step::Do(Instruction::Build { parts, .. }) = step { *parts } else { 0 };
        visit_slots(step, |&mut slot, access| {
            let index = slot as usize;
            intervals.resize(intervals.len().max(index + 1), Interval::default());
            match access {
                Access::Write => intervals[index].defined = at + delay,
                Access::Read if index <= arity && at > first_barrier => kept[index].last_used = at,
                Access::Read => intervals[index].last_used = at,
            }
        });
        if let Step::Call { arguments, .. } = step {
            for (register, source) in (0..).zip(arguments) {
                if let Source::Slot(slot) = source {
                    intervals[*slot as usize].wanted.get_or_insert(register);
                }
            }
        }
    }
    (intervals.len() < Slot::MAX as usize - FRAME_HEADER).then_some((intervals, kept))
}

fn visit_slots(step: &mut Step, mut visit: impl FnMut(&mut Slot, Access)) {
    match step {
        Step::Do(instruction) => instruction.visit_slots(visit),
        Step::Call { arguments, .. } => {
            for source in arguments {
                match source {
                    Source::Slot(slot) => visit(slot, Access::Read),
                    Source::Fresh(slot) => visit(slot, Access::Write),
                    Source::Constant(_) => {}
                }
            }
        }
        _ => {}
    }
}
