//! A cluster with no faults.

use super::*;

const STARTS: &str = "4k3/pppp4/8/8/8/8/4PPPP/R3K3 w Q -\n1r2k3/pppp4/8/8/8/8/4PPPP/4K3 b b -\n";

#[test]
#[ignore = "needs nats-server"]
fn the_same_workers_breed_several_runs_at_once_as_one_machine_would() {
    let site = Site::new();
    let _workers = [site.worker("ann"), site.start("worker --name bob --threads 2")];
    site.sandbox.write("starts.epd", STARTS);
    let runs = [
        "--scheme es --games 64 --board microbit --set 'openings = starts.epd'",
        "--scheme ffa --games 48 --set 'population = 6' --set 'matchups = 2' --species agent",
        "--scheme pool --games 32 --game othello",
        &format!("{} --games 64", crate::network::EAGER),
    ];
    let mut usual = site.evolve("");
    let started = [0, 1, 2, 3].map(|run| site.start(&format!("evolve {} --out {run}", runs[run])));
    for (run, mut process) in started.into_iter().enumerate() {
        site.sandbox.run(&format!("evolve {} --out local{run}", runs[run]));
        process.succeeds();
        let [remote, local] = [run.to_string(), format!("local{run}")];
        assert!(
            contents(&site.sandbox, &remote) == contents(&site.sandbox, &local),
            "{}",
            runs[run]
        );
        let log = process.log();
        assert!(!log.contains("played here") && !log.contains("lost the queue"), "{log}");
    }
    site.ends_truly(&mut usual);

    let credits = site.credits();
    assert_eq!(credits.iter().map(|&(_, games, _)| games).sum::<u64>(), 96);
    for (name, games, _) in credits {
        assert!(usual.log().contains(&format!("{name}: {games} games, ")), "{}", usual.log());
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_gene_pool_file_gets_the_lines_that_its_players_expected() {
    let (site, local) = (Site::new(), Sandbox::new());
    [&site.sandbox, &local]
        .iter()
        .for_each(|sandbox| sandbox.write("pool.cfg", crate::gene_pool::CONFIG));
    let _worker = site.worker("ann");
    site.start("evolve pool.cfg --games 4").succeeds();
    local.run("evolve pool.cfg --games 4");
    assert!(contents(&site.sandbox, "pool.txt.run") == contents(&local, "pool.txt.run"));
    assert_eq!(site.sandbox.read("pool.txt"), local.read("pool.txt"));
}

#[test]
#[ignore = "needs nats-server"]
fn matches_and_leagues_have_the_games_that_they_have_on_one_machine() {
    let site = Site::new();
    let _worker = site.worker("ann");
    site.sandbox.write("starts.epd", STARTS);
    let contests = [
        "match champion greedy --games 20",
        "match champion@pico agent-ffa1 --games 2 --openings starts.epd",
        "match champion random --games 200 --sprt=0,400",
        "match greedy baseline --games 2 --game ataxx",
        "league champion turing random --games 2",
    ];
    for (number, contest) in contests.into_iter().enumerate() {
        let play = |place: &str, more: &str| {
            let files = format!("--out {place}{number} --pgn {place}{number}.pgn");
            let result =
                site.sandbox.json(&format!("{contest} --nodes 100 --hash 1 {files} {more}"));
            let games = site.sandbox.read(&format!("{place}{number}.pgn"));
            (result, crate::pgn::timeless(&games))
        };
        assert_eq!(play("remote", &format!("--nats {}", site.server.url())), play("local", ""));
    }
    assert_eq!(site.streams(), 0);

    let mut timed = site.start("match champion greedy --games 2 --tc 0.02 --hash 1 --verify 1");
    timed.succeeds();
    timed.says("not replayed");
    let mut counted = site.start("match champion greedy --games 2 --nodes 100 --hash 1 --verify 1");
    counted.succeeds();
    assert!(!counted.log().contains("not replayed") && !counted.log().contains("banned"));
    let outside = format!("match champion uci:engine --nats {}", site.server.url());
    site.sandbox.refuses(&outside, 1, &["uci:engine", "runs no commands"]);
}

#[test]
#[ignore = "needs nats-server"]
fn a_genome_travels_once_and_may_be_larger_than_a_message() {
    let site = Site::around(Server::start("max_payload: 1024"));
    let mut spy = Peer::listening(&site.server, &["broodmate.pieces.>"]);
    let _worker = site.worker("ann");
    site.ends_truly(&mut site.evolve(""));

    // Only each step's parent is sent as a whole genome. A piece is two tag bytes, a 32-byte hash
    // and then an offset.
    let pieces = spy.drain();
    let hashes = |offset_is_zero: bool| {
        let pieces = pieces.iter().filter(move |piece| (piece.payload[34] == 0) == offset_is_zero);
        pieces.map(|piece| &piece.payload[2..34])
    };
    let genomes = std::collections::HashSet::<_>::from_iter(hashes(true)).len();
    assert!((2..=6).contains(&genomes) && hashes(true).count() == genomes, "{genomes}");
    assert!(hashes(false).count() >= 4 * genomes);
}

#[test]
#[ignore = "needs nats-server"]
fn each_end_says_what_it_is_waiting_for() {
    let mut site = Site::new();
    site.server.kill();
    let (mut run, mut impatient) = (site.evolve(""), site.worker("ann"));
    for process in [&run, &impatient] {
        process.says(&format!("Waiting for a NATS server at {}", site.server.url()));
    }
    impatient.signal(Signal::INT);
    impatient.succeeds();
    site.server.revive();
    run.says("Waiting for workers");
    run.signal(Signal::INT);
    run.succeeds();
    assert_eq!(site.streams(), 0);

    let plain = Server::bare("");
    site.sandbox.refuses(&format!("evolve --nats {}", plain.url()), 1, &["no JetStream", "-js"]);
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_keeps_within_its_memory() {
    let site = Site::new();
    let mut contest = site.start("match champion greedy --games 4 --nodes 100 --hash 8");
    contest.says("Waiting for workers");
    let small = site.start("worker --name small --memory 16");
    small.says("--memory is too small for games of 16 MiB");
    contest.says("Worker small gets no jobs");

    // This worker has memory for one game only, so its threads take turns.
    let _tight = site.start("worker --name tight --memory 20 --threads 4");
    contest.succeeds();
}

#[test]
fn wrong_arguments_are_refused_before_any_connection() {
    let sandbox = Sandbox::new();
    sandbox.refuses("worker", 2, &["--nats"]);
    sandbox.refuses("worker --name a/b", 2, &["--name", "letters"]);
    sandbox.refuses("evolve --verify 10%", 2, &["--nats"]);
    sandbox.refuses("evolve --verify 2", 2, &["from 0 to 1"]);
    sandbox.refuses("evolve --ack-wait 0", 2, &["100ms"]);
    sandbox.refuses("evolve --nats http://", 2, &["--nats", "nats://HOST:PORT"]);
    assert_eq!(sandbox.files(), [""; 0]);
}

#[test]
#[ignore = "needs nats-server, chromium and chromedriver"]
fn the_dashboard_lists_the_workers() {
    let site = Site::new();
    let (_worker, run) = (site.worker("ann"), site.start("evolve --time 1h"));
    crate::support::wait_until(|| site.sandbox.path("run/champion.txt").exists());
    let browser = crate::serve::browser::Browser::start(&site.sandbox.path(""));
    let server = crate::serve::Server::start(&site.sandbox, "run");
    browser.open(&server.link);
    browser.sees("#workers tr:nth-child(2)", "ann");
    browser.sees("#workers td:nth-child(3)", "1");
    browser.finds("parseInt($('#workers td:nth-child(2)').textContent) > 0");
    drop(run);
    browser.sees("#workers td:nth-child(3)", "–");
}

#[test]
#[ignore = "needs nats-server"]
fn workers_tune_solve_and_experiment_as_one_machine_would() {
    let (site, local) = (Site::new(), Sandbox::new());
    let _worker = site.worker("ann");
    for sandbox in [&site.sandbox, &local] {
        sandbox.write("genes.txt", "Futility Margin, int, 250, 100, 600, 50, 0.1");
        sandbox.write("mate.epd", "6k1/5ppp/8/8/8/8/8/R5K1 w - - bm Ra8#;");
        sandbox.write("plan.txt", crate::workbench::experiments::FILE);
    }
    for command in [
        "tune microbit-champion --parameters genes.txt --games 32 --nodes 100 --seed 1 --json",
        "suite mate.epd microbit-champion --depth 3 --json",
        "experiment plan.txt",
    ] {
        let remote = site.command(command).output().unwrap();
        let log = String::from_utf8_lossy(&remote.stderr);
        assert!(remote.status.success() && !log.contains("played here"), "{command}: {log}");
        assert_eq!(String::from_utf8_lossy(&remote.stdout), local.run(command), "{command}");
    }
}
