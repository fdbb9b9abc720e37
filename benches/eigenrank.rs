//! How well a tenth of a league's pairings gives the order of the whole, by eigenrank and by its rivals.
//!
//! The league has 45 players of Virus, as the paper's did: the champion, with more and more noise.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::process::ExitCode;

use broodmate::{Catalogue, Individual};
use broodmate_benches::{champion, median, output, program};
use broodmate_core::{Random, Seed};
use serde_json::Value;
use tempfile::TempDir;

const PLAYERS: usize = 45;
/// The noise of the last player's weights, in mutation steps either way.
const MOST_NOISE: f32 = 6.0;
const SAMPLES: u64 = 51;
const COLUMNS: [&str; 3] = ["eigenrank", "elo", "score"];

fn write_players(folder: &Path) -> Vec<String> {
    let champion = Individual::load(&champion("virus"), &Catalogue::default()).unwrap();
    let (species, mut random) = (champion.species(), Random::new(Seed(1)));
    let steps: Vec<f32> = species.blueprint().loci().map(|parameter| parameter.step).collect();
    let write = |number: usize| {
        let (mut genome, noise) =
            (champion.genome().clone(), MOST_NOISE * number as f32 / PLAYERS as f32);
        for place in species
            .links()
            .iter()
            .flat_map(|link| [0, 1].map(|stage| 2 * link.from.index() + stage))
        {
            genome.values_mut()[place] +=
                noise * steps[place] * (random.below(2001) as f32 / 1000.0 - 1.0);
        }
        let name = format!("{number}.txt");
        fs::write(folder.join(&name), genome.text(champion.id).to_string()).unwrap();
        name
    };
    (0..PLAYERS).map(write).collect()
}

/// Each player's row of `rate`.
fn rate(folder: &Path, games: &str) -> HashMap<String, Value> {
    fs::write(folder.join("some.pgn"), games).unwrap();
    let table = output(program().current_dir(folder).args(["rate", "some.pgn", "--json"]));
    let table: Value = serde_json::from_str(&table).unwrap();
    let named = |row: &Value| (row["name"].as_str().unwrap().into(), row.clone());
    table["players"].as_array().unwrap().iter().map(named).collect()
}

/// The share of all twos of players that `part` puts in the order of `whole`. A tie counts a half,
/// as does a player with no games.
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

fn main() -> ExitCode {
    broodmate_benches::main(|| {
        let folder = TempDir::new().unwrap();
        let (folder, terms) = (folder.path(), "league --games 2 --nodes 200 --pgn all.pgn");
        output(program().current_dir(folder).args(terms.split(' ')).args(write_players(folder)));
        let all = fs::read_to_string(folder.join("all.pgn")).unwrap();
        let games: Vec<_> =
            all.split("[Event ").skip(1).map(|game| format!("[Event {game}")).collect();
        let mut pairings: Vec<String> = games.chunks(2).map(<[_]>::concat).collect();

        let whole = rate(folder, &all);
        println!("{} pairings of two games; twos of players in the right order:", pairings.len());
        for percent in [10, 20, 50] {
            let sample = |seed| {
                Random::new(Seed(seed)).shuffle(&mut pairings);
                let part = rate(folder, &pairings[..pairings.len() * percent / 100].concat());
                COLUMNS.map(|column| 100.0 * agreement(&part, &whole, column))
            };
            let samples: Vec<_> = (0..SAMPLES).map(sample).collect();
            for (place, column) in COLUMNS.into_iter().enumerate() {
                let shares: Vec<_> = samples.iter().map(|sample| sample[place]).collect();
                let worst = shares.iter().copied().fold(f64::MAX, f64::min);
                println!(
                    "  {percent}%, by {column}: {:.1}%, and at worst {worst:.1}%",
                    median(shares)
                );
            }
        }
    })
}
