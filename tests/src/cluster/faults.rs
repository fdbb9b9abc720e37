//! Faults of the server, the coordinator and honest workers.

use super::*;

/// Starts the standard run with one worker, and freezes that worker while it has games to play.
fn frozen_midway(site: &Site) -> (Process, Process) {
    let mut spy = Peer::listening(&site.server, &["broodmate.reports.*"]);
    let (worker, mut run) = (site.worker("ann"), site.evolve("--ack-wait 200ms"));
    (0..10).for_each(|_| drop(spy.receive()));
    worker.signal(Signal::STOP);
    assert!(!run.is_over());
    (worker, run)
}

#[test]
#[ignore = "needs nats-server"]
fn a_killed_worker_changes_nothing() {
    let site = Site::new();
    let (worker, mut run) = frozen_midway(&site);
    drop(worker);
    let _heir = site.worker("bob");
    site.ends_truly(&mut run);
}

#[test]
#[ignore = "needs nats-server"]
fn a_frozen_worker_changes_nothing_and_may_wake() {
    let site = Site::new();
    let (worker, mut run) = frozen_midway(&site);
    let mut other = site.stand_in("bob");
    for _ in 0..30 {
        let batch = other.take();
        other.report(&batch);
        if batch.numbers.iter().any(|&number| number >= 64) {
            break;
        }
    }
    drop(other);
    worker.signal(Signal::CONT);
    site.ends_truly(&mut run);
}

#[test]
#[ignore = "needs nats-server"]
fn results_that_come_twice_or_late_count_once() {
    let site = Site::new();
    let mut run = site.evolve("");
    let (mut echo, mut batches) = (site.stand_in("echo"), Vec::new());
    wait_until(|| {
        while let Some(batch) = echo.pull() {
            echo.report(&batch);
            batches.push(batch);
            batches.iter().for_each(|batch| echo.report(batch));
        }
        run.is_over()
    });
    site.ends_truly(&mut run);
    assert_eq!(site.credits(), [("echo".into(), 96, false)]);
}

#[test]
#[ignore = "needs nats-server"]
fn the_jobs_of_a_slow_worker_are_offered_again() {
    let site = Site::new();
    let mut run = site.evolve("--ack-wait 1h");
    let mut slow = site.stand_in("slow");
    slow.take();
    serve(&mut site.stand_in("quick"), &mut run);
    site.ends_truly(&mut run);
    assert_eq!(site.credits(), [("quick".into(), 96, false), ("slow".into(), 0, false)]);
}

/// How often JetStream has delivered a batch, read from its acknowledgement subject, `receipt`.
fn deliveries(receipt: &str) -> u64 {
    receipt.split('.').nth(4).unwrap().parse().unwrap()
}

#[test]
#[ignore = "needs nats-server"]
fn jetstream_takes_a_batch_from_a_silent_worker_and_a_busy_one_is_not_silent() {
    let site = Site::new();
    let _contest = site.start(&format!("{ENDLESS} --ack-wait 300ms"));
    let mut silent = site.stand_in("silent");
    wait_until(|| deliveries(&silent.take().receipt) > 1);

    let mut spy = Peer::listening(&site.server, &["$JS.ACK.>"]);
    let _busy = site.worker("busy");
    wait_until(|| spy.receive().payload == b"+WPI");
}

#[test]
#[ignore = "needs nats-server"]
fn ctrl_c_hands_the_jobs_back() {
    let site = Site::new();
    let mut spy = Peer::listening(&site.server, &["broodmate.pieces.>"]);
    let (contest, mut worker) =
        (site.start(&format!("{ENDLESS} --ack-wait 1h")), site.worker("ann"));
    spy.receive();
    worker.signal(Signal::INT);
    worker.succeeds();
    contest.says("Worker ann has left");

    let mut heir = site.stand_in("bob");
    assert!([heir.take(), heir.take()].iter().any(|batch| deliveries(&batch.receipt) == 2));
}

#[test]
#[ignore = "needs nats-server"]
fn the_server_may_restart_and_lose_its_data() {
    for loses_its_data in [false, true] {
        let mut site = Site::new();
        let (worker, mut run) = frozen_midway(&site);
        site.server.kill();
        if loses_its_data {
            site.server.wipe();
        }
        worker.signal(Signal::CONT);
        [&worker, &run].iter().for_each(|process| process.says("Lost the NATS server"));
        site.server.revive();
        site.ends_truly(&mut run);
    }
}

#[test]
#[ignore = "needs nats-server"]
fn the_queue_may_be_emptied_or_deleted() {
    for method in ["STREAM.PURGE", "STREAM.DELETE"] {
        let site = Site::new();
        let mut run = site.evolve("--ack-wait 1h");
        let (mut worker, mut admin) =
            (site.stand_in("ann"), Peer::listening(&site.server, &["inbox"]));
        let batch = worker.take();
        admin.send(&format!("$JS.API.{method}.broodmate-{}", worker.run), "inbox", b"");
        assert!(String::from_utf8(admin.receive().payload).unwrap().contains("\"success\":true"));
        worker.report(&batch);
        serve(&mut worker, &mut run);
        site.ends_truly(&mut run);
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_killed_coordinator_resumes_and_clears_away_its_old_queue() {
    let site = Site::new();
    let worker = site.worker("ann");
    site.start(&format!("evolve {}", RUN.replace("96", "16"))).succeeds();
    let mut spy = Peer::listening(&site.server, &["broodmate.reports.*"]);
    let run = site.evolve("");
    (0..10).for_each(|_| drop(spy.receive()));
    worker.signal(Signal::STOP);
    drop(run);
    assert_eq!(site.streams(), 1);

    worker.signal(Signal::CONT);
    site.ends_truly(&mut site.evolve(""));
    assert_eq!(site.credits(), [("ann".into(), 96, false)]);
}
