//! What each instruction does. An arm that succeeds says where to go; one that fails falls out of
//! the `match`, to the backtracking at the bottom.

use super::dispatch::{Attempt, Gear, Then};
use super::lookahead::Likeness;
use super::switch::guard;
use crate::compile::Instruction;
use crate::compile::instruction::{Classes, Operator, SCRATCH};
use crate::machine::Machine;
use crate::machine::raw::{self, Address};
use crate::term::{Cell, Tag, order};

impl Machine {
    #[inline(always)]
    pub(in crate::machine) fn step<G: Gear>(&mut self, gear: G, at: Address) -> Attempt<Then, G> {
        use Instruction::*;

        // Continues at the given address, or after this instruction.
        macro_rules! go {
            () => {
                go!(at.next())
            };
            ($address:expr) => {
                return Ok(Then::Go($address))
            };
        }
        // The same, for an address that takes a call to find.
        macro_rules! go_slowly {
            ($address:expr) => {{
                gear.detour()?;
                go!($address)
            }};
        }
        // Continues after a test that holds, and at its target, if it has one, otherwise.
        macro_rules! branch {
            ($holds:expr) => {
                if $holds {
                    go!()
                }
            };
            ($holds:expr, $target:expr) => {
                if $holds {
                    go!()
                } else if *$target != 0 {
                    go!(at.offset(*$target))
                }
            };
        }
        // Lets woken goals and the collector run before this instruction does.
        macro_rules! attend {
            () => {
                if self.attention {
                    go_slowly!(self.suspend(at))
                }
            };
        }

        macro_rules! binary {
            ($($operand:expr),*) => {
                go!(self.binary(gear, at, $($operand),*)?)
            };
        }

        match at.instruction() {
            &Move { to, from } => {
                *self.anywhere(to) = *self.anywhere(from);
                go!()
            }
            Copy { moves } => {
                self.copy_slots(moves);
                go!()
            }
            Load { moves } => {
                self.load_slots(moves);
                go!()
            }
            Store { moves } => {
                self.store_slots(moves);
                go!()
            }
            &Constant { to, value } => {
                self.set(to, value);
                go!()
            }
            Variable { to, copy } => {
                self.allocate(gear, 1)?;
                let variable = self.new_variable();
                self.set(*to, variable);
                *self.anywhere(*copy) = variable;
                go!()
            }
            &Float { to, value } => {
                let float = self.new_float(gear, value)?;
                self.set(to, float);
                go!()
            }
            Build { tag, to, parts } => {
                let start = self.allocate(gear, *parts as usize)?;
                let next = self.write_parts(at.next(), *parts as usize, start);
                self.set(*to, Cell::pointer(*tag, start));
                go!(next)
            }
            BuildList { to, head, tail } => {
                self.allocate(gear, 2)?;
                let list = self.new_list(*head, *tail);
                self.set(*to, list);
                go!()
            }
            BuildStructure { to, from, header } => {
                let structure = self.new_structure(gear, *header, from)?;
                self.set((*to).into(), structure);
                go!()
            }

            &GetConstant { from, value } => {
                branch!(self.get_constant(gear, self.get(from), value)?)
            }
            &GetValue { left, right } => {
                branch!(self.get_value(gear, self.get(left), self.get(right))?)
            }
            &GetConstantProceed { from, value } => {
                if self.get_constant(gear, self.get(from), value)? {
                    go!(self.continuation)
                }
            }
            &GetValueProceed { left, right } => {
                if self.get_value(gear, self.get(left), self.get(right))? {
                    go!(self.continuation)
                }
            }
            &GetStructure { from, functor } => {
                if let Some(next) = self.get_structure(gear, at.next(), self.get(from), functor)? {
                    go!(next)
                }
            }
            GetStructureFirsts { from, to, functor } => {
                branch!(self.get_structure_firsts(gear, self.get((*from).into()), *functor, to)?)
            }
            &GetList { from, count } => {
                gear.detour()?;
                if let Some(next) = self.get_list(at.next(), self.get(from), count as usize) {
                    go!(next)
                }
            }
            GetListFirsts { from, head, tail } => {
                branch!(self.get_list_firsts(gear, self.get(*from), head, tail)?)
            }
            GetListValue { from, head, tail } => {
                branch!(self.get_list_head(
                    gear,
                    self.get(*from),
                    self.get(*head),
                    tail,
                    Self::get_value
                )?)
            }
            GetListConstant { from, tail, value } => {
                branch!(self.get_list_head(
                    gear,
                    self.get(*from),
                    *value,
                    tail,
                    Self::get_constant
                )?)
            }
            GetListValues { from, head, tail } => {
                branch!(self.get_list_values(gear, self.get(*from), head, tail)?)
            }

            Allocate { level, size, count, saved } => {
                self.push_frame(gear, (*size).into())?;
                self.fill_frame(*level, *count, saved);
                go!()
            }
            &StoreLevel { to } => {
                *self.anywhere(to) = Cell::count(self.cut_level);
                go!()
            }
            Call { loads, predicate } => {
                self.load_call(gear, loads, Self::copy_slots)?;
                self.continuation = at.next();
                return Ok(self.begin_call(*predicate));
            }
            LoadCall { loads, predicate } => {
                self.load_call(gear, loads, Self::load_slots)?;
                self.continuation = at.next();
                return Ok(self.begin_call(*predicate));
            }
            Execute { loads, predicate } => {
                self.copy_slots(&loads.moves);
                return Ok(self.begin_call(*predicate));
            }
            LeaveExecute { loads, predicate } => {
                self.load_slots(&loads.moves);
                self.pop_frame();
                return Ok(self.begin_call(*predicate));
            }
            &CallClosure { extra, module, predicate } => {
                gear.detour()?;
                return Ok(match self.load_closure(module, extra as usize) {
                    Some(callee) => self.begin_call(callee),
                    None => Then::Enter(predicate),
                });
            }
            Proceed => go!(self.continuation),
            LeaveProceed => {
                self.pop_frame();
                go!(self.continuation)
            }
            Builtin { count, row, arguments } => {
                gear.detour()?;
                attend!();
                go!(self.run_inline(at, *row, *count, arguments))
            }

            &Jump { target } => go!(at.offset(target)),
            Fail => attend!(),
            Wake => {
                attend!();
                go!()
            }
            NeckCut => {
                attend!();
                go!(self.cut(gear, at, self.cut_level)?)
            }
            &Cut { level } => {
                attend!();
                let level = self.anywhere(level).int_value() as usize;
                go!(self.cut(gear, at, level)?)
            }
            &SoftCut { level } => {
                gear.detour()?;
                attend!();
                let level = self.anywhere(level).int_value() as usize;
                self.soft_cut(level);
                go!()
            }
            &TryElse { framed, level, target } => {
                attend!();
                *self.anywhere(level) = Cell::count(self.choices.len());
                // With a frame, the continuation only tells the collector which slots live.
                let continuation = if framed { at.offset(target) } else { self.continuation };
                self.push_choice(gear, at.offset(target), continuation, 0)?;
                go!()
            }

            &Foresee { all, left, right } => {
                attend!();
                let (left, right) = (self.value(left), self.value(right));
                let likeness = self.look(gear, left, right)?;
                let is_plain = left.is(Tag::Variable) || right.is(Tag::Variable);
                let sure = all && (likeness == Likeness::Identical || is_plain);
                go!(self.foresee(at, likeness == Likeness::Clashing, sure))
            }
            &ForeseeKey { all, from, key } => {
                attend!();
                let term = self.value(from);
                let clashes = !term.is_var() && self.key(term) != key;
                go!(self.foresee(at, clashes, all && !term.is(Tag::Attributed)))
            }

            Test { from, accept, target } => {
                attend!();
                branch!(self.is_of(*accept, self.value(*from)), target)
            }
            IsVariable { expect, from, target } => {
                attend!();
                branch!(self.value(*from).is_var() == *expect, target)
            }
            Integers { first, second, target } => {
                // Woken goals cannot undo a binding, so only a failure need wait for them.
                if self.small(*first).is_some() && self.small(*second).is_some() {
                    go!()
                }
                attend!();
                let is_integer =
                    |from: &_| self.is_of(Classes(Classes::INTEGER), self.value(*from));
                branch!(is_integer(first) && is_integer(second), target)
            }
            Unbound { from, target } => branch!(self.value(*from).is_var(), target),
            Identical { expect, left, right, target } => {
                attend!();
                let (left, right) = (self.value(*left), self.value(*right));
                branch!(self.identical(gear, left, right)? == *expect, target)
            }
            IdenticalConstant { expect, from, target, value } => {
                attend!();
                branch!((self.value(*from) == *value) == *expect, target)
            }
            Order { accept, left, right, target } => {
                attend!();
                let order = self.order(gear, self.value(*left), self.value(*right))?;
                branch!(accept.contains(Some(order)), target)
            }
            Compare { accept, left, right, target } => {
                if let Some(x) = self.small(*left)
                    && let Some(y) = self.small(*right)
                {
                    branch!(accept.holds(x, y), target);
                    attend!()
                } else {
                    go_slowly!(self.compare_values(
                        at,
                        *accept,
                        self.value(*left),
                        self.value(*right),
                        *target
                    ))
                }
            }
            CompareInt { accept, left, target, right } => {
                let Some(x) = self.small(*left) else {
                    go_slowly!(self.compare_values(at, *accept, self.value(*left), *right, *target))
                };
                branch!(accept.holds(x, *right), target);
                attend!()
            }

            Argument { to, number, from } => {
                if let Some(argument) = self.argument(*number, *from) {
                    self.set(*to, argument);
                    go!()
                }
                gear.detour()?;
                attend!();
                go!(self.argument_slowly(at, *to, self.value(*number), self.value(*from)))
            }
            &NameArity { name, arity, from } => {
                attend!();
                go!(self.name_arity(gear, at, [name, arity], self.value(from))?)
            }
            &OrderOf { to, left, right } => {
                attend!();
                let found = self.order(gear, self.value(left), self.value(right))?;
                self.set(to, order::symbol(found));
                go!()
            }

            Add { to, left, right } => binary!(Operator::Add, to, left, Ok(right)),
            AddInt { to, left, right } => binary!(Operator::Add, to, left, Err(right)),
            Subtract { to, left, right } => binary!(Operator::Subtract, to, left, Ok(right)),
            SubtractInt { to, left, right } => binary!(Operator::Subtract, to, left, Err(right)),
            Multiply { to, left, right } => binary!(Operator::Multiply, to, left, Ok(right)),
            MultiplyInt { to, left, right } => binary!(Operator::Multiply, to, left, Err(right)),
            QuotientInt { to, left, right } => binary!(Operator::Quotient, to, left, Err(right)),
            ModuloInt { to, left, right } => binary!(Operator::Modulo, to, left, Err(right)),
            Binary { operator, to, left, right, .. } => binary!(*operator, to, left, Ok(right)),
            BinaryInt { operator, to, left, right, .. } => binary!(*operator, to, left, Err(right)),
            &Unary { function, to, from } => {
                go_slowly!(self.calculate(at, Some(function), to, &[self.value(from)]))
            }
            &Evaluate { to, from } => {
                let Some(value) = self.small(from) else {
                    go_slowly!(self.calculate(at, None, to, &[self.value(from)]))
                };
                self.set(to, value);
                go!()
            }

            Switch { .. } => go!(self.switch(at)),
            HashSwitch { .. } => go!(self.hash_switch(at)),
            SplitList { .. } => go!(self.try_split_list(at)),
            Guard { left, right } => go!(guard(at, self.small_at(left), || self.small_at(right))),
            GuardInt { left, right } => go!(guard(at, self.small_at(left), || Some(*right))),
            Alike { left, right } => go!(self.alike(gear, at, left, right)?),
            IfFree { from, free, other } => {
                go!(at.offset(if self.value(*from).is(Tag::Variable) { *free } else { *other }))
            }
            Inspect { position, missing } => {
                let Some(term) = self.inspect(position) else { go!(at.offset(*missing)) };
                self.set(SCRATCH, term);
                go!(if let Switch { .. } = at.next().instruction() {
                    self.switch(at.next())
                } else {
                    at.next()
                })
            }
            Try { arity, target } => {
                self.push_choice(gear, at.next(), self.continuation, (*arity).into())?;
                go!(at.offset(*target))
            }

            Backtrack => {
                go!(self.next_alternative())
            }

            Redo => go_slowly!(self.redo(at)),
            Resume => go_slowly!(self.resume()),
            Stop => go_slowly!(at),
            TrustElse | Part { .. } | Case { .. } | Retry { .. } | Trust { .. } | End { .. } => {
                raw::misplaced()
            }
        }
        go!(raw::backtrack())
    }
}
