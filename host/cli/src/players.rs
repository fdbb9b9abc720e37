//! The players of a command, whether they are named or described by `--engine`.

use broodmate_base::{Error, Result};
use broodmate_play::PlayerKeys;
use clap::{ArgMatches, Args, Command, FromArgMatches};

#[derive(Args)]
struct Given {
    /// Who plays
    #[arg(value_name = "PLAYER")]
    players: Vec<String>,
    /// A player in cutechess's keys, like "cmd=stockfish name=weak option.UCI_Elo=1500 tc=10+0.1"
    /// or "player=champion nodes=500"
    #[arg(long, alias = "player", value_name = "KEYS", value_parser = description)]
    engine: Vec<String>,
}

fn description(text: &str) -> Result<String> {
    if text.contains('=') {
        PlayerKeys::parse(text)?;
    }
    Ok(text.into())
}

/// The players, in the order of the command line.
pub(crate) struct Players(Vec<String>);

impl Players {
    pub(crate) fn all(&self) -> Vec<&str> {
        self.0.iter().map(String::as_str).collect()
    }

    /// Exactly `N` players. Those that are left out are the last of `defaults`, which may be fewer.
    pub(crate) fn exactly<'a, const N: usize>(
        &'a self,
        defaults: &[&'a str],
    ) -> Result<[&'a str; N]> {
        let missing = N.saturating_sub(self.0.len());
        let defaults = &defaults[defaults.len().saturating_sub(missing)..];
        [&self.all(), defaults].concat().try_into().map_err(|_| {
            let wanted = if N == 1 { "one player".into() } else { format!("{N} players") };
            Error::new(format!("this command takes {wanted}, not {}", self.0.len()))
                .help("give each as PLAYER or as --engine KEYS, and quote one that has spaces")
                .usage()
        })
    }
}

impl FromArgMatches for Players {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let Given { players, engine } = Given::from_arg_matches(matches)?;
        let placed =
            |id, values: Vec<String>| matches.indices_of(id).into_iter().flatten().zip(values);
        let mut all: Vec<_> = placed("players", players).chain(placed("engine", engine)).collect();
        all.sort();
        Ok(Self(all.into_iter().map(|(_, player)| player).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|players| *self = players)
    }
}

impl Args for Players {
    fn augment_args(command: Command) -> Command {
        Given::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Given::augment_args_for_update(command)
    }
}
