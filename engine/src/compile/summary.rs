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

/// The arguments of the head, and the test that opens the body, that need no code because the
/// requirement for them is known to hold.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Proven(u16);

impl Proven {
    const GUARD: Proven = Proven(1 << ARGUMENTS);

    pub fn and(self, other: Proven) -> Proven {
        Proven(self.0 | other.0)
    }

    pub fn has_argument(self, argument: usize) -> bool {
        argument < ARGUMENTS && self.0 >> argument & 1 == 1
    }

    pub fn has_guard(self) -> bool {
        self.0 & Proven::GUARD.0 != 0
    }
}

pub struct Summary {
    /// The clause fails, without any effect, unless all of these hold.
    pub requirements: Vec<Requirement>,
    /// What each of them proves.
    pub proofs: Vec<Proven>,
    /// Once all the requirements hold, the clause is sure to reach a cut.
    pub commits: bool,
}

impl Summary {
    fn require(&mut self, requirement: Requirement, proof: Proven) {
        self.requirements.push(requirement);
        self.proofs.push(proof);
    }

    pub fn new(clause: &Clause) -> Summary {
        let block = clause.block;
        let mut summary = Summary {
            requirements: Vec::new(),
            proofs: Vec::new(),
            commits: clause.head().len() <= ARGUMENTS,
        };
        let mut variables: Vec<(Cell, Position)> = Vec::new();
        for (argument, &term) in (0..).zip(clause.head()).take(ARGUMENTS) {
            let inner = block.arguments(term);
            summary.commits &= inner.len() <= INSIDE;
            for (inside, &term) in
                (0..).zip(std::iter::once(&term).chain(inner.iter().take(INSIDE)))
            {
                let (term, position) = (block.resolve(term), Position { argument, inside });
                let proof = Proven(u16::from(inside == 0 && term.is_immediate()) << argument);
                if let Some(key) = block.key(term) {
                    summary.require(Requirement::Key(position, key), proof);
                    summary.commits &= term.is_immediate() || term.is_compound() && inside == 0;
                } else if let Some(&(_, first)) = variables.iter().find(|(other, _)| *other == term)
                {
                    summary.require(as_terms(first, position, true), Proven::default());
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
        if let Some(guard) = guard {
            // Unifying the head may yet bind a variable.
            let may_change = matches!(guard, Requirement::Class(_, classes) if classes.0 & Classes::VARIABLE != 0);
            summary.require(guard, if may_change { Proven::default() } else { Proven::GUARD });
        }
        summary.commits &= matches!(clause.body.get(usize::from(guard.is_some())), Some(Goal::Cut));
        summary
    }
}
