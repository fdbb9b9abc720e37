//! An outside engine as all the threads of a match share it.

use std::sync::{Mutex, OnceLock};

use broodmate_base::{Error, Result};
use broodmate_core::game::chess::Chess;
use broodmate_model::AnyGame;
use broodmate_play::{EngineAddress, Protocol};

use crate::serial::BoardPort;

/// How to start an outside engine, and talk to it.
pub struct EngineCommand {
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
    pub fn new(game: AnyGame, protocol: Protocol, address: &EngineAddress) -> Result<Self> {
        let native = Protocol::Universal(game.dialect());
        let (protocol, transport) = match address {
            // A board speaks the protocol of its game.
            EngineAddress::SerialPort(name) => (native, Transport::Port(BoardPort::open(name)?)),
            EngineAddress::Program(words) => (protocol, Transport::Program(words.clone())),
        };
        if protocol != native && !(protocol == Protocol::Cecp && game.is::<Chess>()) {
            return Err(Error::new(format!("{game} is not played over {}", protocol.name()))
                .help(format!("write {}:COMMAND, or choose a --game", game.dialect().greeting())));
        }
        Ok(Self {
            protocol,
            transport,
            failed_starts: Mutex::default(),
            probe_result: OnceLock::new(),
        })
    }
}
