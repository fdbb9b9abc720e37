//! Levels of play: a limit on nodes, and two kinds of mistake.

use core::fmt;
use core::str::FromStr;

use crate::game::{Move, PositionHash};
use crate::primitives::{Random, Seed};

/// How well to play, from 1 for a beginner to [full strength](Self::FULL).
///
/// Below full strength a search uses 4 KiB of memory and no network. So with the same player and
/// seed, a level makes the same moves on every machine that has the time for its nodes.
///
/// ```
/// use broodmate_core::search::Level;
///
/// let level: Level = "3".parse().unwrap();
/// assert_eq!(Level::nearest(level.elo().unwrap() + 20), level);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Level(u8);

/// What holds a level back.
struct Handicap {
    /// Its measured rating.
    elo: u16,
    nodes: u16,
    /// The softmax temperature of the choice among the root moves, in centipawns.
    temperature: u8,
    /// The share of the moves that are made without looking at the replies.
    oversight_percent: u8,
}

const fn row(elo: u16, nodes: u16, temperature: u8, oversight_percent: u8) -> Handicap {
    Handicap { elo, nodes, temperature, oversight_percent }
}

/// The `levels` benchmark measures the ratings.
const HANDICAPS: &[Handicap] = &[
    row(300, 200, 70, 100),
    row(390, 200, 70, 72),
    row(510, 200, 64, 55),
    row(670, 200, 57, 37),
    row(770, 200, 52, 22),
    row(930, 200, 45, 10),
    row(1050, 200, 39, 6),
    row(1280, 260, 28, 2),
    row(1440, 320, 20, 1),
    row(1620, 520, 12, 0),
    row(1780, 950, 7, 0),
    row(1950, 1550, 5, 0),
    row(2070, 2700, 4, 0),
    row(2220, 4600, 4, 0),
    row(2370, 7600, 3, 0),
    row(2510, 14000, 3, 0),
];

impl Level {
    /// The weakest.
    pub const LOWEST: Self = Self(1);

    /// No handicap at all.
    pub const FULL: Self = Self(HANDICAPS.len() as u8 + 1);

    /// The ratings of the lowest level and of the last below full strength.
    pub const ELO_RANGE: [u16; 2] = [HANDICAPS[0].elo, HANDICAPS[HANDICAPS.len() - 1].elo];

    /// The level of that number, if there is one.
    pub const fn new(number: u8) -> Option<Self> {
        if Self::LOWEST.0 <= number && number <= Self::FULL.0 { Some(Self(number)) } else { None }
    }

    /// Its number, from 1.
    pub const fn number(self) -> u8 {
        self.0
    }

    /// Its rating, on a scale that Stockfish 15.1's lowest `UCI_Elo` settings anchor. Full strength
    /// has none, as that depends on the machine and the clock.
    pub fn elo(self) -> Option<u16> {
        self.handicap().map(|handicap| handicap.elo)
    }

    /// The level below full strength whose rating is nearest to `elo`.
    pub fn nearest(elo: u16) -> Self {
        let is_passed = |[low, high]: &&[Handicap; 2]| elo > low.elo.midpoint(high.elo);
        Self(1 + HANDICAPS.array_windows().take_while(is_passed).count() as u8)
    }

    /// Whether it is below full strength.
    #[inline]
    pub fn is_limited(self) -> bool {
        self != Self::FULL
    }

    pub(super) fn max_nodes(self) -> u64 {
        self.handicap().map_or(u64::MAX, |handicap| handicap.nodes.into())
    }

    fn handicap(self) -> Option<&'static Handicap> {
        HANDICAPS.get(usize::from(self.0) - 1)
    }
}

impl Default for Level {
    fn default() -> Self {
        Self::FULL
    }
}

impl fmt::Display for Level {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl FromStr for Level {
    type Err = NoSuchLevel;

    fn from_str(text: &str) -> Result<Self, NoSuchLevel> {
        // Other numbers are read as `u64` too, so that firmware has one parser.
        let number = text.parse::<u64>().ok().and_then(|number| number.try_into().ok());
        number.and_then(Self::new).ok_or(NoSuchLevel)
    }
}

/// A text is not the number of a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct NoSuchLevel;

impl fmt::Display for NoSuchLevel {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "a level is a number from {} to {}", Level::LOWEST, Level::FULL)
    }
}

impl core::error::Error for NoSuchLevel {}

/// The mistakes of one search.
#[derive(Clone, Copy, Default)]
pub(super) struct Mistakes {
    seed: Seed,
    /// In the evaluator's units.
    temperature: i32,
    /// Whether quiet replies and threats go unseen.
    pub is_oversight: bool,
}

impl Mistakes {
    /// Those of `level` at the position of `hash`, for an evaluator whose pawn is worth `pawn`.
    pub fn new(level: Level, seed: Seed, hash: PositionHash, pawn: i32) -> Self {
        let Some(handicap) = level.handicap() else { return Self::default() };
        let mut random = Random::new(seed.branch(!hash.0));
        Self {
            is_oversight: random.below(100) < handicap.oversight_percent.into(),
            seed: random.seed(),
            temperature: i32::from(handicap.temperature) * pawn / 100,
        }
    }

    /// What is added to the score of a root move. The best of the sums is a sample of the softmax
    /// of the scores (the Gumbel-max trick), so small errors are common and large ones rare.
    #[inline(always)]
    pub fn noise(&self, mv: Move) -> i32 {
        /// The quantiles of the Gumbel distribution, less its mean, in sixteenths.
        const GUMBEL: &[i8; 16] =
            &[-29, -23, -19, -16, -13, -10, -8, -5, -2, 1, 5, 9, 13, 19, 28, 46];
        if self.temperature == 0 {
            return 0;
        }
        let quantile = GUMBEL[self.seed.branch(mv.bits().into()).0 as usize % 16];
        i32::from(quantile) * self.temperature / 16
    }
}
