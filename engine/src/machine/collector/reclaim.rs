//! Reclaiming what outlasts a query: erased clauses, replaced code, unused predicates and atoms.

use std::ops::Range;

use crate::compile::PredicateId;
use crate::limits::watch;
use crate::machine::Machine;
use crate::machine::raw::Address;
use crate::program::{Kind, Predicate};
use crate::term::pace::{self, Paced};
use crate::term::{Cell, Fault, Result, known};

impl Machine {
    /// The bytes that are left if the program may take all but one part in `parts` of the limit.
    #[inline]
    fn room(&self, parts: usize) -> usize {
        let share = self.limits.memory - self.limits.memory / parts;
        share.saturating_sub(self.program.bytes + self.generations.atoms_kept)
    }

    /// Clauses outlast a query, so they must leave room for the query that removes them.
    #[inline]
    pub fn room_for_clauses(&self) -> usize {
        self.room(6)
    }

    pub fn room_for_indexes(&self) -> usize {
        self.room(8)
    }

    /// For a called builtin that is about to add a clause, and holds no clause's number. Any atom
    /// that it holds must be on the heap or in `held`, since a clause may be a bare atom.
    #[inline]
    pub fn make_room_for_clauses(&mut self, held: &[Cell]) -> Result<()> {
        if self.room_for_clauses() > 0 {
            return Ok(());
        }
        self.heap.cells.extend_from_slice(held);
        self.reclaim_for_clauses()
    }

    /// For a host that adds clauses and runs no goal, so that no collection counts their atoms.
    pub fn make_room_between_calls(&mut self) -> Result<()> {
        if self.free_memory() >= self.limits.memory / 8 {
            return Ok(());
        }
        self.reclaim_for_clauses()?;
        self.reserve(self.limits.memory / 8 + self.limits.memory / 128)
    }

    #[cold]
    fn reclaim_for_clauses(&mut self) -> Result<()> {
        self.recompile();
        self.collect_code();
        self.reclaim(None, true);
        // Going on with almost nothing free would reclaim again and again.
        if self.room_for_clauses() <= self.limits.memory / 128 {
            return Err(Fault::out_of_memory().because("there are too many clauses"));
        }
        Ok(())
    }

    fn names_size(&self) -> usize {
        self.atoms.bytes() + self.program.predicates_size() + self.globals.names_size()
    }

    pub(in crate::machine) fn wants_atoms_collected(&self) -> bool {
        // New atoms that take the room of clauses must be counted before that room is given away.
        let new = self.atoms.bytes().saturating_sub(self.generations.atoms_kept);
        self.names_size() > self.generations.next_atom_collection
            || new > self.room_for_clauses().max(self.limits.memory / 64)
                && !self.generations.are_atoms_overdue
    }

    pub(in crate::machine) fn wants_code_collected(&self) -> bool {
        self.program.retired.len() > self.generations.code_kept * 2 + self.roots_size() / 16
    }

    pub(in crate::machine) fn plan_atom_collection(&mut self) {
        self.generations.atoms_kept = self.atoms.bytes();
        self.postpone_atom_collection();
    }

    fn postpone_atom_collection(&mut self) {
        let allowance =
            (self.memory_used() / 2).max(4 << 20).min(self.free_memory() / 2).max(1 << 16);
        self.generations.next_atom_collection = self.names_size() + allowance;
    }

    /// Frees erased clauses and unused predicates, and then the atoms that nothing mentions.
    pub(in crate::machine) fn reclaim(&mut self, called: Option<PredicateId>, is_urgent: bool) {
        // If this is stopped, the next query does not begin with it.
        self.generations.are_atoms_overdue = true;
        self.postpone_atom_collection();
        for functor in self.states.abandoned() {
            let id = self.predicate(known::USER, functor);
            watch::shielded(|| self.erase_where(id, |_| true));
            self.set_kind(id, Kind::Undefined);
        }
        self.compact_tables(if is_urgent { 128 } else { 8 });
        self.callees = Default::default();
        // Within a builtin, its caller has a link to it.
        let is_running = |id, predicate: &Predicate| match called {
            Some(called) => id == called,
            None => predicate.link.is_some() && predicate.module == self.context,
        };
        self.program.drop_unused(is_running, |id| self.entries[id.0 as usize] = None);
        self.collect_atoms();
        self.generations.are_atoms_overdue = false;
        self.plan_atom_collection();
    }

    fn collect_atoms(&mut self) {
        let mut marks = self.atoms.unmarked();
        marks.cells(&self.heap);
        marks.cells(&self.stack[..self.stack_top()]);
        marks.cells(&self.registers);
        marks.cells(&self.roots);
        self.trail.iter().for_each(|&(_, old)| marks.cells(&[old]));
        self.bags.iter().for_each(|bag| marks.cells(&bag.cells));
        self.states.iter().for_each(|state| state.mark_atoms(&mut marks));
        for &(module, functor) in &self.backtrace {
            marks.atom(module);
            marks.atom(functor.name());
        }
        let operators = self.syntax.operators.iter().chain(self.library_syntax.operators.iter());
        operators.for_each(|(name, _)| marks.atom(name));
        self.globals.mark_atoms(&mut marks);
        self.program.mark_atoms(&mut marks);
        self.atoms.sweep(&marks);
    }

    /// Drops replaced code that nothing will return to. A stop leaves the rest of it.
    pub(in crate::machine) fn collect_code(&mut self) {
        let batch = (4 * pace::STRIDE).max(self.roots_size() / 16);
        let count = self.program.retired.len();
        for start in (0..count).step_by(batch).rev() {
            self.collect_some_code(start..count.min(start + batch));
            if start > 0 {
                watch::checkpoint();
            }
        }
        self.generations.code_kept = self.program.retired.len();
    }

    /// Drops all replaced code, once no query is running.
    pub(in crate::machine) fn drop_retired_code(&mut self) {
        let retired = std::mem::take(&mut self.program.retired);
        let bytes: usize = retired.iter().map(|code| code.bytes()).sum();
        self.program.bytes -= bytes;
        self.generations.code_kept = 0;
        // Code is in small pieces, which are slow to free.
        pace::release(retired, 8 * bytes);
    }

    /// Any word that looks like an address counts. The code before the range keeps its places.
    fn collect_some_code(&mut self, range: Range<usize>) {
        let top = self.stack_top();
        let retired = &mut self.program.retired[range.clone()];
        retired.sort_unstable_by_key(|code| Address::start(code).to_cell().0);
        let mut in_use = vec![false; retired.len()];
        let choices =
            self.choices.iter().flat_map(|choice| [choice.alternative, choice.continuation]);
        let addresses = choices.chain([self.continuation]).map(Address::to_cell);
        for Cell(word) in addresses.chain(self.stack[..top].iter().copied()).paced() {
            if let Some(index) = retired
                .partition_point(|code| Address::start(code).to_cell().0 <= word)
                .checked_sub(1)
            {
                let offset = word - Address::start(&retired[index]).to_cell().0;
                in_use[index] |= offset < size_of_val(&*retired[index].instructions) as u64;
            }
        }
        for (index, _) in range.zip(in_use).rev().filter(|(_, in_use)| !in_use) {
            self.program.bytes -= self.program.retired.swap_remove(index).bytes();
        }
    }
}
