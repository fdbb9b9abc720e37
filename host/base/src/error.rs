//! The error type: where it went wrong, why, and how to fix it.

use std::collections::HashSet;
use std::fmt::{self, Display};
use std::io::{self, Write};
use std::path::Path;

/// The most names that a message lists in full.
const MAX_LISTED: usize = 40;

/// The result of anything that can fail here.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, worded for the person who has to fix it.
///
/// ```
/// let error = broodmate_base::Error::new("the seed is not a number").at("pool.cfg:3").help("write 1");
/// assert_eq!(error.to_string(), "pool.cfg:3: the seed is not a number\n  help: write 1");
/// ```
#[derive(Debug)]
pub struct Error {
    location: Option<String>,
    cause: String,
    help: Option<String>,
    kind: ErrorKind,
}

/// What the command line should make of an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The command failed.
    Failure,
    /// The arguments were wrong.
    Usage,
    /// The reader of our output has gone away, which needs no message.
    ClosedPipe,
}

impl Error {
    /// An error with this cause.
    pub fn new(cause: impl Display) -> Self {
        Self { location: None, cause: cause.to_string(), help: None, kind: ErrorKind::Failure }
    }

    /// Names the file, line or argument at fault, unless one is already named.
    #[must_use]
    pub fn at(mut self, location: impl Display) -> Self {
        self.location.get_or_insert_with(|| location.to_string());
        self
    }

    /// Adds advice on how to fix it.
    #[must_use]
    pub fn help(self, advice: impl Display) -> Self {
        Self { help: Some(advice.to_string()), ..self }
    }

    /// Prefixes the message with what the error led to: `consequence: cause`.
    pub fn because(self, consequence: &str) -> Self {
        Self { cause: format!("{consequence}: {}", self.cause), ..self }
    }

    /// Suggests the name in `known` that `given` is a typo of, or else lists them.
    pub fn suggest(self, given: &str, known: impl IntoIterator<Item: Display>) -> Self {
        let mut known: Vec<String> = known.into_iter().map(|name| name.to_string()).collect();
        let near = known.iter().filter(|name| is_near(given, name));
        if let Some(nearest) = near.min_by_key(|name| edit_distance(given, name)) {
            return self.help(format!("did you mean `{nearest}`?"));
        } else if known.len() > MAX_LISTED {
            known.sort_by_cached_key(|name| edit_distance(given, name));
        }
        self.choose_from(known)
    }

    /// Lists the valid names, or the first few if there are many.
    pub fn choose_from(self, known: impl IntoIterator<Item: Display>) -> Self {
        let mut seen = HashSet::new();
        let known = known.into_iter().map(|name| name.to_string());
        let known: Vec<String> = known.filter(|name| seen.insert(name.clone())).collect();
        match known.len() {
            0 => self.help("leave it out"),
            1..=MAX_LISTED => self.help(format!("choose from: {}", known.join(", "))),
            count => self.help(format!("choose from {count}, such as: {}", known[..8].join(", "))),
        }
    }

    /// A failure to read or write `path`.
    pub fn file(path: &Path, error: io::Error) -> Self {
        Self::from(error).at(path.display())
    }

    /// Prints the error on standard error as a warning.
    pub fn warn(&self) {
        // A closed stream is no reason to stop working.
        let _ = writeln!(io::stderr(), "warning: {self}");
    }

    /// Marks the error as wrong usage of the command.
    pub fn usage(self) -> Self {
        Self { kind: ErrorKind::Usage, ..self }
    }

    /// How the command line should treat the error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

/// The Damerau-Levenshtein distance, ignoring case. Names are short, so long input is cut.
fn edit_distance(given: &str, name: &str) -> usize {
    let [given, name] = [given, name].map(|text| format!("{text:.100}").to_lowercase());
    strsim::damerau_levenshtein(&given, &name)
}

/// Whether `given` looks like a typo of `name`: one edit in four letters, and at most three.
/// The digits must match, since other digits name another chip or ID.
pub fn is_near(given: &str, name: &str) -> bool {
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    let longer = given.chars().count().max(name.chars().count());
    digits(given) == digits(name) && edit_distance(given, name) <= ((longer + 1) / 4).min(3)
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind as Io;
        let error = match error.downcast::<Self>() {
            Ok(ours) => return ours,
            Err(error) => error,
        };
        let (cause, help) = match error.kind() {
            Io::NotFound => ("no such file or folder", "check the path and its spelling"),
            Io::IsADirectory => ("this is a folder", "name a file instead"),
            Io::NotADirectory | Io::AlreadyExists => {
                ("part of this path is a file, not a folder", "choose another path")
            }
            Io::PermissionDenied | Io::ReadOnlyFilesystem => {
                ("permission denied", "change its permissions, or choose another path")
            }
            Io::StorageFull | Io::QuotaExceeded => {
                ("the disk is full", "free some space and run the command again")
            }
            Io::FileTooLarge => (
                "the file has reached the size limit",
                "raise the limit on the size of files, or use another disk",
            ),
            Io::BrokenPipe => return Self { kind: ErrorKind::ClosedPipe, ..Self::new(error) },
            _ => return Self::new(error),
        };
        Self::new(cause).help(help)
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(out, "{location}: ")?;
        }
        out.write_str(&self.cause)?;
        self.help.iter().try_for_each(|help| write!(out, "\n  help: {help}"))
    }
}

impl std::error::Error for Error {}

/// The item of `known` called `name`, ignoring case. `kind` is what an error calls such items.
pub fn find_named<T>(
    kind: &str,
    name: &str,
    known: impl Iterator<Item = (&'static str, T)> + Clone,
) -> Result<T> {
    let found = known.clone().find(|(known_name, _)| known_name.eq_ignore_ascii_case(name));
    found.map(|(_, item)| item).ok_or_else(|| {
        Error::new(format!("there is no {kind} called `{name}`"))
            .suggest(name, known.map(|(known_name, _)| known_name))
    })
}
