//! Evaluates arithmetic over unbounded integers, rationals and floats.
//!
//! A result that would not fit in [`Arithmetic::max_bytes`] is refused before it is computed.

mod compare;
mod exact;
mod floats;
mod random;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::limits::{checkpoint, clock, detach};
use crate::term::Map;
use crate::term::{Atoms, Cell, Fault, Functor, Heap, Number, Result, Terms, View, walk};
pub use compare::compare;
pub use oxylog_bytecode::Function;
pub use random::Random;

/// The state and the flags that evaluation depends on.
#[derive(Clone)]
pub struct Arithmetic {
    pub iso: bool,
    /// Whether `/` and `**` on integers give rationals rather than floats.
    pub prefer_rationals: bool,
    /// The flags `float_overflow`, `float_zero_div` and `float_undefined`: whether each gives an
    /// infinity or NaN in place of an error.
    pub float_overflow: bool,
    pub float_zero_div: bool,
    pub float_undefined: bool,
    /// The memory that one operation may use.
    pub max_bytes: usize,
    pub random: Random,
    /// The program chose the seed, so a clone of its engine draws the same numbers.
    pub is_seeded: bool,
}

/// Expressions deeper than this are evaluated with an explicit stack.
const NATIVE_DEPTH: usize = 16;
/// So are those with an intermediate result of this many words, which is then charged.
const LARGE: usize = 1 << 10;

/// An expression, one level deep.
enum Node<'a> {
    Value(Number),
    Apply(Function, &'a [Cell]),
}

impl Arithmetic {
    pub fn new(iso: bool) -> Arithmetic {
        Arithmetic {
            iso,
            prefer_rationals: false,
            float_overflow: false,
            float_zero_div: false,
            float_undefined: false,
            max_bytes: 1 << 30,
            random: Random::from_entropy(),
            is_seeded: false,
        }
    }

    pub fn next_u64(&mut self) -> u64 {
        self.random.next_u64()
    }

    pub fn evaluate(&mut self, cells: &Heap, atoms: &Atoms, term: Cell) -> Result<Number> {
        match self.evaluate_shallow(cells, atoms, term, NATIVE_DEPTH)? {
            Some(value) => Ok(value),
            None => self.evaluate_deep(cells, atoms, term),
        }
    }

    /// `None` if the expression is deeper than `depth`, or if a large number would have to wait for
    /// another operand.
    fn evaluate_shallow(
        &mut self,
        cells: &Heap,
        atoms: &Atoms,
        term: Cell,
        depth: usize,
    ) -> Result<Option<Number>> {
        let (function, arguments) = match Self::node(cells, atoms, term)? {
            Node::Value(value) => return Ok(Some(value)),
            Node::Apply(..) if depth == 0 => return Ok(None),
            Node::Apply(function, arguments) => (function, arguments),
        };
        let mut values = [const { Number::Int(0) }; Function::MAX_ARITY];
        for (value, &argument) in values.iter_mut().zip(arguments) {
            match self.evaluate_shallow(cells, atoms, argument, depth - 1)? {
                Some(found) if depth == NATIVE_DEPTH || found.digits() < LARGE => *value = found,
                _ => return Ok(None),
            }
        }
        self.apply(function, &values[..arguments.len()]).map(Some)
    }

    #[cold]
    fn evaluate_deep(&mut self, cells: &Heap, atoms: &Atoms, term: Cell) -> Result<Number> {
        if walk::is_cyclic(cells, term) {
            return Err(Fault::type_error("expression", term).because("the term is cyclic"));
        }
        // More steps than cells means shared subterms, whose values are kept from then on.
        let mut steps_left = cells.len().max(1 << 16);
        let mut kept: Map<Cell, Number> = Map::default();
        let (mut values, mut tasks) = (Vec::<Number>::new(), vec![(term, None)]);
        // The words of the values that wait for an operation, and of those that are kept.
        let mut held = 0;
        while let Some((cell, ready)) = tasks.pop() {
            let cell = cells.resolve(cell);
            steps_left = steps_left.saturating_sub(1);
            let value = if let Some(function) = ready {
                let base = values.len() - cells.arguments(cell).len();
                let value = self.apply(function, &values[base..])?;
                held -= values.drain(base..).map(|value| value.digits()).sum::<usize>();
                if steps_left == 0 {
                    held += value.digits();
                    kept.insert(cell, value.clone());
                }
                value
            } else if let Some(value) = kept.get(&cell) {
                value.clone()
            } else {
                match Self::node(cells, atoms, cell)? {
                    Node::Value(value) => value,
                    Node::Apply(function, arguments) => {
                        tasks.push((cell, Some(function)));
                        tasks.extend(arguments.iter().rev().map(|&argument| (argument, None)));
                        continue;
                    }
                }
            };
            held += value.digits();
            if held * size_of::<Cell>() > self.max_bytes.max(1 << 16) {
                return Err(Fault::out_of_memory());
            }
            values.push(value);
        }
        Ok(values.swap_remove(0))
    }

    #[inline]
    fn node<'a>(cells: &'a Heap, atoms: &Atoms, term: Cell) -> Result<Node<'a>> {
        let term = cells.resolve(term);
        if let Some(value) = term.as_int() {
            return Ok(Node::Value(Number::Int(value)));
        }
        match cells.callable(term) {
            Some((functor, arguments)) => match Function::of(functor) {
                Some(Function::GetBit) => Ok(cells
                    .bit(arguments[0], arguments[1])
                    .map_or(Node::Apply(Function::GetBit, arguments), Node::Value)),
                Some(function) => Ok(Node::Apply(function, arguments)),
                None if functor == Functor::LIST => character_code(cells, atoms, term),
                None => Err(Fault::type_error("evaluable", functor)),
            },
            None => match cells.as_number(term) {
                Some(value) => Ok(Node::Value(value)),
                None if term.is_var() => Err(Fault::instantiation()),
                None => character_code(cells, atoms, term),
            },
        }
    }

    /// `arguments` has as many numbers as the function's arity.
    pub fn apply(&mut self, function: Function, arguments: &[Number]) -> Result<Number> {
        if exact::is_instant(function, arguments) {
            return self.apply_here(function, arguments);
        }
        // One expression may hold thousands of operations that are each nearly slow.
        checkpoint::check()?;
        match arguments {
            [base, exponent, modulus] => self.modular_power(base, exponent, modulus),
            _ if !exact::is_slow(function, arguments) => self.apply_here(function, arguments),
            _ => {
                self.reserve(arguments.iter().map(|number| 64 * number.digits()).sum())?;
                let (mut copy, arguments) = (self.clone(), Arc::<[Number]>::from(arguments));
                let work =
                    move || copy.apply_here(function, &arguments).map_err(Fault::into_sendable);
                detach::detached(work)?.map_err(|fault| fault())
            }
        }
    }

    #[inline]
    fn apply_here(&mut self, function: Function, arguments: &[Number]) -> Result<Number> {
        match arguments {
            [] => Ok(self.constant(function)),
            [value] => self.unary(function, value),
            [left, right, ..] => self.binary(function, left, right),
        }
    }

    fn constant(&mut self, function: Function) -> Number {
        match function {
            Function::Pi => Number::Float(std::f64::consts::PI),
            Function::E => Number::Float(std::f64::consts::E),
            Function::Inf | Function::Infinite => Number::Float(f64::INFINITY),
            Function::Epsilon => Number::Float(f64::EPSILON),
            Function::MaxTaggedInteger => Number::Int(Cell::MAX_INT),
            Function::MinTaggedInteger => Number::Int(Cell::MIN_INT),
            Function::MaxInteger => Number::Int(i64::MAX),
            Function::MinInteger => Number::Int(i64::MIN),
            Function::RandomFloat => Number::Float(self.random.float()),
            Function::CpuTime => Number::Float(clock::cpu_time()),
            Function::RealTime => Number::Int(clock::wall_time() as i64),
            _ => Number::Float(f64::NAN),
        }
    }
}

/// The code in `"a"`, `[a]` or `[97]`.
#[cold]
fn character_code<'a>(cells: &Heap, atoms: &Atoms, term: Cell) -> Result<Node<'a>> {
    let element = match cells.as_cons(term) {
        Some((element, Cell::NIL)) => element,
        Some(_) => return Err(Fault::type_error("[]", term).because("a list must hold one code")),
        None => term,
    };
    let text = match cells.view(element) {
        View::Number(value) => return Ok(Node::Value(value)),
        View::Atom(atom) => atoms.text(atom).to_owned(),
        View::String(text) => text.to_owned(),
        _ => String::new(),
    };
    let character = text.parse::<char>().map_err(|_| Fault::expected("character", element))?;
    Ok(Node::Value(Number::Int(character as i64)))
}
