//! Entry points to every parser and session, for the fuzz targets. Not a public interface.
//!
//! Each takes any bytes at all. It must neither panic nor hang, and what it accepts must be usable.

mod sessions;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use broodmate_base::Lines;
use broodmate_cli::Catalogue;
use broodmate_core::embed::ChessGame;
use broodmate_core::embed::image::{Manifest, Stored};
use broodmate_core::game::Notation;
use broodmate_core::search::{Limits, Memory, NoMonitor};
use broodmate_experiment::Experiment;
use broodmate_formats::blobs;
use broodmate_formats::parameters::ParameterFile;
use broodmate_formats::training::Examples;
use broodmate_formats::{Book, genomes};
use broodmate_model::{
    AnyGame, AnyRecord, Individual, LimitChoice, Position, SearchRequest, Settings, TimeControl,
};
use broodmate_play::{DrawRule, PlayerKeys, PlayerSpec, ResignRule, read_openings};
use broodmate_protocol::Features;
use broodmate_run::Plan;
use broodmate_tournament::Problem;
use tempfile::TempDir;

pub use sessions::{cecp, gtp, uci};

static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(Catalogue::default);

/// A file that holds `bytes`, until this thread's next call with the same name.
fn file(name: &str, bytes: &[u8]) -> PathBuf {
    thread_local!(static FOLDER: TempDir = TempDir::new().unwrap());
    let path = FOLDER.with(|folder| folder.path().join(name));
    std::fs::write(&path, bytes).unwrap();
    path
}

fn games() -> [AnyGame; 4] {
    ["chess", "virus", "ataxx", "othello"].map(|name| CATALOGUE.game(name).unwrap())
}

/// Checks that `player` finds a legal move whenever there is one, with the minimum search memory.
fn moves_legally(player: &PlayerSpec, position: &Position) {
    let searcher = player.searcher(position.game()).unwrap();
    let question = SearchRequest { limits: Limits::nodes(50), ..SearchRequest::default() };
    let choice = AnyRecord::new(position, &[]).search(
        &searcher,
        &question,
        &mut [0; Memory::MIN_WORDS],
        &mut NoMonitor,
    );
    assert_eq!(choice.best.is_none(), position.legal_moves().is_empty());
    assert!(choice.best.is_none_or(|mv| position.is_legal(mv)));
}

/// A position of any game on the first line, and a move on each of the others.
pub fn position(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let (fen, moves) = text.split_once('\n').unwrap_or((&text, ""));
    for game in games() {
        let Ok(mut position) = game.parse(fen) else { continue };
        for text in moves.lines().take(20) {
            let Ok(&[mv, ..]) = position.read_moves(text).as_deref() else { continue };
            for notation in [Notation::Standard, position.engine_notation()] {
                assert_eq!(position.parse_move(&position.show_move(mv, notation)).ok(), Some(mv));
            }
            position = position.play(mv);
        }
        assert_eq!(game.parse(&position.to_string()).unwrap().to_string(), position.to_string());
        moves_legally(&PlayerSpec::GREEDY, &position);
    }
}

/// A file of PGN or of EPD, which may be compressed.
pub fn games_file(bytes: &[u8]) {
    let path = file("games", bytes);
    for game in games() {
        for opening in read_openings(game, &path, usize::MAX, &drop).unwrap_or_default() {
            let follow = |position: Position, &mv| position.is_legal(mv).then(|| position.play(mv));
            assert!(opening.moves.iter().try_fold(opening.start, follow).is_some());
        }
    }
}

/// A genome, pool or chromosome file.
pub fn genome(bytes: &[u8]) {
    let Ok(individual) = genomes::from_file(&file("pool", bytes), None, &CATALOGUE) else { return };
    let again: Individual =
        genomes::from_text("again", &individual.text().to_string(), &CATALOGUE).unwrap();
    assert_eq!(again.genome(), individual.genome());
    let start = individual.species().game().start();
    moves_legally(&PlayerSpec::Genome(individual), &start);
}

/// A config, or a clock.
pub fn settings(bytes: &[u8]) {
    if let Ok(clock) = String::from_utf8_lossy(bytes).parse::<TimeControl>() {
        assert!(clock.to_string().parse::<TimeControl>().is_ok());
    }
    let Ok(settings) = Settings::read(&file("config", bytes)) else { return };
    // These settings name other files, which a fuzzer must not open.
    if ["gene pool file", "openings", "book", "from", "against"]
        .iter()
        .all(|name| settings.peek(name).is_none())
    {
        let _ = Plan::new(Path::new("run"), settings, &CATALOGUE).map(|plan| plan.command());
    }
}

/// An experiment, parameters to tune, a player's keys, a test suite, or training data.
pub fn workbench(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let lines = || Lines::from_text("file", &text);
    let _ = (Experiment::from_text(&text), PlayerKeys::parse(&text), text.parse::<LimitChoice>());
    assert!(
        text.parse::<DrawRule>().iter().all(|&rule| rule.to_string().parse().ok() == Some(rule))
    );
    assert!(
        text.parse::<ResignRule>().iter().all(|&rule| rule.to_string().parse().ok() == Some(rule))
    );
    for parameter in ParameterFile::read(lines()).into_iter().flat_map(|file| file.parameters) {
        assert!((parameter.min..=parameter.max).contains(&parameter.rounded()));
    }
    for game in games() {
        for problem in Problem::read(game, lines(), &drop).unwrap_or_default().0 {
            assert!(problem.best.iter().all(|&mv| problem.position.is_legal(mv)));
        }
        if let Ok(mut examples) = Examples::new(game, lines(), &drop) {
            while let Ok(Some(example)) = examples.next_example() {
                assert!(example.score.is_none_or(f32::is_finite));
            }
        }
    }
}

/// A book, a player in flash, a saved game, a firmware's manifest, or a blob of the store.
pub fn binary(bytes: &[u8]) {
    if let Ok(book) = Book::read(&file("book", bytes)) {
        for start in games().map(AnyGame::start) {
            assert!(book.moves(&start).iter().all(|&(mv, _)| start.is_legal(mv)));
        }
    }
    let _ = Stored::read(bytes).map(|image| image.edition().species().len());
    if let Ok(game) = ChessGame::restore(bytes) {
        assert_eq!(ChessGame::restore(&game.save()).unwrap().position(), game.position());
    }
    let _ = bytemuck::try_pod_read_unaligned::<Manifest>(bytes)
        .map(|manifest| (manifest.board().len(), manifest.editions().len()));
    if let Some(scores) = blobs::to_scores(bytes) {
        assert_eq!(blobs::to_scores(&blobs::from_scores(&scores)), Some(scores));
    }
    let lines = blobs::to_lines(bytes);
    assert_eq!(blobs::to_lines(&blobs::from_lines(&lines)), lines);
}

/// Input from another process: a cluster message, or the features of a CECP engine.
pub fn peers(bytes: &[u8]) {
    games().into_iter().for_each(|game| broodmate_cluster::fuzzing::parse_messages(game, bytes));
    let mut features = Features::default();
    for line in String::from_utf8_lossy(bytes).split('\n') {
        features.read_line(line, |answer| assert!(!answer.contains('\n')));
    }
}
