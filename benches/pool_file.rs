//! Opening a pool file of Genetic Chess: the time at two sizes, and the memory at the larger.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use broodmate::{AnySpecies, scheme::Recipe};
use broodmate_benches::{conclude, median, peak_megabytes, program};
use broodmate_core::Seed;
use broodmate_core::classic::Classic;
use broodmate_core::genome::GenomeId;
use tempfile::TempDir;

const SIZES: [u64; 2] = [10_000, 100_000];
const ROUNDS: usize = 3;
const POPULATION: u64 = 16;

/// As the original writes it: a list of the living after every few births.
fn write_pool(path: &Path, genomes: u64) {
    let species = AnySpecies::of::<Classic>();
    let kinds = [1, 2, 3].map(|seed| Recipe::Scrambled(Seed(seed)).make(species, &[]));
    let mut file = BufWriter::new(File::create(path).unwrap());
    for id in 0..genomes {
        write!(file, "{}", kinds[id as usize % 3].text(GenomeId(id))).unwrap();
        if id >= POPULATION && id % 8 == 7 {
            let living = (id + 1 - POPULATION..=id).map(|id| format!(" {id}"));
            writeln!(file, "\nStill Alive: 0 :{}\n", living.collect::<String>()).unwrap();
        }
    }
    file.flush().unwrap();
}

/// The seconds and the megabytes that a command takes, with `pool.txt` in `folder`.
fn open(folder: &Path, arguments: &[&str]) -> [f64; 2] {
    let _ = std::fs::remove_dir_all(folder.join("pool.txt.run"));
    let started = Instant::now();
    let peak = peak_megabytes(program().current_dir(folder).args(arguments));
    [started.elapsed().as_secs_f64(), peak]
}

fn main() -> ExitCode {
    broodmate_benches::main(|| {
        let folders = SIZES.map(|genomes| {
            let folder = TempDir::new().unwrap();
            write_pool(&folder.path().join("pool.txt"), genomes);
            folder
        });
        let resume =
            ["evolve", "--set=gene pool file=pool.txt", "--set=gene pool count=1", "--games=0"];
        for arguments in [&["eval", "pool.txt"][..], &resume] {
            let round = |_| folders.each_ref().map(|folder| open(folder.path(), arguments));
            let rounds: Vec<_> = (0..ROUNDS).map(round).collect();
            let middle = |of: fn(&[[f64; 2]; 2]) -> f64| median(rounds.iter().map(of).collect());
            let [seconds, peak] = [middle(|sizes| sizes[1][0]), middle(|sizes| sizes[1][1])];
            let ratio = middle(|[small, large]| large[0] / small[0]);
            println!("{}: {} genomes in {seconds:.2} s", arguments[0], SIZES[1]);
            conclude(&format!("  {ratio:.1} times as long as a tenth"), "about 10", ratio < 13.0);
            conclude(&format!("  {peak:.0} MB"), "under 300", peak < 300.0);
        }
    })
}
