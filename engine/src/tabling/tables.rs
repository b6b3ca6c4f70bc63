//! The tables, and the order in which they are evaluated and completed.
//!
//! A *pass* runs all the clauses of one call and collects their answers. A call that meets a table
//! whose pass is running, or has run in this round, only *reads* what that table has so far.
//! Incomplete tables form a stack, as in Tarjan's algorithm: one that depends on nothing below it
//! leads those above it. The leader starts round after round until no reader has missed an answer,
//! and then they are all complete. Only complete tables outlast an exception.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::fast::RandomState;

use super::calls::{Calls, TabledCall};
use super::rows::RowSet;
use crate::machine::State;
use crate::term::variants::{Flattener, Rows};
use crate::term::{Atom, AtomMarks, Functor, Map, Word};

/// What a table costs beside its rows, roughly.
const COMPLETE_OVERHEAD: usize = 160;
const INCOMPLETE_OVERHEAD: usize = 2 * size_of::<Incomplete>();

/// For a table with answer modes: the one current answer for each value of its other arguments.
#[derive(Clone, Default)]
struct Best {
    keys: RowSet,
    current: Vec<usize>,
    is_replaced: Vec<bool>,
}

impl Best {
    /// Makes the newest answer the current one for its key.
    fn replace(&mut self, key: &Flattener, hash: u64, answer: usize) {
        self.is_replaced.push(false);
        match self.keys.find(key.row(), hash) {
            Some(key) => self.is_replaced[std::mem::replace(&mut self.current[key], answer)] = true,
            None => {
                self.keys.push(key, hash);
                self.current.push(answer);
            }
        }
    }
}

#[derive(Clone, Default)]
struct Incomplete {
    answers: RowSet,
    best: Option<Box<Best>>,
    /// The lowest table that it is known to depend on.
    lowest: usize,
    /// Its pass has begun in this round.
    is_evaluated: bool,
    /// In this round a reader came to the end of the answers, and another was added after that.
    was_exhausted: bool,
    was_missed: bool,
    /// The table that each reader of its last pass read, and how far. While no derivation has had
    /// two readers, the next pass makes the same calls, and needs only the answers after those.
    progress: Vec<(usize, usize)>,
    is_nonlinear: bool,
    /// Its share of [`Tables::incomplete_bytes`], beside its call and overhead.
    counted: usize,
}

impl Incomplete {
    fn recount(&mut self, total: &mut usize) {
        let best = |best: &Best| best.keys.bytes() + 16 * best.is_replaced.len();
        let bytes =
            self.answers.bytes() + self.best.as_deref().map_or(0, best) + 16 * self.progress.len();
        *total = *total + bytes - std::mem::replace(&mut self.counted, bytes);
    }

    fn is_current(&self, answer: usize) -> bool {
        self.best.as_ref().is_none_or(|best| !best.is_replaced[answer])
    }

    /// Its current answers.
    fn take_rows(&mut self) -> Rows {
        let mut rows = Rows::default();
        match &self.best {
            Some(best) => {
                let all = &self.answers.rows;
                best.current.iter().for_each(|&answer| rows.push_from(all, answer));
            }
            None => rows = std::mem::take(&mut self.answers.rows),
        }
        rows.shrink();
        rows
    }
}

#[derive(Clone)]
struct Round {
    table: usize,
    /// The number of choice points below the pass's own.
    level: usize,
    /// The length of [`Tables::evaluated`] when it began.
    mark: usize,
    readers_begun: usize,
    readers_ended: usize,
}

pub enum Status {
    Complete(Arc<Rows>),
    Readable(usize),
    /// A pass has begun, which the caller must run.
    Evaluating,
}

#[derive(Clone, Default)]
pub struct Tables {
    /// The predicate that holds the clauses of each tabled one.
    pub workers: Map<(Atom, Functor), Functor>,
    /// For a call or an answer, and for its key.
    pub flatteners: Option<Box<[Flattener; 2]>>,
    hasher: RandomState,
    complete: Calls<Arc<Rows>>,
    incomplete: Calls<Incomplete>,
    passes: Vec<Round>,
    /// The incomplete tables whose passes have begun in this round, in that order.
    evaluated: Vec<usize>,
    /// Abolished tables that a choice point may still be reading.
    retired: Vec<Arc<Rows>>,
    /// The size of the complete and the retired tables.
    complete_bytes: usize,
    incomplete_bytes: usize,
}

impl State for Tables {
    fn rolled_back(&mut self) {
        self.abolish(|_| true);
    }

    fn mark_atoms(&self, marks: &mut AtomMarks) {
        for (call, rows) in &self.complete.entries {
            marks.cells(call.row.words());
            marks.cells(rows.words());
        }
        for (call, table) in &self.incomplete.entries {
            marks.cells(call.row.words());
            marks.cells(table.answers.rows.words());
        }
        for (&(module, wrapper), worker) in &self.workers {
            [module, wrapper.name(), worker.name()].into_iter().for_each(|name| marks.atom(name));
        }
        self.retired.iter().for_each(|rows| marks.cells(rows.words()));
    }

    fn bytes(&self) -> usize {
        self.complete_bytes + self.incomplete_bytes
    }

    fn unwind(&mut self, level: usize) {
        if self.passes.first().is_some_and(|oldest| oldest.level >= level) {
            return self.drop_incomplete();
        }
        while let Some(pass) = self.passes.pop_if(|pass| pass.level >= level) {
            self.forget_round(pass.mark);
            let table = &mut self.incomplete[pass.table];
            table.is_nonlinear = true;
            match table.lowest {
                lowest if lowest < pass.table => self.depend_on(lowest),
                _ => (pass.table..self.incomplete.len()).for_each(|_| _ = self.pop()),
            }
        }
    }

    fn end_query(&mut self) {
        self.drop_incomplete();
        self.complete_bytes -= self.retired.drain(..).map(|rows| rows.bytes()).sum::<usize>();
        self.flatteners = None;
    }
}

impl Tables {
    /// Drops the complete tables whose calls pass the test. Those being evaluated go on.
    pub fn abolish(&mut self, mut test: impl FnMut(&Rows) -> bool) {
        for number in (0..self.complete.len()).rev() {
            if test(&self.complete.entries[number].0.row) {
                let (call, rows) = self.complete.remove(number);
                self.complete_bytes -= COMPLETE_OVERHEAD + call.row.bytes();
                self.retire(rows);
            }
        }
        for rows in std::mem::take(&mut self.retired) {
            self.retire(rows);
        }
        if self.complete.len() == 0 {
            self.complete = Calls::default();
        }
    }

    fn retire(&mut self, rows: Arc<Rows>) {
        if Arc::strong_count(&rows) > 1 {
            return self.retired.push(rows);
        }
        self.complete_bytes -= rows.bytes();
    }

    fn drop_incomplete(&mut self) {
        (self.incomplete, self.incomplete_bytes, self.passes, self.evaluated) = Default::default();
    }

    /// Finds the table of a call, and begins a pass if it needs one.
    pub fn enter(&mut self, call: &Flattener, has_modes: bool, level: usize) -> Status {
        let hash = self.hasher.hash_one(call.row());
        if let Some(number) = self.complete.find(call.row(), hash) {
            return Status::Complete(self.complete[number].clone());
        }
        let table = self.incomplete.find(call.row(), hash).unwrap_or_else(|| {
            let (lowest, best) = (self.incomplete.len(), has_modes.then(Box::default));
            let table = Incomplete { lowest, best, ..Default::default() };
            let call = TabledCall::new(call, hash);
            self.incomplete_bytes += INCOMPLETE_OVERHEAD + call.row.bytes();
            self.incomplete.push(call, table);
            lowest
        });
        if self.incomplete[table].is_evaluated {
            return Status::Readable(table);
        }
        self.begin_pass(table, level);
        Status::Evaluating
    }

    fn begin_pass(&mut self, table: usize, level: usize) {
        let mark = self.evaluated.len();
        self.passes.push(Round { table, level, mark, readers_begun: 0, readers_ended: 0 });
        self.evaluated.push(table);
        self.incomplete[table].is_evaluated = true;
    }

    /// Ends the newest pass, whose clauses have no more solutions.
    pub fn end_pass(&mut self) -> Option<Status> {
        let &Round { table, level, mark, readers_begun, readers_ended } = self.passes.last()?;
        self.incomplete[table].is_nonlinear |= readers_begun != readers_ended;
        let members = &mut self.incomplete.entries[table..];
        let status = if members[0].1.lowest < table {
            Some(Status::Readable(table))
        } else if members.iter().any(|(_, member)| member.was_missed) {
            for (_, member) in members {
                (member.was_exhausted, member.was_missed) = (false, false);
            }
            self.forget_round(mark);
            self.passes.pop();
            self.begin_pass(table, level);
            return Some(Status::Evaluating);
        } else {
            self.evaluated.truncate(mark);
            self.complete_from(table).map(Status::Complete)
        };
        self.passes.pop();
        status
    }

    /// Completes a leader's tables, and gives its answers.
    fn complete_from(&mut self, leader: usize) -> Option<Arc<Rows>> {
        let mut completed = None;
        for number in (leader..self.incomplete.len()).rev() {
            // One that the last round did not reach may lack answers.
            let member = &mut self.incomplete[number];
            completed = member.is_evaluated.then(|| Arc::new(member.take_rows()));
            let call = self.pop();
            if let Some(rows) = &completed {
                self.complete_bytes += COMPLETE_OVERHEAD + call.row.bytes() + rows.bytes();
                self.complete.push(call, rows.clone());
            }
        }
        completed
    }

    /// Makes the tables evaluated since `mark` need another pass.
    fn forget_round(&mut self, mark: usize) {
        for table in self.evaluated.drain(mark..) {
            self.incomplete[table].is_evaluated = false;
        }
    }

    /// Drops the top incomplete table, and gives its call.
    fn pop(&mut self) -> TabledCall {
        let (call, table) = self.incomplete.remove(self.incomplete.len() - 1);
        let bytes = table.counted;
        self.incomplete_bytes -= INCOMPLETE_OVERHEAD + call.row.bytes() + bytes;
        call
    }

    fn depend_on(&mut self, lowest: usize) {
        if let Some(pass) = self.passes.last() {
            let table = &mut self.incomplete[pass.table];
            table.lowest = table.lowest.min(lowest);
        }
    }

    /// Notes that the newest pass starts to read `table`, and gives the first answer that it needs.
    pub fn begin_reading(&mut self, table: usize) -> usize {
        self.depend_on(self.incomplete[table].lowest);
        let Some(pass) = self.passes.last_mut() else { return 0 };
        let reader = &mut self.incomplete[pass.table];
        reader.is_nonlinear |= pass.readers_begun != pass.readers_ended;
        pass.readers_begun += 1;
        match reader.progress.get(pass.readers_ended) {
            Some(&(read, count)) if read == table && !reader.is_nonlinear => count,
            _ => 0,
        }
    }

    /// The first current answer from `start` on, by its number among the rows. `None` ends the reading.
    pub fn read(&mut self, table: usize, start: usize) -> Option<(usize, &Rows)> {
        let (_, source) = self.incomplete.entries.get_mut(table)?;
        let count = source.answers.rows.len();
        if let Some(answer) = (start..count).find(|&answer| source.is_current(answer)) {
            return Some((answer, &self.incomplete[table].answers.rows));
        }
        source.was_exhausted = true;
        let pass = self.passes.last_mut()?;
        let reader = &mut self.incomplete[pass.table];
        match reader.progress.get_mut(pass.readers_ended) {
            _ if reader.is_nonlinear => {}
            Some(progress) => *progress = (table, count),
            None => {
                reader.progress.push((table, count));
                reader.recount(&mut self.incomplete_bytes);
            }
        }
        pass.readers_ended += 1;
        None
    }

    /// The current answer for `key` in the table of the newest pass.
    pub fn best(&self, key: &[Word]) -> Option<(usize, &Rows)> {
        let table = &self.incomplete[self.passes.last()?.table];
        let best = table.best.as_ref()?;
        let key = best.keys.find(key, self.hasher.hash_one(key))?;
        Some((best.current[key], &table.answers.rows))
    }

    /// Adds an answer to the table of the newest pass. With modes, it replaces the one for `key`.
    pub fn add(&mut self, answer: &Flattener, key: &Flattener) {
        let Some(pass) = self.passes.last() else { return };
        let table = &mut self.incomplete[pass.table];
        let (number, hash) = (table.answers.rows.len(), self.hasher.hash_one(answer.row()));
        if table.answers.find(answer.row(), hash).is_some() {
            return;
        }
        table.answers.push(answer, hash);
        table.was_missed |= table.was_exhausted;
        if let Some(best) = &mut table.best {
            best.replace(key, self.hasher.hash_one(key.row()), number);
        }
        table.recount(&mut self.incomplete_bytes);
    }
}
