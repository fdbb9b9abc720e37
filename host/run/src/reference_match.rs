//! Measuring a run's champion against a fixed reference. No scheme ever sees these games.

use broodmate_base::{Result, Stop};
use broodmate_core::search::Limits;
use broodmate_core::{Seed, Side};
use broodmate_model::{Control, Individual, Outcome};
use broodmate_play::{Executor, Job, JobRunner, LocalExecutor, PlayerSpec};
use broodmate_rating::{Elo, Pentanomial};

use crate::{Effort, Run};

/// One pair is played for this many of the run's games, and at most one a step. That takes about 3%
/// of the time.
const GAMES_PER_PAIR: u64 = 64;
/// Once the champion has won this many pairs in a row, more of them tell little.
const SETTLED_PAIRS: usize = 16;
/// Then only about one in this many is played.
const SETTLED_THINNING: u64 = 15;
const NODES: u64 = 200;
const OPENING_PLIES: usize = 6;
/// The final match has one pair for this many of the run's games, up to [`MAX_FINAL_PAIRS`].
const GAMES_PER_FINAL_PAIR: u64 = 32;
const MAX_FINAL_PAIRS: u64 = 100;
/// The limit after an interrupt, when the user is waiting.
const MAX_PAIRS_WHEN_STOPPED: u64 = 16;

/// The champion's results against `greedy`: its half points in each pair, oldest first.
pub(crate) struct ReferenceMatch {
    seed: Seed,
    results: Vec<u8>,
    runner: JobRunner,
}

/// Two games against `greedy` from one opening: the champion moves second, and then first.
fn pair(champion: &Individual, seed: Seed) -> [Job; 2] {
    let players = [PlayerSpec::Genome(champion.clone()), PlayerSpec::GREEDY];
    let control = Control::each_move(Limits::nodes(NODES));
    let job = Job { opening_plies: OPENING_PLIES, ..Job::between(players, control, seed) };
    [job.reversed(), job]
}

/// The champion's score in the games of a [`pair`].
fn half_points([second, first]: [&Outcome; 2]) -> u8 {
    second.verdict.half_points(Side::Second) + first.verdict.half_points(Side::First)
}

impl Run {
    /// Plays the present champion against `greedy`. Nothing is stored, and breeding is unaffected.
    pub fn measure_champion(&self, effort: &Effort) -> Result<Pentanomial> {
        let max = if effort.stop.is_raised() { MAX_PAIRS_WHEN_STOPPED } else { MAX_FINAL_PAIRS };
        let pairs = (self.games() / GAMES_PER_FINAL_PAIR).min(max);
        if pairs == 0 {
            return Ok(Pentanomial::default());
        }
        let (champion, seed) = (self.champion(), self.reference_match.seed.branch(u64::MAX));
        let mut threads =
            LocalExecutor::start(champion.species().game(), self.threads(effort), Stop::default())?;
        threads
            .submit((0..pairs).flat_map(|number| pair(&champion, seed.branch(number))).collect());
        let games = threads.collect().unwrap_or_default();
        Ok(games.as_chunks().0.iter().map(|[(_, a), (_, b)]| half_points([a, b])).collect())
    }
}

impl ReferenceMatch {
    pub fn new(seed: Seed, results: Vec<u8>) -> Self {
        // A pair takes milliseconds, so it need not be stoppable.
        Self { seed, results, runner: JobRunner::new(Stop::default()) }
    }

    /// Plays a pair if one is due, now that the run has `games`.
    pub fn measure(&mut self, champion: &Individual, games: u64) -> Option<u8> {
        let played = self.results.len() as u64;
        let recent = self.results.last_chunk::<SETTLED_PAIRS>();
        let is_settled = recent.is_some_and(|recent| recent.iter().all(|&points| points >= 3));
        if games < (played + 1) * GAMES_PER_PAIR
            || is_settled && !(games / GAMES_PER_PAIR).is_multiple_of(SETTLED_THINNING)
        {
            return None;
        }
        let (game, jobs) = (champion.species().game(), pair(champion, self.seed.branch(played)));
        let [second, first] = jobs.map(|job| self.runner.play(game, &job));
        let half_points = half_points([&second?, &first?]);
        self.results.push(half_points);
        Some(half_points)
    }

    /// The Elo over the last third of the pairs: fewer would be noisy, and more would be out of
    /// date.
    pub fn strength(&self) -> Option<Elo> {
        let recent = self.results.iter().rev().take(self.results.len().div_ceil(3).max(8));
        recent.copied().collect::<Pentanomial>().elo()
    }
}
