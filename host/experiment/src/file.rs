//! The file that describes an experiment: settings, with a `[name]` above those of each variant.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use broodmate_base::{Error, Lines, Result, single_spaced};
use broodmate_model::{LimitChoice, Settings};

const MAX_VARIANTS: usize = 100;
const MAX_SEEDS: usize = 1000;

/// What each run may spend.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Budget {
    /// A number of games.
    Games(u64),
    /// Processor time.
    CpuTime(Duration),
}

/// One of the things that are compared.
#[derive(Clone, Debug)]
pub struct Variant {
    /// Its name in the results.
    pub name: String,
    /// The settings of its runs, but for the seed.
    pub settings: Settings,
    /// Its own budget, if it has one.
    pub budget: Option<Budget>,
}

/// What to breed, and how to rate it.
#[derive(Clone, Debug)]
pub struct Experiment {
    /// The variants. Differences are given from the earlier ones.
    pub variants: Vec<Variant>,
    /// Each variant has a run for each.
    pub seeds: Vec<u64>,
    /// What each run may spend.
    pub budget: Budget,
    /// How many champions of each run are rated, at equal shares of its budget.
    pub checkpoints: u32,
    /// The games between each two players that meet.
    pub match_games: u64,
    /// The limits of those games, on the work clock.
    pub match_limits: LimitChoice,
    /// The player whose rating is 0.
    pub anchor: String,
}

impl Experiment {
    /// Reads the file at `path`.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(Lines::open(path)?)
    }

    /// Reads the text of such a file.
    pub fn from_text(text: &str) -> Result<Self> {
        Self::parse(Lines::from_text("experiment", text))
    }

    fn parse(mut lines: Lines) -> Result<Self> {
        let (mut shared, mut sections) =
            (Settings::parse_section(&mut lines)?, Vec::<Variant>::new());
        while let Some(heading) = Settings::heading(lines.content()) {
            let (name, location) = (single_spaced(heading), lines.location(lines.number()));
            let (folder, is_full) = (folder_name(&name), sections.len() == MAX_VARIANTS);
            let clash = sections.iter().find(|other| folder_name(&other.name) == folder);
            let fault = match clash {
                _ if folder.is_empty() || name.len() > 100 || name.contains(char::is_control) => {
                    Some("a variant's name must have a letter or a digit, and at most 100".into())
                }
                Some(other) => Some(format!("this name is too like `{}`", other.name)),
                None => is_full.then(|| format!("an experiment may have {MAX_VARIANTS} variants")),
            };
            if let Some(cause) = fault {
                return Err(Error::new(cause)
                    .at(location)
                    .help("rename this variant, or remove it"));
            }
            let mut settings = Settings::parse_section(&mut lines)?;
            sections.push(Variant { name, budget: take_budget(&mut settings)?, settings });
        }
        let missing = |cause, help| Error::new(cause).at(lines.name()).help(help);
        if sections.is_empty() {
            return Err(missing(
                "there is no variant here",
                "add a line like `[es]`, and its settings below it",
            ));
        }
        let budget = take_budget(&mut shared)?
            .or(sections.iter().try_fold(None, |_, own| own.budget.map(Some)).flatten());
        let budget = budget.ok_or_else(|| {
            missing(
                "there is no budget",
                "add `budget = 20000 games` or `budget = 2 min` at the top",
            )
        })?;
        let mut count = |name, default, most| {
            let read = |text: &str| text.parse().ok().filter(|count| (1..=most).contains(count));
            Ok::<u32, Error>(
                shared
                    .take_with(name, &format!("give a number from 1 to {most}"), read)?
                    .unwrap_or(default),
            )
        };
        let (checkpoints, match_games) =
            (count("checkpoints", 4, 100)?, count("match games", 40, 1_000_000)?.into());
        let seeds = shared.take_with(
            "seeds",
            "give up to 1000 different seeds, like `1-5` or `1, 2, 7`",
            seeds,
        )?;
        let limits =
            |text: &str| text.parse().ok().filter(|limits: &LimitChoice| !limits.is_empty());
        let match_limits = shared.take_with(
            "match limits",
            "write them like `nodes=500` or `tc=1+0.01`",
            limits,
        )?;
        let anchor = shared.take_with("anchor", "name a player", |text| Some(text.to_owned()))?;
        for variant in &mut sections {
            let own = std::mem::replace(&mut variant.settings, shared.clone());
            variant.settings.overlay(own);
            variant.settings.take_with(
                "seed",
                "list the seeds at the top, like `seeds = 1-5`",
                |_| None::<()>,
            )?;
        }
        Ok(Self {
            variants: sections,
            seeds: seeds.unwrap_or(vec![1, 2, 3]),
            budget,
            checkpoints,
            match_games,
            match_limits: match_limits.map_or_else(|| "tc=0.005+0.0001".parse(), Ok)?,
            anchor: anchor.unwrap_or("greedy".into()),
        })
    }

    /// The budget of a variant's runs.
    pub fn budget_of(&self, variant: &Variant) -> Budget {
        variant.budget.unwrap_or(self.budget)
    }
}

/// A name that is safe as a folder's, on any system.
pub(crate) fn folder_name(name: &str) -> String {
    let words =
        name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

fn take_budget(settings: &mut Settings) -> Result<Option<Budget>> {
    let read = |text: &str| {
        let text = text.to_lowercase();
        match text.strip_suffix("games") {
            Some(games) => games
                .replace([' ', ',', '_'], "")
                .parse()
                .ok()
                .filter(|&games| games > 0)
                .map(Budget::Games),
            None => humantime::parse_duration(&text)
                .ok()
                .filter(|time| !time.is_zero())
                .map(Budget::CpuTime),
        }
    };
    settings.take_with(
        "budget",
        "give games or processor time, like `20000 games` or `2 min`",
        read,
    )
}

fn seeds(text: &str) -> Option<Vec<u64>> {
    let mut seeds = Vec::new();
    let text = single_spaced(&text.replace('–', "-")).replace(" - ", "-");
    for part in text.split([',', ';', ' ']).filter(|part| !part.is_empty()) {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let range = first.parse::<u64>().ok()?..=last.parse().ok()?;
        if range.is_empty()
            || seeds.len() > MAX_SEEDS
            || seeds.iter().any(|seed| range.contains(seed))
        {
            return None;
        }
        seeds.extend(range.take(MAX_SEEDS + 1));
    }
    (1..=MAX_SEEDS).contains(&seeds.len()).then_some(seeds)
}

impl fmt::Display for Budget {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Games(games) => write!(out, "{games} games"),
            Self::CpuTime(time) => {
                write!(out, "{} of processor time", humantime::format_duration(*time))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variant_overrides_the_shared_settings() {
        let text = "My test\nBudget = 2 min\nseeds = 1-3, 7\nscheme = es\n\n[a]\n[ B  c ] # x\nscheme = ffa\nbudget = 1,000 games";
        let experiment = Experiment::from_text(text).unwrap();
        let [a, b] = &experiment.variants[..] else { panic!() };
        assert_eq!([a, b].map(|own| own.settings.peek("scheme")), [Some("es"), Some("ffa")]);
        assert_eq!((&*b.name, &*experiment.seeds), ("B c", &[1, 2, 3, 7][..]));
        let budgets = [Budget::CpuTime(Duration::from_secs(120)), Budget::Games(1000)];
        assert_eq!([a, b].map(|own| experiment.budget_of(own)), budgets);
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (text, expected) in [
            ("budget = 100\n[a]", "experiment:1: `budget` cannot"),
            ("budget = 1s\n[a b]\n[A-b]", "experiment:3: this name is too like"),
            ("budget = 1s\n[a]\nseed = 2", "experiment:3: `seed` cannot"),
            ("budget = 1s\n[a]\nscheme es\nelite = 1", "experiment:3: `scheme es` is not"),
            ("budget = 1s\nseeds = 1-3, 2\n[a]", "experiment:2: `seeds` cannot"),
            ("[a]", "experiment: there is no budget"),
        ] {
            let error = Experiment::from_text(text).unwrap_err().to_string();
            assert!(error.starts_with(expected), "{error}");
        }
    }
}
