//! What travels, and under which subjects. `docs/cluster.md` has the whole conversation.
//!
//! Greetings are JSON, so that any version can tell any other that they differ. The rest is
//! postcard, after one byte of [`FORMAT`]. Nothing that is read here is trusted.

mod batch;
mod genome;
mod greeting;
mod report;
#[cfg(test)]
mod tests;

use std::fmt;

use broodmate_base::{Error, Result, fresh_seed};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use batch::Batch;
pub use genome::{Hash, Piece, Wanted};
pub use greeting::from_json;
pub use greeting::to_json;
pub use greeting::{Answer, Hello, News, Terms, WorkerName};
pub use report::{Played, Report};

/// Goes up with any change to a message.
const FORMAT: u8 = 2;

/// Where every coordinator hears a [`Hello`].
pub const HELLO: &str = "broodmate.hello";
/// Where every worker hears [`News`].
pub const NEWS: &str = "broodmate.news";

/// Tells one process on the cluster from all others. A resumed run gets a new one, so nothing that
/// was meant for the old can be taken for its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Id(u64);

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
pub enum Topic {
    /// A coordinator's queue of [`Batch`]es.
    Jobs,
    /// Where it hears [`Report`]s.
    Reports,
    /// Where it hears which genomes are [`Wanted`].
    Wanted,
    /// Where it shows other coordinators that it is alive.
    Ping,
    /// Where a worker hears [`Answer`]s.
    Answers,
    /// Where it hears the [`Piece`]s of genomes. The run's ID follows.
    Pieces,
    /// Where JetStream answers its pulls. The run's ID follows.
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
        Self::NAMES.iter().find(|(_, own)| *own == name).map(|&(topic, _)| (topic, id))
    }
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(message, vec![FORMAT]).expect("a vector takes any message")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let body = bytes.strip_prefix(&[FORMAT]).ok_or_else(malformed)?;
    match postcard::take_from_bytes(body) {
        Ok((message, [])) => Ok(message),
        _ => Err(malformed()),
    }
}

fn malformed() -> Error {
    Error::new("it is malformed")
}

/// Encodes `items` as one message, or as several if one would outgrow the `room`. An item that is
/// too large even alone is given `None`.
pub fn to_fit<'a, T>(
    items: &'a [T],
    room: usize,
    encode: &mut dyn FnMut(&'a [T]) -> Vec<u8>,
) -> Vec<(&'a [T], Option<Vec<u8>>)> {
    let message = encode(items);
    if message.len() <= room || items.len() <= 1 {
        return vec![(items, (message.len() <= room).then_some(message))];
    }
    let (first, second) = items.split_at(items.len() / 2);
    [first, second].into_iter().flat_map(|half| to_fit(half, room, encode)).collect()
}
