//! The engine's state, and what each command does to it.

use std::time::Duration;

use broodmate_base::fresh_seed;
use broodmate_core::game::{Game, Move, MoveError, Notation};
use broodmate_core::uci::DEFAULT_OVERHEAD;
use broodmate_core::{Seed, Side};
use broodmate_formats::pgn::Diagram;

use super::command::{Command, Refusal};
use super::edit::Editor;
use super::game_state::GameState;
use super::report::Reporter;
use super::time::TimeSettings;
use super::{CHESS960, Port, result_text};

const FEATURES: &str = "ping=1 setboard=1 playother=1 usermove=1 time=1 draw=1 sigint=0 sigterm=0 \
    reuse=1 analyze=1 colors=0 nps=1 memory=1 exclude=1";
const OVERHEAD: &str = "Move Overhead";
const MAX_OVERHEAD_MILLIS: u64 = 10_000;
const NULL_MOVE: &str = "@@@@";
const NOT_NOW: Refusal = "command not legal now";
/// A draw is accepted when the engine is this many centipawns behind.
const DRAW_ACCEPT_CENTIPAWNS: i32 = 100;

/// What a line asks of the session's caller.
pub enum Action<'a, G> {
    /// Zero the search's memory.
    NewGame,
    /// Give the search this many MiB.
    Memory(u32),
    /// List the book's moves for a position, each line indented, and then a blank line.
    ShowBook(G),
    /// Set an option that is not the session's own, or report that there is none of that name.
    SetOption {
        /// The option's name.
        name: &'a str,
        /// Its new value.
        value: &'a str,
    },
    /// Exit.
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

/// The engine's side of a CECP session. Call [`think`](Self::think) after each line that is
/// handled.
pub struct Session<G> {
    /// None after an illegal position, until the next one.
    pub(super) game: Option<GameState<G>>,
    pub(super) mode: Mode,
    pub(super) time: TimeSettings,
    pub(super) reporter: Reporter,
    /// The reply that the engine expects to the move it has just made.
    pub(super) expected: Option<Move>,
    pub(super) ponders: bool,
    pub(super) hint_pending: bool,
    /// Whether pondering or analysis has gone as far as it can.
    pub(super) idle_search_done: bool,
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
            game: Some(GameState::new(G::start())),
            mode: Mode::Waiting,
            time: TimeSettings::new(),
            reporter: Reporter::new(),
            expected: None,
            ponders: false,
            hint_pending: false,
            idle_search_done: false,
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
                self.execute(Command::SetBoard(&fen), port).map(|_| None)
            }
            (Some(editor), command) if command != Ok(Command::Quit) => {
                editor.apply(line).map(|()| None)
            }
            (_, command) => command.and_then(|command| self.execute(command, port)),
        };
        outcome.unwrap_or_else(|refusal| {
            port.send(format_args!("Error ({refusal}): {line}"));
            None
        })
    }

    /// Whether the GUI is still setting up the position, so that no search may start.
    pub(super) fn is_being_set_up(&self) -> bool {
        self.editor.is_some() || self.claimed_turn.is_some()
    }

    fn execute<'a>(
        &mut self,
        command: Command<'a>,
        port: &mut impl Port,
    ) -> Result<Option<Action<'a, G>>, Refusal> {
        self.idle_search_done &= matches!(command, Command::Status | Command::Ping(_));
        if command.ends_turn() {
            self.expected = None;
        }
        match command {
            Command::Protover => self.send_features(port),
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
            Command::TakeBack(plies) => self.current_game()?.take_back(plies).ok_or(NOT_NOW)?,
            Command::Exclude(text) => {
                self.current_game()?.exclude(text).map_err(|_| "no such move")?
            }
            Command::Include(text) => {
                self.current_game()?.include(text).map_err(|_| "no such move")?
            }

            Command::Force | Command::Result | Command::Exit => self.mode = Mode::Forced,
            Command::PlayOther => self.mode = Mode::Waiting,
            Command::Go => self.mode = self.current_game().map(|_| Mode::ToMove)?,
            Command::Analyze => {
                self.current_game()?;
                (self.mode, self.reporter.posts) = (Mode::Analysing, true);
            }
            Command::Quit => return Ok(Some(Action::Quit)),

            Command::Level(level) => {
                self.time.set_level(level, self.game.as_ref().map_or(0, GameState::plies));
            }
            Command::MoveTime(time) => self.time.move_time = Some(time),
            Command::Depth(depth) => self.time.depth = Some(depth),
            Command::NodeRate(rate) => self.time.node_rate = rate,
            Command::Time(time) => self.time.remaining = time,

            Command::Ping(number) => port.send(format_args!("pong {number}")),
            Command::Status if self.mode == Mode::Analysing => self.reporter.send_status(port),
            Command::Draw if self.reporter.centipawns() <= -DRAW_ACCEPT_CENTIPAWNS => {
                port.send(format_args!("offer draw"));
            }
            Command::Hint => self.hint_pending = true,
            Command::Book => {
                let position = *self.current_game()?.position();
                return Ok(Some(Action::ShowBook(position)));
            }
            Command::MoveNow | Command::Status | Command::Draw | Command::Ignored => {}

            Command::Post(posts) => self.reporter.posts = posts,
            Command::Ponder(ponders) => self.ponders = ponders,
            Command::Random => self.seed = self.seed.xor(Some(fresh_seed())),
            Command::Memory(mebibytes) => return Ok(Some(Action::Memory(mebibytes))),
            Command::Option { name, value } if name.eq_ignore_ascii_case(OVERHEAD) => {
                let millis = value.parse().ok().filter(|&millis| millis <= MAX_OVERHEAD_MILLIS);
                self.time.overhead = Duration::from_millis(millis.ok_or("value out of range")?);
            }
            Command::Option { name, value } => return Ok(Some(Action::SetOption { name, value })),
        }
        Ok(None)
    }

    fn send_features(&self, port: &mut impl Port) {
        port.send(format_args!("feature myname=\"{}\" {FEATURES}", self.name));
        port.send(format_args!("feature variants=\"normal,{CHESS960}\""));
        for option in &self.options {
            port.send(format_args!("feature option=\"{option}\""));
        }
        port.send(format_args!("feature done=1"));
    }

    fn new_game(&mut self) {
        (self.game, self.claimed_turn, self.seed) = (Some(GameState::new(G::start())), None, None);
        self.reporter.notation = Notation::Coordinates;
        self.reporter.begin(&G::start());
        self.time.new_game();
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
        (self.game, self.claimed_turn, self.editor) = (start.ok().map(GameState::new), None, None);
        self.time.new_position();
    }

    fn start_editing(&mut self) {
        let position = self.game.as_ref().map(GameState::position);
        let turn = self.claimed_turn.or(position.map(G::side_to_move)).unwrap_or(Side::First);
        self.editor = Some(Editor::new(position.map_or(Diagram::EMPTY, Diagram::of), turn));
    }

    /// The game, after passing the turn if `white` or `black` asked for that.
    fn current_game(&mut self) -> Result<&mut GameState<G>, Refusal> {
        let game = self.game.as_mut().ok_or("illegal position")?;
        if self.claimed_turn.take() == Some(!game.position().side_to_move()) {
            game.pass().map_err(|_| "the other side is in check")?;
        }
        Ok(game)
    }

    fn play(&mut self, text: &str, port: &mut impl Port) -> Result<(), MoveError> {
        let game = self.current_game().map_err(|_| MoveError::Illegal)?;
        match text {
            NULL_MOVE => game.pass()?,
            _ => game.play(game.position().parse_move(text)?),
        }
        let verdict = game.record.verdict();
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
