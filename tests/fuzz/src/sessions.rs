//! The engine's protocol sessions, fed a script. Every search is stopped at once.

use std::fmt;
use std::sync::mpsc::TryRecvError;
use std::time::Duration;

use broodmate_core::game::chess::Chess;
use broodmate_core::search::Memory;
use broodmate_core::species::simple::Greedy;
use broodmate_core::uci::{self, Console, HANG_UP, Interrupt, Link};
use broodmate_play::PlayerSpec;
use broodmate_protocol::{cecp, gtp};

/// Checks each line of output, and stops every search at its first poll.
struct Impatient;

fn hear(line: fmt::Arguments<'_>) {
    assert!(!line.to_string().contains('\n'), "one line became two: {line}");
}

impl uci::Port for Impatient {
    fn send(&mut self, line: fmt::Arguments<'_>) {
        hear(line);
    }

    fn now(&mut self) -> Duration {
        Duration::ZERO
    }

    fn interrupt(&mut self) -> Option<Interrupt> {
        Some(Interrupt::Quit)
    }

    fn idle(&mut self) {}
}

impl cecp::Port for Impatient {
    fn send(&mut self, line: fmt::Arguments<'_>) {
        hear(line);
    }

    fn peek(&mut self, place: usize) -> Result<&str, TryRecvError> {
        if place == 0 { Ok("?") } else { Err(TryRecvError::Empty) }
    }

    fn discard(&mut self, _: usize) {}
}

/// A serial link that delivers some bytes, and then closes.
struct Wire<I>(I);

impl<I: Iterator<Item = u8>> Link for Wire<I> {
    fn read(&mut self) -> Option<u8> {
        self.0.next()
    }

    fn write(&mut self, _: &[u8]) {}

    fn now(&mut self) -> Duration {
        Duration::ZERO
    }

    fn idle(&mut self) {}
}

/// UCI or UAI, on a desktop and on a board's console.
pub fn uci(bytes: &[u8]) {
    let memory = &mut [0; Memory::MIN_WORDS];
    for game in super::games() {
        let (mut session, searcher) =
            (game.session(None, &[]), PlayerSpec::GREEDY.searcher(game).unwrap());
        for line in String::from_utf8_lossy(bytes).split('\n') {
            if let Some(uci::Action::Go(go)) = session.handle(line, &mut Impatient) {
                session.think(&go, &searcher, memory, &mut Impatient);
            }
        }
    }
    let ending = format!("\n{HANG_UP}\n");
    let mut wire = Wire(bytes.iter().copied().chain(ending.bytes()));
    let (mut console, mut session) = (Console::new(&mut wire), uci::Session::<Chess>::new(&[]));
    while !matches!(console.next_action(&mut session), Some(uci::Action::Quit)) {}
}

/// CECP.
pub fn cecp(bytes: &[u8]) {
    let (mut session, memory) =
        (cecp::Session::<Chess>::new("", Vec::new()), &mut [0; Memory::MIN_WORDS]);
    for line in String::from_utf8_lossy(bytes).split('\n') {
        if line.contains("hint") {
            // A `hint` search cannot be stopped, and would take a fifth of a second.
            session.handle("sd 1", &mut Impatient);
        }
        session.handle(line, &mut Impatient);
        session.think(&Greedy::default(), memory, &mut Impatient);
    }
}

/// GTP.
pub fn gtp(bytes: &[u8]) {
    let mut session = gtp::Session::new("");
    for line in String::from_utf8_lossy(bytes).split('\n') {
        let response =
            session.handle(line, &mut |record, _| record.position().legal_moves().first().copied());
        assert!(response.is_none_or(|text| !text.contains("\n\n")), "one response became two");
    }
}
