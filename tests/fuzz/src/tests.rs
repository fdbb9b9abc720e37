//! Runs the fuzz targets on their seed inputs, and on repeatable random mutations of them.

use std::fs;
use std::path::Path;

use broodmate_core::{Random, Seed};
use broodmate_formats::genomes;
use broodmate_model::{Individual, Recipe};

type Target = fn(&[u8]);

fn damaged(bytes: &[u8], random: &mut Random) -> Vec<u8> {
    const AWKWARD: [&str; 8] = ["-1", "99999999999999999999", "nan", "é", "\n", " ", "\"", "0"];
    let mut bytes = bytes.to_vec();
    for _ in 0..=random.below(3) {
        let start = random.below(bytes.len());
        let end = bytes.len().min(start + random.below(4));
        let new = match random.coin() {
            true => AWKWARD[random.below(AWKWARD.len())].into(),
            false => vec![*random.pick(&bytes).unwrap_or(&0)],
        };
        bytes.splice(start..end, new);
    }
    bytes
}

#[test]
fn no_target_fails_on_its_damaged_seeds() {
    let targets: [(&str, Target); 10] = [
        ("position", super::position),
        ("games_file", super::games_file),
        ("genome", super::genome),
        ("settings", super::settings),
        ("binary", super::binary),
        ("uci", super::uci),
        ("cecp", super::cecp),
        ("gtp", super::gtp),
        ("workbench", super::workbench),
        ("peers", super::peers),
    ];
    let seeds = Path::new(env!("CARGO_MANIFEST_DIR")).join("seeds");
    for (name, target) in targets {
        for file in fs::read_dir(seeds.join(name)).unwrap() {
            let (bytes, mut random) =
                (fs::read(file.unwrap().path()).unwrap(), Random::new(Seed(1)));
            target(&bytes);
            (0..100).for_each(|_| target(&damaged(&bytes, &mut random)));
        }
    }
}

#[test]
fn any_genome_of_any_species_reads_back_exactly_and_plays() {
    for &species in super::CATALOGUE.all_species() {
        for seed in (0..12).map(Seed) {
            let (mut genome, mut random) =
                (Recipe::Scrambled(seed).make(species, &[]), Random::new(seed));
            let wildness = seed.0 as f32 / 11.0;
            for value in genome.values_mut() {
                if random.chance(wildness) {
                    *value =
                        *random.pick(&[f32::MIN, -1e6, -1e-30, 0.0, 1e-45, 1e6, f32::MAX]).unwrap();
                }
            }
            genome.settle();
            let individual = Individual::new(Default::default(), species, genome);
            let text = individual.text().to_string();
            let again = genomes::from_text("", &text, &super::CATALOGUE).unwrap();
            assert_eq!(again.genome(), individual.genome());
            super::genome(text.as_bytes());
        }
    }
}
