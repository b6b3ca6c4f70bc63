//! Reading the arguments of builtins, with the standard's error for each wrong one.

use std::time::Duration;

use super::Machine;
use crate::compile::instruction::MAX_ARGUMENTS;
use crate::term::{Atom, Cell, Fault, Functor, Number, Result, Terms, known};

/// A clause on the heap, taken apart.
#[derive(Clone, Copy)]
pub struct Clause {
    pub module: Atom,
    pub functor: Functor,
    pub head: Cell,
    pub body: Cell,
    /// The module in which the body runs.
    pub context: Atom,
}

impl Machine {
    /// Takes `Head :- Body`, or a fact, apart.
    #[inline]
    pub fn clause(&self, module: Atom, term: Cell) -> Result<Clause> {
        let (context, term) = self.strip_module(module, term);
        let [head, body] = self.heap.matching(term, known::NECK).unwrap_or([term, Cell::TRUE]);
        let (module, head, functor) = self.head(context, head)?;
        Ok(Clause { module, functor, head, body, context })
    }

    /// The module, the bare term and the functor of a head.
    #[inline]
    pub fn head(&self, module: Atom, term: Cell) -> Result<(Atom, Cell, Functor)> {
        let (module, head) = self.strip_module(module, term);
        match self.heap.callable(head) {
            None => Err(Fault::expected("callable", head)),
            Some((known::QUALIFIED, parts)) => {
                Err(Fault::expected("module", self.heap.resolve(parts[0])))
            }
            Some((functor, &[name]))
                if functor.name() == known::NO_ARGUMENTS && !self.program.is_loading_library =>
            {
                self.head(module, self.atom_argument(name)?.into())
            }
            Some((functor, _)) if functor.arity() > MAX_ARGUMENTS => {
                Err(Fault::representation("max_arity"))
            }
            Some((functor, _)) => Ok((module, head, functor)),
        }
    }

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
        if let Some(count) = term.as_count() {
            return Ok(count);
        }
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

    /// A number of seconds; a negative one is none, and one too large is for ever.
    pub fn duration_argument(&self, term: Cell) -> Result<Duration> {
        let seconds = self.heap.as_number(term).ok_or_else(|| Fault::expected("float", term))?;
        Ok(Duration::try_from_secs_f64(seconds.to_float()?.max(0.0)).unwrap_or(Duration::MAX))
    }

    /// The resolved elements of a proper list.
    pub fn list_argument(&self, term: Cell) -> Result<Vec<Cell>> {
        match self.heap.list_parts(term) {
            (items, Cell::NIL) => Ok(items),
            (_, end) if end.is_var() => Err(Fault::instantiation()),
            _ => Err(Fault::type_error("list", term)),
        }
    }

    pub fn unify_list(&mut self, term: Cell, items: impl IntoIterator<Item = Cell>) -> bool {
        let list = self.heap.list(items);
        self.unify(term, list)
    }

    pub fn unify_each(&mut self, terms: &[Cell], values: impl IntoIterator<Item = Cell>) -> bool {
        terms.iter().zip(values).all(|(&term, value)| self.unify(term, value))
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
        let mut steps = self.heap.len() + (1 << 16);
        while let Some((module, term)) = waiting.pop() {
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
