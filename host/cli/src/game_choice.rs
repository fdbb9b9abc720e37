//! `--game`, and inferring the game from players, positions or files.

use broodmate_base::Result;
use broodmate_model::AnyGame;
use broodmate_store::{champion_of, game_of_players};
use clap::Args;

use crate::catalogue::Catalogue;

#[derive(Args, Default)]
pub(crate) struct GameChoice {
    /// The game: chess, virus, ataxx or othello [default: that of the genome, the position or the file, or else chess]
    #[arg(long, value_name = "NAME")]
    game: Option<String>,
}

impl GameChoice {
    /// The game that `--game` names, or else that which `players` imply, if there is one.
    pub(crate) fn implied(
        &self,
        players: &[&str],
        catalogue: &Catalogue,
    ) -> Result<Option<AnyGame>> {
        let game = self.game.as_deref().map(|name| catalogue.game(name)).transpose();
        Ok(game
            .map_err(|error| error.at("--game").usage())?
            .or_else(|| game_of_players(players, catalogue)))
    }

    /// The implied game, or else that which `of_input` finds, or else chess.
    pub(crate) fn choose(
        &self,
        players: &[&str],
        catalogue: &Catalogue,
        of_input: impl FnOnce() -> Result<Option<AnyGame>>,
    ) -> Result<AnyGame> {
        let game =
            self.implied(players, catalogue)?.map_or_else(of_input, |game| Ok(Some(game)))?;
        Ok(game.unwrap_or(AnyGame::chess()))
    }

    /// The game of one player, and its name with `champion` resolved for that game.
    pub(crate) fn resolve_player(
        &self,
        name: &str,
        catalogue: &Catalogue,
    ) -> Result<(AnyGame, String)> {
        let game = self.choose(&[name], catalogue, || Ok(None))?;
        Ok((game, champion_of(game, name)?))
    }
}
