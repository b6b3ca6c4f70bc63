//! The arithmetic instructions: small integers in line, floats close by, and the rest by way of
//! [`Arithmetic`](crate::arithmetic::Arithmetic).

use super::dispatch::{Attempt, Path};
use crate::arithmetic::Function;
use crate::compile::Slot;
use crate::compile::instruction::Orders;
use crate::machine::Machine;
use crate::machine::raw::{self, Address, Cells, Growing};
use crate::term::{Cell, Functor, Number, Result, Tag, Word, known};

/// The right operand of a binary function.
#[derive(Clone, Copy)]
pub(super) enum Operand<'a> {
    Register(&'a Slot),
    Integer(&'a Word),
}

impl Machine {
    /// Evaluates an expression.
    #[inline]
    pub fn evaluate(&mut self, term: Cell) -> Result<Number> {
        match term.as_int() {
            Some(value) => Ok(Number::Int(value)),
            None => self.arithmetic.evaluate(&self.heap, &self.atoms, term),
        }
    }

    #[inline(always)]
    pub(super) unsafe fn binary<P: Path>(
        &mut self,
        path: P,
        at: Address,
        function: Function,
        to: &Slot,
        left: &Slot,
        right: Operand,
    ) -> Attempt<Address, P> {
        if let Some(left) = self.small(*left)
            && let Some(right) = match right {
                Operand::Register(right) => self.small(*right),
                Operand::Integer(value) => Some(value.cell()),
            }
            && let Some(result) = on_integers(function, left, right)
        {
            self.set(*to, result);
            return Ok(at.next());
        }
        raw::unlikely();
        let operands = |m: &Machine| match right {
            Operand::Register(right) => [m.value(*left), m.value(*right)],
            Operand::Integer(value) => [m.value(*left), value.cell()],
        };
        // Woken goals cannot change a number, so they need not run first.
        if let Some([left, right]) = self.as_floats(operands(self))
            && let Some(result) = on_floats(function, left, right)
        {
            let result = self.new_float(path, result)?;
            self.set(*to, result);
            return Ok(at.next());
        }
        path.bail_out()?;
        Ok(self.calculate(at, Some(function), *to, &operands(self)))
    }

    #[inline(always)]
    pub(in crate::machine) unsafe fn new_float<P: Path>(
        &mut self,
        path: P,
        value: f64,
    ) -> Attempt<Cell, P> {
        let start = self.allocate(path, 2)?;
        self.heap.cells_mut().put([Word::FLOAT_HEADER.cell(), raw::cell(value.to_bits())]);
        Ok(Cell::pointer(Tag::Boxed, start))
    }

    /// Both as floats, if one is a float and the other a float or an integer that one holds exactly.
    #[inline(always)]
    unsafe fn as_floats(&self, [left, right]: [Cell; 2]) -> Option<[f64; 2]> {
        let float = |cell: Cell| {
            (cell.is(Tag::Boxed)
                && self.heap.behind(cell, Tag::Boxed, 0) == Word::FLOAT_HEADER.cell())
            .then(|| f64::from_bits(self.heap.behind(cell, Tag::Boxed, 1).bits()))
        };
        let exact = |cell: Cell| {
            cell.as_int().filter(|value| value.unsigned_abs() < 1 << 53).map(|value| value as f64)
        };
        match float(left) {
            Some(left) => Some([left, float(right).or_else(|| exact(right))?]),
            None => Some([exact(left)?, float(right)?]),
        }
    }

    /// Applies a function to its operands, or evaluates the one operand.
    #[inline(never)]
    pub(in crate::machine) unsafe fn calculate(
        &mut self,
        at: Address,
        function: Option<Function>,
        to: Slot,
        operands: &[Cell],
    ) -> Address {
        if self.attention {
            return self.suspend(at);
        }
        let bit =
            (function == Some(Function::GetBit)).then(|| self.heap.bit(operands[0], operands[1]));
        if let Some(Some(Number::Int(bit))) = bit {
            self.set(to, Cell::int(bit));
            return at.next();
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
    pub(in crate::machine) unsafe fn compare_values(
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
        let order = match self.as_floats([left, right]) {
            Some([left, right]) => left.partial_cmp(&right),
            None => match self.evaluate(left).and_then(|left| Ok((left, self.evaluate(right)?))) {
                Ok((left, right)) => crate::arithmetic::compare(&left, &right),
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
unsafe fn on_integers(function: Function, x: Cell, y: Cell) -> Option<Cell> {
    // Without its tag a cell is its value times 8, which overflows exactly when it is not small.
    let scaled = |cell: Cell| cell.bits() as i64 - Tag::Integer as i64;
    let tagged = |scaled: i64| raw::cell((scaled + Tag::Integer as i64) as u64);
    let (left, right) = (x.int_value(), y.int_value());
    match function {
        Function::Add => (x.bits() as i64).checked_add(scaled(y)).map(|sum| raw::cell(sum as u64)),
        Function::Subtract => {
            (x.bits() as i64).checked_sub(scaled(y)).map(|rest| raw::cell(rest as u64))
        }
        Function::Multiply => scaled(x).checked_mul(right).map(tagged),
        Function::Quotient if right > 0 => Some(Cell::int(left / right)),
        Function::Mod if right > 0 => Some(Cell::int(left.rem_euclid(right))),
        Function::Rem if right > 0 => Some(Cell::int(left % right)),
        Function::ShiftLeft if (0..61).contains(&right) => {
            scaled(x).checked_mul(1 << right).map(tagged)
        }
        Function::ShiftRight if (0..64).contains(&right) => Some(Cell::int(left >> right)),
        Function::And => Some(raw::cell(x.bits() & y.bits())),
        Function::Or => Some(raw::cell(x.bits() | y.bits())),
        Function::Min => Some(if left < right { x } else { y }),
        Function::Max => Some(if left < right { y } else { x }),
        _ => None,
    }
}

/// Only ordinary results: the flags say what the others mean.
#[inline(always)]
fn on_floats(function: Function, left: f64, right: f64) -> Option<f64> {
    let result = match function {
        Function::Add => left + right,
        Function::Subtract => left - right,
        Function::Multiply => left * right,
        Function::Divide => left / right,
        _ => return None,
    };
    result.is_normal().then_some(result)
}
