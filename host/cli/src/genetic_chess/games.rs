//! One player in a GUI, or two against each other.

use broodmate_base::{Error, Result, fresh_seed};
use broodmate_core::Random;
use broodmate_core::genome::GenomeId;
use broodmate_core::search::{Limits, Timer};
use broodmate_model::{AnyGame, BuiltIn, Control, Individual, TimeControl};
use broodmate_play::PlayerSpec;
use broodmate_protocol::{Console, Stream};
use broodmate_tournament::Participant;

use super::arguments::Entry;
use crate::catalogue::Catalogue;
use crate::engine;
use crate::play::Exhibition;
use crate::terms::plain_lineup;

/// The mutations that make a player of a blank genome.
const SCRAMBLING: usize = 10_000;

pub fn serve(entry: Entry<'_>, catalogue: &Catalogue) -> Result<()> {
    if let Entry::Human = entry {
        let error = Error::new("a human needs an opponent").at("-human");
        return Err(error.help("name a second player, like -human -random"));
    }
    let (name, player) = find(entry, catalogue)?;
    engine::serve(AnyGame::chess(), &player, None, &name, catalogue)
}

pub fn play(
    [white, black]: [Entry<'_>; 2],
    clock: Option<TimeControl>,
    catalogue: &Catalogue,
) -> Result<()> {
    let competitor = |entry| {
        let (name, player) = find(entry, catalogue)?;
        Participant::new(AnyGame::chess(), &name, player)
    };
    let players = [competitor(white)?, competitor(black)?];
    let lineup = plain_lineup(players, Console::new(Stream::Stdout))?;
    let control = match clock {
        Some(clock) => Control::clocked(clock, Timer::Real),
        None => Control::each_move(Limits::depth(1)),
    };
    Exhibition { lineup, start: AnyGame::chess().start(), opening: Vec::new(), control, seed: None }
        .play(None)
}

/// The player, and the name that Genetic Chess gave it.
fn find(entry: Entry<'_>, catalogue: &Catalogue) -> Result<(String, PlayerSpec)> {
    let bred = |individual: Individual| {
        (format!("Genetic AI {}", individual.id), PlayerSpec::Genome(individual))
    };
    Ok(match entry {
        Entry::Human => ("Human".into(), PlayerSpec::Human),
        Entry::Random => ("Random AI".into(), PlayerSpec::BuiltIn(BuiltIn::Random)),
        Entry::Turing => ("Turbocomp".into(), PlayerSpec::BuiltIn(BuiltIn::Turing)),
        Entry::MonteCarlo => ("Monte Carlo AI".into(), PlayerSpec::BuiltIn(BuiltIn::MonteCarlo)),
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
