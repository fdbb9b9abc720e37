//! The Polyglot file layout: 16-byte entries, sorted by key.

use std::io::Read;
use std::path::Path;

use broodmate_base::input::Input;
use broodmate_base::{Digest, Error, Result};

const ENTRY_BYTES: usize = 16;

/// One move in one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub key: u64,
    pub mv: u16,
    pub weight: u16,
}

impl Entry {
    /// Big-endian. The last four bytes are Polyglot's `learn` field, which is unused here.
    pub fn to_bytes(self) -> [u8; ENTRY_BYTES] {
        let Self { key, mv, weight } = self;
        (u128::from(key) << 64 | u128::from(mv) << 48 | u128::from(weight) << 32).to_be_bytes()
    }

    fn from_bytes(bytes: &[u8; ENTRY_BYTES]) -> Self {
        let bits = u128::from_be_bytes(*bytes);
        Self { key: (bits >> 64) as u64, mv: (bits >> 48) as u16, weight: (bits >> 32) as u16 }
    }
}

const MAX_BYTES: u64 = 1 << 30;

/// The content of a validated book.
pub(crate) struct Entries(Vec<u8>);

impl Entries {
    pub fn read(path: &Path) -> Result<Self> {
        let (mut entries, unreadable) = (Self(Vec::new()), |error| Error::file(path, error));
        let file = Input::open(path).map_err(unreadable)?.bytes;
        let is_too_large = path.metadata().is_ok_and(|file| file.len() > MAX_BYTES)
            || file.take(MAX_BYTES + 1).read_to_end(&mut entries.0).map_err(unreadable)? as u64
                > MAX_BYTES;
        let cause = if is_too_large {
            "it is larger than 1 GiB"
        } else if entries.0.is_empty() {
            "it is empty"
        } else if !entries.0.len().is_multiple_of(ENTRY_BYTES) {
            "its size is not a multiple of 16 bytes"
        } else if !entries.all().is_sorted_by_key(|bytes| Entry::from_bytes(bytes).key) {
            "its keys are out of order"
        } else {
            return Ok(entries);
        };
        let error = Error::new(format!("this is not a Polyglot book: {cause}"));
        Err(error.at(path.display()).help("`broodmate book GAMES.pgn` makes one"))
    }

    pub fn with_key(&self, key: u64) -> impl Iterator<Item = Entry> {
        let first = self.all().partition_point(|bytes| Entry::from_bytes(bytes).key < key);
        self.all()[first..].iter().map(Entry::from_bytes).take_while(move |entry| entry.key == key)
    }

    pub fn digest(&self) -> Digest {
        Digest::default().with(&self.0)
    }

    fn all(&self) -> &[[u8; ENTRY_BYTES]] {
        self.0.as_chunks().0
    }
}
