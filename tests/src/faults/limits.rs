//! Input over a documented limit is refused quickly, even if it is endless.

#![cfg(target_os = "linux")]

use std::process::Command;

use crate::support::{PROGRAM, Sandbox};

/// Runs the program in 1 GB of address space and 20 s of processor time, on what `source` prints.
fn capped(source: &str, arguments: &str) -> (Option<i32>, String) {
    let sandbox = Sandbox::new();
    let script = format!(
        "ulimit -v 1000000; ulimit -t 20; {{ {source}; }} 2>/dev/null | \"$0\" {arguments} 2>&1"
    );
    let output = Command::new("sh")
        .args(["-c", &script, PROGRAM])
        .current_dir(sandbox.path(""))
        .output()
        .unwrap();
    (output.status.code(), String::from_utf8_lossy(&output.stdout).into())
}

#[test]
fn an_endless_line_is_refused_by_every_reader() {
    for command in ["eval", "evolve", "rate", "match random random --openings"] {
        let (status, message) = capped("yes | tr -d '\\n'", &format!("{command} /dev/stdin"));
        assert!(
            status == Some(1) && message.contains("/dev/stdin:1: this line is longer than 4 MiB"),
            "{command}: {message}"
        );
    }
}

#[test]
fn what_is_too_large_is_refused_with_its_limit() {
    for (source, arguments, status, part) in [
        (
            "seq 1000000000 | sed 's/.*/name & = 1/'",
            "evolve /dev/stdin",
            1,
            "may hold 1000 settings",
        ),
        ("echo ID: 1; yes a: $(seq 300)", "eval /dev/stdin", 1, "may hold 256 MiB"),
        ("echo ID: 1; yes a: $(seq 300) | head -n 20000", "eval -", 1, "longer than 16 MiB"),
        ("echo 1. e4; yes '('", "rate /dev/stdin", 1, ":1002: this game nests over 1000"),
        ("echo 1.; yes Nf3 Nf6 Ng1 Ng8", "rate /dev/stdin", 1, "over 100000 tags and moves"),
        (":", "evolve --scheme ffa --set population=1000000000", 1, "to 10000"),
        (
            ":",
            "evolve --scheme pool --set 'gene pool population=99999999999999999999'",
            1,
            "to 1000",
        ),
        (":", "match random random --hash 1000000", 2, "16384"),
        (":", "match random random --hash 16384", 1, "no room for 16384 MiB"),
    ] {
        let (code, message) = capped(source, arguments);
        assert!(code == Some(status) && message.contains(part), "{arguments}: {message}");
    }
}

#[test]
fn an_engine_drops_an_overlong_line_or_table_and_plays_on() {
    let overlong = "printf 'position startpos moves e2e4'; head -c 20000000 /dev/zero | tr '\\0' ' '; echo e7e5";
    let session = format!(
        "echo uci; echo setoption name Hash value 16384; {overlong}; echo go depth 1; echo position startpos; echo go depth 1 searchmoves d2d4; echo isready"
    );
    let (status, output) = capped(&session, "engine");
    assert!(
        status == Some(0)
            && output.contains("no room")
            && output.contains("bestmove 0000")
            && output.contains("bestmove d2d4"),
        "{output}"
    );
}

#[test]
fn a_huge_book_is_refused_unread() {
    let sandbox = Sandbox::new();
    std::fs::File::create(sandbox.path("book.bin")).unwrap().set_len(2 << 30).unwrap();
    sandbox.refuses("book --show book.bin", 1, &["book.bin", "larger than 1 GiB"]);
}
