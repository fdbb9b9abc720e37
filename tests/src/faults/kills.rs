//! Runs that are killed at random moments. `BROODMATE_KILLS=200 cargo test kills` is the full count.

use std::time::Duration;
use std::{env, thread};

use broodmate_core::{Random, Seed};

use crate::evolve::committed;
use crate::schemes::{SCHEMES, config};
use crate::support::{Sandbox, wait_until};

const KILLS_OF_A_RUN: usize = 2;
/// A run commits every half second, so this spans its start, its first commit and the next.
const LATEST_KILL_MICROS: usize = 700_000;

/// Checks that the run's champion is intact, and returns the number of committed games.
#[test]
fn each_killed_run_equals_the_unbroken_one_and_its_champion_is_always_whole() {
    let quick_share = KILLS_OF_A_RUN * SCHEMES.len();
    let kills = env::var("BROODMATE_KILLS").map_or(quick_share, |count| count.parse().unwrap());
    let mut random = Random::new(Seed(1));
    for (seed, scheme) in (0..kills.div_ceil(KILLS_OF_A_RUN)).zip(SCHEMES.into_iter().cycle()) {
        let sandbox = Sandbox::new();
        sandbox.write("c.txt", format!("{}\nseed = {seed}", config(scheme, "hybrid")));
        for kill in 0..KILLS_OF_A_RUN {
            let before = committed(&sandbox, "killed");
            let breeder = sandbox.start(&format!(
                "evolve c.txt --out killed --time 1h --threads {}",
                1 + (seed + kill) % 4 / 3
            ));
            let latest = match (kill, random.coin()) {
                // Early, while the run is being created.
                (0, true) => LATEST_KILL_MICROS / 20,
                (0, false) => LATEST_KILL_MICROS,
                // Wait for a commit, so that the run makes progress even on a busy machine.
                _ => {
                    wait_until(|| committed(&sandbox, "killed") > before);
                    LATEST_KILL_MICROS
                }
            };
            thread::sleep(Duration::from_micros(random.below(latest) as u64));
            drop(breeder);
            assert!(committed(&sandbox, "killed") >= before);
        }
        // The store may be a commit ahead of the champion's file.
        sandbox.run("evolve c.txt --out killed --games 0");
        let games = committed(&sandbox, "killed") + 30;
        let [killed, whole] = ["killed", "whole"].map(|run| {
            sandbox.run(&format!("evolve c.txt --out {run} --games {games}"));
            sandbox.history(run)
        });
        assert!(killed == whole, "{} with seed {seed} differs after kills", scheme.0);
    }
}
