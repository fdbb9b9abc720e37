//! Breeding against a fixed opponent, under any scheme that breeds from results.
//!
//! Each game that the scheme asks for becomes two: both of its players meet the opponent, from the
//! same opening and on the same side. The one that scores more has won, and equal scores are a draw.

use std::num::NonZeroUsize;

use broodmate_base::Result;
use broodmate_core::Side;
use broodmate_core::game::Verdict;
use broodmate_core::search::Timer;
use broodmate_model::{Control, Individual, Outcome, Step};
use broodmate_play::{Entrant, Job};
use broodmate_store::Archive;

use crate::Scheme;

/// A scheme whose fitness is the score against one opponent.
pub struct Against {
    /// The scheme.
    pub scheme: Box<dyn Scheme>,
    /// The opponent. With no limits of its own, it has those of the scheme's games.
    pub opponent: Entrant,
}

/// The side that both players of the scheme's game number `index` have.
fn side_of(index: usize) -> Side {
    Side::BOTH[index % 2]
}

/// The result of a game between two players, given how each did on `side`. It has the moves of
/// the one that did worse.
fn compare([first, second]: &[Outcome; 2], side: Side) -> Outcome {
    let [a, b] = [first, second].map(|outcome| outcome.verdict.half_points(side));
    let worse = if a > b { second } else { first };
    let mut verdict = Verdict::draw(worse.verdict.reason).by(worse.verdict.margin);
    verdict.winner = (a != b).then_some(if a > b { Side::First } else { Side::Second });
    Outcome { verdict, ..worse.clone() }
}

impl Scheme for Against {
    fn new(_: crate::Setup<'_>) -> Result<Self> {
        Err(broodmate_base::Error::new("`against` is a setting of another scheme"))
    }

    fn jobs(&self, step: Step) -> Vec<Job> {
        let Entrant { spec, limits, .. } = &self.opponent;
        let both = |(index, job): (usize, Job)| {
            let timer = if spec.is_local() { job.control.timer } else { Timer::Real };
            let second_control = Some(limits.control(Control { timer, ..job.control }));
            job.players.clone().map(|member| {
                let game = Job { players: [member, spec.clone()], second_control, ..job.clone() };
                if side_of(index) == Side::First { game } else { game.reversed() }
            })
        };
        self.scheme.jobs(step).into_iter().enumerate().flat_map(both).collect()
    }

    fn breed(&mut self, step: Step, outcomes: &[Outcome], archive: &Archive) -> Result<()> {
        let pairs = outcomes.as_chunks().0.iter().enumerate();
        let outcomes: Vec<_> = pairs.map(|(index, pair)| compare(pair, side_of(index))).collect();
        self.scheme.breed(step, &outcomes, archive)
    }

    fn found(&mut self, archive: &Archive) -> Result<()> {
        self.scheme.found(archive)
    }

    fn lag(&self) -> u64 {
        self.scheme.lag()
    }

    fn use_threads(&mut self, threads: NonZeroUsize) {
        self.scheme.use_threads(threads);
    }

    fn champion(&self) -> Individual {
        self.scheme.champion()
    }

    fn collection(&self) -> Vec<Individual> {
        self.scheme.collection()
    }

    fn has_collection(&self) -> bool {
        self.scheme.has_collection()
    }

    fn conclusion(&self) -> Option<String> {
        self.scheme.conclusion()
    }

    fn population(&self) -> Vec<Vec<Individual>> {
        self.scheme.population()
    }

    fn bulletin(&self) -> Option<String> {
        self.scheme.bulletin()
    }

    fn checkpoint(&self) -> Result<Vec<u8>> {
        self.scheme.checkpoint()
    }

    fn restore(&mut self, checkpoint: &[u8], next: Step, archive: &Archive) -> Result<()> {
        self.scheme.restore(checkpoint, next, archive)
    }
}
