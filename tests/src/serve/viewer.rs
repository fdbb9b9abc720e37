//! The API requests of the page that shows a game.

use serde_json::{Value, json};

use super::{Server, blank};
use crate::support::Sandbox;

fn load(server: &Server, text: &Value) -> Value {
    let file = json!({ "name": "f.pgn", "text": text, "game": "chess", "number": 1 });
    server.post("/api/viewer/load", &file)
}

fn chess(moves: &str) -> Value {
    let position = json!({ "game": "chess", "moves": Vec::from_iter(moves.split(' ')) });
    json!({ "position": position, "player": "shipped:champion" })
}

#[test]
fn each_game_is_played_explained_saved_and_loaded() {
    let server = Server::start(&Sandbox::new(), "");
    for (game, species, choices) in [
        ("chess", "hybrid", 20),
        ("virus", "virus", 16),
        ("ataxx", "ataxx", 16),
        ("othello", "othello", 4),
    ] {
        let start = json!({ "game": game, "moves": [] });
        let mut query =
            json!({ "position": start, "player": format!("text:{}", blank(species)), "level": 5 });
        let look = server.post("/api/viewer/look", &query);
        assert_eq!(look["moves"].as_array().unwrap().len(), choices, "{game}");
        assert!(server.post("/api/viewer/explain", &query)[0]["gene"].is_string());
        let (mut frames, mut moves) = (vec![look["frame"].clone()], Vec::new());
        for parent in 0..4 {
            let frame = frames.push_mut(server.post("/api/viewer/think", &query)["line"][0].take());
            query["position"]["moves"].as_array_mut().unwrap().push(frame["code"].clone());
            moves.push(json!([parent, frame["code"]]));
        }
        let saved = json!({
            "start": start, "moves": moves, "main": 4, "names": ["\"a\"", "b"], "tags": [],
            "ending": { "winner": 1, "reason": "time forfeit" },
        });
        let record = load(&server, &server.post("/api/viewer/save", &saved))["record"].take();
        let loaded = record["nodes"].as_array().unwrap().iter().map(|node| node["frame"].clone());
        assert_eq!(Vec::from_iter(loaded), frames, "{game}");
        assert_eq!([&record["names"], &record["ending"]], [&saved["names"], &saved["ending"]]);
    }
}

#[test]
fn genes_say_what_eval_prints_and_a_finished_game_takes_no_move() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "");
    let printed = sandbox.json("eval champion --moves 'e4 d5 exd5'");
    for reading in server.post("/api/viewer/explain", &chess("e4 d5 exd5")).as_array().unwrap() {
        let gene = reading["gene"].as_str().unwrap();
        assert_eq!(reading["contribution"], printed["genes"][gene]["contribution"]);
    }
    let advice = server.post("/api/viewer/think", &chess("f3 e5 g4"));
    assert_eq!((&advice["line"][0]["code"], &advice["mate"]), (&"d8h4".into(), &(-1).into()));
    server.refuses("/api/viewer/think", &chess("f3 e5 g4 Qh4"), 400, "over");
    server.refuses("/api/viewer/look", &chess("e5"), 400, "not legal");
    let file = json!({ "name": "f.pgn", "text": "1. e4 e4 *", "game": "chess", "number": 1 });
    server.refuses("/api/viewer/load", &file, 400, "f.pgn:1");
}

#[test]
fn a_move_that_repeats_the_position_a_third_time_ends_the_game() {
    let server = Server::start(&Sandbox::new(), "");
    let mut query = chess("e4 e5 Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1");
    query["text"] = "ng8".into();
    assert_eq!(server.post("/api/viewer/read", &query)["ending"]["reason"], "threefold repetition");
}

#[test]
fn a_pasted_position_tells_its_game() {
    let server = Server::start(&Sandbox::new(), "");
    for (text, game) in
        [(" 4k3/8/8/8/8/8/8/R3K3 b Q -\n", "chess"), ("x5o/7/7/7/7/7/o5x x", "ataxx")]
    {
        assert_eq!(load(&server, &text.into())["record"]["game"], game);
    }
}
