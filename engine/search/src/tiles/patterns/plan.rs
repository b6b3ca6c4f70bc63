//! Splits the tiles into groups, and works out which tables the groups need and at what price.
//!
//! Tables are made for an upright board, no wider than it is tall, since short rows make few
//! turns. Of the ways to lay a group on that board by turning and flipping, one is chosen by a
//! fixed rule, so groups and goals that differ only by symmetry share a table.

use std::path::Path;

use super::graph::{Edge, Graph, Grid, binomial};
use super::orders::factorial;
use super::{LARGEST_GROUP, MOST_CELLS, cells_of};
use crate::cache::CacheFile;
use crate::tiles::board::{BoardShape, Move};

/// Smaller groups do no better than linear conflict.
const SMALLEST_GROUP: usize = 4;

/// A way to lay the real board on the upright one.
#[derive(Clone, Copy)]
pub struct Symmetry {
    real: BoardShape,
    transposed: bool,
    flips_rows: bool,
    flips_columns: bool,
}

fn upright(shape: BoardShape) -> BoardShape {
    BoardShape { rows: shape.rows.max(shape.columns), columns: shape.rows.min(shape.columns) }
}

impl Symmetry {
    fn all(real: BoardShape) -> impl Iterator<Item = Symmetry> {
        let numbered = move |bits: u8| Symmetry {
            real,
            transposed: bits & 4 != 0,
            flips_rows: bits & 2 != 0,
            flips_columns: bits & 1 != 0,
        };
        (0..8).map(numbered).filter(move |symmetry| match symmetry.transposed {
            true => real.rows <= real.columns,
            false => real.rows >= real.columns,
        })
    }

    pub fn cell(self, cell: usize) -> usize {
        let shape = upright(self.real);
        let (row, column) = self.real.place(cell);
        let (row, column) = if self.transposed { (column, row) } else { (row, column) };
        let row = if self.flips_rows { shape.rows - 1 - row } else { row };
        let column = if self.flips_columns { shape.columns - 1 - column } else { column };
        row * shape.columns + column
    }

    pub fn cells(self, mask: u64) -> u64 {
        cells_of(mask).map(|cell| 1 << self.cell(cell)).sum()
    }

    pub fn direction(self, direction: Move) -> Move {
        let direction = Move::ALL[direction as usize ^ usize::from(self.transposed)];
        let flipped = if direction.is_vertical() { self.flips_rows } else { self.flips_columns };
        if flipped { direction.opposite() } else { direction }
    }
}

/// What a table is for: the homes of a group on an upright board, and the first cell of the
/// region where the hole ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pattern {
    pub shape: BoardShape,
    pub homes: u64,
    pub hole: usize,
}

impl Pattern {
    pub fn size(&self) -> usize {
        self.homes.count_ones() as usize
    }
}

/// A group on the real board, and how to see it in its table.
#[derive(Clone, Copy)]
pub struct Group {
    pub homes: u64,
    pub symmetry: Symmetry,
    pub pattern: Pattern,
}

impl Group {
    fn new(real: BoardShape, homes: u64, hole: usize) -> Group {
        let shape = upright(real);
        let grid = Grid::new(shape);
        let seen_through = |symmetry: Symmetry| {
            let (laid, hole) = (symmetry.cells(homes), symmetry.cell(hole));
            let region = grid.regions(laid).find(|region| region >> hole & 1 == 1);
            let hole = region.map_or(hole, |region| region.trailing_zeros() as usize);
            Group { homes, symmetry, pattern: Pattern { shape, homes: laid, hole } }
        };
        let groups = Symmetry::all(real).map(seen_through);
        groups
            .min_by_key(|group| (group.pattern.homes, group.pattern.hole))
            .expect("one way always fits")
    }
}

/// Cuts the cells into `count` compact groups of nearly equal size, by halving across the longer
/// side again and again.
fn bisect(shape: BoardShape, cells: &mut [usize], count: usize, groups: &mut Vec<u64>) {
    if count == 1 {
        groups.push(cells.iter().map(|cell| 1 << cell).sum());
        return;
    }
    let extent = |axis: fn((usize, usize)) -> usize| {
        let lines = cells.iter().fold(0u64, |lines, &cell| lines | 1 << axis(shape.place(cell)));
        lines.count_ones()
    };
    let by_rows = extent(|place| place.0) >= extent(|place| place.1);
    // A line that is cut gives its far end to the first part, away from the hole's corner.
    cells.sort_unstable_by_key(|&cell| match shape.place(cell) {
        (row, column) if by_rows => (row, shape.columns - column),
        (row, column) => (column, shape.rows - row),
    });
    let (first, second) = cells.split_at_mut(cells.len() * (count / 2) / count);
    bisect(shape, first, count / 2, groups);
    bisect(shape, second, count - count / 2, groups);
}

/// The groups on an upright board.
fn partition(shape: BoardShape, hole: usize, count: usize) -> Vec<u64> {
    let mut groups = Vec::new();
    if (shape.rows, shape.columns, count) == (5, 5, 4) {
        // No straight cut gives blocks of 2×3, but four of them wheel around the centre, which
        // then stands in for the hole.
        let (wide, tall) = (0b00111_00111, 0b00011_00011_00011);
        let fill =
            |block: u64| if block >> hole & 1 == 1 { block ^ 1 << hole | 1 << 12 } else { block };
        groups.extend([wide, tall << 3, tall << 10, wide << 17].map(fill));
    } else {
        let mut cells: Vec<usize> = (0..shape.cells()).filter(|&cell| cell != hole).collect();
        bisect(shape, &mut cells, count, &mut groups);
    }
    groups
}

/// About how many nodes a graph has, from the regions of a fixed sample of its sets.
fn estimate_nodes(shape: BoardShape, size: usize) -> usize {
    const SAMPLES: usize = 256;
    let grid = Grid::new(shape);
    let (mut state, mut regions) = (1u64, 0);
    for _ in 0..SAMPLES {
        let mut set = 0u64;
        while (set.count_ones() as usize) < size {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            set |= 1 << ((state >> 33) as usize % shape.cells());
        }
        regions += grid.regions(set).count();
    }
    (binomial(shape.cells(), size) as u64 * regions as u64 / SAMPLES as u64) as usize
}

/// The expected sizes of one table and of its graph.
pub struct Price {
    pub nodes: usize,
    pub table_bytes: usize,
    pub graph_bytes: usize,
}

impl Price {
    pub fn of(pattern: &Pattern) -> Price {
        let nodes = estimate_nodes(pattern.shape, pattern.size());
        let table_bytes = nodes.saturating_mul(factorial(pattern.size()).div_ceil(64) * 8);
        Price {
            nodes,
            table_bytes,
            graph_bytes: Graph::bytes(pattern.shape, pattern.size(), nodes),
        }
    }
}

/// One or two partitions of the tiles. The estimate is the larger of their sums.
pub struct TablePlan {
    pub views: Vec<Vec<Group>>,
    /// The distinct tables, largest first, so that the costliest is built beside no other.
    pub patterns: Vec<(Pattern, Price)>,
}

impl TablePlan {
    /// The numbers of groups that make sense on this board, from the weakest plan to the strongest.
    pub fn group_counts(shape: BoardShape) -> Vec<usize> {
        if shape.is_line() || shape.cells() > MOST_CELLS {
            return Vec::new();
        }
        let tiles = shape.cells() - 1;
        let sizes = (SMALLEST_GROUP..=LARGEST_GROUP)
            .filter(|&size| binomial(shape.cells(), size) < Edge::MOST_NODES / 16);
        let mut counts: Vec<usize> = sizes.map(|size| tiles.div_ceil(size)).collect();
        counts.dedup();
        counts
    }

    pub fn new(real: BoardShape, hole: usize, count: usize) -> TablePlan {
        let mut symmetries: Vec<Symmetry> = Symmetry::all(real).collect();
        symmetries.sort_by_key(|symmetry| symmetry.cell(hole));
        let split = |symmetry: Symmetry| {
            let real_cells = |mask: u64| {
                (0..real.cells())
                    .filter(|&cell| mask >> symmetry.cell(cell) & 1 == 1)
                    .map(|cell| 1 << cell)
                    .sum()
            };
            let mut groups: Vec<u64> = partition(upright(real), symmetry.cell(hole), count)
                .into_iter()
                .map(real_cells)
                .collect();
            groups.sort_unstable();
            groups
        };
        // The mirror image is free when it keeps the hole in place. On a square it is worth
        // having even when it does not, and a table for the hole's group has to be added.
        let main = symmetries[0];
        let mirrors = symmetries.iter().filter(|other| {
            other.cell(hole) == main.cell(hole) || other.transposed != main.transposed
        });
        let first = split(main);
        let second = mirrors.map(|&mirror| split(mirror)).find(|groups| *groups != first);
        let views: Vec<Vec<Group>> = std::iter::once(first)
            .chain(second)
            .map(|groups| groups.into_iter().map(|homes| Group::new(real, homes, hole)).collect())
            .collect();
        let mut patterns: Vec<Pattern> =
            views.iter().flatten().map(|group| group.pattern).collect();
        patterns.sort_unstable_by_key(|pattern| {
            (LARGEST_GROUP - pattern.size(), pattern.homes, pattern.hole)
        });
        patterns.dedup();
        TablePlan {
            views,
            patterns: patterns.into_iter().map(|pattern| (pattern, Price::of(&pattern))).collect(),
        }
    }

    /// The sizes of the groups, such as `7-8`.
    pub fn name(&self) -> String {
        let mut sizes: Vec<String> =
            self.views[0].iter().map(|group| group.pattern.size().to_string()).collect();
        sizes.sort_unstable();
        sizes.join("-")
    }
}

impl Pattern {
    pub fn cache_file(&self, folder: &Path) -> CacheFile {
        /// Raise this with any change to the numbering of nodes or orders.
        const VERSION: u64 = 1;
        let Pattern { shape: BoardShape { rows, columns }, homes, hole } = *self;
        CacheFile {
            path: folder.join(format!("tiles-v{VERSION}-{rows}x{columns}-{homes:x}-{hole}.table")),
            version: VERSION,
            identity: [rows as u64, columns as u64, homes, hole as u64],
        }
    }
}
