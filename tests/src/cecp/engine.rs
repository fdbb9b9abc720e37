//! The CECP engine, driven as a GUI would drive it.

use broodmate_core::game::Game;
use broodmate_core::game::chess::Chess;
use shakmaty::Position;
use shakmaty::uci::UciMove;

use crate::support::{Running, Sandbox, position, wait_until};

const BACK_RANK: &str = "6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1";
/// A time limit so long that no search reaches it during a test.
const ENDLESS: &str = "st 100000";

fn start(sandbox: &Sandbox, arguments: &str) -> Running {
    let mut engine = sandbox.start(arguments);
    engine.send("xboard\nprotover 2");
    engine.until("feature done=1");
    engine
}

/// The engine's whole output in answer to `commands`.
fn answer(engine: &mut Running, commands: &str) -> String {
    engine.send(format!("{commands}\nping 7"));
    let mut lines = engine.until("pong 7");
    lines.pop();
    lines.join("\n")
}

/// The move that the engine makes in answer to `commands`.
#[track_caller]
fn reply(engine: &mut Running, commands: &str) -> String {
    let said = answer(engine, commands);
    let found = said.lines().find_map(|line| line.strip_prefix("move "));
    found.unwrap_or_else(|| panic!("no move after {commands}: {said}")).into()
}

fn after(moves: &str) -> Chess {
    moves.split(' ').fold(Chess::start(), |position, text| {
        position.play(position.parse_move(text).unwrap_or_else(|_| panic!("{text} in {moves}")))
    })
}

#[test]
fn the_first_command_picks_the_protocol() {
    let sandbox = Sandbox::new();
    let greeting = sandbox.run_with("", "\n xboard\r\nprotover 2\r\naccepted ping\n");
    for part in
        ["myname=\"Broodmate", "setboard=1", "sigint=0", "fischerandom", "Genome File -file"]
    {
        assert!(greeting.contains(part), "{greeting}");
    }
    assert!(greeting.ends_with("done=1\n"));
    assert!(sandbox.run_with("engine", "new\nsd 1\ngo\n").starts_with("move "));
    assert!(sandbox.run_with("engine random", "go depth 1\n").starts_with("bestmove "));
}

#[test]
fn every_player_plays_whole_games_in_one_process_and_claims_the_result() {
    let sandbox = Sandbox::new();
    for player in ["engine", "engine turing", "-random", "-genetic"] {
        let mut engine = start(&sandbox, player);
        for _ in 0..2 {
            engine.send("new\nrandom\nsd 1");
            let mut position = shakmaty::Chess::new();
            let claim = loop {
                let said = answer(&mut engine, "go");
                let mut lines = said.lines().skip_while(|&line| line == "offer draw");
                let mv: UciMove = lines.next().unwrap()["move ".len()..].parse().unwrap();
                position.play_unchecked(mv.to_move(&position).unwrap());
                if let Some(claim) = lines.next() {
                    break claim.to_owned();
                }
                assert!(!position.is_game_over(), "{player} made no claim");
            };
            let result =
                if position.is_checkmate() { position.outcome().as_str() } else { "1/2-1/2" };
            assert!(claim.starts_with(&format!("{result} {{")), "{player}: {claim}");
            engine.send(format!("result {claim}"));
        }
    }
}

#[test]
fn it_answers_moves_unless_it_is_forced() {
    let sandbox = Sandbox::new();
    let mut engine = start(&sandbox, "engine");
    after(&format!("e4 {}", reply(&mut engine, "new\nsd 2\nusermove e2e4")));
    assert_eq!(answer(&mut engine, "new\nsd 2\nforce\nd2d4\nNf6\n?\nplayother"), "");
    after(&format!("d4 Nf6 c4 {}", reply(&mut engine, "c2c4")));
    after(&format!("d4 Nf6 Nc3 {}", reply(&mut engine, "remove\nb1c3")));
    after(&format!("d4 {}", reply(&mut engine, "force\nundo\nremove\nwhite\ntime 900\nblack\ngo")));
    assert_eq!(answer(&mut engine, "new\nsd 2\nresult 0-1 {White resigns}\ne2e4"), "");
    assert_eq!(answer(&mut engine, "new\nforce\nf3\ne5\ng4\nplayother\nQh4"), "0-1 {Black mates}");
}

#[test]
fn every_kind_of_limit_gives_a_legal_move() {
    let sandbox = Sandbox::new();
    for player in ["engine", "engine montecarlo", "-genetic"] {
        let mut engine = start(&sandbox, player);
        for limit in [
            "level 40 0:01 0",
            "level 0 0:00 0.01",
            "level 1 9999 0\ntime 0\notim 500",
            "time -37",
            "st 0.02",
            "st 0",
            "st 100000\nlevel 0 2:41 0\ntime 10",
            "st 8\nnps 1000",
            "level 0 5 0\nnps 100",
        ] {
            after(&reply(&mut engine, &format!("new\n{limit}\ngo")));
        }
    }
}

#[test]
fn a_search_can_be_hurried_called_off_and_left() {
    let sandbox = Sandbox::new();
    let mut engine = start(&sandbox, "engine");
    after(&reply(&mut engine, &format!("new\n{ENDLESS}\ngo\ntime 5\n?")));
    for command in ["force", "new", "result * {}"] {
        assert_eq!(answer(&mut engine, &format!("new\ngo\n{command}")), "", "{command}");
    }
    engine.send("new\ngo\nquit");
    assert!(engine.succeeds());
    assert!(sandbox.run_with("engine", &format!("{ENDLESS}\ngo\n")).starts_with("move "));
    assert!(!sandbox.run_with("engine", "analyze\n").contains("move"));
}

#[test]
fn thinking_lines_have_seven_numbers_a_tab_and_a_legal_line() {
    let sandbox = Sandbox::new();
    let mut engine = start(&sandbox, "engine");
    let said = answer(&mut engine, "new\npost\nsd 5\ngo");
    let (thinking, played) = said.rsplit_once("\nmove ").unwrap();
    for (depth, line) in (1..).zip(thinking.lines()) {
        let (numbers, moves) = line.split_once('\t').unwrap();
        let numbers: Vec<i64> = numbers.split(' ').map(|word| word.parse().unwrap()).collect();
        assert_eq!((numbers.len(), numbers[0], numbers[6]), (7, depth, 0));
        after(moves);
    }
    assert!(thinking.rsplit_once('\t').unwrap().1.starts_with(played));
    assert!(answer(&mut engine, &format!("setboard {BACK_RANK}\ngo")).contains(" 100001 "));
    assert!(answer(&mut engine, "setboard k7/8/1K6/8/8/p7/8/7R b - -\ngo").contains(" -100001 "));
    assert!(answer(&mut engine, "new\nnopost\nsd 5\ngo").starts_with("move "));
}

#[test]
fn analysis_follows_the_board_and_never_moves() {
    let sandbox = Sandbox::new();
    let mut engine = start(&sandbox, "engine");
    let mut first_move = |commands: &str| {
        answer(&mut engine, &format!("exit\n{commands}"));
        engine.send("analyze");
        let line = engine.until("3 ").pop().unwrap();
        line.split(['\t', ' ']).nth(7).unwrap().to_owned()
    };
    assert_eq!(first_move(&format!("setboard {BACK_RANK}")), "a1a8");
    assert_ne!(first_move("exclude a1a8"), "a1a8");
    assert_eq!(first_move("exclude all\ninclude g1h1"), "g1h1");

    let said = answer(&mut engine, "new\ne2e4\ne7e5\n.");
    assert!(said.contains("stat01: ") && !said.contains("move"), "{said}");
    engine.send("undo");
    wait_until(|| {
        let line = engine.until("2 ").pop().unwrap();
        after("e4").parse_move(line.split(['\t', ' ']).nth(7).unwrap()).is_ok()
    });
    answer(&mut engine, "exit");
    assert_eq!(answer(&mut engine, "e7e5\n."), "");
}

#[test]
fn pondering_keeps_the_engine_listening_and_gives_the_hint() {
    let sandbox = Sandbox::new();
    let mut engine = start(&sandbox, "engine");
    after(answer(&mut engine, "new\nhard\nsd 4\nhint").strip_prefix("Hint: ").unwrap());
    let first = reply(&mut engine, "go");
    let hint = answer(&mut engine, "hint").replace("Hint: ", "");
    after(&format!("{first} {hint} {}", reply(&mut engine, &format!("time 9000\n{hint}"))));
    assert!(answer(&mut engine, "easy\nbk").starts_with(' '));
}

#[test]
fn positions_are_set_by_fen_or_piece_by_piece() {
    let sandbox = Sandbox::new();
    let mut engine = start(&sandbox, "engine");
    let pieces = "edit\n#\nKg1\nPf2\nPg2\nPh2\nQa7\nxa7\nc\nKe8\nRa8\n.";
    let black_mates = answer(&mut engine, &format!("new\nsd 2\nforce\na2a3\n{pieces}\ngo"));
    assert_eq!(black_mates, "move a8a1\n0-1 {Black mates}");
    let only = |mv: &str| format!("exclude all\ninclude {mv}\ngo");
    assert_eq!(
        reply(&mut engine, &format!("new\nsd 2\nblack\n{pieces}\n{}", only("O-O-O"))),
        "e8c8"
    );

    let shuffled = "4k3/8/8/8/8/8/8/5K1R w K - 0 1";
    let castle = format!("new\nsd 2\nvariant fischerandom\nsetboard {shuffled}\n{}", only("O-O"));
    assert_eq!(reply(&mut engine, &castle), "O-O");
    let passed = reply(&mut engine, &format!("new\nsd 2\nsetboard {BACK_RANK}\n@@@@"));
    assert!(position(&BACK_RANK.replace('w', "b")).parse_move(&passed).is_ok());

    let refused = answer(&mut engine, "setboard 8/8/8/8/8/8/8/8 w - -\ne2e4\ngo");
    assert!(refused.starts_with("tellusererror Illegal position"), "{refused}");
    assert!(refused.ends_with("\nIllegal move: e2e4\nError (illegal position): go"), "{refused}");
}

#[test]
fn draws_are_claimed_before_the_move_and_accepted_only_when_behind() {
    let sandbox = Sandbox::new();
    let mut engine = start(&sandbox, "engine");
    let said = answer(&mut engine, "new\nsd 3\nsetboard 7k/8/8/8/8/8/r7/7K w - - 99 80\ngo");
    assert_eq!(said, "offer draw\nmove h1g1\n1/2-1/2 {50-move limit}");
    for (turn, said) in [("w", "offer draw"), ("b", "")] {
        reply(&mut engine, &format!("setboard r6k/8/8/8/8/8/8/4K3 {turn} - -\ngo"));
        assert_eq!(answer(&mut engine, "draw"), said);
    }
}

#[test]
fn options_change_the_player_and_bad_lines_change_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("a=b c.txt", "ID: 1\nName: Knight Table Gene\nSquare h3 Middlegame: 900\nEND\n");
    let mut engine = start(&sandbox, "engine");
    let options = "memory 0\noption Move Overhead=5\noption Genome File=a=b c.txt";
    assert_eq!(answer(&mut engine, &format!("{options}\nnew\nsd 1")), "");
    for (line, start) in [
        ("e2e5", "Illegal move: e2e5"),
        ("usermove xyz", "Illegal move (not a move): xyz"),
        ("é", "Error (unknown command): é"),
        ("undo", "Error (command not legal now): undo"),
        ("level 1 2 3 4", "Error (expected MOVES"),
        ("sd deep", "Error (expected a number): sd deep"),
        ("variant shogi", "Error (unsupported variant)"),
        ("option Move Overhead=-1", "Error (value out of range)"),
        ("option Colour=1", "tellusererror there is no option `Colour`"),
        ("option Genome File=human", "tellusererror a human can play only in"),
    ] {
        let said = answer(&mut engine, line);
        assert!(said.starts_with(start) && !said.contains('\n'), "{said}");
    }
    let refused = answer(&mut engine, "go");
    assert!(refused.contains("until `Genome File`") && refused.ends_with("\nresign"), "{refused}");
    assert_eq!(reply(&mut engine, "option Genome File=a=b c.txt\ngo"), "g1h3");
}
