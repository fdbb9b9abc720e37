//! The players of a contest.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use broodmate_base::{Digest, Error, Result, Stop};
use broodmate_core::Seed;
use broodmate_core::search::Level;
use broodmate_model::{AnyGame, Control, LimitChoice, Position, Searcher};
use broodmate_play::{EngineAddress, EngineOption, Entrant, PlayerSpec};
use broodmate_protocol::{Console, EngineCommand, EngineSettings, OutsideEngine, Stream};

use super::game_runner::GameRunner;
use super::identity;

/// A player that is known to suit its game.
pub struct Participant {
    /// The name that results are given under.
    pub name: String,
    /// What the name stands for.
    pub spec: PlayerSpec,
    /// Its own limits.
    pub limits: LimitChoice,
    pub(super) kind: Kind,
}

pub(super) enum Kind {
    Local(Searcher),
    OutsideEngine(Arc<EngineCommand>),
    Human,
}

impl Participant {
    /// Checks that the entrant can play `game`.
    pub fn new(game: AnyGame, Entrant { name, spec, limits }: Entrant) -> Result<Self> {
        let kind = match &spec {
            PlayerSpec::Engine(engine) => {
                EngineCommand::new(game, &name, engine).map(Arc::new).map(Kind::OutsideEngine)
            }
            PlayerSpec::Human => Ok(Kind::Human),
            _ => spec.searcher(game).map(Kind::Local),
        };
        Ok(Self { kind: kind.map_err(|error| error.at(&name))?, name, spec, limits })
    }

    /// Holds it to `level`, if it searches in this process.
    pub fn set_level(&mut self, game: AnyGame, level: Level) {
        if let Kind::Local(searcher) = &mut self.kind {
            *searcher = game.at_level(searcher, level, Seed::default());
        }
    }

    /// Its own limits and options, if it has any.
    pub(crate) fn own_settings(&self) -> Option<String> {
        let mut text = self.limits.to_string();
        if let PlayerSpec::Engine(engine) = &self.spec {
            text.extend(engine.options.iter().map(|own| format!(" {}={}", own.name, own.value)));
        }
        Some(text).filter(|text| !text.is_empty())
    }

    /// A digest that tells it from another player of the same name. Call [`Lineup::check`] first. A
    /// built-in player or a human has none, unless it has limits of its own.
    pub(crate) fn identity(&self) -> Result<Option<Digest>> {
        let digest = match &self.kind {
            Kind::OutsideEngine(command) => Some(identity::of_engine(command)?),
            _ => identity::of_genome(&self.spec),
        };
        Ok(self.own_settings().map(|own| digest.unwrap_or_default().with(own)).or(digest))
    }

    /// The player's identity, if it is a plain genome.
    pub(crate) fn genome_digest(&self) -> Option<Digest> {
        identity::of_genome(&self.spec).filter(|_| matches!(self.spec, PlayerSpec::Genome(_)))
    }

    /// How it is started, if it is an outside engine.
    pub(crate) fn engine(&self) -> Option<&Arc<EngineCommand>> {
        if let Kind::OutsideEngine(command) = &self.kind { Some(command) } else { None }
    }

    /// Whether it is a board on a serial port, which can play only one game at a time.
    pub fn is_board(&self) -> bool {
        self.engine().is_some_and(|own| matches!(own.spec.address, EngineAddress::SerialPort(_)))
    }
}

/// The players of a game, a match or a league.
pub struct Lineup {
    /// The players. Pairings and games refer to them by index.
    pub players: Vec<Participant>,
    /// The limits that the players share, where they have none of their own.
    pub limits: LimitChoice,
    /// The search memory of each local player, in MiB.
    pub hash_mebibytes: u32,
    /// What the outside engines share.
    pub engines: EngineSettings,
    /// Where the games of a human are played.
    pub console: Console,
    /// Ends the games in play, unfinished.
    pub stop: Stop,
    checked: OnceLock<()>,
}

impl Lineup {
    /// The default of [`hash_mebibytes`](Self::hash_mebibytes).
    pub const DEFAULT_MEBIBYTES: u32 = 4;

    /// Checks that each can play `game`.
    pub fn new(game: AnyGame, entrants: impl IntoIterator<Item = Entrant>) -> Result<Self> {
        let players = entrants.into_iter().map(|entrant| Participant::new(game, entrant));
        Ok(Self {
            players: players.collect::<Result<_>>()?,
            limits: LimitChoice::default(),
            hash_mebibytes: Self::DEFAULT_MEBIBYTES,
            engines: EngineSettings::default(),
            console: Console::new(Stream::Stderr),
            stop: Stop::default(),
            checked: OnceLock::new(),
        })
    }

    /// Gives each repeated name a number, like `name (2)`.
    pub(super) fn number_namesakes(&mut self) {
        let (mut taken, mut seen): (HashSet<_>, _) =
            (self.names().into_iter().collect(), HashSet::new());
        for Participant { name, .. } in &mut self.players {
            if !seen.insert(name.clone()) {
                let mut numbered = (2..usize::MAX).map(|number| format!("{name} ({number})"));
                *name = numbered.find(|name| taken.insert(name.clone())).unwrap_or_default();
            }
        }
    }

    /// The search memory of each local player, in words.
    pub(crate) fn hash_words(&self) -> u32 {
        self.hash_mebibytes << 17
    }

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

    /// The limits of a player: its own and the shared ones, or else `default`.
    pub fn control_of(&self, player: usize, default: Control) -> Control {
        self.players[player].limits.or(self.limits).control(default)
    }

    /// Checks that every search ends. Probes each outside engine under its limits and with any
    /// unusual `starts`, and checks that each shared option is one that some engine has.
    pub fn check(&self, game: AnyGame, default: &Control, starts: &[Position]) -> Result<()> {
        if self.checked.get().is_some() {
            return Ok(());
        }
        let mut declared = Vec::new();
        for (index, player) in self.players.iter().enumerate() {
            let control = self.control_of(index, *default);
            if !control.is_limited() && !matches!(player.kind, Kind::Human) {
                let error = Error::new("with no clock, nothing ends its search").at(&player.name);
                return Err(error
                    .help("add a limit of nodes, depth or time for each move")
                    .usage());
            }
            if let Some(command) = player.engine() {
                let engine = OutsideEngine::new(command, &self.engines, &self.stop);
                let options = engine.probe(game, &control, starts)?;
                declared.extend(options.into_iter().map(|option| option.name));
            }
        }
        let is_declared = |name: &str| {
            declared.iter().any(|declared_name| declared_name.eq_ignore_ascii_case(name))
        };
        let Some(EngineOption { name, .. }) =
            self.engines.options.iter().find(|option| !is_declared(&option.name))
        else {
            self.checked.get_or_init(|| ());
            return Ok(());
        };
        let error = Error::new(format!("no outside engine here has an option `{name}`"));
        Err(error.at("--option").suggest(name, &declared))
    }

    /// A runner for one thread's games.
    pub fn game_runner(&self) -> GameRunner<'_> {
        GameRunner::new(self)
    }
}
