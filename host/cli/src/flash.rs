//! `broodmate flash`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use broodmate_base::output::OutputFile;
use broodmate_base::{Error, Result};
use broodmate_flash::{Emulator, EmulatorClock, Firmware, Format, Source, Stack, program};
use broodmate_model::{AnyGame, BoardTools};
use broodmate_store::{CHAMPION, find_genome_for};
use clap::Args;

use crate::catalogue::Catalogue;
use crate::embedding::{BookArgs, image};
use crate::game_choice::GameChoice;

/// Put a player onto a microcontroller, into a firmware file, or into an emulator
#[derive(Args)]
pub(crate) struct Arguments {
    /// Who plays: a run folder, a genome file or champion
    #[arg(default_value = CHAMPION)]
    player: String,
    #[command(flatten)]
    game: GameChoice,
    #[arg(long, value_name = "NAME", value_parser = BoardTools::named, help = format!("The board: {}", BoardTools::names()))]
    board: BoardTools,
    #[command(flatten)]
    book: BookArgs,
    /// The firmware's ELF file, or its source folder [default: the source of this program]
    #[arg(long, value_name = "PATH")]
    firmware: Option<PathBuf>,
    /// Write an .elf, .hex, .bin or (for a Pico) .uf2 file, instead of flashing the board
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Run it in QEMU on standard input and output, for a person or a GUI
    #[arg(long)]
    emulate: bool,
    /// Make the emulated clock count instructions, as one nanosecond each
    #[arg(long, requires = "emulate")]
    count_instructions: bool,
}

impl Arguments {
    pub(crate) fn run(mut self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        if self.emulate {
            self.board = self.board.emulated();
        }
        // Check all the arguments before the build, which may take a minute.
        let format = self.out.as_deref().map(|path| Format::of(path, self.board));
        let format = format.transpose().map_err(Error::usage)?;
        let inputs = [Some(Path::new(&self.player)), self.firmware.as_deref(), self.book.path()];
        let inputs: Vec<_> = inputs.into_iter().flatten().collect();
        let output = self.out.as_deref().zip(format);
        let output =
            output.map(|(path, format)| OutputFile::new(path, format.file_kind(), &inputs));
        let output = output.transpose()?;
        let (game, name) = self.game.resolve_player(&self.player, catalogue)?;
        let individual = find_genome_for(self.board.board, &name, catalogue)?;
        individual.check_game(game).map_err(|error| error.at(&self.player))?;
        let book = self.book.read()?;
        let clock =
            if self.count_instructions { EmulatorClock::Counted } else { EmulatorClock::Real };
        let emulator = self.emulate.then(|| Emulator::new(self.board, clock)).transpose()?;

        let mut firmware = self.firmware(game)?;
        let player = image(&individual, Some(self.board.board), &book, firmware.room())?;
        firmware.install(&player)?;
        if let Some((output, format)) = output.zip(format) {
            output.write(|file| Ok(file.write_all(&firmware.encode(format)?)?))?;
        }
        let destination = match (emulator, &self.out) {
            (Some(emulator), _) => return emulator.run(&firmware, io::stdin(), out),
            (None, Some(path)) => path.display().to_string(),
            (None, None) => program(&firmware).map(|()| "the board".into())?,
        };
        writeln!(
            out,
            "Wrote {} for {} to {destination}\n\
             flash: {} bytes, {} of them the player and its book\n\
             RAM: {} bytes, and the rest for the stack",
            self.player,
            self.board.board.name,
            firmware.flash().len(),
            player.bytes().len(),
            firmware.static_ram(),
        )?;
        if let Some(Stack { needed, size }) = firmware.stack() {
            writeln!(out, "stack: {needed} of {size} bytes at most, for the longest line")?;
        }
        Ok(())
    }

    fn firmware(&self, game: AnyGame) -> Result<Firmware> {
        match &self.firmware {
            None => Source::find()?.build(self.board, game),
            Some(folder) if folder.is_dir() => Source::at(folder)?.build(self.board, game),
            Some(file) => Firmware::read(file, self.board),
        }
    }
}
