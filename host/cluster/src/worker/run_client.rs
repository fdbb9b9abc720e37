//! A worker's client of one run: it pulls batches, and fetches the assets that they need.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::time::{Duration, Instant};

use broodmate_base::Result;
use broodmate_model::{AnyGame, SpeciesCatalogue};

use super::asset_cache::{AssetCache, Download};
use crate::connection::Connection;
use crate::messages::{self, Asset, Batch, Hash, Id, Piece, Topic, Wanted};
use crate::queue::{Ack, Queue};

/// How long a pull waits at the server.
const PULL_TIME: Duration = Duration::from_secs(1);
/// The delay after a pull that failed.
const PULL_RETRY_DELAY: Duration = Duration::from_millis(100);
/// Assets are asked for again when no piece has come for this long.
const FETCH_TIMEOUT: Duration = Duration::from_secs(1);

/// A batch that JetStream has handed to this worker.
pub(crate) struct Delivery {
    pub receipt: String,
    pub batch: Batch,
    /// The batch's assets in order, with `None` for those that have yet to arrive.
    assets: Vec<(Hash, Option<Asset>)>,
}

impl Delivery {
    pub fn assets(&self) -> Vec<Asset> {
        self.assets.iter().filter_map(|(_, asset)| asset.clone()).collect()
    }

    fn is_ready(&self) -> bool {
        self.assets.iter().all(|(_, asset)| asset.is_some())
    }
}

pub(crate) struct RunClient {
    run: Id,
    worker: Id,
    pub game: AnyGame,
    ack_wait: Duration,
    kept_alive: Instant,
    /// The number of hellos since the coordinator's last answer.
    pub unanswered: u32,
    /// No job with a lower number is wanted.
    pub first_open: u64,
    /// The batches that the last pull has yet to bring.
    pulling: usize,
    /// The earliest time for the next pull.
    next_pull: Instant,
    batch_size: usize,
    deliveries: Vec<Delivery>,
    downloads: HashMap<Hash, Download>,
    last_piece: Instant,
}

impl RunClient {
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
            downloads: HashMap::new(),
            last_piece: now,
        }
    }

    /// Pulls about `games` games, unless a pull is under way.
    pub fn pull(&mut self, connection: &Connection, games: usize) {
        let games = games.saturating_sub(
            self.deliveries.iter().map(|delivery| delivery.batch.numbers.len()).sum(),
        );
        if games > 0 && Instant::now() >= self.next_pull && connection.is_connected() {
            self.pulling = games.div_ceil(self.batch_size);
            self.next_pull = Instant::now() + 2 * PULL_TIME;
            let inbox = format!("{}.{}", Topic::Pulls.of(self.worker), self.run);
            Queue(self.run).pull(connection, self.pulling, PULL_TIME, &inbox);
        }
    }

    /// Records the end of a pull, which either `expired` or failed.
    pub fn end_pull(&mut self, expired: bool) {
        self.next_pull = Instant::now() + if expired { Duration::ZERO } else { PULL_RETRY_DELAY };
    }

    /// Decodes a batch, and requests the assets that are not in the cache.
    pub fn receive_batch(
        &mut self,
        connection: &Connection,
        (receipt, bytes): (&str, &[u8]),
        cache: &mut AssetCache,
        catalogue: &SpeciesCatalogue,
    ) -> Result<()> {
        self.pulling = self.pulling.saturating_sub(1);
        if self.pulling == 0 {
            self.end_pull(true);
        }
        let batch: Batch = messages::decode(bytes)?;
        self.batch_size = batch.numbers.len().max(1);
        let (mut assets, mut missing) = (Vec::new(), Vec::new());
        for (species, hash) in batch.assets(self.game, catalogue)? {
            let asset = cache.get(hash);
            if let (None, Entry::Vacant(entry)) = (&asset, self.downloads.entry(hash)) {
                entry.insert(Download::of(species));
                missing.push(hash);
            }
            assets.push((hash, asset));
        }
        self.deliveries.push(Delivery { receipt: receipt.into(), batch, assets });
        self.request_assets(connection, &missing);
        Ok(())
    }

    fn request_assets(&mut self, connection: &Connection, hashes: &[Hash]) {
        if hashes.is_empty() {
            return;
        }
        let mut pack = |hashes: &[Hash]| {
            messages::encode(&Wanted { worker: self.worker, hashes: hashes.into() })
        };
        for message in messages::encode_to_fit(hashes, connection.max_payload(), &mut pack)
            .into_iter()
            .filter_map(|part| part.1)
        {
            connection.send(&Topic::Wanted.of(self.run), message);
        }
        self.last_piece = Instant::now();
    }

    pub fn retry_requests_if_due(&mut self, connection: &Connection) {
        if !self.downloads.is_empty() && self.last_piece.elapsed() > FETCH_TIMEOUT {
            self.request_assets(connection, &Vec::from_iter(self.downloads.keys().copied()));
        }
    }

    pub fn add_piece(
        &mut self,
        connection: &Connection,
        piece: Piece,
        cache: &mut AssetCache,
    ) -> Result<()> {
        match piece {
            Piece::Part { hash, offset, bytes, is_last } => {
                let Some(download) = self.downloads.get_mut(&hash) else { return Ok(()) };
                self.last_piece = Instant::now();
                let Some(asset) = download.add(hash, offset, &bytes, is_last)? else {
                    return Ok(());
                };
                self.downloads.remove(&hash);
                let entries = self.deliveries.iter_mut().flat_map(|delivery| &mut delivery.assets);
                entries
                    .filter(|entry| entry.0 == hash)
                    .for_each(|entry| entry.1 = Some(asset.clone()));
                cache.add(hash, asset);
            }
            Piece::Unwanted(hash) => {
                self.downloads.remove(&hash);
                let is_stale =
                    |delivery: &mut Delivery| delivery.assets.iter().any(|entry| entry.0 == hash);
                for stale in self.deliveries.extract_if(.., is_stale) {
                    Queue(self.run).ack(connection, &stale.receipt, Ack::Terminate);
                }
            }
        }
        Ok(())
    }

    /// Removes and returns the batches that have all their assets.
    pub fn take_ready(&mut self) -> Vec<Delivery> {
        self.deliveries.extract_if(.., |delivery| delivery.is_ready()).collect()
    }

    /// Whether to send [`Ack::InProgress`] now. If so, this restarts the interval.
    pub fn is_due_to_keep_alive(&mut self) -> bool {
        let is_due = self.kept_alive.elapsed() > self.ack_wait / 3;
        if is_due {
            self.kept_alive = Instant::now();
        }
        is_due
    }

    /// Acknowledges the batches that still wait for assets.
    pub fn ack_waiting(&self, connection: &Connection, ack: Ack) {
        for delivery in &self.deliveries {
            Queue(self.run).ack(connection, &delivery.receipt, ack);
        }
    }
}
