//! `-test`: checks this build, on this processor, against known answers.

use std::fmt::Debug;
use std::io::Write;

use broodmate_base::{Error, Lines, Result, Stop, Timestamp};
use broodmate_core::cpu::CpuPath;
use broodmate_core::game::chess::{Chess, WHITE};
use broodmate_core::game::{Game, Notation, Reason, Record, perft};
use broodmate_core::genome::GenomeId;
use broodmate_core::search::{Limits, Memory, NoMonitor, Request};
use broodmate_core::{Random, Seed};
use broodmate_formats::genomes;
use broodmate_formats::pgn::{self, Reader, Replayed};
use broodmate_model::{AnyGame, BuiltIn, Control, Individual, Outcome, Position};
use broodmate_play::{GameSetup, LocalPlayer, PlayerSpec};
use broodmate_store::{CHAMPION, find_player};

use crate::catalogue::Catalogue;

type Check = fn(&Catalogue) -> Result<()>;

const CHECKS: [(&str, Check); 7] = [
    ("move generation", move_counts),
    ("endings", endings),
    ("FEN, SAN and coordinates", notation),
    ("PGN", game_files),
    ("genome files", genome_files),
    ("gene scores", gene_scores),
    ("finding a mate", mates),
];

pub(crate) fn run(catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
    run_checks(&CHECKS, catalogue, out)
}

fn run_checks(checks: &[(&str, Check)], catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
    let mut failures = 0;
    for (name, check) in checks {
        let outcome = check(catalogue).inspect_err(|_| failures += 1);
        let verdict = outcome.map_or_else(|error| format!("FAILED: {error}"), |()| "ok".into());
        writeln!(out, "{name}: {verdict}")?;
        out.flush()?;
    }
    if failures > 0 {
        let error = Error::new(format!("{failures} of {} tests failed", checks.len()));
        return Err(
            error.help("build the program again; if they still fail, report the lines above")
        );
    }
    Ok(writeln!(out, "All tests passed.")?)
}

fn expect<T: PartialEq + Debug>(subject: &str, found: T, expected: T) -> Result<()> {
    let error = || Error::new(format!("found {found:?}, expected {expected:?}")).at(subject);
    if found == expected { Ok(()) } else { Err(error()) }
}

fn position(fen: &str) -> Result<Chess> {
    fen.parse().map_err(|error| Error::new(error).at(fen))
}

fn move_counts(_: &Catalogue) -> Result<()> {
    for (fen, depth, count) in [
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -", 5, 4_865_609),
        ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", 4, 4_085_603),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 5, 674_624),
        ("n1n5/PPPk4/8/8/8/8/4Kppp/5N1N b - -", 4, 182_838),
    ] {
        for path in CpuPath::available() {
            expect(&format!("{fen} on {path}"), perft(&position(fen)?, depth, path), count)?;
        }
    }
    Ok(())
}

fn endings(_: &Catalogue) -> Result<()> {
    for (fen, moves, reason) in [
        ("6k1/5ppp/8/8/8/8/8/R5K1 w - - 99 80", "Ra8", Reason::Checkmate),
        ("6k1/5ppp/8/8/8/8/8/R5K1 w - - 99 80", "Ra7", Reason::MoveLimit),
        ("7k/8/6K1/8/8/8/8/5Q2 w - -", "Qf7", Reason::Stalemate),
        ("4k3/8/8/8/8/8/4r3/4KN2 w - -", "Kxe2", Reason::InsufficientMaterial),
        ("4k3/8/8/8/8/8/8/R3K3 w - -", "Ra2 Kd8 Ra1 Ke8 Ra2 Kd8 Ra1 Ke8", Reason::Repetition),
    ] {
        let mut record = Record::new(position(fen)?);
        for text in moves.split(' ') {
            expect(fen, record.verdict(), None)?;
            record.play(record.position().parse_move(text).map_err(Error::new)?);
        }
        expect(fen, record.verdict().map(|verdict| verdict.reason), Some(reason))?;
    }
    Ok(())
}

fn random_games() -> impl Iterator<Item = Outcome> {
    (0..20).filter_map(|number| {
        let (start, control, stop) =
            (AnyGame::chess().start(), Control::default(), &Stop::default());
        let setup = GameSetup::new(start, &[], control, Seed(number), stop);
        let [first, second] = &mut [[0; Memory::MIN_WORDS]; 2];
        let searcher = &AnyGame::chess().built_in(BuiltIn::Random).ok()?;
        setup.play([
            &mut LocalPlayer { searcher, board: None, memory: first },
            &mut LocalPlayer { searcher, board: None, memory: second },
        ])
    })
}

fn notation(_: &Catalogue) -> Result<()> {
    for game in random_games() {
        let mut current = Chess::start();
        for mv in game.moves {
            let fen = current.to_string();
            expect(&fen, position(&fen)?.legal_moves(), current.legal_moves())?;
            for notation in [Notation::Standard, Notation::Coordinates] {
                expect(
                    &fen,
                    current.parse_move(&current.show_move(mv, notation).to_string()),
                    Ok(mv),
                )?;
            }
            current = current.play(mv);
        }
    }
    Ok(())
}

fn game_files(_: &Catalogue) -> Result<()> {
    let finished = Timestamp::default();
    let tags =
        pgn::Tags { event: "Test", round: 1, players: ["a", "b"], finished, clocks: [None; 2] };
    for game in random_games() {
        let mut text = Vec::new();
        pgn::write(&tags, &AnyGame::chess().start(), &game, &mut text)?;
        let mut read = Vec::new();
        for raw_game in
            Reader::new(Lines::from_text("a random game", &String::from_utf8_lossy(&text)))
        {
            let raw_game = raw_game?;
            if let Replayed::Game(replay) = raw_game.replay(AnyGame::chess())? {
                read.push((replay.moves.into_iter().flatten().collect(), raw_game.result()));
            }
        }
        expect("a random game", read, vec![(game.moves, game.verdict.into())])?;
    }
    Ok(())
}

fn genome_files(catalogue: &Catalogue) -> Result<()> {
    for name in ["classic", "hybrid"] {
        let species = catalogue.species(name)?;
        let mut genome = species.blank();
        genome.scramble(100, &mut Random::new(Seed(1)));
        let written = Individual::new(GenomeId(7), species, genome);
        let read = genomes::from_text(name, &written.text().to_string(), catalogue)?;
        expect(name, (read.id, read.genome().values()), (written.id, written.genome().values()))?;
    }
    Ok(())
}

/// White has nine legal moves, doubled a-pawns, and a passed h-pawn on its sixth rank.
fn gene_scores(catalogue: &Catalogue) -> Result<()> {
    let position = position("4k3/1p6/7P/8/8/P7/P7/4K2N w - -")?;
    let text = "ID: 0\nName: Piece Strength Gene\nP: 1\nN: 3\nQ: 6\n\nEND\n";
    let readings = genomes::from_text("a genome", text, catalogue)?
        .explain(&Position::from_chess(position))?;
    for (gene, expected) in [
        ("Total Force Gene", (3.0 + 3.0) / (8.0 + 2.0 * 3.0 + 6.0)),
        ("Freedom to Move Gene", 9.0 / 20.0),
        ("Pawn Advancement Gene", (0.0 + 1.0 + 4.0) / (8.0 * 5.0)),
        ("Passed Pawn Gene", (0.5 + 0.5 + 1.0) / 8.0),
        ("King Protection Gene", (35.0 - 23.0) / 35.0),
        ("Stacked Pawns Gene", -1.0 / 6.0),
        ("Pawn Islands Gene", 3.0 / 2.0 / 8.0),
    ] {
        let reading = readings.iter().find(|reading| reading.gene == gene);
        let rounded = |score: f32| format!("{score:.3}");
        let found = reading.map(|reading| rounded(reading.raw[WHITE.index()]));
        expect(gene, found, Some(rounded(expected)))?;
    }
    Ok(())
}

/// Only the rook's sacrifice mates in two.
fn mates(catalogue: &Catalogue) -> Result<()> {
    let record = Record::new(position("kbK5/pp6/1P6/8/8/8/8/R7 w - -")?);
    let classic = catalogue.species("classic")?;
    for (name, player) in [
        (CHAMPION, find_player(CHAMPION, catalogue)?),
        ("classic", PlayerSpec::Genome(Individual::new(GenomeId(0), classic, classic.blank()))),
        ("turing", PlayerSpec::BuiltIn(BuiltIn::Turing)),
    ] {
        let (request, mut words) = (Request::new(&record, Limits::depth(3)), vec![0; 1 << 13]);
        let player = player.searcher(AnyGame::chess())?;
        let choice = player.of::<Chess>().choose(&request, Memory::new(&mut words), &mut NoMonitor);
        expect(name, choice.best, record.position().parse_move("Ra6").ok())?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_named_and_the_other_checks_still_run() {
        let checks: [(&str, Check); 2] =
            [("sums", |_| expect("1 + 1", 3, 2)), ("endings", endings)];
        let mut out = Vec::new();
        let error = run_checks(&checks, &Catalogue::default(), &mut out).unwrap_err();
        assert!(error.to_string().starts_with("1 of 2 tests failed"));
        assert_eq!(out, b"sums: FAILED: 1 + 1: found 3, expected 2\nendings: ok\n");
    }
}
