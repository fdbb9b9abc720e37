//! Finding a genome's values by the names that users type.

use broodmate_base::{Error, Result, single_spaced};

use crate::species::AnySpecies;

/// The genes of any species that steer the search, and score no position.
const SEARCH_GENES: [&str; 6] =
    ["search", "time", "foresight", "look ahead", "priority threshold", "metagame"];

/// Lower case, with spaces for underscores, and without the word `gene`.
fn plain(name: &str) -> String {
    let name = single_spaced(&name.replace(['_', ':'], " ")).to_lowercase();
    name.split(' ').filter(|&word| word != "gene").collect::<Vec<_>>().join(" ")
}

impl AnySpecies {
    /// The indices of the values that `name` stands for: those of a gene, a parameter or one entry
    /// of a table. A gene's name may come first. The groups `search` and `evaluation` divide the
    /// genome between them.
    ///
    /// ```
    /// let hybrid = broodmate_model::SpeciesCatalogue::default().species("hybrid")?;
    /// assert_eq!(hybrid.find_values("aspiration_window")?, [0]);
    /// assert_eq!(hybrid.find_values("Time Gene")?.len(), 4);
    /// # Ok::<(), broodmate_base::Error>(())
    /// ```
    pub fn find_values(self, name: &str) -> Result<Vec<usize>> {
        let (wanted, mut indices) = (plain(name), Vec::new());
        let group = name.trim().to_lowercase();
        let starts = |key: &str| {
            key.strip_prefix(&wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
        };
        for (gene, gene_indices) in self.blueprint().layout() {
            let gene_name = plain(gene.name);
            let is_search = SEARCH_GENES.contains(&&*gene_name);
            if ["search", "evaluation"].contains(&&*group) {
                let is_in_group = is_search == (group == "search");
                indices.extend(gene_indices.filter(|_| is_in_group).map(|index| (index, true)));
                continue;
            }
            for (parameter, elements) in gene.layout() {
                for (element, offset) in elements.enumerate() {
                    let own = [plain(parameter.name), plain(&parameter.key(element).to_string())];
                    let full = own.each_ref().map(|name| format!("{gene_name} {name}"));
                    let is_whole =
                        gene_name == wanted || own.contains(&wanted) || full.contains(&wanted);
                    let is_row = parameter.size() > 1 && (starts(&own[1]) || starts(&full[1]));
                    if is_whole || is_row {
                        indices.push((gene_indices.start + offset, is_whole));
                    }
                }
            }
        }
        let has_whole = indices.iter().any(|&(_, is_whole)| is_whole);
        indices.retain(|&(_, is_whole)| is_whole == has_whole);
        if indices.is_empty() {
            let genes = self.blueprint().genes;
            let parameters = genes.iter().flat_map(|gene| gene.parameters).map(|each| each.name);
            let error = Error::new(format!("{self:?} has no gene or parameter `{name}`"));
            return Err(error.suggest(name, genes.iter().map(|gene| gene.name).chain(parameters)));
        }
        Ok(indices.into_iter().map(|(index, _)| index).collect())
    }
}
