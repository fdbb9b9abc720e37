//! The arguments that `match`, `league` and `tune` share, and some of which `suite` and `analyse` do.

use std::path::{Path, PathBuf};

use broodmate_base::Result;
use broodmate_core::Seed;
use broodmate_formats::pgn::GameFile;
use broodmate_model::AnyGame;
use broodmate_play::{Adjudication, DrawRule, Openings, PlayedGame, ResignRule, game_of_openings};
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

/// How the players search, and where.
#[derive(Args)]
pub(crate) struct Seating {
    #[command(flatten)]
    pub(crate) limits: LimitArgs,
    /// Print the result as JSON
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) game: GameChoice,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    workers: Workers,
}

impl Seating {
    /// Loads the players, but does not yet start them.
    pub(crate) fn contest(
        &self,
        game: AnyGame,
        players: &[&str],
        catalogue: &Catalogue,
    ) -> Result<Contest> {
        let mut contest =
            Contest::new(game, self.limits.lineup(game, players, Stream::Stderr, catalogue)?);
        let default = if contest.lineup.has_human() { casual_control() } else { contest.control };
        (contest.control, contest.threads) = (self.limits.timed(default), self.threads.count());
        let species = catalogue.default_species(game.name())?;
        let remote =
            self.workers.cluster()?.map(|own| ClusterPlay::new(own, &contest.lineup, species));
        contest.remote = remote.transpose()?;
        Ok(contest)
    }
}

#[derive(Args)]
pub(crate) struct Conditions {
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
    /// Draw a game that both players score as level, like "movenumber=40 movecount=8 score=10"
    #[arg(long, value_name = "KEYS")]
    draw: Option<DrawRule>,
    /// Resign a game that its player scores as lost, like "movecount=3 score=600 twosided=true"
    #[arg(long, value_name = "KEYS")]
    resign: Option<ResignRule>,
    /// Draw a game after this many moves of each side
    #[arg(long, alias = "max-moves", value_name = "N", value_parser = value_parser!(u16).range(1..))]
    maxmoves: Option<u16>,
    /// Add the games to this file
    #[arg(long, value_name = "FILE")]
    pub(crate) pgn: Option<PathBuf>,
    /// The random seed for the openings
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    pub(crate) seating: Seating,
}

impl Conditions {
    /// Loads the players and checks that they start.
    pub(crate) fn contest(&self, players: &[&str], catalogue: &Catalogue) -> Result<Contest> {
        self.game_file()?;
        let of_openings =
            || self.openings.as_deref().map_or(Ok(None), |path| game_of_openings(path, catalogue));
        let game = self.seating.game.choose(players, catalogue, of_openings)?;
        let mut contest = self.seating.contest(game, players, catalogue)?;
        let (seed, plies) = (Seed(self.seed), self.opening_plies.map(usize::from));
        contest.openings = match (&self.openings, &self.book) {
            (Some(path), _) => Openings::read(game, path, plies, seed, &warn)?,
            (_, Some(path)) => Openings::of_book(game, path, plies)?,
            _ => Openings::random(plies),
        };
        let max_plies = self.maxmoves.map(|moves| 2 * u32::from(moves));
        contest.adjudication = Adjudication { draw: self.draw, resign: self.resign, max_plies };
        contest.seed = seed;
        contest.check().map(|()| contest)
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

    pub(crate) fn game_file(&self) -> Result<Option<GameFile>> {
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
