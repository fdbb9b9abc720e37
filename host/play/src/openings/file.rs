//! Files of openings: games in PGN, or one FEN or EPD record a line.

use std::path::Path;

use broodmate_base::{Error, Lines, Result};
use broodmate_core::game::Move;
use broodmate_formats::epd::{self, may_be_position};
use broodmate_formats::pgn::{LegalGames, Mainline, may_start_games, no_usable_game};
use broodmate_model::{AnyGame, AnyRecord, Position};

/// A start, and the moves that are played for the players. They leave the game unfinished.
#[derive(Clone)]
pub struct Opening {
    pub start: Position,
    pub moves: Vec<Move>,
}

/// Reads a file of either kind. Of a game it takes up to `plies` moves.
pub fn read_openings(
    game: AnyGame,
    path: &Path,
    plies: usize,
    warn: &dyn Fn(String),
) -> Result<Vec<Opening>> {
    if !is_pgn(path)? {
        let starts = epd::read(game, Lines::open(path)?)?.into_iter();
        return Ok(starts.map(|start| Opening { start, moves: Vec::new() }).collect());
    }
    let (mut games, mut openings) = (LegalGames::open(path, warn)?, Vec::new());
    while let Some((sheet, Mainline { start, moves, .. })) = games.next_game(game)? {
        let mut record = AnyRecord::new(&start, &[]);
        if let Some(verdict) = record.verdict() {
            let error = Error::new(format!("it is over at its start ({})", verdict.reason));
            games.reject(&sheet, error.help("remove it"));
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

/// Goes by the name, or else by how the text starts. A pipe can be read only once.
fn is_pgn(path: &Path) -> Result<bool> {
    let is_named_so = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pgn"));
    if is_named_so || !path.is_file() {
        return Ok(is_named_so);
    }
    let mut lines = Lines::open(path)?;
    lines.skip_title(|line| may_start_games(line) || may_be_position(line))?;
    Ok(may_start_games(lines.content()))
}
