//! The memory limit, and when to collect.
//!
//! Everything that grows counts: the four vectors, clauses, atoms, `findall/3` results, the state
//! of builtins and what host predicates reserve. The limit is enforced after a full collection, so
//! garbage alone never passes it; between calls the machine may overshoot it a little.

use std::sync::atomic::Ordering;

use crate::compile::PredicateId;
use crate::limits::memory::{self, AFTER_COLLECTION};
use crate::machine::Machine;
use crate::machine::control::choice::Choice;
use crate::term::heap::grow;
use crate::term::{Cell, Fault, Map, Result};

const CELL: usize = size_of::<Cell>();
/// The least allocation, in cells, between collections. It fits in a processor's cache.
const NURSERY: usize = 1 << 18;

/// Fewer cells than this are allocated without asking. The next call checks the total.
const UNCHECKED: usize = if cfg!(test) { 4 } else { 4096 };

impl Machine {
    pub fn memory_used(&self) -> usize {
        self.heap.len() * CELL
            + self.roots_size() * CELL
            + self.scratch.bags_size()
            + self.guards.bytes()
            + self.continuations.bytes()
            + self.globals.bytes()
            + self.program.bytes()
            + self.native_bytes.load(Ordering::Relaxed)
            + self.atoms.bytes()
            + self.extensions.iter().map(|state| state.bytes()).sum::<usize>()
            + self.signals.reserved.load(Ordering::Relaxed)
    }

    /// The size, in cells, of what every collection scans.
    pub(in crate::machine) fn roots_size(&self) -> usize {
        self.stack_top() + (size_of_val(&self.choices[..]) + size_of_val(&self.trail[..])) / CELL
    }

    pub fn free_memory(&self) -> usize {
        #[cfg(test)]
        if crate::limits::testing::is_short_of_memory() {
            return 0;
        }
        self.limits.memory.saturating_sub(self.memory_used())
    }

    /// Refuses, before they are allocated, bytes that would pass the limit.
    #[inline]
    pub fn reserve(&self, bytes: usize) -> Result<()> {
        if bytes > self.free_memory() { Err(Fault::out_of_memory()) } else { Ok(()) }
    }

    #[inline]
    pub fn reserve_cells(&self, cells: usize) -> Result<()> {
        if cells < UNCHECKED { Ok(()) } else { self.reserve(cells.saturating_mul(CELL)) }
    }

    #[inline(always)]
    pub(in crate::machine) fn watch_heap(&mut self) {
        if self.heap.len() > self.heap_alarm {
            self.grow_heap(0);
        }
    }

    #[cold]
    pub(in crate::machine) fn grow_heap(&mut self, cells: usize) {
        // SAFETY: only the capacity changes.
        let heap = unsafe { self.heap.cells_mut() };
        grow(heap, cells.max(1024));
        self.heap_alarm = heap.capacity().min(self.generations.next_collection);
        if self.heap.len() + cells > self.generations.next_collection {
            self.interrupt();
        }
    }

    #[cold]
    pub(in crate::machine) fn grow_stack(&mut self, length: usize) {
        let length = length + (length / 4).clamp(256, 1 << 16);
        let more = length - self.stack.len();
        grow(&mut self.stack, more);
        self.stack.resize(length, Cell::NIL);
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
    pub(in crate::machine) unsafe fn collect(&mut self, called: PredicateId) -> Result<()> {
        let requested = std::mem::take(&mut self.generations.requested);
        let is_tight = self.free_memory() < AFTER_COLLECTION.of(self.limits.memory);
        let turn = self.generations.collections;
        let atoms = requested
            || is_tight
            || self.wants_atoms_collected()
            || self.flags.stress && turn.is_multiple_of(64);
        if is_tight && self.room_for_clauses() == 0 {
            self.program.recompile();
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
                > (self.generations.survivors + NURSERY)
                    .min(memory::NURSERY.of(self.free_memory()) / CELL)
            || self.flags.stress && turn.is_multiple_of(4);
        self.collect_heap(self.program[called].functor.arity(), full);
        if atoms {
            self.reclaim(Some(called), is_tight);
        }
        self.plan_collections();
        if full {
            self.release_spare_memory();
        }
        // Going on with almost nothing free would collect again and again.
        if is_tight && self.free_memory() < AFTER_COLLECTION.of(self.limits.memory) {
            return Err(self.exhausted());
        }
        Ok(())
    }

    pub(in crate::machine) fn plan_collections(&mut self) {
        let free = self.free_memory();
        let nursery = NURSERY.max(self.roots_size()).min(memory::NURSERY.of(free) / CELL).max(1024);
        self.generations.next_collection = self.heap.len() + nursery;
        self.heap_alarm = 0;
        self.arithmetic.max_bytes = free;
    }

    /// Gives memory back to the system when much more is held than is used.
    pub(in crate::machine) fn release_spare_memory(&mut self) {
        fn trim<T>(vector: &mut Vec<T>, used: usize, spare: usize) {
            let wanted = used + used / 8 + spare / size_of::<T>();
            if vector.capacity() > wanted + wanted / 4 {
                vector.shrink_to(wanted);
            }
        }
        let spare = (2 * NURSERY * CELL).min(AFTER_COLLECTION.of(self.limits.memory));
        let top = self.stack_top();
        self.stack.truncate(top + top / 8 + spare / CELL);
        let (heap, choices, trail) = (self.heap.len(), self.choices.len(), self.trail.len());
        trim(&mut self.stack, top, spare);
        trim(&mut self.choices, choices, spare);
        trim(&mut self.trail, trail, spare);
        // SAFETY: only the capacity changes.
        trim(unsafe { self.heap.cells_mut() }, heap, spare);
        self.scratch.shrink();
        self.guards.shrink();
        self.heap_alarm = 0;
        self.generations.next_collection =
            self.generations.next_collection.min(heap + NURSERY.max(self.roots_size()));
    }

    /// The error for a full memory, with its likely cause.
    unsafe fn exhausted(&self) -> Fault {
        const SAMPLE: usize = 1000;
        let mut counts: Map<_, usize> = Map::default();
        let mut running: Vec<_> = self
            .running(self.continuation)
            .take(SAMPLE)
            .map(|clause| (clause.module, clause.functor))
            .collect();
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
