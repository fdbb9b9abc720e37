//! What must stay the same for games to belong in one table.

use broodmate_base::Digest;
use broodmate_core::Seed;
use broodmate_core::search::Timer;
use broodmate_model::{AnyGame, Control};
use broodmate_play::{Adjudication, EngineOption, Openings};
use broodmate_store::Term;

use crate::contest::Contest;

pub(crate) fn of(contest: &Contest) -> Vec<Term> {
    let (Contest { game, lineup, openings, seed, .. }, control) =
        (contest, &contest.shared_control());
    let Adjudication { draw, resign, max_plies } = contest.adjudication;
    let rules = [
        ("draw", draw.map(|rule| rule.to_string())),
        ("resign", resign.map(|rule| rule.to_string())),
        ("maxmoves", max_plies.map(|plies| (f64::from(plies) / 2.0).to_string())),
    ];
    let mut terms =
        list(*game, control, lineup.hash_mebibytes, &lineup.engines.options, openings, *seed);
    terms.extend(rules.into_iter().filter_map(|(name, value)| Some((name, value?))));
    terms.extend(contest.variants.iter().flat_map(|variants| variants.terms()));
    terms
}

pub(crate) fn list(
    game: AnyGame,
    control: &Control,
    hash_mebibytes: u32,
    options: &[EngineOption],
    openings: &Openings,
    seed: Seed,
) -> Vec<Term> {
    let (limits, options) = (control.each_move, options.iter());
    let options: Vec<_> =
        options.map(|option| format!("{}={}", option.name, option.value)).collect();
    let terms = [
        ("game", Some(game.name().into())),
        ("tc", control.clock.map(|clock| clock.to_string())),
        ("nodes", limits.nodes.map(|nodes| nodes.to_string())),
        ("depth", limits.depth.map(|depth| depth.to_string())),
        ("movetime", limits.move_time.map(|time| humantime::format_duration(time).to_string())),
        ("work-clock", (control.timer != Timer::Real).then(|| "on".into())),
        ("hash", Some(hash_mebibytes.to_string())),
        ("option", (!options.is_empty()).then(|| options.join(", "))),
        ("openings", Some(openings.description())),
        ("seed", Some(seed.to_string())),
    ];
    terms.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

/// Tells a contest from any with other terms, names or genomes. It names the folder of an unfinished
/// match, so it must stay the same from version to version.
pub fn identity(contest: &Contest) -> Digest {
    let terms = of(contest).into_iter();
    let digest =
        terms.fold(Digest::default(), |digest, (name, value)| digest.with(name).with(value));
    contest.lineup.players.iter().fold(digest, |digest, player| {
        let genome = player.genome_digest().unwrap_or_default();
        let digest = digest.with(&player.name).with(genome.to_string());
        player.own_settings().map_or(digest, |own| digest.with(own))
    })
}
