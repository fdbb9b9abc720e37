//! `experiment`.

use crate::support::Sandbox;

pub const FILE: &str = "A test
budget = 128 games
seeds = 1-2
checkpoints = 2
match games = 6
match limits = nodes=50
game time = 0.0001
time per move = 0.000003

[=blank, <es>]
scheme = es

[trained]
from = microbit-champion
";

#[test]
fn variants_are_rated_on_one_scale_and_more_can_be_added() {
    let sandbox = Sandbox::new();
    sandbox.write("e.txt", FILE);
    let findings = sandbox.json("experiment e.txt");
    assert_eq!(findings["rows"].as_array().unwrap().len(), 8);
    let last = &findings["differences"][1];
    assert!(last["variant"] == "trained" && last["elo"].as_f64().unwrap() > 200.0, "{last}");
    let table = sandbox.read("e.out/results.csv");
    let rows = Vec::from_iter(table.lines());
    assert!(rows.len() == 9 && rows[2].starts_with("\"'=blank, <es>\",1,2,3,128,"), "{table}");
    let plot = sandbox.read("e.out/elo-by-games.svg");
    assert!(plot.contains("=blank, &lt;es&gt;") && plot.contains("<polygon"));

    assert_eq!(sandbox.json("experiment e.txt"), findings);
    sandbox.write("e.txt", format!("{FILE}[third]\n"));
    assert!(sandbox.run("experiment e.txt").contains("third"));
    sandbox.write("e.txt", FILE.replace("scheme = es", "scheme = ffa"));
    sandbox.refuses("experiment e.txt", 1, &["e.txt:11", "another name"]);
}

#[test]
fn a_mistake_in_any_variant_is_refused_before_any_is_bred() {
    let sandbox = Sandbox::new();
    sandbox.write("e.txt", format!("{FILE}lerning rate = 1\n"));
    sandbox.refuses("experiment e.txt", 1, &["e.txt:15", "`learning rate`"]);
    assert_eq!(sandbox.files(), ["e.txt"]);
}

#[test]
fn a_budget_of_processor_time_ends_a_run() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "e.txt",
        "budget = 300ms\nseeds = 1\ncheckpoints = 1\nmatch games = 2\nmatch limits = depth=1\n[a]",
    );
    let row = &sandbox.json("experiment e.txt")["rows"][0];
    assert!(row["cpu_seconds"].as_f64().unwrap() >= 0.3, "{row}");
}

#[test]
fn the_manuals_experiments_can_be_read() {
    for name in ["schemes", "genetic-chess", "agent", "phoenix"] {
        let path = format!("{}/../docs/examples/{name}.txt", env!("CARGO_MANIFEST_DIR"));
        assert!(broodmate::experiment::Experiment::read(path.as_ref()).unwrap().seeds.len() > 2);
    }
}
