use std::vec;
use std::vec::Vec;

use super::genes::Scorer;
use super::move_summary::MoveSummary;
use super::pawn_cache::{Entry, PawnCache};
use super::weights::RealEval;
use super::*;
use crate::game::Game;
use crate::genome::Genome;
use crate::primitives::cpu::Portable;
use crate::primitives::{Random, Seed};

fn scrambled(version: Version, mutations: usize, random: &mut Random) -> Vec<f32> {
    let mut genome = Genome::blank(version.blueprint(), vec![0.0; version.blueprint().size()]);
    genome.scramble(mutations, random);
    genome.values().into()
}

fn random_game(random: &mut Random) -> Vec<Chess> {
    let next = |position: &Chess| random.pick(&position.legal_moves()).map(|&mv| position.play(mv));
    core::iter::successors(Some(Chess::start()), next).take(200).collect()
}

#[test]
fn the_integer_score_is_close_to_the_score_in_reals() {
    let mut random = Random::new(Seed(1));
    for round in 0..80 {
        let version = [Version::October31, Version::October29][round % 2];
        let values = scrambled(version, [100, 2000][round / 2 % 2], &mut random);
        let values = Values::new(version, &values);
        let (phenotype, reals) = (Phenotype::express(values), RealEval::of(values));
        let mut entries: [Entry; 4] = Default::default();
        for position in random_game(&mut random) {
            let (summary, cache) =
                (MoveSummary::of_mover(Portable, &position), &mut PawnCache(&mut entries));
            let (total, _) = phenotype.evaluate(Portable, &position, &summary, 0, cache);
            let integer = (total * i64::from(position.side_to_move().sign())) as f64
                / phenotype::scale(values);
            let readings = Scorer::ALL.into_iter().zip(reals.readings(&position));
            let size: f64 = readings
                .map(|(scorer, (raw, _))| {
                    let [priority, exponent] =
                        ["Priority", "Exponent"].map(|key| values.get(scorer.gene(), key));
                    priority.abs()
                        * raw
                            .map(|raw| libm::pow(raw.abs(), exponent))
                            .into_iter()
                            .fold(1.0, f64::max)
                })
                .sum();
            let error = (integer - reals.total(&position)).abs();
            assert!(error < size / 2000.0, "{error} of {size} in round {round}: {position}");
        }
    }
}

#[test]
fn a_gene_is_heard_and_paid_for_as_often_as_its_priority_beats_the_cut_off() {
    let mut values = scrambled(Version::October31, 0, &mut Random::new(Seed(0)));
    for (gene, key, value) in [
        (genes::THRESHOLD, "Threshold", 40.0),
        (Scorer::Freedom.gene(), "Priority", -10.0),
        (Scorer::Islands.gene(), "Priority", 50.0),
    ] {
        values[Classic::BLUEPRINT.place(gene.name, key)] = value;
    }
    let phenotype = Classic::express(&values);
    let position: Chess = "4k3/8/8/8/8/8/8/R3K3 w - -".parse().unwrap();
    let summary = MoveSummary::of_mover(Portable, &position);
    let at = |cut_off| {
        phenotype.evaluate(
            Portable,
            &position,
            &summary,
            cut_off,
            &mut PawnCache(&mut [Entry::default()]),
        )
    };
    let quarter = phenotype::CUT_OFFS / 4;
    let ((heard, dear), (unheard, cheap)) = (at(quarter - 1), at(quarter));
    assert!(heard < 0 && unheard == 0 && cheap < dear);
    assert_eq!(phenotype.eval_costs().0.0, (dear.0 + 3 * cheap.0) / 4);
}

#[test]
fn each_edition_speculates_by_its_own_rule() {
    for (version, kind, expected) in [
        (Version::October31, "Addition", [1, 3, 5, 7]),
        (Version::October29, "Constant", [1, 2, 4, 4]),
    ] {
        let mut values = scrambled(version, 0, &mut Random::new(Seed(0)));
        let [can, will] =
            ["Can", "Will"].map(|verb| std::format!("{verb} Capture Speculation {kind}"));
        for (key, value) in [("Speculation Constant", 1.0), (&can, 2.0), (&will, 4.0)] {
            values[version.blueprint().place(genes::LOOK_AHEAD.name, key)] = value;
        }
        let gene = Phenotype::express(Values::new(version, &values)).look_ahead;
        let cases = [(false, false), (false, true), (true, false), (true, true)];
        assert_eq!(
            cases.map(|(will, can)| gene.speculation(will, can) >> look_ahead::FRACTION_BITS),
            expected
        );
    }
}
