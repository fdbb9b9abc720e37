//! The NNUE inner loops. Every implementation gives the same bits.

use super::{Lanes, ONE, UnalignedLanes};
use crate::primitives::cpu::Cpu;

/// `sums += add - sub`. Wrapping makes the result independent of the order of updates.
#[inline(always)]
pub fn sub_add(sums: &mut [Lanes], sub: &[UnalignedLanes], add: &[UnalignedLanes]) {
    for place in 0..sums.len().min(sub.len()).min(add.len()) {
        lanes::sub_add(&mut sums[place], &sub[place], &add[place]);
    }
}

/// `sum += times * row`.
#[inline(always)]
pub fn mul_add(cpu: impl Cpu, sum: &mut Lanes, row: &UnalignedLanes, times: i16) {
    match cpu.mul_add(*sum, row.0, times) {
        Some(next) => *sum = next,
        None => portable_mul_add(sum, row, times),
    }
}

/// Out of line, as an evaluation has a hundred calls.
#[inline(never)]
fn portable_mul_add(sum: &mut Lanes, &UnalignedLanes(row): &UnalignedLanes, times: i16) {
    for lane in 0..sum.len() {
        sum[lane] = sum[lane].wrapping_add(row[lane].wrapping_mul(times));
    }
}

/// `sum + Σ weights[row]`. The sum stays in registers.
#[inline(always)]
pub fn sum_rows(
    mut sum: Lanes,
    weights: &[UnalignedLanes],
    rows: impl Iterator<Item = usize>,
) -> Lanes {
    for row in rows {
        // The exit also makes the compiler vectorise each row, not across rows.
        let Some(&UnalignedLanes(row)) = weights.get(row) else { break };
        for lane in 0..sum.len() {
            sum[lane] = sum[lane].wrapping_add(row[lane]);
        }
    }
    sum
}

/// `Σ weight * clamp(sum, 0, ONE)²`.
#[inline(always)]
pub fn screlu_dot(cpu: impl Cpu, sums: &[Lanes], weights: &[UnalignedLanes]) -> i32 {
    if let Some(total) = cpu.screlu_dot(sums, bytemuck::cast_slice(weights), ONE) {
        return total;
    }
    let mut total = 0;
    for place in 0..sums.len().min(weights.len()) {
        total = lanes::screlu_dot(total, &sums[place], &weights[place]);
    }
    total
}

/// Copying lanes and indexing them auto-vectorises in every build profile.
#[cfg(not(all(target_arch = "arm", feature = "dsp")))]
mod lanes {
    use super::{Lanes, ONE, UnalignedLanes};

    #[inline(always)]
    pub fn sub_add(sums: &mut Lanes, sub: &UnalignedLanes, add: &UnalignedLanes) {
        let (mut next, sub, add) = (*sums, sub.0, add.0);
        for lane in 0..next.len() {
            next[lane] = next[lane].wrapping_add(add[lane]).wrapping_sub(sub[lane]);
        }
        *sums = next;
    }

    /// `unit * weight` fits 16 bits, so this compiles to a multiply-add (`pmaddwd`).
    #[inline(always)]
    pub fn screlu_dot(mut total: i32, &sums: &Lanes, weights: &UnalignedLanes) -> i32 {
        let weights = weights.0;
        for lane in 0..sums.len() {
            let unit = sums[lane].clamp(0, ONE);
            total =
                total.wrapping_add(i32::from(unit.wrapping_mul(weights[lane])) * i32::from(unit));
        }
        total
    }
}

#[cfg(all(target_arch = "arm", feature = "dsp"))]
mod lanes {
    use bytemuck::{cast, cast_mut, cast_ref};

    use super::{Lanes, ONE, UnalignedLanes};
    use crate::primitives::cpu::dsp;

    type Pairs = [[i16; 2]; 16];
    type UnalignedPairs = [[u8; 4]; 16];

    /// The compiler does not unroll a loop around assembly.
    macro_rules! for_each_pair {
        ($pair:ident => $body:expr) => {
            for_each_pair!($pair in 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 => $body)
        };
        ($pair:ident in $($place:literal)+ => $body:expr) => {
            $({
                let $pair = $place;
                $body;
            })+
        };
    }

    #[inline(never)]
    pub fn sub_add(sums: &mut Lanes, sub: &UnalignedLanes, add: &UnalignedLanes) {
        let (sums, [sub, add]): (&mut Pairs, [&UnalignedPairs; 2]) =
            (cast_mut(sums), [cast_ref(sub), cast_ref(add)]);
        for_each_pair!(pair => sums[pair] = dsp::sub_add(sums[pair], cast(sub[pair]), cast(add[pair])));
    }

    #[inline(never)]
    pub fn screlu_dot(mut total: i32, sums: &Lanes, weights: &UnalignedLanes) -> i32 {
        let (sums, weights): (&Pairs, &UnalignedPairs) = (cast_ref(sums), cast_ref(weights));
        for_each_pair!(pair => total = dsp::screlu_dot(total, sums[pair], cast(weights[pair]), ONE));
        total
    }
}
