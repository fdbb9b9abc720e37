//! A run's work queue: one JetStream stream, with one consumer that all workers share.
//!
//! These few requests of the JetStream API are made directly. The client's typed layer expects
//! fields that a 2.9 server does not send, and is most of that crate's compile time.

use std::time::Duration;

use serde_json::{Value, json};

use crate::connection::{Connection, Silence};
use crate::log::tame;
use crate::wire::{Id, Topic};

const STREAM_PREFIX: &str = "broodmate-";
const CONSUMER: &str = "workers";
/// The server's default of 512 would turn the rest of a large cluster away.
const MOST_WAITING_PULLS: u32 = 1 << 16;

/// The queue of one run.
#[derive(Clone, Copy)]
pub struct Queue(pub Id);

pub enum Trouble {
    Silence(Silence),
    /// The stream or its consumer is not there.
    Missing,
    Refused(String),
}

pub struct Backlog {
    /// The batches that no worker has taken.
    pub batches: u64,
    /// The workers that want one.
    pub pulls: u64,
}

/// What JetStream is told of a batch that it handed out.
#[derive(Clone, Copy)]
pub enum Ack {
    Done,
    StillPlaying,
    HandedBack,
    /// Nobody should get it again.
    SetAside,
}

impl Queue {
    /// Those of every run on the server.
    pub fn all(link: &Connection) -> Result<Vec<Self>, Trouble> {
        let answer = call(link, "STREAM.NAMES", Some(json!({ "subject": Topic::EVERY_QUEUE })))?;
        let names = answer["streams"].as_array().into_iter().flatten();
        let queue = |name: &Value| Id::read(name.as_str()?.strip_prefix(STREAM_PREFIX)?).map(Self);
        Ok(names.filter_map(queue).collect())
    }

    /// Makes it, unless it is there. It is kept in memory, since it is easily filled again.
    pub fn create(self, link: &Connection, ack_wait: Duration) -> Result<(), Trouble> {
        let name = self.stream();
        let stream = json!({
            "name": name,
            "subjects": [Topic::Jobs.of(self.0)],
            "retention": "workqueue",
            "storage": "memory",
        });
        call(link, &format!("STREAM.CREATE.{name}"), Some(stream))?;
        let config = json!({
            "durable_name": CONSUMER,
            "ack_policy": "explicit",
            "ack_wait": ack_wait.as_nanos() as u64,
            "max_ack_pending": -1,
            "max_waiting": MOST_WAITING_PULLS,
        });
        let consumer = json!({ "stream_name": name, "config": config });
        call(link, &format!("CONSUMER.DURABLE.CREATE.{name}.{CONSUMER}"), Some(consumer)).map(drop)
    }

    pub fn delete(self, link: &Connection) -> Result<(), Trouble> {
        call(link, &format!("STREAM.DELETE.{}", self.stream()), None).map(drop)
    }

    pub fn backlog(self, link: &Connection) -> Result<Backlog, Trouble> {
        let info = call(link, &format!("CONSUMER.INFO.{}.{CONSUMER}", self.stream()), None)?;
        let count = |name| info[name].as_u64().unwrap_or_default();
        Ok(Backlog { batches: count("num_pending"), pulls: count("num_waiting") })
    }

    /// Asks for up to so many `batches`. A status comes to `inbox` if they have not all come in
    /// `time`; the batches come there too, but under the queue's own subject.
    pub fn pull(self, link: &Connection, batches: usize, time: Duration, inbox: &str) {
        let subject = format!("$JS.API.CONSUMER.MSG.NEXT.{}.{CONSUMER}", self.stream());
        let request = json!({ "batch": batches, "expires": time.as_nanos() as u64 });
        link.send_for(&subject, inbox, request.to_string());
    }

    /// Answers the `receipt` that came with a batch, if it is one of this queue's.
    pub fn ack(self, link: &Connection, receipt: &str, ack: Ack) {
        let word = match ack {
            Ack::Done => "+ACK",
            Ack::StillPlaying => "+WPI",
            Ack::HandedBack => "-NAK",
            Ack::SetAside => "+TERM",
        };
        // The server hangs up on a client that names a long or a broken subject.
        let is_subject = receipt.len() < 256 && receipt.bytes().all(|byte| byte.is_ascii_graphic());
        if is_subject && receipt.starts_with("$JS.ACK.") && receipt.contains(&self.stream()) {
            link.send(receipt, word);
        }
    }

    fn stream(self) -> String {
        format!("{STREAM_PREFIX}{}", self.0)
    }
}

fn call(link: &Connection, method: &str, request: Option<Value>) -> Result<Value, Trouble> {
    let request = request.map(|request| request.to_string().into()).unwrap_or_default();
    let answer = link.ask(format!("$JS.API.{method}"), request).map_err(Trouble::Silence)?;
    let answer: Value = serde_json::from_slice(&answer.payload)
        .map_err(|_| Trouble::Refused("its answer is not JSON".into()))?;
    match &answer["error"] {
        Value::Null => Ok(answer),
        error if error["code"] == 404 => Err(Trouble::Missing),
        error => Err(Trouble::Refused(tame(error["description"].as_str().unwrap_or_default()))),
    }
}
