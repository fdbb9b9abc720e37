//! A league that plays on until it is stopped, and takes in players as it goes.

mod scheduler;
mod worker;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use broodmate_base::{Error, Result};
use broodmate_core::Seed;
use broodmate_core::search::{Limits, Timer};
use broodmate_formats::genomes;
use broodmate_model::{AnyGame, Control, Individual, Searcher, SpeciesCatalogue, TimeControl};
use broodmate_play::{Openings, SeenGames};
use broodmate_store::LeagueStore;

use super::tables::{Sums, Tables};
use super::terms;
use scheduler::Scheduler;

/// Each side's search memory, whatever its genome.
const MEBIBYTES: u32 = 1;
const SEED: Seed = Seed(1);
const MEAN_ELO: f64 = 0.0;

/// What every game is played under. The clock counts work, so no load can cost a player a game.
#[derive(Clone, Copy)]
pub struct LeagueRules {
    /// The game that is played.
    pub game: AnyGame,
    /// The depth limit of each move.
    pub depth: u8,
    /// The time control, on the work clock.
    pub clock: TimeControl,
}

impl LeagueRules {
    /// The rules of the league in `folder`. If there is none, those of Cowling's Virus league.
    pub fn of(folder: &Path, usual_game: AnyGame, catalogue: &SpeciesCatalogue) -> Result<Self> {
        let stored = LeagueStore::read(folder).and_then(|store| store.terms()).unwrap_or_default();
        let usual_clock = TimeControl::new(Duration::from_secs(10), Duration::ZERO);
        Ok(Self {
            game: stored.get("game").map_or(Ok(usual_game), |game| catalogue.game(game))?,
            depth: stored.get("depth").and_then(|depth| depth.parse().ok()).unwrap_or(3),
            clock: stored.get("tc").and_then(|clock| clock.parse().ok()).unwrap_or(usual_clock),
        })
    }

    fn control(self) -> Control {
        Control {
            clock: Some(self.clock),
            each_move: Limits::depth(self.depth),
            timer: Timer::default(),
        }
    }
}

/// The league behind `serve`. It may be shared between threads.
pub struct ContinuousLeague {
    /// The folder of its store.
    pub folder: PathBuf,
    /// What every game is played under.
    pub rules: LeagueRules,
    max_players: usize,
    /// Lock this before `state`. Web pages lock only `state`, so they never wait for the disk.
    store: Mutex<LeagueStore>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// In order of ID.
    names: Vec<String>,
    /// `None` for a player that `league` entered, since its genome is not stored.
    entrants: Vec<Option<(Individual, Searcher)>>,
    scheduler: Scheduler,
    sums: Sums,
    seen: SeenGames,
    /// When the first game of this process began, and how many it has recorded.
    throughput: Option<(Instant, u64)>,
}

impl State {
    fn add(&mut self, name: String, entrant: Option<(Individual, Searcher)>) {
        self.scheduler.add(entrant.is_some());
        self.names.push(name);
        self.entrants.push(entrant);
    }
}

impl ContinuousLeague {
    /// Opens or creates the league in `folder`, and reads its players and games.
    pub fn open(
        folder: &Path,
        rules: LeagueRules,
        max_players: usize,
        catalogue: &SpeciesCatalogue,
    ) -> Result<Self> {
        let (mut store, mut state, openings) =
            (LeagueStore::open(folder)?, State::default(), Openings::random(None));
        store.enter(
            &terms::list(rules.game, &rules.control(), MEBIBYTES, &[], &openings, SEED),
            &[],
        )?;
        for (name, text) in store.names()?.into_iter().zip(store.genomes()?) {
            let location = format!("{}: the genome of {name}", folder.display());
            let genome = text.map(|text| genomes::from_text(&location, &text, catalogue));
            let entrant = genome.map(|genome| express(rules.game, genome?)).transpose()?;
            state.add(name, entrant);
        }
        store.each_game(|game| {
            let players = game.players.map(|id| id.0 as usize);
            state.scheduler.count(players, game.round);
            state.sums.add(players, &game.outcome, game.repeats(players, &mut state.seen));
            Ok(())
        })?;
        let (folder, store, state) = (folder.into(), store.into(), state.into());
        Ok(Self { folder, rules, max_players, store, state })
    }

    /// Enters a player, who is safely stored when this returns.
    pub fn admit(&self, name: &str, genome: Individual) -> Result<()> {
        let game = self.rules.game;
        if genome.species().game() != game {
            let error = Error::new(format!(
                "this genome plays {}, and the league plays {game}",
                genome.species().game()
            ));
            return Err(error.help(format!("breed one with `broodmate evolve --game {game}`")));
        }
        let (digest, text) = (genome.digest(), genome.text().to_string());
        let entrant = express(game, genome)?;

        let (store, names) = (lock(&self.store), self.names());
        if names.iter().any(|taken| taken.to_lowercase() == name.to_lowercase()) {
            return Err(Error::new(format!("the league has a player called `{name}`"))
                .help("choose another name"));
        } else if names.len() >= self.max_players {
            let error = Error::new(format!("the league is full, with {} players", names.len()));
            return Err(error.help("its host can make room with --most-players"));
        }
        store.admit(name, digest, &text)?;
        lock(&self.state).add(name.into(), Some(entrant));
        Ok(())
    }

    /// The players' names, in order of ID.
    pub fn names(&self) -> Vec<String> {
        lock(&self.state).names.clone()
    }

    /// A player's genome, if it is stored.
    pub fn genome(&self, id: usize) -> Option<Individual> {
        lock(&self.state).entrants.get(id)?.as_ref().map(|(genome, _)| genome.clone())
    }

    /// The current ratings and cross-table.
    pub fn tables(&self) -> Tables {
        let sums = lock(&self.state).sums.clone();
        sums.tables(&self.names(), MEAN_ELO)
    }

    /// The games a second since this process began to play.
    pub fn speed(&self) -> f64 {
        lock(&self.state)
            .throughput
            .map_or(0.0, |(began, games)| games as f64 / began.elapsed().as_secs_f64())
    }
}

fn express(game: AnyGame, genome: Individual) -> Result<(Individual, Searcher)> {
    let searcher = genome.searcher(game)?;
    Ok((genome, searcher))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
