//! A game with its variations.

use broodmate_base::Error;
use broodmate_core::Side;
use broodmate_core::game::{Move, Notation};
use broodmate_model::Position;

use super::raw_game::{RawGame, VariationToken};

/// A position in a [`MoveTree`].
pub struct TreeNode {
    /// The index of the node before it, and the move from there. The start has none.
    pub origin: Option<(usize, Move)>,
    /// The position.
    pub position: Position,
    /// The first continues the line.
    children: Vec<usize>,
}

/// A main line and its variations. The nodes are the start, the main line, and then the rest.
///
/// ```
/// use broodmate_formats::pgn::MoveTree;
///
/// let start = broodmate_model::AnyGame::chess().start();
/// let mut tree = MoveTree::new(&start, &[start.parse_move("e4")?]);
/// tree.add(0, start.parse_move("d4")?);
/// assert_eq!(tree.movetext().join(" "), "1. e4 ( 1. d4 )");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct MoveTree {
    nodes: Vec<TreeNode>,
    main_plies: usize,
}

impl MoveTree {
    /// A main line of legal `moves`.
    pub fn new(start: &Position, moves: &[Move]) -> Self {
        let root = TreeNode { origin: None, position: start.clone(), children: Vec::new() };
        let mut tree = Self { nodes: vec![root], main_plies: moves.len() };
        moves.iter().fold(0, |node, &mv| tree.add(node, mv));
        tree
    }

    /// Every node, each after its parent.
    pub fn nodes(&self) -> &[TreeNode] {
        &self.nodes
    }

    /// The length of the main line, which is also the index of its last node.
    pub fn main_plies(&self) -> usize {
        self.main_plies
    }

    /// The node after a legal move from `parent`, which is added if it is new.
    pub fn add(&mut self, parent: usize, mv: Move) -> usize {
        let (origin, TreeNode { position, children, .. }) =
            (Some((parent, mv)), &self.nodes[parent]);
        if let Some(&known) = children.iter().find(|&&child| self.nodes[child].origin == origin) {
            return known;
        }
        let (index, position) = (self.nodes.len(), position.play(mv));
        self.nodes.push(TreeNode { origin, position, children: Vec::new() });
        self.nodes[parent].children.push(index);
        index
    }

    /// Adds the variations of the game that this is the main line of. Each ends at any move that
    /// cannot be read, and those moves' errors are returned.
    pub fn add_variations(&mut self, raw_game: &RawGame) -> Vec<Error> {
        let (mut node, mut outer, mut errors, mut read) = (Some(0), Vec::new(), Vec::new(), 0);
        for (moves_before, token) in &raw_game.variations {
            for written in &raw_game.moves[read..*moves_before] {
                let moves =
                    node.and_then(|at| self.nodes[at].position.read_moves(&written.text).ok());
                node = node.zip(moves).map(|(at, moves)| at + moves.len());
                node = node.filter(|&at| at <= self.main_plies);
            }
            read = *moves_before;
            node = match (token, node) {
                (VariationToken::Start, _) => {
                    outer.push(node);
                    node.and_then(|at| Some(self.nodes[at].origin?.0))
                }
                (VariationToken::End, _) => outer.pop().flatten(),
                (VariationToken::Move(_), None) => None,
                (VariationToken::Move(written), Some(at)) => {
                    let moves =
                        self.nodes[at].position.read_moves(&written.text).map_err(|cause| {
                            let error = Error::new(format!(
                                "in a variation, `{:.24}` {cause}",
                                written.text
                            ));
                            errors.push(error.at(raw_game.location(written.line)));
                        });
                    moves.ok().map(|moves| moves.into_iter().fold(at, |at, mv| self.add(at, mv)))
                }
            };
        }
        errors
    }

    /// Its words in PGN. Moves that go on past the main line are a variation of its last move.
    pub fn movetext(&self) -> Vec<String> {
        enum Task {
            /// A move, its alternatives, and what follows it.
            Line(usize),
            /// A move and what follows it.
            Variation(usize),
            Word(&'static str),
        }
        let (mut words, mut needs_number) = (Vec::new(), true);
        let mut tasks = Vec::from_iter((self.main_plies > 0).then_some(Task::Line(1)));
        while let Some(task) = tasks.pop() {
            let (index, is_line) = match task {
                Task::Line(index) => (index, true),
                Task::Variation(index) => (index, false),
                Task::Word(word) => {
                    words.push(word.into());
                    needs_number = true;
                    continue;
                }
            };
            let TreeNode { origin: Some((parent, mv)), children, .. } = &self.nodes[index] else {
                continue;
            };
            let TreeNode { position, children: siblings, .. } = &self.nodes[*parent];
            let (text, number) =
                (position.show_move(*mv, Notation::Standard), position.ply() / 2 + 1);
            words.push(match position.side_to_move() {
                Side::First => format!("{number}. {text}"),
                Side::Second if needs_number => format!("{number}... {text}"),
                Side::Second => text,
            });
            needs_number = false;

            let ends_game = is_line && index == self.main_plies;
            tasks.extend(children.first().filter(|_| !ends_game).map(|&next| Task::Line(next)));
            let beyond = (ends_game && !children.is_empty()).then_some(index);
            let alternatives = siblings[1..].iter().copied().filter(|_| is_line);
            for other in beyond.into_iter().chain(alternatives.rev()) {
                tasks.extend([Task::Word(")"), Task::Variation(other), Task::Word("(")]);
            }
        }
        words
    }
}

#[cfg(test)]
mod tests {
    use broodmate_base::Lines;
    use broodmate_model::AnyGame;

    use super::*;
    use crate::pgn::{Reader, Replayed};

    fn rewritten(text: &str) -> (String, usize) {
        let mut reader = Reader::new(Lines::from_text("a.pgn", text)).with_variations();
        let raw_game = reader.next().unwrap().unwrap();
        let Ok(Replayed::Game(line)) = raw_game.replay(AnyGame::chess()) else { panic!("{text}") };
        let mut tree = MoveTree::new(&line.start, &line.real_moves());
        let errors = tree.add_variations(&raw_game);
        (tree.movetext().join(" "), errors.len())
    }

    #[test]
    fn variations_are_written_as_they_were_read() {
        for text in [
            "1. e4 ( 1. d4 d5 ( 1... Nf6 2. c4 ) 2. c4 ) ( 1. c4 ) 1... e5 2. Nf3",
            "1. e4 e5 ( 1... c5 ) ( 1... e5 2. Nf3 ( 2. f4 ) 2... Nc6 )",
        ] {
            assert_eq!(rewritten(&format!("{text} *")), (text.into(), 0));
        }
    }

    #[test]
    fn an_illegal_move_costs_the_rest_of_its_variation() {
        let read = rewritten("1. e4 (1. d4 d4 2. c4 (2. e4)) e5 (1... c5) *");
        assert_eq!(read, ("1. e4 ( 1. d4 ) 1... e5 ( 1... c5 )".into(), 1));
    }
}
