//! `broodmate suite`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use broodmate_base::{Lines, Result};
use broodmate_core::game::{Move, Notation};
use broodmate_formats::epd;
use broodmate_play::Opening;
use broodmate_store::CHAMPION;
use broodmate_tournament::{Analyst, Finding, Problem};
use clap::Args;
use serde_json::{Value, json};

use crate::catalogue::Catalogue;
use crate::contest::Seating;
use crate::limits::each_move;
use crate::players::Players;
use crate::progress::{Progress, print_status, warn};

const DEFAULT_TIME: Duration = Duration::from_secs(1);

/// Score a player on the problems of an EPD file: bm, am and dm
///
/// The player is champion unless named. With no limit given, it has a second for each problem. If it
/// is stopped, the same command resumes.
#[derive(Args)]
pub(crate) struct Arguments {
    /// The problems
    #[arg(value_name = "FILE.epd")]
    file: PathBuf,
    #[command(flatten)]
    player: Players,
    #[command(flatten)]
    seating: Seating,
}

impl Arguments {
    pub(crate) fn run(self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        let player = self.player.exactly::<1>(&[CHAMPION])?;
        let mut lines = Lines::open(&self.file)?;
        lines.skip_title(epd::may_be_position)?;
        let game =
            self.seating.game.choose(&player, catalogue, || epd::game_of(&lines, catalogue))?;
        let (problems, skipped) = Problem::read(game, lines, &warn)?;
        let mut contest = self.seating.contest(game, &player, catalogue)?;
        contest.control = self.seating.limits.timed(each_move(DEFAULT_TIME));
        let mut analyst = Analyst::start(contest, &self.file.to_string_lossy())?;

        let (mut findings, mut solved, mut progress) = (Vec::new(), 0, Progress::start());
        let lines =
            problems.iter().map(|own| Opening { start: own.position.clone(), moves: Vec::new() });
        let is_whole = analyst.search(lines, |finding| {
            solved += usize::from(problems[findings.len()].is_solved_by(&finding));
            findings.push(finding);
            let done = findings.len();
            progress.update(done as f64 / problems.len() as f64, || {
                vec![format!("{solved} of {done} solved")]
            });
            Ok(())
        })?;
        drop(progress);
        if is_whole {
            analyst.finish()?;
        } else {
            let total = problems.len();
            print_status(format_args!(
                "stopped at {} of {total} problems; the same command resumes",
                findings.len()
            ));
        }

        let (results, tried) = (problems.iter().zip(&findings), findings.len());
        let nodes: u64 = findings.iter().map(|finding| finding.nodes).sum();
        if self.seating.json {
            let results =
                Vec::from_iter(results.map(|(problem, finding)| to_json(problem, finding)));
            let all = json!({ "problems": tried, "solved": solved, "skipped": skipped, "nodes": nodes, "results": results });
            return Ok(writeln!(out, "{all}")?);
        }
        for (problem, finding) in
            results.filter(|(problem, finding)| !problem.is_solved_by(finding))
        {
            let played = names(problem, &finding.line[..1]).concat();
            writeln!(out, "{}: played {played}; wanted {}", problem.name, wanted(problem))?;
        }
        let percent = 100.0 * solved as f64 / tried.max(1) as f64;
        writeln!(out, "Solved {solved} of {tried} ({percent:.1}%), in {nodes} nodes.")?;
        if skipped > 0 {
            writeln!(out, "Lines skipped: {skipped}.")?;
        }
        Ok(())
    }
}

fn names(problem: &Problem, moves: &[Move]) -> Vec<String> {
    moves.iter().map(|&mv| problem.position.show_move(mv, Notation::Standard)).collect()
}

fn wanted(problem: &Problem) -> String {
    let list = |start, moves: &[Move]| {
        (!moves.is_empty()).then(|| format!("{start}{}", names(problem, moves).join(" or ")))
    };
    let mate = problem.mate_in.map(|moves| format!("a mate in {moves}"));
    let margin = problem.margin.map(|discs| format!("a score of {discs:+}"));
    let parts = [list("", &problem.best), list("not ", &problem.avoided), mate, margin];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn to_json(problem: &Problem, finding: &Finding) -> Value {
    json!({
        "id": problem.name,
        "solved": problem.is_solved_by(finding),
        "move": names(problem, &finding.line[..1]).concat(),
        "depth": finding.depth,
        "nodes": finding.nodes,
    })
}
