//! Tests of the generational schemes, with made-up results.

use std::collections::BTreeSet;

use broodmate_core::game::chess::Chess;
use broodmate_core::game::{Move, Reason, Verdict};
use broodmate_core::genome::{Blueprint, Gene, Parameter};
use broodmate_core::search::Timer;
use broodmate_core::species::agent::Agent;
use broodmate_core::species::phoenix::Phoenix;
use broodmate_core::species::simple::RandomMover;
use broodmate_core::species::{Reading, Species};
use broodmate_model::Settings;
use broodmate_play::PlayerSpec;
use broodmate_store::RunStore;
use tempfile::TempDir;

use super::ffa::Scoring;
use super::*;
use crate::Scheme;
use crate::archetype::archetype;

/// One number, which is also its score of every position.
struct Dial;

impl Species for Dial {
    type Game = Chess;
    type Phenotype = RandomMover;

    const BLUEPRINT: &'static Blueprint = &Blueprint::new(
        "dial",
        &[Gene::new("Dial Gene", &[Parameter::real("X", 2.7, 1.0).within(0.0, 5.4)])],
    );

    fn express(_: &[f32]) -> RandomMover {
        RandomMover
    }

    fn explain(values: &[f32], _: &Chess, report: &mut dyn FnMut(Reading)) {
        report(Reading::new("Dial Gene", [values[0], 0.0], values[0]));
    }
}

struct Harness {
    scheme: Box<dyn Scheme>,
    store: RunStore,
    step: Step,
    _folder: TempDir,
}

impl Harness {
    fn of<S: Species>(scheme: &str, seed: u64, given: &[(&str, &str)]) -> Self {
        let (species, folder, mut settings) =
            (AnySpecies::of::<S>(), TempDir::new().unwrap(), Settings::default());
        given.iter().for_each(|(name, value)| settings.set(name, value));
        let (seed, timer, founders) = (Seed(seed), Timer::default(), Default::default());
        let setup = Setup {
            species,
            seed,
            timer,
            board: None,
            settings: &mut settings,
            founders,
            start: &mut crate::Start::default(),
        };
        let mut scheme =
            crate::SCHEMES.iter().find(|entry| entry.0 == scheme).unwrap().1(setup).unwrap();
        settings.finish().unwrap();
        let store = RunStore::create(folder.path(), species, &[]).unwrap();
        scheme.found(store.archive()).unwrap();
        Self { scheme, store, step: Step(0), _folder: folder }
    }

    /// Breeds a generation in which the player with the greater `strength` wins, and returns its games.
    fn play(&mut self, strength: impl Fn(&Individual) -> f32) -> Vec<[Individual; 2]> {
        let member = |player| match player {
            PlayerSpec::Genome(member) => member,
            _ => unreachable!(),
        };
        let games: Vec<_> =
            self.scheme.jobs(self.step).into_iter().map(|job| job.players.map(member)).collect();
        let outcome = |[first, second]: &[Individual; 2]| {
            let verdict = match strength(first) - strength(second) {
                0.0 => Verdict::draw(Reason::Stalemate),
                lead => Verdict::win(Side::BOTH[usize::from(lead < 0.0)], Reason::Checkmate),
            };
            Outcome::new(Vec::new(), Vec::new(), verdict, 0)
        };
        let outcomes: Vec<_> = games.iter().map(outcome).collect();
        self.scheme.breed(self.step, &outcomes, self.store.archive()).unwrap();
        self.step.0 += 1;
        games
    }

    fn ids(&self) -> Vec<Vec<u64>> {
        self.scheme.population().iter().map(|pool| ids(pool)).collect()
    }
}

fn first_value(member: &Individual) -> f32 {
    member.genome().values()[0]
}

fn search_space<S: Species>() -> SearchSpace {
    SearchSpace::read(AnySpecies::of::<S>(), &crate::Start::default(), &mut Settings::default())
        .unwrap()
}

fn differences(a: &Genome, b: &Genome) -> Vec<bool> {
    a.values().iter().zip(b.values()).map(|(a, b)| a != b).collect()
}

fn count(flags: &[bool]) -> usize {
    flags.iter().filter(|&&flag| flag).count()
}

#[test]
fn crowding_keeps_several_optima_where_the_plain_scheme_collapses_onto_one() {
    let height = |member: &Individual| first_value(member).powi(2).sin();
    // sin(x²) has five peaks in range, one for each turn of x².
    let peaks = |members: &[Individual]| {
        let on_top = members.iter().filter(|member| height(member) > 0.9);
        on_top
            .map(|member| (first_value(member).powi(2) / std::f32::consts::TAU) as u8)
            .collect::<BTreeSet<_>>()
            .len()
    };
    let common = [("population", "40"), ("mutation chance", "0.5"), ("mutation range", "0.01")];
    let sharper = [("crowding factor", "3"), ("crowding group size", "25")];
    for seed in 0..3 {
        let mut plain = Harness::of::<Dial>("elitist", seed, &common);
        let mut crowding = Harness::of::<Dial>("crowding", seed, &[&common[..], &sharper].concat());
        for _ in 0..25 {
            plain.play(height);
            crowding.play(height);
        }
        assert_eq!(peaks(&plain.scheme.population()[0]), 1, "seed {seed}");
        let collection = crowding.scheme.collection();
        assert!(
            peaks(&collection) >= 3 && peaks(&collection) + 1 >= collection.len(),
            "{collection:?}"
        );
    }
}

#[test]
fn ffa_removes_its_share_on_schedule_and_everyone_plays_equally() {
    let given =
        [("population", "20"), ("matchups", "30; 2 from 2"), ("share removed", "0.9; 0.25 from 2")];
    let mut harness = Harness::of::<Dial>("ffa", 1, &given);
    let games = harness.play(|member| -(member.id.0 as f32));
    for side in 0..2 {
        assert!((0..20).all(|id| games.iter().filter(|game| game[side].id.0 == id).count() == 30));
    }
    assert_eq!(harness.ids()[0], Vec::from_iter((0..2).chain(20..38)));
    assert_eq!(harness.scheme.champion().id.0, 0);
    assert_eq!(harness.play(first_value).len(), 40);
    assert_eq!(harness.ids()[0][15..], [38, 39, 40, 41, 42]);
}

#[test]
fn rps_scores_only_against_the_prey_and_a_locked_population_does_not_breed() {
    let given = [
        ("population", "4"),
        ("share removed", "0.5"),
        ("matchups", "40"),
        ("lock rock until", "2"),
    ];
    let mut harness = Harness::of::<Dial>("rps", 1, &given);
    // Of scissors, 7 beats most of paper and 6 draws; of paper, only 11 beats rock.
    let strength = |member: &Individual| {
        [5.0, 5.0, 5.0, 5.0, 1.0, 1.0, 2.0, 3.0, 2.0, 2.0, 2.0, 9.0][member.id.0 as usize % 12]
    };
    let games = harness.play(strength);
    assert!(games.iter().all(|[first, second]| first.id.0 / 4 != second.id.0 / 4));
    assert_eq!(harness.ids(), [[0, 1, 2, 3], [7, 6, 12, 13], [11, 8, 14, 15]]);
    harness.play(|_| 0.0);
    assert_eq!(harness.ids()[0], [0, 1, 2, 3]);
    harness.play(|_| 0.0);
    assert_eq!(harness.ids()[0], [0, 1, 20, 21]);
}

#[test]
fn by_length_a_quick_win_and_a_slow_loss_count_more() {
    let points = |scoring: Scoring, plies| {
        let win = Verdict::win(Side::First, Reason::Checkmate);
        let outcome = Outcome::new(vec![Move::from_bits(1); plies], Vec::new(), win, 0);
        Side::BOTH.map(|side| scoring.points(&outcome, side))
    };
    assert_eq!(
        [20, 100, 900].map(|plies| points(Scoring::ByLength, plies)),
        [[780, 20], [700, 100], [600, 200]]
    );
    assert_eq!(points(Scoring::Plain, 100), [800, 0]);
}

#[test]
fn each_crossover_and_mutation_changes_just_what_it_should() {
    let (space, mut random) = (search_space::<Phoenix>(), Random::new(Seed(1)));
    let [mother, father] = [(); 2].map(|()| space.random_genome(&mut random));
    assert!(mother.values().iter().all(|value| value.abs() <= 50.0));
    assert_eq!(
        count(&differences(&space.uniform_crossover([&mother, &father], &mut random), &mother)),
        320
    );
    for points in [0, 1, 2, 7] {
        let child = space.n_point_crossover([&mother, &father], points, &mut random);
        assert_eq!(differences(&child, &mother).chunk_by(|a, b| a == b).count(), points + 1);
        assert_eq!(
            count(&differences(&child, &mother)) + count(&differences(&child, &father)),
            640
        );
    }

    let mut mutants = [(); 3].map(|()| mother.clone());
    space.mutate_some(&mut mutants[0], 3, 0.1, &mut random);
    space.mutate_each(&mut mutants[1], 0.5, 0.1, &mut random);
    space.invert(&mut mutants[2], &mut random);
    let [some, each, inverted] = mutants;
    assert_eq!(count(&differences(&some, &mother)), 3);
    assert!((280..360).contains(&count(&differences(&each, &mother))));
    assert!(each.values().iter().zip(mother.values()).all(|(a, b)| (a - b).abs() <= 10.0));
    let moved = differences(&inverted, &mother);
    let segment = moved.iter().position(|&moved| moved).unwrap()
        ..=moved.iter().rposition(|&moved| moved).unwrap();
    let mut pairs = inverted.values()[segment.clone()].iter().rev().zip(&mother.values()[segment]);
    assert!(pairs.all(|(a, b)| (a - b).abs() < 1e-4));
}

#[test]
fn fixed_values_and_bounds_hold_through_breeding() {
    let given = [
        ("fixed", "Exchanges 0; minimum depth 3; Pawn Growth loves connected"),
        ("bounds", "Knight Value 2900 3100"),
        ("mutation chance", "1"),
        ("mutation range", "1"),
    ];
    let mut harness = Harness::of::<Agent>("ffa", 1, &given);
    (0..3).for_each(|_| drop(harness.play(first_value)));
    for member in &harness.scheme.population()[0] {
        let text = member.text().to_string();
        for line in ["Exchanges: 0\n", "Minimum Depth: 3\n", "loves connected", "Time Factor: 45\n"]
        {
            assert!(text.contains(line), "{text}");
        }
        assert!((2900.0..=3100.0).contains(&first_value(member)));
    }
}

#[test]
fn the_elite_pass_unchanged_and_only_the_other_leaders_breed() {
    let given =
        [("population", "8"), ("leaders", "4"), ("games each", "200"), ("mutation chance", "0")];
    let mut harness = Harness::of::<Dial>("elitist", 1, &given);
    let mut before = harness.scheme.population().remove(0);
    before.sort_by(|a, b| first_value(b).total_cmp(&first_value(a)));
    harness.play(first_value);
    let after = harness.scheme.population().remove(0);
    assert_eq!(ids(&after[..2]), ids(&before[..2]));
    assert!(
        after[2..]
            .iter()
            .all(|child| before[2..4].iter().any(|parent| parent.genome() == child.genome()))
    );
}

#[test]
fn roulette_breeds_in_proportion_to_points() {
    let given = [("population", "400"), ("selection", "roulette"), ("mutation chance", "0")];
    let mut harness = Harness::of::<Dial>("elitist", 1, &given);
    harness.play(first_value);
    // Points grow in step with X, which is uniform, so the parents' mean is two thirds of the range.
    let mean = harness.scheme.population()[0].iter().map(first_value).sum::<f32>() / 400.0;
    assert!((mean - 3.6).abs() < 0.25, "{mean}");
}

#[test]
fn eigenrank_plays_a_sparse_share_with_both_colours_and_favours_the_strong() {
    let mean_child = |power| {
        let given = [("population", "400"), ("roulette power", power), ("mutation chance", "0")];
        let mut harness = Harness::of::<Dial>("eigenrank", 1, &given);
        let games = harness.play(first_value);
        assert_eq!(games.len(), 1600);
        assert!(games.as_chunks().0.iter().all(|[[a, b], [c, d]]| a.id == d.id && b.id == c.id));
        let members = harness.scheme.population().remove(0);
        let mean =
            |part: &[Individual]| part.iter().map(first_value).sum::<f32>() / part.len() as f32;
        assert!(mean(&members[..40]) > 4.5 && members[..40].iter().all(|each| each.id.0 < 400));
        mean(&members[40..])
    };
    // X is uniform from 0 to 5.4.
    let [even, plain, sharp] = ["0", "1", "3"].map(mean_child);
    assert!((even - 2.7).abs() < 0.3 && plain > 3.5 && sharp > plain, "{even} {plain} {sharp}");
}

#[test]
fn each_stopping_rule_ends_an_elitist_run() {
    let youngest: fn(&Individual) -> f32 = |member| member.id.0 as f32;
    for (rule, strength, steps, reason) in [
        ("stop after generations", youngest, 3, "it has had 3 generations"),
        ("stop after same best", |_| 0.0, 4, "the best has been the same for 3 generations"),
        (
            "stop after still best",
            youngest,
            4,
            "the best has changed by under 1% for 3 generations",
        ),
    ] {
        let given = [
            (rule, "3"),
            ("population", "4"),
            ("elite", "1"),
            ("leaders", "3"),
            ("mutation chance", "0"),
        ];
        let mut harness = Harness::of::<Dial>("elitist", 1, &given);
        while harness.scheme.conclusion().is_none() && harness.step.0 < 50 {
            harness.play(strength);
        }
        assert!(harness.step.0 >= steps, "{rule}");
        assert_eq!(harness.scheme.conclusion().as_deref(), Some(reason));
    }
}

#[test]
fn an_archetype_has_each_median_and_each_mode() {
    let species = AnySpecies::of::<Agent>();
    let growth = Agent::BLUEPRINT.place("King Center Gene", "King Growth");
    let members = [(1.0, 5.0), (9.0, 0.0), (2.0, 5.0), (4.0, 1.0)].map(|(knight, choice)| {
        let mut genome = species.blank();
        (genome.values_mut()[0], genome.values_mut()[growth]) = (knight, choice);
        Individual::new(GenomeId(0), species, genome)
    });
    let typical = archetype(&members).unwrap();
    assert_eq!([0, 1, growth].map(|index| typical.genome().values()[index]), [3.0, 3200.0, 5.0]);
}
