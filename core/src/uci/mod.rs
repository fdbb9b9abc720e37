//! A UCI session that does no I/O of its own. For games other than chess, it speaks UAI.
//!
//! The caller passes lines to [`Session::handle`], and supplies output and time through a [`Port`].
//! On a microcontroller, a [`Console`] does both.

mod console;
mod go;
mod line_buffer;
mod monitor;
mod strength;
#[cfg(test)]
mod tests;
mod wdl;

use core::fmt;
use core::num::NonZeroU8;
use core::time::Duration;

pub use console::{Console, GARBLED, GREETING, HANG_UP, Link};
pub use go::Go;

use crate::game::{Dialect, Game, MoveError, Notation, Record};
use crate::genome::same_words;
use crate::primitives::cpu::ON_MCU;
use crate::search::{Board, Memory, NoSuchLevel, Player, Request, Timer};
use monitor::{Details, UciMonitor};
use strength::Strength;

/// The default `Move Overhead`.
pub const DEFAULT_OVERHEAD: Duration = Duration::from_millis(30);
/// The moves of a game of 200 plies take nearly this long to arrive, at 115,200 baud.
const SERIAL_OVERHEAD: Duration = Duration::from_millis(100);
const MAX_OVERHEAD_MILLIS: u64 = 10_000;

/// The answer to `go` when there is no move to give.
pub const NO_MOVE: &str = "bestmove 0000";

/// The session's output, clock and pending input.
pub trait Port {
    /// Sends one line, which comes without its line ending.
    fn send(&mut self, line: fmt::Arguments<'_>);

    /// The time since any fixed moment.
    fn now(&mut self) -> Duration;

    /// The first waiting line that is an [`Interrupt`], without blocking. It is removed from the
    /// queue if it [is consumed](Interrupt::is_consumed); all others keep their order.
    fn interrupt(&mut self) -> Option<Interrupt>;

    /// Sleeps until more input may have arrived.
    fn idle(&mut self);
}

/// Input that concerns a running search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Interrupt {
    /// `isready`.
    IsReady,
    /// `ponderhit`.
    PonderHit,
    /// `stop`.
    Stop,
    /// `quit`.
    Quit,
    /// Another `go`, or the end of input: no `stop` will ever come for this search.
    Superseded,
}

impl Interrupt {
    /// The interrupt that `line` is, if any.
    pub fn parse(line: &str) -> Option<Self> {
        match first_word(line).0 {
            "isready" => Some(Self::IsReady),
            "ponderhit" => Some(Self::PonderHit),
            "stop" => Some(Self::Stop),
            "quit" => Some(Self::Quit),
            "go" => Some(Self::Superseded),
            _ => None,
        }
    }

    /// Whether the search handles the line completely, so that it can be dropped.
    pub fn is_consumed(self) -> bool {
        !matches!(self, Self::Quit | Self::Superseded)
    }
}

/// What a line asks of the session's caller.
#[derive(Debug)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "there is no heap to box it on")]
pub enum Action<'a> {
    /// Call [`Session::think`].
    Go(Go),
    /// Zero the search's memory.
    NewGame,
    /// Set an option that is not the session's own, or say that there is none of that name.
    SetOption(Setting<'a>),
    /// End the program.
    Quit,
}

/// The arguments of `setoption`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Setting<'a> {
    /// The option's name, as it was sent.
    pub name: &'a str,
    /// Everything after the first word `value`.
    pub value: &'a str,
}

impl Setting<'_> {
    /// Whether this is the option called `name`, whatever the letter case and spacing.
    pub fn is(&self, name: &str) -> bool {
        same_words(name, self.name.split_whitespace())
    }

    /// The value of an option of type `check`.
    fn check<G: Game>(&self) -> Result<bool, CommandError<'static, G>> {
        let is = |word: &str| word.eq_ignore_ascii_case(self.value);
        (is("true") || is("false"))
            .then_some(is("true"))
            .ok_or(CommandError::Usage("value true|false"))
    }
}

/// What was wrong with a line.
enum CommandError<'a, G: Game> {
    UnknownWord(&'a str),
    NeedsNumber(&'a str),
    Move(&'a str, MoveError),
    Fen(G::Err),
    Usage(&'static str),
    Level(NoSuchLevel),
    Garbled,
    NoPosition,
}

impl<G: Game> CommandError<'_, G> {
    fn send(&self, port: &mut (impl Port + ?Sized)) {
        let text = fmt::from_fn(|out| match self {
            Self::UnknownWord(word) => write!(out, "`{word}` is not understood, and is ignored"),
            Self::NeedsNumber(word) => write!(out, "`{word}` needs a whole number; 0 is assumed"),
            Self::Move(text, error) => {
                write!(out, "`{text}` {}", error.with_examples(G::MOVE_EXAMPLES))
            }
            Self::Fen(error) => write!(out, "bad FEN: {error}"),
            Self::Usage(usage) => write!(out, "expected `{usage}`"),
            Self::Level(error) => write!(out, "{error}"),
            Self::Garbled => out.write_str("a line arrived garbled, and is ignored"),
            Self::NoPosition => out.write_str("the last position was refused; send a good one"),
        });
        port.send(format_args!("info string error: {text}"));
    }
}

/// One conversation with a GUI. A bad line is answered with `info string error: …`, and after a
/// bad `position`, `go` is answered with `bestmove 0000` until a good one comes.
pub struct Session<G> {
    record: Record<G>,
    /// False from a refused `position` until a good one.
    has_position: bool,
    notation: Notation,
    overhead: Duration,
    multi_pv: NonZeroU8,
    shows_wdl: bool,
    strength: Strength,
    options: &'static [&'static str],
    board: Option<&'static Board>,
}

impl<G: Game> Session<G> {
    /// A session that also declares the caller's `options`, each as the words after `option name`.
    pub fn new(options: &'static [&'static str]) -> Self {
        let (notation, overhead) = (Notation::Coordinates, DEFAULT_OVERHEAD);
        Self {
            record: Record::new(G::start()),
            has_position: true,
            notation,
            overhead,
            multi_pv: NonZeroU8::MIN,
            shows_wdl: false,
            strength: Strength::default(),
            options,
            board: None,
        }
    }

    /// The same, for firmware that runs on `board`.
    // Inlined, it would leave a second session on its caller's stack frame.
    #[inline(never)]
    pub fn on_board(board: &'static Board, options: &'static [&'static str]) -> Self {
        Self { overhead: SERIAL_OVERHEAD, board: Some(board), ..Self::new(options) }
    }

    /// Deals with one line, or says what the caller must do about it.
    pub fn handle<'a>(
        &mut self,
        line: &'a str,
        port: &mut (impl Port + ?Sized),
    ) -> Option<Action<'a>> {
        let (command, arguments) = first_word(line);
        let mut outcome = Ok(None);
        match command {
            _ if command == G::DIALECT.greeting() => self.introduce(port),
            "isready" => port.send(format_args!("readyok")),
            "position" => outcome = self.set_position(arguments).map(|()| None),
            "setoption" => outcome = self.set_option(arguments),
            _ if command == G::DIALECT.new_game() => {
                self.record = Record::new(G::start());
                return Some(Action::NewGame);
            }
            "go" if !self.has_position => {
                CommandError::<G>::NoPosition.send(port);
                port.send(format_args!("{NO_MOVE}"));
            }
            "go" => {
                let position = self.record.position();
                let go = Go::parse(arguments, position, self.overhead, |fault| fault.send(port));
                return Some(Action::Go(go));
            }
            "quit" => return Some(Action::Quit),
            "uci" | "uai" => outcome = Err(CommandError::Usage(G::DIALECT.greeting())),
            "" | "stop" | "ponderhit" | "debug" | "register" => {}
            unknown => outcome = Err(CommandError::UnknownWord(unknown)),
        }
        outcome.unwrap_or_else(|error| {
            error.send(port);
            None
        })
    }

    /// Searches as `go` asked, on the port's clock, and sends `bestmove`.
    pub fn think(
        &self,
        go: &Go,
        player: &dyn Player<G>,
        memory: Memory<'_>,
        port: &mut (impl Port + ?Sized),
    ) {
        let mut request = Request::new(&self.record, go.limits);
        (request.timer, request.candidates) = (Timer::Real, &go.candidates);
        (request.board, request.multi_pv) = (self.board, self.multi_pv);
        (request.level, request.seed) = self.strength.level_and_seed(port.now());
        let mut monitor = UciMonitor::start(port, *self.record.position(), self.notation, go);
        let (is_multi_pv, shows_wdl) = (self.multi_pv.get() > 1, self.shows_wdl);
        monitor.details = self.is_on_a_desktop().then_some(Details { is_multi_pv, shows_wdl });
        let choice = player.choose(&request, memory, &mut monitor);
        monitor.send_best_move(choice.best);
    }

    fn introduce(&self, port: &mut (impl Port + ?Sized)) {
        port.send(format_args!("id name Broodmate {}", env!("CARGO_PKG_VERSION")));
        port.send(format_args!("id author the Broodmate developers"));
        for option in self.options {
            port.send(format_args!("option name {option}"));
        }
        port.send(format_args!(
            "option name Move Overhead type spin default {} min 0 max {MAX_OVERHEAD_MILLIS}",
            self.overhead.as_millis() as u64
        ));
        port.send(format_args!("option name Ponder type check default false"));
        if self.is_on_a_desktop() {
            port.send(format_args!("option name MultiPV type spin default 1 min 1 max 255"));
        }
        if self.offers_wdl() {
            port.send(format_args!("option name UCI_ShowWDL type check default false"));
        }
        Strength::declare(G::DIALECT, port);
        if G::DIALECT == Dialect::Uci {
            port.send(format_args!("option name UCI_Chess960 type check default false"));
        }
        port.send(format_args!("{}ok", G::DIALECT.greeting()));
    }

    /// Whether this is neither a board nor its twin.
    fn is_on_a_desktop(&self) -> bool {
        !ON_MCU && self.board.is_none()
    }

    fn offers_wdl(&self) -> bool {
        self.is_on_a_desktop() && G::DIALECT == Dialect::Uci
    }

    fn set_position<'a>(&mut self, arguments: &'a str) -> Result<(), CommandError<'a, G>> {
        self.has_position = false;
        self.record = self.read_position(arguments)?;
        self.has_position = true;
        Ok(())
    }

    fn read_position<'a>(&self, arguments: &'a str) -> Result<Record<G>, CommandError<'a, G>> {
        let (start, moves) = split_at_word(arguments, "moves");
        let mut record = Record::new(match first_word(start) {
            ("startpos", "") => G::start(),
            ("fen", fen) => {
                // EPD tools end a FEN with a semicolon.
                let fen = fen.strip_suffix(';').unwrap_or(fen);
                G::parse_position(fen, self.notation).map_err(CommandError::Fen)?
            }
            _ => return Err(CommandError::Usage("position startpos|fen FEN [moves MOVE...]")),
        });
        play_moves(&mut record, moves)?;
        Ok(record)
    }

    fn set_option<'a>(
        &mut self,
        arguments: &'a str,
    ) -> Result<Option<Action<'a>>, CommandError<'a, G>> {
        let ("name", rest) = first_word(arguments) else {
            return Err(CommandError::Usage("setoption name NAME value VALUE"));
        };
        let (name, value) = split_at_word(rest, "value");
        let setting = Setting { name, value };
        if setting.is("Move Overhead") {
            let millis = value.parse().ok().filter(|&millis| millis <= MAX_OVERHEAD_MILLIS);
            self.overhead =
                Duration::from_millis(millis.ok_or(CommandError::Usage("value 0 to 10000"))?);
        } else if setting.is("UCI_Chess960") {
            self.notation =
                if setting.check()? { Notation::Chess960 } else { Notation::Coordinates };
        } else if self.is_on_a_desktop() && setting.is("MultiPV") {
            self.multi_pv = value.parse().map_err(|_| CommandError::Usage("value 1 to 255"))?;
        } else if self.offers_wdl() && setting.is("UCI_ShowWDL") {
            self.shows_wdl = setting.check()?;
        } else if !self.strength.set(setting)? && !setting.is("Ponder") {
            return Ok(Some(Action::SetOption(setting)));
        }
        Ok(None)
    }
}

fn play_moves<'a, G: Game>(
    record: &mut Record<G>,
    moves: &'a str,
) -> Result<(), CommandError<'a, G>> {
    for text in moves.split_whitespace() {
        match record.position().parse_move(text) {
            Ok(mv) => record.play(mv),
            Err(_) if text == "0000" && record.pass() => {}
            Err(error) => return Err(CommandError::Move(text, error)),
        }
    }
    Ok(())
}

/// Whether a line is one of the commands that a GUI starts with, or ends the input.
pub fn is_command(line: &str) -> bool {
    const COMMANDS: [&str; 10] = [
        "uci",
        "uai",
        "ucinewgame",
        "uainewgame",
        "isready",
        "setoption",
        "position",
        "go",
        "quit",
        HANG_UP,
    ];
    COMMANDS.contains(&first_word(line).0)
}

/// The first word of `text`, and the rest, trimmed.
pub(crate) fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches('\u{feff}').trim();
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The text before and after the first whole `word`, trimmed.
fn split_at_word<'a>(text: &'a str, word: &str) -> (&'a str, &'a str) {
    let mut rest = text;
    while !rest.is_empty() {
        let (next, after) = first_word(rest);
        if next == word {
            return (text.strip_suffix(rest).unwrap_or_default().trim_end(), after);
        }
        rest = after;
    }
    (text, "")
}
