//! The board page, in a real browser.

use super::browser::{Browser, END, ENTER, LEFT, RIGHT, SELECT_ALL, TAB};
use super::{Server, blank};
use crate::support::{Sandbox, wait_until};

struct Page {
    browser: Browser,
    server: Server,
    sandbox: Sandbox,
}

impl Page {
    fn open(sandbox: Sandbox, flags: &str) -> Self {
        let (browser, server) = (Browser::start(&sandbox.path("")), Server::start(&sandbox, flags));
        browser.open(&server.url("/viewer"));
        browser.sees("#board[aria-busy=false]", "");
        Self { browser, server, sandbox }
    }

    /// Sets fields of the form, and presses one of its buttons.
    fn start(&self, button: &str, fields: &[(&str, &str)]) {
        fields.iter().for_each(|(id, value)| self.browser.choose(id, value));
        self.browser.evaluate("$('#board').ariaBusy = null");
        self.browser.click(button);
        self.browser.sees("#board[aria-busy]", "");
    }

    /// Presses each square in turn, once the user may move.
    fn press(&self, pointer: &str, squares: &str) {
        self.browser.sees("#board[aria-busy=false]", "");
        for square in squares.split(' ').map(|square| format!("[data-square={square}]")) {
            self.browser.drag(pointer, &square, &square);
        }
    }

    fn paste(&self, text: &str) {
        self.browser.enter("#pasted", text);
        self.browser.click("#pasting button");
        self.browser.finds("$('#pasted').value === ''");
    }

    fn load(&self, input: &str, name: &str, content: impl AsRef<[u8]>) {
        self.sandbox.write(name, content);
        self.browser.enter(input, &self.sandbox.path(name).to_string_lossy());
    }

    fn save(&self) -> String {
        let path = self.sandbox.path("chess.pgn");
        self.browser.click("#save");
        wait_until(|| path.metadata().is_ok_and(|file| file.len() > 0));
        let text = self.sandbox.read("chess.pgn");
        std::fs::remove_file(path).unwrap();
        text.replace('\n', " ")
    }

    fn is_answered(&self, mv: &str) {
        self.browser.sees("[data-ply='1']", mv);
        self.browser.sees("[data-ply='2']", "");
    }
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn a_game_in_play_survives_steps_reloads_links_and_a_restart() {
    let mut page = Page::open(Sandbox::new(), "");
    page.start("#new", &[("#clock", "300 3 5"), ("#level", "1")]);
    page.browser.sees("#board[aria-busy=false]", "");
    page.browser.drag("touch", "[data-square=g1]", "[data-square=f3]");
    page.browser.press(&[LEFT, RIGHT].concat());
    page.is_answered("Nf3");

    page.browser.reload();
    page.is_answered("Nf3");
    page.browser.open(&page.server.url("/league"));
    page.browser.open(&page.server.url("/viewer"));
    page.is_answered("Nf3");
    page.browser.sees("#near .clock.running", "4:5");
    page.browser.open(&page.server.url("/viewer?second=greedy"));
    page.browser.sees("#far", "greedy");
    page.browser.click("#own");
    page.is_answered("Nf3");

    page.press("mouse", "a2");
    let Page { browser, server, sandbox } = &mut page;
    server.restart(sandbox, "", || {
        browser.click("[data-square=a3]");
        browser.sees("#notice", "does not answer");
    });
    browser.sees("[data-ply='4']", "");

    // The form is for the next game, so the names are those who played.
    page.load("#genome", "mine.txt", blank("hybrid"));
    page.browser.sees("#notice", "mine.txt");
    page.browser.click("#resign");
    page.browser.sees("#result", "Black wins: resignation");
    let saved = page.save();
    for part in
        ["[White \"You\"]", "[Black \"champion, level 1\"]", "\"300+3\"", "{resignation} 0-1"]
    {
        assert!(saved.contains(part), "{saved}");
    }
    page.browser.click("#undo");
    page.browser.click("#undo");
    page.browser.finds("$('[data-ply=\"2\"]') && !$('[data-ply=\"3\"]')");
    page.start("#new", &[]);
    page.browser.sees("#far", "mine.txt");
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn moves_are_made_by_mouse_touch_and_keyboard() {
    let page = Page::open(Sandbox::new(), "");
    let browser = &page.browser;
    page.paste("r3k2r/1P6/8/8/8/8/8/R3K2R w KQkq - 0 1");
    page.press("mouse", "e1");
    browser.right_click("[data-square=g1]");
    browser.finds("!$('.selected') && !$('[data-ply]')");
    page.press("mouse", "e1 h1");
    browser.sees("[data-ply='1']", "O-O");
    browser.press(LEFT);
    page.press("touch", "e1 c1");
    browser.sees(".variation", "1. O-O-O");
    browser.press(END);
    page.press("mouse", "e8 d7");
    page.press("mouse", "b7 b8");
    browser.sees("[data-square=b7].choice[data-letter=N]", "");
    page.press("touch", "b7");
    browser.sees("[data-ply='3']", "b8=N+");
    browser.sees("[data-square=d7].check", "");
    browser.enter("#typed", "raxb8\n");
    browser.sees("[data-ply='4']", "Raxb8");

    page.paste("6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1");
    page.start("#from-here", &[]);
    browser.click("#hint");
    browser.sees("[data-square=a8].hint", "");
    browser.evaluate("$('nav a:last-child').focus()");
    browser.press(&[TAB, ENTER, ENTER].concat());
    browser.sees("#result", "White wins: checkmate");

    for (fen, answer) in [
        ("4k3/8/8/8/8/8/8/Q3K3 w - -", "Drawn: agreement"),
        ("q3k3/8/8/8/8/8/8/4K3 w - -", "declined"),
    ] {
        page.paste(fen);
        page.start("#from-here", &[]);
        browser.click("#draw");
        browser.sees("body", answer);
    }

    for (game, pointer, squares) in
        [("virus", "mouse", "a8 c6"), ("ataxx", "touch", "b7"), ("othello", "mouse", "c4")]
    {
        page.start("#new", &[("#game", game)]);
        page.press(pointer, squares);
        page.is_answered(&squares.replace(' ', ""));
    }
    browser.sees("#board > :first-child[data-square=a1]", "");
    page.paste("d3c3b3b2f5a3a1");
    browser.press(END);
    page.press("mouse", "c1");
    browser.sees("#result", "Black passed. White to move");

    page.start("#new", &[("#side", "none")]);
    browser.sees("[data-ply='4']", "");
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn a_file_of_games_is_browsed_analysed_and_saved_whole() {
    let page = Page::open(Sandbox::new(), "");
    let browser = &page.browser;
    let file = "1. e4 e4 *\n\n[Event \"Wien\"]\n[Date \"1922.11.18\"]\n[White \"<b>Réti\"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n\
                [FEN \"7k/P7/8/8/8/8/8/K7 b - - 0 1\"]\n\n1... Kg7 2. a8=R *\n";
    page.load("#load", "games.pgn", Vec::from_iter(file.chars().map(|letter| letter as u8)));
    browser.sees("#near", "<b>Réti");
    browser.sees("#notice", "games.pgn:1");
    browser.press(RIGHT);
    browser.sees("[data-ply='1'][aria-current]", "f3");
    browser.choose("#analyst", "shipped:stm32f405-champion");
    browser.press(&[RIGHT, RIGHT].concat());
    browser.sees("#score", "#−1");
    browser.sees("#line", "2… Qh4#");
    browser.sees("#readings", "Material");
    browser.finds("$('#bar').style.getPropertyValue('--share') === '0%'");
    browser.finds("$('#graph .first').getAttribute('d').match(/L/g).length === 5");
    page.press("mouse", "d7 d5");
    browser.sees(".variation", "2… d5");

    browser.enter("#number", &format!("{SELECT_ALL}2\n"));
    browser.sees("#moves", "1…Kg72.a8=R");
    browser.finds("$('[data-ply=\"1\"]').offsetLeft > $('[data-ply=\"2\"]').offsetLeft");
    browser.press(RIGHT);
    browser.sees("[data-square=g7][data-letter=k]", "");
    browser.reload();
    browser.sees("#count", "2");
    browser.enter("#number", &format!("{SELECT_ALL}1\n"));
    browser.sees(".variation", "2… d5");
    assert_eq!(
        page.save().trim(),
        "[Event \"Wien\"] [Date \"1922.11.18\"] [White \"<b>Réti\"]  1. f3 e5 2. g4 Qh4# ( 2... d5 ) 0-1"
    );
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn a_runs_games_are_shown_and_its_past_champions_play() {
    let sandbox = Sandbox::new();
    sandbox.run("evolve --set 'pairs per step = 4' --games 64");
    let page = Page::open(sandbox, "run");
    let Page { browser, server, sandbox } = &page;
    browser.open(&server.url("/viewer?run=1"));
    browser.sees("#picker:not([hidden])", "");
    browser.press(&[RIGHT, RIGHT, RIGHT, LEFT].concat());
    let second = &server.json("/api/run/games/1")["record"]["nodes"][2]["frame"];
    browser.sees("#moves [data-ply='2'][aria-current]", second["text"].as_str().unwrap());
    let letters = "[...$('#board').children].map((cell) => cell.dataset.letter).join('')";
    assert_eq!(browser.evaluate(letters), second["board"]);

    browser.enter("#history", &LEFT.repeat(20));
    page.paste("4k3/8/8/8/8/8/8/QQ2K3 w - - 0 1");
    let total = sandbox.json("eval run@0 --fen '4k3/8/8/8/8/8/8/QQ2K3 w - - 0 1'")["total"].clone();
    browser.finds(&format!("Math.abs($('#readings tr:last-child td:last-child').textContent.replace(',', '') - {total}) < 0.6"));
    page.start("#new", &[]);
    browser.sees("#far", "run's champion after its first step");
    page.press("mouse", "e2 e4");
    page.is_answered("e4");
}
