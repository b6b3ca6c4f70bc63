//! Global variables. During a query each one's value lives in a cell of the heap that survives
//! backtracking; between queries it is stored.

use super::Machine;
use crate::term::{Atom, AtomMarks, Cell, Heap, Map, Stored, Terms, known};

#[derive(Default)]
pub(super) struct Globals {
    /// Each is a structure whose argument is the value.
    loaded: Map<Atom, Cell>,
    stored: Map<Atom, Stored>,
    stored_bytes: usize,
}

/// The value of a variable that has none.
const UNSET: Cell = Cell::atom(known::UNSET);
/// The name under which variables that share much of their values are stored together, as a list of
/// names and values in turn. A copy of each could be far larger than the heap.
const TOGETHER: Atom = known::UNSET;

impl Globals {
    pub fn fork(&self) -> Globals {
        Globals { loaded: Map::default(), stored: self.stored.clone(), ..*self }
    }

    pub fn cells_mut(&mut self) -> impl Iterator<Item = &mut Cell> {
        self.loaded.values_mut()
    }

    /// Drops the variables whose only values backtracking has undone.
    pub fn forget_unset(&mut self, heap: &Heap) {
        self.loaded.retain(|_, holder| heap.arguments(*holder) != [UNSET]);
    }

    fn remove_stored(&mut self, name: Atom) {
        self.stored_bytes -= self.stored.remove(&name).map_or(0, |value| value.bytes());
    }

    pub fn bytes(&self) -> usize {
        self.stored_bytes + self.names_size()
    }

    pub fn names_size(&self) -> usize {
        64 * (self.loaded.len() + self.stored.len())
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.loaded.keys().chain(self.stored.keys()).for_each(|&name| marks.atom(name));
        self.stored.values().for_each(|value| marks.cells(value.words()));
    }
}

impl Machine {
    /// The structure whose argument is the variable's value.
    fn holder(&mut self, name: Atom) -> Cell {
        if let Some(&holder) = self.globals.loaded.get(&name) {
            return holder;
        }
        let value =
            self.globals.stored.get(&name).map_or(UNSET, |value| value.load(&mut self.heap));
        self.globals.remove_stored(name);
        let holder = self.heap.compound(known::UNSET, &[value]);
        self.freeze();
        self.globals.loaded.insert(name, holder);
        holder
    }

    pub fn global(&mut self, name: Atom) -> Option<Cell> {
        if !self.globals.loaded.contains_key(&name) && !self.globals.stored.contains_key(&name) {
            return None;
        }
        let holder = self.holder(name);
        Some(self.heap.arguments(holder)[0]).filter(|&value| value != UNSET)
    }

    pub fn global_names(&self) -> Vec<Atom> {
        self.globals
            .loaded
            .keys()
            .chain(self.globals.stored.keys())
            .copied()
            .filter(|name| !name.is_private())
            .collect()
    }

    /// Until backtracking undoes it.
    pub fn assign_global(&mut self, name: Atom, value: Cell) {
        let holder = self.holder(name);
        self.set_argument(holder, 0, value);
    }

    /// For good.
    pub fn link_global(&mut self, name: Atom, value: Cell) {
        let holder = self.holder(name);
        self.link_argument(holder, 0, value)
    }

    pub fn delete_global(&mut self, name: Atom) {
        self.globals.loaded.remove(&name);
        self.globals.remove_stored(name);
    }

    /// Replaces an argument of a resolved term for good, with a resolved value.
    pub fn link_argument(&mut self, term: Cell, index: usize, value: Cell) {
        let address = self.argument_address(term, index);
        if !value.is_immediate() {
            self.freeze();
        }
        // SAFETY: the place holds a term, and the new one survives backtracking.
        unsafe { self.heap.cells_mut()[address] = value };
    }

    pub(super) fn store_globals(&mut self) {
        let (mut room, heap) = (self.heap.len(), &mut self.heap);
        let values = self.globals.loaded.drain().map(|(name, at)| (name, heap.arguments(at)[0]));
        let values = Vec::from_iter(values.filter(|&(_, value)| value != UNSET));
        let copy = |&(name, value): &(Atom, Cell)| {
            let value = Stored::new(heap, value);
            room = room.checked_sub(value.words().len())?;
            Some((name, value))
        };
        let copies = values.iter().map(copy).collect::<Option<Vec<_>>>().unwrap_or_else(|| {
            let list = heap.list(values.iter().flat_map(|&(name, value)| [name.into(), value]));
            vec![(TOGETHER, Stored::new(heap, list))]
        });
        self.globals.stored_bytes += copies.iter().map(|copy| copy.1.bytes()).sum::<usize>();
        self.globals.stored.extend(copies);
    }

    /// For a new query.
    pub(super) fn load_globals_stored_together(&mut self) {
        let Some(list) = self.global(TOGETHER) else { return };
        self.delete_global(TOGETHER);
        for pair in self.heap.list_parts(list).0.chunks(2) {
            self.link_global(pair[0].as_atom().expect("a name"), pair[1]);
        }
    }
}
