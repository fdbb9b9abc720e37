//! The values that a run does not breed.

use std::collections::BTreeMap;

/// Some values of a genome, by index, that every member of a run keeps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frozen(pub BTreeMap<usize, f32>);

impl Frozen {
    /// Whether the value at `index` is frozen.
    pub fn contains(&self, index: usize) -> bool {
        self.0.contains_key(&index)
    }

    /// Whether nothing is frozen.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Puts the frozen values back into `values`.
    pub fn apply(&self, values: &mut [f32]) {
        for (&index, &value) in self.0.range(..values.len()) {
            values[index] = value;
        }
    }
}
