//! The instructions of a Cortex-M4 that work on two 16-bit numbers in one word.

use core::arch::asm;

use bytemuck::cast;

/// Defines a function for each instruction, with the instruction's own operands.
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
    add(a, b) = "sadd16 {}, {}, {}";
    /// Each half's difference, wrapping.
    subtract(a, b) = "ssub16 {}, {}, {}";
    /// Each signed half, or zero if it is negative.
    positive(a) = "usat16 {}, #15, {}";
    /// How far each half of `a` lies above that of `b`, if it does.
    excess(a, b) = "uqsub16 {}, {}, {}";
    /// The product of the low halves.
    lows(a, b) = "smulbb {}, {}, {}";
    /// The product of the high halves.
    highs(a, b) = "smultt {}, {}, {}";
    /// `total`, plus the low half of `a` times the low half of `b`.
    add_by_low(a, b, total) = "smlabb {}, {}, {}, {}";
    /// `total`, plus the low half of `a` times the high half of `b`.
    add_by_high(a, b, total) = "smlabt {}, {}, {}, {}";
}

/// `sums + more - less`, wrapping.
#[inline(always)]
pub fn exchange(sums: [i16; 2], less: [i16; 2], more: [i16; 2]) -> [i16; 2] {
    cast(subtract(add(cast(sums), cast(more)), cast(less)))
}

/// `total`, plus each weight times the square of its sum, which is first clamped from 0 to `most`.
#[inline(always)]
pub fn weigh(total: i32, sums: [i16; 2], weights: [i16; 2], most: i16) -> i32 {
    let (sums, weights) = (positive(cast(sums)), cast(weights));
    let units = sums - excess(sums, cast([most; 2]));
    let total = add_by_low(lows(units, weights), units, total.cast_unsigned());
    add_by_high(highs(units, weights), units, total).cast_signed()
}
