//! The one way in for text: a file of any size, a line at a time.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor};
use std::path::Path;

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, Result};

/// Far more than a long game with all its comments, which some programs put on one line.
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
    wide: bool,
    /// Whether the current line has an ending.
    ended: bool,
    /// Whether the current line is to be given again.
    held: bool,
}

impl Lines {
    pub fn open(path: &Path) -> Result<Self> {
        let unreadable = |error| Error::file(path, error);
        let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
        let wide = match file.fill_buf().map_err(unreadable)? {
            [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => Some(UTF_16LE),
            [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => Some(UTF_16BE),
            _ => None,
        };
        let source: Box<dyn BufRead> = match wide {
            None => Box::new(file),
            _ => {
                Box::new(BufReader::new(DecodeReaderBytesBuilder::new().encoding(wide).build(file)))
            }
        };
        Ok(Self { wide: wide.is_some(), ..Self::new(path.display().to_string(), source) })
    }

    /// Text from elsewhere, called `name` in messages.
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
            wide: false,
            ended: true,
            held: false,
        }
    }

    /// Moves on to the next line, and says whether there is one.
    pub fn advance(&mut self) -> Result<bool> {
        if std::mem::take(&mut self.held) {
            return Ok(true);
        }
        let mut bytes = std::mem::take(&mut self.line).into_bytes();
        bytes.clear();
        if !self.read_line(&mut bytes).map_err(|error| error.at(&self.name))? {
            return Ok(false);
        }
        self.number += 1;
        self.line = String::from_utf8(bytes).unwrap_or_else(|invalid| {
            WINDOWS_1252.decode_without_bom_handling(invalid.as_bytes()).0.into_owned()
        });
        Ok(true)
    }

    fn read_line(&mut self, bytes: &mut Vec<u8>) -> Result<bool> {
        if self.after_return && self.source.fill_buf()?.first() == Some(&b'\n') {
            self.source.consume(1);
        }
        loop {
            let waiting = self.source.fill_buf()?;
            let end = waiting.iter().position(|byte| matches!(byte, b'\n' | b'\r' | 0));
            let (length, ending) = (end.unwrap_or(waiting.len()), end.map(|end| waiting[end]));
            bytes.extend_from_slice(&waiting[..length]);
            self.source.consume(length + usize::from(ending.is_some()));
            self.after_return = ending == Some(b'\r');
            self.ended = ending.is_some();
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

    /// Has the next [`advance`](Self::advance) stay on the current line.
    pub fn hold(&mut self) {
        self.held = true;
    }

    /// Passes over blank lines, `#` comments and the few lines of a title, up to the first that
    /// `is_data`. Returns the title's lines, with their numbers.
    pub fn skip_title(&mut self, is_data: impl Fn(&str) -> bool) -> Result<Vec<(usize, String)>> {
        let mut title = Vec::new();
        while !self.held && self.advance()? {
            let content = self.content();
            if content.is_empty() {
                continue;
            } else if is_data(content) || title.len() == MAX_TITLE_LINES {
                self.hold();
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

    /// Whether the file stops in the middle of the current line, or just short of its ending.
    pub fn is_unfinished(&self) -> bool {
        !self.ended
    }

    /// The current line, without its ending.
    pub fn line(&self) -> &str {
        // Files that were joined together have byte-order marks in the middle too.
        self.line.trim_start_matches('\u{feff}')
    }

    /// The current line's number, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Whether the file is in UTF-16.
    pub fn is_utf16(&self) -> bool {
        self.wide
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// A line's place, for messages.
    pub fn location(&self, line: usize) -> String {
        format!("{}:{line}", self.name)
    }
}
