//! How well a tenth of a league's pairings gives the order of the whole.

use std::collections::HashMap;
use std::fs;

use broodmate::{Catalogue, Individual};
use broodmate_benches::champion;
use broodmate_core::{Random, Seed};
use serde_json::Value;

use crate::lab::Lab;

pub const PLAYERS: usize = 45;
/// The noise of the last player's weights, in mutation steps either way.
const MOST_NOISE: f32 = 6.0;
/// The random tenths that are rated.
const SAMPLES: u32 = 20;

fn write_players(lab: &Lab) -> Vec<String> {
    let champion = Individual::load(&champion("virus-board"), &Catalogue::default()).unwrap();
    let (species, mut random) = (champion.species(), Random::new(Seed(lab.seed)));
    let steps: Vec<f32> = species.blueprint().loci().map(|parameter| parameter.step).collect();
    let write = |number: usize| {
        let (mut genome, noise) =
            (champion.genome().clone(), MOST_NOISE * number as f32 / PLAYERS as f32);
        for index in species
            .basis_terms()
            .iter()
            .flat_map(|link| [0, 1].map(|stage| 2 * link.from.index() + stage))
        {
            genome.values_mut()[index] +=
                noise * steps[index] * (random.below(2001) as f32 / 1000.0 - 1.0);
        }
        let name = format!("{number}.txt");
        fs::write(lab.folder.join(&name), genome.text(champion.id).to_string()).unwrap();
        name
    };
    (0..PLAYERS).map(write).collect()
}

/// Each player's row of `rate`.
fn rate(lab: &Lab, games: &str) -> HashMap<String, Value> {
    fs::write(lab.folder.join("some.pgn"), games).unwrap();
    let table: Value = serde_json::from_str(&lab.run("rate some.pgn --json")).unwrap();
    let named = |row: &Value| (row["name"].as_str().unwrap().into(), row.clone());
    table["players"].as_array().unwrap().iter().map(named).collect()
}

/// The share of all pairs of players that `part` orders as `whole` does. A tie counts a half, as
/// does a player with no games.
fn agreement(part: &HashMap<String, Value>, whole: &HashMap<String, Value>, column: &str) -> f64 {
    let value = |table: &HashMap<String, Value>, name: &String| table.get(name)?[column].as_f64();
    let (mut points, mut twos) = (0.0, 0.0);
    for (better, worse) in whole.keys().flat_map(|one| whole.keys().map(move |other| (one, other)))
    {
        if value(whole, better) > value(whole, worse) {
            let order = value(part, better).zip(value(part, worse)).map(|(a, b)| a.total_cmp(&b));
            points += order.map_or(0.5, |order| 0.5 + f64::from(order as i8) / 2.0);
            twos += 1.0;
        }
    }
    points / twos
}

/// The mean percentage of pairs of players that a tenth of the games orders correctly, by each
/// measure.
pub struct Agreement {
    pub eigenrank: f64,
    pub elo: f64,
}

impl Agreement {
    pub fn measure(lab: &Lab) -> Self {
        let (file, players) = (lab.folder.join("league.pgn"), write_players(lab).join(" "));
        lab.run(&format!("league {players} --games 2 --nodes 100 --pgn league.pgn"));
        let all = fs::read_to_string(file).unwrap();
        let games: Vec<_> =
            all.split("[Event ").skip(1).map(|game| format!("[Event {game}")).collect();
        let mut pairings: Vec<String> = games.chunks(2).map(<[_]>::concat).collect();

        let (whole, mut random) = (rate(lab, &all), Random::new(Seed(lab.seed)));
        let (mut mean, weight) = (Self { eigenrank: 0.0, elo: 0.0 }, 100.0 / f64::from(SAMPLES));
        for _ in 0..SAMPLES {
            random.shuffle(&mut pairings);
            let part = rate(lab, &pairings[..pairings.len() / 10].concat());
            mean.eigenrank += weight * agreement(&part, &whole, "eigenrank");
            mean.elo += weight * agreement(&part, &whole, "elo");
        }
        mean
    }
}
