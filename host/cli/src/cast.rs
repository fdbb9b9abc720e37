//! Finding the players of a command, and the game that they play.

use std::path::Path;

use broodmate_base::Result;
use broodmate_core::game::Game;
use broodmate_core::game::stones::Ataxx;
use broodmate_formats::pgn;
use broodmate_model::AnyGame;
use broodmate_store::{champion_of, game_of_player};
use clap::Args;

use crate::catalogue::Catalogue;

#[derive(Args, Default)]
pub struct GameChoice {
    /// The game: chess, virus, ataxx or othello [default: that of the genome or the file, or else chess]
    #[arg(long, value_name = "NAME")]
    game: Option<String>,
}

impl GameChoice {
    /// The game that was asked for, if any was.
    pub fn named(&self, catalogue: &Catalogue) -> Result<Option<AnyGame>> {
        let game = self.game.as_deref().map(|name| catalogue.game(name)).transpose();
        game.map_err(|error| error.at("--game").usage())
    }

    /// The game that was asked for, or else that of the first genome among `names`.
    pub fn among(&self, names: &[&str], catalogue: &Catalogue) -> Result<AnyGame> {
        let usual = match names.iter().any(|name| name.starts_with("uai:")) {
            true => catalogue.game(Ataxx::NAME)?,
            false => AnyGame::chess(),
        };
        let implied = || names.iter().find_map(|name| game_of_player(name, catalogue));
        Ok(self.named(catalogue)?.or_else(implied).unwrap_or(usual))
    }

    /// The game that was asked for, or else the one that the first tags of a PGN file name.
    pub fn of_file(&self, path: &Path, catalogue: &Catalogue) -> Result<AnyGame> {
        let tagged = || catalogue.game(&pgn::variant(path)?).ok();
        Ok(self.named(catalogue)?.or_else(tagged).unwrap_or(AnyGame::chess()))
    }

    /// One player, and its game.
    pub fn with(&self, name: &str, catalogue: &Catalogue) -> Result<(AnyGame, String)> {
        let game = self.among(&[name], catalogue)?;
        Ok((game, champion_of(game, name)?))
    }
}
