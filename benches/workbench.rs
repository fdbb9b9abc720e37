//! The referee's share of the processor, and what `tune` recovers. Linux only.
//!
//! An argument, `referee` or `tune`, runs only that part.

use std::process::ExitCode;
use std::{env, fs};

use broodmate::Catalogue;
use broodmate::tournament::{Contest as Players, League, Match};
use broodmate_benches::{Contest, champion, conclude, engine, output, processor_seconds, program};
use cpu_time::ProcessTime;
use tempfile::TempDir;

/// Each value is at the far end of its range.
const DETUNED: &str = "Reverse Futility Margin, int, 150, 30, 150, 15, 0.02
Lazy Margin, int, 150, 0, 150, 20, 0.02
Reduction Base, int, 0, 0, 150, 20, 0.02
Moves Ahead, int, 60, 20, 60, 5, 0.02
Increment Percent, int, 30, 30, 90, 8, 0.02
Late Move Count, int, 40, 6, 40, 4, 0.02
";
const LIMITS: &str = "--work-clock --tc 0.005+0.0001 --hash 1";

/// Two of Debian's Stockfish at 1 ms a move.
fn referee() {
    let stockfish = format!("cmd='{}' st=0.001", engine("stockfish").display());
    let contest = Players::among(&[&stockfish, &stockfish], &Catalogue::default()).unwrap();
    let mut league = League::open(contest, None).unwrap();
    let (own, all) = (ProcessTime::now(), processor_seconds());
    Match { games: 100, sprt: None }.play(&mut league, |_, _| {}).unwrap();
    drop(league);
    let share = 100.0 * (1.0 - own.elapsed().as_secs_f64() / (processor_seconds() - all));
    conclude(&format!("the engines had {share:.1}% of the processor time"), "90%", share >= 90.0);
}

fn tune() {
    let (folder, player) = (TempDir::new().unwrap(), champion("microbit"));
    fs::write(folder.path().join("parameters.txt"), DETUNED).unwrap();
    let mut text = fs::read_to_string(&player).unwrap();
    for line in DETUNED.lines() {
        let [name, _, value, ..] = line.split(", ").collect::<Vec<_>>()[..] else { panic!() };
        let start = text.find(&format!("\n{name}: ")).unwrap() + 1;
        let end = start + text[start..].find('\n').unwrap();
        text.replace_range(start..end, &format!("{name}: {value}"));
    }
    fs::write(folder.path().join("detuned.txt"), text).unwrap();
    let arguments = format!("tune detuned.txt --parameters parameters.txt --games 10000 {LIMITS}");
    print!("{}", output(program().current_dir(folder.path()).args(arguments.split(' '))));

    let [lost, left] = ["detuned.txt", "tune/tuned.txt"].map(|file| {
        let contest = Contest::play(
            folder.path(),
            [file, &player],
            &format!("{LIMITS} --games 4000 --seed 2"),
        );
        println!("{file} against the original: {contest}");
        -contest.elo()[1]
    });
    let recovered = 100.0 * (1.0 - left / lost);
    conclude(&format!("{recovered:.0}% of the lost Elo is recovered"), "80%", recovered >= 80.0);
}

fn main() -> ExitCode {
    broodmate_benches::main(|| {
        let only = |part| env::args().any(|word| word == part);
        if !only("tune") {
            referee();
        }
        if !only("referee") {
            tune();
        }
    })
}
