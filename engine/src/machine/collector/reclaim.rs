//! Reclaiming what outlasts a query: erased clauses, replaced code, unused predicates and atoms.

use crate::compile::instruction::ZERO;
use crate::compile::{Code, PredicateId};
use crate::limits::memory::{self, AFTER_RECLAIMING, BESIDE_HOST, Share};
use crate::machine::Machine;
use crate::program::{Kind, Predicate};
use crate::term::{Cell, Fault, Result, Terms, Trusted, known};

impl Machine {
    /// The bytes that are left if the program may take this share of the limit.
    #[inline]
    fn room(&self, share: Share) -> usize {
        let native = self.native_bytes.load(std::sync::atomic::Ordering::Relaxed);
        let taken = self.program.bytes() + self.generations.atoms_kept + native;
        share.of(self.limits.memory).saturating_sub(taken)
    }

    #[inline]
    pub fn room_for_clauses(&self) -> usize {
        self.room(memory::CLAUSES)
    }

    pub fn room_for_indexes(&self) -> usize {
        self.room(memory::INDEXES)
    }

    /// For a called builtin that is about to add a clause, and holds no clause's number. Any atom
    /// that it holds must be on the heap or in `held`, since a clause may be a bare atom.
    #[inline]
    pub fn make_room_for_clauses(&mut self, held: &[Cell]) -> Result<()> {
        if self.room_for_clauses() > 0 {
            return Ok(());
        }
        self.heap.list(held.iter().copied());
        self.reclaim_for_clauses()
    }

    /// For a host that adds clauses and runs no goal, so that no collection counts their atoms.
    pub fn make_room_between_calls(&mut self) -> Result<()> {
        if self.free_memory() >= BESIDE_HOST.of(self.limits.memory) {
            return Ok(());
        }
        self.reclaim_for_clauses()?;
        self.reserve(BESIDE_HOST.of(self.limits.memory) + AFTER_RECLAIMING.of(self.limits.memory))
    }

    #[cold]
    fn reclaim_for_clauses(&mut self) -> Result<()> {
        self.program.recompile();
        // SAFETY: in a called builtin, as between queries, no instruction is running.
        unsafe {
            self.collect_code();
            self.reclaim(None, true);
        }
        // Going on with almost nothing free would reclaim again and again.
        if self.room_for_clauses() <= AFTER_RECLAIMING.of(self.limits.memory) {
            return Err(Fault::out_of_memory().because("there are too many clauses"));
        }
        Ok(())
    }

    /// For the end of a query. Tells whether the host's objects should now be looked for and dropped,
    /// which takes a pass over the program: in a large one, that waits until there are more of them.
    pub(in crate::machine) fn forget_objects(&mut self) -> bool {
        const BYTES_FOR_EACH: usize = 1 << 20;
        let Some(new) = self.atoms.new_objects() else { return false };
        self.registers[..ZERO as usize].fill(Cell::NIL);
        new.saturating_mul(BYTES_FOR_EACH) > self.memory_used()
    }

    fn names_size(&self) -> usize {
        self.atoms.bytes() + self.program.predicates_size() + self.globals.names_size()
    }

    pub(in crate::machine) fn wants_atoms_collected(&self) -> bool {
        // New atoms that take the room of clauses must be counted before that room is given away.
        let new = self.atoms.bytes().saturating_sub(self.generations.atoms_kept);
        self.names_size() > self.generations.next_atom_collection
            || new > self.room_for_clauses().max(memory::NEW_ATOMS.of(self.limits.memory))
    }

    pub(in crate::machine) fn wants_code_collected(&self) -> bool {
        self.program.retired().len() > self.generations.code_kept * 2 + self.roots_size() / 16
    }

    pub(in crate::machine) fn plan_atom_collection(&mut self) {
        self.generations.atoms_kept = self.atoms.bytes();
        let allowance = (self.memory_used() / 2)
            .max(4 << 20)
            .min(memory::NURSERY.of(self.free_memory()))
            .max(1 << 16);
        self.generations.next_atom_collection = self.names_size() + allowance;
    }

    /// Frees erased clauses and unused predicates, and then the atoms that nothing mentions.
    pub(in crate::machine) unsafe fn reclaim(
        &mut self,
        called: Option<PredicateId>,
        is_urgent: bool,
    ) {
        for functor in Vec::from_iter(self.extensions.iter_mut().flat_map(|s| s.abandoned())) {
            let id = self.program.predicate(known::USER, functor);
            self.erase_where(id, |_| true);
            self.program.set_kind(id, Kind::Undefined);
        }
        self.compact_tables(if is_urgent { memory::ERASED_WHEN_TIGHT } else { memory::ERASED });
        self.callees = Default::default();
        // Within a builtin, its caller has a link to it.
        let is_running = |id, predicate: &Predicate| match called {
            Some(called) => id == called,
            None => predicate.link.is_some() && predicate.module == self.context,
        };
        self.program.drop_unused(&Trusted::new(), is_running);
        self.collect_atoms();
        self.plan_atom_collection();
    }

    fn collect_atoms(&mut self) {
        let mut marks = self.atoms.unmarked();
        marks.cells(self.heap.words());
        marks.cells(&self.stack[..self.stack_top()]);
        marks.cells(&self.registers);
        marks.cells(&self.query.roots);
        self.trail.iter().for_each(|&(_, old)| marks.cells(&[old]));
        self.scratch.mark_atoms(&mut marks);
        self.continuations.mark_atoms(&mut marks);
        self.extensions.iter().for_each(|state| state.mark_atoms(&mut marks));
        for &(module, functor, _) in &self.query.backtrace {
            marks.atom(module);
            marks.atom(functor.name());
        }
        self.syntax.operators.iter().for_each(|(name, _)| marks.atom(name));
        self.globals.mark_atoms(&mut marks);
        self.program.mark_atoms(&mut marks);
        self.atoms.sweep(&marks);
    }

    /// Drops replaced code that nothing will return to. Any word that looks like an address counts.
    pub(in crate::machine) unsafe fn collect_code(&mut self) {
        let mut retired = self.program.take_retired(&Trusted::new());
        let start = |code: &Code| code.entry().0.get() as u64;
        retired.sort_unstable_by_key(|code| start(code));
        let mut in_use = vec![false; retired.len()];
        let choices =
            self.choices.iter().flat_map(|choice| [choice.alternative, choice.continuation]);
        let addresses = choices
            .chain([self.continuation, self.caller])
            .chain(self.continuations.places())
            .map(|address| address.bits());
        let slots = self.stack[..self.stack_top()].iter().map(|cell| cell.bits());
        for word in addresses.chain(slots).take_while(|_| !retired.is_empty()) {
            if let Some(index) = retired.partition_point(|code| start(code) <= word).checked_sub(1)
            {
                in_use[index] |= retired[index].contains(word as usize);
            }
        }
        let kept = retired.into_iter().zip(in_use).filter(|(_, in_use)| *in_use);
        kept.for_each(|(code, _)| self.program.retire(code));
        self.generations.code_kept = self.program.retired().len();
    }
}
