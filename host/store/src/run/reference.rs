//! The champion's games against fixed opponents, which measure a run and breed nothing.

use broodmate_core::search::Level;
use broodmate_rating::{Elo, Pentanomial, performance};

/// The number of results that a pair of games can have.
const RESULTS: u8 = 5;

/// A pair of games of the champion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReferenceResult {
    /// The opponent: a level, or else `greedy`.
    pub level: Option<Level>,
    /// The champion's half points, from 0 to 4.
    pub half_points: u8,
}

impl ReferenceResult {
    /// The column `gauge`: five times any level, plus the half points.
    pub(super) fn code(self) -> u8 {
        RESULTS * self.level.map_or(0, Level::number) + self.half_points
    }

    pub(super) fn from_code(code: Option<i64>) -> Option<Self> {
        let code = u8::try_from(code?).ok()?;
        let level = Level::new(code / RESULTS).filter(|level| level.is_limited());
        (code < RESULTS || level.is_some()).then_some(Self { level, half_points: code % RESULTS })
    }

    /// The lead over `greedy` in these `results`.
    pub fn lead(results: impl IntoIterator<Item = Self>) -> Option<Elo> {
        let own = results.into_iter().filter(|result| result.level.is_none());
        own.map(|result| result.half_points).collect::<Pentanomial>().elo()
    }

    /// The rating on the ladder of levels in these `results`.
    pub fn rating(results: impl IntoIterator<Item = Self>) -> Option<Elo> {
        let rated = |result: Self| Some((result.level?.elo()?.into(), result.half_points));
        performance(results.into_iter().filter_map(rated))
    }

    /// The last third of a run's `results`: fewer would be noisy, and more would be out of date.
    pub fn recent<T>(results: &[T]) -> &[T] {
        &results[results.len().saturating_sub(results.len().div_ceil(3).max(8))..]
    }
}
