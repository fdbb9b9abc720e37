//! A game against a person who has only a serial terminal.
//!
//! It shares a [`Console`] with UCI. Firmware calls [`play`] when a line [is a person's](is_for_it),
//! and that returns at the first line that is a GUI's.

mod command;
mod diagram;

use core::fmt;
use core::time::Duration;

use crate::embed::{GameState, LoadedPlayer};
use crate::game::{Game, Move, MoveError, Verdict};
use crate::primitives::{Random, Seed, Side};
use crate::search::{Board, Level, Limits, Memory, Monitor, Player, Request, Timer};
use crate::uci::{self, Console, Port};
use command::Command;
use diagram::Diagram;

const DEFAULT_LEVEL: Level = Level::new(4).unwrap();
const MOVE_TIME: Duration = Duration::from_secs(5);

/// Whether `line` starts a person's game: it is a move, or a command such as `help`.
pub fn is_for_it<G: Game>(line: &str) -> bool {
    Command::parse(line, &G::start()) != Command::Move(Err(MoveError::Unreadable))
}

/// Plays until a GUI's command arrives, and leaves that in the console. `words` must be the
/// board's memory.
// Out of line, so that its game and a UCI session are never both on the stack.
#[inline(never)]
pub fn play<G: Game>(
    player: &LoadedPlayer<'_, G>,
    board: &'static Board,
    words: &mut [u64],
    console: &mut Console<'_>,
) {
    let (game, person, level) = (&mut GameState::new(), Side::First, DEFAULT_LEVEL);
    let terminal = &mut Terminal { game, person, level, player, board, words, console };
    loop {
        let line = terminal.console.peek_with_echo();
        if uci::is_command(line) {
            return;
        }
        let command = Command::parse(line, terminal.game.position());
        terminal.console.skip_line();
        terminal.obey(command);
    }
}

struct Terminal<'a, 'c, G> {
    game: &'a mut GameState<G>,
    person: Side,
    level: Level,
    player: &'a LoadedPlayer<'a, G>,
    board: &'static Board,
    words: &'a mut [u64],
    console: &'a mut Console<'c>,
}

impl<G: Game> Terminal<'_, '_, G> {
    #[inline(always)]
    fn obey(&mut self, command: Command) {
        let mut level = self.level;
        match command {
            Command::Move(mv) => {
                if let Err(error) = mv.and_then(|mv| self.game.play(mv)) {
                    let error = error.with_examples(G::MOVE_EXAMPLES);
                    return say(self.console, format_args!("That {error}. Try `help`."));
                }
            }
            Command::Level(Ok(level)) => self.level = level,
            Command::Level(Err(error)) => return say(self.console, format_args!("No: {error}.")),
            Command::Undo => while self.game.take_back().is_some() && !self.is_persons_turn() {},
            Command::New => self.restart(),
            Command::Switch => self.person = !self.person,
            Command::Hint => level = Level::FULL,
            Command::Board => {}
            Command::Help => return say(self.console, format_args!("{}", command::HELP)),
        }
        if (command == Command::Hint || !self.is_persons_turn())
            && let Some(mv) = self.think(level)
        {
            let verb = if command == Command::Hint { "Try" } else { "I play" };
            if let Ok(san) = self.game.san(mv) {
                say(self.console, format_args!("{verb} {san}"));
            }
            if command == Command::Hint || self.game.play(mv).is_err() {
                return;
            }
        }
        self.show();
    }

    fn is_persons_turn(&self) -> bool {
        self.game.position().side_to_move() == self.person
    }

    #[inline(never)]
    fn restart(&mut self) {
        (*self.game, self.person) = (GameState::new(), Side::First);
    }

    /// A move from the book or from a search. The person's timing is the seed.
    #[inline(always)]
    fn think(&mut self, level: Level) -> Option<Move> {
        if self.game.verdict().is_some() {
            return None;
        }
        let started = self.console.now();
        let seed = Seed(started.subsec_nanos().into());
        self.player.book.pick(self.game.position(), &mut Random::new(seed)).or_else(|| {
            let mut request = Request::new(self.game.record(), Limits::move_time(MOVE_TIME));
            (request.timer, request.board) = (Timer::Real, Some(self.board));
            (request.level, request.seed) = (level, seed);
            let memory = Memory::with_plies(self.words, self.board.plies);
            self.player
                .choose(&request, memory, &mut Stopwatch { port: self.console, started })
                .best
        })
    }

    #[inline(never)]
    fn show(&mut self) {
        let (position, name) = (self.game.position(), |side: Side| G::SIDES[side.index()]);
        say(self.console, format_args!("{}", Diagram(position, self.person)));
        match self.game.verdict() {
            Some(Verdict { winner, reason, .. }) => {
                let (who, what) = winner.map_or(("Draw", ""), |side| (name(side), " wins"));
                say(self.console, format_args!("{who}{what} by {reason}. Type `new` or `undo`."));
            }
            None => {
                let (side, check) =
                    (name(self.person), if position.in_check() { ", in check" } else { "" });
                say(self.console, format_args!("Level {}. {side} to move{check}:", self.level));
            }
        }
    }
}

/// A terminal needs a carriage return too.
fn say(console: &mut Console<'_>, line: fmt::Arguments<'_>) {
    console.send(format_args!("{line}\r"));
}

struct Stopwatch<'a, 'c> {
    port: &'a mut Console<'c>,
    started: Duration,
}

impl Monitor for Stopwatch<'_, '_> {
    fn elapsed(&mut self) -> Duration {
        self.port.now().saturating_sub(self.started)
    }
}
