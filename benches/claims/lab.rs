//! Runs the program in the working folder of one seed.

use std::fs;
use std::path::{Path, PathBuf};

use broodmate_benches::{Contest, output, program};
use rusqlite::Connection;

pub const SEEDS: usize = 5;

pub struct Lab {
    pub seed: u64,
    pub folder: PathBuf,
}

impl Lab {
    pub fn for_each_seed(parent: &Path) -> [Self; SEEDS] {
        std::array::from_fn(|index| {
            let seed = index as u64 + 1;
            let folder = parent.join(format!("seed-{seed}"));
            fs::create_dir_all(&folder).unwrap();
            Self { seed, folder }
        })
    }

    /// The output of a command whose arguments hold no spaces.
    pub fn run(&self, arguments: &str) -> String {
        output(program().current_dir(&self.folder).args(arguments.split(' ')))
    }

    /// Breeds the run `name` by the lines of a config, until it has played so many games.
    pub fn breed(&self, name: &str, config: &str, games: u32) {
        fs::write(self.folder.join(format!("{name}.cfg")), config).unwrap();
        self.run(&format!("evolve {name}.cfg --out {name} --seed {} --games {games}", self.seed));
    }

    /// Writes what `export` gives to a file, and returns it.
    pub fn export(&self, what: &str, file: &str) -> Text {
        let text = self.run(&format!("export {what}"));
        fs::write(self.folder.join(file), &text).unwrap();
        Text(text)
    }

    /// The first player's percentage of the points.
    pub fn score(&self, players: [&str; 2], flags: &str) -> f64 {
        100.0
            * Contest::play(&self.folder, players, &format!("{flags} --seed {}", self.seed)).score()
    }

    pub fn store(&self, run: &str) -> Connection {
        Connection::open(self.folder.join(run).join("run.sqlite")).unwrap()
    }
}

/// The text of one or more genomes.
pub struct Text(String);

impl Text {
    /// The first value of `key` in the gene of this name.
    pub fn value(&self, gene: &str, key: &str) -> f64 {
        let (_, rest) =
            self.0.split_once(&format!("Name: {gene} Gene")).expect("the gene is there");
        let value = rest.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(": "));
        value.and_then(|value| value.parse().ok()).expect("the key has a number")
    }

    /// The values of `key` in every gene that has it.
    pub fn every(&self, key: &str) -> impl Iterator<Item = f64> {
        self.0
            .lines()
            .filter_map(move |line| line.strip_prefix(key)?.strip_prefix(": ")?.parse().ok())
    }
}
