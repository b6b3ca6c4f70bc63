//! Sorting by the standard order. Every sort is stable.

use std::cmp::Ordering;

use crate::machine::{Builtin, Machine};
use crate::term::{Cell, Fault, Number, Result, Tag, Terms, known};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("sort", "+List, -Sorted", "Sorts a list and removes its duplicates.", |m, a| sort_whole(m, a, true)),
    Builtin::inline("msort", "+List, -Sorted", "Sorts a list and keeps its duplicates.", |m, a| sort_whole(m, a, false)),
    Builtin::inline("keysort", "+Pairs, -Sorted", "Sorts `Key-Value` pairs by key. Pairs with equal keys keep their order.", keysort),
    Builtin::inline("sort", "+Key, +Order, +List, -Sorted", "Sorts by an argument or a key of dicts, or by the whole term if Key is 0. `@<` and `@>` remove duplicates; `@=<` and `@>=` keep them.", sort_by_key),
];

/// A comparison may be a pass over all the data, so a stop is looked for after every few.
const BETWEEN_CHECKS: usize = 8;
/// Fewer keys than this are not worth a radix sort.
const FEW_KEYS: usize = 1024;

/// Up to this many keys are sorted by insertion.
const VERY_FEW_KEYS: usize = 12;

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
    let is_key = |step: &&Cell| step.is(Tag::Atom);
    steps
        .iter()
        .filter(|step| !is_key(step))
        .try_for_each(|&step| m.count_argument(step).map(drop))?;
    let (descending, unique) = match m.atom_argument(a[1])? {
        known::BEFORE | known::LESS => (false, true),
        known::NOT_AFTER | known::LESS_OR_EQUAL => (false, false),
        known::AFTER | known::GREATER => (true, true),
        known::NOT_BEFORE | known::GREATER_OR_EQUAL => (true, false),
        _ => return Err(Fault::domain("order", a[1])),
    };
    let step = |term: Cell, &step: &Cell| {
        let missing = |kind: &str| {
            Fault::error("existence_error", vec![kind.to_owned().into(), a[0].into(), term.into()])
        };
        let found = match (step.as_count(), m.heap.arguments(term)) {
            (Some(0), _) => return Ok(term),
            _ if is_key(&&step) => {
                super::dicts::value(m, step, term)?.ok_or_else(|| missing("key"))?
            }
            (_, []) => return Err(Fault::expected("compound", term)),
            (number, all) => {
                *number.and_then(|number| all.get(number - 1)).ok_or_else(|| missing("argument"))?
            }
        };
        Ok(m.heap.resolve(found))
    };
    let keyed = |item: Cell| Ok((steps.iter().try_fold(item, step)?, item));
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
    m.reserve_cells(6 * items.len())?;
    m.poll()?;
    let ahead = if descending { Ordering::Greater } else { Ordering::Less };
    if items.len() <= VERY_FEW_KEYS {
        let kept = insertion_sort(m, &mut items, ahead, unique)?;
        return Ok(m.unify_list(output, items[..kept].iter().map(|&(_, item)| item)));
    }
    match abbreviate(m, &items) {
        // Sorting by abbreviations touches no term, so a large sort stays in the cache.
        Some(mut order) => {
            if descending {
                order.iter_mut().for_each(|(short, _)| *short = !*short);
            }
            let order = radix_sort(order);
            let mut sorted = Vec::with_capacity(items.len());
            for run in order.chunk_by(|a, b| a.0 == b.0) {
                let start = sorted.len();
                sorted.extend(run.iter().map(|&(_, index)| items[index]));
                if sorted[start..].iter().any(|item| item.0 != sorted[start].0) {
                    let tied = sorted.drain(start..).collect();
                    sorted.extend_from_slice(&merge_sort(m, tied, ahead)?);
                }
            }
            items = sorted;
        }
        None => items = merge_sort(m, items, ahead)?,
    }
    if unique {
        let mut stop = Ok(());
        items.dedup_by(|later, earlier| {
            if stop.is_ok() && !later.0.is_immediate() {
                stop = m.poll();
            }
            stop.is_ok() && m.compare(earlier.0, later.0).is_eq()
        });
        stop?;
    }
    Ok(m.unify_list(output, items.into_iter().map(|(_, item)| item)))
}

/// Gives how many items are left at the front.
fn insertion_sort(
    m: &mut Machine,
    items: &mut [Keyed],
    ahead: Ordering,
    unique: bool,
) -> Result<usize> {
    let mut kept = 0;
    for next in 0..items.len() {
        m.poll()?;
        let item = items[next];
        let mut orders = (0..kept).rev().map(|at| (at + 1, m.compare(item.0, items[at].0)));
        let (place, order) = orders.find(|&(_, order)| order != ahead).unwrap_or((0, ahead));
        if !(unique && order.is_eq()) {
            items[kept] = item;
            kept += 1;
            items[place..kept].rotate_right(1);
        }
    }
    Ok(kept)
}

/// For each key, its index and a number that orders it rightly wherever two such numbers differ.
/// There are some if the keys are all small integers, floats, atoms or strings, or all alike down to
/// such a first argument.
fn abbreviate(m: &Machine, items: &[Keyed]) -> Option<Vec<(u64, usize)>> {
    const MAX_DEPTH: usize = 4;
    let first_argument =
        |term: &Cell| m.heap.arguments(*term).first().map(|&inner| m.heap.resolve(inner));
    let spine: Vec<Cell> =
        std::iter::successors(Some(items.first()?.0), first_argument).take(MAX_DEPTH).collect();
    let (leaf, outer) = spine.split_last()?;
    let kind = |term: Cell| (term.tag(), m.heap.is_string(term));
    let short = |(index, &(key, _)): (usize, &Keyed)| {
        let descend = |term: Cell, model: &Cell| {
            first_argument(&term).filter(|_| m.heap.key(term) == m.heap.key(*model))
        };
        let term = outer.iter().try_fold(key, descend).filter(|&term| kind(term) == kind(*leaf))?;
        let short = match m.heap.as_number(term) {
            Some(Number::Int(value)) if term.is_immediate() => value as u64 ^ 1 << 63,
            Some(Number::Float(value)) if !value.is_nan() => {
                value.to_bits() ^ if value.is_sign_negative() { u64::MAX } else { 1 << 63 }
            }
            _ => {
                let name = term.as_atom().map(|name| m.atoms.text(name));
                let text = name.or_else(|| m.heap.as_str(term))?.as_bytes();
                u64::from_be_bytes(std::array::from_fn(|at| text.get(at).copied().unwrap_or(0)))
            }
        };
        Some((short, index))
    };
    items.iter().enumerate().map(short).collect()
}

/// Sorts by the first of each pair, a byte at a time, and skips the bytes that are all alike.
fn radix_sort(mut items: Vec<(u64, usize)>) -> Vec<(u64, usize)> {
    if items.len() <= FEW_KEYS {
        items.sort_by_key(|item| item.0);
        return items;
    }
    let least = items.iter().map(|item| item.0).min().unwrap_or(0);
    let varying = items.iter().fold(0, |bits, item| bits | (item.0 - least));
    let mut placed = vec![(0, 0); items.len()];
    for shift in (0..64).step_by(8).filter(|shift| varying >> shift & 255 != 0) {
        let digit = |item: &(u64, usize)| usize::from(((item.0 - least) >> shift) as u8);
        let mut next = [0; 257];
        items.iter().for_each(|item| next[digit(item) + 1] += 1);
        (1..256).for_each(|digit| next[digit] += next[digit - 1]);
        for item in &items {
            placed[next[digit(item)]] = *item;
            next[digit(item)] += 1;
        }
        std::mem::swap(&mut items, &mut placed);
    }
    items
}

/// The standard library's sort cannot be cancelled, and may panic on cyclic terms, whose order is
/// not total.
fn merge_sort(m: &mut Machine, mut items: Vec<Keyed>, ahead: Ordering) -> Result<Vec<Keyed>> {
    let mut merged = Vec::with_capacity(items.len());
    let mut width = 1;
    while width < items.len() {
        for run in items.chunks(2 * width) {
            if merged.len().is_multiple_of(BETWEEN_CHECKS) {
                m.poll()?;
            }
            let (mut left, mut right) = run.split_at(width.min(run.len()));
            let is_in_order = |last: &Keyed| {
                right.first().is_none_or(|first| m.compare(first.0, last.0) != ahead)
            };
            if width < 4 || !left.last().is_some_and(is_in_order) {
                while let (Some(&a), Some(&b)) = (left.first(), right.first()) {
                    let side = if m.compare(b.0, a.0) == ahead { &mut right } else { &mut left };
                    merged.push(side[0]);
                    *side = &side[1..];
                    if merged.len().is_multiple_of(BETWEEN_CHECKS) {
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
