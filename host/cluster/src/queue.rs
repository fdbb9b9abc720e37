//! A run's work queue: one JetStream stream, with one consumer that all workers share.
//!
//! These few requests of the JetStream API are made directly. The client's typed layer expects
//! fields that a 2.9 server does not send, and is most of that crate's compile time.

use std::time::Duration;

use serde_json::{Value, json};

use crate::connection::{Connection, RequestError};
use crate::log::sanitise;
use crate::messages::{Id, Topic};

const STREAM_PREFIX: &str = "broodmate-";
const CONSUMER: &str = "workers";
/// The server's default of 512 would turn the rest of a large cluster away.
const MAX_WAITING_PULLS: u32 = 1 << 16;

/// The queue of one run.
#[derive(Clone, Copy)]
pub(crate) struct Queue(pub Id);

pub(crate) enum QueueError {
    Request(RequestError),
    /// The stream or its consumer is not there.
    Missing,
    Refused(String),
}

pub(crate) struct Backlog {
    /// The batches that no worker has taken.
    pub batches: u64,
    /// The pull requests that wait for a batch.
    pub pulls: u64,
}

/// A JetStream acknowledgement of a batch.
#[derive(Clone, Copy)]
pub(crate) enum Ack {
    Done,
    /// Still being played: restarts the redelivery timer.
    InProgress,
    /// Redeliver it now.
    Nak,
    /// Never redeliver it.
    Terminate,
}

impl Queue {
    /// The queues of every run on the server.
    pub fn all(connection: &Connection) -> Result<Vec<Self>, QueueError> {
        let answer =
            call(connection, "STREAM.NAMES", Some(json!({ "subject": Topic::EVERY_QUEUE })))?;
        let names = answer["streams"].as_array().into_iter().flatten();
        let queue = |name: &Value| Id::read(name.as_str()?.strip_prefix(STREAM_PREFIX)?).map(Self);
        Ok(names.filter_map(queue).collect())
    }

    /// Creates the queue, unless it exists. It is kept in memory, since it is easily refilled.
    pub fn create(self, connection: &Connection, ack_wait: Duration) -> Result<(), QueueError> {
        let name = self.stream();
        let stream = json!({
            "name": name,
            "subjects": [Topic::Jobs.of(self.0)],
            "retention": "workqueue",
            "storage": "memory",
        });
        call(connection, &format!("STREAM.CREATE.{name}"), Some(stream))?;
        let config = json!({
            "durable_name": CONSUMER,
            "ack_policy": "explicit",
            "ack_wait": ack_wait.as_nanos() as u64,
            "max_ack_pending": -1,
            "max_waiting": MAX_WAITING_PULLS,
        });
        let consumer = json!({ "stream_name": name, "config": config });
        call(connection, &format!("CONSUMER.DURABLE.CREATE.{name}.{CONSUMER}"), Some(consumer))
            .map(drop)
    }

    pub fn delete(self, connection: &Connection) -> Result<(), QueueError> {
        call(connection, &format!("STREAM.DELETE.{}", self.stream()), None).map(drop)
    }

    pub fn backlog(self, connection: &Connection) -> Result<Backlog, QueueError> {
        let info = call(connection, &format!("CONSUMER.INFO.{}.{CONSUMER}", self.stream()), None)?;
        let count = |name| info[name].as_u64().unwrap_or_default();
        Ok(Backlog { batches: count("num_pending"), pulls: count("num_waiting") })
    }

    /// Asks for up to `batches` batches. They arrive at `inbox`, but carry the queue's subject. If
    /// some have not come within `time`, a status message arrives instead.
    pub fn pull(self, connection: &Connection, batches: usize, time: Duration, inbox: &str) {
        let subject = format!("$JS.API.CONSUMER.MSG.NEXT.{}.{CONSUMER}", self.stream());
        let request = json!({ "batch": batches, "expires": time.as_nanos() as u64 });
        connection.send_with_reply(&subject, inbox, request.to_string());
    }

    /// Acknowledges a batch. `receipt` is its reply subject, and is ignored unless it is this
    /// queue's.
    pub fn ack(self, connection: &Connection, receipt: &str, ack: Ack) {
        let word = match ack {
            Ack::Done => "+ACK",
            Ack::InProgress => "+WPI",
            Ack::Nak => "-NAK",
            Ack::Terminate => "+TERM",
        };
        // The server disconnects a client that uses a long or malformed subject.
        let is_subject = receipt.len() < 256 && receipt.bytes().all(|byte| byte.is_ascii_graphic());
        if is_subject && receipt.starts_with("$JS.ACK.") && receipt.contains(&self.stream()) {
            connection.send(receipt, word);
        }
    }

    fn stream(self) -> String {
        format!("{STREAM_PREFIX}{}", self.0)
    }
}

fn call(
    connection: &Connection,
    method: &str,
    request: Option<Value>,
) -> Result<Value, QueueError> {
    let request = request.map(|request| request.to_string().into()).unwrap_or_default();
    let answer =
        connection.request(format!("$JS.API.{method}"), request).map_err(QueueError::Request)?;
    let answer: Value = serde_json::from_slice(&answer.payload)
        .map_err(|_| QueueError::Refused("its answer is not JSON".into()))?;
    match &answer["error"] {
        Value::Null => Ok(answer),
        error if error["code"] == 404 => Err(QueueError::Missing),
        error => {
            Err(QueueError::Refused(sanitise(error["description"].as_str().unwrap_or_default())))
        }
    }
}
