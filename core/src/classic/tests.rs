use std::vec;
use std::vec::Vec;

use super::genes::Scorer;
use super::pawn_cache::{Entry, PawnCache};
use super::view::View;
use super::weights::Reals;
use super::*;
use crate::cpu::Portable;
use crate::game::Game;
use crate::genome::Genome;
use crate::{Random, Seed};

fn scrambled(edition: Edition, mutations: usize, random: &mut Random) -> Vec<f32> {
    let mut genome = Genome::blank(edition.blueprint(), vec![0.0; edition.blueprint().size()]);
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
        let edition = [Edition::October31, Edition::October29][round % 2];
        let values = scrambled(edition, [100, 2000][round / 2 % 2], &mut random);
        let values = Values::new(edition, &values);
        let (phenotype, reals) = (Phenotype::express(values), Reals::of(values));
        let mut entries: [Entry; 4] = Default::default();
        for position in random_game(&mut random) {
            let (view, cache) = (View::of_mover(Portable, &position), &mut PawnCache(&mut entries));
            let (total, _) = phenotype.evaluate(Portable, &position, &view, 0, cache);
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
    let mut values = scrambled(Edition::October31, 0, &mut Random::new(Seed(0)));
    for (gene, key, value) in [
        (genes::THRESHOLD, "Threshold", 40.0),
        (Scorer::Freedom.gene(), "Priority", -10.0),
        (Scorer::Islands.gene(), "Priority", 50.0),
    ] {
        values[Classic::BLUEPRINT.place(gene.name, key)] = value;
    }
    let phenotype = Classic::express(&values);
    let position: Chess = "4k3/8/8/8/8/8/8/R3K3 w - -".parse().unwrap();
    let view = View::of_mover(Portable, &position);
    let at = |cut_off| {
        phenotype.evaluate(
            Portable,
            &position,
            &view,
            cut_off,
            &mut PawnCache(&mut [Entry::default()]),
        )
    };
    let quarter = phenotype::CUT_OFFS / 4;
    let ((heard, dear), (unheard, cheap)) = (at(quarter - 1), at(quarter));
    assert!(heard < 0 && unheard == 0 && cheap < dear);
    assert_eq!(phenotype.prices().0.0, (dear.0 + 3 * cheap.0) / 4);
}

#[test]
fn each_edition_speculates_by_its_own_rule() {
    for (edition, kind, expected) in [
        (Edition::October31, "Addition", [1, 3, 5, 7]),
        (Edition::October29, "Constant", [1, 2, 4, 4]),
    ] {
        let mut values = scrambled(edition, 0, &mut Random::new(Seed(0)));
        let [can, will] =
            ["Can", "Will"].map(|verb| std::format!("{verb} Capture Speculation {kind}"));
        for (key, value) in [("Speculation Constant", 1.0), (&can, 2.0), (&will, 4.0)] {
            values[edition.blueprint().place(genes::LOOK_AHEAD.name, key)] = value;
        }
        let gene = Phenotype::express(Values::new(edition, &values)).look_ahead;
        let cases = [(false, false), (false, true), (true, false), (true, true)];
        assert_eq!(
            cases.map(|(will, can)| gene.speculation(will, can) >> look_ahead::POINT),
            expected
        );
    }
}
