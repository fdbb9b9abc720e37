//! The instances of a lineup's players that one thread plays with.

use broodmate_base::Result;
use broodmate_core::Side;
use broodmate_model::{AnyGame, Outcome, Position, SearchMemory, Searcher};
use broodmate_play::{Forfeit, GamePlayer, GameSetup, LocalPlayer, MoveReply, PlayerSpec, Turn};
use broodmate_protocol::{Human, OutsideEngine, Unfinished};

use super::lineup::{Kind, Lineup};

/// How many players a thread keeps ready, so that a league need not restart engines for each game.
const MAX_CACHED_PLAYERS: usize = 8;

enum Instance<'a> {
    Local(OwnedLocalPlayer),
    OutsideEngine(OutsideEngine),
    Human(Human<'a>),
}

impl<'a> Instance<'a> {
    fn new(lineup: &'a Lineup, player: usize) -> Result<Self> {
        Ok(match &lineup.players[player].kind {
            Kind::Local(searcher) => Self::Local(OwnedLocalPlayer {
                searcher: searcher.clone(),
                memory: SearchMemory::new(lineup.hash_mebibytes)?,
            }),
            Kind::OutsideEngine(command) => {
                Self::OutsideEngine(OutsideEngine::new(command, &lineup.engines, &lineup.stop))
            }
            Kind::Human => Self::Human(Human(&lineup.console)),
        })
    }

    /// Takes the genome or the options of `variant`.
    fn vary(&mut self, game: AnyGame, variant: &PlayerSpec) -> Result<()> {
        match (self, variant) {
            (Self::Local(player), _) => player.searcher = variant.searcher(game)?,
            (Self::OutsideEngine(engine), PlayerSpec::Engine(spec)) => {
                spec.options.clone_into(&mut engine.game_options);
            }
            _ => {}
        }
        Ok(())
    }

    fn player(&mut self) -> &mut dyn GamePlayer {
        match self {
            Self::Local(player) => player,
            Self::OutsideEngine(player) => player,
            Self::Human(player) => player,
        }
    }
}

/// Plays games on one thread, and keeps its players ready between them.
pub struct GameRunner<'a> {
    lineup: &'a Lineup,
    /// An LRU cache of players by lineup index, the most recent last.
    cache: Vec<(usize, Instance<'a>)>,
}

impl<'a> GameRunner<'a> {
    pub(super) fn new(lineup: &'a Lineup) -> Self {
        Self { lineup, cache: Vec::new() }
    }

    /// Makes a player of the lineup play as `variant` from now on.
    pub(super) fn vary(
        &mut self,
        player: usize,
        game: AnyGame,
        variant: &PlayerSpec,
    ) -> Result<()> {
        self.make_recent(player)?.vary(game, variant)
    }

    /// Moves a player to the end of the cache.
    fn make_recent(&mut self, player: usize) -> Result<&mut Instance<'a>> {
        let instance = match self.cache.iter().position(|&(cached, _)| cached == player) {
            Some(index) => self.cache.remove(index).1,
            None => Instance::new(self.lineup, player)?,
        };
        Ok(&mut self.cache.push_mut((player, instance)).1)
    }

    /// Plays a game between two players of the lineup, unless it is stopped.
    pub(crate) fn play(
        &mut self,
        setup: &GameSetup<'_>,
        players: [usize; 2],
    ) -> Result<Option<Outcome>> {
        Ok(if self.lineup.has_human() {
            self.show(setup, players)?.ok()
        } else {
            setup.play(self.instances(players)?)
        })
    }

    /// Plays a game between two players of the lineup, and shows it on the console.
    pub fn show(
        &mut self,
        setup: &GameSetup<'_>,
        players: [usize; 2],
    ) -> Result<Result<Outcome, Unfinished>> {
        let lineup = self.lineup;
        let [white, black] = players.map(|player| &lineup.players[player]);
        let viewpoint = match (&white.kind, &black.kind) {
            (Kind::Local(_) | Kind::OutsideEngine(_), Kind::Human) => Side::Second,
            _ => Side::First,
        };
        let instances = self.instances(players)?;
        Ok(lineup.console.present(setup, instances, [&white.name, &black.name], viewpoint))
    }

    fn instances(&mut self, players: [usize; 2]) -> Result<[&mut dyn GamePlayer; 2]> {
        for player in players {
            self.make_recent(player)?;
        }
        self.cache.drain(..self.cache.len().saturating_sub(MAX_CACHED_PLAYERS));
        let [.., (_, first), (_, second)] = &mut self.cache[..] else {
            unreachable!("a game has two different players");
        };
        Ok([first.player(), second.player()])
    }
}

/// A local player with memory of its own.
struct OwnedLocalPlayer {
    searcher: Searcher,
    memory: SearchMemory,
}

impl OwnedLocalPlayer {
    fn local(&mut self) -> LocalPlayer<'_> {
        LocalPlayer { searcher: &self.searcher, memory: self.memory.words(), board: None }
    }
}

impl GamePlayer for OwnedLocalPlayer {
    fn new_game(&mut self, start: &Position) -> Result<(), Forfeit> {
        self.local().new_game(start)
    }

    fn reply(&mut self, turn: &Turn<'_>) -> Result<MoveReply, Forfeit> {
        self.local().reply(turn)
    }
}
