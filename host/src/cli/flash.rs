//! `broodmate flash`.

use std::io::Write;

use clap::Args;

use crate::{Catalogue, Error, Result};

/// Put a player onto a microcontroller, into a firmware file, or into an emulator
#[derive(Args)]
pub struct Arguments {}

impl Arguments {
    pub fn run(self, _: &Catalogue, _: &mut dyn Write) -> Result<()> {
        Err(Error::new("this version knows no boards"))
    }
}
