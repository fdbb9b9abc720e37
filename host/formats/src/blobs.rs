//! The byte encodings of moves, scores and genome values, as stores and messages hold them. All are
//! little-endian.

use std::time::Duration;

use broodmate_core::game::Move;
use broodmate_core::search::Score;
use broodmate_model::MoveNote;

/// Two bytes for each move.
pub fn from_moves(moves: &[Move]) -> Vec<u8> {
    moves.iter().flat_map(|mv| mv.bits().to_le_bytes()).collect()
}

/// The inverse of [`from_moves`].
pub fn to_moves(bytes: &[u8]) -> Vec<Move> {
    bytes.as_chunks().0.iter().map(|&pair| Move::from_bits(u16::from_le_bytes(pair))).collect()
}

/// Ends a line; no game has this move.
const END_OF_LINE: Move = Move::from_bits(0);

/// Packs lines of moves, each followed by two zero bytes.
pub fn from_lines(lines: &[Vec<Move>]) -> Vec<u8> {
    lines.iter().flat_map(|line| from_moves(&[line, &[END_OF_LINE][..]].concat())).collect()
}

/// Unpacks what [`from_lines`] packed.
pub fn to_lines(bytes: &[u8]) -> Vec<Vec<Move>> {
    let moves = to_moves(bytes);
    moves
        .split_inclusive(|&mv| mv == END_OF_LINE)
        .map(|line| line[..line.len() - 1].into())
        .collect()
}

/// Five bytes for each note: its depth, and one more than its milliseconds. No note is all zeros.
pub fn from_notes(notes: &[Option<MoveNote>]) -> Vec<u8> {
    let pack = |MoveNote { depth, spent }| {
        let millis = u32::try_from((spent.as_micros() + 1500) / 1000).unwrap_or(u32::MAX);
        let [a, b, c, d] = millis.to_le_bytes();
        [depth, a, b, c, d]
    };
    notes.iter().flat_map(|note| note.map_or([0; 5], pack)).collect()
}

/// Unpacks what [`from_notes`] packed.
pub fn to_notes(bytes: &[u8]) -> Vec<Option<MoveNote>> {
    let unpack = |&[depth, ref millis @ ..]: &[u8; 5]| {
        let millis = u32::from_le_bytes(*millis).checked_sub(1)?;
        Some(MoveNote { depth, spent: Duration::from_millis(millis.into()) })
    };
    bytes.as_chunks().0.iter().map(unpack).collect()
}

/// Packs floats as four bytes each, little-endian.
pub fn from_reals(reals: &[f32]) -> Vec<u8> {
    reals.iter().flat_map(|real| real.to_le_bytes()).collect()
}

/// Unpacks what [`from_reals`] packed.
pub fn to_reals(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
}

/// Marks a ply without a score.
const UNSCORED: i8 = i8::MIN;
/// Comes before a score that is written out in two bytes.
const ESCAPE: i8 = i8::MIN + 1;

/// Delta coding: a score that is near the previous one takes one byte.
pub fn from_scores(scores: &[Option<Score>]) -> Vec<u8> {
    let (mut bytes, mut last) = (Vec::with_capacity(2 * scores.len()), 0i16);
    for score in scores {
        let Some(score) = score.map(Score::to_bits) else {
            bytes.push(UNSCORED.cast_unsigned());
            continue;
        };
        match i8::try_from(score.wrapping_sub(last)) {
            Ok(change) if change > ESCAPE => bytes.push(change.cast_unsigned()),
            _ => bytes.extend([ESCAPE.cast_unsigned()].into_iter().chain(score.to_le_bytes())),
        }
        last = score;
    }
    bytes
}

/// Unpacks what [`from_scores`] packed. Returns `None` if the bytes are cut off.
pub fn to_scores(bytes: &[u8]) -> Option<Vec<Option<Score>>> {
    let (mut bytes, mut scores, mut last) = (bytes.iter().copied(), Vec::new(), 0i16);
    while let Some(code) = bytes.next().map(u8::cast_signed) {
        last = match code {
            UNSCORED => last,
            ESCAPE => i16::from_le_bytes([bytes.next()?, bytes.next()?]),
            change => last.wrapping_add(change.into()),
        };
        scores.push((code != UNSCORED).then_some(Score::from_bits(last)));
    }
    Some(scores)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_read_back_across_every_size_of_change() {
        let values = [0, 127, 0, -126, 1, -127, 31_999, -31_999, -31_998];
        let mut scores: Vec<_> = values.map(|bits| Some(Score::from_bits(bits))).into();
        scores.insert(3, None);
        assert_eq!(to_scores(&from_scores(&scores)), Some(scores));
    }

    #[test]
    fn the_stored_bytes_of_scores_do_not_change() {
        let scores = [None, Some(Score::from_bits(-3)), Some(Score::from_bits(300))];
        assert_eq!(from_scores(&scores), [0x80, 0xFD, 0x81, 0x2C, 0x01]);
        assert_eq!(to_scores(&[0x81, 0x2C]), None);
    }
}
