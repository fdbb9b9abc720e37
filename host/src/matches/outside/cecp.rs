//! Talking to a CECP engine, of either version.
//!
//! The engine is put in force mode and told to `go` for every move, so it never has to know its
//! colour, on which old engines disagree.

use std::iter::once;
use std::time::Duration;

use broodmate_core::Side;
use broodmate_core::chess::Chess;
use broodmate_core::game::{Game, Move, Notation, Verdict};

use super::features::Features;
use super::process::{Process, Silence};
use super::{Answer, Dialogue, PATIENCE, UNTIMED_PATIENCE, after_word, first_word};
use crate::Position;
use crate::cecp::{CHESS960, edit, move_text, result_text};
use crate::files::pgn::GameResult;
use crate::referee::{Forfeit, Turn};

/// The commands that stand for UCI's options: the option, the feature, and the command.
const STANDARD_OPTIONS: [(&str, &str, &str); 2] =
    [("Hash", "memory", "memory"), ("Threads", "smp", "cores")];
/// An engine that asks to be told its memory may have none until it is.
const DEFAULT_MEBIBYTES: u32 = 16;
/// Without `ping`, how long an engine is given to have its say.
const SETTLING: Duration = Duration::from_millis(100);

pub struct Cecp {
    process: Process,
    features: Features,
    notation: Notation,
    pings: u64,
    /// Found out when it first matters.
    knows_sd: Option<bool>,
    /// The plies of this game that the engine has seen; none before it is given its limits.
    known_plies: Option<usize>,
}

impl Cecp {
    pub fn greet(mut process: Process) -> Result<Self, String> {
        let features =
            Features::negotiate(&mut process).map_err(|silence| silence.instead_of("done=1"))?;
        if features.has("memory") {
            process.send(&format!("memory {DEFAULT_MEBIBYTES}"));
        }
        Ok(Self {
            process,
            features,
            notation: Notation::Coordinates,
            pings: 0,
            knows_sd: None,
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

    /// Sends `commands`, and shows `hear` whatever the engine says until it has dealt with them.
    fn tell(&mut self, commands: &str, mut hear: impl FnMut(&str)) -> Result<(), Silence> {
        self.pings += 1;
        let (has_ping, number) = (self.features.has("ping"), self.pings.to_string());
        let (question, patience) = if has_ping {
            (&*format!("{commands}\nping {number}"), PATIENCE)
        } else {
            (commands, SETTLING)
        };
        let pong = self.process.ask(question, patience, |line| {
            hear(line);
            (after_word(line, "pong")? == number).then_some(())
        });
        match pong {
            Err(Silence::TimedOut(_)) if !has_ping => Ok(()),
            _ => pong.map(drop),
        }
    }

    /// The command that limits the depth: `sd`, unless the engine turns out not to know it.
    fn depth_command(&mut self, depth: u8) -> Result<String, Silence> {
        if self.knows_sd.is_none() {
            let mut knows = true;
            self.tell(&format!("sd {depth}"), |line| knows &= !is_complaint(line))?;
            self.knows_sd = Some(knows);
        }
        Ok(format!("{}{depth}", if self.knows_sd == Some(true) { "sd " } else { "depth\n" }))
    }

    /// The commands that give the time. Whole seconds are all that `level` and `st` can be relied
    /// on to carry, so `time` gives the rest.
    fn time_commands(&self, turn: &Turn<'_>) -> Vec<String> {
        let (control, is_first) = (turn.fixture.control, self.known_plies.is_none());
        let us = turn.record.position().side_to_move();
        let (mut commands, mut times) = (Vec::new(), None);
        match (control.clock.zip(turn.clocks), control.each_move.move_time) {
            (Some((level, clocks)), _) => {
                let own = clocks[us.index()];
                if is_first || level.moves.is_some() && own.moves_to_go == level.moves {
                    // Most engines count from the start, but our periods begin after the opening.
                    let made = turn.moves.len() / 2;
                    let moves = own.moves_to_go.map_or(0, |to_go| made + to_go.get() as usize);
                    commands.push(level_command(moves, own.remaining, own.increment));
                }
                times = Some([own.remaining, clocks[(!us).index()].remaining]);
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
                None => format!("st {}", UNTIMED_PATIENCE.as_secs()),
            }),
        }
        if let Some(times) = times.filter(|_| !self.features.lacks("time")) {
            let [own, other] = times.map(|time| (time.as_millis() / 10).max(1));
            commands.push(format!("time {own}\notim {other}"));
        }
        commands
    }
}

impl Dialogue for Cecp {
    fn options(&self) -> Vec<String> {
        let standard = STANDARD_OPTIONS.iter().filter(|(_, feature, _)| self.features.has(feature));
        standard.map(|&(name, ..)| name.into()).chain(self.features.options.clone()).collect()
    }

    fn set(&mut self, name: &str, value: &str) {
        let standard = (STANDARD_OPTIONS.iter())
            .find(|(own, feature, _)| *own == name && self.features.has(feature));
        self.process.send(&match (standard, value) {
            (Some((.., command)), _) => format!("{command} {value}"),
            (None, "false") => format!("option {name}=0"),
            (None, "true") => format!("option {name}=1"),
            (None, _) => format!("option {name}={value}"),
        });
    }

    fn counts_nodes(&self) -> bool {
        self.features.has("nps")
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
        self.tell(&commands.join("\n"), |_| {})
            .map_err(|silence| Forfeit::Fault(silence.instead_of("pong")))
    }

    fn ask_move(
        &mut self,
        turn: &Turn<'_>,
        patience: Duration,
    ) -> Result<(Duration, Answer), Silence> {
        let unseen = turn.history().skip(self.known_plies.unwrap_or(0));
        let moves: Vec<_> =
            unseen.map(|(position, mv)| self.move_command(&chess(&position), mv)).collect();
        let mut limits = self.time_commands(turn);
        if let Some(depth) = turn.fixture.control.each_move.depth {
            limits.push(self.depth_command(depth)?);
        }
        let question = [&["force".into()], &*moves, &limits, &["go".into()]];
        self.known_plies = Some(turn.moves.len() + 1);
        let us = turn.record.position().side_to_move();
        self.process.ask(&question.concat().join("\n"), patience, |line| answer(line, us, &moves))
    }

    fn game_over(&mut self, verdict: Verdict) -> bool {
        self.process.send(&format!("result {}\nforce", result_text(verdict, Chess::SIDES)));
        !self.features.lacks("reuse")
    }
}

fn chess(position: &Position) -> Chess {
    position.downcast().expect("a CECP engine is seated only at chess")
}

fn level_command(moves: usize, time: Duration, increment: Duration) -> String {
    let seconds = time.as_millis().div_ceil(1000).max(1);
    format!("level {moves} {}:{:02} {}", seconds / 60, seconds % 60, increment.as_secs_f64())
}

fn is_complaint(line: &str) -> bool {
    ["Illegal move", "illegal move", "Error"].iter().any(|start| line.starts_with(start))
}

/// What a line says of the move that `us` owes after being `sent` some. The referee only asks while
/// the game is on, so a result is either a resignation or false.
fn answer(line: &str, us: Side, sent: &[String]) -> Option<Answer> {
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
        _ if is_complaint(line) => {
            let is_named =
                |command: &String| command.rsplit(' ').next().is_some_and(|mv| line.ends_with(mv));
            sent.iter().any(is_named).then(|| fault("refused a legal move"))?
        }
        _ => None,
    }
}
