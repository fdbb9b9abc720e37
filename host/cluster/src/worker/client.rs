//! One run that a worker serves: pulling its batches, and fetching the genomes that they need.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::time::{Duration, Instant};

use broodmate_base::Result;
use broodmate_model::{AnyGame, Individual, SpeciesCatalogue};

use super::genome_cache::{Arrival, GenomeCache};
use crate::connection::Connection;
use crate::queue::{Ack, Queue};
use crate::wire::{self, Batch, Hash, Id, Piece, Topic, Wanted};

/// How long a pull waits at the server.
const PULL_TIME: Duration = Duration::from_secs(1);
/// The rest after a pull that failed.
const PULL_REST: Duration = Duration::from_millis(100);
/// Genomes are asked for again when no piece has come for this long.
const FETCH_TIME: Duration = Duration::from_secs(1);

/// A batch that JetStream has handed to this worker.
pub struct Delivery {
    pub receipt: String,
    pub batch: Batch,
    /// In the batch's order; those that are still missing, too.
    genomes: Vec<(Hash, Option<Individual>)>,
}

impl Delivery {
    pub fn genomes(&self) -> Vec<Individual> {
        self.genomes.iter().filter_map(|(_, member)| member.clone()).collect()
    }

    fn is_ready(&self) -> bool {
        self.genomes.iter().all(|(_, member)| member.is_some())
    }
}

pub struct Client {
    run: Id,
    worker: Id,
    pub game: AnyGame,
    ack_wait: Duration,
    kept_alive: Instant,
    /// The hellos since its last answer.
    pub unanswered: u32,
    /// No job with a lower number is wanted.
    pub first_open: u64,
    /// The batches that the last pull has yet to bring.
    pulling: usize,
    /// The next pull waits for those until this time.
    next_pull: Instant,
    batch_size: usize,
    deliveries: Vec<Delivery>,
    arrivals: HashMap<Hash, Arrival>,
    last_piece: Instant,
}

impl Client {
    pub fn new(run: Id, worker: Id, game: AnyGame, ack_wait: Duration) -> Self {
        let now = Instant::now();
        Self {
            run,
            worker,
            game,
            ack_wait,
            kept_alive: now,
            unanswered: 0,
            first_open: 0,
            pulling: 0,
            next_pull: now,
            batch_size: usize::MAX,
            deliveries: Vec::new(),
            arrivals: HashMap::new(),
            last_piece: now,
        }
    }

    /// Pulls about so many `games`, unless some are on their way.
    pub fn pull(&mut self, link: &Connection, games: usize) {
        let games =
            games.saturating_sub(self.deliveries.iter().map(|own| own.batch.numbers.len()).sum());
        if games > 0 && Instant::now() >= self.next_pull && link.is_up() {
            self.pulling = games.div_ceil(self.batch_size);
            self.next_pull = Instant::now() + 2 * PULL_TIME;
            let inbox = format!("{}.{}", Topic::Pulls.of(self.worker), self.run);
            Queue(self.run).pull(link, self.pulling, PULL_TIME, &inbox);
        }
    }

    /// Hears that the pull is over: it `expired`, or else it failed.
    pub fn end_pull(&mut self, expired: bool) {
        self.next_pull = Instant::now() + if expired { Duration::ZERO } else { PULL_REST };
    }

    /// Takes a message of the queue, and asks for the genomes that it lacks.
    pub fn take(
        &mut self,
        link: &Connection,
        (receipt, bytes): (&str, &[u8]),
        library: &mut GenomeCache,
        catalogue: &SpeciesCatalogue,
    ) -> Result<()> {
        self.pulling = self.pulling.saturating_sub(1);
        if self.pulling == 0 {
            self.end_pull(true);
        }
        let batch: Batch = wire::decode(bytes)?;
        self.batch_size = batch.numbers.len().max(1);
        let (mut genomes, mut lacking) = (Vec::new(), Vec::new());
        for (species, hash) in batch.genomes(self.game, catalogue)? {
            let member = library.get(hash);
            if let (None, Entry::Vacant(entry)) = (&member, self.arrivals.entry(hash)) {
                entry.insert(Arrival::of(species));
                lacking.push(hash);
            }
            genomes.push((hash, member));
        }
        self.deliveries.push(Delivery { receipt: receipt.into(), batch, genomes });
        self.ask_for(link, &lacking);
        Ok(())
    }

    fn ask_for(&mut self, link: &Connection, hashes: &[Hash]) {
        if hashes.is_empty() {
            return;
        }
        let mut pack =
            |hashes: &[Hash]| wire::encode(&Wanted { worker: self.worker, hashes: hashes.into() });
        for message in
            wire::to_fit(hashes, link.room(), &mut pack).into_iter().filter_map(|part| part.1)
        {
            link.send(&Topic::Wanted.of(self.run), message);
        }
        self.last_piece = Instant::now();
    }

    pub fn ask_again_if_due(&mut self, link: &Connection) {
        if !self.arrivals.is_empty() && self.last_piece.elapsed() > FETCH_TIME {
            self.ask_for(link, &Vec::from_iter(self.arrivals.keys().copied()));
        }
    }

    pub fn add_piece(
        &mut self,
        link: &Connection,
        piece: Piece,
        library: &mut GenomeCache,
    ) -> Result<()> {
        match piece {
            Piece::Part { hash, offset, bytes, is_last } => {
                let Some(arrival) = self.arrivals.get_mut(&hash) else { return Ok(()) };
                self.last_piece = Instant::now();
                let Some(member) = arrival.add(hash, offset, &bytes, is_last)? else {
                    return Ok(());
                };
                self.arrivals.remove(&hash);
                let places = self.deliveries.iter_mut().flat_map(|delivery| &mut delivery.genomes);
                places
                    .filter(|place| place.0 == hash)
                    .for_each(|place| place.1 = Some(member.clone()));
                library.add(hash, member);
            }
            Piece::Unwanted(hash) => {
                self.arrivals.remove(&hash);
                let is_stale = |own: &mut Delivery| own.genomes.iter().any(|place| place.0 == hash);
                for stale in self.deliveries.extract_if(.., is_stale) {
                    Queue(self.run).ack(link, &stale.receipt, Ack::SetAside);
                }
            }
        }
        Ok(())
    }

    /// Gives up the batches that have all their genomes.
    pub fn ready(&mut self) -> Vec<Delivery> {
        self.deliveries.extract_if(.., |delivery| delivery.is_ready()).collect()
    }

    /// Whether JetStream should now hear that its batches are still being played.
    pub fn is_due_to_keep_alive(&mut self) -> bool {
        let is_due = self.kept_alive.elapsed() > self.ack_wait / 3;
        if is_due {
            self.kept_alive = Instant::now();
        }
        is_due
    }

    /// Answers for the batches that still wait for genomes.
    pub fn ack_waiting(&self, link: &Connection, ack: Ack) {
        for delivery in &self.deliveries {
            Queue(self.run).ack(link, &delivery.receipt, ack);
        }
    }
}
