//! A player that moves on the desktop exactly as it would on a board.

use std::thread;
use std::time::Duration;

use broodmate_core::game::Game;
use broodmate_core::search::{Board, Choice, Memory, Monitor, Player, Request, Timer};

use crate::species::SharedPlayer;

/// Searches with the board's memory and costs, and charges any clock the time the board would take.
pub(crate) struct Twin<G> {
    pub player: SharedPlayer<G>,
    pub board: &'static Board,
}

impl<G: Game> Player<G> for Twin<G> {
    fn choose(
        &self,
        request: &Request<'_, G>,
        memory: Memory<'_>,
        monitor: &mut dyn Monitor,
    ) -> Choice {
        let (rate, mut on_board) = (self.board.rate, *request);
        (on_board.timer, on_board.board) = (Timer::Work(rate), Some(self.board));
        let mut choice = self.player.choose(&on_board, memory, monitor);

        let taken = rate.time(choice.ticks);
        if let Timer::Work(caller_rate) = request.timer {
            choice.ticks = caller_rate.ticks(taken);
        } else if request.limits.clock.is_some() || request.limits.move_time.is_some() {
            while monitor.elapsed() < taken && !monitor.interrupted() {
                thread::sleep(Duration::from_micros(500));
            }
        }
        choice
    }
}
