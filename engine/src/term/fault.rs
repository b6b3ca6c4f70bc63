//! Why a goal stopped, other than by failing.
//!
//! A fault may hold heap cells, because it is thrown before the heap next changes. The machine
//! wraps a formal term as `error(Formal, context(Name/Arity, Message))`.

use super::{Atoms, Cell, Functor, Heap, Number};

pub type Result<T> = std::result::Result<T, Fault>;

/// Boxed, so that a builtin's result fits in registers.
#[derive(Debug)]
pub struct Fault(pub Box<Cause>);

#[derive(Debug)]
pub enum Cause {
    /// `name(parts...)` as the formal term of an error.
    Error {
        name: &'static str,
        parts: Vec<Part>,
        message: Option<String>,
    },
    /// Any term, thrown as it is.
    Ball(Cell),
    Abort(Abort),
}

/// An end of the query that `catch/3` cannot stop.
#[derive(Clone, Debug, PartialEq)]
pub enum Abort {
    Halt(Option<i32>),
    Cancelled,
    TimeLimit,
    InferenceLimit,
    HostPanic(String),
}

/// An argument of a formal error term.
#[derive(Debug)]
pub enum Part<T = Cell> {
    Atom(&'static str),
    /// An atom made at run time.
    Text(String),
    Term(T),
    Indicator(Functor),
    Number(Number),
}

impl From<Cell> for Part {
    fn from(cell: Cell) -> Part {
        Part::Term(cell)
    }
}

impl From<Functor> for Part {
    fn from(functor: Functor) -> Part {
        Part::Indicator(functor)
    }
}

impl From<Number> for Part {
    fn from(number: Number) -> Part {
        Part::Number(number)
    }
}

impl From<String> for Part {
    fn from(text: String) -> Part {
        Part::Text(text)
    }
}

impl Part {
    pub fn build(&self, heap: &mut Heap, atoms: &mut Atoms) -> Cell {
        match self {
            Part::Atom(text) => atoms.cell(text),
            Part::Text(text) => atoms.cell(text),
            Part::Term(cell) => *cell,
            Part::Indicator(functor) => heap.indicator(*functor),
            Part::Number(number) => heap.number(number),
        }
    }
}

impl From<Abort> for Fault {
    fn from(abort: Abort) -> Fault {
        Fault(Box::new(Cause::Abort(abort)))
    }
}

impl Fault {
    #[cold]
    pub fn error(name: &'static str, parts: Vec<Part>) -> Fault {
        Fault(Box::new(Cause::Error { name, parts, message: None }))
    }

    pub fn ball(term: Cell) -> Fault {
        Fault(Box::new(Cause::Ball(term)))
    }

    pub fn instantiation() -> Fault {
        Fault::error("instantiation_error", Vec::new())
    }

    pub fn uninstantiation(culprit: Cell) -> Fault {
        Fault::error("uninstantiation_error", vec![culprit.into()])
    }

    pub fn type_error(expected: &'static str, culprit: impl Into<Part>) -> Fault {
        Fault::error("type_error", vec![Part::Atom(expected), culprit.into()])
    }

    /// An instantiation error if the resolved `culprit` is unbound, else a type error.
    pub fn expected(expected: &'static str, culprit: Cell) -> Fault {
        if culprit.is_var() { Fault::instantiation() } else { Fault::type_error(expected, culprit) }
    }

    pub fn domain(domain: &'static str, culprit: impl Into<Part>) -> Fault {
        Fault::error("domain_error", vec![Part::Atom(domain), culprit.into()])
    }

    pub fn existence(kind: &'static str, culprit: impl Into<Part>) -> Fault {
        Fault::error("existence_error", vec![Part::Atom(kind), culprit.into()])
    }

    pub fn permission(action: &'static str, kind: &'static str, culprit: impl Into<Part>) -> Fault {
        Fault::error("permission_error", vec![Part::Atom(action), Part::Atom(kind), culprit.into()])
    }

    pub fn representation(limit: &'static str) -> Fault {
        Fault::error("representation_error", vec![Part::Atom(limit)])
    }

    pub fn evaluation(problem: &'static str) -> Fault {
        Fault::error("evaluation_error", vec![Part::Atom(problem)])
    }

    pub fn out_of_memory() -> Fault {
        Fault::error("resource_error", vec![Part::Atom("memory")])
    }

    /// What makes this error again on another thread. It must hold no term of the heap.
    pub fn into_sendable(self) -> impl FnOnce() -> Fault + Send {
        fn convert<T, U>(part: Part<T>) -> Part<U> {
            match part {
                Part::Atom(text) => Part::Atom(text),
                Part::Text(text) => Part::Text(text),
                Part::Indicator(functor) => Part::Indicator(functor),
                Part::Number(number) => Part::Number(number),
                Part::Term(_) => unreachable!("the error holds a term"),
            }
        }
        let Cause::Error { name, parts, message } = *self.0 else {
            unreachable!("the fault is no error")
        };
        let parts: Vec<Part<()>> = parts.into_iter().map(convert).collect();
        move || {
            let parts = parts.into_iter().map(convert).collect();
            Fault(Box::new(Cause::Error { name, parts, message }))
        }
    }

    /// Adds the cause in plain words, or a likely fix.
    pub fn because(mut self, text: impl Into<String>) -> Fault {
        if let Cause::Error { message, .. } = &mut *self.0 {
            *message = Some(text.into());
        }
        self
    }
}
