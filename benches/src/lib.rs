//! What the benchmarks share. Each prints its figures beside its peers' and its target.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

/// Set in the environment of a benchmark that is to act as the `broodmate` program.
const AS_PROGRAM: &str = "BROODMATE_BENCH_AS_PROGRAM";

/// Runs `benchmark`, unless this process was started by [`program`].
pub fn main(benchmark: impl FnOnce()) -> ExitCode {
    if env::var_os(AS_PROGRAM).is_some() {
        return broodmate::cli::main(&broodmate::Catalogue::default());
    }
    benchmark();
    ExitCode::SUCCESS
}

/// The `broodmate` program, built from the same source and with the same profile as the benchmark.
pub fn program() -> Command {
    let mut command = Command::new(env::current_exe().expect("a process knows its own path"));
    command.env(AS_PROGRAM, "1");
    command
}

/// Runs a command to its end, and returns its standard output.
pub fn output(command: &mut Command) -> String {
    let output = command.stderr(Stdio::inherit()).output().expect("the program starts");
    assert!(output.status.success(), "{command:?} failed");
    String::from_utf8_lossy(&output.stdout).into()
}

/// The path of an outside engine, on the `PATH` or where Debian puts games.
pub fn engine(name: &str) -> PathBuf {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).chain([Path::new("/usr/games").into()]);
    let found = folders.map(|folder| folder.join(name)).find(|path| path.is_file());
    found.unwrap_or_else(|| panic!("{name} is not installed; on Debian: apt-get install {name}"))
}

/// The middle of some measurements.
pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Prints a figure beside its target.
pub fn conclude(figure: &str, target: &str, met: bool) {
    println!("{figure} (target: {target}): {}", if met { "met" } else { "MISSED" });
}
