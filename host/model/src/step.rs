//! The steps of a run, and changes of setting that take effect at one.

use std::fmt;

/// The number of a step of a run, from 0: one batch of games and the breeding that follows it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Step(pub u64);

impl fmt::Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// A setting's new value. It displays as a line of a config file.
#[derive(Clone, Debug, PartialEq)]
pub struct SettingChange {
    /// The first step with the new value.
    pub step: Step,
    /// The setting's name.
    pub name: String,
    /// The new value.
    pub value: String,
}

impl SettingChange {
    /// The start of such a line in a config file.
    pub(crate) const PREFIX: &str = "from step ";
}

impl fmt::Display for SettingChange {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}: {} = {}", Self::PREFIX, self.step, self.name, self.value)
    }
}
