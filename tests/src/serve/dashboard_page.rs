//! The dashboard and the report, in a real browser.

use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};

use super::Server;
use super::browser::{Browser, SELECT_ALL};
use crate::support::{Running, Sandbox};

const SMALL: &str = "--set 'pairs per step = 4'";

fn signal(program: &Running, signal: Signal) {
    kill_process(Pid::from_child(&program.child), signal).unwrap();
}

fn shows_lambda(browser: &Browser, value: &str, pending: &str) {
    browser.finds(&format!(
        "$('[name=lambda]').value === '{value}' && $('[name=lambda] + small').textContent === '{pending}'"
    ));
}

#[test]
#[ignore = "needs chromium and chromedriver, and an address besides loopback"]
fn a_run_is_steered_with_a_token_from_another_address_and_its_state_is_true() {
    let addresses = Command::new("hostname").arg("-I").output().unwrap().stdout;
    let addresses = String::from_utf8(addresses).unwrap();
    let address = addresses.split_whitespace().find(|own| own.contains('.')).unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("plan.txt", "lambda = 0.5\nfrom step 900000: lambda = 0.125");
    sandbox.run(&format!("evolve plan.txt {SMALL} --games 64"));
    let (browser, server) = (
        Browser::start(&sandbox.path("")),
        Server::start(&sandbox, &format!("run --listen {address}")),
    );
    let breeder = sandbox.start("evolve --time 1h --threads 1");
    browser.open(&server.url("/"));
    browser.sees("#state", "Breeding");
    browser.sees("#status", " min ");
    browser.sees("#plots", "Strength over games");
    let planned = "0.125 from step 900000";
    shows_lambda(&browser, "0.5", planned);
    sandbox.run("steer run --set 'lambda = 0.25'");
    shows_lambda(&browser, "0.25", planned);

    browser.click("#panel summary");
    browser.enter("[name=lambda]", &format!("{SELECT_ALL}0.5\n"));
    browser.answer("needs this server's token", server.link.split_once("token=").unwrap().1);
    browser.sees("#orders", "lambda = 0.5, from step");
    browser.evaluate("localStorage.clear()");
    browser.open(&server.link.replace("/#", "/run#"));
    for (action, state) in [("pause", "Paused"), ("resume", "Breeding")] {
        browser.evaluate(&format!("$('[data-action={action}]').click()"));
        browser.sees("#state", state);
    }

    signal(&breeder, Signal::STOP);
    browser.sees("#state", "Not responding for ");
    browser.sees("#age", "The last step ended ");
    browser.sees(".tiles div:nth-child(3)", "–");
    drop(breeder);
    browser.sees("#state", "Stopped");
    signal(&server.process, Signal::STOP);
    browser.sees("#state", "Unknown");
    signal(&server.process, Signal::CONT);
    browser.sees("#state", "Stopped");
    browser.sees("[data-gene]", "");
    browser.evaluate("$('[data-gene=\"2\"] summary').click()");
    browser.sees("[data-gene='2'][open] figure", "Queen Endgame");
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn the_plots_are_those_of_the_run_that_is_in_the_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("plan.txt", "opening plies = 0\nfrom step 4: opening plies = 3");
    let breed = |out: &str, flags: &str| {
        sandbox.run(&format!("evolve plan.txt --out '{out}' {SMALL} {flags}"))
    };
    breed("my run", "--games 64");
    let (browser, server) =
        (Browser::start(&sandbox.path("")), Server::start(&sandbox, "'my run'"));
    browser.open(&server.link);
    browser.sees("#status code", "broodmate evolve --out 'my run'");
    browser.sees("#plots", "after 0, then 3 random plies");
    sandbox.run("trial 'my run' turing --games 2 --generations 3");
    browser.sees("#plots", "turing");

    // A run with the same settings, and more steps, is still another run.
    for (flags, species) in [("--games 96", "hybrid"), ("--game virus --games 256", "virus")] {
        breed("next", flags);
        std::fs::remove_dir_all(sandbox.path("my run")).unwrap();
        std::fs::rename(sandbox.path("next"), sandbox.path("my run")).unwrap();
        browser.sees(".lead", species);
        browser.finds("$('#plots figure') && !$('#plots').textContent.includes('turing')");
        assert_eq!(server.get("/run/plots"), Server::start(&sandbox, "'my run'").get("/run/plots"));
    }
    browser.sees("#population th:nth-child(4)", "Tempo");
    browser.finds("/[1-9]/.test($('#population td:nth-child(4)').textContent)");

    sandbox.run("report 'my run'");
    browser.open(&format!("file://{}", sandbox.path("report.html").display()));
    browser.sees("pre", "opening plies = 3");
    assert_eq!(browser.evaluate("performance.getEntriesByType('resource').length"), 0);
}
