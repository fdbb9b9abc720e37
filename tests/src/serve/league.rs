//! The league that a server hosts.

use serde_json::json;

use super::{Server, blank};
use crate::support::{Sandbox, wait_until};

fn games(server: &Server) -> u64 {
    server.json("/api/league")["games"].as_u64().unwrap()
}

#[test]
fn a_kill_loses_no_player_and_no_game_and_a_newcomer_goes_first() {
    let sandbox = Sandbox::new();
    sandbox.write("blank.txt", blank("othello"));
    let submit = |server: &Server, name| {
        sandbox.run(&format!("submit blank.txt --name {name} --to {}", server.link))
    };
    submit(&Server::start(&sandbox, "--league league --game othello --depth 2"), "lone");
    sandbox.refuses("serve --port 0 --league league --depth 4", 1, &["--depth was 2"]);

    let server = Server::start(&sandbox, "--league league");
    submit(&server, "second");
    wait_until(|| games(&server) >= 8);
    let recorded = games(&server);
    let last = server.json(&format!("/api/league/games/{recorded}"))["record"].clone();
    drop(server);

    let stored = sandbox.json("league --out league");
    assert!(stored["games"].as_u64().unwrap() >= recorded);
    let server = Server::start(&sandbox, "--league league");
    assert_eq!(server.json(&format!("/api/league/games/{recorded}"))["record"], last);
    submit(&server, "<i>new");
    // One pair may already have been in play when the new player was submitted.
    let first = server.json("/api/league/games/last")["count"].as_u64().unwrap() + 3;
    wait_until(|| games(&server) >= first + 8);
    let names =
        |number| server.json(&format!("/api/league/games/{number}"))["record"]["names"].clone();
    let has_newcomer = |number| names(number).as_array().unwrap().contains(&json!("<i>new"));
    let arrival = (1..=first).find(|&number| has_newcomer(number)).unwrap();
    assert!((arrival..arrival + 8).all(has_newcomer));

    for path in ["", "/standings", "/cross-table", "/games?player=2", "/games?player=2&opponent=0"]
    {
        let page = server.get(&format!("/league{path}"));
        assert!(page.contains("&lt;i&gt;new") && !page.contains("<i>"), "{path}");
    }
    assert!(!server.get("/league/games?player=0&opponent=1").contains("new</bdi>"));
}

#[test]
fn a_slow_genome_loses_on_its_own_clock() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "--league league --depth 20 --tc 0.003");
    let slow = "ID: 0\nSpecies: agent\nName: Thinking Gene\nMinimum Depth: 20\n\nEND".to_owned();
    for (name, genome) in [("slow", slow), ("a", blank("hybrid")), ("b", blank("hybrid"))] {
        server.post("/api/league/players", &json!({ "name": name, "genome": genome }));
    }
    wait_until(|| server.json("/api/league")["meetings"].as_array().unwrap().len() == 3);
    let tables = server.json("/api/league");
    // It plays so badly that it may be mated before its flag falls.
    let flags = (1..=tables["games"].as_u64().unwrap())
        .map(|number| server.json(&format!("/api/league/games/{number}"))["record"].clone())
        .filter(|game| game["ending"]["reason"] == "time forfeit")
        .filter(|game| {
            game["names"][1 - game["ending"]["winner"].as_u64().unwrap() as usize] == "slow"
        })
        .count();
    assert!(flags >= 2, "{tables}");
    assert_eq!(tables["faults"][0], json!({ "name": "slow", "time_losses": flags, "forfeits": 0 }));
}
