//! A predicate after lowering: for each instruction, a few simple operations.

use oxylog_bytecode::Function;

pub struct Procedure {
    /// The address of the first instruction.
    pub address: usize,
    /// One for each instruction. That of an operand has no operations.
    pub steps: Vec<Step>,
}

pub struct Step {
    /// None may leave after an earlier one has made a change that cannot be made twice.
    pub ops: Vec<Op>,
    /// Backtracking from here may find the registers as they are, so a register that holds a
    /// variable may not be replaced by that variable's value.
    pub is_shallow: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Register(u16),
    /// A place below the top of the frame.
    Frame(i16),
    /// One of two places that hold a cell within a step.
    Temporary(u8),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Slot(Slot),
    Constant(u64),
}

/// Where to go.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    /// The operation after this one.
    Next,
    Step(usize),
    Fail,
}

/// A cell of a term that is matched or built.
#[derive(Clone, Copy)]
pub enum Part {
    /// A new variable, or whatever is there.
    First(Slot),
    Value(Source),
    /// A pointer that counts from the start of the term being built.
    Inner(u64),
}

pub struct Call {
    pub predicate: u32,
    /// Moves, new variables and the dropping of the frame.
    pub setup: Vec<Op>,
    pub is_last: bool,
    /// The predicate's code is probably this procedure.
    pub is_recursive: bool,
}

pub enum Op {
    Move {
        to: Slot,
        from: Source,
    },
    /// Moves from the frame, and follows one link of a plain variable.
    Load {
        to: Slot,
        from: Slot,
    },
    /// Writes the parts on the heap, and points to them with `tag`.
    Build {
        tag: u8,
        to: Slot,
        parts: Vec<Part>,
    },
    /// Matches or builds a structure with this header, or else a list cell.
    Get {
        from: Slot,
        header: Option<u64>,
        parts: Vec<Part>,
    },
    Unify(Slot, Source),

    Allocate {
        size: u16,
    },
    Deallocate,
    Call(Call),
    /// Calls the closure in the first register with `extra` more arguments. `module` is an atom.
    CallClosure {
        extra: u16,
        module: u64,
    },
    Proceed,
    Jump(Target),

    /// Keeps the level at which the predicate was called.
    StoreLevel(Slot),
    /// Keeps the number of choice points.
    StoreChoices(Slot),
    /// To a kept level, or else to that of the call.
    Cut(Option<Slot>),
    /// Adds a choice point. If `framed`, its continuation is its alternative.
    Try {
        alternative: usize,
        saved: u16,
        framed: bool,
    },
    /// Backtracks to the newest choice point, and makes the next step its alternative.
    Retry {
        saved: u16,
    },
    /// Backtracks to it, and drops it. `is_call` if it chose among clauses.
    Trust {
        saved: u16,
        is_call: bool,
    },

    /// `classes` has a bit for each tag that passes, and from bit 8 one for each kind of box.
    Test {
        from: Slot,
        classes: u16,
        otherwise: Target,
    },
    /// To the first target if they differ, and else to the second.
    Identical {
        left: Slot,
        right: Source,
        targets: [Target; 2],
    },
    /// By the standard order: less, equal or greater.
    Order {
        left: Slot,
        right: Slot,
        targets: [Target; 3],
    },
    OrderOf {
        to: Slot,
        left: Slot,
        right: Slot,
        symbols: [u64; 3],
    },
    /// By value: less, equal, greater or unordered.
    Compare {
        left: Slot,
        right: Source,
        targets: [Target; 4],
    },
    /// Less, equal, greater, or not two small integers.
    Guard {
        left: Slot,
        right: Source,
        targets: [Target; 4],
    },
    /// Without binding: they clash, are identical, one is a plain variable, or none of these is known.
    Look {
        left: Slot,
        right: Slot,
        targets: [Target; 4],
    },
    /// A key is a small integer, an atom or a header.
    Switch {
        from: Slot,
        variable: Target,
        list: Target,
        cases: Vec<(u64, Target)>,
        default: Target,
    },
    /// Takes an argument, counted from 1, of a structure or a list cell.
    Inspect {
        to: Slot,
        from: Slot,
        number: u8,
        missing: Target,
    },

    Argument {
        to: Slot,
        number: Slot,
        from: Slot,
    },
    NameArity {
        name: Slot,
        arity: Slot,
        from: Slot,
    },
    /// A function of two small integers, where `Abs` is their distance. `Add`, `Subtract` and
    /// `Multiply` also take floats, and `Divide` only those.
    Apply {
        function: Function,
        to: Slot,
        left: Source,
        right: Source,
    },

    /// Leaves the instruction to the interpreter.
    Interpret,
}
