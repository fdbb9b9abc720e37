//! The page of a run, which keeps up with it as it breeds.
//!
//! It knows the run only through its store, so it may come and go while the breeder carries on.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use broodmate_base::{Result, Timestamp};
use broodmate_model::Step;
use broodmate_play::Credit;
use broodmate_report::{RunHistory, grouped, heading, roughly, sections, tiles};
use broodmate_run::{RunCatalogue, Steering};
use broodmate_store::{Invocation, RunStore};
use maud::{Markup, html};

use crate::http::{Answer, Refusal, Reply, Request};
use crate::shell::{self, Tab};

/// The speed is that of so many of the latest steps.
const RECENT_STEPS: u64 = 32;
const MOST_LISTED: usize = 200;
const MOST_ORDERS: usize = 5;

pub struct Dashboard {
    pub(super) folder: PathBuf,
    chronicle: Mutex<RunHistory>,
}

impl Dashboard {
    pub fn open(folder: &Path, catalogue: &RunCatalogue) -> Result<Self> {
        Ok(Self { folder: folder.into(), chronicle: RunHistory::of_run(folder, catalogue)?.into() })
    }

    pub(super) fn page(&self, catalogue: &RunCatalogue) -> Answer {
        let settings = Steering::adjustable(&RunStore::read(&self.folder, catalogue)?)?;
        let heading = heading(&self.chronicle.lock().unwrap_or_else(PoisonError::into_inner));
        let content = html! {
            (heading)
            div #status { (self.status(catalogue)?) }
            details #panel {
                summary { "Change settings" small { "from the next step, and recorded, so that the run can be replayed" } }
                form #settings.card {
                    div.fields {
                        @for (name, value) in &settings { label { (name) input name=(name) value=(value) required; } }
                    }
                    button.primary { "Apply" }
                }
            }
            div #plots { p.note { "Drawing…" } }
        };
        Ok(shell::page(Some(Tab::Run), &self.folder.to_string_lossy(), content))
    }

    /// The part of the page that is cheap to make, and is fetched often.
    pub(super) fn status(&self, catalogue: &RunCatalogue) -> Result<Markup, Refusal> {
        let store = RunStore::read(&self.folder, catalogue)?;
        let (call, standing) = (self.remote(catalogue).call(&store)?, store.progress()?);
        let speed =
            call.filter(|call| !call.paused).map(|call| speed(&store, call)).transpose()?.flatten();
        let left = call.and_then(|call| seconds_left(call, standing.games, speed));
        let state = call.map_or("Stopped", |call| if call.paused { "Paused" } else { "Breeding" });
        let facts = [
            ("Games", grouped(standing.games)),
            ("Steps", grouped(standing.next_step.0)),
            ("Games a second", speed.map_or("–".into(), rate)),
            ("Time left", left.map_or("–".into(), roughly)),
        ];
        let orders = store.commands()?;
        Ok(html! {
            div.controls data-games=(standing.games) {
                span #state class=(state.to_lowercase()) { (state) }
                @match call {
                    Some(Invocation { paused: true, .. }) => button data-action="resume" { "Resume" },
                    Some(_) => button data-action="pause" { "Pause" },
                    None => code { "broodmate evolve --out " (self.folder.display()) },
                }
                @if standing.games > 0 { a href="/viewer?run=last&follow" { "Watch its games" } }
                a href="/viewer?second=run:" { "Play the champion" }
            }
            (tiles(&facts))
            (workers(store.credits()?, call.is_some()))
            @if !orders.is_empty() {
                ul #orders.note { @for order in orders.iter().rev().take(MOST_ORDERS) { li { (order) } } }
            }
        })
    }

    /// The report's sections, with plots for only those genes that the reader has opened.
    pub(super) fn plots(
        &self,
        request: &Request,
        catalogue: &RunCatalogue,
    ) -> Result<Markup, Refusal> {
        let mut run = self.chronicle.lock().unwrap_or_else(PoisonError::into_inner);
        run.catch_up(&self.folder, &RunStore::read(&self.folder, catalogue)?, catalogue)?;
        let open: Vec<usize> = request.numbers("gene").collect();
        Ok(html! { (sections(&run, &|gene| open.contains(&gene))) (living(&run)) })
    }

    pub(super) fn steer(
        &self,
        action: &str,
        request: &Request,
        catalogue: &RunCatalogue,
    ) -> Answer {
        let remote = self.remote(catalogue);
        match action {
            "pause" => remote.pause(true)?,
            "resume" => remote.pause(false)?,
            "set" => remote.set(&request.json::<Vec<(String, String)>>()?)?,
            _ => return Err(Refusal::not_found()),
        }
        Ok(Reply::json(&()))
    }

    fn remote<'a>(&'a self, catalogue: &'a RunCatalogue) -> Steering<'a> {
        Steering { folder: &self.folder, catalogue }
    }
}

/// In games a second, once this call has finished a step.
fn speed(store: &RunStore, call: Invocation) -> Result<Option<f64>> {
    let recent = Step(store.progress()?.next_step.0.saturating_sub(RECENT_STEPS));
    let steps = store.step_costs_from(recent.max(call.first_step))?;
    let games: u64 = steps.iter().map(|step| step.games).sum();
    let seconds = steps.iter().map(|step| step.thread_seconds).sum::<f64>() / call.threads as f64;
    Ok((seconds > 0.0).then(|| games as f64 / seconds))
}

fn seconds_left(call: Invocation, games: u64, speed: Option<f64>) -> Option<f64> {
    let by_time =
        call.deadline.map(|end| end.saturating_sub(Timestamp::now().seconds()).max(0) as f64);
    let by_games =
        call.games.zip(speed).map(|(end, speed)| end.saturating_sub(games) as f64 / speed);
    by_time.into_iter().chain(by_games).reduce(f64::min)
}

/// Nothing, for a run that has never been on a cluster.
fn workers(mut credits: Vec<Credit>, is_breeding: bool) -> Markup {
    credits.sort_by_key(|credit| (credit.caught.is_none(), Reverse(credit.games)));
    html! {
        @if !credits.is_empty() {
            div #workers.card.scroll { table {
                tr { th.text { "Worker" } th { "Credited games" } th { "Threads" } th { "Games a second" } }
                @for Credit { name, threads, games, speed, caught } in credits.iter().take(MOST_LISTED) {
                    tr {
                        td.text { (name) @if let Some(flaw) = caught { small { " shut out: it sent " (flaw) } } }
                        td { (grouped(*games)) }
                        @if is_breeding && *threads > 0 { td { (threads) } td { (rate(*speed)) } }
                        @else { td { "–" } td { "–" } }
                    }
                }
            } }
        }
    }
}

fn rate(games_a_second: f64) -> String {
    format!("{games_a_second:.*}", if games_a_second < 10.0 { 2 } else { 0 })
}

fn living(run: &RunHistory) -> Markup {
    let pools = run.pools.iter().enumerate();
    let members =
        pools.flat_map(|(pool, members)| members.iter().map(move |member| (pool, member)));
    html! {
        h2 { "The living" }
        div #living.card.scroll { table {
            tr { th.text { "Genome" } th { "Pool" } @for (label, _) in run.champion.summary() { th { (label) } } th {} }
            @for (pool, member) in members.take(MOST_LISTED) {
                tr {
                    td.text { (member.id) @if member.id == run.champion.id { small { " champion" } } }
                    td { (pool) }
                    @for (_, value) in member.summary() { td { (value.round() as i64) } }
                    td { a href={ "/viewer?second=run:" (member.id) } { "Play" } }
                }
            }
        } }
    }
}
