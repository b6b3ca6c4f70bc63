//! Renamings of the positions that take the moves to the moves and the goals to the goals.
//!
//! A state is as far from the goal as its image, so each symmetry gives one more way to look a
//! state up in the same table. Where states are permutations, a renaming that takes the undone
//! moves to the moves does the same for the inverse of the state, even if the moves go one way.

use std::collections::{BTreeSet, HashSet};

use super::model::PuzzleModel;
use super::pieces::{Needs, Pieces, PositionMap, classes_of, identity, inverse};
use crate::bits::bit;

/// Sets of moves are 128-bit masks.
const MOST_MOVES: usize = 128;
const MOST_FOUND: usize = 384;
/// How many images of positions to try before settling for what has been found.
const MOST_TRIES: usize = 150_000;

pub struct Renaming {
    pub positions: PositionMap,
    /// For each class, the one that is renamed to it.
    pub sources: PositionMap,
    /// Whether it applies to the inverse of a state.
    pub inverts: bool,
}

type CostedMaps = BTreeSet<(PositionMap, u64)>;

fn costed_maps(model: &PuzzleModel, undone: bool) -> CostedMaps {
    let maps = model.pieces.moves.iter().map(|one| if undone { one.from } else { one.to });
    maps.zip(model.costs.iter().copied()).collect()
}

/// Whether each move is a plain permutation, which another undoes at the same cost.
pub fn is_reversible(model: &PuzzleModel) -> bool {
    !model.has_conditions()
        && model.loose_slots().is_empty()
        && costed_maps(model, false) == costed_maps(model, true)
}

/// The first is the identity.
pub fn symmetries(model: &PuzzleModel) -> Vec<Renaming> {
    let pieces = &model.pieces;
    let (moves, undone) = (costed_maps(model, false), costed_maps(model, true));
    let maps = conjugators(pieces, &moves, &moves);
    let mut found = vec![Renaming { positions: identity(), sources: identity(), inverts: false }];
    let others = maps.iter().filter(|map| **map != identity());
    found.extend(others.filter_map(|map| with_classes(model, map)));
    if pieces.form_a_group() {
        let maps = match moves == undone {
            true => found.iter().map(|symmetry| symmetry.positions).collect(),
            false => conjugators(pieces, &undone, &moves),
        };
        let inverting =
            |positions| Renaming { sources: inverse(&positions), positions, inverts: true };
        found.extend(maps.into_iter().map(inverting));
    }
    found
}

/// Renames the classes by their homes, and checks that the goals and conditions are kept.
fn with_classes(model: &PuzzleModel, positions: &PositionMap) -> Option<Renaming> {
    let pieces = &model.pieces;
    let image = |map: &PositionMap, need| {
        classes_of(need).fold(0, |mask, number| mask | bit(map[number].into()))
    };
    let (mut classes, mut is_taken) = (identity(), vec![false; pieces.classes.len()]);
    for (number, class) in pieces.classes.iter().enumerate().filter(|c| !c.1.pieces.is_empty()) {
        let homes = image(positions, (number, class.homes));
        let target = (0..is_taken.len()).find(|&other| {
            let candidate = &pieces.classes[other];
            (candidate.homes, candidate.pieces.len()) == (homes, class.pieces.len())
                && candidate.orbit.contains(&positions[number].into())
                && !is_taken[other]
        })?;
        (classes[number], is_taken[target]) = (target as u8, true);
    }
    let renamed = |needs: &Needs| {
        let mut needs: Needs =
            needs.iter().map(|&need| (positions[need.0].into(), image(&classes, need))).collect();
        needs.sort_unstable();
        needs
    };
    if !pieces.goals.iter().all(|goal| pieces.goals.contains(&renamed(goal))) {
        return None;
    }
    if pieces.moves.iter().any(|one| !one.needs.is_empty()) {
        let moves = || pieces.moves.iter().zip(&model.costs);
        let known: HashSet<_> = moves().map(|(one, cost)| (one.to, &one.needs, cost)).collect();
        let back = inverse(positions);
        for (one, cost) in moves() {
            let to = back.map(|position| positions[usize::from(one.to[usize::from(position)])]);
            known.get(&(to, &renamed(&one.needs), cost))?;
        }
    }
    let mut sources = identity();
    for (number, _) in pieces.classes.iter().enumerate().filter(|c| !c.1.pieces.is_empty()) {
        sources[usize::from(classes[number])] = number as u8;
    }
    Some(Renaming { positions: *positions, sources, inverts: false })
}

/// A backtracking search for the renamings that turn each source move into some target move.
struct Matcher {
    /// Each source move with its inverse.
    sources: Vec<(PositionMap, PositionMap)>,
    /// By two positions, the target moves that take the first to the second.
    carriers: Vec<Vec<u128>>,
    /// How many moves disturb each position.
    degrees: Vec<usize>,
    /// The positions, each next to an earlier one where that is possible.
    order: Vec<usize>,
    images: Vec<Option<usize>>,
    is_used: Vec<bool>,
    tries: usize,
    found: Vec<PositionMap>,
}

fn conjugators(pieces: &Pieces, sources: &CostedMaps, targets: &CostedMaps) -> Vec<PositionMap> {
    let count = pieces.slots.len();
    if targets.len() > MOST_MOVES {
        return Vec::new();
    }
    let mut carriers = vec![vec![0u128; count]; count];
    for (number, (map, _)) in targets.iter().enumerate() {
        (0..count).for_each(|from| carriers[from][usize::from(map[from])] |= 1 << number);
    }
    let (mut order, mut next) = (Vec::new(), 0);
    for first in (0..count).filter(|&position| pieces.slots[position].is_some()) {
        order.extend((!order.contains(&first)).then_some(first));
        while let Some(&position) = order.get(next) {
            for to in sources.iter().map(|(map, _)| usize::from(map[position])) {
                order.extend((!order.contains(&to)).then_some(to));
            }
            next += 1;
        }
    }
    let kind = |(map, cost): &(PositionMap, u64)| {
        ((0..count).filter(|&position| usize::from(map[position]) != position).count(), *cost)
    };
    let kinds: Vec<_> = targets.iter().map(kind).collect();
    let alike = |source| {
        let own = kind(source);
        (0..kinds.len()).filter(|&n| kinds[n] == own).fold(0, |mask, number| mask | 1 << number)
    };
    let candidates: Vec<u128> = sources.iter().map(alike).collect();
    let mut matcher = Matcher {
        sources: sources.iter().map(|(map, _)| (*map, inverse(map))).collect(),
        degrees: (0..count).map(|p| targets.len() - carriers[p][p].count_ones() as usize).collect(),
        carriers,
        order,
        images: vec![None; count],
        is_used: vec![false; count],
        tries: 0,
        found: Vec::new(),
    };
    matcher.extend(0, &candidates);
    matcher.found
}

impl Matcher {
    /// `candidates` has the targets that each source may still become.
    fn extend(&mut self, depth: usize, candidates: &[u128]) {
        let Some(&position) = self.order.get(depth) else {
            let image = |p: usize| self.images.get(p).copied().flatten().unwrap_or(p) as u8;
            return self.found.push(std::array::from_fn(image));
        };
        let mut narrowed = Vec::with_capacity(candidates.len());
        for index in 0..self.order.len() {
            let image = self.order[index];
            if self.is_used[image] || self.degrees[image] != self.degrees[position] {
                continue;
            }
            self.tries += 1;
            if self.tries > MOST_TRIES || self.found.len() == MOST_FOUND {
                return;
            }
            (self.images[position], self.is_used[image]) = (Some(image), true);
            narrowed.clear();
            narrowed.extend(self.sources.iter().zip(candidates).map_while(|((to, from), &all)| {
                let image_of = |map: &PositionMap| self.images[usize::from(map[position])];
                let onward = image_of(to).map_or(!0, |next| self.carriers[image][next]);
                let inward = image_of(from).map_or(!0, |previous| self.carriers[previous][image]);
                Some(all & onward & inward).filter(|&left| left != 0)
            }));
            if narrowed.len() == candidates.len() {
                self.extend(depth + 1, &narrowed);
            }
            (self.images[position], self.is_used[image]) = (None, false);
        }
    }
}
