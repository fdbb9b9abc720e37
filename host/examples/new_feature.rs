//! Gives the Virus species one more feature, breeds it, and shows what that turned out to be worth.
//!
//! `cargo run --release --example new_feature [GAMES]`

use broodmate::{Catalogue, Effort, Individual, Run, Settings};
use broodmate_core::measure;
use broodmate_core::stones::{StoneSpecies, VirusMeasures, VirusRules};

measure!(Loners = "Loner Gene", |view| {
    "Lone Stones", step 3.0 => view.own.groups().filter(|group| group.len() == 1).count(),
});

struct Sociable;

impl StoneSpecies for Sociable {
    type Rules = VirusRules;
    type Measures = (VirusMeasures, Loners);

    const NAME: &'static str = "sociable";
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (catalogue, folder) =
        (Catalogue::default().with_species::<Sociable>(), tempfile::tempdir()?);
    let (mut settings, mut effort) = (Settings::default(), Effort::default());
    settings.set("game", "virus");
    settings.set("species", "sociable");
    effort.games = Some(std::env::args().nth(1).map_or(Ok(2000), |games| games.parse())?);
    Run::open(folder.path(), settings, &catalogue)?.evolve(&effort, |_| {})?;

    let champion = Individual::load(&folder.path().to_string_lossy(), &catalogue)?;
    for line in champion.text().to_string().lines().filter(|line| line.starts_with("Lone")) {
        println!("{line}");
    }
    Ok(())
}
