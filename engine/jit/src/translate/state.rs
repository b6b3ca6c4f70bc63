//! Where native code keeps the machine's state, and how it takes it over and hands it back.

use super::Translator;
use super::facts::Fact;
use crate::abi::{Helper, choice, tag};
use crate::micro::Alu::*;
use crate::micro::Relation::*;
use crate::micro::*;
use crate::procedure::{Op, Part, Slot, Source};

/// The heap boundary, in bytes.
pub const BOUNDARY: Memory = LOCALS.at(0);
/// Points to the newest choice point.
pub const CHOICE: Memory = LOCALS.at(8);
/// The heap alarm, less [`SLACK`], in bytes.
const LIMIT: Memory = LOCALS.at(16);
const KEPT_TERM: Memory = LOCALS.at(24);
const FIRST_TEMPORARY: i32 = 4;
const FIRST_SAVED: i32 = FIRST_TEMPORARY + 2;

/// How many cells one check of the heap makes room for in specialised code.
const SLACK: usize = 64;

/// A cell in a register, where links can be followed.
#[derive(Clone, Copy)]
pub struct Held {
    pub reg: Reg,
    pub fact: Fact,
    /// The slot that stays equal to the register, if one does.
    slot: Option<Slot>,
}

impl Held {
    pub fn unknown(reg: Reg) -> Held {
        Held { reg, fact: Fact::NOTHING, slot: None }
    }
}

pub fn field(offset: i32) -> Memory {
    MACHINE.at(offset)
}

/// The cell `index` places after the one that a pointer with this tag points to.
pub fn behind(pointer: Reg, tag: u8, index: usize) -> Memory {
    HEAP.bytes(pointer, 8 * index as i32 - i32::from(tag))
}

impl Translator<'_> {
    pub(super) fn enter(&mut self) {
        let (abi, start) = (self.abi, self.label());
        self.listing.entry(start);
        self.emit(Micro::Prologue);
        self.copy(HEAP, field(abi.heap.start));
        self.copy(TOP, field(abi.heap.length));
        self.alu(ShiftLeft, TOP, 3);
        self.copy(STACK, field(abi.stack.start));
        self.copy(FRAME, field(abi.frame));
        self.copy(LEFT, field(abi.heap_boundary));
        self.alu(ShiftLeft, LEFT, 3);
        self.copy(BOUNDARY, LEFT);
        self.copy(LEFT, field(abi.heap_alarm));
        self.alu(Subtract, LEFT, SLACK as i64);
        self.alu(ShiftLeft, LEFT, 3);
        self.copy(LIMIT, LEFT);
        self.copy(LEFT, field(abi.choices.length));
        self.point_to_choice();
        self.load_arguments();
        self.emit(Micro::JumpTo(TERM));
    }

    /// Notes the newest choice point, given their number in `LEFT`, where the pointer also goes.
    pub(super) fn point_to_choice(&mut self) {
        self.alu(Multiply, LEFT, i64::from(choice::SIZE));
        self.alu(Add, LEFT, field(self.abi.choices.start));
        self.alu(Subtract, LEFT, i64::from(choice::SIZE));
        self.copy(CHOICE, LEFT);
    }

    fn load_arguments(&mut self) {
        for (number, reg) in (0..).zip(ARGUMENTS) {
            self.copy(reg, field(self.abi.registers + 8 * number));
        }
    }

    fn store_state(&mut self) {
        for (number, reg) in (0..).zip(ARGUMENTS) {
            self.copy(field(self.abi.registers + 8 * number), reg);
        }
        self.store_cells(field(self.abi.heap.length), TOP);
        self.store_cells(field(self.abi.heap_boundary), BOUNDARY);
    }

    /// Stores a number of bytes as one of cells.
    pub(super) fn store_cells(&mut self, to: Memory, bytes: impl Into<Operand>) {
        self.copy(SCRATCH, bytes);
        self.alu(ShiftRight, SCRATCH, 3);
        self.copy(to, SCRATCH);
    }

    pub(super) fn shared_exits(&mut self) {
        self.listing.entry(self.backtrack);
        self.copy(LEFT, CHOICE);
        self.copy(LEFT, LEFT.at(choice::ALTERNATIVE));
        self.go_to_instruction(LEFT, self.leave_failing);
        self.place(self.leave_failing);
        self.copy(TERM, self.abi.backtrack as i64);
        self.place(self.exit);
        self.store_state();
        self.copy(field(self.abi.frame), FRAME);
        self.emit(Micro::Epilogue);
    }

    /// Jumps to the native code of the instruction whose address is in a register, if it has any.
    pub(super) fn go_to_instruction(&mut self, address: Reg, otherwise: Label) {
        self.copy(RIGHT, address.at(self.abi.native));
        self.branch(RIGHT, NotGreater, 0, otherwise);
        self.emit(Micro::JumpTo(RIGHT));
    }

    /// Calls a helper, and jumps by its outcome. `right` may not be `LEFT`.
    pub(super) fn ask(&mut self, helper: Helper, left: Reg, right: Reg, outcomes: &[Label]) {
        self.copy(LEFT, left);
        self.copy(RIGHT, right);
        self.copy(KEPT_TERM, TERM);
        self.store_state();
        self.emit(Micro::Call(helper as usize));
        self.load_arguments();
        self.copy(TERM, KEPT_TERM);
        self.copy(HEAP, field(self.abi.heap.start));
        for (number, &outcome) in (0..).zip(outcomes) {
            self.branch(LEFT, Equal, number, outcome);
        }
        self.jump(self.leave);
    }

    /// Makes sure that `cells` more fit on the heap.
    pub(super) fn reserve(&mut self, cells: usize) {
        if cells <= self.room {
            return;
        }
        if self.is_general || cells > SLACK {
            self.address_of(SCRATCH, TOP.at(8 * (cells as i32 - SLACK as i32)));
            self.branch(SCRATCH, Greater, LIMIT, self.leave);
            self.room = cells;
        } else {
            self.branch(TOP, Greater, LIMIT, self.slow);
            self.room = SLACK;
        }
    }

    pub(super) fn operand(&self, source: Source) -> Operand {
        match source {
            Source::Constant(cell) => Operand::Constant(cell as i64),
            Source::Slot(slot) => self.place_of(slot),
        }
    }

    pub(super) fn place_of(&self, slot: Slot) -> Operand {
        match slot {
            Slot::Register(number) => match ARGUMENTS.get(usize::from(number)) {
                Some(&reg) => reg.into(),
                None => field(self.abi.registers + 8 * i32::from(number)).into(),
            },
            Slot::Frame(place) => STACK.word(FRAME, place.into()).into(),
            Slot::Temporary(number) => LOCALS.at(8 * (FIRST_TEMPORARY + i32::from(number))).into(),
        }
    }

    pub(super) fn set(&mut self, slot: Slot, value: impl Into<Operand>, fact: Fact) {
        self.copy(self.place_of(slot), value);
        self.facts.set(slot, fact);
    }

    /// The register in which to make a slot's new value.
    pub(super) fn register_for(&self, slot: Slot) -> Reg {
        match self.place_of(slot) {
            Operand::Reg(reg) => reg,
            _ => LEFT,
        }
    }

    /// Takes a slot in hand: in its own register if it may, and else in `spare`.
    pub(super) fn hold(&mut self, slot: Slot, spare: Reg) -> Held {
        let fact = self.facts.of(Source::Slot(slot));
        // Backtracking may undo a binding, and restores neither the frame nor unsaved registers.
        let may_change = match slot {
            Slot::Register(_) => !self.procedure.steps[self.step].is_shallow,
            Slot::Frame(_) => false,
            Slot::Temporary(_) => true,
        };
        let stays_equal = may_change || fact.is_bound();
        let reg = match self.place_of(slot) {
            Operand::Reg(reg) if stays_equal => reg,
            place => {
                self.copy(spare, place);
                spare
            }
        };
        Held { reg, fact, slot: stays_equal.then_some(slot) }
    }

    /// Notes more about a term.
    pub(super) fn learn(&mut self, held: &mut Held, fact: Fact) {
        held.fact = Fact { tags: held.fact.tags & fact.tags, key: fact.key.or(held.fact.key) };
        if let Some(slot) = held.slot {
            self.facts.set(slot, held.fact);
        }
    }

    /// Follows one link of a variable, and jumps to `again` unless it is unbound.
    pub(super) fn follow_link(&mut self, held: Held, is_plain: bool, again: Label) {
        self.copy(SCRATCH, held.reg);
        if !is_plain {
            self.alu(And, held.reg, -8);
        }
        self.copy(held.reg, behind(held.reg, tag::VARIABLE, 0));
        if let Some(slot) = held.slot {
            self.copy(self.place_of(slot), held.reg);
        }
        self.branch(held.reg, Unequal, SCRATCH, again);
    }

    /// Follows links, and jumps if they end in a bound term. For where a variable is likely.
    pub(super) fn if_bound(&mut self, held: Held, bound: Label) {
        if held.fact.is_bound() {
            return self.jump(bound);
        }
        let again = self.here();
        self.if_bits(held.reg, tag::BOUND, bound);
        self.follow_link(held, false, again);
    }

    /// Follows links, and jumps if they end in a variable. For where that is unlikely.
    pub(super) fn unless_bound(&mut self, held: Held, unbound: Label) {
        if !held.fact.is_bound() {
            let (again, link) = (self.here(), self.label());
            self.unless_bits(held.reg, tag::BOUND, link);
            self.cold(link, |t| {
                t.follow_link(held, false, again);
                t.jump(unbound);
            });
        }
    }

    /// Follows links to whatever they end in.
    pub(super) fn resolve(&mut self, held: Held) {
        let done = self.label();
        self.unless_bound(held, done);
        self.place(done);
    }

    /// Follows links, and jumps unless they end in a term with this tag.
    pub(super) fn expect(&mut self, held: &mut Held, tag: u8, otherwise: Label) {
        if held.fact.excludes(tag) {
            self.jump(otherwise);
        } else if held.fact.is_bound() && !held.fact.is(tag) {
            self.unless_tag(held.reg, tag, otherwise);
        } else if !held.fact.is_bound() {
            let (again, other) = (self.here(), self.label());
            self.unless_tag(held.reg, tag, other);
            self.cold(other, |t| {
                t.if_bits(held.reg, tag::BOUND, otherwise);
                t.follow_link(*held, false, again);
                t.jump(otherwise);
            });
        }
        self.learn(held, Fact::tag(tag));
    }

    /// Keeps each input that matching overwrites while the step may yet have to start again.
    /// `None` if they are too many.
    pub(super) fn save_inputs(&mut self, ops: &[Op]) -> Option<Vec<Slot>> {
        let (mut inputs, mut overwritten, mut saved) = (Vec::new(), Vec::new(), Vec::new());
        for op in ops {
            let Op::Get { from, parts, .. } = op else { continue };
            for part in [Part::Value(Source::Slot(*from))].iter().chain(parts) {
                match *part {
                    Part::First(slot @ Slot::Register(_)) if inputs.contains(&slot) => {
                        inputs.retain(|&input| input != slot);
                        overwritten.push(slot);
                    }
                    Part::Value(source) => {
                        saved.append(&mut overwritten);
                        match source {
                            Source::Slot(slot) if !saved.contains(&slot) => inputs.push(slot),
                            _ => {}
                        }
                    }
                    _ => {}
                }
            }
        }
        if saved.len() > (LOCAL_WORDS - FIRST_SAVED) as usize {
            return None;
        }
        for (number, &slot) in (FIRST_SAVED..).zip(&saved) {
            self.copy(LOCALS.at(8 * number), self.place_of(slot));
        }
        Some(saved)
    }

    pub(super) fn restore_inputs(&mut self, saved: &[Slot]) {
        for (number, &slot) in (FIRST_SAVED..).zip(saved) {
            self.copy(self.place_of(slot), LOCALS.at(8 * number));
        }
    }
}
