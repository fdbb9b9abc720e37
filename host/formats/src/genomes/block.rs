//! From the text of one genome to its species and its values.

use broodmate_base::{Error, Result, plain_number, single_spaced};
use broodmate_core::genome::{GenomeId, Line, ParseError, Reader};
use broodmate_model::{AnySpecies, Individual, NETWORK_GENE, SpeciesCatalogue, network_text};

/// The lines between a genome's `ID:` and its `END`.
pub struct Block {
    pub id: GenomeId,
    /// The line of its `ID:`.
    pub start: usize,
    pub text: String,
}

/// What is wrong, and on which line.
type Mistake = (usize, Error);

impl Block {
    /// Reads it as the species that it names, or else as the first whose genes and keys it has.
    pub fn parse(&self, file: &str, catalogue: &SpeciesCatalogue) -> Result<Individual> {
        self.parse_as(None, file, catalogue)
    }

    /// The same, but where it fits several species, `likely` is the one.
    pub fn parse_as(
        &self,
        likely: Option<AnySpecies>,
        file: &str,
        catalogue: &SpeciesCatalogue,
    ) -> Result<Individual> {
        let placed = |(line, error): Mistake| error.at(format_args!("{file}:{line}"));
        let mut candidates = self.candidates(catalogue).map_err(placed)?;
        candidates.sort_by_key(|&species| {
            likely.is_none_or(|likely| likely.blueprint().name != species.blueprint().name)
        });
        let mut furthest = (0, Error::new("no species has these genes"));
        for species in candidates {
            match self.read(species) {
                Ok(individual) => return Ok(individual),
                Err(mistake) if mistake.0 > furthest.0 => furthest = mistake,
                Err(_) => {}
            }
        }
        Err(placed(furthest))
    }

    fn lines(&self) -> impl Iterator<Item = (usize, Line<'_>)> {
        let numbered = (self.start + 1..).zip(self.text.lines());
        numbered.filter_map(|(number, line)| Some((number, Line::parse(line).ok()?)))
    }

    fn candidates(&self, catalogue: &SpeciesCatalogue) -> Result<Vec<AnySpecies>, Mistake> {
        let named = self.lines().find_map(|(number, line)| match line {
            Line::Species(name) => Some((number, catalogue.species(name).map(|one| vec![one]))),
            Line::Gene(name) => Some((number, catalogue.species_with_gene(name))),
            _ => None,
        });
        let (number, candidates) = named.ok_or_else(|| {
            (self.start, Error::new("this genome is empty").help("add `Species: hybrid`"))
        })?;
        candidates.map_err(|error| (number, error))
    }

    fn read(&self, species: AnySpecies) -> Result<Individual, Mistake> {
        let blueprint = species.blueprint();
        let mut reader = Reader::new(blueprint, vec![0.0; blueprint.size()]);
        let (mut network, mut is_in_network) = (None, false);
        for (number, line) in self.lines() {
            if let Line::Gene(name) = line {
                is_in_network = single_spaced(name).eq_ignore_ascii_case(NETWORK_GENE);
            }
            let read = match line {
                Line::Gene(_) if is_in_network => {
                    network.get_or_insert((number, network_text::Reader::default()));
                    Ok(())
                }
                Line::Value(key, value) if is_in_network => {
                    network.iter_mut().try_for_each(|(_, own)| own.value(key, value))
                }
                Line::Gene(name) => reader.gene(name).map_err(|fault| {
                    describe(fault).suggest(name, blueprint.genes.iter().map(|gene| gene.name))
                }),
                Line::Value(key, value) => {
                    reader.value(key, &plain_number(value)).map_err(describe)
                }
                _ => Ok(()),
            };
            read.map_err(|error| (number, error))?;
        }
        let network =
            network.map(|(number, own)| own.finish(species).map_err(|error| (number, error)));
        Ok(Individual::new(self.id, species, reader.finish()).with_network(network.transpose()?))
    }
}

pub fn describe(fault: ParseError<'_>) -> Error {
    let error = Error::new(fault);
    match fault {
        ParseError::UnknownKey(key, gene) => {
            let keys =
                gene.parameters.iter().flat_map(|each| (0..each.size()).map(|n| each.key(n)));
            error.suggest(key, keys)
        }
        ParseError::Syntax => error.help("correct it, or put `#` before it to make it a comment"),
        ParseError::Format(_) => error.help("install a newer Broodmate"),
        ParseError::NoGene(_) => error.help("put the `Name:` line of its gene above it"),
        ParseError::Repeated(_) => error.help("remove one of the two lines"),
        ParseError::Value(..) => {
            error.help("write it like -12.5, or remove the line to take the default")
        }
        _ => error.help("correct this line"),
    }
}
