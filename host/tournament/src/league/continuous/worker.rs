//! Playing the pairs of a continuous league.

use std::num::NonZeroUsize;
use std::panic::resume_unwind;
use std::time::{Duration, Instant};

use broodmate_base::{Result, Stop, ThreadPool};
use broodmate_model::{Position, SearchMemory, Searcher};
use broodmate_play::{
    Forfeit, GamePlayer, GameSetup, LocalPlayer, MoveReply, Opening, Openings, PlayedGame, Turn,
};
use broodmate_store::PlayerId;

use super::{ContinuousLeague, LeagueRules, MEBIBYTES, SEED, lock};
use crate::league::opening_of;

/// How often the league looks for new players and for a raised [`Stop`].
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A pair of games to play.
struct Pair {
    players: [usize; 2],
    round: u64,
    searchers: [Searcher; 2],
}

struct FinishedPair {
    players: [usize; 2],
    games: [PlayedGame; 2],
    thinking_times: [Duration; 2],
}

impl ContinuousLeague {
    /// Plays and records pairs of games until `stop` is raised.
    pub fn play(&self, threads: NonZeroUsize, stop: &Stop) -> Result<()> {
        let (rules, shared_stop) = (self.rules, stop.clone());
        let pool = ThreadPool::start(threads.get(), move |queue| {
            while queue.run_next(|pair: Pair| pair.play(rules, &shared_stop)) {}
        })?;
        let mut running = 0;
        while !stop.is_raised() {
            while running < threads.get()
                && let Some(pair) = self.next_pair()
            {
                pool.submit(0, pair);
                running += 1;
            }
            for (_, result) in pool.take_finished(POLL_INTERVAL) {
                running -= 1;
                let finished = result.unwrap_or_else(|panic| resume_unwind(panic));
                let recorded =
                    finished.and_then(|pair| pair.map_or(Ok(()), |pair| self.record(pair)));
                recorded.inspect_err(|_| stop.raise())?;
            }
        }
        Ok(())
    }

    fn next_pair(&self) -> Option<Pair> {
        let mut state = lock(&self.state);
        let (players, round) = state.scheduler.take(Instant::now())?;
        state.throughput.get_or_insert((Instant::now(), 0));
        let [a, b] = players.map(|player| state.entrants[player].clone());
        Some(Pair { players, round, searchers: [a?.1, b?.1] })
    }

    fn record(&self, FinishedPair { players, games, thinking_times }: FinishedPair) -> Result<()> {
        let stored = {
            let mut store = lock(&self.store);
            let number = store.game_count()?;
            store.add_pair(number, &games, &ids(players))?
        };
        let state = &mut *lock(&self.state);
        for game in &stored {
            let players = game.players.map(|id| id.0 as usize);
            state.sums.add(players, &game.outcome, game.repeats(players, &mut state.seen));
        }
        state.throughput = state.throughput.map(|(began, games)| (began, games + 2));
        state.scheduler.count(players, games[0].round);
        state.scheduler.release(players, thinking_times, Instant::now());
        Ok(())
    }
}

fn ids(players: [usize; 2]) -> [PlayerId; 2] {
    players.map(|player| PlayerId(player as u64))
}

impl Pair {
    /// Plays both games, unless it is stopped.
    fn play(self, rules: LeagueRules, stop: &Stop) -> Result<Option<FinishedPair>> {
        let Self { players, round, searchers } = self;
        let number = opening_of(ids(players), round);
        let (control, seed) = (rules.control(), SEED.branch(number));
        let Opening { start, moves } = Openings::random(None).get(rules.game, number, seed);
        let setup = GameSetup::new(start, &moves, control, seed, stop);

        let (one, other) = (&mut SearchMemory::new(MEBIBYTES)?, &mut SearchMemory::new(MEBIBYTES)?);
        let (mut a, mut b) = (Timed::new(&searchers[0], one), Timed::new(&searchers[1], other));
        let outcomes = [setup.play([&mut a, &mut b]), setup.play([&mut b, &mut a])];
        let [Some(first), Some(second)] = outcomes else { return Ok(None) };
        let played = |players, outcome| PlayedGame {
            players,
            round,
            start: setup.start.clone(),
            outcome,
            clocks: [control.clock; 2],
            unchecked_worker: None,
        };
        let games = [played([0, 1], first), played([1, 0], second)];
        Ok(Some(FinishedPair {
            players,
            games,
            thinking_times: [a.thinking_time, b.thinking_time],
        }))
    }
}

/// A player, and how long it has thought.
struct Timed<'a> {
    local: LocalPlayer<'a>,
    thinking_time: Duration,
}

impl<'a> Timed<'a> {
    fn new(searcher: &'a Searcher, memory: &'a mut SearchMemory) -> Self {
        Self {
            local: LocalPlayer { searcher, memory: memory.words(), board: None },
            thinking_time: Duration::ZERO,
        }
    }
}

impl GamePlayer for Timed<'_> {
    fn new_game(&mut self, start: &Position) -> Result<(), Forfeit> {
        self.local.new_game(start)
    }

    fn reply(&mut self, turn: &Turn<'_>) -> Result<MoveReply, Forfeit> {
        self.local.reply(turn).inspect(|reply| self.thinking_time += reply.spent)
    }
}
