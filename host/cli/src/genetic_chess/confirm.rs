//! `-confirm`: checking a file of games against the rules.

use std::io::Write;
use std::path::Path;

use broodmate_base::{Error, Result};
use broodmate_core::game::{Notation, Reason, Verdict};
use broodmate_formats::pgn::{End, GameResult, Mainline, RawGame, Replayed};
use broodmate_model::{AnyGame, AnyRecord};

use super::records::raw_games;
use crate::progress::print_status;

/// The endings that follow from the moves alone.
const BY_RULE: [Reason; 5] = [
    Reason::Checkmate,
    Reason::Stalemate,
    Reason::InsufficientMaterial,
    Reason::Repetition,
    Reason::MoveLimit,
];

/// Reports the first error in each game. Returns whether all games were right.
pub(crate) fn run(path: &Path, out: &mut dyn Write) -> Result<bool> {
    let (mut right, mut wrong, mut skipped) = (0, 0, 0);
    for raw_game in raw_games(path)? {
        let checked = raw_game.and_then(|raw_game| match raw_game.replay(AnyGame::chess())? {
            Replayed::Game(replay) => check(&raw_game, &replay).map(|()| right += 1),
            Replayed::Skipped(warning) => {
                skipped += 1;
                print_status(warning);
                Ok(())
            }
        });
        if let Err(fault) = checked {
            wrong += 1;
            print_status(fault);
        }
    }
    writeln!(out, "{}: {right} confirmed, {wrong} wrong, {skipped} skipped", path.display())?;
    Ok(wrong == 0)
}

fn check(raw_game: &RawGame, replay: &Mainline) -> Result<()> {
    let mut record = AnyRecord::new(&replay.start, &[]);
    for ((written, &mv), after) in
        raw_game.moves.iter().zip(&replay.moves).zip(&replay.positions()[1..])
    {
        let Some(mv) = mv else {
            record = AnyRecord::new(after, &[]);
            continue;
        };
        let spelling = |notation| record.position().show_move(mv, notation);
        let (text, san) = (&written.text, spelling(Notation::Standard));
        let has_marks = [Notation::Coordinates, Notation::Chess960]
            .iter()
            .all(|&notation| spelling(notation) != *text);
        let marks = [('x', "capture"), ('#', "mate"), ('+', "check")];
        let wrong = marks.into_iter().find(|&(mark, _)| text.contains(mark) != san.contains(mark));
        if let Some((mark, what)) = wrong.filter(|_| has_marks) {
            let fault =
                if san.contains(mark) { "lacks the mark of a" } else { "is wrongly marked as a" };
            let error =
                Error::new(format!("`{text}` {fault} {what}")).at(raw_game.location(written.line));
            return Err(error.help(format!("write `{san}`")));
        }
        record.play(mv);
    }
    let line = raw_game.find_tag("Result").map_or(raw_game.line, |tag| tag.line);
    check_result(raw_game, record.verdict()).map_err(|error| error.at(raw_game.location(line)))
}

fn check_result(raw_game: &RawGame, verdict: Option<Verdict>) -> Result<()> {
    let (result, termination) = (raw_game.result(), raw_game.tag("Termination"));
    if let Some(tag) = raw_game.tag("Result").filter(|tag| GameResult::parse(tag) != Some(result)) {
        let error = Error::new(format!("the tag says {tag}, but the game ends with {result}"));
        return Err(error.help("make them agree"));
    }
    let named = BY_RULE
        .into_iter()
        .find(|reason| termination.is_some_and(|text| text.eq_ignore_ascii_case(reason.name())));
    if let Some(named) =
        named.filter(|&named| verdict.is_none_or(|verdict| verdict.reason != named))
    {
        let error = Error::new(format!("the game does not end in {named}, as its tags say"));
        return Err(error.help("correct the `Termination` tag, or add the missing moves"));
    }
    // Over the board, these two draws count only if a player claims them.
    let is_binding = |verdict: &Verdict| {
        named.is_some() || !matches!(verdict.reason, Reason::Repetition | Reason::MoveLimit)
    };
    match verdict.filter(is_binding) {
        Some(verdict) if result != verdict.into() => {
            let error =
                Error::new(format!("the game ends in {}, so it is not {result}", verdict.reason));
            Err(error.help(format!("write {}", GameResult::from(verdict))))
        }
        None if !matches!(raw_game.end, End::Marked(_)) && termination.is_none() => {
            let error = Error::new("the game stops with no result and no reason");
            Err(error.help("add the missing moves, or its result after the last one"))
        }
        _ => Ok(()),
    }
}
