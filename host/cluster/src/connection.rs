//! A connection to the server, for code that is not asynchronous.
//!
//! The client's tasks run on the caller's own thread, whenever it waits here. So a message wakes
//! one thread, and not two.

use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use async_nats::connection::State;
use async_nats::{
    Client, ConnectError, ConnectErrorKind, Event, Message, RequestErrorKind, Subscriber, rustls,
};
use broodmate_base::{Error, Result, Stop};
use futures_util::StreamExt;
use futures_util::future::{self, Either};
use futures_util::stream::SelectAll;
use tokio::runtime::{self, Runtime};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use crate::Cluster;
use crate::log::tame;

/// How long the server has to answer.
const PATIENCE: Duration = Duration::from_secs(2);
/// The client gives a connection up when three pings go unanswered.
const PING_INTERVAL: Duration = Duration::from_secs(5);
const RETRY: Duration = Duration::from_millis(200);

pub struct Connection {
    inbox: SelectAll<Subscriber>,
    client: Client,
    bell: Waker,
    runtime: Runtime,
}

/// Ends a wait for messages, from another thread.
#[derive(Clone, Default)]
pub struct Waker(Arc<Notify>);

impl Waker {
    pub fn ring(&self) {
        self.0.notify_one();
    }
}

/// Why a question got no answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Silence {
    NobodyListens,
    NoAnswer,
}

impl Connection {
    /// Waits for the server, unless it is stopped. From then on it reconnects by itself.
    pub fn open(cluster: &Cluster, name: &str, stop: &Stop) -> Result<Option<Self>> {
        let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
        let client = runtime.block_on(async {
            let stopped = async {
                while !stop.is_raised() {
                    sleep(RETRY / 4).await;
                }
            };
            match future::select(pin!(connect(cluster, name)), pin!(stopped)).await {
                Either::Left((client, _)) => client.map(Some),
                Either::Right(_) => Ok(None),
            }
        })?;
        let (inbox, bell) = Default::default();
        Ok(client.map(|client| Self { inbox, client, bell, runtime }))
    }

    pub fn bell(&self) -> Waker {
        self.bell.clone()
    }

    pub fn is_up(&self) -> bool {
        self.client.connection_state() == State::Connected
    }

    /// The most bytes that the server takes in one message.
    pub fn room(&self) -> usize {
        self.client.max_payload()
    }

    pub fn listen(&mut self, subject: String) -> Result<()> {
        let subscriber = self.runtime.block_on(self.client.subscribe(subject));
        self.inbox.push(subscriber.map_err(Error::new)?);
        Ok(())
    }

    /// Answers whoever asks on `subject`, even while waiting for an answer itself.
    pub fn echo(&self, subject: String) -> Result<()> {
        let client = self.client.clone();
        let mut questions = self.runtime.block_on(client.subscribe(subject)).map_err(Error::new)?;
        self.runtime.spawn(async move {
            while let Some(Message { reply, .. }) = questions.next().await {
                if let Some(inbox) = reply.filter(|inbox| inbox.starts_with("_INBOX.")) {
                    let _ = client.publish(inbox.to_string(), Vec::new().into()).await;
                }
            }
        });
        Ok(())
    }

    pub fn stop_listening(&mut self) {
        self.inbox.clear();
    }

    /// Sends a message at the next wait. Like any message, it may be lost.
    pub fn send(&self, subject: &str, payload: impl Into<Vec<u8>>) {
        self.publish(subject, None, payload.into());
    }

    /// The same, with a subject for the answers.
    pub fn send_for(&self, subject: &str, answers: &str, payload: impl Into<Vec<u8>>) {
        self.publish(subject, Some(answers), payload.into());
    }

    fn publish(&self, subject: &str, answers: Option<&str>, payload: Vec<u8>) {
        // The client would queue it, and block once its queue was full.
        if !self.is_up() {
            return;
        }
        let (subject, payload) = (subject.to_owned(), payload.into());
        let published = async {
            match answers.map(str::to_owned) {
                Some(answers) => self.client.publish_with_reply(subject, answers, payload).await,
                None => self.client.publish(subject, payload).await,
            }
        };
        let _ = self.runtime.block_on(async { timeout(PATIENCE, published).await });
    }

    /// Waits for one answer. By then the server has all that was sent before.
    pub fn ask(&self, subject: String, payload: Vec<u8>) -> Result<Message, Silence> {
        if !self.is_up() {
            return Err(Silence::NoAnswer);
        }
        let request = self.client.request(subject, payload.into());
        match self.runtime.block_on(async { timeout(PATIENCE, request).await }) {
            Ok(Ok(message)) => Ok(message),
            Ok(Err(error)) if error.kind() == RequestErrorKind::NoResponders => {
                Err(Silence::NobodyListens)
            }
            _ => Err(Silence::NoAnswer),
        }
    }

    /// The next message, unless the bell rings or the time passes first.
    pub fn receive(&mut self, time: Duration) -> Option<Message> {
        self.runtime.block_on(async {
            // A caller that always has mail waiting must still let its own go out.
            tokio::task::yield_now().await;
            let (rung, message) = (pin!(self.bell.0.notified()), self.inbox.next());
            match timeout(time, future::select(message, rung)).await {
                Ok(Either::Left((message, _))) => message,
                _ => None,
            }
        })
    }
}

async fn connect(cluster: &Cluster, name: &str) -> Result<Client> {
    let Cluster { address, log, .. } = cluster;
    let (mut said_so, mut tls_first) = (false, false);
    loop {
        let (events, is_first) = (log.clone(), AtomicBool::new(true));
        let on_event = move |event| {
            match event {
                Event::Connected if !is_first.swap(false, Ordering::Relaxed) => {
                    events.say("The NATS server is back.");
                }
                Event::Disconnected => events.say("Lost the NATS server; waiting for it."),
                Event::ServerError(error) => {
                    events.say(format_args!("The NATS server says: {}", tame(&error.to_string())));
                }
                _ => {}
            }
            future::ready(())
        };
        let options = cluster.options()?.name(name).ping_interval(PING_INTERVAL);
        let options = options.event_callback(on_event);
        let options =
            options.reconnect_delay_callback(|tries| RETRY * tries.clamp(1, 6) as u32 - RETRY);
        let options = if tls_first { options.tls_first() } else { options };
        let error = match options.connect(&address.servers[..]).await {
            Ok(client) => return Ok(client),
            Err(error) => error,
        };
        // A server with `handshake_first` says nothing until the client starts TLS. One that was
        // only slow answers that handshake in plain text.
        let is_plain_text = matches!(tls_error(&error), Some(rustls::Error::InvalidMessage(_)));
        let was_wrong_guess = tls_first && is_plain_text;
        tls_first = !tls_first && error.kind() == ConnectErrorKind::TimedOut;
        if tls_first || was_wrong_guess {
            continue;
        } else if let Some(refusal) = refusal(&error) {
            return Err(refusal.at(address));
        } else if !std::mem::replace(&mut said_so, true) {
            log.say(format_args!(
                "Waiting for a NATS server at {address} ({}). Start one with `nats-server -js`.",
                tame(&error.to_string())
            ));
        }
        sleep(RETRY).await;
    }
}

/// The error, if waiting will not help it.
fn refusal(error: &ConnectError) -> Option<Error> {
    use ConnectErrorKind::{Authentication, AuthorizationViolation, Tls};
    if matches!(error.kind(), Authentication | AuthorizationViolation) {
        let error = Error::new("the NATS server refused this login");
        Some(error.help("set NATS_USER and NATS_PASSWORD, or NATS_TOKEN, or give --nats-creds"))
    } else if tls_error(error).is_some() || error.kind() == Tls {
        let error = Error::new(tame(&error.to_string()));
        Some(error.help("check --nats-ca, --nats-cert and --nats-key, and the host's name"))
    } else {
        None
    }
}

/// The client reports most failed handshakes as plain I/O errors.
fn tls_error(error: &ConnectError) -> Option<&rustls::Error> {
    std::error::Error::source(error)?.downcast_ref::<io::Error>()?.get_ref()?.downcast_ref()
}
