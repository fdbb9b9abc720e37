//! Turning settings into a species and a scheme.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use broodmate_core::chess::Chess;
use broodmate_core::classic::Classic;
use broodmate_core::game::Game;
use broodmate_core::search::Timer;
use broodmate_core::{Board, Seed};

use super::changes::Changes;
use super::openings::{DIGEST, NamedFile};
use super::text_files::TextFiles;
use crate::board::Kit;
use crate::files::genetic_chess::{self, Inheritance, POOL_FILE};
use crate::scheme::{Scheme, Setup};
use crate::settings::Answer;
use crate::store::{Change, Page};
use crate::{AnySpecies, Catalogue, Error, Result, Settings};

/// The settings that have flags of their own.
const FLAGS: [&str; 4] = ["game", "species", "scheme", "seed"];

/// A run as its settings describe it, before anything is written.
pub struct Plan {
    pub species: AnySpecies,
    pub scheme: Box<dyn Scheme>,
    pub board: Option<&'static Board>,
    pub openings: Option<NamedFile>,
    pub gauge_seed: Seed,
    pub most_threads: Option<NonZeroUsize>,
    pub pool_file: Option<PathBuf>,
    /// The text that a new run finds in that file and its games file.
    pub inherited: Page,
    pub settings: Vec<Answer>,
    /// Those that were given with the settings.
    pub changes: Vec<Change>,
}

impl Plan {
    pub fn new(folder: &Path, mut settings: Settings, catalogue: &Catalogue) -> Result<Self> {
        let most_threads = settings.withdraw("maximum simultaneous games")?;
        let (changes, is_new) = (settings.withdraw_changes()?, !settings.is_resuming());
        let pool_file = pool_file(folder, &settings)?;
        let (inheritance, inherited) = match &pool_file {
            Some(path) if is_new => {
                let inheritance = Inheritance::read(path, catalogue)?;
                let page = TextFiles::inherit(path, &inheritance)?;
                (inheritance, page)
            }
            _ => Default::default(),
        };

        let implied = pool_file
            .as_ref()
            .map(|_| inheritance.species().unwrap_or(AnySpecies::of::<Classic>()));
        let species = species(&mut settings, implied, catalogue)?;
        if let Some(found) =
            inheritance.species().filter(|found| found.blueprint().name != species.blueprint().name)
        {
            let error =
                Error::new(format!("the pool file holds {found:?} genomes, not {species:?}"));
            return Err(settings
                .refuse("species", error.mend("leave the species out, or name another file")));
        } else if pool_file.is_some() && !species.game().is::<Chess>() {
            let error = Error::new("only chess has a pool file").mend("leave this setting out");
            return Err(settings.refuse(POOL_FILE, error));
        }

        let usual = if pool_file.is_some() { "pool" } else { catalogue.default_scheme() };
        let construct = settings.word("scheme", usual, |name| catalogue.scheme(name))?;
        let seed = Seed(settings.number("seed", 1, 0..=u64::MAX)?);
        let (board, timer) = board_and_timer(&mut settings)?;
        let openings = NamedFile::ask(species.game(), &mut settings)?;
        let scheme = construct(Setup {
            species,
            seed: seed.branch(0),
            timer,
            board,
            settings: &mut settings,
            inheritance,
        })?;
        let (gauge_seed, settings) = (seed.branch(1), settings.finish()?);
        if is_new {
            let initial = settings.iter().map(|answer| (answer.name.into(), answer.value.clone()));
            Changes::new(folder, initial.collect(), catalogue).add(&changes)?;
        }
        Ok(Self {
            species,
            scheme,
            board,
            openings,
            gauge_seed,
            most_threads,
            pool_file,
            inherited,
            settings,
            changes,
        })
    }

    /// The command that starts this run, short of its length.
    pub fn command(&self) -> String {
        let mut words = vec!["broodmate".to_owned(), "evolve".to_owned()];
        for Answer { name, value, is_default } in &self.settings {
            if FLAGS.contains(name) {
                words.extend([format!("--{name}"), value.clone()]);
            } else if !is_default || *name == DIGEST {
                words.extend(["--set".into(), format!("{name} = {value}")]);
            }
        }
        shell_words::join(words)
    }
}

fn species(
    settings: &mut Settings,
    implied: Option<AnySpecies>,
    catalogue: &Catalogue,
) -> Result<AnySpecies> {
    let named = settings.peek("species").and_then(|name| catalogue.species(name).ok());
    let game = named.map_or(Chess::NAME, |species| species.game().name());
    let usual = settings.word("game", game, |game| catalogue.default_species(game))?;
    let default = implied.unwrap_or(usual).blueprint().name;
    let species = settings.word("species", default, |name| catalogue.species(name))?;
    if species.game() == usual.game() {
        return Ok(species);
    }
    let error = Error::new(format!("{species:?} plays {}, not {}", species.game(), usual.game()));
    Err(settings.refuse("species", error.mend("leave the game out: a species knows its own")))
}

fn board_and_timer(settings: &mut Settings) -> Result<(Option<&'static Board>, Timer)> {
    let look_up = |name: &str| (name != "none").then(|| Ok(Kit::named(name)?.board)).transpose();
    let board = settings.word("board", "none", look_up)?;
    let boards_own = board.map(|board| Timer::Work(board.rate));
    let clocks =
        [("work", Some(Timer::default())), ("real", Some(Timer::Real)), ("board", boards_own)];
    let timer = settings.choice("clock", &clocks)?.ok_or_else(|| {
        settings.refuse("clock", Error::new("no board is named").mend("add --board"))
    })?;
    Ok((board, timer))
}

/// A path that is given starts at the current folder, as in Genetic Chess. A run that is resumed
/// by its folder alone, perhaps from elsewhere, has its pool file beside it if it is named so.
fn pool_file(folder: &Path, settings: &Settings) -> Result<Option<PathBuf>> {
    match settings.peek(POOL_FILE) {
        Some("") => {
            let error = Error::new("the pool file has no name").mend("name one, like pool.txt");
            Err(settings.refuse(POOL_FILE, error))
        }
        Some(given) => Ok(Some(given.into())),
        None => Ok(settings.stored(POOL_FILE).map(Path::new).map(|stored| {
            let beside = stored.file_name().map(|name| folder.with_file_name(name));
            beside.filter(|file| genetic_chess::run_folder(file) == folder).unwrap_or(stored.into())
        })),
    }
}
