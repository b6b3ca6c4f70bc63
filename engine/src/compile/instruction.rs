//! The instruction set. Every instruction takes 16 bytes.
//!
//! A `target` counts instructions from the one that holds it. In a test, it is where to go when
//! the test fails, and 0 means to backtrack. Jumps only go forward, and the code of each clause
//! closes with [`Instruction::End`], so any place in a clause can find its [`Layout`].

use crate::arithmetic::Function;
use crate::term::cell::BoxKind;
use crate::term::{Atom, Cell, Functor, Tag};

use super::PredicateId;

/// A register if not negative, else a place below the top of the current frame.
pub type Slot = i16;

/// The most arguments that a predicate may have.
pub const MAX_ARGUMENTS: usize = 1024;
pub const REGISTERS: usize = MAX_ARGUMENTS + 256;
/// Holds a value for the next instruction only.
pub const SCRATCH: Slot = REGISTERS as Slot - 1;
/// A frame's top two cells hold the previous frame and the continuation.
pub const FRAME_HEADER: usize = 2;
/// The most arguments of a builtin that is called in place.
pub const INLINE_ARGUMENTS: usize = 6;
/// A switch with more cases than this is a hash table.
pub const LINEAR_CASES: u8 = 4;

#[derive(Clone, Debug)]
#[repr(u8)]
#[rustfmt::skip]
pub enum Instruction {
    // Loading slots.
    Move { to: Slot, from: Slot },
    Move2 { moves: [(Slot, Slot); 2] },
    Move3 { moves: [(Slot, Slot); 3] },
    Constant { to: Slot, value: Cell },
    Variable { to: Slot, copy: Slot },
    /// Writes one heap cell for each of the parts that follow.
    Build { tag: Tag, to: Slot, parts: u32 },
    BuildList { to: Slot, head: Slot, tail: Slot },

    // The parts of a term. They are operands of the instruction before them, and never run alone.
    PartFirst { to: Slot },
    PartValue { from: Slot },
    PartConstant { value: Cell },
    /// A pointer, counted from the first cell of the term being built.
    PartPointer { value: Cell },

    // Unification.
    GetConstant { from: Slot, value: Cell },
    GetValue { left: Slot, right: Slot },
    /// Matches or builds a structure, with a part for each argument.
    GetStructure { from: Slot, functor: Functor },
    /// A structure whose arguments, four at most, are all new variables or nested terms.
    GetStructureFirsts { from: i8, to: [i8; 4], functor: Functor },
    /// Matches or builds `count` list cells, with a part for each element and one for the tail.
    GetList { from: Slot, count: u32 },
    /// `[New|New]`
    GetListFirsts { from: Slot, head: Slot, tail: Slot },
    /// `[Known|New]`
    GetListValue { from: Slot, head: Slot, tail: Slot },

    // Calls. `Leave` forms drop the frame first.
    /// Makes a frame. Its first slots take the cut level if `level`, then `count` of the `saved`
    /// registers.
    Allocate { level: bool, size: u16, count: u8, saved: [u8; 11] },
    Call { loads: Loads, predicate: PredicateId },
    Execute { loads: Loads, predicate: PredicateId },
    LeaveExecute { loads: Loads, predicate: PredicateId },
    /// All of `call/N` for one module, which is `extra` + 1 arguments.
    CallClosure { extra: u8, module: Atom, predicate: PredicateId },
    Proceed,
    LeaveProceed,
    Builtin { count: u8, row: u16, arguments: [Slot; INLINE_ARGUMENTS] },

    // Control within a clause.
    Jump { target: i32 },
    Fail,
    /// Cuts to the level at which the predicate was called, before any call has changed it.
    NeckCut,
    Cut { level: Slot },
    SoftCut { level: Slot },
    /// Notes the number of choice points in `level`, and adds one that resumes at `target`.
    TryElse { framed: bool, level: Slot, target: i32 },
    TrustElse,

    // Tests.
    Test { from: Slot, accept: Classes, target: i32 },
    /// As `var/1`, within a unification, where no woken goal may run yet.
    Unbound { from: Slot, target: i32 },
    Identical { expect: bool, left: Slot, right: Slot, target: i32 },
    IdenticalConstant { expect: bool, from: Slot, target: i32, value: Cell },
    Order { accept: Orders, left: Slot, right: Slot, target: i32 },
    Compare { accept: Orders, left: Slot, right: Slot, target: i32 },
    CompareInt { accept: Orders, left: Slot, target: i32, right: Cell },

    // Builtins whose results go straight to new slots.
    /// `arg/3`.
    Argument { to: Slot, number: Slot, from: Slot },
    /// `functor/3` of a bound term.
    NameArity { name: Slot, arity: Slot, from: Slot },
    /// `compare/3`.
    OrderOf { to: Slot, left: Slot, right: Slot },

    // Arithmetic. Operands are any terms; small integers take the short way.
    Add { to: Slot, left: Slot, right: Slot },
    Subtract { to: Slot, left: Slot, right: Slot },
    AddInt { to: Slot, left: Slot, right: Cell },
    SubtractInt { to: Slot, left: Slot, right: Cell },
    Binary { operator: Operator, function: Function, to: Slot, left: Slot, right: Slot },
    BinaryInt { operator: Operator, function: Function, to: Slot, left: Slot, right: Cell },
    Unary { function: Function, to: Slot, from: Slot },
    Evaluate { to: Slot, from: Slot },

    // Choosing a clause.
    /// Jumps by the principal functor of a register. `cases` is the number of `Case`s that follow
    /// or, above [`LINEAR_CASES`], the bits of a hash into them.
    Switch { cases: u8, from: Slot, variable: i32, list: i32, default: i32 },
    /// An operand of `Switch`, from which its target counts. An empty one has the target 0.
    Case { target: i32, key: Cell },
    /// Compares `left` with `right`, or else with `constant`, and takes one of the four `Jump`s
    /// that follow: less, equal, greater, or not two small integers.
    Guard { left: Position, right: Option<Position>, constant: Cell },
    /// Looks at two terms without binding them, and takes the first of the four `Jump`s that follow
    /// if they cannot unify, the second if they are identical, and else the last.
    Likeness { left: Position, right: Position },
    /// Loads the scratch register for a switch inside an argument.
    Inspect { position: Position },
    Try { arity: u16, target: i32 },
    Retry { target: i32 },
    Trust { target: i32 },
    Backtrack,

    // The machine's own.
    /// The alternative of a choice point that a builtin left.
    Redo,
    /// Goes back into a clause that was suspended.
    Resume,
    Stop,
    End { layout: Box<Layout> },
}

const _: () = assert!(size_of::<Instruction>() == 16);

/// The last moves before a call, merged into it: `moves` of them and then, with [`Loads::FRESH`], a
/// new variable for the last register and slot.
#[derive(Clone, Copy, Default, Debug)]
#[repr(C)]
pub struct Loads {
    pub moves: u8,
    pub to: [u8; 3],
    pub from: [Slot; 3],
}

impl Loads {
    pub const FRESH: u8 = 4;
}

/// An argument of the call or, if `inside` is not 0, that argument of it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Position {
    pub argument: u8,
    pub inside: u8,
}

/// Where a hashed switch starts to look for a key.
#[inline(always)]
pub fn case_hash(key: Cell, bits: u8) -> usize {
    ((key.0 ^ key.0 >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - bits)) as usize
}

/// A binary function that the machine applies to small integers or floats by itself.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Quotient,
    Modulo,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Minimum,
    Maximum,
    Other,
}

/// A set of outcomes of a comparison.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Orders(pub u8);

impl Orders {
    pub const LESS: u8 = 1;
    pub const EQUAL: u8 = 2;
    pub const GREATER: u8 = 4;
    pub const UNORDERED: u8 = 8;

    #[inline(always)]
    pub fn contains(self, order: Option<std::cmp::Ordering>) -> bool {
        self.0 >> order.map_or(3, |order| order as i8 + 1) & 1 == 1
    }

    pub fn complement(self) -> Orders {
        Orders(!self.0 & 15)
    }

    /// The same test with its operands swapped.
    pub fn mirrored(self) -> Orders {
        Orders(self.0 & 10 | (self.0 & 1) << 2 | self.0 >> 2 & 1)
    }
}

/// A set of kinds of term: a bit for each tag, then one for each kind of box.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Classes(pub u16);

impl Classes {
    pub const VARIABLE: u16 = Classes::tag(Tag::Variable) | Classes::tag(Tag::Attributed);
    pub const COMPOUND: u16 = Classes::tag(Tag::Structure) | Classes::tag(Tag::List);
    pub const INTEGER: u16 = Classes::tag(Tag::Integer) | Classes::boxed(BoxKind::Big);
    pub const RATIONAL: u16 = Classes::INTEGER | Classes::boxed(BoxKind::Rational);

    pub const fn tag(tag: Tag) -> u16 {
        1 << tag as u16
    }

    pub const fn boxed(kind: BoxKind) -> u16 {
        1 << (8 + kind as u16)
    }

    /// Whether the resolved `cell` is of one of these kinds.
    #[inline(always)]
    pub fn contains(self, cells: &[Cell], cell: Cell) -> bool {
        let class = match cell.tag() {
            Tag::Boxed => Classes::boxed(cells[cell.address()].box_kind()),
            tag => Classes::tag(tag),
        };
        self.0 & class != 0
    }
}

/// A slot holds a needed term just before each instruction in `from..until`.
#[derive(Clone, Copy, Debug)]
pub struct Lifetime {
    pub slot: Slot,
    pub from: u32,
    pub until: u32,
}

/// What the collector, a suspension and a backtrace need to know about a clause.
#[derive(Clone, Debug)]
pub struct Layout {
    pub module: Atom,
    pub functor: Functor,
    /// The number of instructions before the `End`.
    pub length: u32,
    pub framed: bool,
    pub lifetimes: Box<[Lifetime]>,
    /// Conditions whose choice point saves no registers, because they call nothing.
    pub shallow: Box<[std::ops::Range<u32>]>,
}

impl Layout {
    /// The slots that hold terms just before the instruction at `position` runs.
    pub fn live(&self, position: u32) -> impl Iterator<Item = Slot> {
        let is_live = move |life: &&Lifetime| (life.from..life.until).contains(&position);
        self.lifetimes.iter().filter(is_live).map(|life| life.slot)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Write,
}

impl Instruction {
    /// Visits the slots of an instruction as the generator makes it, the reads first.
    pub(super) fn visit_slots(&mut self, mut visit: impl FnMut(&mut Slot, Access)) {
        use Instruction::*;
        match self {
            PartValue { from }
            | GetConstant { from, .. }
            | GetStructure { from, .. }
            | GetList { from, .. } => {
                visit(from, Access::Read);
            }
            Unbound { from, .. }
            | Test { from, .. }
            | IdenticalConstant { from, .. }
            | CompareInt { left: from, .. } => {
                visit(from, Access::Read);
            }
            Cut { level } | SoftCut { level } => visit(level, Access::Read),
            Constant { to, .. } | Variable { to, .. } | Build { to, .. } | PartFirst { to } => {
                visit(to, Access::Write);
            }
            TryElse { level, .. } => visit(level, Access::Write),
            GetValue { left, right }
            | Identical { left, right, .. }
            | Order { left, right, .. }
            | Compare { left, right, .. } => {
                visit(left, Access::Read);
                visit(right, Access::Read);
            }
            Add { to, left, right }
            | Subtract { to, left, right }
            | Binary { to, left, right, .. }
            | Argument { to, number: left, from: right }
            | OrderOf { to, left, right } => {
                visit(left, Access::Read);
                visit(right, Access::Read);
                visit(to, Access::Write);
            }
            AddInt { to, left: from, .. }
            | SubtractInt { to, left: from, .. }
            | BinaryInt { to, left: from, .. }
            | Unary { to, from, .. }
            | Evaluate { to, from } => {
                visit(from, Access::Read);
                visit(to, Access::Write);
            }
            NameArity { name, arity, from } => {
                visit(from, Access::Read);
                visit(name, Access::Write);
                visit(arity, Access::Write);
            }
            Builtin { count, arguments, .. } => {
                arguments[..*count as usize].iter_mut().for_each(|slot| visit(slot, Access::Read));
            }
            _ => {}
        }
    }

    /// The target of a jump or test within a clause.
    pub(super) fn target_mut(&mut self) -> Option<&mut i32> {
        use Instruction::*;
        match self {
            Jump { target }
            | TryElse { target, .. }
            | Test { target, .. }
            | Unbound { target, .. }
            | Identical { target, .. }
            | IdenticalConstant { target, .. }
            | Order { target, .. }
            | Compare { target, .. }
            | CompareInt { target, .. } => Some(target),
            _ => None,
        }
    }

    /// The cell that may keep an atom alive.
    pub fn constant(&self) -> Option<Cell> {
        use Instruction::*;
        match self {
            Constant { value, .. }
            | PartConstant { value }
            | GetConstant { value, .. }
            | IdenticalConstant { value, .. }
            | Case { key: value, .. } => Some(*value),
            GetStructure { functor, .. } | GetStructureFirsts { functor, .. } => {
                Some(functor.header())
            }
            _ => None,
        }
    }
}
