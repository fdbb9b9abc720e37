//! What a report costs, for a real run and for one of a million games.
//!
//! A million games take over an hour to breed. So the large store is a stand-in: the real run's steps
//! and games, repeated, and its breeding time is scaled from the real run's. Linux only.

use std::path::Path;
use std::process::{ExitCode, Stdio};

use broodmate_benches::{conclude, peak_megabytes, processor_seconds, program};
use rusqlite::Connection;
use tempfile::TempDir;

const REAL_GAMES: u64 = 9600;
const MILLION: u64 = 1_000_000;
/// Breeding shares its processor time between so many cores, and a report has one.
const CORES: f64 = 2.0;

fn repeat(run: &Path) -> u64 {
    let store = Connection::open(run.join("run.sqlite")).unwrap();
    let steps: u64 = store.query_row("SELECT count(*) FROM steps", [], |row| row.get(0)).unwrap();
    for copy in 1..MILLION.div_ceil(REAL_GAMES) {
        let (step, game) = (copy * steps, copy * REAL_GAMES);
        let script = format!(
            "CREATE TEMP TABLE s AS SELECT * FROM steps WHERE step < {steps};
             CREATE TEMP TABLE g AS SELECT * FROM games WHERE game < {REAL_GAMES};
             UPDATE s SET step = step + {step}, first_game = first_game + {game}, checksum = NULL;
             UPDATE g SET game = game + {game}, checksum = NULL;
             INSERT INTO steps SELECT * FROM s; INSERT INTO games SELECT * FROM g;
             DROP TABLE s; DROP TABLE g;"
        );
        store.execute_batch(&script).unwrap();
    }
    store.query_row("SELECT count(*) FROM games", [], |row| row.get(0)).unwrap()
}

/// The seconds, the megabytes of memory, and the megabytes of the page.
fn report(run: &Path) -> [f64; 3] {
    let (page, before) = (run.join("report.html"), processor_seconds());
    let peak = peak_megabytes(program().arg("report").arg(run).arg("--out").arg(&page));
    [processor_seconds() - before, peak, page.metadata().unwrap().len() as f64 / 1e6]
}

fn main() -> ExitCode {
    broodmate_benches::main(|| {
        // In a pool, every value has a spread to draw, and most genomes must be rebuilt.
        for scheme in ["lamarck", "pool"] {
            let (folder, before) = (TempDir::new().unwrap(), processor_seconds());
            let mut evolve = program();
            evolve.args([
                "evolve",
                "--scheme",
                scheme,
                "--games",
                &REAL_GAMES.to_string(),
                "--out",
            ]);
            assert!(
                evolve.arg(folder.path()).stderr(Stdio::null()).output().unwrap().status.success()
            );
            let breeding = (processor_seconds() - before) / CORES;
            let [seconds, peak, size] = report(folder.path());
            println!(
                "{scheme}: {REAL_GAMES} games, bred in {breeding:.0} s: {seconds:.2} s, {peak:.0} MB of memory, a page of {size:.2} MB"
            );

            let games = repeat(folder.path());
            let ([seconds, peak, size], breeding) =
                (report(folder.path()), breeding * games as f64 / REAL_GAMES as f64);
            let figure = format!(
                "  repeated to {games} games: {seconds:.2} s, 1/{:.0} of {breeding:.0} s",
                breeding / seconds
            );
            conclude(&figure, "under 1/100", seconds < breeding / 100.0);
            conclude(&format!("  {peak:.0} MB of memory"), "under 300", peak < 300.0);
            conclude(&format!("  a page of {size:.2} MB"), "under 5", size < 5.0);
        }
    })
}
