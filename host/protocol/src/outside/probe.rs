//! Probing an engine before its first game: its options, and whether it obeys the limits.
//!
//! Neither protocol makes an engine say that it ignores a limit, so each limit is tested by a short
//! search, in a position that is in no opening book.

use std::time::Duration;

use broodmate_base::{Error, Result, shell};
use broodmate_core::Seed;
use broodmate_core::search::Limits;
use broodmate_model::{AnyGame, AnyRecord, Control, Position, TimeControl};
use broodmate_play::{GameSetup, Opening, Openings, Protocol, Turn};

use super::command::{ProbeResult, Transport};
use super::options::{self, DeclaredOption, OWN_BOOK, OptionKind, Setting};
use super::process::NoResponse;
use super::{Listener, OutsideEngine, RESPONSE_TIMEOUT, SearchInfo, cecp};

/// A test is run under the match's own limit, or under these if they are less.
const TEST_DEPTH: u8 = 3;
const TEST_NODES: u64 = 100_000;
const TEST_TIME: Duration = Duration::from_secs(1);
/// Engines check their limits only now and then, so they may exceed them by half, plus this much.
const SPARE_NODES: u64 = 4096;
const SPARE_TIME: Duration = Duration::from_millis(250);
/// A late move is asked for again, since a first search or a busy machine can be slow.
const TIMED_TRIES: usize = 3;
/// A time limit too long to end any test.
const AMPLE: Duration = Duration::from_secs(600);
/// The nodes of the search whose result identifies a board's player.
const SIGNATURE_NODES: u64 = 300;

/// How a test search went.
struct TestSearch {
    /// How long the move took, unless the engine crashed or the search was given up.
    spent: Option<Duration>,
    timed_out: bool,
    /// The engine's last report.
    last: Option<SearchInfo>,
}

impl OutsideEngine {
    /// Checks that the engine exists, takes its options, can be given `starts` and keeps to
    /// `control`. Returns the options that it declares. A program that exists but does not answer
    /// is left to forfeit its games.
    pub fn probe(
        mut self,
        game: AnyGame,
        control: &Control,
        starts: &[Position],
    ) -> Result<Vec<DeclaredOption>> {
        let (name, check) = match &self.command.transport {
            Transport::Program(words) => {
                (shell::join(words), "the program is installed, on the PATH or named by its path")
            }
            Transport::Port(port) => {
                (port.path.clone(), "the board is flashed and wired to this port")
            }
        };
        let help = format!("check that {check}, and speaks {}", self.command.protocol.name());
        let unavailable = |fault| Error::new(format!("the engine {fault}")).at(&name).help(&help);
        let is_board = matches!(self.command.transport, Transport::Port(_));
        let mut session = match self.handshake(self.process().map_err(unavailable)?) {
            Ok(session) => session,
            Err(fault) if is_board => return Err(unavailable(fault)),
            Err(fault) => {
                unavailable(fault).warn();
                return Ok(Vec::new());
            }
        };

        let (declared, mut signature) = (session.options(), session.name().to_owned());
        let located = |error: Error| error.at(&name);
        let settings = self.initial_settings(&declared).map_err(located)?;
        session.check(control, starts).map_err(located)?;
        settings.iter().for_each(|setting| session.set(setting));
        self.session = Some(session);
        if is_board {
            let control = Control::each_move(Limits::nodes(SIGNATURE_NODES));
            let search = self.search(game, control, |_| true);
            signature.extend(search.last.map(|report| report.result));
        } else {
            self.test_limits(game, control).map_err(located)?;
        }
        let (depth_command, texts) = (self.depth_command, texts_in_use(&declared, &settings));
        let options = declared.clone();
        self.command.probe_result.get_or_init(|| ProbeResult {
            depth_command,
            signature,
            texts,
            options,
        });
        Ok(declared)
    }

    fn test_limits(&mut self, game: AnyGame, control: &Control) -> Result<()> {
        // An engine may keep to a limit alone but not beside a time, so the times stay, made ample.
        let clock = control.clock.map(|_| TimeControl::new(10 * AMPLE, Duration::ZERO));
        let mut ample = Control { clock, ..Control::default() };
        ample.each_move.move_time = control.each_move.move_time.map(|_| AMPLE);
        let refusal = |flag: &str, fault: String| {
            Error::new(format!("the engine does not keep to {flag}: {fault}"))
                .help(format!("leave out {flag}, and give another limit, like --tc"))
        };
        if let Some(depth) = control.each_move.depth {
            let tested = self.test_depth(game, ample, depth.min(TEST_DEPTH));
            tested.map_err(|fault| refusal("--depth", fault))?;
        }
        if let Some(nodes) = control.each_move.nodes {
            let tested = self.test_nodes(game, ample, nodes.min(TEST_NODES));
            tested.map_err(|fault| refusal("--nodes", fault))?;
        }
        if let Some(time) = control.each_move.move_time {
            let tested = self.test_time(game, ample, time.min(TEST_TIME));
            tested.map_err(|fault| refusal("--movetime", fault))?;
        }
        Ok(())
    }

    /// Tests the depth limit. Under CECP, also finds the depth command that the engine obeys.
    fn test_depth(&mut self, game: AnyGame, mut control: Control, depth: u8) -> Result<(), String> {
        control.each_move.depth = Some(depth);
        let first = self.test_depth_command(game, control, depth);
        if first.is_err() && self.command.protocol == Protocol::Cecp {
            for &command in &cecp::DEPTH_COMMANDS[1..] {
                (self.depth_command, self.session) = (command, None);
                // An engine that misreads one of these may search less deep than it was told.
                let tested = self.test_depth_command(game, control, depth);
                if tested
                    .is_ok_and(|reached| reached.is_none_or(|reached| reached == u64::from(depth)))
                {
                    return Ok(());
                }
            }
        }
        first.map(drop)
    }

    /// The depth that the engine reached, if it said.
    fn test_depth_command(
        &mut self,
        game: AnyGame,
        control: Control,
        depth: u8,
    ) -> Result<Option<u64>, String> {
        let holds =
            |report: &SearchInfo| !report.refuses_depth && report.depth <= Some(depth.into());
        match self.search(game, control, holds) {
            TestSearch { last: Some(SearchInfo { refuses_depth: true, .. }), .. } => {
                Err("it does not know the command".into())
            }
            TestSearch { last: Some(SearchInfo { depth: Some(reached), .. }), .. }
                if reached > depth.into() =>
            {
                Err(format!("told to stop at depth {depth}, it reached {reached}"))
            }
            TestSearch { timed_out: true, .. } => Err(format!(
                "told to stop at depth {depth}, it gave no move within {RESPONSE_TIMEOUT:?}"
            )),
            TestSearch { last, .. } => Ok(last.and_then(|report| report.depth)),
        }
    }

    fn test_nodes(
        &mut self,
        game: AnyGame,
        mut control: Control,
        nodes: u64,
    ) -> Result<(), String> {
        control.each_move.nodes = Some(nodes);
        let most = nodes + nodes / 2 + SPARE_NODES;
        let search = self.search(game, control, |report| report.nodes <= Some(most));
        match search.last.and_then(|report| report.nodes) {
            Some(searched) if searched > most => {
                Err(format!("told to stop at {nodes} nodes, it searched {searched}"))
            }
            // One that reports fewer nodes may only be slow.
            None if search.timed_out => Err(format!(
                "told to stop at {nodes} nodes, it gave no move within {RESPONSE_TIMEOUT:?}"
            )),
            _ => Ok(()),
        }
    }

    fn test_time(
        &mut self,
        game: AnyGame,
        mut control: Control,
        time: Duration,
    ) -> Result<(), String> {
        control.each_move.move_time = Some(time);
        let mut least = RESPONSE_TIMEOUT;
        for _ in 0..TIMED_TRIES {
            match self.search(game, control, |_| true) {
                TestSearch { spent: Some(spent), .. } if spent > time + time / 2 + SPARE_TIME => {
                    least = least.min(spent);
                }
                TestSearch { timed_out: true, .. } => break,
                _ => return Ok(()),
            }
        }
        Err(format!("given {time:?} for a move, it took {least:.1?} or more"))
    }

    /// Asks for one move, and gives up at the first report that is not `acceptable`.
    fn search(
        &mut self,
        game: AnyGame,
        control: Control,
        acceptable: impl Fn(&SearchInfo) -> bool,
    ) -> TestSearch {
        let mut search = TestSearch { spent: None, timed_out: false, last: None };
        let (seed, stop) = (Seed(1), &self.stop.clone());
        let Opening { start, moves } = Openings::random(None).get(game, 0, seed);
        let Ok(mut session) = self.session_for(&start) else { return search };

        let (record, clocks) =
            (AnyRecord::new(&start, &moves), control.clock.map(|clock| [clock.start(); 2]));
        let setup = GameSetup::new(start, &moves, control, seed, stop);
        let turn = Turn { setup: &setup, moves: &moves, record: &record, clocks };
        let mut goes_on = true;
        let hear = &mut |report: SearchInfo| {
            goes_on = acceptable(&report);
            search.last = Some(report);
            goes_on
        };
        match session.ask_move(&turn, RESPONSE_TIMEOUT, Some(Listener { wants_all: true, hear })) {
            Ok((spent, _)) if goes_on => {
                search.spent = Some(spent);
                self.session = session.is_reusable().then_some(session);
            }
            Err(NoResponse::TimedOut(_)) => search.timed_out = !stop.is_raised(),
            _ => {}
        }
        search
    }
}

/// The name and the value of each text option, set or default, as it may name a file.
fn texts_in_use(declared: &[DeclaredOption], settings: &[Setting]) -> Vec<(String, String)> {
    let has_no_book = options::value_of(settings, OWN_BOOK) == Some("false");
    let text = |DeclaredOption { name, kind }: &DeclaredOption| {
        let OptionKind::Text { default } = kind else { return None };
        let is_unused = has_no_book && name.to_lowercase().contains("book");
        let value = options::value_of(settings, name).unwrap_or(default);
        (!is_unused).then(|| (name.clone(), value.into()))
    };
    declared.iter().filter_map(text).collect()
}
