//! Exporting a player, loading it, and running its search.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fs;
use std::future::{pending, poll_fn};
use std::ops::ControlFlow;
use std::pin::pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use broodmate_core::Seed;
use broodmate_core::embed::image::Fault;
use broodmate_core::embed::{Book, ChessGame, Engine, Limits, LoadError, StackBudget};
use broodmate_core::game::Move;
use broodmate_core::search::{Memory, NoMonitor, Player, Request};

use super::game;
use crate::support::{Sandbox, champion};

fn export(arguments: &str) -> Vec<u8> {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("export {arguments} --embed player.bin"));
    fs::read(sandbox.path("player.bin")).unwrap()
}

fn stopped_clock() -> Duration {
    Duration::ZERO
}

#[test]
fn the_champion_loads_at_any_alignment_and_searches_as_its_genome_does() {
    let (image, game) = (export("champion --book none"), game("", "e4 c5 Nf3"));
    let search = |player: &dyn Player<_>| {
        let request = Request::new(game.record(), Limits::nodes(500));
        player.choose(&request, Memory::new(&mut [0; 2048]), &mut NoMonitor)
    };
    let expected = search(&*champion().player().unwrap());
    assert_ne!(expected, search(&*champion().with_network(None).player().unwrap()));
    for offset in 0..8 {
        let (shifted, mut memory) = ([&vec![0; offset], &image[..]].concat(), [u64::MAX; 1024]);
        let mut engine =
            Engine::load(&shifted[offset..], &mut memory, StackBudget::MIN, stopped_clock).unwrap();
        assert_eq!(search(&engine.player), expected);
        engine.limits = Limits::depth(2);
        assert!(game.legal_moves().contains(&engine.think(&game).run().unwrap()));
    }
}

#[test]
fn what_cannot_be_loaded_is_refused_with_the_reason() {
    let image = [&[0], &export("champion --board microbit --book none")[..]].concat();
    let refusal = |image: &[u8], words, stack| {
        Engine::load(image, &mut vec![0; words], stack, stopped_clock).err()
    };
    let Some(LoadError::Memory(needed)) = refusal(&image[1..], 512, StackBudget::MIN) else {
        panic!()
    };
    assert_eq!(refusal(&image[1..], needed, StackBudget::MIN), None);
    assert_eq!(refusal(&image[1..], needed, StackBudget::kib(4)), Some(LoadError::Stack));
    let foreign = export("agent-ffa1 --book none");
    for (image, fault) in
        [(&[][..], Fault::Empty), (&image[1..900], Fault::Damaged), (&foreign, Fault::Foreign)]
    {
        assert_eq!(refusal(image, needed, StackBudget::MIN), Some(LoadError::Player(fault)));
    }
}

#[test]
fn a_search_keeps_to_the_callers_clock_and_gives_way_to_a_callback_or_a_future() {
    let (image, mut memory, polls) =
        (export("champion --board pico --book none"), [0; 1024], Cell::new(0));
    let clock = || Duration::from_secs(1000) + polls.get() * Duration::from_millis(100);
    let (mut engine, start) =
        (Engine::load(&image, &mut memory, StackBudget::MIN, clock).unwrap(), ChessGame::new());
    let count = || polls.replace(polls.get() + 1);

    engine.think(&start).run_with(|| ControlFlow::Continue(_ = count())).unwrap();
    assert_eq!(polls.take(), 30);
    assert!(engine.hint(&start).run_with(|| ControlFlow::Break(_ = count())).is_some());
    assert_eq!(polls.take(), 1);

    let context = &mut Context::from_waker(Waker::noop());
    let button = poll_fn(|_| if count() == 4 { Poll::Ready("pressed") } else { Poll::Pending });
    let outcome = pin!(engine.think(&start).run_beside(button)).poll(context);
    assert!(matches!(outcome, Poll::Ready((Some(_), Some("pressed")))) && polls.take() == 5);
    let over = game("", "f3 e5 g4 Qh4");
    assert_eq!(
        pin!(engine.think(&over).run_beside(pending::<()>())).poll(context),
        Poll::Ready((None, None))
    );
}

/// The first moves that a player makes without searching, over many readings of its clock.
fn book_moves(image: &[u8], game: &ChessGame) -> BTreeSet<String> {
    let (mut memory, mut micros) = ([0; 1024], 0..);
    let clock = || Duration::from_micros(micros.next().unwrap());
    let mut engine = Engine::load(image, &mut memory, StackBudget::MIN, clock).unwrap();
    let san = |mv: Option<Move>| game.san(mv.unwrap()).unwrap().to_string();
    (0..200).map(|_| san(engine.think(game).run_with(|| panic!("it searched")))).collect()
}

#[test]
fn games_vary_by_a_book_of_the_players_own_or_by_a_polyglot_book() {
    let own = export("champion --board stm32f405");
    let first = book_moves(&own, &ChessGame::new());
    assert!(
        first.len() > 1 && first.iter().all(|text| !book_moves(&own, &game("", text)).is_empty())
    );

    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", "1. b3 h6 1-0\n\n1. b3 a6 0-1\n\n1. g4 d5 0-1\n");
    sandbox.run("book games.pgn --out book.bin");
    let chosen = export(&format!("pico-champion --book '{}'", sandbox.path("book.bin").display()));
    assert_eq!(Vec::from_iter(book_moves(&chosen, &game("", "b3"))), ["a6", "h6"]);

    let mut memory = [0; 1024];
    let mut engine = Engine::load(&chosen, &mut memory, StackBudget::MIN, stopped_clock).unwrap();
    (engine.player.book, engine.limits, engine.seed) =
        (Book::default(), Limits::depth(3), Some(Seed(1)));
    let searched = engine.think(&ChessGame::new()).run().unwrap();
    assert!(!["b3", "g4"].contains(&&*searched.to().to_string()));
}

#[test]
fn export_replaces_only_its_own_files_and_takes_only_bred_players() {
    let sandbox = Sandbox::new();
    for file in ["player.bin", "player.h", "player.bin", "player.h"] {
        sandbox.run(&format!("export champion@microbit --book none --embed {file}"));
    }
    let array = sandbox.read("player.h");
    let numbers = array
        .split(['{', '}'])
        .nth(1)
        .unwrap()
        .split(',')
        .filter_map(|it| it.trim().parse::<u8>().ok());
    assert_eq!(numbers.collect::<Vec<u8>>(), fs::read(sandbox.path("player.bin")).unwrap());
    sandbox.write("mine.h", "int mine;");
    sandbox.refuses("export champion --embed mine.h", 1, &["would overwrite"]);
    sandbox.refuses("export greedy --embed x.bin", 1, &["only a bred player"]);
    sandbox.refuses("export run --pgn --book none", 2, &["--embed"]);
}
