//! Talking to a CECP engine, of either version.
//!
//! The engine is put in force mode and told to `go` for every move, so it never has to know its
//! colour, on which old engines disagree.

use std::iter::once;
use std::time::Duration;

use broodmate_base::{Error, Result};
use broodmate_core::game::chess::Chess;
use broodmate_core::game::{Game, Move, Notation, Verdict};
use broodmate_core::search::Score;
use broodmate_core::{Side, Square};
use broodmate_formats::pgn::{Diagram, GameResult};
use broodmate_model::{Control, Position};
use broodmate_play::{Forfeit, Turn};

use super::features::Features;
use super::options::{DeclaredOption, OptionKind, Setting};
use super::process::{NoResponse, Process};
use super::{
    EngineSession, InfoCallback, MoveText, SearchInfo, UNTIMED_MOVE_TIMEOUT, abort_if_rejected,
    after_word, first_word, mate_score, no_chess960,
};
use crate::cecp::{CHESS960, edit, move_text, result_text};

/// What may come before a depth: the protocol's command, that of GNU Chess 6 and Phalanx, and that
/// of GNU Chess 4.
pub(crate) const DEPTH_COMMANDS: [&str; 3] = ["sd ", "depth ", "depth\n"];
/// The commands that stand for UCI's options: the option, the feature, and the command.
const STANDARD_OPTIONS: [(&str, &str, &str); 2] =
    [("Hash", "memory", "memory"), ("Threads", "smp", "cores")];
/// An engine with the `memory` feature may have no hash table until it gets this command.
const DEFAULT_MEBIBYTES: u32 = 16;
/// A mate in N moves is reported as this plus N.
const MATE: i32 = 100_000;
/// Without `ping`, how long to wait for an engine to process commands.
const SETTLE_TIME: Duration = Duration::from_millis(100);

pub(crate) struct Cecp {
    process: Process,
    features: Features,
    notation: Notation,
    pings: u64,
    depth_command: &'static str,
    /// The plies of this game that the engine has seen; none before it is given its limits.
    known_plies: Option<usize>,
}

impl Cecp {
    pub fn handshake(mut process: Process, depth_command: &'static str) -> Result<Self, String> {
        let features =
            Features::negotiate(&mut process).map_err(|failure| failure.instead_of("done=1"))?;
        if features.has("memory") {
            process.send(&format!("memory {DEFAULT_MEBIBYTES}"));
        }
        Ok(Self {
            process,
            features,
            notation: Notation::Coordinates,
            pings: 0,
            depth_command,
            known_plies: None,
        })
    }

    fn set_up(&self, start: &Chess) -> Option<String> {
        if self.notation != Notation::Chess960 && start.to_string() == Chess::start().to_string() {
            None
        } else if self.features.has("setboard") {
            Some(format!("setboard {start}"))
        } else if start.side_to_move() == Side::First {
            Some(edit::commands(start))
        } else {
            // `edit` leaves the turn alone, so a move has to give it away first.
            let any = Chess::start().parse_move("a2a3").ok()?;
            Some(self.move_command(&Chess::start(), any) + "\n" + &edit::commands(start))
        }
    }

    fn move_command(&self, position: &Chess, mv: Move) -> String {
        let notation = if self.features.has("san") { Notation::Standard } else { self.notation };
        let prefix = if self.features.has("usermove") { "usermove " } else { "" };
        format!("{prefix}{}", move_text(position, mv, notation))
    }

    /// Sends `commands`, and waits until the engine has dealt with them.
    fn send_and_sync(&mut self, commands: &str) -> Result<(), NoResponse> {
        self.pings += 1;
        let (has_ping, number) = (self.features.has("ping"), self.pings.to_string());
        let (request, timeout) = if has_ping {
            (&*format!("{commands}\nping {number}"), self.process.start_timeout())
        } else {
            (commands, SETTLE_TIME)
        };
        let pong = self
            .process
            .ask(request, timeout, |line| (after_word(line, "pong")? == number).then_some(()));
        match pong {
            Err(NoResponse::TimedOut(_)) if !has_ping => Ok(()),
            _ => pong.map(drop),
        }
    }

    /// Refuses a limit that [`Self::time_commands`] cannot send.
    fn check_limits(&self, control: &Control) -> Result<()> {
        let (clock, time, nodes) =
            (control.clock, control.each_move.move_time, control.each_move.nodes);
        let times = clock.into_iter().flat_map(|clock| [clock.time, clock.increment]).chain(time);
        let (cause, help) = if nodes.is_some() && !self.features.has("nps") {
            (
                "the engine cannot be held to a number of nodes",
                "give --tc, --movetime or --depth instead",
            )
        } else if [clock.is_some(), time.is_some(), nodes.is_some()]
            .iter()
            .filter(|&&is| is)
            .count()
            > 1
        {
            (
                "CECP carries only one of --tc, --movetime and --nodes",
                "give one, or use the engine over UCI",
            )
        } else if self.features.lacks("time") && { times }.any(|time| time.subsec_nanos() > 0) {
            (
                "the engine can be told only whole seconds",
                "give --tc or --movetime in whole seconds",
            )
        } else {
            return Ok(());
        };
        Err(Error::new(cause).help(help))
    }

    fn check_start(&self, start: &Position) -> Result<()> {
        let is_chess960 = start.engine_notation() == Notation::Chess960;
        if is_chess960 && !self.features.plays(CHESS960) {
            Err(no_chess960(start))
        } else if !self.features.has("setboard") && (is_chess960 || !edit_preserves(&chess(start)))
        {
            let cause = "the engine lacks `setboard`, and `edit` cannot give it the castling or en passant rights of";
            Err(Error::new(format!("{cause} {start}"))
                .help("leave this position out, or give the openings as moves in PGN"))
        } else {
            Ok(())
        }
    }

    /// The commands that give the time. Whole seconds are all that `level` and `st` can be relied
    /// on to carry, so `time` gives the rest.
    fn time_commands(&self, turn: &Turn<'_>) -> Vec<String> {
        let (control, is_first) = (turn.control(), self.known_plies.is_none());
        let us = turn.record.position().side_to_move();
        let (mut commands, mut times) = (Vec::new(), None);
        match (control.clock.zip(turn.clocks), control.each_move.move_time) {
            (Some((level, clocks)), _) => {
                let ours = clocks[us.index()];
                if is_first || level.moves.is_some() && ours.moves_to_go == level.moves {
                    // Most engines count from the start, but our periods begin after the opening.
                    let made = turn.moves.len() / 2;
                    let moves = ours.moves_to_go.map_or(0, |to_go| made + to_go.get() as usize);
                    commands.push(level_command(moves, ours.remaining, ours.increment));
                }
                times = Some([ours.remaining, clocks[(!us).index()].remaining]);
            }
            // Some engines add a period's time after `time` has set it, unless `level` comes again.
            (None, Some(time)) if time.subsec_nanos() > 0 || time.is_zero() => {
                commands.push(level_command(1, time, Duration::ZERO));
                times = Some([time; 2]);
            }
            _ if !is_first => {}
            (None, Some(time)) => commands.push(format!("st {}", time.as_secs())),
            (None, None) => commands.push(match control.each_move.nodes {
                Some(nodes) => format!("st 1\nnps {nodes}"),
                None => format!("st {}", UNTIMED_MOVE_TIMEOUT.as_secs()),
            }),
        }
        if let Some(times) = times.filter(|_| !self.features.lacks("time")) {
            let [ours, other] = times.map(|time| (time.as_millis() / 10).max(1));
            commands.push(format!("time {ours}\notim {other}"));
        }
        commands
    }
}

impl EngineSession for Cecp {
    fn name(&self) -> &str {
        self.features.name()
    }

    fn options(&self) -> Vec<DeclaredOption> {
        let standard = STANDARD_OPTIONS.iter().filter(|(_, feature, _)| self.features.has(feature));
        let kind = OptionKind::spin(Some(1), Some(i32::MAX.into()));
        let standard =
            standard.map(|&(name, ..)| DeclaredOption { name: name.into(), kind: kind.clone() });
        standard.chain(self.features.options.clone()).collect()
    }

    fn set(&mut self, Setting { option: DeclaredOption { name, kind }, value }: &Setting) {
        let standard = (STANDARD_OPTIONS.iter())
            .find(|(option, feature, _)| option == name && self.features.has(feature));
        self.process.send(&match (standard, kind) {
            (Some((.., command)), _) => format!("{command} {value}"),
            (None, OptionKind::Check) => format!("option {name}={}", u8::from(value == "true")),
            (None, OptionKind::Button) => format!("option {name}"),
            (None, _) => format!("option {name}={value}"),
        });
    }

    fn check(&self, control: &Control, starts: &[Position]) -> Result<()> {
        self.check_limits(control)?;
        starts.iter().try_for_each(|start| self.check_start(start))
    }

    fn new_game(&mut self, start: &Position) -> Result<(), Forfeit> {
        (self.notation, self.known_plies) = (start.engine_notation(), None);
        self.process.send("new");
        if self.notation == Notation::Chess960 {
            if !self.features.plays(CHESS960) {
                return Err(Forfeit::Fault("does not play Chess960".into()));
            }
            self.process.send(&format!("variant {CHESS960}"));
        }
        // To some old engines `easy` is a toggle, and `hard` never is.
        let commands: Vec<_> =
            once("force\nhard\neasy".into()).chain(self.set_up(&chess(start))).collect();
        self.send_and_sync(&commands.join("\n"))
            .map_err(|failure| Forfeit::Fault(failure.instead_of("pong")))
    }

    fn ask_move(
        &mut self,
        turn: &Turn<'_>,
        timeout: Duration,
        mut on_info: InfoCallback<'_>,
    ) -> Result<(Duration, MoveText), NoResponse> {
        let unseen = turn.history().skip(self.known_plies.unwrap_or(0));
        let moves: Vec<_> =
            unseen.map(|(position, mv)| self.move_command(&chess(&position), mv)).collect();
        let mut limits = self.time_commands(turn);
        if let Some(depth) = turn.control().each_move.depth {
            limits.push(format!("{}{depth}", self.depth_command));
        }
        let is_first = on_info.is_some() && self.known_plies.is_none();
        let request = [
            &[if is_first { "post\nforce" } else { "force" }.into()],
            &*moves,
            &limits,
            &["go".into()],
        ];
        self.known_plies = Some(turn.moves.len() + 1);
        let us = turn.record.position().side_to_move();
        // A spare line from the last move is not the next move.
        self.process.discard_lines();
        self.process.ask(&request.concat().join("\n"), timeout, |line| {
            parse_move_line(line, us, &moves)
                .or_else(|| abort_if_rejected(&mut on_info, || parse_info(line)))
        })
    }

    fn game_over(&mut self, verdict: Verdict) {
        self.process.send(&format!("result {}\nforce", result_text(verdict, Chess::SIDES)));
    }

    fn is_reusable(&self) -> bool {
        !self.features.lacks("reuse")
    }
}

fn chess(position: &Position) -> Chess {
    position.downcast().expect("a CECP engine plays only chess")
}

fn level_command(moves: usize, time: Duration, increment: Duration) -> String {
    let seconds = time.as_millis().div_ceil(1000).max(1);
    format!("level {moves} {}:{:02} {}", seconds / 60, seconds % 60, increment.as_secs_f64())
}

/// Whether `edit` can set up `position` exactly. It grants castling to every king and rook at home,
/// and never a capture en passant.
fn edit_preserves(position: &Chess) -> bool {
    let diagram = Diagram::of(position);
    let holds =
        |name, piece| Square::parse(name).is_some_and(|square| diagram[square] == Some(piece));
    let rights = [("K", "e1", "h1"), ("Q", "e1", "a1"), ("k", "e8", "h8"), ("q", "e8", "a8")];
    let granted = rights.into_iter().filter(|&(_, king, rook)| {
        let [king_letter, rook_letter] = if king == "e1" { ['K', 'R'] } else { ['k', 'r'] };
        holds(king, king_letter) && holds(rook, rook_letter)
    });
    let castling: String = granted.map(|(letter, ..)| letter).collect();
    position.to_string().split(' ').skip(2).take(2).eq([&*format!("{castling:-<1}"), "-"])
}

fn is_error_line(line: &str) -> bool {
    let starts = ["Illegal move", "illegal move", "Invalid move", "Error"];
    starts.iter().any(|start| line.starts_with(start))
}

/// Parses thinking output, `DEPTH SCORE TIME NODES ...`, or an error about a depth command.
fn parse_info(line: &str) -> Option<SearchInfo> {
    let words: Vec<&str> = line.split_whitespace().collect();
    if is_error_line(line) {
        let refuses_depth = DEPTH_COMMANDS.iter().any(|command| words.contains(&command.trim()));
        return refuses_depth.then(|| SearchInfo { refuses_depth, ..SearchInfo::default() });
    }
    let [depth, score, time, nodes, ref pv @ ..] = words[..] else { return None };
    let score: i32 = time.parse::<i64>().and(score.parse()).ok()?;
    let mate_moves = score.saturating_abs() - MATE;
    let depth = depth.trim_end_matches(['.', '&']).parse().ok()?;
    Some(SearchInfo {
        depth: Some(depth),
        nodes: Some(nodes.parse().ok()?),
        score: Some(match mate_moves {
            0.. => mate_score(mate_moves.max(1) * score.signum()),
            _ => Score::of_position(score),
        }),
        pv: pv.iter().filter(|word| !word.ends_with('.')).map(|&word| word.into()).collect(),
        ..SearchInfo::default()
    })
}

/// Parses a line as the move of `us`, a resignation, or a rejection of one of the moves `sent`. The
/// referee asks only while the game is on, so a result is either a resignation or a false claim.
fn parse_move_line(line: &str, us: Side, sent: &[String]) -> Option<MoveText> {
    let fault = |what| Some(Err(Forfeit::Fault(format!("{what}: `{line:.60}`"))));
    let words: Vec<&str> = line.split_whitespace().collect();
    match (&*words, GameResult::parse(first_word(line))) {
        (["move", text, ..], _) => Some(Ok((*text).into())),
        ([number, "...", text], _) if number.trim_end_matches('.').parse::<u32>().is_ok() => {
            Some(Ok((*text).into()))
        }
        (["resign"] | ["White" | "Black" | "computer", "resigns", ..], _) => {
            Some(Err(Forfeit::Resigned))
        }
        (_, Some(result)) if result == GameResult::Win(!us) => Some(Err(Forfeit::Resigned)),
        (_, Some(GameResult::Win(_) | GameResult::Draw)) => fault("made a false claim"),
        // Old engines say this of commands that they do not know, too.
        _ if is_error_line(line) => {
            let is_named =
                |command: &String| command.rsplit(' ').next().is_some_and(|mv| line.ends_with(mv));
            sent.iter().any(is_named).then(|| fault("refused a legal move"))?
        }
        _ => None,
    }
}
