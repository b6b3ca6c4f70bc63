//! A predicate's compiled code.

use std::num::NonZeroUsize;
#[cfg(feature = "jit")]
use std::sync::{OnceLock, atomic::AtomicIsize, atomic::AtomicUsize};

use super::{Instruction, PredicateId};
use crate::term::{Atom, Functor};

/// Instructions that start at the first. They never change, so clones of an engine share them.
/// Only the compiler makes them, and the machine trusts its slots and offsets.
pub struct Code {
    sites: Box<[Site]>,
    #[cfg(feature = "jit")]
    _tier: Box<Tier>,
}

/// An instruction in its place.
#[repr(C)]
pub struct Site {
    pub instruction: Instruction,
    /// If positive, the address of its machine code. If negative, the complement of the address of its
    /// [`Tier`]. If 0, the interpreter runs it and then looks again.
    #[cfg(feature = "jit")]
    pub native: AtomicIsize,
}

/// How hot some code is and, once it is hot enough, its machine code.
#[cfg(feature = "jit")]
pub struct Tier {
    pub entry: Entry,
    pub length: usize,
    pub heat: AtomicUsize,
    pub native: OnceLock<Option<oxylog_jit::Native>>,
}

/// The address of some code's first instruction.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct Entry(pub NonZeroUsize);

impl Site {
    pub const fn new(instruction: Instruction) -> Site {
        Site {
            instruction,
            #[cfg(feature = "jit")]
            native: AtomicIsize::new(0),
        }
    }
}

impl Code {
    pub(super) fn new(instructions: Vec<Instruction>) -> Code {
        let sites: Box<[Site]> = instructions.into_iter().map(Site::new).collect();
        Code {
            #[cfg(feature = "jit")]
            _tier: Tier::of(&sites),
            sites,
        }
    }

    /// All of `call/N` for one module.
    pub fn closure_call(module: Atom, predicate: PredicateId, functor: Functor) -> Code {
        let extra = functor.arity() as u8 - 1;
        Code::new(vec![Instruction::CallClosure { extra, module, predicate }])
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.sites.iter().map(|site| &site.instruction)
    }

    pub fn entry(&self) -> Entry {
        Entry::of(&self.sites)
    }

    pub fn contains(&self, address: usize) -> bool {
        address.wrapping_sub(self.entry().0.get()) < size_of_val(&*self.sites)
    }

    pub fn bytes(&self) -> usize {
        // The layouts take about half as much again.
        size_of_val(&*self.sites) * 3 / 2
    }
}

impl Entry {
    fn of(sites: &[Site]) -> Entry {
        Entry(NonZeroUsize::new(sites.as_ptr().expose_provenance()).expect("a slice is never null"))
    }
}

#[cfg(feature = "jit")]
impl Tier {
    fn of(sites: &[Site]) -> Box<Tier> {
        let (heat, native) = Default::default();
        let tier = Box::new(Tier { entry: Entry::of(sites), length: sites.len(), heat, native });
        let word = !(std::ptr::from_ref(&*tier).expose_provenance() as isize);
        sites.iter().for_each(|site| site.native.store(word, std::sync::atomic::Ordering::Relaxed));
        tier
    }
}
