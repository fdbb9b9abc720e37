//! Text encodings: UTF-8, UTF-16 and Windows-1252.
//!
//! `encoding_rs` does the decoding and recognises byte-order marks. Two rules are ours, as charset
//! detectors such as `chardetng` find no UTF-16 without a mark, and give a whole file one encoding.

use std::io::{self, BufRead, BufReader};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Transcodes UTF-16 to UTF-8, and passes other bytes through. Also returns whether it is UTF-16.
pub(crate) fn transcode(mut source: impl BufRead) -> io::Result<(impl BufRead, bool)> {
    let utf16 = match source.fill_buf()? {
        // Without a byte-order mark, an ASCII first character gives the byte order.
        [1..=0x7F, 0, ..] => Some(UTF_16LE),
        [0, 1..=0x7F, ..] => Some(UTF_16BE),
        head => Encoding::for_bom(head).map(|(found, _)| found).filter(|&found| found != UTF_8),
    };
    let decoder = DecodeReaderBytesBuilder::new().encoding(utf16).utf8_passthru(true).build(source);
    Ok((BufReader::new(decoder), utf16.is_some()))
}

/// Decodes a line as UTF-8, or else as Windows-1252. Files that were concatenated can mix the two.
pub(crate) fn decode_line(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|invalid| {
        WINDOWS_1252.decode_without_bom_handling(invalid.as_bytes()).0.into_owned()
    })
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use crate::Lines;

    /// The text of a file with this content, and whether it is UTF-16.
    fn read(bytes: &[u8]) -> (String, bool) {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(bytes).unwrap();
        let (mut lines, mut text) = (Lines::open(file.path()).unwrap(), String::new());
        while lines.advance().unwrap() {
            text.extend([lines.line(), "\n"]);
        }
        (text, lines.check_appendable().is_err())
    }

    #[test]
    fn unicode_is_read_with_or_without_a_byte_order_mark() {
        // The longest text crosses many buffers, at every offset within a character.
        for text in ["".into(), "a\n".into(), "Réti, Таль €𝄞\n".repeat(10_000)] {
            for saved in [format!("\u{feff}{text}"), text.clone()] {
                // A mark alone is an empty line in UTF-8.
                assert_eq!(read(saved.as_bytes()).0.trim(), text.trim());
                assert!(!read(saved.as_bytes()).1);
                for byte_order in [u16::to_le_bytes, u16::to_be_bytes] {
                    let bytes: Vec<u8> = saved.encode_utf16().flat_map(byte_order).collect();
                    assert_eq!(read(&bytes), (text.clone(), !saved.is_empty()));
                }
            }
        }
    }

    #[test]
    fn windows_1252_keeps_accented_letters_apart() {
        assert_eq!(read(b"R\xE9ti\nR\xE8ti\n\x80 \x8A\n"), ("Réti\nRèti\n€ Š\n".into(), false));
    }

    #[test]
    fn windows_1252_is_found_however_late_it_starts() {
        let ascii = "1. e4 e5\n".repeat(20_000);
        assert_eq!(read(&[ascii.as_bytes(), b"R\xE9ti\n"].concat()).0, ascii + "Réti\n");
    }

    #[test]
    fn concatenated_files_may_differ_in_encoding() {
        let marked = "\u{feff}Réti\n".as_bytes();
        assert_eq!(read(&[marked, b"R\xE9ti\n", marked].concat()).0, "Réti\n".repeat(3));
    }
}
