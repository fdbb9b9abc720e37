//! Whole games with Debian's engines and its XBoard.

use std::process::Command;

use crate::pgn::{games, replay, tag};
use crate::support::{PROGRAM, Sandbox};

#[test]
#[ignore = "needs hoichess, phalanx and fairymax on the PATH"]
fn real_engines_play_whole_games() {
    for engine in ["hoichess", "phalanx", "fairymax"] {
        let sandbox = Sandbox::new();
        sandbox.write("start.epd", "r3k2r/ppp2ppp/2n5/3qp3/8/2N2N2/PPPP1PPP/R2QK2R b KQkq -");
        for terms in ["--tc 3+0.02", "--depth 2 --openings start.epd"] {
            let arguments =
                format!("match champion xboard:{engine} {terms} --games 2 --pgn games.pgn");
            assert_eq!(
                sandbox.json(&arguments)["forfeits"],
                serde_json::json!([0, 0]),
                "{arguments}"
            );
        }
        let pgn = sandbox.read("games.pgn");
        assert_eq!(
            games(&pgn).into_iter().filter(|game| replay(game).len() > 8).count(),
            4,
            "{pgn}"
        );
    }
}

#[test]
#[ignore = "needs xboard, xvfb-run and hoichess on the PATH"]
fn xboard_runs_a_match_of_our_engine() {
    let sandbox = Sandbox::new();
    let output = Command::new("xvfb-run")
        .args(["--auto-servernum", "timeout", "60", "xboard", "-noGUI", "-matchGames", "2"])
        .args(["-fcp", PROGRAM, "-scp", "hoichess", "-tc", "0:05", "-inc", "0", "-depth", "4"])
        .args(["-saveGameFile", "games.pgn", "-matchPause", "10", "-popupExitMessage", "false"])
        .args(["-saveSettingsOnExit", "false", "-soundMove", "", "-animateMoving", "false"])
        .current_dir(sandbox.path(""))
        .env("HOME", sandbox.path(""))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let pgn = sandbox.read("games.pgn");
    assert_eq!(sandbox.run("-confirm games.pgn"), "games.pgn: 2 confirmed, 0 wrong, 0 skipped\n");
    for (game, side) in games(&pgn).into_iter().zip(["White", "Black"]) {
        assert!(tag(game, side).unwrap().starts_with("Broodmate"), "{game}");
        let ending = game.rsplit_once('{').unwrap().1.to_lowercase();
        let by_rule =
            ["mate", "repetition", "50", "material"].iter().any(|word| ending.contains(word));
        assert!(by_rule && !ending.contains("false"), "{game}");
    }
}
