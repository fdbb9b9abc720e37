//! Writing games in Portable Game Notation.

use std::io::{self, Write};

use broodmate_base::Timestamp;
use broodmate_core::Side;
use broodmate_core::game::chess::Chess;
use broodmate_core::game::{Move, Notation, Reason, Verdict};
use broodmate_core::search::Score;
use broodmate_model::{AnyGame, MoveNote, Outcome, Position, TimeControl};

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
    /// The clocks of the first side and the second: one `TimeControl` tag, unless they differ.
    pub clocks: [Option<TimeControl>; 2],
}

/// Writes one game, whose moves must be legal from `start`. A predicted line becomes a comment that
/// starts with the move played, as in Genetic Chess. A move's note becomes one like
/// `{+0.31/12 0.25s}`, as in cutechess: the score for the side that moves, the depth and the time.
pub fn write(
    tags: &Tags<'_>,
    start: &Position,
    outcome: &Outcome,
    out: &mut dyn Write,
) -> io::Result<()> {
    let remark = outcome.remark.as_deref().unwrap_or(outcome.verdict.reason.name());
    let ending = (Some(outcome.verdict), remark);
    let comment = |ply: usize, position: &Position| {
        let line = outcome.lines.get(ply).filter(|line| !line.is_empty());
        let score = outcome.scores.get(ply).copied().flatten();
        match (line, outcome.notes.get(ply)) {
            (Some(line), _) => predicted_line(position, outcome.moves[ply], line),
            (_, Some(Some(note))) => vec![note_text(*note, score, position.side_to_move())],
            _ => Vec::new(),
        }
    };
    write_game(tags, start, movetext(start, &outcome.moves, comment), ending, out)
}

/// Writes an unfinished game, with the result `*`.
pub fn write_unfinished(
    tags: &Tags<'_>,
    start: &Position,
    moves: &[Move],
    out: &mut dyn Write,
) -> io::Result<()> {
    write_game(tags, start, movetext(start, moves, |_, _| Vec::new()), (None, "unfinished"), out)
}

impl Tags<'_> {
    /// Every tag of a game from `start`. It has no `verdict` if it is unfinished.
    pub fn pairs(&self, start: &Position, verdict: Option<Verdict>) -> Vec<(String, String)> {
        let mut pairs = Vec::new();
        let mut tag = |name: &str, value: &str| pairs.push((name.into(), value.into()));
        tag("Event", self.event);
        tag("Site", "?");
        let [date, time] = self.finished.date_and_time();
        tag("Date", &date.replace('-', "."));
        tag("Round", &self.round.to_string());
        // Where Black starts, 1-0 still means that the first side won, as Ataxx's tools have it.
        let (game, white) = (start.game(), start.game().dialect().white());
        tag("White", self.players[white.index()]);
        tag("Black", self.players[(!white).index()]);
        tag("Result", &result_text(verdict));
        tag("Time", &time);
        let clocks = self.clocks.map(|clock| clock.map_or("-".into(), |clock| clock.to_string()));
        if clocks[0] == clocks[1] {
            tag("TimeControl", &clocks[0]);
        } else {
            tag("WhiteTimeControl", &clocks[white.index()]);
            tag("BlackTimeControl", &clocks[(!white).index()]);
        }
        tag("Termination", verdict.map_or("unterminated", |own| termination(own.reason)));
        if start.engine_notation() == Notation::Chess960 {
            tag("Variant", "Chess960");
        } else if !game.is::<Chess>() {
            tag("Variant", game.name());
        }
        if start.to_string() != game.start().to_string() {
            tag("SetUp", "1");
            tag("FEN", &start.to_string());
        }
        pairs
    }
}

fn result_text(verdict: Option<Verdict>) -> String {
    verdict.map_or(GameResult::Unknown, GameResult::from).to_string()
}

fn write_game(
    tags: &Tags<'_>,
    start: &Position,
    mut words: Vec<String>,
    (verdict, remark): (Option<Verdict>, &str),
    out: &mut dyn Write,
) -> io::Result<()> {
    tags.pairs(start, verdict).iter().try_for_each(|(name, value)| write_tag(name, value, out))?;
    let comment = format!("{{{}}}", remark.replace(['{', '}', '%'], "?"));
    words.extend(comment.split_whitespace().map(String::from).chain([result_text(verdict)]));
    write_movetext(start.game(), &words, out)
}

/// Writes one tag pair.
pub fn write_tag(name: &str, value: &str, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "[{name} \"{}\"]", escaped(value))
}

/// Writes a game's `words` between blank lines. Only chess is wrapped, as Ataxx's tools read one line.
pub fn write_movetext(game: AnyGame, words: &[String], out: &mut dyn Write) -> io::Result<()> {
    let width = if game.is::<Chess>() { LINE_WIDTH } else { usize::MAX / 2 };
    let mut column = width;
    for word in words {
        let fits = column + 1 + word.len() <= width;
        column = if fits { column + 1 + word.len() } else { word.len() };
        write!(out, "{}{word}", if fits { ' ' } else { '\n' })?;
    }
    write!(out, "\n\n")
}

/// Each move, followed by what `comment` gives for its ply and the position before it.
pub fn movetext(
    start: &Position,
    moves: &[Move],
    mut comment: impl FnMut(usize, &Position) -> Vec<String>,
) -> Vec<String> {
    let (mut words, mut position, mut after_comment) = (Vec::new(), start.clone(), true);
    for (ply, &mv) in moves.iter().enumerate() {
        let number = position.ply() / 2 + 1;
        let number = match position.side_to_move() {
            Side::First => format!("{number}. "),
            Side::Second if after_comment => format!("{number}... "),
            Side::Second => String::new(),
        };
        words.push(format!("{number}{}", position.show_move(mv, Notation::Standard)));
        let comment = comment(ply, &position);
        after_comment = !comment.is_empty();
        words.extend(comment);
        position = position.play(mv);
    }
    words
}

fn predicted_line(position: &Position, played: Move, line: &[Move]) -> Vec<String> {
    let texts = [&[played], line].concat().into_iter().scan(position.clone(), |position, mv| {
        Some(std::mem::replace(position, position.play(mv)).show_move(mv, Notation::Standard))
    });
    ["{".into()].into_iter().chain(texts).chain(["}".into()]).collect()
}

/// `score` is from the first side's view. A mate is given in plies, as cutechess does.
fn note_text(MoveNote { depth, spent }: MoveNote, score: Option<Score>, mover: Side) -> String {
    let score = score.map(|score| if mover == Side::First { score } else { -score });
    let score = score.map_or(String::new(), |score| match score.mate_in() {
        Some(moves @ 1..) => format!("+M{}/{depth} ", 2 * moves - 1),
        Some(moves) => format!("-M{}/{depth} ", -2 * moves),
        None => format!("{:+.2}/{depth} ", f64::from(score.to_bits()) / 100.0),
    });
    format!("{{{score}{:.3}s}}", spent.as_secs_f64())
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
