//! The players that the viewer offers. The page names them by keys, which are never paths.

use broodmate_base::Error;
use broodmate_champions::SHIPPED;
use broodmate_core::genome::GenomeId;
use broodmate_formats::genomes;
use broodmate_model::{AnyGame, BuiltIn, Individual, Step};
use broodmate_play::PlayerSpec;
use broodmate_report::roughly;
use broodmate_store::{RunStore, find_genome, genome_of_run};
use serde::Deserialize;
use serde_json::json;

use crate::Site;
use crate::http::{HttpError, HttpResult, Response};

const BUILT_IN: [(&str, BuiltIn); 2] = [("greedy", BuiltIn::Greedy), ("random", BuiltIn::Random)];

/// Lists each game with its available players.
pub(crate) fn list_players(site: &Site) -> HttpResult {
    let mut keys = Vec::new();
    keys.extend(site.dashboard.as_ref().map(|_| ("run:".to_owned(), "run's champion".to_owned())));
    keys.extend(
        site.extra_players
            .iter()
            .enumerate()
            .map(|(id, (name, _))| (format!("guest:{id}"), name.clone())),
    );
    keys.extend(SHIPPED.iter().map(|&(name, _)| (format!("shipped:{name}"), name.into())));
    let entrants = site.league.iter().flat_map(|league| league.names()).enumerate();
    keys.extend(entrants.map(|(id, name)| (format!("league:{id}"), format!("{name} (league)"))));

    let bred: Vec<_> = keys
        .iter()
        .filter_map(|(key, label)| Some((key, label, genome(site, key).ok()?.species().game())))
        .collect();
    let history = if site.dashboard.is_some() { history(site)? } else { Vec::new() };
    let describe = |game: AnyGame| {
        let of_game = bred.iter().filter(|entry| entry.2 == game);
        let of_game =
            of_game.map(|(key, label, _)| json!({ "key": key, "label": label, "bred": true }));
        let built_in =
            BUILT_IN.iter().map(|(name, _)| json!({ "key": name, "label": name, "bred": false }));
        let is_runs = bred.iter().any(|entry| entry.0 == "run:" && entry.2 == game);
        let history = history.iter().filter(|_| is_runs);
        let history =
            history.map(|(key, label)| json!({ "key": key, "label": label, "bred": true }));
        json!({ "name": game.name(), "size": game.size(), "sides": game.sides(), "players": Vec::from_iter(of_game.chain(built_in)), "history": Vec::from_iter(history) })
    };
    Ok(Response::json(&Vec::from_iter(site.catalogue.games().into_iter().map(describe))))
}

/// The keys and labels of the run's champions at round amounts of CPU time, and now.
fn history(site: &Site) -> Result<Vec<(String, String)>, HttpError> {
    let store = RunStore::read(&site.dashboard()?.folder, &site.catalogue)?;
    let within_an_hour =
        [1.0, 60.0].map(|unit| [1.0, 2.0, 5.0, 10.0, 20.0, 30.0].map(|own| own * unit));
    let hours = (0..).map(|doublings| 3600.0 * 2_f64.powi(doublings));
    let mut marks =
        [0.0].into_iter().chain(within_an_hour.into_iter().flatten()).chain(hours).peekable();
    let (mut history, mut seconds) = (Vec::new(), 0.0);
    for (step, cost) in store.step_costs_from(Step(0))?.iter().enumerate() {
        seconds += cost.thread_seconds;
        if std::iter::from_fn(|| marks.next_if(|&mark| mark <= seconds)).count() > 0 {
            let age = if step == 0 {
                "its first step".into()
            } else {
                format!("{} of CPU time", roughly(seconds))
            };
            history.push((format!("step:{step}"), format!("run's champion after {age}")));
        }
    }
    history.push(("run:".into(), "run's champion".into()));
    Ok(history)
}

#[derive(Deserialize)]
pub(crate) struct GenomeFile {
    name: String,
    text: String,
}

/// Checks a genome file, and names its game.
pub(crate) fn game_of_genome(site: &Site, GenomeFile { name, text }: GenomeFile) -> HttpResult {
    Ok(Response::json(&genomes::from_text(&name, &text, &site.catalogue)?.species().game().name()))
}

pub(crate) fn player(site: &Site, key: &str) -> Result<PlayerSpec, HttpError> {
    let built_in = BUILT_IN.into_iter().find(|&(name, _)| name == key);
    built_in.map_or_else(
        || genome(site, key).map(PlayerSpec::Genome),
        |(_, player)| Ok(PlayerSpec::BuiltIn(player)),
    )
}

pub(crate) fn genome(site: &Site, key: &str) -> Result<Individual, HttpError> {
    let (kind, rest) = key.split_once(':').unwrap_or_default();
    let (number, catalogue) = (rest.parse::<usize>().ok(), &site.catalogue);
    let found = match kind {
        "text" => Some(genomes::from_text("the genome", rest, catalogue)?),
        "shipped" if SHIPPED.iter().any(|&(name, _)| name == rest) => {
            Some(find_genome(rest, catalogue)?)
        }
        "run" if rest.is_empty() || number.is_some() => {
            let id = number.map(|id| GenomeId(id as u64));
            Some(genome_of_run(&site.dashboard()?.folder, id, catalogue)?)
        }
        "step" if let Some(step) = number => {
            let store = RunStore::read(&site.dashboard()?.folder, catalogue)?;
            Some(store.champion_at(Step(step as u64), catalogue)?.1)
        }
        "guest" => number.and_then(|id| site.extra_players.get(id)).map(|(_, guest)| guest.clone()),
        "league" => number.zip(site.league.as_ref()).and_then(|(id, league)| league.genome(id)),
        _ => None,
    };
    Ok(found.ok_or_else(|| Error::new(format!("there is no player `{key:.40}` here")))?)
}
