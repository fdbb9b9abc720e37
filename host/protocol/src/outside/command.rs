//! An outside engine as all the threads of a match share it.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use broodmate_base::{Error, Result};
use broodmate_core::game::chess::Chess;
use broodmate_model::AnyGame;
use broodmate_play::{EngineAddress, EngineOption, EngineSpec, Protocol};

use super::log::EngineLog;
use super::options::{self, DeclaredOption};
use crate::serial::BoardPort;

/// What holds for all the outside engines of a match.
#[derive(Clone)]
pub struct EngineSettings {
    /// Each is set on every engine that has it.
    pub options: Vec<EngineOption>,
    /// Where all that they are told and say is written.
    pub log: Option<EngineLog>,
    /// How long one may take to start or to get ready. Default: a minute.
    pub start_timeout: Duration,
}

impl Default for EngineSettings {
    fn default() -> Self {
        Self { options: Vec::new(), log: None, start_timeout: Duration::from_secs(60) }
    }
}

/// How to start an outside engine, and talk to it.
pub struct EngineCommand {
    /// Its name in a log.
    pub(crate) name: String,
    /// How it is run.
    pub spec: Arc<EngineSpec>,
    /// The protocol that it speaks.
    pub(crate) protocol: Protocol,
    /// How it is reached.
    pub transport: Transport,
    /// What went wrong in each start since the last that worked.
    pub(crate) failed_starts: Mutex<Vec<String>>,
    /// Set once the engine has been probed, if it answered.
    pub probe_result: OnceLock<ProbeResult>,
}

/// What probing an outside engine found.
pub struct ProbeResult {
    /// The CECP command that limits its depth.
    pub(crate) depth_command: &'static str,
    /// What it calls itself; for a board, also the result of a fixed search.
    pub signature: String,
    /// The name and the value of each of its text options.
    pub texts: Vec<(String, String)>,
    pub(crate) options: Vec<DeclaredOption>,
}

/// How an outside engine is reached.
pub enum Transport {
    /// A child process: the program and its arguments.
    Program(Vec<String>),
    /// A board on a serial port.
    Port(BoardPort),
}

impl EngineCommand {
    /// Checks that the engine can play `game`, and opens its port if it has one.
    pub fn new(game: AnyGame, name: &str, spec: &Arc<EngineSpec>) -> Result<Self> {
        let EngineSpec { protocol, ref address, .. } = **spec;
        let native = Protocol::Universal(game.dialect());
        let (protocol, transport) = match address {
            // A board speaks the protocol of its game.
            EngineAddress::SerialPort(name) => (native, Transport::Port(BoardPort::open(name)?)),
            EngineAddress::Program(words) => (protocol, Transport::Program(words.clone())),
        };
        let carries_game = match protocol {
            Protocol::Universal(_) => protocol == native,
            Protocol::Cecp => game.is::<Chess>(),
            Protocol::Gtp => game == AnyGame::othello(),
        };
        if !carries_game {
            return Err(Error::new(format!("{game} is not played over {}", protocol.name()))
                .help(format!("write {}:COMMAND, or choose a --game", game.dialect().greeting())));
        }
        Ok(Self {
            name: name.into(),
            spec: Arc::clone(spec),
            protocol,
            transport,
            failed_starts: Mutex::default(),
            probe_result: OnceLock::new(),
        })
    }

    /// Fails unless the engine, which has been probed, has these `options` and takes their values.
    pub fn check_options(&self, options: &[EngineOption]) -> Result<()> {
        let probed =
            self.probe_result.get().ok_or_else(|| Error::new("the engine does not answer"));
        options::required(&probed?.options, options).map(drop)
    }
}
