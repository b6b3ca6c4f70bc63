//! Micro-operations: a processor with 16 registers and no flags, which a back end encodes one by one.

#[derive(Clone, Copy, PartialEq)]
pub struct Reg(pub u8);

/// Two working registers. They also take a helper's operands, and `LEFT` its result.
pub const LEFT: Reg = Reg(0);
pub const RIGHT: Reg = Reg(1);
/// Lost in a tag test, and wherever a wide constant or a second place in memory needs a register.
pub const SCRATCH: Reg = Reg(2);
/// The term being taken apart, or the address of the instruction to go to.
pub const TERM: Reg = Reg(3);
pub const MACHINE: Reg = Reg(4);
/// The start of the heap, and its length in bytes.
pub const HEAP: Reg = Reg(5);
pub const TOP: Reg = Reg(6);
/// The start of the stack, and the index of the frame in it.
pub const STACK: Reg = Reg(7);
pub const FRAME: Reg = Reg(8);
/// Points to [`LOCAL_WORDS`] on the native stack.
pub const LOCALS: Reg = Reg(9);
/// The machine's first registers.
pub const ARGUMENTS: [Reg; 6] = [Reg(10), Reg(11), Reg(12), Reg(13), Reg(14), Reg(15)];
pub const LOCAL_WORDS: i32 = 15;

#[derive(Clone, Copy, PartialEq)]
pub struct Memory {
    pub base: Reg,
    pub index: Index,
    pub offset: i32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Index {
    None,
    Bytes(Reg),
    Words(Reg),
}

impl Reg {
    pub const fn at(self, offset: i32) -> Memory {
        Memory { base: self, index: Index::None, offset }
    }

    pub fn bytes(self, index: Reg, offset: i32) -> Memory {
        Memory { base: self, index: Index::Bytes(index), offset }
    }

    pub fn word(self, index: Reg, number: i32) -> Memory {
        Memory { base: self, index: Index::Words(index), offset: 8 * number }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operand {
    Reg(Reg),
    Memory(Memory),
    Constant(i64),
}

impl From<Reg> for Operand {
    fn from(reg: Reg) -> Operand {
        Operand::Reg(reg)
    }
}

impl From<Memory> for Operand {
    fn from(memory: Memory) -> Operand {
        Operand::Memory(memory)
    }
}

impl From<i64> for Operand {
    fn from(constant: i64) -> Operand {
        Operand::Constant(constant)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Label(pub usize);

/// A shift's count is a constant or [`RIGHT`].
#[derive(Clone, Copy, PartialEq)]
pub enum Alu {
    Add,
    Subtract,
    Multiply,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

/// `Below` and `NotBelow` are unsigned, and the others signed.
#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    Equal,
    Unequal,
    Less,
    NotLess,
    Greater,
    NotGreater,
    Below,
    NotBelow,
}

impl Relation {
    fn opposite(self) -> Relation {
        use Relation::*;
        match self {
            Equal => Unequal,
            Unequal => Equal,
            Less => NotLess,
            NotLess => Less,
            Greater => NotGreater,
            NotGreater => Greater,
            Below => NotBelow,
            NotBelow => Below,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Condition {
    Compare(Operand, Relation, Operand),
    /// Whether the register has any of these bits.
    Bits(Reg, u8, bool),
    /// Whether the cell in the register has this tag.
    Tag(Reg, u8, bool),
}

impl Condition {
    pub fn opposite(self) -> Condition {
        match self {
            Condition::Compare(left, relation, right) => {
                Condition::Compare(left, relation.opposite(), right)
            }
            Condition::Bits(reg, bits, expected) => Condition::Bits(reg, bits, !expected),
            Condition::Tag(reg, tag, expected) => Condition::Tag(reg, tag, !expected),
        }
    }
}

/// A result goes to the first operand.
pub enum Micro {
    Label(Label),
    Move(Operand, Operand),
    Address(Reg, Memory),
    Alu(Alu, Reg, Operand),
    /// Jumps if the result overflows.
    Checked(Alu, Reg, Operand, Label),
    /// Takes the operand if the register is less than it, or else if it is greater.
    Maximum(Reg, Operand),
    Minimum(Reg, Operand),
    /// The high half of the unsigned product with [`LEFT`] goes to [`SCRATCH`].
    MultiplyWide(Reg),
    /// Divides [`LEFT`], and puts the remainder in [`SCRATCH`].
    Divide(Reg),
    Increment(Memory),
    /// Jumps if the result is negative.
    Decrement(Memory, Label),

    /// Turns an integer into the bits of a float.
    ToFloat(Reg),
    /// Adds, subtracts or multiplies the floats in [`LEFT`] and [`RIGHT`], or else divides them.
    Float(Option<Alu>),
    /// Jumps by whether they are less, equal, greater or unordered.
    CompareFloats([Label; 4]),

    Branch(Condition, Label),
    Jump(Label),
    JumpTo(Reg),
    /// Takes the label whose index is in [`LEFT`].
    JumpTable(Vec<Label>),
    /// Calls a helper. Only the registers from [`MACHINE`] to [`LOCALS`] survive.
    Call(usize),
    /// Opens a C function of a machine and an address, which go to [`MACHINE`] and [`TERM`].
    Prologue,
    /// Returns [`TERM`] from it.
    Epilogue,
}

impl Micro {
    pub fn labels(&self) -> &[Label] {
        match self {
            Micro::Checked(.., label)
            | Micro::Decrement(_, label)
            | Micro::Branch(_, label)
            | Micro::Jump(label) => std::slice::from_ref(label),
            Micro::CompareFloats(labels) => labels,
            Micro::JumpTable(labels) => labels,
            _ => &[],
        }
    }

    pub fn goes_on(&self) -> bool {
        use Micro::*;
        !matches!(self, Jump(_) | JumpTo(_) | JumpTable(_) | CompareFloats(_) | Epilogue)
    }
}
