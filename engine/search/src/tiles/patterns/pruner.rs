//! Recognises runs of moves that the first shortest solution cannot contain.
//!
//! A run is *needless* if an earlier run, shorter or first in move order, has the same effect
//! and keeps within the same rows and columns, so that it is possible wherever the other is.
//! Putting the earlier one in its place would give an earlier solution. The needless runs up to
//! some length are listed, and made into an automaton that reads a path one move at a time.

use std::collections::VecDeque;

use foldhash::HashMap;

use crate::host::{Claim, SearchHost, SearchResult};
use crate::tiles::board::{BoardShape, Move};

/// A run is a number in base four, behind a leading 1. So runs compare by length, then in move order.
type Run = u32;

/// Rows and columns are counted from this far above and to the left of the hole, in four bits.
/// A run that went further could not come back to close a loop, as needless ones must.
const MIDDLE: u8 = 8;

fn moves(run: Run) -> impl Iterator<Item = Move> {
    (0..run.ilog2() / 2).rev().map(move |place| Move::ALL[(run >> (2 * place)) as usize % 4])
}

/// What a run does on a board without edges.
struct Effect {
    /// For each cell, where its content came from, relative to itself.
    origins: [u8; 256],
    /// The same for equal effects.
    digest: u64,
    /// How far the hole goes in each direction.
    reach: [u8; 4],
}

impl Effect {
    fn of(run: Run) -> Option<Effect> {
        let mut effect = Effect { origins: [0; 256], digest: 0, reach: [0; 4] };
        let weight = |cell: u8, origin: u8| {
            (u64::from(cell) + 1)
                .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                .wrapping_pow(3)
                .wrapping_mul(origin.into())
        };
        let (mut row, mut column) = (MIDDLE, MIDDLE);
        for direction in moves(run) {
            let old = row << 4 | column;
            let (line, step) = match direction {
                Move::Up => (&mut row, -1),
                Move::Left => (&mut column, -1),
                Move::Down => (&mut row, 1),
                Move::Right => (&mut column, 1),
            };
            *line = line.checked_add_signed(step).filter(|&line| line < 16)?;
            let reach = &mut effect.reach[direction as usize];
            *reach = (*reach as i8).max((*line as i8 - MIDDLE as i8) * step) as u8;
            let new = row << 4 | column;
            let sources = [old, new].map(|cell| cell.wrapping_add(effect.origins[cell as usize]));
            for (cell, source) in [new, old].into_iter().zip(sources) {
                let origin = &mut effect.origins[cell as usize];
                effect.digest = effect.digest.wrapping_sub(weight(cell, *origin));
                *origin = source.wrapping_sub(cell);
                effect.digest = effect.digest.wrapping_add(weight(cell, *origin));
            }
        }
        Some(effect)
    }

    fn fits(&self, shape: BoardShape) -> bool {
        let [up, left, down, right] = self.reach.map(usize::from);
        up + down < shape.rows && left + right < shape.columns
    }

    fn can_replace(&self, other: &Effect) -> bool {
        self.reach.iter().zip(other.reach).all(|(&own, other)| own <= other)
            && self.origins == other.origins
    }
}

/// The needless runs that have no shorter one inside, among about `budget` runs.
fn needless_runs(
    shape: BoardShape,
    budget: usize,
    host: &mut dyn SearchHost,
) -> SearchResult<Vec<Run>> {
    let _claim = Claim::of(host, budget * 48)?;
    let mut first_with = HashMap::<u64, Run>::default();
    first_with.insert(0, 1);
    let (mut level, mut needless) = (vec![1], Vec::new());
    for length in 0..Run::BITS / 2 - 1 {
        if first_with.len() + 3 * level.len() > budget {
            break;
        }
        let mut longer = Vec::new();
        for (count, run) in level.iter().flat_map(|run| run * 4..run * 4 + 4).enumerate() {
            if count % 4096 == 0 {
                host.poll(&|| "listing needless moves".to_owned())?;
            }
            let marker = 1 << (2 * length);
            if level.binary_search(&(run & (marker - 1) | marker)).is_err() {
                continue;
            }
            let Some(effect) = Effect::of(run).filter(|effect| effect.fits(shape)) else {
                continue;
            };
            let first = *first_with.entry(effect.digest).or_insert(run);
            if first != run && Effect::of(first).is_some_and(|first| first.can_replace(&effect)) {
                needless.push(run);
            } else {
                longer.push(run);
            }
        }
        level = longer;
    }
    Ok(needless)
}

#[derive(Clone, Copy, Default)]
pub struct PrunerState {
    pub next: [u32; 4],
    /// A bit for each move that does not complete a needless run.
    pub allowed: u8,
}

/// State 0 is the start.
pub struct Pruner {
    pub states: Vec<PrunerState>,
}

impl Pruner {
    /// Only forbids undoing the last move, and so keeps every shortest solution.
    pub fn lenient() -> Pruner {
        Pruner::forbidding(
            &Move::ALL.map(|direction| 16 + 4 * direction as Run + direction.opposite() as Run),
        )
    }

    /// Keeps the first shortest solution. `budget` is how many runs to look at: at least 32.
    pub fn strict(
        shape: BoardShape,
        budget: usize,
        host: &mut dyn SearchHost,
    ) -> SearchResult<Pruner> {
        Ok(Pruner::forbidding(&needless_runs(shape, budget, host)?))
    }

    /// The automaton of Aho and Corasick: a state is the longest end of the path that begins a run.
    fn forbidding(runs: &[Run]) -> Pruner {
        let fresh = PrunerState { next: [0; 4], allowed: 0b1111 };
        let mut states = vec![fresh];
        for &run in runs {
            let mut state = 0;
            for direction in moves(run / 4) {
                if states[state].next[direction as usize] == 0 {
                    states[state].next[direction as usize] = states.len() as u32;
                    states.push(fresh);
                }
                state = states[state].next[direction as usize] as usize;
            }
            states[state].allowed &= !(1 << (run % 4));
        }
        // Each state comes with the state of its longest proper end, which is already complete.
        let mut queue: VecDeque<(u32, u32)> =
            states[0].next.iter().filter(|&&next| next != 0).map(|&next| (next, 0)).collect();
        while let Some((state, shorter)) = queue.pop_front() {
            let shorter = states[shorter as usize];
            let state = &mut states[state as usize];
            state.allowed &= shorter.allowed;
            for (next, fallback) in state.next.iter_mut().zip(shorter.next) {
                match *next {
                    0 => *next = fallback,
                    child => queue.push_back((child, fallback)),
                }
            }
        }
        Pruner { states }
    }
}
