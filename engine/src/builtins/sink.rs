//! The argument that says where a builtin's text goes.

use super::character_io::text_output;
use super::text::build_with_tail;
use crate::host::streams::{self, Id};
use crate::machine::Machine;
use crate::syntax::TextType;
use crate::term::{Cell, Fault, Result, Terms};

/// Where text goes: to a stream, or into a term.
pub enum Sink {
    Stream(Id),
    /// The result, and the tail that a list goes on with.
    Term(TextType, Cell, Cell),
}

impl Sink {
    pub fn of(m: &mut Machine, term: Cell) -> Result<Sink> {
        if term.is_compound() && !streams::is_stream_term(m, term) {
            return Sink::term(m, term);
        }
        text_output(m, Some(term)).map(Sink::Stream)
    }

    /// One of `atom(A)`, `string(S)`, `codes(Cs)`, `codes(Cs, Tail)` and the same for `chars`.
    pub fn term(m: &Machine, term: Cell) -> Result<Sink> {
        let parts = m.heap.callable(term);
        match parts.map(|(functor, parts)| (TextType::named(m.atoms.text(functor.name())), parts)) {
            Some((Some(kind), &[result])) => Ok(Sink::Term(kind, result, Cell::NIL)),
            Some((Some(kind @ (TextType::Codes | TextType::Chars)), &[result, tail])) => {
                Ok(Sink::Term(kind, result, tail))
            }
            _ if term.is_var() => Err(Fault::instantiation()),
            _ => Err(Fault::domain("output_sink", term)),
        }
    }

    pub fn put(self, m: &mut Machine, text: &str) -> Result<bool> {
        match self {
            Sink::Stream(id) => streams::write(m, id, text).map(|()| true),
            Sink::Term(kind, result, tail) => {
                let built = build_with_tail(m, kind, text, tail)?;
                Ok(m.unify(result, built))
            }
        }
    }
}
