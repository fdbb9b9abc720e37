//! A board as text.

use broodmate_core::game::chess::Chess;
use broodmate_core::game::{Move, Occupant};
use broodmate_core::{File, Rank, Side, Square, SquareSet};
use broodmate_model::Position;

// Colours from the 256 of ANSI. Every square is a mid tone, on which both sides can be seen.
const LIGHT_AND_DARK: [u8; 2] = [180, 137];
const MARKED_LIGHT_AND_DARK: [u8; 2] = [143, 101];
const WHITE_AND_BLACK: [u8; 2] = [231, 16];

#[derive(Clone, Copy)]
pub(crate) enum Style {
    /// The letters of FEN, in ASCII.
    Plain,
    /// Figures on coloured squares.
    Coloured,
}

/// The board with `viewpoint` at the bottom.
pub(crate) fn drawing(
    position: &Position,
    last: Option<Move>,
    viewpoint: Side,
    style: Style,
) -> String {
    let game = position.game();
    let mut files: Vec<_> = File::all().take(game.size()).collect();
    let mut ranks: Vec<_> = Rank::all().take(game.size()).collect();
    // Only a chess board is turned round for the second side.
    let viewpoint = if game.is::<Chess>() { viewpoint } else { Side::First };
    match viewpoint {
        Side::First => ranks.reverse(),
        Side::Second => files.reverse(),
    }
    let cell = |square: Square| match style {
        Style::Plain => format!(" {} ", position.occupant(square).map_or('.', |it| it.letter)),
        Style::Coloured => {
            let is_marked = last.is_some_and(|mv| [mv.from(), mv.to()].contains(&square));
            let shades = if is_marked { MARKED_LIGHT_AND_DARK } else { LIGHT_AND_DARK };
            let background = shades[usize::from(SquareSet::DARK.contains(square))];
            coloured(position.occupant(square), game.dialect().white(), background)
        }
    };
    let rows = ranks.into_iter().map(|rank| {
        let cells: String = files.iter().map(|&file| cell(Square::new(file, rank))).collect();
        format!(" {rank} {}\n", cells.trim_end())
    });
    let legend: String = files.iter().map(|file| format!("  {file}")).collect();
    format!("{}  {legend}\n", rows.collect::<String>())
}

fn coloured(occupant: Option<Occupant>, white: Side, background: u8) -> String {
    let Occupant { letter, side, .. } = occupant.unwrap_or(Occupant::new(' ', None));
    let figure = match letter.to_ascii_uppercase() {
        'K' => "♚",
        'Q' => "♛",
        'R' => "♜",
        'B' => "♝",
        'N' => "♞",
        // The selector keeps a terminal from drawing the emoji, which is black and twice as wide.
        'P' => "♟\u{fe0e}",
        'X' | 'O' => "●",
        '-' => "╳",
        _ => &letter.to_string(),
    };
    let ink = WHITE_AND_BLACK[usize::from(side != Some(white))];
    format!("\x1b[48;5;{background};38;5;{ink}m {figure} \x1b[0m")
}

#[cfg(test)]
mod tests {
    use broodmate_core::game::Game;

    use super::*;

    #[test]
    fn the_last_move_is_marked_and_the_near_left_corner_is_dark() {
        let mv = Chess::start().parse_move("e4").ok();
        let board =
            drawing(&Chess::start().play(mv.unwrap()).into(), mv, Side::Second, Style::Coloured);
        let rows: Vec<&str> = board.lines().collect();
        assert!(rows[7].starts_with(" 8 \x1b[48;5;137;38;5;16m ♜ "), "{board}");
        assert!(rows[3].contains("\x1b[48;5;143;38;5;231m ♟"), "{board}");
        assert_eq!(board.matches("48;5;143").count(), 2);
    }
}
