//! A game as parsed from PGN, before its moves are checked.

use std::fmt;
use std::rc::Rc;

use broodmate_core::Side;
use broodmate_core::game::Verdict;

use super::tokens::Token;

/// The tags and main line of one game. Nothing in it has been checked against the rules.
#[derive(Debug)]
pub struct RawGame {
    pub(super) file: Rc<str>,
    /// The line on which it starts, from 1.
    pub line: usize,
    /// The tag pairs, in order.
    pub tags: Vec<Tag>,
    /// The main line.
    pub moves: Vec<WrittenMove>,
    /// The tokens of its variations, if they were asked for, each with the count of `moves` before it.
    pub(super) variations: Vec<(usize, VariationToken)>,
    /// How the text ends.
    pub end: End,
}

/// A tag pair, and the line it is on.
#[derive(Debug)]
pub struct Tag {
    pub name: String,
    pub value: String,
    pub line: usize,
}

/// The text of a move, and the line it is on.
#[derive(Debug)]
pub struct WrittenMove {
    pub text: String,
    pub line: usize,
}

#[derive(Debug)]
pub(super) enum VariationToken {
    Start,
    Move(WrittenMove),
    End,
}

impl VariationToken {
    pub fn of(token: &Token<'_>, line: usize, is_in_variation: bool) -> Option<Self> {
        match *token {
            Token::StartOfVariation => Some(Self::Start),
            Token::EndOfVariation if is_in_variation => Some(Self::End),
            Token::Move(text) if is_in_variation => {
                Some(Self::Move(WrittenMove { text: text.into(), line }))
            }
            _ => None,
        }
    }
}

/// How the text of a game ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// With a result, as the standard asks.
    Marked(GameResult),
    /// With no result, as a time forfeit of Genetic Chess does.
    Unmarked,
    /// At the end of a truncated file.
    CutOff,
}

impl RawGame {
    /// The value of a tag. The name ignores case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.find_tag(name).map(|tag| &*tag.value)
    }

    /// A tag with its line number. The name ignores case.
    pub fn find_tag(&self, name: &str) -> Option<&Tag> {
        self.tags.iter().find(|tag| tag.name.eq_ignore_ascii_case(name))
    }

    /// The result after the moves, or else that of the `Result` tag.
    pub fn result(&self) -> GameResult {
        match self.end {
            End::Marked(result) => result,
            _ => self.tagged_result(),
        }
    }

    /// That of the `Result` tag, which in Othello may count Black's and White's discs, like `21-43`.
    pub(super) fn tagged_result(&self) -> GameResult {
        let text = self.tag("Result").unwrap_or_default().replace(char::is_whitespace, "");
        let by_discs = || {
            let (black, white) = text.split_once(['-', '–', ':'])?;
            let [black, white]: [u32; 2] =
                [black.parse::<u8>().ok()?.into(), white.parse::<u8>().ok()?.into()];
            let winner = if black > white { Side::First } else { Side::Second };
            // The shortest game has 13 discs.
            (13..=64).contains(&(black + white)).then_some(if black == white {
                GameResult::Draw
            } else {
                GameResult::Win(winner)
            })
        };
        GameResult::parse(&text).or_else(by_discs).unwrap_or(GameResult::Unknown)
    }

    /// `file:line`, for messages.
    pub fn location(&self, line: usize) -> String {
        format!("{}:{line}", self.file)
    }
}

/// A result as PGN and CECP write it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameResult {
    /// `1-0` or `0-1`.
    Win(Side),
    /// `1/2-1/2`.
    Draw,
    /// `*`.
    Unknown,
}

impl GameResult {
    /// Reads a result, also when it is written with another dash or a colon, or a draw as one half.
    pub fn parse(text: &str) -> Option<Self> {
        let is_half = |text| matches!(text, "1/2" | "½" | "0.5" | "0,5");
        if !text.starts_with(['0', '1', '½', '*']) {
            return None;
        }
        match text.split_once(['-', '–', '—', '−', '‑', ':']) {
            Some(("1", "0")) => Some(Self::Win(Side::First)),
            Some(("0", "1")) => Some(Self::Win(Side::Second)),
            Some((first, second)) => (is_half(first) && is_half(second)).then_some(Self::Draw),
            None if text == "*" => Some(Self::Unknown),
            None => is_half(text).then_some(Self::Draw),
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
