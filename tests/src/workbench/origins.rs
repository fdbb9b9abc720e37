//! `evolve --from`, `--freeze` and `--against`.

use super::{gene, genes, outside};
use crate::support::{QUICK, Sandbox};

const SMALL: [&str; 8] = [
    "lamarck",
    "es",
    "pool --set 'gene pool population = 4' --set 'gene pool count = 1' --set 'minimum game time = 0.001' --set 'maximum game time = 0.001'",
    "ffa --set population=4 --set matchups=1 --set 'share removed = 0.5' --set 'mutation chance = 1'",
    "rps --set population=4 --set matchups=1 --set 'share removed = 0.5' --set 'mutation chance = 1'",
    "elitist --set population=4 --set 'games each = 2'",
    "crowding --set population=8 --set 'games each = 2' --set 'mutation chance = 1'",
    "eigenrank --set population=4",
];

#[test]
fn every_scheme_starts_as_its_origin_and_keeps_what_is_frozen() {
    let sandbox = Sandbox::new();
    for (index, scheme) in SMALL.iter().enumerate() {
        let flags = format!(
            "--from stm32f405-champion --freeze 'material gene' --freeze search --scheme {scheme}"
        );
        sandbox.run(&format!("evolve --out r{index} --games 0 {flags}"));
        let first = sandbox.read(&format!("r{index}/champion.txt"));
        assert_eq!(sandbox.run(&format!("eval r{index}")), sandbox.run("eval stm32f405-champion"));
        assert!(
            first.contains("'from = stm32f405-champion'") && first.contains("# From: Bred by:")
        );

        sandbox.run(&format!("evolve --out r{index} --games 24"));
        let living = sandbox.run(&format!("export r{index} --pool"));
        let members = Vec::from_iter(living.split("ID: ").skip(1));
        for member in &members {
            for name in ["Material Gene", "Search Gene", "Time Gene"] {
                assert_eq!(gene(member, name), gene(&first, name), "{scheme}");
            }
            assert!(member.contains("Network Gene"), "{scheme}");
        }
        assert!(members.iter().any(|member| !genes(member).starts_with(genes(&first))), "{scheme}");
    }
}

#[test]
fn a_branch_goes_on_when_its_origin_is_gone_and_equals_an_unbroken_one() {
    let sandbox = Sandbox::new();
    let network =
        "--set 'network start = 64' --set 'network interval = 64' --set 'network width = 32'";
    sandbox.run(&format!("evolve --out trunk --games 288 {QUICK} {network}"));
    let branch = |out: &str, games| {
        sandbox.run(&format!("evolve --from trunk --out {out} --games {games} {QUICK} {network}"))
    };
    branch("whole", 192);
    branch("broken", 96);
    sandbox.run("evolve --from trunk@1 --out early --games 0");
    assert_eq!(sandbox.run("eval early --moves e4"), sandbox.run("eval trunk@0 --moves e4"));
    assert!(sandbox.read("early/champion.txt").contains("--games 32\n"));
    sandbox.refuses("evolve --from trunk@9 --out late", 1, &["no step 9", "9 steps"]);
    sandbox.refuses("evolve --from trunk --species agent --out late", 1, &["hybrid genome"]);

    std::fs::remove_dir_all(sandbox.path("trunk")).unwrap();
    sandbox.run("evolve --out broken --games 192");
    assert_eq!(sandbox.read("whole/champion.txt"), sandbox.read("broken/champion.txt"));
    sandbox.write("again.cfg", sandbox.run("export whole --settings"));
    sandbox.run("evolve again.cfg --out again --games 192");
    assert_eq!(
        genes(&sandbox.read("again/champion.txt")),
        genes(&sandbox.read("whole/champion.txt"))
    );
}

#[test]
fn a_board_leaves_behind_a_network_that_it_cannot_take() {
    let sandbox = Sandbox::new();
    sandbox.run("evolve --from champion --board microbit --games 32");
    assert!(!sandbox.read("run/champion.txt").contains("Network Gene"));
    let result = sandbox.json("match run greedy --nodes 200 --games 10");
    assert!(result["score"].as_f64().unwrap() > 0.8);
}

#[test]
fn an_opponent_plays_in_every_game_and_gives_the_fitness() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("evolve --against random --games 640 {QUICK}"));
    let games = sandbox.run("export run --pgn");
    let count = |tag: &str| games.matches(tag).count();
    assert_eq!(
        [count("[White \"random\"]"), count("[Black \"random\"]"), count("[Event")],
        [320, 320, 640]
    );
    sandbox.refuses("evolve --out b --against random --scheme lamarck", 1, &["no fitness"]);

    sandbox.run(&format!(
        "evolve --out c --against microbit-champion --scheme {} --games 8",
        SMALL[3]
    ));
    assert_eq!(sandbox.run("export c --pgn").matches("\"microbit-champion\"").count(), 8);

    let against = format!("--against {}", outside("nodes=20"));
    sandbox.run(&format!("evolve --out d {against} --set 'pairs per step = 1' --games 4"));
    sandbox.refuses("evolve --out d --games 8", 1, &["started only if you name it", "--against"]);
    sandbox.run(&format!("evolve --out d {against} --games 8"));
    assert!(!sandbox.run("export d --pgn").contains("rules infraction"));
}

#[test]
fn a_run_is_rated_on_the_ladder() {
    let sandbox = Sandbox::new();
    let result = sandbox.json("evolve --from champion --games 1280 --set 'game time = 0.00002' --set 'time per move = 0' --freeze network");
    assert!(result["ladder"]["elo"].as_f64().unwrap() > 1000.0, "{result}");
    sandbox.run("report run --out report.html");
    assert!(sandbox.read("report.html").contains("Elo on the ladder"));
}
