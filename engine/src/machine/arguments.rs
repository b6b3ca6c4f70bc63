//! Reading the arguments of builtins, with the standard's error for each wrong one.

use super::Machine;
use crate::compile::instruction::MAX_ARGUMENTS;
use crate::term::pace::Pace;
use crate::term::{Atom, Cell, Fault, Functor, Number, Result, Terms, known};

impl Machine {
    #[inline]
    pub fn atom_argument(&self, term: Cell) -> Result<Atom> {
        let term = self.heap.resolve(term);
        term.as_atom().ok_or_else(|| Fault::expected("atom", term))
    }

    #[inline]
    pub fn integer_argument(&self, term: Cell) -> Result<i64> {
        let term = self.heap.resolve(term);
        match self.heap.as_number(term) {
            Some(Number::Int(value)) => Ok(value),
            Some(Number::Big(_)) => Err(Fault::representation("int64_t")),
            _ => Err(Fault::expected("integer", term)),
        }
    }

    /// An integer that is not negative. One too large for memory comes out as `usize::MAX`.
    pub fn count_argument(&self, term: Cell) -> Result<usize> {
        let term = self.heap.resolve(term);
        match self.heap.as_number(term).filter(|_| self.heap.is_integer(term)) {
            None => Err(Fault::expected("integer", term)),
            Some(number) if number.is_negative() && self.syntax.iso => {
                Err(Fault::domain("not_less_than_zero", term))
            }
            Some(number) if number.is_negative() => {
                Err(Fault::type_error("not_less_than_zero", term))
            }
            Some(Number::Int(value)) => Ok(usize::try_from(value).unwrap_or(usize::MAX)),
            Some(_) => Ok(usize::MAX),
        }
    }

    /// The resolved elements of a proper list.
    pub fn list_argument(&self, term: Cell) -> Result<Vec<Cell>> {
        match self.heap.list_parts(term) {
            (items, Cell::NIL) => Ok(items),
            (_, end) if end.is_var() => Err(Fault::instantiation()),
            _ => Err(Fault::type_error("list", term)),
        }
    }

    /// In ISO mode, checks that an output could become a list.
    #[inline]
    pub fn check_list_output(&self, term: Cell) -> Result<()> {
        if self.syntax.iso { self.check_partial_list(term) } else { Ok(()) }
    }

    /// Checks that a term is a list, or could become one.
    pub fn check_partial_list(&self, term: Cell) -> Result<()> {
        let end = self.heap.skip_list(term).1;
        if end == Cell::NIL || end.is_var() { Ok(()) } else { Err(Fault::type_error("list", term)) }
    }

    /// `Name/Arity` or `Name//Arity`, and the module that qualifies it or else `module`.
    pub fn indicator_argument(&self, module: Atom, term: Cell) -> Result<(Atom, Functor)> {
        let (module, term) = self.strip_module(module, term);
        let ([name, arity], hidden) = match self.heap.matching(term, known::SLASH) {
            Some(parts) => (parts, 0),
            None => (
                self.heap
                    .matching(term, known::DOUBLE_SLASH)
                    .ok_or_else(|| Fault::expected("predicate_indicator", term))?,
                2,
            ),
        };
        let (module, name) = self.strip_module(module, name);
        if name.is_var() || arity.is_var() {
            return Err(Fault::instantiation());
        }
        let name = self.atom_argument(name)?;
        if self.heap.is_integer(arity)
            && self.heap.as_number(arity).is_some_and(|arity| arity.is_negative())
        {
            return Err(Fault::domain("not_less_than_zero", arity));
        }
        match self.count_argument(arity)?.saturating_add(hidden) {
            arity if arity > MAX_ARGUMENTS => Err(Fault::representation("max_arity")),
            arity => Ok((module, Functor::new(name, arity))),
        }
    }

    /// The items of nested lists and conjunctions, each with its module.
    pub fn sequence_argument(&self, module: Atom, term: Cell) -> Result<Vec<(Atom, Cell)>> {
        if crate::term::walk::is_cyclic(&self.heap, term) {
            return Err(Fault::type_error("acyclic_term", term));
        }
        let (mut waiting, mut items) = (vec![(module, term)], Vec::new());
        // More steps than cells means that shared parts are being unfolded.
        let (mut steps, mut pace) = (self.heap.len() + (1 << 16), Pace::default());
        while let Some((module, term)) = waiting.pop() {
            pace.step();
            steps = steps.checked_sub(1).ok_or_else(Fault::out_of_memory)?;
            let (module, term) = self.strip_module(module, term);
            match self.heap.callable(term) {
                Some((known::CONJUNCTION | Functor::LIST, parts)) => {
                    waiting.extend([(module, parts[1]), (module, parts[0])])
                }
                _ if term.is_var() => return Err(Fault::instantiation()),

                _ => items.extend((term != Cell::NIL).then_some((module, term))),
            }
        }
        Ok(items)
    }
}
