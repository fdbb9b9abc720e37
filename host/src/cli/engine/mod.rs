//! `broodmate engine`: UCI or CECP on standard input and output.

mod options;
mod stdio;

use broodmate_core::game::Game;
use broodmate_core::search::Memory;
use broodmate_core::uci;
use clap::Args;

use super::common::{GameName, for_game};
use crate::arena::Arena;
use crate::board::Kit;
use crate::players::{AnyPlayer, CHAMPION};
use crate::{Catalogue, Error, Result, cecp};
use options::{Engine, GENOME_FILE, HASH, UCI_OPTIONS};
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
}

impl Arguments {
    pub fn run(self, catalogue: &Catalogue) -> Result<()> {
        let name = self.player.as_deref().unwrap_or(CHAMPION);
        let player = AnyPlayer::find_on(self.board.map(|kit| kit.board), name, catalogue)?;
        for_game!(self.game, |G| serve::<G>(&player, NAME, catalogue))
    }
}

/// Plays for a GUI, in the protocol of its first command. `name` is what CECP shows.
pub fn serve<G: Game>(player: &AnyPlayer, name: &str, catalogue: &Catalogue) -> Result<()> {
    let (engine, mut port) = (Engine::<G>::new(player, catalogue)?, Stdio::open()?);
    match port.first_command().map(cecp::opens_session) {
        Some(true) => speak_cecp(engine, name, port),
        Some(false) => speak_uci(engine, port),
        None => {}
    }
    Ok(())
}

fn speak_uci<G: Game>(mut engine: Engine<'_, G>, mut port: Stdio) {
    let mut session = match engine.board {
        // A board's memory is fixed, so its twin offers no `Hash`.
        Some(board) => uci::Session::on_board(board, &UCI_OPTIONS[1..]),
        None => uci::Session::new(&*UCI_OPTIONS),
    };
    while let Some(line) = port.next_line() {
        let mut outcome = Ok(());
        match session.handle(&line, &mut port) {
            Some(uci::Action::Go(go)) => {
                session.think(&go, &*engine.player, Memory::new(engine.memory.words()), &mut port)
            }
            Some(uci::Action::NewGame) => engine.memory.clear(),
            Some(uci::Action::SetOption(setting)) => {
                let name = [HASH, GENOME_FILE].into_iter().find(|name| setting.is(name));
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
    let mut session = cecp::Session::new(name, vec![format!("{GENOME_FILE} -file ")]);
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
        session.think(&*engine.player, engine.memory.words(), &mut port);
    }
}

fn on_one_line(error: &Error) -> String {
    error.to_string().replace("\n ", ";").replace(char::is_control, " ")
}
