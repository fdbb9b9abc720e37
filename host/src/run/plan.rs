//! Turning settings into a species and a scheme.

use broodmate_core::Seed;
use broodmate_core::chess::Chess;
use broodmate_core::game::Game;
use broodmate_core::search::Timer;

use crate::scheme::{Scheme, Setup};
use crate::settings::Answer;
use crate::{AnySpecies, Catalogue, Error, Result, Settings};

/// The settings that have flags of their own.
const FLAGS: [&str; 4] = ["game", "species", "scheme", "seed"];

/// A run as its settings describe it, before anything is written.
pub struct Plan {
    pub species: AnySpecies,
    pub scheme: Box<dyn Scheme>,
    pub gauge_seed: Seed,
    pub settings: Vec<Answer>,
}

impl Plan {
    pub fn new(mut settings: Settings, catalogue: &Catalogue) -> Result<Self> {
        let usual = settings.word("game", Chess::NAME, |game| catalogue.default_species(game))?;
        let species =
            settings.word("species", usual.blueprint().name, |name| catalogue.species(name))?;
        if species.game() != usual.game() {
            let error =
                Error::new(format!("{species:?} plays {}, not {}", species.game(), usual.game()));
            return Err(
                settings.refuse("species", error.mend(format!("add --game {}", species.game())))
            );
        }
        let construct =
            settings.word("scheme", catalogue.default_scheme(), |name| catalogue.scheme(name))?;
        let seed = Seed(settings.number("seed", 1, 0..=u64::MAX)?);
        let timer =
            settings.choice("clock", &[("work", Timer::default()), ("real", Timer::Real)])?;
        let scheme =
            construct(Setup { species, seed: seed.branch(0), timer, settings: &mut settings })?;
        Ok(Self { species, scheme, gauge_seed: seed.branch(1), settings: settings.finish()? })
    }

    /// The command that starts this run, short of its length.
    pub fn command(&self) -> String {
        let mut words = vec!["broodmate".to_owned(), "evolve".to_owned()];
        for Answer { name, value, is_default } in &self.settings {
            if FLAGS.contains(name) {
                words.extend([format!("--{name}"), value.clone()]);
            } else if !is_default {
                words.extend(["--set".into(), format!("{name} = {value}")]);
            }
        }
        shell_words::join(words)
    }
}
