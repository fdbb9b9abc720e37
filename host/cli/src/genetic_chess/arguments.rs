//! Parses the single-dash flags of Genetic Chess.

use std::num::NonZeroU32;
use std::path::Path;
use std::time::Duration;

use broodmate_base::{Error, Result};
use broodmate_core::genome::GenomeId;
use broodmate_model::TimeControl;

/// The usage of each flag.
const USAGES: [&str; 13] = [
    "-genepool FILE",
    "-test",
    "-confirm FILE",
    "-replay FILE [ROUND]",
    "-progress FILE [OUT]",
    "-genetic [FILE [ID]]",
    "-human",
    "-random",
    "-turing",
    "-montecarlo",
    "-time SECONDS",
    "-reset_moves N",
    "-increment_time SECONDS",
];
/// The first entries of [`USAGES`] are actions that take no other flag.
const LONE_ACTIONS: usize = 5;

pub(crate) enum Action<'a> {
    GenePool(&'a Path),
    Test,
    Confirm(&'a Path),
    Replay { path: &'a Path, round: Option<&'a str> },
    Progress { path: &'a Path, table: Option<&'a Path> },
    Engine(PlayerFlag<'a>),
    Game { players: [PlayerFlag<'a>; 2], clock: Option<TimeControl> },
}

/// A player named by a flag.
#[derive(Clone, Copy)]
pub(crate) enum PlayerFlag<'a> {
    Human,
    Random,
    Turing,
    MonteCarlo,
    Scrambled,
    Genome(&'a str, Option<GenomeId>),
}

impl<'a> Action<'a> {
    pub(crate) fn parse(words: &'a [String]) -> Result<Self> {
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        Ok(match *words {
            ["-genepool", config] => Self::GenePool(Path::new(config)),
            ["-test"] => Self::Test,
            ["-confirm", path] => Self::Confirm(Path::new(path)),
            ["-replay", path] | ["-replay", path, _] => {
                Self::Replay { path: Path::new(path), round: words.get(2).copied() }
            }
            ["-progress", path] | ["-progress", path, _] => Self::Progress {
                path: Path::new(path),
                table: words.get(2).map(|&out| Path::new(out)),
            },
            _ => Self::with_players(&words)?,
        })
    }

    fn with_players(words: &[&'a str]) -> Result<Self> {
        let (mut players, mut clock) =
            (Vec::new(), TimeControl::new(Duration::ZERO, Duration::ZERO));
        for flag in words.chunk_by(|_, next| !is_flag(next)) {
            match *flag {
                ["-human"] => players.push(PlayerFlag::Human),
                ["-random"] => players.push(PlayerFlag::Random),
                ["-turing"] => players.push(PlayerFlag::Turing),
                ["-montecarlo"] => players.push(PlayerFlag::MonteCarlo),
                ["-genetic"] => players.push(PlayerFlag::Scrambled),
                ["-genetic", file] => players.push(PlayerFlag::Genome(file, None)),
                ["-genetic", file, id] => {
                    let id = id.parse().map_err(|_| not_a_number(flag, "an ID", 34042))?;
                    players.push(PlayerFlag::Genome(file, Some(GenomeId(id))));
                }
                ["-time", _] => clock.time = seconds(flag)?,
                ["-increment_time", _] => clock.increment = seconds(flag)?,
                ["-reset_moves", count] => {
                    let count =
                        count.parse().map_err(|_| not_a_number(flag, "a count of moves", 40))?;
                    clock.moves = NonZeroU32::new(count);
                }
                _ => return Err(usage_error(flag[0])),
            }
        }
        match *players {
            [player] => Ok(Self::Engine(player)),
            [white, black] => {
                let clock = Some(clock).filter(|clock| !clock.time.is_zero());
                Ok(Self::Game { players: [white, black], clock })
            }
            _ => Err(Error::new(format!("there are {} players", players.len()))
                .help("name two for a game, like -human -random, or one to play in a GUI")),
        }
    }
}

/// A negative number is not a flag, so that its error is about the number.
fn is_flag(word: &str) -> bool {
    word.strip_prefix('-')
        .is_some_and(|name| !name.starts_with(|first: char| first.is_ascii_digit()))
}

fn seconds(flag: &[&str]) -> Result<Duration> {
    let count =
        flag[1].parse().ok().filter(|count| (0.0..=TimeControl::MAX_SECONDS).contains(count));
    count.map(Duration::from_secs_f64).ok_or_else(|| not_a_number(flag, "a time in seconds", 30))
}

fn not_a_number(flag: &[&str], what: &str, example: u32) -> Error {
    let error = Error::new(format!("`{}` is not {what}", flag[flag.len() - 1])).at(flag[0]);
    error.help(format!("write a number like {example}"))
}

fn usage_error(flag: &str) -> Error {
    let names = USAGES.map(|usage| usage.split(' ').next().unwrap_or(usage));
    let Some(index) = names.iter().position(|&name| name == flag) else {
        return Error::new("there is no such flag").at(flag).suggest(flag, names);
    };
    let alone = if index < LONE_ACTIONS { ", and nothing else" } else { "" };
    Error::new("this flag has the wrong arguments")
        .at(flag)
        .help(format!("write `{}`{alone}", USAGES[index]))
}
