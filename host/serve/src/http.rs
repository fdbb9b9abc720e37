//! The HTTP server, with limits on body size, connections, threads and time.

use std::convert::Infallible;
use std::net::{IpAddr, TcpListener};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use broodmate_base::{Error, Result, Stop};
use http_body_util::{BodyExt, Full, Limited};
use hyper::StatusCode;
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::http::request::Parts;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use maud::Markup;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::time::{sleep, timeout};

use crate::{Site, layout, routes};

pub(crate) const MAX_BODY_MEBIBYTES: usize = 2;
const MAX_CONNECTIONS: usize = 128;
const MAX_THREADS: usize = 16;
/// The time allowed for a request's head, and again for its body.
const READ_TIMEOUT: Duration = Duration::from_secs(20);
/// How often the accept loop checks its [`Stop`].
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Only this server's script files may run, and no other page may frame these.
const CONTENT_SECURITY_POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(crate) type HttpResult = Result<Response, HttpError>;

pub(crate) struct Request {
    head: Parts,
    body: Bytes,
    pub(crate) peer: IpAddr,
}

impl Request {
    pub(crate) fn method(&self) -> &str {
        self.head.method.as_str()
    }

    pub(crate) fn path(&self) -> &str {
        self.head.uri.path()
    }

    /// A header's value. One that is not ASCII counts as empty, not as absent.
    pub(crate) fn header(&self, name: HeaderName) -> Option<&str> {
        self.head.headers.get(name).map(|value| value.to_str().unwrap_or_default())
    }

    /// The values of the query parameter `name`, skipping any that do not parse.
    pub(crate) fn query_values<T: FromStr>(&self, name: &str) -> impl Iterator<Item = T> {
        let pairs = form_urlencoded::parse(self.head.uri.query().unwrap_or_default().as_bytes());
        pairs.filter(move |(key, _)| key == name).filter_map(|(_, value)| value.parse().ok())
    }

    pub(crate) fn json<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(&self.body).map_err(|error| Error::new(error).at("the request"))
    }
}

pub(crate) struct Response {
    content_type: &'static str,
    body: Bytes,
}

impl Response {
    pub(crate) fn new(content_type: &'static str, body: impl Into<Bytes>) -> Self {
        Self { content_type, body: body.into() }
    }

    pub(crate) fn html(page: String) -> Self {
        Self::new("text/html; charset=utf-8", page)
    }

    pub(crate) fn fragment(markup: Markup) -> Self {
        Self::html(markup.into_string())
    }

    pub(crate) fn text(text: impl Into<Bytes>) -> Self {
        Self::new("text/plain; charset=utf-8", text)
    }

    pub(crate) fn json(value: &impl Serialize) -> Self {
        Self::new("application/json", serde_json::to_vec(value).expect("all keys are text"))
    }
}

pub(crate) struct HttpError(pub(crate) StatusCode, pub(crate) Error);

impl HttpError {
    pub(crate) fn not_found() -> Self {
        Self(StatusCode::NOT_FOUND, Error::new("there is no such page"))
    }
}

impl From<Error> for HttpError {
    fn from(error: Error) -> Self {
        Self(StatusCode::BAD_REQUEST, error)
    }
}

/// Serves `site` until `stop` is raised.
pub fn listen(listener: TcpListener, site: &Arc<Site>, stop: &Stop) -> Result<()> {
    listener.set_nonblocking(true)?;
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_all().max_blocking_threads(MAX_THREADS).build()?.block_on(async {
        // Each connection holds a clone of `open`, so its reference count counts them.
        let (listener, open) = (tokio::net::TcpListener::from_std(listener)?, Arc::new(()));
        while !stop.is_raised() {
            if Arc::strong_count(&open) > MAX_CONNECTIONS {
                sleep(POLL_INTERVAL).await;
                continue;
            }
            let Ok(accepted) = timeout(POLL_INTERVAL, listener.accept()).await else { continue };
            let Ok((stream, peer)) = accepted else {
                sleep(POLL_INTERVAL).await;
                continue;
            };
            let (site, open) = (Arc::clone(site), Arc::clone(&open));
            tokio::spawn(async move {
                let service = service_fn(|request| respond(Arc::clone(&site), request, peer.ip()));
                let mut server = http1::Builder::new();
                server.timer(TokioTimer::new()).header_read_timeout(READ_TIMEOUT);
                // Errors here affect only this client.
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
) -> Result<hyper::Response<Full<Bytes>>, Infallible> {
    let (head, body) = request.into_parts();
    let request = Request { head, body: Bytes::new(), peer };
    let wants_page =
        request.header(header::ACCEPT).is_some_and(|types| types.starts_with("text/html"));
    let (status, Response { content_type, body }) = match handle(site, request, body).await {
        Ok(response) => (StatusCode::OK, response),
        Err(HttpError(status, error)) if wants_page => (status, layout::error_page(&error)),
        Err(HttpError(status, error)) => (status, Response::text(error.to_string())),
    };
    let mut response = hyper::Response::new(Full::new(body));
    *response.status_mut() = status;
    for (name, value) in [
        (header::CONTENT_TYPE, content_type),
        (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    Ok(response)
}

async fn handle(site: Arc<Site>, mut request: Request, body: Incoming) -> HttpResult {
    site.guard.check_origin(&request)?;
    request.body = timeout(READ_TIMEOUT, read_body(body)).await.map_err(|_| {
        HttpError(StatusCode::REQUEST_TIMEOUT, Error::new("the request took too long to arrive"))
    })??;
    // A user's species may panic.
    let handled = tokio::task::spawn_blocking(move || routes::dispatch(&site, &request)).await;
    handled.map_err(|panic| HttpError(StatusCode::INTERNAL_SERVER_ERROR, Error::new(panic)))?
}

async fn read_body(mut body: Incoming) -> Result<Bytes, HttpError> {
    if let Ok(whole) = Limited::new(&mut body, MAX_BODY_MEBIBYTES << 20).collect().await {
        return Ok(whole.to_bytes());
    }
    // Drain the body: a client that is cut off while sending never reads the error.
    while let Some(Ok(_)) = body.frame().await {}
    let error =
        Error::new(format!("this is more than the {MAX_BODY_MEBIBYTES} MiB that may be sent"));
    Err(HttpError(StatusCode::PAYLOAD_TOO_LARGE, error.help("send one genome, or fewer games")))
}
