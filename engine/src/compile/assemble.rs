//! The fifth pass: steps become the instructions of one clause.
//!
//! It drops the frame, orders the moves before each call, has runs of instructions [`merged`],
//! resolves labels, and closes the clause with its layout.

use super::instruction::{Instruction, Layout, Lifetime, Loads, Moves, SCRATCH};
use super::merge::merged;
use super::steps::{Source, Step};
use super::{Slot, Unit};

pub fn instructions(
    unit: Unit,
    origin: super::instruction::Origin,
    steps: Vec<Step>,
    lifetimes: &[Lifetime],
) -> Vec<Instruction> {
    let instructions = Vec::with_capacity(steps.len() + 1);
    let mut code = Assembly { instructions, merge: unit.optimise, joined: 0 };
    let mut labels = Vec::new();
    let (mut shallow, mut open_conditions) = (Vec::new(), Vec::new());
    let (mut framed, mut framed_since, mut frame_size) = (Vec::new(), None, 0);
    // For the entry and each step, how many instructions there are once it is done.
    let mut ends = vec![0];
    for step in steps {
        match step {
            Step::Do(instruction @ Instruction::Allocate { size, .. }) => {
                frame_size = frame_size.max(size);
                code.push(instruction);
                framed_since = Some(code.length());
            }
            Step::Do(instruction @ Instruction::Build { parts, .. }) => {
                code.instructions.insert(code.instructions.len() - parts as usize, instruction);
                code.merge_last();
            }
            Step::Do(instruction) => code.push(instruction),
            Step::Label { label, framed: is_framed } => {
                labels.resize(labels.len().max(label as usize + 1), 0);
                labels[label as usize] = code.length() as i32;
                code.joined = code.instructions.len();
                framed.extend(framed_since.map(|start| start..code.length()));
                framed_since = is_framed.then_some(code.length());
            }
            Step::Try { foresight, level, otherwise: target, shallow } => {
                code.instructions.extend(foresight);
                code.push(Instruction::TryElse { framed: framed_since.is_some(), level, target });
                open_conditions.extend(shallow.then_some(code.length()));
            }
            Step::EndShallow => {
                shallow.extend(open_conditions.pop().map(|start| start..code.length()))
            }
            Step::Save => {}
            Step::Proceed if framed_since.is_some() => code.push(Instruction::LeaveProceed),
            Step::Proceed => code.push(Instruction::Proceed),
            Step::Call { predicate, arguments, last } => {
                let leaves = last && framed_since.is_some();
                let (loads, from_frame) = code.load_arguments(&arguments, last, leaves);
                code.push(match (last, from_frame) {
                    (false, false) => Instruction::Call { loads, predicate },
                    (false, true) => Instruction::LoadCall { loads, predicate },
                    (true, false) => Instruction::Execute { loads, predicate },
                    (true, true) => Instruction::LeaveExecute { loads, predicate },
                });
            }
        }
        ends.push(code.length());
    }
    framed.extend(framed_since.map(|start| start..code.length()));
    let mut instructions = code.instructions;
    for (at, instruction) in (0..).zip(&mut instructions) {
        if let Some(target) = instruction.target_mut().filter(|target| **target != 0) {
            *target = labels[*target as usize] - at;
        }
    }
    // Merging can leave the count after a part above the count after its whole term.
    for at in (1..ends.len()).rev() {
        ends[at - 1] = ends[at - 1].min(ends[at]);
    }
    let place = |life: &Lifetime| Lifetime {
        from: ends[life.from as usize],
        until: ends[life.until as usize],
        ..*life
    };
    let layout = Layout {
        module: unit.module,
        functor: unit.functor,
        origin,
        length: instructions.len() as u32,
        framed: framed.into(),
        frame_size,
        lifetimes: lifetimes.iter().map(place).filter(|life| life.from < life.until).collect(),
        shallow: shallow.into(),
    };
    instructions.push(Instruction::End { layout: Box::new(layout) });
    instructions
}

struct Assembly {
    instructions: Vec<Instruction>,
    merge: bool,
    /// The latest place that a jump leads to. Nothing merges across it.
    joined: usize,
}

impl Assembly {
    fn length(&self) -> u32 {
        self.instructions.len() as u32
    }

    /// Moves every argument to its register without overwriting one that is still to be read. The
    /// last moves are left for the call to make: this gives them, and whether they read the frame.
    fn load_arguments(&mut self, arguments: &[Source], last: bool, leaves: bool) -> (Loads, bool) {
        let (mut moves, mut from_frame, mut constants, mut fresh) =
            (vec![], vec![], vec![], vec![]);
        for (to, source) in (0..).zip(arguments) {
            match *source {
                Source::Slot(from) if from < 0 => from_frame.push((to, from)),
                Source::Slot(from) => moves.extend((from != to).then_some((to, from))),
                Source::Constant(value) => constants.push((to, value)),
                Source::Fresh(copy) => fresh.push((to, copy)),
            }
        }
        let reads_frame = leaves || !from_frame.is_empty();
        debug_assert!(!last || leaves == reads_frame);
        let is_read = |register: Slot| moves.iter().any(|&(_, from)| from == register);
        let mut loads = Loads::default();
        if let Some(&(to, copy)) = fresh.last().filter(|_| self.merge)
            && let (Ok(to), Ok(copy)) = (u8::try_from(to), i8::try_from(copy))
            && copy < 0
        {
            loads.fresh = (to, copy);
            fresh.pop();
        }
        let others =
            constants.into_iter().map(|(to, value)| (to, Instruction::Constant { to, value }));
        let others = others
            .chain(fresh.into_iter().map(|(to, copy)| (to, Instruction::Variable { to, copy })));
        // These go first where they can, which leaves the moves to merge with the call.
        let (late, early): (Vec<_>, Vec<_>) = others.partition(|&(to, _)| is_read(to));
        early.into_iter().for_each(|(_, instruction)| self.push(instruction));
        let mut moves = in_safe_order(moves);
        if reads_frame || !late.is_empty() {
            moves.drain(..).for_each(|(to, from)| self.push_move(to, from));
            late.into_iter().for_each(|(_, instruction)| self.push(instruction));
            moves = from_frame;
        }
        let fits =
            |pair: &&(Slot, Slot)| self.merge && Moves::<1>::default().with(**pair).is_some();
        let kept = moves.iter().rev().take(loads.moves.capacity()).take_while(fits).count();
        let (before, within) = moves.split_at(moves.len() - kept);
        before.iter().for_each(|&(to, from)| self.push_move(to, from));
        loads.moves =
            within.iter().try_fold(loads.moves, |all, &pair| all.with(pair)).unwrap_or_default();
        (loads, reads_frame)
    }

    fn push_move(&mut self, to: Slot, from: Slot) {
        self.push(Instruction::Move { to, from });
    }

    fn push(&mut self, instruction: Instruction) {
        self.instructions.push(instruction);
        self.merge_last();
    }

    fn merge_last(&mut self) {
        if self.merge
            && let Some((count, merged)) = merged(&self.instructions[self.joined..])
        {
            self.instructions.truncate(self.instructions.len() - count);
            self.instructions.push(merged);
        }
    }
}

/// Moves between registers that have the effect of making all of `moves` at once.
fn in_safe_order(mut moves: Vec<(Slot, Slot)>) -> Vec<(Slot, Slot)> {
    let mut ordered = Vec::with_capacity(moves.len());
    while let Some(&(blocked, _)) = moves.first() {
        match moves.iter().position(|&(to, _)| moves.iter().all(|&(_, from)| from != to)) {
            Some(ready) => ordered.push(moves.remove(ready)),
            None => {
                ordered.push((SCRATCH, blocked));
                let readers = moves.iter_mut().filter(|(_, from)| *from == blocked);
                readers.for_each(|(_, from)| *from = SCRATCH);
            }
        }
    }
    ordered
}
