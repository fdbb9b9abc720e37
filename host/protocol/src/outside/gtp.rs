//! Talking to an Othello engine over GTP.

use std::time::Duration;

use broodmate_base::{Error, Result};
use broodmate_core::Side;
use broodmate_model::{Control, Position};
use broodmate_play::{Forfeit, Turn};

use super::options::{DeclaredOption, Setting};
use super::process::{NoResponse, Process};
use super::{EngineSession, InfoCallback, MoveText, RESPONSE_TIMEOUT, first_word};
use crate::gtp::vertex;

pub(crate) struct Gtp {
    process: Process,
    name: String,
    /// The ID of the last command.
    id: u32,
    /// How many of the game's moves the engine has.
    known_plies: usize,
}

/// The first line of a response, which is an error if the command failed.
type Response = Result<String, String>;

impl Gtp {
    pub fn handshake(process: Process) -> Result<Self, String> {
        let (timeout, mut session) =
            (process.start_timeout(), Self { process, name: String::new(), id: 0, known_plies: 0 });
        for command in ["name", "version"] {
            let (_, response) = session.ask(command, timeout).map_err(|own| own.instead_of("="))?;
            session.name += &format!("{} ", response.unwrap_or_default());
        }
        Ok(session)
    }

    /// Each command has an ID, so that no other line is taken for its response.
    fn ask(
        &mut self,
        command: &str,
        timeout: Duration,
    ) -> Result<(Duration, Response), NoResponse> {
        self.id += 1;
        let id = self.id.to_string();
        self.process.ask(&format!("{id} {command}"), timeout, |line| {
            let rest = line.strip_prefix(['=', '?'])?.trim_start().strip_prefix(&id)?;
            let text = (!rest.starts_with(|next: char| next.is_ascii_digit()))
                .then(|| rest.trim().into())?;
            Some(if line.starts_with('=') { Ok(text) } else { Err(text) })
        })
    }

    fn tell(&mut self, command: &str) -> Result<Response, NoResponse> {
        Ok(self.ask(command, RESPONSE_TIMEOUT)?.1)
    }

    /// GTP has whole seconds and no increment. An engine that does not know these commands has its own pace.
    fn send_time(&mut self, turn: &Turn<'_>, is_first: bool) -> Result<(), NoResponse> {
        let colour = colour(turn.record.position().side_to_move());
        let (seconds, stones) = match (turn.mover_clock(), turn.control().each_move.move_time) {
            (Some(clock), _) => (clock.remaining.as_secs(), clock.moves_to_go.map_or(0, u32::from)),
            (None, Some(time)) => (time.as_secs(), 1),
            (None, None) => return Ok(()),
        };
        if is_first {
            let (main, period) = if stones == 0 { (seconds.max(1), 0) } else { (0, seconds) };
            let _ = self.tell(&format!("time_settings {main} {period} {stones}"))?;
        }
        self.tell(&format!("time_left {colour} {seconds} {stones}")).map(drop)
    }
}

fn colour(side: Side) -> &'static str {
    ["black", "white"][side.index()]
}

impl EngineSession for Gtp {
    fn name(&self) -> &str {
        &self.name
    }

    fn options(&self) -> Vec<DeclaredOption> {
        Vec::new()
    }

    fn set(&mut self, _: &Setting) {}

    fn check(&self, control: &Control, starts: &[Position]) -> Result<()> {
        let limits = control.each_move;
        let is_fraction = limits.move_time.is_some_and(|time| time.subsec_nanos() > 0);
        if limits.depth.is_some() || limits.nodes.is_some() || is_fraction {
            Err(Error::new("GTP carries only a clock, or whole seconds for a move")
                .help("give --tc, and set any depth on the engine's command line"))
        } else if let Some(start) = starts.iter().find(|&start| *start != start.game().start()) {
            Err(Error::new(format!("GTP cannot set up the position {start}"))
                .help("give the openings as moves"))
        } else {
            Ok(())
        }
    }

    fn new_game(&mut self, _: &Position) -> Result<(), Forfeit> {
        self.known_plies = 0;
        for command in ["boardsize 8", "clear_board"] {
            let response = self.tell(command).map_err(|own| Forfeit::Fault(own.instead_of("=")))?;
            response.map_err(|_| Forfeit::Fault(format!("refused `{command}`")))?;
        }
        Ok(())
    }

    fn ask_move(
        &mut self,
        turn: &Turn<'_>,
        timeout: Duration,
        _: InfoCallback<'_>,
    ) -> Result<(Duration, MoveText), NoResponse> {
        let known = std::mem::replace(&mut self.known_plies, turn.moves.len() + 1);
        for (position, mv) in turn.history().skip(known) {
            let text = vertex(&position, mv);
            // Some engines pass by themselves, and refuse to be told.
            if self.tell(&format!("play {} {text}", colour(position.side_to_move())))?.is_err()
                && text != "pass"
            {
                return Ok((
                    Duration::ZERO,
                    Err(Forfeit::Fault(format!("refused the legal move {text}"))),
                ));
            }
        }
        let position = turn.record.position();
        if position.parse_move("pass").is_ok() {
            self.known_plies -= 1;
            return Ok((Duration::ZERO, Ok("pass".into())));
        }
        self.send_time(turn, known == 0)?;
        let (spent, response) =
            self.ask(&format!("genmove {}", colour(position.side_to_move())), timeout)?;
        let answer = match response.map(|text| first_word(&text).to_lowercase()) {
            Ok(text) if text == "resign" => Err(Forfeit::Resigned),
            answer => answer.map_err(|text| Forfeit::Fault(format!("gave no move: {text:.40}"))),
        };
        Ok((spent, answer))
    }
}
