//! The picture on a display of 128×64 pixels: the board on the left, and text on the right.

use core::fmt::{self, Write};

use broodmate_core::chess::{self, WHITE};
use broodmate_core::embed::{ChessGame, Level};
use broodmate_core::game::{Game, Verdict};
use broodmate_core::{Side, Square, SquareSet};
use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::ascii::FONT_5X8;
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::*;
use embedded_graphics::text::{Baseline, Text};

use crate::menu::Item;

/// Six rows of five pixels for each piece, from the pawn to the king.
const SPRITES: [[u8; 6]; 6] = [
    [0b00000, 0b00000, 0b00100, 0b01110, 0b00100, 0b01110],
    [0b00110, 0b01111, 0b11011, 0b00110, 0b01110, 0b11111],
    [0b00100, 0b01010, 0b01110, 0b00100, 0b00100, 0b11011],
    [0b10101, 0b11111, 0b01110, 0b01110, 0b01110, 0b11111],
    [0b10101, 0b10101, 0b11111, 0b01110, 0b00000, 0b11111],
    [0b00100, 0b01110, 0b00100, 0b11111, 0b11111, 0b01110],
];

/// The last line of text.
#[derive(Clone, Copy)]
pub enum Status {
    Choosing(Item),
    /// With a frame's number.
    Thinking(usize),
}

pub struct View<'a> {
    pub game: &'a ChessGame,
    pub person: Side,
    pub level: Level,
    /// The last move, in SAN.
    pub last: &'a str,
    pub status: Status,
}

impl View<'_> {
    pub fn draw<D: DrawTarget<Color = BinaryColor>>(&self, canvas: &mut D) -> Result<(), D::Error> {
        canvas.clear(BinaryColor::Off)?;
        for square in SquareSet::ALL {
            let place = if self.person == WHITE { square.index() ^ 56 } else { square.index() ^ 7 };
            let corner = Point::new(place as i32 % 8, place as i32 / 8) * 8;
            let offsets = (0..64).map(|index| Point::new(index % 8, index / 8));
            canvas
                .draw_iter(offsets.map(|at| Pixel(corner + at, self.is_lit(square, at).into())))?;
        }
        let mut text = heapless::String::<96>::new();
        // It is far too short to fail.
        let _ = self.write_text(&mut text);
        let style = MonoTextStyle::new(&FONT_5X8, BinaryColor::On);
        Text::with_baseline(&text, Point::new(68, 0), style, Baseline::Top).draw(canvas).map(drop)
    }

    /// A white piece is lit, and a black one is dark on a lit tile. An empty light square has a
    /// dot, and the cursor is a dotted frame.
    fn is_lit(&self, square: Square, Point { x, y }: Point) -> bool {
        let is_marked = match self.status {
            Status::Choosing(Item::Piece(from)) => square == from,
            Status::Choosing(Item::Move(mv)) => {
                [mv.from(), chess::usual_destination(mv)].contains(&square)
            }
            _ => false,
        };
        if is_marked && (x % 7 == 0 || y % 7 == 0) {
            return (x + y) % 2 == 0;
        }
        let Some((side, piece)) = self.game.position().piece_on(square) else {
            return !SquareSet::DARK.contains(square) && (x, y) == (3, 4);
        };
        let row = SPRITES[piece.index()].get((y - 1) as usize).copied().unwrap_or(0);
        let is_on_sprite = (u16::from(row) << 2 << x) & 0x80 != 0;
        if side == WHITE { is_on_sprite } else { !is_on_sprite && x < 7 }
    }

    fn write_text(&self, out: &mut dyn Write) -> fmt::Result {
        write!(out, "Level {}\n\n{}\n", self.level, self.last)?;
        match self.game.verdict() {
            Some(Verdict { winner: Some(side), .. }) if side == self.person => {
                out.write_str("You win")
            }
            Some(Verdict { winner: Some(_), .. }) => out.write_str("I win"),
            Some(_) => out.write_str("Draw"),
            None if self.game.position().in_check() => out.write_str("Check"),
            None => Ok(()),
        }?;
        out.write_str("\n\n\n\n")?;
        match self.status {
            Status::Thinking(frame) => write!(out, "Thinking{}", &"..."[..frame % 4]),
            Status::Choosing(Item::Piece(square)) => write!(out, "> From {square}"),
            Status::Choosing(Item::Move(mv)) => {
                write!(out, "> Play {}", self.game.san(mv).or(Err(fmt::Error))?)
            }
            Status::Choosing(Item::Cancel) => out.write_str("> Cancel"),
            Status::Choosing(Item::Hint) => out.write_str("> Hint"),
            Status::Choosing(Item::Undo) => out.write_str("> Undo"),
            Status::Choosing(Item::Level) => out.write_str("> Level up"),
            Status::Choosing(Item::Switch) => out.write_str("> Swap sides"),
            Status::Choosing(Item::New) => out.write_str("> New game"),
        }
    }
}
