//! Labelling without the interpreter: the constraints that are connected to the variables are read
//! into a [`Labeler`] once, and only its solutions are written to the heap.

use super::fault_of;
use super::integer::Wide;
use super::queue::is_only_integral;
use super::search::{Branching, Labeler, Report, Selection, Strategy};
use super::store::Var;
use super::terms::{self, EVENTS, Importer, Refusal};
use crate::limits::memory::Footprint;
use crate::machine::{Machine, Solution};
use crate::term::{Cell, Fault, Result, Set, Terms, known};

/// Reading a whole network to label a small corner of it would cost more than it saves. These are how
/// many constraints are read at least, and for each that is on a variable to label.
const LEAST_READ: usize = 1024;
const READ_FOR_EACH: usize = 64;

/// A labeler, its cost variable, and the memory that it is charged for.
struct Labelling(Labeler, Option<Var>, usize);

impl Footprint for Labelling {
    fn bytes(&self) -> usize {
        self.2
    }
}

/// `'$fd_label'(+Variables, +Strategy, +Costs, -Result)`. With no cost, each solution is an answer and
/// `Result` is `true`. With one, `Result` is its least value. It is `false` at once if the search
/// must be done in Prolog: for a big integer, a missing bound, or an attribute of another module.
pub fn label(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    Wide::forget_all();
    let read = import(m, a);
    Wide::forget_all();
    let (labelling, variables, constraints) = match read {
        Ok(read) => read,
        Err(Refusal::Error(fault)) => return Err(fault),
        Err(Refusal::Unsuited) => return Ok(m.unify(a[3], Cell::boolean(false))),
    };
    let [variables, constraints] =
        [variables, constraints].map(|terms| m.heap.compound(known::FD, &terms));
    m.solutions(&[variables, constraints, a[3]], labelling, |m, a, Labelling(labeler, cost, _)| {
        let report = labeler.advance();
        m.spend(labeler.work);
        m.reserve_cells(labeler.trail_bytes() / size_of::<Cell>())?;
        match (report.map_err(|failure| fault_of(m, failure))?, *cost) {
            (Report::Paused, _) => Ok(Solution::Skip),
            (Report::Solved, None) => {
                export(m, labeler, a[0], a[1])?;
                Ok(Solution::of(m.unify(a[2], Cell::TRUE), labeler.may_have_more()))
            }
            (Report::Solved, Some(cost)) => {
                let open = "the labelled variables do not determine the expression to optimise";
                let value = labeler
                    .store
                    .value(cost)
                    .ok_or_else(|| Fault::instantiation().because(open))?;
                labeler.bound = Some((cost, value - 1));
                Ok(Solution::Skip)
            }
            (Report::Exhausted, _) => {
                let found =
                    labeler.bound.is_some_and(|(_, most)| m.unify(a[2], Cell::int(most + 1)));
                Ok(Solution::of(found, false))
            }
        }
    })
}

fn strategy(m: &Machine, term: Cell) -> Result<Strategy> {
    let word =
        |at: usize| m.atom_argument(m.heap.arguments(term)[at]).map(|name| m.atoms.text(name));
    let selection = match word(0)? {
        "ff" => Selection::FewestValues,
        "ffc" => Selection::MostConstrained,
        "min" => Selection::LeastMin,
        "max" => Selection::GreatestMax,
        _ => Selection::Leftmost,
    };
    let branching = match word(2)? {
        "enum" => Branching::Enumerate,
        "bisect" => Branching::Bisect,
        _ => Branching::Step,
    };
    Ok(Strategy { selection, is_upward: word(1)? == "up", branching })
}

/// Also gives the term of each variable, and of each propagator.
fn import(
    m: &mut Machine,
    a: &[Cell],
) -> std::result::Result<(Labelling, Vec<Cell>, Vec<Cell>), Refusal> {
    let mut importer = Importer::<i64>::new();
    let mut labelled = Vec::new();
    for term in terms::elements(&m.heap, a[0]).filter(|term| term.is_var()) {
        labelled.push(importer.variable(m, term)?);
    }
    let cost = m.heap.as_cons(a[2]).map(|(cost, _)| importer.variable(m, cost)).transpose()?;
    let (own, mut allowance) =
        (importer.terms.len(), if cost.is_some() { usize::MAX / 2 } else { LEAST_READ });
    let (mut seen, mut sources, mut constraints) = (Set::default(), Vec::new(), Vec::new());
    let (mut next, mut bytes) = (0, 0);
    while let Some(&variable) = importer.terms.get(next) {
        next += 1;
        let Some(state) = terms::state(m, variable)? else { continue };
        if !is_only_integral(m, variable) {
            return Err(Refusal::Unsuited);
        }
        for pending in
            EVENTS.into_iter().flat_map(|event| terms::subscribers(&m.heap, state, event))
        {
            let Some((_, constraint)) =
                terms::live(&m.heap, pending).filter(|_| seen.insert(pending))
            else {
                continue;
            };
            importer.met.clear();
            let propagator = importer.propagator(m, constraint)?;
            bytes += 256 + 64 * importer.met.len() + 8 * propagator.cost().min(1 << 16);
            allowance = allowance.saturating_add(if next <= own { READ_FOR_EACH } else { 0 });
            if sources.len() > allowance
                || m.reserve_cells((bytes + importer.store.bytes()) / 4).is_err()
            {
                return Err(Refusal::Unsuited);
            }
            constraints.push((propagator, importer.met.clone()));
            sources.push(pending);
        }
    }
    let Importer { store, terms, .. } = importer;
    bytes += store.bytes() + 128 * terms.len();
    let labeler = Labeler::new(store, terms.len(), constraints, labelled, strategy(m, a[1])?);
    Ok((Labelling(labeler, cost, bytes), terms, sources))
}

/// The store is at a fixpoint, so nothing is woken.
fn export(m: &mut Machine, labeler: &Labeler, variables: Cell, constraints: Cell) -> Result<()> {
    let mut is_ground = true;
    for x in 0..m.heap.arguments(variables).len() {
        let variable = m.heap.resolve(m.heap.arguments(variables)[x]);
        match labeler.store.value(x) {
            Some(value) if variable.is_var() => m.bind_without_waking(variable, Cell::int(value)),
            Some(_) => {}
            None => {
                is_ground = false;
                let domain = terms::domain_terms(&mut m.heap, &labeler.store, x);
                if let Some(state) = terms::state(m, variable)? {
                    (0..3).for_each(|at| m.set_argument(state, at, domain[at]));
                }
            }
        }
    }
    let count = if is_ground { 0 } else { m.heap.arguments(constraints).len() };
    for number in (0..count).filter(|&number| labeler.is_entailed(number)) {
        terms::kill(m, m.heap.arguments(constraints)[number]);
    }
    Ok(())
}
