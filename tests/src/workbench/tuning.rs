//! `tune`.

use super::outside;
use crate::support::{Sandbox, wait_until};

#[test]
fn an_outside_engines_option_is_tuned_upwards() {
    let sandbox = Sandbox::new();
    sandbox.write("p.txt", "Level, int, 3, 1, 9, 2, 0.05\n");
    let command = format!(
        "tune --engine {} --parameters p.txt --games 24 --nodes 200 --lag 2",
        outside("arg=engine arg=microbit-champion")
    );
    let result = sandbox.run(&command);
    let value: u8 = result.split(", ").nth(2).unwrap().parse().unwrap();
    assert!(value > 4 && result == format!("Level, int, {value}, 1, 9, 2, 0.05\n"), "{result}");
    assert!(sandbox.read("tune/parameters.svg").contains(">Level<"));

    for (line, cause) in [
        ("Level, int, 3, 1, 99, 2, 0.1", "from 1 to 17"),
        ("Level, float, 3, 1, 9, 2, 0.1", "whole number"),
        ("Lvel, int, 3, 1, 9, 2, 0.1", "`Level`"),
    ] {
        sandbox.write("p.txt", line);
        sandbox.refuses(&command, 1, &["p.txt:1", cause]);
    }
}

#[test]
fn genes_are_tuned_alike_on_any_threads_and_across_a_kill() {
    let sandbox = Sandbox::new();
    sandbox.write("p.txt", "Queen Value, float, 2000, 1000, 12000, 900, 0.1\nknight_value, int, 3000, 1000, 5000, 200, 0.01");
    let command = |out: &str, threads: u8| {
        format!(
            "tune default --parameters p.txt --games 200 --nodes 60 --hash 1 --out {out} --threads {threads} --pgn {out}.pgn"
        )
    };
    let whole = sandbox.run(&command("a", 1));
    let killed = sandbox.start(&command("b", 3));
    wait_until(|| {
        std::fs::read_to_string(sandbox.path("b.pgn"))
            .is_ok_and(|text| text.matches("[Event").count() > 40)
    });
    drop(killed);
    assert_eq!(sandbox.run(&command("b", 3)), whole);
    let queen: f32 = whole.split(", ").nth(2).unwrap().parse().unwrap();
    assert!(queen > 3000.0, "{whole}");
    assert!(sandbox.read("a/tuned.txt").starts_with("# Tuned by: broodmate tune default"));
    assert_ne!(
        sandbox.run("eval a/tuned.txt --moves 'e4 d5 Qg4 Bxg4'"),
        sandbox.run("eval default --moves 'e4 d5 Qg4 Bxg4'")
    );
    sandbox.refuses(&command("a", 1).replace("200", "400"), 1, &["--games was 200"]);
}
