//! The settings `fixed` and `bounds`: entries of `[GENE] PARAMETER [LABEL...] VALUE...`.

use std::ops::Range;

use broodmate_base::{Error, Result, plain_number};
use broodmate_core::genome::{Gene, Kind, Parameter};
use broodmate_model::{AnySpecies, Settings};

/// Entries that each give `N` ascending values for some indices of a genome.
pub(crate) struct Overrides<const N: usize>(Vec<Vec<(usize, [f32; N])>>);

/// A parameter whose name starts an entry.
struct Match<'a> {
    parameter: &'static Parameter,
    indices: Range<usize>,
    /// The words after its name.
    rest: &'a [&'a str],
}

impl<const N: usize> Overrides<N> {
    /// Reads the setting `name`, whose entries have `;` between them.
    pub fn read(name: &'static str, species: AnySpecies, settings: &mut Settings) -> Result<Self> {
        let is_stored = settings.is_resuming();
        let mut entries: Vec<_> = settings.word(name, "none", |text| {
            let entries = text.split(';').map(str::trim);
            let entries = entries.filter(|entry| !["", "none"].contains(entry));
            entries.map(|text| entry(text, species, is_stored)).collect()
        })?;
        // Where entries overlap, the one that names the fewest values counts.
        entries.sort_by_key(Vec::len);
        Ok(Self(entries))
    }

    /// The values given for `index`, if any.
    pub fn at(&self, index: usize) -> Option<[f32; N]> {
        let find = |entry: &Vec<(usize, [f32; N])>| {
            entry.binary_search_by_key(&index, |&(index, _)| index).ok().map(|found| entry[found].1)
        };
        self.0.iter().find_map(find)
    }
}

/// Parses one entry into the genome indices that it names, ascending, each with its values. The
/// values must be valid for every parameter named, unless the entry `is_stored`: a run of version
/// 0.1.0 may hold values that are valid for only one.
fn entry<const N: usize>(
    text: &str,
    species: AnySpecies,
    is_stored: bool,
) -> Result<Vec<(usize, [f32; N])>> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let matches = matches(&words, species);
    let unusable =
        |parameter| Error::new(format!("`{text}` cannot be used")).help(advice(parameter, N));
    // The longest name wins: `Knight Value` over `Knight`.
    let shortest_rest = matches.iter().map(|found| found.rest.len()).min();
    let (mut indices, mut error) = (Vec::new(), None);
    for found in matches.iter().filter(|found| Some(found.rest.len()) == shortest_rest) {
        let Match { parameter, rest, .. } = *found;
        error = Some(unusable(parameter));
        let Some((labels, values)) = labels_and_values::<N>(parameter, rest) else { continue };
        let prefix = [&[parameter.name], &labels[..]].concat().join(" ");
        let is_named = |&(element, _): &(usize, usize)| {
            let key = parameter.key(element).to_string();
            after(&key.split(' ').collect::<Vec<_>>(), &prefix).is_some()
        };
        let named: Vec<_> = found.indices.clone().enumerate().filter(is_named).collect();
        let is_allowed =
            |&value: &f32| value.abs() < 1e9 && (is_stored || parameter.settle(value) == value);
        if !(named.is_empty() || values.is_sorted() && values.iter().all(is_allowed)) {
            return Err(unusable(parameter));
        }
        indices.extend(named.into_iter().map(|(_, index)| (index, values)));
    }
    match error {
        Some(_) if !indices.is_empty() => Ok(indices),
        Some(error) => Err(error),
        None => Err(unknown(text, &words[..words.len().saturating_sub(N)], species)),
    }
}

/// Every parameter whose name starts `words`, with or without its gene's name before it.
fn matches<'a>(words: &'a [&'a str], species: AnySpecies) -> Vec<Match<'a>> {
    let mut matches = Vec::new();
    for (gene, gene_indices) in species.blueprint().layout() {
        for (parameter, indices) in gene.layout() {
            let mut starts = [after_gene(words, gene), Some(words)].into_iter().flatten();
            let rest = starts.find_map(|words| after(words, parameter.name));
            let indices = gene_indices.start + indices.start..gene_indices.start + indices.end;
            matches.extend(rest.map(|rest| Match { parameter, indices, rest }));
        }
    }
    matches
}

/// The words after a gene's name, whose last word `Gene` may be left out.
fn after_gene<'a>(words: &'a [&'a str], gene: &Gene) -> Option<&'a [&'a str]> {
    after(words, gene.name).or_else(|| after(words, gene.name.strip_suffix(" Gene")?))
}

/// The words after `name`, if they start with it in any letter case. A colon may end a word.
fn after<'a>(words: &'a [&'a str], name: &str) -> Option<&'a [&'a str]> {
    let (start, rest) = words.split_at_checked(name.split(' ').count())?;
    let is_same =
        |(word, expected): (&&str, &str)| word.trim_end_matches(':').eq_ignore_ascii_case(expected);
    start.iter().zip(name.split(' ')).all(is_same).then_some(rest)
}

/// Splits the words after a parameter's name into the labels of its table and the `N` values.
fn labels_and_values<'a, const N: usize>(
    parameter: &Parameter,
    words: &'a [&'a str],
) -> Option<(Vec<&'a str>, [f32; N])> {
    let (labels, values) = match parameter.kind {
        Kind::Choice(names) => (0..words.len()).find_map(|count| {
            let choice = names.iter().position(|name| *name == words[count..].join(" "))?;
            Some((&words[..count], vec![choice as f32]))
        })?,
        _ => {
            let (labels, values) = words.split_at(words.len().checked_sub(N)?);
            let values = values.iter().map(|word| plain_number(word).parse().ok());
            (labels, values.collect::<Option<_>>()?)
        }
    };
    Some((
        labels.iter().map(|label| label.trim_end_matches(':')).collect(),
        values.try_into().ok()?,
    ))
}

fn advice(parameter: &Parameter, values: usize) -> String {
    let (min, max) = (parameter.min.max(-1e6), parameter.max.min(1e6));
    let advice = match (parameter.kind, values) {
        (Kind::Choice(names), _) => {
            format!("a choice can only be fixed, at one of: {}", names.join(", "))
        }
        (_, 1) => format!("after the name, give one value from {min} to {max}"),
        _ => format!("after the name, give the lower bound and the upper, from {min} to {max}"),
    };
    match parameter.size() {
        1 => advice,
        size => format!("{advice}; one entry is named like `{}`", parameter.key(size - 1)),
    }
}

/// The error for an entry whose `name` is no parameter's.
fn unknown(text: &str, name: &[&str], species: AnySpecies) -> Error {
    let error = Error::new(format!("`{text}` starts with no parameter of {species:?}"));
    let genes = species.blueprint().genes;
    match genes.iter().find_map(|gene| Some((gene, after(name, gene.name)?))) {
        Some((gene, rest)) => {
            error.suggest(&rest.join(" "), gene.parameters.iter().map(|each| each.name))
        }
        None => {
            let parameters = genes.iter().flat_map(|gene| gene.parameters);
            error.suggest(&name.join(" "), parameters.map(|each| each.name))
        }
    }
}
