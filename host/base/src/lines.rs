//! Reads text of any size, a line at a time.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor};
use std::path::Path;

use crate::encoding;
use crate::error::{Error, Result};

/// The longest line allowed. Some programs put a whole game with its comments on one line.
pub const MAX_LINE_BYTES: usize = 4 << 20;
const MAX_TITLE_LINES: usize = 3;

/// The lines of a text file, whatever encoding and line endings it was saved with.
pub struct Lines {
    name: String,
    source: Box<dyn BufRead>,
    number: usize,
    line: String,
    /// Whether the last line ended in a carriage return, which a line feed may yet follow.
    after_return: bool,
    is_utf16: bool,
    /// Whether the current line has an ending.
    has_ending: bool,
    /// Whether the next `advance` stays on the current line.
    repeat_line: bool,
}

impl Lines {
    /// Opens a file or a pipe.
    pub fn open(path: &Path) -> Result<Self> {
        let opened = File::open(path).map(BufReader::new).and_then(encoding::transcode);
        let (source, is_utf16) = opened.map_err(|error| Error::file(path, error))?;
        Ok(Self { is_utf16, ..Self::new(path.display().to_string(), Box::new(source)) })
    }

    /// Reads from a string, which is called `name` in messages.
    pub fn from_text(name: &str, content: &str) -> Self {
        Self::new(name.into(), Box::new(Cursor::new(content.to_owned())))
    }

    fn new(name: String, source: Box<dyn BufRead>) -> Self {
        Self {
            name,
            source,
            number: 0,
            line: String::new(),
            after_return: false,
            is_utf16: false,
            has_ending: true,
            repeat_line: false,
        }
    }

    /// Moves to the next line. Returns false at the end.
    pub fn advance(&mut self) -> Result<bool> {
        if std::mem::take(&mut self.repeat_line) {
            return Ok(true);
        }
        let mut bytes = std::mem::take(&mut self.line).into_bytes();
        bytes.clear();
        if !self.read_line(&mut bytes).map_err(|error| error.at(&self.name))? {
            return Ok(false);
        }
        self.number += 1;
        self.line = encoding::decode_line(bytes);
        Ok(true)
    }

    fn read_line(&mut self, bytes: &mut Vec<u8>) -> Result<bool> {
        if self.after_return && self.source.fill_buf()?.first() == Some(&b'\n') {
            self.source.consume(1);
        }
        loop {
            let buffer = self.source.fill_buf()?;
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r' | 0));
            let (length, ending) = (end.unwrap_or(buffer.len()), end.map(|end| buffer[end]));
            bytes.extend_from_slice(&buffer[..length]);
            self.source.consume(length + usize::from(ending.is_some()));
            self.after_return = ending == Some(b'\r');
            self.has_ending = ending.is_some();
            match ending {
                _ if bytes.len() > MAX_LINE_BYTES => {
                    let error = Error::new("this line is longer than 4 MiB")
                        .at(self.location(self.number + 1));
                    return Err(
                        error.help("check that it is the file you meant, or break the line")
                    );
                }
                Some(0) => {
                    let error = Error::new("this is not a text file");
                    return Err(error.help("check that it is the file you meant"));
                }
                Some(_) => return Ok(true),
                None if length == 0 => return Ok(!bytes.is_empty()),
                None => {}
            }
        }
    }

    /// Skips blank lines, `#` comments and a title of up to three lines, so that the next line is
    /// the first that `is_data`. Returns the title's lines, with their numbers.
    pub fn skip_title(&mut self, is_data: impl Fn(&str) -> bool) -> Result<Vec<(usize, String)>> {
        let mut title = Vec::new();
        while !self.repeat_line && self.advance()? {
            let content = self.content();
            if content.is_empty() {
                continue;
            } else if is_data(content) || title.len() == MAX_TITLE_LINES {
                self.repeat_line = true;
                break;
            }
            title.push((self.number, content.into()));
        }
        Ok(title)
    }

    /// The current line without any `#` comment, or spaces around it.
    pub fn content(&self) -> &str {
        self.line().split('#').next().unwrap_or_default().trim()
    }

    /// Whether the current line has no line ending, and so may be truncated.
    pub fn is_unfinished(&self) -> bool {
        !self.has_ending
    }

    /// The current line, without its ending.
    pub fn line(&self) -> &str {
        // Concatenated files have byte-order marks in the middle too.
        self.line.trim_start_matches('\u{feff}')
    }

    /// The current line's number, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Whether the file is in UTF-16.
    pub fn is_utf16(&self) -> bool {
        self.is_utf16
    }

    /// The file's name in messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// `file:line`, for messages.
    pub fn location(&self, line: usize) -> String {
        format!("{}:{line}", self.name)
    }
}
