//! The propagators on whole lists of variables.

use std::sync::Arc;

use super::functions::same;
use super::integer::Integer;
use super::propagator::Progress;
use super::store::{Pruned, Store, Var, require};

pub fn different<N: Integer>(store: &mut Store<N>, items: &[Var]) -> Pruned<Progress> {
    let mut taken: Vec<N> = items.iter().filter_map(|&x| store.value(x)).collect();
    taken.sort_unstable();
    require(taken.windows(2).all(|pair| pair[0] != pair[1]))?;
    let mut open: Vec<Var> = items.iter().copied().filter(|&x| !store.is_fixed(x)).collect();
    open.sort_unstable();
    require(open.windows(2).all(|pair| pair[0] != pair[1]))?;
    for &x in open.iter().filter(|_| !taken.is_empty()) {
        let (min, max) = store.bounds(x);
        let near =
            &taken[taken.partition_point(|&v| v < min)..taken.partition_point(|&v| v <= max)];
        if near.iter().any(|&value| store.contains(x, value)) {
            let lows = [min].into_iter().chain(near.iter().map(|&value| value + N::ONE));
            let highs = near.iter().map(|&value| value - N::ONE).chain([max]);
            store.restrict(x, |_, allowed| allowed.extend(lows.zip(highs)))?;
        }
    }
    Ok(if open.len() < 2 { Progress::Entailed } else { Progress::Pending })
}

/// The index counts from 1.
pub fn element<N: Integer>(
    store: &mut Store<N>,
    index: Var,
    items: &[Var],
    value: Var,
) -> Pruned<Progress> {
    store.within(index, N::ONE, N::of(items.len() as i64))?;
    let item = |place: N| items[place.as_i64() as usize - 1];
    store.restrict(index, |store, allowed| {
        let kept = store.values(index).filter(|&place| store.overlap(item(place), value));
        allowed.extend(kept.map(|place| (place, place)));
    })?;
    if let Some(place) = store.value(index) {
        return same(store, item(place), value);
    }
    let is_settled =
        store.is_fixed(value) && store.values(index).all(|place| store.is_fixed(item(place)));
    store.restrict(value, |store, allowed| {
        store.values(index).for_each(|place| allowed.extend(store.spans(item(place))));
    })?;
    Ok(if is_settled { Progress::Entailed } else { Progress::Pending })
}

/// A tuple that must be one of some rows.
pub struct Tuples<N> {
    items: Vec<Var>,
    /// The rows, end to end.
    rows: Arc<[N]>,
    /// Where each row starts. Those that the domains still allow come first.
    starts: Vec<usize>,
    /// The store's counter of those.
    live: usize,
}

impl<N: Integer> Tuples<N> {
    /// The tuple is not empty.
    pub fn new(store: &mut Store<N>, items: Vec<Var>, rows: Arc<[N]>) -> Tuples<N> {
        let starts: Vec<usize> = (0..rows.len()).step_by(items.len()).collect();
        Tuples { live: store.add_counter(starts.len()), items, rows, starts }
    }

    pub fn size(&self) -> usize {
        self.rows.len()
    }

    pub fn propagate(&mut self, store: &mut Store<N>) -> Pruned<Progress> {
        let (mut live, mut at) = (store.counter(self.live), 0);
        while at < live {
            let row = &self.rows[self.starts[at]..];
            if self.items.iter().zip(row).all(|(&x, &value)| store.contains(x, value)) {
                at += 1;
            } else {
                live -= 1;
                self.starts.swap(at, live);
            }
        }
        require(live > 0)?;
        store.set_word(self.live, live as u64);
        let open = self.items.iter().filter(|&&x| !store.is_fixed(x)).count();
        for (column, &x) in self.items.iter().enumerate() {
            let values = self.starts[..live].iter().map(|start| self.rows[start + column]);
            if !store.is_fixed(x) || live == 1 {
                store
                    .restrict(x, |_, allowed| allowed.extend(values.map(|value| (value, value))))?;
            }
        }
        Ok(if open < 2 || live == 1 { Progress::Entailed } else { Progress::Pending })
    }
}

/// `count` of the items are the key.
pub fn count<N: Integer>(
    store: &mut Store<N>,
    items: &[Var],
    key: N,
    count: Var,
) -> Pruned<Progress> {
    let is_open = |store: &Store<N>, x: Var| !store.is_fixed(x) && store.contains(x, key);
    let sure = N::of(items.iter().filter(|&&x| store.value(x) == Some(key)).count() as i64);
    let most = sure + N::of(items.iter().filter(|&&x| is_open(store, x)).count() as i64);
    let known = store.value(count);
    store.within(count, sure, most)?;
    let Some(known) = known.filter(|&known| known == sure || known == most) else {
        return Ok(Progress::Pending);
    };
    for &x in items {
        if is_open(store, x) {
            if known == sure { store.remove(x, key)? } else { store.fix(x, key)? }
        }
    }
    Ok(Progress::Entailed)
}

/// Forbids the links that would close a tour of only some places, which count from 1.
pub fn circuit<N: Integer>(store: &mut Store<N>, successors: &[Var]) -> Pruned<Progress> {
    let length = successors.len();
    successors.iter().try_for_each(|&x| store.within(x, N::ONE, N::of(length as i64)))?;
    let next: Vec<_> =
        successors.iter().map(|&x| Some(store.value(x)?.as_i64() as usize - 1)).collect();
    let mut is_reached = vec![false; length];
    for &place in next.iter().flatten() {
        require(!std::mem::replace(&mut is_reached[place], true))?;
    }
    let mut on_paths = 0;
    for start in (0..length).filter(|&place| !is_reached[place]) {
        let path = std::iter::successors(Some(start), |&place| next[place]);
        let (size, end) = path.fold((0, start), |(size, _), place| (size + 1, place));
        on_paths += size;
        if size < length {
            store.remove(successors[end], N::of(start as i64 + 1))?;
        }
    }
    if on_paths == length {
        return Ok(Progress::Pending);
    }
    let tour = std::iter::successors(next[0], |&place| next[place]).take_while(|&place| place != 0);
    require(on_paths == 0 && tour.count() + 1 == length).map(|()| Progress::Entailed)
}

/// The first of each pair make a list that does not come after that of the others.
pub fn lexical<N: Integer>(store: &mut Store<N>, pairs: &[[Var; 2]]) -> Pruned<Progress> {
    let is_equal =
        |&[x, y]: &[Var; 2]| x == y || store.is_fixed(x) && store.value(x) == store.value(y);
    let Some(first) = pairs.iter().position(|pair| !is_equal(pair)) else {
        return Ok(Progress::Entailed);
    };
    let deciding =
        pairs[first + 1..].iter().find(|&&[x, y]| x != y && store.min(x) != store.max(y));
    let gap = N::of(deciding.is_some_and(|&[x, y]| store.min(x) > store.max(y)).into());
    let [x, y] = pairs[first];
    store.at_most(x, store.max(y) - gap)?;
    store.at_least(y, store.min(x) + gap)?;
    Ok(if store.max(x) < store.min(y) { Progress::Entailed } else { Progress::Pending })
}
