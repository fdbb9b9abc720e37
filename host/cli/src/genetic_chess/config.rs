//! The config files of Genetic Chess.

use std::path::{Path, PathBuf};

use broodmate_base::{Error, Result, fresh_seed, is_near};
use broodmate_core::Random;
use broodmate_model::Settings;

use super::inheritance::{POOL_FILE, run_folder};
use crate::presets::Preset;

/// Whether a config file was written for Genetic Chess.
pub fn is_config(settings: &Settings) -> bool {
    settings.peek(POOL_FILE).is_some()
        && settings.peek("species").or(settings.peek("scheme")).is_none()
}

/// Checks that such a `config` is complete, and names a pool file that has no name.
pub fn complete_config(settings: &mut Settings, config: Option<&Path>) -> Result<()> {
    config.into_iter().try_for_each(|config| require_all_ten(settings, config))?;
    if settings.peek(POOL_FILE) == Some("") {
        settings.set(POOL_FILE, invented_name());
    }
    Ok(())
}

/// The folder of a run that has a pool file: beside that.
pub fn default_folder(settings: &Settings) -> Option<PathBuf> {
    settings.peek(POOL_FILE).map(|file| run_folder(file.as_ref()))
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
        Some(name) => {
            settings.locate_error(name, error.help(format!("is `{name}` meant to be it?")))
        }
        None => {
            let example = examples.peek(missing).unwrap_or_default();
            error.at(config.display()).help(format!("add a line like `{missing} = {example}`"))
        }
    })
}

/// What Genetic Chess calls a pool file that was given no name.
fn invented_name() -> String {
    let mut random = Random::new(fresh_seed());
    let letters: String = (0..10).map(|_| char::from(b'a' + random.below(26) as u8)).collect();
    format!("gene_pool_record_{letters}.txt")
}
