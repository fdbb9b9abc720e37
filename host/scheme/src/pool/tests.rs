use broodmate_core::Side;
use broodmate_core::game::Reason;
use broodmate_model::Settings;
use broodmate_store::RunStore;
use tempfile::TempDir;

use super::*;

const DRAW: Verdict = Verdict::draw(Reason::Repetition);
const FIRST_WINS: Verdict = Verdict::win(Side::First, Reason::Checkmate);

/// Two pools of four.
struct Pools {
    scheme: Pool,
    store: RunStore,
    step: Step,
    _folder: TempDir,
}

impl Pools {
    fn with(given: &[(&str, &str)]) -> Self {
        let mut settings = Settings::default();
        for (name, value) in
            [("gene pool population", "4"), ("gene pool count", "2")].iter().chain(given)
        {
            settings.set(name, value);
        }
        let (species, folder) = (
            broodmate_model::SpeciesCatalogue::default().species("hybrid").unwrap(),
            TempDir::new().unwrap(),
        );
        let setup = Setup {
            start: &mut crate::Start::default(),
            species,
            board: None,
            seed: Seed(1),
            timer: Timer::default(),
            settings: &mut settings,
            founders: Default::default(),
        };
        let (mut scheme, store) =
            (Pool::new(setup).unwrap(), RunStore::create(folder.path(), species, &[]).unwrap());
        scheme.found(store.archive()).unwrap();
        Self { scheme, store, step: Step(0), _folder: folder }
    }

    fn pairs(&self) -> Vec<[u64; 2]> {
        let ids = |job: Job| job.players.map(|player| player.id().unwrap().0);
        self.scheme.jobs(self.step).into_iter().map(ids).collect()
    }

    /// Breeds a step in which every game has this `verdict`, and returns its jobs.
    fn play(&mut self, verdict: Verdict) -> Vec<Job> {
        let jobs = self.scheme.jobs(self.step);
        let outcomes = vec![Outcome::new(Vec::new(), Vec::new(), verdict, 0); jobs.len()];
        self.scheme.breed(self.step, &outcomes, self.store.archive()).unwrap();
        self.step.0 += 1;
        jobs
    }
}

#[test]
fn winners_stay_and_their_children_replace_the_losers() {
    let mut pools = Pools::with(&[]);
    let mut expected: Vec<u64> =
        pools.play(FIRST_WINS).iter().map(|job| job.players[0].id().unwrap().0).collect();
    expected.sort_unstable();
    assert_eq!(pools.scheme.champion().id.0, expected[3]);
    expected.extend(8..12);
    assert_eq!(pools.scheme.living.keys().copied().collect::<Vec<_>>(), expected);
}

#[test]
fn a_draw_kills_one_player_as_often_as_asked() {
    for (probability, births) in [("0", 0), ("1", 4)] {
        let mut pools = Pools::with(&[("draw kill probability", probability)]);
        pools.play(DRAW);
        assert_eq!(pools.scheme.state.next_id, 8 + births);
    }
}

#[test]
fn a_swap_copies_each_best_into_the_next_pool_once_the_interval_is_passed() {
    let mut pools = Pools::with(&[("pool swap interval", "3")]);
    pools.play(FIRST_WINS);
    assert_eq!(pools.scheme.living.len(), 8);
    pools.play(FIRST_WINS);
    assert_eq!(pools.scheme.living.len(), 6);
    for _ in 0..20 {
        pools.play(DRAW);
        assert!(pools.scheme.state.pools.iter().all(|pool| pool.is_sorted_by(|a, b| a < b)));
    }
}

#[test]
fn the_game_time_turns_at_its_bounds_or_stays_at_the_top() {
    for (oscillating, expected) in [("yes", [3, 5, 6, 4, 3, 5]), ("no", [3, 5, 6, 6, 6, 6])] {
        let mut pools = Pools::with(&[
            ("minimum game time", "3"),
            ("maximum game time", "6"),
            ("game time increment", "2"),
            ("oscillating time", oscillating),
        ]);
        let rounds = (0..3).flat_map(|_| pools.play(DRAW)).step_by(2);
        assert_eq!(
            rounds.map(|job| job.control.clock.unwrap().time.as_secs()).collect::<Vec<_>>(),
            expected
        );
    }
}

#[test]
fn every_member_is_rebuilt_exactly_from_recipes_and_copies() {
    let (mut pools, mut everyone) =
        (Pools::with(&[("draw kill probability", "1")]), BTreeMap::new());
    for step in 0..100 {
        pools.play(if step % 5 == 0 { DRAW } else { FIRST_WINS });
        everyone.extend(pools.scheme.living.clone());
    }
    for member in everyone.values().step_by(7) {
        assert!(pools.store.archive().individual(member.id).unwrap().genome() == member.genome());
    }
}

#[test]
fn the_table_shows_streaks_new_blood_migrants_and_records() {
    let mut pools = Pools::with(&[("draw kill probability", "0"), ("pool swap interval", "4")]);
    let [[a, b], [c, d]] = [0, 1].map(|game| pools.pairs()[game]);
    pools.play(FIRST_WINS);
    let table = pools.scheme.bulletin().unwrap();
    let (older, younger) = (a.min(c), a.max(c));
    let expected = format!(
        "
Gene pool ID: 0  Gene pool size: 4  New blood introduced: 0 (*)
Games: 0  White wins: 0  Black wins: 0  Draws: 0
Time: 0.003 sec

{}Quit: Ctrl-c

{a} vs {b}: White (White mates)
{c} vs {d}: White (White mates)

ID   Wins  Streak  Draws  Streak
 {older}      1       1      0       0
 {younger}      1       1      0       0
 8      0       0      0       0
 9      0       0      0       0

Most wins:     1 by ID {younger}
Longest lived: 1 by ID {younger}
",
        if cfg!(unix) { "Pause: Ctrl-z    " } else { "" }
    );
    assert!(table.starts_with(&expected), "{table}");

    pools.play(DRAW);
    let table = pools.scheme.bulletin().unwrap();
    assert!(table.contains(&format!("\n {older}      1       0      1       1\n")), "{table}");
    assert!(table.contains(&format!("\n\nSending ID {older} to pool 1\nSending ID ")), "{table}");

    pools.play(DRAW);
    let table = pools.scheme.bulletin().unwrap();
    assert!(table.contains("Games: 4  White wins: 2  Black wins: 0  Draws: 2\n"), "{table}");
    // It has drawn in both pools.
    assert!(table.contains(&format!(" {older}      1       0      3       3 T\n")), "{table}");

    pools.scheme.config.draw_kill = 1.0;
    pools.play(DRAW);
    let table = pools.scheme.bulletin().unwrap();
    assert_eq!([" dies\n", " *\n"].map(|mark| table.matches(mark).count()), [4, 4], "{table}");
}
