//! Talking to a UCI or UAI engine.

use std::time::Duration;

use broodmate_base::Result;
use broodmate_core::Side;
use broodmate_core::game::{Dialect, Move, Notation};
use broodmate_core::search::Score;
use broodmate_model::{Control, Position};
use broodmate_play::{Forfeit, Turn};

use super::options::{CHESS960, DeclaredOption, OptionKind, Setting};
use super::process::{NoResponse, Process, has_main_score};
use super::{
    EngineSession, InfoCallback, MAX_OPTIONS, MoveText, SearchInfo, abort_if_rejected, after_word,
    first_word, mate_score, no_chess960,
};

pub(crate) struct Uci {
    process: Process,
    dialect: Dialect,
    name: String,
    options: Vec<DeclaredOption>,
    notation: Notation,
    /// The `position` command so far in this game, with the moves in it and where they lead.
    sent: Option<(String, usize, Position)>,
}

impl Uci {
    pub fn handshake(mut process: Process, dialect: Dialect) -> Result<Self, String> {
        let (mut options, done) = (Vec::new(), format!("{}ok", dialect.greeting()));
        let mut name = String::new();
        let greeting = process.ask(dialect.greeting(), process.start_timeout(), |line| {
            if let Some(id) = after_word(line, "id").and_then(|rest| after_word(rest, "name")) {
                name = id.into();
            }
            options.extend(DeclaredOption::from_uci(line));
            options.truncate(MAX_OPTIONS);
            after_word(line, &done).map(drop)
        });
        greeting.map_err(|failure| failure.instead_of(&done))?;
        Ok(Self { process, dialect, name, options, notation: Notation::Coordinates, sent: None })
    }

    fn plays_chess960(&self) -> bool {
        self.options.iter().any(|option| option.is(CHESS960))
    }

    fn position_command(&mut self, turn: &Turn<'_>) -> String {
        // Games that speak UAI have no rule of repetition, and not all their engines read moves.
        if self.dialect == Dialect::Uai {
            return format!("position fen {}", turn.record.position());
        }
        let start = &turn.setup.start;
        let (command, plies, position) =
            self.sent.get_or_insert_with(|| (format!("position fen {start}"), 0, start.clone()));
        let unsent: &[Move] = &turn.moves[*plies..];
        for &mv in unsent {
            *command += if *plies == 0 { " moves " } else { " " };
            *command += &position.show_move(mv, self.notation);
            (*plies, *position) = (*plies + 1, position.play(mv));
        }
        command.clone()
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
        self.sent = None;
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
        let ready = self.process.ask(&commands, self.process.start_timeout(), is_ready);
        ready.map(drop).map_err(|failure| Forfeit::Fault(failure.instead_of("readyok")))
    }

    fn ask_move(
        &mut self,
        turn: &Turn<'_>,
        timeout: Duration,
        mut on_info: InfoCallback<'_>,
    ) -> Result<(Duration, MoveText), NoResponse> {
        let (position, go) = (self.position_command(turn), go_command(turn, self.dialect));
        self.process.pass_all_info(on_info.as_ref().is_some_and(|listener| listener.wants_all));
        // All that comes before `readyok`, such as a second `bestmove`, is left from the last move.
        let mut is_ready = false;
        self.process.ask(&format!("isready\n{position}\n{go}"), timeout, |line| {
            is_ready |= after_word(line, "readyok").is_some();
            is_ready.then_some(())?;
            let best = after_word(line, "bestmove").map(|rest| Ok(first_word(rest).into()));
            best.or_else(|| abort_if_rejected(&mut on_info, || parse_info(line)))
        })
    }
}

/// Reads an `info` line. A depth counts only beside a score, as some engines announce the next.
fn parse_info(line: &str) -> Option<SearchInfo> {
    let is_main = has_main_score(line);
    let words = after_word(line, "info")?.split_whitespace().take_while(|&word| word != "string");
    let words: Vec<&str> = words.collect();
    let after = |key| words.iter().position(|&word| word == key).map(|index| &words[index + 1..]);
    let number = |key| after(key)?.first()?.parse().ok();
    let (score, nodes) = (after("score").and_then(|rest| rest.get(..2)), number("nodes"));
    let [score_text, line] = [score, after("pv")].map(|words| words.unwrap_or_default().join(" "));
    (score.is_some() || nodes.is_some()).then(|| SearchInfo {
        depth: score.and(number("depth")),
        nodes,
        score: score.filter(|_| is_main).and_then(|words| {
            match (words[0], words[1].parse().ok()?) {
                ("mate", moves) => Some(mate_score(moves)),
                (_, centipawns) => Some(Score::of_position(centipawns)),
            }
        }),
        pv: line.split(' ').map(String::from).collect(),
        result: format!(" {score_text} {} {line}", nodes.unwrap_or(0)),
        refuses_depth: false,
    })
}

fn go_command(turn: &Turn<'_>, dialect: Dialect) -> String {
    let limits = turn.control().each_move;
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
