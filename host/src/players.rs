//! What the word PLAYER means on the command line.

use std::any::Any;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use broodmate_core::Seed;
use broodmate_core::game::chess::Chess;
use broodmate_core::game::{Dialect, Game};
use broodmate_core::genome::GenomeId;
use broodmate_core::search::Board;
use broodmate_core::species::simple::{Baseline, Greedy, MonteCarlo, RandomMover, Turing};

use crate::board::{Kit, Paced, Twin};
use crate::files::genomes::{self, SHIPPED};
use crate::run::{champion_in, collection_in};
use crate::serial::Port;
use crate::store::{self, Store};
use crate::{AnyGame, Catalogue, Error, Individual, Result, SharedPlayer};

/// The name of the shipped champion, which is the default player.
pub const CHAMPION: &str = SHIPPED[0].0;

/// The players that go by a word, besides the shipped genomes.
const BUILT_IN: [(&str, AnyPlayer); 6] = [
    ("greedy", AnyPlayer::Greedy),
    ("baseline", AnyPlayer::Baseline),
    ("random", AnyPlayer::Random),
    ("turing", AnyPlayer::Turing),
    ("montecarlo", AnyPlayer::MonteCarlo),
    ("human", AnyPlayer::Human),
];
const PREFIXES: [(&str, Protocol); 3] = [
    ("uci:", Protocol::Universal(Dialect::Uci)),
    ("uai:", Protocol::Universal(Dialect::Uai)),
    ("xboard:", Protocol::Cecp),
];

const SERIAL: &str = "serial:";

/// A player, found and checked.
pub enum AnyPlayer {
    Bred(Individual),
    /// A bred player, as it plays on a board.
    Twin(Individual, &'static Board),
    Random,
    Greedy,
    Baseline,
    Turing,
    MonteCarlo,
    Human,
    Outside(EngineCommand),
}

/// How to start an outside engine, and talk to it.
pub struct EngineCommand {
    pub protocol: Protocol,
    pub place: Place,
    /// What went wrong in each start since the last that worked.
    pub failed_starts: Mutex<Vec<String>>,
    /// Set once the engine has been tried, if it answered.
    pub findings: OnceLock<Findings>,
}

/// What was learnt by trying an outside engine.
pub struct Findings {
    /// The CECP command that limits its depth.
    pub depth_command: &'static str,
    /// What it calls itself; for a board, also the result of a fixed search.
    pub signature: String,
    /// The name and the value of each of its text options.
    pub texts: Vec<(String, String)>,
}

impl EngineCommand {
    fn new(protocol: Protocol, place: Place) -> Self {
        Self { protocol, place, failed_starts: Mutex::default(), findings: OnceLock::new() }
    }
}

/// Where an outside engine is.
pub enum Place {
    /// In a program, which takes these arguments.
    Program(Vec<String>),
    /// At the other end of a wire.
    Port(Port),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Protocol {
    /// UCI or UAI.
    Universal(Dialect),
    Cecp,
}

impl EngineCommand {
    /// The same engine, if it may play `game`. A board speaks whatever its game does.
    pub fn for_game(self, game: AnyGame) -> Result<Self> {
        let native = Protocol::Universal(game.dialect());
        match self.protocol {
            _ if matches!(self.place, Place::Port(_)) => Ok(Self { protocol: native, ..self }),
            Protocol::Cecp if game.is::<Chess>() => Ok(self),
            protocol if protocol == native => Ok(self),
            protocol => Err(Error::new(format!("{game} is not played over {}", protocol.name()))
                .mend(format!("write {}:COMMAND, or choose a --game", game.dialect().greeting()))),
        }
    }
}

impl AnyPlayer {
    /// The game of the genome that `name` finds, if it finds one. Every game has a `champion`.
    pub fn game_of(name: &str, catalogue: &Catalogue) -> Option<AnyGame> {
        // A pipe can be read only once.
        let is_pipe =
            std::fs::metadata(name).is_ok_and(|found| !found.is_file() && !found.is_dir());
        if Self::is_not_a_path(name) || is_champion(name) || is_pipe {
            return None;
        }
        match Self::find(name, catalogue).ok()? {
            Self::Bred(individual) | Self::Twin(individual, _) => Some(individual.species().game()),
            _ => None,
        }
    }

    pub fn find(name: &str, catalogue: &Catalogue) -> Result<Self> {
        if let Some(path) = name.strip_prefix(SERIAL) {
            let place = Place::Port(Port::open(path).map_err(|error| error.at(name))?);
            return Ok(Self::Outside(EngineCommand::new(Protocol::Universal(Dialect::Uci), place)));
        }
        let on_board = name.rsplit_once('@').filter(|_| !Path::new(name).exists());
        let twin = on_board.and_then(|(player, board)| Some((player, Kit::named(board).ok()?)));
        Self::without_genome(name).unwrap_or_else(|| match twin {
            Some((player, kit)) => Self::find_on(Some(kit.board), player, catalogue),
            None => Individual::load(name, catalogue).map(Self::Bred),
        })
    }

    /// The same player's twin, if there is a `board`.
    pub fn find_on(
        board: Option<&'static Board>,
        name: &str,
        catalogue: &Catalogue,
    ) -> Result<Self> {
        match board {
            Some(board) => Ok(Self::Twin(Self::find_for_board(board, name, catalogue)?, board)),
            None => Self::find(name, catalogue),
        }
    }

    /// The player called `name`, which must be of a kind that can go onto a board. There,
    /// `champion` is that board's own, if it has one.
    pub fn find_for_board(board: &Board, name: &str, catalogue: &Catalogue) -> Result<Individual> {
        if Self::is_not_a_path(name) {
            return Err(Error::new("only a bred player can go onto a board")
                .at(name)
                .mend("name a run folder, a genome file or champion"));
        }
        let own = format!("{}-{CHAMPION}", board.name);
        let name = if name == CHAMPION && is_shipped(&own) { &own } else { name };
        let individual = Individual::load(name, catalogue)?;
        if let Some(network) = individual.network().filter(|own| !board.takes(own)) {
            let (board, width) = (board.name, network.shape().width());
            let cause = format!("a network of width {width} is too much for {board}");
            Error::new(format!("{cause}, so it plays by its linear genes alone")).at(name).warn();
        }
        Ok(individual)
    }

    fn is_not_a_path(name: &str) -> bool {
        name.starts_with(SERIAL) || Self::without_genome(name).is_some()
    }

    fn without_genome(name: &str) -> Option<Result<Self>> {
        let outside = PREFIXES.into_iter().find_map(|(prefix, protocol)| {
            let words = command_line(name.strip_prefix(prefix)?).map_err(|error| error.at(name));
            let place = words.map(Place::Program);
            Some(place.map(|place| Self::Outside(EngineCommand::new(protocol, place))))
        });
        outside.or(BUILT_IN.into_iter().find(|(own, _)| *own == name).map(|(_, player)| Ok(player)))
    }

    /// The name that finds the file or folder at `path`, and not a built-in player.
    pub fn name_of(path: &Path) -> String {
        let name = path.to_string_lossy();
        let taken = is_shipped(&name) || Self::is_not_a_path(&name);
        format!("{}{name}", if taken { "./" } else { "" })
    }

    /// The player, if it can think in this process.
    pub fn local<G: Game>(&self) -> Result<SharedPlayer<G>> {
        let elsewhere = |who| {
            Error::new(format!("{who} can play only in `play`, `match` and `league`"))
                .mend("name a genome file, a run folder, or a built-in player like champion")
        };
        match self {
            Self::Bred(individual) => individual.player(),
            Self::Twin(individual, board) => {
                Ok(Arc::new(Paced(Twin { player: individual.player()?, board })))
            }
            Self::Random => Ok(Arc::new(RandomMover)),
            Self::Greedy => Ok(Arc::new(Greedy::default())),
            Self::Baseline => Ok(Arc::new(Baseline)),
            Self::Turing => only_for_chess(Arc::new(Turing)),
            Self::MonteCarlo => Ok(Arc::new(MonteCarlo)),
            Self::Human => Err(elsewhere("a human")),
            Self::Outside(_) => Err(elsewhere("an outside engine")),
        }
    }
}

fn is_shipped(name: &str) -> bool {
    SHIPPED.iter().any(|(own, _)| *own == name)
}

fn is_champion(name: &str) -> bool {
    name.strip_prefix(CHAMPION).is_some_and(|rest| rest.is_empty() || rest.starts_with('@'))
}

/// The name as it is, unless it is `champion`, which stands for the one that is shipped for `game`.
pub fn champion_of(game: AnyGame, name: &str) -> Result<String> {
    if game.is::<Chess>() || !is_champion(name) {
        Ok(name.into())
    } else if is_shipped(&format!("{game}-{CHAMPION}")) {
        Ok(format!("{game}-{name}"))
    } else {
        Err(Error::new(format!("no champion of {game} comes with this program"))
            .at(name)
            .mend(format!("breed one with `evolve --game {game}`, and name its folder")))
    }
}

fn only_for_chess<G: Game>(player: SharedPlayer<Chess>) -> Result<SharedPlayer<G>> {
    let same = (&player as &dyn Any).downcast_ref().cloned();
    same.ok_or_else(|| Error::new("this player knows only chess").mend("name another, like greedy"))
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
    /// Loads a shipped genome like `champion`, a genome or pool file, or the champion of a run
    /// folder. `#ID` after a file or a folder picks that genome. `#any` draws one of a file's, or
    /// of a run's collection.
    ///
    /// ```
    /// use broodmate::{Catalogue, Individual};
    ///
    /// let champion = Individual::load("champion", &Catalogue::default())?;
    /// assert_eq!(champion.species().game().name(), "chess");
    /// # Ok::<(), broodmate::Error>(())
    /// ```
    pub fn load(name: &str, catalogue: &Catalogue) -> Result<Self> {
        if let Some((_, text)) = SHIPPED.into_iter().find(|(own, _)| *own == name) {
            return genomes::from_text(name, text, catalogue);
        } else if let Some(path) = name.strip_suffix("#any").filter(|_| !Path::new(name).exists()) {
            return Self::drawn(path.as_ref(), catalogue);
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
            let words = [&SHIPPED.map(|(word, _)| word)[..], &BUILT_IN.map(|(word, _)| word)]
                .concat()
                .join(", ");
            Err(Error::new("no such file, folder or built-in player").at(path.display()).mend(format!(
                "a player is a genome file, a run folder, {words}, PLAYER@BOARD, uci:COMMAND, uai:COMMAND, xboard:COMMAND or serial:PORT"
            )))
        }
    }

    fn drawn(path: &Path, catalogue: &Catalogue) -> Result<Self> {
        let file = if path.is_dir() { collection_in(path) } else { path.into() };
        if path.is_dir() && !file.exists() {
            let error = Error::new("this run has no collection").at(path.display());
            return Err(error.mend("leave out #any, or breed with --scheme crowding"));
        }
        genomes::draw(&file, fresh_seed(), catalogue)
    }

    pub(crate) fn of_run(
        folder: &Path,
        id: Option<GenomeId>,
        catalogue: &Catalogue,
    ) -> Result<Self> {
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
