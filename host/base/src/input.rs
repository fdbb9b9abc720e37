//! Opening what a user names as input: a file, a pipe or `-`, plain or compressed.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, PipeReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::{self, JoinHandle};

use ruzstd::decoding::StreamingDecoder;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};

/// An archive may unpack to this many bytes, plus [`MAX_RATIO`] for each byte read of it. Games and
/// positions pack about five to one.
const FREE_BYTES: u64 = 128 << 20;
const MAX_RATIO: u64 = 300;
/// A zip file's index is at its end, so one from a pipe is held in memory, up to this size.
const MAX_PIPED_ZIP_BYTES: u64 = 256 << 20;
const ENDINGS: [&str; 5] = ["gz", "zst", "bz2", "xz", "zip"];

/// The unpacked bytes of an input.
pub struct Input {
    /// The bytes.
    pub bytes: Box<dyn BufRead>,
    /// Whether it is compressed.
    pub is_packed: bool,
}

/// Whether `path` stands for standard input.
pub fn is_stdin(path: &Path) -> bool {
    path == "-" && !path.exists()
}

/// Whether the name of `path` ends in `.ending`, before any ending of a compressed file.
pub fn has_ending(path: &Path, ending: &str) -> bool {
    let is = |path: &Path, ending: &str| {
        path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
    };
    let is_packed = ENDINGS.iter().any(|packed| is(path, packed));
    is(&if is_packed { path.with_extension("") } else { path.into() }, ending)
}

impl Input {
    /// Opens `path`. Its first bytes, and not its name, tell whether it is compressed.
    pub fn open(path: &Path) -> io::Result<Self> {
        match is_stdin(path) {
            true => Self::new(Box::new(io::stdin()), None),
            false => Self::new(Box::new(File::open(path)?), path.is_file().then(|| path.into())),
        }
    }

    /// The same for the content of a file.
    pub fn from_bytes(bytes: Vec<u8>) -> io::Result<Self> {
        Self::new(Box::new(Cursor::new(bytes)), None)
    }

    fn new(mut source: Box<dyn Read + Send>, file: Option<PathBuf>) -> io::Result<Self> {
        let mut head = Vec::new();
        source.by_ref().take(6).read_to_end(&mut head)?;
        let read = Arc::<AtomicU64>::default();
        let mut packed =
            BufReader::new(Counted(Cursor::new(head.clone()).chain(source), read.clone()));
        let copy =
            |mut from: Box<dyn Read + '_>, out: &mut dyn Write| io::copy(&mut from, out).map(drop);
        let unpack: Unpack = match head[..] {
            [0x1F, 0x8B, 8, ..] => Box::new(move |out| {
                copy(Box::new(flate2::bufread::MultiGzDecoder::new(packed)), out)
            }),
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, ..] => Box::new(move |out| {
                copy(Box::new(bzip2::bufread::MultiBzDecoder::new(packed)), out)
            }),
            [0xFD, b'7', b'z', b'X', b'Z', 0] => {
                Box::new(move |out| copy(Box::new(lzma_rust2::XzReader::new(packed, true)), out))
            }
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => {
                Box::new(move |out| unpack_zstd(packed, out))
            }
            [b'P', b'K', 3, 4, ..] => match file {
                Some(path) => {
                    let archive = BufReader::new(Counted(File::open(path)?, read.clone()));
                    Box::new(move |out| unpack_zip(archive, out))
                }
                None => Box::new(move |out| {
                    let mut whole = Vec::new();
                    packed.by_ref().take(MAX_PIPED_ZIP_BYTES).read_to_end(&mut whole)?;
                    if !packed.fill_buf()?.is_empty() {
                        return Err(io::Error::other(
                            "from a pipe it may have 256 MiB; name the file itself",
                        ));
                    }
                    unpack_zip(Cursor::new(whole), out)
                }),
            },
            _ => return Ok(Self { bytes: Box::new(packed), is_packed: false }),
        };
        // The decoders write and do not lend, so they get a thread and a pipe.
        let (pipe, writer) = io::pipe()?;
        let worker = thread::Builder::new()
            .spawn(move || unpack(&mut Limited { writer, written: 0, read }))?;
        Ok(Self {
            bytes: Box::new(BufReader::new(Unpacked { pipe, worker: Some(worker) })),
            is_packed: true,
        })
    }
}

type Unpack = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + Send>;

/// Each frame in turn. `pzstd`, which packs Lichess's games, puts a skippable frame before each.
fn unpack_zstd(mut packed: impl BufRead, out: &mut dyn Write) -> io::Result<()> {
    while !packed.fill_buf()?.is_empty() {
        match StreamingDecoder::new(&mut packed) {
            Ok(mut frame) => {
                io::copy(&mut frame, out)?;
                let sums = (
                    frame.decoder.get_checksum_from_data(),
                    frame.decoder.get_calculated_checksum(),
                );
                if sums.0.is_some() && sums.0 != sums.1 {
                    return Err(io::Error::other("its checksum is wrong"));
                }
            }
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length,
                ..
            })) => {
                io::copy(&mut packed.by_ref().take(length.into()), &mut io::sink())?;
            }
            Err(error) => return Err(io::Error::other(error)),
        }
    }
    Ok(())
}

/// Its files, one after another. Notes and hidden files are left out, and the rest must be of one kind.
fn unpack_zip(archive: impl Read + Seek, out: &mut dyn Write) -> io::Result<()> {
    let (mut archive, mut files) = (zip::ZipArchive::new(archive)?, Vec::new());
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        let path = String::from_utf8_lossy(entry.name_raw()).to_lowercase();
        let name = path.rsplit('/').next().unwrap_or_default();
        if !name.is_empty()
            && ![".", "readme", "licen", "copying"].iter().any(|start| name.starts_with(start))
        {
            files.push((index, name.to_owned()));
        }
    }
    let ending = |name: &str| Path::new(name).extension().map(ToOwned::to_owned);
    if let Some([(_, one), (_, other)]) =
        files.array_windows().find(|[a, b]| ending(&a.1) != ending(&b.1))
    {
        return Err(io::Error::other(format!(
            "it holds files of two kinds, like {one:?} and {other:?}"
        )));
    }
    for (place, &(index, _)) in files.iter().enumerate() {
        out.write_all(if place > 0 { b"\n\n" } else { b"" })?;
        io::copy(&mut archive.by_index(index)?, out)?;
    }
    Ok(())
}

/// Counts the bytes that are read.
struct Counted<R>(R, Arc<AtomicU64>);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| _ = self.1.fetch_add(count as u64, Ordering::Relaxed))
    }
}

impl<R: Seek> Seek for Counted<R> {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

/// Fails once far more has been written than `read`.
struct Limited {
    writer: io::PipeWriter,
    written: u64,
    read: Arc<AtomicU64>,
}

impl Write for Limited {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.written > FREE_BYTES + MAX_RATIO * self.read.load(Ordering::Relaxed) {
            return Err(io::Error::other(format!("it grows to over {MAX_RATIO} times its size")));
        }
        self.writer.write(bytes).inspect(|&count| self.written += count as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The worker's output, which ends in its error if it has one.
struct Unpacked {
    pipe: PipeReader,
    worker: Option<JoinHandle<io::Result<()>>>,
}

impl Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.pipe.read(buffer)?;
        if let Some(worker) = self.worker.take_if(|_| count == 0 && !buffer.is_empty()) {
            worker.join().unwrap_or_else(|_| Err(io::Error::other("it is damaged"))).map_err(
                |cause| {
                    let error =
                        crate::Error::new(format!("this archive cannot be unpacked: {cause}"));
                    io::Error::other(error.help(
                        "fetch it again, or unpack it yourself and name the file that you mean",
                    ))
                },
            )?;
        }
        Ok(count)
    }
}
