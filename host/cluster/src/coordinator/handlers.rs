//! The coordinator's handlers for hellos, asset requests and reports.

use std::time::Instant;

use async_nats::Message;
use broodmate_base::{Error, Result};

use super::dispatcher::Dispatcher;
use crate::log::sanitise;
use crate::messages::{self, Hello, HelloAnswer, Id, Piece, Report, RunInfo, Topic, Wanted};
use crate::queue::{Ack, Queue};

impl Dispatcher {
    pub(super) fn handle(&mut self, message: &Message) {
        let (what, handled) = match Topic::read(&message.subject) {
            Some((Topic::Reports, _)) => ("a report", self.handle_report(&message.payload)),
            Some((Topic::Wanted, _)) => {
                ("a request for genomes", self.handle_wanted(&message.payload))
            }
            _ => ("a hello", self.handle_hello(&message.payload)),
        };
        if let Err(error) = handled {
            self.cluster.log.ignored(what, error);
        }
    }

    fn handle_hello(&mut self, bytes: &[u8]) -> Result<()> {
        let hello: Hello = messages::from_json(bytes)?;
        let Hello { worker, name, threads, .. } = &hello;
        let admitted = match hello.incompatibility(&self.species) {
            Some(why) => Err(sanitise(&why)),
            None if hello.game_bytes < self.game_bytes as u64 => Err(format!(
                "its --memory is too small for games of {} MiB",
                self.game_bytes.div_ceil(1 << 20)
            )),
            None => self.registry.greet(&hello),
        };
        if admitted == Ok(true) {
            self.cluster.log.info(match threads {
                0 => format!("Worker {name} has left."),
                1 => format!("Worker {name} has joined, with 1 thread."),
                _ => format!("Worker {name} has joined, with {threads} threads."),
            });
            self.count_workers();
        } else if let Err(why) = &admitted
            && self.registry.is_first_refusal(*worker)
        {
            self.cluster.log.info(format_args!("Worker {name} gets no jobs: {why}."));
        }
        self.answer(*worker, admitted.map(drop));
        Ok(())
    }

    pub(super) fn answer(&self, worker: Id, admitted: Result<(), String>) {
        let (game, ack_wait) = (self.game().name().into(), self.cluster.ack_wait);
        let answer =
            HelloAnswer { run: self.run, terms: admitted.map(|()| RunInfo { game, ack_wait }) };
        self.connection.send(&Topic::Answers.of(worker), messages::to_json(&answer));
    }

    fn handle_wanted(&self, bytes: &[u8]) -> Result<()> {
        let Wanted { worker, hashes } = messages::decode(bytes)?;
        self.registry.worker_index(worker).ok_or_else(unknown_sender)?;
        let inbox = format!("{}.{}", Topic::Pieces.of(worker), self.run);
        for hash in hashes {
            let pieces = match self.assets.get(hash) {
                Some(asset) => Piece::all(hash, asset, self.connection.max_payload()),
                None => vec![Piece::Unwanted(hash)],
            };
            pieces.iter().for_each(|piece| self.connection.send(&inbox, messages::encode(piece)));
        }
        Ok(())
    }

    fn handle_report(&mut self, bytes: &[u8]) -> Result<()> {
        let Report { worker, receipt, games } = messages::decode(bytes)?;
        let worker_index = self.registry.worker_index(worker).ok_or_else(unknown_sender)?;
        self.last_report = Instant::now();
        if let Err(offence) = games.into_iter().try_for_each(|game| self.verify(worker_index, game))
        {
            self.ban(worker_index, offence);
        }
        if let Some(receipt) = receipt {
            Queue(self.run).ack(&self.connection, &receipt, Ack::Done);
        }
        Ok(())
    }
}

fn unknown_sender() -> Error {
    Error::new("its sender is not one of this run's workers")
}
