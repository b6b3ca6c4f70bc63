//! Translates grammar rules into clauses.
//!
//! The body is built from the top down: each part waits in a list with the hole that its
//! translation will fill, so nesting costs no native stack.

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
    // A body whose translation is many times the size of the heap is cyclic, or shared beyond all use.
    let last_cell = 16 * heap.len() + (1 << 22);
    let (root, hole) = heap.hole();
    let mut parts = vec![(body, before, after, hole)];
    while let Some((part, before, after, hole)) = parts.pop() {
        if heap.len() > last_cell {
            let is_cyclic = walk::is_cyclic(heap, body);
            return Err(if is_cyclic {
                Fault::representation("cyclic_term")
            } else {
                Fault::out_of_memory()
            });
        }
        let part = heap.resolve(part);
        let argument = |heap: &Heap, index: usize| heap.arguments(part)[index];
        let shape = heap.functor(part).map(|functor| (functor.name(), functor.arity()));
        // A control construct whose arguments are those of this part, each for its span of the input.
        let mut nest = |heap: &mut Heap, name: Atom, spans: &[[Cell; 2]]| {
            let (goal, holes) = heap.open(Functor::new(name, spans.len()));
            for (index, hole) in (0..spans.len()).rev().zip(holes.rev()) {
                parts.push((argument(heap, index), spans[index][0], spans[index][1], hole));
            }
            goal
        };
        let goal = match shape {
            _ if part.is_var() => heap.compound(atoms.intern("phrase"), &[part, before, after]),
            _ if is_terminals(heap, part) => {
                let list = terminals(heap, part, after)?;
                heap.compound(known::EQUALS, &[before, list])
            }
            Some((name @ (known::COMMA | known::ARROW | known::SOFT_ARROW), 2)) => {
                let middle = heap.variable();
                nest(heap, name, &[[before, middle], [middle, after]])
            }
            Some((known::SEMICOLON | known::BAR, 2)) => {
                nest(heap, known::SEMICOLON, &[[before, after]; 2])
            }
            Some((known::COLON, 2)) => {
                let (inner, hole) = heap.hole();
                parts.push((argument(heap, 1), before, after, hole));
                heap.compound(known::COLON, &[argument(heap, 0), inner])
            }
            Some((known::NOT_PROVABLE, 1)) => {
                let unused = heap.variable();
                let goal = nest(heap, known::NOT_PROVABLE, &[[before, unused]]);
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
        heap.fill(hole, goal);
    }
    Ok(heap.resolve(root))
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
    all.extend_from_slice(arguments);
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
