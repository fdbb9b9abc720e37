//! A board as text.

use broodmate_core::game::{Game, Move};
use broodmate_core::{File, Rank, Side, Square, SquareSet};

use crate::files::pgn::Diagram;

// Colours from the 256 of ANSI. Every square is a mid tone, on which both sides can be seen.
const LIGHT_AND_DARK: [u8; 2] = [180, 137];
const MARKED_LIGHT_AND_DARK: [u8; 2] = [143, 101];
const WHITE_AND_BLACK: [u8; 2] = [231, 16];

#[derive(Clone, Copy)]
pub enum Style {
    /// The letters of FEN, in ASCII.
    Plain,
    /// Figures on coloured squares.
    Coloured,
}

/// The board with `viewpoint` at the bottom.
pub fn drawing(position: &impl Game, last: Option<Move>, viewpoint: Side, style: Style) -> String {
    let diagram = Diagram::of(position);
    let (mut files, mut ranks): (Vec<_>, Vec<_>) = (File::all().collect(), Rank::all().collect());
    match viewpoint {
        Side::First => ranks.reverse(),
        Side::Second => files.reverse(),
    }
    let cell = |square: Square| match style {
        Style::Plain => format!(" {} ", diagram[square].unwrap_or('.')),
        Style::Coloured => {
            let is_marked = last.is_some_and(|mv| [mv.from(), mv.to()].contains(&square));
            let shades = if is_marked { MARKED_LIGHT_AND_DARK } else { LIGHT_AND_DARK };
            coloured(diagram[square], shades[usize::from(SquareSet::DARK.contains(square))])
        }
    };
    let rows = ranks.into_iter().map(|rank| {
        let cells: String = files.iter().map(|&file| cell(Square::new(file, rank))).collect();
        format!(" {rank} {}\n", cells.trim_end())
    });
    let legend: String = files.iter().map(|file| format!("  {file}")).collect();
    format!("{}  {legend}\n", rows.collect::<String>())
}

fn coloured(letter: Option<char>, background: u8) -> String {
    let letter = letter.unwrap_or(' ');
    let figure = match letter.to_ascii_uppercase() {
        'K' => "♚",
        'Q' => "♛",
        'R' => "♜",
        'B' => "♝",
        'N' => "♞",
        // The selector keeps a terminal from drawing the emoji, which is black and twice as wide.
        'P' => "♟\u{fe0e}",
        _ => &letter.to_string(),
    };
    let ink = WHITE_AND_BLACK[usize::from(letter.is_ascii_lowercase())];
    format!("\x1b[48;5;{background};38;5;{ink}m {figure} \x1b[0m")
}

#[cfg(test)]
mod tests {
    use broodmate_core::chess::Chess;

    use super::*;

    #[test]
    fn the_last_move_is_marked_and_the_near_left_corner_is_dark() {
        let mv = Chess::start().parse_move("e4").ok();
        let board = drawing(&Chess::start().play(mv.unwrap()), mv, Side::Second, Style::Coloured);
        let rows: Vec<&str> = board.lines().collect();
        assert!(rows[7].starts_with(" 8 \x1b[48;5;137;38;5;16m ♜ "), "{board}");
        assert!(rows[3].contains("\x1b[48;5;143;38;5;231m ♟"), "{board}");
        assert_eq!(board.matches("48;5;143").count(), 2);
    }
}
