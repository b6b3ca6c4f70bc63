//! Running other goals in the middle of a clause: woken goals, cleanups, or just a collection.
//!
//! A clause that needs attention at a cut, a test or a builtin saves its live registers in a frame
//! and makes a call, which is where the machine can do anything.

use crate::compile::instruction::FRAME_HEADER;
use crate::compile::{PredicateId, Slot};
use crate::machine::instructions::dispatch::Thorough;
use crate::machine::raw::{self, Address};
use crate::machine::{Machine, Redo};
use crate::term::{Atom, Cell, Result, Terms, known};

/// Puts back the registers of a shallow condition after a suspension in it, and fails again.
static RESTORE: Redo = Redo::new(|machine| {
    machine.pop_choice();
    let (at, saved) = (Address::from_cell(Cell(machine.register(1).0 & !7)), machine.register(0));
    machine.restore_registers(at, saved);
    Ok(false)
});

impl Machine {
    /// A list of the attributes and values of the woken variables, by turns.
    fn take_woken(&mut self) -> Cell {
        self.heap.list(self.woken.drain(..))
    }

    /// Runs the woken goals, and then the call that was about to start.
    #[cold]
    pub(in crate::machine) fn wake_before(&mut self, id: PredicateId) -> Result<bool> {
        let (module, functor) = (self.program[id].module, self.program[id].functor);
        let goal = self.heap.compound(functor.name(), &self.registers[..functor.arity()]);
        let woken = self.take_woken();
        self.jump_to_system(known::WAKE, &[woken, module.into(), goal])
    }

    #[cold]
    pub(in crate::machine) fn suspend(&mut self, at: Address) -> Address {
        let woken = self.take_woken();
        self.suspend_for(at, known::WAKE, woken)
    }

    /// Calls `system:Name(Argument)` in the middle of a clause, and then runs the instruction at
    /// `at`. A frame keeps the live registers and that address meanwhile.
    pub(in crate::machine) fn suspend_for(
        &mut self,
        at: Address,
        name: Atom,
        argument: Cell,
    ) -> Address {
        let (layout, position) = at.layout();
        self.scratch.clear();
        self.scratch.push(Cell::count(self.cut_level));
        self.scratch.extend(
            layout
                .live(position)
                .filter(|&slot| slot >= 0)
                .map(|slot| self.registers[slot as usize]),
        );
        let saved = self.heap.compound(known::WAKE, &self.scratch);
        if layout.is_framed(position) {
            self.continuation = at;
        }
        if layout.shallow.iter().any(|condition| condition.contains(&position)) {
            // With the tag of an integer, the collector leaves the address alone.
            self.push_redo(&RESTORE, &[saved, Cell(at.to_cell().0 | Cell::int(0).0)]);
        }
        let Ok(()) = self.push_frame(Thorough, FRAME_HEADER + 2);
        self.stack[self.frame - FRAME_HEADER - 1] = saved;
        self.stack[self.frame - FRAME_HEADER - 2] = at.to_cell();
        self.continuation = raw::resume();
        let id = self.load_system_call(name, &[argument]);
        self.call(id)
    }

    #[cold]
    pub(in crate::machine) fn resume(&mut self) -> Address {
        let (saved, at) =
            (self.stack[self.frame - FRAME_HEADER - 1], self.stack[self.frame - FRAME_HEADER - 2]);
        self.pop_frame();
        self.restore_registers(Address::from_cell(at), saved);
        Address::from_cell(at)
    }

    fn restore_registers(&mut self, at: Address, saved: Cell) {
        let (layout, position) = at.layout();
        let saved = self.heap.arguments(saved);
        self.cut_level = saved[0].int_value() as usize;
        for (slot, &cell) in layout.live(position).filter(|&slot: &Slot| slot >= 0).zip(&saved[1..])
        {
            self.registers[slot as usize] = cell;
        }
    }
}
