//! `serial:PORT`, with a pseudo-terminal as the serial port.

use std::fs::File;
use std::io::Write;
use std::process::Child;

use rustix::fs::{Mode, OFlags};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use crate::pgn::{games, replay};
use crate::support::Sandbox;

/// An engine at the other end of a pseudo-terminal.
pub struct Wired {
    /// Its name as a player.
    pub player: String,
    engine: Child,
    /// Keeps the pseudo-terminal open while no player has it open.
    near_end: File,
}

impl Wired {
    pub fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        let far_end = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        grantpt(&far_end).and_then(|()| unlockpt(&far_end)).unwrap();
        let path = ptsname(&far_end, []).unwrap().into_string().unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let near_end = rustix::fs::open(&path, flags, Mode::empty()).unwrap().into();
        let mut command = sandbox.command(arguments);
        let engine = command.stdin(far_end.try_clone().unwrap()).stdout(far_end).spawn().unwrap();
        Self { player: format!("serial:{path}"), engine, near_end }
    }
}

impl Drop for Wired {
    fn drop(&mut self) {
        let _ = self.engine.kill();
        let _ = self.engine.wait();
    }
}

#[test]
fn a_board_plays_a_match_and_then_a_game_whatever_state_it_was_left_in() {
    let sandbox = Sandbox::new();
    let mut board = Wired::start(&sandbox, "engine --board microbit");
    let player = board.player.clone();
    let result = sandbox
        .json(&format!("match {player} random --nodes 300 --games 4 --threads 3 --pgn games.pgn"));
    assert_eq!((&result["wins"], &result["forfeits"]), (&4.into(), &[0, 0].into()));
    assert!(games(&sandbox.read("games.pgn")).into_iter().all(|game| replay(game).len() > 8));

    board.near_end.write_all(b"go infinite\nposition sta").unwrap();
    let shown = sandbox.run(&format!("play random {player} --nodes 300 --seed 1"));
    assert!(shown.ends_with("0-1 {Black mates}\n"), "{shown}");
}

#[test]
fn the_default_clock_of_a_board_covers_its_wire() {
    /// The time to send a `position` of 1,000 plies, at 115,200 baud and 10 bits a byte.
    const WIRE_SECONDS: f64 = 1000.0 * 5.0 * 10.0 / 115_200.0;
    for command in ["match", "league"] {
        let sandbox = Sandbox::new();
        let board = Wired::start(&sandbox, "engine random");
        sandbox.run(&format!("{command} {} random --games 2 --pgn games.pgn", board.player));
        let pgn = sandbox.read("games.pgn");
        let clock = pgn.split_once("[TimeControl \"").unwrap().1.split_once('"').unwrap().0;
        let increment: f64 = clock.split_once('+').unwrap().1.parse().unwrap();
        assert!(increment > WIRE_SECONDS, "{command}: {clock}");
    }
}

#[test]
fn a_port_that_is_missing_taken_or_no_port_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("plain", "text");
    for name in ["serial:absent", "serial:plain", "serial:"] {
        sandbox.refuses(&format!("play random {name}"), 1, &[name, "plug the board in"]);
    }
    assert_eq!(sandbox.read("plain"), "text");
    let board = Wired::start(&sandbox, "engine");
    sandbox.refuses(&format!("match {0} {0}", board.player), 1, &["in use"]);
}
