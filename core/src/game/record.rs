//! A game in progress.

use super::{Game, MOVE_LIMIT, Move, PositionHash, Reason, Verdict};

/// A position and the hashes needed to detect repetition, in a fixed size.
///
/// ```
/// use broodmate_core::game::{Game, Reason, Record};
/// use broodmate_core::game::chess::Chess;
///
/// let mut record = Record::new(Chess::start());
/// for text in ["Nf3", "Nf6", "Ng1", "Ng8"].repeat(2) {
///     record.play(record.position().parse_move(text).unwrap());
/// }
/// assert_eq!(record.verdict().unwrap().reason, Reason::Repetition);
/// ```
#[derive(Clone, Debug)]
pub struct Record<G> {
    position: G,
    past: heapless::Vec<PositionHash, MOVE_LIMIT>,
}

impl<G: Game> Record<G> {
    /// A game that starts at `position`.
    pub fn new(position: G) -> Self {
        Self { position, past: heapless::Vec::new() }
    }

    /// The current position.
    pub fn position(&self) -> &G {
        &self.position
    }

    /// Plays a legal move.
    pub fn play(&mut self, mv: Move) {
        if self.past.is_full() {
            self.past.remove(0);
        }
        self.past.extend([self.position.hash()]);
        self.position = self.position.play(mv);
        if self.position.reversible_plies() == 0 {
            self.past.clear();
        }
    }

    /// Plays a null move, as analysts do, and returns whether [that is possible](Game::pass). No
    /// position before it counts as repeated.
    pub fn pass(&mut self) -> bool {
        let Some(position) = self.position.pass() else { return false };
        self.position = position;
        self.past.clear();
        true
    }

    /// The result, if the game is over.
    pub fn verdict(&self) -> Option<Verdict> {
        self.position.verdict().or_else(|| self.repetition())
    }

    /// As [`verdict`](Self::verdict), without move generation, for a position known to have a move.
    pub fn verdict_by_rule(&self) -> Option<Verdict> {
        self.position.verdict_by_rule().or_else(|| self.repetition())
    }

    fn repetition(&self) -> Option<Verdict> {
        let hash = self.position.hash();
        let repeated = G::REPETITION_DRAWS
            && self.past.iter().filter(|&&earlier| earlier == hash).count() >= 2;
        repeated.then_some(Verdict::draw(Reason::Repetition))
    }

    /// Earlier positions since the last irreversible move, oldest first.
    pub(crate) fn past(&self) -> &[PositionHash] {
        &self.past
    }
}
