//! The UCI engine, driven as a GUI would drive it.

use broodmate_core::game::chess::Chess;
use broodmate_core::game::{Game, Notation};

use crate::support::{Running, Sandbox, position};

fn best_move(engine: &mut Running, commands: &str) -> String {
    engine.send(commands);
    engine.until("bestmove").pop().unwrap().split(' ').nth(1).unwrap().into()
}

/// The engine's whole output in answer to `commands`.
fn answer(engine: &mut Running, commands: impl AsRef<[u8]>) -> String {
    engine.send(commands);
    engine.send("isready");
    let mut lines = engine.until("readyok");
    lines.pop();
    lines.join("\n")
}

#[test]
fn with_no_arguments_on_a_pipe_it_is_an_engine() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.start("");
    let greeting = answer(&mut engine, "uci");
    for part in [
        "id name Broodmate",
        "name Hash",
        "name Genome File",
        "name Move Overhead",
        "name UCI_Chess960",
    ] {
        assert!(greeting.contains(part), "{greeting}");
    }
    assert!(greeting.ends_with("uciok"));
    engine.send("quit");
    assert!(engine.succeeds());
}

#[test]
fn every_kind_of_limit_gives_a_legal_move() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.start("engine");
    for limit in [
        "depth 4",
        "depth 0",
        "nodes 1",
        "nodes 3000",
        "movetime 20",
        "mate 1",
        "wtime 300 btime 300 winc 5 binc 5",
        "wtime 100 btime 100 movestogo 1",
        "wtime -37 btime 900 winc 80 binc 80",
        "wtime 0 btime 5000",
        "wtime 99999999999999999999999 winc 99999999999999999999999 movestogo 99999999999 depth 2",
        "depth x",
    ] {
        let best = best_move(&mut engine, &format!("position startpos\ngo {limit}"));
        assert!(Chess::start().parse_move(&best).is_ok(), "go {limit}: {best}");
    }
    assert!(
        ["a2a3", "h2h4"].contains(&&*best_move(&mut engine, "go searchmoves a2a3 h2h4 depth 5"))
    );
}

#[test]
fn reported_lines_are_legal_and_start_with_the_move() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.start("engine");
    engine.send("position startpos\ngo depth 9");
    let mut lines = engine.until("bestmove");
    let best = lines.pop().unwrap();
    assert_eq!(lines.len(), 9);
    for line in &lines {
        let moves = line.split_once(" pv ").unwrap().1.split(' ');
        moves.fold(Chess::start(), |position, text| {
            position.play(position.parse_move(text).unwrap())
        });
    }
    let expected = best.replace("bestmove", "pv").replace(" ponder", "");
    assert!(best.contains("ponder") && lines[8].contains(&expected), "{best} after {lines:?}");
}

#[test]
fn infinite_and_pondering_searches_wait_for_the_gui() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.start("engine");
    for (go, release) in [
        ("go", "stop"),
        ("go infinite depth 1", "stop"),
        ("go ponder wtime 1 btime 1", "ponderhit"),
        ("go ponder wtime 1 btime 1", "stop"),
    ] {
        engine.send(format!("stop\nposition startpos\n{go}"));
        engine.until("info depth");
        std::thread::sleep(std::time::Duration::from_millis(50));
        assert!(!answer(&mut engine, "").contains("bestmove"), "{go}");
        assert!(Chess::start().parse_move(&best_move(&mut engine, release)).is_ok());
    }
}

#[test]
fn the_end_of_input_finishes_a_finite_search_and_stops_an_endless_one() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.start("engine");
    engine.send("go depth 10\nposition startpos moves e2e4\ngo infinite");
    engine.child.stdin.take();
    assert!(engine.until("bestmove").iter().any(|line| line.starts_with("info depth 10")));
    engine.until("bestmove");
    assert!(engine.succeeds());
}

#[test]
fn only_a_position_without_moves_gets_the_null_move() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.start("engine");
    assert_eq!(
        best_move(&mut engine, "position fen 7k/5Q2/6K1/8/8/8/8/8 b - - 0 1\ngo depth 3"),
        "0000"
    );
    let drawn = "4k3/8/8/8/8/8/8/4K3 w - - 150 200";
    assert!(
        position(drawn)
            .parse_move(&best_move(&mut engine, &format!("position fen {drawn}\ngo depth 3")))
            .is_ok()
    );
    let long_game =
        format!("position startpos moves {}\ngo depth 3", "g1f3 g8f6 f3g1 f6g8 ".repeat(500));
    assert!(Chess::start().parse_move(&best_move(&mut engine, &long_game)).is_ok());
}

#[test]
fn castling_is_written_as_the_chess960_option_says() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.start("engine");
    let castle = "position fen 4k3/8/8/8/8/8/8/4K2R w K -\ngo depth 2 searchmoves e1h1";
    assert_eq!(best_move(&mut engine, castle), "e1g1");
    assert_eq!(
        best_move(&mut engine, &format!("setoption name uci_chess960 value true\n{castle}")),
        "e1h1"
    );
    let start = position("4k3/8/8/8/8/8/8/5K1R w H -");
    assert_eq!(start.engine_notation(), Notation::Chess960);
    assert_eq!(
        best_move(&mut engine, &format!("position fen {start}\ngo depth 2 searchmoves f1h1")),
        "f1h1"
    );
}

#[test]
fn the_genome_option_loads_a_file_whatever_its_name() {
    let sandbox = Sandbox::new();
    let genome = "ID: 1\nName: Knight Table Gene\nSquare h3 Middlegame: 900\nEND\n";
    sandbox.write("high value  pool.txt", genome);
    let mut engine = sandbox.start("engine");
    let usual = best_move(&mut engine, "go depth 1");
    assert_eq!(answer(&mut engine, "setoption name genome FILE value high value  pool.txt"), "");
    assert_eq!(best_move(&mut engine, "go depth 1"), "g1h3");
    assert_eq!(
        best_move(&mut engine, "setoption name Genome File value <empty>\ngo depth 1"),
        usual
    );
}

#[test]
fn bad_lines_are_named_and_no_move_is_played_on_a_guess() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.start("engine");
    engine.send("position fen 6k1/5ppp/8/8/8/8/8/R5K1 w - -");
    for (line, part) in [
        (&b"position startpos moves e2e5"[..], "`e2e5` is not legal"),
        (b"position fen 8/8 w - -", "8 ranks"),
        (b"position", "position startpos|fen"),
        (b"setoption name Genome File value absent.txt", "absent.txt: no such file"),
        (b"setoption name Hash value 0", "from 1 to"),
        (b"setoption name Move Overhead value -1", "0 to 10000"),
        (b"setoption name Threads value 0", "from 1 to 256"),
        (b"setoption name MultiPV value 0", "1 to 255"),
        (b"setoption name Skill value 2", "no option `Skill`"),
        (b"\xFF\xFE garbage", "not understood"),
    ] {
        let said = answer(&mut engine, line);
        assert!(
            said.starts_with("info string error:") && said.contains(part) && !said.contains('\n'),
            "{said}"
        );
    }
    for (mend, mv) in [
        ("setoption name Hash value 1", "0000"),
        ("position fen 6k1/5ppp/8/8/8/8/8/R5K1 w - -", "0000"),
        ("setoption name Genome File value <empty>", "a1a8"),
        ("position startpos moves e2e4 e7e4", "0000"),
        ("position fen 6k1/5ppp/8/8/8/8/8/R5K1 w - -", "a1a8"),
        ("setoption name Book File value absent.bin", "0000"),
        ("setoption name OwnBook value false", "a1a8"),
    ] {
        assert_eq!(best_move(&mut engine, &format!("{mend}\ngo depth 2")), mv, "{mend}");
    }
}

#[test]
fn several_lines_are_different_moves_with_the_best_first() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.start("engine");
    // Taking the queen is best, and taking the rook next.
    engine.send("setoption name MultiPV value 3\nposition fen 7k/7p/2q1r3/3P4/8/8/PP6/KQ6 w - -\ngo depth 2");
    let lines = engine.until("bestmove");
    let first_move = |rank: usize| {
        let line = lines.iter().find(|line| line.contains(&format!("depth 2 multipv {rank} ")));
        line.map(|line| &line.split_once(" pv ").unwrap().1[..4])
    };
    assert_eq!([1, 2, 4].map(first_move), [Some("d5c6"), Some("d5e6"), None], "{lines:?}");
    assert!(first_move(3).is_some_and(|mv| !mv.starts_with("d5c") && mv != "d5e6"));
    assert!(lines.last().unwrap().starts_with("bestmove d5c6"));

    engine.send("go depth 3 searchmoves a2a3");
    assert_eq!(engine.until("bestmove").len(), 3 + 1);
}

#[test]
fn several_threads_all_search_and_all_stop() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.start("engine");
    let nodes = |engine: &mut Running| -> u64 {
        engine.send("ucinewgame\ngo nodes 300000");
        let lines = engine.until("bestmove");
        lines[lines.len() - 2]
            .split(" nodes ")
            .nth(1)
            .unwrap()
            .split(' ')
            .next()
            .unwrap()
            .parse()
            .unwrap()
    };
    assert_eq!(nodes(&mut engine), 300_000);
    assert_eq!(
        answer(&mut engine, "setoption name Threads value 3\nsetoption name Hash value 1"),
        ""
    );
    assert!(nodes(&mut engine) > 300_000);
    engine.send("position fen 6k1/5ppp/8/8/8/8/8/R5K1 w - -\ngo infinite");
    engine.until("info depth 3");
    assert_eq!(best_move(&mut engine, "stop"), "a1a8");
}
