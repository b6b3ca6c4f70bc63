//! The run loop. An arm that succeeds goes on to the next instruction with `continue`; one that
//! fails falls out of the `match`, to the backtracking at the bottom.

use super::Machine;
use super::raw::{self, Address, Unchecked};
use super::switch::follow;
use crate::compile::instruction::{FRAME_HEADER, Loads, Operator, SCRATCH};
use crate::compile::{Instruction, PredicateId, Slot};
use crate::term::{Cell, Tag, order};

impl Machine {
    /// Runs until an answer, the end of the answers, or an uncaught exception.
    pub(super) fn run(&mut self, mut at: Address) {
        use Instruction::*;

        // Continues at the given address, or after this instruction.
        macro_rules! go {
            () => {
                go!(at.next())
            };
            ($address:expr) => {{
                at = $address;
                continue;
            }};
        }
        // Continues after a test that holds, and at its target, if it has one, otherwise.
        macro_rules! branch {
            ($holds:expr, $target:expr) => {
                if $holds {
                    go!()
                } else if $target != 0 {
                    go!(at.offset($target))
                }
            };
        }
        // Lets woken goals and the collector run before this instruction does.
        macro_rules! attend {
            () => {
                if self.attention {
                    go!(self.suspend(at))
                }
            };
        }

        loop {
            match *at.instruction() {
                Move { to, from } => {
                    self.set(to, self.get(from));
                    go!()
                }
                Move2 { ref moves } => {
                    moves.iter().for_each(|&(to, from)| self.set(to, self.get(from)));
                    go!()
                }
                Move3 { ref moves } => {
                    moves.iter().for_each(|&(to, from)| self.set(to, self.get(from)));
                    go!()
                }
                Constant { to, value } => {
                    self.set(to, value);
                    go!()
                }
                Variable { to, copy } => {
                    self.new_variable(to, copy);
                    go!()
                }
                Build { tag, to, parts } => {
                    let start = self.allocate(parts as usize);
                    at = self.write_parts(at.next(), parts as usize, start);
                    self.set(to, Cell::pointer(tag, start));
                    continue;
                }
                BuildList { to, head, tail } => {
                    let start = self.allocate(2);
                    let (head, tail) = (self.get(head), self.get(tail));
                    self.heap.cells.put(head);
                    self.heap.cells.put(tail);
                    self.set(to, Cell::pointer(Tag::List, start));
                    go!()
                }

                GetConstant { from, value } => {
                    if self.unify_constant(self.get(from), value) {
                        go!()
                    }
                }
                GetValue { left, right } => {
                    if self.unify(self.get(left), self.get(right)) {
                        go!()
                    }
                }
                GetStructure { from, functor } => {
                    let term = self.value(from);
                    if term.is(Tag::Structure) {
                        if *self.heap.cells.at(term.address()) == functor.header()
                            && let Some(next) =
                                self.match_parts(at.next(), functor.arity(), term.address() + 1)
                        {
                            go!(next)
                        }
                    } else if term.is_var() {
                        let start = self.allocate(functor.arity() + 1);
                        self.heap.cells.put(functor.header());
                        self.bind(term, Cell::pointer(Tag::Structure, start));
                        go!(self.write_parts(at.next(), functor.arity(), start))
                    }
                }
                GetStructureFirsts { from, ref to, functor } => {
                    let (term, to) = (self.value(from.into()), to.iter().take(functor.arity()));
                    if term.is(Tag::Structure) {
                        if *self.heap.cells.at(term.address()) == functor.header() {
                            for (argument, &to) in (term.address() + 1..).zip(to) {
                                self.set(to.into(), *self.heap.cells.at(argument));
                            }
                            go!()
                        }
                    } else if term.is_var() {
                        let start = self.allocate(5);
                        self.heap.cells.put(functor.header());
                        for (argument, &to) in (start + 1..).zip(to) {
                            self.heap.cells.put(Cell::variable(argument));
                            self.set(to.into(), Cell::variable(argument));
                        }
                        self.bind(term, Cell::pointer(Tag::Structure, start));
                        go!()
                    }
                }
                GetList { from, count } => {
                    if let Some(next) = self.get_list(at.next(), self.value(from), count as usize) {
                        go!(next)
                    }
                }
                GetListFirsts { from, head, tail } => {
                    let term = self.value(from);
                    if term.is(Tag::List) {
                        self.set(head, *self.heap.cells.at(term.address()));
                        self.set(tail, *self.heap.cells.at(term.address() + 1));
                        go!()
                    } else if term.is_var() {
                        let start = self.allocate(2);
                        self.heap.cells.put(Cell::variable(start));
                        self.heap.cells.put(Cell::variable(start + 1));
                        self.set(head, Cell::variable(start));
                        self.set(tail, Cell::variable(start + 1));
                        self.bind(term, Cell::pointer(Tag::List, start));
                        go!()
                    }
                }
                GetListValue { from, head, tail } => {
                    let (term, head) = (self.value(from), self.get(head));
                    if term.is_var() {
                        let start = self.allocate(2);
                        self.heap.cells.put(head);
                        self.heap.cells.put(Cell::variable(start + 1));
                        self.set(tail, Cell::variable(start + 1));
                        self.bind(term, Cell::pointer(Tag::List, start));
                        go!()
                    } else if term.is(Tag::List)
                        && self.unify(head, *self.heap.cells.at(term.address()))
                    {
                        self.set(tail, *self.heap.cells.at(term.address() + 1));
                        go!()
                    }
                }

                Allocate { level, size, count, ref saved } => {
                    let mut place =
                        self.push_frame(size as usize, self.continuation) - FRAME_HEADER;
                    if level {
                        place -= 1;
                        *self.stack.at_mut(place) = Cell::count(self.cut_level);
                    }
                    for &register in saved.iter().take(count as usize) {
                        place -= 1;
                        *self.stack.at_mut(place) =
                            raw::read_singly(self.stack.at(register as usize));
                    }
                    go!()
                }
                Call { ref loads, predicate } => {
                    self.load(loads);
                    self.continuation = at.next();
                    go!(self.call(predicate))
                }
                Execute { ref loads, predicate } => {
                    self.load(loads);
                    go!(self.call(predicate))
                }
                LeaveExecute { ref loads, predicate } => {
                    self.load(loads);
                    self.pop_frame();
                    go!(self.call(predicate))
                }
                CallClosure { extra, module, predicate } => {
                    match self.load_closure(module, extra as usize) {
                        Some(callee) => go!(self.call(callee)),
                        None => go!(self.enter(predicate)),
                    }
                }
                Proceed => go!(self.continuation),
                LeaveProceed => {
                    self.pop_frame();
                    go!(self.continuation)
                }
                Builtin { count, row, ref arguments } => {
                    attend!();
                    go!(self.run_inline(at, row, &arguments[..count as usize]))
                }

                Jump { target } => go!(at.offset(target)),
                Fail => attend!(),
                NeckCut => {
                    attend!();
                    go!(self.cut(at, self.cut_level))
                }
                Cut { level } => {
                    attend!();
                    go!(self.cut(at, self.get(level).int_value() as usize))
                }
                SoftCut { level } => {
                    attend!();
                    self.soft_cut(self.get(level).int_value() as usize);
                    go!()
                }
                TryElse { framed, level, target } => {
                    attend!();
                    self.set(level, Cell::count(self.choices.len()));
                    // With a frame, the continuation only tells the collector which slots live.
                    let continuation = if framed { at.next() } else { self.continuation };
                    self.push_choice(at.offset(target), continuation, 0);
                    go!()
                }
                TrustElse => {
                    self.pop_choice();
                    go!()
                }

                Test { from, accept, target } => {
                    attend!();
                    branch!(accept.contains(&self.heap, self.value(from)), target)
                }
                Unbound { from, target } => branch!(self.value(from).is_var(), target),
                Identical { expect, left, right, target } => {
                    attend!();
                    let (left, right) = (self.value(left), self.value(right));
                    let is_deep =
                        left.tag() == right.tag() && (left.is_compound() || left.is(Tag::Boxed));
                    let identical = left == right || is_deep && self.identical(left, right);
                    branch!(identical == expect, target)
                }
                IdenticalConstant { expect, from, target, value } => {
                    attend!();
                    branch!((self.value(from) == value) == expect, target)
                }
                Order { accept, left, right, target } => {
                    attend!();
                    branch!(
                        accept.contains(Some(self.order(self.value(left), self.value(right)))),
                        target
                    )
                }
                Compare { accept, left, right, target } => {
                    let (left, right) = (self.value(left), self.value(right));
                    if !are_small(left, right) {
                        go!(self.compare_values(at, accept, left, right, target))
                    }
                    branch!(accept.contains(Some(small_order(left, right))), target);
                    attend!()
                }
                CompareInt { accept, left, target, right } => {
                    let left = self.value(left);
                    if !left.is(Tag::Integer) {
                        go!(self.compare_values(at, accept, left, right, target))
                    }
                    branch!(accept.contains(Some(small_order(left, right))), target);
                    attend!()
                }

                Argument { to, number, from } => {
                    attend!();
                    go!(self.argument(at, to, self.value(number), self.value(from)))
                }
                NameArity { name, arity, from } => {
                    attend!();
                    go!(self.name_arity(at, name, arity, self.value(from)))
                }
                OrderOf { to, left, right } => {
                    attend!();
                    let found = self.order(self.value(left), self.value(right));
                    self.set(to, order::symbol(found));
                    go!()
                }

                Add { to, left, right } => {
                    go!(self.add(at, Operator::Add, to, self.value(left), self.value(right)))
                }
                AddInt { to, left, right } => {
                    go!(self.add(at, Operator::Add, to, self.value(left), right))
                }
                Subtract { to, left, right } => {
                    go!(self.add(at, Operator::Subtract, to, self.value(left), self.value(right)))
                }
                SubtractInt { to, left, right } => {
                    go!(self.add(at, Operator::Subtract, to, self.value(left), right))
                }
                Binary { operator, function, to, left, right } => {
                    go!(self.binary(
                        at,
                        operator,
                        function,
                        to,
                        self.value(left),
                        self.value(right)
                    ))
                }
                BinaryInt { operator, function, to, left, right } => {
                    go!(self.binary(at, operator, function, to, self.value(left), right))
                }
                Unary { function, to, from } => {
                    go!(self.calculate(at, Some(function), to, &[self.value(from)]))
                }
                Evaluate { to, from } => {
                    let value = self.value(from);
                    if !value.is(Tag::Integer) {
                        go!(self.calculate(at, None, to, &[value]))
                    }
                    self.set(to, value);
                    go!()
                }

                Switch { .. } => go!(self.switch(at)),
                Guard { left, right, constant } => {
                    let (left, right) =
                        (self.inspect(left), right.map_or(constant, |right| self.inspect(right)));
                    // Separate branches let the processor run ahead without the operands.
                    go!(follow(match small_order(left, right) {
                        _ if !are_small(left, right) => at.offset(4),
                        std::cmp::Ordering::Less => at.offset(1),
                        std::cmp::Ordering::Equal => at.offset(2),
                        std::cmp::Ordering::Greater => at.offset(3),
                    }))
                }
                Likeness { left, right } => {
                    go!(follow(match self.likeness(self.inspect(left), self.inspect(right)) {
                        super::Likeness::Clashing => at.offset(1),
                        super::Likeness::Identical => at.offset(2),
                        super::Likeness::Unknown => at.offset(4),
                    }))
                }
                Inspect { position } => {
                    let term = self.inspect(position);
                    // The variable may be a stand-in, which no register may hold.
                    if term.is_var()
                        && let Switch { variable, .. } = *at.next().instruction()
                    {
                        go!(at.offset(1 + variable))
                    }
                    self.set(SCRATCH, term);
                    go!(self.switch(at.next()))
                }
                Try { arity, target } => {
                    self.push_choice(at.next(), self.continuation, arity as usize);
                    go!(at.offset(target))
                }
                Retry { target } => go!(self.retry(at, target)),
                Trust { target } => go!(self.trust(at, target)),
                Backtrack => {}

                Redo => go!(self.redo(at)),
                Resume => go!(self.resume()),
                Stop => return,
                PartFirst { .. }
                | PartValue { .. }
                | PartConstant { .. }
                | PartPointer { .. }
                | Case { .. }
                | End { .. } => raw::misplaced(),
            }
            at = self.backtrack();
            match *at.instruction() {
                Retry { target } => at = self.retry(at, target),
                Trust { target } => at = self.trust(at, target),
                _ => {}
            }
        }
    }

    #[inline(always)]
    fn place(&self, slot: Slot) -> usize {
        // A negative slot's sign bits select the frame without a branch.
        (slot as usize).wrapping_add(self.frame & (slot as isize >> 15) as usize)
    }

    #[inline(always)]
    pub(super) fn get(&self, slot: Slot) -> Cell {
        *self.stack.at(self.place(slot))
    }

    #[inline(always)]
    pub(super) fn set(&mut self, slot: Slot, value: Cell) {
        let place = self.place(slot);
        *self.stack.at_mut(place) = value;
    }

    #[inline(always)]
    pub(super) fn value(&self, slot: Slot) -> Cell {
        self.follow_bindings(self.get(slot))
    }

    #[inline(always)]
    fn new_variable(&mut self, to: Slot, copy: Slot) {
        let variable = Cell::variable(self.allocate(1));
        self.heap.cells.put(variable);
        self.set(to, variable);
        self.set(copy, variable);
    }

    #[inline(always)]
    fn load(&mut self, loads: &Loads) {
        if loads.moves == 0 {
            return;
        }
        for index in (0..3).take((loads.moves % Loads::FRESH).into()) {
            *self.stack.at_mut(loads.to[index].into()) = self.get(loads.from[index]);
        }
        if loads.moves >= Loads::FRESH {
            self.new_variable(loads.to[2].into(), loads.from[2]);
        }
    }

    /// Makes room for `cells` more on the heap, and gives the address of the first.
    #[inline(always)]
    pub(super) fn allocate(&mut self, cells: usize) -> usize {
        if self.heap.len() + cells > self.heap_alarm {
            self.grow_heap(cells);
        }
        self.heap.len()
    }

    /// Makes a frame that returns to `continuation`, and gives the index above it.
    #[inline(always)]
    pub(super) fn push_frame(&mut self, size: usize, continuation: Address) -> usize {
        let frame = self.stack_top() + size;
        if frame > self.stack.len() {
            self.grow_stack(frame);
        }
        *self.stack.at_mut(frame - 1) = Cell(self.frame as u64);
        *self.stack.at_mut(frame - 2) = continuation.to_cell();
        self.frame = frame;
        frame
    }

    /// The frame below `frame`, and the place in that one's clause to which `frame` returns.
    #[inline(always)]
    pub(super) fn caller(&self, frame: usize) -> (usize, Address) {
        (self.stack.at(frame - 1).0 as usize, Address::from_cell(*self.stack.at(frame - 2)))
    }

    #[inline(always)]
    pub(super) fn pop_frame(&mut self) {
        (self.frame, self.continuation) = self.caller(self.frame);
    }

    /// Calls a predicate whose arguments are in the registers, and runs its first switch.
    #[inline(always)]
    pub(super) fn call(&mut self, predicate: PredicateId) -> Address {
        self.cut_level = self.choices.len();
        self.fuel -= 1;
        match *self.entries.at(predicate.0 as usize) {
            Some(entry) if self.fuel >= 0 => match entry.instruction() {
                Instruction::Switch { .. } => self.switch(entry),
                _ => entry,
            },
            _ => self.enter(predicate),
        }
    }
}

#[inline(always)]
pub(super) fn are_small(left: Cell, right: Cell) -> bool {
    left.is(Tag::Integer) & right.is(Tag::Integer)
}

#[inline(always)]
fn small_order(left: Cell, right: Cell) -> std::cmp::Ordering {
    (left.0 as i64).cmp(&(right.0 as i64))
}
