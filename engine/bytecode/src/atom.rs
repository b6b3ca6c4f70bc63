//! An atom is a number in its engine's table.
//!
//! Each atom has a *private* twin, which has the same text and is another atom. No text that a
//! program reads or builds gives one, so they name what only the bundled libraries may call.

/// An interned name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Atom(pub(crate) u32);

const PRIVATE: u32 = 1 << 31;

impl Atom {
    /// The public atom with this place in the table.
    #[inline]
    pub const fn numbered(number: u32) -> Atom {
        assert!(number < PRIVATE, "there are more than 2^31 atoms");
        Atom(number)
    }

    #[inline]
    pub const fn private(self) -> Atom {
        Atom(self.0 | PRIVATE)
    }

    #[inline]
    pub const fn public(self) -> Atom {
        Atom(self.0 & !PRIVATE)
    }

    #[inline]
    pub const fn is_private(self) -> bool {
        self.0 & PRIVATE != 0
    }

    /// Its place in the table.
    #[inline(always)]
    pub const fn number(self) -> usize {
        self.public().0 as usize
    }
}
