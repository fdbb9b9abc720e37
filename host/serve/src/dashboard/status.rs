//! The part of the dashboard that is cheap to render, and is polled often.

use std::cmp::Reverse;
use std::time::Duration;

use broodmate_base::{Digest, Result, Timestamp, shell};
use broodmate_model::Step;
use broodmate_play::Credit;
use broodmate_report::{grouped, roughly, tiles};
use broodmate_run::{Adjustable, Steering};
use broodmate_store::{Invocation, RUN_FORMAT, RunStore};
use maud::{Markup, html};
use serde_json::json;

use super::MAX_LISTED;

/// The speed is averaged over this many recent steps.
const RECENT_STEPS: u64 = 32;
const MAX_COMMANDS: usize = 5;
/// After this long without a step or a heartbeat, the page says so and gives no speed.
const PATIENCE: Duration = Duration::from_secs(6);

pub(super) fn markup(steering: Steering<'_>) -> Result<Markup> {
    let Steering { folder, catalogue } = steering;
    let store = RunStore::read(folder, catalogue)?;
    let (invocation, progress) = (steering.invocation(&store)?, store.progress()?);
    let is_long = |time: &Duration| *time >= PATIENCE;
    let silence = invocation.and(RUN_FORMAT.since_heartbeat(folder)).filter(is_long);
    let age = step_age(&store)?.filter(is_long);
    let (class, state) = match (invocation, silence) {
        (None, _) => ("stopped", "Stopped".into()),
        (_, Some(time)) => {
            ("silent", format!("Not responding for {}", roughly(time.as_secs_f64())))
        }
        (Some(Invocation { paused: true, .. }), _) => ("paused", "Paused".into()),
        _ => ("breeding", "Breeding".into()),
    };
    let is_current = class == "breeding" && age.is_none();
    let speed = invocation.filter(|_| is_current).map_or(Ok(None), |own| speed(&store, own))?;
    let left = invocation.and_then(|invocation| seconds_left(invocation, progress.games, speed));
    let headlines = [
        ("Games", grouped(progress.games)),
        ("Steps", grouped(progress.next_step.0)),
        ("Games a second", speed.map_or("–".into(), format_speed)),
        ("Time left", left.map_or("–".into(), roughly)),
    ];
    let orders = store.commands()?;
    Ok(html! {
        (marks(&store)?)
        div.controls {
            span #state class=(class) { (state) }
            small #age { @if let Some(age) = age { "The last step ended " (roughly(age.as_secs_f64())) " ago." } }
            @match invocation {
                Some(Invocation { paused: true, .. }) => button data-action="resume" { "Resume" },
                Some(_) => button data-action="pause" { "Pause" },
                None => code { "broodmate evolve --out " (shell::quote(&folder.to_string_lossy())) },
            }
            @if progress.games > 0 { a href="/viewer?run=last&follow" { "Watch its games" } }
            a href="/viewer?second=run:" { "Play the champion" }
        }
        (tiles(&headlines))
        (workers(store.credits()?, is_current))
        @if !orders.is_empty() {
            ul #orders.note { @for order in orders.iter().rev().take(MAX_COMMANDS) { li { (order) } } }
        }
    })
}

/// What the script needs to keep the rest of the page true: which run this is, a digest of all that
/// the plots show, and the settings.
fn marks(store: &RunStore) -> Result<Markup> {
    let run = store.mark(Step(0))?.unwrap_or_default().with(format!("{:?}", store.settings()?));
    let plotted =
        (store.progress()?, store.first_game(), store.trials_by_games()?, store.changes()?.len());
    let describe = |Adjustable { name, value, pending }| {
        let pending = pending.into_iter().map(|(value, step)| match step {
            Some(step) => format!("{value} from step {step}"),
            None => format!("{value} when the breeder sees it"),
        });
        json!({ "name": name, "value": value, "pending": Vec::from_iter(pending) })
    };
    let settings = json!(Vec::from_iter(Steering::adjustable(store)?.into_iter().map(describe)));
    let version = Digest::default().with(format!("{plotted:?}"));
    Ok(
        html! { span #marks data-run=(run) data-version=(version) data-settings=(settings) hidden {} },
    )
}

/// The time since the last step ended.
fn step_age(store: &RunStore) -> Result<Option<Duration>> {
    let Some(last) = store.progress()?.next_step.0.checked_sub(1) else { return Ok(None) };
    let seconds = Timestamp::now().seconds() - store.step(Step(last))?.finished.seconds();
    Ok(seconds.try_into().ok().map(Duration::from_secs))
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
