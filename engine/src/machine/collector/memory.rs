//! The memory limit, and when to collect.
//!
//! Everything that grows counts: the four vectors, clauses, atoms, `findall/3` results, the state
//! of builtins and what host predicates reserve. The limit is enforced after a full collection, so
//! garbage alone never passes it; between calls the machine may overshoot it a little.

use std::sync::atomic::Ordering;

use crate::compile::PredicateId;
use crate::limits::watch;
use crate::machine::Machine;
use crate::machine::control::choice::Choice;
use crate::term::{Cell, Fault, Map, Result, pace};

const CELL: usize = size_of::<Cell>();
/// The least allocation, in cells, between collections. It fits in a processor's cache.
const NURSERY: usize = 1 << 18;

impl Machine {
    pub fn memory_used(&self) -> usize {
        size_of_val(&self.heap[..])
            + self.roots_size() * CELL
            + self.bags_size()
            + self.guards.bytes()
            + self.globals.bytes()
            + self.program.bytes
            + self.atoms.bytes()
            + self.states.iter().map(|state| state.bytes()).sum::<usize>()
            + self.limits.reserved.load(Ordering::Relaxed)
    }

    /// The size, in cells, of what every collection scans.
    pub(in crate::machine) fn roots_size(&self) -> usize {
        let stack = if self.choices.is_empty() { 0 } else { self.stack_top() };
        stack + (size_of_val(&self.choices[..]) + size_of_val(&self.trail[..])) / CELL
    }

    pub fn free_memory(&self) -> usize {
        #[cfg(test)]
        if crate::limits::injection::is_short_of_memory() {
            return 0;
        }
        self.limits.memory.saturating_sub(self.memory_used())
    }

    /// Refuses, before they are allocated, bytes that would pass the limit.
    #[inline]
    pub fn reserve(&mut self, bytes: usize) -> Result<()> {
        if bytes > self.free_memory() { Err(Fault::out_of_memory()) } else { Ok(()) }
    }

    #[inline]
    pub fn reserve_cells(&mut self, cells: usize) -> Result<()> {
        // A little is always allowed: the next call checks the total.
        if cells < pace::STRIDE { Ok(()) } else { self.reserve(cells.saturating_mul(CELL)) }
    }

    #[inline(always)]
    pub(in crate::machine) fn watch_heap(&mut self) {
        if self.heap.len() > self.heap_alarm {
            self.grow_heap(0);
        }
    }

    #[cold]
    pub(in crate::machine) fn grow_heap(&mut self, cells: usize) {
        self.heap.cells.reserve(cells.max(1024));
        self.heap_alarm = self.heap.cells.capacity().min(self.generations.next_collection);
        if self.heap.len() + cells > self.generations.next_collection {
            self.interrupt();
        }
    }

    #[cold]
    pub(in crate::machine) fn grow_stack(&mut self, length: usize) {
        self.stack.resize(length + (length / 4).clamp(256, 1 << 16), Cell::NIL);
    }

    pub(in crate::machine) fn wants_collection(&self) -> bool {
        self.generations.requested
            || self.heap.len() + 64 > self.generations.next_collection
            || self.memory_used() > self.limits.memory
            || self.wants_atoms_collected()
            || self.wants_code_collected()
    }

    /// Asks for a full collection at the next call.
    pub fn request_collection(&mut self) {
        self.generations.requested = true;
        self.interrupt();
    }

    /// Reclaims whatever is due at a call, and fails if too little memory is free after that.
    pub(in crate::machine) fn collect(&mut self, called: PredicateId) -> Result<()> {
        let requested = std::mem::take(&mut self.generations.requested);
        let is_tight = self.free_memory() < self.limits.memory / 16;
        let turn = self.generations.collections;
        let atoms = requested
            || is_tight
            || self.wants_atoms_collected()
            || self.stress && turn.is_multiple_of(64);
        if is_tight && self.room_for_clauses() == 0 {
            self.recompile();
        }
        if atoms {
            self.globals.forget_unset(&self.heap);
        }
        if atoms || self.wants_code_collected() {
            self.collect_code();
        }
        let old_garbage = self.generations.old.saturating_sub(self.generations.survivors);
        let full = atoms
            || old_garbage
                > (self.generations.survivors + NURSERY).min(self.free_memory() / CELL / 2)
            || self.stress && turn.is_multiple_of(4);
        self.collect_heap(self.program[called].functor.arity(), full);
        // Limits too short for a collection of atoms must not leave the engine full for good.
        if is_tight && self.generations.are_atoms_overdue {
            watch::shielded(|| self.reclaim(Some(called), is_tight));
        } else if atoms {
            self.reclaim(Some(called), is_tight);
        }
        self.plan_collections();
        if full {
            self.release_spare_memory();
        }
        // Going on with almost nothing free would collect again and again.
        if is_tight && self.free_memory() < self.limits.memory / 16 {
            return Err(self.exhausted());
        }
        Ok(())
    }

    pub(in crate::machine) fn plan_collections(&mut self) {
        let free = self.free_memory();
        let nursery = NURSERY.max(self.roots_size()).min(free / CELL / 2).max(1024);
        self.generations.next_collection = self.heap.len() + nursery;
        self.heap_alarm = 0;
        self.arithmetic.max_bytes = free;
    }

    /// Gives memory back to the system when much more is held than is used.
    pub(in crate::machine) fn release_spare_memory(&mut self) {
        fn trim<T: Copy + Send + 'static>(vector: &mut Vec<T>, used: usize) {
            let wanted = used + used / 4 + 2 * NURSERY * CELL / size_of::<T>();
            if vector.capacity() > 2 * wanted {
                pace::shrink(vector, wanted);
            }
        }
        let top = self.stack_top();
        self.stack.truncate(2 * top + NURSERY);
        let (heap, choices, trail) = (self.heap.len(), self.choices.len(), self.trail.len());
        trim(&mut self.stack, top);
        trim(&mut self.choices, choices);
        trim(&mut self.trail, trail);
        trim(&mut self.heap.cells, heap);
        self.unify_stack.shrink_to(1024);
        self.heap_alarm = 0;
        self.generations.next_collection =
            self.generations.next_collection.min(heap + NURSERY.max(self.roots_size()));
    }

    /// The error for a full memory, with its likely cause.
    fn exhausted(&self) -> Fault {
        const SAMPLE: usize = 1000;
        let mut counts: Map<_, usize> = Map::default();
        let mut running: Vec<_> = self.running(self.continuation).take(SAMPLE).collect();
        if running.len() < SAMPLE {
            // A last call leaves no frame, so the choice points show the recursion: in their callers if
            // each keeps a frame alive, and else in their own predicates.
            let culprit = |pair: &[Choice]| match pair[1].frame > pair[0].frame {
                true => Some(pair[1].continuation.layout().0),
                false => {
                    pair[1].alternative.as_redo().is_none().then(|| pair[1].alternative.clause())
                }
            };
            let culprits = self.choices.windows(2).rev().take(SAMPLE).filter_map(culprit);
            running = culprits.map(|layout| (layout.module, layout.functor)).collect();
        }
        for (_, functor) in
            running.into_iter().filter(|(module, _)| !self.program.is_library(*module))
        {
            *counts.entry(functor).or_default() += 1;
        }
        let most = counts.into_iter().max_by_key(|&(functor, count)| (count, functor.name()));
        match most.filter(|&(_, count)| count > SAMPLE / 20) {
            Some((functor, _)) => {
                let name = self.atoms.text(functor.name());
                Fault::out_of_memory().because(format!(
                    "{name}/{} keeps calling itself, perhaps without end",
                    functor.arity()
                ))
            }
            None => Fault::out_of_memory(),
        }
    }
}
