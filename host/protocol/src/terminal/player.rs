//! The player `human`.

use std::time::{Duration, Instant};

use broodmate_base::Stop;
use broodmate_core::Side;
use broodmate_core::game::{Move, MoveError, Notation};
use broodmate_model::Position;
use broodmate_play::{Advice, Forfeit, GamePlayer, MoveReply, Turn};

use super::console::Console;

const HELP: &str = "\
or one of these:
  moves    list the legal moves
  board    show the board again
  fen      show the position as FEN
  hint     suggest a move
  undo     take back your last move
  resign   give up this game
  quit     stop playing";

/// The person at the console. The game clock applies to them, but the limits on each move do not.
pub struct Human<'a>(pub &'a Console);

impl GamePlayer for Human<'_> {
    fn new_game(&mut self, _: &Position) -> Result<(), Forfeit> {
        Ok(())
    }

    fn reply(&mut self, turn: &Turn<'_>) -> Result<MoveReply, Forfeit> {
        let (console, position, stop) = (self.0, turn.record.position(), turn.setup.stop);
        let (side, started) = (position.side_to_move(), Instant::now());
        let (colour, examples) =
            (position.game().sides()[side.index()], position.game().move_examples());
        let check = if position.in_check() { ", in check" } else { "" };
        self.show(turn);
        loop {
            let typed = console.ask(format_args!("{colour} to move{check}:"), stop);
            let typed = typed.unwrap_or_else(|| "quit".into());
            match &*typed.to_lowercase() {
                "" => {}
                "help" | "?" => {
                    console.print_line(format_args!("Type a move, like {examples}, {HELP}"))
                }
                "moves" => console.print_line(legal_moves(position)),
                "board" => self.show(turn),
                "fen" => console.print_line(position),
                "hint" | "undo" if console.adviser.is_none() => {
                    console.print_line("Hints and take-backs are for `play`, not for a contest.");
                }
                "hint" => self.hint(turn),
                "undo" => match last_choice(turn) {
                    Some(ply) => return Err(Forfeit::TakeBack(ply)),
                    None => console.print_line("You have made no move to take back."),
                },
                "resign" => return Err(Forfeit::Resigned),
                "quit" | "exit" => {
                    // The referee drops the result of a game that is stopped.
                    stop.raise();
                    return Err(Forfeit::Resigned);
                }
                _ => match self.read_move(position, &typed, stop) {
                    Ok(mv) => return Ok(MoveReply::plain(mv, started.elapsed())),
                    Err(error) => {
                        let error = error.with_examples(examples);
                        console.print_line(format_args!(
                            "`{typed:.24}` {error}. Try `moves` or `help`."
                        ));
                    }
                },
            }
        }
    }
}

impl Human<'_> {
    fn show(&self, turn: &Turn<'_>) {
        let position = turn.record.position();
        self.0.draw(position, turn.history().last(), position.side_to_move());
        if let Some(clocks) = turn.clocks {
            let reading = |side: Side| {
                format!(
                    "{} {}",
                    position.game().sides()[side.index()],
                    clock_text(clocks[side.index()].remaining)
                )
            };
            self.0.print_line(Side::BOTH.map(reading).join("   "));
        }
    }

    fn hint(&self, turn: &Turn<'_>) {
        const MEMORY_WORDS: usize = 1 << 20;
        let (request, mut memory) = (Advice::hint_request(), vec![0; MEMORY_WORDS]);
        let search = |adviser| Advice::search(turn.record, adviser, &request, &mut memory).line;
        if let Some(&[mv, ..]) = self.0.adviser.as_ref().map(search).as_deref() {
            let text = turn.record.position().show_move(mv, Notation::Standard);
            self.0.print_line(format_args!("Try {text}."));
        }
    }

    /// Reads a move, and asks for the piece if it is a promotion without one.
    fn read_move(&self, position: &Position, typed: &str, stop: &Stop) -> Result<Move, MoveError> {
        let parse = |typed: &str| position.read_typed_move(typed);
        let reading = parse(typed);
        let promoted =
            |piece: char| parse(&format!("{}{piece}", typed.trim_end_matches(['+', '#'])));
        if reading != Err(MoveError::Ambiguous) || promoted('q').is_err() {
            return reading;
        }
        loop {
            let Some(piece) = self.0.ask("Promote to Q, R, B or N:", stop) else { return reading };
            match &*piece.to_lowercase() {
                "q" | "queen" => return promoted('q'),
                "r" | "rook" => return promoted('r'),
                "b" | "bishop" => return promoted('b'),
                "n" | "knight" => return promoted('n'),
                "" | "quit" | "resign" => return reading,
                _ => {}
            }
        }
    }
}

/// The ply of the last move that the side to move chose: no pass, and none of the opening.
fn last_choice(turn: &Turn<'_>) -> Option<usize> {
    let side = turn.record.position().side_to_move();
    let is_choice = |(position, mv): &(Position, Move)| {
        position.side_to_move() == side && position.parse_move("pass") != Ok(*mv)
    };
    let own = turn.history().enumerate().skip(turn.setup.opening.len());
    own.filter(|(_, played)| is_choice(played)).map(|(ply, _)| ply).last()
}

fn legal_moves(position: &Position) -> String {
    let san = |mv| position.show_move(mv, Notation::Standard);
    let mut moves: Vec<String> = position.legal_moves().into_iter().map(san).collect();
    moves.sort();
    moves.chunks(12).map(|row| row.join(" ")).collect::<Vec<_>>().join("\n")
}

/// Formats a time like `4:07.5`.
fn clock_text(time: Duration) -> String {
    format!("{}:{:02}.{}", time.as_secs() / 60, time.as_secs() % 60, time.subsec_millis() / 100)
}
