//! Choosing processor instructions at run time.
//!
//! Hot code is generic over a [`Cpu`] token and is compiled once for each. A [`CpuPath`] holds the
//! choice as a value, and turns it into a token once a search. Every path gives the same results.

use core::fmt;

/// Whether this build is for a microcontroller, where the trade-offs differ: a square set takes two
/// registers, no instruction counts bits, and a branch costs next to nothing. Results do not.
pub(crate) const ON_CHIP: bool = cfg!(target_os = "none");

/// Proof that the processor has a set of instructions.
pub trait Cpu: Copy + sealed::Instructions {
    /// Runs `work` as a function of its own, compiled with these instructions.
    ///
    /// Only code inlined into `work` gains them, which is why the hot paths of this crate are
    /// marked `#[inline(always)]`. On a microcontroller there is nothing to gain, and the larger of
    /// them are kept out of line to save flash and stack.
    fn enable<R>(self, work: impl FnOnce() -> R) -> R;
}

pub(crate) mod sealed {
    pub trait Instructions: Sized {
        /// Packs the `bits` under `from` into an index, and spreads that entry of `table` over
        /// `onto`, if there are fast instructions for both.
        #[inline(always)]
        fn look_up(self, _table: &[u8; 64], _bits: u64, _from: u64, _onto: u64) -> Option<u64> {
            None
        }

        /// Hints that `place` will be read soon.
        #[inline(always)]
        fn prefetch<T>(self, _place: &T) {}
    }
}

/// Only what the compilation target guarantees.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl sealed::Instructions for Portable {}

impl Cpu for Portable {
    // Inlining would merge callees' frames into the recursive search, and small chips lack stack.
    #[inline(never)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

/// Work that can run on any [`Cpu`]: a closure that is generic over its argument.
pub(crate) trait Task {
    type Output;

    /// If not, it runs on plain AVX2 in place of PEXT, and is compiled one time fewer.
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

#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code, reason = "calls instructions whose presence a token proves")]
mod x86 {
    use core::arch::x86_64::{
        __cpuid, __cpuid_count, _MM_HINT_T0, _mm_prefetch, _pdep_u64, _pext_u64, _xgetbv,
    };
    use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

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
    }

    impl<const FAST_PEXT: bool> Avx2<FAST_PEXT> {
        pub fn detect() -> Option<Self> {
            // Asking the processor traps under a hypervisor, so it is asked once.
            static LEVEL: AtomicU8 = AtomicU8::new(Level::Unknown as u8);
            if LEVEL.load(Relaxed) == Level::Unknown as u8 {
                LEVEL.store(ask_processor() as u8, Relaxed);
            }
            let needed = if FAST_PEXT { Level::FastPext } else { Level::Avx2 };
            (LEVEL.load(Relaxed) >= needed as u8).then_some(Self(()))
        }

        pub fn without_pext(self) -> Avx2<false> {
            Avx2(())
        }
    }

    fn ask_processor() -> Level {
        const POPCNT_OSXSAVE_AVX: u32 = 1 << 23 | 1 << 27 | 1 << 28;
        const BMI1_AVX2_BMI2: u32 = 1 << 3 | 1 << 5 | 1 << 8;
        const LZCNT: u32 = 1 << 5;
        const SYSTEM_SAVES_VECTORS: u32 = 0b110;
        const ZEN_3_FAMILY: u32 = 0x19;

        let has = |bits: u32, wanted: u32| bits & wanted == wanted;
        let (vendor, model) = (__cpuid(0), __cpuid(1));
        let usable = vendor.eax >= 7
            && has(model.ecx, POPCNT_OSXSAVE_AVX)
            && has(__cpuid_count(7, 0).ebx, BMI1_AVX2_BMI2)
            && has(__cpuid(0x8000_0001).ecx, LZCNT)
            // SAFETY: OSXSAVE, checked above, says that XGETBV exists.
            && has(unsafe { _xgetbv(0) } as u32, SYSTEM_SAVES_VECTORS);
        // Before Zen 3, AMD and Hygon run PEXT in microcode, far slower than doing without.
        let family = (model.eax >> 8 & 0xF) + (model.eax >> 20 & 0xFF);
        let slow_pext = vendor.ebx.to_le_bytes() != *b"Genu" && family < ZEN_3_FAMILY;
        match (usable, slow_pext) {
            (false, _) => Level::Baseline,
            (true, true) => Level::Avx2,
            (true, false) => Level::FastPext,
        }
    }

    impl<const FAST_PEXT: bool> sealed::Instructions for Avx2<FAST_PEXT> {
        #[inline(always)]
        fn look_up(self, table: &[u8; 64], bits: u64, from: u64, onto: u64) -> Option<u64> {
            if !FAST_PEXT {
                return None;
            }
            // SAFETY: the token proves BMI2.
            Some(unsafe { _pdep_u64(table[_pext_u64(bits, from) as usize % 64].into(), onto) })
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
}
