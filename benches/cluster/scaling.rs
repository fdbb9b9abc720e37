//! How many of 1,000 cores each scheme would keep busy, worked out from what it costs here.

use broodmate_benches::median;

use crate::one_thread_rate;
use crate::replay::{CASES, Costs, Replay};

const CORES: f64 = 1000.0;
const ROUNDS: usize = 3;

pub fn print() {
    println!(
        "Costs with stand-in workers, which replay a recorded true run; the cores are a model's."
    );
    println!("| Scheme | Games a step | Playing | Breeding | Dispatching | Busy cores | Limit |");
    for &case in CASES {
        let replay = Replay::of(case);
        let rounds = Vec::from_iter((0..ROUNDS).map(|_| replay.run()));
        let typical = |cost: fn(&Costs) -> f64| median(rounds.iter().map(cost).collect());
        let (breeding, dispatching) =
            (typical(|costs| costs.breeding), typical(|costs| costs.dispatching));
        let (games, playing) = (rounds[0].step_games, 1.0 / one_thread_rate(case.scheme));

        // A step's games are spread over the cores, and at worst the longest starts last.
        let nodes = || replay.recording.games.values().map(|(_, game)| game.nodes as f64);
        let longest = nodes().fold(0.0, f64::max) * nodes().count() as f64 / nodes().sum::<f64>();
        let waiting = playing * (1.0 / CORES + longest / games);
        // Each stage's seconds for a game. With a lag they overlap, two steps at a time.
        let stages = [(waiting, "playing"), (breeding, "breeding"), (dispatching, "dispatching")];
        let (slowest, limit) = stages.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        let in_turn = waiting.max(dispatching) + breeding;
        let each_game = if case.has_lag { slowest.max(in_turn / 2.0) } else { in_turn };

        let [playing, breeding, dispatching, each_game] =
            [playing, breeding, dispatching, each_game].map(|seconds| seconds * 1e6);
        println!(
            "| {} | {games:.0} | {playing:.0} µs | {breeding:.1} µs | {dispatching:.1} µs | {:.0} | {limit} |",
            case.name,
            playing / each_game
        );
    }
}
