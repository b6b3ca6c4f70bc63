//! What can be known about a clause from the arguments of a call, without unifying them: the
//! principal functors in its head, and the test that opens its body.

use super::goals::{Clause, Goal, Test};
use super::instruction::{Classes, Orders, Position};
use crate::term::{Cell, Tag, Terms};

/// How many arguments, and how many arguments of each, may choose a clause.
pub const ARGUMENTS: usize = 12;
pub const INSIDE: usize = 3;

/// The operands of a guard: two positions, or a position and a small integer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Operands {
    pub left: Position,
    pub right: Result<Position, Cell>,
    /// Compares them as terms, not as integers: identical ones are equal, and ones that cannot unify
    /// are less.
    pub as_terms: bool,
}

fn as_terms(left: Position, right: Position, identical: bool) -> Requirement {
    let operands = Operands { left: left.min(right), right: Ok(left.max(right)), as_terms: true };
    Requirement::Compare(operands, Orders(if identical { Orders::EQUAL } else { Orders::LESS }))
}

#[derive(Clone, Copy)]
pub enum Requirement {
    /// The term has this [`Terms::key`].
    Key(Position, Cell),
    Class(Position, Classes),
    Compare(Operands, Orders),
}

pub struct Summary {
    /// The clause fails, without any effect, unless all of these hold.
    pub requirements: Vec<Requirement>,
    /// Once all the requirements hold, the clause is sure to reach a cut.
    pub commits: bool,
}

impl Summary {
    pub fn new(clause: &Clause) -> Summary {
        let block = clause.block;
        let mut summary =
            Summary { requirements: Vec::new(), commits: clause.head().len() <= ARGUMENTS };
        let mut variables: Vec<(Cell, Position)> = Vec::new();
        for (argument, &term) in (0..).zip(clause.head()).take(ARGUMENTS) {
            let inner = block.arguments(term);
            summary.commits &= inner.len() <= INSIDE;
            for (inside, &term) in
                (0..).zip(std::iter::once(&term).chain(inner.iter().take(INSIDE)))
            {
                let (term, position) = (block.resolve(term), Position { argument, inside });
                if let Some(key) = block.key(term) {
                    summary.requirements.push(Requirement::Key(position, key));
                    summary.commits &= term.is_immediate() || term.is_compound() && inside == 0;
                } else if let Some(&(_, first)) = variables.iter().find(|(other, _)| *other == term)
                {
                    summary.requirements.push(as_terms(first, position, true));
                } else {
                    variables.push((term, position));
                }
            }
        }

        let position = |term| {
            variables.iter().find(|(other, _)| *other == block.resolve(term)).map(|found| found.1)
        };
        let compare = |left, right, orders| {
            let constant = Some(block.resolve(right)).filter(|cell| cell.is(Tag::Integer));
            let right = position(right).map(Ok).or(constant.map(Err))?;
            Some(Requirement::Compare(
                Operands { left: position(left)?, right, as_terms: false },
                orders,
            ))
        };
        let guard = match clause.body.first() {
            Some(&Goal::Test(Test::Class(classes, term))) => {
                position(term).map(|at| Requirement::Class(at, classes))
            }
            Some(&Goal::Test(Test::Compare(orders, left, right))) => {
                compare(left, right, orders).or_else(|| compare(right, left, orders.mirrored()))
            }
            Some(&Goal::Test(Test::Identical(expect, left, right))) => position(left)
                .zip(position(right))
                .map(|(left, right)| as_terms(left, right, expect)),
            Some(&Goal::Unify(left, right)) => {
                position(left).zip(position(right)).map(|(left, right)| as_terms(left, right, true))
            }
            _ => None,
        };
        summary.requirements.extend(guard);
        summary.commits &= matches!(clause.body.get(usize::from(guard.is_some())), Some(Goal::Cut));
        summary
    }
}
