//! Cutting a genome or pool file into its parts, as it is read.

use broodmate_core::genome::{GenomeId, Line};

use super::ALIVE;
use super::block::{Block, describe};
use crate::files::Lines;
use crate::{Error, Result};

pub enum Entry {
    Genome(Block),
    Alive(AliveList),
}

/// A `Still Alive` line.
pub struct AliveList {
    pub line: usize,
    pub pool: usize,
    pub members: Vec<GenomeId>,
}

impl AliveList {
    fn parse(text: &str, line: usize) -> Option<Self> {
        let (pool, ids) = text.split_once(':')?;
        let members = ids.split_whitespace().map(|id| id.parse().ok().map(GenomeId));
        Some(Self {
            line,
            pool: pool.trim().parse().ok()?,
            members: members.collect::<Option<_>>()?,
        })
    }

    /// The error for a member whose genome is not in `file`.
    pub fn lacks(&self, member: GenomeId, file: &str) -> Error {
        Error::new(format!("ID {member} is listed as alive, but its genome is not in this file"))
            .at(format_args!("{file}:{}", self.line))
            .mend("put that genome back, or take its ID off this line")
    }
}

/// The entries of a file, in order. No values are read yet.
pub struct Scanner(Lines);

impl Scanner {
    pub fn new(lines: Lines) -> Self {
        Self(lines)
    }

    pub fn name(&self) -> &str {
        self.0.name()
    }

    fn entry(&mut self) -> Result<Option<Entry>> {
        while self.0.advance()? {
            let error = match self.line()? {
                Line::Blank => continue,
                Line::Id(id) => return self.genome(id).map(|block| Some(Entry::Genome(block))),
                Line::Value(key, list) if key.eq_ignore_ascii_case(ALIVE) => {
                    if let Some(list) = AliveList::parse(list, self.0.number()) {
                        return Ok(Some(Entry::Alive(list)));
                    }
                    Error::new("this list of living genomes cannot be read")
                        .mend(format!("write it like `{ALIVE}: 0 : 12 15 16`"))
                }
                _ => Error::new("this line is outside any genome")
                    .mend("put `ID: 0` above it, or `#` before it"),
            };
            return Err(error.at(self.0.place(self.0.number())));
        }
        Ok(None)
    }

    fn genome(&mut self, id: GenomeId) -> Result<Block> {
        let mut block = Block { id, start: self.0.number(), text: String::new() };
        while self.0.advance()? {
            match self.line()? {
                Line::End => return Ok(block),
                Line::Id(_) => break,
                _ => block.text.extend([self.0.line(), "\n"]),
            }
        }
        Err(Error::new(format!("genome {id} starts here and has no `END`"))
            .at(self.0.place(block.start))
            .mend("if the genome is whole, add `END` after its last gene; if not, delete it"))
    }

    fn line(&self) -> Result<Line<'_>> {
        Line::parse(self.0.line())
            .map_err(|fault| describe(fault).at(self.0.place(self.0.number())))
    }
}

impl Iterator for Scanner {
    type Item = Result<Entry>;

    fn next(&mut self) -> Option<Result<Entry>> {
        self.entry().transpose()
    }
}
