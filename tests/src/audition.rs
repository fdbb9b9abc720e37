//! The checks on an outside engine before its first game: options, limits and openings.

use crate::support::Sandbox;

const UCI: &str = "match random 'uci:sh fake.sh' --games 2 --threads 1";
const CECP: &str = "match random 'xboard:sh fake.sh' --games 2 --threads 1";

/// A sandbox whose `fake.sh` logs its input, and answers by these shell `cases`.
fn with_engine(cases: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let script = format!(
        "while read -r word rest; do echo $word $rest >> log; case $word in {cases} \
         uci) echo uciok;; isready) echo readyok;; protover) echo feature ping=1 nps=1 done=1;; \
         ping) echo pong $rest;; go) echo bestmove none; echo resign;; quit) exit;; esac; done"
    );
    sandbox.write("fake.sh", script);
    sandbox
}

#[test]
fn the_value_of_a_uci_option_is_checked() {
    let sandbox = with_engine(
        "uci) echo option name UCI_Elo type spin default 1350 min 1350 max 2850; \
         echo option name UCI_LimitStrength type check default false; \
         echo option name Style type combo default Very Solid var Very Solid var Risky; \
         echo option name Clear Hash type button; echo uciok;;",
    );
    for (options, message) in [
        ("UCI_Elo=600", "from 1350 to 2850"),
        ("UCI_Elo=strong", "from 1350 to 2850"),
        ("UCI_LimitStrength=maybe", "true or false"),
        ("Style=Solid", "one of: Very Solid, Risky"),
        ("'Clear Hash=3'", "a button"),
        ("UCI_Elo=1400 --option UCI_LimitStrength=false", "ignores UCI_Elo"),
    ] {
        sandbox.refuses(&format!("{UCI} --option {options}"), 1, &["sh fake.sh", message]);
    }
    sandbox.run(&format!(
        "{UCI} --option uci_elo=1350 --option 'style=very solid' --option 'Clear Hash='"
    ));
    let sent = "UCI_LimitStrength value true\nsetoption name UCI_Elo value 1350\n\
        setoption name Style value Very Solid\nsetoption name Clear Hash\n";
    assert!(sandbox.read("log").contains(sent), "{}", sandbox.read("log"));
}

#[test]
fn the_value_of_a_cecp_option_is_checked() {
    let sandbox = with_engine(
        "protover) echo 'feature option=\"Multi-PV -spin 0 -5 9\" option=\"Rules -combo *old /// Ai-wok\"'; \
         echo 'feature option=\"Resign -check 0\" option=\"Motto -string \" memory=1 ping=1 done=1';;",
    );
    for (option, message) in [
        ("Multi-PV=10", "from -5 to 9"),
        ("Rules=new", "one of: old, Ai-wok"),
        ("Resign=2", "true or false"),
        ("Hash=lots", "a whole number"),
    ] {
        sandbox.refuses(&format!("{CECP} --option {option}"), 1, &[message]);
    }
    sandbox.run(&format!("{CECP} --option Multi-PV=-5 --option Resign=true --option Motto=true"));
    assert!(
        sandbox.read("log").contains("option Multi-PV=-5\noption Resign=1\noption Motto=true\n")
    );
}

#[test]
fn an_engine_that_passes_a_limit_is_refused() {
    let sandbox = with_engine(
        "go) echo info depth 9 score cp 0 nodes 90000; echo 9 0 1 90000 e4; echo bestmove none; echo resign;;",
    );
    for command in [UCI, CECP] {
        sandbox.refuses(&format!("{command} --depth 2"), 1, &["--depth", "it reached 9"]);
        sandbox.refuses(&format!("{command} --nodes 500"), 1, &["--nodes", "it searched 90000"]);
        assert_eq!(sandbox.json(&format!("{command} --nodes 90000"))["games"], 2);
    }
    let slow = with_engine("go) sleep 0.4; echo bestmove none;;");
    slow.refuses(&format!("{UCI} --movetime 10ms --tc 60"), 1, &["does not keep to --movetime"]);
}

#[test]
fn an_engine_that_ignores_sd_in_silence_is_sent_depth() {
    let sandbox =
        with_engine("new) limit=9;; depth) limit=$rest;; go) echo $limit 0 1 50 e4; echo resign;;");
    sandbox.run(&format!("{CECP} --depth 2"));
    let log = sandbox.read("log");
    let games = log.rsplit_once("protover").unwrap().1;
    assert!(games.matches("depth 2\ngo").count() == 2 && !games.contains("sd 2"), "{games}");
}

#[test]
fn limits_that_cecp_cannot_carry_are_refused() {
    let sandbox = with_engine("");
    for limits in ["--tc 9 --movetime 1", "--tc 9 --nodes 99", "--movetime 1 --nodes 99"] {
        sandbox.refuses(
            &format!("{CECP} {limits}"),
            1,
            &["only one of --tc, --movetime and --nodes"],
        );
    }
    let sandbox = with_engine("protover) echo feature ping=1 time=0 done=1;;");
    for limits in ["--tc 0.5", "--tc 9+0.1", "--movetime 250ms"] {
        sandbox.refuses(&format!("{CECP} {limits}"), 1, &["only whole seconds"]);
    }
}

#[test]
fn an_opening_that_the_engine_cannot_be_given_is_refused() {
    let (sandbox, openings) = (with_engine(""), "--openings start.epd");
    for fen in ["r3k2r/8/8/8/8/8/8/R3K2R w Kq -", "4k3/8/8/3pP3/8/8/8/4K3 w - d6"] {
        sandbox.write("start.epd", fen);
        sandbox.refuses(&format!("{CECP} {openings}"), 1, &["lacks `setboard`", fen]);
        let play = format!("play random 'xboard:sh fake.sh' --fen '{fen} 0 1'");
        sandbox.refuses(&play, 1, &["lacks `setboard`"]);
    }
    sandbox.write("start.epd", "r3k3/8/8/8/8/8/8/R3K2R w KQq -");
    assert_eq!(sandbox.json(&format!("{CECP} {openings}"))["games"], 2);
    sandbox.write("start.epd", "rkr5/pppppppp/8/8/8/8/PPPPPPPP/RKR5 w CAca -");
    for command in [UCI, CECP] {
        sandbox.refuses(&format!("{command} {openings}"), 1, &["does not play Chess960"]);
    }
}

#[test]
#[ignore = "needs gnuchess and phalanx on the PATH"]
fn real_engines_that_ignore_a_limit_are_held_to_it_or_refused() {
    let sandbox = Sandbox::new();
    // GNU Chess 6.2.7 is left out here, as under CECP it drops commands on a busy machine.
    let result = sandbox.json("match greedy xboard:phalanx --depth 2 --games 2");
    assert_eq!((&result["games"], &result["forfeits"]), (&2.into(), &[0, 0].into()));
    sandbox.refuses(
        "match greedy 'uci:gnuchess --uci' --nodes 500",
        1,
        &["does not keep to --nodes"],
    );
}
