//! A run's games: as PGN, as training data, and as statistics.

use std::io::Write;

use broodmate_base::{Error, Result};
use broodmate_core::Side;
use broodmate_formats::{pgn, training};
use broodmate_model::{Individual, Outcome, SpeciesCatalogue, Step};
use broodmate_store::RunStore;

fn steps(store: &RunStore) -> Result<impl Iterator<Item = Step>> {
    Ok((0..store.progress()?.next_step.0).map(Step))
}

pub(super) fn write_pgn(store: &RunStore, out: &mut dyn Write) -> Result<()> {
    let (species, opponent) = (store.species().blueprint().name, store.opponent_name()?);
    for step in steps(store)? {
        let (event, finished) = (format!("Broodmate run, step {step}"), store.step(step)?.finished);
        for game in store.archive().games(step)? {
            let names =
                game.players.map(|id| id.map_or(opponent.clone(), |id| format!("{species} {id}")));
            let (players, clocks) = (names.each_ref().map(String::as_str), [game.clock; 2]);
            let tags =
                pgn::Tags { event: &event, round: game.number + 1, players, finished, clocks };
            pgn::write(&tags, &game.outcome.start_in(store.species().game()), &game.outcome, out)?;
        }
    }
    Ok(())
}

/// Scores are in the centipawns of the last champion, as training holds their scale steady.
pub(super) fn write_training(
    store: &RunStore,
    catalogue: &SpeciesCatalogue,
    out: &mut dyn Write,
) -> Result<()> {
    let (game, mut lines) = (store.species().game(), 0);
    if let Some(last) = steps(store)?.last() {
        let pawn = store.champion_at(last, catalogue)?.1.pawn_value();
        for step in steps(store)? {
            for outcome in store.archive().outcomes(step)? {
                lines += training::write(game, &outcome, pawn, out)?;
            }
        }
    }
    let no_scores = || {
        Error::new("this run has no games with scores").help("breed with lamarck, or export --pgn")
    };
    if lines == 0 { Err(no_scores()) } else { Ok(()) }
}

pub(super) fn write_statistics(store: &RunStore, out: &mut dyn Write) -> Result<()> {
    let blank = Individual::new(Default::default(), store.species(), store.species().blank());
    let labels: String = blank.summary().iter().map(|(label, _)| format!(",{label}")).collect();
    let start =
        "step,games,first_wins,draws,second_wins,plies,nodes,champion,points_against_greedy";
    writeln!(out, "{start}{labels}")?;
    for step in steps(store)? {
        let (record, outcomes) = (store.step(step)?, store.archive().outcomes(step)?);
        write!(out, "{step},{}", store.games_before(Step(step.0 + 1))?)?;
        let won_by =
            |winner| outcomes.iter().filter(|game| game.verdict.winner == winner).count() as u64;
        let sum = |of: fn(&Outcome) -> u64| outcomes.iter().map(of).sum::<u64>();
        let results = [Some(Side::First), None, Some(Side::Second)].map(won_by);
        for count in
            results.into_iter().chain([sum(|game| game.moves.len() as u64), sum(|game| game.nodes)])
        {
            // A pruned step has empty cells.
            write!(out, ",{}", cell((!outcomes.is_empty()).then_some(count)))?;
        }
        let champion = cell(store.archive().has(record.champion)?.then_some(record.champion));
        let greedy = record.reference.filter(|result| result.level.is_none());
        let greedy = cell(greedy.map(|result| f32::from(result.half_points) / 2.0));
        let summary: String = record.summary.iter().map(|value| format!(",{value:.1}")).collect();
        writeln!(out, ",{champion},{greedy}{summary}")?;
    }
    Ok(())
}

fn cell(value: Option<impl ToString>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}
