//! Asking a player of any game for a move.

use std::any::Any;
use std::sync::Arc;

use broodmate_core::Seed;
use broodmate_core::game::{Game, Move, Record, Verdict};
use broodmate_core::search::{Board, Choice, Limits, Memory, Monitor, Request, Timer};

use super::Position;
use crate::SharedPlayer;

/// A player of any game that thinks in this process.
#[derive(Clone)]
pub struct Thinker(Arc<dyn Any + Send + Sync>);

impl Thinker {
    pub fn new<G: Game>(player: SharedPlayer<G>) -> Self {
        Self(Arc::new(player))
    }

    /// The player itself. Its game must be `G`.
    pub fn of<G: Game>(&self) -> &SharedPlayer<G> {
        self.0.downcast_ref().expect("a thinker is seated at its own game")
    }
}

/// A [`Request`], less the game so far.
#[derive(Clone, Copy, Default)]
pub struct Question {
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

    /// What `thinker`, which must play this game, would do next.
    pub fn ask(
        &self,
        thinker: &Thinker,
        question: &Question,
        memory: &mut [u64],
        monitor: &mut dyn Monitor,
    ) -> Choice {
        self.history.ask(thinker, question, Memory::new(memory), monitor)
    }
}

pub(super) trait History {
    fn play(&mut self, mv: Move) -> Position;
    fn verdict(&self) -> Option<Verdict>;
    fn ask(
        &self,
        thinker: &Thinker,
        question: &Question,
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

    fn ask(
        &self,
        thinker: &Thinker,
        &Question { limits, timer, seed, board }: &Question,
        memory: Memory<'_>,
        monitor: &mut dyn Monitor,
    ) -> Choice {
        let mut request = Request::new(self, limits);
        (request.timer, request.seed, request.board) = (timer, seed, board);
        thinker.of::<G>().choose(&request, memory, monitor)
    }
}
