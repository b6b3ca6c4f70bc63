//! A dict is the term `'$dict'(Tag, Value, Key, Value, Key...)`, with its keys in rising order, so
//! two dicts unify when their keys are the same. A key is an atom or a small integer.

use super::{Atoms, Cell, Heap, Terms, known};

/// The tag of a dict, and the value and key of each pair.
pub fn parts(heap: &Heap, term: Cell) -> Option<(Cell, &[[Cell; 2]])> {
    let (_, arguments) = heap.callable(term).filter(|(f, _)| f.name() == known::DICT)?;
    let (tag, rest) = arguments.split_first()?;
    let (pairs, odd) = rest.as_chunks();
    odd.is_empty().then(|| (heap.resolve(*tag), pairs))
}

/// What a resolved key is sorted by, which gives the standard order.
pub fn rank(atoms: &Atoms, key: Cell) -> (Option<&str>, Option<i64>) {
    (key.as_atom().map(|name| atoms.text(name)), key.as_int())
}

/// Makes a dict of resolved keys and values, by turns. The error is a key that is there twice.
pub fn build(heap: &mut Heap, atoms: &Atoms, tag: Cell, items: &[Cell]) -> Result<Cell, Cell> {
    let mut pairs = items.as_chunks::<2>().0.to_vec();
    pairs.sort_unstable_by_key(|&[key, _]| rank(atoms, key));
    if let Some(both) = pairs.windows(2).find(|both| both[0][0] == both[1][0]) {
        return Err(both[0][0]);
    }
    let arguments = pairs.into_iter().flat_map(|[key, value]| [value, key]);
    Ok(heap.compound(known::DICT, &Vec::from_iter([tag].into_iter().chain(arguments))))
}
