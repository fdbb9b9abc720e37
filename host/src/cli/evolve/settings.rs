//! From a preset, a config file and flags to the settings of a run.

use std::path::Path;

use broodmate_core::Random;

use super::Arguments;
use super::keys::Quitting;
use super::presets::Preset;
use crate::board::Kit;
use crate::error::is_near;
use crate::files::genetic_chess::POOL_FILE;
use crate::players::fresh_seed;
use crate::{Catalogue, Error, Result, Settings};

impl Arguments {
    /// Each source overrides those before it.
    pub(super) fn settings(&self, catalogue: &Catalogue) -> Result<Settings> {
        let mut settings = self.preset.map_or_else(|| Ok(Settings::default()), Preset::settings)?;
        if let Some(config) = &self.config {
            settings.overlay(Settings::read(config)?);
        }
        let from_genetic_chess = self.quitting == Quitting::AfterTheRound
            || settings.peek(POOL_FILE).is_some()
                && settings.peek("species").or(settings.peek("scheme")).is_none();
        self.apply_flags(&mut settings, catalogue)?;

        if let Some(config) = self.config.as_deref().filter(|_| from_genetic_chess) {
            require_all_ten(&settings, config)?;
        }
        if settings.peek(POOL_FILE) == Some("") {
            settings.set(POOL_FILE, invented_name());
        }
        Ok(settings)
    }

    fn apply_flags(&self, settings: &mut Settings, catalogue: &Catalogue) -> Result<()> {
        for assignment in &self.set {
            settings.assign(assignment, "--set".into()).map_err(Error::usage)?;
        }
        // A name that is wrong on the command line is wrong usage, unlike one in a file.
        let seed = self.seed.map(|seed| seed.to_string());
        let flags = [
            ("game", self.game.as_ref().map(|game| catalogue.default_species(game).map(|_| game))),
            ("species", self.species.as_ref().map(|name| catalogue.species(name).map(|_| name))),
            ("scheme", self.scheme.as_ref().map(|name| catalogue.scheme(name).map(|_| name))),
            ("board", self.board.as_ref().map(|name| Kit::named(name).map(|_| name))),
            ("seed", seed.as_ref().map(Ok)),
            ("openings", self.openings.as_ref().map(Ok)),
        ];
        for (name, value) in flags {
            let flag = format!("--{name}");
            if let Some(value) = value.transpose().map_err(|error| error.at(&flag).usage())? {
                settings.assign(&format!("{name} = {value}"), flag)?;
            }
        }
        Ok(())
    }
}

/// Genetic Chess has no defaults, and ours are for games 10,000 times shorter than its own.
fn require_all_ten(settings: &Settings, config: &Path) -> Result<()> {
    let mut examples = Preset::GeneticChess.published_settings()?;
    examples.set(POOL_FILE, "pool.txt");
    let Some(missing) = examples.names().find(|name| settings.peek(name).is_none()) else {
        return Ok(());
    };
    let error = Error::new(format!("the setting `{missing}` is missing"));
    let is_misspelt = |name: &&str| examples.peek(name).is_none() && is_near(name, missing);
    Err(match settings.names().find(is_misspelt) {
        Some(name) => settings.refuse(name, error.mend(format!("is `{name}` meant to be it?"))),
        None => {
            let example = examples.peek(missing).unwrap_or_default();
            error.at(config.display()).mend(format!("add a line like `{missing} = {example}`"))
        }
    })
}

/// What Genetic Chess calls a pool file that was given no name.
fn invented_name() -> String {
    let mut random = Random::new(fresh_seed());
    let letters: String = (0..10).map(|_| char::from(b'a' + random.below(26) as u8)).collect();
    format!("gene_pool_record_{letters}.txt")
}
