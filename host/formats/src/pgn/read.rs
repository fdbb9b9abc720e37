//! Reads a PGN file of any size, a game at a time.

use std::collections::VecDeque;
use std::fmt::Display;
use std::path::Path;
use std::rc::Rc;

use broodmate_base::{Error, Lines, Result};
use broodmate_model::{AnyGame, SpeciesCatalogue, is_transcript};

use super::raw_game::{End, RawGame, VariationToken, WrittenMove};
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
    keeps_variations: bool,
    /// The next game, if its first tag is what ended the last one.
    next: PartialGame,
    /// The games that have been read ahead.
    ahead: VecDeque<Result<RawGame>>,
}

/// As much of a game as has been read.
#[derive(Default)]
struct PartialGame {
    raw_game: Option<RawGame>,
    /// The first error. Reading continues to the end of the game, to find where the next starts.
    error: Option<Error>,
}

/// Whether a file's first line is a tag, a comment or a move, and so not a title.
pub fn may_start_games(line: &str) -> bool {
    let word = line.split_whitespace().next().unwrap_or_default();
    let after_number = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let is_square = matches!(word.as_bytes(), [b'A'..=b'H', b'1'..=b'8']);
    let is_move = word.len() <= 5 && matches!(word.as_bytes(), [.., b'a'..=b'h', b'1'..=b'8']);
    let is_move = is_move || is_square || is_transcript(word);
    word.starts_with(['[', '{', ';', '%']) || after_number.starts_with('.') || is_move
}

/// The moves of one line of movetext, without its numbers, comments, signs and result.
pub fn written_moves(text: &str) -> Result<Vec<String>> {
    let games = Reader::new(Lines::from_text("--moves", &text.replace(['\n', '\r', ','], " ")));
    let (games, help) = (games.collect::<Result<Vec<_>>>()?, "give only the moves of one game");
    match <[RawGame; 1]>::try_from(games) {
        Ok([game]) if !game.moves.is_empty() => {
            Ok(game.moves.into_iter().map(|own| own.text).collect())
        }
        _ if text.trim().is_empty() => Ok(Vec::new()),
        _ => {
            Err(Error::new(format!("`{text:.40}` is not a list of moves")).at("--moves").help(help))
        }
    }
}

impl Reader {
    /// Opens a PGN file, and skips any title.
    pub fn open(path: &Path) -> Result<Self> {
        Self::titled(Lines::open(path)?)
    }

    /// Reads games from `lines`, after any title.
    pub fn titled(mut lines: Lines) -> Result<Self> {
        lines.skip_title(may_start_games)?;
        Ok(Self::new(lines))
    }

    /// Reads games from `lines`.
    pub fn new(lines: Lines) -> Self {
        let (file, next) = (lines.name().into(), PartialGame::default());
        Self {
            tokens: Some(Tokens::new(lines)),
            file,
            keeps_moves: true,
            keeps_variations: false,
            next,
            ahead: VecDeque::new(),
        }
    }

    /// Does not keep the moves, which is faster.
    #[must_use]
    pub fn tags_only(self) -> Self {
        Self { keeps_moves: false, ..self }
    }

    /// Keeps the variations too, for [`MoveTree`](super::MoveTree).
    #[must_use]
    pub fn with_variations(self) -> Self {
        Self { keeps_variations: true, ..self }
    }

    /// What the first few records show to be played, which are still to come.
    pub fn game(&mut self, catalogue: &SpeciesCatalogue) -> Result<Option<AnyGame>> {
        const MAX_TRIED: usize = 8;
        while self.ahead.len() < MAX_TRIED
            && let Some(raw_game) = self.read_next()?
        {
            if let Ok(raw_game) = self.ahead.push_back_mut(raw_game)
                && let Some(game) = raw_game.game(catalogue)?
            {
                return Ok(Some(game));
            }
        }
        Ok(None)
    }

    /// The next game, or what is wrong with it. The outer error is a failure of the file itself.
    pub fn next_game(&mut self) -> Result<Option<Result<RawGame>>> {
        self.ahead.pop_front().map_or_else(|| self.read_next(), |game| Ok(Some(game)))
    }

    fn read_next(&mut self) -> Result<Option<Result<RawGame>>> {
        let Some(mut tokens) = self.tokens.take() else { return Ok(None) };
        let PartialGame { raw_game, error } = self.read_game(&mut tokens)?;
        let game = error.map(Err).or(raw_game.map(Ok));
        self.tokens = game.is_some().then_some(tokens);
        Ok(game)
    }

    fn empty_game(&self, line: usize) -> RawGame {
        let file = self.file.clone();
        let (tags, moves, variations) = Default::default();
        RawGame { file, line, tags, moves, variations, end: End::Unmarked }
    }

    fn read_game(&mut self, tokens: &mut Tokens) -> Result<PartialGame> {
        let PartialGame { mut raw_game, mut error } = std::mem::take(&mut self.next);
        let mut has_moves = false;
        // The line on which each open variation starts.
        let mut variations = Vec::new();
        // A game with no result is complete if it closes with a comment, as Genetic Chess's clocks do.
        let mut end_of_file = End::CutOff;
        while let Some((line, token)) = tokens.next()? {
            if raw_game.as_ref().is_some_and(|game| {
                game.tags.len() + game.moves.len() + game.variations.len() > MAX_TAGS_AND_MOVES
            }) {
                return Err(limit_error(
                    format_args!("has over {MAX_TAGS_AND_MOVES} tags and moves"),
                    tokens.location(line),
                ));
            }
            if self.keeps_variations
                && let Some(game) = &mut raw_game
            {
                let kept = VariationToken::of(&token, line, !variations.is_empty());
                game.variations.extend(kept.map(|token| (game.moves.len(), token)));
            }
            let is_comment = matches!(token, Token::Comment);
            end_of_file = if is_comment { End::Unmarked } else { End::CutOff };
            let mut report = |line, cause, help| {
                let location = format_args!("{}:{line}", self.file);
                error.get_or_insert(Error::new(cause).at(location).help(help));
            };
            match (token, variations.first()) {
                (Token::Comment | Token::Annotation, _) => {}
                (Token::OpenComment, _) => {
                    report(line, "this comment runs into the next game", "close it with `}`");
                    return Ok(PartialGame { raw_game, error });
                }
                (Token::StartOfVariation, _) if variations.len() == MAX_NESTING => {
                    return Err(limit_error(
                        format_args!("nests over {MAX_NESTING} variations"),
                        tokens.location(line),
                    ));
                }
                (Token::StartOfVariation, _) => variations.push(line),
                (Token::EndOfVariation, Some(_)) => drop(variations.pop()),
                (Token::EndOfVariation, None) => {
                    let help = "remove it, or add the `(` that it belongs to";
                    report(line, "this `)` closes no variation", help);
                }
                (Token::BadTag { starts_line }, _) => {
                    let bad_tag = Error::new("this tag cannot be read").at(tokens.location(line));
                    let bad_tag =
                        bad_tag.help("write it on one line, like [White \"Tal, Mikhail\"]");
                    if has_moves && starts_line && variations.is_empty() {
                        self.next.error = Some(bad_tag);
                        return Ok(PartialGame { raw_game, error });
                    }
                    error.get_or_insert(bad_tag);
                }
                (Token::Tag(tag), opened) => {
                    if let Some(&line) = opened {
                        report(line, "this variation runs into the next game", "close it with `)`");
                    }
                    let current = raw_game.get_or_insert_with(|| self.empty_game(line));
                    let repeats = current.tags.first().is_some_and(|first| first.name == tag.name);
                    // A game that was cut off among its tags must not absorb the next one.
                    let follows_truncated = error.is_some() && tag.name == "Event";
                    if has_moves || repeats || follows_truncated || opened.is_some() {
                        self.next.raw_game =
                            Some(RawGame { tags: vec![tag], ..self.empty_game(line) });
                        return Ok(PartialGame { raw_game, error });
                    }
                    current.tags.push(tag);
                }
                (_, Some(_)) => {}
                (Token::Truncated, None) => {
                    raw_game.get_or_insert_with(|| self.empty_game(line));
                }
                (Token::Transcript(text), None) if raw_game.is_none() => {
                    let moves = vec![WrittenMove { text: text.into(), line }];
                    let raw_game = Some(RawGame { moves, ..self.empty_game(line) });
                    return Ok(PartialGame { raw_game, error });
                }
                (Token::Move(text) | Token::Transcript(text), None) => {
                    let current = raw_game.get_or_insert_with(|| self.empty_game(line));
                    has_moves = true;
                    if self.keeps_moves {
                        current.moves.push(WrittenMove { text: text.into(), line });
                    }
                }
                (Token::Result(result), None) => {
                    let raw_game = raw_game.unwrap_or_else(|| self.empty_game(line));
                    let raw_game = Some(RawGame { end: End::Marked(result), ..raw_game });
                    return Ok(PartialGame { raw_game, error });
                }
            }
        }
        let end = if variations.is_empty() { end_of_file } else { End::CutOff };
        Ok(PartialGame { raw_game: raw_game.map(|raw_game| RawGame { end, ..raw_game }), error })
    }
}

fn limit_error(excess: impl Display, location: String) -> Error {
    Error::new(format!("this game {excess}"))
        .at(location)
        .help("check that it is the file you meant, or remove the game")
}

impl Iterator for Reader {
    type Item = Result<RawGame>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_game().transpose().map(Result::flatten)
    }
}
