use broodmate_core::genome::GenomeId;
use broodmate_core::search::{Clock, Limits, Timer};
use broodmate_core::{Random, Seed};
use broodmate_model::{BoardTools, BuiltIn, Control, Individual, Recipe, SpeciesCatalogue};
use broodmate_play::{Job, PlayerSpec};
use broodmate_store::find_genome;

use super::*;

/// Jobs that set every field and use every kind of player, and the genome that they need.
fn jobs() -> (Vec<Job>, Individual) {
    let id = GenomeId(0);
    let mut parent = find_genome("champion", &SpeciesCatalogue::default()).unwrap();
    parent.id = id;
    let variant = parent.varied(id, Recipe::Variant { base: id, seed: Seed(3), mirrored: true });
    let perturbed = parent.varied(id, Recipe::Perturbed { base: id, seed: Seed(4), steps: -0.5 });

    let mut control = Control::clocked("40/9+0.5".parse().unwrap(), Timer::Real);
    control.each_move = Limits::nodes(7);
    (control.each_move.depth, control.each_move.mate) = (Some(2), Some(3));
    let time = std::time::Duration::from_millis;
    control.each_move.move_time = Some(time(4));
    control.each_move.clock = Some(Clock::new(time(5), time(6)));
    let start = parent.species().game().parse("4k3/8/8/8/8/8/8/4K2R w K - 3 9").unwrap();
    let opening = vec![start.parse_move("O-O").unwrap()];
    let full = Job {
        players: [
            PlayerSpec::Genome(variant),
            PlayerSpec::Twin(perturbed, BoardTools::named("pico").unwrap().board),
        ],
        control,
        seed: Seed(8),
        opening_plies: 9,
        wants_scores: true,
        second_control: Some(Control::each_move(Limits::depth(2))),
        adjudication: broodmate_play::Adjudication::BREEDING,
        wants_notes: true,
        wants_lines: true,
        board: Some(BoardTools::named("microbit").unwrap().board),
        start: Some(start),
        opening,
        memory_words: Some(1 << 12),
    };
    let plain = [
        [PlayerSpec::Genome(parent.clone()), PlayerSpec::GREEDY],
        [BuiltIn::Random, BuiltIn::Baseline].map(PlayerSpec::BuiltIn),
        [BuiltIn::Turing, BuiltIn::MonteCarlo].map(PlayerSpec::BuiltIn),
    ];
    let plain = plain.map(|players| Job::between(players, Control::default(), Seed(1)));
    ([&[full], &plain[..]].concat(), parent)
}

fn pack(jobs: &[Job]) -> Vec<u8> {
    encode(&Batch::new(&Vec::from_iter((0..).zip(jobs)), &mut |asset| asset.hash()))
}

fn assets(parent: &Individual) -> [Asset; 2] {
    let network = Asset::Network(parent.species(), parent.weights().unwrap().clone());
    [Asset::Genome(parent.clone().with_network(None)), network]
}

#[test]
fn jobs_arrive_whole_and_variants_travel_as_recipes() {
    let (jobs, parent) = jobs();
    let (bytes, game) = (pack(&jobs), parent.species().game());
    assert!(bytes.len() < 350, "{}", bytes.len());
    let batch: Batch = decode(&bytes).unwrap();
    let (named, assets) =
        (batch.assets(game, &SpeciesCatalogue::default()).unwrap(), assets(&parent));
    assert!(named.iter().map(|asset| asset.1).eq(assets.iter().map(Asset::hash)));
    assert_eq!(format!("{:?}", batch.unpack(game, &assets).unwrap()), format!("{jobs:?}"));
}

#[test]
fn a_damaged_batch_is_refused_or_read_but_never_panics() {
    let ((jobs, parent), catalogue) = (jobs(), SpeciesCatalogue::default());
    let (bytes, game, mut random) = (pack(&jobs), parent.species().game(), Random::new(Seed(1)));
    let read = |bytes: &[u8]| {
        let batch: Batch = decode(bytes)?;
        batch.assets(game, &catalogue)?;
        batch.unpack(game, &assets(&parent))
    };
    assert!((0..bytes.len()).all(|length| read(&bytes[..length]).is_err()));
    assert!(read(&[&[FORMAT + 1], &bytes[1..]].concat()).is_err());
    let refused = (0..5000).filter(|_| {
        let mut damaged = bytes.clone();
        damaged[random.below(bytes.len())] = random.below(256) as u8;
        read(&damaged).is_err()
    });
    assert!(refused.count() > 2500);
}

#[test]
fn a_start_that_no_fen_describes_does_not_travel() {
    let mut job = jobs().0.remove(0);
    assert!(Batch::can_carry(&job));
    job.start = job.start.map(|start| start.after(&job.opening));
    assert!(!Batch::can_carry(&job));
}

#[test]
fn messages_are_halved_until_they_fit() {
    let parts = encode_to_fit(&[3, 4, 9, 2], 8, &mut |sizes| vec![0; sizes.iter().sum()]);
    let parts = Vec::from_iter(parts.iter().map(|(sizes, message)| (*sizes, message.is_some())));
    assert_eq!(parts, [(&[3, 4][..], true), (&[9], false), (&[2], true)]);
}
