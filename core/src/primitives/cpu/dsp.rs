//! The Cortex-M4 SIMD instructions, on two 16-bit numbers in a word.

use core::arch::asm;

use bytemuck::cast;

/// Defines a function for each instruction.
macro_rules! instructions {
    ($($(#[doc = $doc:literal])+ $name:ident($($input:ident),+) = $text:literal;)+) => {$(
        $(#[doc = $doc])+
        #[inline(always)]
        fn $name($($input: u32),+) -> u32 {
            let result;
            // SAFETY: it touches only its registers and flags, and a processor that lacks it is
            // refused by the assembler.
            unsafe { asm!($text, lateout(reg) result, $(in(reg) $input,)+ options(pure, nomem, nostack)) };
            result
        }
    )+};
}

instructions! {
    /// Each half's sum, wrapping.
    sadd16(a, b) = "sadd16 {}, {}, {}";
    /// Each half's difference, wrapping.
    ssub16(a, b) = "ssub16 {}, {}, {}";
    /// Each signed half, or zero if it is negative.
    usat16(a) = "usat16 {}, #15, {}";
    /// Each half's difference, saturating at zero.
    uqsub16(a, b) = "uqsub16 {}, {}, {}";
    /// The product of the low halves.
    smulbb(a, b) = "smulbb {}, {}, {}";
    /// The product of the high halves.
    smultt(a, b) = "smultt {}, {}, {}";
    /// `total`, plus the low half of `a` times the low half of `b`.
    smlabb(a, b, total) = "smlabb {}, {}, {}, {}";
    /// `total`, plus the low half of `a` times the high half of `b`.
    smlabt(a, b, total) = "smlabt {}, {}, {}, {}";
}

/// `sums + add - sub`, wrapping.
#[inline(always)]
pub fn sub_add(sums: [i16; 2], sub: [i16; 2], add: [i16; 2]) -> [i16; 2] {
    cast(ssub16(sadd16(cast(sums), cast(add)), cast(sub)))
}

/// `total + Σ weight * clamp(sum, 0, most)²`.
#[inline(always)]
pub fn screlu_dot(total: i32, sums: [i16; 2], weights: [i16; 2], most: i16) -> i32 {
    let (sums, weights) = (usat16(cast(sums)), cast(weights));
    let units = sums - uqsub16(sums, cast([most; 2]));
    let total = smlabb(smulbb(units, weights), units, total.cast_unsigned());
    smlabt(smultt(units, weights), units, total).cast_signed()
}
