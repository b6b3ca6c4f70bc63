//! Translates grammar rules into clauses.
//!
//! The body is built from the top down: each part waits in a list with the heap cell that its
//! translation will fill, so nesting costs no native stack.

use crate::term::pace::{self, Pace};
use crate::term::{Atom, Atoms, Cell, Fault, Functor, Heap, Result, Tag, Terms, known, walk};

/// The clause for `Head --> Body`.
pub fn translate_rule(heap: &mut Heap, atoms: &mut Atoms, rule: Cell) -> Result<Cell> {
    let [head, body] = heap
        .matching(rule, known::GRAMMAR_ARROW)
        .ok_or_else(|| Fault::expected("grammar_rule", heap.resolve(rule)))?;
    let (before, after) = (heap.variable(), heap.variable());
    if let Some([head, pushback]) = heap.matching(head, known::COMMA) {
        let head = extend_head(heap, head, before, after)?;
        let middle = heap.variable();
        let body = translate_body(heap, atoms, body, before, middle)?;
        let restore = translate_body(heap, atoms, pushback, after, middle)?;
        let body = heap.compound(known::COMMA, &[body, restore]);
        return Ok(heap.compound(known::NECK, &[head, body]));
    }
    // Terminals that come first go into the head, where indexing sees them.
    if is_terminals(heap, body) {
        let input = terminals(heap, body, after)?;
        return extend_head(heap, head, input, after);
    }
    let (input, body) = match heap.matching(body, known::COMMA) {
        Some([first, rest]) if is_terminals(heap, first) => (terminals(heap, first, before)?, rest),
        _ => (before, body),
    };
    let head = extend_head(heap, head, input, after)?;
    let body = translate_body(heap, atoms, body, before, after)?;
    Ok(heap.compound(known::NECK, &[head, body]))
}

/// The goal that holds when `body` spans the list from `before` to `after`.
pub fn translate_body(
    heap: &mut Heap,
    atoms: &mut Atoms,
    body: Cell,
    before: Cell,
    after: Cell,
) -> Result<Cell> {
    // A body with many more parts than the heap has cells is cyclic, or shared beyond all use.
    let mut steps_left = heap.len() + (1 << 20);
    let root = heap.variable();
    let mut parts = vec![(body, before, after, root.address())];
    let mut pace = Pace::default();
    while let Some((part, before, after, hole)) = parts.pop() {
        pace.step();
        steps_left =
            steps_left.checked_sub(1).ok_or_else(|| match walk::is_cyclic(heap, body) {
                true => Fault::representation("cyclic_term"),
                false => Fault::out_of_memory(),
            })?;
        let part = heap.resolve(part);
        let argument = |heap: &Heap, index: usize| heap.arguments(part)[index];
        let shape = heap.functor(part).map(|functor| (functor.name(), functor.arity()));
        let goal = match shape {
            _ if part.is_var() => heap.compound(atoms.intern("phrase"), &[part, before, after]),
            _ if is_terminals(heap, part) => {
                let list = terminals(heap, part, after)?;
                heap.compound(known::EQUALS, &[before, list])
            }
            Some((name @ (known::COMMA | known::ARROW | known::SOFT_ARROW), 2)) => {
                let middle = heap.variable();
                let (goal, first) = with_holes(heap, name, 2);
                parts.push((argument(heap, 1), middle, after, first + 1));
                parts.push((argument(heap, 0), before, middle, first));
                goal
            }
            Some((known::SEMICOLON | known::BAR, 2)) => {
                let (goal, first) = with_holes(heap, known::SEMICOLON, 2);
                parts.push((argument(heap, 1), before, after, first + 1));
                parts.push((argument(heap, 0), before, after, first));
                goal
            }
            Some((known::COLON, 2)) => {
                let (goal, first) = with_holes(heap, known::COLON, 2);
                heap[first] = argument(heap, 0);
                parts.push((argument(heap, 1), before, after, first + 1));
                goal
            }
            Some((known::NOT_PROVABLE, 1)) => {
                let (goal, first) = with_holes(heap, known::NOT_PROVABLE, 1);
                parts.push((argument(heap, 0), before, heap.variable(), first));
                consuming_nothing(heap, goal, before, after)
            }
            Some((known::CURLY, 1)) => {
                let goal = argument(heap, 0);
                consuming_nothing(heap, goal, before, after)
            }
            Some((known::CURLY, 0)) => heap.compound(known::EQUALS, &[before, after]),
            Some((known::CUT, 0)) => consuming_nothing(heap, part, before, after),
            _ => extend(heap, part, before, after)?,
        };
        heap[hole] = goal;
    }
    Ok(heap.resolve(root))
}

/// A compound term, and the address of the first of its arguments, which are yet to be filled.
fn with_holes(heap: &mut Heap, name: Atom, arity: usize) -> (Cell, usize) {
    let term = heap.skeleton(Functor::new(name, arity));
    (term, heap.argument_range(term).start)
}

fn consuming_nothing(heap: &mut Heap, goal: Cell, before: Cell, after: Cell) -> Cell {
    let same = heap.compound(known::EQUALS, &[before, after]);
    heap.compound(known::COMMA, &[goal, same])
}

fn is_terminals(heap: &Heap, part: Cell) -> bool {
    part == Cell::NIL || part.is(Tag::List) || heap.is_string(part)
}

/// The list or string `part`, as a list that goes on with `rest`.
fn terminals(heap: &mut Heap, part: Cell, rest: Cell) -> Result<Cell> {
    if let Some(text) = heap.as_string(part) {
        return Ok(heap.list_with_tail(text.chars().map(|c| Cell::int(c as i64)), rest));
    }
    match heap.list_parts(part) {
        (items, Cell::NIL) => Ok(heap.list_with_tail(items, rest)),
        (_, end) if end.is_var() => Err(Fault::instantiation()),
        _ => Err(Fault::type_error("list", part)),
    }
}

fn extend(heap: &mut Heap, goal: Cell, before: Cell, after: Cell) -> Result<Cell> {
    let (functor, arguments) =
        heap.callable(goal).ok_or_else(|| Fault::expected("callable", goal))?;
    if arguments.len() > Functor::MAX_ARITY - 2 {
        return Err(Fault::representation("max_arity"));
    }
    let mut all = Vec::with_capacity(arguments.len() + 2);
    pace::extend(&mut all, arguments);
    all.extend([before, after]);
    Ok(heap.compound(functor.name(), &all))
}

fn extend_head(heap: &mut Heap, head: Cell, before: Cell, after: Cell) -> Result<Cell> {
    if let Some([module, inner]) = heap.matching(head, known::COLON) {
        let inner = extend(heap, inner, before, after)?;
        return Ok(heap.compound(known::COLON, &[module, inner]));
    }
    let is_control = |functor: Functor| {
        use known::{ARROW, BAR, COMMA, CURLY, CUT, DOT, NIL, NOT_PROVABLE, SEMICOLON, SOFT_ARROW};
        matches!(
            (functor.name(), functor.arity()),
            (COMMA | SEMICOLON | BAR | ARROW | SOFT_ARROW | DOT, 2)
                | (CURLY | NOT_PROVABLE, 1)
                | (CUT | NIL, 0)
        )
    };
    if heap.functor(head).is_some_and(is_control) {
        return Err(Fault::permission("define", "dcg_nonterminal", head));
    }
    extend(heap, head, before, after)
}
