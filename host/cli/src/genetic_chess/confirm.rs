//! `-confirm`: checking a file of games against the rules.

use std::io::Write;
use std::path::Path;

use broodmate_base::{Error, Result};
use broodmate_core::game::{Notation, Reason, Verdict};
use broodmate_formats::pgn::{End, GameResult, Mainline, RawGame, Replayed};
use broodmate_model::{AnyGame, AnyRecord};

use super::records::sheets;
use crate::progress::say;

/// The endings that the moves themselves show.
const BY_RULE: [Reason; 5] = [
    Reason::Checkmate,
    Reason::Stalemate,
    Reason::InsufficientMaterial,
    Reason::Repetition,
    Reason::MoveLimit,
];

/// Reports the first fault of each game, and says whether there was none.
pub fn run(path: &Path, out: &mut dyn Write) -> Result<bool> {
    let (mut right, mut wrong, mut skipped) = (0, 0, 0);
    for sheet in sheets(path)? {
        let checked = sheet.and_then(|sheet| match sheet.replay(AnyGame::chess())? {
            Replayed::Game(replay) => check(&sheet, &replay).map(|()| right += 1),
            Replayed::Skipped(warning) => {
                skipped += 1;
                say(warning);
                Ok(())
            }
        });
        if let Err(fault) = checked {
            wrong += 1;
            say(fault);
        }
    }
    writeln!(out, "{}: {right} confirmed, {wrong} wrong, {skipped} skipped", path.display())?;
    Ok(wrong == 0)
}

fn check(sheet: &RawGame, replay: &Mainline) -> Result<()> {
    let mut record = AnyRecord::new(&replay.start, &[]);
    for ((written, &mv), after) in
        sheet.moves.iter().zip(&replay.moves).zip(&replay.positions()[1..])
    {
        let Some(mv) = mv else {
            record = AnyRecord::new(after, &[]);
            continue;
        };
        let spelling = |notation| record.position().show_move(mv, notation);
        let (text, san) = (&written.text, spelling(Notation::Standard));
        let has_marks =
            [Notation::Coordinates, Notation::Chess960].iter().all(|&own| spelling(own) != *text);
        let marks = [('x', "capture"), ('#', "mate"), ('+', "check")];
        let wrong = marks.into_iter().find(|&(mark, _)| text.contains(mark) != san.contains(mark));
        if let Some((mark, what)) = wrong.filter(|_| has_marks) {
            let fault =
                if san.contains(mark) { "lacks the mark of a" } else { "is wrongly marked as a" };
            let error =
                Error::new(format!("`{text}` {fault} {what}")).at(sheet.location(written.line));
            return Err(error.help(format!("write `{san}`")));
        }
        record.play(mv);
    }
    let line = sheet.find_tag("Result").map_or(sheet.line, |tag| tag.line);
    check_result(sheet, record.verdict()).map_err(|error| error.at(sheet.location(line)))
}

fn check_result(sheet: &RawGame, verdict: Option<Verdict>) -> Result<()> {
    let (result, termination) = (sheet.result(), sheet.tag("Termination"));
    if let Some(tag) = sheet.tag("Result").filter(|tag| GameResult::parse(tag) != Some(result)) {
        let error = Error::new(format!("the tag says {tag}, but the game ends with {result}"));
        return Err(error.help("make them agree"));
    }
    let named = BY_RULE
        .into_iter()
        .find(|reason| termination.is_some_and(|text| text.eq_ignore_ascii_case(reason.name())));
    if let Some(named) = named.filter(|&named| verdict.is_none_or(|own| own.reason != named)) {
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
        None if !matches!(sheet.end, End::Marked(_)) && termination.is_none() => {
            let error = Error::new("the game stops with no result and no reason");
            Err(error.help("add the missing moves, or its result after the last one"))
        }
        _ => Ok(()),
    }
}
