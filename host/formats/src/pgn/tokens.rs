//! The PGN tokeniser.

use broodmate_base::{Lines, Result};

use super::raw_game::{GameResult, Tag};

pub(crate) enum Token<'a> {
    Tag(Tag),
    /// A `[` that opens no tag, up to the next `]` or the end of its line.
    BadTag {
        starts_line: bool,
    },
    /// Anything else that could be a move.
    Move(&'a str),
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
        if let Some((name, value, length)) = split_tag(self.rest()) {
            let tag = Tag { name: name.into(), value: unescaped(value), line };
            self.column += length;
            return Ok(Token::Tag(tag));
        }
        let starts_line = self.lines.line()[..self.column].trim().is_empty();
        match self.rest().find(']') {
            Some(end) => self.column += end + 1,
            None if self.next_line()? => {}
            None => return Ok(Token::Truncated),
        }
        Ok(Token::BadTag { starts_line })
    }

    fn comment(&mut self) -> Result<Token<'static>> {
        loop {
            if let Some(end) = self.rest().find('}') {
                self.column += end + 1;
                return Ok(Token::Comment);
            }
            let was_blank = self.rest().trim().is_empty();
            if !self.next_line()? {
                return Ok(Token::Truncated);
            }
            // An unclosed comment must not silently swallow the games after it.
            if split_tag(self.rest()).is_some_and(|(name, ..)| was_blank || name == "Event") {
                return Ok(Token::OpenComment);
            }
        }
    }

    fn word(&mut self, first: char) -> Token<'_> {
        let rest = &self.lines.line()[self.column..];
        let is_dot = |letter| matches!(letter, '.' | '…');
        // A move may follow its number, or a glyph its move, with no space between.
        let after_number = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let length = if after_number.starts_with(is_dot) {
            rest.len() - after_number.trim_start_matches(is_dot).len()
        } else {
            let ends = |letter: char| letter.is_whitespace() || "[{();$*".contains(letter);
            let tail = &rest[first.len_utf8()..];
            first.len_utf8() + tail.find(ends).unwrap_or(tail.len())
        };
        self.column += length;

        let word = &rest[..length];
        let word = word.strip_suffix("e.p.").unwrap_or(word);
        match GameResult::parse(word) {
            Some(result) => Token::Result(result),
            None if word.starts_with("0-0") || word.starts_with("0–0") => Token::Move(word),
            None if is_null(word) || word.contains(char::is_alphabetic) => Token::Move(word),
            None => Token::Annotation,
        }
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

fn unescaped(value: &str) -> String {
    let parts: Vec<String> = value.split(r"\\").map(|part| part.replace("\\\"", "\"")).collect();
    parts.join("\\")
}
