//! Describes each instruction as a few simple operations.

use oxylog_bytecode::instruction::*;
use oxylog_bytecode::{Function, Functor, Tag, Word, known};

use crate::procedure::{Call, Op, Part, Procedure, Slot as Place, Source, Step, Target};

/// A predicate's instructions, where the interpreter runs them.
pub struct Bytecode<'a> {
    /// That of the first.
    pub address: usize,
    pub instructions: Vec<&'a Instruction>,
    /// Whether a call of this predicate now comes back to the first.
    pub is_own: &'a dyn Fn(PredicateId) -> bool,
}

pub fn procedure(bytecode: &Bytecode) -> Procedure {
    let Bytecode { address, instructions: ref code, is_own } = *bytecode;
    let mut steps: Vec<Step> = Vec::with_capacity(code.len());
    for at in 0..code.len() {
        let lowering = Lowering { code, at, is_own };
        steps.push(Step { ops: lowering.ops(), is_shallow: false });
        if let Instruction::End { layout } = code[at] {
            for position in layout.shallow.iter().flat_map(Clone::clone) {
                steps[at - (layout.length - position) as usize].is_shallow = true;
            }
        }
    }
    Procedure { address, steps }
}

struct Lowering<'a> {
    code: &'a [&'a Instruction],
    at: usize,
    is_own: &'a dyn Fn(PredicateId) -> bool,
}

fn place(slot: impl Into<Slot>) -> Place {
    let slot = slot.into();
    u16::try_from(slot).map_or(Place::Frame(slot), Place::Register)
}

fn source(slot: impl Into<Slot>) -> Source {
    Source::Slot(place(slot))
}

fn constant(value: Word) -> Source {
    Source::Constant(value.bits())
}

fn first(slot: Slot) -> Part {
    Part::First(place(slot))
}

fn value(slot: Slot) -> Part {
    Part::Value(source(slot))
}

fn build(tag: Tag, to: impl Into<Slot>, parts: Vec<Part>) -> Op {
    Op::Build { tag: tag as u8, to: place(to), parts }
}

fn get_list(from: Slot, head: Part, tail: Part) -> Op {
    Op::Get { from: place(from), header: None, parts: vec![head, tail] }
}

/// `loads` is for moves from the frame.
fn moves<const N: usize>(moves: &Moves<N>, loads: bool) -> Vec<Op> {
    let mut ops = Vec::new();
    moves.each(|to, from| match loads {
        true => ops.push(Op::Load { to: place(to), from: place(from) }),
        false => ops.push(Op::Move { to: place(to), from: source(from) }),
    });
    ops
}

fn parts_of(registers: &Registers, part: fn(Slot) -> Part, mut parts: Vec<Part>) -> Vec<Part> {
    registers.each(|_, register| parts.push(part(register)));
    parts
}

fn apply(function: Function, to: Slot, left: Source, right: Source) -> Op {
    use Function::*;
    let (function, left, right) = match function {
        Add | Subtract | Multiply | Divide | Quotient | Div | Mod | Rem | ShiftLeft
        | ShiftRight | And | Or | Xor | Min | Max => (function, left, right),
        Negate => (Subtract, constant(Word::int(0)), left),
        Abs => (Abs, left, constant(Word::int(0))),
        Not => (Xor, left, constant(Word::int(-1))),
        _ => return Op::Interpret,
    };
    Op::Apply { function, to: place(to), left, right }
}

impl Lowering<'_> {
    fn step(&self, offset: i32) -> usize {
        self.at.wrapping_add_signed(offset as isize)
    }

    fn to(&self, offset: i32) -> Target {
        if offset == 0 { Target::Fail } else { Target::Step(self.step(offset)) }
    }

    /// Where each outcome of a test leads. Those with a bit in `accept` pass.
    fn outcomes<const N: usize>(&self, accept: u8, target: i32) -> [Target; N] {
        std::array::from_fn(|n| if accept >> n & 1 == 1 { Target::Next } else { self.to(target) })
    }

    /// The targets of the four jumps that follow.
    fn jumps(&self) -> [Target; 4] {
        [1, 2, 3, 4].map(|offset| match self.code[self.step(offset)] {
            Instruction::Jump { target } => self.to(offset + target),
            _ => unreachable!("jumps follow a guard"),
        })
    }

    fn parts(&self, count: usize) -> Vec<Part> {
        let part = |instruction: &&Instruction| match **instruction {
            Instruction::Subterm { kind: Subterm::First, to, .. } => first(to),
            Instruction::Subterm { kind: Subterm::Value, from, .. } => value(from),
            Instruction::Subterm { from: START, value, .. } => Part::Inner(value.bits()),
            Instruction::Subterm { value, .. } => Part::Value(constant(value)),
            _ => unreachable!("its parts follow a term"),
        };
        self.code[self.at + 1..][..count].iter().map(part).collect()
    }

    fn call(&self, mut setup: Vec<Op>, loads: &Loads, is_last: bool) -> Op {
        if let (register, slot @ ..0) = loads.fresh {
            setup.push(build(Tag::Variable, slot, vec![first(register.into())]));
        }
        let callee = self.code[self.at].callee().expect("a call has a callee");
        Op::Call(Call { predicate: callee.0, setup, is_last, is_recursive: (self.is_own)(callee) })
    }

    fn switch(&self, from: Slot, count: usize, targets: [i32; 3]) -> Op {
        let case = |instruction: &&Instruction| match **instruction {
            Instruction::Case { target: target @ 1.., key } => Some((key.bits(), self.to(target))),
            _ => None,
        };
        let cases = self.code[self.at + 1..][..count].iter().filter_map(case).collect();
        let [variable, list, default] = targets.map(|target| self.to(target));
        Op::Switch { from: place(from), variable, list, cases, default }
    }

    /// The slot that has the term at a position, after the operation that this may add.
    fn inspect(&self, ops: &mut Vec<Op>, Position { argument, inside }: Position) -> Place {
        if inside == 0 {
            return place(argument);
        }
        let to = Place::Temporary(ops.len() as u8);
        ops.push(Op::Inspect {
            to,
            from: place(argument),
            number: inside,
            missing: self.jumps()[3],
        });
        to
    }

    /// For a look ahead: where a clash leads, where a unification that is sure to succeed leads, and
    /// what must then be done.
    fn foresight(&self, all: bool) -> (Target, Target, [Op; 2]) {
        let Instruction::TryElse { level, target, .. } = *self.code[self.at + 1] else {
            unreachable!("a choice follows a look ahead")
        };
        let sure = if all { Target::Next } else { self.to(1) };
        (self.to(2 + target), sure, [Op::StoreChoices(place(level)), Op::Jump(self.to(2))])
    }

    /// The registers that the choice point of this chain of clauses saves.
    fn saved(&self) -> u16 {
        let arity = |instruction: &&Instruction| match **instruction {
            Instruction::Try { arity, .. } => Some(arity),
            _ => None,
        };
        self.code[..self.at].iter().rev().find_map(arity).expect("a chain opens with a choice")
    }

    #[rustfmt::skip]
    fn ops(&self) -> Vec<Op> {
        use Instruction::*;
        let test = |from: Slot, classes, target| Op::Test { from: place(from), classes, otherwise: self.to(target) };
        let identical = |expect, left: Slot, right, target| {
            Op::Identical { left: place(left), right, targets: self.outcomes(1 << u8::from(expect), target) }
        };
        let compare = |accept: Orders, left: Slot, right, target| {
            Op::Compare { left: place(left), right, targets: self.outcomes(accept.0, target) }
        };
        let mut ops = Vec::new();
        let last = match *self.code[self.at] {
            Move { to, from } => Op::Move { to: place(to), from: source(from) },
            Copy { moves: ref all } | Store { moves: ref all } => return moves(all, false),
            Load { moves: ref all } => return moves(all, true),
            Constant { to, value } => Op::Move { to: place(to), from: constant(value) },
            Variable { to, copy } => build(Tag::Variable, copy, vec![first(to)]),
            Float { to, value } => {
                let cells = [Word::FLOAT_HEADER.bits(), value.to_bits()];
                build(Tag::Boxed, to, cells.map(|bits| Part::Value(Source::Constant(bits))).into())
            }
            Build { tag, to, parts } => build(tag, to, self.parts(parts as usize)),
            BuildList { to, head, tail } => build(Tag::List, to, vec![value(head), value(tail)]),
            BuildStructure { to, ref from, header } => {
                build(Tag::Structure, to, parts_of(from, value, vec![Part::Value(constant(header))]))
            }

            GetConstant { from, value } => Op::Unify(place(from), constant(value)),
            GetValue { left, right } => Op::Unify(place(left), source(right)),
            GetConstantProceed { from, value } => return vec![Op::Unify(place(from), constant(value)), Op::Proceed],
            GetValueProceed { left, right } => return vec![Op::Unify(place(left), source(right)), Op::Proceed],
            GetStructure { from, functor } => {
                Op::Get { from: place(from), header: Some(functor.header().bits()), parts: self.parts(functor.arity()) }
            }
            GetStructureFirsts { from, ref to, functor } => {
                Op::Get { from: place(from), header: Some(functor.header().bits()), parts: parts_of(to, first, Vec::new()) }
            }
            GetList { from, count } => {
                let (parts, rest) = (self.parts(count as usize + 1), Place::Temporary(0));
                let pair = |index: usize| Op::Get {
                    from: if index == 0 { place(from) } else { rest },
                    header: None,
                    parts: vec![parts[index], if index + 2 == parts.len() { parts[index + 1] } else { Part::First(rest) }],
                };
                return (0..count as usize).map(pair).collect();
            }
            GetListFirsts { from, head, tail } => get_list(from, first(head), first(tail)),
            GetListValue { from, head, tail } => get_list(from, value(head), first(tail)),
            GetListConstant { from, tail, value } => get_list(from, Part::Value(constant(value)), first(tail)),
            GetListValues { from, head, tail } => get_list(from, value(head), value(tail)),

            Allocate { level, size, count, ref saved } => {
                let mut slots = (FRAME_HEADER as Slot + 1..).map(|depth| place(-depth));
                ops.push(Op::Allocate { size });
                ops.extend(slots.by_ref().take(level.into()).map(Op::StoreLevel));
                let saved = saved[..count.into()].iter().zip(slots);
                ops.extend(saved.map(|(&from, to)| Op::Move { to, from: source(from) }));
                return ops;
            }
            StoreLevel { to } => Op::StoreLevel(place(to)),
            Call { ref loads, .. } => self.call(moves(&loads.moves, false), loads, false),
            LoadCall { ref loads, .. } => self.call(moves(&loads.moves, true), loads, false),
            Execute { ref loads, .. } => self.call(moves(&loads.moves, false), &Loads::default(), true),
            LeaveExecute { ref loads, .. } => {
                let setup = moves(&loads.moves, true).into_iter().chain([Op::Deallocate]);
                self.call(setup.collect(), &Loads::default(), true)
            }
            CallClosure { extra, module, .. } => Op::CallClosure { extra: extra.into(), module: Word::atom(module).bits() },
            Proceed => Op::Proceed,
            LeaveProceed => return vec![Op::Deallocate, Op::Proceed],

            Jump { target } => Op::Jump(self.to(target)),
            Fail | Backtrack | End { .. } => Op::Jump(Target::Fail),
            NeckCut => Op::Cut(None),
            Cut { level } => Op::Cut(Some(place(level))),
            TryElse { framed, level, target } => {
                ops.push(Op::StoreChoices(place(level)));
                Op::Try { alternative: self.step(target), saved: 0, framed }
            }
            TrustElse { .. } => Op::Trust { saved: 0, is_call: false },
            Foresee { all, left, right } => {
                let (clash, sure, then) = self.foresight(all);
                ops.push(Op::Look { left: place(left), right: place(right), targets: [clash, sure, sure, self.to(1)] });
                return ops.into_iter().chain(then).collect();
            }
            ForeseeKey { all, from, key } => {
                let (clash, sure, then) = self.foresight(all);
                let list = if key == Functor::LIST.header() { sure } else { clash };
                let (cases, variable) = (vec![(key.bits(), sure)], sure);
                ops.push(Op::Switch { from: place(from), variable, list, cases, default: clash });
                ops.push(test(from, !Classes::tag(Tag::Attributed), 1));
                return ops.into_iter().chain(then).collect();
            }

            Test { from, accept, target } => test(from, accept.0, target),
            IsVariable { expect: true, from, target } | Unbound { from, target } => test(from, Classes::VARIABLE, target),
            IsVariable { from, target, .. } => test(from, !Classes::VARIABLE, target),
            Integers { first, second, target } => return [first, second].map(|from| test(from, Classes::INTEGER, target)).into(),
            Identical { expect, left, right, target } => identical(expect, left, source(right), target),
            IdenticalConstant { expect, from, target, value } => identical(expect, from, constant(value), target),
            Order { accept, left, right, target } => {
                Op::Order { left: place(left), right: place(right), targets: self.outcomes(accept.0, target) }
            }
            Compare { accept, left, right, target } => compare(accept, left, source(right), target),
            CompareInt { accept, left, target, right } => compare(accept, left, constant(right), target),
            Argument { to, number, from } => Op::Argument { to: place(to), number: place(number), from: place(from) },
            NameArity { name, arity, from } => Op::NameArity { name: place(name), arity: place(arity), from: place(from) },
            OrderOf { to, left, right } => {
                let symbols = [known::LESS, known::EQUALS, known::GREATER].map(|name| Word::atom(name).bits());
                Op::OrderOf { to: place(to), left: place(left), right: place(right), symbols }
            }

            Add { to, left, right } => apply(Function::Add, to, source(left), source(right)),
            Subtract { to, left, right } => apply(Function::Subtract, to, source(left), source(right)),
            Multiply { to, left, right } => apply(Function::Multiply, to, source(left), source(right)),
            AddInt { to, left, right } => apply(Function::Add, to, source(left), constant(right)),
            SubtractInt { to, left, right } => apply(Function::Subtract, to, source(left), constant(right)),
            MultiplyInt { to, left, right } => apply(Function::Multiply, to, source(left), constant(right)),
            QuotientInt { to, left, right } => apply(Function::Quotient, to, source(left), constant(right)),
            ModuloInt { to, left, right } => apply(Function::Mod, to, source(left), constant(right)),
            Binary { function, to, left, right } => apply(function, to, source(left), source(right)),
            BinaryInt { function, to, left, right } => apply(function, to, source(left), constant(right)),
            Unary { function, to, from } => apply(function, to, source(from), source(from)),
            Evaluate { to, from } => apply(Function::Add, to, source(from), constant(Word::int(0))),

            Switch { cases, from, variable, list, default } => self.switch(from, cases.into(), [variable, list, default]),
            HashSwitch { bits, from, variable, list, default } => self.switch(from, 1 << bits, [variable, list, default]),
            Guard { left, right } => {
                let (left, right) = (self.inspect(&mut ops, left), self.inspect(&mut ops, right));
                Op::Guard { left, right: Source::Slot(right), targets: self.jumps() }
            }
            GuardInt { left, right } => Op::Guard { left: self.inspect(&mut ops, left), right: constant(right), targets: self.jumps() },
            Alike { left, right } => {
                let (left, right) = (self.inspect(&mut ops, left), self.inspect(&mut ops, right));
                let [clashing, identical, _, unknown] = self.jumps();
                Op::Look { left, right, targets: [clashing, identical, unknown, unknown] }
            }
            IfFree { from, free, other } => return vec![test(from, Classes::tag(Tag::Variable), other), Op::Jump(self.to(free))],
            Inspect { position, missing } => {
                Op::Inspect { to: place(SCRATCH), from: place(position.argument), number: position.inside, missing: self.to(missing) }
            }
            Try { arity, target } => {
                ops.push(Op::Try { alternative: self.step(1), saved: arity, framed: false });
                Op::Jump(self.to(target))
            }
            Retry { target } => return vec![Op::Retry { saved: self.saved() }, Op::Jump(self.to(target))],
            Trust { target } => return vec![Op::Trust { saved: self.saved(), is_call: true }, Op::Jump(self.to(target))],

            // Native code runs only while nothing needs attention, and a switch tests a list once.
            Wake | SplitList { .. } | Subterm { .. } | Case { .. } => return ops,
            Builtin { .. } | SoftCut { .. } | Redo | Resume | Stop => Op::Interpret,
        };
        ops.push(last);
        ops
    }
}
