//! The NNUE network: training it, storing it, and playing with it.

use broodmate::{Catalogue, Individual};
use broodmate_core::cpu::CpuPath;
use broodmate_core::game::{Game, Record};
use broodmate_core::search::{Limits, Memory, NoMonitor, Request};

use crate::support::{Sandbox, champion, random_game};

/// Settings for training rounds after steps 4, 6, 8 and so on, with a replay buffer that soon
/// fills.
pub const EAGER: &str = "--set 'pairs per step = 4' --set 'network width = 32' --set 'network start = 32' \
    --set 'network interval = 16' --set 'network buffer = 32' --set 'time doubling = 100' \
    --set 'game time = 0.0002' --set 'time per move = 0.000005'";

fn load(sandbox: &Sandbox, name: &str) -> Individual {
    Individual::load(sandbox.path(name).to_str().unwrap(), &Catalogue::default()).unwrap()
}

/// The text of a genome, without its network.
pub fn linear_part(text: &str) -> String {
    format!("{}END\n", text.split_once("Name: Network Gene").unwrap().0)
}

#[test]
fn a_run_that_grows_a_network_is_the_same_on_any_threads_and_across_resumes() {
    for game in ["chess", "virus"] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("evolve --game {game} {EAGER} --out whole --games 104 --threads 1"));
        for games in [24, 48, 80, 104] {
            sandbox.run(&format!(
                "evolve --game {game} {EAGER} --out parts --games {games} --threads 3"
            ));
            assert_eq!(load(&sandbox, "parts").network().is_some(), games > 32, "{games}");
        }
        assert!(sandbox.history("whole") == sandbox.history("parts"), "{game}");
        assert_eq!(load(&sandbox, "parts").network().unwrap().games(), 96);

        // A variant is stored as a recipe, and has its parent's network.
        let pgn = sandbox.run("export whole --pgn");
        let last = pgn.rsplit_once("[White ").unwrap().1.split(['"', ' ']).nth(2).unwrap();
        assert_eq!(load(&sandbox, &format!("whole#{last}")).network().unwrap().games(), 80);
    }
}

/// The width doubles after 40 games and after 320.
#[test]
fn a_network_with_handcrafted_inputs_widens_alike_on_any_threads_and_across_resumes() {
    let sandbox = Sandbox::new();
    let settings = format!("{EAGER} --set 'network growth = 40' --set 'network reuse = 30'");
    sandbox.run(&format!("evolve {settings} --out whole --games 360 --threads 1"));
    for (games, width) in [(48, 32), (72, 64), (320, 64), (360, 128)] {
        sandbox.run(&format!("evolve {settings} --out parts --games {games} --threads 5"));
        let shape = load(&sandbox, "parts").network().unwrap().shape();
        assert_eq!((shape.width(), shape.has_handcrafted()), (width, true), "{games}");
    }
    assert!(sandbox.history("whole") == sandbox.history("parts"));
}

#[test]
fn a_stone_game_trains_on_patterns_unless_a_board_or_its_origin_rules_them_out() {
    let sandbox = Sandbox::new();
    let has_patterns = |name: &str, flags: &str| {
        sandbox.run(&format!("evolve --game ataxx {EAGER} --games 48 --out {name} {flags}"));
        load(&sandbox, name).network().unwrap().shape().has_patterns()
    };
    assert!(has_patterns("usual", ""));
    assert!(!has_patterns("pieces", "--set 'network inputs = pieces'"));
    assert!(!has_patterns("heir", "--from pieces"));
    assert!(has_patterns("convert", "--from pieces --set 'network inputs = patterns'"));
    assert!(!has_patterns("board", "--from usual --board stm32f405"));

    // The champion's tables are those of the game, so its network is trained on.
    assert!(has_patterns("on", "--from ataxx-champion"));
    assert!(load(&sandbox, "on").network().unwrap().games() > 10_000);
}

#[test]
fn a_long_run_stores_few_of_its_networks() {
    let sandbox = Sandbox::new();
    let settings = "--set 'pairs per step = 1' --set 'network width = 32' --set 'network start = 2' \
        --set 'network interval = 2' --set 'network reuse = 1' --set 'game time = 0.00001' \
        --set 'time per move = 0'";
    sandbox.run(&format!("evolve --game othello {settings} --games 600"));
    let store = rusqlite::Connection::open(sandbox.path("run/run.sqlite")).unwrap();
    let count: u32 =
        store.query_row("SELECT count(*) FROM networks", [], |row| row.get(0)).unwrap();
    assert!((20..110).contains(&count), "{count} networks in 300 rounds");
    assert!(load(&sandbox, "run").network().unwrap().games() > 570);
}

/// The network corrects the champion's linear weights. With newer ones, each change in those
/// weights would count twice, and training would diverge.
#[test]
fn beside_a_network_the_players_have_the_champions_weights() {
    let sandbox = Sandbox::new();
    let material = |text: &str| -> Vec<String> {
        let gene = text.rsplit_once("Name: Material Gene").unwrap().1;
        gene.lines().take(11).map(String::from).collect()
    };
    for (games, has_network) in [(16, false), (64, true)] {
        sandbox.run(&format!("evolve {EAGER} --games {games}"));
        let (newest, champion) =
            (sandbox.run("export run --pool"), sandbox.read("run/champion.txt"));
        assert_eq!(material(&newest) == material(&champion), has_network);
    }
}

#[test]
fn a_network_learns_what_frozen_linear_genes_cannot() {
    let sandbox = Sandbox::new();
    let settings = "--set 'learning rate = 0' --set 'network width = 32' --set 'network start = 256' \
        --set 'network interval = 128' --set 'network lambda = 1' --set 'network rate = 2' --set 'lambda = 1'";
    sandbox.run(&format!("evolve --game othello {settings} --games 1056"));
    sandbox.write("blank.txt", linear_part(&sandbox.read("run/champion.txt")));
    let result = sandbox.json("match run blank.txt --nodes 100 --games 100 --hash 1");
    assert!(result["elo_low"].as_f64().unwrap() > 100.0, "{result}");
}

#[test]
fn the_search_adds_the_network_as_eval_explains_it_on_every_path() {
    let champion = champion();
    let player = champion.player().unwrap();
    let mut compared = 0;
    for position in (1..4).flat_map(random_game).step_by(7) {
        let record = Record::new(position);
        let choose = |cpu, limits| {
            let mut request = Request::new(&record, limits);
            request.cpu = cpu;
            player.choose(&request, Memory::new(&mut vec![0; 1 << 12]), &mut NoMonitor)
        };
        let usual = choose(CpuPath::PORTABLE, Limits::nodes(500));
        assert!(CpuPath::available().all(|cpu| choose(cpu, Limits::nodes(500)) == usual));

        // At depth 1, if the reply has no capture, the score is the static evaluation.
        let choice = choose(CpuPath::best(), Limits::depth(1));
        let next = position.play(choice.best.unwrap());
        let is_calm = next.legal_moves().iter().all(|&mv| next.capture_order(mv).is_none());
        if is_calm && !next.in_check() && next.verdict().is_none() {
            let readings = champion.explain(&next.into()).unwrap();
            let total: f32 = readings.iter().map(|reading| reading.contribution).sum();
            let score = i32::from(choice.score.unwrap().to_bits()) * position.side_to_move().sign();
            assert!((total - score as f32).abs() < 15.0, "{next}: {total} and {score}");
            let network = readings.last().filter(|reading| reading.gene == "Network Gene");
            compared += usize::from(network.unwrap().contribution.abs() > 30.0);
        }
    }
    assert!(compared >= 10, "{compared}");
}

#[test]
fn a_damaged_or_misplaced_network_is_refused_with_its_line() {
    let (sandbox, text) = (Sandbox::new(), champion().text().to_string());
    let gene = text.lines().position(|line| line == "Name: Network Gene").unwrap() + 1;
    let (before, after) = text.split_at(text.rfind("Weights: ").unwrap() - 20);
    let swapped =
        format!("{before}{}{}", if after.starts_with('A') { 'B' } else { 'A' }, &after[1..]);
    let of_virus =
        format!("ID: 1\nSpecies: virus\n{}", &text[text.find("Name: Network").unwrap()..]);
    for (text, line, cause) in [
        (swapped, gene, "not as they were written"),
        (text.replacen("Weights: ", "# ", 1), gene, "not as they were written"),
        (text.replacen("Weights: ", "Weights: ?", 1), gene + 3, "not as they were written"),
        (text.replace("Checksum", "Chekcsum"), gene + 2, "did you mean `Checksum`"),
        (of_virus, 3, "cannot have this network"),
    ] {
        sandbox.write("genome.txt", text);
        sandbox.refuses("eval genome.txt", 1, &[&format!("genome.txt:{line}:"), cause]);
    }
    sandbox.refuses("evolve --set 'network width = 50'", 1, &["multiple of 32"]);
    sandbox.refuses("evolve --species agent --set 'network width = 32'", 1, &["no network"]);
}

#[test]
fn a_twin_plays_by_a_network_only_where_its_board_takes_it_and_says_when_not() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("evolve {EAGER} --games 64"));
    sandbox.write("linear.txt", linear_part(&sandbox.read("run/champion.txt")));
    for (board, takes) in [("stm32f405", true), ("microbit", false)] {
        let nodes = |player| {
            let said = sandbox.run(&format!("bench {player}@{board} --depth 4"));
            said.lines().last().unwrap().split(' ').next().unwrap().to_owned()
        };
        assert_eq!(nodes("run") != nodes("linear.txt"), takes, "{board}");
        let notes = sandbox.notes(&format!("engine run --board {board}"));
        assert_eq!(notes.matches("linear genes alone").count(), usize::from(!takes), "{notes}");
    }
}
