//! Tabled predicates: the builtins under `library(tabling)`, and the loader's hooks.
//!
//! A tabled predicate has one clause, which calls `'$tabled'/3`; its own clauses go to a *worker*
//! predicate. A call's *template* is a structure of its variables, and an answer is a row with
//! their values. With answer modes, the template's last argument lists the moded arguments.

mod calls;
mod rows;
mod tables;

use std::ops::Range;

use crate::limits::watch;
use crate::load::stack;
use crate::machine::{Builtin, Clause, Machine, Placement, Redo, Solution, State};
use crate::program::Kind;
use crate::term::{Cell, Fault, Functor, Result, Terms, known};
use rows::Flattener;
use tables::{Status, Tables};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("abolish_all_tables", "", "Forgets the answers of all tabled calls.", abolish_all),
    Builtin::inline("$table_abolish", ":Worker", "", abolish_some),
    Builtin::called("$table_declare", ":Wrapper, +Worker", "", |m, a| { m.make_room_for_clauses(&[])?; watch::shielded(|| declare(m, a)) }),
    Builtin::called("$tabled", ":Worker, -Values, +Modes", "", call),
    Builtin::inline("$table_add", "+Template", "", add),
    Builtin::inline("$table_best", "+Template, -Values", "", best),
    Builtin::inline("$table_replace", "+Template, +Values", "", replace),
];

/// Sends a clause that is being loaded to its worker, if its predicate is tabled.
pub fn redirect(m: &mut Machine, clause: &mut Clause) {
    let tables = m.state::<Tables>();
    if let Some(&worker) = tables.workers.get(&(clause.module, clause.functor)) {
        tables.abolish(|_| true);
        let [from, to] = [clause.functor, worker].map(|name| m.predicate(clause.module, name));
        m.program[to].discontiguous = m.program[from].discontiguous;
        m.program[to].multifile = m.program[from].multifile;
        clause.functor = worker;
    }
}

pub fn forget_answers(m: &mut Machine) {
    m.state::<Tables>().abolish(|_| true);
}

/// Forgets the declarations that went with the clauses of a file.
pub fn after_unloading(m: &mut Machine) {
    let mut workers = std::mem::take(&mut m.state::<Tables>().workers);
    workers.retain(|&(module, functor), _| {
        let table = m.program.defined(module, functor).and_then(|id| m.program.table(id));
        table.is_some_and(|table| table.len() > 0)
    });
    m.state::<Tables>().workers = workers;
}

fn abolish_all(m: &mut Machine, _: &[Cell]) -> Result<bool> {
    forget_answers(m);
    Ok(true)
}

/// Drops the tables whose calls unify with a goal.
fn abolish_some(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let mut tables = std::mem::take(m.state::<Tables>());
    let abolished = m.stoppable(|m| {
        tables.abolish(|call| {
            let start = m.heap.load(call);
            let matches = watch::shielded(|| m.tentatively(|m, _| m.unify(a[0], m.heap[start])));
            m.heap.cells.truncate(start);
            matches
        })
    });
    *m.state::<Tables>() = tables;
    abolished.map(|()| true)
}

/// Gives a predicate its one clause. Any that it has already move to the worker.
fn declare(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let wrapper = m.clause(known::USER, a[0])?;
    let (module, functor) = (wrapper.module, wrapper.functor);
    let worker = Functor::new(m.atom_argument(a[1])?, functor.arity());
    let id = m.own_predicate(module, functor)?;
    if m.program[id].kind == Kind::Dynamic {
        return Err(Fault::permission("table", "dynamic_procedure", functor)
            .because("table a static predicate that calls it"));
    }
    let worker_id = m.own_predicate(module, worker)?;
    let is_first = m.state::<Tables>().workers.insert((module, functor), worker).is_none();
    if let Some(table) = m.program.table(id).filter(|_| is_first) {
        let copy = |clause| (table.block(clause).to_vec(), table.origin(clause));
        for (block, origin) in table.alive().map(copy).collect::<Vec<_>>() {
            m.program.generation += 1;
            let generation = m.program.generation;
            m.program.update(worker_id, |table| table.add(&block, false, origin, generation));
        }
    }
    m.set_kind(worker_id, Kind::Static);
    m.erase_where(id, |_| true);
    let origin = stack::origin(m);
    m.add_clause(id, &wrapper, Kind::Static, Placement::Back, origin)?;
    abolish_all(m, a)
}

/// Flattens the terms at `roots`, and gives the row to `work`.
fn with_row<T>(
    m: &mut Machine,
    roots: Range<usize>,
    work: impl FnOnce(&mut Tables, &Flattener) -> T,
) -> Result<T> {
    let mut flattener = m.state::<Tables>().flattener.take().unwrap_or_default();
    flattener.flatten(m, roots)?;
    let tables = m.state::<Tables>();
    let result = work(tables, &flattener);
    tables.flattener = Some(flattener);
    Ok(result)
}

/// Tables outlast a query, so they must leave room for the query that abolishes them.
fn check_room(m: &Machine, bytes: usize) -> Result<bool> {
    if bytes + m.program.bytes > m.limits.memory - m.limits.memory / 4 {
        return Err(Fault::out_of_memory().because("the tables of tabled predicates are too large"));
    }
    Ok(true)
}

fn call(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (values, level) = (m.list_argument(a[1])?, m.level());
    let root = m.heap.len();
    m.heap.push(a[0]);
    let (status, mut parts) = with_row(m, root..root + 1, |tables, call| {
        let variables = call.variables.keys().filter(|variable| !values.contains(variable));
        (tables.enter(&call.row, !values.is_empty(), level), variables.copied().collect::<Vec<_>>())
    })?;
    parts.extend((!values.is_empty()).then_some(a[1]));
    let template = m.heap.compound(known::ANSWER, &parts);
    let saved = [a[0], template, a[2]];
    if matches!(status, Status::Evaluating) {
        m.push_redo(&PASS_ENDED, &saved);
    }
    proceed(m, status, saved)
}

/// Saves the worker's goal, the template and the modes.
static PASS_ENDED: Redo = Redo::new(|m| {
    let saved = [0, 1, 2].map(|index| m.register(index));
    let status = m.state::<Tables>().end_pass();
    if !matches!(status, Some(Status::Evaluating)) {
        m.pop_choice();
    }
    status.map_or(Ok(false), |status| proceed(m, status, saved))
});

/// Saves the template, the incomplete table and the number of the next answer.
static READ: Redo = Redo::new(read);

fn proceed(m: &mut Machine, status: Status, saved: [Cell; 3]) -> Result<bool> {
    let template = saved[1];
    match status {
        Status::Evaluating => {
            let bytes = m.state::<Tables>().bytes();
            check_room(m, bytes)?;
            m.jump_to_system(known::TABLE_PASS, &saved)
        }
        Status::Readable(table) => {
            let first = m.state::<Tables>().begin_reading(table);
            m.push_redo(&READ, &[template, Cell::count(table), Cell::count(first)]);
            read(m)
        }
        Status::Complete(rows) if rows.len() < 2 => {
            Ok(rows.len() == 1 && unify_row(m, template, rows.get(0))?)
        }
        Status::Complete(rows) => {
            let mut next = 0;
            m.solutions(&[template], move |m, a| {
                next += 1;
                Ok(Solution::of(unify_row(m, a[0], rows.get(next - 1))?, next < rows.len()))
            })
        }
    }
}

fn read(m: &mut Machine) -> Result<bool> {
    let [table, next] = [1, 2].map(|index| m.register(index).int_value() as usize);
    let Some((number, start)) = load(m, |tables| tables.read(table, next)) else {
        m.pop_choice();
        return Ok(false);
    };
    m.resave(2, Cell::count(number + 1));
    Ok(unify_roots(m, places(m, m.register(0)), start))
}

/// Puts a row of the tables on the heap, and gives its address.
fn load<T>(
    m: &mut Machine,
    find: impl FnOnce(&mut Tables) -> Option<(T, &[Cell])>,
) -> Option<(T, usize)> {
    let (tables, heap) = m.state_and_heap::<Tables>();
    find(tables).map(|(extra, row)| (extra, heap.load(row)))
}

/// The addresses of a template's arguments. That of a ground call is an atom.
fn places(m: &Machine, template: Cell) -> Range<usize> {
    m.heap.argument_range(template)
}

fn unify_row(m: &mut Machine, template: Cell, row: &[Cell]) -> Result<bool> {
    m.reserve_cells(row.len())?;
    let start = m.heap.load(row);
    Ok(unify_roots(m, places(m, template), start))
}

fn unify_roots(m: &mut Machine, places: Range<usize>, start: usize) -> bool {
    places.zip(start..).all(|(place, root)| m.unify(m.heap[place], m.heap[root]))
}

fn add(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    store(m, places(m, a[0]), &[])
}

fn store(m: &mut Machine, roots: Range<usize>, key: &[Cell]) -> Result<bool> {
    let bytes = with_row(m, roots, |tables, answer| {
        tables.add(&answer.row, key);
        tables.bytes()
    })?;
    check_room(m, bytes)
}

/// The addresses of a template's variables, without the list of moded arguments.
fn key_range(m: &Machine, template: Cell) -> Range<usize> {
    let all = places(m, template);
    all.start..all.end.saturating_sub(1).max(all.start)
}

/// The moded arguments of the answer that the template competes with. Fails if there is none.
fn best(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let key = key_range(m, a[0]);
    let row = with_row(m, key.clone(), |_, key| key.row.clone())?;
    let found = load(m, |tables| Some(((), tables.best(&row)?)));
    Ok(found.is_some_and(|((), start)| {
        unify_roots(m, key.clone(), start) && m.unify(a[1], m.heap[start + key.len()])
    }))
}

fn replace(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let start = m.heap.len();
    let key = key_range(m, a[0]);
    m.heap.cells.extend_from_within(key.clone());
    m.heap.push(a[1]);
    let row = with_row(m, key, |_, key| key.row.clone())?;
    store(m, start..m.heap.len(), &row)
}
