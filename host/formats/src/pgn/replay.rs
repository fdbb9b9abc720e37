//! Checks a [`RawGame`]'s moves against the rules.

use broodmate_base::{Error, Result};
use broodmate_core::game::{Move, MoveError, Notation};
use broodmate_model::{AnyGame, Position, SpeciesCatalogue};

use super::raw_game::{End, GameResult, RawGame, Tag};
use super::tokens::is_null;

/// The result of [`RawGame::replay`].
pub enum Replayed {
    /// A legal game.
    Game(Mainline),
    /// A well-formed game that these rules cannot play, with a warning that says why.
    Skipped(String),
}

/// A legal game. In chess its moves match those of its [`RawGame`] by index.
pub struct Mainline {
    /// The starting position.
    pub start: Position,
    /// The moves. `None` is a null move.
    pub moves: Vec<Option<Move>>,
    /// The final position.
    pub end: Position,
}

impl Mainline {
    /// Its moves, without the null moves.
    pub fn real_moves(&self) -> Vec<Move> {
        self.moves.iter().flatten().copied().collect()
    }

    /// The start, and the position after each move.
    pub fn positions(&self) -> Vec<Position> {
        let play = |position: &mut Position, mv: &Option<Move>| {
            *position = mv.map_or_else(|| position.null_move(), |mv| Some(position.play(mv)))?;
            Some(position.clone())
        };
        let later = self.moves.iter().scan(self.start.clone(), play);
        std::iter::once(self.start.clone()).chain(later).collect()
    }
}

impl RawGame {
    /// Plays the main line. In a truncated game, a partly written last move is dropped.
    pub fn replay(&self, game: AnyGame) -> Result<Replayed> {
        let skip =
            |line, why| Ok(Replayed::Skipped(format!("{}: skipped {why}", self.location(line))));
        let variant = self.tag("Variant").unwrap_or_default();
        let Some(notation) = notation_of(game, variant) else {
            return skip(self.line, format!("a game of {variant}"));
        };
        let start = self.start(game, notation)?;
        let (mut position, mut moves) = (start.clone(), Vec::with_capacity(self.moves.len()));
        let mut texts = self.moves.iter().map(|written| &*written.text);
        loop {
            // The usual spellings are read in bulk.
            let error;
            (position, error) = position.parse_and_play(&mut texts, &mut moves);
            if error.is_none() {
                break;
            }
            let index = self.moves.len() - texts.len() - 1;
            let (written, may_be_truncated) =
                (&self.moves[index], self.end == End::CutOff && texts.len() == 0);
            let error = match position.read_moves(&written.text) {
                Ok(read) => {
                    position = position.after(&read);
                    moves.extend(read.into_iter().map(Some));
                    continue;
                }
                Err(error) => error,
            };
            if is_null(&written.text) {
                let Some(next) = position.null_move() else {
                    return skip(
                        written.line,
                        "a game with a null move that cannot be played".into(),
                    );
                };
                position = next;
                moves.push(None);
            } else if may_be_truncated
                && matches!(error, MoveError::Unreadable | MoveError::Ambiguous)
                || self.signals_result_from(index)
            {
                break;
            } else {
                let (number, error) =
                    (position.ply() / 2 + 1, error.with_examples(game.move_examples()));
                let error = Error::new(format!("move {number}, `{:.24}`, {error}", written.text));
                let help = format!("correct it or remove the game; the position is {position}");
                return Err(error.at(self.location(written.line)).help(help));
            }
        }
        Ok(Replayed::Game(Mainline { start, moves, end: position }))
    }

    /// Whether the moves from `index` on only set kings on the centre squares, which is how an
    /// electronic board is told the result.
    fn signals_result_from(&self, index: usize) -> bool {
        let is_signal = |text: &str| {
            let text = text.trim_end_matches(['+', '#']);
            text.starts_with('K')
                && ["d4", "e4", "d5", "e5"].iter().any(|square| text.ends_with(square))
        };
        let rest = &self.moves[index..];
        rest.len() <= 2
            && rest.iter().all(|own| is_signal(&own.text))
            && self.result() != GameResult::Unknown
    }

    /// The game that its `Variant` names, or else the one that its start and its moves fit. Fails if
    /// that is not chess, and they fit several.
    pub fn game(&self, catalogue: &SpeciesCatalogue) -> Result<Option<AnyGame>> {
        let variant = self.tag("Variant").unwrap_or_default();
        let games = Vec::from_iter(
            catalogue.games().into_iter().filter(|&game| notation_of(game, variant).is_some()),
        );
        if games.len() <= 1 || self.moves.is_empty() && self.fen().is_none() {
            return Ok(games.first().copied().filter(|_| games.len() == 1));
        }
        // A record that is cut off is legal in any game, if its one move is dropped.
        let is_legal = |game: &AnyGame| matches!(self.replay(*game), Ok(Replayed::Game(line)) if line.moves.is_empty() == self.moves.is_empty());
        match Vec::from_iter(games.into_iter().filter(is_legal))[..] {
            [one, other, ..] if one != AnyGame::chess() => {
                let error = Error::new(format!("this could be a game of {one} or of {other}"));
                Err(error.at(self.location(self.line)).help("add --game, or a Variant tag"))
            }
            ref fitting => Ok(fitting.first().copied()),
        }
    }

    /// Its `FEN` tag, unless that stands for the usual start.
    fn fen(&self) -> Option<&Tag> {
        self.find_tag("FEN").filter(|fen| !["", "?", "-", "startpos"].contains(&fen.value.trim()))
    }

    fn start(&self, game: AnyGame, notation: Notation) -> Result<Position> {
        let Some(fen) = self.fen() else { return Ok(game.start()) };
        game.parse_as(&fen.value, notation).map_err(|error| {
            error.at(self.location(fen.line)).help("correct this FEN, or remove the game")
        })
    }
}

/// How to read the FEN of a `Variant`, if it is one of `game`.
fn notation_of(game: AnyGame, variant: &str) -> Option<Notation> {
    let name = variant.to_lowercase().replace([' ', '-', '_'], "");
    let name = if name == "reversi" {
        "othello"
    } else {
        name.strip_suffix("chess").filter(|rest| !rest.is_empty()).unwrap_or(&name)
    };
    let is_chess = game == AnyGame::chess();
    match name {
        "" | "?" | "standard" | "normal" | "fromposition" => Some(Notation::Standard),
        "classical" | "orthodox" | "odds" | "handicap" | "thematic" if is_chess => {
            Some(Notation::Standard)
        }
        "chess960" | "960" | "fischerandom" | "fischerrandom" | "frc" | "dfrc" | "wild/fr"
        | "wild/22" | "freestyle"
            if is_chess =>
        {
            Some(Notation::Chess960)
        }
        name => (name == game.name()).then_some(Notation::Standard),
    }
}
