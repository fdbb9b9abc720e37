//! Standard output, with errors that name it.

use std::io::{self, Write};

use broodmate_base::Error;

/// Without this, a full disk behind `>` would be blamed on whichever file was being read.
pub(crate) struct Output;

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout().write(bytes).map_err(with_location)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush().map_err(with_location)
    }
}

fn with_location(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), Error::from(error).at("standard output"))
}
