//! One thread of a continuous league.

use std::time::{Duration, Instant};

use super::{Continuous, MEBIBYTES, SEED, lock};
use crate::arena::Arena;
use crate::files::openings::Opening;
use crate::game::Thinker;
use crate::league::{PlayerId, opening_of};
use crate::matches::Played;
use crate::referee::{Contestant, Fixture, Forfeit, Local, Reply, Turn};
use crate::{Position, Result, Stop};

/// How often an idle thread looks for a raised [`Stop`].
const TICK: Duration = Duration::from_millis(100);

impl Continuous {
    /// Plays and records pairs of games until `stop` is raised. Any number of threads may call it.
    pub fn play(&self, stop: &Stop) -> Result<()> {
        let mut arenas = [Arena::new(MEBIBYTES)?, Arena::new(MEBIBYTES)?];
        while let Some((players, round, thinkers)) = self.wait_for_players(stop) {
            let ids = players.map(|player| PlayerId(player as u64));
            let number = opening_of(ids, round);
            let seed = SEED.branch(number);
            let Opening { start, moves } = self.openings.get(self.terms.game, number, seed);
            let control = self.terms.control();
            let fixture =
                Fixture { start, opening: &moves, control, seed, wants_lines: false, stop };

            let [one, other] = &mut arenas;
            let (mut a, mut b) = (Timed::new(&thinkers[0], one), Timed::new(&thinkers[1], other));
            let outcomes = [fixture.play([&mut a, &mut b]), fixture.play([&mut b, &mut a])];
            let [Some(first), Some(second)] = outcomes else { break };
            let played =
                |players, outcome| Played { players, round, start: fixture.start.clone(), outcome };
            let pair = [played([0, 1], first), played([1, 0], second)];
            let games = lock(&self.store).add_pair(&pair, &ids)?;

            let mut state = lock(&self.state);
            for game in &games {
                let players = game.players.map(|id| id.0 as usize);
                let is_repeat = game.repeats(players, &mut state.seen);
                state.sums.add(players, &game.outcome, is_repeat);
            }
            state.pace = state.pace.map(|(began, games)| (began, games + 2));
            state.scheduler.count(players, round);
            state.scheduler.release(players, [a.thought, b.thought], Instant::now());
            self.freed.notify_one();
        }
        Ok(())
    }

    fn wait_for_players(&self, stop: &Stop) -> Option<([usize; 2], u64, [Thinker; 2])> {
        while !stop.is_raised() {
            let mut state = lock(&self.state);
            if let Some((players, round)) = state.scheduler.take(Instant::now()) {
                state.pace.get_or_insert((Instant::now(), 0));
                let [a, b] = players.map(|player| state.entrants[player].clone());
                return Some((players, round, [a?.1, b?.1]));
            }
            drop(self.freed.wait_timeout(state, TICK));
        }
        None
    }
}

/// A player, and how long it has thought.
struct Timed<'a> {
    local: Local<'a>,
    thought: Duration,
}

impl<'a> Timed<'a> {
    fn new(thinker: &'a Thinker, arena: &'a mut Arena) -> Self {
        Self {
            local: Local { thinker, memory: arena.words(), board: None },
            thought: Duration::ZERO,
        }
    }
}

impl Contestant for Timed<'_> {
    fn new_game(&mut self, start: &Position) -> Result<(), Forfeit> {
        self.local.new_game(start)
    }

    fn reply(&mut self, turn: &Turn<'_>) -> Result<Reply, Forfeit> {
        self.local.reply(turn).inspect(|reply| self.thought += reply.spent)
    }
}
