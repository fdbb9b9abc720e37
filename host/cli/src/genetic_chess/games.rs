//! One player in a GUI, or two against each other.

use broodmate_base::{Error, Result, fresh_seed};
use broodmate_core::Random;
use broodmate_core::genome::GenomeId;
use broodmate_core::search::{Limits, Timer};
use broodmate_model::{AnyGame, BuiltIn, Control, Individual, TimeControl};
use broodmate_play::{Entrant, PlayerSpec};
use broodmate_protocol::{Console, Stream};

use super::arguments::PlayerFlag;
use crate::catalogue::Catalogue;
use crate::engine;
use crate::limits::default_lineup;
use crate::play::ConsoleGame;

/// The number of mutations that turn a blank genome into a random player.
const SCRAMBLE_MUTATIONS: usize = 10_000;

pub(crate) fn serve(flag: PlayerFlag<'_>, catalogue: &Catalogue) -> Result<()> {
    if let PlayerFlag::Human = flag {
        let error = Error::new("a human needs an opponent").at("-human");
        return Err(error.help("name a second player, like -human -random"));
    }
    let (name, player) = find(flag, catalogue)?;
    engine::serve(&player, &name, catalogue)
}

pub(crate) fn play(
    [white, black]: [PlayerFlag<'_>; 2],
    clock: Option<TimeControl>,
    catalogue: &Catalogue,
) -> Result<()> {
    let entrant = |flag| find(flag, catalogue).map(|(name, player)| Entrant::new(name, player));
    let players = [entrant(white)?, entrant(black)?];
    let lineup = default_lineup(AnyGame::chess(), players, Console::new(Stream::Stdout))?;
    let control = match clock {
        Some(clock) => Control::clocked(clock, Timer::Real),
        None => Control::each_move(Limits::depth(1)),
    };
    ConsoleGame {
        lineup,
        start: AnyGame::chess().start(),
        opening: Vec::new(),
        control,
        seed: None,
    }
    .play(None)
}

/// The player, and the name that Genetic Chess gave it.
fn find(flag: PlayerFlag<'_>, catalogue: &Catalogue) -> Result<(String, PlayerSpec)> {
    let bred = |individual: Individual| {
        (format!("Genetic AI {}", individual.id), PlayerSpec::Genome(individual))
    };
    Ok(match flag {
        PlayerFlag::Human => ("Human".into(), PlayerSpec::Human),
        PlayerFlag::Random => ("Random AI".into(), PlayerSpec::BuiltIn(BuiltIn::Random)),
        PlayerFlag::Turing => ("Turbocomp".into(), PlayerSpec::BuiltIn(BuiltIn::Turing)),
        PlayerFlag::MonteCarlo => {
            ("Monte Carlo AI".into(), PlayerSpec::BuiltIn(BuiltIn::MonteCarlo))
        }
        PlayerFlag::Genome(file, None) => bred(Individual::load(file, catalogue)?),
        PlayerFlag::Genome(file, Some(id)) => {
            bred(Individual::load(&format!("{file}#{id}"), catalogue)?)
        }
        PlayerFlag::Scrambled => {
            let species = catalogue.species("classic")?;
            let mut genome = species.blank();
            genome.scramble(SCRAMBLE_MUTATIONS, &mut Random::new(fresh_seed()));
            bred(Individual::new(GenomeId(0), species, genome))
        }
    })
}
