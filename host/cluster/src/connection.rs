//! A blocking connection to the NATS server.
//!
//! The client's tasks run on the caller's thread whenever it waits here, so a message wakes one
//! thread instead of two.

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
use crate::log::sanitise;

/// How long the server has to answer.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(2);
/// The client gives a connection up when three pings go unanswered.
const PING_INTERVAL: Duration = Duration::from_secs(5);
const RETRY_INTERVAL: Duration = Duration::from_millis(200);

pub(crate) struct Connection {
    inbox: SelectAll<Subscriber>,
    client: Client,
    waker: Waker,
    runtime: Runtime,
}

/// Ends a wait for messages, from another thread.
#[derive(Clone, Default)]
pub(crate) struct Waker(Arc<Notify>);

impl Waker {
    pub fn wake(&self) {
        self.0.notify_one();
    }
}

/// Why a request got no reply.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RequestError {
    NoResponders,
    TimedOut,
}

impl Connection {
    /// Waits for the server, or returns `None` if stopped first. Once open, it reconnects by
    /// itself.
    pub fn open(cluster: &Cluster, name: &str, stop: &Stop) -> Result<Option<Self>> {
        let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
        let client = runtime.block_on(async {
            let stopped = async {
                while !stop.is_raised() {
                    sleep(RETRY_INTERVAL / 4).await;
                }
            };
            match future::select(pin!(connect(cluster, name)), pin!(stopped)).await {
                Either::Left((client, _)) => client.map(Some),
                Either::Right(_) => Ok(None),
            }
        })?;
        let (inbox, waker) = Default::default();
        Ok(client.map(|client| Self { inbox, client, waker, runtime }))
    }

    pub fn waker(&self) -> Waker {
        self.waker.clone()
    }

    pub fn is_connected(&self) -> bool {
        self.client.connection_state() == State::Connected
    }

    /// The largest message that the server accepts, in bytes.
    pub fn max_payload(&self) -> usize {
        self.client.max_payload()
    }

    pub fn subscribe(&mut self, subject: String) -> Result<()> {
        let subscriber = self.runtime.block_on(self.client.subscribe(subject));
        self.inbox.push(subscriber.map_err(Error::new)?);
        Ok(())
    }

    /// Sends an empty reply to every request on `subject`, even while waiting for a reply itself.
    pub fn echo(&self, subject: String) -> Result<()> {
        let client = self.client.clone();
        let mut requests = self.runtime.block_on(client.subscribe(subject)).map_err(Error::new)?;
        self.runtime.spawn(async move {
            while let Some(Message { reply, .. }) = requests.next().await {
                if let Some(inbox) = reply.filter(|inbox| inbox.starts_with("_INBOX.")) {
                    let _ = client.publish(inbox.to_string(), Vec::new().into()).await;
                }
            }
        });
        Ok(())
    }

    pub fn unsubscribe_all(&mut self) {
        self.inbox.clear();
    }

    /// Sends a message at the next wait. Like any message, it may be lost.
    pub fn send(&self, subject: &str, payload: impl Into<Vec<u8>>) {
        self.publish(subject, None, payload.into());
    }

    /// Like [`send`](Self::send), with a subject for replies.
    pub fn send_with_reply(&self, subject: &str, reply_to: &str, payload: impl Into<Vec<u8>>) {
        self.publish(subject, Some(reply_to), payload.into());
    }

    fn publish(&self, subject: &str, reply_to: Option<&str>, payload: Vec<u8>) {
        // The client would queue it, and block once its queue was full.
        if !self.is_connected() {
            return;
        }
        let (subject, payload) = (subject.to_owned(), payload.into());
        let published = async {
            match reply_to.map(str::to_owned) {
                Some(reply_to) => self.client.publish_with_reply(subject, reply_to, payload).await,
                None => self.client.publish(subject, payload).await,
            }
        };
        let _ = self.runtime.block_on(async { timeout(REQUEST_TIMEOUT, published).await });
    }

    /// Sends a request and waits for the reply. By then the server has all earlier messages too.
    pub fn request(&self, subject: String, payload: Vec<u8>) -> Result<Message, RequestError> {
        if !self.is_connected() {
            return Err(RequestError::TimedOut);
        }
        let request = self.client.request(subject, payload.into());
        match self.runtime.block_on(async { timeout(REQUEST_TIMEOUT, request).await }) {
            Ok(Ok(message)) => Ok(message),
            Ok(Err(error)) if error.kind() == RequestErrorKind::NoResponders => {
                Err(RequestError::NoResponders)
            }
            _ => Err(RequestError::TimedOut),
        }
    }

    /// The next message, or `None` if the [`Waker`] or the timeout comes first.
    pub fn receive(&mut self, time: Duration) -> Option<Message> {
        self.runtime.block_on(async {
            // Yield, so that outgoing messages are sent even if incoming ones never stop.
            tokio::task::yield_now().await;
            let (woken, message) = (pin!(self.waker.0.notified()), self.inbox.next());
            match timeout(time, future::select(message, woken)).await {
                Ok(Either::Left((message, _))) => message,
                _ => None,
            }
        })
    }
}

async fn connect(cluster: &Cluster, name: &str) -> Result<Client> {
    let Cluster { address, log, .. } = cluster;
    let (mut has_logged, mut tls_first) = (false, false);
    loop {
        let (events, is_first) = (log.clone(), AtomicBool::new(true));
        let on_event = move |event| {
            match event {
                Event::Connected if !is_first.swap(false, Ordering::Relaxed) => {
                    events.info("The NATS server is back.");
                }
                Event::Disconnected => events.info("Lost the NATS server; waiting for it."),
                Event::ServerError(error) => {
                    events.info(format_args!(
                        "The NATS server says: {}",
                        sanitise(&error.to_string())
                    ));
                }
                _ => {}
            }
            future::ready(())
        };
        let options = cluster.options()?.name(name).ping_interval(PING_INTERVAL);
        let options = options.event_callback(on_event);
        let options = options.reconnect_delay_callback(|tries| {
            RETRY_INTERVAL * tries.clamp(1, 6) as u32 - RETRY_INTERVAL
        });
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
        } else if let Some(fatal_error) = fatal_error(&error) {
            return Err(fatal_error.at(address));
        } else if !std::mem::replace(&mut has_logged, true) {
            log.info(format_args!(
                "Waiting for a NATS server at {address} ({}). Start one with `nats-server -js`.",
                sanitise(&error.to_string())
            ));
        }
        sleep(RETRY_INTERVAL).await;
    }
}

/// The error to report, if retrying cannot help.
fn fatal_error(error: &ConnectError) -> Option<Error> {
    use ConnectErrorKind::{Authentication, AuthorizationViolation, Tls};
    if matches!(error.kind(), Authentication | AuthorizationViolation) {
        let error = Error::new("the NATS server refused this login");
        Some(error.help("set NATS_USER and NATS_PASSWORD, or NATS_TOKEN, or give --nats-creds"))
    } else if tls_error(error).is_some() || error.kind() == Tls {
        let error = Error::new(sanitise(&error.to_string()));
        Some(error.help("check --nats-ca, --nats-cert and --nats-key, and the host's name"))
    } else {
        None
    }
}

/// The client reports most failed handshakes as plain I/O errors.
fn tls_error(error: &ConnectError) -> Option<&rustls::Error> {
    std::error::Error::source(error)?.downcast_ref::<io::Error>()?.get_ref()?.downcast_ref()
}
