//! A pass of IDA* with tables, which expands several nodes at a time.
//!
//! A lookup is three dependent cache misses, and a plain depth-first search waits for each.
//! Here every node carries its whole state, so the top few of the stack can be expanded together
//! in loops without branches, and their misses overlap. The stack stays sorted by move order, and
//! a node is reported only from its top, so arrivals come in the order of a plain search.

use std::sync::Arc;

use super::MOST_CELLS;
use super::lookup::{GroupState, PatternTables};
use super::pruner::Pruner;
use crate::bits::with_bit_instructions;
use crate::tiles::board::{Move, TilePosition};
use crate::tiles::walker::{Halt, Walk};

/// More would overlap little better, and look further past the solution in the last pass.
const BATCH: usize = 16;
/// Room for the children of a batch; a power of two.
const CANDIDATES: usize = BATCH * 4;

/// The first word of a node. After it come two words for each group, one for the pruner's state,
/// a byte for the home of each cell's tile, and two bits for each move of the path.
#[derive(Clone, Copy)]
struct Header(u64);

impl Header {
    /// In place of the exits of a node that is to be reported.
    const ARRIVED: u8 = 1 << 4;

    #[inline(always)]
    fn new(hole: usize, exits: u8, depth: usize, sums: [u16; 2]) -> Header {
        let sums = u64::from(sums[0]) | u64::from(sums[1]) << 16;
        Header(hole as u64 | u64::from(exits) << 8 | (depth as u64) << 16 | sums << 32)
    }

    fn hole(self) -> usize {
        self.0 as usize % MOST_CELLS
    }

    fn exits(self) -> u8 {
        (self.0 >> 8) as u8
    }

    fn depth(self) -> usize {
        (self.0 >> 16) as u16 as usize
    }

    fn sums(self) -> [u16; 2] {
        [(self.0 >> 32) as u16, (self.0 >> 48) as u16]
    }
}

/// A child that may or may not be within the bound.
#[derive(Clone, Copy, Default)]
struct PendingChild {
    group_states: [GroupState; 2],
    sums: [u16; 2],
    group_views: [u8; 2],
    home: u8,
    direction: Move,
    /// Where the parent starts in `parents`.
    parent: u32,
}

#[derive(Clone)]
struct Sweeper<const VIEWS: usize> {
    tables: Arc<PatternTables>,
    pruner: Arc<Pruner>,
    exits: [u8; MOST_CELLS],
    offsets: [usize; 4],
    /// The start, without a path.
    root: Vec<u64>,
    /// Where the homes start in a node, and the words of a whole node.
    homes_at: usize,
    stride: usize,
    /// The next node in move order is last. Only the first `height` words are in use.
    stack: Vec<u64>,
    height: usize,
    parents: Vec<u64>,
    candidates: Box<[PendingChild; CANDIDATES]>,
    bound: usize,
    stop_depth: usize,
}

impl PatternTables {
    /// The position must be solvable. Unless `all` is set, only the first shortest solution is
    /// sure to be found.
    pub fn walker(self: &Arc<Self>, position: &TilePosition, all: bool) -> Box<dyn Walk> {
        let pruner = if all { Arc::new(Pruner::lenient()) } else { self.pruner.clone() };
        match self.views {
            1 => Box::new(Sweeper::<1>::new(self, pruner, position)),
            _ => Box::new(Sweeper::<2>::new(self, pruner, position)),
        }
    }
}

impl<const VIEWS: usize> Sweeper<VIEWS> {
    fn new(tables: &Arc<PatternTables>, pruner: Arc<Pruner>, position: &TilePosition) -> Self {
        let shape = position.shape;
        let (mut root, mut sums) = (vec![0], [0; 2]);
        for (index, group_view) in tables.group_views.iter().enumerate() {
            let group_state = group_view.group_state(position);
            sums[index * VIEWS / tables.group_views.len()] += group_state.distance;
            root.extend(group_state.to_words());
        }
        root[0] = Header::new(position.hole, shape.exits(position.hole), 0, sums).0;
        let homes_at = root.len() + 1;
        root.resize(homes_at + shape.cells().div_ceil(8), 0);
        position
            .tiles()
            .for_each(|(cell, home)| root[homes_at + cell / 8] |= (home as u64) << (cell % 8 * 8));
        Sweeper {
            tables: tables.clone(),
            pruner,
            exits: std::array::from_fn(|cell| shape.exits(cell % shape.cells())),
            offsets: shape.offsets(),
            stride: root.len(),
            root,
            homes_at,
            stack: Vec::new(),
            height: 0,
            parents: Vec::new(),
            candidates: Box::new([PendingChild::default(); CANDIDATES]),
            bound: 0,
            stop_depth: 0,
        }
    }

    /// Replaces the top `count` nodes by their children, made by the directions in `allowed`.
    #[inline(always)]
    fn expand(&mut self, count: usize, allowed: u8) {
        let (stride, homes_at, path_at) = (self.stride, self.homes_at, self.root.len());
        self.height -= count * stride;
        let parents = &mut self.parents[..count * stride];
        parents.copy_from_slice(&self.stack[self.height..][..count * stride]);
        let (tables, candidates) = (&*self.tables, &mut *self.candidates);

        let mut listed = 0;
        for parent in (0..count).map(|index| index * stride) {
            let exits = Header(parents[parent]).exits() & allowed;
            for direction in Move::ALL.into_iter().rev() {
                let candidate = &mut candidates[listed % CANDIDATES];
                (candidate.parent, candidate.direction) = (parent as u32, direction);
                listed += usize::from(exits >> direction as u8 & 1);
            }
        }
        // The second view is read only for the children that the first lets through.
        let mut survivors: [u8; CANDIDATES] = std::array::from_fn(|index| index as u8);
        let mut surviving = listed;
        for view in 0..VIEWS {
            for &index in &survivors[..surviving] {
                let candidate = &mut candidates[index as usize % CANDIDATES];
                let parent = &parents[candidate.parent as usize..];
                let to = Header(parent[0]).hole();
                let from = to.wrapping_add(self.offsets[candidate.direction as usize]);
                candidate.home = (parent[homes_at + from / 8] >> (from % 8 * 8)) as u8;
                candidate.group_views[view] =
                    tables.lens_of[candidate.home as usize % MOST_CELLS][view];
                let group_view = candidate.group_views[view] as usize;
                let before = GroupState::from_words([
                    parent[1 + 2 * group_view],
                    parent[2 + 2 * group_view],
                ]);
                candidate.group_states[view] =
                    tables.group_views[group_view].follow(before, candidate.direction, from, to);
            }
            for rank in 0..std::mem::take(&mut surviving) {
                let index = survivors[rank % CANDIDATES];
                let candidate = &mut candidates[index as usize % CANDIDATES];
                let header = Header(parents[candidate.parent as usize]);
                let group_state = &mut candidate.group_states[view];
                let distance =
                    tables.group_views[candidate.group_views[view] as usize].settle(group_state);
                candidate.sums[view] = header.sums()[view] + distance - group_state.distance;
                group_state.distance = distance;
                survivors[surviving % CANDIDATES] = index;
                surviving +=
                    usize::from(header.depth() + (candidate.sums[view] as usize) < self.bound);
            }
        }

        if self.stack.len() < self.height + surviving * stride {
            self.stack.resize(self.height + surviving * stride, 0);
        }
        for &index in &survivors[..surviving] {
            let PendingChild { ref group_states, sums, group_views, home, direction, parent } =
                candidates[index as usize % CANDIDATES];
            let parent = &parents[parent as usize..][..stride];
            let child = &mut self.stack[self.height..][..stride];
            self.height += stride;
            child.copy_from_slice(parent);
            let (to, depth) = (Header(parent[0]).hole(), Header(parent[0]).depth());
            let from = to.wrapping_add(self.offsets[direction as usize]);
            let arrived = (sums[0] == 0) | (depth + 1 == self.stop_depth);
            let state = self.pruner.states[parent[homes_at - 1] as usize].next[direction as usize];
            child[homes_at - 1] = state.into();
            let exits = self.exits[from % MOST_CELLS] & self.pruner.states[state as usize].allowed;
            child[0] =
                Header::new(from, if arrived { Header::ARRIVED } else { exits }, depth + 1, sums).0;
            for view in 0..VIEWS {
                child[1 + 2 * group_views[view] as usize..][..2]
                    .copy_from_slice(&group_states[view].to_words());
            }
            child[homes_at + from / 8] ^= u64::from(home) << (from % 8 * 8);
            child[homes_at + to / 8] ^= u64::from(home) << (to % 8 * 8);
            child[path_at + depth / 32] |= (direction as u64) << (depth % 32 * 2);
        }
    }

    #[inline(always)]
    fn sweep(&mut self, fuel: &mut u64) -> Halt {
        while self.height > 0 {
            let mut count = 0;
            while count < BATCH
                && count * self.stride < self.height
                && Header(self.stack[self.height - (count + 1) * self.stride]).exits()
                    != Header::ARRIVED
            {
                count += 1;
            }
            if count == 0 {
                self.height -= self.stride;
                return Halt::Arrived;
            }
            if *fuel < count as u64 {
                return Halt::OutOfFuel;
            }
            *fuel -= count as u64;
            self.expand(count, !0);
        }
        Halt::Exhausted
    }

    fn words_of_node(&self, bound: u32) -> usize {
        self.root.len() + (bound as usize).div_ceil(32)
    }
}

impl<const VIEWS: usize> Walk for Sweeper<VIEWS> {
    fn estimate(&self) -> u32 {
        Header(self.root[0]).sums().into_iter().fold(0, u16::max).into()
    }

    fn begin(&mut self, prefix: &[Move], bound: u32, stop_depth: u32) {
        (self.bound, self.stop_depth) = (bound as usize, stop_depth as usize);
        self.stride = self.words_of_node(bound);
        self.parents.resize(BATCH * self.stride, 0);
        self.stack.clone_from(&self.root);
        self.stack.resize(self.stride, 0);
        self.height = self.stride;
        prefix.iter().for_each(|&direction| self.expand(1, 1 << direction as u8));
    }

    fn run(&mut self, fuel: &mut u64) -> Halt {
        with_bit_instructions(
            #[inline(always)]
            || self.sweep(fuel),
        )
    }

    /// The node that arrived still lies just above the top of the stack.
    fn path(&self) -> Vec<Move> {
        let node = &self.stack[self.height..];
        let step = |depth: usize| {
            Move::ALL[(node[self.root.len() + depth / 32] >> (depth % 32 * 2)) as usize % 4]
        };
        (0..Header(node[0]).depth()).map(step).collect()
    }

    fn fork(&self) -> Box<dyn Walk> {
        Box::new(self.clone())
    }

    /// The stack holds at most the children of one batch for each depth.
    fn bytes(&self, bound: u32) -> usize {
        (bound as usize + 1) * 3 * BATCH * self.words_of_node(bound) * 8
    }
}
