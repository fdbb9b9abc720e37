//! An outside program that is spoken to in lines, through pipes or a serial port.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use broodmate_base::Stop;
use broodmate_base::child::{self, LineQueue, ProcessGroup};

use super::log::ProcessLog;
use crate::serial::BoardPort;

/// A longer line is read in pieces, so that a flood cannot fill our memory.
const MAX_LINE_BYTES: u64 = 1 << 16;
const MAX_WAITING_LINES: usize = 256;

/// Why no line came.
pub(crate) enum NoResponse {
    TimedOut(Duration),
    Exited,
}

impl NoResponse {
    /// Describes the failure, given the word that was expected.
    pub fn instead_of(self, answer: &str) -> String {
        match self {
            Self::TimedOut(timeout) => format!("sent no `{answer}` within {timeout:.1?}"),
            Self::Exited => format!("exited before sending `{answer}`"),
        }
    }
}

/// The other end of the connection, and the handle that closes it.
enum Peer {
    Child { _group: ProcessGroup },
    Board { hang_up: Stop },
}

/// A running program. Dropping it ends it, or leaves a board idle.
pub(crate) struct Process {
    peer: Peer,
    input: Box<dyn Write + Send>,
    lines: Receiver<(Instant, String)>,
    /// Whether each UCI `info` line is passed on as it comes. Otherwise only the last with a score
    /// is, before the next other line, which saves waking the referee for each.
    passes_all_info: Arc<AtomicBool>,
    context: Context,
}

/// What a process is started with.
pub(crate) struct Context {
    /// Cuts every wait short.
    pub stop: Stop,
    pub log: Option<ProcessLog>,
    /// How long it may take to start or to get ready.
    pub start_timeout: Duration,
}

impl Process {
    /// Starts `command`, a program and its arguments, without a shell.
    pub fn start(command: &[String], folder: Option<&Path>, context: Context) -> io::Result<Self> {
        let (program, arguments) = command.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mut command = child::command(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        folder.into_iter().for_each(|folder| _ = command.current_dir(folder));
        let mut group = ProcessGroup::spawn(&mut command)?;
        let (input, output) =
            group.0.stdin.take().zip(group.0.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Self::new(Peer::Child { _group: group }, Box::new(LineQueue::new(input)?), output, context)
    }

    /// Connects to the UCI engine on `port`, and resets what its last user may have left on.
    pub fn attach(port: &BoardPort, context: Context) -> io::Result<Self> {
        let hang_up = Stop::default();
        let output = port.listen(hang_up.clone())?;
        let mut process =
            Self::new(Peer::Board { hang_up }, Box::new(port.clone()), output, context)?;
        process.send("\nstop\nsetoption name UCI_Chess960 value false");
        Ok(process)
    }

    fn new(
        peer: Peer,
        input: Box<dyn Write + Send>,
        output: impl Read + Send + 'static,
        context: Context,
    ) -> io::Result<Self> {
        let (sender, lines) = sync_channel(MAX_WAITING_LINES);
        let (passes_all_info, log) = (Arc::<AtomicBool>::default(), context.log.clone());
        let process =
            Self { peer, input, lines, passes_all_info: passes_all_info.clone(), context };
        thread::Builder::new().spawn(move || {
            let (mut output, mut bytes, mut held) = (BufReader::new(output), Vec::new(), None);
            while let Ok(1..) = output.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes) {
                let arrived = Instant::now();
                bytes.retain(|&byte| byte != 0);
                let line = String::from_utf8_lossy(&bytes).trim().to_owned();
                bytes.clear();
                log.iter().for_each(|log| log.add('<', &line));
                if line.starts_with("info ") && !passes_all_info.load(Ordering::Relaxed) {
                    held = Some(line).filter(|line| has_main_score(line)).or(held);
                    continue;
                }
                let mut ready = held.take().into_iter().chain([line]);
                if ready.any(|line| sender.send((arrived, line)).is_err()) {
                    break;
                }
            }
        })?;
        Ok(process)
    }

    /// Sends one line or several. If the program has exited, the next read reports it.
    pub fn send(&mut self, lines: &str) {
        self.context.log.iter().for_each(|log| log.add('>', lines));
        let _ = self.input.write_all([lines, "\n"].concat().as_bytes());
    }

    pub fn start_timeout(&self) -> Duration {
        self.context.start_timeout
    }

    pub fn pass_all_info(&self, is_on: bool) {
        self.passes_all_info.store(is_on, Ordering::Relaxed);
    }

    /// Forgets the lines that have come and not been read.
    pub fn discard_lines(&self) {
        self.lines.try_iter().take(MAX_WAITING_LINES).for_each(drop);
    }

    /// Sends `commands`, and waits for the first line in which `read` finds an answer. Returns how
    /// long that took, and the answer.
    pub fn ask<T>(
        &mut self,
        commands: &str,
        timeout: Duration,
        mut read: impl FnMut(&str) -> Option<T>,
    ) -> Result<(Duration, T), NoResponse> {
        let asked = Instant::now();
        self.send(commands);
        loop {
            let (arrived, line) = self.receive(asked, timeout)?;
            if let Some(answer) = read(&line) {
                return Ok((arrived.saturating_duration_since(asked), answer));
            }
        }
    }

    /// The next line and when it arrived, unless `timeout`, counted from `since`, runs out.
    pub fn receive(
        &mut self,
        since: Instant,
        timeout: Duration,
    ) -> Result<(Instant, String), NoResponse> {
        while !self.context.stop.is_raised()
            && let Some(left) = timeout.checked_sub(since.elapsed())
        {
            match self.lines.recv_timeout(left.min(Duration::from_millis(100))) {
                Ok(line) => return Ok(line),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(NoResponse::Exited),
            }
        }
        Err(NoResponse::TimedOut(timeout))
    }
}

/// Whether an `info` line has the score of the best move.
pub(crate) fn has_main_score(line: &str) -> bool {
    let rank = line.split_once(" multipv ").map(|(_, rest)| rest.split(' ').next());
    line.contains(" score ")
        && !line.starts_with("info string")
        && rank.is_none_or(|rank| rank == Some("1"))
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Peer::Board { hang_up } = &self.peer {
            hang_up.raise();
            self.send("stop");
            // Until the reader is gone, it would take lines that are meant for the next one.
            return self.lines.iter().for_each(drop);
        }
        self.context.stop = Stop::default();
        let _ = self.ask("quit", Duration::from_millis(200), |_| None::<()>);
    }
}
