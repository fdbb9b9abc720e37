//! Server addresses, logins and TLS. No secret that is read here is ever shown.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use async_nats::{ConnectOptions, ServerAddr};
use broodmate_base::{Error, Result};
use percent_encoding::percent_decode_str;

use crate::Cluster;

#[derive(Clone)]
pub(crate) struct Address {
    /// The servers, with logins removed from their URLs.
    pub servers: Vec<ServerAddr>,
    login: Option<Login>,
}

#[derive(Clone)]
enum Login {
    Token(String),
    User { name: String, password: String },
}

impl Address {
    pub fn read(text: &str) -> Result<Self> {
        let invalid = || {
            Error::new("this is not the URL of a NATS server").help(
                "write nats://HOST:PORT or tls://HOST:PORT, and escape any of ,/?#@ in a password \
                 with %",
            )
        };
        let mut address = Self { servers: Vec::new(), login: None };
        for text in text.split(',') {
            let mut url = text.trim().parse::<ServerAddr>().map_err(|_| invalid())?.into_inner();
            let decoded = |part| percent_decode_str(part).decode_utf8_lossy().into_owned();
            address.login = match (decoded(url.username()), url.password().map(decoded)) {
                (name, Some(password)) => Some(Login::User { name, password }),
                (token, None) if !token.is_empty() => Some(Login::Token(token)),
                _ => address.login,
            };
            url.set_username("").and(url.set_password(None)).map_err(|()| invalid())?;
            // With an unescaped `/`, `?` or `#` in a password, part of the login would parse as the
            // host.
            let is_plain = url.path().len() <= 1 && url.query().or(url.fragment()).is_none();
            if !is_plain || !["nats", "tls"].contains(&url.scheme()) {
                return Err(invalid());
            }
            address.servers.push(ServerAddr::from_url(url).map_err(|_| invalid())?);
        }
        // An unescaped comma would do the same.
        let first_lacks_it = text.split_once(',').is_some_and(|(first, _)| !first.contains('@'));
        if address.login.is_some() && first_lacks_it { Err(invalid()) } else { Ok(address) }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&Vec::from_iter(self.servers.iter().map(ServerAddr::as_url_str)).join(","))
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl Cluster {
    /// Sets the login, unless the URL has one. Without a `user`, the `secret` is a token.
    pub fn or_login(&mut self, user: Option<String>, secret: String) {
        self.address.login.get_or_insert(match user {
            Some(name) => Login::User { name, password: secret },
            None => Login::Token(secret),
        });
    }

    pub(super) fn options(&self) -> Result<ConnectOptions> {
        // The NATS client ignores a login in a URL.
        let mut options = match self.address.login.clone() {
            Some(Login::Token(token)) => ConnectOptions::with_token(token),
            Some(Login::User { name, password }) => {
                ConnectOptions::with_user_and_password(name, password)
            }
            None => ConnectOptions::new(),
        };
        if let Some(path) = &self.credentials {
            options = with_credentials(options, path)?;
        }
        if let Some(path) = &self.authority {
            options = options.add_root_certificates(readable(path)?).require_tls(true);
        }
        if let Some([certificate, key]) = &self.identity {
            options = options
                .add_client_certificate(readable(certificate)?, readable(key)?)
                .require_tls(true);
        }
        Ok(options)
    }
}

fn with_credentials(options: ConnectOptions, path: &Path) -> Result<ConnectOptions> {
    let text = fs::read_to_string(path).map_err(|error| Error::file(path, error))?;
    if text.trim().starts_with("SU") {
        return Ok(options.nkey(text.trim().into()));
    }
    options.credentials(&text).map_err(|_| {
        Error::new("these are not NATS credentials")
            .at(path.display())
            .help("name a .creds file, or one that holds only a user's NKey seed")
    })
}

/// Checks that a file can be read. The NATS client would report a missing one as a server that is
/// not up yet.
fn readable(path: &Path) -> Result<PathBuf> {
    fs::read(path).map(|_| path.into()).map_err(|error| Error::file(path, error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_login_is_decoded_and_never_shown() {
        let address = Address::read("nats://ann:s%40cret@one:1, tls://two:2").unwrap();
        assert_eq!(address.to_string(), "nats://one:1,tls://two:2");
        assert!(
            matches!(address.login, Some(Login::User { password, .. }) if password == "s@cret")
        );
        let address = Address::read("s3cret@one").unwrap();
        assert_eq!(address.to_string(), "nats://one");
        assert!(matches!(address.login, Some(Login::Token(token)) if token == "s3cret"));
    }

    #[test]
    fn a_wrong_url_is_refused_without_quoting_it() {
        for url in ["", "ws://one", "http://ann:s3cret@one", "s3cret/x@one", "s3cret,x@one"] {
            assert!(!Address::read(url).unwrap_err().to_string().contains("s3cret"), "{url}");
        }
    }
}
