//! A stored run's settings, as a config file that breeds it again.

use std::path::Path;

use broodmate_base::Result;
use broodmate_model::{Settings, config_line};
use broodmate_play::OPENINGS;
use broodmate_store::RunStore;

use crate::catalogue::RunCatalogue;
use crate::changes::in_effect;
use crate::origin::{DATA, FROM};
use crate::pinned::ORIGIN;
use crate::plan::Plan;

/// The text of the config file for the run in `folder`.
pub fn config_text(folder: &Path, store: &RunStore, catalogue: &RunCatalogue) -> Result<String> {
    let (mut stored, mut settings) = (store.settings()?, Settings::default());
    settings.resume(stored.clone());
    // A scheme that the catalogue lacks has no plan, but its stored settings can still be listed.
    if let Ok(plan) = Plan::new(folder, settings, catalogue) {
        // Settings that are newer than the run need a line too, since their defaults may differ.
        for setting in plan.settings {
            if stored.iter().all(|(name, _)| name != setting.name) {
                stored.push((setting.name.into(), setting.value));
            }
        }
        // The run's own copy of its origin cannot have changed. It has learned any data already.
        if let Some(origin) = &plan.genomes.origin {
            let copy = std::path::absolute(ORIGIN.path_of(origin, folder))?;
            stored.retain(|(name, _)| name != FROM && name != DATA);
            stored.push((FROM.into(), copy.display().to_string()));
        }
        if let Some(path) = plan.openings.and_then(|file| file.path_for_export(folder))
            && let Some((_, value)) = stored.iter_mut().find(|(name, _)| name == OPENINGS)
        {
            *value = path.display().to_string();
        }
    }
    catalogue
        .adapter
        .iter()
        .try_for_each(|adapter| adapter.export_settings(&mut stored, folder, store))?;
    let changes = store.changes()?;
    let lines = stored.iter().map(|(name, value)| config_line(name, value));
    Ok(lines.chain(in_effect(&changes).map(ToString::to_string)).map(|line| line + "\n").collect())
}
