//! `broodmate engine`: UCI or CECP on standard input and output.

mod options;
mod stdio;

use std::path::{Path, PathBuf};

use broodmate_core::game::Game;
use broodmate_core::search::Memory;
use broodmate_core::uci;
use clap::Args;

use super::common::{GameName, for_game};
use crate::arena::Arena;
use crate::board::Kit;
use crate::book::Book;
use crate::players::{AnyPlayer, CHAMPION};
use crate::{Catalogue, Error, Result, cecp};
use options::{BOOK_FILE, Engine, GENOME_FILE, HASH, OWN_BOOK, UCI_OPTIONS};
use stdio::Stdio;

const NAME: &str = concat!("Broodmate ", env!("CARGO_PKG_VERSION"));

/// Be a UCI or CECP (XBoard) engine, for a chess GUI or a tournament tool
#[derive(Args, Default)]
pub struct Arguments {
    /// Who plays [default: champion]
    player: Option<String>,
    /// The game
    #[arg(long, value_enum, default_value_t)]
    game: GameName,
    /// Play as this board would, with its memory and at its speed: stm32f405, microbit or pico
    #[arg(long, value_name = "NAME", value_parser = Kit::named)]
    board: Option<Kit>,
    /// A Polyglot book to play from
    #[arg(long, value_name = "FILE", conflicts_with = "board")]
    book: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, catalogue: &Catalogue) -> Result<()> {
        let name = self.player.as_deref().unwrap_or(CHAMPION);
        let player = AnyPlayer::find_on(self.board.map(|kit| kit.board), name, catalogue)?;
        for_game!(self.game, |G| serve::<G>(&player, self.book.as_deref(), NAME, catalogue))
    }
}

/// Plays for a GUI, in the protocol of its first command. `name` is what CECP shows.
pub fn serve<G: Game>(
    player: &AnyPlayer,
    book: Option<&Path>,
    name: &str,
    catalogue: &Catalogue,
) -> Result<()> {
    let mut engine = Engine::<G>::new(player, catalogue)?;
    engine.usual_book = book.map(Book::read).transpose()?;
    let mut port = Stdio::open()?;
    match port.first_command().map(cecp::opens_session) {
        Some(true) => speak_cecp(engine, name, port),
        Some(false) => speak_uci(engine, port),
        None => {}
    }
    Ok(())
}

fn speak_uci<G: Game>(mut engine: Engine<'_, G>, mut port: Stdio) {
    let mut session = match engine.board {
        // A board's memory is fixed and it has no book, so its twin offers neither.
        Some(board) => uci::Session::on_board(board, &UCI_OPTIONS[3..]),
        None => uci::Session::new(&*UCI_OPTIONS),
    };
    while let Some(line) = port.next_line() {
        let mut outcome = Ok(());
        match session.handle(&line, &mut port) {
            Some(uci::Action::Go(go)) => {
                let (player, memory) = engine.thinker();
                session.think(&go, &player, Memory::new(memory), &mut port);
            }
            Some(uci::Action::NewGame) => engine.memory.clear(),
            Some(uci::Action::SetOption(setting)) => {
                let known = [HASH, GENOME_FILE, OWN_BOOK, BOOK_FILE];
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

fn speak_cecp<G: Game>(mut engine: Engine<'_, G>, name: &str, mut port: Stdio) {
    let options = [GENOME_FILE, BOOK_FILE].map(|option| format!("{option} -file "));
    let mut session = cecp::Session::new(name, options.into());
    while let Some(line) = port.next_line() {
        let mut outcome = Ok(());
        match session.handle(&line, &mut port) {
            Some(cecp::Action::NewGame) => engine.memory.clear(),
            // The GUI states a ceiling, not a wish, so one out of range is no mistake.
            Some(cecp::Action::Memory(size)) => {
                outcome = engine.resize(size.clamp(1, Arena::MAX_MEBIBYTES));
            }
            Some(cecp::Action::SetOption { name, value }) => outcome = engine.set(name, value),
            Some(cecp::Action::Quit) => break,
            None => {}
        }
        if let Err(error) = outcome {
            port.write(format_args!("tellusererror {}", on_one_line(&error)));
        }
        let (player, memory) = engine.thinker();
        session.think(&player, memory, &mut port);
    }
}

fn on_one_line(error: &Error) -> String {
    error.to_string().replace("\n ", ";").replace(char::is_control, " ")
}
