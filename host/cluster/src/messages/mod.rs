//! The messages and their NATS subjects. `docs/cluster.md` lists them.
//!
//! Handshake messages are JSON, so that any two versions can tell each other that they differ. The
//! rest are one byte of [`FORMAT`] and then postcard. Everything read here is untrusted.

mod asset;
mod batch;
mod handshake;
mod report;
#[cfg(test)]
mod tests;

use std::fmt;

use broodmate_base::{Error, Result, fresh_seed};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(crate) use asset::{Asset, Hash, Piece, Wanted};
pub(crate) use batch::Batch;
pub use handshake::WorkerName;
pub(crate) use handshake::{Hello, HelloAnswer, News, RunInfo, from_json, to_json};
pub(crate) use report::{GameReport, Report};

/// The version of the wire format. Increase it with any change to a message.
const FORMAT: u8 = 5;

/// The subject on which coordinators receive each [`Hello`].
pub(crate) const HELLO: &str = "broodmate.hello";
/// The subject on which workers receive [`News`].
pub(crate) const NEWS: &str = "broodmate.news";

/// The random ID of one coordinator or worker. A resumed run gets a new one, so it never receives
/// messages that were meant for the old.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Id(u64);

impl Id {
    pub fn fresh() -> Self {
        Self(fresh_seed().0)
    }

    pub fn read(text: &str) -> Option<Self> {
        u64::from_str_radix(text, 16).ok().map(Self)
    }
}

impl fmt::Display for Id {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:016x}", self.0)
    }
}

/// The subjects of one coordinator or one worker.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Topic {
    /// A coordinator's queue of [`Batch`]es.
    Jobs,
    /// [`Report`]s to a coordinator.
    Reports,
    /// Requests to a coordinator for [`Wanted`] assets.
    Wanted,
    /// Pings by which other coordinators check that a coordinator is alive.
    Ping,
    /// [`HelloAnswer`]s to a worker.
    Answers,
    /// [`Piece`]s of assets to a worker. The run's ID follows.
    Pieces,
    /// JetStream's replies to a worker's pulls. The run's ID follows.
    Pulls,
}

impl Topic {
    pub const EVERY_QUEUE: &str = "broodmate.jobs.*";
    const NAMES: [(Self, &str); 7] = [
        (Self::Jobs, "jobs"),
        (Self::Reports, "reports"),
        (Self::Wanted, "wanted"),
        (Self::Ping, "ping"),
        (Self::Answers, "answers"),
        (Self::Pieces, "pieces"),
        (Self::Pulls, "pulls"),
    ];

    pub fn of(self, owner: Id) -> String {
        format!("broodmate.{}.{owner}", Self::NAMES[self as usize].1)
    }

    /// The topic of a subject, and the ID that ends it.
    pub fn read(subject: &str) -> Option<(Self, Id)> {
        let mut words = subject.strip_prefix("broodmate.")?.split('.');
        let (name, id) = (words.next()?, Id::read(words.next_back()?)?);
        Self::NAMES.iter().find(|(_, known)| *known == name).map(|&(topic, _)| (topic, id))
    }
}

pub(crate) fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(message, vec![FORMAT]).expect("a vector takes any message")
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let body = bytes.strip_prefix(&[FORMAT]).ok_or_else(malformed)?;
    match postcard::take_from_bytes(body) {
        Ok((message, [])) => Ok(message),
        _ => Err(malformed()),
    }
}

fn malformed() -> Error {
    Error::new("it is malformed")
}

/// Encodes `items` as one message, halving it until each part fits `max_payload`. An item that is
/// too large by itself gets `None`.
pub(crate) fn encode_to_fit<'a, T>(
    items: &'a [T],
    max_payload: usize,
    encode: &mut dyn FnMut(&'a [T]) -> Vec<u8>,
) -> Vec<(&'a [T], Option<Vec<u8>>)> {
    let message = encode(items);
    if message.len() <= max_payload || items.len() <= 1 {
        return vec![(items, (message.len() <= max_payload).then_some(message))];
    }
    let (first, second) = items.split_at(items.len() / 2);
    [first, second].into_iter().flat_map(|half| encode_to_fit(half, max_payload, encode)).collect()
}
