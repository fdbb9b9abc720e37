//! Compressed files and pipes. The archives were made by gzip, bzip2, xz, pzstd and zip.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::support::{Sandbox, champion};

const FORMS: [&str; 5] = [".gz", ".bz2", ".xz", ".zst", ".zip"];

fn sample(ending: &str) -> Vec<u8> {
    fs::read(format!("{}/fuzz/seeds/games_file/games.pgn{ending}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// The output of a command that reads `bytes` from a real pipe, which cannot be read twice.
fn piped(sandbox: &Sandbox, arguments: &str, bytes: &[u8]) -> String {
    let mut command = sandbox.command(arguments);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(bytes).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{arguments}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn each_form_reads_as_the_plain_file_under_any_name_and_from_a_pipe() {
    let sandbox = Sandbox::new();
    sandbox.write("plain", sample(""));
    let expected = sandbox.run("rate plain --json");
    assert_eq!(piped(&sandbox, "rate - --json", &sample("")), expected);
    for form in FORMS {
        sandbox.write("packed", sample(form));
        assert_eq!(sandbox.run("rate packed --json"), expected, "{form}");
        assert_eq!(piped(&sandbox, "rate - --json", &sample(form)), expected, "{form}");
    }
}

#[test]
fn every_kind_of_file_may_be_compressed_or_piped() {
    let sandbox = Sandbox::new();
    let (genome, games) = (champion().text().to_string(), sample(""));
    let problems = b"6k1/5ppp/8/8/8/8/8/R5K1 w - - bm Ra8#;\n";
    let readers: [(&str, &[u8]); 5] = [
        ("eval FILE --moves e4 --json", genome.as_bytes()),
        ("analyse FILE greedy --depth 2", &games),
        ("suite FILE champion --depth 2", problems),
        ("match greedy random --depth 1 --games 2 --seed 1 --json --openings FILE", problems),
        ("match greedy random --depth 1 --games 2 --seed 1 --json --openings FILE", &games),
    ];
    for (command, content) in readers {
        sandbox.write("file", content);
        let expected = sandbox.run(&command.replace("FILE", "file"));
        sandbox.write("file", gzip(content));
        assert_eq!(sandbox.run(&command.replace("FILE", "file")), expected, "{command}");
        assert_eq!(piped(&sandbox, &command.replace("FILE", "-"), content), expected, "{command}");
    }
}

#[test]
fn an_archive_that_is_cut_off_is_refused_and_not_read_in_part() {
    let sandbox = Sandbox::new();
    for form in FORMS {
        let bytes = sample(form);
        sandbox.write("cut", &bytes[..bytes.len() - 5]);
        sandbox.refuses("rate cut", 1, &["cut", "cannot be unpacked", "fetch it again"]);
    }
}

#[test]
fn an_archive_that_unpacks_without_end_is_refused() {
    let sandbox = Sandbox::new();
    // Each of these 2 MB files would unpack to 2 GB.
    sandbox.write("lines", gzip(format!("%{}\n", " ".repeat(1 << 20))).repeat(2000));
    sandbox.refuses("rate lines", 1, &["lines", "300 times its size"]);
    sandbox.write("line", gzip("x".repeat(1 << 20)).repeat(2000));
    sandbox.refuses("rate line", 1, &["line:1", "4 MiB"]);
}

#[test]
fn games_are_not_appended_to_an_archive() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", sample(".gz"));
    sandbox.refuses("match greedy random --depth 1 --games 2 --pgn games.pgn", 1, &["compressed"]);
    assert_eq!(fs::read(sandbox.path("games.pgn")).unwrap(), sample(".gz"));
}
