//! Reads text of any size, a line at a time.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::{self, BufRead, Cursor};
use std::path::Path;

use crate::encoding;
use crate::error::{Error, Result};
use crate::input::Input;
use crate::text::visible;

/// The longest line allowed. Some programs put a whole game with its comments on one line.
pub const MAX_LINE_BYTES: usize = 4 << 20;
const MAX_TITLE_LINES: usize = 3;

/// The lines of a text file, whatever compression, encoding and line endings it was saved with.
pub struct Lines {
    name: String,
    source: Box<dyn BufRead>,
    number: usize,
    line: String,
    /// Whether the last line ended in a carriage return, which a line feed may yet follow.
    after_return: bool,
    /// What keeps UTF-8 from being appended to it.
    form: Option<&'static str>,
    /// The lines that have been looked ahead at, each with whether it has an ending.
    ahead: VecDeque<(String, bool)>,
    /// Whether the current line has an ending.
    has_ending: bool,
    /// Whether the next `advance` stays on the current line.
    repeat_line: bool,
}

impl Lines {
    /// Opens a file, a pipe, or `-` for standard input.
    pub fn open(path: &Path) -> Result<Self> {
        Self::from_input(path, Input::open(path))
    }

    /// Reads the content of a file, which is called `name` in messages.
    pub fn from_bytes(name: &str, bytes: Vec<u8>) -> Result<Self> {
        Self::from_input(name.as_ref(), Input::from_bytes(bytes))
    }

    fn from_input(path: &Path, input: io::Result<Input>) -> Result<Self> {
        let opened =
            input.and_then(|input| Ok((encoding::transcode(input.bytes)?, input.is_packed)));
        let ((source, is_utf16), is_packed) = opened.map_err(|error| Error::file(path, error))?;
        let form = is_packed.then_some("compressed").or(is_utf16.then_some("in UTF-16"));
        Ok(Self { form, ..Self::new(path.display().to_string(), Box::new(source)) })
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
            form: None,
            ahead: VecDeque::new(),
            has_ending: true,
            repeat_line: false,
        }
    }

    /// Moves to the next line. Returns false at the end.
    pub fn advance(&mut self) -> Result<bool> {
        if std::mem::take(&mut self.repeat_line) {
            return Ok(true);
        }
        let buffer = std::mem::take(&mut self.line).into_bytes();
        let next = match self.ahead.pop_front() {
            None => self.next_line(buffer)?,
            known => known,
        };
        let Some(next) = next else { return Ok(false) };
        ((self.line, self.has_ending), self.number) = (next, self.number + 1);
        Ok(true)
    }

    /// Passes the lines after the current one to `judge` until it answers, for at most `bytes`. They
    /// are still to come.
    pub fn look_ahead<T>(
        &mut self,
        bytes: usize,
        mut judge: impl FnMut(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let (mut index, mut seen) = (0, 0);
        while seen < bytes {
            if index == self.ahead.len() {
                let Some(next) = self.next_line(Vec::new())? else { break };
                self.ahead.push_back(next);
            }
            let line = &self.ahead[index].0;
            if let Some(answer) = judge(line) {
                return Ok(Some(answer));
            }
            (index, seen) = (index + 1, seen + line.len() + 1);
        }
        Ok(None)
    }

    /// The source's next line in the room of `bytes`, and whether it has an ending.
    fn next_line(&mut self, mut bytes: Vec<u8>) -> Result<Option<(String, bool)>> {
        bytes.clear();
        let has_ending = self.read_line(&mut bytes).map_err(|error| error.at(&self.name))?;
        if !has_ending && bytes.is_empty() {
            return Ok(None);
        }
        let line = encoding::decode_line(bytes);
        // Concatenated files have byte-order marks in the middle too.
        let cleaned = match visible(line.trim_start_matches('\u{feff}')) {
            Cow::Borrowed(same) if same.len() == line.len() => None,
            changed => Some(changed.into_owned()),
        };
        Ok(Some((cleaned.unwrap_or(line), has_ending)))
    }

    /// Returns whether the line has an ending.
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
            match ending {
                _ if bytes.len() > MAX_LINE_BYTES => {
                    let error = Error::new("this line is longer than 4 MiB")
                        .at(self.location(self.number + self.ahead.len() + 1));
                    return Err(
                        error.help("check that it is the file you meant, or break the line")
                    );
                }
                Some(0) => {
                    let error = Error::new("this is not a text file");
                    return Err(error.help("check that it is the file you meant"));
                }
                Some(_) => return Ok(true),
                None if length == 0 => return Ok(false),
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
        &self.line
    }

    /// The current line's number, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Fails unless text in UTF-8 can be appended to the file.
    pub fn check_appendable(&self) -> Result<()> {
        let Some(form) = self.form else { return Ok(()) };
        let error =
            Error::new(format!("this file is {form}, so it cannot be added to")).at(&self.name);
        Err(error.help("save it as plain UTF-8, or name another"))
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
