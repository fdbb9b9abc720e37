//! A player as a file for someone's own firmware.

use std::io::{self, Write};
use std::path::Path;

use broodmate_base::output::FileKind;

use crate::formats::contains;

const C_COMMENT: &str = "/* A Broodmate player, for bm_engine_load. */";

/// The form of such a file.
#[derive(Clone, Copy, Debug)]
pub enum EmbedFormat {
    /// The bytes, for `include_bytes!`.
    Raw,
    /// An array in a C header.
    C,
}

impl EmbedFormat {
    /// Recognises either.
    pub const FILE_KIND: FileKind = FileKind {
        name: "an embedded player",
        matches: |path| {
            contains(path, b"BROODMAT", b"BOOK") || contains(path, C_COMMENT.as_bytes(), b"player")
        },
    };

    /// C for a name that ends in `.h`.
    pub fn of(path: &Path) -> Self {
        if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("h")) {
            Self::C
        } else {
            Self::Raw
        }
    }

    /// Writes a player's image.
    pub fn write(self, image: &[u8], out: &mut dyn Write) -> io::Result<()> {
        let Self::C = self else { return out.write_all(image) };
        writeln!(out, "{C_COMMENT}")?;
        writeln!(
            out,
            "static const unsigned char broodmate_player[] __attribute__((aligned(8))) = {{"
        )?;
        for row in image.chunks(24) {
            writeln!(out, "{}", String::from_iter(row.iter().map(|byte| format!("{byte},"))))?;
        }
        writeln!(out, "}};")
    }
}
