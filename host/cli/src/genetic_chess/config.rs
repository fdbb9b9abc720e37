//! The config files of Genetic Chess.

use std::path::{Path, PathBuf};

use broodmate_base::{Error, Lines, Result, fresh_seed, is_near};
use broodmate_core::Random;
use broodmate_model::Settings;

use super::existing::{POOL_FILE, run_folder};

/// The example config in the manual of Genetic Chess.
fn example_config() -> Result<Settings> {
    Settings::parse(Lines::from_text("--preset", include_str!("preset.txt")))
}

/// The settings of `--preset genetic-chess`.
pub(crate) fn preset() -> Result<Settings> {
    let mut settings = example_config()?;
    for implied in ["species = classic", "scheme = pool"] {
        settings.assign(implied, "--preset".into())?;
    }
    Ok(settings)
}

/// Reads the config file of `-genepool`.
pub(crate) fn read(config: &Path) -> Result<Settings> {
    let mut settings = Settings::default();
    settings.overlay(Settings::read(config)?);
    complete_config(&mut settings, Some(config))?;
    Ok(settings)
}

/// Whether a config file was written for Genetic Chess.
pub(crate) fn is_config(settings: &Settings) -> bool {
    settings.peek(POOL_FILE).is_some()
        && settings.peek("species").or(settings.peek("scheme")).is_none()
}

/// Checks that `config`, if given, has all ten settings. Names the pool file if its name is empty.
pub(crate) fn complete_config(settings: &mut Settings, config: Option<&Path>) -> Result<()> {
    config.into_iter().try_for_each(|config| require_all_settings(settings, config))?;
    if settings.peek(POOL_FILE) == Some("") {
        settings.set(POOL_FILE, random_name());
    }
    Ok(())
}

/// The default folder of a run that has a pool file: `FILE.run`.
pub(crate) fn default_folder(settings: &Settings) -> Option<PathBuf> {
    settings.peek(POOL_FILE).map(|file| run_folder(file.as_ref()))
}

/// Genetic Chess has no defaults, and Broodmate's are for games 10,000 times shorter.
fn require_all_settings(settings: &Settings, config: &Path) -> Result<()> {
    let mut examples = example_config()?;
    examples.set(POOL_FILE, "pool.txt");
    let Some(missing) = examples.names().find(|name| settings.peek(name).is_none()) else {
        return Ok(());
    };
    let error = Error::new(format!("the setting `{missing}` is missing"));
    let is_misspelt = |name: &&str| examples.peek(name).is_none() && is_near(name, missing);
    Err(match settings.names().find(is_misspelt) {
        Some(name) => {
            settings.locate_error(name, error.help(format!("is `{name}` meant to be it?")))
        }
        None => {
            let example = examples.peek(missing).unwrap_or_default();
            error.at(config.display()).help(format!("add a line like `{missing} = {example}`"))
        }
    })
}

/// A random name for a pool file, in the form that Genetic Chess uses.
fn random_name() -> String {
    let mut random = Random::new(fresh_seed());
    let letters: String = (0..10).map(|_| char::from(b'a' + random.below(26) as u8)).collect();
    format!("gene_pool_record_{letters}.txt")
}
