//! The calls of each tabled predicate, the answers of those that are complete, and what depends on what.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::rows::{Indexes, Key, RowSet};
use super::schedule::Schedule;
use crate::machine::State;
use crate::term::heap::grow;
use crate::term::keys::Positions;
use crate::term::variants::{Flattener, Rows};
use crate::term::{Atom, AtomMarks, Functor, Map, Result};

/// The number of a tabled predicate, and of one of its calls.
pub type TableId = crate::program::Reader;

/// One table that another has read, with its share of their tree.
const DEPENDENCY_BYTES: usize = 32;

#[derive(Default)]
pub struct Answers {
    pub rows: Rows,
    /// Empty if none is.
    pub is_undefined: Box<[bool]>,
}

impl Answers {
    pub fn is_undefined(&self, answer: usize) -> bool {
        self.is_undefined.get(answer) == Some(&true)
    }

    /// With what the allocator keeps beside each part, roughly.
    fn bytes(&self) -> usize {
        size_of::<Answers>() + 64 + self.rows.bytes() + self.is_undefined.len()
    }
}

#[derive(Clone)]
pub enum Status {
    /// The call has been abolished or given up.
    Absent,
    /// Something that it read has changed.
    Stale,
    /// With its place in the schedule.
    Open(usize),
    Complete(Arc<Answers>),
}

#[derive(Clone, Copy, Default)]
pub struct Options {
    pub is_incremental: bool,
    pub is_subsumptive: bool,
    pub has_modes: bool,
}

#[derive(Clone, Default)]
pub struct Tabled {
    pub options: Options,
    pub calls: RowSet,
    statuses: Vec<Status>,
    absent: usize,
    indexes: Indexes,
    /// For each kind of call that may subsume others: the arguments that are variables. The rest are ground.
    pub general: Vec<Positions>,
    /// Its share of [`Tables::held_bytes`], without its answers.
    counted: usize,
}

#[derive(Clone, Default)]
pub struct Tables {
    /// For each tabled predicate, its number and the predicate that holds its clauses.
    pub workers: Map<(Atom, Functor), (usize, Functor)>,
    pub predicates: Vec<Tabled>,
    pub schedule: Schedule,
    /// For a call or an answer, and for its key.
    pub flatteners: [Flattener; 2],
    /// Some goal of this query has been delayed. Until then, nothing looks for delays.
    pub has_delayed: bool,
    /// Each incremental table, with one that has read it.
    dependents: BTreeSet<(TableId, TableId)>,
    /// Tables that were stale before they were complete.
    overdue: Vec<TableId>,
    /// On the answers of tables that subsume others.
    indexes: Map<TableId, Indexes>,
    /// Answers that no table has any more, but that a choice point may still be reading.
    retired: Vec<Arc<Answers>>,
    held_bytes: usize,
}

impl State for Tables {
    fn rolled_back(&mut self, were_incremental: bool) {
        self.abolish_where(|options| !(were_incremental && options.is_incremental));
    }

    fn mark_atoms(&self, marks: &mut AtomMarks) {
        for predicate in &self.predicates {
            marks.cells(predicate.calls.rows.words());
            for status in &predicate.statuses {
                if let Status::Complete(answers) = status {
                    marks.cells(answers.rows.words());
                }
            }
        }
        for (&(module, wrapper), (_, worker)) in &self.workers {
            [module, wrapper.name(), worker.name()].into_iter().for_each(|name| marks.atom(name));
        }
        self.schedule.mark_atoms(marks);
        self.retired.iter().for_each(|answers| marks.cells(answers.rows.words()));
    }

    fn bytes(&self) -> usize {
        self.held_bytes + self.schedule.bytes() + DEPENDENCY_BYTES * self.dependents.len()
    }

    fn unwind(&mut self, level: usize) {
        let mut abandoned = Vec::new();
        self.schedule.unwind(level, |id| abandoned.push(id));
        abandoned.iter().for_each(|&id| self.set(id, Status::Absent));
        abandoned.iter().for_each(|&(predicate, _)| self.compact(predicate as usize));
    }

    fn end_query(&mut self) {
        self.unwind(0);
        self.held_bytes -= self.retired.drain(..).map(|answers| answers.bytes()).sum::<usize>();
        (self.flatteners, self.has_delayed) = Default::default();
    }
}

impl Tables {
    pub fn status(&self, (predicate, call): TableId) -> &Status {
        &self.predicates[predicate as usize].statuses[call as usize]
    }

    pub fn options(&self, (predicate, _): TableId) -> Options {
        self.predicates[predicate as usize].options
    }

    pub fn set(&mut self, id: TableId, status: Status) {
        let predicate = &mut self.predicates[id.0 as usize];
        predicate.absent += usize::from(matches!(status, Status::Absent));
        if let Status::Complete(answers) = &status {
            self.held_bytes += answers.bytes();
        }
        if predicate.options.is_subsumptive {
            self.held_bytes -= self.indexes.remove(&id).map_or(0, |indexes| indexes.bytes());
        }
        match std::mem::replace(&mut predicate.statuses[id.1 as usize], status) {
            Status::Absent => predicate.absent -= 1,
            Status::Complete(answers) => self.retire(answers),
            _ => {}
        }
    }

    fn retire(&mut self, answers: Arc<Answers>) {
        if Arc::strong_count(&answers) > 1 {
            return self.retired.push(answers);
        }
        self.held_bytes -= answers.bytes();
    }

    fn recount(&mut self, predicate: usize) {
        let Tabled { calls, statuses, indexes, counted, .. } = &mut self.predicates[predicate];
        let bytes = calls.bytes() + size_of_val(&statuses[..]) + indexes.bytes();
        self.held_bytes = self.held_bytes + bytes - std::mem::replace(counted, bytes);
    }

    /// The table of the call in the first flattener.
    pub fn table_of(&mut self, predicate: usize) -> TableId {
        let Tabled { calls, statuses, absent, .. } = &mut self.predicates[predicate];
        let (call, is_new) = calls.insert(&self.flatteners[0]);
        if is_new {
            grow(statuses, 1);
            statuses.push(Status::Absent);
            *absent += 1;
            self.recount(predicate);
        }
        (predicate as u32, call as u32)
    }

    /// The running table, if it follows changes.
    pub fn reader(&self) -> Option<TableId> {
        let id = self.schedule.open[self.schedule.owner()?].id;
        self.options(id).is_incremental.then_some(id)
    }

    /// Notes that the running table reads another.
    #[inline]
    pub fn note_read(&mut self, id: TableId) {
        if self.options(id).is_incremental {
            self.dependents.extend(self.reader().map(|reader| (id, reader)));
        }
    }

    /// The first answer of an open or complete table, from `start` on, that may match the key.
    pub fn next_matching(&mut self, id: TableId, key: Key, start: usize) -> Option<usize> {
        let rows = match &self.predicates[id.0 as usize].statuses[id.1 as usize] {
            Status::Open(table) => &self.schedule.open[*table].answers.rows,
            Status::Complete(answers) => &answers.rows,
            _ => return None,
        };
        let indexes = self.indexes.entry(id).or_default();
        self.held_bytes -= indexes.bytes();
        let found = indexes.next(rows, key, start);
        self.held_bytes += indexes.bytes();
        found
    }

    /// Completes the newest evaluation's tables, and gives the answers of its own.
    pub fn complete(&mut self) -> Result<Arc<Answers>> {
        let (mut schedule, mut last) = (std::mem::take(&mut self.schedule), None);
        let result = schedule.complete(|id, answers, is_stale| {
            self.set(id, Status::Complete(last.insert(Arc::new(answers)).clone()));
            self.overdue.extend(is_stale.then_some(id));
        });
        self.schedule = schedule;
        result.map(|()| last.unwrap_or_default())
    }

    /// Drops the answers of these tables, and of all that have read them.
    #[inline]
    pub fn invalidate(&mut self, changed: &mut Vec<TableId>) {
        if !(changed.is_empty() && self.overdue.is_empty()) {
            self.overdue.append(changed);
            self.invalidate_overdue();
        }
    }

    fn invalidate_overdue(&mut self) {
        while let Some(id) = self.overdue.pop() {
            // A watch may outlive its call.
            match self.predicates[id.0 as usize].statuses.get(id.1 as usize) {
                Some(&Status::Open(table)) => self.schedule.open[table].is_stale = true,
                Some(Status::Complete(_)) => self.set(id, Status::Stale),
                _ => {}
            }
            while let Some(&pair) =
                self.dependents.range((id, (0, 0))..).next().filter(|pair| pair.0 == id)
            {
                self.dependents.remove(&pair);
                self.overdue.push(pair.1);
            }
        }
    }

    /// The calls of a predicate that may unify with one that has these keys.
    pub fn candidates(&mut self, predicate: usize, keys: impl Iterator<Item = Key>) -> Vec<u32> {
        let Tabled { calls: RowSet { rows, .. }, indexes, .. } = &mut self.predicates[predicate];
        let count =
            |&key: &Key| indexes.candidates(rows, key).map(<[u32]>::len).iter().sum::<usize>();
        let found = match keys.min_by_key(count) {
            Some(key) => indexes.candidates(rows, key).concat(),
            None => (0..rows.len() as u32).collect(),
        };
        self.recount(predicate);
        found
    }

    /// Those that are open go on.
    pub fn abolish(&mut self, predicate: usize, calls: impl IntoIterator<Item = u32>) {
        for id in calls.into_iter().map(|call| (predicate as u32, call)) {
            if matches!(self.status(id), Status::Complete(_) | Status::Stale) {
                self.set(id, Status::Absent);
            }
        }
        self.compact(predicate);
    }

    pub fn abolish_where(&mut self, test: impl Fn(Options) -> bool) {
        for number in 0..self.predicates.len() {
            let Tabled { options, statuses, .. } = &self.predicates[number];
            if !statuses.is_empty() && test(*options) {
                self.abolish(number, 0..statuses.len() as u32);
            }
        }
        std::mem::take(&mut self.retired).into_iter().for_each(|answers| self.retire(answers));
    }

    /// Whether no predicate has any call.
    pub fn is_empty(&self) -> bool {
        self.predicates.iter().all(|predicate| predicate.statuses.is_empty())
    }

    /// Forgets the calls that are absent, if most are and no evaluation holds their numbers.
    fn compact(&mut self, number: usize) {
        let Tabled { statuses, absent, options, .. } = &self.predicates[number];
        if 2 * absent <= statuses.len() || self.schedule.owner().is_some() {
            return;
        }
        let ids = (0..statuses.len() as u32).map(|call| (number as u32, call));
        if options.is_incremental {
            // Watches know tables by their numbers, which are about to change.
            self.invalidate(&mut ids.clone().collect());
        }
        if !self.indexes.is_empty() {
            self.held_bytes -=
                ids.filter_map(|id| Some(self.indexes.remove(&id)?.bytes())).sum::<usize>();
        }
        let predicate = &mut self.predicates[number];
        let (mut rows, mut call) = (Rows::default(), 0);
        predicate.statuses.retain(|status| {
            let is_kept = matches!(status, Status::Complete(_));
            is_kept.then(|| rows.push_from(&predicate.calls.rows, call));
            call += 1;
            is_kept
        });
        predicate.statuses.shrink_to_fit();
        (predicate.calls, predicate.indexes, predicate.absent) =
            (RowSet::of(rows), Indexes::default(), 0);
        self.recount(number);
    }
}
