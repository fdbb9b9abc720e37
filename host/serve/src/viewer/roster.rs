//! The players that a page may ask for. It names them by keys, and none of those is a path.

use broodmate_base::Error;
use broodmate_champions::SHIPPED;
use broodmate_core::genome::GenomeId;
use broodmate_formats::genomes;
use broodmate_model::{AnyGame, BuiltIn, Individual};
use broodmate_play::PlayerSpec;
use broodmate_store::{find_genome, genome_of_run};
use serde_json::json;

use crate::Site;
use crate::http::{Answer, Refusal, Reply};

const PLAIN: [(&str, BuiltIn); 2] = [("greedy", BuiltIn::Greedy), ("random", BuiltIn::Random)];

/// Each game, with its players; and which of them the run and the league play.
pub fn roster(site: &Site) -> Answer {
    let mut keys = Vec::new();
    keys.extend(site.dashboard.as_ref().map(|_| ("run:".to_owned(), "run's champion".to_owned())));
    keys.extend(
        site.guests.iter().enumerate().map(|(id, (name, _))| (format!("guest:{id}"), name.clone())),
    );
    keys.extend(SHIPPED.iter().map(|&(name, _)| (format!("shipped:{name}"), name.into())));
    let entrants = site.league.iter().flat_map(|league| league.names()).enumerate();
    keys.extend(entrants.map(|(id, name)| (format!("league:{id}"), format!("{name} (league)"))));

    let bred: Vec<_> = keys
        .iter()
        .filter_map(|(key, label)| Some((key, label, genome(site, key).ok()?.species().game())))
        .collect();
    let describe = |game: AnyGame| {
        let own = bred.iter().filter(|own| own.2 == game);
        let own = own.map(|(key, label, _)| json!({ "key": key, "label": label, "bred": true }));
        let plain = PLAIN.iter().map(|(name, _)| json!({ "key": name, "label": name }));
        json!({ "name": game.name(), "size": game.size(), "sides": game.sides(), "players": Vec::from_iter(own.chain(plain)) })
    };
    Ok(Reply::json(&Vec::from_iter(site.catalogue.games().into_iter().map(describe))))
}

pub fn player(site: &Site, key: &str) -> Result<PlayerSpec, Refusal> {
    let plain = PLAIN.into_iter().find(|&(name, _)| name == key);
    plain.map_or_else(
        || genome(site, key).map(PlayerSpec::Genome),
        |(_, player)| Ok(PlayerSpec::BuiltIn(player)),
    )
}

pub fn genome(site: &Site, key: &str) -> Result<Individual, Refusal> {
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
        "guest" => number.and_then(|id| site.guests.get(id)).map(|(_, guest)| guest.clone()),
        "league" => number.zip(site.league.as_ref()).and_then(|(id, league)| league.genome(id)),
        _ => None,
    };
    Ok(found.ok_or_else(|| Error::new(format!("there is no player `{key:.40}` here")))?)
}
