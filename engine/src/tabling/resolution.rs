//! A call of a tabled predicate: it evaluates its table if it must, and then reads it or denies it.
//!
//! A call's *template* is a structure of its variables, and an answer is a row with their values. With
//! answer modes, the template's last argument lists the moded arguments.

use std::sync::Arc;

use super::delays;
use super::rows::Key;
use super::schedule::{Consumer, Delay, Task};
use super::tables::{Answers, Status, TableId, Tables};
use crate::limits::checkpoint;
use crate::limits::memory::{Charged, TABLES};
use crate::machine::{Machine, Obstacle, Solution, State};
use crate::term::keys::{self, Positions};
use crate::term::variants::Flattener;
use crate::term::{Cell, Fault, Heap, Result, Terms, known};

/// What a call wants of its table.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Answers,
    NoAnswer,
}

/// Makes the row of some terms in one of the flatteners, and tells `variable` of each of their variables.
#[inline]
fn flatten(
    m: &mut Machine,
    which: usize,
    roots: impl Fn(&Heap) -> &[Cell],
    variable: impl FnMut(Cell),
) -> Result<&mut Tables> {
    let room = m.limits.memory / size_of::<Cell>();
    let check =
        |words| if words > room { Err(Fault::out_of_memory()) } else { checkpoint::check() };
    let (tables, heap) = m.state_and_heap::<Tables>();
    tables.flatteners[which].flatten(heap, roots(heap), check)?.for_each(variable);
    Ok(tables)
}

fn check_room(m: &mut Machine, tables: usize) -> Result<bool> {
    if tables + m.program.bytes() > TABLES.of(m.limits.memory) {
        return Err(Fault::out_of_memory().because("the tables of tabled predicates are too large"));
    }
    Ok(true)
}

/// `goal` is the worker's, with its module. `values` are its arguments that have `modes`.
pub fn call(
    m: &mut Machine,
    predicate: usize,
    [goal, values, modes]: [Cell; 3],
    wanted: Wanted,
) -> Result<bool> {
    let plain = m.heap.arguments(goal)[1];
    let (mut changed, level) = (std::mem::take(&mut m.program.watches.alerted), m.level());
    m.state::<Tables>().invalidate(&mut changed);
    let mut parts = Vec::new();
    let tables = flatten(m, 0, |heap| heap.arguments(plain), |variable| parts.push(variable))?;
    let id = tables.table_of(predicate);
    tables.note_read(id);
    let (status, options) = (tables.status(id).clone(), tables.options(id));
    if options.has_modes {
        let moded = m.list_argument(values)?;
        parts.retain(|variable| !moded.contains(variable));
        parts.push(values);
    }
    let template = m.heap.compound(known::ANSWER, &parts);
    match status {
        Status::Complete(answers) => return read_complete(m, answers, [goal, template], wanted),
        Status::Open(table) => return read_open(m, table, template, wanted, None),
        Status::Absent | Status::Stale => {}
    }
    let work = if options.is_subsumptive { subsumed(m, id, goal)?.unwrap_or(goal) } else { goal };
    let (mut is_first, is_ground) = (true, parts.is_empty());
    // The clauses, and then each resumed consumer, fail into this choice point.
    m.solutions(&[goal, template, modes, work], (), move |m, saved, ()| {
        if !std::mem::take(&mut is_first) {
            return go_on(m, [saved[0], saved[1]], wanted);
        }
        m.delimit();
        let tables = m.state::<Tables>();
        let table = tables.schedule.begin(id, options.has_modes, is_ground, level);
        tables.set(id, Status::Open(table));
        let (bytes, has_delayed) = (tables.bytes(), tables.has_delayed);
        m.set_reader(options.is_incremental.then_some(id));
        has_delayed.then(|| delays::set(m, Cell::NIL));
        check_room(m, bytes)?;
        m.jump_to_system(known::TABLE_RUN, &[saved[2], saved[3], saved[1]]).map(|_| Solution::More)
    })
}

/// Takes the newest evaluation one task further.
fn go_on(m: &mut Machine, [goal, template]: [Cell; 2], wanted: Wanted) -> Result<Solution> {
    let tables = m.state::<Tables>();
    let (number, is_negation) = match tables.schedule.next_task() {
        None => return Ok(Solution::Done),
        Some(Task::Feed(number)) => (number, false),
        Some(Task::Delay(number)) => (number, true),
        Some(Task::Leave(table)) => {
            m.undelimit(true);
            return Ok(Solution::of(read_open(m, table, template, wanted, None)?, false));
        }
        Some(Task::Complete) => {
            let answers = tables.complete()?;
            m.undelimit(false);
            return Ok(Solution::of(read_complete(m, answers, [goal, template], wanted)?, false));
        }
    };
    let (consumer, reader, has_delayed) =
        (tables.schedule.consumers[number], tables.reader(), tables.has_delayed);
    m.set_reader(reader);
    let [template, delayed] = m.reinstate(number)?;
    has_delayed.then(|| delays::set(m, delayed));
    if is_negation {
        delays::push(m, None, Delay::Negation(consumer.table as u32));
        return Ok(Solution::More);
    }
    Ok(Solution::of(consume(m, consumer, Some(number), template)?, true))
}

fn read_complete(
    m: &mut Machine,
    answers: Arc<Answers>,
    call: [Cell; 2],
    wanted: Wanted,
) -> Result<bool> {
    let count = answers.rows.len();
    if wanted == Wanted::NoAnswer {
        let is_true = (0..count).any(|answer| !answers.is_undefined(answer));
        if count > 0 && !is_true {
            let negation = m.heap.compound(m.atoms.intern("tnot"), &call[..1]);
            delays::push(m, Some(negation), Delay::Undefined);
        }
        return Ok(!is_true);
    }
    if count < 2 {
        return Ok(count == 1 && give(m, &answers, 0, call)?);
    }
    let mut next = 0;
    m.solutions(&call, Charged(answers), move |m, saved, Charged(answers)| {
        next += 1;
        Ok(Solution::of(give(m, answers, next - 1, [saved[0], saved[1]])?, next < count))
    })
}

#[inline]
fn give(
    m: &mut Machine,
    answers: &Answers,
    number: usize,
    [goal, template]: [Cell; 2],
) -> Result<bool> {
    let words = answers.rows.get(number).len();
    if words > 256 {
        m.reserve_cells(words)?;
    }
    if answers.is_undefined(number) {
        delays::push(m, Some(goal), Delay::Undefined);
    }
    let roots = answers.rows.load(number, &mut m.heap);
    Ok(unify_arguments(m, template, roots))
}

/// The template of a ground call is an atom.
#[inline]
fn unify_arguments(m: &mut Machine, template: Cell, roots: impl Iterator<Item = Cell>) -> bool {
    roots.enumerate().all(|(index, root)| {
        m.heap
            .arguments(template)
            .get(index)
            .copied()
            .is_some_and(|argument| m.unify(argument, root))
    })
}

fn read_open(
    m: &mut Machine,
    table: usize,
    template: Cell,
    wanted: Wanted,
    key: Option<Key>,
) -> Result<bool> {
    let schedule = &mut m.state::<Tables>().schedule;
    let (open, Some(owner)) = (&schedule.open[table], schedule.owner()) else { return Ok(false) };
    if open.is_settled() || open.is_true && wanted == Wanted::NoAnswer {
        return Ok(wanted == Wanted::Answers);
    }
    schedule.depend_on(table);
    let consumer = Consumer::new(table, owner, key);
    if wanted == Wanted::Answers {
        return consume(m, consumer, None, template);
    }
    m.solutions(&[], (), move |m, _, ()| {
        let number = capture(m, Cell::NIL)?;
        m.state::<Tables>().schedule.suspend_negation(number, consumer);
        Ok(Solution::Done)
    })
}

/// Gives a consumer the answers that it lacks, and then suspends it. It has a number if it was suspended before.
fn consume(
    m: &mut Machine,
    mut consumer: Consumer,
    number: Option<usize>,
    template: Cell,
) -> Result<bool> {
    m.solutions(&[template], (), move |m, saved, ()| {
        let (tables, heap) = m.state_and_heap::<Tables>();
        let found = match consumer.key {
            Some(key) => {
                tables.next_matching(tables.schedule.open[consumer.table].id, key, consumer.next)
            }
            None => tables.schedule.open[consumer.table].next(consumer.next),
        };
        let open = &tables.schedule.open[consumer.table];
        let Some(answer) = found else {
            consumer.next = open.answers.rows.len();
            let number = number.map_or_else(|| capture(m, saved[0]), Ok)?;
            m.state::<Tables>().schedule.suspend(number, consumer);
            return Ok(Solution::Done);
        };
        consumer.next = answer + 1;
        let (roots, is_last) = (open.answers.rows.load(answer, heap), open.is_settled());
        if open.is_conditional(answer) {
            delays::push(m, None, Delay::Answer(consumer.table as u32, answer as u32));
        }
        Ok(Solution::of(unify_arguments(m, saved[0], roots), !is_last))
    })
}

fn capture(m: &mut Machine, template: Cell) -> Result<usize> {
    let delayed = if m.state::<Tables>().has_delayed { delays::current(m) } else { Cell::NIL };
    let (action, cause) = match m.capture([template, delayed])? {
        Ok(number) => return Ok(number),
        Err(Obstacle::Negation) => (
            "negate",
            "it depends on the goal that calls it through \\+, forall/2 or findall/3; use tnot/1 for negation",
        ),
        Err(Obstacle::Woken) => {
            ("suspend", "a goal that a binding woke cannot wait for its answers")
        }
    };
    let tables = m.state::<Tables>();
    let owner = tables.schedule.owner().map(|owner| tables.schedule.open[owner].id.0 as usize);
    let named = tables.workers.iter().find(|(_, worker)| Some(worker.0) == owner);
    let functor = named.map_or(known::QUALIFIED, |(&(_, functor), _)| functor);
    Err(Fault::permission(action, "incomplete_table", functor).because(cause))
}

/// For a call of a subsumptive predicate: a goal that reads a more general table, if there is one.
fn subsumed(m: &mut Machine, id: TableId, goal: Cell) -> Result<Option<Cell>> {
    let arguments: Vec<Cell> = m
        .heap
        .arguments(m.heap.arguments(goal)[1])
        .iter()
        .map(|&term| m.heap.resolve(term))
        .collect();
    let is_free = |&(at, term): &(usize, &Cell)| term.is_var() && !arguments[..at].contains(term);
    let free: Positions =
        arguments.iter().enumerate().take(64).filter(is_free).map(|(at, _)| 1 << at).sum();
    let is_ground = |&(_, &term): &(usize, &Cell)| crate::term::walk::is_ground(&m.heap, term);
    let ground: Positions =
        arguments.iter().enumerate().take(64).filter(is_ground).map(|(at, _)| 1 << at).sum();
    let all_but_ground =
        |positions: Positions| (positions | ground).count_ones() as usize == arguments.len();
    let general = &mut m.state::<Tables>().predicates[id.0 as usize].general;
    if free != 0 && all_but_ground(free) && !general.contains(&free) {
        general.push(free);
    }
    for positions in general.clone().into_iter().filter(|&positions| all_but_ground(positions)) {
        let mut wider = arguments.clone();
        keys::each(positions).for_each(|at| wider[at] = m.heap.variable());
        let wider = m.heap.compound(known::ANSWER, &wider);
        let tables = flatten(m, 0, |heap| heap.arguments(wider), drop)?;
        let found = tables.predicates[id.0 as usize].calls.find(tables.flatteners[0].row());
        let is_there = |&call: &usize| {
            matches!(tables.status((id.0, call as u32)), Status::Open(_) | Status::Complete(_))
        };
        if let Some(call) = found.filter(is_there) {
            let wanted: Vec<Cell> = keys::each(positions).map(|at| arguments[at]).collect();
            let parts = [
                Cell::count(id.0 as usize),
                Cell::count(call),
                goal,
                m.heap.compound(known::ANSWER, &wanted),
            ];
            return Ok(Some(m.heap.compound(m.atoms.own("$table_filter"), &parts)));
        }
    }
    Ok(None)
}

/// Gives the answers of a table that unify with an instance of its template.
pub fn filter(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let id = (m.count_argument(a[0])? as u32, m.count_argument(a[1])? as u32);
    let positions = keys::ground_positions(&m.heap, m.heap.arguments(a[3]));
    let key = Key {
        positions,
        hash: keys::hash(&m.heap, m.heap.arguments(a[3]), positions).unwrap_or(0),
    };
    let (tables, mut next) = (m.state::<Tables>(), 0);
    tables.note_read(id);
    match tables.status(id).clone() {
        Status::Open(table) => read_open(m, table, a[3], Wanted::Answers, Some(key)),
        Status::Complete(answers) => {
            m.solutions(&a[2..], Charged(answers), move |m, saved, Charged(answers)| {
                let Some(answer) = m.state::<Tables>().next_matching(id, key, next) else {
                    return Ok(Solution::Done);
                };
                next = answer + 1;
                Ok(Solution::of(give(m, answers, answer, [saved[0], saved[1]])?, true))
            })
        }
        Status::Absent | Status::Stale => Ok(false),
    }
}

/// Adds an answer to the running table.
pub fn add(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let mut tables = flatten(m, 0, |heap| heap.arguments(a[0]), drop)?;
    let mut delayed = Vec::new();
    if tables.has_delayed {
        delayed = delays::all(m);
        tables = m.state();
    }
    if !tables.schedule.add(&tables.flatteners[0], &delayed) {
        return Ok(true);
    }
    let bytes = tables.bytes();
    check_room(m, bytes)
}

/// Makes the key of a template with modes in the second flattener.
fn flatten_key(m: &mut Machine, template: Cell) -> Result<&mut Tables> {
    flatten(m, 1, |heap| heap.arguments(template).split_last().map_or(&[], |(_, key)| key), drop)
}

/// The moded arguments of the answer that the template competes with. Fails if there is none.
pub fn best(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if flatten_key(m, a[0])?.has_delayed && delays::current(m) != Cell::NIL {
        let cause = "a table with answer modes cannot rest on tnot/1 through a cycle";
        return Err(Fault::permission("aggregate", "undefined_answer", a[0]).because(cause));
    }
    let keys = m.heap.arguments(a[0]).len() - 1;
    let (Tables { schedule, flatteners: [_, key], .. }, heap) = m.state_and_heap();
    let Some(open) = schedule.owner().map(|owner| &schedule.open[owner]) else { return Ok(false) };
    let Some(number) = open.best(key) else { return Ok(false) };
    let mut roots = open.answers.rows.load(number, heap);
    Ok(unify_arguments(m, a[0], roots.by_ref().take(keys))
        && roots.all(|values| m.unify(a[1], values)))
}

/// Makes a template the current answer for its key, with other values for its moded arguments.
pub fn replace(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let mut parts = m.heap.arguments(a[0]).to_vec();
    parts.last_mut().into_iter().for_each(|values| *values = a[1]);
    let answer = m.heap.compound(known::ANSWER, &parts);
    flatten_key(m, answer)?;
    let tables = flatten(m, 0, |heap| heap.arguments(answer), drop)?;
    let [answer, key]: &[Flattener; 2] = &tables.flatteners;
    tables.schedule.replace(answer, key);
    let bytes = tables.bytes();
    check_room(m, bytes)
}
