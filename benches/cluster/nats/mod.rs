//! A NATS server on loopback, and stand-ins for workers. The tests use these too.
//!
//! They share no code with the program, so they also pin its wire format.

mod peer;
mod server;
mod stand_in;

pub use peer::Peer;
pub use server::Server;
#[allow(unused_imports, reason = "only the tests forge games")]
pub use stand_in::Game;
pub use stand_in::{Recording, StandIn};
