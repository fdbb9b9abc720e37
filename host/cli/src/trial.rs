//! `broodmate trial`.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use broodmate_base::{Error, Result};
use broodmate_core::Seed;
use broodmate_core::game::chess::Chess;
use broodmate_core::search::Limits;
use broodmate_model::{Control, Step};
use broodmate_play::{Entrant, PlayerSpec};
use broodmate_protocol::Stream;
use broodmate_rating::Wdl;
use broodmate_store::{RunStore, find_player, run_store_path};
use broodmate_tournament::{
    ARCHETYPE, Contest, Generation, Participant, SCRAMBLED, generations, pairings, run_player,
};
use clap::{Args, value_parser};

use crate::catalogue::Catalogue;
use crate::common::Threads;
use crate::contest::report_forfeits;
use crate::limits::LimitArgs;
use crate::progress::Progress;

const DEFAULT_NODES: u64 = 200;

/// Play fixed players against each generation of a run, and keep their scores in it for `report`
///
/// With no limit given, a move takes 200 nodes.
#[derive(Args)]
pub(crate) struct Arguments {
    /// The run's folder
    run: PathBuf,
    /// Any players, or archetype (the population's medians) or scrambled (a random genome)
    /// [default: those two, greedy and, in chess, default]
    players: Vec<String>,
    /// The most generations to try, spread evenly from the first to the last
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = value_parser!(u64).range(1..=1000))]
    generations: u64,
    /// How many games against each, rounded up to whole pairs
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u16).range(1..))]
    games: u16,
    /// The random seed for the openings and the sample of members
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    threads: Threads,
}

/// One player's score against each generation that it has finished with.
type Scores = Vec<(Step, Wdl)>;

impl Arguments {
    pub(crate) fn run(self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        let in_store = |error: Error| error.at(run_store_path(&self.run).display());
        let store = RunStore::read(&self.run, catalogue).map_err(in_store)?;
        let generations = generations(&store, self.generations, self.pairs(), Seed(self.seed))
            .map_err(in_store)?;
        let names = self.names(&store);
        let contest = self.contest(&names, &generations, &store, catalogue)?;
        let save = |name: &str, scores: &Scores| store.save_trial(name, scores).map_err(in_store);
        let scores = self.play(&contest.into(), &names, &generations, save)?;
        write_table(&names, &generations, &scores, out)
    }

    fn pairs(&self) -> usize {
        self.games.div_ceil(2).into()
    }

    fn names(&self, store: &RunStore) -> Vec<&str> {
        match self.players.is_empty() {
            true if store.species().game().is::<Chess>() => {
                vec![ARCHETYPE, "default", "greedy", SCRAMBLED]
            }
            true => vec![ARCHETYPE, "greedy", SCRAMBLED],
            false => self.players.iter().map(String::as_str).collect(),
        }
    }

    fn contest(
        &self,
        names: &[&str],
        generations: &[Generation],
        store: &RunStore,
        catalogue: &Catalogue,
    ) -> Result<Contest> {
        let (game, seed) = (store.species().game(), Seed(self.seed));
        let mut lineup = self.limits.lineup(game, &[], Stream::Stderr, catalogue)?;
        for &name in names {
            let derived = run_player(name, store, seed)?.map(PlayerSpec::Genome);
            let player = derived.map_or_else(|| find_player(name, catalogue), Ok)?;
            lineup.players.push(Participant::new(game, Entrant::new(name, player))?);
        }
        for member in generations.iter().flat_map(|generation| &generation.members) {
            let name = format!("{}#{}", self.run.display(), member.id);
            let entrant = Entrant::new(name, PlayerSpec::Genome(member.clone()));
            lineup.players.push(Participant::new(game, entrant)?);
        }
        let mut contest = Contest::new(game, lineup);
        contest.control = self.limits.timed(Control::each_move(Limits::nodes(DEFAULT_NODES)));
        (contest.seed, contest.threads) = (seed, self.threads.count());
        contest.check().map(|()| contest)
    }

    /// Saves a player's scores once it has played every generation.
    fn play(
        &self,
        contest: &Arc<Contest>,
        names: &[&str],
        generations: &[Generation],
        save: impl Fn(&str, &Scores) -> Result<()>,
    ) -> Result<Vec<Scores>> {
        let (all_names, pairs) = (contest.lineup.names(), self.pairs());
        let (mut scores, mut tally, mut done) =
            (vec![Scores::new(); names.len()], Wdl::default(), 0);
        let mut progress = Progress::start();
        contest.play(&mut pairings(names.len(), generations, pairs), &mut |pair| {
            report_forfeits(&pair, &all_names);
            let (player, step) = (pair[0].players[0], generations[pair[0].round as usize].step);
            for game in &pair {
                match game.outcome.verdict.winner.map(|side| game.player(side)) {
                    None => tally.draws += 1,
                    Some(winner) if winner == player => tally.wins += 1,
                    Some(_) => tally.losses += 1,
                }
            }
            done += 1;
            if done % pairs == 0 {
                scores[player].push((step, std::mem::take(&mut tally)));
                if scores[player].len() == generations.len() {
                    save(names[player], &scores[player])?;
                }
            }
            let share = done as f64 / (names.len() * generations.len() * pairs) as f64;
            progress.update(share, || vec![format!("{} against step {step}", names[player])]);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(scores)
    }
}

/// Each player's share of the points, in a row for each generation.
fn write_table(
    names: &[&str],
    generations: &[Generation],
    scores: &[Scores],
    out: &mut dyn Write,
) -> Result<()> {
    let width = |name: &str| name.chars().count().max(6) + 2;
    let headings: String = names.iter().map(|name| format!("{name:>0$}", width(name))).collect();
    writeln!(out, "  step{headings}")?;
    for (row, Generation { step, .. }) in generations.iter().enumerate() {
        write!(out, "{step:>6}")?;
        for (name, scores) in names.iter().zip(scores) {
            let percent = |(_, tally): &(Step, Wdl)| {
                format!("{:.1}%", 100.0 * tally.points() / tally.games() as f64)
            };
            write!(out, "{:>1$}", scores.get(row).map_or("-".into(), percent), width(name))?;
        }
        writeln!(out)?;
    }
    Ok(())
}
