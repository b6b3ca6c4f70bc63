//! Finds the entry of a position in each table, and follows it from move to move.

use std::sync::Arc;

use super::graph::Graph;
use super::plan::{Pattern, Symmetry, TablePlan};
use super::pruner::Pruner;
use super::{LARGEST_GROUP, MOST_CELLS, cells_of, orders};
use crate::tiles::board::{Move, TilePosition};
use crate::words::{Words, prefetch};

pub struct PatternTable {
    pub pattern: Pattern,
    pub graph: Arc<Graph>,
    pub bits: Words,
}

impl PatternTable {
    #[inline(always)]
    fn word(&self, node: u32, order: u16) -> usize {
        node as usize * self.graph.stride + order as usize / 64
    }

    /// The second lowest bit of a distance, in place.
    #[inline(always)]
    fn bit(&self, node: u32, order: u16) -> u16 {
        (self.bits[self.word(node, order)] >> (order % 64) & 1) as u16 * 2
    }

    /// The whole distance, found by following moves that reduce it until there is none.
    fn distance(&self, mut node: u32, mut order: u16) -> u16 {
        let graph = &*self.graph;
        let odd =
            usize::from(node as usize >= graph.classes[0]) != graph.grid.class(self.pattern.homes);
        let remainder = self.bit(node, order) + u16::from(odd);
        for distance in 0..u16::MAX {
            let lower = remainder.wrapping_sub(distance + 1) & 2;
            let mut neighbours = graph
                .edges(node)
                .map(|(place, edge)| (edge.node(), graph.turns.apply(place, edge.place(), order)));
            match neighbours.find(|&(node, order)| self.bit(node, order) == lower) {
                Some(neighbour) => (node, order) = neighbour,
                None => return distance,
            }
        }
        unreachable!("every walk down a table ends at its goal")
    }
}

/// A table as one group of the real board sees it.
pub struct GroupView {
    table: Arc<PatternTable>,
    homes: u64,
    symmetry: Symmetry,
    directions: [Move; 4],
    /// For each real cell, the real cells that the table reads before it.
    earlier: [u64; MOST_CELLS],
}

/// Where one group's tiles are.
#[derive(Clone, Copy, Default)]
pub struct GroupState {
    /// On the real board.
    occupied: u64,
    node: u32,
    order: u16,
    pub distance: u16,
}

impl GroupState {
    #[inline(always)]
    pub fn to_words(self) -> [u64; 2] {
        [
            self.occupied,
            u64::from(self.node) | u64::from(self.order) << 32 | u64::from(self.distance) << 48,
        ]
    }

    #[inline(always)]
    pub fn from_words([occupied, rest]: [u64; 2]) -> GroupState {
        GroupState {
            occupied,
            node: rest as u32,
            order: (rest >> 32) as u16,
            distance: (rest >> 48) as u16,
        }
    }
}

impl GroupView {
    pub fn group_state(&self, position: &TilePosition) -> GroupState {
        let tiles = || position.tiles().filter(|&(_, home)| self.homes >> home & 1 == 1);
        let occupied: u64 = tiles().map(|(cell, _)| 1 << cell).sum();
        let order = &mut [0; LARGEST_GROUP][..self.table.graph.size];
        for (cell, home) in tiles() {
            order[(occupied & self.earlier[cell]).count_ones() as usize] =
                (self.homes & self.earlier[home]).count_ones() as u8;
        }
        let node =
            self.table.graph.node(self.symmetry.cells(occupied), self.symmetry.cell(position.hole));
        let order = orders::rank(order) as u16;
        GroupState { occupied, node, order, distance: self.table.distance(node, order) }
    }

    /// Follows the tile that slides `from` a cell `to` the hole, and asks for the new entry to be
    /// fetched. The distance is left as it was.
    #[inline(always)]
    pub fn follow(
        &self,
        before: GroupState,
        direction: Move,
        from: usize,
        to: usize,
    ) -> GroupState {
        let graph = &*self.table.graph;
        let place = (before.occupied & self.earlier[from % MOST_CELLS]).count_ones() as usize;
        let edge = graph.edge(before.node, place, self.directions[direction as usize]);
        let order = graph.turns.apply(place, edge.place(), before.order);
        prefetch(&self.table.bits, self.table.word(edge.node(), order));
        GroupState {
            occupied: before.occupied ^ 1 << from ^ 1 << to,
            node: edge.node(),
            order,
            ..before
        }
    }

    /// The true distance of a state that [`GroupView::follow`] returned.
    #[inline(always)]
    pub fn settle(&self, after: &GroupState) -> u16 {
        let higher = after.distance + 1;
        higher - ((higher & 2) ^ self.table.bit(after.node, after.order))
    }
}

/// The tables of a plan, ready for boards with one shape and one goal cell of the hole.
pub struct PatternTables {
    /// Those of the first view, then those of the second.
    pub(super) group_views: Vec<GroupView>,
    /// The group view of each home, in each view.
    pub(super) lens_of: [[u8; 2]; MOST_CELLS],
    pub(super) views: usize,
    pub(super) pruner: Arc<Pruner>,
}

impl PatternTables {
    /// `tables` must have one for each of the plan's patterns.
    pub(super) fn new(
        plan: &TablePlan,
        cells: usize,
        tables: &[Arc<PatternTable>],
        pruner: Pruner,
    ) -> PatternTables {
        let mut group_views = Vec::new();
        let mut lens_of = [[0; 2]; MOST_CELLS];
        for (view, groups) in plan.views.iter().enumerate() {
            for group in groups {
                cells_of(group.homes)
                    .for_each(|home| lens_of[home][view] = group_views.len() as u8);
                let symmetry = group.symmetry;
                let mut reading: Vec<usize> = (0..cells).collect();
                reading.sort_unstable_by_key(|&cell| symmetry.cell(cell));
                let mut earlier = [0; MOST_CELLS];
                reading
                    .windows(2)
                    .for_each(|pair| earlier[pair[1]] = earlier[pair[0]] | 1 << pair[0]);
                let table = tables.iter().find(|table| table.pattern == group.pattern);
                group_views.push(GroupView {
                    table: table.expect("the plan lists every group's pattern").clone(),
                    homes: group.homes,
                    symmetry,
                    directions: Move::ALL.map(|direction| symmetry.direction(direction)),
                    earlier,
                });
            }
        }
        PatternTables { group_views, lens_of, views: plan.views.len(), pruner: Arc::new(pruner) }
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = &Arc<PatternTable>> {
        self.group_views.iter().map(|group_view| &group_view.table)
    }

    /// The position must be solvable.
    pub fn estimate(&self, position: &TilePosition) -> u32 {
        let sum = |view: &[GroupView]| {
            view.iter().map(|group_view| u32::from(group_view.group_state(position).distance)).sum()
        };
        self.group_views.chunks(self.group_views.len() / self.views).map(sum).max().unwrap_or(0)
    }
}
