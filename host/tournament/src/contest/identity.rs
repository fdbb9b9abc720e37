//! A digest of all that can be known of how a player plays. A league keeps it beside the name.

use std::fs::File;
use std::io::{self, Read};
use std::iter;
use std::path::{Path, PathBuf};

use broodmate_base::child::find_program;
use broodmate_base::{Digest, Error, Result};
use broodmate_play::PlayerSpec;
use broodmate_protocol::{EngineCommand, Transport};
use broodmate_store::champion_in;

/// An option, a flag or a file with one of these in its name is taken to be the engine's output,
/// which changes as it plays.
const OUTPUT_WORDS: [&str; 6] = ["log", "debug", "learn", "experience", "hash", "output"];
const CHUNK_BYTES: u64 = 1 << 20;

/// The digest of a genome with its network, and for a twin also of its board.
pub(crate) fn of_genome(player: &PlayerSpec) -> Option<Digest> {
    match player {
        PlayerSpec::Genome(individual) => Some(individual.digest()),
        PlayerSpec::Twin(individual, board) => Some(individual.digest().with(board.name)),
        PlayerSpec::AtLevel(individual, level) => Some(individual.digest().with([level.number()])),
        _ => None,
    }
}

/// The digest of a probed engine: its signature, its program, and the files that its arguments and
/// options name.
pub(crate) fn of_engine(command: &EngineCommand) -> Result<Digest> {
    let probe_result = command.probe_result.get();
    let mut digest = Digest::default().with(probe_result.map_or("", |result| &result.signature));
    let Transport::Program(words) = &command.transport else { return Ok(digest) };

    let program = words.first().and_then(|name| find_program(name));
    let engine_folder =
        command.spec.folder.as_deref().or(program.as_deref().and_then(Path::parent));
    let arguments = iter::zip(words, words.iter().skip(1)).map(|(before, word)| {
        let flag = if before.starts_with('-') { &**before } else { "" };
        word.split_once('=').filter(|_| !Path::new(word).exists()).unwrap_or((flag, word))
    });
    let texts = probe_result
        .iter()
        .flat_map(|result| &result.texts)
        .map(|(name, value)| (&**name, &**value));
    let inputs = arguments.chain(texts).filter_map(|(label, text)| {
        find_file(text, engine_folder).filter(|path| !is_output(label, path))
    });
    for path in program.iter().cloned().chain(inputs) {
        digest = match with_content(digest, &path) {
            // A program may be run without being readable.
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => digest,
            read => read.map_err(|error| Error::file(&path, error))?,
        };
    }
    Ok(digest)
}

/// The file that `text` names, here or in the engine's folder. As our own engine takes any player,
/// a run folder stands for its champion, and `@BOARD` or `#ID` may follow.
fn find_file(text: &str, engine_folder: Option<&Path>) -> Option<PathBuf> {
    let stem = text.rsplit_once(['@', '#']).map(|(stem, _)| stem);
    let names = iter::once(text).chain(stem).filter(|name| !name.is_empty());
    let here = names.flat_map(|name| [name.into(), champion_in(name.as_ref())]);
    here.chain(engine_folder.map(|engine_folder| engine_folder.join(text)))
        .find(|path| path.is_file())
}

fn is_output(label: &str, path: &Path) -> bool {
    let words =
        format!("{label} {}", path.file_name().unwrap_or_default().display()).to_lowercase();
    OUTPUT_WORDS.iter().any(|word| words.contains(word))
}

fn with_content(mut digest: Digest, path: &Path) -> io::Result<Digest> {
    let (mut file, mut chunk) = (File::open(path)?, Vec::new());
    while file.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk)? > 0 {
        digest = digest.with(&chunk);
        chunk.clear();
    }
    Ok(digest)
}
