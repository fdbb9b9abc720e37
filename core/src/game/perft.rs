//! Perft, the standard test of a move generator.

use super::{Game, MoveCount, Selection};
use crate::primitives::cpu::{Cpu, CpuPath, Task};

/// The number of move sequences of length `depth`, with bulk counting and no hash table.
///
/// ```
/// use broodmate_core::cpu::CpuPath;
/// use broodmate_core::game::{Game, perft};
/// use broodmate_core::game::chess::Chess;
///
/// assert_eq!(perft(&Chess::start(), 3, CpuPath::best()), 8902);
/// ```
pub fn perft<G: Game>(position: &G, depth: u8, path: CpuPath) -> u64 {
    path.run(Perft { position, depth })
}

struct Perft<'a, G> {
    position: &'a G,
    depth: u8,
}

impl<G: Game> Task for Perft<'_, G> {
    type Output = u64;

    const USES_PEXT: bool = G::USES_PEXT;

    fn run<C: Cpu>(self, cpu: C) -> u64 {
        match self.depth {
            0 => 1,
            1 => self.position.legal_moves().len() as u64,
            depth => leaves(cpu, self.position, depth),
        }
    }
}

fn leaves<G: Game>(cpu: impl Cpu, position: &G, depth: u8) -> u64 {
    cpu.enable(
        #[inline(always)]
        move || {
            let (mut total, mut next) = (0, *position);
            for &mv in &position.legal_moves_on(cpu) {
                position.play_into(cpu, mv, &mut next);
                if depth == 2 {
                    let mut count = MoveCount::default();
                    next.generate(cpu, Selection::All, &mut count);
                    total += count.0 as u64;
                } else {
                    total += leaves(cpu, &next, depth - 1);
                }
            }
            total
        },
    )
}
