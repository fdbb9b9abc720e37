//! One run from blank for each version, on two threads, stopped along the way to play matches.

use std::fs;
use std::path::{Path, PathBuf};

use broodmate_benches::{argument, output, program, root};
use serde_json::Value;

use crate::player::Player::{self, Bred, Shipped};
use crate::player::Version::{self, Release, This};
use crate::plot::{self, Curve, Point};
use crate::{Arena, conclude_elo};

const SEED: u32 = 17;
/// The minutes after which each version's run is stopped.
const STAGES: [(Version, &[u32]); 2] = [(This, &[1, 2, 8, 10, 32, 128]), (Release, &[1])];
/// What the release's shipped champion was bred for.
const RELEASE_MINUTES: u32 = 30;

/// Each match, and the first player's target in Elo.
const TARGETS: [([Player; 2], f64); 5] = [
    ([Bred(This, 1), Bred(Release, 1)], 150.0),
    ([Bred(This, 10), Shipped(Release)], 100.0),
    ([Bred(This, 8), Bred(This, 2)], 80.0),
    ([Bred(This, 32), Bred(This, 8)], 80.0),
    ([Bred(This, 128), Bred(This, 32)], 80.0),
];

/// Matches of half as many games, which put everyone on one scale.
const LINKS: [[Player; 2]; 4] = [
    [Bred(This, 1), Shipped(Release)],
    [Bred(This, 2), Shipped(Release)],
    [Bred(This, 32), Shipped(Release)],
    [Bred(This, 10), Bred(This, 1)],
];

fn is_in_reach(player: &Player) -> bool {
    !matches!(*player, Bred(_, minutes) if argument("minutes").is_some_and(|most| minutes > most))
}

/// Breeds up to each stage, and keeps its champion.
fn breed(folder: &Path, version: Version, stages: &[u32]) {
    let (run, mut so_far) = (version.name(), 0);
    for &minutes in stages.iter().filter(|&&minutes| is_in_reach(&Bred(version, minutes))) {
        let file = folder.join(Bred(version, minutes).stem() + ".txt");
        if !file.exists() {
            let time = minutes - so_far;
            let arguments = format!("evolve --out {run} --seed {SEED} --threads 2 --time {time}m");
            output(version.program().current_dir(folder).args(arguments.split(' ')));
            fs::copy(folder.join(run).join("champion.txt"), &file).unwrap();
        }
        let text = fs::read_to_string(&file).unwrap();
        println!("{run}, {minutes} min: {}", text.lines().next().unwrap());
        so_far = minutes;
    }
}

/// Rates all the games together, and draws `docs/strength.svg` around the release's champion.
fn draw(files: &[PathBuf], clock: &str) {
    let table: Value =
        serde_json::from_str(&output(program().args(["rate", "--json"]).args(files))).unwrap();
    let rating = |player: Player| {
        let mut rows = table["players"].as_array().unwrap().iter();
        rows.find(|row| row["name"] == player.command()).map(broodmate_benches::elo)
    };
    let zero = rating(Shipped(Release)).expect("the release's champion played")[1];
    let point = |player: Player, minutes: u32| {
        let elo = rating(player)?.map(|elo| elo - zero);
        println!("{}: {elo:.0?} Elo over the release's champion", player.stem());
        Some(Point { minutes: minutes.into(), elo })
    };
    let [this, mut release] = STAGES.map(|(version, stages)| {
        Vec::from_iter(stages.iter().filter_map(|&minutes| point(Bred(version, minutes), minutes)))
    });
    release.extend(point(Shipped(Release), RELEASE_MINUTES));
    let curves = [
        Curve { name: "This version", points: this },
        Curve { name: "Version 0.1.0", points: release },
    ];
    plot::draw(&root().join("docs/strength.svg"), &curves, clock).unwrap();
}

pub fn measure(arena: &Arena) {
    STAGES.into_iter().for_each(|(version, stages)| breed(&arena.folder, version, stages));
    let mut files = Vec::new();
    for (players, target) in TARGETS {
        if players.iter().all(is_in_reach) {
            let (contest, file) = arena.play(players, arena.games);
            conclude_elo(&contest, target);
            files.push(file);
        }
    }
    let links = LINKS.into_iter().filter(|players| players.iter().all(is_in_reach));
    files.extend(links.map(|players| arena.play(players, arena.games / 2).1));
    draw(&files, &arena.clock);
}
