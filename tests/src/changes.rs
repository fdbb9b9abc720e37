//! Settings that change during a run.

use crate::evolve::committed;
use crate::support::{Sandbox, wait_until};

#[test]
fn a_change_governs_from_its_step_and_survives_a_resume_on_either_side_of_it() {
    let cases: [(&str, u64, &[&str]); 4] = [
        (
            "lamarck --set 'pairs per step = 4' --set 'time per move = 0'",
            8,
            &["lambda = 0.9", "game time = 0.0005"],
        ),
        (
            "pool --species classic --set 'gene pool population = 4'",
            6,
            &["minimum game time = 0.001", "maximum game time = 0.001"],
        ),
        ("ffa --set 'population = 6' --set 'matchups = 1'", 6, &["mutation range = 0.9"]),
        ("crowding --set 'population = 3' --set 'games each = 2'", 6, &["opening plies = 1"]),
    ];
    for (scheme, step, changes) in cases {
        let sandbox = Sandbox::new();
        let changes = changes.iter().map(|change| format!(" --set 'from step 2: {change}'"));
        let changed = format!("{scheme}{}", changes.collect::<String>());
        let breed = |scheme: &str, run: &str, steps: u64| {
            sandbox.run(&format!("evolve --scheme {scheme} --out {run} --games {}", steps * step));
            sandbox.history(run)
        };
        let unchanged = breed(scheme, "plain", 2);
        assert!(breed(&changed, "broken", 2) == unchanged, "{scheme} changed too soon");
        breed(scheme, "broken", 3);
        breed(scheme, "plain", 5);
        let whole = breed(&changed, "whole", 5);
        assert!(breed(&changed, "broken", 5) == whole, "{scheme} resumed differently");

        assert_ne!(
            sandbox.run("export whole --csv"),
            sandbox.run("export plain --csv"),
            "{scheme}"
        );
    }
}

#[test]
fn a_change_that_cannot_be_made_is_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    for (change, words) in [
        ("from step 3: pairs per step = 4", "cannot change during a run"),
        ("from step 3: lambda = 7", "from 0 to 1"),
        ("from step 3: elite = 1", "no setting `elite`"),
        ("from step three: lambda = 1", "write it like"),
    ] {
        sandbox.refuses(&format!("evolve --set '{change}'"), 1, &[words]);
    }
    assert!(sandbox.files().is_empty());
    sandbox.run("evolve --games 1");
    sandbox.refuses("evolve --set 'from step 0: lambda = 1'", 1, &["has no change"]);
}

#[test]
fn a_run_that_is_steered_as_it_breeds_is_bred_again_by_its_settings() {
    let sandbox = Sandbox::new();
    let breeder = sandbox.start("evolve --set 'pairs per step = 4' --time 1h --threads 1");
    wait_until(|| {
        sandbox.path("run/champion.txt").exists()
            && sandbox.run("steer run").starts_with("Breeding")
    });
    sandbox.run("steer run --set 'Learning  Rate=0.05'");
    sandbox.refuses("steer run --set 'lambda = 2' --set 'opening plies = 1'", 1, &["from 0 to 1"]);
    sandbox.run("steer run --pause");
    wait_until(|| sandbox.run("steer run").starts_with("Paused"));
    let paused_at = committed(&sandbox, "run");
    sandbox.run("steer run --set 'opening plies = 2'");
    wait_until(|| !sandbox.run("steer run").contains("waiting"));
    assert_eq!(committed(&sandbox, "run"), paused_at);
    sandbox.run("steer run --resume");
    wait_until(|| committed(&sandbox, "run") > paused_at);
    drop(breeder);
    sandbox.refuses("steer run --pause", 1, &["not breeding"]);

    let games = committed(&sandbox, "run") + 40;
    sandbox.run(&format!("evolve --games {games}"));
    let settings = sandbox.run("export run --settings");
    assert!(settings.contains(&format!("from step {}: opening plies = 2", paused_at / 8)));
    assert!(settings.contains(": learning rate = 0.05") && !settings.contains("lambda = 2"));
    sandbox.write("again.txt", settings);
    let games = committed(&sandbox, "run");
    sandbox.run(&format!("evolve again.txt --out again --games {games} --threads 2"));
    assert!(sandbox.history("again") == sandbox.history("run"));
}

#[test]
fn a_setting_steered_twice_for_one_step_is_exported_once() {
    let sandbox = Sandbox::new();
    sandbox.run("evolve --games 32");
    sandbox.run("steer run --set 'lambda = 0.1' --set 'opening plies = 2'");
    sandbox.run("steer run --set 'lambda = 0.9'");
    sandbox.run("evolve --games 128");
    sandbox.write("again.txt", sandbox.run("export run --settings"));
    sandbox.run("evolve again.txt --out again --games 128");
    assert!(sandbox.history("again") == sandbox.history("run"));
}
