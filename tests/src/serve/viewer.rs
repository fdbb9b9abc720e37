//! The API requests of the page that shows a game.

use serde_json::json;

use super::{Server, blank};
use crate::support::Sandbox;

#[test]
fn each_game_is_played_explained_saved_and_loaded() {
    let server = Server::start(&Sandbox::new(), "");
    for (game, species, choices) in [
        ("chess", "hybrid", 20),
        ("virus", "virus", 16),
        ("ataxx", "ataxx", 16),
        ("othello", "othello", 4),
    ] {
        let (mut score, player) = (
            json!({ "game": game, "moves": [], "names": ["\"a\"", "b"] }),
            format!("text:{}", blank(species)),
        );
        let look = server.post("/api/viewer/look", &json!({ "score": score, "player": player }));
        assert_eq!(look["moves"].as_array().unwrap().len(), choices, "{game}");
        assert!(look["readings"][0]["gene"].is_string());
        for _ in 0..6 {
            let mv = server.post("/api/viewer/think", &json!({ "score": score, "player": player }));
            score["moves"].as_array_mut().unwrap().push(mv);
        }
        score["ending"] = json!({ "winner": 1, "reason": "time forfeit" });
        let (shown, text) =
            (server.post("/api/viewer/show", &score), server.post("/api/viewer/save", &score));
        let loaded =
            server.post("/api/viewer/load", &json!({ "name": "f", "text": text, "number": 1 }));
        for part in ["game", "moves", "names", "frames", "ending"] {
            assert_eq!(loaded["shown"][part], shown[part], "{game}");
        }
    }
}

#[test]
fn genes_say_what_eval_prints_and_a_finished_game_takes_no_move() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "");
    let query = |moves: &str| json!({ "score": { "game": "chess", "moves": Vec::from_iter(moves.split(' ')) }, "player": "shipped:champion" });
    let printed = sandbox.json("eval champion --moves 'e4 d5 exd5'");
    for reading in
        server.post("/api/viewer/look", &query("e4 d5 exd5"))["readings"].as_array().unwrap()
    {
        assert_eq!(
            reading["say"],
            printed["genes"][reading["gene"].as_str().unwrap()]["contribution"]
        );
    }
    assert_eq!(server.post("/api/viewer/think", &query("f3 e5 g4")), "d8h4");
    server.refuses("/api/viewer/think", &query("f3 e5 g4 Qh4"), 400, "over");
    server.refuses("/api/viewer/look", &query("e5"), 400, "not legal");
    server.refuses(
        "/api/viewer/load",
        &json!({ "name": "f.pgn", "text": "1. e4 e4 *", "number": 1 }),
        400,
        "f.pgn:1",
    );
}
