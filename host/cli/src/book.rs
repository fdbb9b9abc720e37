//! `broodmate book`.

use std::io::Write;
use std::path::{Path, PathBuf};

use broodmate_base::output::OutputFile;
use broodmate_base::{Error, Result};
use broodmate_core::Side;
use broodmate_core::game::Notation;
use broodmate_formats::pgn::no_usable_game;
use broodmate_formats::{Book, BookBuilder};
use broodmate_model::AnyGame;
use broodmate_store::GameSource;
use clap::{Args, value_parser};

use crate::catalogue::Catalogue;
use crate::common::PositionArgs;
use crate::progress::warn;

/// Build a Polyglot opening book from games, or look a position up in one
///
/// A move's weight is the number of times that it was played.
#[derive(Args)]
pub(crate) struct Arguments {
    /// PGN files, or the folders of runs or leagues
    #[arg(value_name = "GAMES", required_unless_present = "show", conflicts_with_all = ["show", "fen", "moves"])]
    files: Vec<PathBuf>,
    /// The book to write
    #[arg(long, value_name = "FILE", default_value = "book.bin", conflicts_with = "show")]
    out: PathBuf,
    /// How many plies of each game to take
    #[arg(long, value_name = "PLIES", default_value_t = 16, value_parser = value_parser!(u16).range(1..), conflicts_with = "show")]
    depth: u16,
    /// Leave out a move that was played in fewer games
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "show")]
    min_games: u64,
    /// Take only the moves of the side that won
    #[arg(long, conflicts_with = "show")]
    winners: bool,
    /// Build nothing, but list this book's moves for the position of --fen and --moves
    #[arg(long, value_name = "BOOK")]
    show: Option<PathBuf>,
    #[command(flatten)]
    position: PositionArgs,
}

impl Arguments {
    pub(crate) fn run(self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        match &self.show {
            Some(book) => self.show(self.position.game_for(&[], catalogue)?, book, out),
            None => self.build(catalogue, out),
        }
    }

    fn build(&self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        let inputs: Vec<&Path> = self.files.iter().map(PathBuf::as_path).collect();
        let output = OutputFile::new(&self.out, Book::FILE_KIND, &inputs)?;
        let write_error = |error| Error::file(&self.out, error);
        let folder = self.out.parent().unwrap_or(Path::new(""));

        let mut builder = BookBuilder::new(self.depth.into(), &Path::new(".").join(folder));
        let (mut kept, mut skipped, mut known_game) =
            (0, 0, self.position.game.implied(&[], catalogue)?);
        for path in &self.files {
            let mut source = GameSource::open(path, catalogue)?;
            let game = match known_game {
                Some(game) => game,
                None => source.game(catalogue)?.unwrap_or(AnyGame::chess()),
            };
            known_game = Some(game);
            let read = source.read(game, &warn, &mut |start, moves, winner| {
                kept += 1;
                let sides = if self.winners { winner.as_slice() } else { &Side::BOTH };
                builder.add(start, moves, sides).map_err(write_error)
            });
            skipped += read.map_err(|error| error.at(path.display()))?;
        }

        if let (0, Some(game)) = (kept, known_game) {
            return Err(no_usable_game(game, &self.files));
        }

        let contents = output.write(|file| match builder.write(self.min_games, file)? {
            contents if contents.moves == 0 => Err(Error::new("the book would be empty")
                .help("name games that have moves, or lower --min-games")),
            contents => Ok(contents),
        })?;
        let (name, positions, moves) = (self.out.display(), contents.positions, contents.moves);
        write!(out, "{name}: {moves} moves in {positions} positions, from {kept} games")?;
        Ok(writeln!(out, "; {skipped} skipped")?)
    }

    fn show(&self, game: AnyGame, book: &Path, out: &mut dyn Write) -> Result<()> {
        let position = self.position.after_moves(game)?;
        let moves = Book::read(book)?.moves(&position);
        let total: f64 = moves.iter().map(|&(_, weight)| f64::from(weight)).sum();
        for &(mv, weight) in &moves {
            let text = position.show_move(mv, Notation::Standard);
            writeln!(out, "{text:8}{weight:6}{:7.1}%", 100.0 * f64::from(weight) / total)?;
        }
        if moves.is_empty() {
            writeln!(out, "The book has no move for {position}")?;
        }
        Ok(())
    }
}
