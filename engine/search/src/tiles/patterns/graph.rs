//! How a group of unnamed tiles can move on a board.
//!
//! A node is a set of occupied cells with one region of the free cells, where the hole roams at
//! no cost. Every move changes the number of tiles on dark squares by one, so the nodes fall in
//! two classes and every edge joins them. Class 0 is numbered first. Edges go both ways.

use super::orders::{Turns, factorial};
use super::{LARGEST_GROUP, MOST_CELLS, cells_of};
use crate::host::{Claim, SearchHost, SearchResult};
use crate::tiles::board::{BoardShape, Move};
use crate::words::Words;

/// Sets of cells as masks.
#[derive(Clone, Copy)]
pub struct Grid {
    columns: usize,
    all: u64,
    left_edge: u64,
    dark: u64,
}

impl Grid {
    pub fn new(shape: BoardShape) -> Grid {
        let mask = |wanted: fn((usize, usize)) -> bool| {
            (0..shape.cells()).filter(|&cell| wanted(shape.place(cell))).map(|cell| 1 << cell).sum()
        };
        Grid {
            columns: shape.columns,
            all: mask(|_| true),
            left_edge: mask(|(_, column)| column == 0),
            dark: mask(|(row, column)| (row + column) % 2 == 1),
        }
    }

    /// The cells one step in `direction` from those of `mask`.
    fn shift(&self, mask: u64, direction: Move) -> u64 {
        match direction {
            Move::Up => mask >> self.columns,
            Move::Left => (mask & !self.left_edge) >> 1,
            Move::Down => mask << self.columns & self.all,
            Move::Right => mask << 1 & !self.left_edge & self.all,
        }
    }

    /// The connected regions of the cells that are not `occupied`.
    pub fn regions(&self, occupied: u64) -> impl Iterator<Item = u64> {
        let mut free = self.all & !occupied;
        std::iter::from_fn(move || {
            let mut region = free & free.wrapping_neg();
            loop {
                let wider =
                    Move::ALL.iter().fold(region, |wider, &way| wider | self.shift(region, way))
                        & free;
                if wider == region {
                    free ^= region;
                    return (region != 0).then_some(region);
                }
                region = wider;
            }
        })
    }

    pub fn class(&self, occupied: u64) -> usize {
        (occupied & self.dark).count_ones() as usize % 2
    }
}

pub fn binomial(from: usize, chosen: usize) -> usize {
    let step = |product, index| product * (from as u64).saturating_sub(index) / (index + 1);
    (0..chosen as u64).fold(1, step).try_into().unwrap_or(usize::MAX)
}

/// Where a slide leads: a node, and the place that the tile takes in the order there.
#[derive(Clone, Copy)]
pub struct Edge(u32);

impl Edge {
    pub const MOST_NODES: usize = 1 << 28;
    const PRESENT: u32 = 8;

    #[inline(always)]
    pub fn node(self) -> u32 {
        self.0 >> 4
    }

    #[inline(always)]
    pub fn place(self) -> usize {
        self.0 as usize & 7
    }
}

pub struct Graph {
    pub shape: BoardShape,
    pub grid: Grid,
    /// How many tiles the group has.
    pub size: usize,
    /// How many nodes each class has.
    pub classes: [usize; 2],
    /// The words of a bitset over all orders.
    pub stride: usize,
    pub turns: Turns,
    binomials: Vec<[u32; LARGEST_GROUP]>,
    /// The first node of each set of cells, by the set's rank.
    first_nodes: Vec<u32>,
    regions: Vec<u64>,
    /// By node, the place of a tile in the order, and the direction in which the hole moves.
    edges: Words,
    _claim: Claim,
}

/// Each set of `size` cells, in rising order of mask, which is the order of their ranks.
fn sets(cells: usize, size: usize) -> impl Iterator<Item = u64> {
    let next = |&set: &u64| {
        let carried = set.checked_add(set & set.wrapping_neg())?;
        Some(carried | (set ^ carried) >> 2 >> set.trailing_zeros())
    };
    std::iter::successors(Some((1 << size) - 1), next).take(binomial(cells, size))
}

impl Graph {
    /// The memory of a graph with so many nodes.
    pub fn bytes(shape: BoardShape, size: usize, nodes: usize) -> usize {
        nodes.saturating_mul(8 + 16 * size).saturating_add(binomial(shape.cells(), size) * 4)
    }

    pub fn new(shape: BoardShape, size: usize, host: &mut dyn SearchHost) -> SearchResult<Graph> {
        let grid = Grid::new(shape);
        let poll = |rank: usize, host: &mut dyn SearchHost| match rank % 4096 {
            0 => host.poll(&|| format!("preparing tables of {size} tiles")),
            _ => Ok(()),
        };
        let mut claim = Claim::of(host, Graph::bytes(shape, size, 0))?;
        let mut classes = [0; 2];
        let mut first_nodes = Vec::with_capacity(binomial(shape.cells(), size));
        for (rank, set) in sets(shape.cells(), size).enumerate() {
            poll(rank, host)?;
            first_nodes.push(classes[grid.class(set)] as u32);
            classes[grid.class(set)] += grid.regions(set).count();
        }
        let nodes = classes[0] + classes[1];
        claim.add(nodes * 8)?;
        let mut regions = vec![0; nodes];
        for (rank, set) in sets(shape.cells(), size).enumerate() {
            poll(rank, host)?;
            first_nodes[rank] += (grid.class(set) * classes[0]) as u32;
            let slots = &mut regions[first_nodes[rank] as usize..];
            slots.iter_mut().zip(grid.regions(set)).for_each(|(slot, region)| *slot = region);
        }
        let binomials = |cell| std::array::from_fn(|place| binomial(cell, place + 1) as u32);
        let mut graph = Graph {
            shape,
            grid,
            size,
            classes,
            stride: factorial(size).div_ceil(64),
            turns: Turns::new(size, shape.columns),
            binomials: (0..shape.cells().min(MOST_CELLS)).map(binomials).collect(),
            first_nodes,
            regions,
            edges: Words::zeroed(host, nodes * size * 2)?,
            _claim: claim,
        };
        for (rank, set) in sets(shape.cells(), size).enumerate() {
            poll(rank, host)?;
            graph.link(set, graph.first_nodes[rank]);
        }
        Ok(graph)
    }

    /// Fills in the edges that leave the nodes of one set.
    fn link(&mut self, set: u64, first_node: u32) {
        let place_in = |set: u64, bit: u64| (set & (bit - 1)).count_ones();
        for direction in Move::ALL {
            for cell in cells_of(self.grid.shift(self.grid.all & !set, direction) & set) {
                let (from, to) = (1 << cell, self.grid.shift(1 << cell, direction.opposite()));
                let moved = set ^ from ^ to;
                let source = self.region_node(first_node, to);
                let edge = self.node(moved, cell) << 4 | Edge::PRESENT | place_in(moved, to);
                let index = self.edge_index(source, place_in(set, from) as usize, direction);
                self.edges.halves_mut()[index] = edge;
            }
        }
    }

    fn region_node(&self, first_node: u32, hole: u64) -> u32 {
        let regions = self.regions[first_node as usize..].iter();
        first_node + regions.take_while(|&&region| region & hole == 0).count() as u32
    }

    pub fn node(&self, occupied: u64, hole: usize) -> u32 {
        let rank: u32 =
            cells_of(occupied).enumerate().map(|(place, cell)| self.binomials[cell][place]).sum();
        self.region_node(self.first_nodes[rank as usize], 1 << hole)
    }

    pub fn nodes(&self) -> usize {
        self.regions.len()
    }

    #[inline(always)]
    fn edge_index(&self, node: u32, place: usize, direction: Move) -> usize {
        (node as usize * self.size + place) * 4 + direction as usize
    }

    /// The edge of a slide that is known to be possible.
    #[inline(always)]
    pub fn edge(&self, node: u32, place: usize, direction: Move) -> Edge {
        Edge(self.edges.halves()[self.edge_index(node, place, direction)])
    }

    /// Each edge that leaves a node, with the place of the tile that moves.
    pub fn edges(&self, node: u32) -> impl Iterator<Item = (usize, Edge)> {
        let edges = &self.edges.halves()[self.edge_index(node, 0, Move::Up)..][..self.size * 4];
        edges
            .iter()
            .enumerate()
            .filter(|&(_, &edge)| edge != 0)
            .map(|(index, &edge)| (index / 4, Edge(edge)))
    }
}
