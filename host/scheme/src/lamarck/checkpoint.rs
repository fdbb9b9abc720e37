//! The stored form of the scheme's state.

use broodmate_base::Result;
use broodmate_core::genome::GenomeId;
use broodmate_model::Step;
use broodmate_store::damaged;

use super::linear::LinearState;
use crate::encode;

#[derive(Clone)]
pub(super) struct State {
    /// The parent's values, before rounding.
    pub values: Vec<f32>,
    /// The Polyak average of `values`, which is the champion.
    pub average: Vec<f32>,
    pub champion: u64,
    pub next_id: u64,
}

pub(super) struct Checkpoint {
    pub state: State,
    /// The parents of the next step and of those within its lag: at least two.
    pub parents: Vec<GenomeId>,
    pub linear: Option<LinearState>,
}

/// A [`State`]'s values and average, the first two parents by the parity of their steps, the
/// champion, the next ID, and the linear trainer's state. The IDs of any more parents follow.
type Stored = (Vec<f32>, Vec<f32>, [u64; 2], u64, u64, Option<LinearState>);

impl Checkpoint {
    /// `next` is the step to be bred.
    pub fn write(self, next: Step) -> Result<Vec<u8>> {
        let State { values, average, champion, next_id } = self.state;
        let mut ids = self.parents.into_iter().map(|id| id.0);
        let mut first_two = [(); 2].map(|()| ids.next().unwrap_or_default());
        first_two.rotate_left(next.0 as usize % 2);
        let stored: Stored = (values, average, first_two, champion, next_id, self.linear);
        let mut bytes = encode(&stored)?;
        bytes.extend(ids.flat_map(u64::to_le_bytes));
        Ok(bytes)
    }

    /// The inverse of [`write`](Self::write).
    pub fn read(bytes: &[u8], next: Step) -> Result<Self> {
        let ((values, average, mut first_two, champion, next_id, linear), rest): (Stored, _) =
            postcard::take_from_bytes(bytes).map_err(|_| damaged("its checkpoint"))?;
        first_two.rotate_left(next.0 as usize % 2);
        let more = rest.as_chunks().0.iter().copied().map(u64::from_le_bytes);
        let parents = first_two.into_iter().chain(more).map(GenomeId).collect();
        Ok(Self { state: State { values, average, champion, next_id }, parents, linear })
    }
}
