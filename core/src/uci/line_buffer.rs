//! Splits serial input into lines, in a fixed buffer.

use super::{GARBLED, HANG_UP, Interrupt};

/// Room for any command but a `position` with many moves.
const CAPACITY: usize = 256;

/// A terminal sends one of these two for its backspace key.
const BACKSPACE: u8 = 0x08;
const DELETE: u8 = 0x7F;

/// The first words of the lines that an engine sends. No command starts with one, so such a line
/// is a terminal's echo, and an error in reply would be echoed in turn, for ever.
const REPLIES: [&str; 7] = ["info", "bestmove", "id", "option", "readyok", "uciok", "uaiok"];

/// Whole lines, and then perhaps the start of another. Lines end in `\n`, none is empty, and their
/// words are one space apart. Echoes are dropped as they arrive, so they take no room in a search.
#[derive(Default)]
pub(super) struct LineBuffer {
    bytes: heapless::Vec<u8, CAPACITY>,
    /// Bytes at the front that were already returned, to be dropped at the next fill.
    taken: usize,
    front: Front,
    /// Whether the line that is arriving is an echo.
    in_echo: bool,
}

/// What the bytes at the front belong to.
#[derive(Clone, Copy, Default, PartialEq)]
enum Front {
    #[default]
    NewLine,
    /// A line of which chunks were taken.
    Continued,
    /// A line that is being thrown away.
    Skipped,
}

/// A line, or as many whole words of one as there was room for.
pub(super) struct Chunk<'a> {
    /// None if it is garbled.
    pub text: Option<&'a str>,
    pub ends_line: bool,
}

/// A line did not fit, and is being thrown away.
pub(super) struct Overlong;

impl LineBuffer {
    /// Reads until `next` runs dry or there is no more room.
    pub fn fill(&mut self, mut next: impl FnMut() -> Option<u8>) -> Result<(), Overlong> {
        self.drop_taken();
        while !self.is_full()
            && let Some(byte) = next()
        {
            self.push(byte);
        }
        let comes_in_pieces =
            self.front == Front::Continued || self.bytes.starts_with(b"position ");
        if self.is_full() && !self.has_line() && !comes_in_pieces {
            self.bytes.clear();
            self.front = Front::Skipped;
            return Err(Overlong);
        }
        Ok(())
    }

    fn push(&mut self, byte: u8) {
        let byte = match byte {
            b'\r' => b'\n',
            b'\t' => b' ',
            other => other,
        };
        if self.in_echo || matches!(byte, b' ' | b'\n') && self.drop_reply_word() {
            self.in_echo = byte != b'\n';
            return;
        }
        match (self.front, self.bytes.last(), byte) {
            (Front::Skipped, _, b'\n') => self.front = Front::NewLine,
            (Front::Skipped, ..) => {}
            (Front::NewLine, None, b' ' | b'\n') | (_, Some(b'\n'), b' ' | b'\n') => {}
            (_, Some(b' '), b' ') | (_, None | Some(b'\n'), BACKSPACE | DELETE) => {}
            (_, _, BACKSPACE | DELETE) => self.bytes.truncate(self.bytes.len() - 1),
            _ => self.bytes.extend([byte]),
        }
    }

    /// Removes the line that is arriving if so far it is one of [`REPLIES`], and says if it was.
    fn drop_reply_word(&mut self) -> bool {
        let mut rests = REPLIES.iter().filter_map(|word| self.bytes.strip_suffix(word.as_bytes()));
        let starts_line = |before: &&[u8]| match before.last() {
            Some(&byte) => byte == b'\n',
            None => self.front == Front::NewLine,
        };
        let start = rests.find(starts_line).map(<[u8]>::len);
        start.map(|start| self.bytes.truncate(start)).is_some()
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    /// The first line, or as much of it as has arrived. `None` if it is garbled.
    pub fn peek(&self) -> Option<&str> {
        text(self.bytes.split(|&byte| byte == b'\n').next()?)
    }

    pub fn is_full(&self) -> bool {
        self.bytes.is_full()
    }

    pub fn has_line(&self) -> bool {
        self.bytes.contains(&b'\n')
    }

    /// Returns the first line or, if the buffer is full without one, its first chunk.
    pub fn take(&mut self) -> Chunk<'_> {
        let line_end = self.bytes.iter().position(|&byte| byte == b'\n');
        let end = line_end.or_else(|| self.bytes.iter().rposition(|&byte| byte == b' '));
        self.taken = end.map_or(self.bytes.len(), |end| end + 1);
        self.front = if line_end.is_some() { Front::NewLine } else { Front::Continued };
        Chunk { text: text(&self.bytes[..self.taken]), ends_line: line_end.is_some() }
    }

    /// Discards the rest of the last chunk's line.
    pub fn skip_rest_of_line(&mut self) {
        if self.front == Front::Continued {
            (self.taken, self.front) = (self.bytes.len(), Front::Skipped);
        }
    }

    /// The first whole line that is an interrupt. It is removed if the search consumes it.
    pub fn interrupt(&mut self) -> Option<Interrupt> {
        let mut start = 0;
        while let Some(length) = self.bytes[start..].iter().position(|&byte| byte == b'\n') {
            let line = start..start + length + 1;
            start = line.end;
            let interrupt = match text(&self.bytes[line.clone()]) {
                Some(HANG_UP) => Some(Interrupt::Superseded),
                text => text.and_then(Interrupt::parse),
            };
            if let Some(interrupt) = interrupt {
                if interrupt.is_consumed() {
                    self.bytes.drain(line);
                }
                return Some(interrupt);
            }
        }
        None
    }

    fn drop_taken(&mut self) {
        self.bytes.drain(..core::mem::take(&mut self.taken));
    }
}

fn text(bytes: &[u8]) -> Option<&str> {
    str::from_utf8(bytes.trim_ascii_end()).ok().filter(|_| !bytes.contains(&GARBLED))
}
