//! Jobs as they travel. They can name only games, species and boards that a worker was built with,
//! and have no place for a path or a command.

use std::num::NonZeroU32;
use std::time::Duration;

use broodmate_base::{Error, Result};
use broodmate_core::Seed;
use broodmate_core::game::Move;
use broodmate_core::genome::GenomeId;
use broodmate_core::search::{Clock, Limits, TickRate, Timer};
use broodmate_model::{
    AnyGame, AnySpecies, BoardTools, BuiltIn, Control, Individual, Position, Recipe,
    SpeciesCatalogue, TimeControl,
};
use broodmate_play::{Job, PlayerSpec};
use serde::{Deserialize, Serialize};

use super::genome::Hash;
use super::malformed;

/// One message of a queue.
#[derive(Serialize, Deserialize)]
pub struct Batch {
    /// Each job's number among all of its coordinator's.
    pub numbers: Vec<u64>,
    /// The whole genomes that it needs, each with the name of its species.
    genomes: Vec<(String, Hash)>,
    players: Vec<Player>,
    jobs: Vec<PackedJob>,
}

#[derive(PartialEq, Serialize, Deserialize)]
enum Player {
    /// A place in the batch's genomes, and what to make of that.
    Bred {
        genome: usize,
        change: Option<Change>,
        twin_on: Option<String>,
    },
    Greedy,
    Random,
    Baseline,
    Turing,
    MonteCarlo,
}

/// A [`Recipe`] with one parent.
#[derive(PartialEq, Serialize, Deserialize)]
enum Change {
    Variant { seed: u64, mirrored: bool },
    Perturbed { seed: u64, steps: f32 },
}

#[derive(Serialize, Deserialize)]
struct PackedJob {
    /// Places in the batch's players.
    players: [usize; 2],
    control: PackedControl,
    seed: u64,
    /// A FEN.
    start: Option<String>,
    opening: Vec<u16>,
    opening_plies: usize,
    wants_scores: bool,
    wants_lines: bool,
    board: Option<String>,
    memory_words: Option<u32>,
}

type PackedClock = (Duration, Duration, Option<NonZeroU32>);

#[derive(Serialize, Deserialize)]
struct PackedControl {
    clock: Option<PackedClock>,
    depth: Option<u8>,
    mate: Option<u8>,
    nodes: Option<u64>,
    move_time: Option<Duration>,
    move_clock: Option<PackedClock>,
    /// A real clock has none.
    tick_rate: Option<NonZeroU32>,
}

/// What must travel whole for `member`, and how to make `member` of it.
fn source(member: &Individual) -> (&Individual, Option<Change>) {
    match member.origin() {
        Some((base, Recipe::Variant { seed: Seed(seed), mirrored, .. })) => {
            (base, Some(Change::Variant { seed, mirrored }))
        }
        Some((base, Recipe::Perturbed { seed: Seed(seed), steps, .. })) => {
            (base, Some(Change::Perturbed { seed, steps }))
        }
        _ => (member, None),
    }
}

/// The place of `item`, which is added if it is new.
fn place<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().rposition(|own| *own == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

impl Batch {
    /// Whether `job` would arrive as it is. A FEN does not tell who has castled, say.
    pub fn can_carry(job: &Job) -> bool {
        job.start.as_ref().is_none_or(|start| {
            start.game().parse(&start.to_string()).is_ok_and(|read| read == *start)
        })
    }

    /// Packs numbered jobs. `shelve` is given each genome that a worker may ask for.
    pub fn new(jobs: &[(u64, &Job)], shelve: &mut dyn FnMut(&Individual) -> Hash) -> Self {
        let (numbers, genomes, players) = Default::default();
        let mut batch = Self { numbers, genomes, players, jobs: Vec::new() };
        for &(number, job) in jobs {
            let Job {
                ref players,
                control,
                seed: Seed(seed),
                ref start,
                ref opening,
                opening_plies,
                wants_scores,
                wants_lines,
                board,
                memory_words,
            } = *job;
            let job = PackedJob {
                players: players.each_ref().map(|entrant| batch.seat(entrant, shelve)),
                control: control.into(),
                seed,
                start: start.as_ref().map(Position::to_string),
                opening: opening.iter().map(|mv| mv.bits()).collect(),
                opening_plies,
                wants_scores,
                wants_lines,
                board: board.map(|board| board.name.into()),
                memory_words,
            };
            batch.numbers.push(number);
            batch.jobs.push(job);
        }
        batch
    }

    fn seat(&mut self, entrant: &PlayerSpec, shelve: &mut dyn FnMut(&Individual) -> Hash) -> usize {
        let mut bred = |member: &Individual, twin_on| {
            let (whole, change) = source(member);
            let genome = (whole.species().blueprint().name.into(), shelve(whole));
            Player::Bred { genome: place(&mut self.genomes, genome), change, twin_on }
        };
        let player = match entrant {
            PlayerSpec::Genome(member) => bred(member, None),
            PlayerSpec::BuiltIn(BuiltIn::Greedy) => Player::Greedy,
            PlayerSpec::Twin(member, board) => bred(member, Some(board.name.into())),
            PlayerSpec::BuiltIn(BuiltIn::Random) => Player::Random,
            PlayerSpec::BuiltIn(BuiltIn::Baseline) => Player::Baseline,
            PlayerSpec::BuiltIn(BuiltIn::Turing) => Player::Turing,
            PlayerSpec::BuiltIn(BuiltIn::MonteCarlo) => Player::MonteCarlo,
            PlayerSpec::Human | PlayerSpec::Engine(..) => {
                unreachable!("the players of a job are local")
            }
        };
        place(&mut self.players, player)
    }

    /// The genomes that [`unpack`](Self::unpack) needs.
    pub fn genomes(
        &self,
        game: AnyGame,
        catalogue: &SpeciesCatalogue,
    ) -> Result<Vec<(AnySpecies, Hash)>> {
        let known = |(name, hash): &(String, Hash)| {
            let species = catalogue.species(name).ok().filter(|species| species.game() == game);
            Ok((species.ok_or_else(|| Error::new(format!("{game} has no species {name}")))?, *hash))
        };
        self.genomes.iter().map(known).collect()
    }

    /// Its jobs, given its [`genomes`](Self::genomes) in order.
    pub fn unpack(&self, game: AnyGame, genomes: &[Individual]) -> Result<Vec<Job>> {
        if self.numbers.len() != self.jobs.len() || self.jobs.is_empty() {
            return Err(malformed());
        }
        let players = self.players.iter().map(|player| player.unpack(genomes));
        let players: Vec<PlayerSpec> = players.collect::<Result<_>>()?;
        let job = |job: &PackedJob| {
            let [first, second] = job.players.map(|place| players.get(place).ok_or_else(malformed));
            let start = job.start.as_deref().map(|fen| game.parse(fen)).transpose()?;
            let opening = Vec::from_iter(job.opening.iter().copied().map(Move::from_bits));
            if !start.clone().unwrap_or_else(|| game.start()).is_legal_line(&opening) {
                return Err(malformed());
            }
            Ok(Job {
                players: [first?.clone(), second?.clone()],
                control: job.control.unpack(),
                seed: Seed(job.seed),
                start,
                opening,
                opening_plies: job.opening_plies,
                wants_scores: job.wants_scores,
                wants_lines: job.wants_lines,
                board: job
                    .board
                    .as_deref()
                    .map(BoardTools::named)
                    .transpose()?
                    .map(|kit| kit.board),
                memory_words: job.memory_words,
            })
        };
        self.jobs.iter().map(job).collect()
    }
}

impl Player {
    fn unpack(&self, genomes: &[Individual]) -> Result<PlayerSpec> {
        let (genome, change, twin_on) = match self {
            Self::Bred { genome, change, twin_on } => (*genome, change, twin_on),
            Self::Greedy => return Ok(PlayerSpec::GREEDY),
            Self::Random => return Ok(PlayerSpec::BuiltIn(BuiltIn::Random)),
            Self::Baseline => return Ok(PlayerSpec::BuiltIn(BuiltIn::Baseline)),
            Self::Turing => return Ok(PlayerSpec::BuiltIn(BuiltIn::Turing)),
            Self::MonteCarlo => return Ok(PlayerSpec::BuiltIn(BuiltIn::MonteCarlo)),
        };
        // A player's ID has no part in its games.
        let (whole, base) = (genomes.get(genome).ok_or_else(malformed)?, GenomeId(0));
        let member = match *change {
            None => whole.clone(),
            Some(Change::Variant { seed, mirrored }) => {
                whole.varied(base, Recipe::Variant { base, seed: Seed(seed), mirrored })
            }
            Some(Change::Perturbed { seed, steps }) => {
                whole.varied(base, Recipe::Perturbed { base, seed: Seed(seed), steps })
            }
        };
        Ok(match twin_on {
            Some(board) => PlayerSpec::Twin(member, BoardTools::named(board)?.board),
            None => PlayerSpec::Genome(member),
        })
    }
}

impl From<Control> for PackedControl {
    fn from(Control { clock, each_move, timer }: Control) -> Self {
        let Limits { depth, mate, nodes, move_time, clock: move_clock, .. } = each_move;
        Self {
            clock: clock.map(|TimeControl { time, increment, moves }| (time, increment, moves)),
            depth,
            mate,
            nodes,
            move_time,
            move_clock: move_clock.map(|own| (own.remaining, own.increment, own.moves_to_go)),
            tick_rate: if let Timer::Work(TickRate(rate)) = timer { Some(rate) } else { None },
        }
    }
}

impl PackedControl {
    fn unpack(&self) -> Control {
        let mut each_move = Limits::default();
        (each_move.depth, each_move.mate) = (self.depth, self.mate);
        (each_move.nodes, each_move.move_time) = (self.nodes, self.move_time);
        each_move.clock = self.move_clock.map(|(remaining, increment, moves_to_go)| {
            let mut clock = Clock::new(remaining, increment);
            clock.moves_to_go = moves_to_go;
            clock
        });
        Control {
            clock: self.clock.map(|(time, increment, moves)| TimeControl {
                time,
                increment,
                moves,
            }),
            each_move,
            timer: self.tick_rate.map_or(Timer::Real, |rate| Timer::Work(TickRate(rate))),
        }
    }
}
