//! Arguments that several subcommands share.

use std::num::NonZeroUsize;
use std::time::Duration;

use broodmate_base::{Error, Result};
use broodmate_core::game::stones::Othello;
use broodmate_core::game::{Game, Move};
use broodmate_formats::pgn;
use broodmate_model::{AnyGame, Position, is_transcript};
use broodmate_run::Effort;
use clap::Args;

use crate::catalogue::Catalogue;
use crate::game_choice::GameChoice;

#[derive(Args)]
pub(crate) struct PositionArgs {
    #[command(flatten)]
    pub(crate) game: GameChoice,
    /// The position to start from [default: the standard start]
    #[arg(long)]
    fen: Option<String>,
    /// Moves to play from there, like "e2e4 e7e5" or "e4 e5"
    #[arg(long)]
    moves: Option<String>,
}

impl PositionArgs {
    /// The game of `--game`, or else of `players`, or else of `--fen` or a transcript in `--moves`.
    pub(crate) fn game_for(&self, players: &[&str], catalogue: &Catalogue) -> Result<AnyGame> {
        self.game.choose(players, catalogue, || match (&self.fen, &self.moves) {
            (Some(fen), _) => catalogue.game_of_fen(fen).map_err(|error| error.at("--fen")),
            (_, Some(moves)) if is_transcript(moves.trim()) => {
                Ok(catalogue.game(Othello::NAME).ok())
            }
            _ => Ok(None),
        })
    }

    /// The position after the moves.
    pub(crate) fn after_moves(&self, game: AnyGame) -> Result<Position> {
        self.read(game).map(|(start, moves)| start.after(&moves))
    }

    /// The start position, and the moves from it.
    pub(crate) fn read(&self, game: AnyGame) -> Result<(Position, Vec<Move>)> {
        let start = self.fen.as_deref().map_or(Ok(game.start()), |fen| game.parse(fen));
        let start = start.map_err(|error| {
            error
                .at("--fen")
                .help(format!("a FEN of {game} is quoted whole, like \"{}\"", game.start()))
        })?;
        let (mut position, mut played) = (start.clone(), Vec::new());
        for (number, text) in
            (1..).zip(pgn::written_moves(self.moves.as_deref().unwrap_or_default())?)
        {
            let moves = position.read_moves(&text).map_err(|error| {
                let error = error.with_examples(game.move_examples());
                let error = Error::new(format!("move {number}, `{text}`, {error}")).at("--moves");
                error.help(format!("give a legal move for the position before it, {position}"))
            })?;
            position = position.after(&moves);
            played.extend(moves);
        }
        Ok((start, played))
    }
}

#[derive(Args)]
pub(crate) struct Threads {
    /// How many games to play at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub(crate) fn count(&self) -> NonZeroUsize {
        let given = self.threads.and_then(|threads| NonZeroUsize::new(threads.into()));
        given.unwrap_or_else(|| Effort::default().threads)
    }
}

/// Reads `90`, `1.5`, `60s`, `10m` or `1h30m`.
pub(crate) fn duration(text: &str) -> Result<Duration> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let year = Duration::from_secs(366 * 24 * 60 * 60);
    let time =
        seconds.or_else(|| humantime::parse_duration(text).ok()).filter(|&time| time <= year);
    time.ok_or_else(|| Error::new("write a time of up to a year, like 500ms, 60s, 10m or 2h"))
}

/// Reads `0.1` or `10%`.
pub(crate) fn share(text: &str) -> Result<f64> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let share = number.trim().parse().ok().map(|number: f64| number / whole);
    share
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or_else(|| Error::new("write a share from 0 to 1, or from 0% to 100%"))
}
