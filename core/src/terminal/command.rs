//! What a person can type.

use crate::game::{Game, Move, MoveError, parse_typed_move};
use crate::search::{Level, NoSuchLevel};
use crate::uci::first_word;

pub(super) const HELP: &str =
    "Type a move, or: undo, hint, level N (1 is easiest), switch (sides), board, new";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Command {
    Move(Result<Move, MoveError>),
    Level(Result<Level, NoSuchLevel>),
    Undo,
    Hint,
    Switch,
    Board,
    New,
    Help,
}

impl Command {
    #[inline(never)]
    pub fn parse<G: Game>(line: &str, position: &G) -> Self {
        const WORDS: [(&str, Command); 6] = [
            ("undo", Command::Undo),
            ("hint", Command::Hint),
            ("switch", Command::Switch),
            ("board", Command::Board),
            ("new", Command::New),
            ("help", Command::Help),
        ];
        let (word, rest) = first_word(line);
        match WORDS.iter().find(|(name, _)| word.eq_ignore_ascii_case(name)) {
            Some(&(_, command)) => command,
            None if word.eq_ignore_ascii_case("level") => Self::Level(rest.parse()),
            None => Self::Move(parse_typed_move(line, &|text| position.parse_move(text))),
        }
    }
}
