//! The adapter for Mark Harrison's Genetic Chess: its single-dash flags, its config files and its
//! text files. No lower layer knows of them.

mod arguments;
mod config;
mod confirm;
mod existing;
mod games;
pub(crate) mod history;
mod pool_file;
mod records;
mod self_test;
mod text_files;

use std::env;
use std::io::{BufWriter, Write};
use std::process::ExitCode;

use broodmate_base::{Error, ErrorKind, Result};

pub(crate) use config::{complete_config, default_folder, is_config, preset};
pub(crate) use pool_file::GeneticChess;

use crate::catalogue::Catalogue;
use crate::evolve;
use crate::output::Output;
use crate::progress::print_status;
use arguments::Action;

/// The exit status of `-confirm` when a game is wrong.
const UNCONFIRMED: u8 = 2;

/// Runs the program as Genetic Chess, if its first argument is in that style.
pub(crate) fn main(catalogue: &Catalogue) -> Option<ExitCode> {
    let first = env::args_os().nth(1)?;
    let [b'-', b'a'..=b'z', _, ..] = first.as_encoded_bytes() else { return None };
    Some(run(catalogue).unwrap_or_else(|error| {
        if error.kind() != ErrorKind::ClosedPipe {
            print_status(format_args!("ERROR: {error}"));
        }
        ExitCode::FAILURE
    }))
}

fn run(catalogue: &Catalogue) -> Result<ExitCode> {
    let words = env::args_os().skip(1).map(|word| {
        word.into_string().map_err(|word| {
            Error::new("this argument is not Unicode").at(word.display()).help("rename the file")
        })
    });
    let words = words.collect::<Result<Vec<_>>>()?;
    let (out, mut status) = (&mut BufWriter::new(Output), ExitCode::SUCCESS);
    match Action::parse(&words)? {
        Action::GenePool(config) => evolve::until_stopped(config::read(config)?, catalogue, out)?,
        Action::Test => self_test::run(catalogue, out)?,
        Action::Confirm(path) if confirm::run(path, out)? => {}
        Action::Confirm(_) => status = UNCONFIRMED.into(),
        Action::Replay { path, round } => records::replay(path, round)?,
        Action::Progress { path, table } => records::progress(path, table, out)?,
        Action::Engine(player) => games::serve(player, catalogue)?,
        Action::Game { players, clock } => games::play(players, clock, catalogue)?,
    }
    out.flush()?;
    Ok(status)
}
