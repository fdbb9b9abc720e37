//! Showing a game as it is played.

use broodmate_core::Side;
use broodmate_core::game::{Move, Notation};
use broodmate_formats::pgn::GameResult;
use broodmate_model::{Outcome, Position};
use broodmate_play::{GamePlayer, GameSetup};

use super::console::Console;
use crate::cecp::result_text;

/// The moves of a game that was left before its end.
pub struct Unfinished(pub Vec<Move>);

impl Console {
    /// Plays a game, printing each move as it is made, and then the last board and the result.
    pub fn present(
        &self,
        setup: &GameSetup<'_>,
        players: [&mut dyn GamePlayer; 2],
        [first, second]: [&str; 2],
        viewpoint: Side,
    ) -> Result<Outcome, Unfinished> {
        let sides = setup.start.game().sides();
        self.print_line(format_args!("{first} ({}) against {second} ({})", sides[0], sides[1]));
        let mut moves = Vec::new();
        let mut announce = |now: &[Move]| {
            for ply in moves.len()..now.len() {
                self.print_line(numbered(&setup.start.after(&now[..ply]), Some(now[ply])));
            }
            now.clone_into(&mut moves);
        };
        announce(setup.opening);
        let outcome = setup.play_watched(players, &mut announce);
        let last = moves.split_last().map(|(&mv, earlier)| (setup.start.after(earlier), mv));
        let position = setup.start.after(&moves);
        match &outcome {
            Some(outcome) => {
                self.draw(&position, last, viewpoint);
                self.print_line(ending(outcome, sides));
            }
            None => self.print_line(format_args!("The game is left unfinished, at\n{position}")),
        }
        outcome.ok_or(Unfinished(moves))
    }
}

/// A move with its number, like `12. Nf3` or `12... Nf6`. A null move is `--`.
pub fn numbered(position: &Position, mv: Option<Move>) -> String {
    let san = mv.map_or("--".into(), |mv| position.show_move(mv, Notation::Standard));
    format!("{}{} {san}", position.ply() / 2 + 1, [".", "..."][position.side_to_move().index()])
}

fn ending(outcome: &Outcome, sides: [&str; 2]) -> String {
    match outcome.remark.as_ref().zip(outcome.verdict.winner) {
        Some((remark, winner)) => {
            format!("{} {{{} {remark}}}", GameResult::Win(winner), sides[(!winner).index()])
        }
        None => result_text(outcome.verdict, sides),
    }
}
