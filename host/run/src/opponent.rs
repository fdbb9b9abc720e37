//! The setting `against`: the opponent that a run's members are scored against.

use std::path::Path;

use broodmate_base::{Error, Result, Stop};
use broodmate_core::search::Timer;
use broodmate_model::{AnyGame, BoardTools, Control, Settings, SpeciesCatalogue};
use broodmate_play::{EngineAddress, Entrant, OUTSIDER, OutsidePlayer, PlayerKeys, PlayerSpec};
use broodmate_protocol::{EngineCommand, EngineSettings, OutsideEngine};
use broodmate_store::{champion_of, find_player};

use crate::pinned::{OPPONENT, Pinned};

pub(crate) const AGAINST: &str = "against";
/// An outside engine with no limit of its own searches about as many nodes as a breeding game does.
const ENGINE_NODES: u64 = 200;

/// The opponent, if there is one, and its genome, if it has one. `known` is that genome, if it has
/// been read already.
pub(crate) fn ask(
    game: AnyGame,
    folder: &Path,
    settings: &mut Settings,
    known: Option<&Pinned>,
    catalogue: &SpeciesCatalogue,
) -> Result<(Option<Entrant>, Option<Pinned>)> {
    let Some(text) = settings.text(AGAINST)? else { return Ok((None, None)) };
    let kept = known
        .cloned()
        .map_or_else(|| OPPONENT.read_copy(folder, settings, catalogue), |own| Ok(Some(own)))?;
    let find = |name: &str| match &kept {
        Some(Pinned { genome, .. }) => {
            let board = name.rsplit_once('@').and_then(|(_, board)| BoardTools::named(board).ok());
            Ok(board.map_or(PlayerSpec::Genome(genome.clone()), |own| {
                PlayerSpec::Twin(genome.clone(), own.board)
            }))
        }
        None => find_player(&champion_of(game, name)?, catalogue),
    };
    let found = PlayerKeys::entrant_of(&text, game, find).and_then(|entrant| check(game, entrant));
    let mut entrant = found.map_err(|error| settings.locate_error(AGAINST, error))?;
    let pinned =
        entrant.spec.genome().map(|own| Pinned { genome: own.clone(), provenance: Vec::new() });
    if let Some(pinned) = &pinned {
        OPPONENT.record(pinned, folder, settings)?;
        entrant.spec = entrant.spec.with_genome(pinned.genome.clone().with_id(OUTSIDER));
    }
    Ok((Some(entrant), pinned))
}

fn check(game: AnyGame, mut entrant: Entrant) -> Result<Entrant> {
    match &entrant.spec {
        PlayerSpec::Engine(engine) if matches!(engine.address, EngineAddress::Program(_)) => {
            entrant.limits.nodes =
                entrant.limits.nodes.or(entrant.limits.is_empty().then_some(ENGINE_NODES));
        }
        spec => drop(spec.searcher(game)?),
    }
    if !entrant.limits.is_empty() && !entrant.limits.control(Control::default()).is_limited() {
        return Err(
            Error::new("with no clock, nothing ends its search").help("add nodes=N or depth=N")
        );
    }
    Ok(entrant)
}

/// If the opponent is an outside engine: probes it, and lets executors start it.
pub(crate) fn start_engine(
    game: AnyGame,
    opponent: &Entrant,
    stop: &Stop,
) -> Result<Option<OutsidePlayer>> {
    let PlayerSpec::Engine(spec) = &opponent.spec else { return Ok(None) };
    let (command, settings) =
        (EngineCommand::new(game, &opponent.name, spec)?.into(), EngineSettings::default());
    let control = opponent.limits.control(Control { timer: Timer::Real, ..Control::default() });
    OutsideEngine::new(&command, &settings, stop).probe(game, &control, &[])?;
    // An engine that does not answer would lose every game.
    command.check_options(&[]).map_err(|error| error.at(&opponent.name))?;
    Ok(Some(command.for_executors(&settings)))
}
