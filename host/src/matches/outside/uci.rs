//! Talking to a UCI or UAI engine.

use std::time::Duration;

use broodmate_core::Side;
use broodmate_core::game::{Notation, Verdict};
use broodmate_core::uci::Dialect;

use super::process::{Process, Silence};
use super::{Answer, Dialogue, MAX_OPTIONS, PATIENCE, after_word, first_word};
use crate::Position;
use crate::referee::{Forfeit, Turn};

const CHESS960: &str = "UCI_Chess960";

pub struct Uci {
    process: Process,
    dialect: Dialect,
    options: Vec<String>,
    notation: Notation,
}

impl Uci {
    pub fn greet(mut process: Process, dialect: Dialect) -> Result<Self, String> {
        let (mut options, done) = (Vec::new(), format!("{}ok", dialect.greeting()));
        let greeting = process.ask(dialect.greeting(), PATIENCE, |line| {
            let name = line.strip_prefix("option name ").and_then(|rest| rest.split_once(" type "));
            options.extend(name.map(|(name, _)| format!("{:.200}", name.trim())));
            options.truncate(MAX_OPTIONS);
            after_word(line, &done).map(drop)
        });
        greeting.map_err(|silence| silence.instead_of(&done))?;
        Ok(Self { process, dialect, options, notation: Notation::Coordinates })
    }

    fn position_command(&self, turn: &Turn<'_>) -> String {
        // Games that speak UAI have no rule of repetition, and not all their engines read moves.
        if self.dialect == Dialect::Uai {
            return format!("position fen {}", turn.record.position());
        }
        let mut command = format!("position fen {}", turn.fixture.start);
        for (ply, (position, mv)) in turn.history().enumerate() {
            command += if ply == 0 { " moves " } else { " " };
            command += &position.show_move(mv, self.notation);
        }
        command
    }
}

impl Dialogue for Uci {
    fn options(&self) -> Vec<String> {
        self.options.clone()
    }

    fn set(&mut self, name: &str, value: &str) {
        self.process.send(&format!("setoption name {name} value {value}"));
    }

    fn counts_nodes(&self) -> bool {
        true
    }

    fn new_game(&mut self, start: &Position) -> Result<(), Forfeit> {
        let notation = start.engine_notation();
        if notation != self.notation {
            if !self.options.iter().any(|own| own.eq_ignore_ascii_case(CHESS960)) {
                return Err(Forfeit::Fault("does not play Chess960".into()));
            }
            self.set(CHESS960, &(notation == Notation::Chess960).to_string());
            self.notation = notation;
        }
        let is_ready = |line: &str| after_word(line, "readyok").map(drop);
        let question = format!("{}\nisready", self.dialect.new_game());
        let ready = self.process.ask(&question, PATIENCE, is_ready);
        ready.map(drop).map_err(|silence| Forfeit::Fault(silence.instead_of("readyok")))
    }

    fn ask_move(
        &mut self,
        turn: &Turn<'_>,
        patience: Duration,
    ) -> Result<(Duration, Answer), Silence> {
        let question =
            format!("{}\n{}", self.position_command(turn), go_command(turn, self.dialect));
        self.process.ask(&question, patience, |line| {
            after_word(line, "bestmove").map(|rest| Ok(first_word(rest).into()))
        })
    }

    fn game_over(&mut self, _: Verdict) -> bool {
        true
    }
}

fn go_command(turn: &Turn<'_>, dialect: Dialect) -> String {
    let limits = turn.fixture.control.each_move;
    // Some engines read a time of zero as no limit.
    let millis = |time: Duration| time.as_millis().max(1);
    let clock = |side: Side| turn.clocks.map(|clocks| clocks[side.index()]);
    let (white, black) = (dialect.white(), !dialect.white());
    let increment =
        |side| clock(side).map(|clock| clock.increment.as_millis()).filter(|&gain| gain > 0);
    let moves_to_go = turn.own_clock().and_then(|clock| clock.moves_to_go);
    let arguments = [
        ("wtime", clock(white).map(|clock| millis(clock.remaining))),
        ("btime", clock(black).map(|clock| millis(clock.remaining))),
        ("winc", increment(white)),
        ("binc", increment(black)),
        ("movestogo", moves_to_go.map(|moves| moves.get().into())),
        ("movetime", limits.move_time.map(millis)),
        ("nodes", limits.nodes.map(u128::from)),
        ("depth", limits.depth.map(u128::from)),
    ];
    let given =
        arguments.into_iter().filter_map(|(name, value)| Some(format!(" {name} {}", value?)));
    format!("go{}", given.collect::<String>())
}
