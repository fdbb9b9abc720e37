//! Workers that forge games, play differently or send malformed messages.

use serde_json::json;

use super::nats::Game;
use super::*;

#[test]
#[ignore = "needs nats-server"]
fn with_every_game_replayed_a_liar_changes_nothing() {
    let site = Site::new();
    let mut run = site.evolve("--verify 100%");
    let mut liar = site.stand_in("mallory");
    let [honest, forged] = [liar.take(), liar.take()];
    liar.report(&honest);
    // The moves and the result are true, but a false score would corrupt the training targets.
    liar.report_forged(&forged, |game| game.scores[9] = Some(31_111));
    run.says("Worker mallory is banned: it sent a game that went otherwise");
    assert!(liar.join().unwrap_err().contains("banned"));

    serve(&mut site.stand_in("ann"), &mut run);
    site.ends_truly(&mut run);
    let honest = honest.numbers.len() as u64;
    assert_eq!(site.credits()[1], ("mallory".into(), honest, true));
    assert!(run.log().contains(&format!("mallory: {honest} games, banned")));

    let mut dashboard = site.sandbox.start("serve run --port 0");
    let link = dashboard.until("http://").remove(0).replace("localhost", "127.0.0.1");
    let status = format!("http://{}/run/status", link.split('/').nth(2).unwrap());
    let status = minreq::get(status).send().unwrap();
    for part in
        [&format!(">ann</td><td>{}<", site.credits()[0].1), ">mallory<small> banned: it sent"]
    {
        assert!(status.as_str().unwrap().contains(part), "{:?}", status.as_str());
    }
}

#[test]
#[ignore = "needs nats-server"]
fn an_illegal_game_voids_the_unchecked_ones_and_shuts_their_sender_out_for_good() {
    let site = Site::new();
    let mut run = site.evolve("--verify 0");
    let mut liar = site.stand_in("mallory");
    let [plausible, illegal] = [liar.take(), liar.take()];
    liar.report_forged(&plausible, |game| game.nodes += 1);
    liar.report_forged(&illegal, |game| game.moves[9] = game.moves[8]);
    let void = plausible.numbers.len();
    run.says(&format!("it sent an illegal move. Unchecked games to play again: {void}."));
    // Its reports are refused, even if it ignores the ban.
    let batch = liar.take();
    liar.report_forged(&batch, |game| game.nodes += 1);
    run.says("Set aside a report: its sender is not one of this run's workers");

    serve(&mut site.stand_in("ann"), &mut run);
    site.ends_truly(&mut run);
    assert_eq!(site.credits(), [("ann".into(), 96, false), ("mallory".into(), 0, true)]);

    let _resumed = site.start(&format!("evolve {}", RUN.replace("96", "999")));
    site.worker("mallory").says("it is banned, since it sent an illegal move");
}

/// Starts `evolve` with `settings`. An honest worker plays the first 24 games. A second worker
/// plays one honest game, forges the rest until game 64 is offered, and is caught. Returns the run
/// after its rollback, and a sandbox with the same run bred on one machine.
fn caught_late(site: &Site, settings: &str, forge: fn(&mut Game)) -> (Process, Sandbox) {
    let (honest, command) = (Site::new(), format!("evolve {settings} --out run"));
    let (recording, (_worker, mut recorded)) =
        Recording::of(&honest.server, || (honest.worker("true"), honest.start(&command)));
    recorded.succeeds();

    let run = site.start(&format!("{command} --verify 0.000001"));
    let [mut bob, mut liar] = ["bob", "mallory"].map(|name| {
        let mut stand_in = StandIn::new(&site.server, &recording, name, 1);
        stand_in.join().unwrap();
        stand_in
    });
    wait_until(|| {
        let batch = bob.take();
        bob.report(&batch);
        batch.numbers.iter().any(|&number| number >= 23)
    });
    let first = liar.take();
    liar.report(&first);
    wait_until(|| {
        let batch = liar.take();
        let is_last = batch.numbers.iter().all(|&number| number >= 64);
        let illegal: fn(&mut Game) = |game| game.moves.insert(1, game.moves[0]);
        liar.report_forged(&batch, if is_last { illegal } else { forge });
        run.log().contains("mallory is banned")
    });
    run.says("mallory was caught, so the run goes back");
    (run, honest.sandbox)
}

#[test]
#[ignore = "needs nats-server"]
fn forgeries_that_were_bred_from_are_undone_once_their_worker_is_caught() {
    let site = Site::new();
    let settings = format!(
        "{RUN} --set 'network width = 32' --set 'network start = 16' --set 'network interval = 16'"
    );
    let (mut run, honest) = caught_late(&site, &settings, |game| game.scores[9] = Some(900));
    let _worker = site.worker("ann");
    run.succeeds();
    assert!(contents(&site.sandbox, "run") == contents(&honest, "run"), "{}", run.log());
    assert!(site.sandbox.history("run") == honest.history("run"));
    // It keeps the credit for its one replayed game.
    assert!(matches!(site.credits()[2], (_, ..=1, true)), "{:?}", site.credits());
}

#[test]
#[ignore = "needs nats-server"]
fn a_run_that_is_killed_after_going_back_still_ends_as_an_honest_one_with_its_text_files() {
    let site = Site::new();
    let settings = "--games 96 --set 'gene pool file = pool.txt' --set 'gene pool count = 1' \
        --set 'gene pool population = 16' --set 'minimum game time = 0.0004' \
        --set 'maximum game time = 0.0004'";
    let (run, honest) = caught_late(&site, settings, |game| game.nodes += 1);
    drop(run);
    site.sandbox.run("evolve --games 96 --out run");
    assert!(contents(&site.sandbox, "run") == contents(&honest, "run"));
    assert!(site.sandbox.read("pool.txt") == honest.read("pool.txt"));
    assert_eq!(site.sandbox.read("pool.txt_games.txt").matches("[Result").count(), 96);
}

#[test]
#[ignore = "needs nats-server"]
fn forgeries_in_a_match_or_a_league_are_played_again_once_their_worker_is_caught() {
    type Row = (u64, u64, u64, Vec<u8>, Option<bool>, u64);
    let all_games = "SELECT game, first, round, moves, winner, nodes FROM games ORDER BY game";
    let stored_games = |site: &Site| -> Vec<Row> {
        let store = rusqlite::Connection::open(site.sandbox.path("out/league.sqlite")).unwrap();
        let mut query = store.prepare(all_games).unwrap();
        query.query_map([], |row| row.try_into()).unwrap().map(Result::unwrap).collect()
    };
    let undated_pgn = |site: &Site| crate::pgn::timeless(&site.sandbox.read("games.pgn"));
    let result = |process: &Process| {
        process.log().lines().find(|line| line.starts_with('{')).unwrap().to_owned()
    };
    for contest in ["match champion greedy --games 96", "league champion greedy random --games 32"]
    {
        let command = format!("{contest} --nodes 100 --hash 1 --out out --pgn games.pgn --json");
        let honest = Site::new();
        let (mut forgeries, (_worker, mut recorded)) =
            Recording::of(&honest.server, || (honest.worker("true"), honest.start(&command)));
        recorded.succeeds();
        // The two games of a pair share an opening, so each is a legal forgery of the other.
        let games = forgeries.games.clone();
        for (number, game) in forgeries.games.range_mut(8..) {
            *game = games[&(number ^ 1)].clone();
        }

        let site = Site::new();
        let mut process = site.start(&format!("{command} --verify 0.000001"));
        let mut liar = StandIn::new(&site.server, &forgeries, "mallory", 1);
        liar.join().unwrap();
        let mut batch = liar.take();
        while batch.numbers.iter().all(|&number| number < 64) {
            liar.report(&batch);
            batch = liar.take();
        }
        wait_until(|| stored_games(&site).len() >= 32);
        assert!(stored_games(&site)[..32] != stored_games(&honest)[..32]);
        liar.report_forged(&batch, |game| game.moves.insert(1, game.moves[0]));
        process.says("worker mallory was caught");

        let _worker = site.worker("ann");
        process.succeeds();
        assert_eq!(result(&process), result(&recorded));
        assert!(stored_games(&site) == stored_games(&honest), "{}", process.log());
        assert!(undated_pgn(&site) == undated_pgn(&honest));

        let _longer = site.start(&command.replace("--games ", "--games 999"));
        site.worker("mallory").says("it is banned, since it sent a game with the wrong opening");
    }
}

#[test]
#[ignore = "needs nats-server"]
fn any_share_catches_a_worker_that_is_always_wrong_at_its_first_game() {
    let site = Site::new();
    let run = site.evolve("--verify 0.000001");
    let mut broken = site.stand_in("broken");
    let batch = broken.take();
    broken.report_forged(&batch, |game| game.nodes += 1);
    run.says("Worker broken is banned");
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_of_another_version_is_told_so_and_gets_no_jobs() {
    let site = Site::new();
    let mut spy = Peer::listening(&site.server, &["broodmate.jobs.*"]);
    let run = site.evolve("");
    let [mut newer, mut odd] =
        ["newer", "odd"].map(|name| StandIn::new(&site.server, &truth().recording, name, 1));
    newer.hello["version"] = json!("99.0.0 (wire format 9)");
    newer.hello["a field of the future"] = json!(true);
    assert!(newer.join().unwrap_err().contains("its version is 99.0.0"));
    odd.hello["editions"]["hybrid"] = json!(0);
    assert!(odd.join().unwrap_err().contains("does not play hybrid as the coordinator's does"));
    run.says("Worker newer gets no jobs");
    run.says("Waiting for workers");
    assert!(spy.drain().is_empty());
}

#[test]
#[ignore = "needs nats-server"]
fn malformed_and_oversized_messages_are_set_aside() {
    let site = Site::new();
    let mut run = site.evolve("");
    let (id, mut vandal) = (site.stand_in("idle").run, Peer::listening(&site.server, &[]));
    let [jobs, reports, wanted] =
        ["jobs", "reports", "wanted"].map(|topic| format!("broodmate.{topic}.{id}"));
    for junk in [&b""[..], b"\x02\xff\xff\xff\xff\xff\xff\xff\x7f", b"\x03{}", &[2; 1_000_000]] {
        for subject in [&jobs, &reports, &wanted, "broodmate.hello"] {
            vandal.send(subject, "", junk);
        }
    }
    vandal.drain();
    for what in ["a report", "a request for genomes", "a hello"] {
        run.says(&format!("Set aside {what}: it is malformed"));
    }
    run.says("Set aside a hello: it is oversized");

    let worker = site.worker("ann");
    worker.says("Set aside a batch: it is malformed");
    vandal.send("broodmate.news", "", b"junk");
    worker.says("Set aside news");
    site.ends_truly(&mut run);
}
