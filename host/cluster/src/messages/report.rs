//! Reports of finished games.

use std::time::Duration;

use broodmate_core::Side;
use broodmate_core::game::{Move, Reason, Verdict};
use broodmate_core::search::Score;
use broodmate_model::{MoveNote, Outcome};
use broodmate_play::Job;
use serde::{Deserialize, Serialize};

use super::Id;

/// A worker's results, from one batch.
#[derive(Serialize, Deserialize)]
pub(crate) struct Report {
    pub worker: Id,
    /// What the coordinator acknowledges to JetStream, if the batch is now complete.
    pub receipt: Option<String>,
    pub games: Vec<GameReport>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct GameReport {
    pub number: u64,
    pub took: Duration,
    /// `None` asks the coordinator to play the game itself.
    pub outcome: Option<PackedOutcome>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PackedOutcome {
    moves: Vec<u16>,
    scores: Vec<Option<i16>>,
    lines: Vec<Vec<u16>>,
    /// Each note's depth and time.
    notes: Vec<Option<(u8, Duration)>>,
    /// Whether the second side won, if either did.
    winner: Option<bool>,
    margin: u8,
    /// An index into [`Reason::ALL`].
    reason: u8,
    nodes: u64,
    /// Whether the second side ran out of time, if either did.
    flagged: Option<bool>,
}

impl GameReport {
    /// A forfeit cannot be checked from its moves, so it is left to the coordinator.
    pub fn new(number: u64, took: Duration, outcome: Option<Outcome>) -> Self {
        let pack =
            |Outcome { start: _, moves, scores, lines, notes, verdict, nodes, flagged, remark }| {
                let bits = |moves: Vec<Move>| moves.into_iter().map(Move::bits).collect();
                let reason = Reason::ALL.iter().position(|&reason| reason == verdict.reason)? as u8;
                remark.is_none().then(|| PackedOutcome {
                    moves: bits(moves),
                    scores: scores.into_iter().map(|score| score.map(Score::to_bits)).collect(),
                    lines: lines.into_iter().map(bits).collect(),
                    notes: notes
                        .into_iter()
                        .map(|note| note.map(|own| (own.depth, own.spent)))
                        .collect(),
                    winner: verdict.winner.map(|side| side == Side::Second),
                    margin: verdict.margin,
                    reason,
                    nodes,
                    flagged: flagged.map(|side| side == Side::Second),
                })
            };
        Self { number, took, outcome: outcome.and_then(pack) }
    }
}

impl PackedOutcome {
    /// The worker's claim, or `None` if its reason is unknown. The moves are not yet checked.
    pub fn unpack(self, job: &Job) -> Option<Outcome> {
        let Self { moves, scores, lines, notes, winner, margin, reason, nodes, flagged } = self;
        let from_bits = |moves: Vec<u16>| moves.into_iter().map(Move::from_bits).collect();
        let to_note = |(depth, spent)| MoveNote { depth, spent };
        let side = |is_second: bool| Side::BOTH[usize::from(is_second)];
        let mut verdict = Verdict::draw(*Reason::ALL.get(usize::from(reason))?).by(margin);
        verdict.winner = winner.map(side);
        Some(Outcome {
            start: job.start.clone(),
            moves: from_bits(moves),
            scores: scores.into_iter().map(|score| score.map(Score::from_bits)).collect(),
            lines: lines.into_iter().map(from_bits).collect(),
            notes: notes.into_iter().map(|note| note.map(to_note)).collect(),
            verdict,
            nodes,
            flagged: flagged.map(side),
            remark: None,
        })
    }
}
