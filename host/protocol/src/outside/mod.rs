//! An outside engine as a player, whatever its protocol.

mod cecp;
mod command;
mod features;
mod options;
mod probe;
mod process;
mod uci;

use std::sync::{MutexGuard, PoisonError};
use std::time::Duration;

use broodmate_base::{Error, Result, Stop};
use broodmate_core::game::Verdict;
use broodmate_model::{Control, Position};
use broodmate_play::{Forfeit, GamePlayer, MoveReply, Protocol, Turn};

pub use command::{EngineCommand, Transport};
pub use features::Features;
pub use options::EngineOption;

use options::{DeclaredOption, Setting};
use process::{NoResponse, Process};

/// How long an engine may take to start or to get ready.
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(10);
/// How long it may think when no clock limits it.
const UNTIMED_MOVE_TIMEOUT: Duration = Duration::from_secs(600);
/// How long a late move is waited for, before the engine is taken to have hung and is ended.
const GRACE: Duration = Duration::from_secs(1);

/// After this many failed starts in a row, an engine forfeits at once.
const MAX_FAILED_STARTS: usize = 2;
/// Further options are dropped, to bound the memory that an engine can make us use.
const MAX_OPTIONS: usize = 1000;

/// A session with a running engine in one protocol. Dropping it ends the engine.
trait EngineSession: Send {
    /// What the engine calls itself, which usually includes its version.
    fn name(&self) -> &str;

    /// The options that the engine declared.
    fn options(&self) -> Vec<DeclaredOption>;

    fn set(&mut self, setting: &Setting);

    /// Refuses a limit or a starting position that cannot be sent to this engine.
    fn check(&self, control: &Control, starts: &[Position]) -> Result<()>;

    fn new_game(&mut self, start: &Position) -> Result<(), Forfeit>;

    /// Asks for a move. Returns the time taken and the engine's answer.
    fn ask_move(
        &mut self,
        turn: &Turn<'_>,
        timeout: Duration,
        on_info: InfoCallback<'_>,
    ) -> Result<(Duration, MoveText), NoResponse>;

    /// Sends the result of the game.
    fn game_over(&mut self, _verdict: Verdict) {}

    /// Whether the engine can play another game.
    fn is_reusable(&self) -> bool {
        true
    }
}

/// What one line of an engine says of its search.
#[derive(Default)]
struct SearchInfo {
    depth: Option<u64>,
    nodes: Option<u64>,
    /// The line, without the figures that depend on time.
    result: String,
    /// Whether the line rejects the command that limits depth.
    refuses_depth: bool,
}

/// Receives each report of a search, and returns whether to keep waiting for the move.
type InfoCallback<'a> = Option<&'a mut dyn FnMut(SearchInfo) -> bool>;

/// Passes a report to `on_info`. If that rejects it, returns a forfeit that ends the wait.
fn abort_if_rejected(
    on_info: &mut InfoCallback<'_>,
    report: impl FnOnce() -> Option<SearchInfo>,
) -> Option<MoveText> {
    let goes_on = on_info.as_mut()?(report()?);
    (!goes_on).then(|| Err(Forfeit::Fault("passed its limit".into())))
}

fn no_chess960(start: &Position) -> Error {
    Error::new(format!("the engine does not play Chess960, as in the opening {start}"))
        .help("give openings of standard chess")
}

/// The text of a move, or why there will be none.
type MoveText = Result<String, Forfeit>;

/// An engine that is started when first needed, and again after it has misbehaved.
pub struct OutsideEngine<'a> {
    command: &'a EngineCommand,
    options: &'a [EngineOption],
    stop: &'a Stop,
    session: Option<Box<dyn EngineSession>>,
    /// One of [`cecp::DEPTH_COMMANDS`].
    depth_command: &'static str,
}

impl<'a> OutsideEngine<'a> {
    /// A player that has not started its engine yet.
    pub fn new(command: &'a EngineCommand, options: &'a [EngineOption], stop: &'a Stop) -> Self {
        let found = command.probe_result.get().map(|probe_result| probe_result.depth_command);
        let depth_command = found.unwrap_or(cecp::DEPTH_COMMANDS[0]);
        Self { command, options, stop, session: None, depth_command }
    }

    /// The engine, started if need be, and ready for a game from `start`.
    fn session_for(&mut self, start: &Position) -> Result<Box<dyn EngineSession>, Forfeit> {
        let running = self.session.take();
        let mut session = running.map_or_else(|| self.launch(), Ok).map_err(Forfeit::Fault)?;
        session.new_game(start)?;
        Ok(session)
    }

    fn launch(&self) -> Result<Box<dyn EngineSession>, String> {
        if let Some(fault) = self.failed_starts().get(MAX_FAILED_STARTS - 1) {
            return Err(fault.clone());
        }
        let mut session = self.handshake(self.process()?)?;
        let settings = options::settings(&session.options(), self.options);
        let settings = settings.map_err(|_| "does not take its options")?;
        settings.iter().for_each(|setting| session.set(setting));
        Ok(session)
    }

    fn failed_starts(&self) -> MutexGuard<'_, Vec<String>> {
        self.command.failed_starts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn process(&self) -> Result<Process, String> {
        let process = match &self.command.transport {
            Transport::Program(words) => Process::start(words, self.stop.clone()),
            Transport::Port(port) => Process::attach(port, self.stop.clone()),
        };
        process.map_err(|error| format!("did not start: {error}"))
    }

    fn handshake(&self, process: Process) -> Result<Box<dyn EngineSession>, String> {
        let session = self.negotiate(process);
        match &session {
            Ok(_) => self.failed_starts().clear(),
            Err(fault) => self.failed_starts().push(fault.clone()),
        }
        session
    }

    fn negotiate(&self, process: Process) -> Result<Box<dyn EngineSession>, String> {
        Ok(match self.command.protocol {
            Protocol::Universal(dialect) => Box::new(uci::Uci::handshake(process, dialect)?),
            Protocol::Cecp => Box::new(cecp::Cecp::handshake(process, self.depth_command)?),
        })
    }
}

impl GamePlayer for OutsideEngine<'_> {
    fn new_game(&mut self, start: &Position) -> Result<(), Forfeit> {
        self.session = Some(self.session_for(start)?);
        Ok(())
    }

    fn reply(&mut self, turn: &Turn<'_>) -> Result<MoveReply, Forfeit> {
        let mut session =
            self.session.take().ok_or_else(|| Forfeit::Fault("is not running".into()))?;
        let remaining = turn.mover_clock().map(|clock| clock.remaining);
        let limits = remaining.into_iter().chain(turn.setup.control.each_move.move_time);
        let allowed = limits.min().unwrap_or(UNTIMED_MOVE_TIMEOUT);
        let (spent, answer) =
            session.ask_move(turn, allowed + GRACE, None).map_err(|failure| match failure {
                NoResponse::TimedOut(_) if remaining == Some(allowed) => Forfeit::OutOfTime,
                _ => Forfeit::Fault(failure.instead_of(move_word(self.command.protocol))),
            })?;
        self.session = Some(session);
        let text = answer?;
        match turn.record.position().parse_move(&text) {
            Ok(mv) => Ok(MoveReply::plain(mv, spent)),
            Err(_) => Err(Forfeit::Fault(format!("played the illegal move `{text:.16}`"))),
        }
    }

    fn game_over(&mut self, verdict: Verdict) {
        self.session.take_if(|session| {
            session.game_over(verdict);
            !session.is_reusable()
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
