//! `broodmate play`.

use std::path::{Path, PathBuf};

use broodmate_base::{Result, Timestamp, fresh_seed};
use broodmate_core::Seed;
use broodmate_core::game::Move;
use broodmate_core::search::Level;
use broodmate_formats::pgn::{self, GameFile};
use broodmate_model::{Control, Position};
use broodmate_play::{EngineOption, GameSetup, PlayerSpec};
use broodmate_protocol::{Stream, Unfinished};
use broodmate_store::{CHAMPION, champion_of, find_player};
use broodmate_tournament::Lineup;
use clap::Args;

use crate::catalogue::Catalogue;
use crate::common::PositionArgs;
use crate::limits::{LimitArgs, casual_control};
use crate::players::Players;

/// Play one game in the terminal, or watch one
///
/// The players are human and champion unless named. With no limit given, a machine takes a second for a move, and a human has no clock.
#[derive(Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    players: Players,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[arg(long, value_name = "N", help = format!("How well the computer plays, from 1 to {0} [default: {0}]", Level::FULL))]
    level: Option<Level>,
    /// Add the game to this file
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// The random seed for the computer players [default: new each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Arguments {
    pub(crate) fn run(self, catalogue: &Catalogue) -> Result<()> {
        let names = self.players.exactly::<2>(&["human", CHAMPION])?;
        let game = self.position.game_for(&names, catalogue)?;
        let mut lineup = self.limits.lineup(game, &names, Stream::Stdout, catalogue)?;
        if let Some(level) = self.level {
            lineup.players.iter_mut().for_each(|player| player.set_level(game, level));
            if lineup.players.iter().any(|player| matches!(player.spec, PlayerSpec::Engine(..))) {
                lineup
                    .engines
                    .options
                    .push(EngineOption { name: "Level".into(), value: level.to_string() });
            }
        }
        if lineup.has_human() {
            // A game of the user's own has no champion.
            let adviser =
                champion_of(game, CHAMPION).and_then(|name| find_player(&name, catalogue));
            lineup.console.adviser = Some(adviser.unwrap_or(PlayerSpec::GREEDY).searcher(game)?);
        }
        let (start, opening) = self.position.read(game)?;
        let (control, seed) = (self.limits.timed(casual_control()), self.seed.map(Seed));
        ConsoleGame { lineup, start, opening, control, seed }.play(self.pgn.as_deref())
    }
}

/// One game, shown in the terminal.
pub(crate) struct ConsoleGame {
    pub(crate) lineup: Lineup,
    pub(crate) start: Position,
    pub(crate) opening: Vec<Move>,
    /// The limits of a player that the lineup gives none.
    pub(crate) control: Control,
    pub(crate) seed: Option<Seed>,
}

impl ConsoleGame {
    /// Plays the game, and appends it to the file at `record`, finished or not.
    pub(crate) fn play(self, record: Option<&Path>) -> Result<()> {
        let Self { lineup, start, opening, control, seed } = self;
        lineup.check(start.game(), &control, std::slice::from_ref(&start))?;
        let mut file = record.map(|path| GameFile::check(path, &[])).transpose()?;
        file.as_mut().map(GameFile::open).transpose()?;
        let (seed, stop) = (seed.unwrap_or_else(fresh_seed), &lineup.stop);
        let controls = [0, 1].map(|player| lineup.control_of(player, control));
        let (plain, wants_notes) =
            (GameSetup::new(start.clone(), &opening, control, seed, stop), !lineup.has_human());
        let setup = GameSetup { controls, wants_notes, ..plain };
        let played = lineup.game_runner().show(&setup, [0, 1])?;
        let Some(mut file) = file else { return Ok(()) };

        let tags = pgn::Tags {
            event: "Broodmate game",
            round: 1,
            players: [0, 1].map(|index| &*lineup.players[index].name),
            finished: Timestamp::now(),
            clocks: controls.map(|control| control.clock),
        };
        let mut text = Vec::new();
        match played {
            Ok(outcome) => pgn::write(&tags, &start, &outcome, &mut text)?,
            Err(Unfinished(moves)) => pgn::write_unfinished(&tags, &start, &moves, &mut text)?,
        }
        file.append(&text)
    }
}
