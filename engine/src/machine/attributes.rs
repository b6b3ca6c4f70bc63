//! A variable's attributes are a chain `att(Module, Value, Rest)` that ends in `[]`. Binding the
//! variable calls `Module:attr_unify_hook(Value, Other)` for each.

use super::Machine;
use crate::term::{Cell, Tag, Terms, known};

impl Machine {
    /// The `att/3` terms of a variable. The count ends a chain that a program made cyclic.
    #[inline]
    pub fn attribute_chain(&self, variable: Cell) -> impl Iterator<Item = (Cell, [Cell; 3])> {
        let link =
            |term: Cell| self.heap.matching(term, known::ATTRIBUTE).map(|parts| (term, parts));
        std::iter::successors(link(self.attributes(variable)), move |(_, [_, _, rest])| link(*rest))
            .take(self.heap.len())
    }

    /// The attribute of a module, if the variable has it.
    #[inline]
    pub fn attribute(&self, variable: Cell, module: Cell) -> Option<Cell> {
        self.attribute_chain(variable)
            .find(|(_, parts)| parts[0] == module)
            .map(|(_, parts)| parts[1])
    }

    /// `variable` is resolved and unbound.
    pub fn put_attribute(&mut self, variable: Cell, module: Cell, value: Cell) {
        let is_place = |(_, parts): &(Cell, [Cell; 3])| parts[0] == module || parts[2] == Cell::NIL;
        let place = self.attribute_chain(variable).find(is_place);
        if let Some((link, _)) = place.filter(|(_, parts)| parts[0] == module) {
            return self.set_argument(link, 1, value);
        }
        let new = self.heap.compound(known::ATTRIBUTE, &[module, value, Cell::NIL]);
        match place {
            Some((last, _)) => self.set_argument(last, 2, new),
            None => self.put_attributes(variable, new),
        }
    }

    /// Also adds the variable to the global `'$residue'(Most, Room, Variables)`, if there is one. When
    /// there is no more room, the variables that were bound meanwhile go, and all but the oldest `Most`.
    pub fn put_attributes(&mut self, variable: Cell, attributes: Cell) {
        self.set_attributes(variable, attributes);
        let record =
            self.global(known::RESIDUE).and_then(|term| self.heap.matching(term, known::RESIDUE));
        let Some([most, room, mut list]) = record else { return };
        let mut room = room.int_value() as usize;
        if room == 0 {
            let mut kept = self.heap.list_parts(list).0;
            kept.retain(|term| term.is(Tag::Attributed));
            kept.drain(..kept.len().saturating_sub(most.as_count().unwrap_or(0)));
            (room, list) = (kept.len() + 4, self.heap.list(kept));
        }
        let parts = [most, Cell::count(room - 1), self.heap.cons(variable, list)];
        let record = self.heap.compound(known::RESIDUE, &parts);
        self.assign_global(known::RESIDUE, record);
    }

    /// For a solver that has itself done what the hook of a resolved, unbound variable would do.
    #[inline]
    pub fn bind_without_waking(&mut self, variable: Cell, value: Cell) {
        assert!(variable.is_var() && value.is_atomic());
        // SAFETY: the place holds a term, and so may hold another.
        unsafe { self.assign(variable.address(), value) }
    }
}
