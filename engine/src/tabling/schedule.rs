//! The open tables, and the order in which their work is done.
//!
//! An *evaluation* runs the clauses of one call. A call of a table that is still open is a *consumer*:
//! it takes the answers so far, and is then suspended. Open tables form a stack, as in Tarjan's
//! algorithm, and an evaluation that depends on nothing below it *leads* those above it. The leader
//! resumes their consumers until each has had every answer. Then it resumes the negations that are still
//! waiting, with their goals *delayed*: an answer that rests on those is conditional. When nothing is
//! left to do, the conditions are solved and the tables are complete.

use super::rows::{Key, RowSet};
use super::tables::{Answers, TableId};
use super::wellfounded::{GroundProgram, Truth};
use crate::term::heap::grow;
use crate::term::variants::{Flattener, Rows};
use crate::term::{AtomMarks, Map, Result};

/// A goal that was taken to hold before that was known. Open tables go by their places in the stack.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Delay {
    /// A conditional answer, by its number.
    Answer(u32, u32),
    /// That a table has no answer.
    Negation(u32),
    /// Something that is undefined for good.
    Undefined,
}

/// For a table with answer modes: the one current answer for each value of its other arguments.
#[derive(Clone, Default)]
pub struct Best {
    keys: RowSet,
    current: Vec<usize>,
    is_replaced: Vec<bool>,
}

#[derive(Clone)]
pub struct Open {
    pub id: TableId,
    pub answers: RowSet,
    best: Option<Box<Best>>,
    /// Those after the end are not.
    is_conditional: Vec<bool>,
    /// It has an answer that is not conditional.
    pub is_true: bool,
    /// The call has no variables, and so at most one answer.
    is_ground: bool,
    /// Something that it has read has changed since.
    pub is_stale: bool,
    /// The first in a chain of the consumers that have had all its answers.
    idle: Option<u32>,
    /// Its share of [`Schedule::bytes`].
    counted: usize,
}

impl Open {
    /// No further work can change its answers.
    pub fn is_settled(&self) -> bool {
        self.is_ground && self.is_true
    }

    pub fn is_conditional(&self, answer: usize) -> bool {
        self.is_conditional.get(answer) == Some(&true)
    }

    /// The first current answer from `start` on.
    pub fn next(&self, start: usize) -> Option<usize> {
        let is_current =
            |&answer: &usize| self.best.as_ref().is_none_or(|best| !best.is_replaced[answer]);
        (start..self.answers.rows.len()).find(is_current)
    }

    /// The current answer for the arguments without a mode.
    pub fn best(&self, key: &Flattener) -> Option<usize> {
        let best = self.best.as_ref()?;
        Some(best.current[best.keys.find(key.row())?])
    }

    /// `truth` is asked of each conditional answer.
    fn into_answers(self, truth: impl Fn(usize) -> Truth) -> Answers {
        let (mut rows, mut is_undefined) = (Rows::default(), Vec::new());
        let all = &self.answers.rows;
        if let Some(best) = &self.best {
            best.current.iter().for_each(|&answer| rows.push_from(all, answer));
        } else if self.is_conditional.is_empty() {
            rows = self.answers.rows;
        } else {
            for answer in 0..all.len() {
                let truth = if self.is_conditional(answer) { truth(answer) } else { Truth::True };
                if truth != Truth::False {
                    rows.push_from(all, answer);
                    is_undefined.push(truth == Truth::Undefined);
                }
            }
        }
        rows.shrink();
        Answers { rows, is_undefined: is_undefined.into() }
    }
}

/// It has the number of its continuation.
#[derive(Clone, Copy)]
pub struct Consumer {
    pub table: usize,
    /// The table whose clause it is in.
    pub owner: usize,
    /// The first answer that it has not had.
    pub next: usize,
    /// What it wants of a table that is more general than its call.
    pub key: Option<Key>,
    next_idle: Option<u32>,
}

impl Consumer {
    pub fn new(table: usize, owner: usize, key: Option<Key>) -> Consumer {
        Consumer { table, owner, next: 0, key, next_idle: None }
    }
}

/// The lengths of the lists of a [`Schedule`] when an evaluation began. What follows is its own.
#[derive(Clone, Copy)]
struct Evaluation {
    table: usize,
    consumers: usize,
    ready: usize,
    negations: usize,
    conditions: usize,
    /// How many of its ready consumers it has taken.
    taken: usize,
    /// The lowest table that it is known to depend on.
    lowest: usize,
    /// The table for which it is working now.
    owner: usize,
    /// The number of choice points below its own.
    level: usize,
}

pub enum Task {
    /// A consumer has new answers.
    Feed(usize),
    /// A negation can wait no longer.
    Delay(usize),
    /// The rest is left to the leader. This is the evaluation's table.
    Leave(usize),
    Complete,
}

#[derive(Clone, Default)]
pub struct Schedule {
    pub open: Vec<Open>,
    evaluations: Vec<Evaluation>,
    pub consumers: Vec<Consumer>,
    /// The consumers that have answers to take, oldest first.
    ready: Vec<u32>,
    negations: Vec<u32>,
    /// One way to derive each of these conditional answers.
    conditions: Vec<(Delay, Box<[Delay]>)>,
    held_bytes: usize,
}

impl Schedule {
    pub fn bytes(&self) -> usize {
        self.held_bytes
            + size_of_val(&self.open[..])
            + size_of_val(&self.evaluations[..])
            + self.consumers.len() * (size_of::<Consumer>() + 2 * size_of::<u32>())
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.open.iter().for_each(|table| marks.cells(table.answers.rows.words()));
    }

    /// The table whose clause is running.
    pub fn owner(&self) -> Option<usize> {
        self.evaluations.last().map(|evaluation| evaluation.owner)
    }

    /// Opens a table and begins its evaluation.
    pub fn begin(&mut self, id: TableId, has_modes: bool, is_ground: bool, level: usize) -> usize {
        let table = self.open.len();
        grow(&mut self.open, 1);
        self.open.push(Open {
            id,
            answers: RowSet::default(),
            best: has_modes.then(Box::default),
            is_conditional: Vec::new(),
            is_true: false,
            is_ground,
            is_stale: false,
            idle: None,
            counted: 0,
        });
        grow(&mut self.evaluations, 1);
        self.evaluations.push(Evaluation {
            table,
            consumers: self.consumers.len(),
            ready: self.ready.len(),
            negations: self.negations.len(),
            conditions: self.conditions.len(),
            taken: 0,
            lowest: table,
            owner: table,
            level,
        });
        table
    }

    pub fn depend_on(&mut self, table: usize) {
        self.evaluations.last_mut().into_iter().for_each(|top| top.lowest = top.lowest.min(table));
    }

    /// Adds an answer to the running table, and tells whether that took memory.
    #[inline]
    pub fn add(&mut self, answer: &Flattener, delays: &[Delay]) -> bool {
        let Some(table) = self.owner() else { return false };
        let open = &mut self.open[table];
        let (number, is_new) = open.answers.insert(answer);
        if delays.is_empty() {
            open.is_true = true;
            open.is_conditional.get_mut(number).into_iter().for_each(|flag| *flag = false);
        } else if is_new || open.is_conditional(number) {
            open.is_conditional.resize(open.is_conditional.len().max(number + 1), false);
            open.is_conditional[number] = true;
            self.held_bytes += condition_bytes(delays);
            self.conditions.push((Delay::Answer(table as u32, number as u32), delays.into()));
        }
        if is_new {
            self.announce(table);
        }
        is_new || !delays.is_empty()
    }

    /// Makes an answer of the running table, which has modes, the current one for its key.
    pub fn replace(&mut self, answer: &Flattener, key: &Flattener) {
        let Some(table) = self.owner() else { return };
        let Open { answers: RowSet { rows, .. }, best: Some(best), .. } = &mut self.open[table]
        else {
            return;
        };
        match best.keys.insert(key) {
            (_, true) => best.current.push(rows.len()),
            (key, false) => {
                best.is_replaced[std::mem::replace(&mut best.current[key], rows.len())] = true
            }
        }
        best.is_replaced.push(false);
        rows.push(answer);
        self.announce(table);
    }

    /// A table has a new answer.
    fn announce(&mut self, table: usize) {
        let open = &mut self.open[table];
        while let Some(consumer) = open.idle {
            self.ready.push(consumer);
            open.idle = self.consumers[consumer as usize].next_idle;
        }
        let best =
            |best: &Best| size_of::<Best>() + best.keys.bytes() + 16 * best.is_replaced.len();
        let bytes = open.answers.bytes() + open.best.as_deref().map_or(0, best);
        self.held_bytes = self.held_bytes + bytes - std::mem::replace(&mut open.counted, bytes);
    }

    /// A consumer, which may be new, has had all the answers so far.
    pub fn suspend(&mut self, number: usize, consumer: Consumer) {
        let next_idle = self.open[consumer.table].idle.replace(number as u32);
        self.keep(number, Consumer { next_idle, ..consumer });
    }

    pub fn suspend_negation(&mut self, number: usize, consumer: Consumer) {
        self.negations.push(number as u32);
        self.keep(number, consumer);
    }

    fn keep(&mut self, number: usize, consumer: Consumer) {
        match self.consumers.get_mut(number) {
            Some(place) => *place = consumer,
            None => {
                grow(&mut self.consumers, 1);
                self.consumers.push(consumer);
            }
        }
    }

    /// What the newest evaluation is to do, now that its last work has failed.
    pub fn next_task(&mut self) -> Option<Task> {
        let top = self.evaluations.last_mut()?;
        loop {
            if top.lowest < top.table || 2 * top.taken > self.ready.len() - top.ready {
                self.ready.drain(top.ready..top.ready + std::mem::take(&mut top.taken));
            }
            if top.lowest < top.table {
                let Evaluation { table, lowest, .. } = self.evaluations.pop()?;
                self.depend_on(lowest);
                return Some(Task::Leave(table));
            }
            let (number, task): (_, fn(usize) -> Task) = match self.ready.get(top.ready + top.taken)
            {
                Some(&number) => {
                    top.taken += 1;
                    (number as usize, Task::Feed)
                }
                None if self.negations.len() > top.negations => {
                    let number = self.negations.pop()? as usize;
                    if self.open[self.consumers[number].table].is_true {
                        continue;
                    }
                    (number, Task::Delay)
                }
                None => return Some(Task::Complete),
            };
            top.owner = self.consumers[number].owner;
            if !self.open[top.owner].is_settled() {
                return Some(task(number));
            }
        }
    }

    /// Ends the newest evaluation, a leader with nothing left to do, and gives each of its tables to
    /// `finish` with whether it is stale. Its own comes last.
    pub fn complete(&mut self, mut finish: impl FnMut(TableId, Answers, bool)) -> Result<()> {
        let Some(&leader) = self.evaluations.last() else { return Ok(()) };
        let model =
            (self.conditions.len() > leader.conditions).then(|| self.solve(leader)).transpose()?;
        self.end(|table, open| {
            let (id, is_stale) = (open.id, open.is_stale);
            let truth = |answer| {
                let delay = Delay::Answer(table as u32, answer as u32);
                model.as_ref().map_or(Truth::True, |(atoms, truths)| truths[atoms[&delay]])
            };
            finish(id, open.into_answers(truth), is_stale)
        });
        Ok(())
    }

    /// Numbers the leader's conditional answers, and gives the truth of each.
    fn solve(&self, leader: Evaluation) -> Result<(Map<Delay, usize>, Vec<Truth>)> {
        let (mut program, mut atoms) = (GroundProgram::default(), Map::default());
        let mut waiting = Vec::new();
        // The atom of a negation says that its table has an answer.
        let mut atom = |program: &mut GroundProgram, waiting: &mut Vec<_>, delay: Delay| {
            *atoms.entry(delay).or_insert_with(|| {
                let atom = program.add_atom();
                waiting.push((delay, atom));
                atom
            })
        };
        for (answer, delays) in &self.conditions[leader.conditions..] {
            let goal = |&delay| {
                (atom(&mut program, &mut waiting, delay), matches!(delay, Delay::Answer(..)))
            };
            let goals: Vec<_> = delays.iter().map(goal).collect();
            let head = atom(&mut program, &mut waiting, *answer);
            program.add_rule(head, &goals);
        }
        while let Some((delay, head)) = waiting.pop() {
            match delay {
                Delay::Undefined => program.add_rule(head, &[(head, false)]),
                Delay::Answer(table, answer)
                    if self.open[table as usize].is_conditional(answer as usize) => {}
                Delay::Negation(table) if !self.open[table as usize].is_true => {
                    for answer in 0..self.open[table as usize].answers.rows.len() as u32 {
                        let goal = atom(&mut program, &mut waiting, Delay::Answer(table, answer));
                        program.add_rule(head, &[(goal, true)]);
                    }
                }
                _ => program.add_rule(head, &[]),
            }
        }
        Ok((atoms, program.solve()?))
    }

    /// Gives up the evaluations whose choice points are at `level` or above, and tells of their tables.
    pub fn unwind(&mut self, level: usize, mut abandon: impl FnMut(TableId)) {
        while self.evaluations.last().is_some_and(|top| top.level >= level) {
            self.end(|_, open| abandon(open.id));
        }
    }

    /// Removes the newest evaluation with all that is its own.
    fn end(&mut self, mut close: impl FnMut(usize, Open)) {
        let Some(ended) = self.evaluations.pop() else { return };
        // A lower table has had no answer meanwhile, so these consumers are the first of its idle ones.
        while self.consumers.len() > ended.consumers {
            let (number, consumer) = (self.consumers.len() as u32 - 1, self.consumers.pop());
            if let Some(Consumer { table, next_idle, .. }) = consumer
                && self.open[table].idle == Some(number)
            {
                self.open[table].idle = next_idle;
            }
        }
        self.ready.truncate(ended.ready);
        self.negations.truncate(ended.negations);
        for (_, delays) in self.conditions.drain(ended.conditions..) {
            self.held_bytes -= condition_bytes(&delays);
        }
        while self.open.len() > ended.table
            && let Some(open) = self.open.pop()
        {
            self.held_bytes -= open.counted;
            close(self.open.len(), open);
        }
        if self.evaluations.is_empty() && self.open.capacity() + self.consumers.capacity() > 1024 {
            *self = Schedule::default();
        }
    }
}

/// With its share of the program that is solved.
fn condition_bytes(delays: &[Delay]) -> usize {
    256 + 64 * delays.len()
}
