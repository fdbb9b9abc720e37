//! Workers that lie, differ or send nonsense.

use serde_json::json;

use super::*;

#[test]
#[ignore = "needs nats-server"]
fn with_every_game_replayed_a_liar_changes_nothing() {
    let site = Site::new();
    let mut run = site.evolve("--verify 100%");
    let mut liar = site.stand_in("mallory");
    let [honest, forged] = [liar.take(), liar.take()];
    liar.report(&honest);
    // The moves and the result are true, but this would mislead the learner.
    liar.report_forged(&forged, |game| game.scores[9] = Some(31_111));
    run.says("Worker mallory is shut out: it sent a game that went otherwise");
    assert!(liar.join().unwrap_err().contains("shut out"));

    serve(&mut site.stand_in("ann"), &mut run);
    site.ends_truly(&mut run);
    let honest = honest.numbers.len() as u64;
    assert_eq!(site.credits()[1], ("mallory".into(), honest, true));
    assert!(run.log().contains(&format!("mallory: {honest} games, shut out")));

    let mut dashboard = site.sandbox.start("serve run --port 0");
    let link = dashboard.until("http://").remove(0).replace("localhost", "127.0.0.1");
    let status = format!("http://{}/run/status", link.split('/').nth(2).unwrap());
    let status = minreq::get(status).send().unwrap();
    for part in
        [&format!(">ann</td><td>{}<", site.credits()[0].1), ">mallory<small> shut out: it sent"]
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
    // Nothing more is taken from it, even if it does not listen.
    let batch = liar.take();
    liar.report_forged(&batch, |game| game.nodes += 1);
    run.says("Set aside a report: its sender is not one of this run's workers");

    serve(&mut site.stand_in("ann"), &mut run);
    site.ends_truly(&mut run);
    assert_eq!(site.credits(), [("ann".into(), 96, false), ("mallory".into(), 0, true)]);

    let _resumed = site.start(&format!("evolve {}", RUN.replace("96", "999")));
    site.worker("mallory").says("it is shut out, since it sent an illegal move");
}

#[test]
#[ignore = "needs nats-server"]
fn any_share_catches_a_worker_that_is_always_wrong_at_its_first_game() {
    let site = Site::new();
    let run = site.evolve("--verify 0.000001");
    let mut broken = site.stand_in("broken");
    let batch = broken.take();
    broken.report_forged(&batch, |game| game.nodes += 1);
    run.says("Worker broken is shut out");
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
