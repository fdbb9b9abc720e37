//! Who may ask for what.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use broodmate_base::{Error, Result};
use hyper::http::uri::Authority;
use hyper::{StatusCode, header};

use crate::http::{Refusal, Request};

const MINUTE: Duration = Duration::from_secs(60);

pub struct Guard {
    /// What the server may be called, besides `localhost` and an address.
    names: Vec<String>,
    token: Option<String>,
    /// How many submissions a minute may come from one address.
    rate: usize,
    /// Those of the last minute, oldest first.
    submissions: Mutex<VecDeque<(Instant, IpAddr)>>,
}

impl Guard {
    /// Beyond loopback there is always a token, which is made up if none is given.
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

    pub fn token(&self) -> Option<&str> {
        self.token.as_deref()
    }

    /// Refuses what another web page has made a browser send. Such a page either shows its own
    /// `Origin`, or has pointed its own name at this machine, and so shows that as the `Host`.
    pub(super) fn check_source(&self, request: &Request) -> Result<(), Refusal> {
        let host = request.header(header::HOST).unwrap_or_default();
        let is_own = |origin: &str| origin.split_once("://").is_some_and(|(_, own)| own == host);
        let is_json = |kind: &str| kind.starts_with("application/json");
        let error = if !host.parse().is_ok_and(|host: Authority| self.is_called(host.host())) {
            Error::new(format!("this server does not answer to `{host}`"))
                .help("use its address, or start it with --host NAME")
        } else if !request.header(header::ORIGIN).is_none_or(is_own) {
            Error::new("this request comes from another site")
        } else if request.method() == "POST"
            && !request.header(header::CONTENT_TYPE).is_some_and(is_json)
        {
            // No form can send JSON, and no script may without asking.
            Error::new("this request is not JSON").help("send `Content-Type: application/json`")
        } else {
            return Ok(());
        };
        Err(Refusal(StatusCode::FORBIDDEN, error))
    }

    pub(super) fn check_token(&self, request: &Request) -> Result<(), Refusal> {
        let given =
            request.header(header::AUTHORIZATION).and_then(|own| own.strip_prefix("Bearer "));
        if self.token().is_none_or(|token| is_same(token, given.unwrap_or_default())) {
            return Ok(());
        }
        let error = Error::new("a change needs this server's token");
        Err(Refusal(StatusCode::UNAUTHORIZED, error.help("it is in the link that `serve` printed")))
    }

    /// Counts a submission, whether or not it turns out to be sound.
    pub(super) fn check_rate(&self, peer: IpAddr) -> Result<(), Refusal> {
        let mut submissions = self.submissions.lock().unwrap_or_else(PoisonError::into_inner);
        submissions.retain(|(time, _)| time.elapsed() < MINUTE);
        let mut own = submissions.iter().rev().filter(|&&(_, from)| from == peer);
        if let Some((oldest, _)) = own.nth(self.rate - 1) {
            let wait = MINUTE.saturating_sub(oldest.elapsed()).as_secs() + 1;
            let error = Error::new(format!("one address may submit {} times a minute", self.rate));
            return Err(Refusal(
                StatusCode::TOO_MANY_REQUESTS,
                error.help(format!("try again in {wait} s")),
            ));
        }
        submissions.push_back((Instant::now(), peer));
        Ok(())
    }

    fn is_called(&self, name: &str) -> bool {
        let mut names = self.names.iter().map(String::as_str).chain(["localhost"]);
        name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || names.any(|own| own.eq_ignore_ascii_case(name))
    }
}

/// Takes as long wherever the two differ.
fn is_same(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().zip(b.bytes()).fold(0, |all, (a, b)| all | (a ^ b)) == 0
}
