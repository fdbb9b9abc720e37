//! A match, a league and an experiment, through the library.
//!
//! `cargo run --release --example workbench -- FOLDER` keeps the last two in that folder.

use std::ops::ControlFlow;
use std::path::PathBuf;

use broodmate::experiment::Experiment;
use broodmate::tournament::{Contest, Format, League, LeagueSchedule, Match, Sprt};
use broodmate::{Catalogue, Effort, Result};

const EXPERIMENT: &str = "
budget = 256 games
seeds = 1-2
checkpoints = 2
match games = 10
match limits = nodes=200

[lamarck]

[es]
scheme = es
";

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).unwrap_or("workbench".into()));
    let catalogue = Catalogue::default();

    // Node odds, until an SPRT decides. With no folder, the games are kept in memory.
    let odds = ["player=champion name=more nodes=800", "player=champion name=fewer nodes=200"];
    let mut league = League::open(Contest::among(&odds, &catalogue)?, None)?;
    let test = Match { games: 1000, sprt: Some(Sprt::new(0.0, 100.0)) };
    let standings = test.play(&mut league, |_, _| {})?;
    println!("{} won, {} drawn, {} lost\n", standings.wins, standings.draws, standings.losses);

    let mut contest = Contest::among(&["champion", "greedy", "random"], &catalogue)?;
    contest.lineup.limits = "nodes=200".parse()?;
    let mut league = League::open(contest, Some(&folder.join("league")))?;
    let schedule = LeagueSchedule { meetings: league.meetings(Format::RoundRobin), rounds: 5 };
    league.play(&schedule, |_| ControlFlow::Continue(()))?;
    println!("{}", league.tables(0.0)?);

    let (experiment, effort) = (Experiment::from_text(EXPERIMENT)?, Effort::default());
    if let Some(findings) =
        experiment.run(&folder.join("experiment"), &effort, &catalogue, |_| {})?
    {
        print!("{findings}");
    }
    Ok(())
}
