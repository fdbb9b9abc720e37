//! Inferring moves from a sensor board.

use broodmate_core::embed::SensorReading::{Differs, Moved, Moving, Ready};
use broodmate_core::embed::{ChessGame, SensorBoard, SensorReading};
use broodmate_core::game::Game;
use broodmate_core::{Random, Seed, SquareSet, chess};

use super::game;

struct Table {
    game: ChessGame,
    board: SensorBoard,
    occupied: SquareSet,
}

impl Table {
    fn new(fen: &str) -> Self {
        let game = game(fen, "");
        let mut table =
            Self { occupied: game.position().occupied(), game, board: SensorBoard::default() };
        assert_eq!(table.read(), Ready);
        table
    }

    fn read(&mut self) -> SensorReading {
        self.board.read(&self.game, self.occupied)
    }

    /// Lifts or puts down a piece on each square in turn, and returns the last reading.
    fn touch(&mut self, squares: &str) -> SensorReading {
        let touch = |square| {
            self.occupied ^= SquareSet::named(square);
            self.read()
        };
        squares.split_whitespace().map(touch).collect::<Vec<_>>().pop().unwrap()
    }

    fn moved(&self, text: &str) -> SensorReading {
        Moved(self.game.parse_move(text).unwrap())
    }

    fn play(&mut self, text: &str) {
        self.game.play(self.game.parse_move(text).unwrap()).unwrap();
    }
}

fn set(squares: &str) -> SquareSet {
    SquareSet::named(squares)
}

#[test]
fn each_kind_of_move_is_read_in_any_natural_order() {
    const FEN: &str = "4k3/1P6/2n1b3/3P1pP1/8/8/8/R3K2R w KQ f6 0 1";
    for (touches, text) in [
        ("d5 d6", "d6"),
        ("d5 d5 g5 g6", "g6"),
        ("d5 c6 c6", "dxc6"),
        ("e6 d5 e6", "dxe6"),
        ("c6 c6 d5 e6 e6", "dxe6"),
        ("c6 e6 c6 d5 e6", "dxe6"),
        ("g5 f6 f5", "gxf6"),
        ("f5 g5 f6", "gxf6"),
        ("e1 g1 h1 f1", "O-O"),
        ("a1 e1 d1 c1", "O-O-O"),
        ("h1 f1 e1 g1", "O-O"),
        ("b7 b8", "b8=Q"),
    ] {
        let mut table = Table::new(FEN);
        assert_eq!(table.touch(touches), table.moved(text), "{touches}");
    }
    for (touches, reading) in [
        ("d5", Moving(set("c6 d6 e6"))),
        ("d5 d5", Ready),
        ("d5 c6", Moving(set("c6"))),
        ("c6", Moving(set("d5 c6"))),
        ("g5 f6", Moving(set("f5"))),
        ("e1", Moving(set("c1 d1 f1 g1 d2 e2 f2"))),
        ("e1 g1", Moving(set("f1 h1"))),
        ("d5 d7", Differs(set("d5 d7"))),
        ("e8", Differs(set("e8"))),
    ] {
        assert_eq!(Table::new(FEN).touch(touches), reading, "{touches}");
    }
}

#[test]
fn the_computers_recapture_is_lit_until_its_victim_has_left() {
    let mut table = Table::new("3qk3/8/8/3p4/4P3/8/8/4K3 w - - 0 1");
    assert_eq!(table.touch("e4 d5 d5"), table.moved("exd5"));
    table.play("exd5");
    table.play("Qxd5");
    assert_eq!(table.read(), Differs(set("d8 d5")));
    assert_eq!(table.touch("d8"), Differs(set("d5")));
    assert_eq!(table.touch("d5 d5"), Ready);
}

#[test]
fn a_move_that_was_taken_back_is_not_read_again() {
    let mut table = Table::new("");
    assert_eq!(table.touch("e2 e4"), table.moved("e4"));
    table.play("e4");
    assert_eq!(table.read(), Ready);
    table.game.take_back();
    assert_eq!(table.read(), Differs(set("e2 e4")));
    assert_eq!(table.touch("e4 e2"), Ready);
}

#[test]
fn chess960_castling_is_read_even_if_king_and_rook_only_swap() {
    let mut table = Table::new("4k3/8/8/8/8/8/8/5KR1 w G - 0 1");
    assert_eq!(table.touch("f1 f1 g1 g1"), Ready);
    assert_eq!(table.touch("f1 g1 g1 f1"), table.moved("O-O"));
}

#[test]
fn whole_random_games_are_followed() {
    for seed in 0..10 {
        let (mut table, mut random) = (Table::new(""), Random::new(Seed(seed)));
        while let Some(&mv) = random.pick(&table.game.legal_moves()) {
            let (before, after) = (*table.game.position(), table.game.position().play(mv));
            let changed = |of: chess::Chess| {
                of.occupied()
                    .into_iter()
                    .filter(move |&at| before.piece_on(at) != after.piece_on(at))
            };
            let (mut lifts, drops) = (Vec::from_iter(changed(before)), changed(after));
            random.shuffle(&mut lifts);
            let touches =
                String::from_iter(lifts.into_iter().chain(drops).map(|at| format!("{at} ")));
            let expected = table.game.find_move(mv.from(), mv.to(), chess::Piece::Queen).unwrap();
            assert_eq!(table.touch(&touches), Moved(expected), "{before}");
            table.game.play(expected).unwrap();
            assert_eq!(table.read(), Ready);
        }
    }
}
