//! An outside engine as all the threads of a match share it.

use std::sync::{Mutex, OnceLock};

use broodmate_base::{Error, Result};
use broodmate_core::game::chess::Chess;
use broodmate_model::AnyGame;
use broodmate_play::{EngineAddress, Protocol};

use crate::serial::Port;

/// How to start an outside engine, and talk to it.
pub struct EngineCommand {
    pub protocol: Protocol,
    pub place: Place,
    /// What went wrong in each start since the last that worked.
    pub failed_starts: Mutex<Vec<String>>,
    /// Set once the engine has been tried, if it answered.
    pub findings: OnceLock<Findings>,
}

/// What was learnt by trying an outside engine.
pub struct Findings {
    /// The CECP command that limits its depth.
    pub depth_command: &'static str,
    /// What it calls itself; for a board, also the result of a fixed search.
    pub signature: String,
    /// The name and the value of each of its text options.
    pub texts: Vec<(String, String)>,
}

/// Where an outside engine is.
pub enum Place {
    /// In a program, which takes these arguments.
    Program(Vec<String>),
    /// At the other end of a wire.
    Port(Port),
}

impl EngineCommand {
    /// Checks that the engine can play `game`, and opens its port if it has one.
    pub fn new(game: AnyGame, protocol: Protocol, address: &EngineAddress) -> Result<Self> {
        let native = Protocol::Universal(game.dialect());
        let (protocol, place) = match address {
            // A board speaks the protocol of its game.
            EngineAddress::SerialPort(name) => (native, Place::Port(Port::open(name)?)),
            EngineAddress::Program(words) => (protocol, Place::Program(words.clone())),
        };
        if protocol != native && !(protocol == Protocol::Cecp && game.is::<Chess>()) {
            return Err(Error::new(format!("{game} is not played over {}", protocol.name()))
                .help(format!("write {}:COMMAND, or choose a --game", game.dialect().greeting())));
        }
        Ok(Self { protocol, place, failed_starts: Mutex::default(), findings: OnceLock::new() })
    }
}
