//! The game that the GUI has described.

use broodmate_core::game::{Game, Move, MoveError, Notation, Record};

/// A game whose moves can be taken back.
pub(crate) struct GameState<G> {
    pub record: Record<G>,
    earlier: Vec<Record<G>>,
    /// The moves that a search of this position may choose from.
    pub candidates: Vec<Move>,
}

impl<G: Game> GameState<G> {
    pub fn new(start: G) -> Self {
        let candidates = start.legal_moves().to_vec();
        Self { record: Record::new(start), earlier: Vec::new(), candidates }
    }

    pub fn position(&self) -> &G {
        self.record.position()
    }

    pub fn plies(&self) -> usize {
        self.earlier.len()
    }

    pub fn play(&mut self, mv: Move) {
        self.earlier.push(self.record.clone());
        self.record.play(mv);
        self.include_all();
    }

    /// Passes the turn by editing the FEN. The search's null move is refused in some legal
    /// positions.
    pub fn pass(&mut self) -> Result<(), MoveError> {
        let fen = self.position().to_string();
        let mut fields: Vec<&str> = fen.split(' ').collect();
        let [_, turn, _, en_passant, ..] = &mut *fields else { return Err(MoveError::Illegal) };
        (*turn, *en_passant) = (if *turn == "w" { "b" } else { "w" }, "-");
        let next = G::parse_position(&fields.join(" "), Notation::Chess960);
        let next = Record::new(next.map_err(|_| MoveError::Illegal)?);
        self.earlier.push(std::mem::replace(&mut self.record, next));
        self.include_all();
        Ok(())
    }

    /// Takes back `plies` moves, or returns `None` if there are fewer.
    pub fn take_back(&mut self, plies: usize) -> Option<()> {
        self.record = self.earlier.drain(self.plies().checked_sub(plies)?..).next()?;
        self.include_all();
        Some(())
    }

    /// Takes a move, or `all`, out of the candidates.
    pub fn exclude(&mut self, text: &str) -> Result<(), MoveError> {
        let named = self.named(text)?;
        self.candidates.retain(|mv| !named.contains(mv));
        Ok(())
    }

    pub fn include(&mut self, text: &str) -> Result<(), MoveError> {
        self.exclude(text)?;
        self.candidates.extend(self.named(text)?);
        Ok(())
    }

    fn named(&self, text: &str) -> Result<Vec<Move>, MoveError> {
        match text {
            "all" => Ok(self.position().legal_moves().to_vec()),
            _ => Ok(vec![self.position().parse_move(text)?]),
        }
    }

    fn include_all(&mut self) {
        self.candidates = self.position().legal_moves().to_vec();
    }
}
