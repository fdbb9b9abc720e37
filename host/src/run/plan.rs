//! Turning settings into a species and a scheme.

use std::num::NonZeroUsize;
use std::path::Path;

use broodmate_core::Seed;
use broodmate_core::game::Game;
use broodmate_core::game::chess::Chess;
use broodmate_core::search::{Board, Timer};

use super::changes::Changes;
use super::openings::{DIGEST, NamedFile};
use super::outputs::check_vacant;
use super::pool_file::PoolFile;
use crate::board::Kit;
use crate::scheme::{Scheme, Setup};
use crate::settings::Answer;
use crate::store::Change;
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
    pub pool_file: Option<PoolFile>,
    pub settings: Vec<Answer>,
    /// Those that were given with the settings.
    pub changes: Vec<Change>,
}

impl Plan {
    pub fn new(folder: &Path, mut settings: Settings, catalogue: &Catalogue) -> Result<Self> {
        let most_threads = settings.withdraw_with(
            "maximum simultaneous games",
            "give a whole number, from 1 up",
            |text| text.parse().ok(),
        )?;
        let (changes, is_new) = (settings.withdraw_changes()?, !settings.is_resuming());
        let (mut pool_file, founders) = PoolFile::ask(folder, &mut settings, catalogue)?;
        let implied = pool_file.as_ref().map(|_| PoolFile::implied_species(&founders));
        let species = species(&mut settings, implied, catalogue)?;
        let mut usual = catalogue.default_scheme();
        if pool_file.is_some() {
            PoolFile::check_species(species, &founders, &settings)?;
            usual = PoolFile::SCHEME;
        }
        let look_up = |name: &str| Ok((name.to_owned(), catalogue.scheme(name)?));
        let (scheme_name, construct) = settings.word("scheme", usual, look_up)?;
        let seed = Seed(settings.number("seed", 1, 0..=u64::MAX)?);
        let (board, timer) = board_and_timer(&mut settings)?;
        let openings = NamedFile::ask(species.game(), &mut settings)?;
        let scheme = construct(Setup {
            species,
            seed: seed.branch(0),
            timer,
            board,
            settings: &mut settings,
            founders,
        })?;
        PoolFile::claim(&scheme_name, &mut settings)?;
        let (gauge_seed, settings) = (seed.branch(1), settings.finish()?);
        if is_new {
            pool_file.iter_mut().try_for_each(PoolFile::check)?;
            check_vacant(folder, &*scheme)?;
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
