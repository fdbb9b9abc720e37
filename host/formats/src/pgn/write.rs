//! Writing games in Portable Game Notation.

use std::io::{self, Write};

use broodmate_base::Timestamp;
use broodmate_core::Side;
use broodmate_core::game::chess::Chess;
use broodmate_core::game::{Move, Notation, Reason};
use broodmate_model::{Outcome, Position, TimeControl};

use super::raw_game::GameResult;

const LINE_WIDTH: usize = 79;

/// The tags of a game, besides those that follow from its start and result.
pub struct Tags<'a> {
    /// The `Event` tag.
    pub event: &'a str,
    /// The `Round` tag.
    pub round: u64,
    /// The players' names, the first side's first.
    pub players: [&'a str; 2],
    /// The `Date` and `Time` tags.
    pub finished: Timestamp,
    /// The `TimeControl` tag.
    pub clock: Option<TimeControl>,
}

/// Writes one game, whose moves must be legal from `start`. A predicted line becomes a comment that
/// starts with the move played, as in Genetic Chess.
pub fn write(
    tags: &Tags<'_>,
    start: &Position,
    outcome: &Outcome,
    out: &mut dyn Write,
) -> io::Result<()> {
    let ending = Ending {
        result: outcome.verdict.into(),
        termination: termination(outcome.verdict.reason),
        remark: outcome.remark.as_deref().unwrap_or(outcome.verdict.reason.name()),
    };
    write_game(tags, start, movetext(start, &outcome.moves, &outcome.lines), &ending, out)
}

/// Writes an unfinished game, with the result `*`.
pub fn write_unfinished(
    tags: &Tags<'_>,
    start: &Position,
    moves: &[Move],
    out: &mut dyn Write,
) -> io::Result<()> {
    let ending =
        Ending { result: GameResult::Unknown, termination: "unterminated", remark: "unfinished" };
    write_game(tags, start, movetext(start, moves, &[]), &ending, out)
}

struct Ending<'a> {
    result: GameResult,
    termination: &'a str,
    remark: &'a str,
}

fn write_game(
    tags: &Tags<'_>,
    start: &Position,
    mut words: Vec<String>,
    ending: &Ending<'_>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let result = &*ending.result.to_string();
    let mut tag = |name: &str, value: &str| writeln!(out, "[{name} \"{}\"]", escaped(value));
    tag("Event", tags.event)?;
    tag("Site", "?")?;
    let [date, time] = tags.finished.date_and_time();
    tag("Date", &date.replace('-', "."))?;
    tag("Round", &tags.round.to_string())?;
    // Where Black starts, 1-0 still means that the first side won, as Ataxx's tools have it.
    let (game, white) = (start.game(), start.game().dialect().white());
    tag("White", tags.players[white.index()])?;
    tag("Black", tags.players[(!white).index()])?;
    tag("Result", result)?;
    tag("Time", &time)?;
    tag("TimeControl", &tags.clock.map_or("-".into(), |clock| clock.to_string()))?;
    tag("Termination", ending.termination)?;
    if start.engine_notation() == Notation::Chess960 {
        tag("Variant", "Chess960")?;
    } else if !game.is::<Chess>() {
        tag("Variant", game.name())?;
    }
    if start.to_string() != game.start().to_string() {
        tag("SetUp", "1")?;
        tag("FEN", &start.to_string())?;
    }

    let comment = format!("{{{}}}", ending.remark.replace(['{', '}', '%'], "?"));
    words.extend(comment.split_whitespace().chain([result]).map(String::from));
    let mut column = LINE_WIDTH;
    for word in words {
        let fits = column + 1 + word.len() <= LINE_WIDTH;
        column = if fits { column + 1 + word.len() } else { word.len() };
        write!(out, "{}{word}", if fits { ' ' } else { '\n' })?;
    }
    write!(out, "\n\n")
}

fn movetext(start: &Position, moves: &[Move], lines: &[Vec<Move>]) -> Vec<String> {
    let (mut words, mut position, mut after_comment) = (Vec::new(), start.clone(), true);
    for (ply, &mv) in moves.iter().enumerate() {
        let number = position.ply() / 2 + 1;
        let number = match position.side_to_move() {
            Side::First => format!("{number}. "),
            Side::Second if after_comment => format!("{number}... "),
            Side::Second => String::new(),
        };
        let san = position.show_move(mv, Notation::Standard);
        words.push(format!("{number}{san}"));
        position = position.play(mv);

        let line = lines.get(ply).map_or(&[][..], Vec::as_slice);
        after_comment = !line.is_empty();
        if after_comment {
            words.extend(["{".into(), san]);
            line.iter().fold(position.clone(), |position, &mv| {
                words.push(position.show_move(mv, Notation::Standard));
                position.play(mv)
            });
            words.push("}".into());
        }
    }
    words
}

/// The standard allows only a few words here, so the exact reason goes in a comment.
fn termination(reason: Reason) -> &'static str {
    match reason {
        Reason::Adjudication => "adjudication",
        Reason::Time => "time forfeit",
        Reason::Forfeit => "rules infraction",
        _ => "normal",
    }
}

fn escaped(value: &str) -> String {
    value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ")
}
