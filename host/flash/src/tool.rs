//! The external programs that flashing needs, and how to install them.

use std::io;
use std::process::{Command, Stdio};

use broodmate_base::{Error, Result, child};

/// A program on the `PATH`.
pub(crate) struct Tool {
    name: &'static str,
    install_hint: &'static str,
}

impl Tool {
    pub(crate) const CARGO: Self =
        Self { name: "cargo", install_hint: "install Rust from https://rustup.rs" };
    pub(crate) const RUSTC: Self = Self { name: "rustc", ..Self::CARGO };
    pub(crate) const FLIP_LINK: Self =
        Self { name: "flip-link", install_hint: "run `cargo install flip-link`" };
    pub(crate) const PROBE_RS: Self =
        Self { name: "probe-rs", install_hint: "run `cargo install probe-rs-tools --locked`" };
    pub(crate) const QEMU_ARM: Self = Self {
        name: "qemu-system-arm",
        install_hint: cfg_select! {
            target_os = "macos" => "run `brew install qemu`",
            windows => "run `winget install SoftwareFreedomConservancy.QEMU`, and add it to the PATH",
            _ => "run `sudo apt-get install qemu-system-arm`, or your system's equivalent",
        },
    };
    pub(crate) const QEMU_RISCV: Self = Self {
        name: "qemu-system-riscv32",
        install_hint: match cfg!(target_os = "linux") {
            true => "run `sudo apt-get install qemu-system-misc`, or your system's equivalent",
            false => Self::QEMU_ARM.install_hint,
        },
    };

    /// A command for this program, with standard input closed.
    pub(crate) fn command(&self) -> Command {
        let mut command = child::command(self.name);
        command.stdin(Stdio::null());
        command
    }

    /// Checks that the program is installed and starts.
    pub(crate) fn require(&self) -> Result<()> {
        self.command().arg("--help").output().map(drop).map_err(|error| self.start_error(error))
    }

    pub(crate) fn start_error(&self, error: io::Error) -> Error {
        let cause = match error.kind() {
            io::ErrorKind::NotFound => format!("{} is not installed", self.name),
            _ => format!("{} did not start: {error}", self.name),
        };
        Error::new(cause).help(self.install_hint)
    }
}
