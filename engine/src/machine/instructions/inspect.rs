//! The instructions that look inside a term for a builtin: `arg/3`, `functor/3` and `call/N`.
//! Each takes the usual case itself, and leaves the rest to the builtin.

use super::dispatch::{Attempt, Path};
use crate::compile::goals::is_control;
use crate::compile::instruction::MAX_ARGUMENTS;
use crate::compile::{PredicateId, Slot};
use crate::machine::Machine;
use crate::machine::raw::{self, Address, Cells, Unchecked};
use crate::term::{Atom, Cell, Fault, Functor, Tag, Terms, Word, known};

/// The predicates that `call/N` has found lately, by a hash of their functor.
#[repr(transparent)]
pub(in crate::machine) struct Callees([Callee; 64]);

/// A functor, its module and the number of its predicate, in three words that native code reads.
#[derive(Clone, Copy)]
#[repr(C)]
struct Callee(Functor, Word, usize);

impl Default for Callees {
    fn default() -> Callees {
        Callees([Callee(known::QUALIFIED, Word::int(0), 0); 64])
    }
}

impl Machine {
    /// The argument of a structure, if the number is known and it has one.
    #[inline(always)]
    pub(in crate::machine) unsafe fn argument(&self, number: Slot, from: Slot) -> Option<Cell> {
        let number = self.small(number).filter(|_| !self.attention)?.int_value() as u64;
        let term = Some(self.value(from)).filter(|term| term.is(Tag::Structure))?;
        let arity = Functor::from_header(self.heap.behind(term, Tag::Structure, 0)).arity();
        (number.wrapping_sub(1) < arity as u64)
            .then(|| self.heap.behind(term, Tag::Structure, number as usize))
    }

    /// Calls the builtin from the middle of the clause, as it may have several solutions.
    #[inline(never)]
    pub(in crate::machine) unsafe fn argument_slowly(
        &mut self,
        at: Address,
        to: Slot,
        number: Cell,
        term: Cell,
    ) -> Address {
        if let Some(index) = number.as_count().filter(|_| term.is_compound()) {
            let Some(&argument) = self.heap.arguments(term).get(index.wrapping_sub(1)) else {
                return raw::backtrack();
            };
            self.set(to, argument);
            return at.next();
        }
        let argument = self.heap.variable();
        self.set(to, argument);
        let goal = self.heap.compound(known::ARG, &[number, term, argument]);
        self.suspend_for(at.next(), known::CALL, goal)
    }

    #[inline(always)]
    pub(in crate::machine) unsafe fn name_arity<P: Path>(
        &mut self,
        path: P,
        at: Address,
        [name, arity]: [Slot; 2],
        term: Cell,
    ) -> Attempt<Address, P> {
        let (found, count) = match term.tag() {
            Tag::Structure => {
                let functor = Functor::from_header(*self.heap.cells().at(term.address()));
                (functor.name().into(), functor.arity())
            }
            Tag::List => (known::DOT.into(), 2),
            Tag::Variable | Tag::Attributed => {
                path.bail_out()?;
                return Ok(self.throw_at(
                    at,
                    Fault::instantiation(),
                    Functor::new(known::FUNCTOR, 3),
                ));
            }
            _ => (term, 0),
        };
        self.set(name, found);
        self.set(arity, Cell::count(count));
        Ok(at.next())
    }

    /// Puts the arguments of the closure in the first register before the `extra` after it, and
    /// gives the predicate to call. `None`, with nothing changed, if it is no plain goal.
    #[inline(always)]
    pub(in crate::machine) unsafe fn load_closure(
        &mut self,
        mut module: Atom,
        extra: usize,
    ) -> Option<PredicateId> {
        let mut closure = self.value(0);
        if closure.is(Tag::Structure)
            && *self.heap.cells().at(closure.address()) == known::QUALIFIED.header().cell()
        {
            module =
                self.follow_bindings(*self.heap.cells().at(closure.address() + 1)).as_atom()?;
            closure = self.follow_bindings(*self.heap.cells().at(closure.address() + 2));
        }
        let own = match closure.tag() {
            Tag::Structure => Functor::from_header(*self.heap.cells().at(closure.address())),
            _ => Functor::new(closure.as_atom()?, 0),
        };
        let count = own.arity();
        if own == known::QUALIFIED || count + extra > MAX_ARGUMENTS {
            return None;
        }
        let functor = Functor::new(own.name(), count + extra);
        let place = (functor.name().number() + 7 * functor.arity()) % self.callees.0.len();
        let Callee(cached, owner, _) = self.callees.0[place];
        if cached != functor || owner != module.into() {
            if is_control(functor) || functor == known::QUALIFIED {
                return None;
            }
            let id = self.program.predicate(module, functor);
            self.callees.0[place] = Callee(functor, module.into(), id.0 as usize);
        }
        let id = PredicateId(self.callees.0[place].2 as u32);
        let (registers, heap) = (&mut self.registers, &self.heap);
        let mut shift = |index: usize| *registers.at_mut(count + index) = *registers.at(1 + index);
        match count {
            0 => raw::count_down(extra, 0, |left| shift(extra - 1 - left)),
            1 => {}
            _ => raw::count_down(extra, 0, shift),
        }
        raw::count_down(count, 0, |index| {
            *registers.at_mut(index) = heap.behind(closure, Tag::Structure, 1 + index);
        });
        Some(id)
    }
}
