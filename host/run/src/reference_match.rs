//! Measuring a run's champion against fixed opponents: the ladder of levels in chess, and `greedy`.
//! No scheme ever sees these games.

use broodmate_base::{Result, Stop};
use broodmate_core::game::chess::Chess;
use broodmate_core::search::{Level, Limits};
use broodmate_core::{Seed, Side};
use broodmate_model::{AnyGame, Control, Individual, Outcome, SpeciesCatalogue};
use broodmate_play::{Executor, Job, JobRunner, LocalExecutor, PlayerSpec};
use broodmate_rating::Elo;
use broodmate_store::{ReferenceResult, find_genome};

use crate::{Effort, Run};

/// The player that the levels' ratings were measured with.
const LADDER_PLAYER: &str = "stm32f405-champion";
/// Pair `n`, from 1, is due after `GAMES_PER_PAIR * n * (1 + n / THINNING_PAIRS)` of the run's games,
/// and there is at most one a step. That takes 3% of the time at first, and ever less.
const GAMES_PER_PAIR: u64 = 64;
const THINNING_PAIRS: u64 = 128;
/// Where there is a ladder, one pair in this many is against `greedy`.
const PAIRS_PER_GREEDY_PAIR: usize = 4;
const NODES: u64 = 200;
const MEMORY_WORDS: u32 = 1 << 13;
const OPENING_PLIES: usize = 6;
/// A final match has one pair for this many of the run's games, up to [`MAX_FINAL_PAIRS`].
const GAMES_PER_FINAL_PAIR: u64 = 32;
const MAX_FINAL_PAIRS: u64 = 100;
/// The limit after an interrupt, when the user is waiting.
const MAX_PAIRS_WHEN_STOPPED: u64 = 8;

/// How strong a champion is at 200 nodes a move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strength {
    /// Its lead over `greedy`.
    pub over_greedy: Option<Elo>,
    /// In chess, its rating on the ladder of levels.
    pub rating: Option<Elo>,
}

impl Strength {
    fn of(results: &[ReferenceResult]) -> Self {
        let all = || results.iter().copied();
        Self { over_greedy: ReferenceResult::lead(all()), rating: ReferenceResult::rating(all()) }
    }
}

pub(crate) struct ReferenceMatch {
    game: AnyGame,
    seed: Seed,
    /// Who plays the levels, if the game has a ladder.
    ladder: Option<Individual>,
    /// Oldest first.
    results: Vec<ReferenceResult>,
    runner: JobRunner,
}

/// The champion's result in the games of a [pair](ReferenceMatch::pair).
fn result(level: Option<Level>, [second, first]: [&Outcome; 2]) -> ReferenceResult {
    let half_points =
        second.verdict.half_points(Side::Second) + first.verdict.half_points(Side::First);
    ReferenceResult { level, half_points }
}

impl Run {
    /// Plays the present champion against `greedy`, and in chess against the level nearest to its
    /// rating. Also returns the games of each match. Nothing is stored, and breeding is unaffected.
    pub fn measure_champion(&self, effort: &Effort) -> Result<(Strength, u64)> {
        let max = if effort.stop.is_raised() { MAX_PAIRS_WHEN_STOPPED } else { MAX_FINAL_PAIRS };
        let (pairs, reference) =
            ((self.games() / GAMES_PER_FINAL_PAIR).min(max), &self.reference_match);
        let (champion, seed) = (self.champion(), reference.seed.branch(u64::MAX));
        let mut threads =
            LocalExecutor::start(reference.game, self.threads(effort), Stop::default())?;
        let rated = reference.strength().rating.map(|rating| Level::nearest(rating.value as u16));
        let mut results = Vec::new();
        for level in [None].into_iter().chain(rated.map(Some)) {
            let pair = |number| reference.pair(&champion, level, seed.branch(number));
            threads.submit((0..pairs).flat_map(pair).collect());
            let games = threads.collect().unwrap_or_default();
            results
                .extend(games.as_chunks().0.iter().map(|[(_, a), (_, b)]| result(level, [a, b])));
        }
        Ok((Strength::of(&results), 2 * pairs))
    }
}

impl ReferenceMatch {
    pub fn new(game: AnyGame, seed: Seed, results: Vec<ReferenceResult>) -> Result<Self> {
        let ladder =
            game.is::<Chess>().then(|| find_genome(LADDER_PLAYER, &SpeciesCatalogue::default()));
        // A pair takes milliseconds, so it need not be stoppable.
        Ok(Self {
            game,
            seed,
            ladder: ladder.transpose()?,
            results,
            runner: JobRunner::new(Stop::default()),
        })
    }

    /// Two games from one opening: the champion moves second, and then first.
    fn pair(&self, champion: &Individual, level: Option<Level>, seed: Seed) -> [Job; 2] {
        let opponent =
            self.ladder.clone().zip(level).map(|(own, level)| PlayerSpec::AtLevel(own, level));
        let players =
            [PlayerSpec::Genome(champion.clone()), opponent.unwrap_or(PlayerSpec::GREEDY)];
        let job = Job {
            // A level limits itself.
            second_control: level.map(|_| Control::default()),
            opening_plies: OPENING_PLIES,
            memory_words: Some(MEMORY_WORDS),
            ..Job::between(players, Control::each_move(Limits::nodes(NODES)), seed)
        };
        [job.reversed(), job]
    }

    /// Plays a pair if one is due, now that the run has `games`.
    pub fn measure(&mut self, champion: &Individual, games: u64) -> Option<ReferenceResult> {
        let played = self.results.len() as u64;
        if games * THINNING_PAIRS < GAMES_PER_PAIR * (played + 1) * (THINNING_PAIRS + played) {
            return None;
        }
        let level = self.next_level();
        let jobs = self.pair(champion, level, self.seed.branch(played));
        let [second, first] = jobs.map(|job| self.runner.play(self.game, &job));
        Some(*self.results.push_mut(result(level, [&second?, &first?])))
    }

    /// The staircase method: one level up after a pair that was won, and one down after a loss.
    fn next_level(&self) -> Option<Level> {
        self.ladder
            .as_ref()
            .filter(|_| !self.results.len().is_multiple_of(PAIRS_PER_GREEDY_PAIR))?;
        let last = self.results.iter().rev().find_map(|own| Some((own.level?, own.half_points)));
        let Some((level, half_points)) = last else { return Some(Level::LOWEST) };
        let next = level.number() + u8::from(half_points > 2) - u8::from(half_points < 2);
        Level::new(next).filter(|next| next.is_limited()).or(Some(level))
    }

    pub fn strength(&self) -> Strength {
        Strength::of(ReferenceResult::recent(&self.results))
    }
}
