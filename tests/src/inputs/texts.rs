//! Positions, clocks and genomes as other programs write them.

use broodmate::TimeControl;

use crate::support::Sandbox;

#[test]
fn a_finished_position_among_openings_costs_only_its_line() {
    let sandbox = Sandbox::new();
    let (mate, open) = ("R5k1/5ppp/8/8/8/8/8/6K1 b - -\n", "4k3/8/8/8/8/8/8/R3K3 b Q -\n");
    sandbox.write("book.epd", format!("{open}{mate}"));
    let command = "match greedy random --depth 1 --games 2 --openings book.epd --pgn out.pgn";
    assert!(sandbox.notes(command).contains("book.epd:2"));
    assert_eq!(sandbox.read("out.pgn").matches("R3K3").count(), 2);
}

#[test]
fn a_fen_may_end_in_a_semicolon_and_tells_its_game() {
    let sandbox = Sandbox::new();
    let leaves = |fen: &str| sandbox.run(&format!("perft --depth 1 --fen '{fen}'"));
    assert!(leaves("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1;").ends_with("\n7\n"));
    assert!(leaves("x5o/7/7/7/7/7/o5x x 0 1").ends_with("\n16\n"));
}

#[test]
fn clocks_are_read_as_cutechess_reads_them() {
    let clock = |text: &str| text.parse::<TimeControl>().unwrap();
    assert_eq!((clock("40/1:30+1"), clock("1:00")), (clock("40/90+1"), clock("60")));
    let sandbox = Sandbox::new();
    for limits in ["--tc 0+1 --work-clock --depth 1", "--tc inf --depth 1"] {
        let result = sandbox.json(&format!("match champion random --games 2 {limits}"));
        assert_eq!(result["wins"], 2, "{limits}");
    }
}

#[test]
fn a_comma_is_a_decimal_point_where_the_genome_shows_it() {
    let sandbox = Sandbox::new();
    let genome = |rook: &str| {
        let values = format!("Value Pawn Middlegame: 296,307\nValue Rook Middlegame: {rook}");
        sandbox
            .write("g.txt", format!("ID: 1\nSpecies: hybrid\nName: Material Gene\n{values}\nEND"));
    };
    genome("0,5");
    assert_eq!(
        sandbox.json("eval g.txt --moves 'e4 d5 exd5'")["total"].as_f64().unwrap().round(),
        296.0
    );
    genome("400");
    sandbox.refuses("eval g.txt", 1, &["g.txt:4", "comma"]);
}

#[test]
fn a_file_of_a_later_genetic_chess_is_named_as_such() {
    let sandbox = Sandbox::new();
    sandbox.write("g.txt", "ID: 1\nName: Total Force Gene\nPriority - Opening: 0.5\n\nEND\n");
    for command in ["eval g.txt", "evolve g.txt"] {
        sandbox.refuses(command, 1, &["g.txt:", "only the 2018 format"]);
    }
}
