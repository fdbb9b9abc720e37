//! Fits the constants of `UCI_ShowWDL`, in `core/src/uci/wdl.rs`, to games of the shipped champion
//! against itself. It is the same under any load.

use std::collections::BTreeMap;

use broodmate::Catalogue;
use broodmate::tournament::{Contest, League, Match};
use broodmate_core::Side;

const GAMES: u64 = 1000;
const LIMITS: &str = "nodes=5000";

/// By the number of pieces and the first side's score: its losses, draws and wins.
type Counts = BTreeMap<(usize, i16), [f64; 3]>;

/// The negative log-likelihood, given the centre and the spread with no pieces and with 32.
fn loss(counts: &Counts, constants: [f64; 4]) -> f64 {
    let of_bin = |(&(pieces, score), results): (&(usize, i16), &[f64; 3])| {
        let between = |bare: f64, full: f64| bare + (full - bare) * pieces as f64 / 32.0;
        let (centre, spread) =
            (between(constants[0], constants[1]), between(constants[2], constants[3]));
        let [lost, won] =
            [-score, score].map(|lead| 1.0 / (1.0 + ((centre - f64::from(lead)) / spread).exp()));
        let chances = [lost, 1.0 - lost - won, won];
        chances
            .iter()
            .zip(results)
            .map(|(chance, count)| -count * chance.max(1e-9).ln())
            .sum::<f64>()
    };
    counts.iter().map(of_bin).sum()
}

fn main() {
    let mut contest = Contest::among(&["champion"; 2], &Catalogue::default()).unwrap();
    contest.lineup.limits = LIMITS.parse().unwrap();
    let (mut league, mut counts) = (League::open(contest, None).unwrap(), Counts::new());
    let played = Match { games: GAMES, sprt: None }.play(&mut league, |pair, _| {
        for game in pair {
            let (mut position, result) =
                (game.start.clone(), game.outcome.verdict.half_points(Side::First));
            for (&mv, score) in game.outcome.moves.iter().zip(&game.outcome.scores) {
                if let Some(score) =
                    score.map(|score| score.to_bits()).filter(|score| score.abs() <= 400)
                {
                    let pieces = position.diagram().into_iter().flatten().flatten().count();
                    counts.entry((pieces, score)).or_default()[usize::from(result)] += 1.0;
                }
                position = position.play(mv);
            }
        }
    });
    // Coordinate descent, in ever smaller steps.
    let mut best = [100.0; 4];
    for step in [16.0, 4.0, 1.0] {
        let moved = |from: [f64; 4], choice: usize| {
            let mut to = from;
            to[choice / 2] = (to[choice / 2] + [step, -step][choice % 2]).max(1.0);
            to
        };
        while let Some(next) = (0..8)
            .map(|choice| moved(best, choice))
            .find(|&to| loss(&counts, to) < loss(&counts, best))
        {
            best = next;
        }
    }
    println!(
        "{} games at {LIMITS}: centre {:?}, spread {:?}",
        played.unwrap().games(),
        &best[..2],
        &best[2..]
    );
}
