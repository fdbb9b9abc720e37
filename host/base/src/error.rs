//! The one error type: where it went wrong, why, and how to help it.

use std::collections::HashSet;
use std::fmt::{self, Display};
use std::io::{self, Write};
use std::path::Path;

/// The most names that a message lists in full.
const MOST_LISTED: usize = 40;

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
    place: Option<String>,
    cause: String,
    help: Option<String>,
    kind: ErrorKind,
}

/// What the command line should make of an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Failure,
    /// The arguments were wrong.
    Usage,
    /// The reader of our output has gone away, which needs no message.
    ClosedPipe,
}

impl Error {
    /// An error with this cause.
    pub fn new(cause: impl Display) -> Self {
        Self { place: None, cause: cause.to_string(), help: None, kind: ErrorKind::Failure }
    }

    /// Names the file, line or argument at fault, unless a more exact place is already named.
    #[must_use]
    pub fn at(mut self, place: impl Display) -> Self {
        self.place.get_or_insert_with(|| place.to_string());
        self
    }

    /// Says what to do about it.
    #[must_use]
    pub fn help(self, advice: impl Display) -> Self {
        Self { help: Some(advice.to_string()), ..self }
    }

    /// The same error, as the reason for `consequence`.
    pub fn because(self, consequence: &str) -> Self {
        Self { cause: format!("{consequence}: {}", self.cause), ..self }
    }

    /// Suggests the one of `known` that `given` is a slip for, if any; or else lists them.
    pub fn suggest(self, given: &str, known: impl IntoIterator<Item: Display>) -> Self {
        let mut known: Vec<String> = known.into_iter().map(|name| name.to_string()).collect();
        let near = known.iter().filter(|name| is_near(given, name));
        if let Some(nearest) = near.min_by_key(|name| edits(given, name)) {
            return self.help(format!("did you mean `{nearest}`?"));
        } else if known.len() > MOST_LISTED {
            known.sort_by_cached_key(|name| edits(given, name));
        }
        self.choose_from(known)
    }

    /// Lists the names that would do, or the first few of very many.
    pub fn choose_from(self, known: impl IntoIterator<Item: Display>) -> Self {
        let mut seen = HashSet::new();
        let known = known.into_iter().map(|name| name.to_string());
        let known: Vec<String> = known.filter(|name| seen.insert(name.clone())).collect();
        match known.len() {
            0 => self.help("leave it out"),
            1..=MOST_LISTED => self.help(format!("choose from: {}", known.join(", "))),
            all => self.help(format!("choose from {all}, such as: {}", known[..8].join(", "))),
        }
    }

    /// A failure to read or write `path`.
    pub fn file(path: &Path, error: io::Error) -> Self {
        Self::from(error).at(path.display())
    }

    /// Shows it on standard error, as something that was got over.
    pub fn warn(&self) {
        // A closed stream is no reason to stop working.
        let _ = writeln!(io::stderr(), "warning: {self}");
    }

    /// The same error, blamed on the command's arguments.
    pub fn usage(self) -> Self {
        Self { kind: ErrorKind::Usage, ..self }
    }

    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

/// The Damerau-Levenshtein distance, ignoring case. Names are short, so long input is cut.
fn edits(given: &str, name: &str) -> usize {
    let [given, name] = [given, name].map(|text| format!("{text:.100}").to_lowercase());
    strsim::damerau_levenshtein(&given, &name)
}

/// Whether `given` looks like a slip for `name`: one edit in four letters, and at most three.
/// Other digits make it another thing, such as another chip or ID.
pub fn is_near(given: &str, name: &str) -> bool {
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    let longer = given.chars().count().max(name.chars().count());
    digits(given) == digits(name) && edits(given, name) <= ((longer + 1) / 4).min(3)
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind as Io;
        let error = match error.downcast::<Self>() {
            Ok(already_worded) => return already_worded,
            Err(error) => error,
        };
        let (cause, help) = match error.kind() {
            Io::NotFound => ("no such file or folder", "check the path and its spelling"),
            Io::IsADirectory => ("this is a folder", "name a file instead"),
            Io::NotADirectory | Io::AlreadyExists => {
                ("a file stands where a folder should be", "choose another path")
            }
            Io::PermissionDenied | Io::ReadOnlyFilesystem => {
                ("permission denied", "change its permissions, or choose another path")
            }
            Io::StorageFull | Io::QuotaExceeded => {
                ("the disk is full", "free some space and run the command again")
            }
            Io::FileTooLarge => (
                "the file may grow no further",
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
        if let Some(place) = &self.place {
            write!(out, "{place}: ")?;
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
    let found = known.clone().find(|(own, _)| own.eq_ignore_ascii_case(name));
    found.map(|(_, item)| item).ok_or_else(|| {
        Error::new(format!("there is no {kind} called `{name}`"))
            .suggest(name, known.map(|(own, _)| own))
    })
}
