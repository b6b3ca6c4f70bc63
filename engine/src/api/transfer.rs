//! Moving terms between the host's [`Term`] and the machine's heap. Both ways keep shared subterms
//! shared, and neither recurses.

use std::sync::Arc;

use indexmap::IndexSet;

use super::{Items, Opaque, Term};
use crate::machine::Machine;
use crate::syntax::{self, literals};
use crate::term::{
    Atom, Atoms, Cell, Fault, Functor, Heap, Hole, Map, Number, Result, Terms, View, known, walk,
};

/// `variables` gives the cell of each variable number, and takes the new ones.
pub fn to_heap(
    heap: &mut Heap,
    atoms: &mut Atoms,
    term: &Term,
    variables: &mut Map<usize, Cell>,
) -> Result<Cell> {
    let mut built: Map<(usize, Option<Functor>), Cell> = Map::default();
    let mut waiting: Vec<(Hole, &Term)> = Vec::new();
    let (mut next, mut root) = (Some((None, term)), Cell::NIL);
    while let Some((hole, term)) =
        next.take().or_else(|| waiting.pop().map(|(hole, term)| (Some(hole), term)))
    {
        let cell = match term {
            Term::Variable(number) => *variables.entry(*number).or_insert_with(|| heap.variable()),
            Term::Atom(name) => atoms.cell(name),
            Term::Opaque(object) => atoms.intern_object(object.0.clone()).into(),
            Term::Integer(value) => heap.integer(*value),
            Term::Float(value) => heap.float(*value),
            Term::String(text) => heap.string(text),
            Term::BigNumber(text) => {
                let number = syntax::parse_number(text, false);
                heap.number(&number.ok_or_else(|| Fault::type_error("number", text.to_string()))?)
            }
            Term::List(items) | Term::Compound(_, items) => {
                let functor = match term {
                    Term::Compound(name, _) => Some(functor(atoms.intern(name), items)?),
                    _ => None,
                };
                let mut build = || match functor {
                    Some(functor) => {
                        let (cell, holes) = heap.open(functor);
                        waiting.extend(holes.rev().zip(items.iter().rev()));
                        cell
                    }
                    None => {
                        let (cell, holes) = heap.open_list(items.len());
                        waiting.extend(holes.rev().zip(items.iter().rev()));
                        cell
                    }
                };
                match items.shared() {
                    Some(identity) => *built.entry((identity, functor)).or_insert_with(build),
                    None => build(),
                }
            }
        };
        match hole {
            Some(hole) => heap.fill(hole, cell),
            None => root = cell,
        }
    }
    Ok(root)
}

/// `name(...)` with these arguments, for which the host need not build a term.
pub fn fact_to_heap(heap: &mut Heap, atoms: &mut Atoms, name: Atom, row: &[Term]) -> Result<Cell> {
    if row.is_empty() {
        return Ok(name.into());
    }
    let ((fact, holes), mut variables) = (heap.open(functor(name, row)?), Map::default());
    for (hole, term) in holes.zip(row) {
        let argument = to_heap(heap, atoms, term, &mut variables)?;
        heap.fill(hole, argument);
    }
    Ok(fact)
}

fn functor(name: Atom, arguments: &[Term]) -> Result<Functor> {
    if arguments.len() > Functor::MAX_ARITY {
        return Err(Fault::representation("max_arity"));
    }
    Ok(Functor::new(name, arguments.len()))
}

/// A compound or a list whose items are being converted.
struct Open {
    cell: Cell,
    /// `None` for a list.
    name: Option<Arc<str>>,
    /// The items still to convert, last first.
    rest: Vec<Cell>,
    /// Where its finished items start.
    first: usize,
    /// Its last item is the rest of a list that does not end in `[]`.
    is_partial_list: bool,
}

/// A variable's number is its place in `variables`, which takes the new ones.
pub fn from_heap(m: &Machine, term: Cell, variables: &mut IndexSet<Cell>) -> Result<Term> {
    let heap = &m.heap;
    let is_shared = walk::is_shared(heap, term);
    if is_shared && walk::is_cyclic(heap, term) {
        return Err(
            Fault::representation("cyclic_term").because("a cyclic term cannot leave the engine")
        );
    }
    let (mut converted, mut open, mut done) =
        (Map::<Cell, Term>::default(), Vec::<Open>::new(), Vec::new());
    // Lists that share their tails are larger as Rust values.
    let mut room = m.limits.memory / size_of::<Cell>();
    let mut cell = heap.resolve(term);
    loop {
        let leaf = match converted.get(&cell).cloned().ok_or_else(|| heap.view(cell)) {
            Ok(term) => Some(term),
            Err(View::Variable(variable)) => {
                Some(Term::Variable(variables.insert_full(variable).0))
            }
            Err(View::Atom(atom)) => Some(match m.atoms.object(atom) {
                Some(object) => Term::Opaque(Opaque(object.clone())),
                None => Term::atom(text(m, atom)),
            }),
            Err(View::Number(Number::Int(value))) => Some(Term::Integer(value)),
            Err(View::Number(Number::Float(value))) => Some(Term::Float(value)),
            Err(View::Number(number)) => {
                Some(Term::BigNumber(literals::number_text(&number).into()))
            }
            Err(View::String(text)) => Some(Term::string(text)),
            Err(View::Compound(name, arguments)) => {
                let is_pair = name == known::DOT && arguments.len() == 2;
                let is_rest =
                    open.last().is_some_and(|outer| outer.is_partial_list && outer.rest.is_empty());
                let is_list = is_pair && !is_rest && heap.skip_list(cell).1 == Cell::NIL;
                let mut rest = if is_list { heap.list_parts(cell).0 } else { Vec::new() };
                rest.extend_from_slice(if is_list { &[] } else { arguments });
                rest.reverse();
                room = room.checked_sub(rest.len()).ok_or_else(Fault::out_of_memory)?;
                if rest.len() > 256 || room.is_multiple_of(256) {
                    crate::limits::checkpoint::check()?;
                }
                let name = (!is_list).then(|| text(m, name));
                open.push(Open {
                    cell,
                    name,
                    rest,
                    first: done.len(),
                    is_partial_list: is_pair && !is_list,
                });
                None
            }
        };
        if let Some(Term::String(_) | Term::BigNumber(_)) = leaf {
            converted.extend(leaf.clone().map(|term| (cell, term)));
        }
        done.extend(leaf);
        while let Some(finished) = open.pop_if(|innermost| innermost.rest.is_empty()) {
            let items: Items = done.drain(finished.first..).collect();
            let term = finished.name.map_or_else(
                || Term::List(items.clone()),
                |name| Term::Compound(name, items.clone()),
            );
            converted.extend(is_shared.then(|| (finished.cell, term.clone())));
            done.push(term);
        }
        match open.last_mut().and_then(|innermost| innermost.rest.pop()) {
            Some(next) => cell = heap.resolve(next),
            None => return Ok(done.swap_remove(0)),
        }
    }
}

/// A short text is copied: clones of an engine share their atoms, and would contend for its counter.
fn text(m: &Machine, atom: Atom) -> Arc<str> {
    match m.atoms.text(atom) {
        short if short.len() <= 32 => short.into(),
        _ => m.atoms.shared_text(atom),
    }
}
