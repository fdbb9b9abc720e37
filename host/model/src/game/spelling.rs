//! Moves and positions as people and other programs write them. The core reads only the usual forms.

use broodmate_base::visible;
use broodmate_core::Square;
use broodmate_core::game::chess::Chess;
use broodmate_core::game::stones::Othello;
use broodmate_core::game::{Move, MoveError, Notation, parse_typed_move};

use super::{AnyGame, Position};

/// The piece letters that English lacks, by the languages that have them.
const LANGUAGES: [(&str, &str); 4] = [
    ("SL", "its piece letter is of another language, such as German; write K, Q, R, B and N"),
    (
        "CFA",
        "its piece letter is of another language, such as French or Spanish; write K, Q, R, B and N",
    ),
    (
        "DT",
        "its piece letter is of another language, such as German, French or Spanish; write K, Q, R, B and N",
    ),
    ("EGHIJMUVWZКЛСФ", "its piece letter is of another language; write K, Q, R, B and N"),
];

/// A FEN without a closing `;` or invisible characters. A line of Othello's `.obf` becomes one.
pub(super) fn plain_fen(game: AnyGame, text: &str) -> String {
    let text = visible(text);
    let fen = text.trim().trim_end_matches(';');
    let Some((board, rest)) = split_obf(fen).filter(|_| game.is::<Othello>()) else {
        return fen.into();
    };
    let row = |row: &[u8]| -> String {
        let runs = row.chunk_by(|a, b| !a.is_ascii_alphabetic() && !b.is_ascii_alphabetic());
        runs.map(|run| {
            if run[0].is_ascii_alphabetic() {
                char::from(run[0]).to_string()
            } else {
                run.len().to_string()
            }
        })
        .collect()
    };
    let rows = Vec::from_iter(board.as_bytes().chunks(8).rev().map(row));
    format!("{} {}", rows.join("/"), rest.split(';').next().unwrap_or_default()).to_lowercase()
}

/// The 64 squares that start a line of `.obf`, from a1 to h8, and the rest of it.
pub fn split_obf(text: &str) -> Option<(&str, &str)> {
    text.split_at_checked(64)
        .filter(|(board, _)| board.bytes().all(|square| b"XOxo-.".contains(&square)))
}

/// Whether `text` is three or more squares with nothing between them, like `f5d6c3`.
pub fn is_transcript(text: &str) -> bool {
    text.len() >= 6 && is_squares(text)
}

fn is_squares(text: &str) -> bool {
    let (squares, rest) = text.as_bytes().as_chunks();
    rest.is_empty()
        && squares.iter().all(|square| matches!(square, [b'a'..=b'h' | b'A'..=b'H', b'1'..=b'8']))
}

/// Chess's move in ASCII, without what follows it or sets off its promotion.
fn plain_san(text: &str) -> String {
    let letter = |letter: char| match letter {
        '♔' | '♚' => Some('K'),
        '♕' | '♛' => Some('Q'),
        '♖' | '♜' => Some('R'),
        '♗' | '♝' => Some('B'),
        '♘' | '♞' => Some('N'),
        '–' | '—' | '‑' | '−' => Some('-'),
        '×' => Some('x'),
        '♙' | '♟' | '\u{FE0E}' | '\u{FE0F}' | '(' | ')' | '/' | '.' | ' ' => None,
        other => Some(other),
    };
    let text: String = text.chars().filter_map(letter).collect();
    let signs = |letter: char| !letter.is_ascii_alphanumeric();
    let text = text.trim_end_matches(signs);
    // `N` marks a novelty, unless the move promotes.
    let is_novelty = |start: &&str| {
        let is_pawn_move = start.starts_with(|first: char| first.is_ascii_lowercase());
        !(is_pawn_move && start.trim_end_matches('=').ends_with(['1', '8']))
    };
    let text = text.strip_suffix('N').filter(is_novelty).unwrap_or(text).trim_end_matches(signs);
    let text = text.strip_suffix("ep").unwrap_or(text).trim_end_matches(signs);
    match text.replace('-', "").replace(['o', '0'], "O").as_str() {
        "OO" => "O-O".into(),
        "OOO" => "O-O-O".into(),
        _ if is_squares(text) && !text.starts_with('B') => text.to_lowercase(),
        _ if text.starts_with(['n', 'r', 'q', 'k']) => text[..1].to_uppercase() + &text[1..],
        _ => text.into(),
    }
}

impl Position {
    /// Reads a legal move as [`parse_move`](Self::parse_move) does, or else as people write it.
    ///
    /// ```
    /// let position = broodmate_model::AnyGame::chess().parse("8/k3P3/8/3p4/4P3/8/8/4K2R w K -")?;
    /// for (written, usual) in [("♖h2±", "Rh2"), ("e8(Q)", "e8=Q"), ("o-o", "O-O"), ("ed", "exd5")] {
    ///     assert_eq!(position.read_move(written)?, position.parse_move(usual)?);
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn read_move(&self, text: &str) -> Result<Move, MoveError> {
        let reading = self.parse_move(text);
        if reading.is_ok() {
            return reading;
        } else if !self.game().is::<Chess>() {
            let plain = text.trim_end_matches(['!', '?']).to_lowercase();
            return self.parse_move(&if ["pa", "ps"].contains(&&*plain) {
                "pass".into()
            } else {
                plain.replace(['-', 'x'], "")
            });
        }
        let plain = plain_san(text);
        let reading = self.parse_move(&plain);
        if reading != Err(MoveError::Unreadable) {
            return reading;
        }
        let language = LANGUAGES.iter().find(|(letters, _)| {
            plain.starts_with(|own| letters.contains(own))
                || plain.ends_with(|own| letters.contains(own))
        });
        let has_square = (0..plain.len())
            .any(|start| plain.get(start..start + 2).and_then(Square::parse).is_some());
        match language {
            Some((_, cause)) if has_square => Err(MoveError::Forbidden(cause)),
            _ => self.pawn_capture(&plain),
        }
    }

    /// The same for a move that is typed at a prompt, where letter case matters less.
    pub fn read_typed_move(&self, typed: &str) -> Result<Move, MoveError> {
        match parse_typed_move(typed, &|text| self.parse_move(text)) {
            Err(MoveError::Unreadable) => self.read_move(visible(typed).trim()),
            reading => reading,
        }
    }

    /// A pawn's capture by its two files alone, like `ed` or `exd=Q`.
    fn pawn_capture(&self, text: &str) -> Result<Move, MoveError> {
        let short = |text: &str| {
            text.replace(|letter: char| letter.is_ascii_digit() || "x:=+#".contains(letter), "")
        };
        let wanted = short(text);
        if !matches!(
            wanted.as_bytes(),
            [b'a'..=b'h', b'a'..=b'h'] | [b'a'..=b'h', b'a'..=b'h', b'A'..=b'Z']
        ) || text.contains(|own: char| own.is_ascii_digit())
        {
            return Err(MoveError::Unreadable);
        }
        let fits = |mv: &Move| short(&self.show_move(*mv, Notation::Standard)).starts_with(&wanted);
        match Vec::from_iter(self.legal_moves().into_iter().filter(fits))[..] {
            [] => Err(MoveError::Illegal),
            [mv] => Ok(mv),
            _ => Err(MoveError::Ambiguous),
        }
    }

    /// The moves that one written word stands for. In Othello it may be a transcript, like `f5d6c3`,
    /// and in any game a forced pass before it may be left out.
    pub fn read_moves(&self, word: &str) -> Result<Vec<Move>, MoveError> {
        let length = if self.game().is::<Othello>() && is_squares(word) { 2 } else { word.len() };
        let (mut position, mut moves) = (self.clone(), Vec::new());
        for text in (0..word.len()).step_by(length.max(1)).map(|start| &word[start..start + length])
        {
            if position.read_move(text).is_err()
                && let Ok(pass) = position.parse_move("pass")
            {
                position = position.play(*moves.push_mut(pass));
            }
            position = position.play(*moves.push_mut(position.read_move(text)?));
        }
        Ok(moves)
    }
}
