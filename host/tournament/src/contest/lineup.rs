//! Players of any kind, and what it takes to seat them.

use broodmate_base::{Digest, Error, Result, Stop};
use broodmate_core::Side;
use broodmate_model::{AnyGame, Control, Outcome, Position, SearchMemory, Searcher};
use broodmate_play::{
    EngineAddress, Forfeit, GamePlayer, GameSetup, LocalPlayer, PlayerSpec, Reply, Turn,
};
use broodmate_protocol::{Console, EngineCommand, EngineOption, Human, Outside, Unfinished};

use super::identity;

/// How many players a thread keeps ready, so that a league need not restart engines for each game.
const MOST_SEATED: usize = 8;

/// A player that is known to suit its game.
pub struct Participant {
    pub name: String,
    /// What the name stands for.
    pub spec: PlayerSpec,
    kind: Kind,
}

enum Kind {
    Local(Searcher),
    Outside(EngineCommand),
    Human,
}

impl Participant {
    pub fn new(game: AnyGame, name: &str, spec: PlayerSpec) -> Result<Self> {
        let kind = match &spec {
            PlayerSpec::Engine(protocol, address) => {
                EngineCommand::new(game, *protocol, address).map(Kind::Outside)
            }
            PlayerSpec::Human => Ok(Kind::Human),
            _ => spec.searcher(game).map(Kind::Local),
        };
        Ok(Self { name: name.into(), kind: kind.map_err(|error| error.at(name))?, spec })
    }

    /// What tells it from another player of the same name, once [`Lineup::check`] has tried it. A
    /// built-in player or a human has only its name.
    pub fn identity(&self) -> Result<Option<Digest>> {
        match &self.kind {
            Kind::Outside(command) => identity::of_engine(command).map(Some),
            _ => Ok(identity::of_genome(&self.spec)),
        }
    }

    /// Its identity, if it is a plain genome.
    pub fn genome_digest(&self) -> Option<Digest> {
        identity::of_genome(&self.spec).filter(|_| matches!(self.spec, PlayerSpec::Genome(_)))
    }

    /// Whether it is a board on a serial port, which can play only one game at a time.
    pub fn is_board(&self) -> bool {
        matches!(self.spec, PlayerSpec::Engine(_, EngineAddress::SerialPort(_)))
    }
}

/// The players of a game, a match or a league.
pub struct Lineup {
    pub players: Vec<Participant>,
    /// The search memory of each local player.
    pub hash_mebibytes: u32,
    pub options: Vec<EngineOption>,
    /// Where the games of a human are played.
    pub console: Console,
    /// Ends the games in play, unfinished.
    pub stop: Stop,
}

impl Lineup {
    pub fn names(&self) -> Vec<String> {
        self.players.iter().map(|player| player.name.clone()).collect()
    }

    pub fn has_human(&self) -> bool {
        self.players.iter().any(|player| matches!(player.kind, Kind::Human))
    }

    pub fn plays_one_game_at_a_time(&self) -> bool {
        self.has_human() || self.players.iter().any(Participant::is_board)
    }

    /// Tries each outside engine under `control` and with any unusual `starts`, and checks that each
    /// option is one that some engine has.
    pub fn check(&self, game: AnyGame, control: &Control, starts: &[Position]) -> Result<()> {
        let mut declared = Vec::new();
        for player in &self.players {
            if let Kind::Outside(command) = &player.kind {
                let engine = Outside::new(command, &self.options, &self.stop);
                let options = engine.audition(game, control, starts)?;
                declared.extend(options.into_iter().map(|option| option.name));
            }
        }
        let is_declared = |name: &str| declared.iter().any(|own| own.eq_ignore_ascii_case(name));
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

    /// The means for one thread to play one game after another.
    pub fn game_runner(&self) -> GameRunner<'_> {
        GameRunner { lineup: self, seated: Vec::new() }
    }

    fn seat<'a>(&'a self, player: &'a Participant) -> Result<Seat<'a>> {
        Ok(match &player.kind {
            Kind::Local(player) => {
                Box::new(Resident { player, memory: SearchMemory::new(self.hash_mebibytes)? })
            }
            Kind::Outside(command) => Box::new(Outside::new(command, &self.options, &self.stop)),
            Kind::Human => Box::new(Human(&self.console)),
        })
    }
}

type Seat<'a> = Box<dyn GamePlayer + Send + 'a>;

pub struct GameRunner<'a> {
    lineup: &'a Lineup,
    /// Each with its place in the lineup; the latest to play come last.
    seated: Vec<(usize, Seat<'a>)>,
}

impl GameRunner<'_> {
    /// Plays a game between two places of the lineup, unless it is stopped.
    pub fn play(
        &mut self,
        fixture: &GameSetup<'_>,
        players: [usize; 2],
    ) -> Result<Option<Outcome>> {
        Ok(if self.lineup.has_human() {
            self.show(fixture, players)?.ok()
        } else {
            fixture.play(self.take_seats(players)?)
        })
    }

    /// The same, on the console.
    pub fn show(
        &mut self,
        fixture: &GameSetup<'_>,
        players: [usize; 2],
    ) -> Result<Result<Outcome, Unfinished>> {
        let lineup = self.lineup;
        let [white, black] = players.map(|player| &lineup.players[player]);
        let viewpoint = match (&white.kind, &black.kind) {
            (Kind::Local(_) | Kind::Outside(_), Kind::Human) => Side::Second,
            _ => Side::First,
        };
        let seats = self.take_seats(players)?;
        Ok(lineup.console.present(fixture, seats, [&white.name, &black.name], viewpoint))
    }

    fn take_seats(&mut self, players: [usize; 2]) -> Result<[&mut dyn GamePlayer; 2]> {
        for player in players {
            let seat = match self.seated.iter().position(|&(own, _)| own == player) {
                Some(place) => self.seated.remove(place).1,
                None => self.lineup.seat(&self.lineup.players[player])?,
            };
            self.seated.push((player, seat));
        }
        self.seated.drain(..self.seated.len().saturating_sub(MOST_SEATED));
        let [.., (_, first), (_, second)] = &mut self.seated[..] else {
            unreachable!("a game has two different places of the lineup");
        };
        Ok([&mut **first, &mut **second])
    }
}

/// A local player with memory of its own.
struct Resident<'a> {
    player: &'a Searcher,
    memory: SearchMemory,
}

impl Resident<'_> {
    fn local(&mut self) -> LocalPlayer<'_> {
        LocalPlayer { searcher: self.player, memory: self.memory.words(), board: None }
    }
}

impl GamePlayer for Resident<'_> {
    fn new_game(&mut self, start: &Position) -> Result<(), Forfeit> {
        self.local().new_game(start)
    }

    fn reply(&mut self, turn: &Turn<'_>) -> Result<Reply, Forfeit> {
        self.local().reply(turn)
    }
}
