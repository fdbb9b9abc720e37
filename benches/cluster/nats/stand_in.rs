//! Mock workers, which answer from the recording of a real run instead of playing.

use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Peer, Server};

const FORMAT: u8 = 5;
const PULL_TIME: Duration = Duration::from_millis(50);

type Report<G> = (u8, u64, Option<String>, Vec<(u64, Duration, Option<G>)>);
type Hash = [u8; 32];

/// A game's outcome in the wire format.
#[derive(Clone, Serialize, Deserialize)]
pub struct Game {
    pub moves: Vec<u16>,
    pub scores: Vec<Option<i16>>,
    pub lines: Vec<Vec<u16>>,
    pub notes: Vec<Option<(u8, Duration)>>,
    pub winner: Option<bool>,
    pub margin: u8,
    pub reason: u8,
    pub nodes: u64,
    pub flagged: Option<bool>,
}

/// The messages of real workers during one run.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Recording {
    /// One of their hello messages.
    pub hello: String,
    /// The outcomes by job number, each with the time that it took.
    pub games: BTreeMap<u64, (Duration, Game)>,
}

impl Recording {
    /// Listens to the only run on `server`, from `start` until the run is over.
    pub fn of<T>(server: &Server, start: impl FnOnce() -> T) -> (Self, T) {
        let subjects = ["broodmate.hello", "broodmate.news", "broodmate.reports.*"];
        let (mut peer, mut recording) = (Peer::listening(server, &subjects), Self::default());
        let started = start();
        loop {
            let message = peer.receive();
            if message.subject == "broodmate.hello" {
                recording.hello = String::from_utf8(message.payload).unwrap();
            } else if message.subject != "broodmate.news" {
                let (.., games): Report<Game> = postcard::from_bytes(&message.payload).unwrap();
                let games =
                    games.into_iter().map(|(number, took, game)| (number, (took, game.unwrap())));
                recording.games.extend(games);
            } else if message.payload.ends_with(b"\"first_open\":null}") {
                return (recording, started);
            }
        }
    }
}

/// A message of the queue.
pub struct Batch {
    /// The subject that JetStream wants its acknowledgement on.
    pub receipt: String,
    /// The numbers of its jobs.
    pub numbers: Vec<u64>,
}

/// A mock worker, which the caller drives step by step.
pub struct StandIn<'a> {
    recording: &'a Recording,
    peer: Peer,
    id: u64,
    /// Its hello message.
    pub hello: Value,
    greeted: Instant,
    /// The ID of the run, as it stands in subjects.
    pub run: String,
    assets: HashSet<Hash>,
}

impl<'a> StandIn<'a> {
    /// A mock worker that has not sent its hello yet.
    pub fn new(server: &Server, recording: &'a Recording, name: &str, threads: usize) -> Self {
        let id = RandomState::new().hash_one(name);
        let mut hello: Value = serde_json::from_str(&recording.hello).unwrap();
        (hello["worker"], hello["name"], hello["threads"]) =
            (json!(id), json!(name), json!(threads));
        let subjects = [format!("broodmate.*.{id:016x}"), format!("broodmate.*.{id:016x}.*")];
        let peer = Peer::listening(server, &subjects.each_ref().map(String::as_str));
        let (run, assets) = Default::default();
        Self { recording, peer, id, hello, greeted: Instant::now(), run, assets }
    }

    /// Waits for a run to accept this worker, or to give a reason for refusing it.
    pub fn join(&mut self) -> Result<(), String> {
        self.peer.drain();
        for _ in 0..6000 {
            self.greet();
            std::thread::sleep(Duration::from_millis(10));
            let mut messages = self.peer.drain().into_iter();
            if let Some(answer) = messages.rfind(|message| message.subject.contains(".answers.")) {
                let answer: Value = serde_json::from_slice(&answer.payload).unwrap();
                self.run = format!("{:016x}", answer["run"].as_u64().unwrap());
                return answer["terms"]["Err"].as_str().map_or(Ok(()), |why| Err(why.into()));
            }
        }
        panic!("no run answers");
    }

    fn greet(&mut self) {
        self.peer.send("broodmate.hello", "", self.hello.to_string().as_bytes());
        self.greeted = Instant::now();
    }

    /// Takes a batch, if one comes soon. Like a real worker, it fetches each genome and network once.
    pub fn pull(&mut self) -> Option<Batch> {
        if self.greeted.elapsed() > Duration::from_secs(1) {
            self.greet();
        }
        let next = format!("$JS.API.CONSUMER.MSG.NEXT.broodmate-{}.workers", self.run);
        let inbox = format!("broodmate.pulls.{:016x}", self.id);
        let request = json!({ "batch": 1, "expires": PULL_TIME.as_nanos() as u64 });
        self.peer.send(&next, &inbox, request.to_string().as_bytes());
        let message = loop {
            // Once the queue is deleted, nothing answers.
            match self.peer.receive_within(4 * PULL_TIME)? {
                message if message.subject == inbox => return None,
                message if message.subject.starts_with("broodmate.jobs.") => break message,
                _ => {}
            }
        };
        let (format, numbers, assets): (u8, _, Vec<(&str, Hash)>) =
            postcard::from_bytes(&message.payload).unwrap();
        assert_eq!(format, FORMAT);
        let lacking =
            assets.into_iter().map(|(_, hash)| hash).filter(|&hash| self.assets.insert(hash));
        let lacking = Vec::from_iter(lacking);
        if !lacking.is_empty() {
            let wanted = postcard::to_stdvec(&(FORMAT, self.id, lacking)).unwrap();
            self.peer.send(&format!("broodmate.wanted.{}", self.run), "", &wanted);
        }
        Some(Batch { receipt: message.reply, numbers })
    }

    /// Waits for a batch.
    pub fn take(&mut self) -> Batch {
        (0..1200).find_map(|_| self.pull()).expect("a batch comes")
    }

    /// Sends the recorded results.
    pub fn report(&mut self, batch: &Batch) {
        let recording = self.recording;
        self.send(batch, |number| &recording.games[&number].1);
    }

    /// Sends the recorded results, after `forge` has altered each.
    pub fn report_forged(&mut self, batch: &Batch, forge: fn(&mut Game)) {
        let recording = self.recording;
        self.send(batch, |number| {
            let mut game = recording.games[&number].1.clone();
            forge(&mut game);
            game
        });
    }

    fn send<G: Serialize>(&mut self, batch: &Batch, game: impl Fn(u64) -> G) {
        let played = |&number: &u64| (number, self.recording.games[&number].0, Some(game(number)));
        let games = batch.numbers.iter().map(played).collect();
        let report: Report<G> = (FORMAT, self.id, Some(batch.receipt.clone()), games);
        let report = postcard::to_stdvec(&report).unwrap();
        self.peer.send(&format!("broodmate.reports.{}", self.run), "", &report);
    }
}
