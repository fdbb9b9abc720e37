//! The `phoenix` species.

use broodmate::{AnySpecies, Individual};
use broodmate_core::game::Game;
use broodmate_core::game::chess::Chess;
use broodmate_core::genome::{Gene, GenomeId};
use broodmate_core::search::Evaluator;
use broodmate_core::species::Species;
use broodmate_core::species::phoenix::Phoenix;
use broodmate_core::{Random, Seed};

use crate::support::{Sandbox, random_game, reference};

/// Tables as the thesis prints them. Each is all zeros, with its own number in the top left corner.
fn printed() -> String {
    let table = |(number, gene): (usize, &Gene)| {
        format!("{}\n{} 0 0 0 0 0 0 0\n{}\n", gene.name, number + 1, " 0 0 0 0 0 0 0 0\n".repeat(7))
    };
    Phoenix::BLUEPRINT.genes.iter().enumerate().map(table).collect()
}

#[test]
fn the_running_state_stays_that_of_the_position_and_orders_by_destination() {
    let species = AnySpecies::of::<Phoenix>();
    for seed in 0..10 {
        let mut genome = species.blank();
        genome.scramble(100, &mut Random::new(Seed(seed)));
        let phenotype = Phoenix::express(genome.values());
        for position in random_game(seed) {
            let state = phenotype.state(&position);
            for mv in position.legal_moves() {
                let next = position.play(mv);
                assert_eq!(phenotype.advance(&state, &position, mv, &next), phenotype.state(&next));
            }
        }
        let (start, genome) = (Chess::start(), Individual::new(GenomeId(0), species, genome));
        let mv = start.parse_move("Nf3").unwrap();
        let value =
            genome.genome().values()[Phoenix::BLUEPRINT.place("Knight Middle Game", "Square") + 21];
        assert_eq!(
            phenotype.promise(&start, &phenotype.state(&start), mv),
            16 * value.round() as i16
        );
    }
}

#[test]
fn empty_tables_play_exactly_as_greedy_does() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.txt", "ID: 0\nSpecies: phoenix\nEND");
    let signature = |player| {
        sandbox
            .run(&format!("bench {player} --depth 6"))
            .lines()
            .last()
            .unwrap()
            .split(' ')
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(signature("empty.txt"), signature("greedy"));
}

#[test]
fn printed_tables_load_as_diagrams_and_blend_by_phase() {
    let sandbox = Sandbox::new();
    sandbox.write("c.txt", format!("# A comment\n\n{}", printed()));
    // A queen and a knight give a middlegame phase of 5/24. For Black, the top left corner is a1.
    let scores = sandbox.json("eval c.txt --fen 'N5K1/8/8/8/8/8/7k/q7 b - -'");
    let expected = 300.0 + (5.0 * 5.0 + 19.0 * 9.0) / 24.0 - 900.0 - 2.0;
    assert!((scores["total"].as_f64().unwrap() - expected).abs() < 1e-3, "{scores}");

    for (from, to, parts) in [
        ("\n3 0 0", "\n3 0", &["c.txt:22", "eight numbers"][..]),
        ("\n3 0 0", "\nnan 0 0", &["c.txt:22", "from -250 to 250"]),
        ("Rook Middle", "Rok Middle", &["c.txt:21", "`Rook Middle Game`"]),
        ("Rook Middle", "King Middle", &["c.txt:21", "still to come"]),
    ] {
        sandbox.write("c.txt", printed().replace(from, to));
        sandbox.refuses("eval c.txt", 1, parts);
    }
    sandbox.write("c.txt", printed().split("Pawn End").next().unwrap());
    sandbox.refuses("eval c.txt", 1, &["`Pawn End Game` is missing"]);
}

#[test]
#[ignore = "needs the reference data in BROODMATE_DATA"]
fn the_printed_chromosome_plays() {
    let sandbox = Sandbox::new();
    sandbox.write("c.txt", reference("papers/phoenix-chromosome.txt"));
    // The corners of the queen's table are printed as -16.24 and 20.18.
    let scores = sandbox.json("eval c.txt --fen 'Q7/8/8/1k6/8/8/8/1K5Q b - -'");
    assert!((scores["genes"]["Queen Middle Game"]["white"].as_f64().unwrap() - 3.94).abs() < 1e-3);
    assert_eq!(sandbox.json("match c.txt random --nodes 500 --games 10")["losses"], 0);
}

#[test]
fn fixed_and_bounds_name_one_entry_or_one_table_or_all() {
    let sandbox = Sandbox::new();
    let evolve = "evolve --species phoenix --scheme elitist --set 'population = 6' --games 48";
    let fixed = "fixed = Pawn End Game Square 7; Knight Middle Game Square e4 33; Square A1 -5";
    let bounds = "bounds = Square 0 1; Rook Middle Game: Square h8 100 101";
    sandbox.run(&format!("{evolve} --set '{fixed}' --set '{bounds}'"));
    let champion =
        Individual::load(sandbox.path("run").to_str().unwrap(), &broodmate::Catalogue::default());
    let champion = champion.unwrap();
    let value = |gene, square: usize| {
        champion.genome().values()[Phoenix::BLUEPRINT.place(gene, "Square") + square]
    };
    assert_eq!([value("Knight Middle Game", 28), value("Pawn End Game", 28)], [33.0, 7.0]);
    assert_eq!([value("Knight Middle Game", 0), value("Pawn End Game", 0)], [-5.0, -5.0]);
    assert!(value("Rook Middle Game", 63) >= 100.0 && value("Queen Middle Game", 63) <= 1.0);

    let hybrid = "evolve --out hybrid --scheme elitist --games 0 --set";
    sandbox.refuses(&format!("{hybrid} 'fixed = Square z9 1'"), 1, &["`Square h8 Endgame`"]);
    sandbox.run(&format!("{hybrid} 'fixed = Knight Table Square e5 Endgame 12; Rook Moves 3 4'"));
    let text = sandbox.read("hybrid/champion.txt");
    assert_eq!(text.matches("Square e5 Endgame: 12\n").count(), 1);
    assert!(text.contains("Rook Moves 3 Middlegame: 4\nRook Moves 3 Endgame: 4\n"));
}
