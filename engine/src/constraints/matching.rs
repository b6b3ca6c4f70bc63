//! The pruning of `all_distinct/1`: the values that no assignment of different values uses.
//!
//! Take any one assignment. A variable can have another's value if that other can move on, by a
//! chain of such moves that ends at a free value or at the first variable's own. A variable with more
//! values than there are variables can always move, so its values are never listed.

use super::integer::Integer;
use super::propagator::Progress;
use super::scheduling::pace;
use super::store::{Failure, Pruned, Store, Var};

/// With more values to list than this, only those of fixed variables are pruned.
const MOST_OPTIONS: usize = 1 << 18;

/// Looks only at the variables that are not fixed. The others are left to `globals::different`.
pub fn distinct<N: Integer>(store: &mut Store<N>, items: &[Var]) -> Pruned<Progress> {
    let open: Vec<Var> = items.iter().copied().filter(|&x| !store.is_fixed(x)).collect();
    if open.len() < 2 {
        return Ok(Progress::Stable);
    }
    let (mut listed, mut ends) = (Vec::new(), vec![0]);
    for &x in &open {
        if store.size(x) <= N::of(open.len() as i64) {
            listed.extend(store.values(x));
        }
        ends.push(listed.len());
        if listed.len() > MOST_OPTIONS {
            return Ok(Progress::Stable);
        }
    }
    let (values, numbers) = numbered(&listed);
    // The values of each variable, by their numbers; none for one that can always move.
    let options: Vec<&[usize]> = ends.windows(2).map(|ends| &numbers[ends[0]..ends[1]]).collect();
    let owners = assign(&options, values.len())?;
    // The last node stands for every free value.
    let free = options.len();
    let moves = |variable: usize| {
        let (owners, own) = (&owners, options.get(variable).copied().unwrap_or_default());
        own.iter().map(move |&value| owners[value].unwrap_or(free))
    };
    let (components, escapes) = components(free + 1, moves);
    let is_trapped = |value: &usize| owners[*value].is_some_and(|owner| !escapes[owner]);
    let trapped: Vec<usize> = (0..values.len()).filter(is_trapped).collect();
    for (variable, &own) in options.iter().enumerate() {
        pace(trapped.len())?;
        let is_lost = |value: &&usize| {
            is_trapped(value)
                && owners[**value].map(|o| components[o]) != Some(components[variable])
        };
        let candidates = if own.is_empty() { &trapped } else { own };
        for &value in candidates.iter().filter(is_lost) {
            store.remove(open[variable], values[value])?;
        }
    }
    Ok(Progress::Stable)
}

/// Values in order, among which are all that are listed, and the place there of each of those.
fn numbered<N: Integer>(listed: &[N]) -> (Vec<N>, Vec<usize>) {
    let (least, most) = (listed.iter().min(), listed.iter().max());
    if let Some((&least, &most)) = least.zip(most)
        && most - least < N::of(listed.len() as i64)
    {
        let values = (0..=(most - least).as_i64()).map(|step| least + N::of(step));
        return (
            values.collect(),
            listed.iter().map(|&value| (value - least).as_i64() as usize).collect(),
        );
    }
    let mut values = listed.to_vec();
    values.sort_unstable();
    values.dedup();
    let numbers =
        listed.iter().map(|value| values.partition_point(|other| other < value)).collect();
    (values, numbers)
}

/// The variable that has each value, in some assignment to all that have options.
fn assign(options: &[&[usize]], values: usize) -> Pruned<Vec<Option<usize>>> {
    let mut owners: Vec<Option<usize>> = vec![None; values];
    let mut held: Vec<Option<usize>> = vec![None; options.len()];
    // For each value, the search that last reached it and the variable that wants it.
    let mut wanted = vec![(usize::MAX, 0); values];
    let mut queue = std::collections::VecDeque::new();
    for start in (0..options.len()).filter(|&variable| !options[variable].is_empty()) {
        pace(values)?;
        queue.clear();
        queue.push_back(start);
        let mut vacant = 'search: loop {
            let variable = queue.pop_front().ok_or(Failure::NoSolution)?;
            for &value in options[variable] {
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
    Ok(owners)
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
