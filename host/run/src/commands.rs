//! The breeder's side of steering: it applies the commands that [`Steering`](crate::Steering)
//! queues in the store.

use broodmate_base::{Result, Timestamp};
use broodmate_model::{SettingChange, Step};
use broodmate_store::{Command, Invocation};

use crate::{Effort, Run};

impl Run {
    /// Records this call of `evolve` for other processes to see, and rejects any pause that was
    /// meant for the previous one.
    pub(super) fn start_invocation(&mut self, effort: &Effort) -> Result<Invocation> {
        let seconds = effort.time.and_then(|time| i64::try_from(time.as_secs()).ok());
        let invocation = Invocation {
            first_step: self.progress.next_step,
            threads: self.threads(effort).get(),
            games: effort.games,
            deadline: seconds.map(|seconds| seconds.saturating_add(Timestamp::now().seconds())),
            paused: false,
        };
        self.store.set_invocation(&invocation)?;
        for queued in self.store.waiting_commands()? {
            if queued.command == Command::Pause {
                self.store.answer(queued.number, Err("the breeder had stopped"))?;
            }
        }
        self.apply_commands(invocation.first_step, effort)?;
        self.commit()?;
        Ok(invocation)
    }

    /// Applies and answers the queued commands. `step` is the first step that has not been started.
    pub(super) fn apply_commands(&mut self, step: Step, effort: &Effort) -> Result<()> {
        let (mut numbers, mut changes) = (Vec::new(), Vec::new());
        for queued in self.store.waiting_commands()? {
            if let Command::Set { name, value } = queued.command {
                numbers.push(queued.number);
                changes.push(SettingChange { step, name, value });
            } else {
                effort.requests.pause.set(queued.command == Command::Pause);
                self.store.answer(queued.number, Ok(step))?;
            }
        }
        if changes.is_empty() {
            return Ok(());
        }
        // All at once, since some settings are valid only as a pair.
        let refusal = self.changes.add(&changes).err().map(|error| error.to_string());
        if refusal.is_none() {
            self.store.discard_rewound_games();
        }
        let answer = refusal.as_deref().map_or(Ok(step), Err);
        numbers.into_iter().try_for_each(|number| self.store.answer(number, answer))
    }

    /// Commits, waits until any pause ends, and applies the setting changes that are due. No step
    /// may be in play.
    pub(super) fn pause_and_apply_changes(
        &mut self,
        invocation: Invocation,
        effort: &Effort,
        has_time: impl Fn() -> bool,
    ) -> Result<()> {
        let step = self.progress.next_step;
        loop {
            self.apply_commands(step, effort)?;
            let paused = effort.requests.pause.is_on();
            if paused {
                // Update the files before showing the pause, as a user may copy them at once.
                self.commit()?;
            }
            self.store.set_invocation(&Invocation { paused, ..invocation })?;
            self.commit()?;
            if !paused || effort.requests.quit.is_on() || !has_time() {
                break;
            }
            let is_quiet =
                || self.store.waiting_commands().is_ok_and(|commands| commands.is_empty());
            effort.requests.wait_while(|| has_time() && is_quiet());
        }
        if self.changes.are_due_by(step) {
            let mut scheme = self.changes.activate(step)?;
            scheme.restore(&self.scheme.checkpoint()?, step, self.store.archive())?;
            self.scheme = scheme;
        }
        Ok(())
    }
}
