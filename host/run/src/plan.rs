//! Turning settings into a species and a scheme.

use std::num::NonZeroUsize;
use std::path::Path;

use broodmate_base::{Error, Result, shell};
use broodmate_core::Seed;
use broodmate_core::game::Game;
use broodmate_core::game::chess::Chess;
use broodmate_core::search::{Board, Timer};
use broodmate_model::{AnySpecies, BoardTools, ResolvedSetting, SettingChange, Settings};
use broodmate_play::{OPENINGS_DIGEST, OpeningsSetting};
use broodmate_scheme::{Scheme, Setup};

use crate::adapter::Import;
use crate::catalogue::RunCatalogue;
use crate::changes::Changes;
use crate::outputs::check_vacant;

/// The settings that have flags of their own.
const FLAGS: [&str; 4] = ["game", "species", "scheme", "seed"];

/// A run as its settings describe it, before anything is written.
pub struct Plan {
    pub species: AnySpecies,
    pub scheme: Box<dyn Scheme>,
    pub board: Option<&'static Board>,
    pub openings: Option<OpeningsSetting>,
    pub gauge_seed: Seed,
    pub most_threads: Option<NonZeroUsize>,
    pub import: Option<Box<dyn Import>>,
    pub settings: Vec<ResolvedSetting>,
    /// Those that were given with the settings.
    pub changes: Vec<SettingChange>,
}

impl Plan {
    pub fn new(folder: &Path, mut settings: Settings, catalogue: &RunCatalogue) -> Result<Self> {
        let adapter = catalogue.adapter;
        let most_threads = adapter.map_or(Ok(None), |own| own.thread_limit(&mut settings))?;
        let (changes, is_new) = (settings.take_changes()?, !settings.is_resuming());
        let mut import =
            adapter.map_or(Ok(None), |own| own.import(folder, &mut settings, catalogue))?;
        let (implied_species, implied_scheme) = import.as_ref().map(|own| own.defaults()).unzip();
        let species = species(&mut settings, implied_species, catalogue)?;
        let founders = import.as_mut().map(|own| own.take_founders(species, &settings));
        let founders = founders.transpose()?.unwrap_or_default();
        let usual = implied_scheme.unwrap_or(catalogue.default_scheme());
        let look_up = |name: &str| Ok((name.to_owned(), catalogue.scheme(name)?));
        let (scheme_name, construct) = settings.word("scheme", usual, look_up)?;
        let seed = Seed(settings.number("seed", 1, 0..=u64::MAX)?);
        let (board, timer) = board_and_timer(&mut settings)?;
        let openings = OpeningsSetting::ask(species.game(), &mut settings)?;
        let scheme = construct(Setup {
            species,
            seed: seed.branch(0),
            timer,
            board,
            settings: &mut settings,
            founders,
        })?;
        adapter.iter().try_for_each(|own| own.claim_settings(&scheme_name, &mut settings))?;
        let (gauge_seed, settings) = (seed.branch(1), settings.finish()?);
        if is_new {
            import.iter_mut().try_for_each(|own| own.check())?;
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
            import,
            settings,
            changes,
        })
    }

    /// The command that starts this run, short of its length.
    pub fn command(&self) -> String {
        let mut words = vec!["broodmate".to_owned(), "evolve".to_owned()];
        for ResolvedSetting { name, value, is_default } in &self.settings {
            if FLAGS.contains(name) {
                words.extend([format!("--{name}"), value.clone()]);
            } else if !is_default || *name == OPENINGS_DIGEST {
                words.extend(["--set".into(), format!("{name} = {value}")]);
            }
        }
        shell::join(&words)
    }
}

fn species(
    settings: &mut Settings,
    implied: Option<AnySpecies>,
    catalogue: &RunCatalogue,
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
    Err(settings.locate_error("species", error.help("leave the game out: a species knows its own")))
}

fn board_and_timer(settings: &mut Settings) -> Result<(Option<&'static Board>, Timer)> {
    let look_up =
        |name: &str| (name != "none").then(|| Ok(BoardTools::named(name)?.board)).transpose();
    let board = settings.word("board", "none", look_up)?;
    let boards_own = board.map(|board| Timer::Work(board.rate));
    let clocks =
        [("work", Some(Timer::default())), ("real", Some(Timer::Real)), ("board", boards_own)];
    let timer = settings.choice("clock", &clocks)?.ok_or_else(|| {
        settings.locate_error("clock", Error::new("no board is named").help("add --board"))
    })?;
    Ok((board, timer))
}
