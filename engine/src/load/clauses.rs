//! Adding clauses and definitions, and keeping links and compiled code true to them.

use crate::compile::PredicateId;
use crate::compile::goals::is_control;
use crate::compile::instruction::MAX_ARGUMENTS;
use crate::machine::{Foreign, Machine};
use crate::program::{Kind, Origin, Table};
use crate::term::pace::Pace;
use crate::term::stored::Attributes;
use crate::term::{Atom, Cell, Fault, Functor, Result, Terms, known, walk};

/// The predicates of the standard, which no user may define, with their arities.
const PROTECTED: &str = "\
    ,/2 ;/2 ->/2 *->/2 !/0 :/2 \\+/1 true/0 fail/0 false/0 call/12345678 catch/3 throw/1 once/1 repeat/0 halt/01 \
    =/2 \\=/2 unify_with_occurs_check/2 subsumes_term/2 var/1 nonvar/1 atom/1 number/1 integer/1 float/1 \
    atomic/1 compound/1 callable/1 ground/1 acyclic_term/1 ==/2 \\==/2 @</2 @>/2 @=</2 @>=/2 compare/3 \
    sort/2 keysort/2 functor/3 arg/3 =../2 copy_term/2 term_variables/2 is/2 =:=/2 =\\=/2 </2 >/2 =</2 >=/2 \
    clause/2 current_predicate/1 asserta/1 assertz/1 retract/1 retractall/1 abolish/1 findall/3 bagof/3 \
    setof/3 current_input/1 current_output/1 set_input/1 set_output/1 open/34 close/12 flush_output/01 \
    stream_property/2 at_end_of_stream/01 set_stream_position/2 get_char/12 peek_char/12 put_char/12 nl/01 \
    get_code/12 peek_code/12 put_code/12 get_byte/12 peek_byte/12 put_byte/12 read_term/23 read/12 \
    write_term/23 write/12 writeq/12 write_canonical/12 op/3 current_op/3 char_conversion/2 \
    current_char_conversion/2 atom_length/2 atom_concat/3 sub_atom/5 atom_chars/2 atom_codes/2 char_code/2 \
    number_chars/2 number_codes/2 set_prolog_flag/2 current_prolog_flag/2 dynamic/1 discontiguous/1 multifile/1";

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

#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    Front,
    Back,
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
            Some((functor, _)) if functor.arity() > MAX_ARGUMENTS => {
                Err(Fault::representation("max_arity"))
            }
            Some((functor, _)) => Ok((module, head, functor)),
        }
    }

    /// A term as a body: every goal is callable, and a variable goal is wrapped in `call/1`.
    pub fn body(&mut self, term: Cell) -> Result<Cell> {
        let term = self.heap.resolve(term);
        let mut waiting = Vec::new();
        let (mut next, mut has_variable) = (Some(term), false);
        let mut revisits = walk::Revisits::new();
        while let Some(goal) =
            next.take().or_else(|| waiting.pop()).map(|goal| self.heap.resolve(goal))
        {
            match self.heap.callable(goal) {
                Some((functor, parts)) if is_control(functor) && !revisits.repeats(goal) => {
                    next = Some(parts[0]);
                    waiting.push(parts[1]);
                }
                Some(_) => {}
                None if goal.is_var() => has_variable = true,
                None => return Err(Fault::type_error("callable", term)),
            }
        }
        if has_variable { self.wrap_variable_goals(term) } else { Ok(term) }
    }

    #[cold]
    fn wrap_variable_goals(&mut self, term: Cell) -> Result<Cell> {
        let root = self.heap.len();
        self.heap.push(term);
        let (mut waiting, mut pace) = (vec![root], Pace::default());
        while let Some(place) = waiting.pop() {
            self.reserve(size_of_val(&waiting[..]))?;
            pace.step();
            let goal = self.heap.resolve(self.heap[place]);
            self.heap[place] = match self.heap.callable(goal) {
                Some((functor, &[left, right])) if is_control(functor) => {
                    waiting.extend([self.heap.len() + 1, self.heap.len() + 2]);
                    self.heap.compound(functor.name(), &[left, right])
                }
                Some(_) => goal,
                None => self.heap.compound(known::CALL, &[goal]),
            };
        }
        Ok(self.heap[root])
    }

    pub fn is_protected(&self, functor: Functor) -> bool {
        let name = self.atoms.text(functor.name());
        let is_listed = |(listed, arities): (&str, &str)| {
            listed == name
                && arities.chars().any(|digit| digit.to_digit(10) == Some(functor.arity() as u32))
        };
        let is_internal =
            name.starts_with('$') && self.program.defined(known::SYSTEM, functor).is_some();
        is_internal
            || PROTECTED.split(' ').filter_map(|entry| entry.rsplit_once('/')).any(is_listed)
    }

    /// The predicate that a clause or a declaration in `module` belongs to. That is an imported
    /// one, unless it is static and a library's, which a user's own definition replaces.
    #[inline]
    pub fn own_predicate(&mut self, module: Atom, functor: Functor) -> Result<PredicateId> {
        match self.program.find(module, functor) {
            Some(id) if self.program[id].kind == Kind::Dynamic => Ok(id),
            _ => self.claim_predicate(module, functor),
        }
    }

    fn claim_predicate(&mut self, module: Atom, functor: Functor) -> Result<PredicateId> {
        let exporter = self.program.exporter(module, functor);
        let existing = self.program.defined(exporter, functor);
        let is_builtin_module = |module| module == known::SYSTEM || self.program.is_library(module);
        match existing.map(|id| (id, &self.program[id])) {
            Some((id, predicate)) if predicate.kind == Kind::Dynamic || predicate.multifile => {
                return Ok(id);
            }
            Some((id, predicate))
                if predicate.kind == Kind::Static
                    && exporter == module
                    && !is_builtin_module(module) =>
            {
                return Ok(id);
            }
            _ if self.loading_library => return Ok(self.predicate(module, functor)),
            _ => {}
        }
        if existing.is_some() && exporter == module || self.is_protected(functor) {
            let is_hosts =
                existing.is_some_and(|id| matches!(self.program[id].kind, Kind::Foreign(_)));
            let cause = if is_hosts { "it is written in Rust" } else { "it is built in" };
            return Err(Fault::permission("modify", "static_procedure", functor).because(cause));
        }
        let id = self.predicate(module, functor);
        // The system's multifile predicates are hooks, to which any file or goal may add in `user`.
        let hook = self.program.defined(known::SYSTEM, functor);
        if module == known::USER && hook.is_some_and(|hook| self.program[hook].multifile) {
            self.program[id].multifile = true;
            self.set_kind(id, Kind::Dynamic);
        }
        Ok(id)
    }

    /// Gives an undefined predicate a definition, or changes what kind it has.
    pub fn set_kind(&mut self, id: PredicateId, kind: Kind) {
        if std::mem::replace(&mut self.program[id].kind, kind) == kind {
            return;
        }
        let functor = self.program[id].functor;
        self.retire_code(id);
        self.relink(functor);
    }

    /// Makes every caller of `functor` look for its definition again.
    pub fn relink(&mut self, functor: Functor) {
        for id in self.program.namesakes(functor).collect::<Vec<_>>() {
            self.program[id].link = None;
            self.entries[id.0 as usize] = None;
        }
        // Compiled code may have the system's version in line.
        if !self.loading_library && self.program.defined(known::SYSTEM, functor).is_some() {
            self.recompile();
        }
    }

    /// Drops the compiled code of users' predicates.
    pub fn recompile(&mut self) {
        for id in self.program.ids() {
            if self.program[id].module != known::SYSTEM && self.program[id].table.is_some() {
                self.retire_code(id);
                self.program.update(id, Table::drop_code);
            }
        }
    }

    #[inline]
    pub fn clauses_changed(&mut self, id: PredicateId) {
        if self.program[id].kind != Kind::Dynamic {
            self.retire_code(id);
        }
    }

    fn retire_code(&mut self, id: PredicateId) {
        self.program[id].oversized = false;
        if let Some(code) = self.program[id].code.take() {
            self.program.retired.push(code);
            for namesake in self.program.namesakes(self.program[id].functor) {
                self.entries[namesake.0 as usize] = None;
            }
        }
    }

    /// Stores a clause in the predicate `id`, which becomes `kind` if it was undefined. A user's
    /// clause needs [`Machine::make_room_for_clauses`] first.
    pub fn add_clause(
        &mut self,
        id: PredicateId,
        clause: &Clause,
        kind: Kind,
        placement: Placement,
        origin: Origin,
    ) -> Result<()> {
        let mut body = clause.body;
        if body != Cell::TRUE {
            body = self.body(body)?;
            if clause.context != clause.module {
                body = self.heap.compound(known::COLON, &[clause.context.into(), body]);
            }
        }
        self.check_room_to_copy(clause.head).and_then(|()| self.check_room_to_copy(body))?;
        let roots = self.heap.len();
        let arguments = self.heap.argument_range(clause.head);
        self.heap.cells.extend_from_within(arguments);
        self.heap.push(body);
        self.scratch.clear();
        let (terms, root_cells) = self.heap.split_at_mut(roots);
        let shared = self.copier.copy(terms, root_cells, &mut self.scratch, 0, Attributes::Drop);
        self.heap.cells.truncate(roots);
        if shared && (walk::is_cyclic(&self.heap, clause.head) || walk::is_cyclic(&self.heap, body))
        {
            return Err(
                Fault::representation("cyclic_term").because("a clause cannot hold a cyclic term")
            );
        }
        if self.scratch.len() > 256 {
            self.reserve(2 * size_of_val(&self.scratch[..]))?;
        }
        if self.program[id].kind == Kind::Undefined {
            self.set_kind(id, kind);
        }
        self.program.generation += 1;
        let (block, generation) = (&self.scratch, self.program.generation);
        self.program.update(id, |table| {
            table.add(block, placement == Placement::Front, origin, generation)
        });
        self.scratch.shrink_to(4096);
        self.clauses_changed(id);
        Ok(())
    }

    /// `assertz/1` and `asserta/1`. Gives the predicate that has grown.
    pub fn assert(
        &mut self,
        module: Atom,
        term: Cell,
        placement: Placement,
    ) -> Result<PredicateId> {
        self.make_room_for_clauses(&[term])?;
        let clause = self.clause(module, term)?;
        let id = self.dynamic_predicate(clause.module, clause.functor)?;
        self.add_clause(id, &clause, Kind::Dynamic, placement, Origin::default()).map(|()| id)
    }

    /// The predicate that `assert` and `retract` may change: dynamic, or not yet defined.
    #[inline]
    pub fn dynamic_predicate(&mut self, module: Atom, functor: Functor) -> Result<PredicateId> {
        let mut id = self.own_predicate(module, functor)?;
        if self.program[id].kind == Kind::Undefined
            && let Some(seen) = self.program.visible(module, functor)
            && self.program[seen].module != known::SYSTEM
            && !self.program.is_library(self.program[seen].module)
        {
            id = seen;
        }
        if matches!(self.program[id].kind, Kind::Dynamic | Kind::Undefined) {
            return Ok(id);
        }
        let advice = format!(
            "declare it with dynamic({}/{})",
            self.atoms.text(functor.name()),
            functor.arity()
        );
        let indicator = self.qualified_indicator(self.program[id].module, functor);
        Err(Fault::permission("modify", "static_procedure", indicator).because(advice))
    }

    /// Defines a predicate by a closure, replacing any earlier closure.
    pub fn define_foreign(
        &mut self,
        module: Atom,
        functor: Functor,
        closure: Foreign,
    ) -> Result<()> {
        let id = self.predicate(module, functor);
        match self.program[id].kind {
            Kind::Foreign(number) => self.foreign[number as usize] = closure,
            Kind::Undefined if !self.is_protected(functor) => {
                self.foreign.push(closure);
                self.set_kind(id, Kind::Foreign(self.foreign.len() as u32 - 1));
            }
            _ => {
                return Err(Fault::permission("modify", "static_procedure", functor)
                    .because("it is already defined"));
            }
        }
        Ok(())
    }
}
