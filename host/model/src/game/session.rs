//! The engine's side of UCI or UAI, for any game.

use broodmate_core::game::Game;
use broodmate_core::search::Memory;
use broodmate_core::uci::{Action, Go, Port, Session};

use super::searcher::Searcher;

/// A [`Session`] of any game.
pub trait AnySession {
    /// Handles a line of input, and returns what the caller must do.
    fn handle<'a>(&mut self, line: &'a str, port: &mut dyn Port) -> Option<Action<'a>>;

    /// Searches and writes `bestmove`. `searcher` must play the session's game.
    fn think(&self, go: &Go, searcher: &Searcher, memory: &mut [u64], port: &mut dyn Port);
}

impl<G: Game> AnySession for Session<G> {
    fn handle<'a>(&mut self, line: &'a str, port: &mut dyn Port) -> Option<Action<'a>> {
        self.handle(line, port)
    }

    fn think(&self, go: &Go, searcher: &Searcher, memory: &mut [u64], port: &mut dyn Port) {
        self.think(go, &**searcher.of::<G>(), Memory::new(memory), port);
    }
}
