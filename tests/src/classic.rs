//! The `classic` species, and the other players of Genetic Chess.

use std::fmt::Write;
use std::sync::Arc;
use std::time::Duration;

use broodmate::{AnySpecies, Individual, SharedPlayer};
use broodmate_core::cpu::CpuPath;
use broodmate_core::game::chess::Chess;
use broodmate_core::game::{Game, Move, Notation, Record};
use broodmate_core::genome::{GenomeId, Kind, Mutation};
use broodmate_core::search::{Choice, Clock, Iteration, Limits, Memory, Monitor, Request, Timer};
use broodmate_core::species::Species;
use broodmate_core::species::classic::Classic;
use broodmate_core::species::simple::{MonteCarlo, Turing};
use broodmate_core::{Random, Seed};

use crate::support::{Sandbox, position, random_game, reference, search};

const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

/// A genome that counts material, with `changes` as (gene, key, value).
fn materialist(changes: &[(&str, &str, f32)]) -> Individual {
    let species = AnySpecies::of::<Classic>();
    let mut genome = species.blank();
    let strengths = [("P", 1.0), ("N", 3.0), ("B", 3.0), ("R", 5.0), ("Q", 9.0)];
    let strengths = strengths.map(|(key, value)| ("Piece Strength Gene", key, value));
    let rest =
        [("Total Force Gene", "Priority", 100.0), ("Look Ahead Gene", "Speculation Constant", 1.0)];
    for &(gene, key, value) in strengths.iter().chain(&rest).chain(changes) {
        genome.values_mut()[Classic::BLUEPRINT.place(gene, key)] = value;
    }
    Individual::new(GenomeId(0), species, genome)
}

fn speculator(constant: f32) -> SharedPlayer<Chess> {
    materialist(&[("Look Ahead Gene", "Speculation Constant", constant)]).player().unwrap()
}

fn on_the_clock(remaining: Duration) -> Limits {
    let mut limits = Limits::default();
    limits.clock = Some(Clock::new(remaining, Duration::ZERO));
    limits
}

/// Keeps the last report. Its clock advances by `pace` each time that it is read.
#[derive(Default)]
struct Watcher {
    line: Vec<Move>,
    deepest: u8,
    pace: Duration,
    clock: Duration,
}

impl Monitor for Watcher {
    fn elapsed(&mut self) -> Duration {
        self.clock += self.pace;
        self.clock
    }

    fn wants_reports(&self) -> bool {
        true
    }

    fn report(&mut self, iteration: &Iteration<'_>) {
        (self.line, self.deepest) = (iteration.pv.into(), iteration.seldepth);
    }
}

fn watch(
    player: &SharedPlayer<Chess>,
    request: &Request<'_, Chess>,
    words: &mut [u64],
) -> (Choice, Watcher) {
    let mut watcher = Watcher::default();
    (player.choose(request, Memory::new(words), &mut watcher), watcher)
}

fn san(fen: &str, choice: Choice) -> String {
    position(fen).show_move(choice.best.unwrap(), Notation::Standard).to_string()
}

#[test]
#[ignore = "needs the reference data in BROODMATE_DATA"]
fn eval_matches_the_reference_scores() {
    let sandbox = Sandbox::new();
    sandbox.write("genome.txt", reference("genetic-chess/genome-2018-10-31.txt"));
    let table = reference("genetic-chess/gene-scores.tsv");
    let mut rows = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let (columns, mut checked) = (rows.next().unwrap(), 0);
    for row in rows {
        let moves = row[1].trim_matches('-');
        let scores = sandbox.json(&format!("eval genome.txt --fen '{}' --moves '{moves}'", row[0]));
        for (column, expected) in columns.iter().zip(&row).skip(2) {
            let (score, tolerance) = match column.rsplit_once(' ') {
                Some((gene, side)) => (&scores["genes"][gene][side], 0.0001),
                None => (&scores["total"], 0.001),
            };
            let error = score.as_f64().unwrap() - expected.parse::<f64>().unwrap();
            assert!(
                error.abs() < tolerance,
                "{column} is {score}, not {expected}: {:?}",
                &row[..2]
            );
        }
        checked += 1;
    }
    assert!(checked > 100, "only {checked} rows were found");
}

#[test]
#[ignore = "needs the reference data in BROODMATE_DATA"]
fn both_published_genomes_are_written_back_unchanged_and_beat_random() {
    for (day, species) in [(29, "classic-oct29"), (31, "classic")] {
        let (sandbox, text) =
            (Sandbox::new(), reference(&format!("genetic-chess/genome-2018-10-{day}.txt")));
        sandbox.write("genome.txt", &text);
        let genome = Individual::load(
            sandbox.path("genome.txt").to_str().unwrap(),
            &broodmate::Catalogue::default(),
        )
        .unwrap();
        assert_eq!(genome.species().blueprint().name, species);
        assert_eq!(genome.text().to_string().trim(), text.trim());
        let result = sandbox.json("match genome.txt random --tc 0.2 --work-clock --games 10");
        assert!(result["wins"].as_u64().unwrap() >= 8 && result["losses"] == 0, "{result}");
    }
}

#[test]
fn raw_scores_are_those_worked_out_by_hand() {
    let genome = materialist(&[
        ("King Confinement Gene", "Friendly Block Score", 2.0),
        ("King Confinement Gene", "Enemy Block Score", 4.0),
        ("Castling Possible Gene", "Queenside Preference", -1.5),
    ]);
    let readings =
        genome.explain(&position("3rk3/p7/8/8/8/P7/P1P1PP2/R3K2R w KQ - 0 1").into()).unwrap();
    for (gene, white) in [
        ("Total Force Gene", 15.0 / 39.0),
        ("Pawn Advancement Gene", 1.0 / 40.0),
        // The a-pawns are half stopped; the c-pawn's three files are free.
        ("Passed Pawn Gene", 4.0 / 8.0),
        // Two friends and two squares of the rook's file, against e1 and f1 free.
        ("King Confinement Gene", (2.0 * 2.0 / 2.0 + 4.0 * 2.0 / 2.0) / 2.0),
        // Kingside is legal; queenside is clear, but passes the rook's file.
        ("Castling Possible Gene", (0.5 * 4.0 / 5.0 - 1.5 * 4.0 / 6.0) / 2.0),
        ("Stacked Pawns Gene", -1.0 / 6.0),
        ("Pawn Islands Gene", 5.0 / 3.0 / 8.0),
    ] {
        let reading = readings.iter().find(|reading| reading.gene == gene).unwrap();
        assert!((reading.raw[0] - white).abs() < 1e-6, "{reading:?} is not {white}");
    }
}

#[test]
fn the_keys_of_29_october_choose_its_tapered_and_unlimited_confinement() {
    let sandbox = Sandbox::new();
    let confinement = |kind| {
        let look_ahead = format!("Name: Look Ahead Gene\nCan Capture Speculation {kind}: 1");
        let gene = "Name: King Confinement Gene\nFriendly Block Score: 6\nPriority: -3";
        sandbox.write("g.txt", format!("ID: 1\n{gene}\n\n{look_ahead}\n\nEND\n"));
        let scores = sandbox.json("eval g.txt --fen '7k/8/8/8/8/8/PPP5/K1N5 w - -'");
        scores["genes"]["King Confinement Gene"]["white"].as_f64().unwrap()
    };
    // From a1: b1 is free, a2 and b2 are one step away, and c1 and c2 two.
    assert!((confinement("Addition") - 6.0 / 2.0).abs() < 1e-6);
    assert!((confinement("Constant") - (6.0 + 4.0) / 1.5).abs() < 1e-6);
}

/// Plain negamax over the floating-point evaluation.
fn minimax(genome: &Individual, position: &Chess, depth: u8) -> f32 {
    match (position.verdict(), depth) {
        (Some(verdict), _) => verdict.winner.map_or(0.0, |_| -1e6 - f32::from(depth)),
        (None, 0) => {
            let total: f32 = genome
                .explain(&(*position).into())
                .unwrap()
                .iter()
                .map(|each| each.contribution)
                .sum();
            total * position.side_to_move().sign() as f32
        }
        _ => {
            let moves = position.legal_moves().into_iter();
            moves.map(|mv| -minimax(genome, &position.play(mv), depth - 1)).fold(f32::MIN, f32::max)
        }
    }
}

#[test]
fn a_depth_alone_is_a_full_search_that_agrees_with_minimax_in_reals() {
    let species = AnySpecies::of::<Classic>();
    for seed in 0..12 {
        let mut genome = species.blank();
        genome.scramble(100, &mut Random::new(Seed(seed)));
        genome.values_mut()[Classic::BLUEPRINT.place("Priority Threshold Gene", "Threshold")] = 0.0;
        let genome = Individual::new(GenomeId(0), species, genome);
        let (start, depth) =
            (random_game(seed).take(20 * seed as usize + 1).last().unwrap(), 2 + seed as u8 / 9);
        let choice = search(&genome.player().unwrap(), start, Limits::depth(depth));
        let chosen = -minimax(&genome, &start.play(choice.best.unwrap()), depth - 1);
        assert!(minimax(&genome, &start, depth) - chosen < 0.05, "{start}");
    }
}

#[test]
fn speculation_deepens_the_search_and_without_it_there_is_one_ply() {
    let record = Record::new(position(KIWIPETE));
    let request = Request::new(&record, on_the_clock(Duration::from_secs(1)));
    let [none, even, bold] =
        [-1.0, 1.0, 3.0].map(|constant| watch(&speculator(constant), &request, &mut [0; 8192]));
    assert_eq!((none.0.nodes, none.1.deepest), (48, 1));
    assert!(1 < even.1.deepest && even.1.deepest < bold.1.deepest);
    // The blank gene expects 50·e^(1/8) moves, and dividing the time evenly never exceeds one
    // move's share.
    assert!(even.0.ticks.0 as f64 <= 1.01e9 / 56.66 && even.0.ticks < bold.0.ticks);
}

#[test]
fn every_limit_is_kept_and_every_path_agrees() {
    let (player, record) = (speculator(50.0), Record::new(position(KIWIPETE)));
    for amount in [0, 1, 7, 100, 3000, 50_000] {
        let mut timed = Limits::default();
        timed.move_time = Some(Duration::from_micros(amount));
        let clocked = on_the_clock(Duration::from_micros(amount));
        let [by_nodes, by_time, by_clock] = [Limits::nodes(amount), timed, clocked].map(|limits| {
            let mut choices = CpuPath::available().map(|cpu| {
                let mut request = Request::new(&record, limits);
                request.cpu = cpu;
                watch(&player, &request, &mut [0; Memory::MIN_WORDS]).0
            });
            let first = choices.next().unwrap();
            assert!(
                choices.all(|other| other == first)
                    && record.position().is_legal(first.best.unwrap())
            );
            first
        });
        assert!(by_nodes.nodes <= amount && by_nodes.nodes >= amount / 10);
        assert!(by_time.ticks.0 <= 1000 * amount + 1000 && by_clock.ticks.0 <= 1000 * amount);
    }
}

#[test]
fn on_a_slow_machine_the_real_clock_is_still_shared_among_the_moves() {
    let record = Record::new(position(KIWIPETE));
    let mut request = Request::new(&record, on_the_clock(Duration::from_secs(60)));
    request.timer = Timer::Real;
    let mut watcher = Watcher { pace: Duration::from_millis(10), ..Watcher::default() };
    let choice = speculator(1.0).choose(&request, Memory::new(&mut [0; 8192]), &mut watcher);
    assert!(choice.depth >= 2 && watcher.clock < Duration::from_millis(1200), "{choice:?}");
}

#[test]
fn the_expected_line_is_recalled_only_if_the_opponent_follows_it() {
    // Without speculation, only the previous principal variation is searched deeper, so the depth
    // reached shows whether it was recalled.
    let (player, mut words) = (speculator(0.0), [0; 8192]);
    let record = Record::new(position(KIWIPETE));
    let line = watch(&player, &Request::new(&record, Limits::depth(4)), &mut words).1.line;
    let other = record.position().play(line[0]).legal_moves().into_iter().find(|&mv| mv != line[1]);
    for (reply, deepest) in [(line[1], 3), (other.unwrap(), 1)] {
        let mut record = record.clone();
        record.play(line[0]);
        record.play(reply);
        let request = Request::new(&record, Limits::nodes(10_000));
        assert_eq!(watch(&player, &request, &mut words.clone()).1.deepest, deepest);
    }
}

#[test]
fn mates_are_found_at_their_true_distance_and_a_sole_move_costs_nothing() {
    let fen = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1";
    let choice = search(&speculator(1.0), position(fen), Limits::depth(5));
    assert_eq!((san(fen, choice), choice.score.unwrap().mate_in()), ("Ra6".into(), Some(2)));
    let forced = position("7k/8/8/8/8/8/1r6/K6r w - - 0 1");
    assert_eq!(search(&speculator(1.0), forced, Limits::nodes(1000)).nodes, 0);
}

#[test]
fn a_third_repetition_is_a_draw_worth_taking_when_behind() {
    let mut record = Record::new(position("qq2k3/8/8/8/8/8/8/4K1N1 b - - 0 1"));
    for text in ["Kd8", "Nf3", "Ke8", "Ng1", "Kd8", "Nf3", "Ke8"] {
        record.play(record.position().parse_move(text).unwrap());
    }
    let (choice, _) =
        watch(&speculator(1.0), &Request::new(&record, Limits::depth(1)), &mut [0; 512]);
    assert_eq!(choice.best, record.position().parse_move("Ng1").ok());
}

#[test]
fn a_high_threshold_saves_ticks() {
    let cost = |threshold| {
        let genome = materialist(&[
            ("Sphere of Influence Gene", "Priority", 10.0),
            ("Priority Threshold Gene", "Threshold", threshold),
        ]);
        search(&genome.player().unwrap(), position(KIWIPETE), Limits::depth(1)).ticks
    };
    assert!(cost(10.0) == cost(0.0) && cost(40.0) < cost(10.0) && cost(4000.0) < cost(40.0));
}

#[test]
fn degenerate_genomes_play_legal_chess_and_have_finite_scores() {
    const EXTREMES: [f32; 8] = [0.0, -1.0, -2.5, 1e-38, 1e9, -1e9, f32::MAX, f32::MIN];
    let (sandbox, species) = (Sandbox::new(), AnySpecies::of::<Classic>());
    for seed in 0..40 {
        let (mut genome, mut random) = (species.blank(), Random::new(Seed(seed)));
        let uniform = EXTREMES.get(seed as usize).copied();
        genome.values_mut().fill_with(|| uniform.unwrap_or(*random.pick(&EXTREMES).unwrap()));
        sandbox.write("g.txt", genome.text(GenomeId(0)).to_string());
        let genome = Individual::load(
            sandbox.path("g.txt").to_str().unwrap(),
            &broodmate::Catalogue::default(),
        )
        .unwrap();
        let player = genome.player().unwrap();
        for position in random_game(seed).step_by(23) {
            let total: f32 = genome
                .explain(&position.into())
                .unwrap()
                .iter()
                .map(|each| each.contribution)
                .sum();
            let choice = search(&player, position, on_the_clock(Duration::from_micros(500)));
            assert!(total.is_finite() && position.is_legal(choice.best.unwrap()));
        }
    }
}

#[test]
fn the_deepest_search_fits_a_small_stack() {
    let deepest = std::thread::Builder::new().stack_size(128 << 10).spawn(|| {
        let record = Record::new(Chess::start());
        let request = Request::new(&record, Limits::nodes(200_000));
        watch(&speculator(1e6), &request, &mut vec![0; 8192]).1.deepest
    });
    assert_eq!(deepest.unwrap().join().unwrap(), 127);
}

#[test]
fn turing_mates_a_bare_king_and_sees_the_reply_that_matters() {
    let turing: SharedPlayer<Chess> = Arc::new(Turing);
    let play = |fen| san(fen, search(&turing, position(fen), Limits::depth(1)));
    assert_eq!(play("7k/8/6K1/8/8/8/8/R7 w - - 0 1"), "Ra8#");
    assert_eq!(play("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"), "Ra6");
    // The fork wins the rook at the third ply.
    assert_eq!(play("r3k3/7p/8/3N4/8/8/7P/4K3 w - - 0 1"), "Nc7+");
    // Turing's paper game began with e4, but its scores allow e3 too.
    assert!(["e3", "e4"].contains(&&*play(&Chess::start().to_string())));
}

#[test]
fn monte_carlo_samples_every_move_with_no_clock_and_keeps_within_one() {
    let player: SharedPlayer<Chess> = Arc::new(MonteCarlo);
    let fen = "3qk3/8/8/8/8/8/PPP5/2KR4 w - - 0 1";
    assert_eq!(san(fen, search(&player, position(fen), Limits::nodes(300_000))), "Rxd8+");
    assert!(search(&player, Chess::start(), Limits::depth(1)).nodes > 20 * 20 * 100);
    let ticks = search(&player, Chess::start(), on_the_clock(Duration::from_millis(560))).ticks.0;
    assert!((9_900_000..10_000_000).contains(&ticks), "{ticks}");
    let fen = "7k/8/6K1/8/8/8/8/R7 w - - 0 1";
    assert_eq!(san(fen, search(&player, position(fen), Limits::nodes(1))), "Ra8#");
}

#[test]
fn the_table_of_genes_in_the_manual_is_that_of_the_species() {
    let mut table = String::from(
        "| Gene | Key | Default | Mutates | Step | Bounds |\n|---|---|---|---|---|---|\n",
    );
    for gene in Classic::BLUEPRINT.genes {
        for (place, key) in gene.parameters.iter().enumerate() {
            let name = if place == 0 { gene.name.trim_end_matches(" Gene") } else { "" };
            let when = match key.mutation {
                Mutation::Always => "always".into(),
                Mutation::Chance(chance) => format!("1 time in {}", (1.0 / chance).round()),
                _ => "if picked".into(),
            };
            let step = if key.kind == Kind::Integer {
                format!("up to {}", key.step)
            } else {
                key.step.to_string()
            };
            let bounds = match (key.min, key.max) {
                (f32::MIN, _) => String::new(),
                (min, f32::MAX) => format!("≥ {min}"),
                (min, max) => format!("{min} to {max}"),
            };
            writeln!(
                table,
                "| {name} | `{}` | {} | {when} | {step} | {bounds} |",
                key.name, key.default
            )
            .unwrap();
        }
    }
    let page = include_str!("../../docs/classic.md").replace('\r', "");
    assert!(page.contains(&table), "docs/classic.md should have:\n{table}");
}
