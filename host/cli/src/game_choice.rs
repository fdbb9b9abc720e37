//! `--game`, and inferring the game from players or files.

use std::path::Path;

use broodmate_base::Result;
use broodmate_formats::pgn;
use broodmate_model::AnyGame;
use broodmate_store::{champion_of, game_of_players};
use clap::Args;

use crate::catalogue::Catalogue;

#[derive(Args, Default)]
pub(crate) struct GameChoice {
    /// The game: chess, virus, ataxx or othello [default: that of the genome or the file, or else chess]
    #[arg(long, value_name = "NAME")]
    game: Option<String>,
}

impl GameChoice {
    /// The game that `--game` names, if it was given.
    pub(crate) fn named(&self, catalogue: &Catalogue) -> Result<Option<AnyGame>> {
        let game = self.game.as_deref().map(|name| catalogue.game(name)).transpose();
        game.map_err(|error| error.at("--game").usage())
    }

    /// `--game`, or else the game of the first genome among `names`, or else the default.
    pub(crate) fn for_players(&self, names: &[&str], catalogue: &Catalogue) -> Result<AnyGame> {
        self.named(catalogue)?.map_or_else(|| game_of_players(names, catalogue), Ok)
    }

    /// `--game`, or else the `Variant` tag of a PGN file, or else chess.
    pub(crate) fn for_file(&self, path: &Path, catalogue: &Catalogue) -> Result<AnyGame> {
        let tagged = || catalogue.game(&pgn::variant(path)?).ok();
        Ok(self.named(catalogue)?.or_else(tagged).unwrap_or(AnyGame::chess()))
    }

    /// The game of one player, and its name with `champion` resolved for that game.
    pub(crate) fn resolve_player(
        &self,
        name: &str,
        catalogue: &Catalogue,
    ) -> Result<(AnyGame, String)> {
        let game = self.for_players(&[name], catalogue)?;
        Ok((game, champion_of(game, name)?))
    }
}
