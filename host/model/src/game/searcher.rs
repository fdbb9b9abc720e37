//! Asking a player of any game for a move.

use std::any::Any;
use std::sync::Arc;

use broodmate_core::Seed;
use broodmate_core::game::{Game, Move, Record, Verdict};
use broodmate_core::search::{Board, Choice, Limits, Memory, Monitor, Request, Timer};

use super::position::Position;
use crate::species::SharedPlayer;

/// A player of any game that thinks in this process.
#[derive(Clone)]
pub struct Searcher(Arc<dyn Any + Send + Sync>);

impl Searcher {
    pub fn new<G: Game>(player: SharedPlayer<G>) -> Self {
        Self(Arc::new(player))
    }

    /// The player itself. Its game must be `G`.
    pub fn of<G: Game>(&self) -> &SharedPlayer<G> {
        self.downcast().expect("a searcher is used for its own game")
    }

    /// The player itself, if its game is `G`.
    pub fn downcast<G: Game>(&self) -> Option<&SharedPlayer<G>> {
        self.0.downcast_ref()
    }
}

/// A [`Request`], less the game so far.
#[derive(Clone, Copy, Default)]
pub struct SearchRequest {
    pub limits: Limits,
    pub timer: Timer,
    pub seed: Seed,
    pub board: Option<&'static Board>,
}

/// A [`Record`] of any game.
pub struct AnyRecord {
    position: Position,
    history: Box<dyn History>,
}

impl AnyRecord {
    /// The game after some legal moves from `start`.
    pub fn new(start: &Position, moves: &[Move]) -> Self {
        let mut record = Self { position: start.clone(), history: start.history() };
        moves.iter().for_each(|&mv| record.play(mv));
        record
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn play(&mut self, mv: Move) {
        self.position = self.history.play(mv);
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.history.verdict()
    }

    /// What `searcher`, which must play this game, would do next.
    pub fn search(
        &self,
        searcher: &Searcher,
        question: &SearchRequest,
        memory: &mut [u64],
        monitor: &mut dyn Monitor,
    ) -> Choice {
        self.history.search(searcher, question, Memory::new(memory), monitor)
    }
}

pub(super) trait History {
    fn play(&mut self, mv: Move) -> Position;
    fn verdict(&self) -> Option<Verdict>;
    fn search(
        &self,
        searcher: &Searcher,
        question: &SearchRequest,
        memory: Memory<'_>,
        monitor: &mut dyn Monitor,
    ) -> Choice;
}

impl<G: Game> History for Record<G> {
    fn play(&mut self, mv: Move) -> Position {
        self.play(mv);
        Position::from(*self.position())
    }

    fn verdict(&self) -> Option<Verdict> {
        self.verdict()
    }

    fn search(
        &self,
        searcher: &Searcher,
        &SearchRequest { limits, timer, seed, board }: &SearchRequest,
        memory: Memory<'_>,
        monitor: &mut dyn Monitor,
    ) -> Choice {
        let mut request = Request::new(self, limits);
        (request.timer, request.seed, request.board) = (timer, seed, board);
        searcher.of::<G>().choose(&request, memory, monitor)
    }
}
