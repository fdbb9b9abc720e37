//! The sums of the rows of a position's hand-crafted inputs.
//!
//! A row is added as soon as the evaluator reports its input. So the sums stay in registers, and
//! cache misses overlap the rest of the evaluation.

use super::kernels::mul_add;
use super::states::StructureSums;
use super::{
    HANDCRAFTED_UNITS, InputSink, Lanes, Network, Shape, Structure, Threats, UnalignedLanes,
};
use crate::game::InputFeatures;
use crate::primitives::Side;
use crate::primitives::cpu::{Cpu, ON_MCU};

pub(crate) struct InputSums<'a, C> {
    cpu: C,
    network: Network<'a>,
    pieces: &'a InputFeatures,
    last_structure: &'a mut StructureSums,
    /// The rows of each side's counts.
    counts: [&'a [UnalignedLanes; Shape::COUNT_INPUTS]; 2],
    motifs: &'a [UnalignedLanes],
    /// Of each side's counts and motifs.
    by_owner: [Lanes; 2],
    /// Of the states, for each perspective.
    by_perspective: [Lanes; 2],
}

impl<'a, C: Cpu> InputSums<'a, C> {
    /// `None` if the network takes no hand-crafted inputs.
    #[inline(always)]
    pub(super) fn new(
        cpu: C,
        network: Network<'a>,
        pieces: &'a InputFeatures,
        last_structure: &'a mut StructureSums,
    ) -> Option<Self> {
        let (first, rest) = network.block[network.shape.handcrafted()].split_first_chunk()?;
        let (counts, motifs) = match (network.shape.has_patterns(), pieces.mover()) {
            (false, _) => ([first, first], rest),
            (true, Side::First) => ([first, rest.first_chunk()?], &[][..]),
            (true, Side::Second) => ([rest.first_chunk()?, first], &[][..]),
        };
        let (by_owner, by_perspective) = ([[0; 32]; 2], [[0; 32]; 2]);
        Some(Self {
            cpu,
            network,
            pieces,
            last_structure,
            counts,
            motifs,
            by_owner,
            by_perspective,
        })
    }

    /// What the inputs add to the first lanes of each perspective's accumulator.
    #[inline(always)]
    pub fn finish(self) -> [Lanes; 2] {
        let Self { cpu, by_owner: [first, second], by_perspective: [mut ours, mut theirs], .. } =
            self;
        let add = |sum: &mut Lanes, lanes| mul_add(cpu, sum, &UnalignedLanes(lanes), 1);
        if self.network.shape.has_patterns() {
            add(&mut ours, first);
            add(&mut ours, second);
            return [ours; 2];
        }
        let [[first_own, first_other], [second_own, second_other]]: [[Half; 2]; 2] =
            [bytemuck::cast(first), bytemuck::cast(second)];
        let padded = |half: Half| bytemuck::cast([half, [0; HANDCRAFTED_UNITS]]);
        add(&mut ours, padded(first_own));
        add(&mut ours, padded(second_other));
        add(&mut theirs, padded(second_own));
        add(&mut theirs, padded(first_other));
        [ours, theirs]
    }
}

/// The part of a row for one perspective.
type Half = [i16; HANDCRAFTED_UNITS];

impl<C: Cpu> InputSink for InputSums<'_, C> {
    #[inline(always)]
    fn add(&mut self, side: Side, input: u8, count: i16) {
        if !ON_MCU || count != 0 {
            let row = &self.counts[side.index()][usize::from(input)];
            mul_add(self.cpu, &mut self.by_owner[side.index()], row, count);
        }
    }

    #[inline(always)]
    fn add_motif(&mut self, side: Side, motif: u16, is_present: bool) {
        if let Some(row) = self.motifs.get(usize::from(motif))
            && (!ON_MCU || is_present)
        {
            mul_add(self.cpu, &mut self.by_owner[side.index()], row, is_present.into());
        }
    }

    #[inline(always)]
    fn set_threats(&mut self, threats: Threats) {
        let rows = &self.network.block[self.network.shape.threats()];
        threats.add_rows(self.cpu, &mut self.by_perspective, self.pieces, rows);
    }

    #[inline(always)]
    fn set_structure(&mut self, structure: Structure) {
        let rows = &self.network.block[self.network.shape.structure()];
        let sums = self.last_structure.update(self.cpu, self.pieces, &structure, rows);
        for (total, &sum) in self.by_perspective.iter_mut().zip(&sums) {
            mul_add(self.cpu, total, &UnalignedLanes(sum), 1);
        }
    }
}
