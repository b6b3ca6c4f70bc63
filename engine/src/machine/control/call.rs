//! The slow side of a call: linking, compiling, builtins, and goals that are terms.

use std::borrow::Cow;
use std::sync::Arc;

use crate::compile::goals::is_control;
use crate::compile::instruction::MAX_ARGUMENTS;
use crate::compile::{self, Code, Instruction, Linker, PredicateId, Unit};
use crate::diagnostic::Diagnostic;
use crate::limits::watch;
use crate::machine::raw::{self, Address};
use crate::machine::{Machine, Search, Unknown};
use crate::program::Kind;
use crate::term::{Atom, Cell, Fault, Functor, Result, Terms, known};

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
        Machine::predicate(self, module, functor)
    }

    fn is_system(&self, module: Atom, functor: Functor) -> bool {
        self.program
            .visible(module, functor)
            .is_none_or(|id| self.program[id].module == known::SYSTEM)
    }

    fn inline_builtin(&self, functor: Functor) -> Option<u16> {
        match self.program[self.program.find(known::SYSTEM, functor)?].kind {
            Kind::Builtin(row) => self.builtins[row as usize].inline.then_some(row),
            _ => None,
        }
    }
}

impl Machine {
    /// The predicate that `module` calls for `functor`, defined or not.
    #[inline]
    pub fn predicate(&mut self, module: Atom, functor: Functor) -> PredicateId {
        self.program.find(module, functor).unwrap_or_else(|| {
            let id = self.program.create(module, functor);
            if id.0 as usize == self.entries.len() {
                self.entries.push(None);
            }
            id
        })
    }

    /// The definition that a call of `id` reaches, loading a library if need be.
    #[inline]
    pub fn definition(&mut self, id: PredicateId) -> Option<PredicateId> {
        if self.program[id].link.is_none() {
            self.program[id].link = self.lookup(self.program[id].module, self.program[id].functor);
        }
        self.program[id].link
    }

    /// The definition of `functor` that `module` sees, loading a library if need be.
    pub fn lookup(&mut self, module: Atom, functor: Functor) -> Option<PredicateId> {
        self.program.visible(module, functor).or_else(|| self.autoload(functor))
    }

    /// A call whose fuel ran out, or whose predicate has no entry.
    #[inline(never)]
    pub(in crate::machine) fn enter(&mut self, mut id: PredicateId) -> Address {
        loop {
            let result = self.dispatch(id);
            id = match self.conclude(result, Some(id)) {
                Ok(address) => return address,
                Err(next) => next,
            };
            self.cut_level = self.choices.len();
            self.fuel -= 1;
            if let Some(entry) = self.entries[id.0 as usize].filter(|_| self.fuel >= 0) {
                return entry;
            }
        }
    }

    /// Where to go after a builtin: to an address, or else to a call.
    #[inline(always)]
    pub(in crate::machine) fn conclude(
        &mut self,
        result: Result<bool>,
        id: Option<PredicateId>,
    ) -> std::result::Result<Address, PredicateId> {
        self.after_builtin();
        match (watch::confirm().and(result), std::mem::replace(&mut self.next, Next::Proceed)) {
            (Ok(true), Next::Proceed) => Ok(self.continuation),
            (Ok(true), Next::Code(address)) => Ok(address),
            (Ok(true), Next::Call(id)) => Err(id),
            (Ok(false), _) => Ok(raw::backtrack()),
            (Err(fault), _) => {
                Ok(self.throw(fault, id.map(|id| self.program[id].functor), self.continuation))
            }
        }
    }

    #[inline(always)]
    fn dispatch(&mut self, id: PredicateId) -> Result<bool> {
        let (module, arity) = (self.program[id].module, self.program[id].functor.arity());
        if self.fuel < 0 {
            if !self.woken.is_empty() {
                return self.wake_before(id);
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
                    && self.entries[id.0 as usize].is_none()
                {
                    self.compile_closure_call(id);
                }
                self.with_arguments(arity, self.builtins[row as usize].function)
            }
            Kind::Foreign(number) => {
                self.with_arguments(arity, &*self.foreign[number as usize].clone())
            }
            Kind::Static => {
                let Some(entry) = self.static_entry(target)? else {
                    return self.search_clauses(target, Search::Call);
                };
                // A meta-predicate in another module must be entered this way every time.
                self.entries[id.0 as usize] = (meta == 0).then_some(entry);
                self.next = Next::Code(entry);
                Ok(true)
            }
            _ => self.search_clauses(target, Search::Call),
        }
    }

    /// Gives a module's `call/N` an instruction of its own, which leaves only rare cases to the builtin.
    #[cold]
    fn compile_closure_call(&mut self, id: PredicateId) {
        let predicate = &mut self.program[id];
        let call = Instruction::CallClosure {
            extra: predicate.functor.arity() as u8 - 1,
            module: predicate.module,
            predicate: id,
        };
        let is_new = predicate.code.is_none();
        let code =
            predicate.code.get_or_insert_with(|| Arc::new(Code { instructions: Box::new([call]) }));
        self.entries[id.0 as usize] = Some(Address::start(code));
        self.program.bytes += if is_new { code.bytes() } else { 0 };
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
    fn static_entry(&mut self, id: PredicateId) -> Result<Option<Address>> {
        let predicate = &self.program[id];
        if predicate.code.is_none()
            && !predicate.oversized
            && let Some(table) =
                self.program.table(id).filter(|table| table.len() <= MAX_COMPILED_CLAUSES)
        {
            let clauses: Vec<u32> = table.alive().collect();
            let code = self.compile(id, &clauses)?.map(Arc::new);
            self.program.bytes += code.as_deref().map_or(0, Code::bytes);
            self.program[id].oversized = code.is_none();
            self.program[id].code = code;
        }
        Ok(self.program[id].code.as_deref().map(Address::start))
    }

    /// `None` if a clause is too large.
    pub(in crate::machine) fn compile(
        &mut self,
        id: PredicateId,
        clauses: &[u32],
    ) -> Result<Option<Code>> {
        let predicate = &mut self.program[id];
        let unit =
            Unit { module: predicate.module, functor: predicate.functor, optimise: self.optimise };
        let rewrites = unit.optimise && predicate.kind == Kind::Static;
        // The table is out of its predicate meanwhile, so no stop may unwind past here.
        let Some(table) = predicate.table.take() else { return Ok(None) };
        let block = |&clause: &u32| {
            let rewritten = rewrites.then(|| self.rewrite(unit, table.block(clause))).flatten();
            rewritten.map_or(Cow::Borrowed(table.block(clause)), Cow::Owned)
        };
        let blocks: Vec<Cow<[Cell]>> = watch::shielded(|| clauses.iter().map(block).collect());
        let code = watch::stoppable(|| compile::compile(unit, &blocks, self));
        self.program[id].table = Some(table);
        code
    }

    #[cold]
    fn call_unknown(&mut self, id: PredicateId) -> Result<bool> {
        let (module, functor) = (self.program[id].module, self.program[id].functor);
        if self.unknown == Unknown::Error {
            let indicator = self.qualified_indicator(module, functor);
            return Err(Fault::existence("procedure", indicator));
        }
        if self.unknown == Unknown::Warning {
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
        let indicator = self.heap.indicator(functor);
        if matches!(module, known::USER | known::SYSTEM) || self.program.is_library(module) {
            return indicator;
        }
        self.heap.compound(known::COLON, &[module.into(), indicator])
    }

    /// The innermost module of `Module:Term`, or else `module`, and the resolved term.
    #[inline]
    pub fn strip_module(&self, mut module: Atom, term: Cell) -> (Atom, Cell) {
        let mut term = self.follow_bindings(term);
        // The count only ends a cyclic chain.
        for _ in 0..self.heap.len() {
            match self
                .heap
                .matching(term, known::COLON)
                .map(|[name, inner]| (name.as_atom(), inner))
            {
                Some((Some(name), inner)) => (module, term) = (name, inner),
                _ => break,
            }
        }
        (module, term)
    }

    /// Ends a called builtin by going on as `call(Goal)` in [`Machine::context`].
    pub fn jump(&mut self, goal: Cell) -> Result<bool> {
        self.jump_with(self.context, goal, &[])
    }

    /// Ends a called builtin by going on as `call(Module:Closure, Extra...)`.
    #[inline]
    pub fn jump_with(&mut self, module: Atom, closure: Cell, extra: &[Cell]) -> Result<bool> {
        let (module, closure) = self.strip_module(module, closure);
        let Some((own, arguments)) = self.heap.callable(closure) else {
            return Err(Fault::expected("callable", closure));
        };
        if own == known::QUALIFIED {
            return Err(Fault::expected("module", self.heap.resolve(arguments[0])));
        }
        if arguments.len() + extra.len() > MAX_ARGUMENTS {
            return Err(Fault::representation("max_arity"));
        }
        let functor = Functor::new(own.name(), arguments.len() + extra.len());
        for (register, argument) in self.registers.iter_mut().zip(arguments.iter().chain(extra)) {
            *register = raw::read_singly(argument);
        }
        if is_control(functor) || functor == known::QUALIFIED {
            let goal = self.heap.compound(functor.name(), &self.registers[..2]);
            let body = self.body(goal)?;
            return self.jump_to_system(
                known::CONTROL,
                &[body, module.into(), Cell::count(self.choices.len())],
            );
        }
        self.next = Next::Call(self.predicate(module, functor));
        Ok(true)
    }

    /// Ends a called builtin by going on as `system:Name(Arguments...)`.
    pub fn jump_to_system(&mut self, name: Atom, arguments: &[Cell]) -> Result<bool> {
        self.next = Next::Call(self.load_system_call(name, arguments));
        Ok(true)
    }

    pub(in crate::machine) fn load_system_call(
        &mut self,
        name: Atom,
        arguments: &[Cell],
    ) -> PredicateId {
        self.load_registers(arguments);
        self.predicate(known::SYSTEM, Functor::new(name, arguments.len()))
    }
}
