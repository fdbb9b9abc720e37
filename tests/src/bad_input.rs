//! Bad input changes nothing, and its error says where it is, what is wrong and how to fix it.

use std::fs;

use rusqlite::Connection;

use crate::support::Sandbox;

#[test]
fn bad_genomes_are_refused_by_line() {
    let sandbox = Sandbox::new();
    for (text, parts) in [
        ("", &["no genome", "ID: 0"][..]),
        ("ID: 1\nName: Material Gene\n", &["g.txt:1", "no `END`"]),
        ("ID: 1\nName: Materiel Gene\nEND", &["g.txt:2", "did you mean `Material Gene`"]),
        ("ID: 1\nSpecies: hybird\nEND", &["g.txt:2", "did you mean `hybrid`"]),
        ("ID: 1\nFormat: 7\nEND", &["g.txt:2", "newer"]),
        (
            "ID: 1\nName: Material Gene\nValue Pwan Endgame: 1\nEND",
            &["g.txt:3", "`Value Pawn Endgame`"],
        ),
        (
            "ID: 1\nName: Material Gene\nValue Pawn Endgame: nan\nEND",
            &["g.txt:3", "from -2500 to 2500"],
        ),
        ("ID: 1\nName: Material Gene\nValue Pawn Endgame 1\nEND", &["g.txt:3", "`key: value`"]),
        ("\0\0\0", &["not a text file"]),
    ] {
        sandbox.write("g.txt", text);
        sandbox.refuses("eval g.txt", 1, parts);
    }
    sandbox.write("g.txt", "ID: 1\nSpecies: hybrid\nEND");
    sandbox.refuses("engine g.txt#2", 1, &["no genome with ID 2", "choose from: 1"]);
    sandbox.refuses("match absent.txt greedy", 1, &["absent.txt", "no such file", "help:"]);
}

#[test]
fn bad_settings_are_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    for (text, parts) in [
        ("seed 4", &["c.cfg:1", "name = value"][..]),
        ("\nopening plys = 4", &["c.cfg:2", "did you mean `opening plies`"]),
        ("seed = 1\nSEED = 2", &["c.cfg:2", "already set at c.cfg:1"]),
        ("lambda = NaN", &["c.cfg:1", "from 0 to 1"]),
        ("scheme = lamark", &["c.cfg:1", "did you mean `lamarck`"]),
        ("scheme = pool\ngene pool population = 7", &["c.cfg:2", "even"]),
        ("scheme = pool\nminimum game time = 9", &["c.cfg:2", "above the maximum"]),
    ] {
        sandbox.write("c.cfg", text);
        sandbox.refuses("evolve c.cfg", 1, parts);
    }
    sandbox.refuses("evolve absent.cfg", 1, &["absent.cfg", "no such file"]);
    sandbox.refuses("evolve --out c.cfg", 1, &["c.cfg", "is a file, not a folder"]);
    assert!(!sandbox.path("run").exists());
}

#[test]
fn a_resume_with_other_settings_leaves_the_run_untouched() {
    let sandbox = Sandbox::new();
    sandbox.run("evolve --games 32 --seed 3");
    let files =
        || ["run/run.sqlite", "run/champion.txt"].map(|name| fs::read(sandbox.path(name)).unwrap());
    let before = files();
    sandbox.refuses("evolve --seed 4", 1, &["--seed", "seed = 3, not 4", "another --out"]);
    sandbox.refuses("evolve --scheme pool", 1, &["scheme = lamarck, not pool"]);
    sandbox.refuses("evolve --set lambda=0.01", 1, &["lambda = ", "not 0.01"]);
    sandbox.refuses("eval run#999999", 1, &["no genome with ID 999999"]);
    assert!(files() == before);
    assert!(sandbox.run("evolve --games 64 --seed 3 --scheme LAMARCK").starts_with("64 games"));

    let champion = sandbox.read("run/champion.txt");
    fs::remove_file(sandbox.path("run/run.sqlite")).unwrap();
    sandbox.refuses("evolve", 1, &["champion.txt", "would overwrite"]);
    assert_eq!(sandbox.read("run/champion.txt"), champion);
}

#[test]
fn a_damaged_or_newer_store_is_named() {
    for (change, command, part) in [
        ("PRAGMA user_version = 99", "evolve", "newer"),
        ("PRAGMA application_id = 1", "evolve", "not a run"),
        ("UPDATE checkpoint SET scheme = x'01'", "evolve", "its checkpoint"),
        ("UPDATE games SET moves = x'FFFF'", "evolve", "game "),
        ("UPDATE copies SET vector = x'00'", "export run --pool", "genome "),
        ("DROP TABLE steps", "export run --pgn", "damaged"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.run("evolve --games 32");
        Connection::open(sandbox.path("run/run.sqlite")).unwrap().execute_batch(change).unwrap();
        sandbox.refuses(command, 1, &["run.sqlite", part, "help:"]);
    }
}

#[test]
fn bad_positions_and_arguments_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("o.epd", "\n4k3/8/8 w - -");
    for (arguments, status, parts) in [
        ("perft --depth 1 --fen '8/8/8/8/8/8/8/8 w - -'", 1, &["--fen", "one king"][..]),
        ("eval --moves 'e2e4 e2e4'", 1, &["move 2, `e2e4`, is not legal"]),
        ("eval greedy", 1, &["no genes"]),
        ("export . --pgn", 1, &["no run in this folder"]),
        ("engine uci:x", 1, &["only in `play`, `match`"]),
        ("match greedy uci:no-such-engine", 1, &["no-such-engine", "did not start"]),
        ("match greedy random --openings o.epd", 1, &["o.epd:2", "8 ranks"]),
        ("match greedy random --option Hash=1", 1, &["no outside engine"]),
        ("match greedy random --tc soon", 2, &["10+0.1"]),
        ("evolve --scheme poll", 2, &["--scheme", "did you mean `pool`"]),
        ("evolve --game go", 2, &["--game", "choose from: chess"]),
        ("evolve --set lambda", 2, &["--set", "name = value"]),
        ("evolve --time -1", 2, &["-1"]),
        ("evolve --threads 0", 2, &["--threads"]),
        ("export run", 2, &["--pgn"]),
    ] {
        sandbox.refuses(arguments, status, parts);
    }
}

#[test]
fn only_a_near_name_is_suggested() {
    let sandbox = Sandbox::new();
    sandbox.write("gene.txt", "ID: 1\nName: Luck Gene\nEND");
    sandbox.write("ids.txt", "ID: 1234\nSpecies: hybrid\nEND");
    for (arguments, status, list) in [
        ("evolve --set 'foo = 1'", 1, "opening plies"),
        ("evolve --board stm32f103", 2, "pico"),
        ("evolve --game go", 2, "from: chess, virus"),
        ("evolve --set 'from step 1: network width = 8'", 1, "lambda"),
        ("evolve --scheme ffa --set 'fixed = foo 1'", 1, "such as"),
        ("eval gene.txt", 1, "such as"),
        ("eval ids.txt#1235", 1, "1234"),
    ] {
        sandbox.refuses(arguments, status, &["help: choose from", list]);
    }
}
