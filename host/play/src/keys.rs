//! Lists of `key=value`, as tournament managers take them.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use broodmate_base::{Error, Result};

/// The entries of a list whose values hold no spaces or commas. Keys are in lower case.
pub fn key_values(text: &str) -> Result<Vec<(String, String)>> {
    let words = text.split([' ', ',', '\t']).filter(|word| !word.is_empty());
    let entry = |word: &str| {
        let (key, value) = word.split_once('=').ok_or_else(|| not_an_entry(word))?;
        Ok((key.to_lowercase(), value.into()))
    };
    words.map(entry).collect()
}

pub(crate) fn not_an_entry(word: &str) -> Error {
    Error::new(format!("`{word:.60}` has no `=`"))
        .help("write key=value, with no space around the `=`, and quote a value that has spaces")
}

/// The error for a key that is none of those `known`.
pub fn unknown_key(key: &str, known: impl IntoIterator<Item: Display>) -> Error {
    Error::new(format!("there is no key `{key:.60}`")).suggest(key, known)
}

/// The `value` of `key`, as a number within `range`.
pub fn number<T>(key: &str, value: &str, range: RangeInclusive<T>) -> Result<T>
where
    T: FromStr + Display + PartialOrd,
{
    value.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        Error::new(format!("`{key}` cannot be `{value:.60}`")).help(format!(
            "give a number from {} to {}",
            range.start(),
            range.end()
        ))
    })
}

pub(crate) fn flag(key: &str, value: &str) -> Result<bool> {
    match &*value.to_lowercase() {
        "true" | "on" => Ok(true),
        "false" | "off" | "auto" => Ok(false),
        _ => Err(Error::new(format!("`{key}` cannot be `{value:.60}`")).help("give true or false")),
    }
}
