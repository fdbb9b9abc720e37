//! Files of openings: games in PGN, or one FEN or EPD record a line.

use std::path::Path;

use broodmate_base::{Error, Lines, Result};
use broodmate_core::game::Move;
use broodmate_formats::epd::{self, may_be_position};
use broodmate_formats::pgn::{LegalGames, Mainline, may_start_games, no_usable_game};
use broodmate_model::{AnyGame, AnyRecord, Position};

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
    if !is_pgn(path)? {
        let starts = epd::read(game, Lines::open(path)?, warn)?.into_iter();
        return Ok(starts.map(|start| Opening { start, moves: Vec::new() }).collect());
    }
    let (mut games, mut openings) = (LegalGames::open(path, warn)?, Vec::new());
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

/// Decides by the extension, or else by how the text starts. A pipe is not examined, since it can
/// be read only once.
fn is_pgn(path: &Path) -> Result<bool> {
    let has_pgn_extension =
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pgn"));
    if has_pgn_extension || !path.is_file() {
        return Ok(has_pgn_extension);
    }
    let mut lines = Lines::open(path)?;
    lines.skip_title(|line| may_start_games(line) || may_be_position(line))?;
    Ok(may_start_games(lines.content()))
}
