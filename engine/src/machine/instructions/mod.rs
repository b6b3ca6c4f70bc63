//! What each instruction does.

mod arithmetic;
pub(super) mod dispatch;
pub(super) mod inspect;
mod lookahead;
mod registers;
mod step;
mod structures;
mod switch;
