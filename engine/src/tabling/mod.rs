//! Tabled predicates, by SLG resolution: the builtins under `library(tabling)`, and the loader's hooks.
//!
//! A tabled predicate has one clause, which calls `'$tabled'/4`; its own clauses go to a *worker* predicate.

mod delays;
mod resolution;
mod rows;
mod schedule;
mod tables;
mod wellfounded;

use self::resolution::Wanted;
use self::rows::Key;
use self::schedule::Delay;
use self::tables::{Options, Status, Tables};
use crate::compile::PredicateId;
use crate::load::sources::{LoadHooks, Sources};
use crate::load::{clauses, stack};
use crate::machine::{Builtin, Clause, Machine};
use crate::program::{Kind, Placement};
use crate::term::{Cell, Fault, Functor, Result, Terms, keys, known};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("abolish_all_tables", "", "Forgets the answers of all tabled calls.", |m, _| { forget_answers(m); Ok(true) }),
    Builtin::called("$table_abolish", ":Goal", "", abolish_some),
    Builtin::called("$table_declare", ":Wrapper, +Worker, +Options, -Number", "", |m, a| { m.make_room_for_clauses(&[])?; declare(m, a) }),
    Builtin::called("$tabled", "+Number, :Worker, -Values, +Modes", "", |m, a| resolution::call(m, m.count_argument(a[0])?, [a[1], a[2], a[3]], Wanted::Answers)),
    Builtin::called("$table_negate", ":Goal", "", negate),
    Builtin::called("$table_filter", "+Predicate, +Call, +Goal, ?Template", "", resolution::filter),
    Builtin::inline("$table_add", "+Template", "", resolution::add),
    Builtin::inline("$table_best", "+Template, -Values", "", resolution::best),
    Builtin::inline("$table_replace", "+Template, +Values", "", resolution::replace),
    Builtin::inline("$delay", "", "", |m, _| { delays::push(m, None, Delay::Undefined); Ok(true) }),
    Builtin::inline("$is_delayed", "", "", |m, _| Ok(delays::current(m) != Cell::NIL)),
];

/// Sends a clause that is being loaded to its worker, if its predicate is tabled.
fn redirect(m: &mut Machine, clause: &mut Clause) {
    let tables = m.state::<Tables>();
    if let Some(&(_, worker)) = tables.workers.get(&(clause.module, clause.functor)) {
        forget_answers(m);
        let [from, to] =
            [clause.functor, worker].map(|name| m.program.predicate(clause.module, name));
        m.program.declare(to, m.program[from].discontiguous, m.program[from].multifile);
        clause.functor = worker;
    }
}

/// For the name of a worker: that of its tabled predicate.
pub fn tabled_name(worker: &str) -> Option<&str> {
    worker.strip_suffix(" tabled")
}

/// The predicate that holds the clauses of a tabled one.
pub fn worker(m: &mut Machine, id: PredicateId) -> Option<PredicateId> {
    let (module, functor) = (m.program[id].module, m.program[id].functor);
    let (_, worker) = *m.state::<Tables>().workers.get(&(module, functor))?;
    m.program.defined(module, worker)
}

fn forget_answers(m: &mut Machine) {
    let tables = m.state::<Tables>();
    tables.abolish_where(|_| true);
    if tables.is_empty() {
        m.program.watches = Default::default();
    }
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

/// The number of the tabled predicate that a goal calls, if it does, and the goal of its worker.
fn worker_goal(m: &mut Machine, qualified: Cell) -> Result<Option<(usize, Cell)>> {
    let (module, goal, functor) = m.head(known::USER, qualified)?;
    let Some(module) = m.lookup(module, functor).map(|id| m.program[id].module) else {
        return Ok(None);
    };
    let Some(&(number, worker)) = m.state::<Tables>().workers.get(&(module, functor)) else {
        return Ok(None);
    };
    let arguments = m.heap.arguments(goal).to_vec();
    let goal = m.heap.compound(worker.name(), &arguments);
    Ok(Some((number, m.heap.compound(known::COLON, &[module.into(), goal]))))
}

fn negate(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (kind, cause) = match worker_goal(m, a[0])? {
        Some((number, goal)) if !m.state::<Tables>().predicates[number].options.has_modes => {
            return resolution::call(m, number, [goal, Cell::NIL, Cell::NIL], Wanted::NoAnswer);
        }
        Some(_) => ("moded_procedure", "table a predicate that calls it, and negate that"),
        None => ("non_tabled_procedure", "declare it with table/1, or use \\+"),
    };
    Err(Fault::permission("tnot", kind, m.head(known::USER, a[0])?.2).because(cause))
}

/// Drops the tables whose calls unify with a goal.
fn abolish_some(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let Some((number, goal)) = worker_goal(m, a[0])? else { return Ok(true) };
    let arguments = m.heap.arguments(m.heap.arguments(goal)[1]).to_vec();
    let (tables, heap) = m.state_and_heap::<Tables>();
    let key =
        |at: usize| Some(Key { positions: 1 << at, hash: keys::hash(heap, &arguments, 1 << at)? });
    let mut calls = tables.candidates(number, (0..arguments.len().min(64)).filter_map(key));
    calls.retain(|&call| {
        let (tables, heap) = m.state_and_heap::<Tables>();
        !matches!(tables.status((number as u32, call)), Status::Absent) && {
            let mut pairs =
                tables.predicates[number].calls.rows.load(call as usize, heap).zip(&arguments);
            m.tentatively(|m, _| pairs.all(|(own, &given)| m.unify(own, given)))
        }
    });
    m.state::<Tables>().abolish(number, calls);
    Ok(true)
}

/// Gives a predicate its one clause. Any that it has already move to the worker, which is
/// dynamic if the predicate was.
fn declare(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let wrapper = m.clause(known::USER, a[0])?;
    let (module, functor) = (wrapper.module, wrapper.functor);
    let hidden = Functor::new(m.atom_argument(a[1])?, functor.arity());
    let id = clauses::own_predicate(m, module, functor)?;
    let Tables { workers, schedule, .. } = m.state();
    if workers.contains_key(&(module, functor)) && schedule.owner().is_some() {
        return Err(
            Fault::permission("table", "procedure", functor).because("a tabled call is running")
        );
    }
    let worker_id = clauses::own_predicate(m, module, hidden)?;
    m.state::<Sources>().hooks = Some(LoadHooks { redirect, worker, after_unloading });
    forget_answers(m);
    let options = m.list_argument(a[2])?;
    let [is_incremental, is_subsumptive, has_modes] =
        ["incremental", "subsumptive", "moded"].map(|name| options.contains(&m.atoms.cell(name)));
    let tables = m.state::<Tables>();
    let known = tables.workers.get(&(module, functor)).map(|worker| worker.0);
    // A file that is loaded again declares its predicates anew, so the numbers of the old are used again.
    let is_vacant = |&number: &usize| {
        tables.predicates[number].calls.rows.len() == 0
            && tables.workers.values().all(|worker| worker.0 != number)
    };
    let count = tables.predicates.len();
    let vacant = || (tables.workers.len() < count).then(|| (0..count).find(is_vacant))?;
    let number = known.or_else(vacant).unwrap_or(count);
    tables.predicates.resize_with(count.max(number + 1), Default::default);
    tables.predicates[number].options = Options { is_incremental, is_subsumptive, has_modes };
    tables.predicates[number].general.clear();
    tables.workers.insert((module, functor), (number, hidden));
    if known.is_none() {
        m.program.copy_clauses(id, worker_id);
    }
    let is_dynamic = [id, worker_id].iter().any(|&either| m.program[either].kind == Kind::Dynamic);
    m.program.set_kind(worker_id, if is_dynamic { Kind::Dynamic } else { Kind::Static });
    if m.program[id].incremental {
        m.program.declare_incremental(worker_id);
    }
    m.erase_where(id, |_| true);
    m.program.set_kind(id, Kind::Static);
    let (origin, is_numbered) = (stack::origin(m), m.unify(a[3], Cell::count(number)));
    m.add_clause(id, &wrapper, Kind::Static, Placement::Back, origin).map(|()| is_numbered)
}
