//! A player with a name and limits of its own, written in cutechess-cli's keys.

use std::path::{Path, PathBuf};
use std::time::Duration;

use broodmate_base::{Error, Result, child, find_named, shell};
use broodmate_core::search::Level;
use broodmate_model::{AnyGame, LimitChoice};

use crate::keys::{flag, not_an_entry, number, unknown_key};
use crate::player_spec::{
    EngineAddress, EngineOption, EngineSpec, PROTOCOLS, PlayerSpec, Protocol,
};

const OPTION: &str = "option.";
const ENGINE_KEYS: [&str; 7] = ["cmd", "dir", "arg", "args", "proto", "timemargin", "restart"];
const OTHER_KEYS: [&str; 4] = ["player", "level", "name", "option.NAME"];

/// A player as it enters a game.
#[derive(Clone, Debug)]
pub struct Entrant {
    /// The name that its results are given under.
    pub name: String,
    /// Who plays.
    pub spec: PlayerSpec,
    /// The limits that replace those which all players share.
    pub limits: LimitChoice,
}

impl Entrant {
    /// A player with no limits of its own.
    pub fn new(name: impl Into<String>, spec: PlayerSpec) -> Self {
        Self { name: name.into(), spec, limits: LimitChoice::default() }
    }
}

/// A description like `cmd=stockfish name=weak option.UCI_Elo=1500 nodes=500`, or
/// `player=champion tc=1+0.01`.
#[derive(Debug, Default)]
pub struct PlayerKeys {
    /// The value of `player`, or else of `cmd`.
    pub subject: String,
    /// The value of `proto`.
    pub protocol: Option<Protocol>,
    is_command: bool,
    /// The first key, besides `cmd`, that only an outside engine has.
    engine_key: Option<String>,
    name: Option<String>,
    folder: Option<PathBuf>,
    arguments: Vec<String>,
    options: Vec<EngineOption>,
    time_margin: Duration,
    restarts: bool,
    level: Option<Level>,
    limits: LimitChoice,
}

impl PlayerKeys {
    /// Whether `text` is such a description, and not the plain name of a player.
    pub fn describes(text: &str) -> bool {
        let key = text.trim_start().split('=').next().unwrap_or_default().to_lowercase();
        let mut keys = ENGINE_KEYS.iter().chain(&OTHER_KEYS).chain(&LimitChoice::KEYS);
        let is_key = keys.any(|known| *known == key) || key.starts_with(OPTION);
        is_key && text.contains('=') && !Path::new(text).exists()
    }

    /// The player that `text` names or describes. `find` looks up a name.
    pub fn entrant_of(
        text: &str,
        game: AnyGame,
        find: impl Fn(&str) -> Result<PlayerSpec>,
    ) -> Result<Entrant> {
        if !Self::describes(text) {
            return Ok(Entrant::new(text, find(text)?));
        }
        Self::parse(text).and_then(|keys| keys.entrant(game, find)).map_err(|error| error.at(text))
    }

    /// Reads a description. It is split as a shell would, though no shell runs.
    pub fn parse(text: &str) -> Result<Self> {
        let words = shell::split(text).filter(|_| !text.contains(char::is_control));
        let words = words.ok_or_else(|| Error::new("write it on one line, with quotes closed"))?;
        let (mut keys, mut words) = (Self::default(), words.into_iter());
        while let Some(mut word) = words.next() {
            // An option's name may have spaces, even without quotes.
            while !word.contains('=')
                && word.to_lowercase().starts_with(OPTION)
                && let Some(more) = words.next()
            {
                word = format!("{word} {more}");
            }
            let (key, value) = word.split_once('=').ok_or_else(|| not_an_entry(&word))?;
            keys.set(key, value)?;
        }
        if keys.subject.is_empty() {
            let help = "add cmd=PROGRAM for an outside engine, or player=NAME for one of ours";
            return Err(Error::new("this does not say who plays").help(help));
        }
        Ok(keys)
    }

    fn set(&mut self, written: &str, value: &str) -> Result<()> {
        let key = &*written.to_ascii_lowercase();
        if key != "cmd" && ENGINE_KEYS.contains(&key) || key.starts_with(OPTION) {
            self.engine_key.get_or_insert(written.into());
        }
        match key {
            "cmd" | "player" if !self.subject.is_empty() => {
                return Err(Error::new("this names two players").help("give each its own --engine"));
            }
            "cmd" | "player" => (self.subject, self.is_command) = (value.into(), key == "cmd"),
            "name" => self.name = Some(value.trim().to_owned()).filter(|name| !name.is_empty()),
            "dir" => self.folder = Some(value.into()),
            "arg" => self.arguments.push(value.into()),
            "args" => {
                self.arguments.extend(shell::split(value).ok_or_else(|| not_an_entry(value))?)
            }
            "proto" => self.protocol = Some(find_named("protocol", value, PROTOCOLS.into_iter())?),
            "timemargin" => {
                self.time_margin = Duration::from_millis(number(key, value, 0..=3_600_000)?);
            }
            "restart" => self.restarts = flag(key, value)?,
            "level" => self.level = Some(value.parse().map_err(Error::new)?),
            _ if key.starts_with(OPTION) => {
                let name = written[OPTION.len()..].trim().into();
                self.options.push(EngineOption { name, value: value.trim().into() });
            }
            _ if self.limits.set(key, value)? => {}
            _ => {
                let known = ENGINE_KEYS.iter().chain(&OTHER_KEYS).chain(&LimitChoice::KEYS);
                return Err(unknown_key(key, known));
            }
        }
        Ok(())
    }

    /// `cmd` may name one of our players too, unless a program on the `PATH` is called that.
    fn entrant(
        mut self,
        game: AnyGame,
        find: impl Fn(&str) -> Result<PlayerSpec>,
    ) -> Result<Entrant> {
        let name = self.name.take().unwrap_or_else(|| self.subject.clone());
        let is_on_path = || {
            !self.subject.contains(std::path::is_separator)
                && child::find_program(&self.subject).is_some()
        };
        let found = match self.is_command {
            true if self.engine_key.is_some() || is_on_path() => None,
            true => find(&self.subject).ok(),
            false => Some(find(&self.subject)?),
        };
        let (limits, level) = (self.limits, self.level);
        let spec = match (found, &self.engine_key) {
            (None, _) => self.engine(game)?,
            (Some(spec), None) => spec,
            (Some(_), Some(key)) => {
                let error = Error::new(format!("`{key}` is only for a program"));
                return Err(error.help("leave it out, or name the program with cmd="));
            }
        };
        let spec = match (level, spec) {
            (None, spec) => spec,
            (Some(level), PlayerSpec::Genome(own) | PlayerSpec::Twin(own, _)) => {
                PlayerSpec::AtLevel(own, level)
            }
            _ => return Err(Error::new("only a bred player has a `level`").help("leave it out")),
        };
        Ok(Entrant { name, spec, limits })
    }

    fn engine(self, game: AnyGame) -> Result<PlayerSpec> {
        let Self { subject, folder, arguments, options, time_margin, restarts, .. } = self;
        let folder = folder.map(|folder| match folder.is_dir() {
            true => Ok(std::path::absolute(folder)?),
            false => Err(Error::new("`dir` names no folder").at(folder.display())),
        });
        let folder = folder.transpose()?;
        let in_folder = folder.as_ref().map(|folder| folder.join(&subject));
        let command = match in_folder.filter(|path| path.is_file()) {
            Some(path) => vec![path.to_string_lossy().into()],
            None => EngineAddress::command_line(&subject)?,
        };
        let protocol = self.protocol.unwrap_or(Protocol::Universal(game.dialect()));
        let address = EngineAddress::Program([command, arguments].concat());
        let engine = EngineSpec { protocol, address, folder, options, time_margin, restarts };
        Ok(PlayerSpec::Engine(engine.into()))
    }
}
