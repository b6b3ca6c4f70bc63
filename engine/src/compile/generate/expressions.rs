//! Steps for arithmetic and tests.

use super::Generator;
use crate::arithmetic::Function;
use crate::compile::Slot;
use crate::compile::goals::Test;
use crate::compile::instruction::{Classes, Instruction};
use crate::term::{Functor, Tag, Terms, Word};

/// Deeper expressions are built as terms and evaluated when the clause runs.
const MAX_EXPRESSION_DEPTH: usize = 24;

impl Generator<'_> {
    /// A slot whose term evaluates to the value of the expression.
    fn operand(&mut self, term: Word, depth: usize) -> Slot {
        let term = self.block.resolve(term);
        let applied = self.block.callable(term).filter(|_| depth < MAX_EXPRESSION_DEPTH);
        let Some((functor, arguments)) = applied else { return self.put(term) };
        match (Function::of(functor), arguments) {
            (Some(function), &[argument]) => {
                let from = self.operand(argument, depth + 1);
                self.compute(|to| Instruction::Unary { function, to, from })
            }
            (Some(function), &[left, right]) if functor != Functor::LIST => {
                self.binary(function, [left, right], depth)
            }
            _ => self.put(term),
        }
    }

    fn binary(&mut self, function: Function, operands: [Word; 2], depth: usize) -> Slot {
        let [mut left, mut right] = operands.map(|term| self.block.resolve(term));
        if left.is(Tag::Integer) && matches!(function, Function::Add | Function::Multiply) {
            (left, right) = (right, left);
        }
        let left = self.operand(left, depth + 1);
        if right.is(Tag::Integer) {
            return self.compute(|to| match function {
                Function::Add => Instruction::AddInt { to, left, right },
                Function::Subtract => Instruction::SubtractInt { to, left, right },
                Function::Multiply => Instruction::MultiplyInt { to, left, right },
                Function::Quotient => Instruction::QuotientInt { to, left, right },
                Function::Mod => Instruction::ModuloInt { to, left, right },
                _ => Instruction::BinaryInt { function, to, left, right },
            });
        }
        let right = self.operand(right, depth + 1);
        self.compute(|to| match function {
            Function::Add => Instruction::Add { to, left, right },
            Function::Subtract => Instruction::Subtract { to, left, right },
            Function::Multiply => Instruction::Multiply { to, left, right },
            _ => Instruction::Binary { function, to, left, right },
        })
    }

    pub(super) fn is(&mut self, result: Word, expression: Word) {
        let mut from = self.operand(expression, 0);
        let is_computed = self.block.callable(expression).is_some_and(|(functor, arguments)| {
            matches!(arguments.len(), 1 | 2)
                && functor != Functor::LIST
                && Function::of(functor).is_some()
        });
        if !is_computed && !self.block.is_number(expression) {
            from = self.compute(|to| Instruction::Evaluate { to, from });
        }
        self.get(from, result);
    }

    pub(super) fn test(&mut self, test: Test, target: i32) {
        let block = self.block;
        let instruction = match test {
            Test::Class(Classes(Classes::INTEGER), term) => {
                let first = self.put(term);
                Instruction::Integers { first, second: first, target }
            }
            Test::Class(Classes(accept), term)
                if [accept, !accept].contains(&Classes::VARIABLE) =>
            {
                Instruction::IsVariable {
                    expect: accept == Classes::VARIABLE,
                    from: self.put(term),
                    target,
                }
            }
            Test::Class(accept, term) => Instruction::Test { from: self.put(term), accept, target },
            Test::Order(accept, left, right) => {
                Instruction::Order { accept, left: self.put(left), right: self.put(right), target }
            }
            Test::Identical(expect, left, right) => {
                match (block.resolve(left), block.resolve(right)) {
                    (term, value) | (value, term) if value.is_immediate() => {
                        Instruction::IdenticalConstant {
                            expect,
                            from: self.put(term),
                            target,
                            value,
                        }
                    }
                    _ => Instruction::Identical {
                        expect,
                        left: self.put(left),
                        right: self.put(right),
                        target,
                    },
                }
            }
            Test::Compare(accept, left, right) => match (block.resolve(left), block.resolve(right))
            {
                (left, right) if right.is(Tag::Integer) => {
                    Instruction::CompareInt { accept, left: self.operand(left, 0), target, right }
                }
                (right, left) if right.is(Tag::Integer) => Instruction::CompareInt {
                    accept: accept.mirrored(),
                    left: self.operand(left, 0),
                    target,
                    right,
                },
                _ => Instruction::Compare {
                    accept,
                    left: self.operand(left, 0),
                    right: self.operand(right, 0),
                    target,
                },
            },
        };
        self.emit(instruction);
    }
}
