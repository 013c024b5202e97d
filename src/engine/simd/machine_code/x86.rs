//! The bytes of a dozen x86 instructions. The encoders on crates.io either lack AVX-512 or take
//! long to build.
//!
//! The function has its arguments as System V passes them: `rdi` points to the source rows and
//! `rsi` to the target, `rdx` counts the vectors that are left, and `rcx` points to the spill
//! slots.

use super::operations::Operation;
use fearless_simd::Level;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Vectors {
    Avx2,
    Avx512,
}

impl Vectors {
    pub fn of(level: Level) -> Option<Self> {
        let widest = level.as_avx512().map(|_| Self::Avx512);
        widest.or(level.as_avx2().map(|_| Self::Avx2))
    }

    /// The rows in a vector.
    pub fn lanes(self) -> usize {
        match self {
            Self::Avx2 => 4,
            Self::Avx512 => 8,
        }
    }

    fn bytes(self) -> usize {
        self.lanes() * size_of::<u64>()
    }

    pub fn register_count(self) -> usize {
        match self {
            Self::Avx2 => 16,
            Self::Avx512 => 32,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register(pub u8);

#[derive(Clone, Copy, Debug)]
pub enum Instruction {
    /// An operation takes as many of the inputs as it needs. A ternary one takes `output` too, and
    /// has its table as `vpternlogq` wants it.
    Apply {
        operation: Operation,
        output: Register,
        inputs: [Register; 2],
    },
    Move {
        output: Register,
        source: Register,
    },
    Spill {
        source: Register,
        slot: usize,
    },
    Reload {
        output: Register,
        slot: usize,
    },
    /// To the target rows.
    Store(Register),
}

/// A function that runs the instructions for one vector of rows after another.
pub fn function(instructions: &[Instruction], vectors: Vectors) -> Vec<u8> {
    const ENDBR64: [u8; 4] = [0xf3, 0x0f, 0x1e, 0xfa];
    const ADD_TO_RDI: [u8; 3] = [0x48, 0x83, 0xc7];
    const ADD_TO_RSI: [u8; 3] = [0x48, 0x83, 0xc6];
    const DEC_RDX: [u8; 3] = [0x48, 0xff, 0xca];
    const JNZ: [u8; 2] = [0x0f, 0x85];
    const VZEROUPPER: [u8; 3] = [0xc5, 0xf8, 0x77];
    const RET: u8 = 0xc3;

    let mut code = Code {
        bytes: ENDBR64.to_vec(),
        vectors,
    };
    let loop_start = code.bytes.len();
    for &instruction in instructions {
        code.add(instruction);
    }
    let mut bytes = code.bytes;
    for addition in [ADD_TO_RDI, ADD_TO_RSI] {
        bytes.extend(addition);
        bytes.push(vectors.bytes() as u8);
    }
    bytes.extend(DEC_RDX);
    bytes.extend(JNZ);
    let loop_end = bytes.len() + size_of::<i32>();
    bytes.extend((loop_start as i32 - loop_end as i32).to_le_bytes());
    bytes.extend(VZEROUPPER);
    bytes.push(RET);
    bytes
}

/// An instruction's escape bytes and its mandatory prefix, as a VEX or an EVEX prefix numbers them,
/// and its own byte.
#[derive(Clone, Copy)]
struct Opcode {
    map: u8,
    prefix: u8,
    byte: u8,
}

impl Opcode {
    /// 66 0F and this byte.
    const fn integer(byte: u8) -> Self {
        Self {
            map: 1,
            prefix: 1,
            byte,
        }
    }

    /// F3 0F and this byte.
    const fn unaligned(byte: u8) -> Self {
        Self {
            prefix: 2,
            ..Self::integer(byte)
        }
    }
}

const VMOVDQU_FROM: Opcode = Opcode::unaligned(0x6f);
const VMOVDQU_TO: Opcode = Opcode::unaligned(0x7f);
const VPADDQ: Opcode = Opcode::integer(0xd4);
const VPAND: Opcode = Opcode::integer(0xdb);
const VPANDN: Opcode = Opcode::integer(0xdf);
const VPOR: Opcode = Opcode::integer(0xeb);
const VPXOR: Opcode = Opcode::integer(0xef);
const VPSHIFTQ: Opcode = Opcode::integer(0x73);
/// In place of a register, this picks the shift to the right.
const RIGHT: Register = Register(2);
const VPTERNLOGQ: Opcode = Opcode {
    map: 3,
    ..Opcode::integer(0x25)
};
/// For an instruction that has no second operand.
const NONE: Register = Register(0);

const RCX: u8 = 1;
const RSI: u8 = 6;
const RDI: u8 = 7;

/// An instruction's last operand.
#[derive(Clone, Copy)]
enum Operand {
    Register(Register),
    Memory { base: u8, offset: usize },
}

struct Code {
    bytes: Vec<u8>,
    vectors: Vectors,
}

impl Code {
    fn add(&mut self, instruction: Instruction) {
        let memory = |base, offset| Operand::Memory { base, offset };
        let slot_bytes = self.vectors.bytes();
        match instruction {
            Instruction::Apply {
                operation,
                output,
                inputs,
            } => self.apply(operation, output, inputs),
            Instruction::Move { output, source } => {
                self.encode(VMOVDQU_FROM, output, NONE, Operand::Register(source));
            }
            Instruction::Spill { source, slot } => {
                self.encode(VMOVDQU_TO, source, NONE, memory(RCX, slot * slot_bytes));
            }
            Instruction::Reload { output, slot } => {
                self.encode(VMOVDQU_FROM, output, NONE, memory(RCX, slot * slot_bytes));
            }
            Instruction::Store(source) => self.encode(VMOVDQU_TO, source, NONE, memory(RSI, 0)),
        }
    }

    fn apply(&mut self, operation: Operation, output: Register, [a, b]: [Register; 2]) {
        match operation {
            Operation::Load(row) => {
                let offset = usize::from(row) * size_of::<u64>();
                let rows = Operand::Memory { base: RDI, offset };
                self.encode(VMOVDQU_FROM, output, NONE, rows);
            }
            // More units can add than can shift.
            Operation::FromWest => self.encode(VPADDQ, output, a, Operand::Register(a)),
            Operation::FromEast => {
                self.encode(VPSHIFTQ, RIGHT, output, Operand::Register(a));
                self.bytes.push(1);
            }
            Operation::And => self.encode(VPAND, output, a, Operand::Register(b)),
            Operation::Or => self.encode(VPOR, output, a, Operand::Register(b)),
            Operation::Xor => self.encode(VPXOR, output, a, Operand::Register(b)),
            Operation::AndNot => self.encode(VPANDN, output, a, Operand::Register(b)),
            Operation::Ternary(table) => {
                self.encode(VPTERNLOGQ, output, a, Operand::Register(b));
                self.bytes.push(table);
            }
        }
    }

    /// The operands are in Intel's order. The prefixes hold the high bits of their numbers, and all
    /// of the second's, inverted.
    fn encode(&mut self, opcode: Opcode, first: Register, second: Register, last: Operand) {
        const DIRECT: u8 = 0b11;
        const WITH_OFFSET: u8 = 0b10;
        const WIDE_LANES: u8 = 0x80;
        const VEX_256_BITS: u8 = 0b100;
        const EVEX_ALWAYS_SET: u8 = 0b100;
        const EVEX_512_BITS: u8 = 0x40;

        let (mode, third) = match last {
            Operand::Register(Register(number)) => (DIRECT, number),
            Operand::Memory { base, .. } => (WITH_OFFSET, base),
        };
        let inverted = |number: u8, bit: u8| !number >> bit & 1;
        let high_bits = inverted(first.0, 3) << 7
            | inverted(third, 4) << 6
            | inverted(third, 3) << 5
            | opcode.map;
        let second_and_prefix = (!second.0 & 0xf) << 3 | opcode.prefix;
        match self.vectors {
            Vectors::Avx2 => {
                let prefix = [0xc4, high_bits, second_and_prefix | VEX_256_BITS];
                self.bytes.extend(prefix);
            }
            Vectors::Avx512 => self.bytes.extend([
                0x62,
                high_bits | inverted(first.0, 4) << 4,
                second_and_prefix | WIDE_LANES | EVEX_ALWAYS_SET,
                EVEX_512_BITS | inverted(second.0, 4) << 3,
            ]),
        }
        self.bytes.push(opcode.byte);
        self.bytes.push(mode << 6 | (first.0 & 7) << 3 | third & 7);
        if let Operand::Memory { offset, .. } = last {
            self.bytes.extend((offset as u32).to_le_bytes());
        }
    }
}
