//! The text of a network gene: a checksum, and the packed weights in lines of Base64.

use std::fmt::{self, Display};

use base64::prelude::{BASE64_STANDARD, Engine};
use broodmate_base::{Error, Result};

use crate::network::{NETWORK_GENE, Weights};
use crate::species::AnySpecies;

const CHECKSUM: &str = "Checksum";
const WEIGHTS: &str = "Weights";
const BYTES_PER_LINE: usize = 81;

pub(crate) fn text(weights: &Weights) -> impl Display {
    fmt::from_fn(move |out| {
        let network = weights.network();
        let (width, games) = (network.shape().width(), network.games());
        writeln!(
            out,
            "Name: {NETWORK_GENE}\n# {width} units a side, fitted by gradient descent after {games} games"
        )?;
        writeln!(out, "{CHECKSUM}: {}", weights.digest())?;
        for line in weights.packed().chunks(BYTES_PER_LINE) {
            writeln!(out, "{WEIGHTS}: {}", BASE64_STANDARD.encode(line))?;
        }
        writeln!(out)
    })
}

/// Parses the lines of a network gene.
#[derive(Default)]
pub struct Reader {
    checksum: String,
    packed: Vec<u8>,
}

impl Reader {
    /// Takes one `key: value` line.
    pub fn value(&mut self, key: &str, value: &str) -> Result<()> {
        if key.eq_ignore_ascii_case(CHECKSUM) {
            self.checksum = value.to_lowercase();
            Ok(())
        } else if key.eq_ignore_ascii_case(WEIGHTS) {
            BASE64_STANDARD.decode_vec(value, &mut self.packed).map_err(|_| damaged())
        } else {
            Err(Error::new(format!("the {NETWORK_GENE} has no key `{key}`"))
                .suggest(key, [CHECKSUM, WEIGHTS]))
        }
    }

    /// The weights, if they match the checksum and suit `species`.
    pub fn finish(self, species: AnySpecies) -> Result<Weights> {
        let is_intact = |weights: &Weights| weights.digest().to_string() == self.checksum;
        let weights = Weights::unpack(&self.packed).filter(is_intact).ok_or_else(damaged)?;
        if species.accepts_network(&weights) {
            return Ok(weights);
        }
        Err(Error::new(format!("a {species:?} genome cannot have this network"))
            .help("delete this gene"))
    }
}

fn damaged() -> Error {
    Error::new("the weights of this network are not as they were written")
        .help("copy the file again, or delete this gene to play without it")
}
