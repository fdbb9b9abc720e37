//! The players of the benchmark. All run over UCI, so that they have the same overhead.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use broodmate_benches::{champion, engine, program, release};

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    This,
    Release,
}

impl Version {
    pub fn name(self) -> &'static str {
        match self {
            Self::This => "this",
            Self::Release => "release",
        }
    }

    pub fn program(self) -> Command {
        match self {
            Self::This => program(),
            Self::Release => Command::new(self.path()),
        }
    }

    fn path(self) -> PathBuf {
        match self {
            Self::This => env::current_exe().unwrap(),
            Self::Release => release(),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Player {
    /// The champion of a run after so many minutes.
    Bred(Version, u32),
    Shipped(Version),
    Stockfish,
}

impl Player {
    /// The player's name in file names.
    pub fn stem(self) -> String {
        match self {
            Self::Bred(version, minutes) => format!("{}-{minutes}", version.name()),
            Self::Shipped(version) => format!("{}-shipped", version.name()),
            Self::Stockfish => "stockfish".into(),
        }
    }

    /// The player's name in a match.
    pub fn command(self) -> String {
        let (version, genome) = match self {
            Self::Bred(version, _) => (version, format!("{}.txt", self.stem())),
            Self::Shipped(Version::This) => (Version::This, champion("chess")),
            Self::Shipped(Version::Release) => (Version::Release, "champion".into()),
            Self::Stockfish => return format!("uci:'{}'", engine("stockfish").display()),
        };
        format!("uci:'{}' engine '{genome}'", version.path().display())
    }
}
