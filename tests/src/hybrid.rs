//! `hybrid` computes a score in three ways that must agree: for the search, for `eval` and for the
//! gradient.

use broodmate::AnySpecies;
use broodmate_core::game::chess::Chess;
use broodmate_core::game::{Game, Record};
use broodmate_core::search::{Evaluator, Limits, Memory, NoMonitor, Player, Request};
use broodmate_core::species::Species;
use broodmate_core::species::hybrid::Hybrid;
use broodmate_core::{Random, Seed};

use crate::support::{champion, position, random_game};

/// The score from the champion's linear genes, without its network.
fn explained(position: &Chess) -> f32 {
    thread_local!(static CHAMPION: broodmate::Individual = champion());
    CHAMPION.with(|champion| {
        champion
            .explain(&(*position).into())
            .unwrap()
            .iter()
            .filter(|own| own.gene != "Network Gene")
            .map(|gene| gene.contribution)
            .sum()
    })
}

#[test]
fn the_incremental_state_equals_a_fresh_one() {
    let phenotype = Hybrid::express(champion().genome().values());
    for before in
        (0..10).flat_map(random_game).chain([position("r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6")])
    {
        for mv in before.legal_moves() {
            let after = before.play(mv);
            let advanced = phenotype.advance(&phenotype.state(&before), &before, mv, &after);
            assert_eq!(advanced, phenotype.state(&after), "{before} {mv:?}");
        }
    }
}

#[test]
fn the_search_scores_a_position_as_the_genes_explain_it() {
    let (phenotype, mut compared) = (Hybrid::express(champion().genome().values()), 0);
    for before in (0..10).flat_map(random_game) {
        // A depth-1 search of one quiet move, with no capture in reply, gives the static
        // evaluation.
        let is_quiet = |after: &Chess| {
            after.legal_moves().iter().all(|&reply| after.capture_order(reply).is_none())
        };
        let is_still =
            |after: Chess| !after.in_check() && after.verdict().is_none() && is_quiet(&after);
        let Some(mv) = before.legal_moves().into_iter().find(|&mv| is_still(before.play(mv)))
        else {
            continue;
        };
        let (record, candidates) = (Record::new(before), [mv]);
        let mut request = Request::new(&record, Limits::depth(1));
        request.candidates = &candidates;
        let choice = phenotype.choose(&request, Memory::new(&mut [0; 4096]), &mut NoMonitor);
        let searched = i32::from(choice.score.unwrap().to_bits()) * before.side_to_move().sign();
        // The tolerance allows for rounding: each weight is rounded, and some count a dozen times.
        assert!((searched as f32 - explained(&before.play(mv))).abs() < 20.0, "{before} {mv:?}");
        compared += 1;
    }
    assert!(compared > 500);
}

#[test]
fn exchanging_the_colours_negates_the_score() {
    let swap_case = |text: &str| -> String {
        text.chars()
            .map(|c| if c.is_uppercase() { c.to_ascii_lowercase() } else { c.to_ascii_uppercase() })
            .collect()
    };
    for original in (0..6).flat_map(random_game) {
        let fen = original.to_string();
        let fields: Vec<&str> = fen.split(' ').collect();
        let board: Vec<String> = fields[0].split('/').rev().map(swap_case).collect();
        let flipped = position(&format!(
            "{} {} - -",
            board.join("/"),
            if fields[1] == "w" { "b" } else { "w" }
        ));
        assert!((explained(&original) + explained(&flipped)).abs() < 0.01, "{fen}");
    }
}

#[test]
fn features_and_links_give_the_explained_score() {
    let (champion, linear) = (champion(), Hybrid::LINEAR.unwrap());
    let (values, links) = (champion.genome().values(), champion.species().basis_terms());
    for position in random_game(1).step_by(7) {
        let mut counts = vec![0.0; values.len()];
        let blend = linear.features(&position, &mut |feature| {
            counts[feature.slot.index()] += f32::from(feature.count) * feature.side.sign() as f32;
        });
        let term = |link: &broodmate_core::species::BasisTerm| {
            let pair = &values[2 * link.from.index()..];
            counts[link.to.index()] * link.factor * (blend[0] * pair[0] + blend[1] * pair[1])
        };
        assert!(
            (links.iter().map(term).sum::<f32>() - explained(&position)).abs() < 0.1,
            "{position}"
        );
    }
}

#[test]
fn a_blank_genome_knows_nothing() {
    let blank = AnySpecies::of::<Hybrid>().blank();
    for position in random_game(2) {
        Hybrid::explain(blank.values(), &position, &mut |reading| {
            assert_eq!(reading.raw, [0.0; 2])
        });
    }
}

#[test]
fn absurd_genomes_play_legal_moves() {
    let mut random = Random::new(Seed(3));
    let extremes = [f32::MIN, -2500.0, 0.0, 2500.0, f32::INFINITY, f32::NAN];
    for (number, position) in random_game(3).step_by(5).enumerate() {
        let value =
            |_| if number < 6 { extremes[number] } else { *random.pick(&extremes).unwrap() };
        let values: Vec<f32> = (0..Hybrid::BLUEPRINT.size()).map(value).collect();
        let record = Record::new(position);
        let request = Request::new(&record, Limits::nodes(5000));
        let choice =
            Hybrid::express(&values).choose(&request, Memory::new(&mut [0; 4096]), &mut NoMonitor);
        assert!(position.is_legal(choice.best.unwrap()));
    }
}

#[test]
fn huge_weights_never_pass_for_a_mate() {
    let record = Record::new(Chess::start());
    for seed in 0..60 {
        let (mut genome, mut random) =
            (AnySpecies::of::<Hybrid>().blank(), Random::new(Seed(seed)));
        genome.values_mut().fill_with(|| random.laplace(3000.0));
        genome.settle();
        let request = Request::new(&record, Limits::nodes(5000));
        let choice = Hybrid::express(genome.values()).choose(
            &request,
            Memory::new(&mut [0; 4096]),
            &mut NoMonitor,
        );
        assert_eq!(choice.score.unwrap().mate_in(), None, "seed {seed}");
    }
}
