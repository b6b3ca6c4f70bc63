//! The slow side of a call: linking, compiling, and builtins.

use super::clauses::Search;
use crate::compile::{self, Code, Linker, PredicateId, Unit, rewrite};
use crate::diagnostic::Diagnostic;
use crate::limits::checkpoint;
use crate::machine::instructions::dispatch::Then;
use crate::machine::raw::{self, Address};
use crate::machine::{Machine, Unknown};
use crate::program::{Kind, Origin};
use crate::term::stored::Attributes;
use crate::term::{Atom, Cell, Fault, Functor, Result, Terms, Word, known};

/// A static predicate with more clauses than this is searched as a table, through hash indexes.
const MAX_COMPILED_CLAUSES: usize = 160;

/// Where to go after a called builtin succeeds.
#[derive(Clone, Copy)]
pub(in crate::machine) enum Next {
    Proceed,
    /// The arguments are in the registers.
    Call(PredicateId),
    Code(Address),
}

impl Linker for Machine {
    #[inline]
    fn predicate(&mut self, module: Atom, functor: Functor) -> PredicateId {
        self.program.predicate(module, functor)
    }

    fn is_system(&self, module: Atom, functor: Functor) -> bool {
        let is_called = match functor.name() {
            _ if module == known::SYSTEM => false,
            known::EQUALS | known::NOT_EQUALS | known::ARG => self.flags.heeds_occurs_check,
            name => self.meter.profile.is_some() && !known::contains(name),
        };
        let definition = self.program.visible(module, functor);
        !is_called && definition.is_none_or(|id| self.program[id].module == known::SYSTEM)
    }

    fn inline_builtin(&self, functor: Functor) -> Option<u16> {
        match self.program[self.program.find(known::SYSTEM, functor)?].kind {
            Kind::Builtin(row) => self.builtins()[row as usize].inline.then_some(row),
            _ => None,
        }
    }
}

impl Machine {
    /// The definition that a call of `id` reaches, loading a library if need be.
    #[inline]
    pub fn definition(&mut self, id: PredicateId) -> Option<PredicateId> {
        if self.program[id].link.is_none() {
            let definition = self.lookup(self.program[id].module, self.program[id].functor);
            self.program.link(id, definition);
        }
        self.program[id].link
    }

    /// The definition of `functor` that `module` sees, loading a library if need be.
    pub fn lookup(&mut self, module: Atom, functor: Functor) -> Option<PredicateId> {
        self.program
            .visible(module, functor)
            .or_else(|| (self.extensions.runtime.autoload)(self, functor))
    }

    /// A call whose fuel ran out, or whose predicate has no entry.
    #[inline(never)]
    pub(in crate::machine) unsafe fn enter(
        &mut self,
        mut id: PredicateId,
        caller: Address,
    ) -> Address {
        self.caller = caller;
        loop {
            let result = self.dispatch(id);
            let then = match self.conclude(result, Some(id)) {
                Then::Enter(next) => self.begin_call(next),
                then => then,
            };
            match then {
                Then::Go(address) => return address,
                Then::Enter(next) => id = next,
            }
        }
    }

    /// Where to go after a builtin: to an address, or else to a call.
    #[inline(always)]
    pub(in crate::machine) unsafe fn conclude(
        &mut self,
        result: Result<bool>,
        id: Option<PredicateId>,
    ) -> Then {
        self.after_builtin();
        // Combining the two results would copy them through memory, and stall every builtin.
        if let Err(fault) = checkpoint::confirm() {
            return Then::Go(self.throw_from(fault, id));
        }
        let succeeded = match result {
            Ok(succeeded) => succeeded,
            Err(fault) => return Then::Go(self.throw_from(fault, id)),
        };
        match std::mem::replace(&mut self.next, Next::Proceed) {
            _ if !succeeded => Then::Go(raw::backtrack()),
            Next::Proceed => Then::Go(self.continuation),
            Next::Code(address) => Then::Go(address),
            Next::Call(id) => Then::Enter(id),
        }
    }

    #[cold]
    unsafe fn throw_from(&mut self, fault: Fault, id: Option<PredicateId>) -> Address {
        self.next = Next::Proceed;
        let culprit = id.map(|id| self.program[id].functor);
        let left = id.map(|_| self.caller).filter(|at| at.instruction().is_last_call());
        self.throw(fault, culprit, self.continuation, left)
    }

    #[inline(always)]
    unsafe fn dispatch(&mut self, id: PredicateId) -> Result<bool> {
        let (module, arity) = (self.program[id].module, self.program[id].functor.arity());
        if self.fuel < 0 {
            if !self.woken.is_empty() {
                return self.wake_before(id);
            }
            if self.pauses_before(Some(id)) {
                return Ok(true);
            }
            self.service(id)?;
        }
        let Some(target) = self.definition(id) else { return self.call_unknown(id) };
        self.context = module;
        let definition = &self.program[target];
        let (kind, meta) =
            (definition.kind, if definition.module == module { 0 } else { definition.meta });
        if meta != 0 {
            self.qualify_arguments(meta, module);
        }
        match kind {
            Kind::Builtin(row) => {
                if self.program[id].functor.name() == known::CALL
                    && self.program.entries()[id.0 as usize].is_none()
                {
                    self.compile_closure_call(id);
                }
                self.with_arguments(arity, self.builtins()[row as usize].function)
            }
            Kind::Foreign(number) => {
                self.with_arguments(arity, &*self.extensions.foreign[number as usize].clone())
            }
            Kind::Static => {
                let Some(entry) = self.static_entry(target)? else {
                    return self.search_clauses(target, Search::Call);
                };
                // A meta-predicate in another module must be entered this way every time.
                if meta == 0 {
                    self.program.link_entry(id, target);
                }
                self.next = Next::Code(entry);
                Ok(true)
            }
            _ => self.search_clauses(target, Search::Call),
        }
    }

    /// Gives a module's `call/N` an instruction of its own, which leaves only rare cases to the builtin.
    #[cold]
    fn compile_closure_call(&mut self, id: PredicateId) {
        let predicate = &self.program[id];
        if predicate.code.is_none() {
            let code = Code::closure_call(predicate.module, id, predicate.functor);
            self.program.set_code(id, Some(code));
        }
        self.program.link_entry(id, id);
    }

    fn qualify_arguments(&mut self, mut meta: u32, module: Atom) {
        while meta != 0 {
            let index = meta.trailing_zeros() as usize;
            meta &= meta - 1;
            let argument = self.registers[index];
            if self.heap.functor(argument) != Some(known::QUALIFIED) {
                self.registers[index] =
                    self.heap.compound(known::COLON, &[module.into(), argument]);
            } else if self.heap.functor(self.heap.arguments(argument)[1]) == Some(known::QUALIFIED)
            {
                self.registers[index] = self.innermost_qualifier(argument);
            }
        }
    }

    /// `b:Term` for `a:b:Term`.
    #[cold]
    fn innermost_qualifier(&mut self, argument: Cell) -> Cell {
        let (module, plain) = self.strip_module(known::USER, argument);
        match self.heap.functor(plain) == Some(known::QUALIFIED) {
            true => argument,
            false => self.heap.compound(known::COLON, &[module.into(), plain]),
        }
    }

    /// Compiles a static predicate on its first call. `None` if it runs as a table.
    #[inline]
    unsafe fn static_entry(&mut self, id: PredicateId) -> Result<Option<Address>> {
        let predicate = &self.program[id];
        if predicate.code.is_none()
            && !predicate.oversized
            && self.program.is_due_to_compile(id)
            && let Some(table) =
                self.program.table(id).filter(|table| table.len() <= MAX_COMPILED_CLAUSES)
        {
            let clauses: Vec<u32> = table.alive().collect();
            let code = self.compile(id, &clauses)?;
            self.program.set_code(id, code);
        }
        Ok(self.program[id].code.as_deref().map(|code| Address::of_entry(code.entry())))
    }

    /// `None` if a clause is too large.
    pub(super) unsafe fn compile(
        &mut self,
        id: PredicateId,
        clauses: &[u32],
    ) -> Result<Option<Code>> {
        let predicate = &self.program[id];
        let (module, functor, optimise) =
            (predicate.module, predicate.functor, self.flags.optimise);
        let Some(table) = self.program.table(id) else { return Ok(None) };
        let mut blocks: Vec<Vec<Word>> = clauses.iter().map(|&n| table.block(n).to_vec()).collect();
        let origins: Vec<Origin> = clauses.iter().map(|&n| table.origin(n)).collect();
        let rewrites = optimise && predicate.kind == Kind::Static;
        let checks = self.flags.heeds_occurs_check && module != known::SYSTEM;
        for block in blocks.iter_mut().filter(|block| checks || rewrites && rewrite::applies(block))
        {
            let start = self.heap.load(block);
            let mut roots = self.heap.cells()[start..=start + functor.arity()].to_vec();
            let (head, body) = roots.split_at_mut(functor.arity());
            let context = (self.extensions.runtime.rewriting)(self);
            if rewrites {
                body[0] = rewrite::body(context, module, block, head, body[0]);
            }
            if checks {
                body[0] = self.checked_body(head, body[0]);
            }
            block.clear();
            self.scratch.copier.copy(&mut self.heap, &roots, block, 0, Attributes::Drop);
        }
        let code = compile::compile(Unit { module, functor, optimise }, &blocks, &origins, self);
        if code.is_none() {
            checkpoint::check()?;
        }
        Ok(code)
    }

    #[cold]
    fn call_unknown(&mut self, id: PredicateId) -> Result<bool> {
        let (module, functor) = (self.program[id].module, self.program[id].functor);
        if self.flags.unknown == Unknown::Error {
            let indicator = self.qualified_indicator(module, functor);
            return Err(Fault::existence("procedure", indicator));
        }
        if self.flags.unknown == Unknown::Warning {
            let name = self.atoms.text(functor.name());
            self.host.report(Diagnostic::warning(format!(
                "unknown procedure {name}/{}",
                functor.arity()
            )));
        }
        Ok(false)
    }

    /// `Name/Arity`, with its module unless every user sees that one.
    pub fn qualified_indicator(&mut self, module: Atom, functor: Functor) -> Cell {
        let indicator = self.heap.indicator(functor.public());
        if matches!(module, known::USER | known::SYSTEM) || self.program.is_library(module) {
            return indicator;
        }
        self.heap.compound(known::COLON, &[module.into(), indicator])
    }
}
