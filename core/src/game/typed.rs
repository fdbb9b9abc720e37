//! Moves as people type them.

use super::{Move, MoveError};

/// Reads a move by `parse`, ignoring spaces. Other letter cases are tried only if the text is
/// unreadable as it is, so `bc4` stays a pawn capture.
///
/// ```
/// use broodmate_core::game::{Game, chess::Chess, parse_typed_move};
///
/// let start = Chess::start();
/// for typed in ["nf3", "NF3", "G1 F3"] {
///     assert_eq!(parse_typed_move(typed, &|text| start.parse_move(text)), start.parse_move("Nf3"));
/// }
/// ```
pub fn parse_typed_move(
    typed: &str,
    parse: &dyn Fn(&str) -> Result<Move, MoveError>,
) -> Result<Move, MoveError> {
    let mut text = heapless::Vec::<u8, 16>::new();
    for byte in typed.bytes().filter(|&byte| byte != b' ') {
        text.push(byte).map_err(|_| MoveError::Unreadable)?;
    }
    // As typed; and then with no capitals, one, and only capitals.
    for capitals in [None, Some(0), Some(1), Some(text.len())] {
        if let Some(capitals) = capitals {
            text.make_ascii_lowercase();
            text.iter_mut().take(capitals).for_each(u8::make_ascii_uppercase);
        }
        match str::from_utf8(&text).map(parse) {
            Ok(Err(MoveError::Unreadable)) | Err(_) => {}
            Ok(reading) => return reading,
        }
    }
    Err(MoveError::Unreadable)
}
