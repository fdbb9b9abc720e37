//! The searches that a stopped analysis has finished, so that the same command resumes it.
//!
//! A journal is a file in the user's cache folder, with one search a line in JSON. It is written only
//! once an analysis has run for some seconds, and is removed when that ends.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use broodmate_base::{Digest, Error};
use broodmate_core::game::Move;
use broodmate_core::search::Score;
use etcetera::BaseStrategy;

use super::Finding;

const WRITE_INTERVAL: Duration = Duration::from_secs(2);

/// A search's key, its line of moves, its score, its depth and its nodes.
type Entry = (String, Vec<u16>, Option<i16>, u8, u64);

pub(super) struct Journal {
    /// `None` if it cannot be written.
    path: Option<PathBuf>,
    earlier: HashMap<String, Finding>,
    unwritten: String,
    last_write: Instant,
}

impl Journal {
    /// The journal of the analysis with this digest.
    pub fn open(analysis: Digest) -> Self {
        let cache = etcetera::choose_base_strategy().ok().map(|folders| folders.cache_dir());
        let path =
            cache.map(|cache| cache.join("broodmate").join(format!("analysis-{analysis}.jsonl")));
        let text = path.as_ref().and_then(|path| fs::read_to_string(path).ok()).unwrap_or_default();
        // A kill may have cut a line short.
        let entries = text.lines().filter_map(|line| serde_json::from_str::<Entry>(line).ok());
        let earlier = entries.map(|(key, line, score, depth, nodes)| {
            let line = line.into_iter().map(Move::from_bits).collect();
            (key, Finding { line, score: score.map(Score::from_bits), depth, nodes })
        });
        Self {
            path,
            earlier: earlier.collect(),
            unwritten: String::new(),
            last_write: Instant::now(),
        }
    }

    pub fn get(&self, key: Digest) -> Option<&Finding> {
        self.earlier.get(&key.to_string())
    }

    pub fn add(&mut self, key: Digest, Finding { line, score, depth, nodes }: &Finding) {
        let line = line.iter().map(|mv| mv.bits()).collect();
        let entry: Entry = (key.to_string(), line, score.map(Score::to_bits), *depth, *nodes);
        self.unwritten += &format!("\n{}", serde_json::json!(entry));
        if self.last_write.elapsed() >= WRITE_INTERVAL {
            self.write();
        }
    }

    pub fn write(&mut self) {
        let text = std::mem::take(&mut self.unwritten);
        let Some(path) = &self.path else { return };
        let append = || -> io::Result<()> {
            path.parent().into_iter().try_for_each(fs::create_dir_all)?;
            File::options().append(true).create(true).open(path)?.write_all(text.as_bytes())
        };
        if let Err(error) = append() {
            Error::file(path, error).because("this analysis cannot be resumed").warn();
            self.path = None;
        }
        self.last_write = Instant::now();
    }

    pub fn remove(&mut self) {
        self.path.take().into_iter().for_each(|path| _ = fs::remove_file(path));
    }
}
