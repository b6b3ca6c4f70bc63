//! What oxylog's compiler, its interpreter and its generator of machine code must agree on: the bits
//! of a cell, and the instructions. There is no heap here, and nothing runs.
//!
//! This crate is part of oxylog, and has no stable interface of its own.

#![deny(unsafe_code)]

mod atom;
pub mod cell;
mod function;
pub mod instruction;
pub mod known;
mod raw;

pub use atom::Atom;
pub use cell::{Cell, Functor, Tag, Word};
pub use function::Function;
