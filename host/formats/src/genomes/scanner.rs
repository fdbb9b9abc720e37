//! Splits a genome or pool file into its entries, as it is read.

use std::collections::BTreeMap;
use std::fmt::Display;

use broodmate_base::{Error, Lines, Result, single_spaced};
use broodmate_core::genome::{GenomeId, Line, ParseError};

use super::block::{Block, parse_error};
use super::{ALIVE, RESUME_MARKER, chromosome};

const MAX_GENOME_BYTES: usize = 16 << 20;

/// One record of a genome or pool file.
pub enum Entry {
    /// A genome's text.
    Genome(Block),
    /// A pool's list of members.
    Alive(AliveList),
    /// The warning for a truncated record.
    CutOff(Error),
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
    pub fn missing_member(&self, member: GenomeId, file: &str) -> Error {
        Error::new(format!("ID {member} is listed as alive, but its genome is not in this file"))
            .at(format_args!("{file}:{}", self.line))
            .help("put that genome back, or take its ID off this line")
    }
}

/// The entries of a file, in order. No values are read yet.
pub struct Scanner {
    lines: Lines,
    has_genome: bool,
    /// The length of each pool's last list.
    pool_sizes: BTreeMap<usize, usize>,
}

/// Skips any title, up to the first line of a genome, a pool or a chromosome.
pub(crate) fn skip_title(lines: &mut Lines) -> Result<()> {
    let is_data = |line: &str| match Line::parse(line) {
        Ok(Line::Value(key, _)) => is_alive_key(key),
        Err(ParseError::Syntax) => chromosome::is_title(line),
        _ => true,
    };
    lines.skip_title(is_data).map(drop)
}

fn is_alive_key(key: &str) -> bool {
    single_spaced(key).eq_ignore_ascii_case(ALIVE)
}

impl Scanner {
    /// Starts after any title.
    pub fn new(mut lines: Lines) -> Result<Self> {
        skip_title(&mut lines)?;
        Ok(Self { lines, has_genome: false, pool_sizes: BTreeMap::new() })
    }

    /// The file's name in messages.
    pub fn name(&self) -> &str {
        self.lines.name()
    }

    fn entry(&mut self) -> Result<Option<Entry>> {
        while self.lines.advance()? {
            let error = match Line::parse(self.lines.line()) {
                Ok(Line::Blank) => continue,
                Ok(Line::Id(id)) => return self.genome(id).map(Some),
                Ok(Line::Value(key, list)) if is_alive_key(key) => {
                    match AliveList::parse(list, self.lines.number()) {
                        Some(list) if self.is_complete(&list) => {
                            self.pool_sizes.insert(list.pool, list.members.len());
                            return Ok(Some(Entry::Alive(list)));
                        }
                        _ => Error::new("this list of living genomes cannot be read")
                            .help(format!("write it like `{ALIVE}: 0 : 12 15 16`")),
                    }
                }
                Ok(_) => Error::new("this line is outside any genome")
                    .help("put `ID: 0` above it, or `#` before it"),
                Err(cause) => parse_error(cause),
            };
            return match self.may_be_truncated() && self.has_genome {
                true => Ok(Some(self.cut_off("this line", self.lines.number()))),
                false => Err(error.at(self.lines.location(self.lines.number()))),
            };
        }
        Ok(None)
    }

    fn genome(&mut self, id: GenomeId) -> Result<Entry> {
        let mut block = Block { id, start: self.lines.number(), text: String::new() };
        let mut is_truncated = self.may_be_truncated();
        while !is_truncated && self.lines.advance()? {
            is_truncated = self.may_be_truncated();
            match Line::parse(self.lines.line()) {
                Ok(Line::End) => {
                    self.has_genome = true;
                    return Ok(Entry::Genome(block));
                }
                Ok(Line::Id(_)) => return Err(self.missing_end(&block)),
                Err(cause) if !is_truncated => {
                    return Err(parse_error(cause).at(self.lines.location(self.lines.number())));
                }
                _ if block.text.len() > MAX_GENOME_BYTES => {
                    let error = Error::new("this genome is longer than 16 MiB");
                    let help = "check that it is the file you meant";
                    return Err(error.at(self.lines.location(block.start)).help(help));
                }
                _ => block.text.extend([self.lines.line(), "\n"]),
            }
        }
        // A truncated genome is skipped only if a complete one came before it.
        match self.has_genome {
            true => Ok(self.cut_off(format_args!("genome {id}"), block.start)),
            false => Err(self.missing_end(&block)),
        }
    }

    /// Whether the file ends, or once ended, within the current line.
    fn may_be_truncated(&self) -> bool {
        self.lines.is_unfinished() || self.lines.line().trim_end().ends_with(RESUME_MARKER)
    }

    /// A truncated list is shorter than its pool's last, or ends in a partial ID that is out of order.
    fn is_complete(&self, AliveList { pool, members, .. }: &AliveList) -> bool {
        let size = self.pool_sizes.get(pool).or(self.pool_sizes.values().next());
        let has_partial_id = matches!(members[..], [.., before, last] if last < before);
        !self.may_be_truncated() || members.len() >= *size.unwrap_or(&1) && !has_partial_id
    }

    fn cut_off(&self, record: impl Display, line: usize) -> Entry {
        let warning = Error::new(format!("{record} is cut off, and is left out"));
        Entry::CutOff(warning.at(self.lines.location(line)))
    }

    fn missing_end(&self, block: &Block) -> Error {
        Error::new(format!("genome {} starts here and has no `END`", block.id))
            .at(self.lines.location(block.start))
            .help("if the genome is whole, add `END` after its last gene; if not, delete it")
    }
}

impl Iterator for Scanner {
    type Item = Result<Entry>;

    fn next(&mut self) -> Option<Result<Entry>> {
        self.entry().transpose()
    }
}
