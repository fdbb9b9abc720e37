//! Players of any kind, and what it takes to seat them.

use broodmate_core::Side;

use super::identity;
use super::outside::{EngineOption, Outside};
use crate::arena::Arena;
use crate::files::Digest;
use crate::game::Thinker;
use crate::human::{Console, Human, Unfinished};
use crate::players::{AnyPlayer, EngineCommand, Place};
use crate::referee::{Contestant, Fixture, Forfeit, Local, Reply, Turn};
use crate::{AnyGame, Control, Entrant, Error, Outcome, Position, Result, Stop};

/// How many players a thread keeps ready, so that a league need not restart engines for each game.
const MOST_SEATED: usize = 8;

/// A player that is known to suit its game.
pub struct Competitor {
    pub name: String,
    /// Its identity, if it is a genome or a twin.
    digest: Option<Digest>,
    /// What a job would call it, if it can be in one.
    pub entrant: Option<Entrant>,
    kind: Kind,
    is_twin: bool,
}

enum Kind {
    Local(Thinker),
    Outside(EngineCommand),
    Human,
}

impl Competitor {
    pub fn new(game: AnyGame, name: &str, player: AnyPlayer) -> Result<Self> {
        let (digest, is_twin) =
            (identity::of_genome(&player), matches!(player, AnyPlayer::Twin(..)));
        let entrant = Entrant::of(&player);
        let kind = match player {
            AnyPlayer::Outside(command) => {
                Kind::Outside(command.for_game(game).map_err(|error| error.at(name))?)
            }
            AnyPlayer::Human => Kind::Human,
            player => Kind::Local(game.thinker(&player).map_err(|error| error.at(name))?),
        };
        Ok(Self { name: name.into(), digest, entrant, kind, is_twin })
    }

    /// What tells it from another player of the same name, once [`Lineup::check`] has tried it. A
    /// built-in player or a human has only its name.
    pub fn identity(&self) -> Result<Option<Digest>> {
        match &self.kind {
            Kind::Outside(command) => identity::of_engine(command).map(Some),
            _ => Ok(self.digest),
        }
    }

    /// Its identity, if it is a plain genome.
    pub fn genome_digest(&self) -> Option<Digest> {
        self.digest.filter(|_| !self.is_twin)
    }

    /// Whether it is a board on a serial port, which can play only one game at a time.
    pub fn is_board(&self) -> bool {
        matches!(self.kind, Kind::Outside(EngineCommand { place: Place::Port(_), .. }))
    }
}

/// The players of a game, a match or a league.
pub struct Lineup {
    pub players: Vec<Competitor>,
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
        self.has_human() || self.players.iter().any(Competitor::is_board)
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
            error.mend("leave it out")
        } else {
            error.suggest(name, &declared)
        })
    }

    /// The means for one thread to play one game after another.
    pub fn seats(&self) -> Seats<'_> {
        Seats { lineup: self, seated: Vec::new() }
    }

    fn seat<'a>(&'a self, player: &'a Competitor) -> Result<Seat<'a>> {
        Ok(match &player.kind {
            Kind::Local(player) => {
                Box::new(Resident { player, memory: Arena::new(self.hash_mebibytes)? })
            }
            Kind::Outside(command) => Box::new(Outside::new(command, &self.options, &self.stop)),
            Kind::Human => Box::new(Human(&self.console)),
        })
    }
}

type Seat<'a> = Box<dyn Contestant + Send + 'a>;

pub struct Seats<'a> {
    lineup: &'a Lineup,
    /// Each with its place in the lineup; the latest to play come last.
    seated: Vec<(usize, Seat<'a>)>,
}

impl Seats<'_> {
    /// Plays a game between two places of the lineup, unless it is stopped.
    pub fn play(&mut self, fixture: &Fixture<'_>, players: [usize; 2]) -> Result<Option<Outcome>> {
        Ok(if self.lineup.has_human() {
            self.show(fixture, players)?.ok()
        } else {
            fixture.play(self.take_seats(players)?)
        })
    }

    /// The same, on the console.
    pub fn show(
        &mut self,
        fixture: &Fixture<'_>,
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

    fn take_seats(&mut self, players: [usize; 2]) -> Result<[&mut dyn Contestant; 2]> {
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
    player: &'a Thinker,
    memory: Arena,
}

impl Resident<'_> {
    fn local(&mut self) -> Local<'_> {
        Local { thinker: self.player, memory: self.memory.words(), board: None }
    }
}

impl Contestant for Resident<'_> {
    fn new_game(&mut self, start: &Position) -> Result<(), Forfeit> {
        self.local().new_game(start)
    }

    fn reply(&mut self, turn: &Turn<'_>) -> Result<Reply, Forfeit> {
        self.local().reply(turn)
    }
}
