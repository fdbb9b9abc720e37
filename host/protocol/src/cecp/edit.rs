//! `edit`, the way to set up a position in version 1 of the protocol.

use broodmate_core::game::{Game, Notation};
use broodmate_core::{Side, Square, SquareSet};
use broodmate_formats::pgn::Diagram;

use super::command::Refusal;

/// The commands that set up the pieces of `position`. They cannot say whose turn it is.
pub(crate) fn commands(position: &impl Game) -> String {
    let diagram = Diagram::of(position);
    let [white, black] = [char::is_ascii_uppercase, char::is_ascii_lowercase].map(|is_side| {
        let placing = |square| {
            let letter = diagram[square].filter(is_side)?;
            Some(format!("{}{square}\n", letter.to_ascii_uppercase()))
        };
        SquareSet::ALL.into_iter().filter_map(placing).collect::<String>()
    });
    format!("edit\n#\n{white}c\n{black}.")
}

/// A board that is being edited.
pub(super) struct Editor {
    diagram: Diagram,
    placing: Side,
    turn: Side,
}

impl Editor {
    /// The line that ends the editing.
    pub const END: &str = ".";

    pub fn new(diagram: Diagram, turn: Side) -> Self {
        Self { diagram, placing: Side::First, turn }
    }

    pub fn apply(&mut self, line: &str) -> Result<(), Refusal> {
        match line {
            "" => {}
            "#" => self.diagram = Diagram::EMPTY,
            "c" => self.placing = !self.placing,
            _ => {
                let mut letters = line.chars();
                let piece = letters.next().filter(char::is_ascii_alphabetic);
                let (piece, square) = piece
                    .zip(Square::parse(letters.as_str()))
                    .ok_or("expected Pa4, xa4, c, # or .")?;
                self.diagram[square] = (piece != 'x').then(|| match self.placing {
                    Side::First => piece.to_ascii_uppercase(),
                    Side::Second => piece.to_ascii_lowercase(),
                });
            }
        }
        Ok(())
    }

    /// The position as it stands. Kings and rooks at home may castle.
    pub fn fen(&self, notation: Notation) -> String {
        let rights = [("K", "e1", "h1"), ("Q", "e1", "a1"), ("k", "e8", "h8"), ("q", "e8", "a8")];
        let holds = |name, piece: char| {
            let letter = Square::parse(name).and_then(|square| self.diagram[square]);
            letter.is_some_and(|letter| letter.eq_ignore_ascii_case(&piece))
        };
        let kept = rights.into_iter().filter(|&(_, king, rook)| {
            notation == Notation::Chess960 || holds(king, 'K') && holds(rook, 'R')
        });
        let castling: String = kept.map(|(letter, ..)| letter).collect();
        format!("{} {} {castling:-<1} -", self.diagram, ["w", "b"][self.turn.index()])
    }
}
