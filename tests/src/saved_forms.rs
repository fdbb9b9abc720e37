//! Text files as people and their editors save them. Each form must read as the clean file does.

use crate::support::Sandbox;

const GENOME: &str = "# Bramstång\nID: 7\nSpecies: hybrid\n\nName: Material Gene\nValue Pawn Middlegame: -82.5\nValue Rook Middlegame: 400\n\nEND\n\nStill Alive: 0 : 7\n";
const CONFIG: &str =
    "# Bramstång\nscheme = pool\n\ndraw kill probability = 0.25\ngame time increment = -0.5\n";
const EPD: &str = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - id \"Réti\";\n4k3/8/8/8/8/8/8/R3K3 b Q - 3 9\n";
const PGN: &str = "[White \"Réti\"]\n[Black \"Sämisch\"]\n[Result \"1-0\"]\n\n1. e4 e5 1-0\n\n[White \"Sämisch\"]\n[Black \"Réti\"]\n[Result \"1/2-1/2\"]\n\n1. d4 d5 1/2-1/2\n";

/// The ways in which an editor may save any text.
fn encodings_and_layouts(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let wide =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let marked = format!("\u{feff}{text}");
    vec![
        ("a byte-order mark", marked.clone().into()),
        ("UTF-16", wide(&marked, u16::to_le_bytes)),
        ("big-endian UTF-16", wide(&marked, u16::to_be_bytes)),
        ("unmarked UTF-16", wide(text, u16::to_le_bytes)),
        ("Windows-1252", text.chars().map(|letter| letter as u8).collect()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("no last line ending", text.trim_end().into()),
        ("tabs", text.replace(' ', "\t").into()),
        ("stray spaces", text.replace(' ', "  ").replace('\n', " \t\n  ").into()),
        ("extra blank lines", format!("\n\n{}\n\n", text.replace('\n', "\n\n")).into()),
        ("no blank lines", text.replace("\n\n", "\n").into()),
        ("a title", format!("My files: saved on Friday\n\n{text}").into()),
        ("an underlined title", format!("Best so far\n===========\n{text}").into()),
    ]
}

/// Other spellings of the keys and numbers in `text`.
fn spellings(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let forms = [
        ("upper case", text.to_uppercase()),
        ("lower case", text.to_lowercase()),
        ("decimal commas", text.replace('.', ",")),
        ("minus signs", text.replace('-', "−")),
        ("no-break spaces", text.replace(' ', "\u{a0}")),
    ];
    forms
        .map(|(name, text)| (name, text.into()))
        .into_iter()
        .chain(encodings_and_layouts(text))
        .collect()
}

fn all_read_alike(
    clean: &str,
    forms: Vec<(&str, Vec<u8>)>,
    read: impl Fn(&Sandbox, &str) -> String,
) {
    let result = |bytes: &[u8]| {
        let sandbox = Sandbox::new();
        sandbox.write("mes données (1).txt", bytes);
        read(&sandbox, "'mes données (1).txt'")
    };
    let expected = result(clean.as_bytes());
    for (form, bytes) in forms {
        println!("with {form}");
        assert_eq!(result(&bytes), expected, "with {form}");
    }
}

#[test]
fn a_genome_or_pool() {
    all_read_alike(GENOME, spellings(GENOME), |sandbox, file| {
        let scores = sandbox.json(&format!("eval {file} --moves 'e4 d5 exd5'"));
        assert_eq!(scores["total"], -82.5);
        scores.to_string()
    });
}

#[test]
fn a_config() {
    all_read_alike(CONFIG, spellings(CONFIG), |sandbox, file| {
        sandbox.run(&format!("evolve {file} --species agent --games 0"));
        sandbox.run("export run --settings")
    });
}

#[test]
fn games() {
    all_read_alike(PGN, encodings_and_layouts(PGN), |sandbox, file| {
        sandbox.run(&format!("rate {file} --json"))
    });
}

#[test]
fn openings() {
    for text in [EPD, PGN] {
        all_read_alike(text, encodings_and_layouts(text), |sandbox, file| {
            sandbox.run(&format!(
                "match random greedy --nodes 5 --games 4 --openings {file} --pgn out.pgn"
            ));
            crate::pgn::timeless(&sandbox.read("out.pgn"))
        });
    }
}

#[test]
fn a_title_never_hides_a_setting() {
    let sandbox = Sandbox::new();
    sandbox.write("c.txt", "Sead 4\nscheme = es");
    assert!(
        sandbox.notes("evolve c.txt --games 0").contains("warning: c.txt:1: this line has no `=`")
    );
    for text in ["seed 4\nscheme = es", "Seed: 4\nscheme = es", "No settings at all"] {
        sandbox.write("c.txt", text);
        sandbox.refuses("evolve c.txt --out other", 1, &["c.txt:1", "is not a setting"]);
    }
}
