use std::string::ToString;

use super::*;
use crate::primitives::{Random, Seed};

const SIZE: Gene = Gene::new(
    "Size Gene",
    &[
        Parameter::real("Length", 1.0, 0.5).within(0.0, 2.0).mutating(Mutation::Pick),
        Parameter::real("Length Of Tail", 0.0, 0.5).mutating(Mutation::Pick),
    ],
);
const COAT: Gene = Gene::new(
    "Coat Gene",
    &[
        Parameter::integer("Spots", 3, 1).over(&[Axis::Files, Axis::Names(&["Left", "Right"])]),
        Parameter::choice("Colour", &["Grey", "Red", "Black"]),
    ],
);
const CAT: &Blueprint = &Blueprint::new("cat", &[SIZE, COAT]);

type Cat = Genome<[f32; CAT.size()]>;

fn scrambled(seed: u64, mutations: usize) -> Cat {
    let mut cat = Genome::blank(CAT, [0.0; CAT.size()]);
    cat.scramble(mutations, &mut Random::new(Seed(seed)));
    cat
}

fn read(text: &str) -> Result<Cat, ParseError<'_>> {
    let mut reader = Reader::new(CAT, [0.0; CAT.size()]);
    for line in text.lines() {
        match Line::parse(line)? {
            Line::Gene(name) => reader.gene(name)?,
            Line::Value(key, value) => reader.value(key, value)?,
            _ => {}
        }
    }
    Ok(reader.finish())
}

#[test]
fn any_mutated_genome_reads_back_exactly() {
    for seed in 0..200 {
        let cat = scrambled(seed, 50);
        assert_eq!(read(&cat.text(GenomeId(seed)).to_string()), Ok(cat.clone()));
    }
}

#[test]
fn a_mutation_picks_one_value_and_keeps_integers_whole() {
    for seed in 0..100 {
        let cat = scrambled(seed, 1);
        assert!((cat.values()[0] == 1.0) != (cat.values()[1] == 0.0), "{cat:?}");
        assert!(cat.values()[2..18].iter().all(|spots| [2.0, 3.0, 4.0].contains(spots)));
    }
}

#[test]
fn crossover_takes_genes_whole_from_either_parent() {
    let (mother, father) = (scrambled(1, 20), scrambled(2, 20));
    let mut from_father = 0;
    for seed in 0..200 {
        let mut child = mother.clone();
        child.cross(&father, &mut Random::new(Seed(seed)));
        for (_, place) in CAT.layout() {
            let gene = |cat: &Cat| cat.values()[place.clone()].to_vec();
            assert!(gene(&child) == gene(&mother) || gene(&child) == gene(&father));
            from_father += usize::from(gene(&child) == gene(&father));
        }
    }
    assert!((160..240).contains(&from_father), "{from_father} of 400");
}

#[test]
fn absent_keys_keep_their_defaults_and_case_is_free() {
    let cat = read("name:  coat   GENE # a comment\n\tspots B right : 7\ncolour: red").unwrap();
    assert_eq!(cat.values()[..7], [1.0, 0.0, 3.0, 3.0, 3.0, 7.0, 3.0]);
    assert_eq!(cat.values()[18], 1.0);
}

#[test]
fn each_fault_is_named() {
    for (text, message) in [
        ("Length 3", "this line is neither `key: value` nor `END`"),
        ("ID: -1", "the ID `-1` is not a whole number"),
        ("Format: 2", "this is format 2, and this version reads up to 1"),
        ("Name: Wing Gene", "this species has no gene `Wing Gene`"),
        ("Length: 1", "`Length` comes before any `Name:` line"),
        ("Name: Size Gene\nWidth: 1", "the Size Gene has no key `Width`"),
        ("Name: Size Gene\nLength: 1\nLength: 1", "`Length` is given twice"),
        ("Name: Size Gene\nLength: 3", "`Length` is `3`, but must be a number from 0 to 2"),
        ("Name: Size Gene\nLength: NaN", "`Length` is `NaN`, but must be a number from 0 to 2"),
        ("Name: Size Gene\nLength Of Tail: inf", "`Length Of Tail` is `inf`, but must be a number"),
        ("Name: Coat Gene\nSpots a Left: 0.5", "`Spots` is `0.5`, but must be a whole number"),
    ] {
        assert_eq!(read(text).unwrap_err().to_string(), message);
    }
}
