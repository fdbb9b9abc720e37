//! Tuning a player's parameters by SPSA. The games are a league of two, from which it resumes.

mod spsa;
mod target;

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use broodmate_base::{Digest, Error, Result};
use broodmate_core::Side;
use broodmate_formats::parameters::{Parameter, ParameterFile};
use broodmate_play::{PlayedGame, PlayerSpec};
use broodmate_store::Term;

use crate::contest::{Contest, Variants};
use crate::league::{League, LeagueEvent, LeagueSchedule};
use spsa::Spsa;
use target::Target;

/// The branch of the contest's seed that no opening uses.
const SPSA_BRANCH: u64 = u64::MAX;

/// A tuning, whether new or resumed.
pub struct Tuning {
    league: League,
    state: Arc<State>,
}

struct State {
    target: Target,
    spsa: Mutex<Spsa>,
}

/// Where a tuning stands.
pub struct Tuned {
    /// The games played.
    pub games: u64,
    /// The parameters, with their new values.
    pub parameters: Vec<Parameter>,
    /// For each parameter, its value after some numbers of games.
    pub paths: Vec<Vec<(u64, f64)>>,
    /// The player with the new values.
    pub player: PlayerSpec,
}

impl Tuning {
    /// Opens the tuning in `folder`. Both players of `contest` must be the one to tune. At most
    /// `lag` pairs are in play, and each is made from the values of that many pairs before.
    pub fn open(
        mut contest: Contest,
        file: ParameterFile,
        games: u64,
        lag: usize,
        folder: Option<&Path>,
    ) -> Result<Self> {
        let [player, _] = &contest.lineup.players[..] else {
            return Err(Error::new("a tuning takes the same player twice"));
        };
        contest.check()?;
        let target = Target::new(player, &file.parameters, &file.name)?;
        let seed = contest.seed.branch(SPSA_BRANCH);
        let spsa = Spsa::new(file.parameters, games.div_ceil(2).max(1), lag.max(1), seed).into();
        let state = Arc::new(State { target, spsa });
        contest.variants = Some(state.clone());
        let tuning = Self { league: League::open(contest, folder)?, state };
        tuning.league.each_stored_pair(&tuning.schedule(), |pair| tuning.state.learn(&pair))?;
        Ok(tuning)
    }

    /// The league that holds the games.
    pub fn league(&mut self) -> &mut League {
        &mut self.league
    }

    /// Plays the remaining games. Calls `on_pair` with each pair, the games so far and the values.
    pub fn play(&mut self, mut on_pair: impl FnMut(&[PlayedGame; 2], u64, &[f64])) -> Result<()> {
        let (schedule, state) = (self.schedule(), &self.state);
        let played = self.league.play(&schedule, |event| match event {
            LeagueEvent::Pair(pair) => {
                let flow = state.learn(pair);
                let spsa = state.spsa();
                let (games, values) = (2 * spsa.updates, spsa.values().to_vec());
                drop(spsa);
                on_pair(pair, games, &values);
                flow
            }
            LeagueEvent::Recount => {
                state.spsa().restart();
                ControlFlow::Continue(())
            }
        });
        played.map(drop)
    }

    /// The result so far.
    pub fn result(&self) -> Tuned {
        let spsa = self.state.spsa();
        let tuned = |(parameter, &value): (&Parameter, _)| Parameter { value, ..parameter.clone() };
        let last = (spsa.updates, spsa.values().to_vec());
        let points = spsa.path.iter().filter(|(pairs, _)| *pairs < last.0).chain([&last]);
        let path = |index| points.clone().map(|(pairs, at)| (2 * pairs, at[index])).collect();
        let parameters: Vec<_> = spsa.parameters.iter().zip(spsa.values()).map(tuned).collect();
        let rounded: Vec<f64> = parameters.iter().map(Parameter::rounded).collect();
        Tuned {
            games: 2 * spsa.updates,
            paths: (0..parameters.len()).map(path).collect(),
            player: self.state.target.with(&parameters, &rounded),
            parameters,
        }
    }

    fn schedule(&self) -> LeagueSchedule {
        LeagueSchedule { meetings: vec![[0, 1]], rounds: self.state.spsa().pairs }
    }
}

impl State {
    fn spsa(&self) -> MutexGuard<'_, Spsa> {
        self.spsa.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn learn(&self, pair: &[PlayedGame; 2]) -> ControlFlow<()> {
        let half_points = |game: &PlayedGame| {
            game.outcome.verdict.half_points(Side::BOTH[game.player(Side::First)])
        };
        let lead = f64::from(pair.iter().map(half_points).sum::<u8>()) - 2.0;
        self.spsa().update(pair[0].round, lead);
        ControlFlow::Continue(())
    }
}

impl Variants for State {
    fn lag(&self) -> usize {
        self.spsa().lag
    }

    fn players(&self, round: u64) -> [PlayerSpec; 2] {
        let spsa = self.spsa();
        spsa.variants(round).map(|values| self.target.with(&spsa.parameters, &values))
    }

    fn terms(&self) -> Vec<Term> {
        let spsa = self.spsa();
        let digest =
            spsa.parameters.iter().fold(Digest::default(), |all, own| all.with(own.to_string()));
        vec![
            ("games", (2 * spsa.pairs).to_string()),
            ("lag", spsa.lag.to_string()),
            ("parameters", format!("the list {digest} of {}", spsa.parameters.len())),
        ]
    }
}
