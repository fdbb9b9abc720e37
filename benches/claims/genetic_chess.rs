//! The findings in the manual of Genetic Chess.

use broodmate_core::game::Reason;

use crate::finding::{Estimate, Findings, percent};
use crate::lab::{Lab, Text};

const GAMES: usize = 40_080;
/// The games in a step of three pools of sixteen.
const STEP_GAMES: usize = 24;
/// The tag of a stored move that promotes to a knight. Those of bishop, rook and queen follow.
const FIRST_PROMOTION: u8 = 9;

struct Game {
    winner: Option<u8>,
    reason: String,
    /// The tag of each ply.
    tags: Vec<u8>,
}

impl Game {
    fn ended_by(&self, reason: Reason) -> bool {
        self.reason == reason.to_string()
    }
}

struct Run {
    games: Vec<Game>,
    /// The archetypes after a tenth of the games, and at the end.
    early: Text,
    last: Text,
}

impl Run {
    fn read(lab: &Lab) -> Self {
        let store = lab.store("pool");
        let mut query =
            store.prepare("SELECT winner, reason, moves FROM games ORDER BY game").unwrap();
        let games = query.query_map([], |row| {
            let moves: Vec<u8> = row.get(2)?;
            let tags = moves.chunks(2).map(|mv| mv[1] >> 4).collect();
            Ok(Game { winner: row.get(0)?, reason: row.get(1)?, tags })
        });
        let early = format!("--archetype --of-step {}", GAMES / STEP_GAMES / 10);
        Self {
            games: games.unwrap().map(Result::unwrap).collect(),
            early: lab.export("pool", &early, "early.txt"),
            last: lab.export("pool", "--archetype", "last.txt"),
        }
    }

    fn piece(&self, letter: char) -> f64 {
        self.last.value("Piece Strength", &letter.to_string())
    }

    fn pairs_in_order(&self) -> f64 {
        let pairs = [
            ['P', 'N'],
            ['P', 'B'],
            ['P', 'R'],
            ['P', 'Q'],
            ['N', 'R'],
            ['B', 'R'],
            ['N', 'Q'],
            ['B', 'Q'],
            ['R', 'Q'],
        ];
        percent(pairs, |[lesser, greater]| self.piece(lesser) < self.piece(greater))
    }

    fn mates(&self, winner: u8) -> f64 {
        percent(&self.games, |game| game.winner == Some(winner) && game.ended_by(Reason::Checkmate))
    }

    fn draws(&self, tenth: usize) -> f64 {
        percent(&self.games[tenth * GAMES / 10..][..GAMES / 10], |game| game.winner.is_none())
    }

    /// The percentage of promotions to `kind`, among those to `kind` or a lesser piece. A knight is
    /// 0.
    fn promotions(&self, kind: u8) -> f64 {
        let tags = self.games.iter().flat_map(|game| &game.tags);
        let kinds = tags.filter_map(|tag| tag.checked_sub(FIRST_PROMOTION));
        percent(kinds.filter(|&other| other <= kind), |other| other == kind)
    }

    /// The log-likelihood ratio of the log-normal fit of game lengths to the Poisson fit, in nats a
    /// game.
    fn log_normal_lead(&self) -> f64 {
        let lengths: Vec<usize> =
            self.games.iter().map(|game| game.tags.len().div_ceil(2).max(1)).collect();
        let mean = |of: &dyn Fn(f64) -> f64| {
            lengths.iter().map(|&moves| of(moves as f64)).sum::<f64>() / lengths.len() as f64
        };
        let (rate, centre) = (mean(&|moves| moves), mean(&f64::ln));
        let variance = mean(&|moves| (moves.ln() - centre).powi(2));
        let log_normal = -centre - ((std::f64::consts::TAU * variance).ln() + 1.0) / 2.0;
        let log_factorial = mean(&|moves| (2..=moves as u32).map(|n| f64::from(n).ln()).sum());
        log_normal - (rate * rate.ln() - rate - log_factorial)
    }
}

fn priority(genome: &Text, gene: &str) -> f64 {
    genome.value(gene, "Priority").abs()
}

/// The share of all priority that Total Force and Pawn Advancement hold, in percent.
fn major_share(genome: &Text) -> f64 {
    let major = priority(genome, "Total Force") + priority(genome, "Pawn Advancement");
    100.0 * major / genome.every("Priority").map(f64::abs).sum::<f64>()
}

pub fn retest() -> String {
    let (labs, size) = Lab::for_experiment("genetic-chess");
    let (runs, mut table) = (Vec::from_iter(labs.iter().map(Run::read)), Findings::new());
    let ours = |measure: fn(&Run) -> f64| Estimate::of(&runs, measure);
    table.judge(
        ["Pieces are valued in nearly the customary order", "Pairs of pieces in that order, %"],
        75.0..,
        ours(Run::pairs_in_order),
    );
    table.judge(
        ["The king's strength goes negative", "King's value, in % of the other five's sum"],
        ..0.0,
        ours(|run| {
            100.0 * run.piece('K')
                / "PNBRQ".chars().map(|letter| run.piece(letter).abs()).sum::<f64>()
        }),
    );
    table.judge(
        ["The King Target Factor goes negative", "Its value"],
        ..0.0,
        ours(|run| run.last.value("Sphere of Influence", "King Target Factor")),
    );
    table.judge(
        ["White mates about 10% more often than Black", "White's excess of mates, %"],
        5.0..15.0,
        ours(|run| 100.0 * (run.mates(0) / run.mates(1) - 1.0)),
    );
    table.judge(
        ["Draws grow rarer", "Draw % in the last tenth of the games, minus the first tenth"],
        ..0.0,
        ours(|run| run.draws(9) - run.draws(0)),
    );
    table.judge(
        ["Threefold repetition is the commonest draw", "Its % of the draws"],
        50.0..,
        ours(|run| {
            percent(run.games.iter().filter(|game| game.winner.is_none()), |game| {
                game.ended_by(Reason::Repetition)
            })
        }),
    );
    table.judge(
        ["Total Force and Pawn Advancement dominate", "Their % of all eleven priorities"],
        50.0..,
        ours(|run| major_share(&run.last)),
    );
    table.judge(
        ["Pawn Advancement dominates first", "Its priority minus Total Force's, at 10% of the run"],
        0.0..,
        ours(|run| priority(&run.early, "Pawn Advancement") - priority(&run.early, "Total Force")),
    );
    table.judge(
        [
            "Minor genes grow only after those two",
            "Those two's % of all priorities at 10% of the run, minus at the end",
        ],
        0.0..,
        ours(|run| major_share(&run.early) - major_share(&run.last)),
    );
    table.judge(
        ["93% of promotions are to a queen", "That %"],
        85.0..,
        ours(|run| run.promotions(3)),
    );
    table.judge(
        ["65% of the others are to a rook", "That %"],
        50.0..,
        ours(|run| run.promotions(2)),
    );
    table.leave(
        "Time forfeits rise after about 30,000 games",
        "Not measured: it needs a search that oversteps its clock, and ours stops before the flag",
    );
    table.judge(
        ["Speculation on captures is near 2", "The constant plus its addition for a capture"],
        1.5..2.5,
        ours(|run| {
            let keys = ["Speculation Constant", "Will Capture Speculation Addition"];
            keys.iter().map(|key| run.last.value("Look Ahead", key)).sum()
        }),
    );
    table.judge(
        ["Other speculation is mostly under 1", "The constant"],
        ..1.0,
        ours(|run| run.last.value("Look Ahead", "Speculation Constant")),
    );
    table.judge(
        [
            "Sphere of Influence values legal squares below illegal ones",
            "Legal minus illegal square score",
        ],
        ..0.0,
        ours(|run| {
            let score = |key| run.last.value("Sphere of Influence", key);
            score("Legal Square Score") - score("Illegal Square Score")
        }),
    );
    table.judge(
        ["Game length is log-normal, not Poisson", "Log-likelihood difference per game"],
        0.0..,
        ours(Run::log_normal_lead),
    );
    format!(
        "## Genetic Chess

Mark Harrison's runs had 3 pools of 16, and some 300,000 games at 30 s a side. Ours have the same pools, and {GAMES} games at
0.003 s of work. Genes are read from the medians of the living.
{size}

{table}"
    )
}
