//! Steps that build terms and unify with them.

use super::Generator;
use crate::compile::Slot;
use crate::compile::instruction::{Instruction, SCRATCH};
use crate::compile::steps::Step;
use crate::term::{Functor, Number, Tag, Terms, Word, walk};

const MIN_BUILT_COMPOUNDS: usize = 3;
const MAX_BUILT_NODES: usize = 200;
/// How many terms, one within another, may each have code that builds it whole.
const BUILT_LEVELS: usize = 2;

impl Generator<'_> {
    /// The part for a variable or an immediate in the cell `offset` of a term.
    fn simple_part(&mut self, term: Word, offset: usize) -> Option<Instruction> {
        match self.home(term) {
            Some(from) => Some(Instruction::value_part(from)),
            None if term.is_var() => Some(Instruction::first_part(self.settle_anew(term), offset)),
            None => term.is_immediate().then(|| Instruction::constant_part(term)),
        }
    }

    /// Unifies what a slot holds with a term of the clause.
    pub(super) fn get(&mut self, from: Slot, term: Word) {
        self.get_parts(
            vec![(from, term)],
            if self.clause.unit.optimise { BUILT_LEVELS } else { 0 },
        );
    }

    /// Whether a term has enough nesting to be built in one piece when it meets a variable, and no new
    /// variable that is needed outside it.
    fn is_worth_building(&self, term: Word) -> bool {
        let (mut compounds, mut size, mut fresh) = (0, 0, Vec::new());
        let is_large = walk::contains(self.block, term, |cell| {
            compounds += usize::from(cell.is_compound());
            fresh.extend(self.is_fresh(cell).then_some(cell));
            size += 1;
            size > MAX_BUILT_NODES
        });
        let count = |cells: &[Word], variable: &Word| {
            cells.iter().filter(|other| *other == variable).count()
        };
        !is_large
            && compounds >= MIN_BUILT_COMPOUNDS
            && fresh.iter().all(|variable| {
                count(&fresh, variable) == self.occurrence_counts[variable.address()]
            })
    }

    /// Two ways through: one builds the whole term for a variable, and the other matches it.
    fn build_or_match(&mut self, from: Slot, term: Word, levels: usize) {
        let (bound, end, settled) = (self.label(), self.label(), self.settled.len());
        self.emit(Instruction::Unbound { from, target: bound });
        let right = self.put(term);
        self.emit(Instruction::GetValue { left: from, right });
        self.emit(Instruction::Jump { target: end });
        self.forget_since(settled);
        self.place(bound);
        let mut nested = Vec::new();
        self.get_compound(from, term, &mut nested);
        self.get_parts(nested, levels - 1);
        self.place(end);
    }

    /// Unifies each slot with its term, the last first.
    fn get_parts(&mut self, mut waiting: Vec<(Slot, Word)>, levels: usize) {
        while let Some((from, term)) = waiting.pop() {
            let term = self.block.resolve(term);
            if self.is_fresh(term) {
                self.settle(term, from);
            } else if term.is_immediate() {
                self.emit(Instruction::GetConstant { from, value: term });
            } else if levels > 0 && self.is_worth_building(term) {
                self.build_or_match(from, term, levels);
            } else if term.is_compound() {
                self.get_compound(from, term, &mut waiting);
            } else {
                let right = self.put(term);
                self.emit(Instruction::GetValue { left: from, right });
            }
        }
    }

    /// Unifies one level of a term, and leaves what is nested in it `waiting`.
    fn get_compound(&mut self, from: Slot, term: Word, waiting: &mut Vec<(Slot, Word)>) {
        let Some((functor, arguments)) = self.block.callable(term) else { return };
        let mut arguments = arguments.to_vec();
        if functor == Functor::LIST {
            let (elements, tail) = self.block.list_parts(term);
            self.emit(Instruction::GetList { from, count: elements.len() as u32 });
            arguments = [elements, vec![tail]].concat();
        } else {
            self.emit(Instruction::GetStructure { from, functor });
        }
        let first_nested = waiting.len();
        for (index, &argument) in arguments.iter().enumerate() {
            let offset = match functor {
                Functor::LIST => 2 * index - usize::from(index + 1 == arguments.len()),
                _ => index + 1,
            };
            let part =
                self.simple_part(self.block.resolve(argument), offset).unwrap_or_else(|| {
                    let to = self.slot();
                    waiting.push((to, argument));
                    Instruction::first_part(to, offset)
                });
            self.emit(part);
        }
        waiting[first_nested..].reverse();
    }

    /// A slot that holds the term.
    pub(super) fn put(&mut self, term: Word) -> Slot {
        let term = self.block.resolve(term);
        if let Some(slot) = self.home(term) {
            slot
        } else if term.is_var() {
            let slot = self.compute(|to| Instruction::Variable { to, copy: SCRATCH });
            self.settle(term, slot)
        } else if term.is_immediate() {
            self.compute(|to| Instruction::Constant { to, value: term })
        } else if let Some(Number::Float(value)) = self.block.as_number(term) {
            self.compute(|to| Instruction::Float { to, value })
        } else {
            let parts = self.parts(term);
            let count = parts.len() as u32;
            self.steps.extend(parts.into_iter().map(Step::Do));
            self.compute(|to| Instruction::Build { tag: term.tag(), to, parts: count })
        }
    }

    /// Lays a whole term out as one run of heap cells.
    fn parts(&mut self, term: Word) -> Vec<Instruction> {
        let constant = |&value: &Word| Instruction::constant_part(value);
        let mut parts = Vec::new();
        let mut waiting = vec![(None, term)];
        while let Some((parent, term)) = waiting.pop() {
            if let Some(parent) = parent {
                parts[parent] = Instruction::pointer_part(term.tag(), parts.len());
            }
            parts.extend(self.block.as_box(term).unwrap_or_default().iter().map(constant));
            if term.is(Tag::Structure) {
                parts.push(constant(&self.block[term.address()]));
            }
            let first_nested = waiting.len();
            for &argument in self.block.arguments(term) {
                let argument = self.block.resolve(argument);
                let part = self.simple_part(argument, parts.len()).unwrap_or_else(|| {
                    waiting.push((Some(parts.len()), argument));
                    constant(&Word::NIL)
                });
                parts.push(part);
            }
            waiting[first_nested..].reverse();
        }
        parts
    }

    pub(super) fn unify(&mut self, left: Word, right: Word) {
        let (mut left, mut right) = (self.block.resolve(left), self.block.resolve(right));
        if self.is_fresh(left) || !left.is_var() && self.home(right).is_some() {
            (left, right) = (right, left);
        }
        if self.is_fresh(right) && walk::contains(self.block, left, |term| term == right) {
            (left, right) = (right, left);
        }
        let from = self.put(left);
        self.get(from, right);
    }
}
