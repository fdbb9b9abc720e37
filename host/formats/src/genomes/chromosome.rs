//! A Phoenix chromosome as its thesis prints one: ten titled tables of eight rows.

use broodmate_base::{Error, Lines, Result, plain_number, single_spaced};
use broodmate_core::genome::{Gene, GenomeId};
use broodmate_core::species::Species;
use broodmate_core::species::phoenix::Phoenix;
use broodmate_model::{Individual, SpeciesCatalogue};

const GENES: &[Gene] = Phoenix::BLUEPRINT.genes;

/// Whether a line is the title of a table, with which a chromosome starts.
pub(crate) fn is_title(line: &str) -> bool {
    gene_called(line).is_some()
}

pub(crate) fn read(mut lines: Lines, catalogue: &SpeciesCatalogue) -> Result<Individual> {
    let mut title = next_content(&mut lines)?.unwrap_or_default();
    let species = catalogue.species(Phoenix::BLUEPRINT.name)?;
    let (mut genome, mut missing) = (species.blank(), Vec::from_iter(0..GENES.len()));
    loop {
        let Some(index) = missing.iter().position(|&gene| gene_called(&title) == Some(gene)) else {
            let error = Error::new(format!(
                "`{title:.30}` is not the title of a table that is still to come"
            ));
            let error = match missing.is_empty() {
                true => error.help("remove it, or put `#` before it"),
                false => error.suggest(&title, missing.iter().map(|&gene| GENES[gene].name)),
            };
            return Err(error.at(lines.location(lines.number())));
        };
        let table = &mut genome.values_mut()[64 * missing.remove(index)..][..64];
        // The top row is the far rank, as in a diagram.
        for rank in table.rchunks_mut(8) {
            let row = next_content(&mut lines)?.unwrap_or_default();
            rank.copy_from_slice(
                &read_row(&row).map_err(|error| error.at(lines.location(lines.number())))?,
            );
        }
        title = match (next_content(&mut lines)?, missing.first()) {
            (Some(line), _) => line,
            (None, None) => return Ok(Individual::new(GenomeId(0), species, genome)),
            (None, Some(&gene)) => {
                let error = Error::new(format!("the table `{}` is missing", GENES[gene].name));
                return Err(error
                    .at(lines.location(lines.number()))
                    .help("add that title, and eight rows"));
            }
        };
    }
}

/// The next line that is not blank or a comment, with single spaces.
fn next_content(lines: &mut Lines) -> Result<Option<String>> {
    while lines.advance()? {
        if !lines.content().is_empty() {
            return Ok(Some(single_spaced(lines.content())));
        }
    }
    Ok(None)
}

fn gene_called(title: &str) -> Option<usize> {
    let title = single_spaced(title);
    GENES.iter().position(|gene| gene.name.eq_ignore_ascii_case(&title))
}

fn read_row(row: &str) -> Result<[f32; 8]> {
    let square = GENES[0].parameters[0];
    let value =
        |word| plain_number(word).parse().ok().filter(|&value| square.settle(value) == value);
    let values: Option<Vec<f32>> = row.split(' ').map(value).collect();
    values.and_then(|values| values.try_into().ok()).ok_or_else(|| {
        let help = format!(
            "a table has eight rows of eight numbers, each from {} to {}",
            square.min, square.max
        );
        Error::new("a row of the table is expected here").help(help)
    })
}
