//! Players in flash, format 1, as release bf751d9 wrote them.
//!
//! Each `.player` file is the player's section of `flash PLAYER --board stm32f405 --out x.bin`, up to
//! the erased flash. Each `.txt` file is the output of that release's twin for [`SCRIPT`].
//! `virus.player` is that of `virus-champion`, whose search has changed since.

use std::fs;
use std::time::Duration;

use broodmate_core::embed::LoadedPlayer;
use broodmate_core::embed::image::Stored;
use broodmate_core::game::Record;
use broodmate_core::game::chess::Chess;
use broodmate_core::game::stones::Virus;
use broodmate_core::search::{Limits, Memory, NoMonitor, Player, Request};
use broodmate_core::species::agent::Agent;
use broodmate_core::species::classic::{Classic, ClassicOct29};
use broodmate_core::species::hybrid::Hybrid;
use broodmate_core::species::phoenix::Phoenix;
use broodmate_core::species::stones::VirusSpecies;
use broodmate_core::uci::{Action, Console, Link, Session};

use super::{SPECIES, assert_alike, board};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/bf751d9/flash");
const SCRIPT: [&str; 3] = [
    "go nodes 2000\n",
    "position startpos moves e2e4 c7c5 g1f3 d7d6\ngo nodes 2000\n",
    "position fen 8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1\ngo nodes 2000\n",
];

/// Calls `read` with an aligned copy of a section.
fn with_stored<T>(section: &[u8], read: impl FnOnce(Stored<'_>) -> T) -> T {
    let mut buffer = vec![0; section.len() + 8];
    let start = buffer.as_ptr().align_offset(8);
    buffer[start..][..section.len()].copy_from_slice(section);
    read(Stored::read(&buffer[start..]).unwrap())
}

/// Calls `play` with the player in a section, as the firmware finds it.
pub fn with_player<T>(section: &[u8], play: impl FnOnce(&LoadedPlayer<Chess>) -> T) -> T {
    with_stored(section, |stored| {
        let player = match stored.edition().species() {
            "hybrid" => stored.load::<Hybrid>(),
            "classic" => stored.load::<Classic>(),
            "classic-oct29" => stored.load::<ClassicOct29>(),
            "agent" => stored.load::<Agent>(),
            _ => stored.load::<Phoenix>(),
        };
        play(&player.unwrap())
    })
}

/// A serial link that delivers the whole script at once.
pub struct Script<I>(pub I, pub Vec<u8>);

impl<I: Iterator<Item = u8>> Link for Script<I> {
    fn read(&mut self) -> Option<u8> {
        self.0.next()
    }

    fn write(&mut self, bytes: &[u8]) {
        self.1.extend(bytes);
    }

    fn now(&mut self) -> Duration {
        Duration::ZERO
    }

    fn idle(&mut self) {
        panic!("the script has ended");
    }
}

fn transcript(player: &LoadedPlayer<Chess>) -> String {
    let board = board("stm32f405");
    let mut link = Script(SCRIPT.iter().flat_map(|lines| lines.bytes()), Vec::new());
    let (mut console, mut session) = (Console::new(&mut link), Session::on_board(board, &[]));
    let mut words = vec![0; board.memory_words];
    for _ in SCRIPT.iter().flat_map(|lines| lines.lines()) {
        if let Some(Action::Go(go)) = console.next_action(&mut session) {
            session.think(&go, player, Memory::with_plies(&mut words, board.plies), &mut console);
        }
    }
    String::from_utf8(link.1).unwrap()
}

#[test]
fn released_players_in_flash_open_and_play_as_they_did() {
    for name in SPECIES.iter().chain(&["hybrid-network"]) {
        let section = fs::read(format!("{FOLDER}/{name}.player")).unwrap();
        let expected = fs::read_to_string(format!("{FOLDER}/{name}.txt")).unwrap();
        assert_alike(&with_player(&section, transcript), &expected, SCRIPT.len(), name);
    }
}

#[test]
fn a_released_virus_player_in_flash_opens_and_scores_as_it_did() {
    let section = fs::read(format!("{FOLDER}/virus.player")).unwrap();
    let position: Virus = "xx5o/xx4oo/2x5/8/8/8/8/o6x x 0 1".parse().unwrap();
    let (record, mut words) = (Record::new(position), [0; Memory::MIN_WORDS]);
    let request = Request::new(&record, Limits::depth(1));
    let choice = with_stored(&section, |stored| {
        let player = stored.load::<VirusSpecies>().unwrap();
        player.choose(&request, Memory::new(&mut words), &mut NoMonitor)
    });
    // The release's score for `go depth 1`.
    assert_eq!(choice.score.unwrap().to_bits(), 152);
}
