//! A game as it was written down.

use std::fmt;
use std::rc::Rc;

use broodmate_core::Side;
use broodmate_core::game::Verdict;

/// The tags and main line of one game. Nothing in it has been checked against the rules.
#[derive(Debug)]
pub struct RawGame {
    pub(super) file: Rc<str>,
    /// The line on which it starts, from 1.
    pub line: usize,
    pub tags: Vec<Tag>,
    pub moves: Vec<WrittenMove>,
    pub end: End,
}

#[derive(Debug)]
pub struct Tag {
    pub name: String,
    pub value: String,
    pub line: usize,
}

#[derive(Debug)]
pub struct WrittenMove {
    pub text: String,
    pub line: usize,
}

/// How the text of a game ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// With a result, as the standard asks.
    Marked(GameResult),
    /// With no result, as a time forfeit of Genetic Chess does.
    Unmarked,
    /// With the file, at a place where no writer would have stopped.
    CutOff,
}

impl RawGame {
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.find_tag(name).map(|tag| &*tag.value)
    }

    pub fn find_tag(&self, name: &str) -> Option<&Tag> {
        self.tags.iter().find(|tag| tag.name.eq_ignore_ascii_case(name))
    }

    /// The result after the moves, or else that of the `Result` tag.
    pub fn result(&self) -> GameResult {
        match self.end {
            End::Marked(result) => result,
            _ => self.tag("Result").and_then(GameResult::parse).unwrap_or(GameResult::Unknown),
        }
    }

    /// A line's place, for messages.
    pub fn location(&self, line: usize) -> String {
        format!("{}:{line}", self.file)
    }
}

/// A result as PGN and CECP write it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameResult {
    Win(Side),
    Draw,
    Unknown,
}

impl GameResult {
    pub fn parse(text: &str) -> Option<Self> {
        match text {
            "1-0" | "1–0" => Some(Self::Win(Side::First)),
            "0-1" | "0–1" => Some(Self::Win(Side::Second)),
            "1/2-1/2" | "1/2–1/2" | "½-½" | "½–½" => Some(Self::Draw),
            "*" => Some(Self::Unknown),
            _ => None,
        }
    }
}

impl From<Verdict> for GameResult {
    fn from(verdict: Verdict) -> Self {
        verdict.winner.map_or(Self::Draw, Self::Win)
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Win(Side::First) => "1-0",
            Self::Win(Side::Second) => "0-1",
            Self::Draw => "1/2-1/2",
            Self::Unknown => "*",
        })
    }
}
