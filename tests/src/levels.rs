//! Levels of play, in each place that offers them.

use broodmate_core::Seed;
use broodmate_core::game::Record;
use broodmate_core::game::chess::Chess;
use broodmate_core::search::{Level, Limits, Memory, NoMonitor, Request};

use crate::support::{Sandbox, champion, position, random_game};

const GO: &str = "position startpos moves e2e4 c7c5 g1f3 d7d6\ngo depth 30\n";

/// The nodes, score and line of each iteration, and the move.
fn search(arguments: &str, options: &[&str], script: &str) -> Vec<String> {
    let options =
        String::from_iter(options.iter().map(|option| format!("setoption name {option}\n")));
    let said = Sandbox::new().run_with(&format!("engine {arguments}"), &(options + script));
    let timeless = |line: &str| line.split(" nps ").next().unwrap().to_owned();
    said.lines().map(timeless).collect()
}

#[test]
fn a_level_plays_alike_on_the_desktop_and_on_every_board_whatever_was_searched_before() {
    let level = "setoption name Level value 9\nsetoption name Level Seed value 5\n";
    let expected = search("stm32f405-champion", &[], &format!("{level}{GO}"));
    for arguments in ["", "--board microbit", "--board stm32f405", "--board esp32c3"] {
        let threads = if arguments.is_empty() { &["Threads value 2"][..] } else { &[] };
        let said = search(
            &format!("stm32f405-champion {arguments}"),
            threads,
            &format!("go depth 6\n{level}{GO}"),
        );
        assert!(said.ends_with(&expected), "{arguments}: {said:?}");
    }
}

#[test]
fn uci_elo_chooses_the_nearest_level_once_strength_is_limited() {
    let elo = format!("UCI_Elo value {}", Level::new(6).unwrap().elo().unwrap() + 40);
    let (seed, limit) = ("Level Seed value 5", "UCI_LimitStrength value true");
    assert_eq!(search("", &[&elo, limit, seed], GO), search("", &["Level value 6", seed], GO));
    assert_eq!(search("", &[&elo], "go depth 5\n"), search("", &[], "go depth 5\n"));
    assert!(search("", &["Level value 0"], "")[0].contains("a level is a number from 1 to"));
}

#[test]
fn a_higher_level_wins_in_play_and_games_vary() {
    let sandbox = Sandbox::new();
    let game = |level: u8, seed| {
        sandbox.run(&format!("play champion greedy --level {level} --seed {seed} --depth 3"))
    };
    assert!(game(1, 1) != game(1, 2));
    assert!(game(12, 1).ends_with("1-0 {White mates}\n"));
    sandbox.refuses("play --level 99", 2, &["a level is a number from 1 to"]);
}

#[test]
fn the_lowest_level_overlooks_threats_but_takes_free_pieces_and_mates_in_one() {
    let player = champion().player::<Chess>().unwrap();
    let moves = |level, position: Chess| {
        let (record, mut words) = (Record::new(position), [0; Memory::MIN_WORDS]);
        let mut request = Request::new(&record, Limits::default());
        Vec::from_iter((0..100).map(|seed| {
            (request.level, request.seed) = (level, Seed(seed));
            let mv = player.choose(&request, Memory::new(&mut words), &mut NoMonitor).best.unwrap();
            assert!(broodmate_core::game::Game::is_legal(&position, mv));
            format!("{}{}", mv.from(), mv.to())
        }))
    };
    let count = |level, fen, start: &str| {
        moves(level, position(fen)).iter().filter(|mv| mv.starts_with(start)).count()
    };
    assert_eq!(count(Level::LOWEST, "6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1", "a1a8"), 100);
    assert!(
        count(
            Level::LOWEST,
            "rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3",
            "f3h4"
        ) > 80
    );
    let attacked_queen = "r1bqkbnr/pppp1p1p/2n3p1/4p2Q/4P3/8/PPPP1PPP/RNB1KBNR w KQkq - 0 4";
    assert!(count(Level::LOWEST, attacked_queen, "h5") < 60);
    assert!(count(Level::new(11).unwrap(), attacked_queen, "h5") > 95);
    random_game(3).step_by(40).for_each(|position| drop(moves(Level::LOWEST, position)));
}

#[test]
fn a_cecp_gui_sets_the_level_too() {
    let mut engine = Sandbox::new().start("engine");
    engine.send("xboard\nprotover 2");
    assert!(engine.until("feature done=1").concat().contains("Level -spin"));
    // At full strength this would take a quarter of an hour.
    engine.send("option Level=2\nnew\nst 900\ngo");
    engine.until("move ");
}
