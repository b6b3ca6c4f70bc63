//! Sorting by the standard order. Every sort is stable.

use std::cmp::Ordering;

use crate::machine::{Builtin, Machine};
use crate::term::{Cell, Fault, Result, Tag, Terms, known};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("sort", "+List, -Sorted", "Sorts a list and removes its duplicates.", |m, a| sort_whole(m, a, true)),
    Builtin::inline("msort", "+List, -Sorted", "Sorts a list and keeps its duplicates.", |m, a| sort_whole(m, a, false)),
    Builtin::inline("keysort", "+Pairs, -Sorted", "Sorts `Key-Value` pairs by key. Pairs with equal keys keep their order.", keysort),
    Builtin::inline("sort", "+Key, +Order, +List, -Sorted", "Sorts by an argument, or by the whole term if Key is 0. `@<` and `@>` remove duplicates; `@=<` and `@>=` keep them.", sort_by_key),
];

/// A resolved key, and its element.
type Keyed = (Cell, Cell);

fn sort_whole(m: &mut Machine, a: &[Cell], unique: bool) -> Result<bool> {
    let items = m.list_argument(a[0])?.into_iter().map(|item| (item, item)).collect();
    finish(m, items, false, unique, a[1])
}

fn keysort(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let keyed = |item: Cell| {
        m.heap
            .matching(item, known::MINUS)
            .map(|[key, _]| (key, item))
            .ok_or_else(|| Fault::expected("pair", item))
    };
    let items = m.list_argument(a[0])?.into_iter().map(keyed).collect::<Result<_>>()?;
    if m.syntax.iso {
        m.heap
            .list_parts(a[1])
            .0
            .into_iter()
            .filter(|item| !item.is_var())
            .try_for_each(|item| keyed(item).map(drop))?;
    }
    finish(m, items, false, false, a[1])
}

fn sort_by_key(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let steps = if a[0].is(Tag::List) { m.list_argument(a[0])? } else { vec![a[0]] };
    let path = steps.iter().map(|&step| m.count_argument(step)).collect::<Result<Vec<usize>>>()?;
    let (descending, unique) = match m.atom_argument(a[1])? {
        known::BEFORE | known::LESS => (false, true),
        known::NOT_AFTER | known::LESS_OR_EQUAL => (false, false),
        known::AFTER | known::GREATER => (true, true),
        known::NOT_BEFORE | known::GREATER_OR_EQUAL => (true, false),
        _ => return Err(Fault::domain("order", a[1])),
    };
    let step = |term: Cell, &number: &usize| match m.heap.arguments(term) {
        _ if number == 0 => Ok(term),
        [] => Err(Fault::expected("compound", term)),
        arguments => arguments.get(number - 1).map(|&key| m.heap.resolve(key)).ok_or_else(|| {
            Fault::error(
                "existence_error",
                vec!["argument".to_owned().into(), a[0].into(), term.into()],
            )
        }),
    };
    let keyed = |item: Cell| Ok((path.iter().try_fold(item, step)?, item));
    let items = m.list_argument(a[2])?.into_iter().map(keyed).collect::<Result<_>>()?;
    finish(m, items, descending, unique, a[3])
}

fn finish(
    m: &mut Machine,
    mut items: Vec<Keyed>,
    descending: bool,
    unique: bool,
    output: Cell,
) -> Result<bool> {
    m.check_list_output(output)?;
    m.reserve_cells(4 * items.len())?;
    if items.iter().all(|(key, _)| key.is(Tag::Integer)) {
        items.sort_by_key(|(key, _)| if descending { -key.int_value() } else { key.int_value() });
    } else {
        items = merge_sort(m, items, if descending { Ordering::Greater } else { Ordering::Less })?;
    }
    if unique {
        items.dedup_by(|later, earlier| m.compare(earlier.0, later.0).is_eq());
    }
    let list = m.heap.list(items.into_iter().map(|(_, item)| item));
    Ok(m.unify(output, list))
}

/// The standard library's sort cannot be cancelled, and may panic on cyclic terms, whose order is
/// not total.
fn merge_sort(m: &mut Machine, mut items: Vec<Keyed>, ahead: Ordering) -> Result<Vec<Keyed>> {
    let mut merged = Vec::with_capacity(items.len());
    let mut width = 1;
    while width < items.len() {
        for run in items.chunks(2 * width) {
            let (mut left, mut right) = run.split_at(width.min(run.len()));
            let is_in_order = |last: &Keyed| {
                right.first().is_none_or(|first| m.compare(first.0, last.0) != ahead)
            };
            if width < 4 || !left.last().is_some_and(is_in_order) {
                while let (Some(&a), Some(&b)) = (left.first(), right.first()) {
                    let side = if m.compare(b.0, a.0) == ahead { &mut right } else { &mut left };
                    merged.push(side[0]);
                    *side = &side[1..];
                    if merged.len().is_multiple_of(1024) {
                        m.poll()?;
                    }
                }
            }
            merged.extend_from_slice(left);
            merged.extend_from_slice(right);
        }
        std::mem::swap(&mut items, &mut merged);
        merged.clear();
        width *= 2;
    }
    Ok(items)
}
