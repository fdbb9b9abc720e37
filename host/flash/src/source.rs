//! Builds the firmware from source.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use broodmate_base::{Error, Result};
use broodmate_core::game::chess::Chess;
use broodmate_model::{AnyGame, BoardTools};
use serde_json::Value;

use crate::firmware::Firmware;
use crate::tool::Tool;

const FOLDER: &str = "firmware-example";

/// The folder of a firmware crate.
pub struct Source(PathBuf);

impl Source {
    /// Looks in the checkout that this program was built from, and then in the current folder.
    pub fn find() -> Result<Self> {
        let in_checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(FOLDER);
        Self::at(&in_checkout).or_else(|_| Self::at(Path::new(FOLDER))).map_err(|_| {
            Error::new("the firmware's source was not found").help(format!(
                "run this in a checkout of Broodmate, or give --firmware its `{FOLDER}` folder or \
                 an ELF file built from that"
            ))
        })
    }

    /// Checks that `folder` holds a firmware crate.
    pub fn at(folder: &Path) -> Result<Self> {
        if !["Cargo.toml", "memory"].iter().all(|part| folder.join(part).exists()) {
            return Err(Error::new("this folder holds no firmware")
                .at(folder.display())
                .help(format!("name the `{FOLDER}` folder of a checkout, or an ELF file")));
        }
        Ok(Self(folder.into()))
    }

    /// Builds the firmware for a board and a game.
    pub fn build(&self, tools: BoardTools, game: AnyGame) -> Result<Firmware> {
        // All games share one output path, so the lock is held until the file has been read.
        let manifest = self.0.join("Cargo.toml");
        let lock = File::open(&manifest).map_err(|error| Error::file(&manifest, error))?;
        // Windows locks are mandatory, and would keep Cargo from reading the manifest.
        if cfg!(unix) {
            lock.lock()?;
        }
        Firmware::read(&self.compile(tools, game)?, tools)
    }

    /// Runs Cargo, and returns the path of the ELF file.
    fn compile(&self, tools: BoardTools, game: AnyGame) -> Result<PathBuf> {
        self.require_target(tools.target)?;
        Tool::FLIP_LINK.require()?;

        let mut cargo = Tool::CARGO.command();
        cargo.args(["build", "--release", "--message-format=json-render-diagnostics"]);
        cargo.args(["--features", tools.board.name, "--target", tools.target]);
        if !game.is::<Chess>() {
            cargo.args(["--features", game.name()]);
        }
        // Flags that were meant for the desktop, such as `target-cpu=native`, would break the build.
        cargo.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
        let output = cargo.current_dir(&self.0).stderr(Stdio::inherit()).output();
        let output = output.map_err(|error| Tool::CARGO.start_error(error))?;

        let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
        let program = |message: Value| message["executable"].as_str().map(PathBuf::from);
        let built = messages.map_while(Result::ok).filter_map(program).last();
        built.filter(|_| output.status.success()).ok_or_else(|| {
            Error::new("the firmware did not build")
                .at(self.0.display())
                .help("see Cargo's messages above")
        })
    }

    fn require_target(&self, target: &str) -> Result<()> {
        let mut rustc = Tool::RUSTC.command();
        rustc.args(["--print", "target-libdir", "--target", target]).current_dir(&self.0);
        let output = rustc.output().map_err(|error| Tool::RUSTC.start_error(error))?;
        let libraries = fs::read_dir(String::from_utf8_lossy(&output.stdout).trim());
        if libraries.is_ok_and(|mut entries| entries.next().is_some()) {
            return Ok(());
        }
        Err(Error::new(format!("Rust's target {target} is not installed"))
            .help(format!("run `rustup target add {target}`")))
    }
}
