//! The kinds of gate. A gate has three inputs, since that is one instruction on most GPUs and with
//! AVX-512.
//!
//! With its inputs in the right order, each function that gives 0 for three 0s is one of these
//! forms. No other is needed: with no B0, an empty neighbourhood can leave every signal at 0. Each
//! formula is a shortest one, where `& !` is a single operation.

use std::ops::{BitAnd, BitOr, BitXor, Not};
use std::sync::LazyLock;

/// Words of bits, each bit of which is a signal of its own.
pub trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
}

impl<T> Bits for T where
    T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T> + Not<Output = T>
{
}

/// A form is known by its truth table: bit `a + 2b + 4c` is its output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form(pub u8);

macro_rules! forms {
    (|$a:ident, $b:ident, $c:ident| $($table:literal => $formula:expr,)*) => {
        const FORMULAS: &[(Form, &str)] = &[$((Form($table), stringify!($formula))),*];

        impl Form {
            /// Applies the gate to `count` sets of inputs, with one branch for them all. They are
            /// read from `signals`, and the outputs are written there.
            #[inline(always)]
            #[allow(unused_variables, clippy::eq_op)]
            pub fn apply_to_many<T: Bits, Signals>(
                self,
                signals: &mut Signals,
                count: usize,
                read: impl Fn(&Signals, usize) -> [T; 3],
                write: impl Fn(&mut Signals, usize, T),
            ) {
                match self.0 {
                    $($table => {
                        for index in 0..count {
                            let [$a, $b, $c] = read(signals, index);
                            write(signals, index, $formula);
                        }
                    })*
                    _ => unreachable!("a gate is only made of a listed form"),
                }
            }
        }
    };
}

forms! { |a, b, c|
    0xaa => a,
    0x00 => a ^ a,
    0x88 => a & b,
    0xee => a | b,
    0x66 => a ^ b,
    0x22 => a & !b,
    0x80 => a & b & c,
    0xea => a | (b & c),
    0x6a => a ^ (b & c),
    0x2a => a & !(b & c),
    0xa8 => a & (b | c),
    0xfe => a | b | c,
    0x56 => a ^ (b | c),
    0x02 => a & !(b | c),
    0x28 => a & (b ^ c),
    0xbe => a | (b ^ c),
    0x96 => a ^ b ^ c,
    0x82 => a & !(b ^ c),
    0x08 => a & (b & !c),
    0xae => a | (b & !c),
    0xa6 => a ^ (b & !c),
    0xa2 => a & !(b & !c),
    0x0e => (a | b) & !c,
    0x06 => (a ^ b) & !c,
    0x46 => a ^ (b | (a & c)),
    0xe6 => (a ^ b) | (a & c),
    0x62 => a ^ (b & (a | c)),
    0xe2 => a ^ (b & (a ^ c)),
    0x74 => a ^ (b | (a ^ c)),
    0x6e => a ^ (b & !(a & !c)),
    0x76 => a ^ (b | (c & !a)),
    0xa4 => (a | b) & !(a ^ c),
    0x42 => (a ^ b) & (a ^ c),
    0x7e => (a ^ b) | (a ^ c),
    0x9e => a ^ (b ^ (c | (a & b))),
    0x16 => a ^ (b ^ (c & !(a & b))),
    0x86 => a ^ (b ^ (c & (a | b))),
    0x68 => a ^ (b ^ ((a | b) & !c)),
    0xe8 => (a & b) | ((a ^ b) & c),
    0xd4 => a ^ ((a ^ b) | (a ^ c)),
}

impl Form {
    /// Every form, cheapest first.
    pub fn all() -> impl Iterator<Item = Self> {
        FORMULAS.iter().map(|&(form, _)| form)
    }

    pub fn apply<T: Bits>(self, inputs: [T; 3]) -> T {
        let mut result = inputs[0];
        self.apply_to_many(
            &mut result,
            1,
            |_, _| inputs,
            |result, _, output| *result = output,
        );
        result
    }

    /// The gate as an expression in `a`, `b` and `c`.
    pub fn formula(self) -> &'static str {
        let found = FORMULAS.iter().find(|&&(form, _)| form == self);
        found.expect("a gate is only made of a listed form").1
    }

    /// The number of instructions on a processor whose instructions have only two inputs.
    pub fn operations(self) -> usize {
        self.formula().matches(['&', '|', '^']).count()
    }
}

/// A form, and the order in which it takes three inputs.
#[derive(Clone, Copy)]
pub struct Wiring {
    pub form: Form,
    /// Which of the inputs are its `a`, `b` and `c`.
    pub order: [usize; 3],
    /// The truth table of `form` with its inputs in this order.
    pub function: u8,
}

/// Every form with every order of its inputs, cheapest first.
pub static WIRINGS: LazyLock<Vec<Wiring>> = LazyLock::new(|| {
    /// The truth tables of `a`, `b` and `c` themselves.
    const INPUTS: [u8; 3] = [0xaa, 0xcc, 0xf0];
    const ORDERS: [[usize; 3]; 6] = [
        [0, 1, 2],
        [0, 2, 1],
        [1, 0, 2],
        [1, 2, 0],
        [2, 0, 1],
        [2, 1, 0],
    ];
    let wire = |form: Form, order: [usize; 3]| Wiring {
        form,
        order,
        function: form.apply(order.map(|input| INPUTS[input])),
    };
    let forms = Form::all();
    forms
        .flat_map(|form| ORDERS.map(|order| wire(form, order)))
        .collect()
});

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn each_formula_gives_the_table_that_it_is_listed_under() {
        for form in Form::all() {
            assert_eq!(
                form.apply([0xaa_u8, 0xcc, 0xf0]),
                form.0,
                "{}",
                form.formula()
            );
        }
    }

    #[test]
    fn every_function_that_is_0_at_rest_has_a_form() {
        let tables = WIRINGS.iter().map(|wiring| wiring.function);
        let even: BTreeSet<u8> = (0..=255).step_by(2).collect();
        assert_eq!(tables.collect::<BTreeSet<u8>>(), even);
    }

    #[test]
    fn the_forms_are_listed_cheapest_first() {
        assert!(Form::all().map(Form::operations).is_sorted());
    }
}
