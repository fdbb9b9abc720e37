//! The firmware playing: four boards in QEMU, and the Pico in rp2040js.

use broodmate_core::game::chess::Chess;
use broodmate_core::game::stones::{Ataxx, Othello, Virus};
use broodmate_core::game::{Game, Notation};

use super::{
    EMULATED, SPECIES, assert_alike, emulate, number_after, pico_script, repertoire, workshop,
};
use crate::pgn::{games, replay};
use crate::support::{PROGRAM, Sandbox, random_game};

/// Breeds a player of `species` into a folder of that name.
fn breed(sandbox: &Sandbox, species: &str) {
    let scheme = match species {
        "classic" | "classic-oct29" => "pool".into(),
        // With a network, which only some boards use.
        "hybrid" => format!("lamarck {}", crate::network::EAGER),
        _ => "lamarck".into(),
    };
    sandbox
        .run(&format!("evolve --species {species} --scheme {scheme} --games 96 --out {species}"));
}

/// Searches of `count` positions from all stages of random games, each given by all its moves.
/// Memory is kept within a game, so that any difference carries on into the later searches.
pub fn searches(count: usize, nodes: u64) -> String {
    let game = |seed| {
        let positions: Vec<Chess> = random_game(seed).take(200).collect();
        let (mut moves, mut searches) = (String::new(), Vec::new());
        for (ply, &[before, after]) in positions.array_windows().enumerate() {
            let mv = before.legal_moves().into_iter().find(|&mv| before.play(mv) == after).unwrap();
            moves += &format!(" {}", before.show_move(mv, Notation::Coordinates));
            if ply % 19 == 0 {
                let start = if ply == 0 { "ucinewgame\n" } else { "" };
                searches.push(format!("{start}position startpos moves{moves}\ngo nodes {nodes}\n"));
            }
        }
        searches
    };
    (1..).flat_map(game).take(count).collect()
}

#[test]
#[ignore = "needs QEMU, flip-link and the ARM targets"]
fn chip_and_twin_give_the_same_moves_scores_and_node_counts() {
    let bred = Sandbox::new();
    SPECIES.iter().for_each(|species| breed(&bred, species));
    let level = "setoption name Level value 5\nsetoption name Level Seed value 9\n";
    let script = searches(36, 1500) + level + &searches(4, 1500);
    for board in EMULATED {
        let sandbox = workshop(board);
        let players =
            repertoire(board).iter().map(|species| format!("'{}'", bred.path(species).display()));
        for player in players.chain(["champion".into()]) {
            let chip = sandbox.run_with(&emulate(&player, board), &script);
            let twin = sandbox.run_with(&format!("engine {player} --board {board}"), &script);
            assert_alike(&chip, &twin, 40, &format!("{player} on {board}"));
        }
    }
}

/// `ending` has so few moves that its search goes as deep as the board allows.
fn the_microbit_plays_as_its_twin_does<G: Game>(ending: &str) {
    let (sandbox, mut script, game) = (Sandbox::new(), String::new(), G::NAME);
    sandbox.run(&format!("flash --game {game} --board microbit --book none --out firmware.elf"));
    let positions = crate::stones::random_game::<G>(1).filter(|own| own.verdict().is_none());
    let positions: Vec<_> = positions.step_by(4).take(30).collect();
    for position in &positions {
        script += &format!("position fen {position}\ngo nodes 1500\n");
    }
    script += &format!("position fen {ending}\ngo depth 99\n");
    let twin = sandbox.run_with(&format!("engine --game {game} --board microbit"), &script);
    script += "setoption name Report Stack\n";
    let said = sandbox.run_with(&emulate(&format!("{game}-champion"), "microbit"), &script);
    let (chip, stack) = said.trim_end().rsplit_once('\n').unwrap();
    assert_alike(chip, &twin, positions.len() + 1, &format!("{game} on microbit"));
    assert!(chip.contains("info depth 13 "), "{chip}");
    assert!(number_after("stack:", stack) + 1024 <= number_after("of", stack), "{stack}");
}

#[test]
#[ignore = "needs QEMU, flip-link and the ARM targets"]
fn the_microbit_plays_each_stone_game_as_its_twin_does_with_a_margin_of_stack() {
    the_microbit_plays_as_its_twin_does::<Virus>(
        "2oooooo/oooooooo/oooooooo/oooooooo/xxxxxxxx/xxxxxxxx/xxxxxxxx/xxxxx3 x",
    );
    the_microbit_plays_as_its_twin_does::<Ataxx>(
        "2ooooo/ooooooo/ooooooo/xxxoooo/xxxxxxx/xxxxxxx/xxxxx2 x",
    );
    the_microbit_plays_as_its_twin_does::<Othello>(
        "2xxxxx1/1oooxx1o/1oooxxox/1oxoxoxx/1oxxxoxx/2xoxoxx/1xxxooo1/1ooooo2 x",
    );
}

#[test]
#[ignore = "needs Node.js with rp2040js installed, flip-link and the ARM targets"]
fn the_pico_plays_as_its_twin_does_over_usb() {
    let (sandbox, script) = (workshop("pico"), searches(6, 200));
    for species in repertoire("pico") {
        breed(&sandbox, species);
        sandbox.run(&format!(
            "flash {species} --board pico --firmware firmware.elf --book none --out pico.bin"
        ));
        let twin = sandbox.run_with(&format!("engine {species} --board pico"), &script);
        assert_alike(&pico_script(&sandbox, "run.mjs", &script), &twin, 6, species);
    }
}

/// With colours swapped and the same opening, equal players play the same game again.
fn assert_mirrors_its_twin(sandbox: &Sandbox, chip: &str, board: &str) {
    let twin = format!("uci:{PROGRAM} engine --board {board}");
    let options = "--nodes 300 --games 2 --threads 1 --pgn games.pgn";
    let result = sandbox.json(&format!("match '{chip}' '{twin}' {options}"));
    assert_eq!(result["forfeits"], serde_json::json!([0, 0]));
    let pgn = sandbox.read("games.pgn");
    let played: Vec<_> = games(&pgn).into_iter().map(replay).collect();
    assert!(played[0].len() > 30 && played[0] == played[1], "{played:?}");
}

#[test]
#[ignore = "needs QEMU, flip-link and the ARM targets"]
fn an_emulated_board_plays_whole_games_as_an_outside_engine() {
    for board in EMULATED {
        let chip = format!("uci:{PROGRAM} {}", emulate("champion", board));
        assert_mirrors_its_twin(&workshop(board), &chip, board);
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs QEMU, flip-link and the ARM targets"]
fn an_emulated_board_plays_whole_games_on_a_serial_port() {
    let sandbox = workshop("microbit");
    let board = super::serial::Wired::start(&sandbox, &emulate("champion", "microbit"));
    assert_mirrors_its_twin(&sandbox, &board.player, "microbit");
}

#[test]
#[ignore = "needs QEMU, flip-link and the ARM targets"]
fn a_board_listens_while_it_thinks_and_plays_on_after_bad_lines() {
    for board in EMULATED {
        let sandbox = workshop(board);
        let mut chip = sandbox.start(&emulate("champion", board));
        chip.send("go infinite");
        chip.until("info depth 3");
        chip.send("position fen 6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1\nisready");
        assert!(!chip.until("readyok").concat().contains("bestmove"));
        chip.send("stop");
        chip.until("bestmove");

        for (line, error) in [(&[b'x'; 3000][..], "too long"), (b"position \xFF\xFE", "garbled")] {
            chip.send(line);
            assert!(chip.until("info string error").concat().contains(error));
        }
        // The garbled line was a `position`, so there is no move until a good one.
        chip.send("go depth 2");
        assert_eq!(chip.until("bestmove").last().unwrap(), "bestmove 0000");
        chip.send("position fen 6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1\ngo depth 2");
        assert_eq!(chip.until("bestmove").last().unwrap(), "bestmove a1a8");
        chip.send("go infinite\nquit");
        assert!(chip.succeeds());
    }
}

#[test]
#[ignore = "needs QEMU, flip-link and the ARM targets"]
fn a_board_keeps_time_by_its_own_timer() {
    for board in EMULATED {
        // This clock counts instructions, so the search is the same on any machine, under any load.
        let arguments = emulate("champion", board) + " --count-instructions";
        let said = workshop(board).run_with(&arguments, "go movetime 100\n");
        let (millis, nodes) = (number_after("time", &said), number_after("nodes", &said));
        assert!((85..=100).contains(&millis), "{said}");
        assert!((1_000..20_000).contains(&(millis * 1_000_000 / nodes)), "{said}");
    }
}
