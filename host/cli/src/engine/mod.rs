//! `broodmate engine`: UCI, UAI, CECP or GTP on standard input and output.

mod options;
mod stdio;

use std::path::PathBuf;

use broodmate_base::{Error, Result, fresh_seed};
use broodmate_core::game::chess::Chess;
use broodmate_core::game::stones::Ataxx;
use broodmate_core::game::{Game, Notation};
use broodmate_core::search::{Level, Timer};
use broodmate_core::uci;
use broodmate_formats::Book;
use broodmate_model::{AnyGame, BoardTools, Position, SearchMemory, SearchRequest};
use broodmate_play::{Advice, PlayerSpec};
use broodmate_protocol::{cecp, gtp};
use broodmate_store::{CHAMPION, champion_of, find_player_on};
use clap::Args;

use crate::catalogue::Catalogue;
use crate::game_choice::GameChoice;
use options::{
    BOOK_FILE, Engine, GENOME_FILE, HASH, LEVEL, MAX_THREADS, OWN_BOOK, THREADS, UCI_OPTIONS,
};
use stdio::Stdio;

const NAME: &str = concat!("Broodmate ", env!("CARGO_PKG_VERSION"));

/// Run as a UCI, UAI, CECP (XBoard) or GTP engine, for a GUI or a tournament tool
#[derive(Args, Default)]
pub(crate) struct Arguments {
    /// Who plays [default: champion]
    player: Option<String>,
    #[command(flatten)]
    game: GameChoice,
    #[arg(long, value_name = "NAME", value_parser = BoardTools::named, help = format!("Play as this board would, with its memory and at its speed: {}", BoardTools::names()))]
    board: Option<BoardTools>,
    /// A Polyglot book to play from
    #[arg(long, value_name = "FILE", conflicts_with = "board")]
    book: Option<PathBuf>,
}

impl Arguments {
    pub(crate) fn run(self, catalogue: &Catalogue) -> Result<()> {
        let name = self.player.as_deref().unwrap_or(CHAMPION);
        let load = |game| -> Result<_> {
            let board = self.board.map(|tools| tools.board);
            let player = find_player_on(board, &champion_of(game, name)?, catalogue)?;
            let mut engine = Engine::new(game, &player, catalogue)?;
            engine.default_book = self.book.as_deref().map(Book::read).transpose()?.map(Into::into);
            Ok(engine)
        };
        let game = self.game.implied(&[name], catalogue)?;
        let (mut engine, port) = (load(game.unwrap_or(AnyGame::chess()))?, &mut Stdio::open()?);
        if game.is_none() && port.first_command().is_some_and(|line| line.trim() == "uai") {
            engine = load(catalogue.game(Ataxx::NAME)?)?;
        } else if game.is_none() && port.first_command().is_some_and(gtp::opens_session) {
            engine = load(AnyGame::othello())?;
        }
        run_protocols(engine, NAME, port);
        Ok(())
    }
}

/// Runs `player` as a chess engine. `name` is what CECP shows.
pub(crate) fn serve(player: &PlayerSpec, name: &str, catalogue: &Catalogue) -> Result<()> {
    run_protocols(Engine::new(AnyGame::chess(), player, catalogue)?, name, &mut Stdio::open()?);
    Ok(())
}

/// Speaks the protocol of the GUI's first command. A GUI that probes may try CECP, and then UCI.
fn run_protocols(mut engine: Engine<'_>, name: &str, port: &mut Stdio) {
    if engine.game == AnyGame::othello() && port.first_command().is_some_and(gtp::opens_session) {
        return run_gtp(engine, port);
    }
    let is_cecp =
        port.first_command().is_some_and(cecp::opens_session) && engine.game.is::<Chess>();
    if !is_cecp || run_cecp(&mut engine, name, port) == CecpEnd::Uci {
        run_uci(engine, port);
    }
}

#[derive(PartialEq)]
enum CecpEnd {
    Quit,
    /// The next line is `uci`.
    Uci,
}

fn run_uci(mut engine: Engine<'_>, port: &mut Stdio) {
    // A board has fixed memory, one core and no book, so its twin offers only `Genome File`.
    let options = if engine.board.is_some() { &UCI_OPTIONS[4..] } else { &*UCI_OPTIONS };
    let mut session = engine.game.session(engine.board, options);
    while let Some(line) = port.next_line() {
        let mut outcome = Ok(());
        match session.handle(&line, port) {
            Some(uci::Action::Go(_)) if let Some(reason) = engine.blocked_reason() => {
                port.write(format_args!("info string error: {reason}\n{}", uci::NO_MOVE));
            }
            Some(uci::Action::Go(go)) => {
                session.think(&go, &engine.searcher(), engine.memory.words(), port);
            }
            Some(uci::Action::NewGame) => engine.memory.clear(),
            Some(uci::Action::SetOption(setting)) => {
                let known = [HASH, THREADS, GENOME_FILE, OWN_BOOK, BOOK_FILE];
                let name = known.into_iter().find(|name| setting.is(name));
                outcome = engine.set(name.unwrap_or(setting.name), setting.value);
            }
            Some(uci::Action::Quit) => break,
            _ => {}
        }
        if let Err(error) = outcome {
            port.write(format_args!("info string error: {}", on_one_line(&error)));
        }
    }
}

fn run_gtp(mut engine: Engine<'_>, port: &mut Stdio) {
    let mut session = gtp::Session::new(env!("CARGO_PKG_VERSION"));
    while !session.has_quit()
        && let Some(line) = port.next_line()
    {
        let response = session.handle(&line, &mut |record, limits| {
            let (seed, board) = (fresh_seed(), engine.board);
            let timer = board.map_or(Timer::Real, |board| Timer::Work(board.rate));
            let request = SearchRequest { limits, timer, seed, board, multi_pv: None };
            Advice::search(record, &engine.searcher(), &request, engine.memory.words())
                .line
                .first()
                .copied()
        });
        response.into_iter().for_each(|response| port.write(format_args!("{response}")));
    }
}

fn run_cecp(engine: &mut Engine<'_>, name: &str, port: &mut Stdio) -> CecpEnd {
    let mut options = [GENOME_FILE, BOOK_FILE].map(|option| format!("{option} -file ")).to_vec();
    options.extend(engine.board.is_none().then(|| format!("{THREADS} -spin 1 1 {MAX_THREADS}")));
    options.push(format!("{LEVEL} -spin {0} 1 {0}", Level::FULL));
    let mut session = cecp::Session::new(name, options);
    while let Some(line) = port.next_line() {
        if line.trim() == "uci" {
            port.put_back(line);
            return CecpEnd::Uci;
        }
        let mut outcome = Ok(());
        match session.handle(&line, port) {
            Some(cecp::Action::NewGame) => engine.memory.clear(),
            // CECP's `memory` is an upper limit, so a value out of range is clamped.
            Some(cecp::Action::Memory(size)) => {
                outcome = engine.resize(size.clamp(1, SearchMemory::MAX_MEBIBYTES));
            }
            Some(cecp::Action::SetOption { name, value }) => outcome = engine.set(name, value),
            Some(cecp::Action::ShowBook(position)) => {
                show_book(engine.book().as_deref(), &Position::from_chess(position), port)
            }
            Some(cecp::Action::Quit) => break,
            None => {}
        }
        if let Err(error) = outcome {
            port.write(format_args!("tellusererror {}", on_one_line(&error)));
        }
        if let Some(reason) = engine.blocked_reason() {
            session.decline(&reason, port);
            continue;
        }
        session.think(&**engine.searcher().of::<Chess>(), engine.memory.words(), port);
    }
    CecpEnd::Quit
}

fn show_book(book: Option<&Book>, position: &Position, port: &mut Stdio) {
    let moves = book.map(|book| book.moves(position)).unwrap_or_default();
    if moves.is_empty() {
        port.write(format_args!(" No book moves"));
    }
    for (mv, weight) in moves {
        port.write(format_args!(" {} {weight}", position.show_move(mv, Notation::Standard)));
    }
    port.write(format_args!(""));
}

fn on_one_line(error: &Error) -> String {
    error.to_string().replace("\n ", ";").replace(char::is_control, " ")
}
