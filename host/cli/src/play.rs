//! `broodmate play`.

use std::path::{Path, PathBuf};

use broodmate_base::{Result, Timestamp, fresh_seed};
use broodmate_core::Seed;
use broodmate_core::game::Move;
use broodmate_formats::pgn::{self, GameFile};
use broodmate_model::{Control, Position};
use broodmate_play::GameSetup;
use broodmate_protocol::{Stream, Unfinished};
use broodmate_store::CHAMPION;
use broodmate_tournament::Lineup;
use clap::Args;

use crate::catalogue::Catalogue;
use crate::common::Setup;
use crate::terms::{LimitArgs, leisurely};

/// Play one game in the terminal, or watch one
///
/// With no limit given, a machine takes a second for a move, and a human has no clock.
#[derive(Args)]
pub struct Arguments {
    /// Who moves first
    #[arg(default_value = "human")]
    first: String,
    /// Who replies
    #[arg(default_value = CHAMPION)]
    second: String,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    terms: LimitArgs,
    /// Add the game to this file
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Fixes the machines' random choices [default: new each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Arguments {
    pub fn run(self, catalogue: &Catalogue) -> Result<()> {
        let names = [&*self.first, &self.second];
        let game = self.setup.game.among(&names, catalogue)?;
        let lineup = self.terms.lineup(game, &names, Stream::Stdout, catalogue)?;
        let (start, opening) = self.setup.read(game)?;
        let (control, seed) = (self.terms.control(leisurely()), self.seed.map(Seed));
        Exhibition { lineup, start, opening, control, seed }.play(self.pgn.as_deref())
    }
}

/// One game, played in view.
pub struct Exhibition {
    pub lineup: Lineup,
    pub start: Position,
    pub opening: Vec<Move>,
    pub control: Control,
    pub seed: Option<Seed>,
}

impl Exhibition {
    /// Plays the game, and adds it to the file at `record`, finished or not.
    pub fn play(self, record: Option<&Path>) -> Result<()> {
        let Self { lineup, start, opening, control, seed } = self;
        lineup.check(start.game(), &control, std::slice::from_ref(&start))?;
        let mut file = record.map(|path| GameFile::check(path, &[])).transpose()?;
        file.as_mut().map(GameFile::open).transpose()?;
        let (seed, stop) = (seed.unwrap_or_else(fresh_seed), &lineup.stop);
        let fixture = GameSetup {
            start: start.clone(),
            opening: &opening,
            control,
            seed,
            wants_lines: false,
            stop,
        };
        let played = lineup.game_runner().show(&fixture, [0, 1])?;
        let Some(mut file) = file else { return Ok(()) };

        let tags = pgn::Tags {
            event: "Broodmate game",
            round: 1,
            players: [0, 1].map(|place| &*lineup.players[place].name),
            finished: Timestamp::now(),
            clock: control.clock,
        };
        let mut text = Vec::new();
        match played {
            Ok(outcome) => pgn::write(&tags, &start, &outcome, &mut text)?,
            Err(Unfinished(moves)) => pgn::write_unfinished(&tags, &start, &moves, &mut text)?,
        }
        file.append(&text)
    }
}
