//! HTTP, with a limit on all that a client can take up.

use std::convert::Infallible;
use std::net::{IpAddr, TcpListener};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use broodmate_base::{Error, Result, Stop};
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::http::request::Parts;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use maud::Markup;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::time::{sleep, timeout};

use crate::{Site, shell};

const MOST_MEBIBYTES: usize = 2;
const MOST_CONNECTIONS: usize = 128;
const MOST_THREADS: usize = 16;
/// For a request's head, and again for its body.
const PATIENCE: Duration = Duration::from_secs(20);
/// How often a raised [`Stop`] is looked for.
const TICK: Duration = Duration::from_millis(100);

/// No script runs but our own files, and no other page may frame ours.
const POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub type Answer = Result<Reply, Refusal>;

pub struct Request {
    head: Parts,
    body: Bytes,
    pub peer: IpAddr,
}

impl Request {
    pub fn method(&self) -> &str {
        self.head.method.as_str()
    }

    pub fn path(&self) -> &str {
        self.head.uri.path()
    }

    /// One that is not text counts as empty, and not as absent.
    pub fn header(&self, name: HeaderName) -> Option<&str> {
        self.head.headers.get(name).map(|value| value.to_str().unwrap_or_default())
    }

    /// Each number that the query gives for `name`.
    pub fn numbers<T: FromStr>(&self, name: &str) -> impl Iterator<Item = T> {
        let pairs = self.head.uri.query().unwrap_or_default().split('&');
        pairs.filter_map(move |pair| pair.strip_prefix(name)?.strip_prefix('=')?.parse().ok())
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(&self.body).map_err(|error| Error::new(error).at("the request"))
    }
}

pub struct Reply {
    kind: &'static str,
    body: Bytes,
}

impl Reply {
    pub fn new(kind: &'static str, body: impl Into<Bytes>) -> Self {
        Self { kind, body: body.into() }
    }

    pub fn html(page: String) -> Self {
        Self::new("text/html; charset=utf-8", page)
    }

    pub fn fragment(markup: Markup) -> Self {
        Self::html(markup.into_string())
    }

    pub fn text(text: impl Into<Bytes>) -> Self {
        Self::new("text/plain; charset=utf-8", text)
    }

    pub fn json(value: &impl Serialize) -> Self {
        Self::new("application/json", serde_json::to_vec(value).expect("all keys are text"))
    }
}

pub struct Refusal(pub StatusCode, pub Error);

impl Refusal {
    pub fn not_found() -> Self {
        Self(StatusCode::NOT_FOUND, Error::new("there is no such page"))
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(StatusCode::BAD_REQUEST, error)
    }
}

/// Answers requests until `stop` is raised.
pub fn listen(listener: TcpListener, site: &Arc<Site>, stop: &Stop) -> Result<()> {
    listener.set_nonblocking(true)?;
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_all().max_blocking_threads(MOST_THREADS).build()?.block_on(async {
        // Each connection holds a clone of `open`.
        let (listener, open) = (tokio::net::TcpListener::from_std(listener)?, Arc::new(()));
        while !stop.is_raised() {
            if Arc::strong_count(&open) > MOST_CONNECTIONS {
                sleep(TICK).await;
                continue;
            }
            let Ok(accepted) = timeout(TICK, listener.accept()).await else { continue };
            let Ok((stream, peer)) = accepted else {
                sleep(TICK).await;
                continue;
            };
            let (site, open) = (Arc::clone(site), Arc::clone(&open));
            tokio::spawn(async move {
                let service = service_fn(|request| respond(Arc::clone(&site), request, peer.ip()));
                let mut server = http1::Builder::new();
                server.timer(TokioTimer::new()).header_read_timeout(PATIENCE);
                // A client that breaks off harms only itself.
                let _ = stream.set_nodelay(true);
                let _ = server.serve_connection(TokioIo::new(stream), service).await;
                drop(open);
            });
        }
        Ok(())
    })
}

async fn respond(
    site: Arc<Site>,
    request: hyper::Request<Incoming>,
    peer: IpAddr,
) -> Result<Response<Full<Bytes>>, Infallible> {
    let (head, body) = request.into_parts();
    let request = Request { head, body: Bytes::new(), peer };
    let wants_page =
        request.header(header::ACCEPT).is_some_and(|kinds| kinds.starts_with("text/html"));
    let (status, Reply { kind, body }) = match answer(site, request, body).await {
        Ok(reply) => (StatusCode::OK, reply),
        Err(Refusal(status, error)) if wants_page => (status, shell::apology(&error)),
        Err(Refusal(status, error)) => (status, Reply::text(error.to_string())),
    };
    let mut response = Response::new(Full::new(body));
    *response.status_mut() = status;
    for (name, value) in [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    Ok(response)
}

async fn answer(site: Arc<Site>, mut request: Request, body: Incoming) -> Answer {
    site.guard.check_source(&request)?;
    request.body = timeout(PATIENCE, read(body)).await.map_err(|_| {
        Refusal(StatusCode::REQUEST_TIMEOUT, Error::new("the request took too long to arrive"))
    })??;
    // A user's species may panic.
    let answered = tokio::task::spawn_blocking(move || site.answer(&request)).await;
    answered.map_err(|panic| Refusal(StatusCode::INTERNAL_SERVER_ERROR, Error::new(panic)))?
}

async fn read(mut body: Incoming) -> Result<Bytes, Refusal> {
    if let Ok(whole) = Limited::new(&mut body, MOST_MEBIBYTES << 20).collect().await {
        return Ok(whole.to_bytes());
    }
    // A client that is cut off while it sends never reads why.
    while let Some(Ok(_)) = body.frame().await {}
    let error = Error::new(format!("this is more than the {MOST_MEBIBYTES} MiB that may be sent"));
    Err(Refusal(StatusCode::PAYLOAD_TOO_LARGE, error.help("send one genome, or fewer games")))
}
