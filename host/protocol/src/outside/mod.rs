//! An outside engine as a player, whatever its protocol.

mod cecp;
mod command;
mod features;
mod gtp;
mod log;
mod options;
mod probe;
mod process;
mod uci;

use std::sync::{Arc, MutexGuard, PoisonError};
use std::time::Duration;

use broodmate_base::{Error, Result, Stop};
use broodmate_core::game::Verdict;
use broodmate_core::search::Score;
use broodmate_model::{Control, Position};
use broodmate_play::{EngineOption, Forfeit, GamePlayer, MoveReply, OutsidePlayer, Protocol, Turn};

pub use command::{EngineCommand, EngineSettings, Transport};
pub use features::Features;
pub use log::EngineLog;

use options::{DeclaredOption, Setting};
use process::{Context, NoResponse, Process};

/// How long an engine that has started may take to answer.
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(10);
/// How long it may think when no clock limits it.
const UNTIMED_MOVE_TIMEOUT: Duration = Duration::from_secs(600);
/// How long a late move is waited for, before the engine is taken to have hung and is ended.
const GRACE: Duration = Duration::from_secs(1);

/// After this many failed starts in a row, an engine forfeits at once.
const MAX_FAILED_STARTS: usize = 2;
/// A larger count of nodes is not believed, so that sums cannot overflow.
const MAX_NODES: u64 = 1 << 40;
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
    /// In centipawns, for the side to move.
    score: Option<Score>,
    /// The moves of the principal variation.
    pv: Vec<String>,
    /// The line, without the figures that depend on time.
    result: String,
    /// Whether the line rejects the command that limits depth.
    refuses_depth: bool,
}

/// The score of a mate in so many `moves`, which are negative for a loss.
fn mate_score(moves: i32) -> Score {
    let plies = 2 * moves.unsigned_abs().min(100) as i16;
    Score::from_bits(if moves > 0 { 32_001 - plies } else { plies - 32_000 })
}

/// Who receives the reports of a search.
struct Listener<'a> {
    /// Whether it needs each as it comes, and not only the last.
    wants_all: bool,
    /// Returns whether to keep waiting for the move.
    hear: &'a mut dyn FnMut(SearchInfo) -> bool,
}

type InfoCallback<'a> = Option<Listener<'a>>;

/// Passes a report to `on_info`. If that rejects it, returns a forfeit that ends the wait.
fn abort_if_rejected(
    on_info: &mut InfoCallback<'_>,
    report: impl FnOnce() -> Option<SearchInfo>,
) -> Option<MoveText> {
    let goes_on = (on_info.as_mut()?.hear)(report()?);
    (!goes_on).then(|| Err(Forfeit::Fault("passed its limit".into())))
}

fn no_chess960(start: &Position) -> Error {
    Error::new(format!("the engine does not play Chess960, as in the opening {start}"))
        .help("give openings of standard chess")
}

/// The text of a move, or why there will be none.
type MoveText = Result<String, Forfeit>;

/// An engine that is started when first needed, and again after it has misbehaved.
pub struct OutsideEngine {
    command: Arc<EngineCommand>,
    settings: EngineSettings,
    /// The options that are set anew for each game.
    pub game_options: Vec<EngineOption>,
    stop: Stop,
    session: Option<Box<dyn EngineSession>>,
    /// One of [`cecp::DEPTH_COMMANDS`].
    depth_command: &'static str,
}

impl OutsideEngine {
    /// A player that has not started its engine yet.
    pub fn new(command: &Arc<EngineCommand>, settings: &EngineSettings, stop: &Stop) -> Self {
        let found = command.probe_result.get().map(|probe_result| probe_result.depth_command);
        let depth_command = found.unwrap_or(cecp::DEPTH_COMMANDS[0]);
        let (command, settings, stop) = (command.clone(), settings.clone(), stop.clone());
        Self { command, settings, game_options: Vec::new(), stop, session: None, depth_command }
    }

    /// What to set on an engine that has `declared` its options. Its own come last, and so count.
    fn initial_settings(&self, declared: &[DeclaredOption]) -> Result<Vec<Setting>> {
        let own = &self.command.spec.options;
        options::required(declared, own)?;
        options::settings(declared, &[&*self.settings.options, own].concat())
    }

    /// The engine, started if need be, and ready for a game from `start`.
    fn session_for(&mut self, start: &Position) -> Result<Box<dyn EngineSession>, Forfeit> {
        let running = self.session.take();
        let mut session = running.map_or_else(|| self.launch(), Ok).map_err(Forfeit::Fault)?;
        if !self.game_options.is_empty() {
            let settings = options::required(&session.options(), &self.game_options);
            let settings =
                settings.map_err(|_| Forfeit::Fault("does not take its options".into()))?;
            settings.iter().for_each(|setting| session.set(setting));
        }
        session.new_game(start)?;
        Ok(session)
    }

    fn launch(&self) -> Result<Box<dyn EngineSession>, String> {
        if let Some(fault) = self.failed_starts().get(MAX_FAILED_STARTS - 1) {
            return Err(fault.clone());
        }
        let mut session = self.handshake(self.process()?)?;
        let settings = self.initial_settings(&session.options());
        let settings = settings.map_err(|_| "does not take its options")?;
        settings.iter().for_each(|setting| session.set(setting));
        Ok(session)
    }

    fn failed_starts(&self) -> MutexGuard<'_, Vec<String>> {
        self.command.failed_starts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn process(&self) -> Result<Process, String> {
        let EngineCommand { name, spec, transport, .. } = &*self.command;
        let log = self.settings.log.as_ref().map(|log| log.of_process(name));
        let (stop, start_timeout) = (self.stop.clone(), self.settings.start_timeout);
        let context = Context { stop, log, start_timeout };
        let process = match transport {
            Transport::Program(words) => Process::start(words, spec.folder.as_deref(), context),
            // A board has nothing to load.
            Transport::Port(port) => {
                let start_timeout = start_timeout.min(RESPONSE_TIMEOUT);
                Process::attach(port, Context { start_timeout, ..context })
            }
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
            Protocol::Gtp => Box::new(gtp::Gtp::handshake(process)?),
            Protocol::Cecp => Box::new(cecp::Cecp::handshake(process, self.depth_command)?),
        })
    }
}

impl GamePlayer for OutsideEngine {
    fn new_game(&mut self, start: &Position) -> Result<(), Forfeit> {
        self.session = Some(self.session_for(start)?);
        Ok(())
    }

    fn reply(&mut self, turn: &Turn<'_>) -> Result<MoveReply, Forfeit> {
        let mut session =
            self.session.take().ok_or_else(|| Forfeit::Fault("is not running".into()))?;
        let remaining = turn.mover_clock().map(|clock| clock.remaining);
        let limits = remaining.into_iter().chain(turn.control().each_move.move_time);
        let allowed = limits.min().unwrap_or(UNTIMED_MOVE_TIMEOUT);
        let (margin, mut last) = (self.command.spec.time_margin, SearchInfo::default());
        let hear = &mut |report: SearchInfo| {
            if report.score.is_some() {
                last = report;
            }
            true
        };
        let listener = turn.setup.wants_notes.then_some(Listener { wants_all: false, hear });
        let (spent, answer) =
            session.ask_move(turn, allowed + margin + GRACE, listener).map_err(|failure| {
                match failure {
                    NoResponse::TimedOut(_) if remaining == Some(allowed) => Forfeit::OutOfTime,
                    _ => Forfeit::Fault(failure.instead_of(move_word(self.command.protocol))),
                }
            })?;
        self.session = Some(session);
        let text = answer?;
        let (position, illegal) =
            (turn.record.position(), |_| format!("played the illegal move `{text:.16}`"));
        let mv = position.parse_move(&text).map_err(illegal).map_err(Forfeit::Fault)?;
        let mut line = Vec::new();
        if turn.setup.wants_lines {
            position.parse_and_play(&mut last.pv.iter().map(String::as_str), &mut line);
        }
        Ok(MoveReply {
            mv,
            score: last.score,
            depth: last.depth.map_or(0, |depth| depth.try_into().unwrap_or(u8::MAX)),
            line: line.strip_prefix(&[Some(mv)]).into_iter().flatten().flatten().copied().collect(),
            nodes: last.nodes.unwrap_or(0).min(MAX_NODES),
            spent: remaining
                .filter(|&left| spent <= left + margin)
                .map_or(spent, |left| spent.min(left)),
        })
    }

    fn game_over(&mut self, verdict: Verdict) {
        self.session.take_if(|session| {
            session.game_over(verdict);
            !session.is_reusable() || self.command.spec.restarts
        });
    }
}

impl EngineCommand {
    /// Lets each thread of an executor start this engine.
    pub fn for_executors(self: &Arc<Self>, settings: &EngineSettings) -> OutsidePlayer {
        let (command, settings) = (self.clone(), settings.clone());
        Arc::new(move |stop| Box::new(OutsideEngine::new(&command, &settings, &stop)))
    }
}

/// The word that starts an engine's move.
fn move_word(protocol: Protocol) -> &'static str {
    match protocol {
        Protocol::Universal(_) => "bestmove",
        Protocol::Cecp => "move",
        Protocol::Gtp => "=",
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
