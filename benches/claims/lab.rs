//! Breeds an experiment's runs, and runs the program in the working folder of one seed.

use std::fs;
use std::path::PathBuf;

use broodmate::experiment::Experiment;
use broodmate::{Catalogue, Effort};
use broodmate_benches::{Contest, output, program, root};
use rusqlite::Connection;

pub struct Lab {
    pub seed: u64,
    pub folder: PathBuf,
    /// The folder of the experiment.
    experiment: PathBuf,
}

impl Lab {
    /// A lab for each of `seeds`, under `target/claims`.
    pub fn for_seeds(name: &str, seeds: impl IntoIterator<Item = u64>) -> Vec<Self> {
        let experiment = root().join("target/claims").join(name);
        let lab = |seed| {
            let folder = experiment.join(format!("seed-{seed}"));
            fs::create_dir_all(&folder).unwrap();
            Self { seed, folder, experiment: experiment.clone() }
        };
        seeds.into_iter().map(lab).collect()
    }

    /// Runs the experiment `docs/examples/NAME.txt`. Returns a lab for each of its seeds, and a
    /// sentence on its size.
    pub fn for_experiment(name: &str) -> (Vec<Self>, String) {
        let experiment =
            Experiment::read(&root().join(format!("docs/examples/{name}.txt"))).unwrap();
        let labs = Self::for_seeds(name, experiment.seeds.iter().copied());
        let findings =
            experiment.run(&labs[0].experiment, &Effort::default(), &Catalogue::default(), |_| {});
        let rows = findings.unwrap().expect("nothing stops it").rows;
        let last = rows.iter().filter(|row| row.checkpoint == experiment.checkpoints);
        let (seconds, seeds): (f64, _) = (last.map(|row| row.cpu_seconds).sum(), labs.len());
        let minutes = seconds / 60.0 / seeds as f64;
        let size = format!(
            "[The experiment](examples/{name}.txt) has {seeds} seeds, and each takes {minutes:.1} CPU minutes to breed."
        );
        (labs, size)
    }

    /// The folder of this seed's run of a variant.
    pub fn bred(&self, variant: &str) -> String {
        let folder = Experiment::run_folder("..".as_ref(), variant, self.seed);
        folder.display().to_string()
    }

    /// The output of a command whose arguments hold no spaces.
    pub fn run(&self, arguments: &str) -> String {
        output(program().current_dir(&self.folder).args(arguments.split(' ')))
    }

    /// Writes what `export` gives to a file, and returns it.
    pub fn export(&self, variant: &str, what: &str, file: &str) -> Text {
        let text = self.run(&format!("export {} {what}", self.bred(variant)));
        fs::write(self.folder.join(file), &text).unwrap();
        Text(text)
    }

    /// The first player's percentage of the points.
    pub fn score(&self, players: [&str; 2], flags: &str) -> f64 {
        100.0
            * Contest::play(&self.folder, players, &format!("{flags} --seed {}", self.seed)).score()
    }

    pub fn store(&self, variant: &str) -> Connection {
        Connection::open(self.folder.join(self.bred(variant)).join("run.sqlite")).unwrap()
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
