//! The one description of a player, wherever it comes from.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use broodmate_base::{Error, Result, shell};
use broodmate_core::Seed;
use broodmate_core::game::Dialect;
use broodmate_core::genome::GenomeId;
use broodmate_core::search::{Board, Level};
use broodmate_model::{AnyGame, BuiltIn, Individual, Searcher};

/// Each protocol by its name in `NAME:COMMAND` and in `proto=NAME`.
pub(crate) const PROTOCOLS: [(&str, Protocol); 4] = [
    ("uci", Protocol::Universal(Dialect::Uci)),
    ("uai", Protocol::Universal(Dialect::Uai)),
    ("xboard", Protocol::Cecp),
    ("gtp", Protocol::Gtp),
];

/// The ID of a genome that plays in a run without being one of its members.
pub const OUTSIDER: GenomeId = GenomeId(u64::MAX);

/// What PLAYER stands for on the command line, and who plays in a job.
#[derive(Clone, Debug)]
pub enum PlayerSpec {
    /// A bred player.
    Genome(Individual),
    /// A bred player's twin: the host's exact copy of how it plays on a board.
    Twin(Individual, &'static Board),
    /// A bred player that is held to a level.
    AtLevel(Individual, Level),
    /// A fixed reference player.
    BuiltIn(BuiltIn),
    /// A person at the terminal.
    Human,
    /// Another program, or a board on a serial port.
    Engine(Arc<EngineSpec>),
}

/// An outside engine, and how it is run.
#[derive(Clone, Debug)]
pub struct EngineSpec {
    /// What it speaks.
    pub protocol: Protocol,
    /// Where it is.
    pub address: EngineAddress,
    /// Its working folder, if that is not ours.
    pub folder: Option<PathBuf>,
    /// Its own options, which it must have.
    pub options: Vec<EngineOption>,
    /// How far it may overstep its clock.
    pub time_margin: Duration,
    /// Whether it is started anew for each game.
    pub restarts: bool,
}

/// An option of an outside engine.
#[derive(Clone, Debug, PartialEq)]
pub struct EngineOption {
    /// The option's name, in any case.
    pub name: String,
    /// The value to set.
    pub value: String,
}

/// The protocol of an outside engine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Protocol {
    /// UCI or UAI.
    Universal(Dialect),
    /// CECP, the protocol of XBoard.
    Cecp,
    /// The Go Text Protocol, for Othello.
    Gtp,
}

/// Where an outside engine is.
#[derive(Clone, Debug)]
pub enum EngineAddress {
    /// A program and its arguments.
    Program(Vec<String>),
    /// The name of a serial port.
    SerialPort(String),
}

impl PlayerSpec {
    /// The reference opponent of every run.
    pub const GREEDY: Self = Self::BuiltIn(BuiltIn::Greedy);

    /// Parses the name of a built-in player, a human or an outside engine. Returns `None` for any
    /// other name.
    pub fn without_genome(name: &str) -> Option<Result<Self>> {
        if let Some(port) = name.strip_prefix("serial:") {
            let address = EngineAddress::SerialPort(port.into());
            return Some(Ok(Self::engine(Protocol::Universal(Dialect::Uci), address)));
        } else if name == "human" {
            return Some(Ok(Self::Human));
        }
        let engine = PROTOCOLS.into_iter().find_map(|(prefix, protocol)| {
            let words = EngineAddress::command_line(name.strip_prefix(prefix)?.strip_prefix(':')?);
            let words = words.map_err(|error| error.at(name));
            Some(words.map(|words| Self::engine(protocol, EngineAddress::Program(words))))
        });
        let built_in = BuiltIn::ALL.into_iter().find(|(word, _)| *word == name);
        engine.or(built_in.map(|(_, player)| Ok(Self::BuiltIn(player))))
    }

    fn engine(protocol: Protocol, address: EngineAddress) -> Self {
        let (folder, options, time_margin, restarts) = Default::default();
        Self::Engine(
            EngineSpec { protocol, address, folder, options, time_margin, restarts }.into(),
        )
    }

    /// The same kind of player with another genome, if it has one.
    #[must_use]
    pub fn with_genome(&self, individual: Individual) -> Self {
        match *self {
            Self::Genome(_) => Self::Genome(individual),
            Self::Twin(_, board) => Self::Twin(individual, board),
            Self::AtLevel(_, level) => Self::AtLevel(individual, level),
            _ => self.clone(),
        }
    }

    /// The player's genome, if it has one.
    pub fn genome(&self) -> Option<&Individual> {
        match self {
            Self::Genome(own) | Self::Twin(own, _) | Self::AtLevel(own, _) => Some(own),
            _ => None,
        }
    }

    /// The ID of the player's genome, unless it has none or is an [`OUTSIDER`].
    pub fn id(&self) -> Option<GenomeId> {
        self.genome().map(|individual| individual.id).filter(|&id| id != OUTSIDER)
    }

    /// Whether it searches in this process, and so can play in a job.
    pub fn is_local(&self) -> bool {
        !matches!(self, Self::Human | Self::Engine(..))
    }

    /// The player's searcher. Fails unless it is [local](Self::is_local) and plays `game`.
    pub fn searcher(&self, game: AnyGame) -> Result<Searcher> {
        let who = match self {
            Self::Genome(individual) => return individual.searcher(game),
            Self::Twin(individual, board) => {
                return Ok(game.twin(&individual.searcher(game)?, board));
            }
            Self::AtLevel(individual, level) => {
                return Ok(game.at_level(&individual.searcher(game)?, *level, Seed::default()));
            }
            Self::BuiltIn(player) => return game.built_in(*player),
            Self::Human => "a human",
            Self::Engine(..) => "an outside engine",
        };
        Err(Error::new(format!(
            "{who} can play only in `play`, `match`, `league` and other commands that referee"
        ))
        .help("name a genome file, a run folder, or a built-in player like champion"))
    }
}

impl Protocol {
    /// `UCI`, `UAI` or `CECP`.
    pub fn name(self) -> String {
        match self {
            Self::Universal(dialect) => dialect.greeting().to_uppercase(),
            Self::Cecp => "CECP".into(),
            Self::Gtp => "GTP".into(),
        }
    }
}

impl EngineAddress {
    /// Splits a command as a shell would, though no shell runs it. A path needs no quotes.
    pub(crate) fn command_line(command: &str) -> Result<Vec<String>> {
        if Path::new(command).is_file() {
            return Ok(vec![command.into()]);
        }
        shell::split(command).filter(|words| !words.is_empty()).ok_or_else(|| {
            Error::new("this is not a command")
                .help("write it like \"uci:gnuchess --uci\", with quotes closed")
        })
    }
}
