//! The breeder's end of the table of commands.

use broodmate_base::{Result, Timestamp};
use broodmate_model::{SettingChange, Step};
use broodmate_store::{Command, Invocation};

use crate::{Effort, Run};

impl Run {
    /// Tells onlookers of this call. A pause that was meant for the last one is lifted.
    pub(super) fn announce(&mut self, effort: &Effort) -> Result<Invocation> {
        let seconds = effort.time.and_then(|time| i64::try_from(time.as_secs()).ok());
        let call = Invocation {
            first_step: self.standing.next_step,
            threads: self.threads(effort).get(),
            games: effort.games,
            deadline: seconds.map(|seconds| seconds.saturating_add(Timestamp::now().seconds())),
            paused: false,
        };
        self.store.set_invocation(&call)?;
        for order in self.store.waiting_commands()? {
            if order.command == Command::Pause {
                self.store.answer(order.number, Err("the breeder had stopped"))?;
            }
        }
        self.take_orders(call.first_step, effort)?;
        self.commit()?;
        Ok(call)
    }

    /// Answers the commands that wait, given the first step that has not been started.
    pub(super) fn take_orders(&mut self, step: Step, effort: &Effort) -> Result<()> {
        let (mut numbers, mut changes) = (Vec::new(), Vec::new());
        for order in self.store.waiting_commands()? {
            if let Command::Set { name, value } = order.command {
                numbers.push(order.number);
                changes.push(SettingChange { step, name, value });
            } else {
                effort.requests.pause.set(order.command == Command::Pause);
                self.store.answer(order.number, Ok(step))?;
            }
        }
        if changes.is_empty() {
            return Ok(());
        }
        // Together, since some settings make sense only as a pair.
        let refusal = self.changes.add(&changes).err().map(|error| error.to_string());
        if refusal.is_none() {
            self.store.discard_rewound_games();
        }
        let answer = refusal.as_deref().map_or(Ok(step), Err);
        numbers.into_iter().try_for_each(|number| self.store.answer(number, answer))
    }

    /// With no step in play: saves, waits out any pause, and makes the changes that are due.
    pub(super) fn rest(
        &mut self,
        call: Invocation,
        effort: &Effort,
        has_time: impl Fn() -> bool,
    ) -> Result<()> {
        let step = self.standing.next_step;
        loop {
            self.take_orders(step, effort)?;
            let paused = effort.requests.pause.is_on();
            if paused {
                // Files follow the store, and whoever sees the pause may copy them at once.
                self.commit()?;
            }
            self.store.set_invocation(&Invocation { paused, ..call })?;
            self.commit()?;
            if !paused || effort.requests.quit.is_on() || !has_time() {
                break;
            }
            let is_quiet = || self.store.waiting_commands().is_ok_and(|orders| orders.is_empty());
            effort.requests.rest_while(|| has_time() && is_quiet());
        }
        if self.changes.are_due_by(step) {
            let mut scheme = self.changes.enforce(step)?;
            scheme.restore(&self.scheme.checkpoint()?, step, self.store.archive())?;
            self.scheme = scheme;
        }
        Ok(())
    }
}
