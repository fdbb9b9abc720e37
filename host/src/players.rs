//! What the word PLAYER means on the command line.

use std::any::Any;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::Arc;

use broodmate_core::Seed;
use broodmate_core::chess::Chess;
use broodmate_core::game::Game;
use broodmate_core::genome::GenomeId;
use broodmate_core::player::{Greedy, MonteCarlo, RandomMover};
use broodmate_core::turing::Turing;

use crate::files::genomes;
use crate::run::champion_in;
use crate::store::{self, Store};
use crate::{Catalogue, Error, Individual, Result, SharedPlayer};

/// The name of the shipped champion, which is the default player.
pub const CHAMPION: &str = "champion";

/// The players that go by a word, besides the champion.
const BUILT_IN: [(&str, AnyPlayer); 5] = [
    ("greedy", AnyPlayer::Greedy),
    ("random", AnyPlayer::Random),
    ("turing", AnyPlayer::Turing),
    ("montecarlo", AnyPlayer::MonteCarlo),
    ("human", AnyPlayer::Human),
];
const PREFIXES: [(&str, Protocol); 2] = [("uci:", Protocol::Uci), ("xboard:", Protocol::Cecp)];

/// A player, found and checked.
pub enum AnyPlayer {
    Bred(Individual),
    Random,
    Greedy,
    Turing,
    MonteCarlo,
    Human,
    Outside(EngineCommand),
}

/// How to start an outside engine, and talk to it.
pub struct EngineCommand {
    pub protocol: Protocol,
    /// The program and its arguments.
    pub words: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum Protocol {
    Uci,
    Cecp,
}

impl AnyPlayer {
    pub fn find(name: &str, catalogue: &Catalogue) -> Result<Self> {
        Self::without_genome(name)
            .unwrap_or_else(|| Individual::load(name, catalogue).map(Self::Bred))
    }

    fn without_genome(name: &str) -> Option<Result<Self>> {
        let outside = PREFIXES.into_iter().find_map(|(prefix, protocol)| {
            let words = command_line(name.strip_prefix(prefix)?).map_err(|error| error.at(name));
            Some(words.map(|words| Self::Outside(EngineCommand { protocol, words })))
        });
        outside.or(BUILT_IN.into_iter().find(|(own, _)| *own == name).map(|(_, player)| Ok(player)))
    }

    /// The name that finds the file or folder at `path`, and not a built-in player.
    pub fn name_of(path: &Path) -> String {
        let name = path.to_string_lossy();
        let taken = name == CHAMPION || Self::without_genome(&name).is_some();
        format!("{}{name}", if taken { "./" } else { "" })
    }

    /// The player, if it can think in this process.
    pub fn local<G: Game>(&self) -> Result<SharedPlayer<G>> {
        let elsewhere = |who| {
            Error::new(format!("{who} can play only in `match` and `play`"))
                .mend("name a genome file, a run folder, or a built-in player like champion")
        };
        match self {
            Self::Bred(individual) => individual.player(),
            Self::Random => Ok(Arc::new(RandomMover)),
            Self::Greedy => Ok(Arc::new(Greedy::default())),
            Self::Turing => only_for_chess(Arc::new(Turing)),
            Self::MonteCarlo => Ok(Arc::new(MonteCarlo)),
            Self::Human => Err(elsewhere("a human")),
            Self::Outside(_) => Err(elsewhere("an outside engine")),
        }
    }
}

fn only_for_chess<G: Game>(player: SharedPlayer<Chess>) -> Result<SharedPlayer<G>> {
    let same = (&player as &dyn Any).downcast_ref().cloned();
    same.ok_or_else(|| Error::new("this player knows only chess").mend("leave out --game"))
}

/// A seed that differs from call to call, for games that are played for fun.
pub fn fresh_seed() -> Seed {
    Seed(RandomState::new().hash_one(()))
}

/// Splits a command as a shell would, though no shell runs it. A path needs no quotes.
fn command_line(command: &str) -> Result<Vec<String>> {
    if Path::new(command).is_file() {
        return Ok(vec![command.into()]);
    }
    shell_words::split(command).ok().filter(|words| !words.is_empty()).ok_or_else(|| {
        Error::new("this is not a command")
            .mend("write it like \"uci:gnuchess --uci\", with quotes closed")
    })
}

impl Individual {
    /// Loads `champion` (the shipped one), a genome or pool file, or the champion of a run folder.
    /// `#ID` after a file or a folder picks that genome.
    ///
    /// ```
    /// use broodmate::{Catalogue, Individual};
    ///
    /// let champion = Individual::load("champion", &Catalogue::default())?;
    /// assert_eq!(champion.species().game(), "chess");
    /// # Ok::<(), broodmate::Error>(())
    /// ```
    pub fn load(name: &str, catalogue: &Catalogue) -> Result<Self> {
        if name == CHAMPION {
            return genomes::from_text(CHAMPION, include_str!("../champions/chess.txt"), catalogue);
        }
        let numbered = name.rsplit_once('#').filter(|_| !Path::new(name).exists());
        let (path, id) = match numbered.and_then(|(path, id)| Some((path, id.parse().ok()?))) {
            Some((path, id)) => (Path::new(path), Some(GenomeId(id))),
            None => (Path::new(name), None),
        };
        if path.is_dir() {
            Self::of_run(path, id, catalogue)
        } else if path.exists() {
            genomes::from_file(path, id, catalogue)
        } else {
            let words = BUILT_IN.map(|(word, _)| word).join(", ");
            Err(Error::new("no such file, folder or built-in player").at(path.display()).mend(format!(
                "a player is a genome file, a run folder, {CHAMPION}, {words}, uci:COMMAND or xboard:COMMAND"
            )))
        }
    }

    fn of_run(folder: &Path, id: Option<GenomeId>, catalogue: &Catalogue) -> Result<Self> {
        let file = champion_in(folder);
        if id.is_none() && file.exists() {
            return genomes::from_file(&file, None, catalogue);
        }
        let from_store = || {
            let store = Store::read(folder, catalogue)?;
            let champion = genomes::from_text("its champion", &store.champion_text()?, catalogue)?;
            match id.filter(|&id| id != champion.id) {
                None => Ok(champion),
                Some(id) if store.archive().has(id)? => store.archive().individual(id),
                Some(id) => Err(Error::new(format!("this run has no genome with ID {id}")).mend(
                    "`export --pool` lists the living, and `export --pgn` names every player",
                )),
            }
        };
        from_store().map_err(|error: Error| error.at(store::path_in(folder).display()))
    }
}
