//! The PGN tokeniser.

use broodmate_base::{Lines, Result};
use broodmate_model::is_transcript;

use super::raw_game::{GameResult, Tag};

/// How far to look for the `}` of a comment that has another `{`, and of one that has a tag.
const NESTED_LOOK_AHEAD: usize = 4 << 10;
const TAG_LOOK_AHEAD: usize = 64 << 10;
/// Words that stand between moves and are none: a novelty, a diagram, an editor's note, a threat.
const SIGNS: [&str; 7] = ["N", "TN", "D", "RR", "Δ", "ep", "e.p."];

pub(crate) enum Token<'a> {
    Tag(Tag),
    /// A `[` that opens no tag, up to the next `]` or the end of its line.
    BadTag {
        starts_line: bool,
    },
    /// Anything else that could be a move.
    Move(&'a str),
    /// A whole game of Othello, alone on its line.
    Transcript(&'a str),
    Result(GameResult),
    StartOfVariation,
    EndOfVariation,
    Comment,
    /// A comment that is still open where the next game starts.
    OpenComment,
    /// A move number or an annotation.
    Annotation,
    /// The end of the file, inside a tag or a comment.
    Truncated,
}

pub(crate) struct Tokens {
    lines: Lines,
    /// How much of the current line has been read, in bytes.
    column: usize,
}

impl Tokens {
    pub fn new(lines: Lines) -> Self {
        // Skip the current line: after `skip_title`, the next `advance` gives it again.
        Self { column: lines.line().len(), lines }
    }

    /// The next token, and the line on which it starts.
    pub fn next(&mut self) -> Result<Option<(usize, Token<'_>)>> {
        let Some(first) = self.skip_space()? else { return Ok(None) };
        let line = self.lines.number();
        let token = match first {
            '[' => self.tag()?,
            '{' => self.comment()?,
            '(' | ')' => {
                self.column += 1;
                if first == '(' { Token::StartOfVariation } else { Token::EndOfVariation }
            }
            _ => self.word(first),
        };
        Ok(Some((line, token)))
    }

    pub fn location(&self, line: usize) -> String {
        self.lines.location(line)
    }

    fn rest(&self) -> &str {
        &self.lines.line()[self.column..]
    }

    fn next_line(&mut self) -> Result<bool> {
        self.column = 0;
        self.lines.advance()
    }

    /// Moves to the start of a token, past `%` lines and `;` comments, and returns its first letter.
    fn skip_space(&mut self) -> Result<Option<char>> {
        loop {
            self.column = self.lines.line().len() - self.rest().trim_start().len();
            match (self.rest().chars().next(), self.column) {
                (None | Some(';'), _) | (Some('%'), 0) => {}
                (first, _) => return Ok(first),
            }
            if !self.next_line()? {
                return Ok(None);
            }
        }
    }

    fn tag(&mut self) -> Result<Token<'static>> {
        let line = self.lines.number();
        let starts_line = self.lines.line()[..self.column].trim_start().is_empty();
        let unquoted = || split_unquoted_tag(self.rest()).filter(|_| starts_line);
        if let Some((name, value, length)) = split_tag(self.rest()).or_else(unquoted) {
            let tag = Tag { name: name.into(), value: unescaped(value), line };
            self.column += length;
            return Ok(Token::Tag(tag));
        }
        match self.rest().find(']') {
            Some(end) => self.column += end + 1,
            None if self.next_line()? => {}
            None => return Ok(Token::Truncated),
        }
        Ok(Token::BadTag { starts_line })
    }

    fn comment(&mut self) -> Result<Token<'static>> {
        self.column += 1;
        let (mut depth, mut is_known_to_close) = (1, false);
        loop {
            while let Some(offset) =
                self.rest().bytes().position(|byte| matches!(byte, b'{' | b'}'))
            {
                let opens = self.rest().as_bytes()[offset] == b'{';
                self.column += offset + 1;
                depth += if opens { 1 } else { -1 };
                // The standard has no nesting, so an inner `{` counts only if it has a `}` to spare.
                if !opens && (depth == 0 || !self.closes_again(NESTED_LOOK_AHEAD, true)?) {
                    return Ok(Token::Comment);
                }
            }
            let was_blank = self.lines.line().trim().is_empty();
            if !self.next_line()? {
                return Ok(Token::Truncated);
            }
            // An unclosed comment must not silently swallow the games after it.
            if !is_known_to_close
                && split_tag(self.rest()).is_some_and(|(name, ..)| was_blank || name == "Event")
            {
                is_known_to_close = self.closes_again(TAG_LOOK_AHEAD, false)?;
                if !is_known_to_close {
                    return Ok(Token::OpenComment);
                }
            }
        }
    }

    /// Whether a `}` that closes no later `{` comes within `bytes`. Without `may_nest`, no `{` may
    /// come before it; with it, no tag.
    fn closes_again(&mut self, bytes: usize, may_nest: bool) -> Result<bool> {
        let mut depth = 0;
        let mut judge = |line: &str| {
            if may_nest && line.starts_with("[Event ") {
                return Some(false);
            }
            line.bytes().take(bytes).find_map(|byte| {
                depth += i32::from(byte == b'{') - i32::from(byte == b'}');
                (depth < 0 || depth > 0 && !may_nest).then_some(depth < 0)
            })
        };
        Ok(match judge(self.rest()) {
            Some(answer) => answer,
            None => self.lines.look_ahead(bytes, judge)? == Some(true),
        })
    }

    fn word(&mut self, first: char) -> Token<'_> {
        let (starts_line, rest) = (self.column == 0, &self.lines.line()[self.column..]);
        let after_number = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let length = match after_number.starts_with(is_dot) {
            true if rest.starts_with(DECIMAL_DRAW) => DECIMAL_DRAW.len(),
            // A move may follow its number with no space between.
            true => rest.len() - after_number.trim_start_matches(is_dot).len(),
            false => word_length(rest, first),
        };
        self.column += length;

        let word = &rest[..length];
        match GameResult::parse(word) {
            Some(result) => Token::Result(result),
            None if starts_line && is_transcript(word) && rest[length..].trim().is_empty() => {
                Token::Transcript(word)
            }
            None if word.starts_with("0-0") || word.starts_with("0–0") || is_null(word) => {
                Token::Move(word)
            }
            None if word.contains(char::is_alphabetic) && !SIGNS.contains(&word) => {
                Token::Move(word)
            }
            None => Token::Annotation,
        }
    }
}

const DECIMAL_DRAW: &str = "0.5-0.5";

fn is_dot(letter: char) -> bool {
    matches!(letter, '.' | '…')
}

/// The length of the word that `text` starts with, whose letter `first` is.
#[inline]
fn word_length(text: &str, first: char) -> usize {
    // A glyph may follow its move with no space between.
    let ends = |letter: char| {
        letter.is_whitespace()
            || matches!(letter, '[' | '{' | '(' | ')' | ';' | '$' | '*' | '.' | '…')
    };
    let tail = &text[first.len_utf8()..];
    let (word, rest) = text.split_at(first.len_utf8() + tail.find(ends).unwrap_or(tail.len()));
    match rest.as_bytes() {
        [b'(', b'Q' | b'R' | b'B' | b'N', b')', ..] if word.ends_with(['1', '8', '=']) => {
            word.len() + 3
        }
        [b'.', b'p', b'.', ..] if word.ends_with('e') => word.len() + 3,
        [b'.', b'p', ..] if word.ends_with('e') => word.len() + 2,
        // The next move's number may follow with no space, as in `e52.Nf3` and `0-012.Re1`.
        [b'.', ..] => {
            let start = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
            let needs_digit =
                start.ends_with(|letter| matches!(letter, 'a'..='h' | 'A'..='H' | '-'));
            (start.len() + usize::from(needs_digit)).clamp(first.len_utf8(), word.len())
        }
        _ => word.len(),
    }
}

/// Whether `word` is one of the usual ways to write a null move.
pub(crate) fn is_null(word: &str) -> bool {
    matches!(word, "--" | "Z0" | "0000" | "@@@@")
}

/// The name, value and length of the tag that `text` starts with. Many programs leave quotes and
/// backslashes unescaped, so only a quote before a bracket ends the value.
fn split_tag(text: &str) -> Option<(&str, &str, usize)> {
    let (name, rest) = text.strip_prefix('[')?.split_once('"')?;
    let name = name.trim();
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "_+#=:-".contains(c)) {
        return None;
    }
    let mut candidates = rest.match_indices('"').filter_map(|(end, _)| {
        let after = rest[end + 1..].trim_start().strip_prefix(']')?;
        Some((name, &rest[..end], text.len() - after.len()))
    });
    let escapes_quote = |value: &str| (value.len() - value.trim_end_matches('\\').len()) % 2 == 1;
    candidates.clone().find(|(_, value, _)| !escapes_quote(value)).or_else(|| candidates.next())
}

/// The same for a tag that is all of `text`, and whose value has no quotes or other ones.
fn split_unquoted_tag(text: &str) -> Option<(&str, &str, usize)> {
    let (name, value) = text
        .trim_end()
        .strip_prefix('[')?
        .strip_suffix(']')?
        .trim()
        .split_once(char::is_whitespace)?;
    let is_name = name.starts_with(char::is_alphabetic) && name.chars().all(char::is_alphanumeric);
    let value = value.trim();
    let unquoted = value
        .strip_prefix(['“', '„', '”', '\'', '‘'])
        .and_then(|rest| rest.strip_suffix(['”', '“', '\'', '’']));
    (is_name && !value.contains(['"', '[', ']'])).then_some((
        name,
        unquoted.unwrap_or(value),
        text.len(),
    ))
}

fn unescaped(value: &str) -> String {
    let parts: Vec<String> = value.split(r"\\").map(|part| part.replace("\\\"", "\"")).collect();
    parts.join("\\")
}
