//! The players of a contest, and the instances of them that each thread plays with.

use broodmate_base::{Digest, Error, Result, Stop};
use broodmate_core::Seed;
use broodmate_core::Side;
use broodmate_core::search::Level;
use broodmate_model::{AnyGame, Control, Outcome, Position, SearchMemory, Searcher};
use broodmate_play::{
    EngineAddress, Forfeit, GamePlayer, GameSetup, LocalPlayer, MoveReply, PlayerSpec, Turn,
};
use broodmate_protocol::{Console, EngineCommand, EngineOption, Human, OutsideEngine, Unfinished};

use super::identity;

/// How many players a thread keeps ready, so that a league need not restart engines for each game.
const MAX_CACHED_PLAYERS: usize = 8;

/// A player that is known to suit its game.
pub struct Participant {
    /// The name that results are given under.
    pub name: String,
    /// What the name stands for.
    pub spec: PlayerSpec,
    kind: Kind,
}

enum Kind {
    Local(Searcher),
    OutsideEngine(EngineCommand),
    Human,
}

impl Participant {
    /// Checks that `spec` can play `game`.
    pub fn new(game: AnyGame, name: &str, spec: PlayerSpec) -> Result<Self> {
        let kind = match &spec {
            PlayerSpec::Engine(protocol, address) => {
                EngineCommand::new(game, *protocol, address).map(Kind::OutsideEngine)
            }
            PlayerSpec::Human => Ok(Kind::Human),
            _ => spec.searcher(game).map(Kind::Local),
        };
        Ok(Self { name: name.into(), kind: kind.map_err(|error| error.at(name))?, spec })
    }

    /// Holds it to `level`, if it searches in this process.
    pub fn set_level(&mut self, game: AnyGame, level: Level) {
        if let Kind::Local(searcher) = &mut self.kind {
            *searcher = game.at_level(searcher, level, Seed::default());
        }
    }

    /// A digest that tells it from another player of the same name. Call [`Lineup::check`] first. A
    /// built-in player or a human has none.
    pub(crate) fn identity(&self) -> Result<Option<Digest>> {
        match &self.kind {
            Kind::OutsideEngine(command) => identity::of_engine(command).map(Some),
            _ => Ok(identity::of_genome(&self.spec)),
        }
    }

    /// The player's identity, if it is a plain genome.
    pub(crate) fn genome_digest(&self) -> Option<Digest> {
        identity::of_genome(&self.spec).filter(|_| matches!(self.spec, PlayerSpec::Genome(_)))
    }

    /// Whether it is a board on a serial port, which can play only one game at a time.
    pub fn is_board(&self) -> bool {
        matches!(self.spec, PlayerSpec::Engine(_, EngineAddress::SerialPort(_)))
    }
}

/// The players of a game, a match or a league.
pub struct Lineup {
    /// The players. Pairings and games refer to them by index.
    pub players: Vec<Participant>,
    /// The search memory of each local player, in MiB.
    pub hash_mebibytes: u32,
    /// The options for outside engines.
    pub options: Vec<EngineOption>,
    /// Where the games of a human are played.
    pub console: Console,
    /// Ends the games in play, unfinished.
    pub stop: Stop,
}

impl Lineup {
    /// The players' names, in order.
    pub fn names(&self) -> Vec<String> {
        self.players.iter().map(|player| player.name.clone()).collect()
    }

    /// Whether any player is a human.
    pub fn has_human(&self) -> bool {
        self.players.iter().any(|player| matches!(player.kind, Kind::Human))
    }

    pub(crate) fn plays_one_game_at_a_time(&self) -> bool {
        self.has_human() || self.players.iter().any(Participant::is_board)
    }

    /// Probes each outside engine under `control` and with any unusual `starts`, and checks that
    /// each option is one that some engine has.
    pub fn check(&self, game: AnyGame, control: &Control, starts: &[Position]) -> Result<()> {
        let mut declared = Vec::new();
        for player in &self.players {
            if let Kind::OutsideEngine(command) = &player.kind {
                let engine = OutsideEngine::new(command, &self.options, &self.stop);
                let options = engine.probe(game, control, starts)?;
                declared.extend(options.into_iter().map(|option| option.name));
            }
        }
        let is_declared = |name: &str| {
            declared.iter().any(|declared_name| declared_name.eq_ignore_ascii_case(name))
        };
        let Some(EngineOption { name, .. }) =
            self.options.iter().find(|option| !is_declared(&option.name))
        else {
            return Ok(());
        };
        let error =
            Error::new(format!("no outside engine here has an option `{name}`")).at("--option");
        Err(if declared.is_empty() {
            error.help("leave it out")
        } else {
            error.suggest(name, &declared)
        })
    }

    /// A runner for one thread's games.
    pub fn game_runner(&self) -> GameRunner<'_> {
        GameRunner { lineup: self, cache: Vec::new() }
    }

    fn instantiate<'a>(&'a self, player: &'a Participant) -> Result<Instance<'a>> {
        Ok(match &player.kind {
            Kind::Local(player) => Box::new(OwnedLocalPlayer {
                player,
                memory: SearchMemory::new(self.hash_mebibytes)?,
            }),
            Kind::OutsideEngine(command) => {
                Box::new(OutsideEngine::new(command, &self.options, &self.stop))
            }
            Kind::Human => Box::new(Human(&self.console)),
        })
    }
}

type Instance<'a> = Box<dyn GamePlayer + Send + 'a>;

/// Plays games on one thread, and keeps its players ready between them.
pub struct GameRunner<'a> {
    lineup: &'a Lineup,
    /// An LRU cache of players by lineup index, the most recent last.
    cache: Vec<(usize, Instance<'a>)>,
}

impl GameRunner<'_> {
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
            let instance = match self.cache.iter().position(|&(cached, _)| cached == player) {
                Some(index) => self.cache.remove(index).1,
                None => self.lineup.instantiate(&self.lineup.players[player])?,
            };
            self.cache.push((player, instance));
        }
        self.cache.drain(..self.cache.len().saturating_sub(MAX_CACHED_PLAYERS));
        let [.., (_, first), (_, second)] = &mut self.cache[..] else {
            unreachable!("a game has two different players");
        };
        Ok([&mut **first, &mut **second])
    }
}

/// A local player with memory of its own.
struct OwnedLocalPlayer<'a> {
    player: &'a Searcher,
    memory: SearchMemory,
}

impl OwnedLocalPlayer<'_> {
    fn local(&mut self) -> LocalPlayer<'_> {
        LocalPlayer { searcher: self.player, memory: self.memory.words(), board: None }
    }
}

impl GamePlayer for OwnedLocalPlayer<'_> {
    fn new_game(&mut self, start: &Position) -> Result<(), Forfeit> {
        self.local().new_game(start)
    }

    fn reply(&mut self, turn: &Turn<'_>) -> Result<MoveReply, Forfeit> {
        self.local().reply(turn)
    }
}
