//! The games of a store.

use std::collections::HashSet;

use broodmate_base::{Error, Result, Timestamp};
use broodmate_core::Side;
use broodmate_formats::blobs;
use broodmate_model::{AnyGame, Outcome, Position, TimeControl};
use broodmate_play::{PlayedGame, SeenGames};
use rusqlite::types::FromSqlError;
use rusqlite::{OptionalExtension, Row, params};

use super::{LeagueStore, PlayerId, damaged};
use crate::columns;

const NAMED_GAMES: &str = "SELECT games.*, a.name AS first_name, b.name AS second_name FROM games
    LEFT JOIN players a ON a.player = first LEFT JOIN players b ON b.player = second";

/// A game as a league stores it.
pub struct StoredGame {
    /// The game's number in the store, from 0.
    pub number: u64,
    /// The first side and the second.
    pub players: [PlayerId; 2],
    /// Their names.
    pub names: [String; 2],
    /// Numbers the pairs of these two players, from 0.
    pub round: u64,
    /// A FEN, unless it is the usual start.
    pub start: Option<String>,
    /// The moves and the result, without scores.
    pub outcome: Outcome,
    /// When it was stored.
    pub finished: Timestamp,
}

impl StoredGame {
    /// Adds the game to `seen` as one of these `players`, and returns whether it was there already.
    pub fn repeats(&self, players: [usize; 2], seen: &mut SeenGames) -> bool {
        let Outcome { moves, verdict, .. } = &self.outcome;
        seen.repeats(players, self.start.as_deref().unwrap_or(""), moves, verdict.winner)
    }
}

impl LeagueStore {
    /// The number of the next game. Lower numbers are unused only where a [ban](Self::ban) removed
    /// games.
    pub fn game_count(&self) -> Result<u64> {
        let count = "SELECT coalesce(max(game) + 1, 0) FROM games";
        self.with_connection(|database| {
            database.prepare_cached(count)?.query_row([], |row| row.get(0))
        })
    }

    /// The players, lower ID first, and the round of each pair that has been played.
    pub fn pairs(&self) -> Result<HashSet<([PlayerId; 2], u64)>> {
        self.rows("SELECT first, second, round FROM games WHERE first < second", |row| {
            Ok(([row.get(0)?, row.get(1)?].map(PlayerId), row.get(2)?))
        })
    }

    /// Visits every game, in order.
    pub fn each_game(&self, mut visit: impl FnMut(StoredGame) -> Result<()>) -> Result<()> {
        let query = format!("{NAMED_GAMES} ORDER BY game");
        let mut query = self.with_connection(|database| database.prepare_cached(&query))?;
        for game in self.with_connection(|_| query.query_map([], read))? {
            visit(self.with_connection(|_| game)?)?;
        }
        Ok(())
    }

    /// The game with this number, which is below [`game_count`](Self::game_count).
    pub fn game_numbered(&self, number: u64) -> Result<StoredGame> {
        let query = format!("{NAMED_GAMES} WHERE game = ?");
        let game = self.with_connection(|database| {
            database.prepare_cached(&query)?.query_row([number], read).optional()
        });
        game?.ok_or_else(|| {
            let error = Error::new(format!("game {} has been removed", number + 1));
            error.at(self.path.display()).help("choose another game")
        })
    }

    /// Up to `count` games numbered below `before`, newest first, that have the one or two `players`.
    pub fn latest_games(
        &self,
        players: &[PlayerId],
        before: u64,
        count: usize,
    ) -> Result<Vec<StoredGame>> {
        // Naming both sides, even if one may be anyone, lets the index answer.
        let mut sides = players.iter().map(|id| id.0.to_string());
        let [a, b] = [(); 2].map(|()| sides.next().unwrap_or("SELECT player FROM players".into()));
        let games = match players {
            [] => "games".into(),
            _ => format!(
                "(SELECT game + 0 AS game FROM games WHERE first IN ({a}) AND second IN ({b})
                UNION ALL SELECT game + 0 FROM games WHERE first IN ({b}) AND second IN ({a}))"
            ),
        };
        let query = format!(
            "SELECT game FROM {games} WHERE game < {before} ORDER BY game DESC LIMIT {count}"
        );
        let numbers: Vec<u64> = self.rows(&query, |row| row.get(0))?;
        numbers.into_iter().map(|number| self.game_numbered(number)).collect()
    }

    /// A game's starting position. Fails unless its moves are legal from there.
    pub fn start_of(&self, kind: AnyGame, game: &StoredGame) -> Result<Position> {
        let start = game.start.as_ref().map_or(Some(kind.start()), |fen| kind.parse(fen).ok());
        let play = |position: Position, &mv| position.is_legal(mv).then(|| position.play(mv));
        let start =
            start.filter(|start| game.outcome.moves.iter().try_fold(start.clone(), play).is_some());
        start.ok_or_else(|| {
            damaged(format_args!("game {} is not legal", game.number + 1), &self.path)
        })
    }

    /// Commits a pair as games `first` and `first + 1`, and returns them as stored. `ids` maps the
    /// lineup's indices to players.
    pub fn add_pair(
        &mut self,
        first: u64,
        pair: &[PlayedGame; 2],
        ids: &[PlayerId],
    ) -> Result<[StoredGame; 2]> {
        let usual = pair[0].start.game().start().to_string();
        self.write(|| {
            let mut insert = self.database.prepare_cached(
                "INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            )?;
            for (number, game) in (first..).zip(pair) {
                let PlayedGame { players, round, start, outcome, clocks, unchecked_worker } = game;
                insert.execute(params![
                    number,
                    ids[players[0]].0,
                    ids[players[1]].0,
                    round,
                    Some(start.to_string()).filter(|fen| *fen != usual),
                    blobs::from_moves(&outcome.moves),
                    outcome.verdict.winner.map(Side::index),
                    outcome.verdict.margin,
                    outcome.verdict.reason.name(),
                    outcome.flagged.map(Side::index),
                    outcome.remark,
                    outcome.nodes,
                    Timestamp::now().seconds(),
                ])?;
                let [first_clock, second_clock] =
                    clocks.map(|clock| clock.map(|own| own.to_string()));
                let (scores, notes) =
                    (blobs::from_scores(&outcome.scores), blobs::from_notes(&outcome.notes));
                let annotate = "REPLACE INTO annotations VALUES (?, ?, ?, ?, ?)";
                let row = params![number, first_clock, second_clock, scores, notes];
                self.database.prepare_cached(annotate)?.execute(row)?;
                if let Some(worker) = unchecked_worker {
                    let insert = "INSERT INTO unchecked VALUES (?, ?)";
                    self.database.prepare_cached(insert)?.execute(params![number, worker])?;
                }
            }
            Ok(())
        })?;
        self.pair_at(first)
    }

    /// A game's outcome with its scores and notes, and the clocks of its sides, if they are stored.
    /// The store must have been [opened for playing](Self::open).
    pub fn annotated(
        &self,
        game: &StoredGame,
    ) -> Result<Option<(Outcome, [Option<TimeControl>; 2])>> {
        let read = |row: &Row<'_>| {
            let scores = blobs::to_scores(&row.get::<_, Vec<u8>>("scores")?).unwrap_or_default();
            let notes = blobs::to_notes(&row.get::<_, Vec<u8>>("notes")?);
            let clocks: [Option<String>; 2] = [row.get("first_clock")?, row.get("second_clock")?];
            let clocks = clocks.map(|clock| clock?.parse().ok());
            Ok((Outcome { scores, notes, ..game.outcome.clone() }, clocks))
        };
        self.with_connection(|database| {
            let query = "SELECT * FROM annotations WHERE game = ?";
            database.prepare_cached(query)?.query_row([game.number], read).optional()
        })
    }

    /// Games `first` and `first + 1`.
    pub fn pair_at(&self, first: u64) -> Result<[StoredGame; 2]> {
        Ok([self.game_numbered(first)?, self.game_numbered(first + 1)?])
    }
}

fn read(row: &Row<'_>) -> rusqlite::Result<StoredGame> {
    let invalid = |column: &str| {
        let cause = format!("a game has a strange `{column}`");
        rusqlite::Error::from(FromSqlError::Other(cause.into()))
    };
    let verdict = columns::verdict_in(row)?.ok_or_else(|| invalid("reason"))?;
    let moves = blobs::to_moves(&row.get::<_, Vec<u8>>("moves")?);
    let mut outcome = Outcome::new(moves, Vec::new(), verdict, row.get("nodes")?);
    (outcome.flagged, outcome.remark) = (columns::side_in(row, "flagged")?, row.get("remark")?);
    Ok(StoredGame {
        number: row.get("game")?,
        players: [row.get("first")?, row.get("second")?].map(PlayerId),
        names: [row.get("first_name")?, row.get("second_name")?],
        round: row.get("round")?,
        start: row.get("start")?,
        outcome,
        finished: Timestamp::from_seconds(row.get("finished")?)
            .ok_or_else(|| invalid("finished"))?,
    })
}
