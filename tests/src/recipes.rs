//! The recipes from which a run rebuilds its genomes.

use broodmate::scheme::Recipe;
use broodmate::{Catalogue, Genome};
use broodmate_core::Seed;
use broodmate_core::genome::GenomeId;

/// Stored runs hold recipes, so a change to these numbers needs a migration of the store.
#[test]
fn recipes_make_the_genomes_they_always_have() {
    let (species, id, seed) =
        (Catalogue::default().species("hybrid").unwrap(), GenomeId(0), Seed(2));
    let first_blueprint = &*Box::leak(species.blueprint().first_genes(17).unwrap().into());
    let make = |recipe: Recipe, parents: &[&Genome]| {
        recipe.make_with_blueprint(first_blueprint, species, parents)
    };
    let founder = make(Recipe::Scrambled(Seed(1)), &[]);
    let child = make(Recipe::Child { mother: id, father: None, seed }, &[&founder]);
    let variant = make(Recipe::Variant { base: id, seed, mirrored: true }, &[&child]);
    let fingerprint = |genome: Genome| {
        genome.values().iter().fold(Seed(0), |hash, value| hash.branch(value.to_bits().into())).0
    };
    assert_eq!(
        [founder, child, variant].map(fingerprint),
        [3034635230575183456, 11642693760429690395, 5361148890300437474]
    );
}
