//! The engine's state, and what each command does to it.

use std::time::Duration;

use broodmate_base::fresh_seed;
use broodmate_core::game::{Game, Move, MoveError, Notation};
use broodmate_core::uci::DEFAULT_OVERHEAD;
use broodmate_core::{Seed, Side};
use broodmate_formats::pgn::Diagram;

use super::command::{Command, Refusal};
use super::course::TrainerState;
use super::edit::Editor;
use super::pace::Pace;
use super::report::Reporter;
use super::{CHESS960, Port, result_text};

const FEATURES: &str = "ping=1 setboard=1 playother=1 usermove=1 time=1 draw=1 sigint=0 sigterm=0 \
    reuse=1 analyze=1 colors=0 nps=1 memory=1 exclude=1";
const OVERHEAD: &str = "Move Overhead";
const MAX_OVERHEAD_MILLIS: u64 = 10_000;
const NULL_MOVE: &str = "@@@@";
const NOT_NOW: Refusal = "command not legal now";
/// A draw is accepted when the engine is this many centipawns behind.
const GLAD_OF_A_DRAW: i32 = 100;

/// What a line asks of the session's caller.
pub enum Action<'a, G> {
    /// Zero the search's memory.
    NewGame,
    /// Give the search so many MiB.
    Memory(u32),
    /// List the book's moves for a position, each line indented, and then a blank line.
    ShowBook(G),
    /// Set an option that is not the session's own, or say that there is none of that name.
    SetOption {
        name: &'a str,
        value: &'a str,
    },
    Quit,
}

/// The engine always plays the side that the GUI leaves to it, so it needs no colour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    /// It only follows the moves.
    Forced,
    /// It will answer the next move.
    Waiting,
    ToMove,
    Analysing,
}

/// One conversation with a GUI. Call [`think`](Self::think) after each line that is handled.
pub struct Session<G> {
    /// None after an illegal position, until the next one.
    pub(super) course: Option<TrainerState<G>>,
    pub(super) mode: Mode,
    pub(super) pace: Pace,
    pub(super) reporter: Reporter,
    /// The reply that the engine expects to the move it has just made.
    pub(super) expected: Option<Move>,
    pub(super) ponders: bool,
    pub(super) owes_hint: bool,
    /// Whether pondering or analysis has gone as far as it can.
    pub(super) has_thought_enough: bool,
    /// Set by `random`, to make the games differ.
    pub(super) seed: Option<Seed>,
    /// Set by `white` and `black`, which GUIs send in pairs that cancel out.
    claimed_turn: Option<Side>,
    editor: Option<Editor>,
    name: String,
    options: Vec<String>,
}

impl<G: Game> Session<G> {
    /// A session that also declares the caller's `options`, each as the text of `feature option`.
    pub fn new(name: &str, mut options: Vec<String>) -> Self {
        let overhead = DEFAULT_OVERHEAD.as_millis();
        options.push(format!("{OVERHEAD} -spin {overhead} 0 {MAX_OVERHEAD_MILLIS}"));
        Self {
            course: Some(TrainerState::new(G::start())),
            mode: Mode::Waiting,
            pace: Pace::new(),
            reporter: Reporter::new(),
            expected: None,
            ponders: false,
            owes_hint: false,
            has_thought_enough: false,
            seed: None,
            claimed_turn: None,
            editor: None,
            name: name.into(),
            options,
        }
    }

    /// Deals with one line, or says what the caller must do about it.
    pub fn handle<'a>(&mut self, line: &'a str, port: &mut impl Port) -> Option<Action<'a, G>> {
        let line = line.trim();
        let outcome = match (&mut self.editor, Command::parse(line)) {
            (Some(editor), _) if line == Editor::END => {
                let fen = editor.fen(self.reporter.notation);
                self.obey(Command::SetBoard(&fen), port).map(|_| None)
            }
            (Some(editor), command) if command != Ok(Command::Quit) => {
                editor.apply(line).map(|()| None)
            }
            (_, command) => command.and_then(|command| self.obey(command, port)),
        };
        outcome.unwrap_or_else(|refusal| {
            port.send(format_args!("Error ({refusal}): {line}"));
            None
        })
    }

    /// Whether the position is in doubt, so that there is nothing to think about.
    pub(super) fn is_unsettled(&self) -> bool {
        self.editor.is_some() || self.claimed_turn.is_some()
    }

    fn obey<'a>(
        &mut self,
        command: Command<'a>,
        port: &mut impl Port,
    ) -> Result<Option<Action<'a, G>>, Refusal> {
        self.has_thought_enough &= matches!(command, Command::Status | Command::Ping(_));
        if command.ends_turn() {
            self.expected = None;
        }
        match command {
            Command::Protover => self.introduce(port),
            Command::New => {
                self.new_game();
                return Ok(Some(Action::NewGame));
            }
            Command::Variant(notation) => self.reporter.notation = notation,
            Command::SetBoard(fen) => self.set_board(fen, port),
            Command::Edit => self.start_editing(),
            Command::Turn(side) => {
                self.claimed_turn = Some(side);
                self.wait();
            }
            Command::UserMove(text) => {
                self.play(text, port).unwrap_or_else(|error| refuse_move(text, error, port));
            }
            Command::Other(text) => match self.play(text, port) {
                Err(MoveError::Unreadable) => return Err("unknown command"),
                played => played.unwrap_or_else(|error| refuse_move(text, error, port)),
            },
            Command::TakeBack(plies) => self.settled()?.take_back(plies).ok_or(NOT_NOW)?,
            Command::Exclude(text) => self.settled()?.exclude(text).map_err(|_| "no such move")?,
            Command::Include(text) => self.settled()?.include(text).map_err(|_| "no such move")?,

            Command::Force | Command::Result | Command::Exit => self.mode = Mode::Forced,
            Command::PlayOther => self.mode = Mode::Waiting,
            Command::Go => self.mode = self.settled().map(|_| Mode::ToMove)?,
            Command::Analyze => {
                self.settled()?;
                (self.mode, self.reporter.posts) = (Mode::Analysing, true);
            }
            Command::Quit => return Ok(Some(Action::Quit)),

            Command::Level(level) => {
                self.pace.set_level(level, self.course.as_ref().map_or(0, TrainerState::plies));
            }
            Command::MoveTime(time) => self.pace.move_time = Some(time),
            Command::Depth(depth) => self.pace.depth = Some(depth),
            Command::NodeRate(rate) => self.pace.node_rate = rate,
            Command::Time(time) => self.pace.remaining = time,

            Command::Ping(number) => port.send(format_args!("pong {number}")),
            Command::Status if self.mode == Mode::Analysing => self.reporter.send_status(port),
            Command::Draw if self.reporter.centipawns() <= -GLAD_OF_A_DRAW => {
                port.send(format_args!("offer draw"));
            }
            Command::Hint => self.owes_hint = true,
            Command::Book => {
                let position = *self.settled()?.position();
                return Ok(Some(Action::ShowBook(position)));
            }
            Command::MoveNow | Command::Status | Command::Draw | Command::Ignored => {}

            Command::Post(posts) => self.reporter.posts = posts,
            Command::Ponder(ponders) => self.ponders = ponders,
            Command::Random => self.seed = self.seed.xor(Some(fresh_seed())),
            Command::Memory(mebibytes) => return Ok(Some(Action::Memory(mebibytes))),
            Command::Option { name, value } if name.eq_ignore_ascii_case(OVERHEAD) => {
                let millis = value.parse().ok().filter(|&millis| millis <= MAX_OVERHEAD_MILLIS);
                self.pace.overhead = Duration::from_millis(millis.ok_or("value out of range")?);
            }
            Command::Option { name, value } => return Ok(Some(Action::SetOption { name, value })),
        }
        Ok(None)
    }

    fn introduce(&self, port: &mut impl Port) {
        port.send(format_args!("feature myname=\"{}\" {FEATURES}", self.name));
        port.send(format_args!("feature variants=\"normal,{CHESS960}\""));
        for option in &self.options {
            port.send(format_args!("feature option=\"{option}\""));
        }
        port.send(format_args!("feature done=1"));
    }

    fn new_game(&mut self) {
        (self.course, self.claimed_turn, self.seed) =
            (Some(TrainerState::new(G::start())), None, None);
        self.reporter.notation = Notation::Coordinates;
        self.reporter.begin(&G::start());
        self.pace.new_game();
        self.wait();
    }

    /// Leaves the next move to the opponent. Only `exit` and `force` end an analysis.
    fn wait(&mut self) {
        if self.mode != Mode::Analysing {
            self.mode = Mode::Waiting;
        }
    }

    fn set_board(&mut self, fen: &str, port: &mut impl Port) {
        let start = G::parse_position(fen, self.reporter.notation)
            .inspect(|start| self.reporter.begin(start))
            .inspect_err(|error| {
                port.send(format_args!("tellusererror Illegal position: {error}"))
            });
        (self.course, self.claimed_turn, self.editor) =
            (start.ok().map(TrainerState::new), None, None);
        self.pace.new_position();
    }

    fn start_editing(&mut self) {
        let position = self.course.as_ref().map(TrainerState::position);
        let turn = self.claimed_turn.or(position.map(G::side_to_move)).unwrap_or(Side::First);
        self.editor = Some(Editor::new(position.map_or(Diagram::EMPTY, Diagram::of), turn));
    }

    /// The game, with the turn where the GUI last put it.
    fn settled(&mut self) -> Result<&mut TrainerState<G>, Refusal> {
        let course = self.course.as_mut().ok_or("illegal position")?;
        if self.claimed_turn.take() == Some(!course.position().side_to_move()) {
            course.pass().map_err(|_| "the other side is in check")?;
        }
        Ok(course)
    }

    fn play(&mut self, text: &str, port: &mut impl Port) -> Result<(), MoveError> {
        let course = self.settled().map_err(|_| MoveError::Illegal)?;
        match text {
            NULL_MOVE => course.pass()?,
            _ => course.play(course.position().parse_move(text)?),
        }
        let verdict = course.record.verdict();
        self.expected = None;
        match (self.mode, verdict) {
            (Mode::Waiting, None) => self.mode = Mode::ToMove,
            (Mode::Waiting, Some(verdict)) => {
                port.send(format_args!("{}", result_text(verdict, G::SIDES)))
            }
            _ => {}
        }
        Ok(())
    }
}

fn refuse_move(text: &str, error: MoveError, port: &mut impl Port) {
    let reason = match error {
        MoveError::Unreadable => " (not a move)",
        MoveError::Ambiguous => " (ambiguous)",
        _ => "",
    };
    port.send(format_args!("Illegal move{reason}: {text}"));
}
