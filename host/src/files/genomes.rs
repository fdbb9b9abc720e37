//! Genome files, and pool files of many genomes.

use std::collections::BTreeMap;
use std::io::{self, Write};

use broodmate_core::genome::{Fault, GenomeId, Line, Reader};

use super::{Text, plain_number};
use crate::{AnySpecies, Catalogue, Error, Individual, Result};

const ALIVE: &str = "Still Alive";

/// Reads one genome: the one `wanted`, or else the oldest that is still alive, or else the last.
pub fn read(text: &Text, wanted: Option<GenomeId>, catalogue: &Catalogue) -> Result<Individual> {
    let index = Index::of(text)?;
    let oldest = index.oldest_alive.values().min().copied();
    let Some(id) = wanted.or(oldest).or(index.starts.last().map(|&(id, _)| id)) else {
        let error = Error::new("there is no genome in this file").at(text.name());
        return Err(error.mend("a genome starts with `ID: 0` and ends with `END`"));
    };
    let Some(&(_, start)) = index.starts.iter().find(|&&(own, _)| own == id) else {
        let error = Error::new(format!("there is no genome with ID {id}")).at(text.name());
        return Err(error.suggest(&id.to_string(), index.starts.iter().map(|(id, _)| id)));
    };
    parse(text, id, start, catalogue)
}

/// Writes the members of each pool, and the line that lists them.
pub fn write_pools(pools: &[Vec<Individual>], out: &mut dyn Write) -> io::Result<()> {
    for (number, pool) in pools.iter().enumerate() {
        for member in pool {
            write!(out, "{}", member.text())?;
        }
        let ids: String = pool.iter().map(|member| format!("{} ", member.id)).collect();
        writeln!(out, "\n{ALIVE}: {number} : {ids}\n")?;
    }
    Ok(())
}

/// The outline of a file, found without reading any values.
#[derive(Default)]
struct Index {
    /// Each genome and the line of its `ID:`.
    starts: Vec<(GenomeId, usize)>,
    /// By pool.
    oldest_alive: BTreeMap<u64, GenomeId>,
}

impl Index {
    fn of(text: &Text) -> Result<Self> {
        let (mut index, mut open) = (Self::default(), None);
        for (number, line) in text.lines() {
            let at_line = |error: Error| error.at(text.place(number));
            match (Line::parse(line).map_err(|fault| at_line(describe(fault)))?, open) {
                (Line::Id(_), Some(_)) => break,
                (Line::Id(id), None) => open = Some((id, number)),
                (Line::End, Some(_)) => index.starts.extend(open.take()),
                (Line::Blank, _) | (_, Some(_)) => {}
                (Line::Value(key, members), None) if key.eq_ignore_ascii_case(ALIVE) => {
                    index.note_alive(members).ok_or_else(|| {
                        let error = Error::new("this list of living genomes cannot be read");
                        at_line(error.mend(format!("write it like `{ALIVE}: 0 : 12 15 16`")))
                    })?;
                }
                (_, None) => {
                    let error = Error::new("this line is outside any genome");
                    return Err(at_line(error.mend("put `ID: 0` above it, or `#` before it")));
                }
            }
        }
        let Some((id, start)) = open else { return Ok(index) };
        let error = Error::new(format!("genome {id} starts here and has no `END`"));
        Err(error.at(text.place(start)).mend("if the file is whole, add `END` after its last gene"))
    }

    fn note_alive(&mut self, line: &str) -> Option<()> {
        let (pool, ids) = line.split_once(':')?;
        let ids: Option<Vec<u64>> = ids.split_whitespace().map(|id| id.parse().ok()).collect();
        self.oldest_alive.insert(pool.trim().parse().ok()?, GenomeId(ids?.into_iter().min()?));
        Some(())
    }
}

fn parse(text: &Text, id: GenomeId, start: usize, catalogue: &Catalogue) -> Result<Individual> {
    let lines = (text.lines().skip(start))
        .filter_map(|(number, line)| Some((number, Line::parse(line).ok()?)))
        .take_while(|(_, line)| *line != Line::End);
    let species = identify(lines.clone(), text, start, catalogue)?;
    let blueprint = species.blueprint();

    let mut reader = Reader::new(blueprint, vec![0.0; blueprint.size()]);
    for (number, line) in lines {
        let read = match line {
            Line::Gene(name) => reader.gene(name).map_err(|fault| {
                describe(fault).suggest(name, blueprint.genes.iter().map(|gene| gene.name))
            }),
            Line::Value(key, value) => reader.value(key, &plain_number(value)).map_err(describe),
            _ => Ok(()),
        };
        read.map_err(|error| error.at(text.place(number)))?;
    }
    Ok(Individual::new(id, species, reader.finish()))
}

/// The species that the genome names, or else the one that has its first gene.
fn identify<'a>(
    mut lines: impl Iterator<Item = (usize, Line<'a>)>,
    text: &Text,
    start: usize,
    catalogue: &Catalogue,
) -> Result<AnySpecies> {
    let (number, species) = lines
        .find_map(|(number, line)| match line {
            Line::Species(name) => Some((number, catalogue.species(name))),
            Line::Gene(name) => Some((number, catalogue.species_with_gene(name))),
            _ => None,
        })
        .unwrap_or((start, Err(Error::new("this genome is empty").mend("add `Species: hybrid`"))));
    species.map_err(|error| error.at(text.place(number)))
}

fn describe(fault: Fault<'_>) -> Error {
    let error = Error::new(fault);
    match fault {
        Fault::UnknownKey(key, gene) => {
            let keys =
                gene.parameters.iter().flat_map(|each| (0..each.size()).map(|n| each.key(n)));
            error.suggest(key, keys)
        }
        Fault::Syntax => error.mend("correct it, or put `#` before it to make it a comment"),
        Fault::Format(_) => error.mend("install a newer Broodmate"),
        Fault::NoGene(_) => error.mend("put the `Name:` line of its gene above it"),
        Fault::Repeated(_) => error.mend("remove one of the two lines"),
        Fault::Value(..) => {
            error.mend("write it like -12.5, or remove the line to take the default")
        }
        _ => error.mend("correct this line"),
    }
}
