//! Results from games in PGN.

use std::collections::HashMap;

use broodmate_base::{Error, Result};
use broodmate_core::Side;
use broodmate_formats::pgn::{GameResult, LegalGames, Mainline, RawGame};
use broodmate_model::AnyGame;
use broodmate_play::SeenGames;
use broodmate_rating::{Results, Table};

/// A shorter game from the usual start is never taken for a repeat, as files of results often have
/// no moves, or a token few.
const MIN_REPEAT_PLIES: usize = 8;

/// Results read from PGN files, with players identified by name.
#[derive(Default)]
pub struct PgnResults {
    results: Results,
    names: Vec<String>,
    numbers: HashMap<String, usize>,
    seen: SeenGames,
}

impl PgnResults {
    /// Counts every distinct game that has two players and a result.
    pub fn read(&mut self, game: AnyGame, games: &mut LegalGames<'_>) -> Result<()> {
        while let Some((raw_game, line)) = games.next_game(game)? {
            self.add(&raw_game, &line).unwrap_or_else(|fault| games.reject(&raw_game, fault));
        }
        Ok(())
    }

    fn add(&mut self, raw_game: &RawGame, line: &Mainline) -> Result<()> {
        let result = raw_game.played_result()?;
        let [white, black] = [name(raw_game, "White")?, name(raw_game, "Black")?];
        let white_starts = line.start.game().dialect().white() == Side::First;
        let players = if white_starts { [white, black] } else { [black, white] };
        if white == black {
            let error = Error::new(format!("both players are called `{white}`"));
            return Err(error.help("give each a name of its own"));
        }
        let winner = if let GameResult::Win(side) = result { Some(side) } else { None };
        // A game that was resigned or lost on time has no margin.
        let verdict = line.end.verdict();
        let margin =
            verdict.filter(|verdict| verdict.winner == winner).map_or(0, |verdict| verdict.margin);
        let players = players.map(|name| self.number(name));
        let is_stub =
            line.moves.len() < MIN_REPEAT_PLIES && line.start == line.start.game().start();
        let moves = &line.real_moves();
        if !is_stub && self.seen.repeats(players, &line.start.to_string(), moves, winner) {
            self.results.add_repeat();
        } else {
            self.results.add(players, winner, margin);
        }
        Ok(())
    }

    /// The rating list, with ratings that average `mean`.
    pub fn table(&self, mean: f64) -> Table {
        Table::new(&self.results, &self.names, mean)
    }

    fn number(&mut self, name: &str) -> usize {
        self.numbers.get(name).copied().unwrap_or_else(|| {
            self.numbers.insert(name.into(), self.names.len());
            self.names.push(name.into());
            self.names.len() - 1
        })
    }
}

fn name<'a>(raw_game: &'a RawGame, tag: &str) -> Result<&'a str> {
    raw_game.tag(tag).map(str::trim).filter(|name| !matches!(*name, "" | "?")).ok_or_else(|| {
        Error::new(format!("{tag} has no name")).help(format!("add a tag like [{tag} \"Tal\"]"))
    })
}
