//! Reading a file of any size, a game at a time.

use std::path::Path;
use std::rc::Rc;

use super::sheet::{End, Sheet, WrittenMove};
use super::tokens::{Token, Tokens};
use crate::files::Lines;
use crate::{Error, Result};

/// The games of a PGN file. An error leaves no safe place to go on from, so it is the last item.
pub struct Reader {
    /// Absent once the file has ended or failed.
    tokens: Option<Tokens>,
    file: Rc<str>,
    keeps_moves: bool,
    /// The next game, if its first tag is what ended the last one.
    begun: Option<Sheet>,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self> {
        Lines::open(path).map(Self::new)
    }

    pub fn new(lines: Lines) -> Self {
        let file = lines.name().into();
        Self { tokens: Some(Tokens::new(lines)), file, keeps_moves: true, begun: None }
    }

    /// Leaves the moves off every sheet, which is quicker.
    #[must_use]
    pub fn tags_only(self) -> Self {
        Self { keeps_moves: false, ..self }
    }

    fn blank_sheet(&self, line: usize) -> Sheet {
        let file = self.file.clone();
        Sheet { file, line, tags: Vec::new(), moves: Vec::new(), end: End::Unmarked }
    }

    fn read_sheet(&mut self, tokens: &mut Tokens) -> Result<Option<Sheet>> {
        let (mut sheet, mut has_moves) = (self.begun.take(), false);
        // The line on which each open variation starts.
        let mut variations = Vec::new();
        // A game with no result is whole if it closes with a comment, as Genetic Chess's clocks do.
        let mut end_of_file = End::CutOff;
        while let Some((line, token)) = tokens.next()? {
            let is_comment = matches!(token, Token::Comment);
            end_of_file = if is_comment { End::Unmarked } else { End::CutOff };
            match (token, variations.first()) {
                (Token::Comment | Token::Ornament, _) => {}
                (Token::StartOfVariation, _) => variations.push(line),
                (Token::EndOfVariation, Some(_)) => drop(variations.pop()),
                (Token::EndOfVariation, None) => {
                    let error = Error::new("this `)` closes no variation").at(tokens.place(line));
                    return Err(error.mend("remove it, or add the `(` that it belongs to"));
                }
                (Token::Tag(_), Some(&opened)) => {
                    let error = Error::new("this variation runs into the next game");
                    return Err(error.at(tokens.place(opened)).mend("close it with `)`"));
                }
                (_, Some(_)) => {}
                (Token::Cut, None) => drop(sheet.get_or_insert_with(|| self.blank_sheet(line))),
                (Token::Tag(tag), None) => {
                    let current = sheet.get_or_insert_with(|| self.blank_sheet(line));
                    if has_moves || current.tags.first().is_some_and(|own| own.name == tag.name) {
                        self.begun = Some(Sheet { tags: vec![tag], ..self.blank_sheet(line) });
                        return Ok(sheet);
                    }
                    current.tags.push(tag);
                }
                (Token::Move(text), None) => {
                    let current = sheet.get_or_insert_with(|| self.blank_sheet(line));
                    has_moves = true;
                    if self.keeps_moves {
                        current.moves.push(WrittenMove { text: text.replace('–', "-"), line });
                    }
                }
                (Token::Result(result), None) => {
                    let sheet = sheet.unwrap_or_else(|| self.blank_sheet(line));
                    return Ok(Some(Sheet { end: End::Marked(result), ..sheet }));
                }
            }
        }
        let end = if variations.is_empty() { end_of_file } else { End::CutOff };
        Ok(sheet.map(|sheet| Sheet { end, ..sheet }))
    }
}

impl Iterator for Reader {
    type Item = Result<Sheet>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut tokens = self.tokens.take()?;
        let sheet = self.read_sheet(&mut tokens).transpose()?;
        self.tokens = sheet.is_ok().then_some(tokens);
        Some(sheet)
    }
}
