//! Talking to a UCI or UAI engine.

use std::time::Duration;

use broodmate_base::Result;
use broodmate_core::Side;
use broodmate_core::game::{Dialect, Notation};
use broodmate_model::{Control, Position};
use broodmate_play::{Forfeit, Turn};

use super::options::{CHESS960, DeclaredOption, OptionKind, Setting};
use super::process::{NoResponse, Process};
use super::{
    EngineSession, InfoCallback, MAX_OPTIONS, MoveText, RESPONSE_TIMEOUT, SearchInfo,
    abort_if_rejected, after_word, first_word, no_chess960,
};

pub(crate) struct Uci {
    process: Process,
    dialect: Dialect,
    name: String,
    options: Vec<DeclaredOption>,
    notation: Notation,
}

impl Uci {
    pub fn handshake(mut process: Process, dialect: Dialect) -> Result<Self, String> {
        let (mut options, done) = (Vec::new(), format!("{}ok", dialect.greeting()));
        let mut name = String::new();
        let greeting = process.ask(dialect.greeting(), RESPONSE_TIMEOUT, |line| {
            if let Some(id) = after_word(line, "id").and_then(|rest| after_word(rest, "name")) {
                name = id.into();
            }
            options.extend(DeclaredOption::from_uci(line));
            options.truncate(MAX_OPTIONS);
            after_word(line, &done).map(drop)
        });
        greeting.map_err(|failure| failure.instead_of(&done))?;
        Ok(Self { process, dialect, name, options, notation: Notation::Coordinates })
    }

    fn plays_chess960(&self) -> bool {
        self.options.iter().any(|option| option.is(CHESS960))
    }

    fn position_command(&self, turn: &Turn<'_>) -> String {
        // Games that speak UAI have no rule of repetition, and not all their engines read moves.
        if self.dialect == Dialect::Uai {
            return format!("position fen {}", turn.record.position());
        }
        let mut command = format!("position fen {}", turn.setup.start);
        for (ply, (position, mv)) in turn.history().enumerate() {
            command += if ply == 0 { " moves " } else { " " };
            command += &position.show_move(mv, self.notation);
        }
        command
    }
}

impl EngineSession for Uci {
    fn name(&self) -> &str {
        &self.name
    }

    fn options(&self) -> Vec<DeclaredOption> {
        self.options.clone()
    }

    fn set(&mut self, Setting { option: DeclaredOption { name, kind }, value }: &Setting) {
        self.process.send(&match kind {
            OptionKind::Button => format!("setoption name {name}"),
            _ => format!("setoption name {name} value {value}"),
        });
    }

    fn check(&self, _: &Control, starts: &[Position]) -> Result<()> {
        match starts.iter().find(|start| start.engine_notation() == Notation::Chess960) {
            Some(start) if !self.plays_chess960() => Err(no_chess960(start)),
            _ => Ok(()),
        }
    }

    fn new_game(&mut self, start: &Position) -> Result<(), Forfeit> {
        let notation = start.engine_notation();
        if notation != self.notation {
            if !self.plays_chess960() {
                return Err(Forfeit::Fault("does not play Chess960".into()));
            }
            let is_on = notation == Notation::Chess960;
            self.process.send(&format!("setoption name {CHESS960} value {is_on}"));
            self.notation = notation;
        }
        let is_ready = |line: &str| after_word(line, "readyok").map(drop);
        let commands = format!("{}\nisready", self.dialect.new_game());
        let ready = self.process.ask(&commands, RESPONSE_TIMEOUT, is_ready);
        ready.map(drop).map_err(|failure| Forfeit::Fault(failure.instead_of("readyok")))
    }

    fn ask_move(
        &mut self,
        turn: &Turn<'_>,
        timeout: Duration,
        mut on_info: InfoCallback<'_>,
    ) -> Result<(Duration, MoveText), NoResponse> {
        let commands =
            format!("{}\n{}", self.position_command(turn), go_command(turn, self.dialect));
        self.process.ask(&commands, timeout, |line| {
            let best = after_word(line, "bestmove").map(|rest| Ok(first_word(rest).into()));
            best.or_else(|| abort_if_rejected(&mut on_info, || parse_info(line)))
        })
    }
}

/// Reads an `info` line. A depth counts only beside a score, as some engines announce the next.
fn parse_info(line: &str) -> Option<SearchInfo> {
    let words = after_word(line, "info")?.split_whitespace().take_while(|&word| word != "string");
    let words: Vec<&str> = words.collect();
    let after = |key| words.iter().position(|&word| word == key).map(|index| &words[index + 1..]);
    let number = |key| after(key)?.first()?.parse().ok();
    let (score, nodes) = (after("score").and_then(|rest| rest.get(..2)), number("nodes"));
    let [score_text, line] = [score, after("pv")].map(|words| words.unwrap_or_default().join(" "));
    (score.is_some() || nodes.is_some()).then(|| SearchInfo {
        depth: score.and(number("depth")),
        nodes,
        result: format!(" {score_text} {} {line}", nodes.unwrap_or(0)),
        refuses_depth: false,
    })
}

fn go_command(turn: &Turn<'_>, dialect: Dialect) -> String {
    let limits = turn.setup.control.each_move;
    // Some engines read a time of zero as no limit.
    let millis = |time: Duration| time.as_millis().max(1);
    let clock = |side: Side| turn.clocks.map(|clocks| clocks[side.index()]);
    let (white, black) = (dialect.white(), !dialect.white());
    let increment =
        |side| clock(side).map(|clock| clock.increment.as_millis()).filter(|&gain| gain > 0);
    let moves_to_go = turn.mover_clock().and_then(|clock| clock.moves_to_go);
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
