//! What native code knows of the machine: how cells are tagged, and where its fields are.

/// The low three bits of a cell. The rest is a value, or the index of a place on the heap, so a
/// pointer without its tag is that place's distance in bytes.
pub(crate) mod tag {
    use oxylog_bytecode::{Tag, cell};

    pub const VARIABLE: u8 = Tag::Variable as u8;
    pub const ATTRIBUTED: u8 = Tag::Attributed as u8;
    pub const STRUCTURE: u8 = Tag::Structure as u8;
    pub const LIST: u8 = Tag::List as u8;
    pub const INTEGER: u8 = Tag::Integer as u8;
    pub const ATOM: u8 = Tag::Atom as u8;
    pub const BOXED: u8 = Tag::Boxed as u8;
    pub const HEADER: u8 = Tag::Header as u8;
    pub const MASK: u8 = 7;
    /// The bits that are clear in both kinds of variable.
    pub const BOUND: u8 = 6;
    pub const BOX_FLAG: u8 = cell::BOX_FLAG as u8;
}

/// The offsets of a choice point's fields.
pub mod choice {
    pub const ALTERNATIVE: i32 = 0;
    pub const CONTINUATION: i32 = 8;
    pub const FRAME: i32 = 16;
    pub const TOP: i32 = 24;
    pub const SAVED: i32 = 32;
    pub const HEAP: i32 = 40;
    pub const TRAIL: i32 = 48;
    pub const SIZE: i32 = 56;
    /// The stack has at least this many cells above a choice point's top.
    pub const SPARE: i32 = 4;
}

/// Takes the machine and two resolved cells. It gives the number of an outcome, or a negative
/// number if the interpreter must take over. It may move the heap and the trail, and nothing else.
pub type Helper = unsafe extern "C" fn(*mut (), u64, u64) -> i64;

/// The offsets of the parts of a `Vec`.
#[derive(Clone, Copy)]
pub struct Vector {
    pub(crate) start: i32,
    pub(crate) length: i32,
    pub(crate) capacity: i32,
}

impl Vector {
    /// For a `Vec<T>` at this offset. Rust does not fix the order of the parts, so this looks at one.
    #[allow(unsafe_code)]
    pub fn at<T>(offset: usize) -> Option<Vector> {
        let sample = Vec::<T>::with_capacity(2);
        const { assert!(size_of::<Vec<T>>() == size_of::<[usize; 3]>()) };
        // SAFETY: three words that hold a pointer, a length and a capacity have no padding.
        let words: [usize; 3] = unsafe { std::mem::transmute_copy(&sample) };
        let find = |wanted| {
            let index = words.iter().position(|&word| word == wanted)?;
            i32::try_from(offset + index * size_of::<usize>()).ok()
        };
        Some(Vector {
            start: find(sample.as_ptr().addr())?,
            length: find(0)?,
            capacity: find(sample.capacity())?,
        })
    }
}

/// The offsets of the machine's fields, and what else native code needs from the engine.
pub struct Abi {
    pub heap: Vector,
    /// A frame is known by the index above it. Its top two cells are the previous frame and the
    /// continuation.
    pub stack: Vector,
    pub choices: Vector,
    /// Pairs of an index in the heap and the cell that was there.
    pub trail: Vector,
    /// For each predicate, the address of its first instruction, or 0.
    pub entries: Vector,
    pub frame: i32,
    pub continuation: i32,
    pub cut_level: i32,
    pub heap_boundary: i32,
    pub heap_alarm: i32,
    pub fuel: i32,
    /// A cut that leaves fewer choice points than this is the interpreter's.
    pub guard_level: i32,
    /// The size of the old generation. Backtracking into it is the interpreter's.
    pub old: i32,
    pub registers: i32,
    /// The predicates that `call/N` has found lately: 64 times a functor, a module and a number, each
    /// in a word. A functor's place is its name's number plus 7 times its arity.
    pub callees: i32,

    /// The distance from one instruction to the next.
    pub stride: usize,
    /// Where, in an instruction, the address of its native code is. A word that is not positive
    /// means that it has none.
    pub native: i32,
    /// The address of an instruction that backtracks.
    pub backtrack: usize,

    /// Its outcomes are failure and success.
    pub unify: Helper,
    /// Different, and identical.
    pub identical: Helper,
    /// Less, equal and greater.
    pub order: Helper,
    /// Clashing, identical, and unknown.
    pub look: Helper,
}
