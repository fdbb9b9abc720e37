//! Conversations through a [`Console`].

use std::collections::VecDeque;
use std::format;
use std::string::{String, ToString};
use std::vec::Vec;

use super::*;
use crate::game::chess::Chess;
use crate::primitives::{Random, Seed};
use crate::species::simple::Greedy;

/// Input that arrives `burst` bytes at a time.
struct Script {
    input: VecDeque<u8>,
    burst: usize,
    arrived: usize,
    output: Vec<u8>,
}

impl Link for Script {
    fn read(&mut self) -> Option<u8> {
        self.arrived = self.arrived.checked_sub(1).unwrap_or(self.burst);
        (self.arrived < self.burst).then(|| self.input.pop_front()).flatten()
    }

    fn write(&mut self, bytes: &[u8]) {
        self.output.extend(bytes);
    }

    fn now(&mut self) -> Duration {
        Duration::ZERO
    }

    fn idle(&mut self) {
        assert!(!self.input.is_empty(), "waiting for input that will never come");
    }
}

/// The last position and all that was said bar `info depth`, which must not depend on the bursts.
fn converse(input: &[u8]) -> (Chess, Vec<String>) {
    let [first, others @ ..] = [1, 7, usize::MAX].map(|burst| {
        let input = [input, b"\n", HANG_UP.as_bytes(), b"\n"].concat().into();
        let mut script = Script { input, burst, arrived: burst, output: Vec::new() };
        let (mut console, mut session) = (Console::new(&mut script), Session::<Chess>::new(&[]));
        loop {
            match console.next_action(&mut session) {
                Some(Action::Go(go)) => {
                    let words = &mut [0; Memory::MIN_WORDS];
                    session.think(&go, &Greedy::default(), Memory::new(words), &mut console);
                }
                Some(Action::Quit) => break,
                _ => {}
            }
        }
        let output = String::from_utf8(script.output).unwrap();
        let said = output.lines().filter(|line| !line.starts_with("info depth"));
        let brief =
            |line: &str| if line.starts_with("bestmove") { "bestmove" } else { line }.into();
        (*session.record.position(), said.map(brief).collect())
    });
    assert!(others.iter().all(|other| *other == first), "{first:?} but {others:?}");
    first
}

/// The command for a random game of up to `plies`, and where it ends.
fn long_game(plies: usize) -> (String, Chess) {
    let (mut command, mut position) = ("position startpos moves".to_string(), Chess::start());
    let mut random = Random::new(Seed(3));
    for _ in 0..plies {
        let Some(&mv) = random.pick(&position.legal_moves()) else { break };
        command += &format!(" {}", position.show_move(mv, Notation::Coordinates));
        position = position.play(mv);
    }
    (command, position)
}

#[test]
fn a_game_of_any_length_is_followed() {
    assert!(long_game(400).0.len() > 1500);
    for plies in (40..110).chain([400]) {
        let (command, position) = long_game(plies);
        for padding in 0..5 {
            let line = command.replace("startpos", &format!("fen {}", Chess::start()));
            let line = line.replace("0 1", &format!("0 {}1", "0".repeat(padding)));
            let said = std::vec!["readyok".to_string()];
            assert_eq!(converse(format!("{line} \r\nisready").as_bytes()), (position, said));
        }
    }
}

#[test]
fn a_bad_line_gets_one_error_and_changes_nothing() {
    let (long, _) = long_game(400);
    for (line, error) in [
        ("x".repeat(1000).into_bytes(), "too long"),
        (b"position startpos moves \xFF".into(), "garbled"),
        (b"position startpos\0".into(), "garbled"),
        (format!("{long} a1a1").into(), "`a1a1` is not legal"),
        (format!("{}\0{}", &long[..700], &long[700..]).into(), "garbled"),
        (format!("{long} {}", "x".repeat(1000)).into(), "is not written as a move"),
    ] {
        let (before, position) = long_game(2);
        let (after, said) = converse(&[before.as_bytes(), b"\n", &line, b"\nisready"].concat());
        assert_eq!((after, said.len()), (position, 2), "{said:?}");
        assert!(said[0].starts_with("info string error") && said[0].contains(error), "{said:?}");
    }
}

#[test]
fn a_search_is_interrupted_and_other_input_waits_its_turn() {
    let (command, position) = long_game(4);
    let (after, said) = converse(format!("go infinite\n{command}\nwhat\nisready\nstop").as_bytes());
    assert_eq!(after, position);
    assert_eq!(said[..2], ["readyok", "bestmove"]);
    assert!(said[2].contains("`what`"));
}

#[test]
fn more_input_than_can_wait_is_not_lost() {
    let (command, position) = long_game(400);
    for go in ["go infinite", "go depth 4"] {
        let (after, said) = converse(format!("{go}\n{command}\nstop\nisready").as_bytes());
        assert_eq!(after, position);
        assert_eq!(said, ["bestmove", "readyok"]);
    }
}

#[test]
fn no_move_is_given_between_a_refused_position_and_a_good_one() {
    let (long, _) = long_game(400);
    for bad in ["position startpos moves e2e4 e7e4", "position\0", &format!("{long} a1a1")] {
        let input = format!("{bad}\ngo depth 1\nisready\n{long}\ngo depth 1");
        let (_, said) = converse(input.as_bytes());
        assert!(said[1].contains("the last position was refused"), "{said:?}");
        assert_eq!(said[2..], ["bestmove", "readyok", "bestmove"]);
    }
}
