//! The players that the viewer offers. The page names them by keys, which are never paths.

use broodmate_base::Error;
use broodmate_champions::SHIPPED;
use broodmate_core::genome::GenomeId;
use broodmate_formats::genomes;
use broodmate_model::{AnyGame, BuiltIn, Individual};
use broodmate_play::PlayerSpec;
use broodmate_store::{find_genome, genome_of_run};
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
    let describe = |game: AnyGame| {
        let of_game = bred.iter().filter(|entry| entry.2 == game);
        let of_game =
            of_game.map(|(key, label, _)| json!({ "key": key, "label": label, "bred": true }));
        let built_in = BUILT_IN.iter().map(|(name, _)| json!({ "key": name, "label": name }));
        json!({ "name": game.name(), "size": game.size(), "sides": game.sides(), "players": Vec::from_iter(of_game.chain(built_in)) })
    };
    Ok(Response::json(&Vec::from_iter(site.catalogue.games().into_iter().map(describe))))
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
        "guest" => number.and_then(|id| site.extra_players.get(id)).map(|(_, guest)| guest.clone()),
        "league" => number.zip(site.league.as_ref()).and_then(|(id, league)| league.genome(id)),
        _ => None,
    };
    Ok(found.ok_or_else(|| Error::new(format!("there is no player `{key:.40}` here")))?)
}
