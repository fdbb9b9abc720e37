//! Run-time CPU dispatch.
//!
//! Hot code is generic over a [`Cpu`] token and is compiled once for each. A [`CpuPath`] is the
//! choice as a value, and becomes a token once per search. Every path gives the same results.

#[cfg(all(target_arch = "arm", feature = "dsp"))]
#[expect(unsafe_code, reason = "these instructions have no stable intrinsics")]
pub(crate) mod dsp;
#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code, reason = "calls instructions whose presence a token proves")]
mod x86;

use core::fmt;

/// Whether this build is for a microcontroller, where a bitboard takes two registers, there is no
/// popcount, and branches are cheap. It selects between forms with equal results.
pub(crate) const ON_MCU: bool = cfg!(target_os = "none");

/// Proof that the processor has a set of instructions.
pub trait Cpu: Copy + sealed::Instructions {
    /// Runs `work` in a function compiled with these instructions.
    ///
    /// Only code inlined into `work` gains them, which is why this crate's hot paths are
    /// `#[inline(always)]`. On an MCU the larger ones stay out of line, to save flash and stack.
    fn enable<R>(self, work: impl FnOnce() -> R) -> R;
}

pub(crate) mod sealed {
    pub trait Instructions: Sized {
        /// `pdep(table[pext(bits, from)], onto)`, if both instructions are fast.
        #[inline(always)]
        fn pext_lookup(self, _table: &[u8; 64], _bits: u64, _from: u64, _onto: u64) -> Option<u64> {
            None
        }

        /// Set-wise rook attacks from `straight` and bishop attacks from `diagonal`, if SIMD can do
        /// it.
        #[inline(always)]
        fn kogge_stone(self, _straight: u64, _diagonal: u64, _empty: u64) -> Option<u64> {
            None
        }

        /// The index of the last maximum of the first `count` keys, ignoring their low bytes, if
        /// SIMD can do it and `count <= LANES`.
        #[inline(always)]
        fn argmax<const LANES: usize>(self, _keys: &[u32], _count: usize) -> Option<usize> {
            None
        }

        /// `Σ weight * clamp(sum, 0, limit)²`, if there is SIMD code for it. `weight * limit` must
        /// fit 16 bits.
        #[inline(always)]
        fn screlu_dot(
            self,
            _sums: &[[i16; 32]],
            _weights: &[[u8; 64]],
            _limit: i16,
        ) -> Option<i32> {
            None
        }

        /// `sum + times * row`, if there is SIMD code for it.
        #[inline(always)]
        fn mul_add(self, _sum: [i16; 32], _row: [i16; 32], _times: i16) -> Option<[i16; 32]> {
            None
        }

        /// Runs `work` with vectors of 512 bits, if the processor has them at full speed. Mark it
        /// `#[inline(always)]`.
        #[inline(always)]
        fn with_widest_vectors<R>(self, work: impl FnOnce() -> R) -> R {
            work()
        }

        /// Hints that `place` will be read soon.
        #[inline(always)]
        fn prefetch<T>(self, _place: &T) {}
    }
}

/// Only what the compilation target guarantees.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl sealed::Instructions for Portable {
    #[cfg(target_arch = "aarch64")]
    #[expect(unsafe_code, reason = "the prefetch intrinsic is not stable")]
    #[inline(always)]
    fn prefetch<T>(self, place: &T) {
        // SAFETY: PRFM is in every AArch64. It is a hint, which neither faults nor writes.
        unsafe {
            core::arch::asm!(
                "prfm pldl1keep, [{}]",
                in(reg) core::ptr::from_ref(place),
                options(readonly, nostack, preserves_flags),
            );
        }
    }
}

impl Cpu for Portable {
    // Inlining would add callees' frames to the recursive search, and an MCU has little stack.
    #[inline(never)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

/// A closure that is generic over its [`Cpu`].
pub(crate) trait Task {
    type Output;

    /// If false, the PEXT path runs the AVX2 code, which saves compiling a copy.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "only x86-64 has paths"))]
    const USES_PEXT: bool = true;

    fn run<C: Cpu>(self, cpu: C) -> Self::Output;
}

/// A set of instructions that this processor is known to have.
#[derive(Clone, Copy, Debug)]
pub struct CpuPath(Path);

#[derive(Clone, Copy, Debug)]
enum Path {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2<false>),
    #[cfg(target_arch = "x86_64")]
    Pext(x86::Avx2<true>),
}

impl CpuPath {
    /// The path that every processor has.
    pub const PORTABLE: Self = Self(Path::Portable);

    /// The fastest path here.
    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self::PORTABLE)
    }

    /// Every path worth running here, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [
            Some(Path::Portable),
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(Path::Avx2),
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(Path::Pext),
        ]
        .into_iter()
        .flatten()
        .map(Self)
    }

    /// Runs `work` with these instructions, as [`Cpu::enable`] does. Mark it `#[inline(always)]`.
    #[inline(always)]
    pub fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        match self.0 {
            Path::Portable => Portable.enable(work),
            #[cfg(target_arch = "x86_64")]
            Path::Avx2(cpu) => cpu.enable(work),
            #[cfg(target_arch = "x86_64")]
            Path::Pext(cpu) => cpu.without_pext().enable(work),
        }
    }

    #[inline]
    pub(crate) fn run<T: Task>(self, task: T) -> T::Output {
        match self.0 {
            Path::Portable => task.run(Portable),
            #[cfg(target_arch = "x86_64")]
            Path::Avx2(cpu) => task.run(cpu),
            #[cfg(target_arch = "x86_64")]
            Path::Pext(cpu) => {
                if T::USES_PEXT {
                    task.run(cpu)
                } else {
                    task.run(cpu.without_pext())
                }
            }
        }
    }
}

impl fmt::Display for CpuPath {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self.0 {
            Path::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Path::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Path::Pext(_) => "pext",
        })
    }
}
