//! The real pages, in a real browser.

use super::browser::Browser;
use super::{Server, blank};
use crate::support::{Sandbox, wait_until};

/// WebDriver's key codes.
const LEFT: &str = "\u{E012}";
const RIGHT: &str = "\u{E014}";
const END: &str = "\u{E010}";
const SELECT_ALL: &str = "\u{E009}a\u{E000}";

/// All the pages share one browser, because starting it takes longer than testing any of them.
#[test]
#[ignore = "needs chromium and chromedriver"]
fn every_page_works_with_no_error_on_the_console() {
    let sandbox = Sandbox::new();
    let browser = Browser::start(&sandbox.path(""));
    sandbox.run("evolve --set 'pairs per step = 4' --games 64");
    // With a token, which the pages must carry from the link to each change.
    let server =
        Server::start(&sandbox, "run --league league --game othello --depth 1 --token secret");
    for part in [dashboard, viewer, play, league, report] {
        part(&browser, &server, &sandbox);
        assert_eq!(browser.errors(), [(); 0].map(serde_json::Value::from));
    }
}

fn dashboard(browser: &Browser, server: &Server, sandbox: &Sandbox) {
    let _breeder = sandbox.start("evolve --time 1h --threads 1");
    browser.open(&server.link);
    browser.sees("#state", "Breeding");
    browser.sees("#status", " min ");
    browser.sees("#plots", "Strength over games");
    browser.click("#panel summary");
    browser.enter("[name=lambda]", &format!("{SELECT_ALL}0.25\n"));
    browser.sees("#orders", "lambda = 0.25, from step");
    assert!(sandbox.run("export run --settings").contains(": lambda = 0.25"));

    for (action, state) in [("pause", "Paused"), ("resume", "Breeding"), ("pause", "Paused")] {
        browser.evaluate(&format!("$('[data-action={action}]').click()"));
        browser.sees("#state", state);
    }
    browser.evaluate("$('[data-gene=\"2\"] summary').click()");
    browser.sees("[data-gene='2'][open] figure", "Queen Endgame");
}

fn viewer(browser: &Browser, server: &Server, sandbox: &Sandbox) {
    browser.open(&server.url("/viewer?run=1"));
    browser.sees("#picker:not([hidden])", "");
    browser.enter("body", &[RIGHT, RIGHT, RIGHT, LEFT].concat());
    let second = &server.json("/api/run/games/1")["shown"]["frames"][2];
    browser.sees("#moves [data-ply='2'][aria-current]", second["after"].as_str().unwrap());
    let letters = "[...$('#board').children].map((cell) => cell.dataset.letter).join('')";
    assert_eq!(browser.evaluate(letters), second["board"]);
    browser.sees("#readings", "Material");

    sandbox.write("two.pgn", "[White \"<b>w\"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n[FEN \"7k/P7/8/8/8/8/8/K7 w - - 0 1\"]\n\n*\n");
    browser.enter("#load", &sandbox.path("two.pgn").to_string_lossy());
    browser.sees("#near", "<b>w");
    browser.enter("body", END);
    browser.sees("#result", "Black wins: checkmate");
    browser.click("#save");
    wait_until(|| sandbox.path("chess.pgn").exists() && sandbox.read("chess.pgn").contains("Qh4#"));

    browser.enter("#number", &format!("{SELECT_ALL}2\n"));
    browser.sees("[data-square=a7][data-letter=P]", "");
    make_move(browser, "mouse", &["a7", "a8"]);
    browser
        .evaluate("[...$('#choices').children].find((own) => own.textContent[3] == 'R').click()");
    browser.sees("#moves", "a8=R+");
}

/// Presses each square in turn, once the page knows the legal moves.
fn make_move(browser: &Browser, pointer: &str, squares: &[&str]) {
    browser.sees("#board[aria-busy=false]", "");
    for square in squares {
        let square = format!("[data-square={square}]");
        browser.drag(pointer, &square, &square);
    }
}

fn play(browser: &Browser, server: &Server, _: &Sandbox) {
    let is_answered = |mv: &str| {
        browser.sees("[data-ply='1']", mv);
        browser.sees("[data-ply='2']", "");
    };
    browser.open(&server.url("/viewer?second=run:"));
    browser.sees("#board[aria-busy=false]", "");
    browser.drag("touch", "[data-square=g1]", "[data-square=f3]");
    is_answered("Nf3");
    for (place, pointer, squares) in
        [(1, "mouse", &["a8", "c6"][..]), (2, "touch", &["b7"]), (3, "mouse", &["c4"])]
    {
        browser.choose("#game", place);
        browser.sees("#moves:empty", "");
        make_move(browser, pointer, squares);
        is_answered(&squares.concat());
    }
    // With no human player, the game plays on by itself.
    browser.choose("#player0", 1);
    browser.sees("[data-ply='4']", "");
}

fn league(browser: &Browser, server: &Server, sandbox: &Sandbox) {
    const NAME: &str = "<img src=x onerror=alert(1)>";
    sandbox.write("othello.txt", blank("othello"));
    sandbox.run(&format!("submit othello.txt --name first --to {}", server.link));
    browser.open(&server.url("/league"));
    browser.enter("[name=genome]", &sandbox.path("othello.txt").to_string_lossy());
    browser.enter("[name=name]", &format!("{NAME}\n"));
    browser.sees("#notice", &format!("{NAME} has joined"));
    browser.sees("#standings tr[data-elo]", "");
    browser.evaluate("$('[data-sort=eigenrank]').click()");
    browser.sees(".sort[aria-pressed=true]", "Eigenrank");
    browser.click("[href$=cross-table]");
    browser.sees(".cross", NAME);
    browser.click(".cross a");
    browser.click("td a[href^='/viewer']");
    browser.sees(".table", NAME);
    assert_eq!(browser.evaluate("document.images.length"), 0);
}

fn report(browser: &Browser, _: &Server, sandbox: &Sandbox) {
    sandbox.run("report run");
    browser.open(&format!("file://{}", sandbox.path("report.html").display()));
    browser.sees("pre", "lambda = 0.25");
    assert_eq!(browser.evaluate("performance.getEntriesByType('resource').length"), 0);
}
