//! How workers and coordinators find each other. Fields may be added to these, but never changed.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use broodmate_base::{Error, Result};
use broodmate_model::{AnySpecies, SpeciesCatalogue};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{FORMAT, Id, malformed};

const MOST_BYTES: usize = 1 << 16;

/// A worker's name, which is safe to show anywhere.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct WorkerName(String);

impl WorkerName {
    const LONGEST: usize = 40;

    fn allows(letter: char) -> bool {
        letter.is_alphanumeric() || " -_.@".contains(letter)
    }

    pub fn of_this_machine() -> Self {
        let host = gethostname::gethostname();
        let host = host.to_string_lossy().replace(|letter| !Self::allows(letter), "");
        let host: String = host.chars().take(Self::LONGEST).collect();
        Self::try_from(host).unwrap_or_else(|_| Self("worker".into()))
    }
}

impl TryFrom<String> for WorkerName {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let fits = !text.trim().is_empty() && text.chars().count() <= Self::LONGEST;
        (fits && text.chars().all(Self::allows)).then_some(Self(text)).ok_or_else(|| {
            Error::new("a worker cannot have this name")
                .help(format!("use 1 to {} letters, digits, spaces and -_.@", Self::LONGEST))
        })
    }
}

impl fmt::Display for WorkerName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&self.0)
    }
}

/// What a worker tells every coordinator, once a second.
#[derive(Serialize, Deserialize)]
pub struct Hello {
    pub worker: Id,
    pub name: WorkerName,
    /// None, as it leaves.
    pub threads: u16,
    /// The most memory that it has for one game.
    pub game_bytes: u64,
    version: String,
    /// For each species it knows, how its build plays that species.
    editions: BTreeMap<String, u32>,
}

impl Hello {
    pub fn new(
        name: WorkerName,
        threads: u16,
        game_bytes: u64,
        catalogue: &SpeciesCatalogue,
    ) -> Self {
        let edition =
            |each: &AnySpecies| (each.blueprint().name.into(), each.edition().fingerprint());
        let editions = catalogue.all_species().iter().map(edition).collect();
        Self { worker: Id::fresh(), name, threads, game_bytes, version: version(), editions }
    }

    /// Why its games of these `species` might differ from ours.
    pub fn incompatibility(&self, species: &[AnySpecies]) -> Option<String> {
        let differs = |species: &&AnySpecies| {
            self.editions.get(species.blueprint().name) != Some(&species.edition().fingerprint())
        };
        if self.version != version() {
            Some(format!("its version is {}, and the coordinator's is {}", self.version, version()))
        } else {
            let odd = species.iter().find(differs)?;
            Some(format!("its version does not play {odd:?} as the coordinator's does"))
        }
    }
}

fn version() -> String {
    format!("{} (wire format {FORMAT})", env!("CARGO_PKG_VERSION"))
}

/// A coordinator's answer to each hello.
#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub run: Id,
    /// Or else why the worker gets no jobs.
    pub terms: Result<Terms, String>,
}

#[derive(Serialize, Deserialize)]
pub struct Terms {
    pub game: String,
    pub ack_wait: Duration,
}

/// What a coordinator tells every worker as it starts and ends, and when it has offered a game
/// twice.
#[derive(Serialize, Deserialize)]
pub struct News {
    pub run: Id,
    /// No job with a lower number is wanted any more. None is, once the run is over.
    pub first_open: Option<u64>,
}

pub fn to_json(greeting: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(greeting).expect("a greeting's keys are strings")
}

pub fn from_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    if bytes.len() > MOST_BYTES {
        return Err(Error::new("it is oversized"));
    }
    serde_json::from_slice(bytes).map_err(|_| malformed())
}
