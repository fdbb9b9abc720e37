//! An outside program that is spoken to in lines.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use crate::Stop;

/// A longer line is read in pieces, so that a flood cannot fill our memory.
const MAX_LINE_BYTES: u64 = 1 << 16;
const MAX_WAITING_LINES: usize = 256;

/// Why no line came.
pub enum Silence {
    TimedOut,
    Exited,
}

/// A running program. Dropping it ends it.
pub struct Process {
    child: Child,
    input: ChildStdin,
    lines: Receiver<(Instant, String)>,
}

impl Process {
    /// Starts `command`, a program and its arguments, without a shell.
    pub fn start(command: &[String]) -> io::Result<Self> {
        let (program, arguments) = command.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        // Ctrl-C is for us. An engine that died of it first would seem to have crashed.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn()?;
        let (input, output) =
            child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;

        let (sender, lines) = sync_channel(MAX_WAITING_LINES);
        let process = Self { child, input, lines };
        thread::Builder::new().spawn(move || {
            let (mut output, mut line) = (BufReader::new(output), Vec::new());
            while let Ok(1..) = output.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)
                && sender
                    .send((Instant::now(), String::from_utf8_lossy(&line).trim().into()))
                    .is_ok()
            {
                line.clear();
            }
        })?;
        Ok(process)
    }

    /// Sends one line or several. A program that has exited shows it by its silence.
    pub fn send(&mut self, lines: &str) {
        let _ = self.input.write_all(format!("{lines}\n").as_bytes());
    }

    /// The next line, and when it arrived.
    pub fn receive(
        &mut self,
        deadline: Instant,
        stop: &Stop,
    ) -> Result<(Instant, String), Silence> {
        while !stop.is_raised()
            && let Some(left) = deadline.checked_duration_since(Instant::now())
        {
            match self.lines.recv_timeout(left.min(Duration::from_millis(100))) {
                Ok(line) => return Ok(line),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(Silence::Exited),
            }
        }
        Err(Silence::TimedOut)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("quit");
        let deadline = Instant::now() + Duration::from_millis(200);
        while self.receive(deadline, &Stop::default()).is_ok() {}
        // Both fail only if it is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
