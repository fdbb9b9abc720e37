//! Seeded randomness that is the same, bit for bit, on every machine.

use core::fmt;

use rand_core::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro128PlusPlus;

/// The start of a stream of random numbers.
///
/// Seeds form a tree, so any step or game of a run finds its own stream without replaying the
/// streams before it, and no random state has to be saved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Seed(pub u64);

impl Seed {
    /// The seed of the `index`th independent branch.
    pub const fn branch(self, index: u64) -> Self {
        Self(mix(mix(self.0) ^ index))
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// One step of SplitMix64 (Steele, Lea and Flood), as a bijective hash.
const fn mix(number: u64) -> u64 {
    let mut bits = number.wrapping_add(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}

/// A stream of random numbers.
///
/// ```
/// use broodmate_core::{Random, Seed};
///
/// let roll = Random::new(Seed(7)).below(6);
/// assert_eq!(roll, Random::new(Seed(7)).below(6));
/// ```
#[derive(Clone, Debug)]
pub struct Random(Xoshiro128PlusPlus);

impl Random {
    /// The stream that starts at `seed`.
    #[inline]
    pub fn new(seed: Seed) -> Self {
        Self(Xoshiro128PlusPlus::seed_from_u64(seed.0))
    }

    /// A seed for another stream.
    #[inline]
    pub fn seed(&mut self) -> Seed {
        Seed(self.0.next_u64())
    }

    /// A number below `limit`, which must fit 32 bits; 0 if `limit` is 0.
    #[inline]
    pub fn below(&mut self, limit: usize) -> usize {
        ((u64::from(self.0.next_u32()) * limit as u64) >> 32) as usize
    }

    /// A fair coin.
    #[inline]
    pub fn coin(&mut self) -> bool {
        self.below(2) == 1
    }

    /// True with the given probability.
    #[inline]
    pub fn chance(&mut self, probability: f32) -> bool {
        self.fraction() < probability
    }

    /// A Laplace variate with mean 0 and mean magnitude `scale`.
    pub fn laplace(&mut self, scale: f32) -> f32 {
        let magnitude = -scale * libm::logf(1.0 - self.fraction());
        if self.coin() { magnitude } else { -magnitude }
    }

    /// One of `items`, unless there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    /// Puts `items` in a uniformly random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// Uniform in `0.0..1.0`.
    #[inline]
    pub fn fraction(&mut self) -> f32 {
        (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mix_gives_the_published_first_output_of_splitmix64() {
        assert_eq!(mix(0), 0xE220_A839_7B1D_CDAF);
    }

    #[test]
    fn laplace_is_centred_and_has_its_scale_as_mean_magnitude() {
        let mut random = Random::new(Seed(1));
        let draws: [f32; 20_000] = core::array::from_fn(|_| random.laplace(3.0));
        let mean = |of: fn(f32) -> f32| draws.into_iter().map(of).sum::<f32>() / 20_000.0;
        assert!(mean(|draw| draw).abs() < 0.1);
        assert!((mean(f32::abs) - 3.0).abs() < 0.1);
    }
}
