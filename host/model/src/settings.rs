//! The settings of a run, in `name = value` form.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use broodmate_base::{Error, Lines, Result, plain_number, single_spaced};

use crate::step::{SettingChange, Step};

const MAX_SETTINGS: usize = 1000;

/// The settings that a user gave, and the means to ask for them.
///
/// Each part of a run asks for its own settings, with their defaults and ranges. The answers are
/// stored with the run. On a resume the stored answers stand, and a setting given otherwise is an
/// error; so is one that nothing asked for.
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
    given: Vec<Given>,
    stored: Option<Vec<(String, String)>>,
    answers: Vec<ResolvedSetting>,
    /// What was asked for and has no value.
    unset: Vec<&'static str>,
    /// What has been changed since the run started.
    amended: Vec<String>,
    /// The lines above a file's first setting, each as a name with no value.
    title: Vec<Given>,
    /// The advice for a setting that differs from the stored one, if not the usual.
    conflict_help: Option<&'static str>,
}

#[derive(Clone, Debug)]
struct Given {
    name: String,
    value: String,
    place: String,
}

/// The value that a setting took.
#[derive(Clone, Debug)]
pub struct ResolvedSetting {
    pub name: &'static str,
    pub value: String,
    pub is_default: bool,
}

impl Settings {
    /// Reads a config file: one `name = value` a line, with `#` for comments. A value in double
    /// quotes is a JSON string, and may hold `#`.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(Lines::open(path)?)
    }

    pub fn parse(mut lines: Lines) -> Result<Self> {
        let is_setting = |line: &str| {
            line.split_once('=').is_some_and(|(name, _)| name.contains(char::is_alphabetic))
        };
        let title = lines.skip_title(is_setting)?.into_iter();
        let title = title.map(|(number, text)| Given::new(&text, "", lines.location(number)));
        let mut settings = Self { title: title.collect(), ..Self::default() };
        let mut count = 0;
        while lines.advance()? {
            if lines.content().is_empty() {
                continue;
            }
            let mut given = Given::parse(lines.content(), lines.location(lines.number()))?;
            if given.value.starts_with('"') {
                given.value = quoted_value(lines.line()).map_err(|error| error.at(&given.place))?;
            }
            // A run may be steered any number of times, and each change is a line.
            count += usize::from(!given.name.starts_with(SettingChange::PREFIX));
            if count > MAX_SETTINGS {
                let error = Error::new(format!("a file may hold {MAX_SETTINGS} settings"));
                return Err(error.at(given.place).help("check that it is the file you meant"));
            }
            if let Some(earlier) = settings.given(&given.name) {
                let error =
                    Error::new(format!("`{}` is already set at {}", given.name, earlier.place));
                return Err(error.at(given.place).help("remove one of the two lines"));
            }
            settings.given.push(given);
        }
        match settings.title.first() {
            Some(line) if settings.given.is_empty() => Err(not_a_setting(&line.name, &line.place)),
            _ => Ok(settings),
        }
    }

    /// Gives a setting, in place of any earlier value.
    pub fn set(&mut self, name: &str, value: impl Display) {
        self.give(Given::new(name, &value.to_string(), format!("setting `{name}`")));
    }

    /// Gives a setting from a `name = value` that was typed at `place`.
    pub fn assign(&mut self, assignment: &str, place: String) -> Result<()> {
        self.give(Given::parse(assignment, place)?);
        Ok(())
    }

    /// Gives each setting of `other`, in place of any earlier value.
    pub fn overlay(&mut self, other: Self) {
        self.title.extend(other.title);
        other.given.into_iter().for_each(|given| self.give(given));
    }

    /// The value that was given for `name`, unchecked.
    pub fn peek(&self, name: &str) -> Option<&str> {
        self.given(name).map(|given| given.value.as_str())
    }

    /// The value that the run being resumed has for `name`.
    pub fn stored(&self, name: &str) -> Option<&str> {
        self.stored.iter().flatten().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    /// The names that were given, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.given.iter().map(|given| given.name.as_str())
    }

    /// States the `value` of the setting `name` in runs that were started before it existed, so that
    /// its default can differ from what those runs did. Call it before asking for the setting.
    ///
    /// ```
    /// let mut settings = broodmate_model::Settings::default();
    /// // New runs get 4; older ones, which had no warm-up, go on with 0.
    /// assert_eq!(settings.in_older_runs("warm-up", 0).number("warm-up", 4, 0..=10)?, 4);
    /// # Ok::<(), broodmate_base::Error>(())
    /// ```
    pub fn in_older_runs(&mut self, name: &str, value: impl Display) -> &mut Self {
        if let Some(stored) = &mut self.stored
            && stored.iter().all(|(own, _)| own != name)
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
        self.ask(name, &default.to_string(), |text| {
            let number = plain_number(text).parse().ok().filter(|number| range.contains(number));
            let number: T = number.ok_or_else(|| {
                let kind = if "0.5".parse::<T>().is_ok() { "number" } else { "whole number" };
                let (low, high) = (range.start(), range.end());
                Error::new(format!("`{name}` cannot be `{text}`"))
                    .help(format!("give a {kind} from {low} to {high}; the default is {default}"))
            })?;
            Ok((number.to_string(), number))
        })
    }

    /// Takes out a setting that belongs to one call, and so is neither stored nor compared.
    pub fn take_with<T>(
        &mut self,
        name: &'static str,
        help: &str,
        read: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(given) = self.given(name) else { return Ok(None) };
        let value = read(&given.value).ok_or_else(|| {
            Error::new(format!("`{name}` cannot be `{}`", given.value)).at(&given.place).help(help)
        })?;
        self.given.retain(|given| given.name != name);
        Ok(Some(value))
    }

    /// Takes out those given like `from step 100: lambda = 0.6`.
    pub fn take_changes(&mut self) -> Result<Vec<SettingChange>> {
        let changes =
            self.given.extract_if(.., |given| given.name.starts_with(SettingChange::PREFIX));
        let read = |Given { name, value, place }| {
            let parts = name[SettingChange::PREFIX.len()..].split_once(':');
            let parts =
                parts.and_then(|(step, name)| Some((step.trim().parse::<u32>().ok()?, name)));
            let (step, name) = parts.ok_or_else(|| {
                let error = Error::new(format!("`{name}` is not a change of setting")).at(place);
                error.help("write it like `from step 100: opening plies = 6`")
            })?;
            Ok(SettingChange { step: Step(step.into()), name: name.trim().into(), value })
        };
        changes.map(read).collect()
    }

    /// Gives a setting in spite of the stored one.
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
        self.ask(name, "(none)", |text| Ok((text.into(), Some(text.into()))))
    }

    /// Asks for a time in seconds, from `least` up to a day.
    pub fn seconds(&mut self, name: &'static str, default: f64, least: f64) -> Result<Duration> {
        self.number(name, default, least..=86_400.0).map(Duration::from_secs_f64)
    }

    /// Asks for one of several words, the first by default, and returns what goes with it.
    pub fn choice<T: Copy>(&mut self, name: &'static str, choices: &[(&str, T)]) -> Result<T> {
        self.word(name, choices.first().map_or("", |first| first.0), |word| {
            let chosen = choices.iter().find(|(own, _)| *own == word);
            chosen.map(|&(_, meaning)| meaning).ok_or_else(|| {
                let words = choices.iter().map(|(own, _)| own);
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
        self.ask(name, default, |text| Ok((text.to_lowercase(), look_up(&text.to_lowercase())?)))
    }

    /// An error about the setting `name`, placed where it was given.
    pub fn locate_error(&self, name: &str, error: Error) -> Error {
        match self.given(name) {
            Some(given) => error.at(&given.place),
            None => error,
        }
    }

    /// Replaces the advice for a setting that differs from the stored one.
    pub fn on_conflict(&mut self, help: &'static str) {
        self.conflict_help = Some(help);
    }

    pub fn is_resuming(&self) -> bool {
        self.stored.is_some()
    }

    /// Makes the settings of an existing run the ones that stand.
    pub fn resume(&mut self, stored: Vec<(String, String)>) {
        self.stored = Some(stored);
    }

    /// Every setting that was asked for, provided that no other was given.
    pub fn finish(self) -> Result<Vec<ResolvedSetting>> {
        let names = self.answers.iter().map(|answer| answer.name).chain(self.unset);
        for Given { name: text, place, .. } in &self.title {
            let is_meant = |name: &str| {
                text.strip_prefix(name)
                    .is_some_and(|rest| rest.trim_start_matches([' ', ':']).split(' ').count() == 1)
            };
            if names.clone().any(is_meant) {
                return Err(not_a_setting(text, place));
            }
        }
        match self.given.iter().find(|given| !names.clone().any(|name| name == given.name)) {
            Some(Given { name, place, .. }) => {
                let error = Error::new(format!("this scheme has no setting `{name}`"));
                Err(error.at(place).suggest(name, names))
            }
            None => {
                let warn = |line: &Given| {
                    Error::new("this line has no `=`, and is taken as a title")
                        .at(&line.place)
                        .warn()
                };
                self.title.iter().for_each(warn);
                Ok(self.answers)
            }
        }
    }

    /// `read` returns a value together with the one spelling of it that is stored and compared.
    fn ask<T>(
        &mut self,
        name: &'static str,
        default: &str,
        read: impl Fn(&str) -> Result<(String, T)>,
    ) -> Result<T> {
        // A run from before a setting existed has its default, unless `in_older_runs` gave another.
        let stored = self.stored.is_some().then(|| self.stored(name).unwrap_or(default));
        let text = self.peek(name).or(stored).unwrap_or(default);
        let (value, meaning) = read(text).map_err(|error| self.locate_error(name, error))?;
        let is_amended = self.amended.iter().any(|own| own == name);
        if let Some(stored) = stored.filter(|&stored| stored != value && !is_amended) {
            let error =
                Error::new(format!("this run was started with {name} = {stored}, not {value}"));
            let help = self.conflict_help.unwrap_or(
                "leave this setting out to resume the run, or choose another --out for a new one",
            );
            return Err(self.locate_error(name, error.help(help)));
        }
        self.answers.push(ResolvedSetting { name, is_default: value == default, value });
        Ok(meaning)
    }

    fn given(&self, name: &str) -> Option<&Given> {
        self.given.iter().find(|given| given.name == name)
    }

    fn give(&mut self, given: Given) {
        self.given.retain(|earlier| earlier.name != given.name);
        self.given.push(given);
    }
}

impl Given {
    fn new(name: &str, value: &str, place: String) -> Self {
        let name = single_spaced(name).to_lowercase();
        Self { name, value: value.trim().into(), place }
    }

    fn parse(line: &str, place: String) -> Result<Self> {
        match line.split_once('=') {
            Some((name, value)) => Ok(Self::new(name, value, place)),
            None => Err(not_a_setting(line, &place)),
        }
    }
}

/// A line of a config file that reads back as this `name` and `value`.
pub fn config_line(name: &str, value: &str) -> String {
    let is_special = |letter: char| letter == '#' || letter.is_control();
    if value.contains(is_special) || value.starts_with('"') || value != value.trim() {
        format!("{name} = {}", serde_json::Value::from(value))
    } else {
        format!("{name} = {value}")
    }
}

/// The JSON string after the `=` of a `line`. Only a comment may follow it.
fn quoted_value(line: &str) -> Result<String> {
    let text = line.split_once('=').map_or("", |(_, value)| value);
    let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
    let value = strings.next().and_then(Result::ok);
    let rest = text[strings.byte_offset()..].trim_start();
    value.filter(|_| rest.is_empty() || rest.starts_with('#')).ok_or_else(|| {
        Error::new("this quoted value cannot be read")
            .help(r#"end it with `"`, and within it write `\"` and `\\`; or leave the quotes out"#)
    })
}

fn not_a_setting(line: &str, place: &str) -> Error {
    Error::new(format!("`{line:.60}` is not a setting"))
        .at(place)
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

    #[test]
    fn any_value_reads_back_from_its_line() {
        let read = |line: &str| Settings::parse(Lines::from_text("config", line));
        for value in ["a.epd", "a#b", "#", r#""a" \ b"#, r"C:\a b\c", "a = b", "a\nb"] {
            let line = config_line("openings", value) + " # a comment";
            assert_eq!(read(&line).unwrap().peek("openings"), Some(value), "{line}");
        }
        assert!(read("openings = \"a").is_err() && read("openings = \"a\" b").is_err());
    }
}
