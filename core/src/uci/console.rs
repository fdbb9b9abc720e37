//! The session over a serial line, in a fixed buffer.

use core::cmp::Ordering;
use core::fmt::{self, Write};
use core::time::Duration;

use super::line_buffer::{Chunk, LineBuffer};
use super::{Action, CommandError, Interrupt, Port, Session, first_word, play_moves};
use crate::game::Game;

/// The start of the line that firmware sends when it is ready for a new session.
pub const GREETING: &str = "info string ready:";

/// Ctrl-D: the line that stands for the end of input, which a serial line lacks.
pub const HANG_UP: &str = "\u{4}";

/// The byte that a link returns for lost or damaged input, so that its line is refused.
pub const GARBLED: u8 = 0;

/// A serial line and a clock: all that a board has to supply.
pub trait Link {
    /// The next byte that has arrived, or [`GARBLED`], without blocking.
    fn read(&mut self) -> Option<u8>;

    /// Sends all of `bytes`.
    fn write(&mut self, bytes: &[u8]);

    /// The time since any fixed moment.
    fn now(&mut self) -> Duration;

    /// Sleeps until a byte may have arrived.
    fn idle(&mut self);
}

/// A [`Port`] over a [`Link`].
///
/// It buffers 256 bytes. A `position` is played as it arrives, so it may be of any length; any
/// other line that does not fit is refused. Input during a search is queued.
/// Its own lines are ignored, if a terminal echoes them.
pub struct Console<'a> {
    wire: Wire<'a>,
    input: LineBuffer,
}

impl<'a> Console<'a> {
    /// A console that has read nothing.
    pub fn new(link: &'a mut dyn Link) -> Self {
        Self { wire: Wire(link), input: LineBuffer::default() }
    }

    /// Waits for a line, and has `session` [handle](Session::handle) it.
    // Out of line, so that its frame is gone from the stack before a search starts.
    #[inline(never)]
    pub fn next_action<G: Game>(&mut self, session: &mut Session<G>) -> Option<Action<'_>> {
        self.wait();
        if !self.input.has_line() {
            self.read_long_position(session);
            return None;
        }
        match self.input.take().text {
            Some(HANG_UP) => Some(Action::Quit),
            Some(line) => session.handle(line, &mut self.wire),
            None => {
                // It may have been a `position`.
                session.has_position = false;
                CommandError::<G>::Garbled.send(&mut self.wire);
                None
            }
        }
    }

    /// Waits for a line, and leaves it to be read. It is empty if it is garbled.
    pub fn peek(&mut self) -> &str {
        self.wait();
        self.input.peek().unwrap_or_default()
    }

    /// The same, but echoes what is typed, as a person's terminal expects.
    pub(crate) fn peek_with_echo(&mut self) -> &str {
        let _ = self.input.fill(|| None);
        while !self.input.has_line() && !self.input.is_full() {
            let Some(byte) = self.wire.0.read() else {
                self.wire.idle();
                continue;
            };
            let (length, mut typed) = (self.input.len(), Some(byte));
            let _ = self.input.fill(|| typed.take());
            match self.input.len().cmp(&length) {
                Ordering::Less => self.wire.0.write(b"\x08 \x08"),
                Ordering::Greater if self.input.has_line() => self.wire.0.write(b"\r\n"),
                Ordering::Greater if !byte.is_ascii_control() => self.wire.0.write(&[byte]),
                _ => {}
            }
        }
        self.input.peek().unwrap_or_default()
    }

    /// Drops the line that was peeked at.
    pub(crate) fn skip_line(&mut self) {
        self.input.take();
        self.input.skip_rest_of_line();
    }

    /// Returns once the buffer has a line, or is full.
    fn wait(&mut self) {
        loop {
            self.receive();
            if self.input.has_line() || self.input.is_full() {
                return;
            }
            self.wire.idle();
        }
    }

    fn receive(&mut self) {
        while self.input.fill(|| self.wire.0.read()).is_err() {
            self.send(format_args!("info string error: a line is too long, and is ignored"));
        }
    }

    // Out of line, so that its draft is not on the stack while a short line is handled.
    #[inline(never)]
    fn read_long_position<G: Game>(&mut self, session: &mut Session<G>) {
        let mut draft = None;
        session.has_position = false;
        loop {
            let Chunk { text, ends_line } = self.input.take();
            let played = match (text, &mut draft) {
                (None, _) => Err(CommandError::Garbled),
                (Some(moves), Some(record)) => play_moves(record, moves),
                (Some(start), None) => {
                    session.read_position(first_word(start).1).map(|record| draft = Some(record))
                }
            };
            if let Err(error) = played {
                error.send(&mut self.wire);
                return self.input.skip_rest_of_line();
            } else if ends_line && let Some(record) = draft {
                session.record = record;
                session.has_position = true;
                return;
            }
            self.wait();
        }
    }
}

impl Port for Console<'_> {
    fn send(&mut self, line: fmt::Arguments<'_>) {
        self.wire.send(line);
    }

    fn now(&mut self) -> Duration {
        self.wire.now()
    }

    fn interrupt(&mut self) -> Option<Interrupt> {
        self.receive();
        // With the buffer full, a `stop` could never be read.
        self.input.interrupt().or(self.input.is_full().then_some(Interrupt::Superseded))
    }

    fn idle(&mut self) {
        self.wire.idle();
    }
}

/// The console without its buffer, for answering a line that is still borrowed from it.
struct Wire<'a>(&'a mut dyn Link);

impl Write for Wire<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.write(text.as_bytes());
        Ok(())
    }
}

impl Port for Wire<'_> {
    fn send(&mut self, line: fmt::Arguments<'_>) {
        // A link cannot fail.
        let _ = writeln!(self, "{line}");
    }

    fn now(&mut self) -> Duration {
        self.0.now()
    }

    fn interrupt(&mut self) -> Option<Interrupt> {
        None
    }

    fn idle(&mut self) {
        self.0.idle();
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;
    use std::string::String;
    use std::vec::Vec;

    use super::*;
    use crate::game::chess::Chess;
    use crate::search::Memory;
    use crate::species::simple::Greedy;

    /// A terminal that sends back all it gets. It types a line whenever the console waits.
    struct Echoing {
        lines: VecDeque<&'static str>,
        input: VecDeque<u8>,
        output: String,
    }

    impl Link for Echoing {
        fn read(&mut self) -> Option<u8> {
            self.input.pop_front()
        }

        fn write(&mut self, bytes: &[u8]) {
            let text = str::from_utf8(bytes).unwrap();
            self.output += text;
            self.input.extend(text.replace('\n', "\r\n").bytes());
            assert!(self.output.len() < 10_000, "it answers itself: {}", self.output);
        }

        fn now(&mut self) -> Duration {
            Duration::ZERO
        }

        fn idle(&mut self) {
            self.input.extend(self.lines.pop_front().unwrap().bytes().chain(*b"\n"));
        }
    }

    /// What is said to an echoing terminal that types `lines`.
    fn converse(lines: &[&'static str]) -> String {
        let lines = lines.iter().copied().chain(["quit"]).collect();
        let mut link = Echoing { lines, input: VecDeque::new(), output: String::new() };
        let (mut console, mut session) = (Console::new(&mut link), Session::<Chess>::new(&[]));
        console.send(format_args!("{GREETING} hello"));
        loop {
            match console.next_action(&mut session) {
                Some(Action::Go(go)) => {
                    let words = &mut [0; Memory::MIN_WORDS];
                    session.think(&go, &Greedy::default(), Memory::new(words), &mut console);
                }
                Some(Action::Quit) => return link.output,
                _ => {}
            }
        }
    }

    #[test]
    fn a_terminal_that_echoes_gets_no_answers_to_the_echo() {
        let said = converse(&["uci", "isready", "information", "go depth 2"]);
        let errors: Vec<_> = said.lines().filter(|line| line.contains("error")).collect();
        assert_eq!(errors, ["info string error: `information` is not understood, and is ignored"]);
        assert!(said.contains("uciok\nreadyok\n") && said.contains("bestmove"), "{said}");
    }

    #[test]
    fn echoed_reports_do_not_fill_the_inbox_and_end_a_search() {
        let said = converse(&["go infinite depth 7", "isready", "stop"]);
        assert!(said.contains("info depth 7") && said.contains("readyok\nbestmove"), "{said}");
    }
}
