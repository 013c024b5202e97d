//! AVX-512 has one instruction for any gate of three inputs. A compiler finds only some of those in
//! a formula, and takes 13 instructions for Life where 9 will do.

use fearless_simd::prelude::*;

#[derive(Clone, Copy)]
pub struct Ternary {
    #[cfg(target_arch = "x86_64")]
    avx512: fearless_simd::Avx512,
    #[cfg(not(target_arch = "x86_64"))]
    never: std::convert::Infallible,
}

#[cfg(target_arch = "x86_64")]
impl Ternary {
    /// The answer is known when the code is compiled, so asking costs nothing.
    #[inline(always)]
    pub fn of<S: Simd>(simd: S) -> Option<Self> {
        let avx512 = simd.level().as_avx512()?;
        (S::u64s::LEN == 8).then_some(Self { avx512 })
    }

    /// `FORM` is the gate's truth table, as in `circuit::Form`.
    #[inline(always)]
    pub fn gate<S: Simd, const FORM: i32>(self, simd: S, [a, b, c]: [S::u64s; 3]) -> S::u64s {
        use fearless_simd::u64x8;
        use std::arch::x86_64::_mm512_ternarylogic_epi64;
        fearless_simd::kernel!(
            #[inline(always)]
            fn instruction<const FORM: i32>(
                avx512: Avx512,
                a: &[u64],
                b: &[u64],
                c: &[u64],
            ) -> [u64; 8] {
                let vector = |words| u64x8::from_slice(avx512, words).into();
                // Its first operand is the highest bit of the table's index.
                let output = _mm512_ternarylogic_epi64::<FORM>(vector(c), vector(b), vector(a));
                u64x8::simd_from(avx512, output).into()
            }
        );
        let output = instruction::<FORM>(self.avx512, a.as_slice(), b.as_slice(), c.as_slice());
        S::u64s::from_slice(simd, &output)
    }
}

#[cfg(not(target_arch = "x86_64"))]
impl Ternary {
    #[inline(always)]
    pub fn of<S: Simd>(_: S) -> Option<Self> {
        None
    }

    pub fn gate<S: Simd, const FORM: i32>(self, _: S, _: [S::u64s; 3]) -> S::u64s {
        match self.never {}
    }
}
