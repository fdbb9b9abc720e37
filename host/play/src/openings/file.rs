//! Files of openings: games in PGN, or one FEN or EPD record a line.

use std::path::Path;

use broodmate_base::input::has_ending;
use broodmate_base::{Error, Lines, Result};
use broodmate_core::game::Move;
use broodmate_formats::epd::{self, may_be_position};
use broodmate_formats::pgn::{LegalGames, Mainline, Reader, may_start_games, no_usable_game};
use broodmate_model::{AnyGame, AnyRecord, Position, SpeciesCatalogue};

/// A starting position and opening moves, which leave the game unfinished.
#[derive(Clone)]
pub struct Opening {
    /// The starting position.
    pub start: Position,
    /// Legal moves from there.
    pub moves: Vec<Move>,
}

/// Reads a PGN, FEN or EPD file. Takes up to `plies` moves of each PGN game.
pub fn read_openings(
    game: AnyGame,
    path: &Path,
    plies: usize,
    warn: &dyn Fn(String),
) -> Result<Vec<Opening>> {
    let mut lines = Lines::open(path)?;
    if !is_pgn(path, &mut lines)? {
        let starts = epd::read(game, lines, warn)?.into_iter();
        return Ok(starts.map(|start| Opening { start, moves: Vec::new() }).collect());
    }
    let (mut games, mut openings) = (LegalGames::new(Reader::new(lines), warn), Vec::new());
    while let Some((raw_game, Mainline { start, moves, .. })) = games.next_game(game)? {
        let mut record = AnyRecord::new(&start, &[]);
        if let Some(verdict) = record.verdict() {
            let error = Error::new(format!("it is over at its start ({})", verdict.reason));
            games.reject(&raw_game, error.help("remove it"));
            continue;
        }
        let moves = moves.into_iter().take(plies).map_while(|mv| {
            record.play(mv?);
            mv.filter(|_| record.verdict().is_none())
        });
        openings.push(Opening { start, moves: moves.collect() });
    }
    if openings.is_empty() { Err(no_usable_game(game, &[path])) } else { Ok(openings) }
}

/// The game that a file of games or positions is of, if its start shows that. A pipe is not
/// examined, since it can be read only once.
pub fn game_of_openings(path: &Path, catalogue: &SpeciesCatalogue) -> Result<Option<AnyGame>> {
    if !path.is_file() || has_ending(path, "bin") {
        return Ok(None);
    }
    let mut lines = Lines::open(path)?;
    if is_pgn(path, &mut lines)? {
        Reader::new(lines).game(catalogue)
    } else {
        epd::game_of(&lines, catalogue)
    }
}

/// Skips any title, and decides by the name's ending, or else by how the text starts.
fn is_pgn(path: &Path, lines: &mut Lines) -> Result<bool> {
    let is_named = has_ending(path, "pgn");
    lines.skip_title(|line| may_start_games(line) || !is_named && may_be_position(line))?;
    Ok(is_named || may_start_games(lines.content()))
}
