//! Common runs of instructions that one instruction can do, to save choosing each in turn.

use super::Slot;
use super::instruction::{FRAME_HEADER, Instruction, Moves, Registers, Subterm};
use crate::term::Tag;

/// One instruction that does the work of the last few, and how many those are.
pub fn merged(instructions: &[Instruction]) -> Option<(usize, Instruction)> {
    use Instruction::*;
    match *instructions {
        [ref before @ .., Move { to, from }] => merged_move(before.last(), to, from),
        [.., Allocate { level: false, size, count: 0, saved }, StoreLevel { to }]
            if to == -(FRAME_HEADER as Slot) - 1 =>
        {
            Some((2, Allocate { level: true, size, count: 0, saved }))
        }
        [.., Integers { first, second, target }, Integers { first: next, target: same, .. }]
            if first == second && target == same =>
        {
            Some((2, Integers { first, second: next, target }))
        }
        [.., GetValue { left, right }, Proceed] => Some((2, GetValueProceed { left, right })),
        [.., GetConstant { from, value }, Proceed] => Some((2, GetConstantProceed { from, value })),
        [.., Subterm { .. }] => merged_term(instructions),
        _ => None,
    }
}

fn merged_move(before: Option<&Instruction>, to: Slot, from: Slot) -> Option<(usize, Instruction)> {
    use Instruction::*;
    let kind = |moves| match (to < 0, from < 0) {
        (false, false) => Copy { moves },
        (false, true) => Load { moves },
        _ => Store { moves },
    };
    let earlier = match (before, to < 0, from < 0) {
        (Some(&Allocate { level, size, count, mut saved }), true, _)
            if -to as usize == FRAME_HEADER + 1 + usize::from(level) + usize::from(count) =>
        {
            *saved.get_mut(usize::from(count))? = u8::try_from(from).ok()?;
            return Some((2, Allocate { level, size, count: count + 1, saved }));
        }
        (Some(Copy { moves }), false, false)
        | (Some(Load { moves }), false, true)
        | (Some(Store { moves }), true, _) => moves.with((to, from)),
        _ => None,
    };
    match earlier {
        Some(moves) => Some((2, kind(moves))),
        None => Some((1, kind(Moves::default().with((to, from))?))),
    }
}

fn merged_term(instructions: &[Instruction]) -> Option<(usize, Instruction)> {
    use self::Subterm::{Constant, First, Value};
    use Instruction::*;
    let is_part = |instruction: &&Instruction| matches!(instruction, Subterm { .. });
    let count = instructions.iter().rev().take(Registers::CAPACITY + 1).take_while(is_part).count();
    let (before, parts) = instructions.split_at(instructions.len() - count);
    let registers = |parts: &[Instruction], wanted| {
        Registers::of(parts.iter().map(|part| match *part {
            Subterm { kind, to, from, .. } if kind == wanted => {
                Some(if kind == First { to } else { from })
            }
            _ => None,
        }))
    };
    let merged = match (before.last()?, parts) {
        (
            &GetList { from, count: 1 },
            &[Subterm { kind, to, from: head, value }, Subterm { kind: First, to: tail, .. }],
        ) => match kind {
            First => GetListFirsts { from, head: to, tail },
            Value => GetListValue { from, head, tail },
            Constant => GetListConstant { from, tail, value },
        },
        (
            &GetList { from, count: 1 },
            &[Subterm { kind: Value, from: head, .. }, Subterm { kind: Value, from: tail, .. }],
        ) => GetListValues { from, head, tail },
        (&GetStructure { from, functor }, _) if functor.arity() == count => GetStructureFirsts {
            from: from.try_into().ok()?,
            to: registers(parts, First)?,
            functor,
        },
        (
            &Build { tag: Tag::List, to, parts: 2 },
            &[Subterm { kind: Value, from: head, .. }, Subterm { kind: Value, from: tail, .. }],
        ) => BuildList { to, head, tail },
        (
            &Build { tag: Tag::Structure, to, parts },
            &[Subterm { value: header, .. }, ref arguments @ ..],
        ) if parts as usize == count => {
            BuildStructure { to: to.try_into().ok()?, from: registers(arguments, Value)?, header }
        }
        _ => return None,
    };
    Some((count + 1, merged))
}
