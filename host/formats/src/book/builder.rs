//! Making a book from any number of games, in bounded memory: an external merge sort.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use broodmate_core::Side;
use broodmate_core::game::Move;
use broodmate_model::Position;

use super::encoding;
use super::file::Entry;

/// 64 MiB of counts.
const CAPACITY: usize = 1 << 22;

/// Counts how often each move was played in each position.
pub struct BookBuilder {
    plies: usize,
    counts: Vec<Count>,
    capacity: usize,
    /// Sorted runs of counts, in anonymous temporary files.
    spills: Vec<File>,
    scratch: PathBuf,
}

/// The number of positions and of moves in a book.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Contents {
    pub positions: u64,
    pub moves: u64,
}

/// A key, a move and the times it was played, from the high bits down, so that it sorts as a number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Count(u128);

impl Count {
    const TIMES_BITS: u32 = 48;

    fn once(key: u64, mv: u16) -> Self {
        Self(u128::from(key) << 64 | u128::from(mv) << Self::TIMES_BITS | 1)
    }

    fn key(self) -> u64 {
        (self.0 >> 64) as u64
    }

    fn mv(self) -> u16 {
        (self.0 >> Self::TIMES_BITS) as u16
    }

    fn times(self) -> u64 {
        self.0 as u64 % (1 << Self::TIMES_BITS)
    }

    /// Adds `other` if it counts the same move. Returns whether it did.
    fn merge(&mut self, other: Self) -> bool {
        let same = (self.key(), self.mv()) == (other.key(), other.mv());
        self.0 += u128::from(if same { other.times() } else { 0 });
        same
    }
}

impl BookBuilder {
    /// Counts the first `plies` of each game. Counts that do not fit in memory spill to `scratch`.
    pub fn new(plies: usize, scratch: &Path) -> Self {
        let (counts, spills, scratch) = (Vec::new(), Vec::new(), scratch.into());
        Self { plies, counts, capacity: CAPACITY, spills, scratch }
    }

    /// Counts the moves that `sides` made in a game.
    pub fn add(&mut self, start: &Position, moves: &[Move], sides: &[Side]) -> io::Result<()> {
        let (mut position, mut last) = (start.clone(), None);
        for &mv in moves.iter().take(self.plies) {
            if self.counts.len() == self.capacity {
                self.make_room()?;
            }
            if sides.contains(&position.side_to_move()) && encoding::has_key(&position) {
                let key = encoding::key(&position, last);
                self.counts.push(Count::once(key, encoding::encode_move(&position, mv)));
            }
            (position, last) = (position.play(mv), Some(mv));
        }
        Ok(())
    }

    fn make_room(&mut self) -> io::Result<()> {
        self.sort_and_merge();
        if self.counts.len() > self.capacity / 2 {
            let mut spill = BufWriter::new(tempfile::tempfile_in(&self.scratch)?);
            self.counts.drain(..).try_for_each(|count| spill.write_all(&count.0.to_le_bytes()))?;
            spill.rewind()?;
            self.spills.push(spill.into_inner()?);
        }
        Ok(())
    }

    fn sort_and_merge(&mut self) {
        self.counts.sort_unstable();
        self.counts.dedup_by(|later, kept| kept.merge(*later));
    }

    /// Writes the moves that were played at least `min_count` times.
    pub fn write(mut self, min_count: u64, out: &mut dyn Write) -> io::Result<Contents> {
        self.sort_and_merge();
        let mut sources: Vec<Source> = self.spills.into_iter().map(read_spill).collect();
        sources.push(Box::new(self.counts.into_iter().map(Ok)));
        let mut heads = BinaryHeap::new();
        for (index, source) in sources.iter_mut().enumerate() {
            heads.extend(source.next().transpose()?.map(|count| Reverse((count, index))));
        }

        let (mut contents, mut position) = (Contents::default(), Vec::<Count>::new());
        while let Some(Reverse((count, index))) = heads.pop() {
            heads.extend(sources[index].next().transpose()?.map(|next| Reverse((next, index))));
            if !position.last_mut().is_some_and(|last| last.merge(count)) {
                position.push(count);
            }
            if heads.peek().is_none_or(|Reverse((next, _))| next.key() != count.key()) {
                position.retain(|count| count.times() >= min_count);
                contents.positions += u64::from(!position.is_empty());
                contents.moves += position.len() as u64;
                write_position(&mut position, out)?;
            }
        }
        Ok(contents)
    }
}

/// A sorted run of counts.
type Source = Box<dyn Iterator<Item = io::Result<Count>>>;

fn read_spill(file: File) -> Source {
    let mut file = BufReader::new(file);
    let mut next = move || {
        if file.fill_buf()?.is_empty() {
            return Ok(None);
        }
        let mut bytes = [0; size_of::<Count>()];
        file.read_exact(&mut bytes).map(|()| Some(Count(u128::from_le_bytes(bytes))))
    };
    Box::new(std::iter::from_fn(move || next().transpose()))
}

/// Writes and clears one position's counts, the most frequent first, scaled to fit 16 bits.
fn write_position(counts: &mut Vec<Count>, out: &mut dyn Write) -> io::Result<()> {
    const MAX_WEIGHT: u64 = u16::MAX as u64;
    counts.sort_by_key(|count| Reverse(count.times()));
    let most = counts.first().map_or(0, |count| count.times()).max(MAX_WEIGHT);
    counts.drain(..).try_for_each(|count| {
        let weight = (count.times() * MAX_WEIGHT).div_ceil(most) as u16;
        out.write_all(&Entry { key: count.key(), mv: count.mv(), weight }.to_bytes())
    })
}

#[cfg(test)]
mod tests {
    use broodmate_core::Seed;
    use broodmate_model::AnyGame;

    use super::*;

    #[test]
    fn a_book_is_the_same_however_little_memory_built_it() {
        let build = |capacity| {
            let mut builder =
                BookBuilder { capacity, ..BookBuilder::new(4, &std::env::temp_dir()) };
            for seed in 0..2000 {
                let chess = AnyGame::chess();
                builder
                    .add(&chess.start(), &chess.random_opening(6, Seed(seed)), &Side::BOTH)
                    .unwrap();
            }
            let (spills, mut bytes) = (builder.spills.len(), Vec::new());
            (spills, builder.write(2, &mut bytes).unwrap(), bytes)
        };
        let [in_memory, spilled] = [CAPACITY, 200].map(build);
        assert!(in_memory.0 == 0 && spilled.0 > 20 && in_memory.1.moves > 400);
        assert_eq!((in_memory.1, in_memory.2), (spilled.1, spilled.2));
    }

    #[test]
    fn counts_beyond_a_weight_keep_their_proportions_and_none_becomes_zero() {
        let count = |times: u128| Count(Count::once(7, times as u16).0 + times - 1);
        let mut bytes = Vec::new();
        write_position(&mut [1, 300_000, 100_000].map(count).into(), &mut bytes).unwrap();
        let weights = bytes.chunks(16).map(|entry| u16::from_be_bytes([entry[10], entry[11]]));
        assert_eq!(weights.collect::<Vec<_>>(), [65_535, 21_845, 1]);
    }
}
