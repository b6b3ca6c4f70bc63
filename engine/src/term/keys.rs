//! Hashes of the ground arguments of a call, a clause or an answer. They are the same on the heap and off it.

use std::hash::{BuildHasher, Hash, Hasher};

use super::cell::{Space, Tagged};
use super::{Terms, Word};

/// A bit for each of the first 64 arguments.
pub type Positions = u64;

/// Only this many nodes of an argument count, also toward whether it is ground.
const NODES: u32 = 64;

pub fn each(mut positions: Positions) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (positions != 0).then(|| positions.trailing_zeros() as usize);
        positions &= positions.wrapping_sub(1);
        lowest
    })
}

pub fn ground_positions<S: Space>(
    cells: &(impl Terms<S> + ?Sized),
    arguments: &[Tagged<S>],
) -> Positions {
    let bits = (0..arguments.len().min(64)).map(|position| 1 << position);
    bits.filter(|&bit| hash(cells, arguments, bit).is_some()).sum()
}

/// `None` if one of those arguments is not ground. Terms that unify and both have a hash have the same.
pub fn hash<S: Space>(
    cells: &(impl Terms<S> + ?Sized),
    arguments: &[Tagged<S>],
    positions: Positions,
) -> Option<u64> {
    hash_noting(cells, arguments, positions, drop)
}

/// Also tells of each atom and functor on which the hash depends.
pub fn hash_noting<S: Space>(
    cells: &(impl Terms<S> + ?Sized),
    arguments: &[Tagged<S>],
    positions: Positions,
    mut note: impl FnMut(Word),
) -> Option<u64> {
    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
    for position in each(positions) {
        visit(cells, arguments[position], &mut { NODES }, &mut |term| match cells.as_box(term) {
            Some(words) => words.hash(&mut hasher),
            None => cells.key(term).into_iter().for_each(|key| {
                key.hash(&mut hasher);
                term.as_int().is_none().then(|| note(key));
            }),
        })?;
    }
    Some(hasher.finish())
}

/// Visits the first nodes of a term, and gives `None` at a variable.
fn visit<S: Space>(
    cells: &(impl Terms<S> + ?Sized),
    term: Tagged<S>,
    left: &mut u32,
    node: &mut impl FnMut(Tagged<S>),
) -> Option<()> {
    let term = Some(cells.resolve(term)).filter(|term| !term.is_var())?;
    node(term);
    *left -= 1;
    for &argument in cells.arguments(term) {
        if *left == 0 {
            break;
        }
        visit(cells, argument, left, node)?;
    }
    Some(())
}
