//! The tables, and the order in which they are evaluated and completed.
//!
//! A *pass* runs all the clauses of one call and collects their answers. A call that meets a table
//! whose pass is running, or has run in this round, only *reads* what that table has so far.
//! Incomplete tables form a stack, as in Tarjan's algorithm: one that depends on nothing below it
//! leads those above it. The leader starts round after round until no reader has missed an answer,
//! and then they are all complete. Only complete tables outlast an exception.

use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::rows::{Flattener, RowSet, Rows};
use crate::machine::State;
use crate::term::pace::Paced;
use crate::term::{Atom, AtomMarks, Cell, Functor, Map};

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
}

impl Incomplete {
    fn bytes(&self) -> usize {
        let best = |best: &Best| best.keys.bytes() + 16 * best.is_replaced.len();
        self.answers.bytes() + self.best.as_deref().map_or(0, best) + 16 * self.progress.len()
    }

    fn is_current(&self, answer: usize) -> bool {
        self.best.as_ref().is_none_or(|best| !best.is_replaced[answer])
    }

    fn into_rows(self) -> Rows {
        let mut rows = self.answers.rows;
        if let Some(best) = self.best {
            let all = std::mem::take(&mut rows);
            best.current.iter().for_each(|&answer| rows.push(all.get(answer)));
        }
        rows.shrink();
        rows
    }
}

#[derive(Clone)]
struct Pass {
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
    pub flattener: Option<Box<Flattener>>,
    complete: Map<Box<[Cell]>, Arc<Rows>>,
    incomplete: IndexMap<Box<[Cell]>, Incomplete, RandomState>,
    passes: Vec<Pass>,
    /// The incomplete tables whose passes have begun in this round, in that order.
    evaluated: Vec<usize>,
    /// Abolished tables that a choice point may still be reading.
    retired: Vec<Arc<Rows>>,
    bytes: usize,
}

impl State for Tables {
    fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.complete.keys().chain(self.incomplete.keys()).for_each(|call| marks.cells(call));
        self.complete.values().chain(&self.retired).for_each(|rows| marks.cells(&rows.cells));
        self.incomplete.values().for_each(|table| marks.cells(&table.answers.rows.cells));
    }

    fn bytes(&self) -> usize {
        self.bytes
    }

    fn unwind(&mut self, level: usize) {
        while let Some(pass) = self.passes.pop_if(|pass| pass.level >= level) {
            self.forget_round(pass.mark);
            let table = &mut self.incomplete[pass.table];
            table.is_nonlinear = true;
            match table.lowest {
                lowest if lowest < pass.table => self.depend_on(lowest),
                _ => while self.pop_from(pass.table).is_some() {},
            }
        }
    }

    fn end_query(&mut self) {
        self.unwind(0);
        self.bytes -= self.retired.drain(..).map(|rows| rows.bytes()).sum::<usize>();
        self.flattener = None;
        (self.incomplete, self.passes, self.evaluated) = Default::default();
    }
}

impl Tables {
    /// Drops the complete tables whose calls pass the test. Those being evaluated go on.
    pub fn abolish(&mut self, mut test: impl FnMut(&[Cell]) -> bool) {
        for (call, rows) in self.complete.extract_if(|call, _| test(call)) {
            self.bytes -= COMPLETE_OVERHEAD + size_of_val(&*call);
            self.retired.push(rows);
        }
        let unread = self.retired.extract_if(.., |rows| Arc::strong_count(rows) == 1);
        self.bytes -= unread.map(|rows| rows.bytes()).sum::<usize>();
        self.complete.shrink_to_fit();
        self.retired.shrink_to_fit();
    }

    /// Finds the table of a call, and begins a pass if it needs one.
    pub fn enter(&mut self, call: &[Cell], has_modes: bool, level: usize) -> Status {
        if let Some(rows) = self.complete.get(call) {
            return Status::Complete(rows.clone());
        }
        let table = self.incomplete.get_index_of(call).unwrap_or_else(|| {
            let (lowest, best) = (self.incomplete.len(), has_modes.then(Box::default));
            self.incomplete.insert(
                call.iter().paced().copied().collect(),
                Incomplete { lowest, best, ..Default::default() },
            );
            self.bytes += INCOMPLETE_OVERHEAD + size_of_val(call);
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
        self.passes.push(Pass { table, level, mark, readers_begun: 0, readers_ended: 0 });
        self.evaluated.push(table);
        self.incomplete[table].is_evaluated = true;
    }

    /// Ends the newest pass, whose clauses have no more solutions.
    pub fn end_pass(&mut self) -> Option<Status> {
        let Pass { table, level, mark, readers_begun, readers_ended } = self.passes.pop()?;
        self.incomplete[table].is_nonlinear |= readers_begun != readers_ended;
        if self.incomplete[table].lowest < table {
            return Some(Status::Readable(table));
        }
        if self.incomplete[table..].values().any(|member| member.was_missed) {
            self.forget_round(mark);
            for member in self.incomplete[table..].values_mut() {
                (member.was_exhausted, member.was_missed) = (false, false);
            }
            self.begin_pass(table, level);
            return Some(Status::Evaluating);
        }
        self.evaluated.truncate(mark);
        let mut leader = None;
        while let Some((call, member)) = self.pop_from(table) {
            // One that the last round did not reach may lack answers.
            if member.is_evaluated {
                let rows = Arc::new(member.into_rows());
                self.bytes += COMPLETE_OVERHEAD + size_of_val(&*call) + rows.bytes();
                self.complete.insert(call, rows.clone());
                leader = Some(rows);
            }
        }
        leader.map(Status::Complete)
    }

    /// Makes the tables evaluated since `mark` need another pass.
    fn forget_round(&mut self, mark: usize) {
        for table in self.evaluated.drain(mark..) {
            self.incomplete[table].is_evaluated = false;
        }
    }

    /// Takes the top incomplete table, unless it is below `bottom`.
    fn pop_from(&mut self, bottom: usize) -> Option<(Box<[Cell]>, Incomplete)> {
        let (call, table) = (self.incomplete.len() > bottom).then(|| self.incomplete.pop())??;
        self.bytes -= INCOMPLETE_OVERHEAD + size_of_val(&*call) + table.bytes();
        Some((call, table))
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

    /// The first current answer from `start` on, and its number. `None` ends the reading.
    pub fn read(&mut self, table: usize, start: usize) -> Option<(usize, &[Cell])> {
        let source = self.incomplete.get_index_mut(table)?.1;
        let count = source.answers.rows.len();
        if let Some(answer) = (start..count).find(|&answer| source.is_current(answer)) {
            return Some((answer, self.incomplete[table].answers.rows.get(answer)));
        }
        source.was_exhausted = true;
        let pass = self.passes.last_mut()?;
        let reader = &mut self.incomplete[pass.table];
        match reader.progress.get_mut(pass.readers_ended) {
            _ if reader.is_nonlinear => {}
            Some(progress) => *progress = (table, count),
            None => {
                reader.progress.push((table, count));
                self.bytes += 16;
            }
        }
        pass.readers_ended += 1;
        None
    }

    /// The current answer for `key` in the table of the newest pass.
    pub fn best(&self, key: &[Cell]) -> Option<&[Cell]> {
        let table = &self.incomplete[self.passes.last()?.table];
        let best = table.best.as_ref()?;
        Some(table.answers.rows.get(best.current[best.keys.find(key)?]))
    }

    /// Adds an answer to the table of the newest pass. With modes, it replaces the one for `key`.
    pub fn add(&mut self, answer: &[Cell], key: &[Cell]) {
        let Some(pass) = self.passes.last() else { return };
        let table = &mut self.incomplete[pass.table];
        let (before, number) = (table.bytes(), table.answers.rows.len());
        if !table.answers.insert(answer) {
            return;
        }
        table.was_missed |= table.was_exhausted;
        if let Some(best) = &mut table.best {
            best.is_replaced.push(false);
            match best.keys.find(key) {
                Some(key) => {
                    best.is_replaced[std::mem::replace(&mut best.current[key], number)] = true
                }
                None => {
                    best.keys.insert(key);
                    best.current.push(number);
                }
            }
        }
        self.bytes += table.bytes() - before;
    }
}
