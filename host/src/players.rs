//! What the word PLAYER means on the command line.

use std::path::Path;
use std::sync::Arc;

use broodmate_core::game::Game;
use broodmate_core::genome::GenomeId;
use broodmate_core::player::{Greedy, RandomMover};

use crate::files::{Text, genomes};
use crate::run::champion_in;
use crate::store::{self, Store};
use crate::{Catalogue, Error, Individual, Result, SharedPlayer};

/// The name of the shipped champion, which is the default player.
pub const CHAMPION: &str = "champion";

/// A player, found and checked.
pub enum AnyPlayer {
    Bred(Individual),
    Random,
    Greedy,
    /// The command line of a UCI engine.
    Uci(Vec<String>),
}

impl AnyPlayer {
    pub fn find(name: &str, catalogue: &Catalogue) -> Result<Self> {
        match (name, name.strip_prefix("uci:")) {
            ("random", _) => Ok(Self::Random),
            ("greedy", _) => Ok(Self::Greedy),
            (_, Some(command)) => {
                command_line(command).map(Self::Uci).map_err(|error| error.at(name))
            }
            _ => Individual::load(name, catalogue).map(Self::Bred),
        }
    }

    /// The name that finds the file or folder at `path`, and not a built-in player.
    pub fn name_of(path: &Path) -> String {
        let name = path.to_string_lossy();
        let taken = [CHAMPION, "random", "greedy"].contains(&&*name) || name.starts_with("uci:");
        format!("{}{name}", if taken { "./" } else { "" })
    }

    /// The player, if it can think in this process.
    pub fn local<G: Game>(&self) -> Result<SharedPlayer<G>> {
        match self {
            Self::Bred(individual) => individual.player(),
            Self::Random => Ok(Arc::new(RandomMover)),
            Self::Greedy => Ok(Arc::new(Greedy::default())),
            Self::Uci(_) => Err(Error::new("an outside engine can play only in `match`")
                .mend("name a genome file, a run folder, champion, greedy or random")),
        }
    }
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
            let text = Text::new(CHAMPION, include_str!("../champions/chess.txt"));
            return genomes::read(&text, None, catalogue);
        }
        let numbered = name.rsplit_once('#').filter(|_| !Path::new(name).exists());
        let (path, id) = match numbered.and_then(|(path, id)| Some((path, id.parse().ok()?))) {
            Some((path, id)) => (Path::new(path), Some(GenomeId(id))),
            None => (Path::new(name), None),
        };
        if path.is_dir() {
            Self::of_run(path, id, catalogue)
        } else if path.exists() {
            genomes::read(&Text::read(path)?, id, catalogue)
        } else {
            Err(Error::new("no such file, folder or built-in player").at(path.display()).mend(
                "a player is a genome file, a run folder, champion, greedy, random or uci:COMMAND",
            ))
        }
    }

    fn of_run(folder: &Path, id: Option<GenomeId>, catalogue: &Catalogue) -> Result<Self> {
        let file = champion_in(folder);
        if id.is_none() && file.exists() {
            return genomes::read(&Text::read(&file)?, None, catalogue);
        }
        let from_store = || {
            let store = Store::read(folder, catalogue)?;
            let champion = genomes::read(
                &Text::new("its champion", &store.champion_text()?),
                None,
                catalogue,
            )?;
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
