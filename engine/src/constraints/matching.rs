//! The pruning of `all_distinct/1`: the values that no assignment of different values uses.
//!
//! Take any one assignment. A variable can have another's value if that other can move on, by a
//! chain of such moves that ends at a free value or at the first variable's own. A variable with more
//! values than there are variables can always move, so its values are never listed.

use crate::machine::Machine;
use crate::term::{Cell, Result, Terms, known};

/// Gives a list of values to remove for each domain. Fails if there is no assignment.
pub fn unmatchable_values(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let domains = m.list_argument(a[0])?;
    let mut values = indexmap::IndexSet::<i64, foldhash::fast::RandomState>::default();
    // The values of each variable, by their numbers; none for one that can always move.
    let (mut options, mut total): (Vec<Vec<usize>>, usize) = (Vec::new(), 0);
    for &domain in &domains {
        let few = few_values(m, domain, domains.len()).unwrap_or_default();
        total += few.len();
        m.reserve_cells(6 * total)?;
        m.poll()?;
        options.push(few.into_iter().map(|value| values.insert_full(value).0).collect());
    }
    let Some(owners) = assign(m, &options, values.len())? else { return Ok(false) };
    // The last node stands for every free value.
    let free = options.len();
    let moves = |variable: usize| {
        let owners = &owners;
        options.get(variable).into_iter().flatten().map(move |&value| owners[value].unwrap_or(free))
    };
    let (components, escapes) = components(free + 1, moves);
    let is_trapped = |value: &usize| owners[*value].is_some_and(|owner| !escapes[owner]);
    let trapped: Vec<usize> = (0..values.len()).filter(is_trapped).collect();
    let mut lists = Vec::new();
    for (variable, own) in options.iter().enumerate() {
        let is_lost = |value: &&usize| {
            is_trapped(value)
                && owners[**value].map(|o| components[o]) != Some(components[variable])
        };
        let candidates = if own.is_empty() { &trapped } else { own };
        m.reserve(2 * size_of_val(&candidates[..]))?;
        let lost = candidates.iter().filter(is_lost);
        lists.push(m.heap.list(lost.map(|&value| Cell::int(values[value]))));
    }
    let removals = m.heap.list(lists);
    Ok(m.unify(a[1], removals))
}

/// The values of a list of `Low-High`, if they are small integers and at most `limit`.
fn few_values(m: &Machine, domain: Cell, limit: usize) -> Option<Vec<i64>> {
    let mut values = Vec::new();
    for interval in m.heap.list_parts(domain).0 {
        let [low, high] = m.heap.matching(interval, known::MINUS)?;
        let (low, high) = (low.as_int()?, high.as_int()?);
        if high - low >= (limit - values.len()) as i64 {
            return None;
        }
        values.extend(low..=high);
    }
    Some(values)
}

/// The variable that has each value, in some assignment to all that have options.
fn assign(
    m: &mut Machine,
    options: &[Vec<usize>],
    values: usize,
) -> Result<Option<Vec<Option<usize>>>> {
    let mut owners: Vec<Option<usize>> = vec![None; values];
    let mut held: Vec<Option<usize>> = vec![None; options.len()];
    // For each value, the search that last reached it and the variable that wants it.
    let mut wanted = vec![(usize::MAX, 0); values];
    let mut queue = std::collections::VecDeque::new();
    for start in (0..options.len()).filter(|&variable| !options[variable].is_empty()) {
        m.poll()?;
        queue.clear();
        queue.push_back(start);
        let mut vacant = 'search: loop {
            let Some(variable) = queue.pop_front() else { return Ok(None) };
            for &value in &options[variable] {
                if wanted[value].0 != start {
                    wanted[value] = (start, variable);
                    match owners[value] {
                        Some(owner) => queue.push_back(owner),
                        None => break 'search Some(value),
                    }
                }
            }
        };
        while let Some(value) = vacant {
            owners[value] = Some(wanted[value].1);
            vacant = held[wanted[value].1].replace(value);
        }
    }
    Ok(Some(owners))
}

/// The strongly connected component of each node, by Tarjan's algorithm, and whether the node
/// reaches the last one.
fn components<I: Iterator<Item = usize>>(
    nodes: usize,
    successors: impl Fn(usize) -> I,
) -> (Vec<usize>, Vec<bool>) {
    const NONE: usize = usize::MAX;
    let (mut lowest, mut component) = (vec![NONE; nodes], vec![NONE; nodes]);
    let mut escapes: Vec<bool> = (1..=nodes).map(|count| count == nodes).collect();
    let (mut open, mut path) = (Vec::new(), Vec::new());
    for root in 0..nodes {
        let mut entering = (lowest[root] == NONE).then_some(root);
        loop {
            if let Some(node) = entering.take() {
                lowest[node] = open.len();
                path.push((node, open.len(), successors(node).peekable()));
                open.push(node);
            }
            let Some((node, place, rest)) = path.last_mut() else { break };
            match rest.peek() {
                Some(&next) if lowest[next] == NONE => entering = Some(next),
                Some(&next) => {
                    if component[next] == NONE {
                        lowest[*node] = lowest[*node].min(lowest[next]);
                    }
                    escapes[*node] |= escapes[next];
                    rest.next();
                }
                None => {
                    if lowest[*node] == *place {
                        for member in open.drain(*place..) {
                            (component[member], escapes[member]) = (*node, escapes[*node]);
                        }
                    }
                    path.pop();
                }
            }
        }
    }
    (component, escapes)
}
