//! Parses the text of one genome.

use broodmate_base::{AMBIGUOUS_COMMA, Error, Result, plain_number, single_spaced};
use broodmate_core::genome::{GenomeId, Line, ParseError, Reader};
use broodmate_model::{AnySpecies, Individual, NETWORK_GENE, SpeciesCatalogue, network_text};

/// The lines between a genome's `ID:` and its `END`.
pub struct Block {
    pub id: GenomeId,
    /// The line of its `ID:`.
    pub start: usize,
    pub text: String,
}

/// A line number and its error.
type LineError = (usize, Error);

impl Block {
    /// Parses it as the species that it names, or else as the first whose genes and keys match.
    pub fn parse(&self, file: &str, catalogue: &SpeciesCatalogue) -> Result<Individual> {
        self.parse_as(None, file, catalogue)
    }

    /// Like [`parse`](Self::parse), but prefers the species `likely` if several fit.
    pub fn parse_as(
        &self,
        likely: Option<AnySpecies>,
        file: &str,
        catalogue: &SpeciesCatalogue,
    ) -> Result<Individual> {
        let locate = |(line, error): LineError| error.at(format_args!("{file}:{line}"));
        let explain = |failure| {
            let mut lines = (self.start + 1..).zip(self.text.lines());
            locate(
                lines
                    .find_map(|(number, line)| Some((number, later_format(line)?)))
                    .unwrap_or(failure),
            )
        };
        let mut candidates = self.candidates(catalogue).map_err(explain)?;
        candidates.sort_by_key(|&species| {
            likely.is_none_or(|likely| likely.blueprint().name != species.blueprint().name)
        });
        let mut furthest = (0, Error::new("no species has these genes"));
        for species in candidates {
            match self.read(species) {
                Ok(individual) => return Ok(individual),
                Err(failure) if failure.0 > furthest.0 => furthest = failure,
                Err(_) => {}
            }
        }
        Err(explain(furthest))
    }

    fn lines(&self) -> impl Iterator<Item = (usize, Line<'_>)> {
        let numbered = (self.start + 1..).zip(self.text.lines());
        numbered.filter_map(|(number, line)| Some((number, Line::parse(line).ok()?)))
    }

    fn candidates(&self, catalogue: &SpeciesCatalogue) -> Result<Vec<AnySpecies>, LineError> {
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

    /// Whether some number has a comma that cannot separate thousands, and none has a point.
    fn has_decimal_commas(&self) -> bool {
        let values = || {
            self.lines().filter_map(|(_, line)| {
                if let Line::Value(_, value) = line { Some(value) } else { None }
            })
        };
        self.text.contains(',')
            && values()
                .any(|value| value.contains(',') && plain_number(value).parse::<f32>().is_ok())
            && !values().any(|value| value.contains('.'))
    }

    fn read(&self, species: AnySpecies) -> Result<Individual, LineError> {
        let blueprint = species.blueprint();
        let mut reader = Reader::new(blueprint, vec![0.0; blueprint.size()]);
        let (mut network, mut is_in_network) = (None, false);
        let has_decimal_commas = self.has_decimal_commas();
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
                    network.iter_mut().try_for_each(|(_, gene)| gene.value(key, value))
                }
                Line::Gene(name) => reader.gene(name).map_err(|cause| {
                    parse_error(cause).suggest(name, blueprint.genes.iter().map(|gene| gene.name))
                }),
                Line::Value(key, value) if has_decimal_commas => {
                    reader.value(key, &plain_number(&value.replace(',', "."))).map_err(parse_error)
                }
                Line::Value(key, value) => {
                    let plain = plain_number(value);
                    reader.value(key, &plain).map_err(|cause| match cause {
                        ParseError::Value(..) if plain.contains(',') => {
                            Error::new(cause).help(AMBIGUOUS_COMMA)
                        }
                        _ => parse_error(cause),
                    })
                }
                _ => Ok(()),
            };
            read.map_err(|error| (number, error))?;
        }
        let network =
            network.map(|(number, gene)| gene.finish(species).map_err(|error| (number, error)));
        Ok(Individual::new(self.id, species, reader.finish()).with_network(network.transpose()?))
    }
}

/// The error for a line that only a later Genetic Chess writes, like `Priority - Opening: 0.5`.
pub fn later_format(line: &str) -> Option<Error> {
    let key = single_spaced(line.split([':', '=', '#']).next()?).to_lowercase();
    let cause = "this is a file of a later Genetic Chess, and only the 2018 format is read";
    let is_later = key.ends_with(" - opening") || key.ends_with(" - endgame");
    is_later.then(|| {
        Error::new(cause).help("name a file of October 2018, or breed with --species classic")
    })
}

/// A parse error, with advice.
pub(crate) fn parse_error(cause: ParseError<'_>) -> Error {
    let error = Error::new(cause);
    match cause {
        ParseError::UnknownKey(key, gene) => {
            let keys = gene
                .parameters
                .iter()
                .flat_map(|parameter| (0..parameter.size()).map(|n| parameter.key(n)));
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
