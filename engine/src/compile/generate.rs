//! The second pass: goals become steps on unlimited virtual slots.
//!
//! Each virtual slot is written once, at a step that every use of it comes after on every path. A
//! variable first met inside a branch gets a new slot in each branch, or is made before the branch
//! if it is needed afterwards. So one interval of steps describes where a slot holds a term.

use super::goals::{Arm, Clause, Commit, Goal, Test};
use super::instruction::{INLINE_ARGUMENTS, Instruction, Operator, SCRATCH};
use super::{PredicateId, Slot};
use crate::arithmetic::Function;
use crate::term::{Cell, Functor, Tag, Terms, known, walk};

/// Deeper expressions are built as terms and evaluated when the clause runs.
const MAX_EXPRESSION_DEPTH: usize = 24;

const MIN_BUILT_COMPOUNDS: usize = 3;
const MAX_BUILT_NODES: usize = 200;

/// The target of a test that backtracks. Until assembly, other targets are label numbers.
const BACKTRACK: i32 = 0;

pub enum Step {
    Do(Instruction),
    Label(i32),
    /// Opens and closes a condition that keeps its registers.
    Shallow,
    EndShallow,
    /// Reached by backtracking, when the registers hold nothing.
    Reentry,
    Call {
        predicate: PredicateId,
        arguments: Vec<Source>,
        last: bool,
    },
    Proceed,
}

/// Where an argument of a call comes from.
#[derive(Clone, Copy)]
pub enum Source {
    Slot(Slot),
    Constant(Cell),
    /// A new variable, which this slot keeps.
    Fresh(Slot),
}

/// The first virtual slots are the arguments, and the next is the cut level.
pub fn steps(clause: &Clause) -> Vec<Step> {
    let arity = clause.head().len() as Slot;
    let mut last_occurrence = vec![0; clause.block.len()];
    let mut occurrence_counts = last_occurrence.clone();
    for (index, variable) in clause.occurrences.iter().enumerate() {
        last_occurrence[variable.address()] = index;
        occurrence_counts[variable.address()] += 1;
    }
    let mut generator = Generator {
        clause,
        block: clause.block,
        last_occurrence,
        occurrence_counts,
        homes: vec![None; clause.block.len()],
        settled: Vec::new(),
        steps: Vec::new(),
        next_slot: arity + 1,
        next_label: BACKTRACK,
    };
    for (slot, &argument) in (0..).zip(clause.head()) {
        generator.get(slot, argument);
    }
    generator.sequence(&clause.body, arity, true);
    generator.steps
}

struct Generator<'a> {
    clause: &'a Clause<'a>,
    block: &'a [Cell],
    /// These three are indexed by a variable's address in the block.
    last_occurrence: Vec<usize>,
    occurrence_counts: Vec<usize>,
    homes: Vec<Option<Slot>>,
    /// The variables that have homes, so that leaving a branch can forget its own.
    settled: Vec<Cell>,
    steps: Vec<Step>,
    next_slot: Slot,
    next_label: i32,
}

impl Generator<'_> {
    fn emit(&mut self, instruction: Instruction) {
        self.steps.push(Step::Do(instruction));
    }

    fn slot(&mut self) -> Slot {
        // The allocator refuses a clause that reaches the last slot.
        self.next_slot = self.next_slot.saturating_add(1);
        self.next_slot - 1
    }

    fn label(&mut self) -> i32 {
        self.next_label += 1;
        self.next_label
    }

    /// Emits an instruction that writes a new slot.
    fn compute(&mut self, instruction: impl FnOnce(Slot) -> Instruction) -> Slot {
        let to = self.slot();
        self.emit(instruction(to));
        to
    }

    fn home(&self, term: Cell) -> Option<Slot> {
        if term.is_var() { self.homes[term.address()] } else { None }
    }

    fn is_fresh(&self, term: Cell) -> bool {
        term.is_var() && self.home(term).is_none()
    }

    fn settle(&mut self, variable: Cell, slot: Slot) -> Slot {
        self.homes[variable.address()] = Some(slot);
        self.settled.push(variable);
        slot
    }

    fn settle_anew(&mut self, variable: Cell) -> Slot {
        let slot = self.slot();
        self.settle(variable, slot)
    }

    /// The part for a variable or an immediate.
    fn simple_part(&mut self, term: Cell) -> Option<Instruction> {
        match self.home(term) {
            Some(from) => Some(Instruction::PartValue { from }),
            None if term.is_var() => Some(Instruction::PartFirst { to: self.settle_anew(term) }),
            None => term.is_immediate().then_some(Instruction::PartConstant { value: term }),
        }
    }

    /// Unifies what a slot holds with a term of the clause.
    fn get(&mut self, from: Slot, term: Cell) {
        self.get_parts(from, term, self.clause.unit.optimise);
    }

    /// Whether a term has enough nesting to be built in one piece when it meets a variable, and no new
    /// variable that is needed outside it.
    fn is_worth_building(&self, term: Cell) -> bool {
        let (mut compounds, mut size, mut fresh) = (0, 0, Vec::new());
        let is_large = walk::contains(self.block, term, |cell| {
            compounds += usize::from(cell.is_compound());
            fresh.extend(self.is_fresh(cell).then_some(cell));
            size += 1;
            size > MAX_BUILT_NODES
        });
        let count = |cells: &[Cell], variable: &Cell| {
            cells.iter().filter(|other| *other == variable).count()
        };
        !is_large
            && compounds >= MIN_BUILT_COMPOUNDS
            && fresh.iter().all(|variable| {
                count(&fresh, variable) == self.occurrence_counts[variable.address()]
            })
    }

    /// Two ways through: one builds the whole term for a variable, and the other matches it.
    fn build_or_match(&mut self, from: Slot, term: Cell) {
        let (bound, end, settled) = (self.label(), self.label(), self.settled.len());
        self.emit(Instruction::Unbound { from, target: bound });
        let right = self.put(term);
        self.emit(Instruction::GetValue { left: from, right });
        self.emit(Instruction::Jump { target: end });
        self.forget_since(settled);
        self.steps.push(Step::Label(bound));
        self.get_parts(from, term, false);
        self.steps.push(Step::Label(end));
    }

    fn forget_since(&mut self, settled: usize) {
        for variable in self.settled.drain(settled..) {
            self.homes[variable.address()] = None;
        }
    }

    fn get_parts(&mut self, from: Slot, term: Cell, may_build: bool) {
        let mut waiting = vec![(from, term)];
        while let Some((from, term)) = waiting.pop() {
            let term = self.block.resolve(term);
            if self.is_fresh(term) {
                self.settle(term, from);
            } else if term.is_immediate() {
                self.emit(Instruction::GetConstant { from, value: term });
            } else if may_build && self.is_worth_building(term) {
                self.build_or_match(from, term);
            } else if let Some((functor, arguments)) = self.block.callable(term) {
                let mut arguments = arguments.to_vec();
                if functor == Functor::LIST {
                    let (elements, tail) = self.block.list_parts(term);
                    self.emit(Instruction::GetList { from, count: elements.len() as u32 });
                    arguments = [elements, vec![tail]].concat();
                } else {
                    self.emit(Instruction::GetStructure { from, functor });
                }
                let first_nested = waiting.len();
                for argument in arguments {
                    let part =
                        self.simple_part(self.block.resolve(argument)).unwrap_or_else(|| {
                            let to = self.slot();
                            waiting.push((to, argument));
                            Instruction::PartFirst { to }
                        });
                    self.emit(part);
                }
                waiting[first_nested..].reverse();
            } else {
                let right = self.put(term);
                self.emit(Instruction::GetValue { left: from, right });
            }
        }
    }

    /// A slot that holds the term.
    fn put(&mut self, term: Cell) -> Slot {
        let term = self.block.resolve(term);
        if let Some(slot) = self.home(term) {
            slot
        } else if term.is_var() {
            let slot = self.compute(|to| Instruction::Variable { to, copy: SCRATCH });
            self.settle(term, slot)
        } else if term.is_immediate() {
            self.compute(|to| Instruction::Constant { to, value: term })
        } else {
            let parts = self.parts(term);
            let count = parts.len() as u32;
            let slot = self.compute(|to| Instruction::Build { tag: term.tag(), to, parts: count });
            self.steps.extend(parts.into_iter().map(Step::Do));
            slot
        }
    }

    /// Lays a whole term out as one run of heap cells.
    fn parts(&mut self, term: Cell) -> Vec<Instruction> {
        let constant = |&value: &Cell| Instruction::PartConstant { value };
        let mut parts = Vec::new();
        let mut waiting = vec![(None, term)];
        while let Some((parent, term)) = waiting.pop() {
            if let Some(parent) = parent {
                parts[parent] =
                    Instruction::PartPointer { value: Cell::pointer(term.tag(), parts.len()) };
            }
            parts.extend(self.block.as_box(term).unwrap_or_default().iter().map(constant));
            if term.is(Tag::Structure) {
                parts.push(constant(&self.block[term.address()]));
            }
            let first_nested = waiting.len();
            for &argument in self.block.arguments(term) {
                let argument = self.block.resolve(argument);
                let part = self.simple_part(argument).unwrap_or_else(|| {
                    waiting.push((Some(parts.len()), argument));
                    constant(&Cell::NIL)
                });
                parts.push(part);
            }
            waiting[first_nested..].reverse();
        }
        parts
    }

    fn unify(&mut self, left: Cell, right: Cell) {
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

    /// A slot whose term evaluates to the value of the expression.
    fn operand(&mut self, term: Cell, depth: usize) -> Slot {
        let term = self.block.resolve(term);
        let applied = self.block.callable(term).filter(|_| depth < MAX_EXPRESSION_DEPTH);
        let Some((functor, arguments)) = applied else { return self.put(term) };
        match (Function::of(functor), arguments) {
            (Some(function), &[argument]) => {
                let from = self.operand(argument, depth + 1);
                self.compute(|to| Instruction::Unary { function, to, from })
            }
            (Some(function), &[left, right]) if functor != Functor::LIST => {
                self.binary(function, operator(functor), [left, right], depth)
            }
            _ => self.put(term),
        }
    }

    fn binary(
        &mut self,
        function: Function,
        operator: Operator,
        operands: [Cell; 2],
        depth: usize,
    ) -> Slot {
        let [mut left, mut right] = operands.map(|term| self.block.resolve(term));
        if left.is(Tag::Integer) && matches!(operator, Operator::Add | Operator::Multiply) {
            (left, right) = (right, left);
        }
        let left = self.operand(left, depth + 1);
        if right.is(Tag::Integer) {
            return self.compute(|to| match operator {
                Operator::Add => Instruction::AddInt { to, left, right },
                Operator::Subtract => Instruction::SubtractInt { to, left, right },
                _ => Instruction::BinaryInt { operator, function, to, left, right },
            });
        }
        let right = self.operand(right, depth + 1);
        self.compute(|to| match operator {
            Operator::Add => Instruction::Add { to, left, right },
            Operator::Subtract => Instruction::Subtract { to, left, right },
            _ => Instruction::Binary { operator, function, to, left, right },
        })
    }

    fn is(&mut self, result: Cell, expression: Cell) {
        let mut from = self.operand(expression, 0);
        let is_computed = self.block.callable(expression).is_some_and(|(functor, arguments)| {
            matches!(arguments.len(), 1 | 2)
                && functor != Functor::LIST
                && Function::of(functor).is_some()
        });
        if !is_computed && !self.block.is_number(expression) {
            from = self.compute(|to| Instruction::Evaluate { to, from });
        }
        self.get(from, result);
    }

    fn test(&mut self, test: Test, target: i32) {
        let block = self.block;
        let instruction = match test {
            Test::Class(accept, term) => Instruction::Test { from: self.put(term), accept, target },
            Test::Order(accept, left, right) => {
                Instruction::Order { accept, left: self.put(left), right: self.put(right), target }
            }
            Test::Identical(expect, left, right) => {
                match (block.resolve(left), block.resolve(right)) {
                    (term, value) | (value, term) if value.is_immediate() => {
                        Instruction::IdenticalConstant {
                            expect,
                            from: self.put(term),
                            target,
                            value,
                        }
                    }
                    _ => Instruction::Identical {
                        expect,
                        left: self.put(left),
                        right: self.put(right),
                        target,
                    },
                }
            }
            Test::Compare(accept, left, right) => match (block.resolve(left), block.resolve(right))
            {
                (left, right) if right.is(Tag::Integer) => {
                    Instruction::CompareInt { accept, left: self.operand(left, 0), target, right }
                }
                (right, left) if right.is(Tag::Integer) => Instruction::CompareInt {
                    accept: accept.mirrored(),
                    left: self.operand(left, 0),
                    target,
                    right,
                },
                _ => Instruction::Compare {
                    accept,
                    left: self.operand(left, 0),
                    right: self.operand(right, 0),
                    target,
                },
            },
        };
        self.emit(instruction);
    }

    fn call(&mut self, predicate: PredicateId, terms: &[Cell], last: bool) {
        let terms: Vec<Cell> = terms.iter().map(|&term| self.block.resolve(term)).collect();
        // A variable may be left for the call to make only if nothing else in the call needs it.
        let mut arguments = Vec::with_capacity(terms.len());
        for (index, &term) in terms.iter().enumerate() {
            let is_needed_again =
                |later: &Cell| walk::contains(self.block, *later, |other| other == term);
            arguments.push(if term.is_immediate() {
                Source::Constant(term)
            } else if self.is_fresh(term) && !terms[index + 1..].iter().any(is_needed_again) {
                Source::Fresh(self.settle_anew(term))
            } else {
                Source::Slot(self.put(term))
            });
        }
        self.steps.push(Step::Call { predicate, arguments, last });
    }

    fn builtin(&mut self, row: u16, terms: &[Cell]) {
        let mut arguments = [0; INLINE_ARGUMENTS];
        for (slot, &term) in arguments.iter_mut().zip(terms) {
            *slot = self.put(term);
        }
        self.emit(Instruction::Builtin { count: terms.len() as u8, row, arguments });
    }

    /// `level` is where a cut goes. A sequence that is `last` ends the clause.
    fn sequence(&mut self, goals: &[Goal], level: Slot, last: bool) {
        for (index, goal) in goals.iter().enumerate() {
            let last = last && index + 1 == goals.len();
            match goal {
                Goal::Call(predicate, arguments) => self.call(*predicate, arguments, last),
                Goal::Builtin(row, terms) => self.builtin(*row, terms),
                Goal::Argument([number, term, argument]) => {
                    let (number, from) = (self.put(*number), self.put(*term));
                    let found = self.compute(|to| Instruction::Argument { to, number, from });
                    self.get(found, *argument);
                }
                Goal::NameArity(terms, row) => {
                    let (from, [_, name, arity]) =
                        (self.put(terms[0]), terms.map(|term| self.block.resolve(term)));
                    if self.is_fresh(name) && self.is_fresh(arity) && name != arity {
                        let (name, arity) = (self.settle_anew(name), self.settle_anew(arity));
                        self.emit(Instruction::NameArity { name, arity, from });
                    } else {
                        self.builtin(*row, terms);
                    }
                }
                Goal::OrderOf(terms @ [order, left, right], row) => {
                    if self.is_fresh(self.block.resolve(*order)) {
                        let (left, right) = (self.put(*left), self.put(*right));
                        let found = self.compute(|to| Instruction::OrderOf { to, left, right });
                        self.get(found, *order);
                    } else {
                        self.builtin(*row, terms);
                    }
                }
                Goal::Unify(left, right) => self.unify(*left, *right),
                Goal::Is(result, expression) => self.is(*result, *expression),
                Goal::Test(test) => self.test(*test, BACKTRACK),
                Goal::Cut => self.emit(Instruction::Cut { level }),
                Goal::Fail => self.emit(Instruction::Fail),
                Goal::Choice(arms, inside) => {
                    for &variable in &self.clause.occurrences[inside.clone()] {
                        if self.last_occurrence[variable.address()] >= inside.end {
                            self.put(variable);
                        }
                    }
                    self.choice(arms, level, last);
                }
            }
        }
        if last && !matches!(goals.last(), Some(Goal::Call(..) | Goal::Choice(..) | Goal::Fail)) {
            self.steps.push(Step::Proceed);
        }
    }

    fn choice(&mut self, arms: &[Arm], level: Slot, last: bool) {
        let end = self.label();
        for (index, arm) in arms.iter().enumerate() {
            let settled = self.settled.len();
            if index + 1 == arms.len() {
                self.sequence(&arm.body, level, last);
            } else {
                let next = self.label();
                let reentry = self.condition(arm, next);
                self.sequence(&arm.body, level, last);
                if !last && !matches!(arm.body.last(), Some(Goal::Fail)) {
                    self.emit(Instruction::Jump { target: end });
                }
                self.steps.push(Step::Label(next));
                self.steps.extend(reentry);
            }
            self.forget_since(settled);
        }
        self.steps.push(Step::Label(end));
    }

    /// Emits an arm's condition, and gives the steps that must open the next arm.
    fn condition(&mut self, arm: &Arm, next: i32) -> Vec<Step> {
        let optimise = self.clause.unit.optimise;
        if optimise && arm.commit != Commit::Nothing && is_pure(&arm.condition) {
            self.branch(&arm.condition, next);
            return Vec::new();
        }
        let shallow = optimise && arm.commit == Commit::Everything && calls_nothing(&arm.condition);
        let level =
            self.compute(|level| Instruction::TryElse { framed: false, level, target: next });
        self.steps.extend(shallow.then_some(Step::Shallow));
        // A cut in the condition is local to it: it goes to the level of one more choice point.
        let mut local = level;
        if has_cut(&arm.condition) {
            local = self.compute(|to| Instruction::AddInt { to, left: level, right: Cell::int(1) });
        }
        self.sequence(&arm.condition, local, false);
        match arm.commit {
            Commit::Nothing => {}
            Commit::LaterArms => self.emit(Instruction::SoftCut { level }),
            Commit::Everything => self.emit(Instruction::Cut { level }),
        }
        self.steps.extend(shallow.then_some(Step::EndShallow));
        let reentry = (!shallow).then_some(Step::Reentry);
        reentry.into_iter().chain([Step::Do(Instruction::TrustElse)]).collect()
    }

    /// Emits pure tests that jump to `otherwise` when they fail.
    fn branch(&mut self, goals: &[Goal], otherwise: i32) {
        for goal in goals {
            match goal {
                Goal::Test(test) => self.test(*test, otherwise),
                _ => self.emit(Instruction::Jump { target: otherwise }),
            }
        }
    }
}

fn is_pure(goals: &[Goal]) -> bool {
    goals.iter().all(|goal| matches!(goal, Goal::Test(_) | Goal::Fail))
}

/// Whether the goals run without a call. Choice points that they leave among themselves do not
/// matter, as the allocator sees every way back into them.
fn calls_nothing(goals: &[Goal]) -> bool {
    goals.iter().all(|goal| match goal {
        Goal::Call(..) | Goal::Cut => false,
        Goal::Choice(arms, _) => {
            arms.iter().all(|arm| calls_nothing(&arm.condition) && calls_nothing(&arm.body))
        }
        _ => true,
    })
}

fn has_cut(goals: &[Goal]) -> bool {
    goals.iter().any(|goal| match goal {
        Goal::Choice(arms, _) => arms.iter().any(|arm| has_cut(&arm.body)),
        _ => matches!(goal, Goal::Cut),
    })
}

fn operator(functor: Functor) -> Operator {
    match functor.name() {
        known::PLUS => Operator::Add,
        known::MINUS => Operator::Subtract,
        known::STAR => Operator::Multiply,
        known::SLASH => Operator::Divide,
        known::DOUBLE_SLASH => Operator::Quotient,
        known::MOD => Operator::Modulo,
        known::REM => Operator::Remainder,
        known::SHIFT_LEFT => Operator::ShiftLeft,
        known::SHIFT_RIGHT => Operator::ShiftRight,
        known::BIT_AND => Operator::And,
        known::BIT_OR => Operator::Or,
        known::MIN => Operator::Minimum,
        known::MAX => Operator::Maximum,
        _ => Operator::Other,
    }
}
