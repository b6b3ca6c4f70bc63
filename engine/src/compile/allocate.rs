//! The fourth pass: each virtual slot that has no place in the frame gets a register.
//!
//! A value goes straight to the argument register that its call wants whenever that is free, which
//! removes most moves.

use super::instruction::{Access, FIRST_RESERVED, Lifetime};
use super::steps::{Liveness, Source, Step, Steps};
use super::{Slot, Unit};

/// Rewrites the steps in place, and gives the lifetimes by positions of steps. `homes` has the
/// places in the frame. `None` if the clause needs more registers than there are.
pub fn registers(unit: Unit, steps: &mut Steps, mut homes: Vec<Slot>) -> Option<Vec<Lifetime>> {
    let arity = unit.functor.arity();
    let liveness = Liveness::of(steps);
    let mut wanted = vec![None; steps.slots];
    // The register after the arguments takes the values that nothing reads.
    let mut unread = arity;
    for step in &steps.list {
        let Step::Call { arguments, .. } = step else { continue };
        unread = unread.max(arguments.len());
        for (register, source) in arguments.iter().enumerate().filter(|_| unit.optimise) {
            if let Source::Slot(slot) = source {
                wanted[*slot as usize].get_or_insert(register);
            }
        }
    }

    // For each register, the values that it holds now or further on.
    let mut holders: Vec<Vec<Slot>> = (0..arity).map(|slot| vec![slot as Slot]).collect();
    (0..arity).for_each(|slot| homes[slot] = slot as Slot);
    let mut is_full = false;
    for (at, step) in (1..).zip(&mut steps.list) {
        step.visit_slots(|slot, access| {
            let value = *slot as usize;
            if access == Access::Write && homes[value] == 0 {
                // Of two values that are live together, one is live where the other is written.
                let mut is_free = |register: &usize| {
                    holders.resize(holders.len().max(register + 1), Vec::new());
                    let holders = &mut holders[*register];
                    holders.retain(|&other| liveness.spans(other).any(|span| span.end > at));
                    !holders.iter().any(|&other| liveness.is_live_after(other, at))
                };
                let register = if liveness.is_live_after(*slot, at) {
                    let mut choices = wanted[value].into_iter().chain(unread + 1..FIRST_RESERVED);
                    choices.find(&mut is_free).inspect(|&found| holders[found].push(*slot))
                } else {
                    Some(unread)
                };
                is_full |= register.is_none();
                homes[value] = register.unwrap_or(unread) as Slot;
            }
            *slot = homes[value];
        });
    }

    let lifetimes = homes.iter().enumerate().flat_map(|(value, &slot)| {
        let lifetime =
            move |span: std::ops::Range<u32>| Lifetime { slot, from: span.start, until: span.end };
        liveness.spans(value as Slot).map(lifetime)
    });
    (!is_full).then(|| lifetimes.collect())
}
