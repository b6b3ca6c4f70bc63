//! Adding, finding and erasing clauses. Calls of dynamic and very large predicates search a table, as
//! `clause/2` and `retract/1` do. Facts are matched in their stored form; a rule is compiled when it runs.

use super::call::Next;
use super::choice::Redo;
use crate::compile::PredicateId;
use crate::limits::memory::Share;
use crate::machine::copies::Scratch;
use crate::machine::raw::Address;
use crate::machine::{Clause, Machine};
use crate::program::{Cursor, Kind, Origin, Placement, Table};
use crate::term::{Cell, Fault, Result, Terms, known, walk};

#[derive(Clone, Copy, PartialEq)]
pub enum Search {
    Call,
    Inspect,
    /// As `Inspect`, with the pair `[Body|Birth]` in place of the body.
    Refer,
    Retract,
}

/// A search's choice point saves the arguments, the body, and then the predicate and the cursor.
const CURSOR_CELLS: usize = 4;

// SAFETY: each runs with its own choice point as the newest.
static CALL: Redo = Redo::new(|m| unsafe { m.resume_search(Search::Call) });
static INSPECT: Redo = Redo::new(|m| unsafe { m.resume_search(Search::Inspect) });
static REFER: Redo = Redo::new(|m| unsafe { m.resume_search(Search::Refer) });
static RETRACT: Redo = Redo::new(|m| unsafe { m.resume_search(Search::Retract) });

fn pack(id: PredicateId, cursor: Cursor) -> [Cell; CURSOR_CELLS] {
    [
        i64::from(id.0) << 8 | i64::from(cursor.index),
        cursor.keyed.into(),
        cursor.unkeyed.into(),
        cursor.generation as i64,
    ]
    .map(Cell::int)
}

fn unpack(cells: &[Cell]) -> (PredicateId, Cursor) {
    let [both, keyed, unkeyed, generation] = std::array::from_fn(|index| cells[index].int_value());
    let cursor = Cursor {
        index: both as u8 as u32,
        keyed: keyed as u32,
        unkeyed: unkeyed as u32,
        generation: generation as u64,
    };
    (PredicateId((both >> 8) as u32), cursor)
}

impl Machine {
    /// Ends a called builtin by finding, and maybe erasing, each clause that unifies.
    pub fn search_for(
        &mut self,
        id: PredicateId,
        search: Search,
        head: Cell,
        body: Cell,
    ) -> Result<bool> {
        let arguments = self.heap.arguments(head);
        assert_eq!(arguments.len(), self.program[id].functor.arity());
        self.registers[..arguments.len()].copy_from_slice(arguments);
        self.registers[arguments.len()] = body;
        // SAFETY: the registers hold what the search reads.
        unsafe { self.search_clauses(id, search) }
    }

    /// The arguments are in the registers, followed by the body unless this is a call.
    #[inline]
    pub(in crate::machine) unsafe fn search_clauses(
        &mut self,
        id: PredicateId,
        search: Search,
    ) -> Result<bool> {
        let arity = self.program[id].functor.arity();
        for index in 0..arity {
            self.registers[index] = self.follow_bindings(self.registers[index]);
        }
        if self.program[id].incremental
            && let Some(reader) = self.continuations.reader()
        {
            self.program.watches.add(id, &self.heap, &self.registers[..arity], reader);
        }
        let (heap, arguments, generation) =
            (self.heap.words(), Cell::words(&self.registers[..arity]), self.program.generation());
        let Some(table) = self.program.table_mut(id) else { return Ok(false) };
        let mut cursor = match table.search(heap, arguments, generation) {
            Some(cursor) => cursor,
            None => self.search_harder(id),
        };
        let Some((clause, more)) = self.advance(id, &mut cursor) else { return Ok(false) };
        let level = self.choices.len();
        if more {
            let redo = match search {
                Search::Call => &CALL,
                Search::Inspect => &INSPECT,
                Search::Refer => &REFER,
                Search::Retract => &RETRACT,
            };
            let kept = arity + usize::from(search != Search::Call);
            self.registers[kept..kept + CURSOR_CELLS].copy_from_slice(&pack(id, cursor));
            self.push_redo_of_registers(redo, kept + CURSOR_CELLS);
        }
        self.try_clause(id, clause, search, level)
    }

    #[cold]
    fn search_harder(&mut self, id: PredicateId) -> Cursor {
        let (generation, room) = (self.program.generation(), self.room_for_indexes());
        let (heap, arguments) =
            (self.heap.words(), Cell::words(&self.registers[..self.program[id].functor.arity()]));
        let (cursor, has_run_short) = self.program.update(id, |table| {
            let before = table.lacked_room();
            (table.search_harder(heap, arguments, generation, room), table.lacked_room() != before)
        });
        // Erased clauses may be taking the room.
        if has_run_short {
            self.request_collection();
        }
        cursor
    }

    #[inline(always)]
    fn advance(&mut self, id: PredicateId, cursor: &mut Cursor) -> Option<(u32, bool)> {
        let arguments = Cell::words(&self.registers[..self.program[id].functor.arity()]);
        self.program.table_mut(id)?.advance(cursor, self.heap.words(), arguments)
    }

    #[inline(always)]
    unsafe fn resume_search(&mut self, search: Search) -> Result<bool> {
        let (level, top) = (self.choices.len() - 1, self.newest_choice().top);
        let (id, mut cursor) = unpack(&self.stack[top - CURSOR_CELLS..top]);
        let found = self.advance(id, &mut cursor);
        match found {
            Some((_, true)) => {
                self.stack[top - CURSOR_CELLS..top].copy_from_slice(&pack(id, cursor))
            }
            _ => self.pop_choice(),
        }
        found.map_or(Ok(false), |(clause, _)| self.try_clause(id, clause, search, level))
    }

    /// `level` is where a cut in the clause goes.
    #[inline(always)]
    unsafe fn try_clause(
        &mut self,
        id: PredicateId,
        clause: u32,
        search: Search,
        level: usize,
    ) -> Result<bool> {
        let arity = self.program[id].functor.arity();
        let Some(table) = self.program.table(id) else { return Ok(false) };
        let runs_rule = search == Search::Call && !table.is_fact(clause);
        if runs_rule && let Some(entry) = self.rule_entry(id, clause)? {
            self.cut_level = level;
            self.next = Next::Code(entry);
            return Ok(true);
        }
        let Some(block) = self.program.table(id).map(|table| table.block(clause)) else {
            return Ok(false);
        };
        let start = self.heap.load(block);
        if search == Search::Refer {
            let birth = self.program.table(id).map_or(0, |table| table.birth(clause));
            let pair = self.heap.cons(self.heap.cells()[start + arity], Cell::int(birth as i64));
            let heads = |index| self.unify(self.registers[index], self.heap.cells()[start + index]);
            return Ok((0..arity).all(heads) && self.unify(self.registers[arity], pair));
        }
        let roots = arity + usize::from(search != Search::Call);
        if !(0..roots)
            .all(|index| self.unify(self.registers[index], self.heap.cells()[start + index]))
        {
            return Ok(false);
        }
        if runs_rule {
            let module = self.program[id].module.into();
            return self.jump_to_system(
                known::CONTROL,
                &[self.heap.cells()[start + arity], module, Cell::count(level)],
            );
        }
        // By the logical update view, a clause that was erased since the search began still counts.
        if search == Search::Retract {
            self.erase(id, clause);
        }
        Ok(true)
    }

    unsafe fn rule_entry(&mut self, id: PredicateId, clause: u32) -> Result<Option<Address>> {
        if self.program.table(id).is_some_and(|table| table.code(clause).is_none()) {
            // Of many asserted rules, most may run only a few times, which is quicker than compiling them.
            let is_new = |table: &mut Table| table.len() > 64 && table.count_run(clause) < 16;
            if self.program[id].kind == Kind::Dynamic && self.program.update(id, is_new) {
                return Ok(None);
            }
            let code = self.compile(id, &[clause])?;
            self.program.update(id, |table| table.set_code(clause, code));
        }
        Ok(self
            .program
            .table(id)
            .and_then(|table| table.code(clause)?)
            .map(|code| Address::of_entry(code.entry())))
    }

    /// The head and the body of a stored clause.
    pub fn load_clause(&mut self, id: PredicateId, clause: u32) -> Option<[Cell; 2]> {
        let (functor, block) = (self.program[id].functor, self.program.table(id)?.block(clause));
        // SAFETY: a clause is one block, with a root for each argument and one for the body.
        let mut roots = unsafe {
            let start = self.heap.load(block);
            self.heap.cells()[start..=start + functor.arity()].to_vec()
        };
        let body = roots.pop()?;
        Some([self.heap.compound(functor.name(), &roots), body])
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
        let Scratch { block, copier, .. } = &mut self.scratch;
        if block.copy_clause(copier, &mut self.heap, clause.head, body)
            && (walk::is_cyclic(&self.heap, clause.head) || walk::is_cyclic(&self.heap, body))
        {
            return Err(
                Fault::representation("cyclic_term").because("a clause cannot hold a cyclic term")
            );
        }
        if self.scratch.block.words().len() > 256 {
            self.reserve(2 * size_of_val(self.scratch.block.words()))?;
        }
        if body != Cell::TRUE
            && !self.program.is_loading_library
            && self.scratch.block.words().contains(&known::OCCURS_CHECK.into())
        {
            self.heed_occurs_check();
        }
        if self.program[id].kind == Kind::Undefined {
            self.program.set_kind(id, kind);
        }
        self.program.add(id, &self.scratch.block, placement, origin);
        self.scratch.block.clear();
        Ok(())
    }

    /// False if the clause was erased already. Clause numbers mean nothing after this.
    pub fn erase(&mut self, id: PredicateId, clause: u32) -> bool {
        let erased = self.program.erase(id, clause);
        self.compact_if_due(id);
        erased
    }

    /// Erases the clauses that came from the sources which pass the test, and tells whether any did.
    pub fn erase_where(&mut self, id: PredicateId, test: impl Fn(u32) -> bool) -> bool {
        let mut start = 0;
        while let Some(clause) = self.program.table(id).and_then(|t| t.next_from(start, &test)) {
            self.program.erase(id, clause);
            start = clause + 1;
        }
        if start > 0 {
            self.compact_if_due(id);
        }
        start > 0
    }

    /// Undoes and closes transactions until `depth` are open.
    pub fn roll_back(&mut self, depth: usize) {
        let changed = self.program.roll_back(depth);
        if !changed.is_empty() {
            let were_incremental = changed.iter().all(|&id| self.program[id].incremental);
            self.extensions.iter_mut().for_each(|state| state.rolled_back(were_incremental));
            changed.into_iter().for_each(|id| self.compact_if_due(id));
        }
    }

    #[inline]
    fn compact_if_due(&mut self, id: PredicateId) {
        let is_due = |table: &Table| table.wants_compaction(self.choices.len());
        if self.program.table(id).is_some_and(is_due) {
            self.compact(&[id]);
        }
    }

    /// Compacts each table of which erased clauses take more than this share.
    pub(in crate::machine) fn compact_tables(&mut self, share: Share) {
        let is_due =
            |&id: &PredicateId| self.program.table(id).is_some_and(|t| t.is_dead_by(share));
        let due: Vec<PredicateId> = self.program.ids().filter(is_due).collect();
        if !due.is_empty() {
            self.compact(&due);
        }
    }

    /// The predicates must be in order.
    #[cold]
    fn compact(&mut self, ids: &[PredicateId]) {
        let searches = [&CALL, &INSPECT, &REFER, &RETRACT].map(Address::of_redo);
        let mut places = vec![Vec::new(); ids.len()];
        for choice in self.choices.iter().filter(|c| searches.contains(&c.alternative)) {
            let place = choice.top - CURSOR_CELLS;
            let searched = unpack(&self.stack[place..]).0;
            if let Ok(index) = ids.binary_search_by_key(&searched.0, |id| id.0) {
                places[index].push(place);
            }
        }
        for (&id, places) in ids.iter().zip(places) {
            let mut cursors: Vec<Cursor> =
                places.iter().map(|&place| unpack(&self.stack[place..]).1).collect();
            let kept = self.program.kept_generations();
            self.program.update(id, |table| table.compact(&mut cursors, kept));
            for (place, cursor) in places.into_iter().zip(cursors) {
                self.stack[place..place + CURSOR_CELLS].copy_from_slice(&pack(id, cursor));
            }
        }
    }
}
