//! `broodmate serve`.

use std::io::Write;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use broodmate_base::signals::stop_on_interrupt;
use broodmate_base::{Error, Result, Stop};
use broodmate_model::{AnyGame, Individual, TimeControl};
use broodmate_serve::{Dashboard, Guard, Site, listen};
use broodmate_store::RunStore;
use broodmate_tournament::{ContinuousLeague, LeagueRules};
use clap::{Args, value_parser};

use crate::catalogue::Catalogue;
use crate::common::Threads;
use crate::progress::print_status;

pub(crate) const DEFAULT_PORT: u16 = 8064;

/// Watch a run as it breeds, view and play games, and host a league, in a web browser
#[derive(Args)]
pub(crate) struct Arguments {
    /// The run to show, which another process may be breeding
    run: Option<PathBuf>,
    /// Offer this genome as an opponent too
    #[arg(long, value_name = "PLAYER")]
    player: Vec<String>,
    /// The port; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PORT)]
    port: u16,
    /// The address to listen on; 0.0.0.0 is all of this machine's
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    listen: IpAddr,
    /// A host name that browsers will use for this machine
    #[arg(long, value_name = "NAME")]
    host: Vec<String>,
    #[command(flatten)]
    token: Token,
    #[command(flatten)]
    league: League,
}

#[derive(Args)]
pub(crate) struct Token {
    /// The token that is required for changes when listening beyond loopback [default:
    /// BROODMATE_TOKEN]
    #[arg(long)]
    token: Option<String>,
}

impl Token {
    pub(crate) fn read(&self) -> Result<Option<String>> {
        let token = self.token.clone().or_else(|| std::env::var("BROODMATE_TOKEN").ok());
        let is_url_safe = |letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter);
        if token.as_ref().is_some_and(|token| token.is_empty() || !token.chars().all(is_url_safe)) {
            let error = Error::new("this cannot be a token").usage();
            return Err(error.help("use letters, digits, dots, dashes and underscores"));
        }
        Ok(token)
    }
}

#[derive(Args)]
#[command(next_help_heading = "League")]
struct League {
    /// Host a league in this folder, or resume the one that is there
    #[arg(long, value_name = "DIR")]
    league: Option<PathBuf>,
    /// Its game [default: the run's, or chess]
    #[arg(long, requires = "league")]
    game: Option<String>,
    /// Plies for each move [default: 3]
    #[arg(long, value_name = "N", requires = "league", value_parser = value_parser!(u8).range(1..))]
    depth: Option<u8>,
    /// Each side's clock, as [moves/]seconds[+increment] of work [default: 10]
    #[arg(long, value_name = "CLOCK", requires = "league")]
    tc: Option<TimeControl>,
    /// The most players that may join
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u16).range(2..=1000))]
    most_players: u16,
    /// How many submissions a minute one address may make
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u16).range(1..))]
    rate: u16,
    #[command(flatten)]
    threads: Threads,
}

impl League {
    fn open(&self, run: Option<&Path>, catalogue: &Catalogue) -> Result<Option<ContinuousLeague>> {
        let Some(folder) = &self.league else { return Ok(None) };
        let store = run.map(|run| RunStore::read(run, catalogue)).transpose()?;
        let game = store.map_or(AnyGame::chess(), |store| store.species().game());
        let mut rules = LeagueRules::of(folder, game, catalogue)?;
        if let Some(game) = &self.game {
            rules.game = catalogue.game(game).map_err(|error| error.at("--game").usage())?;
        }
        (rules.depth, rules.clock) =
            (self.depth.unwrap_or(rules.depth), self.tc.unwrap_or(rules.clock));
        ContinuousLeague::open(folder, rules, self.most_players.into(), catalogue).map(Some)
    }
}

impl Arguments {
    pub(crate) fn run(self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        let stop = &stop_on_interrupt();
        let load_player = |name: &String| Ok((name.clone(), Individual::load(name, catalogue)?));
        let (run, address) = (self.run.as_deref(), SocketAddr::new(self.listen, self.port));
        let listener = TcpListener::bind(address).map_err(|error| {
            Error::new(error)
                .at(address)
                .help("choose another --port or --listen; --port 0 takes any that is free")
        })?;
        let site = Arc::new(Site {
            catalogue: (**catalogue).clone(),
            guard: Guard::new(
                self.listen,
                self.host.clone(),
                self.token.read()?,
                self.league.rate.into(),
            )?,
            extra_players: self.player.iter().map(load_player).collect::<Result<_>>()?,
            dashboard: run.map(|run| Dashboard::open(run, catalogue)).transpose()?,
            league: self.league.open(run, catalogue)?,
        });
        writeln!(out, "{}", self.link(listener.local_addr()?, site.guard.token()))?;
        out.flush()?;
        print_status("Open that link in a browser. Ctrl-C stops.");

        thread::scope(|scope| {
            let threads = self.league.threads.count();
            let league = site.league.as_ref();
            let games = league
                .map(|league| scope.spawn(move || then_stop(league.play(threads, stop), stop)));
            let served = then_stop(listen(listener, &site, stop), stop);
            let played = games.map(|thread| {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            served.and(played.unwrap_or(Ok(())))
        })
    }

    fn link(&self, address: SocketAddr, token: Option<&str>) -> String {
        let authority = match self.host.first() {
            Some(name) => format!("{name}:{}", address.port()),
            None if address.ip().is_unspecified() => format!("localhost:{}", address.port()),
            None => address.to_string(),
        };
        format!(
            "http://{authority}/{}",
            token.map_or(String::new(), |token| format!("#token={token}"))
        )
    }
}

/// Stops the server and the league when either ends, as on a full disk.
fn then_stop(result: Result<()>, stop: &Stop) -> Result<()> {
    stop.raise();
    result
}
