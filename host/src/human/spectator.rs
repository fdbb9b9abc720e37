//! Telling a game as it is played.

use broodmate_core::Side;
use broodmate_core::game::{Game, Move, Notation};

use super::Console;
use crate::Outcome;
use crate::cecp::result_text;
use crate::files::pgn::GameResult;
use crate::referee::{Contestant, Fixture, colour};

/// The moves of a game that was left before its end.
pub struct Unfinished(pub Vec<Move>);

impl Console {
    /// Plays a game in view: each move as it is made, and then the last board and the result.
    pub fn present<G: Game>(
        &self,
        fixture: &Fixture<'_, G>,
        seats: [&mut dyn Contestant<G>; 2],
        [white, black]: [&str; 2],
        viewpoint: Side,
    ) -> Result<Outcome, Unfinished> {
        self.say(format_args!("{white} (White) against {black} (Black)"));
        let (mut position, mut moves) = (fixture.start, Vec::new());
        let mut announce = |mv| {
            self.say(numbered(&position, Some(mv)));
            position = position.play(mv);
            moves.push(mv);
        };
        fixture.opening.iter().copied().for_each(&mut announce);
        let outcome = fixture.play_watched(seats, &mut announce);
        match &outcome {
            Some(outcome) => {
                self.draw(&position, moves.last().copied(), viewpoint);
                self.say(ending(outcome));
            }
            None => self.say(format_args!("The game is left unfinished, at\n{position}")),
        }
        outcome.ok_or(Unfinished(moves))
    }
}

/// `12. Nf3` or `12... Nf6`; a null move is `--`.
pub fn numbered<G: Game>(position: &G, mv: Option<Move>) -> String {
    let san = mv.map_or("--".into(), |mv| position.show_move(mv, Notation::Standard).to_string());
    format!("{}{} {san}", position.ply() / 2 + 1, [".", "..."][position.side_to_move().index()])
}

fn ending(outcome: &Outcome) -> String {
    match outcome.remark.as_ref().zip(outcome.verdict.winner) {
        Some((remark, winner)) => {
            format!("{} {{{} {remark}}}", GameResult::Win(winner), colour(!winner))
        }
        None => result_text(outcome.verdict),
    }
}
