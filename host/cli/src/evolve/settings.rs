//! From a preset, a config file and flags to the settings of a run.

use std::path::Path;

use broodmate_base::{Error, Lines, Result};
use broodmate_formats::genomes;
use broodmate_model::{BoardTools, Settings};

use super::Arguments;
use crate::catalogue::Catalogue;
use crate::genetic_chess;
use crate::presets::Preset;

/// The error for a file that is no config, if that is because a later Genetic Chess wrote it.
fn later_format(path: &Path) -> Option<Error> {
    const MAX_LINES: usize = 1000;
    let mut lines = Lines::open(path.is_file().then_some(path)?).ok()?;
    while lines.number() < MAX_LINES && lines.advance().ok()? {
        if let Some(error) = genomes::later_format(lines.line()) {
            return Some(error.at(lines.location(lines.number())));
        }
    }
    None
}

impl Arguments {
    /// Each source overrides those before it.
    pub(crate) fn settings(&self, catalogue: &Catalogue) -> Result<Settings> {
        let mut settings = self.preset.map_or_else(|| Ok(Settings::default()), Preset::settings)?;
        if let Some(config) = &self.config {
            settings.overlay(
                Settings::read(config).map_err(|error| later_format(config).unwrap_or(error))?,
            );
        }
        let adapted = self.config.as_deref().filter(|_| genetic_chess::is_config(&settings));
        self.apply_flags(&mut settings, catalogue)?;
        genetic_chess::complete_config(&mut settings, adapted)?;
        Ok(settings)
    }

    fn apply_flags(&self, settings: &mut Settings, catalogue: &Catalogue) -> Result<()> {
        for assignment in &self.set {
            settings.assign(assignment, "--set".into()).map_err(Error::usage)?;
        }
        // A name that is wrong on the command line is wrong usage, unlike one in a file.
        let seed = self.seed.map(|seed| seed.to_string());
        let freeze = (!self.freeze.is_empty()).then(|| self.freeze.join("; "));
        let flags = [
            ("game", self.game.as_ref().map(|game| catalogue.default_species(game).map(|_| game))),
            ("species", self.species.as_ref().map(|name| catalogue.species(name).map(|_| name))),
            ("scheme", self.scheme.as_ref().map(|name| catalogue.scheme(name).map(|_| name))),
            ("board", self.board.as_ref().map(|name| BoardTools::named(name).map(|_| name))),
            ("seed", seed.as_ref().map(Ok)),
            ("openings", self.openings.as_ref().map(Ok)),
            ("from", self.from.as_ref().map(Ok)),
            ("data", self.data.as_ref().map(Ok)),
            ("freeze", freeze.as_ref().map(Ok)),
            ("against", self.against.as_ref().map(Ok)),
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
