//! What the benchmarks share. Each prints its figures beside its peers' and its target.

mod contest;
mod middlegame;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::str::FromStr;
use std::{env, fs};

pub use contest::Contest;
pub use middlegame::middlegame;

/// Set in the environment of a benchmark that is to act as the `broodmate` program.
const AS_PROGRAM: &str = "BROODMATE_BENCH_AS_PROGRAM";

/// If this is set too, the program writes its peak memory to standard error as it exits.
const PRINT_PEAK: &str = "BROODMATE_BENCH_TELLS_PEAK";

/// Runs `benchmark`, unless this process was started by [`program`].
pub fn main(benchmark: impl FnOnce()) -> ExitCode {
    if env::var_os(AS_PROGRAM).is_some() {
        let status = broodmate::cli::main(&broodmate::Catalogue::default());
        if env::var_os(PRINT_PEAK).is_some() {
            eprintln!("{}", own_peak_megabytes());
        }
        return status;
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

/// The path of the last release's program.
pub fn release() -> PathBuf {
    let path = env::var_os("BROODMATE_RELEASE");
    path.expect("BROODMATE_RELEASE names the last release's program").into()
}

/// The value of the argument `name=value`.
pub fn argument<T: FromStr>(name: &str) -> Option<T> {
    env::args().find_map(|word| word.strip_prefix(name)?.strip_prefix('=')?.parse().ok())
}

/// Whether to run the `part`, one of `parts`: if an argument names it, or none names any.
pub fn is_chosen(part: &str, parts: &[&str]) -> bool {
    let is_named = |name: &&str| env::args().any(|word| word == *name);
    is_named(&part) || !parts.iter().any(is_named)
}

/// Runs a command to its end, and returns its standard output.
pub fn output(command: &mut Command) -> String {
    let output = command.stderr(Stdio::inherit()).output().expect("the program starts");
    assert!(output.status.success(), "{command:?} failed");
    String::from_utf8_lossy(&output.stdout).into()
}

/// Runs a command from [`program`] to its end, and returns the most memory that it held.
pub fn peak_megabytes(command: &mut Command) -> f64 {
    let output =
        command.env(PRINT_PEAK, "1").stdout(Stdio::null()).output().expect("the program starts");
    let notes = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?} failed: {notes}");
    notes.lines().last().and_then(|line| line.parse().ok()).expect("the program tells its peak")
}

/// The most memory that this process has held. Linux only.
pub fn own_peak_megabytes() -> f64 {
    let status = fs::read_to_string("/proc/self/status").expect("this is Linux");
    let peak =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"));
    peak.and_then(|peak| peak.parse::<f64>().ok()).expect("Linux gives the peak") * 1024.0 / 1e6
}

/// The processor time of this process and of the children it has waited for. Linux only.
pub fn processor_seconds() -> f64 {
    const TICKS_A_SECOND: f64 = 100.0;
    let stat = fs::read_to_string("/proc/self/stat").expect("this is Linux");
    let after_name = stat.rsplit(") ").next().unwrap_or_default();
    let times = after_name.split(' ').skip(11).take(4);
    times.map(|ticks| ticks.parse::<f64>().expect("Linux gives four times")).sum::<f64>()
        / TICKS_A_SECOND
}

/// The path of an outside engine, on the `PATH` or where Debian puts games.
pub fn engine(name: &str) -> PathBuf {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).chain([Path::new("/usr/games").into()]);
    let found = folders.map(|folder| folder.join(name)).find(|path| path.is_file());
    found.unwrap_or_else(|| panic!("{name} is not installed; on Debian: apt-get install {name}"))
}

/// The top folder of this checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this crate is in a workspace")
}

/// The file of the champion of a `game`, or of a board, in this checkout.
pub fn champion(game: &str) -> String {
    format!("{}/host/champions/{game}.txt", root().display())
}

/// The text of that champion without any network.
pub fn linear_genes(game: &str) -> String {
    let text = fs::read_to_string(champion(game)).expect("the game has a champion");
    match text.split_once("Name: Network Gene") {
        Some((linear, _)) => format!("{linear}END\n"),
        None => text,
    }
}

/// A file of the reference data.
pub fn data(file: &str) -> PathBuf {
    let folder = env::var_os("BROODMATE_DATA").expect("BROODMATE_DATA names the reference data");
    Path::new(&folder).join(file)
}

/// The median of some measurements.
pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Prints a figure beside its target.
pub fn conclude(figure: &str, target: &str, met: bool) {
    println!("{figure} (target: {target}): {}", if met { "met" } else { "MISSED" });
}

/// The low end, the estimate and the high end in the JSON of a result. An open end is infinite.
pub fn elo(result: &serde_json::Value) -> [f64; 3] {
    let low = result["elo_low"].as_f64().unwrap_or(f64::NEG_INFINITY);
    let high = result["elo_high"].as_f64().unwrap_or(f64::INFINITY);
    [low, result["elo"].as_f64().unwrap_or(low + high), high]
}
