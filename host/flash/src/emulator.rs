//! Running firmware in QEMU, with its serial port as our input and output.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

use broodmate_base::{Error, Result};
use broodmate_core::uci::{GREETING, HANG_UP};
use broodmate_model::BoardTools;

use crate::firmware::Firmware;
use crate::tool::Tool;

/// How long firmware may take to greet us.
const PATIENCE: Duration = Duration::from_secs(20);

/// How time passes on an emulated board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EmulatorClock {
    /// As it does for us.
    Real,
    /// By a nanosecond for each instruction, whatever else this machine is doing.
    Counted,
}

/// QEMU, set up as one board.
pub struct Emulator(Command);

impl Emulator {
    pub fn new(kit: BoardTools, pace: EmulatorClock) -> Result<Self> {
        let machine = kit.machine.ok_or_else(|| {
            Error::new(format!("QEMU has no model of {}", kit.board.name))
                .help(format!("try its twin: `broodmate engine --board {}`", kit.board.name))
        })?;
        Tool::QEMU.require()?;
        let mut qemu = Tool::QEMU.command();
        qemu.args(["-M", machine, "-display", "none", "-monitor", "none", "-serial", "stdio"]);
        // Firmware resets itself after a crash.
        qemu.arg("-no-reboot").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if pace == EmulatorClock::Counted {
            qemu.args(["-icount", "shift=0"]);
        }
        // QEMU outlives the end of its input, and a GUI may kill us without warning.
        Ok(Self(qemu))
    }

    /// Runs `firmware` until it has dealt with `quit`, or with the whole of `input`.
    pub fn run(
        mut self,
        firmware: &Firmware,
        mut input: impl Read + Send + 'static,
        output: &mut dyn Write,
    ) -> Result<()> {
        let file = firmware.temporary_file()?;
        let child = self.0.arg("-kernel").arg(&file).spawn();
        let mut qemu = Running(child.map_err(|error| Tool::QEMU.did_not_start(error))?);
        let mut port = qemu.0.stdin.take().ok_or(io::Error::from(io::ErrorKind::BrokenPipe))?;
        let lines = qemu.lines()?;

        // A UART drops whatever comes before it is set up.
        if !lines.recv_timeout(PATIENCE).is_ok_and(|line| line.starts_with(GREETING)) {
            return Err(qemu.failure("the firmware did not start"));
        }
        drop(file);
        thread::Builder::new().spawn(move || {
            // Input that fails has ended, and a QEMU that is gone is noticed by its output.
            let _ = io::copy(&mut input, &mut port);
            let _ = writeln!(port, "\n{HANG_UP}");
        })?;

        for line in lines {
            // The firmware is done with us, and greets whoever is next.
            if line.starts_with(GREETING) {
                return Ok(());
            }
            writeln!(output, "{line}")?;
            output.flush()?;
        }
        Err(qemu.failure("the firmware crashed"))
    }
}

/// A QEMU process. Dropping it ends it.
struct Running(Child);

impl Running {
    fn lines(&mut self) -> io::Result<Receiver<String>> {
        let port = BufReader::new(self.0.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        let (sender, lines) = channel();
        thread::Builder::new().spawn(move || {
            let mut lines = port.split(b'\n').map_while(io::Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into()))
        })?;
        Ok(lines)
    }

    /// An error that quotes the first thing QEMU had to say.
    fn failure(mut self, cause: &str) -> Error {
        let complaints = self.0.stderr.take();
        drop(self);
        let first = complaints.and_then(|pipe| BufReader::new(pipe).lines().next()?.ok());
        Error::new(first.map_or(cause.into(), |complaint| format!("{cause}: {complaint}")))
            .help("if you changed the firmware, check that its stack has room")
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Both fail only if it is gone already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
