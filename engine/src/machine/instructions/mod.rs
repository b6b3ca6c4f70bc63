//! What each instruction does.

mod arithmetic;
pub(super) mod dispatch;
mod inspect;
mod lookahead;
mod registers;
mod step;
mod structures;
mod switch;

pub(super) use inspect::Callees;
