//! One player in a GUI, or two against each other.

use broodmate_core::Random;
use broodmate_core::game::Game;
use broodmate_core::game::chess::Chess;
use broodmate_core::genome::GenomeId;
use broodmate_core::search::{Limits, Timer};

use super::arguments::Entry;
use crate::cli::engine;
use crate::cli::play::Exhibition;
use crate::cli::terms::plain_lineup;
use crate::human::{Console, Stream};
use crate::matches::Competitor;
use crate::players::{AnyPlayer, fresh_seed};
use crate::{AnyGame, Catalogue, Control, Error, Individual, Result, TimeControl};

/// The mutations that make a player of a blank genome.
const SCRAMBLING: usize = 10_000;

pub fn serve(entry: Entry<'_>, catalogue: &Catalogue) -> Result<()> {
    if let Entry::Human = entry {
        let error = Error::new("a human needs an opponent").at("-human");
        return Err(error.mend("name a second player, like -human -random"));
    }
    let (name, player) = find(entry, catalogue)?;
    engine::serve(AnyGame::of::<Chess>(), &player, None, &name, catalogue)
}

pub fn play(
    [white, black]: [Entry<'_>; 2],
    clock: Option<TimeControl>,
    catalogue: &Catalogue,
) -> Result<()> {
    let competitor = |entry| {
        let (name, player) = find(entry, catalogue)?;
        Competitor::new(AnyGame::of::<Chess>(), &name, player)
    };
    let players = [competitor(white)?, competitor(black)?];
    let lineup = plain_lineup(players, Console::new(Stream::Stdout))?;
    let control = match clock {
        Some(clock) => Control::clocked(clock, Timer::Real),
        None => Control::each_move(Limits::depth(1)),
    };
    Exhibition { lineup, start: Chess::start().into(), opening: Vec::new(), control, seed: None }
        .play(None)
}

/// The player, and the name that Genetic Chess gave it.
fn find(entry: Entry<'_>, catalogue: &Catalogue) -> Result<(String, AnyPlayer)> {
    let bred = |individual: Individual| {
        (format!("Genetic AI {}", individual.id), AnyPlayer::Bred(individual))
    };
    Ok(match entry {
        Entry::Human => ("Human".into(), AnyPlayer::Human),
        Entry::Random => ("Random AI".into(), AnyPlayer::Random),
        Entry::Turing => ("Turbocomp".into(), AnyPlayer::Turing),
        Entry::MonteCarlo => ("Monte Carlo AI".into(), AnyPlayer::MonteCarlo),
        Entry::Genome(file, None) => bred(Individual::load(file, catalogue)?),
        Entry::Genome(file, Some(id)) => {
            bred(Individual::load(&format!("{file}#{id}"), catalogue)?)
        }
        Entry::Scrambled => {
            let species = catalogue.species("classic")?;
            let mut genome = species.blank();
            genome.scramble(SCRAMBLING, &mut Random::new(fresh_seed()));
            bred(Individual::new(GenomeId(0), species, genome))
        }
    })
}
