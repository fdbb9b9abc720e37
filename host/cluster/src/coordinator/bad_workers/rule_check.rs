//! The rule check: whether an outcome could have come from its job, judged without a search.

use broodmate_core::game::{Reason, Verdict};
use broodmate_model::{AnyGame, Outcome};
use broodmate_play::{Job, Opening};

/// More than days of search would visit, but small enough that the sum over a run cannot overflow.
const MAX_NODES: u64 = 1 << 40;

/// Checks the opening, the moves, the lines and the result. An error completes "it sent ...".
pub(crate) fn check_rules(game: AnyGame, job: &Job, outcome: &Outcome) -> Result<(), &'static str> {
    let require = |holds: bool, or_else| if holds { Ok(()) } else { Err(or_else) };
    let Outcome { moves, scores, lines, notes, verdict, nodes, flagged, .. } = outcome;
    let Opening { start, moves: opening } = job.full_opening(game);
    require(moves.starts_with(&opening), "a game with the wrong opening")?;
    let score_count = if job.keeps_scores() { moves.len() } else { 0 };
    require(scores.len() == score_count, "a game with the wrong number of scores")?;
    let count = |is_wanted| if is_wanted && moves.len() > opening.len() { moves.len() } else { 0 };
    require(lines.len() == count(job.wants_lines), "a game with the wrong number of lines")?;
    require(notes.len() == count(job.wants_notes), "a game with the wrong number of notes")?;
    require(*nodes <= MAX_NODES, "an absurd count of nodes")?;

    let (end, by_the_rules) = start.replay(moves, opening.len()).ok_or("an illegal move")?;
    let mut position = start;
    for (&mv, line) in moves.iter().zip(lines) {
        position = position.play(mv);
        require(position.is_legal_line(line), "an illegal line")?;
    }

    let mover = end.side_to_move();
    let adjudicated = || job.adjudication.verdict(&end, moves.len(), scores);
    let ending = match by_the_rules.or_else(adjudicated) {
        Some(verdict) => (verdict, None),
        None if job.controls()[mover.index()].clock.is_none() => return Err("an unfinished game"),
        None if end.can_win(!mover) => (Verdict::win(!mover, Reason::Time), Some(mover)),
        None => (Verdict::draw(Reason::Time), Some(mover)),
    };
    require((*verdict, *flagged) == ending, "a result that does not match its moves")
}

#[cfg(test)]
mod tests {
    use broodmate_base::Stop;
    use broodmate_core::search::Limits;
    use broodmate_core::{Seed, Side};
    use broodmate_model::{Control, SpeciesCatalogue};
    use broodmate_play::JobRunner;
    use broodmate_store::find_genome;

    use super::*;

    #[test]
    fn a_true_game_passes_and_each_kind_of_forgery_is_named() {
        let champion = find_genome("champion", &SpeciesCatalogue::default()).unwrap();
        let (game, control) = (champion.species().game(), Control::each_move(Limits::nodes(300)));
        let mut job = Job::new([champion.clone(), champion], control, Seed(1));
        (job.opening_plies, job.wants_lines) = (4, true);
        let truth = JobRunner::new(Stop::default()).play(game, &job).unwrap();
        assert_eq!(check_rules(game, &job, &truth), Ok(()));

        let names = |offence: &str, forge: fn(&mut Outcome)| {
            let mut forged = truth.clone();
            forge(&mut forged);
            let found = check_rules(game, &job, &forged).unwrap_err();
            assert!(found.contains(offence), "{found}");
        };
        names("wrong opening", |game| game.moves.swap(0, 2));
        names("illegal move", |game| game.moves[9] = game.moves[8]);
        names("illegal line", |game| game.lines[9] = vec![game.moves[9]]);
        names("number of scores", |game| game.scores.push(None));
        names("number of lines", |game| game.lines.clear());
        names("nodes", |game| game.nodes = u64::MAX);
        names("does not match", |game| {
            game.verdict = Verdict::win(Side::First, Reason::Resignation)
        });
        names("does not match", |game| game.flagged = Some(Side::First));
        names("unfinished", |game| {
            game.moves.truncate(10);
            game.lines.truncate(10);
        });
    }

    #[test]
    fn a_game_cannot_go_on_after_a_draw_by_rule() {
        let (start, mut moves) =
            (SpeciesCatalogue::default().game("chess").unwrap().start(), Vec::new());
        for text in ["Nf3", "Nf6", "Ng1", "Ng8"].iter().cycle().take(9) {
            moves.push(start.after(&moves).parse_move(text).unwrap());
        }
        assert_eq!(
            start.replay(&moves[..8], 0).unwrap().1,
            Some(Verdict::draw(Reason::Repetition))
        );
        assert!(start.replay(&moves, 0).is_none() && start.replay(&moves, 9).is_some());
    }
}
