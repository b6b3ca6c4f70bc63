//! One depth-first walk of IDA* under a bound, which can be paused and resumed.
//!
//! A lookup is a cache miss, so nodes are expanded several at a time, and each table is read for
//! all their children together. Each depth has a buffer of nodes in move order. The children of a
//! batch are finished before the next batch is taken, and a batch ends before a goal, so goals are
//! reported in the order of a plain depth-first search.

use std::sync::Arc;

use super::heuristic::{DerivedHeuristic, DistanceTable, INFINITE};
use super::model::{FREE_BITS, PuzzleModel};
use super::pruning::MovePruner;
use super::states::{PADDING, StateFormat};
use super::symmetry::is_reversible;
use super::transpositions::{Arrival, Dominance, Transpositions};
use crate::bits::{ones, with_bit_instructions};
use crate::host::{Claim, SearchHost, SearchResult, Stop};
use crate::words::prefetch;

/// A batch ends once it has this many children.
const BATCH: usize = 192;
/// Depths, and so moves of no cost, are counted in 16 bits.
const DEEPEST: usize = (1 << FREE_BITS) - 2;

/// The effort of looking a child up, of making its state, and of remembering it.
const LOOKUP_EFFORT: u64 = 7;
const STATE_EFFORT: u64 = 20;
const TRANSPOSITION_EFFORT: u64 = 50;

/// What the walkers of one search share.
pub struct Guide {
    pub model: Arc<PuzzleModel>,
    pub heuristic: Arc<DerivedHeuristic>,
    pub pruner: MovePruner,
    pub keep_all: bool,
    pub max_length: Option<u32>,
}

#[derive(Clone, Copy, Default)]
struct PathNode {
    weight: u64,
    /// Its place in the buffer above.
    parent: u32,
    rule: u16,
    pruner_state: u16,
    is_goal: bool,
}

#[derive(Default)]
struct Depth {
    nodes: Vec<PathNode>,
    states: Vec<u8>,
    /// The first node that has not been taken.
    next: usize,
}

#[derive(Clone, Copy)]
struct Candidate {
    weight: u64,
    /// The weight with the distances of the current lookup.
    total: u64,
    /// The entry to read next.
    index: u32,
    parent: u32,
    /// Where its state has been made.
    place: u32,
    rule: u16,
    /// Whether every lookup so far has given zero.
    may_be_goal: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum WalkEnd {
    /// At a goal or at the depth to stop at; [`BatchWalker::path`] says how.
    Arrived,
    Exhausted,
    OutOfFuel,
}

pub struct BatchWalker {
    guide: Arc<Guide>,
    format: StateFormat,
    /// Whether a child that is far from the goal shows that its parent is too.
    checks_parents: bool,
    transpositions: Option<Transpositions>,
    depths: Vec<Depth>,
    /// The depth where the walk began, and the one that it is at.
    root: usize,
    depth: usize,
    stop_depth: usize,
    children: Vec<Candidate>,
    /// For each parent of the batch, whether it has turned out to be beyond the bound.
    is_refuted: Vec<bool>,
    candidates: Vec<u64>,
    keys: Vec<u64>,
    walk: u64,
    /// The greatest weight that a solution may have. It may be lowered at any pause.
    pub bound: u64,
    /// The least weight of a solution that the bound may have cut off in this walk.
    pub least_cut: u64,
    pub expanded: u64,
    claim: Claim,
}

impl BatchWalker {
    /// `most_bytes` is for remembering states.
    pub fn new(
        guide: Arc<Guide>,
        most_bytes: usize,
        host: &dyn SearchHost,
    ) -> SearchResult<BatchWalker> {
        let model = &guide.model;
        // Among distinct pieces that move freely, the pruner knows nearly all that repeats.
        let remembers = model.has_conditions()
            || model.costs.contains(&0)
            || !model.loose_slots().is_empty()
            || model.pieces.classes.iter().any(|class| class.pieces.len() > 1);
        let most_children = BATCH + model.rules.len();
        let claim =
            Claim::of(host, most_children * (size_of::<Candidate>() + 8 * model.layout.width))?;
        Ok(BatchWalker {
            format: StateFormat::new(model, guide.heuristic.inverts(), remembers),
            checks_parents: guide.heuristic.inverts() && is_reversible(model),
            transpositions: remembers
                .then(|| Transpositions::new(model.layout.width, most_bytes, host.memory()))
                .flatten(),
            depths: Vec::new(),
            root: 0,
            depth: 0,
            stop_depth: 0,
            children: Vec::with_capacity(most_children),
            is_refuted: Vec::new(),
            candidates: vec![!0; model.filter.words],
            keys: Vec::new(),
            walk: 0,
            bound: 0,
            least_cut: INFINITE,
            expanded: 0,
            claim,
            guide,
        })
    }

    /// Forgets which states have been searched, though not how cheaply they can be reached.
    /// Between two calls, prefixes must come in move order and the bound must not rise.
    pub fn begin_walk(&mut self, bound: u64) {
        (self.walk, self.bound, self.least_cut) = (self.walk + 1, bound, INFINITE);
    }

    /// Goes on to the paths that extend `prefix`, down to `stop_depth`.
    pub fn begin(&mut self, prefix: &[u16], stop_depth: usize) -> SearchResult<()> {
        let Guide { model, pruner, .. } = &*self.guide.clone();
        let mut node = PathNode::default();
        for depth in 0..=prefix.len() {
            self.make_room(depth, 1)?;
            let (above, below) = self.depths.split_at_mut(depth);
            let states = &mut below[0].states;
            if let Some(above) = above.last_mut() {
                let rule = usize::from(prefix[depth - 1]);
                self.format.apply(model, rule, &above.states, 0, states);
                above.next = 1;
                node.weight += model.weights[rule];
                (node.rule, node.pruner_state) =
                    (rule as u16, pruner.after(node.pruner_state, rule));
            } else {
                states[..self.format.size]
                    .copy_from_slice(&self.format.start(model)[..self.format.size]);
            }
            below[0].nodes.push(node);
        }
        (self.root, self.depth, self.stop_depth) = (prefix.len(), prefix.len(), stop_depth);
        self.depths[self.root].nodes[0].is_goal = self.is_goal(self.root, 0);
        Ok(())
    }

    /// Empties the buffer of a depth, and makes it large enough for `count` nodes.
    #[inline(always)]
    fn make_room(&mut self, depth: usize, count: usize) -> SearchResult<()> {
        if depth == self.depths.len() {
            self.claim.push(&mut self.depths, Depth::default())?;
        }
        let Depth { nodes, states, next } = &mut self.depths[depth];
        nodes.clear();
        *next = 0;
        self.claim.make_room(nodes, count)?;
        if let Some(more) = (count * self.format.size + PADDING).checked_sub(states.len()) {
            self.claim.make_room(states, more)?;
            states.resize(states.capacity(), 0);
        }
        Ok(())
    }

    fn path_to(&self, depth: usize, mut place: usize) -> Vec<u16> {
        let mut path = vec![0; depth];
        for depth in (1..=depth).rev() {
            let node = &self.depths[depth].nodes[place];
            (path[depth - 1], place) = (node.rule, node.parent as usize);
        }
        path
    }

    /// The rules that lead to the node that has arrived, and their weight.
    pub fn path(&self) -> (Vec<u16>, u64) {
        let Depth { nodes, next, .. } = &self.depths[self.depth];
        (self.path_to(self.depth, next - 1), nodes[next - 1].weight)
    }

    fn is_goal(&self, depth: usize, place: usize) -> bool {
        let model = &self.guide.model;
        if self.format.has_codes() {
            return model.is_goal(self.format.codes(&self.depths[depth].states, place));
        }
        let (mut codes, mut next) = (model.start.clone(), model.start.clone());
        for rule in self.path_to(depth, place) {
            model.apply(rule.into(), &codes, &mut next);
            std::mem::swap(&mut codes, &mut next);
        }
        model.is_goal(&codes)
    }

    /// Goes on until about `fuel` effort is spent, and takes that from it.
    pub fn run(&mut self, fuel: &mut i64) -> SearchResult<WalkEnd> {
        let guide = self.guide.clone();
        self.transpositions.iter_mut().for_each(Transpositions::grow_if_full);
        let deepest = guide.max_length.map_or(usize::MAX, |most| most as usize);
        with_bit_instructions(
            #[inline(always)]
            || loop {
                let Depth { nodes, next, .. } = &mut self.depths[self.depth];
                let Some(node) = nodes.get(*next) else {
                    if self.depth == self.root {
                        return Ok(WalkEnd::Exhausted);
                    }
                    self.depth -= 1;
                    continue;
                };
                if node.is_goal || self.depth == self.stop_depth {
                    *next += 1;
                    if node.weight <= self.bound {
                        return Ok(WalkEnd::Arrived);
                    }
                } else if self.depth == deepest {
                    *next += 1;
                } else if self.depth == DEEPEST {
                    return Err(Stop::NO_MEMORY);
                } else if *fuel <= 0 {
                    return Ok(WalkEnd::OutOfFuel);
                } else {
                    *fuel -= self.expand(&guide)? as i64;
                    self.depth += 1;
                }
            },
        )
    }

    /// Fills the next depth with the children of a batch, and returns the effort.
    #[inline(always)]
    fn expand(&mut self, guide: &Guide) -> SearchResult<u64> {
        let Guide { model, heuristic, .. } = guide;
        let (format, depth) = (self.format, self.depth);
        let first = self.depths[depth].next;
        self.list_children(guide);
        let mut effort = STATE_EFFORT * (self.depths[depth].next - first) as u64;
        for lookup in &heuristic.of_pieces {
            effort += LOOKUP_EFFORT * (lookup.len() * self.children.len()) as u64;
            for (number, (view, table)) in lookup.iter().enumerate() {
                let (states, values) = (&self.depths[depth].states[..], table.values.bytes());
                for child in &mut self.children {
                    let parent = format.map(states, child.parent as usize, view.inverts);
                    child.index = view.index(parent, &model.pieces.moves[usize::from(child.rule)]);
                    prefetch(values, child.index as usize);
                }
                self.read(heuristic, table, number + 1 == lookup.len(), first);
            }
        }

        self.make_room(depth + 1, self.children.len())?;
        let (above, below) = self.depths.split_at_mut(depth + 1);
        for (place, child) in self.children.iter_mut().enumerate() {
            let state = &mut below[0].states[place * format.size..];
            format.apply(
                model,
                child.rule.into(),
                &above[depth].states,
                child.parent as usize,
                state,
            );
            child.place = place as u32;
        }
        effort += (STATE_EFFORT + format.size as u64 / 3) * self.children.len() as u64;
        for lookup in &heuristic.of_codes {
            effort += 2 * LOOKUP_EFFORT * (lookup.len() * self.children.len()) as u64;
            for (number, (view, table)) in lookup.iter().enumerate() {
                for child in &mut self.children {
                    child.index = view
                        .index(format.codes(&self.depths[depth + 1].states, child.place as usize));
                    prefetch(table.values.bytes(), child.index as usize);
                }
                self.read(heuristic, table, number + 1 == lookup.len(), first);
            }
        }
        if format.has_codes() {
            effort += TRANSPOSITION_EFFORT * self.children.len() as u64;
            self.drop_repeats(guide);
        }
        self.keep_children(guide);
        Ok(effort)
    }

    #[inline(always)]
    fn list_children(&mut self, Guide { model, pruner, .. }: &Guide) {
        let Depth { nodes, states, next } = &mut self.depths[self.depth];
        let first = *next;
        self.children.clear();
        while self.children.len() < BATCH
            && let Some(node) = nodes.get(*next).filter(|node| !node.is_goal)
        {
            if self.format.has_codes() {
                let codes = self.format.codes(states, *next);
                model.filter.select(&model.rules, |slot| codes[slot], &mut self.candidates);
            }
            let allowed = pruner.allowed(node.pruner_state).iter().zip(&self.candidates);
            for (word, (allowed, candidates)) in allowed.enumerate() {
                for rule in ones(allowed & candidates).map(|place| word * 64 + place) {
                    let weight = node.weight + model.weights[rule];
                    if weight > self.bound {
                        self.least_cut = self.least_cut.min(weight);
                        continue;
                    }
                    let (parent, rule) = (*next as u32, rule as u16);
                    self.children.push(Candidate {
                        weight,
                        total: weight,
                        index: 0,
                        parent,
                        place: 0,
                        rule,
                        may_be_goal: true,
                    });
                }
            }
            *next += 1;
        }
        self.expanded += (*next - first) as u64;
        self.is_refuted.clear();
        self.is_refuted.resize(*next - first, false);
    }

    /// Adds each child's entry to its total. At the end of a lookup, drops those beyond the bound.
    #[inline(always)]
    fn read(
        &mut self,
        heuristic: &DerivedHeuristic,
        table: &DistanceTable,
        ends_lookup: bool,
        first: usize,
    ) {
        let (values, children) = (table.values.bytes(), &mut self.children[..]);
        let total = |child: &Candidate| {
            child.total + heuristic.weights[usize::from(values[child.index as usize])]
        };
        if !ends_lookup {
            return children.iter_mut().for_each(|child| child.total = total(child));
        }
        let (bound, mut least_cut, mut kept) = (self.bound, self.least_cut, 0);
        for number in 0..children.len() {
            let child = children[number];
            let total = total(&child);
            let mut fits = total <= bound;
            least_cut = least_cut.min(if fits { INFINITE } else { total });
            if self.checks_parents {
                // The parent is one move from the child, and was one move cheaper to reach.
                let via_parent =
                    total.saturating_sub(2 * self.guide.model.weights[usize::from(child.rule)]);
                least_cut = least_cut.min(if via_parent > bound { via_parent } else { INFINITE });
                let is_refuted = &mut self.is_refuted[child.parent as usize - first];
                *is_refuted |= via_parent > bound;
                fits &= !*is_refuted;
            }
            let may_be_goal = child.may_be_goal & (total == child.weight);
            children[kept] = Candidate { total: child.weight, may_be_goal, ..child };
            kept += usize::from(fits);
        }
        self.least_cut = least_cut;
        self.children.truncate(kept);
    }

    /// Drops the children that a better way has reached, or that moves of no cost have led back to.
    #[inline(always)]
    fn drop_repeats(&mut self, guide: &Guide) {
        let (format, depth, depths) = (self.format, self.depth + 1, &self.depths);
        let codes = |child: &Candidate| format.codes(&depths[depth].states, child.place as usize);
        self.children.retain(|child| {
            let (mut place, cost) = (child.parent as usize, child.weight >> FREE_BITS);
            for Depth { nodes, states, .. } in depths[..depth].iter().rev() {
                if nodes[place].weight >> FREE_BITS != cost {
                    break;
                }
                if format.codes(states, place) == codes(child) {
                    return false;
                }
                place = nodes[place].parent as usize;
            }
            true
        });
        let Some(transpositions) = &mut self.transpositions else { return };
        let layout = &guide.model.layout;
        self.keys.clear();
        for child in &mut self.children {
            layout.pack(codes(child), &mut self.keys);
            child.index = transpositions.locate(&self.keys[self.keys.len() - layout.width..]);
        }
        let dominance =
            Dominance { keep_all: guide.keep_all, keep_short: guide.max_length.is_some() };
        let mut keys = self.keys.chunks_exact(layout.width);
        self.children.retain(|child| {
            let arrival = Arrival { weight: child.weight, depth, walk: self.walk };
            keys.next()
                .is_some_and(|key| transpositions.admit(child.index, key, arrival, dominance))
        });
    }

    /// Makes nodes of the children that are left, and closes the gaps between their states.
    #[inline(always)]
    fn keep_children(&mut self, guide: &Guide) {
        let (size, depth) = (self.format.size, self.depth + 1);
        for place in 0..self.children.len() {
            let Candidate { weight, parent, rule, may_be_goal, place: made, .. } =
                self.children[place];
            let before = self.depths[depth - 1].nodes[parent as usize].pruner_state;
            let pruner_state = guide.pruner.after(before, rule.into());
            let Depth { nodes, states, .. } = &mut self.depths[depth];
            if made as usize != place {
                states.copy_within(made as usize * size..(made as usize + 1) * size, place * size);
            }
            nodes.push(PathNode { weight, parent, rule, pruner_state, is_goal: false });
            if may_be_goal {
                self.depths[depth].nodes[place].is_goal = self.is_goal(depth, place);
            }
        }
    }
}
