//! The AVX2 and BMI paths, which use AVX-512 for a network where there is any.

use core::arch::x86_64::*;
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

use bytemuck::cast;

use super::{Cpu, sealed};

/// Exists only where the processor has POPCNT, LZCNT, BMI1, BMI2 and AVX2.
#[derive(Clone, Copy, Debug)]
pub struct Avx2<const FAST_PEXT: bool>(());

#[derive(Clone, Copy)]
enum Level {
    Unknown,
    Baseline,
    Avx2,
    FastPext,
    Avx512,
}

/// Cached, because CPUID traps under a hypervisor.
static LEVEL: AtomicU8 = AtomicU8::new(Level::Unknown as u8);

impl<const FAST_PEXT: bool> Avx2<FAST_PEXT> {
    pub fn detect() -> Option<Self> {
        if LEVEL.load(Relaxed) == Level::Unknown as u8 {
            LEVEL.store(detect_level() as u8, Relaxed);
        }
        let needed = if FAST_PEXT { Level::FastPext } else { Level::Avx2 };
        (LEVEL.load(Relaxed) >= needed as u8).then_some(Self(()))
    }

    pub fn without_pext(self) -> Avx2<false> {
        Avx2(())
    }
}

fn detect_level() -> Level {
    const POPCNT_OSXSAVE_AVX: u32 = 1 << 23 | 1 << 27 | 1 << 28;
    const BMI1_AVX2_BMI2: u32 = 1 << 3 | 1 << 5 | 1 << 8;
    const LZCNT: u32 = 1 << 5;
    const SYSTEM_SAVES_VECTORS: u32 = 0b110;
    const AVX512_F_BW_VL: u32 = 1 << 16 | 1 << 30 | 1 << 31;
    /// Older processors than those that have this slow their clocks for AVX-512.
    const AVX512_VBMI2: u32 = 1 << 6;
    const SYSTEM_SAVES_WIDE_VECTORS: u32 = 0b1110_0110;
    const ZEN_3_FAMILY: u32 = 0x19;

    let has = |bits: u32, wanted: u32| bits & wanted == wanted;
    let (vendor, model) = (__cpuid(0), __cpuid(1));
    if vendor.eax < 7 || !has(model.ecx, POPCNT_OSXSAVE_AVX) {
        return Level::Baseline;
    }
    // SAFETY: OSXSAVE, checked above, says that XGETBV exists.
    let (extended, saved) = (__cpuid_count(7, 0), unsafe { _xgetbv(0) } as u32);
    let usable = has(extended.ebx, BMI1_AVX2_BMI2)
        && has(__cpuid(0x8000_0001).ecx, LZCNT)
        && has(saved, SYSTEM_SAVES_VECTORS);
    let has_avx512 = has(extended.ebx, AVX512_F_BW_VL)
        && has(extended.ecx, AVX512_VBMI2)
        && has(saved, SYSTEM_SAVES_WIDE_VECTORS);
    // Before Zen 3, AMD and Hygon run PEXT in microcode, far slower than doing without.
    let family = (model.eax >> 8 & 0xF) + (model.eax >> 20 & 0xFF);
    let slow_pext = vendor.ebx.to_le_bytes() != *b"Genu" && family < ZEN_3_FAMILY;
    match (usable, slow_pext) {
        (false, _) => Level::Baseline,
        (true, true) => Level::Avx2,
        (true, false) if has_avx512 => Level::Avx512,
        (true, false) => Level::FastPext,
    }
}

impl<const FAST_PEXT: bool> sealed::Instructions for Avx2<FAST_PEXT> {
    #[inline(always)]
    fn pext_lookup(self, table: &[u8; 64], bits: u64, from: u64, onto: u64) -> Option<u64> {
        if !FAST_PEXT {
            return None;
        }
        // SAFETY: the token proves BMI2.
        Some(unsafe { _pdep_u64(table[_pext_u64(bits, from) as usize % 64].into(), onto) })
    }

    #[inline(always)]
    fn kogge_stone(self, straight: u64, diagonal: u64, empty: u64) -> Option<u64> {
        const OFF_A: i64 = !0x0101_0101_0101_0101;
        const OFF_H: i64 = 0x7F7F_7F7F_7F7F_7F7F;
        let [straight, diagonal, empty] = [straight as i64, diagonal as i64, empty as i64];
        // SAFETY: the token proves AVX2.
        unsafe {
            let starts = _mm256_setr_epi64x(straight, straight, diagonal, diagonal);
            // Kogge-Stone occluded fill, in four directions at once.
            macro_rules! fill {
                ($shift:ident, $landings:expr) => {{
                    let (step, landings) = (_mm256_setr_epi64x(1, 8, 7, 9), $landings);
                    let mut open = _mm256_and_si256(_mm256_set1_epi64x(empty), landings);
                    let (mut reached, mut stride) = (starts, step);
                    for _ in 0..3 {
                        let further = _mm256_and_si256(open, $shift(reached, stride));
                        reached = _mm256_or_si256(reached, further);
                        open = _mm256_and_si256(open, $shift(open, stride));
                        stride = _mm256_add_epi64(stride, stride);
                    }
                    _mm256_and_si256($shift(reached, step), landings)
                }};
            }
            let four = _mm256_or_si256(
                fill!(_mm256_sllv_epi64, _mm256_setr_epi64x(OFF_A, -1, OFF_H, OFF_A)),
                fill!(_mm256_srlv_epi64, _mm256_setr_epi64x(OFF_H, -1, OFF_A, OFF_H)),
            );
            let two =
                _mm_or_si128(_mm256_castsi256_si128(four), _mm256_extracti128_si256::<1>(four));
            Some((_mm_cvtsi128_si64(two) | _mm_extract_epi64::<1>(two)) as u64)
        }
    }

    #[inline(always)]
    fn argmax<const LANES: usize>(self, keys: &[u32], count: usize) -> Option<usize> {
        let keys = keys.first_chunk::<LANES>().filter(|_| count <= LANES)?;
        // SAFETY: the token proves AVX2, and each load is of eight keys.
        unsafe {
            let mut places = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
            let mut best = _mm256_setzero_si256();
            for eight in keys.as_chunks::<8>().0 {
                let eight = _mm256_loadu_si256(eight.as_ptr().cast());
                let placed =
                    _mm256_or_si256(_mm256_and_si256(eight, _mm256_set1_epi32(!0xFF)), places);
                let counts = _mm256_cmpgt_epi32(_mm256_set1_epi32(count as i32), places);
                best = _mm256_max_epu32(best, _mm256_and_si256(placed, counts));
                places = _mm256_add_epi32(places, _mm256_set1_epi32(8));
            }
            let four =
                _mm_max_epu32(_mm256_castsi256_si128(best), _mm256_extracti128_si256::<1>(best));
            let two = _mm_max_epu32(four, _mm_shuffle_epi32::<0b1110>(four));
            let one = _mm_max_epu32(two, _mm_shuffle_epi32::<0b01>(two));
            Some(_mm_cvtsi128_si32(one) as usize % LANES)
        }
    }

    /// The compiler would use only half of each vector here.
    #[inline(always)]
    fn screlu_dot(self, sums: &[[i16; 32]], weights: &[[u8; 64]], limit: i16) -> Option<i32> {
        // SAFETY: the token proves AVX2.
        unsafe {
            let (zero, limit) = (_mm256_setzero_si256(), _mm256_set1_epi16(limit));
            let mut total = zero;
            for place in 0..sums.len().min(weights.len()) {
                let [sums, weights]: [[__m256i; 2]; 2] = [cast(sums[place]), cast(weights[place])];
                for half in 0..2 {
                    let units = _mm256_min_epi16(_mm256_max_epi16(sums[half], zero), limit);
                    let products = _mm256_mullo_epi16(units, weights[half]);
                    total = _mm256_add_epi32(total, _mm256_madd_epi16(products, units));
                }
            }
            let four =
                _mm_add_epi32(_mm256_castsi256_si128(total), _mm256_extracti128_si256::<1>(total));
            let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b1110>(four));
            Some(_mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<0b01>(two))))
        }
    }

    /// The compiler would not keep the sum in registers.
    #[inline(always)]
    fn mul_add(self, sum: [i16; 32], row: [i16; 32], times: i16) -> Option<[i16; 32]> {
        let [sum, row]: [[__m256i; 2]; 2] = [cast(sum), cast(row)];
        // SAFETY: the token proves AVX2.
        unsafe {
            let times = _mm256_set1_epi16(times);
            let low = _mm256_add_epi16(sum[0], _mm256_mullo_epi16(row[0], times));
            Some(cast([low, _mm256_add_epi16(sum[1], _mm256_mullo_epi16(row[1], times))]))
        }
    }

    #[inline(always)]
    fn with_widest_vectors<R>(self, work: impl FnOnce() -> R) -> R {
        #[inline(never)]
        #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx512f,avx512bw,avx512vl")]
        fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        if FAST_PEXT && LEVEL.load(Relaxed) == Level::Avx512 as u8 {
            // SAFETY: that level has all these features.
            unsafe { with_avx512(work) }
        } else {
            work()
        }
    }

    #[inline(always)]
    fn prefetch<T>(self, place: &T) {
        // SAFETY: every x86-64 has SSE, and a prefetch changes nothing a program can see.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(core::ptr::from_ref(place).cast()) }
    }
}

impl<const FAST_PEXT: bool> Cpu for Avx2<FAST_PEXT> {
    #[inline(always)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        #[inline(never)]
        #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the token proves all five features.
        unsafe { with_avx2(work) }
    }
}
