//! Runs firmware in QEMU, with its serial port as the input and output.

use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

use broodmate_base::{Error, Result};
use broodmate_core::uci::{GREETING, HANG_UP};
use broodmate_model::{BoardTools, Machine};

use crate::firmware::Firmware;
use crate::tool::Tool;

/// How long to wait for the firmware's greeting line.
const STARTUP_TIMEOUT: Duration = Duration::from_secs(20);

/// How time passes on an emulated board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EmulatorClock {
    /// Wall-clock time.
    Real,
    /// One nanosecond for each instruction (QEMU's `-icount`), whatever the load on the host.
    Counted,
}

/// A QEMU command, configured for one board.
pub struct Emulator(Command, Tool);

impl Emulator {
    /// Fails if QEMU is not installed, or has no model of the board.
    pub fn new(tools: BoardTools, clock: EmulatorClock) -> Result<Self> {
        let (Machine::Model(machine) | Machine::Generic(machine)) =
            tools.emulator.ok_or_else(|| {
                Error::new(format!("QEMU has no model of {}", tools.board.name))
                    .help(format!("try its twin: `broodmate engine --board {}`", tools.board.name))
            })?;
        let is_riscv = tools.target.starts_with("riscv");
        let tool = if is_riscv { Tool::QEMU_RISCV } else { Tool::QEMU_ARM };
        tool.require()?;
        let mut qemu = tool.command();
        if is_riscv {
            qemu.args(["-bios", "none"]);
        }
        qemu.args(["-M", machine, "-display", "none", "-monitor", "none", "-serial", "stdio"]);
        // Firmware resets itself after a crash.
        qemu.arg("-no-reboot").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if clock == EmulatorClock::Counted {
            qemu.args(["-icount", "shift=0"]);
        }
        Ok(Self(qemu, tool))
    }

    /// Runs `firmware` until it has handled `quit`, or the whole of `input`.
    pub fn run(
        mut self,
        firmware: &Firmware,
        mut input: impl Read + Send + 'static,
        output: &mut dyn Write,
    ) -> Result<()> {
        let file = firmware.temporary_file()?;
        let child = self.0.arg("-kernel").arg(&file).spawn();
        let mut qemu = QemuProcess(child.map_err(|error| self.1.start_error(error))?);
        let mut port = qemu.0.stdin.take().ok_or(io::Error::from(io::ErrorKind::BrokenPipe))?;
        let lines = qemu.lines()?;

        // A UART drops input that arrives before it is initialised, so wait for the greeting.
        if !lines.recv_timeout(STARTUP_TIMEOUT).is_ok_and(|line| line.starts_with(GREETING)) {
            return Err(qemu.failure("the firmware did not start"));
        }
        drop(file);
        if io::stdin().is_terminal() {
            writeln!(output, "The board is ready. Type `help` to play it, or `uci`.")?;
        }
        thread::Builder::new().spawn(move || {
            // A read error counts as the end of input. A dead QEMU is noticed when its output ends.
            let _ = io::copy(&mut input, &mut port);
            let _ = writeln!(port, "\n{HANG_UP}");
        })?;

        for line in lines {
            // A second greeting means that the session has ended.
            if line.starts_with(GREETING) {
                return Ok(());
            }
            writeln!(output, "{}", line.trim_end_matches('\r'))?;
            output.flush()?;
        }
        Err(qemu.failure("the firmware crashed"))
    }
}

/// A QEMU process, which is killed on drop.
struct QemuProcess(Child);

impl QemuProcess {
    fn lines(&mut self) -> io::Result<Receiver<String>> {
        let port = BufReader::new(self.0.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        let (sender, lines) = channel();
        thread::Builder::new().spawn(move || {
            let mut lines = port.split(b'\n').map_while(io::Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into()))
        })?;
        Ok(lines)
    }

    /// Kills QEMU, and returns an error that quotes the first line of its standard error.
    fn failure(mut self, cause: &str) -> Error {
        let stderr = self.0.stderr.take();
        drop(self);
        let first = stderr.and_then(|pipe| BufReader::new(pipe).lines().next()?.ok());
        Error::new(first.map_or(cause.into(), |message| format!("{cause}: {message}")))
            .help("if you changed the firmware, check that its stack has room")
    }
}

impl Drop for QemuProcess {
    fn drop(&mut self) {
        // Both fail only if the process has already ended.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
