//! The fourth pass: steps become the instructions of one clause.
//!
//! It opens and drops the frame, orders the moves before each call, merges common runs of
//! instructions into one, resolves labels, and closes the clause with its layout.

use super::allocate::Frame;
use super::generate::{Source, Step};
use super::instruction::{FRAME_HEADER, Instruction, Layout, Lifetime, Loads, SCRATCH};
use super::{Slot, Unit};
use crate::term::Tag;

pub fn instructions(unit: Unit, steps: Vec<Step>, frame: Frame) -> Vec<Instruction> {
    let mut code = Assembly { instructions: Vec::new(), merge: unit.optimise, joined: 0 };
    code.open(&frame);
    let mut labels = Vec::new();
    let (mut shallow, mut open_conditions) = (Vec::new(), Vec::new());
    // For the entry and each step, how many instructions there are once it is done.
    let mut ends = vec![code.length()];
    for step in steps {
        match step {
            Step::Do(Instruction::TryElse { level, target, .. }) => {
                code.push(Instruction::TryElse { framed: frame.framed, level, target });
            }
            Step::Do(instruction) => code.push(instruction),
            Step::Label(label) => {
                labels.resize(labels.len().max(label as usize + 1), 0);
                labels[label as usize] = code.length() as i32;
                code.joined = code.instructions.len();
            }
            Step::Shallow => open_conditions.push(code.length()),
            Step::EndShallow => {
                shallow.extend(open_conditions.pop().map(|start| start..code.length()))
            }
            Step::Reentry => {}
            Step::Proceed if frame.framed => code.push(Instruction::LeaveProceed),
            Step::Proceed => code.push(Instruction::Proceed),
            Step::Call { predicate, arguments, last } => {
                code.load_arguments(&arguments);
                let loads = code.take_loads();
                code.push(match (last, frame.framed) {
                    (false, _) => Instruction::Call { loads, predicate },
                    (true, true) => Instruction::LeaveExecute { loads, predicate },
                    (true, false) => Instruction::Execute { loads, predicate },
                });
            }
        }
        ends.push(code.length());
    }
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
        slot: life.slot,
        from: ends[life.from as usize],
        until: ends[life.until as usize],
    };
    let layout = Layout {
        module: unit.module,
        functor: unit.functor,
        length: instructions.len() as u32,
        framed: frame.framed,
        lifetimes: frame.lifetimes.iter().map(place).collect(),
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

    fn open(&mut self, frame: &Frame) {
        if !frame.framed {
            return;
        }
        let mut saved = [0; 11];
        let mut count = 0;
        for (place, register) in
            saved.iter_mut().zip(frame.saved.iter().map_while(|&from| u8::try_from(from).ok()))
        {
            *place = register;
            count += 1;
        }
        self.push(Instruction::Allocate {
            level: frame.saves_level,
            size: frame.size as u16,
            count: count as u8,
            saved,
        });
        let first = FRAME_HEADER + 1 + usize::from(frame.saves_level);
        for (index, &from) in frame.saved.iter().enumerate().skip(count) {
            self.push(Instruction::Move { to: -((first + index) as Slot), from });
        }
    }

    /// Moves every argument to its register without overwriting one that is still to be read.
    fn load_arguments(&mut self, arguments: &[Source]) {
        let mut moves: Vec<(Slot, Slot)> = Vec::new();
        for (to, source) in (0..).zip(arguments) {
            match *source {
                Source::Slot(from) if from != to => moves.push((to, from)),
                _ => {}
            }
        }
        // Constants go first where they can, which leaves the moves to merge with the call.
        let mut late = Vec::new();
        for (to, source) in (0..).zip(arguments) {
            match *source {
                Source::Constant(value) if moves.iter().all(|&(_, from)| from != to) => {
                    self.push(Instruction::Constant { to, value })
                }
                Source::Constant(value) => late.insert(0, Instruction::Constant { to, value }),
                Source::Fresh(copy) => late.push(Instruction::Variable { to, copy }),
                Source::Slot(_) => {}
            }
        }
        while let Some(&(blocked, _)) = moves.first() {
            if let Some(ready) =
                moves.iter().position(|&(to, _)| moves.iter().all(|&(_, from)| from != to))
            {
                let (to, from) = moves.remove(ready);
                self.push(Instruction::Move { to, from });
            } else {
                self.push(Instruction::Move { to: SCRATCH, from: blocked });
                moves
                    .iter_mut()
                    .filter(|(_, from)| *from == blocked)
                    .for_each(|(_, from)| *from = SCRATCH);
            }
        }
        late.into_iter().for_each(|instruction| self.push(instruction));
    }

    /// Takes back the last moves into argument registers, as far as a call can make them.
    fn take_loads(&mut self) -> Loads {
        let mut loads = Loads::default();
        let register = |to: Slot| u8::try_from(to).ok().filter(|_| self.merge);
        if let [.., Instruction::Variable { to, copy }] = self.instructions[self.joined..]
            && let Some(to) = register(to)
        {
            (loads.moves, loads.to[2], loads.from[2]) = (Loads::FRESH, to, copy);
            self.instructions.pop();
        }
        let moves = match self.instructions[self.joined..] {
            [.., Instruction::Move { to, from }] => vec![(to, from)],
            [.., Instruction::Move2 { moves }] => moves.to_vec(),
            [.., Instruction::Move3 { moves }] if loads.moves == 0 => moves.to_vec(),
            _ => return loads,
        };
        if let Some(registers) =
            moves.iter().map(|&(to, _)| register(to)).collect::<Option<Vec<u8>>>()
        {
            for (index, (to, (_, from))) in registers.into_iter().zip(moves).enumerate() {
                (loads.moves, loads.to[index], loads.from[index]) = (loads.moves + 1, to, from);
            }
            self.instructions.pop();
        }
        loads
    }

    fn push(&mut self, instruction: Instruction) {
        self.instructions.push(instruction);
        if self.merge
            && let Some((count, merged)) = merged(&self.instructions[self.joined..])
        {
            self.instructions.truncate(self.instructions.len() - count);
            self.instructions.push(merged);
        }
    }
}

/// One instruction that does the work of the last few, and how many those are.
fn merged(instructions: &[Instruction]) -> Option<(usize, Instruction)> {
    use Instruction::*;
    Some(match *instructions {
        [.., Move { to: a, from: b }, Move { to, from }] => {
            (2, Move2 { moves: [(a, b), (to, from)] })
        }
        [.., Move2 { moves: [a, b] }, Move { to, from }] => {
            (2, Move3 { moves: [a, b, (to, from)] })
        }
        [.., GetList { from, count: 1 }, PartFirst { to: head }, PartFirst { to: tail }] => {
            (3, GetListFirsts { from, head, tail })
        }
        [.., GetList { from, count: 1 }, PartValue { from: head }, PartFirst { to: tail }] => {
            (3, GetListValue { from, head, tail })
        }
        [
            ..,
            Build { tag: Tag::List, to, parts: 2 },
            PartValue { from: head },
            PartValue { from: tail },
        ] => (3, BuildList { to, head, tail }),
        [.., PartFirst { .. }] => return merged_structure(instructions),
        _ => return None,
    })
}

fn merged_structure(instructions: &[Instruction]) -> Option<(usize, Instruction)> {
    let mut to = Vec::new();
    for instruction in instructions.iter().rev().take(5) {
        match *instruction {
            Instruction::PartFirst { to: slot } => to.insert(0, i8::try_from(slot).ok()?),
            Instruction::GetStructure { from, functor } if functor.arity() == to.len() => {
                let to = std::array::from_fn(|index| to.get(index).copied().unwrap_or(0));
                return Some((
                    functor.arity() + 1,
                    Instruction::GetStructureFirsts { from: from.try_into().ok()?, to, functor },
                ));
            }
            _ => return None,
        }
    }
    None
}
