//! An outside engine as a contestant, whatever its protocol.

mod audition;
mod cecp;
mod command;
mod features;
mod options;
mod process;
mod uci;

use std::sync::{MutexGuard, PoisonError};
use std::time::Duration;

use broodmate_base::{Error, Result, Stop};
use broodmate_core::game::Verdict;
use broodmate_model::{Control, Position};
use broodmate_play::{Forfeit, GamePlayer, Protocol, Reply, Turn};

pub use command::{EngineCommand, Place};
pub use features::Features;
pub use options::EngineOption;

use options::{Declared, Setting};
use process::{Process, Silence};

/// How long an engine may take to start or to get ready.
const PATIENCE: Duration = Duration::from_secs(10);
/// How long it may think when no clock limits it.
const UNTIMED_PATIENCE: Duration = Duration::from_secs(600);
/// How long a late move is waited for, before the engine is taken to have hung and is ended.
const GRACE: Duration = Duration::from_secs(1);

/// After so many failed starts in a row, an engine forfeits without being waited for.
const STARTS: usize = 2;
/// Any more are a flood, and are not kept.
const MAX_OPTIONS: usize = 1000;

/// One protocol's way of talking to a running engine. Dropping it ends the engine.
trait Dialogue: Send {
    /// What the engine calls itself, which usually includes its version.
    fn name(&self) -> &str;

    /// The options that the engine declared.
    fn options(&self) -> Vec<Declared>;

    fn set(&mut self, setting: &Setting);

    /// Refuses a limit or a starting position that cannot be sent to this engine.
    fn check(&self, control: &Control, starts: &[Position]) -> Result<()>;

    fn new_game(&mut self, start: &Position) -> Result<(), Forfeit>;

    /// Asks for a move. Returns how long that took and what came.
    fn ask_move(
        &mut self,
        turn: &Turn<'_>,
        patience: Duration,
        watch: Watch<'_>,
    ) -> Result<(Duration, Answer), Silence>;

    /// Tells the result.
    fn game_over(&mut self, _verdict: Verdict) {}

    /// Whether the engine can play another game.
    fn is_reusable(&self) -> bool {
        true
    }
}

/// What one line of an engine says of its search.
#[derive(Default)]
struct Report {
    depth: Option<u64>,
    nodes: Option<u64>,
    /// The line, without the figures that depend on time.
    result: String,
    /// It complains of the command that limits its depth.
    refuses_depth: bool,
}

/// Sees each report of a search, and says whether to go on waiting for the move.
type Watch<'a> = Option<&'a mut dyn FnMut(Report) -> bool>;

/// The answer that ends the wait, if `watch` has seen enough.
fn given_up(watch: &mut Watch<'_>, report: impl FnOnce() -> Option<Report>) -> Option<Answer> {
    let goes_on = watch.as_mut()?(report()?);
    (!goes_on).then(|| Err(Forfeit::Fault("passed its limit".into())))
}

fn no_chess960(start: &Position) -> Error {
    Error::new(format!("the engine does not play Chess960, as in the opening {start}"))
        .help("give openings of standard chess")
}

/// The text of a move, or why there will be none.
type Answer = Result<String, Forfeit>;

/// An engine that is started when first needed, and again after it has misbehaved.
pub struct Outside<'a> {
    command: &'a EngineCommand,
    options: &'a [EngineOption],
    stop: &'a Stop,
    dialogue: Option<Box<dyn Dialogue>>,
    /// One of [`cecp::DEPTH_COMMANDS`].
    depth_command: &'static str,
}

impl<'a> Outside<'a> {
    pub fn new(command: &'a EngineCommand, options: &'a [EngineOption], stop: &'a Stop) -> Self {
        let found = command.findings.get().map(|findings| findings.depth_command);
        let depth_command = found.unwrap_or(cecp::DEPTH_COMMANDS[0]);
        Self { command, options, stop, dialogue: None, depth_command }
    }

    /// The engine, started if need be, and ready for a game from `start`.
    fn dialogue_for(&mut self, start: &Position) -> Result<Box<dyn Dialogue>, Forfeit> {
        let running = self.dialogue.take();
        let mut dialogue = running.map_or_else(|| self.launch(), Ok).map_err(Forfeit::Fault)?;
        dialogue.new_game(start)?;
        Ok(dialogue)
    }

    fn launch(&self) -> Result<Box<dyn Dialogue>, String> {
        if let Some(fault) = self.failed_starts().get(STARTS - 1) {
            return Err(fault.clone());
        }
        let mut dialogue = self.greet(self.process()?)?;
        let settings = options::settings(&dialogue.options(), self.options);
        let settings = settings.map_err(|_| "does not take its options")?;
        settings.iter().for_each(|setting| dialogue.set(setting));
        Ok(dialogue)
    }

    fn failed_starts(&self) -> MutexGuard<'_, Vec<String>> {
        self.command.failed_starts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn process(&self) -> Result<Process, String> {
        let process = match &self.command.place {
            Place::Program(words) => Process::start(words, self.stop.clone()),
            Place::Port(port) => Process::attach(port, self.stop.clone()),
        };
        process.map_err(|error| format!("did not start: {error}"))
    }

    fn greet(&self, process: Process) -> Result<Box<dyn Dialogue>, String> {
        let dialogue = self.negotiate(process);
        match &dialogue {
            Ok(_) => self.failed_starts().clear(),
            Err(fault) => self.failed_starts().push(fault.clone()),
        }
        dialogue
    }

    fn negotiate(&self, process: Process) -> Result<Box<dyn Dialogue>, String> {
        Ok(match self.command.protocol {
            Protocol::Universal(dialect) => Box::new(uci::Uci::greet(process, dialect)?),
            Protocol::Cecp => Box::new(cecp::Cecp::greet(process, self.depth_command)?),
        })
    }
}

impl GamePlayer for Outside<'_> {
    fn new_game(&mut self, start: &Position) -> Result<(), Forfeit> {
        self.dialogue = Some(self.dialogue_for(start)?);
        Ok(())
    }

    fn reply(&mut self, turn: &Turn<'_>) -> Result<Reply, Forfeit> {
        let mut dialogue =
            self.dialogue.take().ok_or_else(|| Forfeit::Fault("is not running".into()))?;
        let remaining = turn.own_clock().map(|clock| clock.remaining);
        let limits = remaining.into_iter().chain(turn.fixture.control.each_move.move_time);
        let allowed = limits.min().unwrap_or(UNTIMED_PATIENCE);
        let (spent, answer) =
            dialogue.ask_move(turn, allowed + GRACE, None).map_err(|silence| match silence {
                Silence::TimedOut(_) if remaining == Some(allowed) => Forfeit::OutOfTime,
                _ => Forfeit::Fault(silence.instead_of(move_word(self.command.protocol))),
            })?;
        self.dialogue = Some(dialogue);
        let text = answer?;
        match turn.record.position().parse_move(&text) {
            Ok(mv) => Ok(Reply::plain(mv, spent)),
            Err(_) => Err(Forfeit::Fault(format!("played the illegal move `{text:.16}`"))),
        }
    }

    fn game_over(&mut self, verdict: Verdict) {
        self.dialogue.take_if(|dialogue| {
            dialogue.game_over(verdict);
            !dialogue.is_reusable()
        });
    }
}

/// The word that starts an engine's move.
fn move_word(protocol: Protocol) -> &'static str {
    match protocol {
        Protocol::Universal(_) => "bestmove",
        Protocol::Cecp => "move",
    }
}

/// The rest of `line`, if its first word is `word`.
fn after_word<'a>(line: &'a str, word: &str) -> Option<&'a str> {
    let rest = line.strip_prefix(word)?;
    (rest.is_empty() || rest.starts_with(char::is_whitespace)).then(|| rest.trim_start())
}

fn first_word(text: &str) -> &str {
    text.split_whitespace().next().unwrap_or_default()
}
