//! What can be known about a clause from the arguments of a call, without unifying them: the
//! principal functors in its head, and the tests that open its body.

use super::goals::{Clause, Goal, Test};
use super::instruction::{Classes, Orders, Position};
use crate::term::{Tag, Terms, Word};

/// How many arguments, and how many arguments of each, may choose a clause.
pub const ARGUMENTS: usize = 12;
pub const INSIDE: usize = 3;
/// How many goals of the body may.
const GUARDS: usize = 4;

/// The operands of a guard: two positions, or a position and a small integer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Operands {
    pub left: Position,
    pub right: Result<Position, Word>,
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
    Key(Position, Word),
    Class(Position, Classes),
    Compare(Operands, Orders),
}

impl Requirement {
    fn looks_into(self, argument: u8) -> bool {
        let (first, second) = match self {
            Requirement::Key(at, _) | Requirement::Class(at, _) => (at, None),
            Requirement::Compare(operands, _) => (operands.left, operands.right.ok()),
        };
        std::iter::once(first).chain(second).any(|at| at.argument == argument)
    }
}

/// The arguments of the head, and the goals that open the body, that need no code because the
/// requirement for them is known to hold.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Proven(u16);

impl Proven {
    pub fn has_argument(self, argument: usize) -> bool {
        argument < ARGUMENTS && self.0 >> argument & 1 == 1
    }

    pub fn has_goal(self, goal: usize) -> bool {
        goal < GUARDS && self.0 >> (ARGUMENTS + goal) & 1 == 1
    }
}

/// A set of a clause's requirements, with a bit for each.
pub type Met = u64;

const _: () = assert!(ARGUMENTS * (1 + INSIDE) + GUARDS <= Met::BITS as usize);

pub struct Summary {
    /// The clause fails, without any effect, unless all of these hold.
    pub requirements: Vec<Requirement>,
    /// For each of them, the bit of [`Proven`] that it sets, if any.
    proofs: Vec<u16>,
    /// The body is sure to reach a cut once the head unifies and the requirements hold.
    cuts: bool,
    /// A bit for each argument that has more to it than the requirements say.
    intricate: u16,
    /// The last argument that is not a new variable, if no test looks into it, and its requirements.
    output: Option<(u8, Met)>,
}

impl Summary {
    pub fn new(clause: &Clause) -> Summary {
        let block = clause.block;
        let (requirements, proofs) = Default::default();
        let mut summary = Summary { requirements, proofs, cuts: false, intricate: 0, output: None };
        let mut variables: Vec<(Word, Position)> = Vec::new();
        for (argument, &term) in (0..).zip(clause.head()).take(ARGUMENTS) {
            let (inner, first) = (block.arguments(term), summary.requirements.len());
            let mut is_plain = inner.len() <= INSIDE;
            for (inside, &term) in
                (0..).zip(std::iter::once(&term).chain(inner.iter().take(INSIDE)))
            {
                let (term, position) = (block.resolve(term), Position { argument, inside });
                if let Some(key) = block.key(term) {
                    let proof = u16::from(inside == 0 && term.is_immediate()) << argument;
                    summary.require(Requirement::Key(position, key), proof);
                    is_plain &= term.is_immediate() || term.is_compound() && inside == 0;
                } else if let Some(&(_, first)) = variables.iter().find(|(other, _)| *other == term)
                {
                    summary.require(as_terms(first, position, true), 0);
                } else {
                    variables.push((term, position));
                }
            }
            summary.intricate |= u16::from(!is_plain) << argument;
            if summary.requirements.len() > first {
                summary.output = Some((argument, summary.all() >> first << first));
            }
        }

        let mut guards = 0;
        while guards < GUARDS
            && let Some(guard) =
                clause.body.get(guards).and_then(|goal| guard(block, &variables, goal))
        {
            // Unifying the head may yet bind a variable.
            let may_change = matches!(guard, Requirement::Class(_, classes) if classes.0 & Classes::VARIABLE != 0);
            let is_whole = !matches!(guard, Requirement::Key(_, key) if !key.is_immediate());
            summary.require(guard, u16::from(is_whole && !may_change) << (ARGUMENTS + guards));
            summary.output.take_if(|&mut (output, _)| may_change || guard.looks_into(output));
            guards += usize::from(is_whole);
            // What follows an error or a binding cannot be judged before it.
            if !matches!(guard, Requirement::Class(..)) {
                break;
            }
        }
        summary.cuts =
            clause.head().len() <= ARGUMENTS && matches!(clause.body.get(guards), Some(Goal::Cut));
        summary
    }

    fn require(&mut self, requirement: Requirement, proof: u16) {
        self.requirements.push(requirement);
        self.proofs.push(proof);
    }

    fn all(&self) -> Met {
        (1 << self.requirements.len()) - 1
    }

    pub fn proven(&self, met: Met) -> Proven {
        let proofs = self.proofs.iter().enumerate().filter(|(index, _)| met >> index & 1 == 1);
        Proven(proofs.fold(0, |all, (_, proof)| all | proof))
    }

    /// Whether the clause is sure to reach its cut.
    pub fn commits(&self, met: Met) -> bool {
        self.cuts && self.intricate == 0 && met == self.all()
    }

    /// The argument that makes it sure of that by being a variable without attributes, which
    /// unifies with anything.
    pub fn commits_if_free(&self, met: Met) -> Option<u8> {
        let (argument, own) = self.output?;
        let is_rest_sure = self.intricate & !(1 << argument) == 0 && met | own == self.all();
        (self.cuts && is_rest_sure && met & own == 0).then_some(argument)
    }
}

/// What a goal requires of the variables of the head, if it is a test of them.
fn guard(block: &[Word], variables: &[(Word, Position)], goal: &Goal) -> Option<Requirement> {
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
    match *goal {
        Goal::Test(Test::Class(classes, term)) => {
            Some(Requirement::Class(position(term)?, classes))
        }
        Goal::Test(Test::Compare(orders, left, right)) => {
            compare(left, right, orders).or_else(|| compare(right, left, orders.mirrored()))
        }
        Goal::Test(Test::Identical(expect, left, right)) => {
            Some(as_terms(position(left)?, position(right)?, expect))
        }
        Goal::Unify(left, right) => match (position(left), position(right)) {
            (Some(left), Some(right)) => Some(as_terms(left, right, true)),
            (Some(at), None) => Some(Requirement::Key(at, block.key(right)?)),
            (None, at) => Some(Requirement::Key(at?, block.key(left)?)),
        },
        _ => None,
    }
}
