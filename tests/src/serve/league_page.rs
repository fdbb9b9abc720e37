//! A league's pages, in a real browser.

use super::browser::Browser;
use super::{Server, blank};
use crate::support::{Sandbox, wait_until};

const NAME: &str = "<img src=x onerror=alert(1)>";

#[test]
#[ignore = "needs chromium and chromedriver"]
fn a_player_is_submitted_once_with_a_token_and_ranked_when_it_has_caught_up() {
    let sandbox = Sandbox::new();
    let flags = "--league league --game othello --depth 1 --token secret";
    let (browser, mut server) = (Browser::start(&sandbox.path("")), Server::start(&sandbox, flags));
    sandbox.write("othello.txt", blank("othello"));
    sandbox.run(&format!("submit othello.txt --name first --to {}", server.link));
    browser.open(&server.url("/league"));
    browser.enter("[name=genome]", &sandbox.path("othello.txt").to_string_lossy());
    browser.enter("[name=name]", NAME);
    browser.evaluate("setTimeout(() => [1, 2].map(() => $('#submission button').click()), 200)");
    browser.answer("needs this server's token", "секрет");
    browser.answer("That token was refused", "secret");
    browser.sees("#notice", &format!("{NAME} has joined"));
    browser.sees("#standings tr[data-eigenrank]", "");
    let requests =
        "performance.getEntriesByType('resource').filter((own) => own.name.endsWith('/players'))";
    assert_eq!(browser.evaluate(&format!("{requests}.length")), 3);
    browser.evaluate("$('[data-sort=eigenrank]').click()");
    browser.sees(".sort[aria-pressed=true]", "Eigenrank");

    // The page is read as soon as the newcomer has a row, long before it has the others' games.
    wait_until(|| server.json("/api/league")["games"].as_u64() > Some(300));
    sandbox.run(&format!("submit othello-champion --name late --to {}", server.link));
    wait_until(|| server.get("/league/standings").contains("catching up"));
    server.restart(&sandbox, flags, || browser.sees("#notice", "does not answer"));
    browser.finds("document.querySelectorAll('tr[data-eigenrank]').length === 3");

    browser.click("[href$=cross-table]");
    browser.sees(".cross", NAME);
    browser.click(".cross a");
    browser.click("td a[href^='/viewer']");
    browser.sees(".table", "late");
    assert_eq!(browser.evaluate("document.images.length"), 0);
}
