//! Turning settings into a species and a scheme.

use std::num::NonZeroUsize;
use std::path::Path;

use broodmate_base::{Error, Result, shell};
use broodmate_core::Seed;
use broodmate_core::game::Game;
use broodmate_core::game::chess::Chess;
use broodmate_core::search::{Board, Timer};
use broodmate_model::{AnyGame, AnySpecies, BoardTools, ResolvedSetting, SettingChange, Settings};
use broodmate_play::{Entrant, OPENINGS, OPENINGS_DIGEST, OpeningsSetting, game_of_openings};
use broodmate_scheme::{Against, Scheme, Setup, Start};

use crate::adapter::Import;
use crate::catalogue::RunCatalogue;
use crate::changes::Changes;
use crate::opponent::{self, AGAINST};
use crate::origin::{DATA, FROM, Origin};
use crate::outputs::check_no_outputs;
use crate::pinned::{Genomes, OPPONENT, ORIGIN};

/// The settings that have their own command-line flags.
const FLAGS: [&str; 4] = ["game", "species", "scheme", "seed"];

/// A run as its settings describe it, before anything is written.
pub struct Plan {
    pub(crate) species: AnySpecies,
    pub(crate) scheme: Box<dyn Scheme>,
    pub(crate) board: Option<&'static Board>,
    pub(crate) openings: Option<OpeningsSetting>,
    pub(crate) seed: Seed,
    pub(crate) start: Start,
    pub(crate) genomes: Genomes,
    pub(crate) opponent: Option<Entrant>,
    /// The file that the run has yet to learn from. The plan is then made again.
    pub(crate) unread_data: Option<String>,
    pub(crate) max_threads: Option<NonZeroUsize>,
    pub(crate) import: Option<Box<dyn Import>>,
    pub(crate) settings: Vec<ResolvedSetting>,
    /// The scheduled changes that were given with the settings.
    pub(crate) changes: Vec<SettingChange>,
}

impl Plan {
    /// Reads and checks the settings of a run in `folder`.
    pub fn new(folder: &Path, settings: Settings, catalogue: &RunCatalogue) -> Result<Self> {
        Self::with_genomes(folder, settings, &Genomes::default(), catalogue)
    }

    /// The same, given any genomes of the run that are `known` already.
    pub(crate) fn with_genomes(
        folder: &Path,
        mut settings: Settings,
        known: &Genomes,
        catalogue: &RunCatalogue,
    ) -> Result<Self> {
        let adapter = catalogue.adapter;
        let max_threads =
            adapter.map_or(Ok(None), |adapter| adapter.thread_limit(&mut settings))?;
        let (changes, is_new) = (settings.take_changes()?, !settings.is_resuming());
        let mut import =
            adapter.map_or(Ok(None), |adapter| adapter.import(folder, &mut settings, catalogue))?;
        let (implied_species, implied_scheme) =
            import.as_ref().map(|import| import.defaults()).unzip();
        let origin = Origin::ask(folder, &mut settings, known.origin.as_ref(), catalogue)?;
        let species = species(&mut settings, origin.species().or(implied_species), catalogue)?;
        let (opponent, opponent_genome) = opponent::ask(
            species.game(),
            folder,
            &mut settings,
            known.opponent.as_ref(),
            catalogue,
        )?;
        let founders = import.as_mut().map(|import| import.take_founders(species, &settings));
        let founders = founders.transpose()?.unwrap_or_default();
        let default = implied_scheme
            .or(opponent.as_ref().map(|_| "es"))
            .unwrap_or(catalogue.default_scheme());
        let look_up = |name: &str| Ok((name.to_owned(), catalogue.scheme(name)?));
        let (scheme_name, construct) = settings.word("scheme", default, look_up)?;
        let seed = Seed(settings.number("seed", 1, 0..=u64::MAX)?);
        let (board, timer) = board_and_timer(&mut settings)?;
        let openings = OpeningsSetting::ask(species.game(), &mut settings)?;
        let start = origin.start(species, board, &mut settings)?;
        let untaken = &mut start.clone();
        let mut scheme = construct(Setup {
            species,
            seed: seed.branch(0),
            timer,
            board,
            settings: &mut settings,
            founders,
            start: untaken,
        })?;
        let is_plain = start.is_blank() && origin.unread_data.is_none() && opponent.is_none();
        if import.is_some() && !is_plain {
            let error = Error::new(
                "a run with a gene pool file takes no --from, --data, --freeze or --against",
            );
            return Err(error.help("leave out the one or the other"));
        } else if !untaken.is_blank() {
            let error =
                Error::new(format!("{scheme_name} can only start from blank, with no gene frozen"));
            return Err(settings.locate_error(FROM, error.help("choose another scheme")));
        } else if opponent.is_some() && scheme.learns_from_positions() {
            let error =
                Error::new(format!("{scheme_name} learns from positions, and has no fitness"));
            return Err(
                settings.locate_error(AGAINST, error.help("choose another scheme, like es"))
            );
        }
        if let Some(opponent) = opponent.clone() {
            scheme = Box::new(Against { scheme, opponent });
        }
        adapter
            .iter()
            .try_for_each(|adapter| adapter.claim_settings(&scheme_name, &mut settings))?;
        let settings = settings.finish()?;
        let Origin { pinned, unread_data } = origin;
        let genomes = Genomes { origin: pinned, opponent: opponent_genome };
        if is_new {
            import.iter_mut().try_for_each(|import| import.check())?;
            check_no_outputs(folder, &*scheme)?;
            let initial =
                settings.iter().map(|setting| (setting.name.into(), setting.value.clone()));
            if unread_data.is_none() {
                Changes::new(folder, initial.collect(), &genomes, catalogue).add(&changes)?;
            }
        }
        Ok(Self {
            species,
            scheme,
            board,
            openings,
            seed,
            start,
            genomes,
            opponent,
            unread_data,
            max_threads,
            import,
            settings,
            changes,
        })
    }

    /// The game that the run plays.
    pub fn game(&self) -> AnyGame {
        self.species.game()
    }

    /// The command that starts this run, without `--games`.
    pub fn command(&self) -> String {
        let mut words = vec!["broodmate".to_owned(), "evolve".to_owned()];
        for ResolvedSetting { name, value, is_default } in &self.settings {
            if FLAGS.contains(name) {
                words.extend([format!("--{name}"), value.clone()]);
            } else if !is_default
                || [OPENINGS_DIGEST, ORIGIN.digest, OPPONENT.digest].contains(name)
            {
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
    let mut game = named.or(implied).map(AnySpecies::game);
    if game.is_none() && !settings.is_resuming() && settings.peek("game").is_none() {
        let files = [OPENINGS, DATA].into_iter().filter_map(|name| settings.peek(name));
        game = files
            .map(|file| game_of_openings(file.as_ref(), catalogue))
            .find_map(Result::transpose)
            .transpose()?;
    }
    let game = game.map_or(Chess::NAME, AnyGame::name);
    let game_default = settings.word("game", game, |game| catalogue.default_species(game))?;
    let default = implied.unwrap_or(game_default).blueprint().name;
    let species = settings.word("species", default, |name| catalogue.species(name))?;
    if species.game() == game_default.game() {
        return Ok(species);
    }
    let error =
        Error::new(format!("{species:?} plays {}, not {}", species.game(), game_default.game()));
    Err(settings.locate_error("species", error.help("leave the game out: a species knows its own")))
}

fn board_and_timer(settings: &mut Settings) -> Result<(Option<&'static Board>, Timer)> {
    let look_up =
        |name: &str| (name != "none").then(|| Ok(BoardTools::named(name)?.board)).transpose();
    let board = settings.word("board", "none", look_up)?;
    let board_timer = board.map(|board| Timer::Work(board.rate));
    let clocks =
        [("work", Some(Timer::default())), ("real", Some(Timer::Real)), ("board", board_timer)];
    let timer = settings.choice("clock", &clocks)?.ok_or_else(|| {
        settings.locate_error("clock", Error::new("no board is named").help("add --board"))
    })?;
    Ok((board, timer))
}
