//! Reading a file of any size, a game at a time.

use std::fmt::Display;
use std::path::Path;
use std::rc::Rc;

use broodmate_base::{Error, Lines, Result};

use super::sheet::{End, RawGame, WrittenMove};
use super::tokens::{Token, Tokens};

/// Past either limit, the file is refused. No chess game can reach 18,000 plies.
const MAX_NESTING: usize = 1000;
const MAX_TAGS_AND_MOVES: usize = 100_000;

/// The games of a PGN file. A game that cannot be read is an error, and the next game follows it.
pub struct Reader {
    /// Absent once the file has ended or failed.
    tokens: Option<Tokens>,
    file: Rc<str>,
    keeps_moves: bool,
    /// The next game, if its first tag is what ended the last one.
    begun: Draft,
}

/// As much of a game as has been read.
#[derive(Default)]
struct Draft {
    sheet: Option<RawGame>,
    /// The first thing wrong with it. It is still read to its end, to find where the next starts.
    fault: Option<Error>,
}

/// Whether a file's first line is a tag, a comment or a move, and so not a title.
pub fn may_start_games(line: &str) -> bool {
    let word = line.split_whitespace().next().unwrap_or_default();
    let after_number = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let is_move = word.len() <= 5 && matches!(word.as_bytes(), [.., b'a'..=b'h', b'1'..=b'8']);
    word.starts_with(['[', '{', ';', '%']) || after_number.starts_with('.') || is_move
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self> {
        let mut lines = Lines::open(path)?;
        lines.skip_title(may_start_games)?;
        Ok(Self::new(lines))
    }

    pub fn new(lines: Lines) -> Self {
        let (file, begun) = (lines.name().into(), Draft::default());
        Self { tokens: Some(Tokens::new(lines)), file, keeps_moves: true, begun }
    }

    /// Leaves the moves off every sheet, which is quicker.
    #[must_use]
    pub fn tags_only(self) -> Self {
        Self { keeps_moves: false, ..self }
    }

    /// The next game, or what is wrong with it. The outer error is a failure of the file itself.
    pub fn next_game(&mut self) -> Result<Option<Result<RawGame>>> {
        let Some(mut tokens) = self.tokens.take() else { return Ok(None) };
        let Draft { sheet, fault } = self.read_game(&mut tokens)?;
        let game = fault.map(Err).or(sheet.map(Ok));
        self.tokens = game.is_some().then_some(tokens);
        Ok(game)
    }

    fn blank_sheet(&self, line: usize) -> RawGame {
        let file = self.file.clone();
        RawGame { file, line, tags: Vec::new(), moves: Vec::new(), end: End::Unmarked }
    }

    fn read_game(&mut self, tokens: &mut Tokens) -> Result<Draft> {
        let Draft { mut sheet, mut fault } = std::mem::take(&mut self.begun);
        let mut has_moves = false;
        // The line on which each open variation starts.
        let mut variations = Vec::new();
        // A game with no result is whole if it closes with a comment, as Genetic Chess's clocks do.
        let mut end_of_file = End::CutOff;
        while let Some((line, token)) = tokens.next()? {
            if sheet
                .as_ref()
                .is_some_and(|own| own.tags.len() + own.moves.len() > MAX_TAGS_AND_MOVES)
            {
                return Err(too_much(
                    format_args!("has over {MAX_TAGS_AND_MOVES} tags and moves"),
                    tokens.location(line),
                ));
            }
            let is_comment = matches!(token, Token::Comment);
            end_of_file = if is_comment { End::Unmarked } else { End::CutOff };
            let mut blame = |line, cause, help| {
                let place = format_args!("{}:{line}", self.file);
                fault.get_or_insert(Error::new(cause).at(place).help(help));
            };
            match (token, variations.first()) {
                (Token::Comment | Token::Ornament, _) => {}
                (Token::OpenComment, _) => {
                    blame(line, "this comment runs into the next game", "close it with `}`");
                    return Ok(Draft { sheet, fault });
                }
                (Token::StartOfVariation, _) if variations.len() == MAX_NESTING => {
                    return Err(too_much(
                        format_args!("nests over {MAX_NESTING} variations"),
                        tokens.location(line),
                    ));
                }
                (Token::StartOfVariation, _) => variations.push(line),
                (Token::EndOfVariation, Some(_)) => drop(variations.pop()),
                (Token::EndOfVariation, None) => {
                    let help = "remove it, or add the `(` that it belongs to";
                    blame(line, "this `)` closes no variation", help);
                }
                (Token::BadTag { starts_line }, _) => {
                    let error = Error::new("this tag cannot be read").at(tokens.location(line));
                    let error = error.help("write it on one line, like [White \"Tal, Mikhail\"]");
                    if has_moves && starts_line && variations.is_empty() {
                        self.begun.fault = Some(error);
                        return Ok(Draft { sheet, fault });
                    }
                    fault.get_or_insert(error);
                }
                (Token::Tag(tag), opened) => {
                    if let Some(&line) = opened {
                        blame(line, "this variation runs into the next game", "close it with `)`");
                    }
                    let current = sheet.get_or_insert_with(|| self.blank_sheet(line));
                    let repeats = current.tags.first().is_some_and(|own| own.name == tag.name);
                    // A game that was cut off among its tags must not take the next one with it.
                    let follows_stump = fault.is_some() && tag.name == "Event";
                    if has_moves || repeats || follows_stump || opened.is_some() {
                        self.begun.sheet =
                            Some(RawGame { tags: vec![tag], ..self.blank_sheet(line) });
                        return Ok(Draft { sheet, fault });
                    }
                    current.tags.push(tag);
                }
                (_, Some(_)) => {}
                (Token::Cut, None) => drop(sheet.get_or_insert_with(|| self.blank_sheet(line))),
                (Token::Move(text), None) => {
                    let current = sheet.get_or_insert_with(|| self.blank_sheet(line));
                    has_moves = true;
                    if self.keeps_moves {
                        let text =
                            if text.is_ascii() { text.into() } else { text.replace('–', "-") };
                        current.moves.push(WrittenMove { text, line });
                    }
                }
                (Token::Result(result), None) => {
                    let sheet = sheet.unwrap_or_else(|| self.blank_sheet(line));
                    let sheet = Some(RawGame { end: End::Marked(result), ..sheet });
                    return Ok(Draft { sheet, fault });
                }
            }
        }
        let end = if variations.is_empty() { end_of_file } else { End::CutOff };
        Ok(Draft { sheet: sheet.map(|sheet| RawGame { end, ..sheet }), fault })
    }
}

fn too_much(excess: impl Display, place: String) -> Error {
    Error::new(format!("this game {excess}"))
        .at(place)
        .help("check that it is the file you meant, or remove the game")
}

impl Iterator for Reader {
    type Item = Result<RawGame>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_game().transpose().map(Result::flatten)
    }
}
