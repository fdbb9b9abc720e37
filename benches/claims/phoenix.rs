//! The findings of Rahul A R's Phoenix.

use std::fs;

use broodmate::{Catalogue, Individual};
use broodmate_benches::{champion, data, linear_genes};

use crate::finding::{Estimate, Findings};
use crate::lab::Lab;

const GAMES: u32 = 6000;
const MATCH: &str = "--nodes 1000 --games 300";
/// The seeds of a match whose score is far from level.
const FEW_SEEDS: usize = 5;

/// Writes the printed tables as they are, and with the rows of each in the other order.
fn write_tables(lab: &Lab) {
    let printed = fs::read_to_string(data("papers/phoenix-chromosome.txt")).unwrap();
    let mut lines: Vec<&str> = printed.lines().collect();
    let is_row = |line: &&str| {
        line.split_whitespace().next().is_some_and(|word| word.parse::<f32>().is_ok())
    };
    lines.split_mut(|line| !is_row(line)).for_each(<[_]>::reverse);
    fs::write(lab.folder.join("flipped.txt"), lines.join("\n")).unwrap();
    fs::write(lab.folder.join("printed.txt"), printed).unwrap();
}

/// The mean distance between two living members' tables: the root mean square, in centipawns.
fn spread(lab: &Lab, run: &str) -> f64 {
    let (pool, catalogue) = (lab.export(run, "--pool", "living.txt"), Catalogue::default());
    let load = |id| {
        Individual::load(&format!("{}#{id}", lab.folder.join(lab.bred(run)).display()), &catalogue)
    };
    let members: Vec<_> = pool.every("ID").map(|id| load(id).unwrap()).collect();
    let distances: Vec<f64> = (0..members.len())
        .flat_map(|one| (0..one).map(move |other| [one, other]))
        .map(|pair| {
            let [one, other] = pair.map(|index| members[index].genome().values());
            let squares: f32 = one.iter().zip(other).map(|(a, b)| (a - b).powi(2)).sum();
            f64::from(squares / 640.0).sqrt()
        })
        .collect();
    distances.iter().sum::<f64>() / distances.len() as f64
}

pub fn retest() -> String {
    let (labs, size) = Lab::for_experiment("phoenix");
    for lab in &labs {
        write_tables(lab);
        fs::write(lab.folder.join("linear.txt"), linear_genes("chess")).unwrap();
    }
    let score = |players: [&str; 2], seeds: usize| {
        Estimate::of(&labs[..seeds.min(labs.len())], |lab| {
            let is_bred = |player| ["elitist", "crowding"].contains(&player);
            let [first, second] =
                players.map(|own| if is_bred(own) { lab.bred(own) } else { own.into() });
            lab.score([&first, &second], MATCH)
        })
    };
    let mut table = Findings::new();
    table.leave(
        "The evolved tables beat CuckooChess's evaluation, by 54.7%",
        "Not measured: it needs that evaluation inside the same search",
    );
    for (claim, measure, players, seeds) in [
        (
            "The printed tables are useful",
            "Their score against empty tables",
            ["printed.txt", "greedy"],
            FEW_SEEDS,
        ),
        (
            "The same, if their first row is rank 1",
            "The same",
            ["flipped.txt", "greedy"],
            labs.len(),
        ),
        (
            "Elitism breeds useful tables",
            "Its champion's score against empty ones",
            ["elitist", "greedy"],
            FEW_SEEDS,
        ),
        ("Crowding breeds useful tables", "The same", ["crowding", "greedy"], FEW_SEEDS),
        (
            "Crowding breeds the stronger player",
            "Its champion's score against elitism's",
            ["crowding", "elitist"],
            labs.len(),
        ),
    ] {
        table.judge([claim, measure], 50.0.., score(players, seeds));
    }
    table.judge(
        [
            "Crowding keeps different players, where elitism collapses",
            "Distance between members' tables, crowding / elitism",
        ],
        1.0..,
        Estimate::of(&labs, |lab| spread(lab, "crowding") / spread(lab, "elitist")),
    );
    table.judge(
        [
            "Networks on raw positions fail",
            "The shipped champion's score against itself without [its network](network.md)",
        ],
        ..50.0,
        score([&champion("chess"), "linear.txt"], FEW_SEEDS),
    );
    format!(
        "## Phoenix

The thesis bred 20 players for up to 1,000 generations, and played its match at 3 s a move. Each of our runs has [the scheme's defaults](settings.md), and {GAMES} games at
about 200 nodes a move. A match is `{MATCH}`. The two close ones are played for every seed, and the others for the first {FEW_SEEDS}.
{size}

{table}"
    )
}
