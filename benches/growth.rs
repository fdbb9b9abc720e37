//! Each reader, `export` and resuming, at a usual size and at ten times that. Processor time and
//! memory must grow no faster than the input. Both are read from `/proc`, so this needs Linux.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;

use broodmate::AnySpecies;
use broodmate::scheme::Recipe;
use broodmate_benches::{conclude, median, output, peak_megabytes, processor_seconds, program};
use broodmate_core::Seed;
use broodmate_core::genome::GenomeId;
use broodmate_core::species::classic::Classic;
use tempfile::TempDir;

const ROUNDS: usize = 3;
/// The usual sizes: genomes in a pool, games in a run and in a PGN file, and EPD lines.
const GENOMES: u64 = 10_000;
const BRED: u64 = 3_200;
const GAMES: u64 = 6_400;
const POSITIONS: usize = 100_000;

const COMMANDS: [(&str, &str); 9] = [
    ("a player from a pool file", "eval|pool.txt"),
    ("a new run from a pool file", "evolve|--set=gene pool file=pool.txt|--games=0"),
    ("rate", "rate|games.pgn"),
    ("book", "book|games.pgn|--out=book.bin"),
    ("openings from PGN", "match|random|random|--games=2|--openings=games.pgn"),
    ("openings from EPD", "match|random|random|--games=2|--openings=starts.epd"),
    ("export --pgn", "export|run|--pgn"),
    ("export --csv", "export|run|--csv"),
    ("resuming", "evolve|--games=0"),
];

/// As Genetic Chess writes it: a list of the living after every few births.
fn write_pool(path: &Path, genomes: u64) {
    const POPULATION: u64 = 16;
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

/// A folder of inputs at so many `times` the usual size.
fn inputs(times: u64) -> TempDir {
    let folder = TempDir::new().unwrap();
    let (path, run) = (folder.path(), |arguments: &[&str]| {
        output(program().current_dir(folder.path()).args(arguments))
    });
    write_pool(&path.join("original.txt"), times * GENOMES);
    // A shorter clock gives games as long, much sooner.
    run(&[
        "evolve",
        "--set=game time=0.0001",
        "--set=time per move=0.00001",
        "--set=position reuse=2",
        &format!("--games={}", times * BRED),
    ]);
    let games = run(&["export", "run", "--pgn"]).repeat((GAMES / BRED) as usize);
    fs::write(path.join("games.pgn"), games).unwrap();
    let line = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - id \"one\";\n";
    fs::write(path.join("starts.epd"), line.repeat(times as usize * POSITIONS)).unwrap();
    folder
}

/// The processor seconds and the megabytes that a command takes.
fn measure(folder: &Path, arguments: &str) -> [f64; 2] {
    let _ = fs::remove_dir_all(folder.join("pool.txt.run"));
    let _ = fs::remove_file(folder.join("book.bin"));
    fs::copy(folder.join("original.txt"), folder.join("pool.txt")).unwrap();
    let before = processor_seconds();
    let peak = peak_megabytes(program().current_dir(folder).args(arguments.split('|')));
    [processor_seconds() - before, peak]
}

fn main() -> ExitCode {
    broodmate_benches::main(|| {
        let folders = [1, 10].map(inputs);
        for (name, arguments) in COMMANDS {
            let round = |_| folders.each_ref().map(|folder| measure(folder.path(), arguments));
            let rounds: Vec<_> = (0..ROUNDS).map(round).collect();
            let middle = |size: usize| {
                [0, 1].map(|part| median(rounds.iter().map(|sizes| sizes[size][part]).collect()))
            };
            let [[short, small], [long, large]] = [0, 1].map(middle);
            let figure = format!(
                "{name}: {short:.2} s and {small:.0} MB, then {long:.2} s and {large:.0} MB"
            );
            // The clock ticks in hundredths, and the machine's speed drifts.
            let is_linear = long <= 13.0 * (short + 0.01) && large <= 10.0 * small;
            conclude(&figure, "linear, and under 300 MB", is_linear && large < 300.0);
        }
    })
}
