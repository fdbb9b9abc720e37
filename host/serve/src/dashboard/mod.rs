//! The live page of a run.
//!
//! It reads only the run's store, so the server can start and stop while `evolve` runs.

mod status;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use broodmate_base::Result;
use broodmate_report::{RunHistory, heading, sections};
use broodmate_run::{Adjustable, RunCatalogue, Steering};
use broodmate_store::RunStore;
use maud::{Markup, html};

use crate::http::{HttpError, HttpResult, Request, Response};
use crate::layout::{self, Tab};

const MAX_LISTED: usize = 200;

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
        let store = RunStore::read(&self.folder, catalogue)?;
        let (settings, heading) =
            (Steering::adjustable(&store)?, heading(&*self.history(&store, catalogue)?));
        let content = html! {
            (heading)
            div #status { (self.status(catalogue)?) }
            details #panel {
                summary { "Change settings" small { "from the next step, and recorded, so that the run can be replayed" } }
                form #settings.card {
                    div.fields {
                        @for Adjustable { name, value, .. } in &settings {
                            label { (name) input name=(name) value=(value) required autocomplete="off"; small {} }
                        }
                    }
                    button.primary { "Apply" }
                }
            }
            div #plots { p.note { "Drawing…" } }
        };
        Ok(layout::page(Some(Tab::Run), &self.folder.to_string_lossy(), content))
    }

    pub(crate) fn status(&self, catalogue: &RunCatalogue) -> Result<Markup> {
        status::markup(self.steering(catalogue))
    }

    /// The report's sections, with plots for only those genes that the reader has opened.
    pub(crate) fn plots(
        &self,
        request: &Request,
        catalogue: &RunCatalogue,
    ) -> Result<Markup, HttpError> {
        let run = self.history(&RunStore::read(&self.folder, catalogue)?, catalogue)?;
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

    fn history(
        &self,
        store: &RunStore,
        catalogue: &RunCatalogue,
    ) -> Result<MutexGuard<'_, RunHistory>> {
        let mut history = self.history.lock().unwrap_or_else(PoisonError::into_inner);
        history.update(&self.folder, store, catalogue)?;
        Ok(history)
    }

    fn steering<'a>(&'a self, catalogue: &'a RunCatalogue) -> Steering<'a> {
        Steering { folder: &self.folder, catalogue }
    }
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
