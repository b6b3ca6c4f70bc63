//! One depth-first pass of IDA*, in move order, that can be paused and resumed.
//!
//! The walker here serves the formulas, on boards of any size: it changes one board in place,
//! and keeps its own stack. The pattern tables have a walker of their own.

use std::sync::Arc;

use super::board::{Move, TilePosition};
use super::estimate::{Estimator, Slide};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Halt {
    /// At the goal or at the depth to stop at; [`Walk::path`] says how.
    Arrived,
    Exhausted,
    OutOfFuel,
}

pub trait Walk: Send + Sync {
    /// The estimate at the start.
    fn estimate(&self) -> u32;
    /// Begins a pass over the paths that extend `prefix` and may solve the board in `bound`
    /// moves. Paths are not followed beyond `stop_depth`, which must exceed the prefix's length.
    fn begin(&mut self, prefix: &[Move], bound: u32, stop_depth: u32);
    /// Goes on, taking one from `fuel` for each node expanded.
    fn run(&mut self, fuel: &mut u64) -> Halt;
    fn path(&self) -> Vec<Move>;
    fn fork(&self) -> Box<dyn Walk>;
    /// The memory of one walker in a pass under `bound`.
    fn bytes(&self, bound: u32) -> usize;
}

#[derive(Clone, Copy, Default)]
struct Child {
    /// The estimate at the child, or at its parent while the child is entered.
    estimate: u32,
    direction: Move,
}

/// A node of the current path, with the children that are within the bound.
#[derive(Clone, Copy, Default)]
struct PathFrame {
    children: [Child; 4],
    count: u8,
    /// How many children have been entered.
    entered: u8,
}

#[derive(Clone)]
pub struct Walker {
    estimator: Estimator,
    start_estimate: u32,
    homes: Vec<u32>,
    hole: usize,
    /// For each cell, a bit for each direction that stays on the board.
    exits: Arc<[u8]>,
    /// What each direction adds to a cell number, wrapping.
    offsets: [usize; 4],
    frames: Vec<PathFrame>,
    depth: usize,
    floor: usize,
    stop_depth: usize,
    bound: u32,
    /// Whether the node at `depth` has its frame filled in.
    expanded: bool,
}

impl Walker {
    pub fn boxed(position: &TilePosition, estimator: Estimator) -> Box<dyn Walk> {
        let shape = position.shape;
        Box::new(Walker {
            start_estimate: estimator.total,
            estimator,
            homes: position.homes.clone(),
            hole: position.hole,
            exits: (0..shape.cells()).map(|cell| shape.exits(cell)).collect(),
            offsets: shape.offsets(),
            frames: Vec::new(),
            depth: 0,
            floor: 0,
            stop_depth: 0,
            bound: 0,
            expanded: false,
        })
    }

    fn last_move(&self, depth: usize) -> Move {
        let frame = &self.frames[depth];
        frame.children[(frame.entered as usize - 1) & 3].direction
    }

    /// Fills in the frame of the current node, from the directions in `allowed`.
    #[inline(always)]
    fn expand(&mut self, allowed: u8) {
        let frame = &mut self.frames[self.depth];
        let slack = self.bound - self.depth as u32;
        let mut directions = allowed & self.exits[self.hole];
        let mut count = 0;
        while directions != 0 {
            let direction = Move::ALL[directions.trailing_zeros() as usize & 3];
            directions &= directions - 1;
            let from = self.hole.wrapping_add(self.offsets[direction as usize]);
            let slide = Slide { direction, home: self.homes[from] as usize, from, to: self.hole };
            let estimate = self.estimator.preview(&self.homes, slide);
            frame.children[count & 3] = Child { estimate, direction };
            count += usize::from(estimate < slack);
        }
        (frame.count, frame.entered) = (count as u8, 0);
    }

    #[inline(always)]
    fn move_hole(&mut self, direction: Move) {
        let next = self.hole.wrapping_add(self.offsets[direction as usize]);
        self.homes.swap(self.hole, next);
        self.hole = next;
    }

    #[inline(always)]
    fn enter(&mut self) -> Move {
        let frame = &mut self.frames[self.depth];
        let child = &mut frame.children[frame.entered as usize & 3];
        frame.entered += 1;
        std::mem::swap(&mut self.estimator.total, &mut child.estimate);
        let direction = child.direction;
        self.move_hole(direction);
        self.depth += 1;
        direction
    }

    #[inline(always)]
    fn leave(&mut self) {
        self.depth -= 1;
        let frame = &mut self.frames[self.depth];
        let child = &mut frame.children[(frame.entered as usize - 1) & 3];
        std::mem::swap(&mut self.estimator.total, &mut child.estimate);
        let direction = child.direction;
        self.move_hole(direction.opposite());
    }
}

impl Walk for Walker {
    fn estimate(&self) -> u32 {
        self.start_estimate
    }

    fn begin(&mut self, prefix: &[Move], bound: u32, stop_depth: u32) {
        while self.depth > 0 {
            self.leave();
        }
        self.frames.resize(bound as usize + 1, PathFrame::default());
        self.bound = bound;
        for &direction in prefix {
            self.expand(1 << direction as u8);
            self.enter();
        }
        (self.floor, self.stop_depth, self.expanded) = (prefix.len(), stop_depth as usize, false);
    }

    fn run(&mut self, fuel: &mut u64) -> Halt {
        let onward = |last: Move| !(1 << last.opposite() as u8);
        if !std::mem::replace(&mut self.expanded, true) {
            let allowed =
                self.depth.checked_sub(1).map_or(!0, |above| onward(self.last_move(above)));
            *fuel = fuel.saturating_sub(1);
            self.expand(allowed);
        }
        while *fuel > 0 {
            while self.frames[self.depth].entered == self.frames[self.depth].count {
                if self.depth == self.floor {
                    return Halt::Exhausted;
                }
                self.leave();
            }
            let direction = self.enter();
            if self.estimator.total == 0 || self.depth == self.stop_depth {
                self.expand(0);
                return Halt::Arrived;
            }
            *fuel -= 1;
            self.expand(onward(direction));
        }
        Halt::OutOfFuel
    }

    fn path(&self) -> Vec<Move> {
        (0..self.depth).map(|depth| self.last_move(depth)).collect()
    }

    fn fork(&self) -> Box<dyn Walk> {
        Box::new(self.clone())
    }

    fn bytes(&self, bound: u32) -> usize {
        (bound as usize + 1) * size_of::<PathFrame>() + self.homes.len() * 4
    }
}
