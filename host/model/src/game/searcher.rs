//! Type-erased players and game records, to search in any game.

use std::any::Any;
use std::num::NonZeroU8;
use std::sync::Arc;

use broodmate_core::Seed;
use broodmate_core::game::{Game, Move, Record, Verdict};
use broodmate_core::search::{Board, Choice, Limits, Memory, Monitor, Request, Timer};

use super::position::Position;
use crate::species::SharedPlayer;

/// A player of any game that searches in this process.
#[derive(Clone)]
pub struct Searcher(Arc<dyn Any + Send + Sync>);

impl Searcher {
    /// Erases the type of the player's game.
    pub fn new<G: Game>(player: SharedPlayer<G>) -> Self {
        Self(Arc::new(player))
    }

    /// The typed player. Panics unless its game is `G`.
    pub fn of<G: Game>(&self) -> &SharedPlayer<G> {
        self.downcast().expect("a searcher is used for its own game")
    }

    /// The typed player, if its game is `G`.
    pub fn downcast<G: Game>(&self) -> Option<&SharedPlayer<G>> {
        self.0.downcast_ref()
    }
}

/// A [`Request`] without the game record.
#[derive(Clone, Copy, Default)]
pub struct SearchRequest {
    /// When to stop searching.
    pub limits: Limits,
    /// How time is measured.
    pub timer: Timer,
    /// Fixes any random choices.
    pub seed: Seed,
    /// The board whose memory and costs to search with, if any.
    pub board: Option<&'static Board>,
    /// How many lines to report, if more than one.
    pub multi_pv: Option<NonZeroU8>,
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

    /// The current position.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Plays a legal move.
    pub fn play(&mut self, mv: Move) {
        self.position = self.history.play(mv);
    }

    /// The result, if the game is over.
    pub fn verdict(&self) -> Option<Verdict> {
        self.history.verdict()
    }

    /// Searches the current position. `searcher` must play this game.
    pub fn search(
        &self,
        searcher: &Searcher,
        request: &SearchRequest,
        memory: &mut [u64],
        monitor: &mut dyn Monitor,
    ) -> Choice {
        self.history.search(searcher, request, Memory::new(memory), monitor)
    }
}

pub(super) trait History {
    fn play(&mut self, mv: Move) -> Position;
    fn verdict(&self) -> Option<Verdict>;
    fn search(
        &self,
        searcher: &Searcher,
        request: &SearchRequest,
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
        &SearchRequest { limits, timer, seed, board, multi_pv }: &SearchRequest,
        memory: Memory<'_>,
        monitor: &mut dyn Monitor,
    ) -> Choice {
        let mut request = Request::new(self, limits);
        (request.timer, request.seed, request.board) = (timer, seed, board);
        request.multi_pv = multi_pv.unwrap_or(NonZeroU8::MIN);
        searcher.of::<G>().choose(&request, memory, monitor)
    }
}
