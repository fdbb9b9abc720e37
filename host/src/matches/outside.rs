//! An outside UCI engine as a contestant.

use std::time::{Duration, Instant};

use broodmate_core::game::{Game, Notation};

use super::process::{Process, Silence};
use crate::referee::{Contestant, Forfeit, Reply, Turn};
use crate::{Error, Result, Stop};

/// How long an engine may take to start or to get ready.
const PATIENCE: Duration = Duration::from_secs(10);
/// How long it may think when no clock limits it.
const UNTIMED_PATIENCE: Duration = Duration::from_secs(600);
/// How long a late move is waited for, before the engine is taken to have hung and is ended.
const GRACE: Duration = Duration::from_secs(1);

/// A UCI option to set on every outside engine that has it.
#[derive(Clone, Debug)]
pub struct EngineOption {
    pub name: String,
    pub value: String,
}

/// An engine that is started when first needed, and again after it has misbehaved.
pub struct Outside<'a> {
    command: &'a [String],
    options: &'a [EngineOption],
    stop: &'a Stop,
    process: Option<Process>,
    /// The options it declared, in its own spelling.
    declared: Vec<String>,
    notation: Notation,
}

impl<'a> Outside<'a> {
    pub fn new(command: &'a [String], options: &'a [EngineOption], stop: &'a Stop) -> Self {
        Self {
            command,
            options,
            stop,
            process: None,
            declared: Vec::new(),
            notation: Notation::Coordinates,
        }
    }

    /// Tries the engine out, and returns the names of its options.
    pub fn audition(mut self) -> Result<Vec<String>> {
        let (Err(Forfeit::Fault(fault)), place) = (self.launch(), shell_words::join(self.command))
        else {
            return Ok(self.declared);
        };
        Err(Error::new(format!("the engine {fault}")).at(place).mend(
            "check that the program is installed, on the PATH or named by its path, and speaks UCI",
        ))
    }

    fn launch(&mut self) -> Result<(), Forfeit> {
        let process = Process::start(self.command);
        self.process =
            Some(process.map_err(|error| Forfeit::Fault(format!("did not start: {error}")))?);
        self.notation = Notation::Coordinates;
        let mut declared = Vec::new();
        self.ask("uci", "uciok", PATIENCE, |line| {
            let name = line.strip_prefix("option name ").and_then(|rest| rest.split_once(" type "));
            declared.extend(name.map(|(name, _)| name.trim().to_owned()));
        })?;
        self.declared = declared;

        // A fair match gives each side one core and no book, unless the user says otherwise.
        self.set("Threads", "1");
        self.set("OwnBook", "false");
        for option in self.options {
            self.set(&option.name, &option.value);
        }
        Ok(())
    }

    /// Sets an option if the engine has it, and says whether it has.
    fn set(&mut self, name: &str, value: &str) -> bool {
        let name = self.declared.iter().find(|own| own.eq_ignore_ascii_case(name));
        let both = name.zip(self.process.as_mut());
        both.map(|(name, process)| process.send(&format!("setoption name {name} value {value}")))
            .is_some()
    }

    /// Sends `question`, and waits for a line that starts with the word `answer`. Returns how long
    /// that took and the rest of the line. An engine that does not answer is ended.
    fn ask(
        &mut self,
        question: &str,
        answer: &str,
        patience: Duration,
        mut other_line: impl FnMut(&str),
    ) -> Result<(Duration, String), Forfeit> {
        let mut process =
            self.process.take().ok_or_else(|| Forfeit::Fault("is not running".into()))?;
        let asked = Instant::now();
        process.send(question);
        loop {
            let (arrived, line) =
                process.receive(asked + patience, self.stop).map_err(|silence| {
                    Forfeit::Fault(match silence {
                        Silence::Exited => format!("exited before sending `{answer}`"),
                        Silence::TimedOut => format!("sent no `{answer}` within {patience:.1?}"),
                    })
                })?;
            if line.split_whitespace().next() == Some(answer) {
                self.process = Some(process);
                return Ok((arrived.saturating_duration_since(asked), line[answer.len()..].into()));
            }
            other_line(&line);
        }
    }

    fn position_command<G: Game>(&self, turn: &Turn<'_, G>) -> String {
        let mut position = turn.fixture.start;
        let mut command = format!("position fen {position}");
        for (ply, &mv) in turn.moves.iter().enumerate() {
            command += if ply == 0 { " moves " } else { " " };
            command += &position.show_move(mv, self.notation).to_string();
            position = position.play(mv);
        }
        command
    }
}

fn go_command<G: Game>(turn: &Turn<'_, G>) -> String {
    let (limits, us) = (turn.fixture.control.each_move, turn.record.position().side_to_move());
    // Some engines read a time of zero as no limit.
    let millis = |time: Duration| time.as_millis().max(1);
    let clock = |side: usize| turn.clocks.map(|clocks| clocks[side]);
    let increment =
        |side| clock(side).map(|clock| clock.increment.as_millis()).filter(|&gain| gain > 0);
    let arguments = [
        ("wtime", clock(0).map(|clock| millis(clock.remaining))),
        ("btime", clock(1).map(|clock| millis(clock.remaining))),
        ("winc", increment(0)),
        ("binc", increment(1)),
        (
            "movestogo",
            clock(us.index()).and_then(|clock| clock.moves_to_go).map(|moves| moves.get().into()),
        ),
        ("movetime", limits.move_time.map(millis)),
        ("nodes", limits.nodes.map(u128::from)),
        ("depth", limits.depth.map(u128::from)),
    ];
    let given =
        arguments.into_iter().filter_map(|(name, value)| Some(format!(" {name} {}", value?)));
    format!("go{}", given.collect::<String>())
}

impl<G: Game> Contestant<G> for Outside<'_> {
    fn new_game(&mut self, start: &G) -> Result<(), Forfeit> {
        if self.process.is_none() {
            self.launch()?;
        }
        let notation = start.engine_notation();
        if notation != self.notation
            && !self.set("UCI_Chess960", &(notation == Notation::Chess960).to_string())
        {
            return Err(Forfeit::Fault("does not play Chess960".into()));
        }
        self.notation = notation;
        self.ask("ucinewgame\nisready", "readyok", PATIENCE, |_| {}).map(drop)
    }

    fn reply(&mut self, turn: &Turn<'_, G>) -> Result<Reply, Forfeit> {
        let position = turn.record.position();
        let remaining = turn.clocks.map(|clocks| clocks[position.side_to_move().index()].remaining);
        let allowed =
            remaining.or(turn.fixture.control.each_move.move_time).unwrap_or(UNTIMED_PATIENCE);
        let question = format!("{}\n{}", self.position_command(turn), go_command(turn));
        let asked = Instant::now();
        let (spent, answer) =
            self.ask(&question, "bestmove", allowed + GRACE, |_| {}).map_err(|fault| {
                if remaining.is_some_and(|time| asked.elapsed() > time + GRACE) {
                    Forfeit::OutOfTime
                } else {
                    fault
                }
            })?;
        let text = answer.split_whitespace().next().unwrap_or_default();
        match position.parse_move(text) {
            Ok(mv) => Ok(Reply { mv, score: None, line: Vec::new(), nodes: 0, spent }),
            Err(_) => Err(Forfeit::Fault(format!("played the illegal move `{text:.16}`"))),
        }
    }
}
