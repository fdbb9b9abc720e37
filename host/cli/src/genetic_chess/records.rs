//! `-replay` and `-progress`: two ways to look through a file of games.

use std::io::Write;
use std::path::Path;

use broodmate_base::output::{self, FileKind, OutputFile};
use broodmate_base::{Error, Result, Stop};
use broodmate_core::Side;
use broodmate_formats::pgn::{Mainline, RawGame, Reader, Replayed};
use broodmate_model::{AnyGame, Control};
use broodmate_play::{Entrant, PlayerSpec};
use broodmate_protocol::{Console, Stream, numbered};

use crate::limits::default_lineup;
use crate::play::ConsoleGame;
use crate::progress::print_status;

/// The games of a PGN file, which must have at least one.
pub(crate) fn raw_games(path: &Path) -> Result<impl Iterator<Item = Result<RawGame>>> {
    let mut raw_games = Reader::open(path)?.peekable();
    if raw_games.peek().is_none() {
        let error = Error::new("there is no game in this file").at(path.display());
        return Err(error.help("name a file of games in PGN"));
    }
    Ok(raw_games)
}

/// Shows a game move by move, and lets two humans take it over at any point.
pub(crate) fn replay(path: &Path, round: Option<&str>) -> Result<()> {
    let raw_game = find_round(path, round)?;
    let replay = match raw_game.replay(AnyGame::chess())? {
        Replayed::Game(replay) => replay,
        Replayed::Skipped(warning) => return Err(Error::new(warning).help("name another round")),
    };
    let (console, mut is_interactive) = (Console::new(Stream::Stdout), true);
    let [white, black] = ["White", "Black"].map(|tag| raw_game.tag(tag).unwrap_or("?"));
    console.print_line(format_args!("{white} (White) against {black} (Black)"));
    let positions = replay.positions();
    for (ply, position) in positions.iter().enumerate() {
        let last = ply.checked_sub(1).map(|last| (&positions[last], replay.moves[last]));
        if let Some((before, mv)) = last {
            console.print_line(numbered(before, mv));
        }
        console.draw(
            position,
            last.and_then(|(before, mv)| Some((before.clone(), mv?))),
            Side::First,
        );
        if is_interactive && position.verdict().is_none() {
            let prompt = "Enter for the next move, y to play on from here, q to quit:";
            match console.ask(prompt, &Stop::default()).map(|key| key.to_lowercase()).as_deref() {
                Some("y" | "yes") => return play_on(&replay, ply, path, console),
                Some("q" | "quit") => return Ok(()),
                Some(_) => {}
                None => is_interactive = false,
            }
        }
    }
    console.print_line(raw_game.result());
    Ok(())
}

fn find_round(path: &Path, round: Option<&str>) -> Result<RawGame> {
    let is_wanted =
        |raw_game: &RawGame| round.is_none_or(|round| raw_game.tag("Round") == Some(round));
    let found = raw_games(path)?.find(|raw_game| raw_game.as_ref().map_or(true, is_wanted));
    found.unwrap_or_else(|| {
        let error = Error::new(format!("there is no round {}", round.unwrap_or_default()));
        Err(error.at(path.display()).help("give the number in a game's `Round` tag"))
    })
}

fn play_on(replay: &Mainline, ply: usize, path: &Path, console: Console) -> Result<()> {
    // A refereed game has no null moves, so it starts after the last one.
    let first = replay.moves[..ply].iter().rposition(Option::is_none).map_or(0, |null| null + 1);
    let (start, opening) =
        (replay.positions().swap_remove(first), replay.moves[first..ply].iter().flatten());
    let mut record = path.as_os_str().to_owned();
    record.push("_continued.pgn");
    console.print_line(format_args!("The game will be added to {}", record.display()));

    let humans = ["Human"; 2].map(|name| Entrant::new(name, PlayerSpec::Human));
    let lineup = default_lineup(AnyGame::chess(), humans, console)?;
    let (opening, control) = (opening.copied().collect(), Control::default());
    ConsoleGame { lineup, start, opening, control, seed: None }.play(Some(record.as_ref()))
}

/// Writes a row for each ply: its number, the plies of its game, and the moves it was chosen from.
pub(crate) fn progress(path: &Path, table: Option<&Path>, out: &mut dyn Write) -> Result<()> {
    let raw_games = raw_games(path)?;
    let Some(table) = table else { return write_rows(raw_games, out) };
    OutputFile::new(table, PLY_TABLE, &[path])?.write(|file| write_rows(raw_games, file))
}

const PLY_TABLE: FileKind = FileKind {
    name: "a table of -progress",
    matches: |path| {
        let head = output::head(path);
        let first_row = head.split(|&byte| byte == b'\n').next().unwrap_or_default();
        first_row.starts_with(b"1\t")
            && first_row.split(|&byte| byte == b'\t').count() == 3
            && head.iter().all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace())
    },
};

fn write_rows(raw_games: impl Iterator<Item = Result<RawGame>>, out: &mut dyn Write) -> Result<()> {
    for raw_game in raw_games {
        match raw_game?.replay(AnyGame::chess())? {
            Replayed::Skipped(warning) => print_status(warning),
            Replayed::Game(line) => {
                let (positions, moves) = (line.positions(), line.moves);
                for (ply, position) in (1..=moves.len()).zip(positions) {
                    writeln!(out, "{ply}\t{}\t{}", moves.len(), position.legal_moves().len())?;
                }
            }
        }
    }
    Ok(())
}
