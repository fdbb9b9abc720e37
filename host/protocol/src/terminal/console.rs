//! Lines to and from a person.

use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use broodmate_base::{MAX_LINE_BYTES, Stop};
use broodmate_core::Side;
use broodmate_core::game::{Move, Notation};
use broodmate_model::{Position, Searcher};
use console::Term;

use super::drawing::{Style, drawing};

/// How soon a prompt notices Ctrl-C.
const POLL: Duration = Duration::from_millis(50);

/// Standard input, read ahead by a thread of its own so that nobody has to block on it.
pub fn input_lines() -> io::Result<Receiver<String>> {
    let (sender, receiver) = channel();
    thread::Builder::new().spawn(move || {
        let (mut input, mut line) = (io::stdin().lock(), Vec::new());
        while let Ok(1..) = input.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line)
        {
            if line.pop_if(|last| *last == b'\n').is_none() && line.len() == MAX_LINE_BYTES {
                // Drop the line, but leave a bad `position`, so that the engine does not search the
                // old one.
                let command = if line.starts_with(b"position ") { "position " } else { "" };
                line = format!("{command}a-line-of-over-4-MiB").into();
                let _ = input.skip_until(b'\n');
            }
            if sender.send(String::from_utf8_lossy(&line).into_owned()).is_err() {
                break;
            }
            line.clear();
        }
    })?;
    Ok(receiver)
}

/// Where a console writes: to standard error if standard output is kept for a result.
#[derive(Clone, Copy)]
pub enum Stream {
    /// Standard output.
    Stdout,
    /// Standard error.
    Stderr,
}

/// The terminal on which games are shown and moves are typed.
pub struct Console {
    /// The player that gives hints. Without one, as in a match, no move can be taken back either.
    pub adviser: Option<Searcher>,
    stream: Stream,
    style: Style,
    /// Opened by the first prompt, so that a game without a human leaves standard input unread.
    input: Mutex<Option<Receiver<String>>>,
}

impl Console {
    /// A console that writes to `stream`, in colour if that supports it.
    pub fn new(stream: Stream) -> Self {
        let terminal = match stream {
            Stream::Stdout => Term::stdout(),
            Stream::Stderr => Term::stderr(),
        };
        // This heeds NO_COLOR and TERM=dumb, and turns on ANSI escape codes on Windows.
        let style =
            if terminal.features().colors_supported() { Style::Coloured } else { Style::Plain };
        Self { adviser: None, stream, style, input: Mutex::default() }
    }

    /// Writes a line. Errors are ignored, so that a game is finished and saved even if the output
    /// is closed.
    pub fn print_line(&self, line: impl Display) {
        self.write(&format!("{line}\n"));
    }

    /// Draws the board from `viewpoint`'s side. `last` is the move to mark, with the position it
    /// was played in.
    pub fn draw(&self, position: &Position, last: Option<(Position, Move)>, viewpoint: Side) {
        let is_pass = |(before, mv): &(Position, Move)| {
            before.show_move(*mv, Notation::Coordinates) == "0000"
        };
        let last = last.filter(|last| !is_pass(last)).map(|(_, mv)| mv);
        self.print_line(format_args!("\n{}", drawing(position, last, viewpoint, self.style)));
    }

    /// The line typed after `prompt`, unless the input ends or `stop` is raised.
    pub fn ask(&self, prompt: impl Display, stop: &Stop) -> Option<String> {
        self.write(&format!("{prompt} "));
        let line = self.read(stop);
        // Only a terminal echoes the end of the line.
        if line.is_none() || !io::stdin().is_terminal() {
            self.print_line("");
        }
        line.map(|line| line.trim_start_matches('\u{feff}').trim().into())
    }

    fn read(&self, stop: &Stop) -> Option<String> {
        let mut input = self.input.lock().ok()?;
        if input.is_none() {
            *input = input_lines().ok();
        }
        while !stop.is_raised() {
            match input.as_ref()?.recv_timeout(POLL) {
                Err(RecvTimeoutError::Timeout) => {}
                line => return line.ok(),
            }
        }
        None
    }

    fn write(&self, text: &str) {
        let out: &mut dyn Write = match self.stream {
            Stream::Stdout => &mut io::stdout(),
            Stream::Stderr => &mut io::stderr(),
        };
        let _ = out.write_all(text.as_bytes()).and_then(|()| out.flush());
    }
}
