//! Two players of any kind, and what it takes to seat them.

use broodmate_core::Side;
use broodmate_core::game::Game;

use super::outside::{EngineOption, Outside};
use crate::arena::Arena;
use crate::human::{Console, Human, Unfinished};
use crate::players::{AnyPlayer, EngineCommand, Place};
use crate::referee::{Contestant, Fixture, Forfeit, Local, Reply, Turn};
use crate::{Control, Error, Outcome, Result, SharedPlayer, Stop};

/// A player that is known to play `G`.
pub struct Competitor<G> {
    pub name: String,
    kind: Kind<G>,
}

enum Kind<G> {
    Local(SharedPlayer<G>),
    Outside(EngineCommand),
    Human,
}

impl<G: Game> Competitor<G> {
    pub fn new(name: &str, player: AnyPlayer) -> Result<Self> {
        let kind = match player {
            AnyPlayer::Outside(command) => Kind::Outside(command),
            AnyPlayer::Human => Kind::Human,
            player => Kind::Local(player.local().map_err(|error| error.at(name))?),
        };
        Ok(Self { name: name.into(), kind })
    }

    /// Whether it is a board on a serial port, which can play only one game at a time.
    pub fn is_board(&self) -> bool {
        matches!(self.kind, Kind::Outside(EngineCommand { place: Place::Port(_), .. }))
    }
}

/// The players of a game or a match.
pub struct Lineup<G> {
    pub players: [Competitor<G>; 2],
    /// The search memory of each local player.
    pub hash_mebibytes: u32,
    pub options: Vec<EngineOption>,
    /// Where the games of a human are played.
    pub console: Console,
    /// Ends the games in play, unfinished.
    pub stop: Stop,
}

impl<G: Game> Lineup<G> {
    pub fn has_human(&self) -> bool {
        self.players.iter().any(|player| matches!(player.kind, Kind::Human))
    }

    /// Tries out each outside engine, and checks that each option is one that some engine has.
    pub fn check(&self, control: &Control) -> Result<()> {
        let mut declared = Vec::new();
        for player in &self.players {
            if let Kind::Outside(command) = &player.kind {
                declared.extend(Outside::<G>::new(command, &[], &self.stop).audition(control)?);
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
    pub fn seats(&self) -> Result<Seats<'_, G>> {
        let contestants = [self.seat(&self.players[0])?, self.seat(&self.players[1])?];
        Ok(Seats { lineup: self, contestants })
    }

    fn seat<'a>(&'a self, player: &'a Competitor<G>) -> Result<Seat<'a, G>> {
        Ok(match &player.kind {
            Kind::Local(player) => {
                Box::new(Resident { player, memory: Arena::new(self.hash_mebibytes)? })
            }
            Kind::Outside(command) => Box::new(Outside::new(command, &self.options, &self.stop)),
            Kind::Human => Box::new(Human(&self.console)),
        })
    }
}

type Seat<'a, G> = Box<dyn Contestant<G> + Send + 'a>;

pub struct Seats<'a, G> {
    lineup: &'a Lineup<G>,
    contestants: [Seat<'a, G>; 2],
}

impl<G: Game> Seats<'_, G> {
    /// Plays a game in which the `first`th player has the first side.
    pub fn play(&mut self, fixture: &Fixture<'_, G>, first: usize) -> Option<Outcome> {
        if self.lineup.has_human() {
            self.show(fixture, first).ok()
        } else {
            fixture.play(self.in_order(first))
        }
    }

    /// The same, on the console.
    pub fn show(&mut self, fixture: &Fixture<'_, G>, first: usize) -> Result<Outcome, Unfinished> {
        let lineup = self.lineup;
        let [white, black] = [first, 1 - first].map(|player| &lineup.players[player]);
        let viewpoint = match (&white.kind, &black.kind) {
            (Kind::Local(_) | Kind::Outside(_), Kind::Human) => Side::Second,
            _ => Side::First,
        };
        lineup.console.present(fixture, self.in_order(first), [&white.name, &black.name], viewpoint)
    }

    fn in_order(&mut self, first: usize) -> [&mut dyn Contestant<G>; 2] {
        let [one, other] = &mut self.contestants;
        if first == 0 { [&mut **one, &mut **other] } else { [&mut **other, &mut **one] }
    }
}

/// A local player with memory of its own.
struct Resident<'a, G> {
    player: &'a SharedPlayer<G>,
    memory: Arena,
}

impl<G: Game> Resident<'_, G> {
    fn local(&mut self) -> Local<'_, G> {
        Local { player: &**self.player, memory: self.memory.words() }
    }
}

impl<G: Game> Contestant<G> for Resident<'_, G> {
    fn new_game(&mut self, start: &G) -> Result<(), Forfeit> {
        self.local().new_game(start)
    }

    fn reply(&mut self, turn: &Turn<'_, G>) -> Result<Reply, Forfeit> {
        self.local().reply(turn)
    }
}
