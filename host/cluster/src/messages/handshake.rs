//! How workers and coordinators find each other, and check that they play alike. These messages are
//! JSON: fields may be added, but never renamed or changed.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use broodmate_base::{Error, Result};
use broodmate_model::{AnySpecies, SpeciesCatalogue};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{FORMAT, Id, malformed};

const MAX_BYTES: usize = 1 << 16;
/// Raise it with any change to the search with large tables, which an edition does not cover.
const DESKTOP_SEARCH_REVISION: u32 = 3;

/// A worker's name, which is safe to show anywhere.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct WorkerName(String);

impl WorkerName {
    const MAX_CHARS: usize = 40;

    fn allows(letter: char) -> bool {
        letter.is_alphanumeric() || " -_.@".contains(letter)
    }

    /// The host name, without the characters that a name may not have.
    pub fn of_this_machine() -> Self {
        let host = gethostname::gethostname();
        let host = host.to_string_lossy().replace(|letter| !Self::allows(letter), "");
        let host: String = host.chars().take(Self::MAX_CHARS).collect();
        Self::try_from(host).unwrap_or_else(|_| Self("worker".into()))
    }
}

impl TryFrom<String> for WorkerName {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let fits = !text.trim().is_empty() && text.chars().count() <= Self::MAX_CHARS;
        (fits && text.chars().all(Self::allows)).then_some(Self(text)).ok_or_else(|| {
            Error::new("a worker cannot have this name")
                .help(format!("use 1 to {} letters, digits, spaces and -_.@", Self::MAX_CHARS))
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
pub(crate) struct Hello {
    pub worker: Id,
    pub name: WorkerName,
    /// 0 when the worker leaves.
    pub threads: u16,
    /// The most memory that it has for one game.
    pub game_bytes: u64,
    version: String,
    /// A fingerprint of how its build plays each species that it knows.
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

    /// Why the worker's games of these `species` might differ from the coordinator's, if they
    /// might.
    pub fn incompatibility(&self, species: &[AnySpecies]) -> Option<String> {
        let differs = |species: &&AnySpecies| {
            self.editions.get(species.blueprint().name) != Some(&species.edition().fingerprint())
        };
        if self.version != version() {
            Some(format!("its version is {}, and the coordinator's is {}", self.version, version()))
        } else {
            let mismatch = species.iter().find(differs)?;
            Some(format!("its version does not play {mismatch:?} as the coordinator's does"))
        }
    }
}

fn version() -> String {
    let version = env!("CARGO_PKG_VERSION");
    format!("{version} (wire format {FORMAT}, desktop search {DESKTOP_SEARCH_REVISION})")
}

/// A coordinator's answer to each hello.
#[derive(Serialize, Deserialize)]
pub(crate) struct HelloAnswer {
    pub run: Id,
    /// What the worker needs to serve the run, or else why it gets no jobs.
    pub terms: Result<RunInfo, String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct RunInfo {
    pub game: String,
    pub ack_wait: Duration,
}

/// What a coordinator tells every worker as it starts and ends, and when it has offered a game
/// twice.
#[derive(Serialize, Deserialize)]
pub(crate) struct News {
    pub run: Id,
    /// No job with a lower number is wanted. `None` means that the run is over.
    pub first_open: Option<u64>,
}

pub(crate) fn to_json(message: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(message).expect("a handshake's keys are strings")
}

pub(crate) fn from_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    if bytes.len() > MAX_BYTES {
        return Err(Error::new("it is oversized"));
    }
    serde_json::from_slice(bytes).map_err(|_| malformed())
}
