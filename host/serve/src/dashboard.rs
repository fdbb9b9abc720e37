//! The live page of a run.
//!
//! It reads only the run's store, so the server can start and stop while `evolve` runs.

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

use crate::http::{HttpError, HttpResult, Request, Response};
use crate::layout::{self, Tab};

/// The speed is averaged over this many recent steps.
const RECENT_STEPS: u64 = 32;
const MAX_LISTED: usize = 200;
const MAX_COMMANDS: usize = 5;

/// The live page of one run.
pub struct Dashboard {
    pub(crate) folder: PathBuf,
    history: Mutex<RunHistory>,
}

impl Dashboard {
    /// Reads the run in `folder`.
    pub fn open(folder: &Path, catalogue: &RunCatalogue) -> Result<Self> {
        Ok(Self { folder: folder.into(), history: RunHistory::of_run(folder, catalogue)?.into() })
    }

    pub(crate) fn page(&self, catalogue: &RunCatalogue) -> HttpResult {
        let settings = Steering::adjustable(&RunStore::read(&self.folder, catalogue)?)?;
        let heading = heading(&self.history.lock().unwrap_or_else(PoisonError::into_inner));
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
        Ok(layout::page(Some(Tab::Run), &self.folder.to_string_lossy(), content))
    }

    /// The part of the page that is cheap to render, and is polled often.
    pub(crate) fn status(&self, catalogue: &RunCatalogue) -> Result<Markup, HttpError> {
        let store = RunStore::read(&self.folder, catalogue)?;
        let (invocation, progress) =
            (self.steering(catalogue).invocation(&store)?, store.progress()?);
        let speed = invocation
            .filter(|invocation| !invocation.paused)
            .map(|invocation| speed(&store, invocation))
            .transpose()?
            .flatten();
        let left =
            invocation.and_then(|invocation| seconds_left(invocation, progress.games, speed));
        let state = invocation
            .map_or("Stopped", |invocation| if invocation.paused { "Paused" } else { "Breeding" });
        let headlines = [
            ("Games", grouped(progress.games)),
            ("Steps", grouped(progress.next_step.0)),
            ("Games a second", speed.map_or("–".into(), format_speed)),
            ("Time left", left.map_or("–".into(), roughly)),
        ];
        let orders = store.commands()?;
        Ok(html! {
            div.controls data-games=(progress.games) {
                span #state class=(state.to_lowercase()) { (state) }
                @match invocation {
                    Some(Invocation { paused: true, .. }) => button data-action="resume" { "Resume" },
                    Some(_) => button data-action="pause" { "Pause" },
                    None => code { "broodmate evolve --out " (self.folder.display()) },
                }
                @if progress.games > 0 { a href="/viewer?run=last&follow" { "Watch its games" } }
                a href="/viewer?second=run:" { "Play the champion" }
            }
            (tiles(&headlines))
            (workers(store.credits()?, invocation.is_some()))
            @if !orders.is_empty() {
                ul #orders.note { @for order in orders.iter().rev().take(MAX_COMMANDS) { li { (order) } } }
            }
        })
    }

    /// The report's sections, with plots for only those genes that the reader has opened.
    pub(crate) fn plots(
        &self,
        request: &Request,
        catalogue: &RunCatalogue,
    ) -> Result<Markup, HttpError> {
        let mut run = self.history.lock().unwrap_or_else(PoisonError::into_inner);
        run.update(&self.folder, &RunStore::read(&self.folder, catalogue)?, catalogue)?;
        let open: Vec<usize> = request.query_values("gene").collect();
        Ok(html! { (sections(&run, &|gene| open.contains(&gene))) (population_table(&run)) })
    }

    pub(crate) fn steer(
        &self,
        action: &str,
        request: &Request,
        catalogue: &RunCatalogue,
    ) -> HttpResult {
        let steering = self.steering(catalogue);
        match action {
            "pause" => steering.pause(true)?,
            "resume" => steering.pause(false)?,
            "set" => steering.set(&request.json::<Vec<(String, String)>>()?)?,
            _ => return Err(HttpError::not_found()),
        }
        Ok(Response::json(&()))
    }

    fn steering<'a>(&'a self, catalogue: &'a RunCatalogue) -> Steering<'a> {
        Steering { folder: &self.folder, catalogue }
    }
}

/// Games a second, once the current `evolve` has finished a step.
fn speed(store: &RunStore, invocation: Invocation) -> Result<Option<f64>> {
    let recent = Step(store.progress()?.next_step.0.saturating_sub(RECENT_STEPS));
    let steps = store.step_costs_from(recent.max(invocation.first_step))?;
    let games: u64 = steps.iter().map(|step| step.games).sum();
    let seconds =
        steps.iter().map(|step| step.thread_seconds).sum::<f64>() / invocation.threads as f64;
    Ok((seconds > 0.0).then(|| games as f64 / seconds))
}

fn seconds_left(invocation: Invocation, games: u64, speed: Option<f64>) -> Option<f64> {
    let by_time =
        invocation.deadline.map(|end| end.saturating_sub(Timestamp::now().seconds()).max(0) as f64);
    let by_games =
        invocation.games.zip(speed).map(|(end, speed)| end.saturating_sub(games) as f64 / speed);
    by_time.into_iter().chain(by_games).reduce(f64::min)
}

/// The table of workers. It is empty for a run that has never used a cluster.
fn workers(mut credits: Vec<Credit>, is_breeding: bool) -> Markup {
    credits.sort_by_key(|credit| (credit.caught.is_none(), Reverse(credit.games)));
    html! {
        @if !credits.is_empty() {
            div #workers.card.scroll { table {
                tr { th.text { "Worker" } th { "Credited games" } th { "Threads" } th { "Games a second" } }
                @for Credit { name, threads, games, speed, caught } in credits.iter().take(MAX_LISTED) {
                    tr {
                        td.text { (name) @if let Some(reason) = caught { small { " banned: it sent " (reason) } } }
                        td { (grouped(*games)) }
                        @if is_breeding && *threads > 0 { td { (threads) } td { (format_speed(*speed)) } }
                        @else { td { "–" } td { "–" } }
                    }
                }
            } }
        }
    }
}

fn format_speed(games_a_second: f64) -> String {
    format!("{games_a_second:.*}", if games_a_second < 10.0 { 2 } else { 0 })
}

fn population_table(run: &RunHistory) -> Markup {
    let pools = run.pools.iter().enumerate();
    let members =
        pools.flat_map(|(pool, members)| members.iter().map(move |member| (pool, member)));
    html! {
        h2 { "Current population" }
        div #population.card.scroll { table {
            tr { th.text { "Genome" } th { "Pool" } @for (label, _) in run.champion.summary() { th { (label) } } th {} }
            @for (pool, member) in members.take(MAX_LISTED) {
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
