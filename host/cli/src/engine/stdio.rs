//! Standard input and output, as the port of either protocol.

use std::collections::VecDeque;
use std::fmt;
use std::io::{self, Write};
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::{Duration, Instant};

use broodmate_core::uci::{self, Interrupt};
use broodmate_protocol::{cecp, input_lines};

/// The GUI's lines, in a queue that a running search can peek at.
pub(crate) struct Stdio {
    incoming: Receiver<String>,
    waiting: VecDeque<String>,
    /// How many lines at the front of `waiting` are known not to be UCI interrupts.
    examined: usize,
    /// Whether a write has failed, which means that the GUI is gone.
    output_closed: bool,
    opened: Instant,
}

impl Stdio {
    pub(crate) fn open() -> io::Result<Self> {
        Ok(Self {
            incoming: input_lines()?,
            waiting: VecDeque::new(),
            examined: 0,
            output_closed: false,
            opened: Instant::now(),
        })
    }

    /// Waits for the first line that is not blank, and leaves it in the queue.
    pub(crate) fn first_command(&mut self) -> Option<&str> {
        let is_blank = |line: &str| line.trim_start_matches('\u{feff}').trim().is_empty();
        if self.waiting.is_empty() {
            self.waiting.extend(self.incoming.iter().find(|line| !is_blank(line)));
        }
        self.waiting.front().map(String::as_str)
    }

    pub(crate) fn next_line(&mut self) -> Option<String> {
        self.examined = 0;
        self.waiting.pop_front().or_else(|| self.incoming.recv().ok())
    }

    /// Makes `line` the next again.
    pub(crate) fn put_back(&mut self, line: String) {
        self.waiting.push_front(line);
    }

    pub(crate) fn write(&mut self, line: fmt::Arguments<'_>) {
        self.output_closed |= io::stdout().write_all(format!("{line}\n").as_bytes()).is_err();
    }

    fn waiting_line(&mut self, index: usize) -> Result<&str, TryRecvError> {
        while self.waiting.len() <= index {
            self.waiting.push_back(self.incoming.try_recv()?);
        }
        Ok(&self.waiting[index])
    }
}

impl uci::Port for Stdio {
    fn send(&mut self, line: fmt::Arguments<'_>) {
        self.write(line);
    }

    fn now(&mut self) -> Duration {
        self.opened.elapsed()
    }

    fn interrupt(&mut self) -> Option<Interrupt> {
        if self.output_closed {
            return Some(Interrupt::Quit);
        }
        loop {
            match self.waiting_line(self.examined).map(Interrupt::parse) {
                Ok(None) => self.examined += 1,
                Ok(Some(interrupt)) => {
                    if interrupt.is_consumed() {
                        self.waiting.remove(self.examined);
                    }
                    return Some(interrupt);
                }
                Err(TryRecvError::Empty) => return None,
                Err(TryRecvError::Disconnected) => return Some(Interrupt::Superseded),
            }
        }
    }

    fn idle(&mut self) {
        self.waiting.extend(self.incoming.recv().ok());
    }
}

impl cecp::Port for Stdio {
    fn send(&mut self, line: fmt::Arguments<'_>) {
        self.write(line);
    }

    fn peek(&mut self, index: usize) -> Result<&str, TryRecvError> {
        if self.output_closed { Err(TryRecvError::Disconnected) } else { self.waiting_line(index) }
    }

    fn discard(&mut self, index: usize) {
        self.waiting.remove(index);
    }
}
