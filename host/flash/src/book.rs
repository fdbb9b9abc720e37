//! Choosing the lines of a player's opening book.

use std::collections::{BinaryHeap, HashSet};
use std::num::NonZeroU8;
use std::path::Path;
use std::time::Duration;

use broodmate_base::Result;
use broodmate_core::embed::BookEntry;
use broodmate_core::game::Move;
use broodmate_core::search::{Iteration, Limits, Monitor};
use broodmate_formats::Book;
use broodmate_model::{AnyRecord, Individual, Position, SearchMemory, SearchRequest};

const OWN_ENTRIES: usize = 200;
const OWN_LINES: u8 = 4;
const OWN_NODES: u64 = 30_000;
/// A move's weight falls by one for each of these centipawns that it is behind the best.
const CENTIPAWNS_A_WEIGHT: i32 = 2;
/// A board reads the whole book at each move.
const POLYGLOT_ENTRIES: usize = 2000;

/// Where the book in flash comes from.
#[derive(Default)]
pub enum BookSource {
    /// The openings that the player plays against itself, with the moves that it finds nearly equal.
    #[default]
    Own,
    /// The likeliest lines of a Polyglot book.
    Polyglot(Book),
    /// There is none.
    None,
}

impl BookSource {
    /// `none`, or the path of a Polyglot book.
    pub fn named(name: &Path) -> Result<Self> {
        if name == "none" { Ok(Self::None) } else { Book::read(name).map(Self::Polyglot) }
    }

    /// A book for `player`, of up to `room` bytes.
    pub fn entries(&self, player: &Individual, room: usize) -> Result<Vec<BookEntry>> {
        let (game, room) = (player.species().game(), room / size_of::<BookEntry>());
        Ok(match self {
            Self::None => Vec::new(),
            Self::Polyglot(book) => {
                likeliest(game.start(), room.min(POLYGLOT_ENTRIES), |at| book.moves(at))
            }
            Self::Own => {
                let (searcher, mut memory) = (player.searcher(game)?, SearchMemory::new(2)?);
                let (limits, multi_pv) = (Limits::nodes(OWN_NODES), NonZeroU8::new(OWN_LINES));
                let request = SearchRequest { limits, multi_pv, ..SearchRequest::default() };
                likeliest(game.start(), room.min(OWN_ENTRIES), |position| {
                    let mut lines = Lines::default();
                    AnyRecord::new(position, &[]).search(
                        &searcher,
                        &request,
                        memory.words(),
                        &mut lines,
                    );
                    lines.weighted()
                })
            }
        })
    }
}

/// Best-first search of the tree of `moves`: positions enter in the order of their probability.
fn likeliest(
    start: Position,
    most: usize,
    mut moves: impl FnMut(&Position) -> Vec<(Move, u16)>,
) -> Vec<BookEntry> {
    let (mut entries, mut seen) = (Vec::new(), HashSet::new());
    // The probability, in fixed point, and the index of a position.
    let (mut frontier, mut positions) = (BinaryHeap::from([(u64::from(u32::MAX), 0)]), vec![start]);
    while entries.len() < most
        && let Some((probability, index)) = frontier.pop()
    {
        let position = positions[index].clone();
        if !seen.insert(position.hash()) {
            continue;
        }
        let (moves, legal) = (moves(&position), position.legal_moves());
        let weights = || moves.iter().map(|&(_, weight)| u64::from(weight));
        let (total, largest) = (weights().sum::<u64>(), weights().max().unwrap_or(1));
        for (&(mv, _), weight) in moves.iter().zip(weights()) {
            // An entry has no room for a promotion's piece.
            let alike =
                legal.iter().filter(|other| (other.from(), other.to()) == (mv.from(), mv.to()));
            let scaled = (2 * weight * u64::from(BookEntry::MAX_WEIGHT) / largest).div_ceil(2);
            if scaled > 0 && alike.count() == 1 {
                entries.push(BookEntry::new(position.hash(), mv, scaled as u8));
                frontier.push((probability * weight / total, positions.len()));
                positions.push(position.play(mv));
            }
        }
    }
    entries.truncate(most);
    entries
}

/// The first move and the score of each MultiPV line, as last reported.
#[derive(Default)]
struct Lines([Option<(Move, i32)>; OWN_LINES as usize]);

impl Lines {
    fn weighted(&self) -> Vec<(Move, u16)> {
        let (best, mut seen) = (self.0[0].map_or(0, |(_, score)| score), HashSet::new());
        let weigh = |&(mv, score): &(Move, i32)| {
            let weight =
                i32::from(BookEntry::MAX_WEIGHT) - (best - score).max(0) / CENTIPAWNS_A_WEIGHT;
            (weight > 0 && seen.insert(mv)).then_some((mv, weight as u16))
        };
        self.0.iter().flatten().filter_map(weigh).collect()
    }
}

impl Monitor for Lines {
    fn elapsed(&mut self) -> Duration {
        Duration::ZERO
    }

    fn wants_reports(&self) -> bool {
        true
    }

    fn report(&mut self, iteration: &Iteration<'_>) {
        self.0[usize::from(iteration.rank)] =
            iteration.pv.first().map(|&mv| (mv, iteration.centipawns));
    }
}
