//! The species and the simple players.

use broodmate::{AnySpecies, Individual};
use broodmate_core::cpu::CpuPath;
use broodmate_core::game::stones::{Ataxx, Virus};
use broodmate_core::game::{Game, Record};
use broodmate_core::search::{Choice, Limits, Memory, NoMonitor, Player, Request};
use broodmate_core::species::Species;
use broodmate_core::species::simple::Baseline;
use broodmate_core::species::stones::{AtaxxSpecies, OthelloSpecies, VirusSpecies};
use broodmate_core::{Random, Seed};

use super::random_game;

fn search<G: Game>(player: &dyn Player<G>, position: G, limits: Limits, cpu: CpuPath) -> Choice {
    let record = Record::new(position);
    let mut request = Request::new(&record, limits);
    request.cpu = cpu;
    player.choose(&request, Memory::new(&mut [0; 4096]), &mut NoMonitor)
}

/// A genome whose every weight is random.
fn scrambled<S: Species>() -> Individual {
    let (species, mut random) = (AnySpecies::of::<S>(), Random::new(Seed(1)));
    let mut genome = species.blank();
    for link in species.basis_terms() {
        let pair = &mut genome.values_mut()[2 * link.from.index()..][..2];
        pair.fill_with(|| random.below(4000) as f32 / 100.0 - 20.0);
    }
    Individual::new(Default::default(), species, genome)
}

/// Checks the search's integer evaluation against the floating-point one, using the best move at
/// depth 1.
fn plays_as_it_explains<S: Species>() {
    let individual = scrambled::<S>();
    let player = individual.player::<S::Game>().unwrap();
    let total = |position: &S::Game| -> f32 {
        individual.explain(&(*position).into()).unwrap().iter().map(|gene| gene.contribution).sum()
    };
    for position in random_game::<S::Game>(2).take(50) {
        let children = position.legal_moves().into_iter().map(|mv| position.play(mv));
        let sign = position.side_to_move().sign() as f32;
        let best = children.map(|child| sign * total(&child)).fold(f32::MIN, f32::max);
        let score = search(&*player, position, Limits::depth(1), CpuPath::best()).score.unwrap();
        assert!((f32::from(score.to_bits()) - best).abs() < 8.0, "{position}: {score:?}, {best}");

        let deeper = |cpu| search(&*player, position, Limits::nodes(500), cpu);
        assert!(CpuPath::available().all(|cpu| deeper(cpu) == deeper(CpuPath::PORTABLE)));
    }
}

#[test]
fn each_species_plays_as_it_explains_on_every_path() {
    plays_as_it_explains::<VirusSpecies>();
    plays_as_it_explains::<AtaxxSpecies>();
    plays_as_it_explains::<OthelloSpecies>();
}

fn minimax(position: &Virus, plies: usize) -> i32 {
    let replies = position.legal_moves().into_iter().filter(|_| plies > 0);
    let best = replies.map(|mv| -minimax(&position.play(mv), plies - 1)).max();
    best.unwrap_or(position.material_lead() * position.side_to_move().sign())
}

#[test]
fn the_baseline_is_three_plies_of_minimax_whatever_the_limit() {
    for position in random_game::<Virus>(3).step_by(2).take(6) {
        let choice = search(&Baseline, position, Limits::nodes(1), CpuPath::best());
        let best = minimax(&position, 3);
        assert_eq!(i32::from(choice.score.unwrap().to_bits()), best, "{position}");
        assert_eq!(-minimax(&position.play(choice.best.unwrap()), 2), best, "{position}");
    }
}

#[test]
fn patterns_see_a_blocked_square_as_a_stone_of_the_side_around_it() {
    let features = |fen: &str| fen.parse::<Ataxx>().unwrap().pattern_features();
    for turn in ["x", "o"] {
        assert_eq!(
            features(&format!("x-4o/xx3-o/7/7/7/7/o5x {turn}")),
            features(&format!("xx4o/xx3oo/7/7/7/7/o5x {turn}"))
        );
    }
}

#[test]
fn a_board_has_a_champion_that_was_bred_without_a_network() {
    let sandbox = crate::support::Sandbox::new();
    for game in ["virus", "ataxx", "othello"] {
        let said = |player: &str| {
            let arguments = format!("engine {game}-{player} --board microbit");
            assert_eq!(sandbox.notes(&arguments), "");
            let said = sandbox.run_with(&arguments, "go nodes 300\n");
            said.rsplit("score ").next().unwrap().split(" nps").next().unwrap().to_owned()
        };
        assert_eq!(said("champion"), said("board-champion"));
    }
    assert!(
        sandbox
            .notes("export othello-champion --book none --embed player.bin")
            .contains("left out")
    );
    assert!(std::fs::metadata(sandbox.path("player.bin")).unwrap().len() < 2000);
}
