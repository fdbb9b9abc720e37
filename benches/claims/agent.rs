//! The findings of Schreiber and Bramstång's Agent.

use crate::finding::{Estimate, Findings};
use crate::lab::{Lab, Text};

/// The seeds of the matches of the two published profiles, which need no breeding.
const MATCH_SEEDS: [u64; 2] = [30, 90];
const MATCH: &str = "--nodes 400 --games 400";

/// The references of the paper's curves, by their names in `trial` and on the page.
const REFERENCES: [[&str; 2]; 4] = [
    ["archetype", "The last archetype"],
    ["default", "`default`"],
    ["agent-greedy", "`agent-greedy`"],
    ["scrambled", "A random profile"],
];
/// The steps that they are tried against.
const TRIED: [u32; 7] = [0, 10, 20, 30, 40, 50, 60];

struct Run {
    archetype: Text,
    /// Each reference's percentage of the points against each tried step.
    curves: [[f64; TRIED.len()]; REFERENCES.len()],
}

impl Run {
    fn read(lab: &Lab) -> Self {
        let players = REFERENCES.map(|[name, _]| name).join(" ");
        lab.run(&format!(
            "trial {} {players} --generations {} --games 64 --seed {}",
            lab.bred("ffa"),
            TRIED.len(),
            lab.seed
        ));
        let store = lab.store("ffa");
        let score = |name: &str, step: u32| {
            let query = "SELECT (100.0 * wins + 50 * draws) / (wins + draws + losses) FROM trials
                WHERE player = ? AND step = ?";
            store.query_one(query, (name, step), |row| row.get(0)).unwrap()
        };
        Self {
            archetype: lab.export("ffa", "--archetype", "archetype.txt"),
            curves: REFERENCES.map(|[name, _]| TRIED.map(|step| score(name, step))),
        }
    }

    /// The share of the run's total gain against `default` that is made by generation 21.
    fn early_gain(&self) -> f64 {
        let [first, _, early, .., late, last] = self.curves[1];
        100.0 * (first - early) / (first - (late + last) / 2.0)
    }

    fn worst_piece_error(&self) -> f64 {
        let customary =
            [("Knight", 3000.0), ("Bishop", 3200.0), ("Rook", 5000.0), ("Queen", 9000.0)];
        let errors = customary.map(|(piece, usual)| {
            100.0
                * (self.archetype.value("Piece Value", &format!("{piece} Value")) / usual - 1.0)
                    .abs()
        });
        errors.into_iter().fold(0.0, f64::max)
    }
}

/// The mean score of each population's archetype against that of the one it is bred to beat.
fn triangle(lab: &Lab) -> f64 {
    let files = ["rock.txt", "scissors.txt", "paper.txt"];
    for (pool, file) in files.into_iter().enumerate() {
        lab.export("rps", &format!("--archetype --of-pool {pool}"), file);
    }
    (0..3).map(|pool| lab.score([files[pool], files[(pool + 1) % 3]], MATCH)).sum::<f64>() / 3.0
}

pub fn retest() -> String {
    let (labs, size) = Lab::for_experiment("agent");
    let (runs, mut table) = (Vec::from_iter(labs.iter().map(Run::read)), Findings::new());
    let ours = |measure: fn(&Run) -> f64| Estimate::of(&runs, measure);
    let [first, second] = MATCH_SEEDS.map(|seeds| Lab::for_seeds("profiles", 1..=seeds));
    const LAST: usize = TRIED.len() - 1;
    table.judge(
        ["The last archetype scores over 90% against generation 1", "That score"],
        90.0..,
        ours(|run| run.curves[0][0]),
    );
    table.judge(
        [
            "Most of the gain comes in 15 to 20 generations",
            "% of the fall in `default`'s score by then",
        ],
        50.0..,
        ours(Run::early_gain),
    );
    table.judge(
        ["`greedy` ends at 20 to 25%", "Its score"],
        15.0..30.0,
        ours(|run| run.curves[2][LAST]),
    );
    table.judge(
        ["A random profile ends at about 0%", "Its score"],
        ..10.0,
        ours(|run| run.curves[3][LAST]),
    );
    for (claim, measure, player, labs) in [
        ("Breeding draws level with `default`", "Our archetype's score", "archetype.txt", &labs),
        (
            "FFA 1's archetype scores 49% against it",
            "The published profile's score",
            "agent-ffa1",
            &first,
        ),
        ("FFA 2's scores 52%", "The same", "agent-ffa2", &second),
    ] {
        let score = Estimate::of(labs, |lab| lab.score([player, "default"], MATCH));
        table.judge([claim, measure], 45.0..55.0, score);
    }
    table.judge(
        ["Piece values land within 19% of the customary", "Largest deviation of the four, %"],
        ..20.0,
        ours(Run::worst_piece_error),
    );
    table.leave(
        "FFA 2's queen is worth twice the customary",
        "Not measured: it describes one run, and no rerun can test that",
    );
    table.judge(
        ["The capture threshold goes strongly negative", "Its value, in thousandths of a pawn"],
        ..-1000.0,
        ours(|run| run.archetype.value("Capture", "Capture Threshold")),
    );
    table.judge(
        [
            "No rock-paper-scissors cycle forms: 54%, 47% and 43%",
            "Each population's mean score against its target population",
        ],
        ..55.0,
        Estimate::of(&labs, triangle),
    );

    let row = |cells: [String; TRIED.len()]| cells.join(" | ");
    let heads = row(TRIED.map(|step| (step + 1).to_string()));
    let mut curves =
        format!("| Score against generation | {heads} |\n|---{}|\n", "|---".repeat(TRIED.len()));
    for (index, [_, name]) in REFERENCES.into_iter().enumerate() {
        let cells = std::array::from_fn(|at| {
            format!("{:.0}", Estimate::of(&runs, |run| run.curves[index][at]))
        });
        curves += &format!("| {name} | {} |\n", row(cells));
    }
    format!(
        "## Agent

The paper bred 102 profiles for over 100 generations, at five plies or more, in 450,000 games. Our `ffa` has 40 for 61 generations,
and our `rps` three times 16 for 36, with the paper's locks in proportion. Each member draws 6 opponents, at about 200 nodes a
move, and a quarter survive. Mutation is the paper's, and the search keeps its table and pruning. A match is `{MATCH}`, and the published profiles play {} and {}.
{size}

{table}
These are the paper's curves, in percent, from 64 games for each seed.

{curves}",
        MATCH_SEEDS[0],
        MATCH_SEEDS[1]
    )
}
