//! What a server refuses.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::json;

use super::{Server, blank, send};
use crate::support::Sandbox;

const PLAYERS: &str = "/api/league/players";

#[test]
fn another_web_page_cannot_drive_it() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "--league league --game virus");
    assert!(server.place.starts_with("127.0.0.1:"));
    let status_as = |host: &str| {
        let (mut stream, mut reply) = (TcpStream::connect(&server.place).unwrap(), String::new());
        write!(stream, "GET /league HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n")
            .unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply[9..12].to_owned()
    };
    let hosts = ["localhost:1", "[::1]:1", "other.example", "localhost.other.example", ""];
    assert_eq!(hosts.map(status_as), ["200", "200", "403", "403", "403"]);

    let with = |name, value: &str| {
        let request = minreq::post(server.url(PLAYERS)).with_header(name, value);
        let request = if name == "Origin" {
            request.with_header("Content-Type", "application/json")
        } else {
            request
        };
        send(request.with_body(json!({ "name": "a", "genome": blank("virus") }).to_string())).0
    };
    let origins = ["http://other.example", "null", "http://127.0.0.1:1"];
    assert_eq!(origins.map(|origin| with("Origin", origin)), [403; 3]);
    assert_eq!(with("Content-Type", "text/plain"), 403);
    assert_eq!(with("Origin", &server.url("")), 200);
}

#[test]
fn beyond_loopback_a_change_needs_the_token() {
    let sandbox = Sandbox::new();
    sandbox.run("evolve --games 0");
    let server = Server::start(&sandbox, "run --league league --listen 0.0.0.0");
    assert!(server.get("/run").contains("Stopped"));
    server.refuses("/api/run/set", &json!([["lambda", "0.1"]]), 401, "token");
    let submit = format!("submit champion --name a --to {}", server.place);
    sandbox.refuses(&submit, 1, &["token"]);
    sandbox.refuses(&format!("{submit} --token {}", "0".repeat(32)), 1, &["token"]);
    sandbox.run(&format!("submit champion --name a --to {}", server.link));
}

#[test]
fn a_submission_is_only_a_genome_and_within_limits() {
    let sandbox = Sandbox::new();
    let server = Server::start(
        &sandbox,
        "--league league --game virus --most-players 2 --rate 11 --depth 1",
    );
    sandbox.write("genome.txt", blank("virus"));
    let refuses = |name: &str, genome: &str, status, words| {
        server.refuses(PLAYERS, &json!({ "name": name, "genome": genome }), status, words);
    };
    for not_a_genome in ["genome.txt", "uai:touch made", "champion"] {
        refuses("a", not_a_genome, 400, "there is no genome");
        let query = json!({ "position": { "game": "virus", "moves": [] }, "player": not_a_genome });
        server.refuses("/api/viewer/think", &query, 400, "no player");
    }
    refuses("a", &blank("othello"), 400, "the league plays virus");
    refuses("a", &"#".repeat(3 << 20), 413, "2 MiB");
    for name in [" ", "a\u{1b}[2J", &"a".repeat(41)] {
        refuses(name, &blank("virus"), 400, "name");
    }
    let submit = |name| server.post(PLAYERS, &json!({ "name": name, "genome": blank("virus") }));
    submit("a");
    refuses("A", &blank("virus"), 400, "has a player called");
    submit("b");
    refuses("c", &blank("virus"), 400, "full");
    refuses("c", &blank("virus"), 429, "try again in");
    assert!(!sandbox.path("made").exists());
}
