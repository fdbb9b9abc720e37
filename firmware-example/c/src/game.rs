//! `bm_game`.

use core::ffi::{CStr, c_char, c_int};
use core::mem::MaybeUninit;

use broodmate_core::Square;
use broodmate_core::chess::{Piece, WHITE};
use broodmate_core::embed::{ChessGame, MAX_SAVE_BYTES};
use broodmate_core::game::{Game, MAX_MOVES, Move};

use crate::{NO_MOVE, Text, fits, write_text};

const _: () = assert!(fits::<ChessGame>(192) && MAX_SAVE_BYTES == 360 && MAX_MOVES == 256);

/// # Safety
///
/// `text` must end in a zero.
unsafe fn read_text<'a>(text: *const c_char) -> &'a str {
    // SAFETY: the caller ensures it.
    unsafe { CStr::from_ptr(text) }.to_str().unwrap_or_default()
}

fn square(index: u8) -> Option<Square> {
    (index < 64).then(|| Square::from_index(index.into()))
}

/// Copies `items` to the start of `out`, and returns their number.
fn write_list<T: Copy>(items: &[T], out: &mut [MaybeUninit<T>]) -> usize {
    out[..items.len()].write_copy_of_slice(items).len()
}

#[unsafe(no_mangle)]
extern "C" fn bm_game_new(game: &mut MaybeUninit<ChessGame>) {
    game.write(ChessGame::new());
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bm_game_set_fen(
    game: &mut MaybeUninit<ChessGame>,
    fen: *const c_char,
) -> bool {
    // SAFETY: it is a C string.
    ChessGame::from_fen(unsafe { read_text(fen) }).map(|read| game.write(read)).is_ok()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bm_game_restore(
    game: &mut MaybeUninit<ChessGame>,
    bytes: *const u8,
    size: usize,
) -> bool {
    // SAFETY: the caller gives that many bytes.
    let bytes = unsafe { core::slice::from_raw_parts(bytes, size) };
    ChessGame::restore(bytes).map(|read| game.write(read)).is_ok()
}

#[unsafe(no_mangle)]
extern "C" fn bm_game_save(game: &ChessGame, out: &mut [MaybeUninit<u8>; MAX_SAVE_BYTES]) -> usize {
    write_list(&game.save(), out)
}

#[unsafe(no_mangle)]
extern "C" fn bm_game_fen(game: &ChessGame, out: &mut Text) {
    write_text(game.position(), out);
}

#[unsafe(no_mangle)]
extern "C" fn bm_game_piece(game: &ChessGame, index: u8) -> c_char {
    square(index).and_then(|at| game.position().occupant(at)).map_or(0, |it| it.letter as c_char)
}

#[unsafe(no_mangle)]
extern "C" fn bm_game_white_to_move(game: &ChessGame) -> bool {
    game.position().side_to_move() == WHITE
}

#[unsafe(no_mangle)]
extern "C" fn bm_game_result(game: &ChessGame, reason: &mut Text) -> c_int {
    let verdict = game.verdict();
    write_text(&verdict.map_or("", |verdict| verdict.reason.name()), reason);
    verdict.map_or(0, |verdict| verdict.winner.map_or(3, |side| 1 + side.index() as c_int))
}

#[unsafe(no_mangle)]
extern "C" fn bm_game_legal_moves(
    game: &ChessGame,
    out: &mut [MaybeUninit<Move>; MAX_MOVES],
) -> usize {
    write_list(&game.legal_moves(), out)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bm_game_parse_move(game: &ChessGame, text: *const c_char) -> Move {
    // SAFETY: it is a C string.
    game.parse_move(unsafe { read_text(text) }).unwrap_or(NO_MOVE)
}

#[unsafe(no_mangle)]
extern "C" fn bm_game_find_move(game: &ChessGame, from: u8, to: u8, promotion: u8) -> Move {
    let promotion = Piece::from_letter(promotion.into()).unwrap_or(Piece::Queen);
    square(from)
        .zip(square(to))
        .and_then(|(from, to)| game.find_move(from, to, promotion))
        .unwrap_or(NO_MOVE)
}

#[unsafe(no_mangle)]
extern "C" fn bm_game_san(game: &ChessGame, mv: Move, out: &mut Text) -> bool {
    write_text(&"", out);
    game.san(mv).map(|san| write_text(&san, out)).is_ok()
}

#[unsafe(no_mangle)]
extern "C" fn bm_game_play(game: &mut ChessGame, mv: Move) -> bool {
    game.play(mv).is_ok()
}

#[unsafe(no_mangle)]
extern "C" fn bm_game_take_back(game: &mut ChessGame) -> Move {
    game.take_back().unwrap_or(NO_MOVE)
}
