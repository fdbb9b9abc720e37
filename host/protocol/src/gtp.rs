//! The engine's side of the Go Text Protocol, version 2, as Othello programs speak it.
//!
//! ```
//! use broodmate_protocol::gtp::Session;
//!
//! let mut session = Session::new("1.0");
//! let mut answer = |line| session.handle(line, &mut |record, _| record.position().legal_moves().first().copied());
//! assert_eq!(answer("7 play black F5").unwrap(), "=7\n");
//! assert_eq!(answer("play black d3").unwrap(), "? illegal move\n");
//! ```

use std::num::NonZeroU32;
use std::time::Duration;

use broodmate_core::Side;
use broodmate_core::game::{Move, Notation};
use broodmate_core::search::{Clock, Limits};
use broodmate_core::uci::DEFAULT_OVERHEAD;
use broodmate_model::{AnyGame, AnyRecord, Position};

const COMMANDS: &str = "protocol_version name version known_command list_commands quit boardsize \
clear_board komi play genmove reg_genmove undo time_settings time_left final_score showboard \
list_games set_game";

/// The time for a move if the controller gives none.
const DEFAULT_TIME: Duration = Duration::from_secs(1);

/// Whether a controller's first `line` is a command of GTP, and not of UAI.
pub fn opens_session(line: &str) -> bool {
    let is_comment = line.starts_with('#');
    is_comment || split(line).is_some_and(|(_, words)| words[0] != "quit" && is_known(&words[0]))
}

fn is_known(command: &str) -> bool {
    COMMANDS.split(' ').any(|known| known == command)
}

/// A command's ID, which may be empty, and its words in lower case.
fn split(line: &str) -> Option<(&str, Vec<String>)> {
    let mut words =
        line.trim_start_matches('\u{feff}').split('#').next()?.split_whitespace().peekable();
    let id = words.next_if(|word| word.parse::<u32>().is_ok()).unwrap_or_default();
    Some((id, Vec::from_iter(words.map(str::to_lowercase)))).filter(|(_, words)| !words.is_empty())
}

/// A move as GTP writes it.
pub(crate) fn vertex(position: &Position, mv: Move) -> String {
    position.show_move(mv, Notation::Coordinates).to_uppercase().replace("0000", "pass")
}

/// Finds the move of a game that is not over.
pub type Think<'a> = &'a mut dyn FnMut(&AnyRecord, Limits) -> Option<Move>;

/// A game, and its clocks. It does no input or output of its own.
pub struct Session {
    version: &'static str,
    /// The position after each `play` or `genmove`, the start first.
    positions: Vec<Position>,
    /// The clock at the start of a game, and each side's now.
    first_clock: Option<Clock>,
    clocks: [Option<Clock>; 2],
    has_quit: bool,
}

type Answer = Result<String, &'static str>;

impl Session {
    /// A session of the program with this `version`.
    pub fn new(version: &'static str) -> Self {
        let positions = vec![AnyGame::othello().start()];
        Self { version, positions, first_clock: None, clocks: [None; 2], has_quit: false }
    }

    /// Whether it has been told to quit.
    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// The response to a line, which an empty line must follow. A blank line or a comment has none.
    pub fn handle(&mut self, line: &str, think: Think<'_>) -> Option<String> {
        let (id, words) = split(line)?;
        Some(match self.obey(&Vec::from_iter(words.iter().map(String::as_str)), think) {
            Ok(text) if text.is_empty() => format!("={id}\n"),
            Ok(text) => format!("={id} {text}\n"),
            Err(text) => format!("?{id} {text}\n"),
        })
    }

    fn obey(&mut self, words: &[&str], think: Think<'_>) -> Answer {
        match *words {
            ["protocol_version"] => return Ok("2".into()),
            ["name"] => return Ok("Broodmate".into()),
            ["version"] => return Ok(self.version.into()),
            ["known_command", command] => return Ok(is_known(command).to_string()),
            ["list_commands"] => return Ok(COMMANDS.replace(' ', "\n")),
            ["list_games"] => return Ok("Othello".into()),
            ["showboard"] => return Ok(self.diagram()),
            ["final_score"] => return self.final_score(),
            [command @ ("genmove" | "reg_genmove"), colour] => {
                return self.generate(side(colour)?, command == "genmove", think);
            }
            ["quit"] => self.has_quit = true,
            ["boardsize", "8"] | ["komi", _] | ["set_game", "othello" | "reversi"] => {}
            ["boardsize", _] => return Err("unacceptable size"),
            ["set_game", ..] => return Err("unsupported game"),
            ["clear_board"] => {
                self.positions.truncate(1);
                self.clocks = [self.first_clock; 2];
            }
            ["play", colour, text] => {
                let position = self.turn_of(side(colour)?).ok_or("illegal move")?;
                self.positions
                    .push(position.play(position.read_move(text).map_err(|_| "illegal move")?));
            }
            ["undo"] if self.positions.len() == 1 => return Err("cannot undo"),
            ["undo"] => drop(self.positions.pop()),
            ["time_settings", main, period, stones] => {
                let (main, overtime) = (clock(main, "0")?, clock(period, stones)?);
                // A period with no stones means that there is no limit.
                let is_unlimited = overtime.moves_to_go.is_none() && !overtime.remaining.is_zero();
                let first = if main.remaining.is_zero() { overtime } else { main };
                self.first_clock =
                    Some(first).filter(|own| !is_unlimited && !own.remaining.is_zero());
                self.clocks = [self.first_clock; 2];
            }
            ["time_left", colour, time, stones] => {
                self.clocks[side(colour)?.index()] = Some(clock(time, stones)?);
            }
            [command, ..] if is_known(command) => return Err("syntax error"),
            _ => return Err("unknown command"),
        }
        Ok(String::new())
    }

    fn position(&self) -> &Position {
        &self.positions[self.positions.len() - 1]
    }

    /// The position with `side` to move. Controllers may leave out a forced pass.
    fn turn_of(&self, side: Side) -> Option<Position> {
        match self.position() {
            position if position.side_to_move() == side => Some(position.clone()),
            position => position.parse_move("pass").ok().map(|pass| position.play(pass)),
        }
    }

    fn generate(&mut self, side: Side, plays: bool, think: Think<'_>) -> Answer {
        if self.position().verdict().is_some() {
            return Ok("pass".into());
        }
        let position = self.turn_of(side).ok_or("it is the other side's turn")?;
        let (mut limits, started) = (Limits::default(), std::time::Instant::now());
        limits.clock = self.clocks[side.index()].map(|own| own.minus_overhead(DEFAULT_OVERHEAD));
        limits.move_time = limits.clock.is_none().then_some(DEFAULT_TIME);
        let mv = think(&AnyRecord::new(&position, &[]), limits).ok_or("there is no player")?;
        if plays {
            self.positions.push(position.play(mv));
            // A controller need not send `time_left`.
            if let Some(own @ Clock { moves_to_go: None, .. }) = &mut self.clocks[side.index()] {
                own.remaining = own.remaining.saturating_sub(started.elapsed());
            }
        }
        Ok(vertex(&position, mv))
    }

    fn final_score(&self) -> Answer {
        let verdict = self.position().verdict().ok_or("cannot score")?;
        Ok(verdict
            .winner
            .map_or("0".into(), |side| format!("{}+{}", ["B", "W"][side.index()], verdict.margin)))
    }

    fn diagram(&self) -> String {
        let mut text = String::from("\n  a b c d e f g h");
        for (rank, row) in (1..).zip(self.position().diagram().iter().rev()) {
            let letters =
                row.iter().map(|own| own.map_or('.', |disc| disc.letter.to_ascii_uppercase()));
            text +=
                &format!("\n{rank}{}", String::from_iter(letters.flat_map(|letter| [' ', letter])));
        }
        text
    }
}

fn side(colour: &str) -> Result<Side, &'static str> {
    match colour {
        "b" | "black" => Ok(Side::First),
        "w" | "white" => Ok(Side::Second),
        _ => Err("syntax error"),
    }
}

/// So many `seconds` for so many `stones`, or for the rest of the game if that is 0.
fn clock(seconds: &str, stones: &str) -> Result<Clock, &'static str> {
    let seconds = seconds.parse::<f64>().ok().filter(|own| !own.is_nan()).ok_or("syntax error")?;
    let mut clock = Clock::new(Duration::from_secs_f64(seconds.clamp(0.0, 1e6)), Duration::ZERO);
    clock.moves_to_go = NonZeroU32::new(stones.parse().map_err(|_| "syntax error")?);
    Ok(clock)
}
