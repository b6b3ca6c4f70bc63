//! The instruction set. Every instruction takes 16 bytes.
//!
//! A `target` counts instructions from the one that holds it. In a test, it is where to go when
//! the test fails, and 0 means to backtrack. Jumps only go forward, and the code of each clause
//! closes with [`Instruction::End`], so any place in a clause can find its [`Layout`].

mod layout;
mod operands;

pub use layout::{Layout, Lifetime, Origin};
pub use operands::{
    Classes, Loads, Moves, Orders, Position, Registers, Subterm, case_hash, each_counted,
};

use crate::{Atom, Function, Functor, Tag, Word};

/// A predicate's place in its engine's table.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct PredicateId(pub u32);

/// A register or, if negative, a place below the top of the current frame. Only moves, calls,
/// `Variable` and the instructions with a `level` name places in the frame.
pub type Slot = i16;

/// The most arguments that a predicate may have.
pub const MAX_ARGUMENTS: usize = 1024;
pub const REGISTERS: usize = MAX_ARGUMENTS + 256;
pub const FIRST_RESERVED: usize = REGISTERS - 3;
/// Holds a value for the next instruction only.
pub const SCRATCH: Slot = FIRST_RESERVED as Slot;
/// Always holds a word of 0.
pub const ZERO: Slot = SCRATCH + 1;
/// Holds the address of the term being built, as a variable there would.
pub const START: Slot = SCRATCH + 2;
/// A frame's top two cells hold the previous frame and the continuation.
pub const FRAME_HEADER: usize = 2;
/// The most arguments of a builtin that is called in place.
pub const INLINE_ARGUMENTS: usize = 6;
/// A switch with more cases than this is a hash table.
pub const LINEAR_CASES: u8 = 4;

macro_rules! instructions {
    ($($(#[$note:meta])* $name:ident $({ $($field:tt)* })?,)*) => {
        #[derive(Clone, Debug)]
        #[repr(u8)]
        pub enum Instruction { $($(#[$note])* $name $({ $($field)* })?),* }

        /// The first byte of each instruction.
        pub enum Opcode { $($name),* }
    };
}

instructions! {
    // Loading slots.
    Move { to: Slot, from: Slot },
    /// Moves between registers, from the frame, and to the frame.
    Copy { moves: Moves<7> },
    Load { moves: Moves<7> },
    Store { moves: Moves<7> },
    Constant { to: Slot, value: Word },
    Variable { to: Slot, copy: Slot },
    Float { to: Slot, value: f64 },
    /// Writes one heap cell for each of the parts that follow.
    Build { tag: Tag, to: Slot, parts: u32 },
    BuildList { to: Slot, head: Slot, tail: Slot },
    BuildStructure { to: u8, from: Registers, header: Word },
    /// An operand of the instruction before it, which never runs alone. Whatever its kind, it is
    /// written without a branch: the register `from` plus `value` goes to the heap and to `to`.
    Subterm { kind: Subterm, to: Slot, from: Slot, value: Word },

    // Unification.
    GetConstant { from: Slot, value: Word },
    GetValue { left: Slot, right: Slot },
    GetConstantProceed { from: Slot, value: Word },
    GetValueProceed { left: Slot, right: Slot },
    /// Matches or builds a structure, with a part for each argument.
    GetStructure { from: Slot, functor: Functor },
    /// A structure whose arguments are all new variables or nested terms.
    GetStructureFirsts { from: u8, to: Registers, functor: Functor },
    /// Matches or builds `count` list cells, with a part for each element and one for the tail.
    GetList { from: Slot, count: u32 },
    /// `[New|New]`
    GetListFirsts { from: Slot, head: Slot, tail: Slot },
    /// `[Known|New]`
    GetListValue { from: Slot, head: Slot, tail: Slot },
    /// `[constant|New]`
    GetListConstant { from: Slot, tail: Slot, value: Word },
    /// `[Known|Known]`
    GetListValues { from: Slot, head: Slot, tail: Slot },

    // Calls. `Leave` forms drop the frame. `LoadCall` and `LeaveExecute` move from the frame, and
    // the other two between registers.
    /// Makes a frame. Its first slots take the cut level if `level`, then `count` of the `saved`
    /// registers.
    Allocate { level: bool, size: u16, count: u8, saved: [u8; 11] },
    /// Keeps the level at which the predicate was called.
    StoreLevel { to: Slot },
    Call { loads: Loads, predicate: PredicateId },
    LoadCall { loads: Loads, predicate: PredicateId },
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
    /// Lets woken goals run before a unification in the body.
    Wake,
    /// Cuts to the level at which the predicate was called, before any call has changed it.
    NeckCut,
    Cut { level: Slot },
    SoftCut { level: Slot },
    /// Notes the number of choice points in `level`, and adds one that resumes at `target`.
    TryElse { framed: bool, level: Slot, target: i32 },
    /// An operand of that choice point, which drops it. In a negation, only failure comes this way.
    TrustElse { is_negation: bool },
    /// Looks ahead at the unification that follows a `TryElse`, and does without the choice point
    /// if that must fail or, being `all` of the condition, must succeed.
    Foresee { all: bool, left: Slot, right: Slot },
    /// The same for a term with this principal functor.
    ForeseeKey { all: bool, from: Slot, key: Word },

    // Tests.
    Test { from: Slot, accept: Classes, target: i32 },
    /// `var/1` if `expect`, else `nonvar/1`.
    IsVariable { expect: bool, from: Slot, target: i32 },
    /// `integer/1`, for one or two registers.
    Integers { first: Slot, second: Slot, target: i32 },
    /// As `var/1`, within a unification, where no woken goal may run yet.
    Unbound { from: Slot, target: i32 },
    Identical { expect: bool, left: Slot, right: Slot, target: i32 },
    IdenticalConstant { expect: bool, from: Slot, target: i32, value: Word },
    Order { accept: Orders, left: Slot, right: Slot, target: i32 },
    Compare { accept: Orders, left: Slot, right: Slot, target: i32 },
    CompareInt { accept: Orders, left: Slot, target: i32, right: Word },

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
    Multiply { to: Slot, left: Slot, right: Slot },
    AddInt { to: Slot, left: Slot, right: Word },
    SubtractInt { to: Slot, left: Slot, right: Word },
    MultiplyInt { to: Slot, left: Slot, right: Word },
    QuotientInt { to: Slot, left: Slot, right: Word },
    ModuloInt { to: Slot, left: Slot, right: Word },
    Binary { function: Function, to: Slot, left: Slot, right: Slot },
    BinaryInt { function: Function, to: Slot, left: Slot, right: Word },
    Unary { function: Function, to: Slot, from: Slot },
    Evaluate { to: Slot, from: Slot },

    // Choosing a clause.
    /// Jumps by the principal functor of a register, by way of the `cases` that follow.
    Switch { cases: u8, from: Slot, variable: i32, list: i32, default: i32 },
    /// The same with a hash table of `Case`s, whose size has these `bits`.
    HashSwitch { bits: u8, from: Slot, variable: i32, list: i32, default: i32 },
    /// Comes before a `Switch`. If the register holds a list, takes it apart and jumps.
    SplitList { from: Slot, head: Slot, tail: Slot, target: i32 },
    /// An operand of `Switch`, from which its target counts. An empty one has the target 0.
    Case { target: i32, key: Word },
    /// Compares `left` with `right`, and takes one of the four `Jump`s that follow:
    /// less, equal, greater, or not two small integers.
    Guard { left: Position, right: Position },
    GuardInt { left: Position, right: Word },
    /// Looks at two terms without binding them, and takes the first of the four `Jump`s that follow
    /// if they cannot unify, the second if they are identical, and else the last.
    Alike { left: Position, right: Position },
    /// Jumps by whether a register holds a variable without attributes.
    IfFree { from: Slot, free: i32, other: i32 },
    /// Loads the scratch register for the switch that follows, or jumps if there is no such position.
    Inspect { position: Position, missing: i32 },
    Try { arity: u16, target: i32 },
    /// These two are operands of the choice point that `Try` makes.
    Retry { target: i32 },
    Trust { target: i32 },
    Backtrack,

    // The machine's own.
    /// The alternative of a choice point that a builtin left.
    Redo,
    /// Goes back into a clause that was suspended.
    Resume,
    End { layout: Box<Layout> },
    /// Ends the run. It has the highest opcode.
    Stop,
}

const _: () = assert!(size_of::<Instruction>() == 16);

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Write,
}

impl Instruction {
    /// A new variable in the cell `offset` of its term.
    pub fn first_part(to: Slot, offset: usize) -> Instruction {
        Instruction::Subterm {
            kind: Subterm::First,
            to,
            from: START,
            value: Word::variable(offset),
        }
    }

    pub fn value_part(from: Slot) -> Instruction {
        Instruction::Subterm { kind: Subterm::Value, to: SCRATCH, from, value: Word::from_bits(0) }
    }

    pub fn constant_part(value: Word) -> Instruction {
        Instruction::Subterm { kind: Subterm::Constant, to: SCRATCH, from: ZERO, value }
    }

    /// A pointer to the cell `offset` of the term being built.
    pub fn pointer_part(tag: Tag, offset: usize) -> Instruction {
        let value = Word::pointer(tag, offset);
        Instruction::Subterm { kind: Subterm::Constant, to: SCRATCH, from: START, value }
    }

    /// Visits the slots of an instruction as the generator makes it, the reads first.
    pub fn visit_slots(&mut self, mut visit: impl FnMut(&mut Slot, Access)) {
        use Instruction::*;
        match self {
            Subterm { kind: self::Subterm::Value, from, .. }
            | ForeseeKey { from, .. }
            | GetConstant { from, .. }
            | GetStructure { from, .. }
            | GetList { from, .. }
            | Unbound { from, .. }
            | Test { from, .. }
            | IsVariable { from, .. }
            | IdenticalConstant { from, .. }
            | CompareInt { left: from, .. } => {
                visit(from, Access::Read);
            }
            Cut { level } | SoftCut { level } => visit(level, Access::Read),
            Constant { to, .. }
            | Variable { to, .. }
            | Float { to, .. }
            | Build { to, .. }
            | StoreLevel { to }
            | Subterm { kind: self::Subterm::First, to, .. } => {
                visit(to, Access::Write);
            }
            GetValue { left, right }
            | Foresee { left, right, .. }
            | Integers { first: left, second: right, .. }
            | Identical { left, right, .. }
            | Order { left, right, .. }
            | Compare { left, right, .. } => {
                visit(left, Access::Read);
                visit(right, Access::Read);
            }
            Add { to, left, right }
            | Subtract { to, left, right }
            | Multiply { to, left, right }
            | Binary { to, left, right, .. }
            | Argument { to, number: left, from: right }
            | OrderOf { to, left, right } => {
                visit(left, Access::Read);
                visit(right, Access::Read);
                visit(to, Access::Write);
            }
            AddInt { to, left: from, .. }
            | SubtractInt { to, left: from, .. }
            | MultiplyInt { to, left: from, .. }
            | QuotientInt { to, left: from, .. }
            | ModuloInt { to, left: from, .. }
            | BinaryInt { to, left: from, .. }
            | Unary { to, from, .. }
            | Move { to, from }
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
    pub fn target_mut(&mut self) -> Option<&mut i32> {
        use Instruction::*;
        match self {
            Jump { target }
            | TryElse { target, .. }
            | Test { target, .. }
            | Unbound { target, .. }
            | Integers { target, .. }
            | IsVariable { target, .. }
            | Identical { target, .. }
            | IdenticalConstant { target, .. }
            | Order { target, .. }
            | Compare { target, .. }
            | CompareInt { target, .. } => Some(target),
            _ => None,
        }
    }

    /// The cell that may keep an atom alive.
    #[inline]
    pub fn constant(&self) -> Option<Word> {
        use Instruction::*;
        match self {
            Constant { value, .. }
            | Subterm { value, .. }
            | BuildStructure { header: value, .. }
            | GetListConstant { value, .. }
            | GetConstantProceed { value, .. }
            | ForeseeKey { key: value, .. }
            | GetConstant { value, .. }
            | IdenticalConstant { value, .. }
            | Case { key: value, .. } => Some(*value),
            GetStructure { functor, .. } | GetStructureFirsts { functor, .. } => {
                Some(functor.header())
            }
            _ => None,
        }
    }

    #[inline]
    pub fn is_last_call(&self) -> bool {
        matches!(self, Instruction::Execute { .. } | Instruction::LeaveExecute { .. })
    }

    /// The predicate that it calls, if any. That of `CallClosure` is only its own.
    #[inline]
    pub fn callee(&self) -> Option<PredicateId> {
        use Instruction::*;
        match *self {
            Call { predicate, .. }
            | LoadCall { predicate, .. }
            | Execute { predicate, .. }
            | LeaveExecute { predicate, .. } => Some(predicate),
            _ => None,
        }
    }
}
