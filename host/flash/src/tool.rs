//! The outside programs that flashing takes, and how to get them.

use std::io;
use std::process::{Command, Stdio};

use broodmate_base::{Error, Result, child};

/// A program on the `PATH`.
pub struct Tool {
    name: &'static str,
    remedy: &'static str,
}

impl Tool {
    pub const CARGO: Self = Self { name: "cargo", remedy: "install Rust from https://rustup.rs" };
    pub const RUSTC: Self = Self { name: "rustc", ..Self::CARGO };
    pub const FLIP_LINK: Self = Self { name: "flip-link", remedy: "run `cargo install flip-link`" };
    pub const PROBE_RS: Self =
        Self { name: "probe-rs", remedy: "run `cargo install probe-rs-tools --locked`" };
    pub const QEMU: Self = Self {
        name: "qemu-system-arm",
        remedy: cfg_select! {
            target_os = "macos" => "run `brew install qemu`",
            windows => "run `winget install SoftwareFreedomConservancy.QEMU`, and add it to the PATH",
            _ => "run `sudo apt-get install qemu-system-arm`, or your system's equivalent",
        },
    };

    /// A call of it, which leaves our standard input alone.
    pub fn command(&self) -> Command {
        let mut command = child::command(self.name);
        command.stdin(Stdio::null());
        command
    }

    /// Checks that it starts.
    pub fn require(&self) -> Result<()> {
        self.command().arg("--help").output().map(drop).map_err(|error| self.did_not_start(error))
    }

    pub fn did_not_start(&self, error: io::Error) -> Error {
        let cause = match error.kind() {
            io::ErrorKind::NotFound => format!("{} is not installed", self.name),
            _ => format!("{} did not start: {error}", self.name),
        };
        Error::new(cause).help(self.remedy)
    }
}
