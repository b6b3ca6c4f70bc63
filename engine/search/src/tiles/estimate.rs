//! Lower bounds that need no tables, kept up to date move by move.
//!
//! No estimate counts the hole or exceeds the true distance, and each is zero only at the goal.

use std::sync::Arc;

use super::board::{Move, TilePosition};

/// The hole moves in `direction`, so the tile whose home is `home` slides `from` a cell `to` another.
#[derive(Clone, Copy)]
pub struct Slide {
    pub direction: Move,
    pub home: usize,
    pub from: usize,
    pub to: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Formula {
    Misplaced,
    Taxicab,
    LinearConflict,
}

impl Formula {
    pub fn estimate(self, position: &TilePosition) -> u32 {
        Estimator::new(self, position).total
    }
}

/// A [`Formula`] that follows the board as it changes.
#[derive(Clone)]
pub struct Estimator {
    formula: Formula,
    /// The row and the column of each cell. Index 0 or 1 into a place is called an axis.
    places: Arc<[[u32; 2]]>,
    columns: usize,
    rows: usize,
    goal_hole: u32,
    pub total: u32,
}

impl Estimator {
    pub fn new(formula: Formula, position: &TilePosition) -> Estimator {
        let shape = position.shape;
        let places = (0..shape.cells()).map(|cell| shape.place(cell));
        let mut estimator = Estimator {
            formula,
            places: places.map(|(row, column)| [row as u32, column as u32]).collect(),
            columns: shape.columns,
            rows: shape.rows,
            goal_hole: 0,
            total: 0,
        };
        estimator.reset(position);
        estimator
    }

    /// Starts again from another position of the same shape.
    pub fn reset(&mut self, position: &TilePosition) {
        self.goal_hole = position.goal_hole() as u32;
        self.total = position.tiles().map(|(cell, home)| self.distance(cell, home)).sum();
        if self.formula == Formula::LinearConflict {
            for (axis, lines) in [self.rows, self.columns].into_iter().enumerate() {
                for line in 0..lines as u32 {
                    self.total += self.detours(axis, line, |cell| position.homes[cell]);
                }
            }
        }
    }

    #[inline]
    fn distance(&self, cell: usize, home: usize) -> u32 {
        if self.formula == Formula::Misplaced {
            return u32::from(cell != home);
        }
        let (cell, home) = (self.places[cell], self.places[home]);
        cell[0].abs_diff(home[0]) + cell[1].abs_diff(home[1])
    }

    /// The extra moves that a row or column needs. Of the tiles that belong in it, only a rising
    /// sequence can stay; each other one must step out and back.
    #[inline]
    fn detours(&self, axis: usize, line: u32, home_at: impl Fn(usize) -> u32) -> u32 {
        let (first, stride, length) = match axis {
            0 => (line as usize * self.columns, 1, self.columns),
            _ => (line as usize, self.columns, self.rows),
        };
        let natives = (0..length).filter_map(|index| {
            let home = home_at(first + index * stride);
            let place = self.places[home as usize];
            (place[axis] == line && home != self.goal_hole).then_some(place[axis ^ 1])
        });
        // Patience sorting: a tile that lands on a pile, not beside them all, is one too many.
        let mut surplus = 0;
        if length <= 64 {
            let mut tops = 0u64;
            for rank in natives {
                let higher = tops >> rank << rank;
                surplus += u32::from(higher != 0);
                tops = tops ^ (higher & higher.wrapping_neg()) | 1 << rank;
            }
        } else {
            let mut tops = Vec::new();
            for rank in natives {
                let pile = tops.partition_point(|&top| top < rank);
                match tops.get_mut(pile) {
                    Some(top) => (*top, surplus) = (rank, surplus + 1),
                    None => tops.push(rank),
                }
            }
        }
        2 * surplus
    }

    /// The estimate after a slide that has not been made in `homes`.
    #[inline]
    pub fn preview(&self, homes: &[u32], slide: Slide) -> u32 {
        let Slide { direction, home, from, to } = slide;
        let mut total = self.total + self.distance(to, home) - self.distance(from, home);
        if self.formula == Formula::LinearConflict {
            // Only the tile's own line can change, and only as the tile enters or leaves it.
            let axis = usize::from(!direction.is_vertical());
            let line = self.places[home][axis];
            if self.places[from][axis] == line || self.places[to][axis] == line {
                let after = |cell| {
                    homes[if cell == from {
                        to
                    } else if cell == to {
                        from
                    } else {
                        cell
                    }]
                };
                total = total + self.detours(axis, line, after)
                    - self.detours(axis, line, |cell| homes[cell]);
            }
        }
        total
    }
}
