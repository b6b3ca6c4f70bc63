//! Running other goals in the middle of a clause: woken goals, cleanups, or just a collection.
//!
//! A clause that needs attention at a cut, a test or a builtin saves its live registers in a frame
//! and makes a call, which is where the machine can do anything.

use super::choice::Redo;
use crate::compile::instruction::FRAME_HEADER;
use crate::compile::{PredicateId, Slot};
use crate::machine::Machine;
use crate::machine::instructions::dispatch::Slow;
use crate::machine::raw::{self, Address};
use crate::term::{Atom, Cell, Result, Terms, known};

/// Puts back the registers of a shallow condition after a suspension in it, and fails again.
static RESTORE: Redo = Redo::new(|m| {
    // SAFETY: this choice point is the newest, and holds what `suspend_for` gave it.
    unsafe {
        m.pop_choice();
        let at = Address::from_cell(raw::cell(m.registers[1].bits() & !7));
        m.restore_registers(at, m.registers[0]);
    }
    Ok(false)
});

impl Machine {
    /// Whether a cut to `level` would leave a suspended condition without its registers.
    pub(super) fn is_suspended_above(&self, level: usize) -> bool {
        self.choices.iter().skip(level).any(|choice| choice.is(&RESTORE))
    }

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
    pub(in crate::machine) unsafe fn suspend(&mut self, at: Address) -> Address {
        let woken = self.take_woken();
        self.suspend_for(at, known::WAKE, woken)
    }

    /// Calls `system:Name(Argument)` in the middle of a clause, and then runs the instruction at
    /// `at`. A frame keeps the live registers and that address meanwhile.
    pub(in crate::machine) unsafe fn suspend_for(
        &mut self,
        at: Address,
        name: Atom,
        argument: Cell,
    ) -> Address {
        let (layout, position) = at.layout();
        let live = layout.live(position).filter(|&slot| slot >= 0);
        let live = live.map(|slot| self.registers[slot as usize]);
        let saved = self.heap.list(std::iter::once(Cell::count(self.cut_level)).chain(live));
        if layout.is_framed(position) {
            self.continuation = at;
        }
        if layout.shallow.iter().any(|condition| condition.contains(&position)) {
            // With the tag of an integer, the collector leaves the address alone.
            self.push_redo(
                &RESTORE,
                &[saved, raw::cell(at.to_cell().bits() | Cell::int(0).bits())],
            );
        }
        let Ok(()) = self.push_frame(Slow, FRAME_HEADER + 2);
        self.stack[self.frame - FRAME_HEADER - 1] = saved;
        self.stack[self.frame - FRAME_HEADER - 2] = at.to_cell();
        self.continuation = raw::resume();
        let id = self.load_system_call(name, &[argument]);
        self.call(id)
    }

    #[cold]
    pub(in crate::machine) unsafe fn resume(&mut self) -> Address {
        let (saved, at) =
            (self.stack[self.frame - FRAME_HEADER - 1], self.stack[self.frame - FRAME_HEADER - 2]);
        self.pop_frame();
        self.restore_registers(Address::from_cell(at), saved);
        Address::from_cell(at)
    }

    unsafe fn restore_registers(&mut self, at: Address, saved: Cell) {
        let (layout, position) = at.layout();
        // The cells go back unresolved, since backtracking may yet undo a binding of one.
        let pair = |list| <[Cell; 2]>::try_from(self.heap.arguments(list)).ok();
        let mut saved = std::iter::successors(pair(saved), |&[_, rest]| pair(rest));
        self.cut_level = saved.next().map_or(0, |[level, _]| level.int_value() as usize);
        for (slot, [cell, _]) in layout.live(position).filter(|&slot: &Slot| slot >= 0).zip(saved) {
            self.registers[slot as usize] = cell;
        }
    }
}
