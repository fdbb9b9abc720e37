//! `broodmate serve`, over HTTP and in a browser.

mod board_page;
pub mod browser;
#[cfg(unix)]
mod dashboard_page;
mod league;
mod league_page;
mod safety;
mod viewer;

use serde_json::Value;

use crate::support::{Running, Sandbox};

/// A server on a free port, which is killed when this is dropped.
pub struct Server {
    /// The URL that the server printed, with any token.
    pub link: String,
    /// The host and the port.
    place: String,
    process: Running,
}

impl Server {
    pub fn start(sandbox: &Sandbox, flags: &str) -> Self {
        let mut process = sandbox.start(&format!("serve --port 0 --threads 1 {flags}"));
        let link = process.until("http://").remove(0).replace("localhost", "127.0.0.1");
        Self { place: link.split('/').nth(2).unwrap().into(), link, process }
    }

    /// Kills it, and starts another on its port once `meanwhile` has returned.
    fn restart(&mut self, sandbox: &Sandbox, flags: &str, meanwhile: impl FnOnce()) {
        self.process.child.kill().and_then(|()| self.process.child.wait()).unwrap();
        meanwhile();
        let port = self.place.rsplit(':').next().unwrap();
        self.process = sandbox.start(&format!("serve --port {port} --threads 1 {flags}"));
        self.process.until("http://");
    }

    fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.place)
    }

    fn get(&self, path: &str) -> String {
        let (status, text) = send(minreq::get(self.url(path)));
        assert_eq!(status, 200, "{path}: {text}");
        text
    }

    fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.get(path)).unwrap()
    }

    fn request(&self, path: &str, body: &Value) -> minreq::Request {
        minreq::post(self.url(path))
            .with_header("Content-Type", "application/json")
            .with_body(body.to_string())
    }

    #[track_caller]
    fn post(&self, path: &str, body: &Value) -> Value {
        let (status, text) = send(self.request(path, body));
        assert_eq!(status, 200, "{path}: {text}");
        serde_json::from_str(&text).unwrap()
    }

    #[track_caller]
    fn refuses(&self, path: &str, body: &Value, status: u16, words: &str) {
        let (own, text) = send(self.request(path, body));
        assert!(own == status && text.contains(words), "{own}: {text}");
    }
}

fn send(request: minreq::Request) -> (u16, String) {
    let reply = request.with_timeout(60).send().unwrap();
    (reply.status_code, reply.as_str().unwrap().into())
}

/// The text of a genome with default values.
fn blank(species: &str) -> String {
    format!("ID: 0\nSpecies: {species}\nEND\n")
}
