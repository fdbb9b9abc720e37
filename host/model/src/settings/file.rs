//! The syntax of config files.

use std::path::Path;

use broodmate_base::{Error, Lines, Result};

use super::{Assignment, Settings, not_a_setting};
use crate::step::SettingChange;

const MAX_SETTINGS: usize = 1000;

impl Settings {
    /// Reads a config file: one `name = value` a line, with `#` for comments. A value in double
    /// quotes is a JSON string, and may hold `#`.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(Lines::open(path)?)
    }

    /// Parses the lines of a config file: see [`read`](Self::read).
    pub fn parse(mut lines: Lines) -> Result<Self> {
        Self::parse_until(&mut lines, |_| false)
    }

    /// Parses lines up to the next [heading](Self::heading), which is then the current line.
    pub fn parse_section(lines: &mut Lines) -> Result<Self> {
        Self::parse_until(lines, |line| Self::heading(line).is_some())
    }

    /// The name in a line like `[name]`.
    pub fn heading(line: &str) -> Option<&str> {
        line.strip_prefix('[')?.strip_suffix(']')
    }

    fn parse_until(lines: &mut Lines, is_end: fn(&str) -> bool) -> Result<Self> {
        let is_first = lines.number() == 0;
        let is_setting = |line: &str| {
            line.split_once('=').is_some_and(|(name, _)| name.contains(char::is_alphabetic))
        };
        let title =
            lines.skip_title(|line| !is_first || is_end(line) || is_setting(line))?.into_iter();
        let title = title.map(|(number, text)| Assignment::new(&text, "", lines.location(number)));
        let mut settings = Self { title: title.collect(), ..Self::default() };
        let mut count = 0;
        while lines.advance()? && !is_end(lines.content()) {
            if lines.content().is_empty() {
                continue;
            }
            let mut given = Assignment::parse(lines.content(), lines.location(lines.number()))?;
            if given.value.starts_with('"') {
                given.value =
                    quoted_value(lines.line()).map_err(|error| error.at(&given.location))?;
            }
            // A run may be steered any number of times, and each change is a line.
            count += usize::from(!given.name.starts_with(SettingChange::PREFIX));
            if count > MAX_SETTINGS {
                let error = Error::new(format!("a file may hold {MAX_SETTINGS} settings"));
                return Err(error.at(given.location).help("check that it is the file you meant"));
            }
            if let Some(earlier) = settings.given(&given.name) {
                let error =
                    Error::new(format!("`{}` is already set at {}", given.name, earlier.location));
                return Err(error.at(given.location).help("remove one of the two lines"));
            }
            settings.given.push(given);
        }
        match settings.title.first() {
            Some(line) if settings.given.is_empty() && !is_end(lines.content()) => {
                Err(not_a_setting(&line.name, &line.location))
            }
            _ => Ok(settings),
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

#[cfg(test)]
mod tests {
    use super::*;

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
