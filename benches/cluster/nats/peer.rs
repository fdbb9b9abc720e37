//! A minimal NATS client.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use super::Server;

/// Only a hung program keeps a peer waiting this long.
const TIMEOUT: Duration = Duration::from_secs(60);

/// A message as a subscriber gets it.
pub struct Message {
    pub subject: String,
    /// The reply subject, or empty if there is none.
    pub reply: String,
    pub payload: Vec<u8>,
}

/// A connection to a server.
pub struct Peer(BufReader<TcpStream>);

impl Peer {
    /// Returns once the server has subscribed it to the `subjects`.
    pub fn listening(server: &Server, subjects: &[&str]) -> Self {
        let stream = TcpStream::connect(&server.address).unwrap();
        stream.set_nodelay(true).unwrap();
        let mut peer = Self(BufReader::new(stream));
        peer.write(b"CONNECT {\"verbose\":false}\r\n");
        for (number, subject) in subjects.iter().enumerate() {
            peer.write(format!("SUB {subject} {number}\r\n").as_bytes());
        }
        peer.drain();
        peer
    }

    /// Publishes a message. `reply` may be empty.
    pub fn send(&mut self, subject: &str, reply: &str, payload: &[u8]) {
        let head = format!("PUB {subject} {reply} {}\r\n", payload.len());
        self.write(&[head.as_bytes(), payload, b"\r\n"].concat());
    }

    /// Waits for a message.
    pub fn receive(&mut self) -> Message {
        self.receive_within(TIMEOUT).expect("a message comes")
    }

    /// Waits for a message for at most `time`.
    pub fn receive_within(&mut self, time: Duration) -> Option<Message> {
        self.until_pong(time).ok().flatten()
    }

    /// Every message that the server has queued for this client so far.
    pub fn drain(&mut self) -> Vec<Message> {
        self.write(b"PING\r\n");
        std::iter::from_fn(|| self.until_pong(TIMEOUT).expect("the server answers")).collect()
    }

    fn until_pong(&mut self, time: Duration) -> io::Result<Option<Message>> {
        self.0.get_ref().set_read_timeout(Some(time))?;
        loop {
            let mut line = String::new();
            assert!(self.0.read_line(&mut line)? > 0, "the server hung up");
            match Vec::from_iter(line.split_whitespace())[..] {
                ["PONG"] => return Ok(None),
                ["PING"] => self.write(b"PONG\r\n"),
                ["MSG", subject, _, ref reply @ .., size] => {
                    let mut payload = vec![0; size.parse().unwrap()];
                    self.0.read_exact(&mut payload).unwrap();
                    return Ok(Some(Message {
                        subject: subject.into(),
                        reply: reply.concat(),
                        payload,
                    }));
                }
                _ => {}
            }
        }
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0.get_mut().write_all(bytes).unwrap();
    }
}
