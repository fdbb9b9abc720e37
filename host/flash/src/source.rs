//! Builds the firmware from source.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use broodmate_base::{Digest, Error, Result};
use broodmate_core::game::chess::Chess;
use broodmate_model::{AnyGame, BoardTools};
use etcetera::BaseStrategy;
use serde_json::Value;

use crate::firmware::Firmware;
use crate::tool::Tool;

const FOLDER: &str = "firmware-example";

/// The path and the content of each file of the firmware and the core.
const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// The folder of a firmware crate.
pub struct Source(PathBuf);

impl Source {
    /// The checkout that this program was built from or, if that is gone, the program's own copy.
    pub fn find() -> Result<Self> {
        let in_checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(FOLDER);
        Self::at(&in_checkout).or_else(|_| Self::unpack())
    }

    /// Writes [`FILES`] to the user's cache folder, unless they are there.
    fn unpack() -> Result<Self> {
        let cache =
            etcetera::choose_base_strategy().map_err(Error::new)?.cache_dir().join("broodmate");
        let digest =
            FILES.iter().fold(Digest::default(), |all, (name, bytes)| all.with(name).with(bytes));
        let root = cache.join(format!("firmware-{digest}"));
        let write = || {
            fs::create_dir_all(&cache)?;
            let draft = tempfile::tempdir_in(&cache)?;
            for (path, bytes) in FILES.iter().map(|(name, bytes)| (draft.path().join(name), bytes))
            {
                path.parent().map(fs::create_dir_all).transpose()?;
                fs::write(path, bytes)?;
            }
            fs::rename(draft.path(), &root)
        };
        // Another process may be first to rename its copy.
        if !root.exists()
            && let Err(error) = write()
            && !root.exists()
        {
            return Err(Error::file(&cache, error));
        }
        Self::at(&root.join(FOLDER))
    }

    /// Checks that `folder` holds a firmware crate.
    pub fn at(folder: &Path) -> Result<Self> {
        if !["Cargo.toml", "player.x"].iter().all(|part| folder.join(part).exists()) {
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
        if tools.target.starts_with("thumb") {
            Tool::FLIP_LINK.require()?;
        }

        let mut cargo = Tool::CARGO.command();
        cargo.args(["build", "--release", "--message-format=json-render-diagnostics"]);
        cargo.args(["--bin", tools.program, "--target", tools.target]);
        for feature in tools.features().chain(Some(game.name()).filter(|_| !game.is::<Chess>())) {
            cargo.args(["--features", feature]);
        }
        cargo.env("BROODMATE_BOARD", tools.board.name);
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
