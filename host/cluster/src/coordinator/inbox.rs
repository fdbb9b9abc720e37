//! What a coordinator makes of the messages that it gets.

use std::time::Instant;

use async_nats::Message;
use broodmate_base::{Error, Result};
use broodmate_core::search::Timer;
use broodmate_model::Control;

use super::audit::audit;
use super::dispatcher::Dispatcher;
use super::roster::Seat;
use crate::log::tame;
use crate::queue::{Ack, Queue};
use crate::wire::{self, Answer, Hello, Id, Piece, Played, Report, Terms, Topic, Wanted};

impl Dispatcher {
    pub(super) fn hear(&mut self, message: &Message) {
        let (what, heard) = match Topic::read(&message.subject) {
            Some((Topic::Reports, _)) => ("a report", self.hear_report(&message.payload)),
            Some((Topic::Wanted, _)) => {
                ("a request for genomes", self.hear_wanted(&message.payload))
            }
            _ => ("a hello", self.hear_hello(&message.payload)),
        };
        if let Err(error) = heard {
            self.cluster.log.set_aside(what, error);
        }
    }

    fn hear_hello(&mut self, bytes: &[u8]) -> Result<()> {
        let hello: Hello = wire::from_json(bytes)?;
        let Hello { worker, name, threads, .. } = &hello;
        let admitted = match hello.incompatibility(&self.species) {
            Some(why) => Err(tame(&why)),
            None if hello.game_bytes < self.game_bytes as u64 => Err(format!(
                "its --memory is too small for games of {} MiB",
                self.game_bytes.div_ceil(1 << 20)
            )),
            None => self.roster.greet(&hello),
        };
        if admitted == Ok(true) {
            self.cluster.log.say(match threads {
                0 => format!("Worker {name} has left."),
                1 => format!("Worker {name} has joined, with 1 thread."),
                _ => format!("Worker {name} has joined, with {threads} threads."),
            });
            self.count_workers();
        } else if let Err(why) = &admitted
            && self.roster.is_first_refusal(*worker)
        {
            self.cluster.log.say(format_args!("Worker {name} gets no jobs: {why}."));
        }
        self.answer(*worker, admitted.map(drop));
        Ok(())
    }

    pub(super) fn answer(&self, worker: Id, admitted: Result<(), String>) {
        let (game, ack_wait) = (self.game().name().into(), self.cluster.ack_wait);
        let answer = Answer { run: self.run, terms: admitted.map(|()| Terms { game, ack_wait }) };
        self.link.send(&Topic::Answers.of(worker), wire::to_json(&answer));
    }

    fn hear_wanted(&self, bytes: &[u8]) -> Result<()> {
        let Wanted { worker, hashes } = wire::decode(bytes)?;
        self.roster.seat(worker).ok_or_else(stranger)?;
        let inbox = format!("{}.{}", Topic::Pieces.of(worker), self.run);
        for hash in hashes {
            let pieces = match self.shelf.get(hash) {
                Some(member) => Piece::all(hash, member, self.link.room()),
                None => vec![Piece::Unwanted(hash)],
            };
            pieces.iter().for_each(|piece| self.link.send(&inbox, wire::encode(piece)));
        }
        Ok(())
    }

    fn hear_report(&mut self, bytes: &[u8]) -> Result<()> {
        let Report { worker, receipt, games } = wire::decode(bytes)?;
        let seat = self.roster.seat(worker).ok_or_else(stranger)?;
        self.last_report = Instant::now();
        if let Err(flaw) = games.into_iter().try_for_each(|game| self.take(seat, game)) {
            self.shut_out(seat, flaw);
        }
        if let Some(receipt) = receipt {
            Queue(self.run).ack(&self.link, &receipt, Ack::Done);
        }
        Ok(())
    }

    fn take(&mut self, seat: Seat, played: Played) -> Result<(), &'static str> {
        let (Played { number, took, outcome }, game) = (played, self.game());
        let Some(job) = self.ledger.awaited(number) else { return Ok(()) };
        let Some(outcome) = outcome else {
            let name = self.roster.name(seat);
            self.cluster.log.say(format_args!("Worker {name} left a game to be played here."));
            self.replay(number, None);
            return Ok(());
        };
        let outcome = outcome.unpack(job).ok_or("an ending that no game has")?;
        audit(game, job, &outcome)?;

        let (can_replay, share) = (is_repeatable(&job.control), self.cluster.replay_share);
        // A worker that is simply broken is caught at its first game.
        let is_first = self.roster.time_game(seat, took);
        if can_replay
            && (share >= 1.0 || share > 0.0 && (is_first || self.lottery.chance(share as f32)))
        {
            self.replay(number, Some((seat, outcome)));
        } else {
            self.ledger.trust(number, seat, outcome);
        }
        if is_first {
            self.count_workers();
            if !can_replay && share > 0.0 {
                self.cluster
                    .log
                    .say("Games on a real clock are checked for legality, but not replayed.");
            }
        }
        Ok(())
    }
}

/// A real clock that limits nothing does no harm.
fn is_repeatable(&Control { clock, each_move, timer }: &Control) -> bool {
    timer != Timer::Real
        || clock.is_none() && each_move.move_time.is_none() && each_move.clock.is_none()
}

fn stranger() -> Error {
    Error::new("its sender is not one of this run's workers")
}
