//! Tabled predicates: the builtins under `library(tabling)`, and the loader's hooks.
//!
//! A tabled predicate has one clause, which calls `'$tabled'/3`; its own clauses go to a *worker*
//! predicate. A call's *template* is a structure of its variables, and an answer is a row with
//! their values. With answer modes, the template's last argument lists the moded arguments.

mod calls;
mod rows;
mod tables;

use self::tables::{Status, Tables};
use crate::compile::PredicateId;
use crate::limits::memory::{Charged, TABLES};
use crate::load::sources::{LoadHooks, Sources};
use crate::load::{clauses, stack};
use crate::machine::{Builtin, Clause, Machine, Solution, State};
use crate::program::{Kind, Placement};
use crate::term::variants::{Flattener, Rows};
use crate::term::{Cell, Fault, Functor, Result, Terms, known};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("abolish_all_tables", "", "Forgets the answers of all tabled calls.", abolish_all),
    Builtin::inline("$table_abolish", ":Worker", "", abolish_some),
    Builtin::called("$table_declare", ":Wrapper, +Worker", "", |m, a| { m.make_room_for_clauses(&[])?; declare(m, a) }),
    Builtin::called("$tabled", ":Worker, -Values, +Modes", "", call),
    Builtin::inline("$table_add", "+Template", "", add),
    Builtin::inline("$table_best", "+Template, -Values", "", best),
    Builtin::inline("$table_replace", "+Template, +Values", "", replace),
];

/// Sends a clause that is being loaded to its worker, if its predicate is tabled.
fn redirect(m: &mut Machine, clause: &mut Clause) {
    let tables = m.state::<Tables>();
    if let Some(&worker) = tables.workers.get(&(clause.module, clause.functor)) {
        tables.abolish(|_| true);
        let [from, to] =
            [clause.functor, worker].map(|name| m.program.predicate(clause.module, name));
        m.program.declare(to, m.program[from].discontiguous, m.program[from].multifile);
        clause.functor = worker;
    }
}

/// The predicate that holds the clauses of a tabled one.
pub fn worker(m: &mut Machine, id: PredicateId) -> Option<PredicateId> {
    let (module, functor) = (m.program[id].module, m.program[id].functor);
    let worker = *m.state::<Tables>().workers.get(&(module, functor))?;
    m.program.defined(module, worker)
}

fn forget_answers(m: &mut Machine) {
    m.state::<Tables>().abolish(|_| true);
}

/// Forgets the answers, and the declarations that went with the clauses of a file.
fn after_unloading(m: &mut Machine) {
    forget_answers(m);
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
    tables.abolish(|call| {
        let mut roots = call.load(0, &mut m.heap);
        roots.all(|call| m.tentatively(|m, _| m.unify(a[0], call)))
    });
    *m.state::<Tables>() = tables;
    Ok(true)
}

/// Gives a predicate its one clause. Any that it has already move to the worker.
fn declare(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let wrapper = m.clause(known::USER, a[0])?;
    let (module, functor) = (wrapper.module, wrapper.functor);
    let worker = Functor::new(m.atom_argument(a[1])?, functor.arity());
    let id = clauses::own_predicate(m, module, functor)?;
    if m.program[id].kind == Kind::Dynamic {
        return Err(Fault::permission("table", "dynamic_procedure", functor)
            .because("table a static predicate that calls it"));
    }
    let worker_id = clauses::own_predicate(m, module, worker)?;
    m.state::<Sources>().hooks = Some(LoadHooks { redirect, after_unloading });
    let is_first = m.state::<Tables>().workers.insert((module, functor), worker).is_none();
    if is_first {
        m.program.copy_clauses(id, worker_id);
    }
    m.program.set_kind(worker_id, Kind::Static);
    m.erase_where(id, |_| true);
    let origin = stack::origin(m);
    m.add_clause(id, &wrapper, Kind::Static, Placement::Back, origin)?;
    abolish_all(m, a)
}

/// Makes the row of some terms, and tells `variable` of each of their variables.
fn flatten(
    m: &Machine,
    flattener: &mut Flattener,
    roots: &[Cell],
    variable: impl FnMut(Cell),
) -> Result<()> {
    let check = |words| m.reserve_cells(words).and_then(|()| crate::limits::checkpoint::check());
    flattener.flatten(&m.heap, roots, check).map(|variables| variables.for_each(variable))
}

fn with_flatteners<T>(
    m: &mut Machine,
    work: impl FnOnce(&mut Machine, &mut [Flattener; 2]) -> Result<T>,
) -> Result<T> {
    let mut flatteners = m.state::<Tables>().flatteners.take().unwrap_or_default();
    let result = work(m, &mut flatteners);
    m.state::<Tables>().flatteners = Some(flatteners);
    result
}

fn check_room(m: &mut Machine) -> Result<bool> {
    if m.state::<Tables>().bytes() + m.program.bytes() > TABLES.of(m.limits.memory) {
        return Err(Fault::out_of_memory().because("the tables of tabled predicates are too large"));
    }
    Ok(true)
}

fn call(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (values, level, mut parts) = (m.list_argument(a[1])?, m.level(), Vec::new());
    let status = with_flatteners(m, |m, [call, _]| {
        flatten(m, call, &a[..1], |variable| {
            parts.extend((!values.contains(&variable)).then_some(variable))
        })?;
        Ok(m.state::<Tables>().enter(call, !values.is_empty(), level))
    })?;
    parts.extend((!values.is_empty()).then_some(a[1]));
    let template = m.heap.compound(known::ANSWER, &parts);
    if !matches!(status, Status::Evaluating) {
        return answers(m, status, template);
    }
    // Each pass fails into this choice point, which then begins another or gives the answers.
    let mut is_first = true;
    m.solutions(&[a[0], template, a[2]], (), move |m, saved, ()| {
        let is_first = std::mem::take(&mut is_first);
        match if is_first { Some(Status::Evaluating) } else { m.state::<Tables>().end_pass() } {
            Some(Status::Evaluating) => {
                check_room(m)?;
                m.jump_to_system(known::TABLE_PASS, saved).map(|_| Solution::More)
            }
            Some(status) => answers(m, status, saved[1]).map(|found| Solution::of(found, false)),
            None => Ok(Solution::Done),
        }
    })
}

fn answers(m: &mut Machine, status: Status, template: Cell) -> Result<bool> {
    match status {
        Status::Evaluating => Ok(false),
        Status::Readable(table) => {
            let mut next = m.state::<Tables>().begin_reading(table);
            m.solutions(&[template], (), move |m, a, ()| {
                let (tables, heap) = m.state_and_heap::<Tables>();
                let Some((number, rows)) = tables.read(table, next) else {
                    return Ok(Solution::Done);
                };
                let roots = rows.load(number, heap);
                next = number + 1;
                Ok(Solution::of(unify_arguments(m, a[0], roots), true))
            })
        }
        Status::Complete(rows) if rows.len() < 2 => {
            Ok(rows.len() == 1 && unify_row(m, template, &rows, 0)?)
        }
        Status::Complete(rows) => {
            let mut next = 0;
            m.solutions(&[template], Charged(rows), move |m, a, Charged(rows)| {
                next += 1;
                Ok(Solution::of(unify_row(m, a[0], rows, next - 1)?, next < rows.len()))
            })
        }
    }
}

fn unify_row(m: &mut Machine, template: Cell, rows: &Rows, number: usize) -> Result<bool> {
    m.reserve_cells(rows.get(number).len())?;
    let roots = rows.load(number, &mut m.heap);
    Ok(unify_arguments(m, template, roots))
}

/// The template of a ground call is an atom.
fn unify_arguments(m: &mut Machine, template: Cell, roots: impl Iterator<Item = Cell>) -> bool {
    roots.enumerate().all(|(index, root)| {
        m.heap
            .arguments(template)
            .get(index)
            .copied()
            .is_some_and(|argument| m.unify(argument, root))
    })
}

fn add(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    with_flatteners(m, |m, [answer, key]| {
        flatten(m, answer, m.heap.arguments(a[0]), drop)?;
        m.state::<Tables>().add(answer, key);
        check_room(m)
    })
}

/// A template's variables, without the list of moded arguments.
fn key_of(m: &Machine, template: Cell) -> &[Cell] {
    m.heap.arguments(template).split_last().map_or(&[], |(_, key)| key)
}

/// The moded arguments of the answer that the template competes with. Fails if there is none.
fn best(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    with_flatteners(m, |m, [_, key]| {
        flatten(m, key, key_of(m, a[0]), drop)?;
        let (tables, heap) = m.state_and_heap::<Tables>();
        let Some((number, rows)) = tables.best(key.row()) else { return Ok(false) };
        let mut roots = rows.load(number, heap);
        let key = roots.by_ref().take(key_of(m, a[0]).len());
        Ok(unify_arguments(m, a[0], key) && roots.all(|values| m.unify(a[1], values)))
    })
}

fn replace(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    with_flatteners(m, |m, [answer, key]| {
        flatten(m, key, key_of(m, a[0]), drop)?;
        flatten(m, answer, &[key_of(m, a[0]), &a[1..]].concat(), drop)?;
        m.state::<Tables>().add(answer, key);
        check_room(m)
    })
}
