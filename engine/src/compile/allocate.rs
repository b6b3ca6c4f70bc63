//! The fourth pass: each virtual slot that has no place in the frame gets a register.
//!
//! A value goes straight to the argument register that its call wants whenever that is free, which
//! removes most moves.

use super::instruction::{Access, FIRST_RESERVED, Instruction, Lifetime};
use super::steps::{Liveness, Source, Step, Steps};
use super::{Slot, Unit};

#[derive(Clone, Default)]
struct Register {
    /// The values that it holds now or further on.
    holders: Vec<Slot>,
    busy_until: u32,
}

impl Register {
    /// Takes a value that the step at `at` writes, if it is free. That is enough, because of two
    /// values that are ever live together, one is live where the other is written.
    fn take(&mut self, value: Slot, at: u32, liveness: &Liveness) -> bool {
        if self.busy_until <= at {
            self.holders.retain(|&holder| {
                let span = liveness.next_span(holder, at);
                if let Some(span) = span.as_ref().filter(|span| span.start <= at) {
                    self.busy_until = span.end;
                }
                span.is_some()
            });
        }
        self.holders.extend((self.busy_until <= at).then_some(value));
        self.busy_until <= at
    }
}

/// Rewrites the steps in place, and gives the lifetimes by positions of steps. `homes` has the
/// places in the frame. `None` if the clause needs more registers than there are.
pub fn registers(unit: Unit, steps: &mut Steps, mut homes: Vec<Slot>) -> Option<Vec<Lifetime>> {
    let arity = unit.functor.arity();
    let liveness = Liveness::of(steps)?;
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

    let mut registers = vec![Register::default(); unread + 1];
    for argument in 0..arity {
        homes[argument] = argument as Slot;
        registers[argument].holders.push(argument as Slot);
    }
    let (mut is_full, mut levels) = (false, Vec::new());
    for (at, step) in (1..).zip(&mut steps.list) {
        if let Step::Do(Instruction::Cut { level } | Instruction::SoftCut { level }) = *step {
            levels.push(level as usize);
        }
        step.visit_slots(|slot, access| {
            let value = *slot as usize;
            if access == Access::Write && homes[value] == 0 {
                let mut takes = |&number: &usize| {
                    registers.resize(registers.len().max(number + 1), Register::default());
                    registers[number].take(*slot, at, &liveness)
                };
                let register = match liveness.is_live_after(*slot, at) && !is_full {
                    true => {
                        wanted[value].into_iter().chain(unread + 1..FIRST_RESERVED).find(&mut takes)
                    }
                    false => Some(unread),
                };
                is_full |= register.is_none();
                homes[value] = register.unwrap_or(unread) as Slot;
            }
            *slot = homes[value];
        });
    }

    levels.sort_unstable();
    let lifetimes = homes.iter().enumerate().flat_map(|(value, &slot)| {
        let is_level = levels.binary_search(&value).is_ok();
        let lifetime = move |span: std::ops::Range<u32>| Lifetime {
            slot,
            is_level,
            from: span.start,
            until: span.end,
        };
        liveness.spans(value as Slot).map(lifetime)
    });
    (!is_full).then(|| lifetimes.collect())
}
