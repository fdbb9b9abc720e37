//! An outside engine as a contestant, whatever its protocol.

mod cecp;
pub mod features;
mod process;
mod uci;

use std::sync::{MutexGuard, PoisonError};
use std::time::Duration;

use broodmate_core::game::Verdict;

use crate::players::{EngineCommand, Place, Protocol};
use crate::referee::{Contestant, Forfeit, Reply, Turn};
use crate::{Control, Error, Position, Result, Stop};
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

/// An option to set on every outside engine that has it.
#[derive(Clone, Debug)]
pub struct EngineOption {
    pub name: String,
    pub value: String,
}

/// One protocol's way of talking to a running engine. Dropping it ends the engine.
trait Dialogue: Send {
    /// The options that the engine declared, in its own spelling.
    fn options(&self) -> Vec<String>;

    /// Sets one of those.
    fn set(&mut self, name: &str, value: &str);

    /// Whether the engine can be held to a number of nodes.
    fn counts_nodes(&self) -> bool;

    fn new_game(&mut self, start: &Position) -> Result<(), Forfeit>;

    /// Asks for a move. Returns how long that took and what came.
    fn ask_move(
        &mut self,
        turn: &Turn<'_>,
        patience: Duration,
    ) -> Result<(Duration, Answer), Silence>;

    /// Tells the result, and says whether the engine can play another game.
    fn game_over(&mut self, verdict: Verdict) -> bool;
}

/// The text of a move, or why there will be none.
type Answer = Result<String, Forfeit>;

/// An engine that is started when first needed, and again after it has misbehaved.
pub struct Outside<'a> {
    command: &'a EngineCommand,
    options: &'a [EngineOption],
    stop: &'a Stop,
    dialogue: Option<Box<dyn Dialogue>>,
}

impl<'a> Outside<'a> {
    pub fn new(command: &'a EngineCommand, options: &'a [EngineOption], stop: &'a Stop) -> Self {
        Self { command, options, stop, dialogue: None }
    }

    /// Checks that the engine exists and can keep to `control`, and returns the names of its options.
    /// A program that exists but does not answer is left to forfeit its games.
    pub fn audition(self, control: &Control) -> Result<Vec<String>> {
        let (name, check) = match &self.command.place {
            Place::Program(words) => (
                shell_words::join(words),
                "the program is installed, on the PATH or named by its path",
            ),
            Place::Port(port) => (port.path.clone(), "the board is flashed and wired to this port"),
        };
        let refuse =
            |fault, mend: &str| Error::new(format!("the engine {fault}")).at(&name).mend(mend);
        let mend = format!("check that {check}, and speaks {}", self.command.protocol.name());
        let process = self.process().map_err(|fault| refuse(fault, &mend))?;
        let dialogue = match self.greet(process) {
            Ok(dialogue) => dialogue,
            Err(fault) if matches!(self.command.place, Place::Port(_)) => {
                return Err(refuse(fault, &mend));
            }
            Err(fault) => {
                refuse(fault, &mend).warn();
                return Ok(Vec::new());
            }
        };
        let is_timed = control.clock.is_some() || control.each_move.move_time.is_some();
        if control.each_move.nodes.is_some() && !is_timed && !dialogue.counts_nodes() {
            let fault = "cannot be held to a number of nodes".into();
            return Err(refuse(fault, "add --tc or --movetime, which it will keep to instead"));
        }
        Ok(dialogue.options())
    }

    fn launch(&self) -> Result<Box<dyn Dialogue>, String> {
        if let Some(fault) = self.failed_starts().get(STARTS - 1) {
            return Err(fault.clone());
        }
        self.greet(self.process()?)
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
        let mut dialogue: Box<dyn Dialogue> = match self.command.protocol {
            Protocol::Universal(dialect) => Box::new(uci::Uci::greet(process, dialect)?),
            Protocol::Cecp => Box::new(cecp::Cecp::greet(process)?),
        };
        // A fair match gives each side one core and no book, unless the user says otherwise.
        let fair = [("Threads", "1"), ("OwnBook", "false")];
        let chosen = self.options.iter().map(|option| (&*option.name, &*option.value));
        let declared = dialogue.options();
        for (name, value) in fair.into_iter().chain(chosen) {
            if let Some(name) = declared.iter().find(|own| own.eq_ignore_ascii_case(name)) {
                dialogue.set(name, value);
            }
        }
        Ok(dialogue)
    }
}

impl Contestant for Outside<'_> {
    fn new_game(&mut self, start: &Position) -> Result<(), Forfeit> {
        let running = self.dialogue.take();
        let mut dialogue = running.map_or_else(|| self.launch(), Ok).map_err(Forfeit::Fault)?;
        dialogue.new_game(start)?;
        self.dialogue = Some(dialogue);
        Ok(())
    }

    fn reply(&mut self, turn: &Turn<'_>) -> Result<Reply, Forfeit> {
        let mut dialogue =
            self.dialogue.take().ok_or_else(|| Forfeit::Fault("is not running".into()))?;
        let remaining = turn.own_clock().map(|clock| clock.remaining);
        let allowed =
            remaining.or(turn.fixture.control.each_move.move_time).unwrap_or(UNTIMED_PATIENCE);
        let (spent, answer) =
            dialogue.ask_move(turn, allowed + GRACE).map_err(|silence| match silence {
                Silence::TimedOut(_) if remaining.is_some() => Forfeit::OutOfTime,
                _ => Forfeit::Fault(silence.instead_of(self.command.protocol.move_word())),
            })?;
        self.dialogue = Some(dialogue);
        let text = answer?;
        match turn.record.position().parse_move(&text) {
            Ok(mv) => Ok(Reply::plain(mv, spent)),
            Err(_) => Err(Forfeit::Fault(format!("played the illegal move `{text:.16}`"))),
        }
    }

    fn game_over(&mut self, verdict: Verdict) {
        self.dialogue.take_if(|dialogue| !dialogue.game_over(verdict));
    }
}

impl Protocol {
    pub fn name(self) -> String {
        match self {
            Self::Universal(dialect) => dialect.greeting().to_uppercase(),
            Self::Cecp => "CECP".into(),
        }
    }

    fn move_word(self) -> &'static str {
        match self {
            Self::Universal(_) => "bestmove",
            Self::Cecp => "move",
        }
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
