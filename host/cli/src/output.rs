//! Standard output, as a writer that takes the blame for its own failures.

use std::io::{self, Write};

use broodmate_base::Error;

/// Without this, a full disk behind `>` would be laid to whichever file was being read.
pub struct Output;

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout().write(bytes).map_err(placed)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush().map_err(placed)
    }
}

fn placed(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), Error::from(error).at("standard output"))
}
