//! Access control: host and origin checks, the token, and the rate limit.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use broodmate_base::{Error, Result};
use hyper::http::uri::Authority;
use hyper::{StatusCode, header};

use crate::http::{HttpError, Request};

const MINUTE: Duration = Duration::from_secs(60);

/// Decides which requests are allowed.
pub struct Guard {
    /// Allowed host names, besides `localhost` and IP addresses.
    names: Vec<String>,
    token: Option<String>,
    /// The most submissions a minute from one address.
    rate: usize,
    /// The submissions of the last minute, oldest first.
    submissions: Mutex<VecDeque<(Instant, IpAddr)>>,
}

impl Guard {
    /// A server that is reachable beyond loopback always has a token. If none is given, a random
    /// one is generated.
    pub fn new(
        address: IpAddr,
        names: Vec<String>,
        token: Option<String>,
        rate: usize,
    ) -> Result<Self> {
        let token = match token {
            None if !address.is_loopback() || !names.is_empty() => {
                let mut bytes = [0; 16];
                getrandom::fill(&mut bytes).map_err(Error::new)?;
                Some(format!("{:032x}", u128::from_le_bytes(bytes)))
            }
            token => token,
        };
        Ok(Self { names, token, rate, submissions: Mutex::default() })
    }

    /// The token that requests must carry to change anything.
    pub fn token(&self) -> Option<&str> {
        self.token.as_deref()
    }

    /// Blocks cross-site requests by their `Origin` header, and DNS rebinding by their `Host`.
    pub(crate) fn check_origin(&self, request: &Request) -> Result<(), HttpError> {
        let host = request.header(header::HOST).unwrap_or_default();
        let is_same_origin =
            |origin: &str| origin.split_once("://").is_some_and(|(_, authority)| authority == host);
        let is_json = |kind: &str| kind.starts_with("application/json");
        let error = if !host.parse().is_ok_and(|host: Authority| self.is_allowed_host(host.host()))
        {
            Error::new(format!("this server does not answer to `{host}`"))
                .help("use its address, or start it with --host NAME")
        } else if !request.header(header::ORIGIN).is_none_or(is_same_origin) {
            Error::new("this request comes from another site")
        } else if request.method() == "POST"
            && !request.header(header::CONTENT_TYPE).is_some_and(is_json)
        {
            // A form cannot send JSON, and a cross-site script cannot without a CORS preflight.
            Error::new("this request is not JSON").help("send `Content-Type: application/json`")
        } else {
            return Ok(());
        };
        Err(HttpError(StatusCode::FORBIDDEN, error))
    }

    pub(crate) fn check_token(&self, request: &Request) -> Result<(), HttpError> {
        let given =
            request.header(header::AUTHORIZATION).and_then(|value| value.strip_prefix("Bearer "));
        if self.token().is_none_or(|token| constant_time_eq(token, given.unwrap_or_default())) {
            return Ok(());
        }
        let error = Error::new("a change needs this server's token");
        Err(HttpError(
            StatusCode::UNAUTHORIZED,
            error.help("it is in the link that `serve` printed"),
        ))
    }

    /// A sliding-window rate limit. Invalid submissions count too.
    pub(crate) fn check_rate(&self, peer: IpAddr) -> Result<(), HttpError> {
        let mut submissions = self.submissions.lock().unwrap_or_else(PoisonError::into_inner);
        submissions.retain(|(time, _)| time.elapsed() < MINUTE);
        let mut recent = submissions.iter().rev().filter(|&&(_, from)| from == peer);
        if let Some((oldest, _)) = recent.nth(self.rate - 1) {
            let wait = MINUTE.saturating_sub(oldest.elapsed()).as_secs() + 1;
            let error = Error::new(format!("one address may submit {} times a minute", self.rate));
            return Err(HttpError(
                StatusCode::TOO_MANY_REQUESTS,
                error.help(format!("try again in {wait} s")),
            ));
        }
        submissions.push_back((Instant::now(), peer));
        Ok(())
    }

    fn is_allowed_host(&self, name: &str) -> bool {
        let mut names = self.names.iter().map(String::as_str).chain(["localhost"]);
        name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || names.any(|allowed| allowed.eq_ignore_ascii_case(name))
    }
}

/// Compares in constant time, so that timing does not leak the token.
fn constant_time_eq(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().zip(b.bytes()).fold(0, |all, (a, b)| all | (a ^ b)) == 0
}
