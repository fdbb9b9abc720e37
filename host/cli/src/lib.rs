//! The command line. Each subcommand is a thin file over the library.

mod analyse;
mod bench;
mod book;
mod catalogue;
mod common;
mod contest;
mod embedding;
mod engine;
mod eval;
mod evolve;
mod experiment;
mod export;
mod flash;
mod game_choice;
mod genetic_chess;
mod league;
mod limits;
mod r#match;
mod nats;
mod output;
mod perft;
mod play;
mod players;
mod presets;
mod progress;
mod prune;
mod rate;
mod report;
mod serve;
mod steer;
mod submit;
mod suite;
mod trial;
mod tune;
mod worker;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::ExitCode;

use broodmate_base::{ErrorKind, Result, signals};
use clap::{CommandFactory, Parser, Subcommand};

pub use catalogue::Catalogue;

/// Breeds players of chess, Virus, Ataxx and Othello by self-play, from a blank genome
#[derive(Parser)]
#[command(name = "broodmate", version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

const AFTER_HELP: &str = "\
A PLAYER is a run folder, a genome or pool file (FILE or FILE#ID), champion (the shipped one),
default, agent-ffa1, agent-ffa2, agent-greedy, greedy, baseline, random, turing or montecarlo; in
`play` and `match`, also human, uci:COMMAND, uai:COMMAND, xboard:COMMAND or serial:PORT.
PLAYER@BOARD plays as it would on that microcontroller, and RUN@STEP is an earlier champion.

The command line of Genetic Chess works too:
  -genepool FILE, -test, -confirm FILE, -replay FILE [ROUND], -progress FILE [OUT], or
  one or two of -genetic [FILE [ID]], -human, -random, -turing and -montecarlo, with
  -time SECONDS, -reset_moves N and -increment_time SECONDS.

Start with `broodmate evolve`, then `broodmate play human run`. With no command and no terminal,
this program is a UCI or CECP engine.";

#[derive(Subcommand)]
enum Command {
    Evolve(evolve::Arguments),
    Steer(steer::Arguments),
    Prune(prune::Arguments),
    Experiment(experiment::Arguments),
    Play(play::Arguments),
    Engine(engine::Arguments),
    Match(r#match::Arguments),
    League(league::Arguments),
    Rate(rate::Arguments),
    Tune(tune::Arguments),
    Suite(suite::Arguments),
    #[command(alias = "analyze")]
    Analyse(analyse::Arguments),
    Book(book::Arguments),
    Report(report::Arguments),
    Serve(serve::Arguments),
    Submit(submit::Arguments),
    Trial(trial::Arguments),
    Export(export::Arguments),
    Worker(worker::Arguments),
    Flash(flash::Arguments),
    Eval(eval::Arguments),
    Perft(perft::Arguments),
    Bench(bench::Arguments),
}

/// Runs the `broodmate` program with the species and schemes of `catalogue`.
pub fn main(catalogue: &Catalogue) -> ExitCode {
    if let Err(error) = signals::install() {
        progress::print_status(format_args!("error: {error}"));
        return ExitCode::FAILURE;
    }
    if let Some(status) = genetic_chess::main(catalogue) {
        return status;
    }
    let Err(error) = run(Arguments::parse().command, catalogue) else { return ExitCode::SUCCESS };
    if error.kind() != ErrorKind::ClosedPipe {
        progress::print_status(format_args!("error: {error}"));
    }
    if error.kind() == ErrorKind::Usage { ExitCode::from(2) } else { ExitCode::FAILURE }
}

fn run(command: Option<Command>, catalogue: &Catalogue) -> Result<()> {
    let out = &mut BufWriter::new(output::Output);
    match command {
        None if io::stdin().is_terminal() => Arguments::command().print_help()?,
        None => engine::Arguments::default().run(catalogue)?,
        Some(Command::Evolve(arguments)) => arguments.run(catalogue, out)?,
        Some(Command::Steer(arguments)) => arguments.run(catalogue, out)?,
        Some(Command::Play(arguments)) => arguments.run(catalogue)?,
        Some(Command::Engine(arguments)) => arguments.run(catalogue)?,
        Some(Command::Match(arguments)) => arguments.run(catalogue, out)?,
        Some(Command::League(arguments)) => arguments.run(catalogue, out)?,
        Some(Command::Rate(arguments)) => arguments.run(catalogue, out)?,
        Some(Command::Prune(arguments)) => arguments.run(catalogue, out)?,
        Some(Command::Experiment(arguments)) => arguments.run(catalogue, out)?,
        Some(Command::Tune(arguments)) => arguments.run(catalogue, out)?,
        Some(Command::Suite(arguments)) => arguments.run(catalogue, out)?,
        Some(Command::Analyse(arguments)) => arguments.run(catalogue, out)?,
        Some(Command::Book(arguments)) => arguments.run(catalogue, out)?,
        Some(Command::Report(arguments)) => arguments.run(catalogue, out)?,
        Some(Command::Serve(arguments)) => arguments.run(catalogue, out)?,
        Some(Command::Submit(arguments)) => arguments.run(catalogue, out)?,
        Some(Command::Trial(arguments)) => arguments.run(catalogue, out)?,
        Some(Command::Export(arguments)) => arguments.run(catalogue, out)?,
        Some(Command::Worker(arguments)) => arguments.run(catalogue, out)?,
        Some(Command::Flash(arguments)) => arguments.run(catalogue, out)?,
        Some(Command::Eval(arguments)) => arguments.run(catalogue, out)?,
        Some(Command::Perft(arguments)) => arguments.run(catalogue, out)?,
        Some(Command::Bench(arguments)) => arguments.run(catalogue, out)?,
    }
    Ok(out.flush()?)
}
