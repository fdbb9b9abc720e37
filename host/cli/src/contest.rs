//! The arguments that `match` and `league` share.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use broodmate_base::Result;
use broodmate_core::Seed;
use broodmate_core::search::Timer;
use broodmate_formats::pgn::GameFile;
use broodmate_model::{Control, TimeControl};
use broodmate_play::{Openings, PlayedGame};
use broodmate_protocol::Stream;
use broodmate_store::LeagueStore;
use broodmate_tournament::{ClusterPlay, Contest, League};
use clap::{Args, value_parser};

use crate::catalogue::Catalogue;
use crate::common::Threads;
use crate::game_choice::GameChoice;
use crate::limits::{LimitArgs, casual_control};
use crate::nats::Workers;
use crate::progress::{print_status, warn};

const DEFAULT_CLOCK: TimeControl =
    TimeControl::new(Duration::from_millis(500), Duration::from_millis(5));
/// The increment covers sending a game of 1,000 plies to a board, at 115,200 baud.
const SERIAL_CLOCK: TimeControl =
    TimeControl::new(Duration::from_secs(10), Duration::from_millis(500));

#[derive(Args)]
pub(crate) struct Conditions {
    #[command(flatten)]
    limits: LimitArgs,
    /// Start from the positions of a FEN or EPD file, or the games of a PGN file [default: balanced
    /// random openings]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Start with moves drawn from a Polyglot book
    #[arg(long, value_name = "FILE", conflicts_with = "openings")]
    book: Option<PathBuf>,
    /// The most moves in an opening [default: 8 random ones, or all that a game or a book has]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8))]
    opening_plies: Option<u8>,
    /// Add the games to this file
    #[arg(long, value_name = "FILE")]
    pub(crate) pgn: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    pub(crate) json: bool,
    /// The random seed for the openings
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    game: GameChoice,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    workers: Workers,
}

impl Conditions {
    /// Loads the players and checks that they start. A repeated name gets a number, like `name
    /// (2)`.
    pub(crate) fn contest(&self, names: &[&str], catalogue: &Catalogue) -> Result<Contest> {
        self.game_file()?;
        let game = self.game.for_players(names, catalogue)?;
        let mut lineup = self.limits.lineup(game, names, Stream::Stderr, catalogue)?;
        let mut taken: HashSet<String> = names.iter().map(|&name| name.into()).collect();
        for (index, player) in lineup.players.iter_mut().enumerate() {
            if names[..index].contains(&names[index]) {
                let numbered = (2..usize::MAX).map(|number| format!("{} ({number})", names[index]));
                player.name =
                    { numbered }.find(|name| taken.insert(name.clone())).unwrap_or_default();
            }
        }
        let has_board = lineup.players.iter().any(|player| player.is_board());
        let clock = if has_board { SERIAL_CLOCK } else { DEFAULT_CLOCK };
        let clocked = Control::clocked(clock, Timer::Real);
        let control =
            self.limits.control(if lineup.has_human() { casual_control() } else { clocked });
        let (seed, plies) = (Seed(self.seed), self.opening_plies.map(usize::from));
        let openings = match (&self.openings, &self.book) {
            (Some(path), _) => Openings::read(game, path, plies, seed, &warn)?,
            (_, Some(path)) => Openings::of_book(game, path, plies)?,
            _ => Openings::random(plies),
        };
        let species = catalogue.default_species(game.name())?;
        let remote = self
            .workers
            .cluster()?
            .map(|cluster| ClusterPlay::new(cluster, &lineup, species))
            .transpose()?;
        lineup.check(game, &control, &openings.starts())?;
        Ok(Contest { game, lineup, control, openings, seed, threads: self.threads.count(), remote })
    }

    /// Opens the league in `folder`, or in memory, and brings the PGN file up to date.
    pub(crate) fn league(
        &self,
        contest: Contest,
        folder: Option<&Path>,
        event: &'static str,
    ) -> Result<League> {
        let mut games = self.game_file()?;
        // Only a resumed league can complete a game that was cut off in the PGN file.
        if !folder.is_some_and(LeagueStore::is_in) {
            games.as_mut().map(GameFile::open).transpose()?;
        }
        let mut league = League::open(contest, folder)?;
        if let Some(file) = games {
            league.log_to_pgn(file, event)?;
        }
        Ok(league)
    }

    fn game_file(&self) -> Result<Option<GameFile>> {
        let inputs: Vec<&Path> = self.openings.as_deref().into_iter().collect();
        self.pgn.as_deref().map(|path| GameFile::check(path, &inputs)).transpose()
    }
}

/// Prints the reason for each forfeit in `pair`.
pub(crate) fn report_forfeits(pair: &[PlayedGame; 2], names: &[String]) {
    for game in pair {
        if let (Some(remark), Some(winner)) = (&game.outcome.remark, game.outcome.verdict.winner) {
            let [loser, winner] = [!winner, winner].map(|side| &names[game.player(side)]);
            print_status(format_args!("{loser} forfeits to {winner}: it {remark}"));
        }
    }
}

/// Advice for when games repeat.
pub(crate) const REPEATS_HELP: &str =
    "for more games, give more --openings or --opening-plies, or leave both out";
