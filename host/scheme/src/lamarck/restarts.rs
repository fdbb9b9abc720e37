//! Restarts: games that begin at a level position from late in an earlier game.
//!
//! Fast games are mostly decided by a blunder while the board is still full. Without restarts, the
//! trainers would see few of the level middlegames and endings in which slow games are decided.

use std::collections::VecDeque;

use broodmate_base::Result;
use broodmate_core::search::Score;
use broodmate_core::{Random, Seed};
use broodmate_model::{AnyGame, Outcome, Position, Step};

use crate::Setup;
use crate::conditions::has_openings;

const SHARE: &str = "restart share";
/// A position is level if its score is within this. It is an expected score of 29% to 71%.
const LEVEL: u16 = 400;
/// The percentage of a game's level positions that come too early to restart from.
const EARLY_PERCENT: usize = 65;

pub(super) struct Restarts {
    game: AnyGame,
    /// The chance that a decisive game is restarted.
    share: f32,
    /// The steps from a game to its restart. It exceeds the lag, so the game has been bred by then.
    delay: u64,
    /// For each of the last `delay` steps, where each of its games is restarted.
    recent: VecDeque<Vec<Option<Position>>>,
}

impl Restarts {
    /// With a share of 0.
    pub fn new(game: AnyGame, max_lag: u64) -> Self {
        Self { game, share: 0.0, delay: max_lag + 1, recent: VecDeque::new() }
    }

    /// Reads the setting. A user who gives openings expects every game to start from one.
    pub fn read_share(&mut self, Setup { settings, .. }: &mut Setup<'_>, usual: f32) -> Result<()> {
        let default = if has_openings(settings) { 0.0 } else { usual };
        self.share = settings.in_older_runs(SHARE, 0).number(SHARE, default, 0.0..=1.0)?;
        Ok(())
    }

    /// The first step whose games are restarted at `next` or later.
    pub fn first_needed_step(&self, next: Step) -> Step {
        Step(next.0.saturating_sub(self.delay))
    }

    /// Adds the games of the next step.
    pub fn push(&mut self, games: &[Outcome], seed: Seed) {
        let random = &mut Random::new(seed);
        let mut restart = |game| random.chance(self.share).then(|| self.position(game, random))?;
        let starts = games.iter().map(&mut restart).collect();
        self.recent.push_back(starts);
        self.recent.drain(..self.recent.len().saturating_sub(self.delay as usize));
    }

    /// The start of game `index` in the step that is `ahead` of the next to be pushed.
    pub fn start(&self, ahead: u64, index: usize) -> Option<Position> {
        let step = (self.recent.len() + ahead as usize).checked_sub(self.delay as usize)?;
        self.recent.get(step)?.get(index)?.clone()
    }

    /// One of the last level positions of a decisive game.
    fn position(&self, game: &Outcome, random: &mut Random) -> Option<Position> {
        game.verdict.winner?;
        let is_level = |score: Score| score.to_bits().unsigned_abs() < LEVEL;
        let plies = (1..game.scores.len()).filter(|&ply| game.scores[ply].is_some_and(is_level));
        let plies = Vec::from_iter(plies);
        let &ply = random.pick(&plies[plies.len() * EARLY_PERCENT / 100..])?;
        Some(game.start_in(self.game).after(&game.moves[..ply]))
    }
}
