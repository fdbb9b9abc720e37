//! The settings of published runs.

use clap::ValueEnum;

use crate::files::Text;
use crate::{Result, Settings};

#[derive(Clone, Copy, ValueEnum)]
pub enum Preset {
    /// Mark Harrison's pools of the classic species, at 30 to 120 s a game
    GeneticChess,
}

impl Preset {
    pub fn settings(self) -> Result<Settings> {
        let (species, scheme) = match self {
            Self::GeneticChess => ("classic", "pool"),
        };
        let mut settings = self.scheme_settings()?;
        settings.assign(&format!("species = {species}"), "--preset".into())?;
        settings.assign(&format!("scheme = {scheme}"), "--preset".into())?;
        Ok(settings)
    }

    /// What the publication itself lists.
    pub fn scheme_settings(self) -> Result<Settings> {
        let text = match self {
            Self::GeneticChess => include_str!("../../../presets/genetic-chess.txt"),
        };
        Settings::parse(&Text::new("--preset", text))
    }

    /// The length of the published run.
    pub fn games(self) -> u64 {
        match self {
            Self::GeneticChess => 300_000,
        }
    }
}
