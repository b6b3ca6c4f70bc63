//! States as the search with tables holds them, and a sample of them.
//!
//! A state is up to three rows of bytes: the position of each piece, the piece at each position,
//! and the code of each slot. A search keeps only the rows that its lookups and conditions read.

use super::model::PuzzleModel;
use super::pieces::{MOST_POSITIONS, PositionMap};
use crate::bits::all_ones;

/// A buffer of states ends with this many spare bytes, so that any row can be read as a map.
pub const PADDING: usize = MOST_POSITIONS;

#[derive(Clone, Copy)]
pub struct StateFormat {
    /// Where each row ends.
    positions: usize,
    pieces: usize,
    pub size: usize,
}

#[inline(always)]
fn map_at(bytes: &[u8], start: usize) -> &PositionMap {
    bytes[start..].first_chunk().expect("buffers of states are padded")
}

impl StateFormat {
    pub fn new(model: &PuzzleModel, has_inverse: bool, has_codes: bool) -> StateFormat {
        let positions = model.pieces.slots.len();
        let pieces = if has_inverse { 2 * positions } else { positions };
        StateFormat {
            positions,
            pieces,
            size: pieces + if has_codes { model.start.len() } else { 0 },
        }
    }

    pub fn complete(model: &PuzzleModel) -> StateFormat {
        StateFormat::new(model, true, true)
    }

    pub fn has_codes(self) -> bool {
        self.size > self.pieces
    }

    /// Of a state in a buffer, the positions by piece, or with `inverse` the pieces by position.
    #[inline(always)]
    pub fn map(self, states: &[u8], number: usize, inverse: bool) -> &PositionMap {
        map_at(states, number * self.size + if inverse { self.positions } else { 0 })
    }

    #[inline(always)]
    pub fn codes(self, states: &[u8], number: usize) -> &[u8] {
        &states[number * self.size..][self.pieces..self.size]
    }

    /// A buffer that holds the start.
    pub fn start(self, model: &PuzzleModel) -> Vec<u8> {
        let mut state = model.pieces.start.clone();
        state.resize(self.pieces, 0);
        for piece in 0..self.pieces - self.positions {
            state[self.positions + usize::from(model.pieces.start[piece])] = piece as u8;
        }
        state.extend(&model.start[..self.size - self.pieces]);
        state.resize(self.size + PADDING, 0);
        state
    }

    #[inline(always)]
    pub fn apply(
        self,
        model: &PuzzleModel,
        rule: usize,
        states: &[u8],
        number: usize,
        next: &mut [u8],
    ) {
        let by = &model.pieces.moves[rule];
        let (positions, rest) = next[..self.size].split_at_mut(self.positions);
        let (pieces, codes) = rest.split_at_mut(self.pieces - self.positions);
        for (new, &old) in positions.iter_mut().zip(self.map(states, number, false)) {
            *new = by.to[usize::from(old)];
        }
        let old_pieces = self.map(states, number, true);
        for (new, &from) in pieces.iter_mut().zip(&by.from) {
            *new = old_pieces[usize::from(from)];
        }
        if self.has_codes() {
            model.apply(rule, self.codes(states, number), codes);
        }
    }
}

/// A move made in a state of the complete format, and the codes that it leads to.
pub struct Sample {
    pub parent: Vec<u8>,
    pub rule: usize,
    pub codes: Vec<u8>,
}

/// Moves from a seeded random walk, which begins again at a dead end; and the mean number of
/// moves that were possible.
pub fn samples(model: &PuzzleModel, count: usize) -> (Vec<Sample>, f64) {
    const SPACING: usize = 4;
    let format = StateFormat::complete(model);
    let (mut state, mut next) = (format.start(model), format.start(model));
    let mut candidates = vec![0; model.filter.words];
    let (mut samples, mut choices, mut seed) = (Vec::new(), 0, 0u64);
    for step in 1..=count * SPACING {
        let codes = format.codes(&state, 0);
        model.filter.select(&model.rules, |slot| codes[slot], &mut candidates);
        let possible = all_ones(&candidates).count();
        choices += possible;
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        let Some(rule) = all_ones(&candidates).nth((seed >> 33) as usize % possible.max(1)) else {
            state = format.start(model);
            continue;
        };
        format.apply(model, rule, &state, 0, &mut next);
        if step % SPACING == 0 {
            let codes = format.codes(&next, 0).to_vec();
            samples.push(Sample { parent: state.clone(), rule, codes });
        }
        std::mem::swap(&mut state, &mut next);
    }
    (samples, choices as f64 / (count * SPACING) as f64)
}
