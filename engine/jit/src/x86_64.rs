//! Encodes micro-operations for x86-64 with the System V calling convention.

#![allow(clippy::useless_conversion, reason = "dynasm converts every register number")]

use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, VecAssembler, dynasm};

use crate::micro::{
    Alu, Condition, Index, LOCAL_WORDS, Label, Memory, Micro, Operand, Reg, Relation, SCRATCH,
};

/// rax, rcx, rdx, rsi, rbx, rbp, r12, r13, r14, rsp, and then r8 to r11, rdi and r15.
const NUMBERS: [u8; 16] = [0, 1, 2, 6, 3, 5, 12, 13, 14, 4, 8, 9, 10, 11, 7, 15];

// With the return address and six saved registers, the stack is then aligned for a call.
const _: () = assert!(LOCAL_WORDS % 2 == 1);

fn number(reg: Reg) -> u8 {
    NUMBERS[usize::from(reg.0)]
}

struct Encoder {
    code: VecAssembler<X64Relocation>,
    labels: Vec<DynamicLabel>,
}

/// Gives the code, and where in it each of the `entries` is.
pub fn assemble(micros: &[Micro], entries: &[Label]) -> Option<(Vec<u8>, Vec<usize>)> {
    let mut encoder = Encoder { code: VecAssembler::new(0), labels: Vec::new() };
    let mut offsets = Vec::new();
    for micro in micros {
        if let &Micro::Label(Label(index)) = micro {
            offsets.resize(offsets.len().max(index + 1), 0);
            offsets[index] = encoder.code.offset().0;
        }
        encoder.encode(micro);
    }
    let code = encoder.code.finalize();
    debug_assert!(code.is_ok(), "{code:?}");
    Some((code.ok()?, entries.iter().map(|label| offsets[label.0]).collect()))
}

macro_rules! x64 {
    ($encoder:ident; $($text:tt)*) => { dynasm!($encoder.code; .arch x64; $($text)*) };
}

/// An instruction with a place in memory between its two halves, in its shortest form.
macro_rules! with_memory {
    ($encoder:ident; ($($before:tt)*) $memory:ident ($($after:tt)*)) => {{
        let Memory { base, index, offset } = $memory;
        let base = number(base);
        match (index, i8::try_from(offset)) {
            (Index::None, Ok(near)) => x64!($encoder; $($before)* [BYTE Rq(base) + near] $($after)*),
            (Index::None, _) => x64!($encoder; $($before)* [Rq(base) + offset] $($after)*),
            (Index::Bytes(index), Ok(near)) => {
                x64!($encoder; $($before)* [BYTE Rq(base) + Rq(number(index)) + near] $($after)*)
            }
            (Index::Bytes(index), _) => {
                x64!($encoder; $($before)* [Rq(base) + Rq(number(index)) + offset] $($after)*)
            }
            (Index::Words(index), Ok(near)) => {
                x64!($encoder; $($before)* [BYTE Rq(base) + Rq(number(index)) * 8 + near] $($after)*)
            }
            (Index::Words(index), _) => {
                x64!($encoder; $($before)* [Rq(base) + Rq(number(index)) * 8 + offset] $($after)*)
            }
        }
    }};
}

/// An instruction of a register and any operand.
macro_rules! binary {
    ($encoder:ident; $name:ident $to:expr, $from:expr) => {{
        let to = number($to);
        match $encoder.narrow($from) {
            Operand::Reg(from) => x64!($encoder; $name Rq(to), Rq(number(from))),
            Operand::Memory(from) => with_memory!($encoder; ($name Rq(to), QWORD) from ()),
            Operand::Constant(value) => match i8::try_from(value) {
                Ok(_) => x64!($encoder; $name Rq(to), BYTE value as _),
                Err(_) => x64!($encoder; $name Rq(to), DWORD value as i32),
            },
        }
    }};
}

impl Encoder {
    fn label(&mut self, Label(index): Label) -> DynamicLabel {
        while self.labels.len() <= index {
            self.labels.push(self.code.new_dynamic_label());
        }
        self.labels[index]
    }

    /// Puts a constant that no instruction can hold in the scratch register.
    fn narrow(&mut self, operand: Operand) -> Operand {
        match operand {
            Operand::Constant(value) if i32::try_from(value).is_err() => {
                self.in_register(operand).into()
            }
            _ => operand,
        }
    }

    fn in_register(&mut self, operand: Operand) -> Reg {
        if let Operand::Reg(reg) = operand {
            return reg;
        }
        self.load(SCRATCH, operand);
        SCRATCH
    }

    fn load(&mut self, to: Reg, from: Operand) {
        let to = number(to);
        match from {
            Operand::Reg(from) if number(from) == to => {}
            Operand::Reg(from) => x64!(self; mov Rq(to), Rq(number(from))),
            Operand::Memory(from) => with_memory!(self; (mov Rq(to), QWORD) from ()),
            Operand::Constant(value) => match u32::try_from(value) {
                Ok(small) => x64!(self; mov Rd(to), DWORD small as i32),
                Err(_) => x64!(self; mov Rq(to), QWORD value),
            },
        }
    }

    fn store(&mut self, to: Memory, from: Operand) {
        match self.narrow(from) {
            Operand::Constant(value) => with_memory!(self; (mov QWORD) to (, value as i32)),
            from => {
                let from = number(self.in_register(from));
                with_memory!(self; (mov QWORD) to (, Rq(from)));
            }
        }
    }

    fn alu(&mut self, alu: Alu, to: Reg, from: Operand) {
        match (alu, from) {
            (Alu::Add, _) => binary!(self; add to, from),
            (Alu::Subtract, _) => binary!(self; sub to, from),
            (Alu::And, _) => binary!(self; and to, from),
            (Alu::Or, _) => binary!(self; or to, from),
            (Alu::Xor, _) => binary!(self; xor to, from),
            (Alu::Multiply, _) => match self.narrow(from) {
                Operand::Constant(value) => {
                    x64!(self; imul Rq(number(to)), Rq(number(to)), DWORD value as i32);
                }
                from => {
                    let from = number(self.in_register(from));
                    x64!(self; imul Rq(number(to)), Rq(from));
                }
            },
            (Alu::ShiftLeft, Operand::Constant(by)) => x64!(self; shl Rq(number(to)), by as i8),
            (Alu::ShiftRight, Operand::Constant(by)) => x64!(self; sar Rq(number(to)), by as i8),
            (Alu::ShiftLeft, _) => x64!(self; shl Rq(number(to)), cl),
            (Alu::ShiftRight, _) => x64!(self; sar Rq(number(to)), cl),
        }
    }

    /// Sets the flags, and gives the relation that then means that the condition holds.
    fn test(&mut self, condition: Condition) -> Relation {
        let zero = |is_zero| if is_zero { Relation::Equal } else { Relation::Unequal };
        match condition {
            Condition::Compare(Operand::Memory(left), relation, Operand::Constant(right))
                if i32::try_from(right).is_ok() =>
            {
                with_memory!(self; (cmp QWORD) left (, DWORD right as i32));
                relation
            }
            Condition::Compare(left, relation, right) => {
                let left = self.in_register(left);
                binary!(self; cmp left, right);
                relation
            }
            Condition::Bits(reg, bits, expected) => {
                x64!(self; test Rb(number(reg)), bits as i8);
                zero(!expected)
            }
            Condition::Tag(reg, tag, expected) => {
                x64!(self; lea edx, [BYTE Rq(number(reg)) + -(tag as i8)]; test dl, 7);
                zero(expected)
            }
        }
    }

    fn encode(&mut self, micro: &Micro) {
        let labels: Vec<_> = micro.labels().iter().map(|&label| self.label(label)).collect();
        match *micro {
            Micro::Label(label) => {
                let label = self.label(label);
                x64!(self; =>label);
            }
            Micro::Move(Operand::Reg(to), from) => self.load(to, from),
            Micro::Move(Operand::Memory(to), from) => self.store(to, from),
            Micro::Move(Operand::Constant(_), _) => unreachable!("a constant is no place"),
            Micro::Address(to, from) => with_memory!(self; (lea Rq(number(to)),) from ()),
            Micro::Alu(alu, to, from) => self.alu(alu, to, from),
            Micro::Checked(alu, to, from, _) => {
                self.alu(alu, to, from);
                x64!(self; jo =>labels[0]);
            }
            Micro::Maximum(to, from) => {
                let (to, from) = (number(to), number(self.in_register(from)));
                x64!(self; cmp Rq(to), Rq(from); cmovl Rq(to), Rq(from));
            }
            Micro::Minimum(to, from) => {
                let (to, from) = (number(to), number(self.in_register(from)));
                x64!(self; cmp Rq(to), Rq(from); cmovg Rq(to), Rq(from));
            }
            Micro::MultiplyWide(by) => x64!(self; mul Rq(number(by))),
            Micro::Divide(by) => x64!(self; cqo; idiv Rq(number(by))),
            Micro::Increment(place) => with_memory!(self; (add QWORD) place (, BYTE 1)),
            Micro::Decrement(place, _) => {
                with_memory!(self; (sub QWORD) place (, BYTE 1));
                x64!(self; js =>labels[0]);
            }
            Micro::ToFloat(reg) => {
                let reg = number(reg);
                x64!(self; xorps xmm0, xmm0; cvtsi2sd xmm0, Rq(reg); movq Rq(reg), xmm0);
            }
            Micro::Float(alu) => {
                x64!(self; movq xmm0, rax; movq xmm1, rcx);
                match alu {
                    Some(Alu::Add) => x64!(self; addsd xmm0, xmm1),
                    Some(Alu::Subtract) => x64!(self; subsd xmm0, xmm1),
                    Some(_) => x64!(self; mulsd xmm0, xmm1),
                    None => x64!(self; divsd xmm0, xmm1),
                }
                x64!(self; movq rax, xmm0);
            }
            Micro::CompareFloats(_) => x64!(self
                ; movq xmm0, rax; movq xmm1, rcx; ucomisd xmm0, xmm1
                ; jp =>labels[3]; jb =>labels[0]; ja =>labels[2]; jmp =>labels[1]),
            Micro::Branch(condition, _) => match self.test(condition) {
                Relation::Equal => x64!(self; je =>labels[0]),
                Relation::Unequal => x64!(self; jne =>labels[0]),
                Relation::Less => x64!(self; jl =>labels[0]),
                Relation::NotLess => x64!(self; jge =>labels[0]),
                Relation::Greater => x64!(self; jg =>labels[0]),
                Relation::NotGreater => x64!(self; jle =>labels[0]),
                Relation::Below => x64!(self; jb =>labels[0]),
                Relation::NotBelow => x64!(self; jae =>labels[0]),
            },
            Micro::Jump(_) => x64!(self; jmp =>labels[0]),
            Micro::JumpTo(reg) => x64!(self; jmp Rq(number(reg))),
            Micro::JumpTable(_) => {
                // Each jump in the table takes five bytes.
                let table = self.code.new_dynamic_label();
                x64!(self; lea rdx, [=>table]; lea rax, [rax + rax * 4]; add rax, rdx; jmp rax; =>table);
                labels.iter().for_each(|&label| x64!(self; jmp =>label));
            }
            Micro::Call(helper) => x64!(self
                ; mov rdi, rbx; mov rsi, rax; mov rdx, rcx
                ; mov rax, QWORD helper as i64; call rax),
            Micro::Prologue => x64!(self
                ; push rbx; push rbp; push r12; push r13; push r14; push r15
                ; sub rsp, 8 * LOCAL_WORDS; mov rbx, rdi),
            Micro::Epilogue => x64!(self
                ; mov rax, rsi; add rsp, 8 * LOCAL_WORDS
                ; pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx; ret),
        }
    }
}
