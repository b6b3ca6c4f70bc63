//! The arithmetic instructions: small integers in line, floats close by, and the rest by way of
//! [`Arithmetic`](crate::arithmetic::Arithmetic).

use super::Machine;
use super::raw::{self, Address, Unchecked};
use super::run::are_small;
use crate::arithmetic::Function;
use crate::compile::Slot;
use crate::compile::instruction::{Operator, Orders};
use crate::term::cell::BoxKind;
use crate::term::{Cell, Functor, Number, Result, Tag, known};

const FLOAT_HEADER: Cell = Cell::box_header(BoxKind::Float, 8);

impl Machine {
    /// Evaluates an expression.
    #[inline]
    pub fn evaluate(&mut self, term: Cell) -> Result<Number> {
        match term.as_int() {
            Some(value) => Ok(Number::Int(value)),
            None => self.arithmetic.evaluate(&self.heap, &self.atoms, term),
        }
    }

    /// Adds or subtracts. The tagged cells overflow exactly when the result is not small.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        at: Address,
        operator: Operator,
        to: Slot,
        left: Cell,
        right: Cell,
    ) -> Address {
        if are_small(left, right) {
            let (left, right) = (left.0 as i64, right.0 as i64 - Tag::Integer as i64);
            let result = if operator == Operator::Add {
                left.checked_add(right)
            } else {
                left.checked_sub(right)
            };
            if let Some(result) = result {
                self.set(to, Cell(result as u64));
                return at.next();
            }
        }
        self.binary_slowly(at, operator, None, to, left, right)
    }

    #[inline(always)]
    pub(super) fn binary(
        &mut self,
        at: Address,
        operator: Operator,
        function: Function,
        to: Slot,
        left: Cell,
        right: Cell,
    ) -> Address {
        if are_small(left, right)
            && let Some(result) =
                on_integers(operator, left.int_value(), right.int_value()).and_then(Cell::try_int)
        {
            self.set(to, result);
            return at.next();
        }
        self.binary_slowly(at, operator, Some(function), to, left, right)
    }

    #[inline(never)]
    fn binary_slowly(
        &mut self,
        at: Address,
        operator: Operator,
        function: Option<Function>,
        to: Slot,
        left: Cell,
        right: Cell,
    ) -> Address {
        if !self.attention
            && let Some(result) = self
                .as_floats(left, right)
                .and_then(|(left, right)| on_floats(operator, left, right))
        {
            let start = self.allocate(2);
            self.heap.cells.put(FLOAT_HEADER);
            self.heap.cells.put(Cell(result.to_bits()));
            self.set(to, Cell::pointer(Tag::Boxed, start));
            return at.next();
        }
        self.binary_in_general(at, operator, function, to, left, right)
    }

    #[inline(never)]
    fn binary_in_general(
        &mut self,
        at: Address,
        operator: Operator,
        function: Option<Function>,
        to: Slot,
        left: Cell,
        right: Cell,
    ) -> Address {
        let name = if operator == Operator::Add { known::PLUS } else { known::MINUS };
        self.calculate(
            at,
            function.or_else(|| Function::of(Functor::new(name, 2))),
            to,
            &[left, right],
        )
    }

    /// Both as floats, if one is a float and the other a float or an integer that one holds exactly.
    #[inline(always)]
    fn as_floats(&self, left: Cell, right: Cell) -> Option<(f64, f64)> {
        let as_float = |cell: Cell| match cell.tag() {
            Tag::Integer if cell.int_value().unsigned_abs() < 1 << 53 => {
                Some(cell.int_value() as f64)
            }
            Tag::Boxed if *self.heap.cells.at(cell.address()) == FLOAT_HEADER => {
                Some(f64::from_bits(self.heap.cells.at(cell.address() + 1).0))
            }
            _ => None,
        };
        if are_small(left, right) { None } else { Some((as_float(left)?, as_float(right)?)) }
    }

    /// Applies a function to its operands, or evaluates the one operand.
    #[inline(never)]
    pub(super) fn calculate(
        &mut self,
        at: Address,
        function: Option<Function>,
        to: Slot,
        operands: &[Cell],
    ) -> Address {
        if self.attention {
            return self.suspend(at);
        }
        let result = self.evaluate(operands[0]).and_then(|first| match (function, operands) {
            (Some(function), &[_, second]) => {
                let second = self.evaluate(second)?;
                self.arithmetic.apply(function, &[first, second])
            }
            (Some(function), _) => self.arithmetic.apply(function, &[first]),
            (None, _) => Ok(first),
        });
        match result {
            Ok(number) => {
                let result = self.heap.number(&number);
                self.set(to, result);
                self.after_builtin();
                at.next()
            }
            Err(fault) => self.throw_at(at, fault, Functor::new(known::IS, 2)),
        }
    }

    #[inline(never)]
    pub(super) fn compare_values(
        &mut self,
        at: Address,
        accept: Orders,
        left: Cell,
        right: Cell,
        target: i32,
    ) -> Address {
        if self.attention {
            return self.suspend(at);
        }
        let order = match self.as_floats(left, right) {
            Some((left, right)) => left.partial_cmp(&right),
            None => match self.evaluate(left).and_then(|left| Ok((left, self.evaluate(right)?))) {
                Ok((left, right)) => self.arithmetic.compare(&left, &right),
                Err(fault) => return self.throw_at(at, fault, Functor::new(comparison(accept), 2)),
            },
        };
        match target {
            _ if accept.contains(order) => at.next(),
            0 => raw::backtrack(),
            _ => at.offset(target),
        }
    }
}

fn comparison(accept: Orders) -> crate::term::Atom {
    match accept.0 & !Orders::UNORDERED {
        1 => known::LESS,
        2 => known::EQUAL_VALUE,
        3 => known::LESS_OR_EQUAL,
        4 => known::GREATER,
        5 => known::UNEQUAL_VALUE,
        _ => known::GREATER_OR_EQUAL,
    }
}

/// `None` leaves the case to the general code.
#[inline(always)]
fn on_integers(operator: Operator, left: i64, right: i64) -> Option<i64> {
    match operator {
        Operator::Multiply => left.checked_mul(right),
        Operator::Quotient => left.checked_div(right),
        Operator::Modulo if right > 0 => Some(left.rem_euclid(right)),
        Operator::Remainder => left.checked_rem(right),
        Operator::ShiftLeft if (0..61).contains(&right) => left.checked_mul(1 << right),
        Operator::ShiftRight if (0..64).contains(&right) => Some(left >> right),
        Operator::And => Some(left & right),
        Operator::Or => Some(left | right),
        Operator::Minimum => Some(left.min(right)),
        Operator::Maximum => Some(left.max(right)),
        _ => None,
    }
}

/// Only ordinary results: the flags say what the others mean.
#[inline(always)]
fn on_floats(operator: Operator, left: f64, right: f64) -> Option<f64> {
    let result = match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide => left / right,
        _ => return None,
    };
    result.is_normal().then_some(result)
}
