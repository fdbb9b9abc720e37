//! The settings of a run, in `name = value` form.

mod file;

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use broodmate_base::{AMBIGUOUS_COMMA, Error, Result, plain_number, single_spaced};

use crate::step::{SettingChange, Step};

pub use file::config_line;

/// The settings that a user gave, with typed accessors.
///
/// Each part of a run asks for its own settings, with their defaults and ranges. The resolved values
/// are stored with the run, and apply when it resumes. It is an error to give another value then, or
/// to give a setting that nothing asks for.
///
/// ```
/// let mut settings = broodmate_model::Settings::default();
/// settings.set("games per step", 16);
/// assert_eq!(settings.number("games per step", 32, 2..=1000)?, 16);
/// assert_eq!(settings.number("opening plies", 8, 0..=40)?, 8);
/// # Ok::<(), broodmate_base::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Settings {
    given: Vec<Assignment>,
    stored: Option<Vec<(String, String)>>,
    resolved: Vec<ResolvedSetting>,
    /// Optional settings that were asked for and have no value.
    unset: Vec<&'static str>,
    /// Settings that were changed after the run started.
    amended: Vec<String>,
    /// The lines above a file's first setting, each as a name with no value.
    title: Vec<Assignment>,
    /// The advice for a setting that differs from the stored one, if not the usual.
    conflict_help: Option<&'static str>,
}

#[derive(Clone, Debug)]
struct Assignment {
    name: String,
    value: String,
    location: String,
}

/// The value that a setting took.
#[derive(Clone, Debug)]
pub struct ResolvedSetting {
    /// The setting's name.
    pub name: &'static str,
    /// The value, in canonical form.
    pub value: String,
    /// Whether the value is the default.
    pub is_default: bool,
}

impl Settings {
    /// Sets a value, replacing any earlier one.
    pub fn set(&mut self, name: &str, value: impl Display) {
        self.insert(Assignment::new(name, &value.to_string(), format!("setting `{name}`")));
    }

    /// Sets a value from `name = value`. `location` says where that was typed, for messages.
    pub fn assign(&mut self, assignment: &str, location: String) -> Result<()> {
        self.insert(Assignment::parse(assignment, location)?);
        Ok(())
    }

    /// Copies the settings of `other`, replacing any earlier values.
    pub fn overlay(&mut self, other: Self) {
        self.title.extend(other.title);
        other.given.into_iter().for_each(|given| self.insert(given));
    }

    /// The value that was given for `name`, unchecked.
    pub fn peek(&self, name: &str) -> Option<&str> {
        self.given(name).map(|given| given.value.as_str())
    }

    /// The value that the run being resumed has for `name`.
    pub fn stored(&self, name: &str) -> Option<&str> {
        self.stored
            .iter()
            .flatten()
            .find(|(other, _)| other == name)
            .map(|(_, value)| value.as_str())
    }

    /// The names that were given, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.given.iter().map(|given| given.name.as_str())
    }

    /// Sets the `value` of the setting `name` for runs that were started before it existed, so that
    /// new runs can have another default. Call it before asking for the setting.
    ///
    /// ```
    /// let mut settings = broodmate_model::Settings::default();
    /// // New runs get 4; older ones, which had no warm-up, go on with 0.
    /// assert_eq!(settings.in_older_runs("warm-up", 0).number("warm-up", 4, 0..=10)?, 4);
    /// # Ok::<(), broodmate_base::Error>(())
    /// ```
    pub fn in_older_runs(&mut self, name: &str, value: impl Display) -> &mut Self {
        if let Some(stored) = &mut self.stored
            && stored.iter().all(|(other, _)| other != name)
        {
            stored.push((name.into(), value.to_string()));
        }
        self
    }

    /// Asks for a number.
    pub fn number<T>(
        &mut self,
        name: &'static str,
        default: T,
        range: RangeInclusive<T>,
    ) -> Result<T>
    where
        T: FromStr + Display + PartialOrd,
    {
        self.resolve(name, &default.to_string(), |text| {
            let number = plain_number(text).parse().ok().filter(|number| range.contains(number));
            let number: T = number.ok_or_else(|| {
                let kind = if "0.5".parse::<T>().is_ok() { "number" } else { "whole number" };
                let (low, high) = (range.start(), range.end());
                let comma = if plain_number(text).contains(',') {
                    format!("{AMBIGUOUS_COMMA}; ")
                } else {
                    String::new()
                };
                Error::new(format!("`{name}` cannot be `{text}`")).help(format!(
                    "{comma}give a {kind} from {low} to {high}; the default is {default}"
                ))
            })?;
            Ok((number.to_string(), number))
        })
    }

    /// Removes and parses a setting that applies to one call only, and so is never stored.
    pub fn take_with<T>(
        &mut self,
        name: &'static str,
        help: &str,
        read: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(given) = self.given(name) else { return Ok(None) };
        let value = read(&given.value).ok_or_else(|| {
            Error::new(format!("`{name}` cannot be `{}`", given.value))
                .at(&given.location)
                .help(help)
        })?;
        self.given.retain(|given| given.name != name);
        Ok(Some(value))
    }

    /// Removes and parses the scheduled changes, like `from step 100: lambda = 0.6`.
    pub fn take_changes(&mut self) -> Result<Vec<SettingChange>> {
        let changes =
            self.given.extract_if(.., |given| given.name.starts_with(SettingChange::PREFIX));
        let read = |Assignment { name, value, location }| {
            let parts = name[SettingChange::PREFIX.len()..].split_once(':');
            let parts =
                parts.and_then(|(step, name)| Some((step.trim().parse::<u32>().ok()?, name)));
            let (step, name) = parts.ok_or_else(|| {
                let error = Error::new(format!("`{name}` is not a change of setting")).at(location);
                error.help("write it like `from step 100: opening plies = 6`")
            })?;
            Ok(SettingChange { step: Step(step.into()), name: name.trim().into(), value })
        };
        changes.map(read).collect()
    }

    /// Sets a value that may differ from the stored one.
    pub fn amend(&mut self, SettingChange { name, value, .. }: &SettingChange) {
        self.set(name, value);
        self.amended.push(name.clone());
    }

    /// Asks for any text, such as a path. It is stored only if there is one.
    pub fn text(&mut self, name: &'static str) -> Result<Option<String>> {
        if self.peek(name).or(self.stored(name)).is_none() {
            self.unset.push(name);
            return Ok(None);
        }
        // The value goes into the comment on the first line of `champion.txt`.
        if !self.is_resuming() && self.peek(name).is_some_and(|text| text.contains(['\n', '\r'])) {
            let error = Error::new(format!("`{name}` cannot hold a line break"));
            return Err(self.locate_error(name, error.help("choose another name")));
        }
        self.resolve(name, "(none)", |text| Ok((text.into(), Some(text.into()))))
    }

    /// Asks for a time in seconds, from `min` up to a day.
    pub fn seconds(&mut self, name: &'static str, default: f64, min: f64) -> Result<Duration> {
        self.number(name, default, min..=86_400.0).map(Duration::from_secs_f64)
    }

    /// Asks for one of several words, the first by default, and returns what goes with it.
    pub fn choice<T: Copy>(&mut self, name: &'static str, choices: &[(&str, T)]) -> Result<T> {
        self.word(name, choices.first().map_or("", |first| first.0), |word| {
            let chosen = choices.iter().find(|(choice, _)| *choice == word);
            chosen.map(|&(_, parsed)| parsed).ok_or_else(|| {
                let words = choices.iter().map(|(choice, _)| choice);
                Error::new(format!("`{name}` cannot be `{word}`")).suggest(word, words)
            })
        })
    }

    /// Asks for a word, which `look_up` gets in lower case.
    pub fn word<T>(
        &mut self,
        name: &'static str,
        default: &str,
        look_up: impl Fn(&str) -> Result<T>,
    ) -> Result<T> {
        self.resolve(name, default, |text| {
            Ok((text.to_lowercase(), look_up(&text.to_lowercase())?))
        })
    }

    /// Adds to `error` the location at which the setting `name` was given.
    pub fn locate_error(&self, name: &str, error: Error) -> Error {
        match self.given(name) {
            Some(given) => error.at(&given.location),
            None => error,
        }
    }

    /// Replaces the advice for a setting that differs from the stored one.
    pub fn on_conflict(&mut self, help: &'static str) {
        self.conflict_help = Some(help);
    }

    /// Whether [`resume`](Self::resume) was called.
    pub fn is_resuming(&self) -> bool {
        self.stored.is_some()
    }

    /// Loads the stored settings of an existing run.
    pub fn resume(&mut self, stored: Vec<(String, String)>) {
        self.stored = Some(stored);
    }

    /// Returns every setting that was asked for. Fails if any other was given.
    pub fn finish(self) -> Result<Vec<ResolvedSetting>> {
        let names = self.resolved.iter().map(|setting| setting.name).chain(self.unset);
        for Assignment { name: text, location, .. } in &self.title {
            let is_mistyped_setting = |name: &str| {
                text.strip_prefix(name)
                    .is_some_and(|rest| rest.trim_start_matches([' ', ':']).split(' ').count() == 1)
            };
            if names.clone().any(is_mistyped_setting) {
                return Err(not_a_setting(text, location));
            }
        }
        match self.given.iter().find(|given| !names.clone().any(|name| name == given.name)) {
            Some(Assignment { name, location, .. }) => {
                let error = Error::new(format!("this scheme has no setting `{name}`"));
                Err(error.at(location).suggest(name, names))
            }
            None => {
                let warn = |line: &Assignment| {
                    Error::new("this line has no `=`, and is taken as a title")
                        .at(&line.location)
                        .warn()
                };
                self.title.iter().for_each(warn);
                Ok(self.resolved)
            }
        }
    }

    /// Takes the given, stored or default value. `read` returns its canonical text and its value.
    fn resolve<T>(
        &mut self,
        name: &'static str,
        default: &str,
        read: impl Fn(&str) -> Result<(String, T)>,
    ) -> Result<T> {
        // A run from before a setting existed has its default, unless `in_older_runs` gave another.
        let stored = self.stored.is_some().then(|| self.stored(name).unwrap_or(default));
        let text = self.peek(name).or(stored).unwrap_or(default);
        let (value, parsed) = read(text).map_err(|error| self.locate_error(name, error))?;
        let is_amended = self.amended.iter().any(|other| other == name);
        if let Some(stored) = stored.filter(|&stored| stored != value && !is_amended) {
            let error =
                Error::new(format!("this run was started with {name} = {stored}, not {value}"));
            let help = self.conflict_help.unwrap_or(
                "leave this setting out to resume the run, or choose another --out for a new one",
            );
            return Err(self.locate_error(name, error.help(help)));
        }
        self.resolved.push(ResolvedSetting { name, is_default: value == default, value });
        Ok(parsed)
    }

    fn given(&self, name: &str) -> Option<&Assignment> {
        self.given.iter().find(|given| given.name == name)
    }

    fn insert(&mut self, given: Assignment) {
        self.given.retain(|earlier| earlier.name != given.name);
        self.given.push(given);
    }
}

impl Assignment {
    fn new(name: &str, value: &str, location: String) -> Self {
        let name = single_spaced(name).to_lowercase();
        Self { name, value: value.trim().into(), location }
    }

    fn parse(line: &str, location: String) -> Result<Self> {
        match line.split_once('=') {
            Some((name, value)) => Ok(Self::new(name, value, location)),
            None => Err(not_a_setting(line, &location)),
        }
    }
}

fn not_a_setting(line: &str, location: &str) -> Error {
    Error::new(format!("`{line:.60}` is not a setting"))
        .at(location)
        .help("write `name = value`; in a file, `#` starts a comment")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_that_predates_a_setting_keeps_its_older_value() {
        let warm_up = |stored: Option<&[(&str, &str)]>, given: Option<u8>| {
            let mut settings = Settings::default();
            given.into_iter().for_each(|value| settings.set("warm-up", value));
            if let Some(stored) = stored {
                settings.resume(stored.iter().map(|&(a, b)| (a.into(), b.into())).collect());
            }
            let value = settings.in_older_runs("warm-up", 0).number("warm-up", 4, 0..=10)?;
            Ok::<_, Error>((value, settings.finish()?[0].is_default))
        };
        assert_eq!(warm_up(None, None).unwrap(), (4, true));
        assert_eq!(warm_up(Some(&[]), None).unwrap(), (0, false));
        assert_eq!(warm_up(Some(&[("warm-up", "7")]), None).unwrap(), (7, false));
        let refusal = warm_up(Some(&[]), Some(4)).unwrap_err().to_string();
        assert!(refusal.contains("started with warm-up = 0, not 4"), "{refusal}");
    }
}
