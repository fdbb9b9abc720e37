//! Batches of jobs. A job can name only games, species and boards that the worker was built with,
//! and has no field for a path or a command.

use std::num::NonZeroU32;
use std::time::Duration;

use broodmate_base::{Error, Result};
use broodmate_core::Seed;
use broodmate_core::game::Move;
use broodmate_core::genome::GenomeId;
use broodmate_core::search::{Clock, Level, Limits, TickRate, Timer};
use broodmate_model::{
    AnyGame, AnySpecies, BoardTools, BuiltIn, Control, Individual, Position, Recipe,
    SpeciesCatalogue, TimeControl,
};
use broodmate_play::{Adjudication, Job, PlayerSpec};
use serde::{Deserialize, Serialize};

use super::asset::{Asset, Hash};
use super::malformed;

/// One message of a queue.
#[derive(Serialize, Deserialize)]
pub(crate) struct Batch {
    /// Each job's number among all of its coordinator's.
    pub numbers: Vec<u64>,
    /// The assets that it needs, each with the name of its species.
    assets: Vec<(String, Hash)>,
    players: Vec<Player>,
    jobs: Vec<PackedJob>,
}

#[derive(PartialEq, Serialize, Deserialize)]
enum Player {
    /// Indices into the batch's assets, and any change to apply to the genome.
    Bred {
        genome: usize,
        network: Option<usize>,
        change: Option<Change>,
        twin_on: Option<String>,
        level: Option<u8>,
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
    /// Indices into the batch's players.
    players: [usize; 2],
    control: PackedControl,
    second_control: Option<PackedControl>,
    adjudication: Adjudication,
    seed: u64,
    /// A FEN.
    start: Option<String>,
    opening: Vec<u16>,
    opening_plies: usize,
    wants_scores: bool,
    wants_lines: bool,
    wants_notes: bool,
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
    /// `None` for a real clock.
    tick_rate: Option<NonZeroU32>,
}

/// The genome to send for `member`, and the change that turns it into `member`.
fn base_and_change(member: &Individual) -> (&Individual, Option<Change>) {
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

/// The index of `item` in `list`, to which it is added if it is new.
fn index_or_push<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().rposition(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

impl Batch {
    /// Whether `job` survives encoding. A FEN does not record who has castled, for example.
    pub fn can_carry(job: &Job) -> bool {
        job.start.as_ref().is_none_or(|start| {
            start.game().parse(&start.to_string()).is_ok_and(|read| read == *start)
        })
    }

    /// Packs numbered jobs. Calls `cache` with each asset that a worker may ask for.
    pub fn new(jobs: &[(u64, &Job)], cache: &mut dyn FnMut(Asset) -> Hash) -> Self {
        let (numbers, assets, players) = Default::default();
        let mut batch = Self { numbers, assets, players, jobs: Vec::new() };
        for &(number, job) in jobs {
            let Job {
                ref players,
                control,
                second_control,
                adjudication,
                seed: Seed(seed),
                ref start,
                ref opening,
                opening_plies,
                wants_scores,
                wants_lines,
                wants_notes,
                board,
                memory_words,
            } = *job;
            let job = PackedJob {
                players: players.each_ref().map(|spec| batch.add_player(spec, cache)),
                control: control.into(),
                second_control: second_control.map(PackedControl::from),
                adjudication,
                seed,
                start: start.as_ref().map(Position::to_string),
                opening: opening.iter().map(|mv| mv.bits()).collect(),
                opening_plies,
                wants_scores,
                wants_lines,
                wants_notes,
                board: board.map(|board| board.name.into()),
                memory_words,
            };
            batch.numbers.push(number);
            batch.jobs.push(job);
        }
        batch
    }

    fn add_player(&mut self, spec: &PlayerSpec, cache: &mut dyn FnMut(Asset) -> Hash) -> usize {
        let mut bred = |member: &Individual, twin_on, level| {
            let (base_genome, change) = base_and_change(member);
            let species = member.species();
            let mut add = |asset| {
                index_or_push(&mut self.assets, (species.blueprint().name.into(), cache(asset)))
            };
            let genome = add(Asset::Genome(base_genome.clone()));
            let network = member.weights().map(|own| add(Asset::Network(species, own.clone())));
            Player::Bred { genome, network, change, twin_on, level }
        };
        let player = match spec {
            PlayerSpec::Genome(member) => bred(member, None, None),
            PlayerSpec::AtLevel(member, level) => bred(member, None, Some(level.number())),
            PlayerSpec::BuiltIn(BuiltIn::Greedy) => Player::Greedy,
            PlayerSpec::Twin(member, board) => bred(member, Some(board.name.into()), None),
            PlayerSpec::BuiltIn(BuiltIn::Random) => Player::Random,
            PlayerSpec::BuiltIn(BuiltIn::Baseline) => Player::Baseline,
            PlayerSpec::BuiltIn(BuiltIn::Turing) => Player::Turing,
            PlayerSpec::BuiltIn(BuiltIn::MonteCarlo) => Player::MonteCarlo,
            PlayerSpec::Human | PlayerSpec::Engine(..) => {
                unreachable!("the players of a job are local")
            }
        };
        index_or_push(&mut self.players, player)
    }

    /// The assets that [`unpack`](Self::unpack) needs.
    pub fn assets(
        &self,
        game: AnyGame,
        catalogue: &SpeciesCatalogue,
    ) -> Result<Vec<(AnySpecies, Hash)>> {
        let known = |(name, hash): &(String, Hash)| {
            let species = catalogue.species(name).ok().filter(|species| species.game() == game);
            Ok((species.ok_or_else(|| Error::new(format!("{game} has no species {name}")))?, *hash))
        };
        self.assets.iter().map(known).collect()
    }

    /// Its jobs, given its [`assets`](Self::assets) in order.
    pub fn unpack(&self, game: AnyGame, assets: &[Asset]) -> Result<Vec<Job>> {
        if self.numbers.len() != self.jobs.len() || self.jobs.is_empty() {
            return Err(malformed());
        }
        let players = self.players.iter().map(|player| player.unpack(assets));
        let players: Vec<PlayerSpec> = players.collect::<Result<_>>()?;
        let job = |job: &PackedJob| {
            let [first, second] = job.players.map(|index| players.get(index).ok_or_else(malformed));
            let start = job.start.as_deref().map(|fen| game.parse(fen)).transpose()?;
            let opening = Vec::from_iter(job.opening.iter().copied().map(Move::from_bits));
            if !start.clone().unwrap_or_else(|| game.start()).is_legal_line(&opening) {
                return Err(malformed());
            }
            Ok(Job {
                players: [first?.clone(), second?.clone()],
                control: job.control.unpack(),
                second_control: job.second_control.as_ref().map(PackedControl::unpack),
                adjudication: job.adjudication,
                seed: Seed(job.seed),
                start,
                opening,
                opening_plies: job.opening_plies,
                wants_scores: job.wants_scores,
                wants_lines: job.wants_lines,
                wants_notes: job.wants_notes,
                board: job
                    .board
                    .as_deref()
                    .map(BoardTools::named)
                    .transpose()?
                    .map(|tools| tools.board),
                memory_words: job.memory_words,
            })
        };
        self.jobs.iter().map(job).collect()
    }
}

impl Player {
    fn unpack(&self, assets: &[Asset]) -> Result<PlayerSpec> {
        let (genome, network, change, twin_on, level) = match self {
            Self::Bred { genome, network, change, twin_on, level } => {
                (*genome, *network, change, twin_on, *level)
            }
            Self::Greedy => return Ok(PlayerSpec::GREEDY),
            Self::Random => return Ok(PlayerSpec::BuiltIn(BuiltIn::Random)),
            Self::Baseline => return Ok(PlayerSpec::BuiltIn(BuiltIn::Baseline)),
            Self::Turing => return Ok(PlayerSpec::BuiltIn(BuiltIn::Turing)),
            Self::MonteCarlo => return Ok(PlayerSpec::BuiltIn(BuiltIn::MonteCarlo)),
        };
        let Some(Asset::Genome(base_genome)) = assets.get(genome) else { return Err(malformed()) };
        let network = network.map(|index| match assets.get(index) {
            Some(Asset::Network(_, weights)) if base_genome.species().accepts_network(weights) => {
                Ok(weights.clone())
            }
            _ => Err(malformed()),
        });
        let base_genome = base_genome.clone().with_network(network.transpose()?);
        // A player's ID does not affect its games.
        let base = GenomeId(0);
        let member = match *change {
            None => base_genome,
            Some(Change::Variant { seed, mirrored }) => {
                base_genome.varied(base, Recipe::Variant { base, seed: Seed(seed), mirrored })
            }
            Some(Change::Perturbed { seed, steps }) => {
                base_genome.varied(base, Recipe::Perturbed { base, seed: Seed(seed), steps })
            }
        };
        Ok(match (twin_on, level) {
            (Some(board), _) => PlayerSpec::Twin(member, BoardTools::named(board)?.board),
            (_, Some(level)) => {
                PlayerSpec::AtLevel(member, Level::new(level).ok_or_else(malformed)?)
            }
            _ => PlayerSpec::Genome(member),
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
            move_clock: move_clock
                .map(|clock| (clock.remaining, clock.increment, clock.moves_to_go)),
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
