//! What each instruction does. A step that succeeds says where to go; one that fails reaches its end,
//! and backtracks.

use super::arithmetic::Operand;
use super::dispatch::{Attempt, Handler, Path, Step, Then, fast};
use super::lookahead::Match;
use super::switch::guard;
use crate::arithmetic::Function;
use crate::compile::Instruction::{self, Switch};
use crate::compile::instruction::{Classes, Opcode, SCRATCH};
use crate::machine::raw::{self, Address};
use crate::machine::{Machine, order};
use crate::term::{Cell, Tag};

/// Makes the table of handlers from a step for each instruction. With `&`, a step has its operands
/// by value; otherwise it reads each when it needs it, which spares processor registers.
macro_rules! steps {
    (|$m:ident, $path:ident, $at:ident, $d:tt| $($(&$($copied:lifetime)?)? $name:ident $fields:tt => $body:expr,)*) => {
        pub(super) static HANDLERS: [Handler; Opcode::Stop as usize + 1] = {
            let mut table: [Handler; Opcode::Stop as usize + 1] = [operand; Opcode::Stop as usize + 1];
            $({
                struct This;
                impl Step for This {
                    #[inline(always)]
                    #[allow(unreachable_code, unused_macros, unused_variables)]
                    unsafe fn run<P: Path>($m: &mut Machine, $path: P, $at: Address) -> Attempt<Then, P> {
                        // Continues at the given address, or after this instruction.
                        macro_rules! go {
                            () => { go!($at.next()) };
                            ($d address:expr) => { return Ok(Then::Go($d address)) };
                        }
                        // The same, for an address that takes a call to find.
                        macro_rules! go_slowly {
                            ($d address:expr) => {{ $path.bail_out()?; go!($d address) }};
                        }
                        // Continues after a test that holds, or else at its target if it has one.
                        macro_rules! branch {
                            ($d holds:expr) => { if $d holds { go!() } };
                            ($d holds:expr, $d target:expr) => {
                                if $d holds { go!() } else if *$d target != 0 { go!($at.offset(*$d target)) }
                            };
                        }
                        // Lets woken goals and the collector run before this instruction does.
                        macro_rules! attend {
                            () => { if $m.attention { go_slowly!($m.suspend($at)) } };
                        }
                        macro_rules! binary {
                            ($d($d operand:expr),*) => { go!($m.binary($path, $at, $d($d operand),*)?) };
                        }
                        let $(&$($copied)?)? Instruction::$name $fields = $at.instruction() else {
                            raw::misplaced()
                        };
                        $body;
                        go!(raw::backtrack())
                    }
                }
                table[Opcode::$name as usize] = fast::<This>;
            })*
            table
        };
    };
}

/// The handler of an instruction that is only ever an operand of another.
unsafe fn operand(_: &mut Machine, _: Address, _: i32) -> Address {
    raw::misplaced()
}

steps! { |m, path, at, $|
    &Move { to, from } => {
        *m.anywhere(to) = *m.anywhere(from);
        go!()
    },
    Copy { moves } => {
        m.copy_slots(moves);
        go!()
    },
    Load { moves } => {
        m.load_slots(moves);
        go!()
    },
    Store { moves } => {
        m.store_slots(moves);
        go!()
    },
    &Constant { to, value } => {
        m.set(to, value.cell());
        go!()
    },
    Variable { to, copy } => {
        m.allocate(path, 1)?;
        let variable = m.new_variable();
        m.set(*to, variable);
        *m.anywhere(*copy) = variable;
        go!()
    },
    &Float { to, value } => {
        let float = m.new_float(path, value)?;
        m.set(to, float);
        go!()
    },
    Build { tag, to, parts } => {
        let start = m.allocate(path, *parts as usize)?;
        let next = m.write_parts(at.next(), *parts as usize, start);
        m.set(*to, Cell::pointer(*tag, start));
        go!(next)
    },
    BuildList { to, head, tail } => {
        m.allocate(path, 2)?;
        let list = m.new_list(*head, *tail);
        m.set(*to, list);
        go!()
    },
    BuildStructure { to, from, header } => {
        let structure = m.new_structure(path, *header, from)?;
        m.set((*to).into(), structure);
        go!()
    },

    &GetConstant { from, value } => {
        branch!(m.get_constant(path, m.get(from), value.cell())?)
    },
    &GetValue { left, right } => {
        branch!(m.get_value(path, m.get(left), m.get(right))?)
    },
    &GetConstantProceed { from, value } => {
        if m.get_constant(path, m.get(from), value.cell())? {
            go!(m.continuation)
        }
    },
    &GetValueProceed { left, right } => {
        if m.get_value(path, m.get(left), m.get(right))? {
            go!(m.continuation)
        }
    },
    &GetStructure { from, functor } => {
        if let Some(next) = m.get_structure(path, at.next(), m.get(from), functor)? {
            go!(next)
        }
    },
    GetStructureFirsts { from, to, functor } => {
        branch!(m.get_structure_firsts(path, m.get((*from).into()), *functor, to)?)
    },
    &GetList { from, count } => {
        path.bail_out()?;
        if let Some(next) = m.get_list(at.next(), m.get(from), count as usize) {
            go!(next)
        }
    },
    GetListFirsts { from, head, tail } => {
        branch!(m.get_list_firsts(path, m.get(*from), head, tail)?)
    },
    GetListValue { from, head, tail } => {
        branch!(m.get_list_head(
            path,
            m.get(*from),
            m.get(*head),
            tail,
            |m, path, a, b| m.get_value(path, a, b)
        )?)
    },
    GetListConstant { from, tail, value } => {
        branch!(m.get_list_head(
            path,
            m.get(*from),
            value.cell(),
            tail,
            |m, path, a, b| m.get_constant(path, a, b)
        )?)
    },
    GetListValues { from, head, tail } => {
        branch!(m.get_list_values(path, m.get(*from), head, tail)?)
    },

    Allocate { level, size, count, saved } => {
        m.push_frame(path, (*size).into())?;
        m.fill_frame(*level, *count, saved);
        go!()
    },
    &StoreLevel { to } => {
        *m.anywhere(to) = Cell::count(m.cut_level);
        go!()
    },
    Call { loads, predicate } => {
        m.load_call(path, loads, |m, moves| m.copy_slots(moves))?;
        m.continuation = at.next();
        return Ok(m.begin_call(*predicate));
    },
    LoadCall { loads, predicate } => {
        m.load_call(path, loads, |m, moves| m.load_slots(moves))?;
        m.continuation = at.next();
        return Ok(m.begin_call(*predicate));
    },
    Execute { loads, predicate } => {
        m.copy_slots(&loads.moves);
        return Ok(m.begin_call(*predicate));
    },
    LeaveExecute { loads, predicate } => {
        m.load_slots(&loads.moves);
        m.pop_frame();
        return Ok(m.begin_call(*predicate));
    },
    &CallClosure { extra, module, predicate } => {
        path.bail_out()?;
        return Ok(match m.load_closure(module, extra as usize) {
            Some(callee) => m.begin_call(callee),
            None => Then::Enter(predicate),
        });
    },
    Proceed {} => go!(m.continuation),
    LeaveProceed {} => {
        m.pop_frame();
        go!(m.continuation)
    },
    Builtin { count, row, arguments } => {
        path.bail_out()?;
        attend!();
        go!(m.run_inline(at, *row, *count, arguments))
    },

    &Jump { target } => go!(at.offset(target)),
    Fail {} => attend!(),
    Wake {} => {
        attend!();
        go!()
    },
    NeckCut {} => {
        attend!();
        go!(m.cut(path, at, m.cut_level)?)
    },
    &Cut { level } => {
        attend!();
        let level = m.anywhere(level).int_value() as usize;
        go!(m.cut(path, at, level)?)
    },
    &SoftCut { level } => {
        path.bail_out()?;
        attend!();
        let level = m.anywhere(level).int_value() as usize;
        m.soft_cut(level);
        go!()
    },
    &TryElse { framed, level, target } => {
        attend!();
        *m.anywhere(level) = Cell::count(m.choices.len());
        // With a frame, the continuation only tells the collector which slots live.
        let continuation = if framed { at.offset(target) } else { m.continuation };
        m.push_choice(path, at.offset(target), continuation, 0)?;
        go!()
    },

    &Foresee { all, left, right } => {
        attend!();
        let (left, right) = (m.value(left), m.value(right));
        let likeness = m.look(path, left, right)?;
        let is_plain = left.is(Tag::Variable) || right.is(Tag::Variable);
        let sure = all && (likeness == Match::Identical || is_plain);
        go!(m.foresee(at, likeness == Match::Clashing, sure))
    },
    &ForeseeKey { all, from, key } => {
        attend!();
        let term = m.value(from);
        let clashes = !term.is_var() && m.key(term) != key;
        go!(m.foresee(at, clashes, all && !term.is(Tag::Attributed)))
    },

    Test { from, accept, target } => {
        attend!();
        branch!(m.is_of(*accept, m.value(*from)), target)
    },
    IsVariable { expect, from, target } => {
        attend!();
        branch!(m.value(*from).is_var() == *expect, target)
    },
    Integers { first, second, target } => {
        // Woken goals cannot undo a binding, so only a failure need wait for them.
        if m.small(*first).is_some() && m.small(*second).is_some() {
            go!()
        }
        attend!();
        let is_integer =
            |from: &_| m.is_of(Classes(Classes::INTEGER), m.value(*from));
        branch!(is_integer(first) && is_integer(second), target)
    },
    Unbound { from, target } => branch!(m.value(*from).is_var(), target),
    Identical { expect, left, right, target } => {
        attend!();
        let (left, right) = (m.value(*left), m.value(*right));
        branch!(m.identical(path, left, right)? == *expect, target)
    },
    IdenticalConstant { expect, from, target, value } => {
        attend!();
        branch!((m.value(*from) == value.cell()) == *expect, target)
    },
    Order { accept, left, right, target } => {
        attend!();
        let order = m.order(path, m.value(*left), m.value(*right))?;
        branch!(accept.contains(Some(order)), target)
    },
    Compare { accept, left, right, target } => {
        if let Some(x) = m.small(*left)
            && let Some(y) = m.small(*right)
        {
            branch!(accept.holds(x.word(), y.word()), target);
            attend!()
        } else {
            go_slowly!(m.compare_values(
                at,
                *accept,
                m.value(*left),
                m.value(*right),
                *target
            ))
        }
    },
    CompareInt { accept, left, target, right } => {
        let Some(x) = m.small(*left) else {
            go_slowly!(m.compare_values(at, *accept, m.value(*left), right.cell(), *target))
        };
        branch!(accept.holds(x.word(), *right), target);
        attend!()
    },

    Argument { to, number, from } => {
        if let Some(argument) = m.argument(*number, *from) {
            m.set(*to, argument);
            go!()
        }
        path.bail_out()?;
        attend!();
        go!(m.argument_slowly(at, *to, m.value(*number), m.value(*from)))
    },
    &NameArity { name, arity, from } => {
        attend!();
        go!(m.name_arity(path, at, [name, arity], m.value(from))?)
    },
    &OrderOf { to, left, right } => {
        attend!();
        let found = m.order(path, m.value(left), m.value(right))?;
        m.set(to, order::symbol(found));
        go!()
    },

    Add { to, left, right } => binary!(Function::Add, to, left, Operand::Register(right)),
    AddInt { to, left, right } => binary!(Function::Add, to, left, Operand::Integer(right)),
    Subtract { to, left, right } => binary!(Function::Subtract, to, left, Operand::Register(right)),
    SubtractInt { to, left, right } => binary!(Function::Subtract, to, left, Operand::Integer(right)),
    Multiply { to, left, right } => binary!(Function::Multiply, to, left, Operand::Register(right)),
    MultiplyInt { to, left, right } => binary!(Function::Multiply, to, left, Operand::Integer(right)),
    QuotientInt { to, left, right } => binary!(Function::Quotient, to, left, Operand::Integer(right)),
    ModuloInt { to, left, right } => binary!(Function::Mod, to, left, Operand::Integer(right)),
    Binary { function, to, left, right } => binary!(*function, to, left, Operand::Register(right)),
    BinaryInt { function, to, left, right } => binary!(*function, to, left, Operand::Integer(right)),
    &Unary { function, to, from } => {
        go_slowly!(m.calculate(at, Some(function), to, &[m.value(from)]))
    },
    &Evaluate { to, from } => {
        let Some(value) = m.small(from) else {
            go_slowly!(m.calculate(at, None, to, &[m.value(from)]))
        };
        m.set(to, value);
        go!()
    },

    Switch { .. } => go!(m.switch(at)),
    HashSwitch { .. } => go!(m.hash_switch(at)),
    SplitList { .. } => go!(m.try_split_list(at)),
    Guard { left, right } => go!(guard(at, m.small_at(left), || m.small_at(right))),
    GuardInt { left, right } => go!(guard(at, m.small_at(left), || Some(right.cell()))),
    Alike { left, right } => go!(m.alike(path, at, left, right)?),
    IfFree { from, free, other } => {
        go!(at.offset(if m.value(*from).is(Tag::Variable) { *free } else { *other }))
    },
    Inspect { position, missing } => {
        let Some(term) = m.inspect(position) else { go!(at.offset(*missing)) };
        m.set(SCRATCH, term);
        go!(if let Switch { .. } = at.next().instruction() {
            m.switch(at.next())
        } else {
            at.next()
        })
    },
    Try { arity, target } => {
        m.push_choice(path, at.next(), m.continuation, (*arity).into())?;
        go!(at.offset(*target))
    },

    Backtrack {} => {
        go!(m.next_alternative())
    },

    Redo {} => go_slowly!(m.redo(at)),
    Resume {} => go_slowly!(m.resume()),
    Stop {} => go_slowly!(at),

}
