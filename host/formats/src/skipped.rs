//! Counting and naming the records of a file that cannot be used.

use broodmate_base::Error;

/// Beyond this many, skipped records are only counted.
const MAX_WARNINGS: u64 = 100;

pub(crate) struct Skipped<'a> {
    /// What a record is called, like `game`.
    noun: &'static str,
    warn: &'a dyn Fn(String),
    pub count: u64,
}

impl<'a> Skipped<'a> {
    pub fn new(noun: &'static str, warn: &'a dyn Fn(String)) -> Self {
        Self { noun, warn, count: 0 }
    }

    pub fn add(&mut self, error: Error) {
        self.add_warning(error.because(&format!("skipped a {}", self.noun)).to_string());
    }

    pub fn add_warning(&mut self, warning: String) {
        self.count += 1;
        if self.count <= MAX_WARNINGS {
            (self.warn)(warning);
        } else if self.count == MAX_WARNINGS + 1 {
            (self.warn)(format!("more {}s are skipped, and will not be named", self.noun));
        }
    }
}
