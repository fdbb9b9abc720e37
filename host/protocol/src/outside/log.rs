//! A log of what outside engines were told and said.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use broodmate_base::Result;
use broodmate_base::output::{self, FileKind, OutputFile};

const HEADER: &str = "# Broodmate engine log: seconds, engine(process), > told or < said\n";
const KIND: FileKind = FileKind {
    name: "an engine log",
    matches: |path| output::head(path).starts_with(HEADER.as_bytes()),
};

/// A log file. Clones share it.
#[derive(Clone)]
pub struct EngineLog(Arc<LogFile>);

struct LogFile {
    file: File,
    opened: Instant,
    processes: AtomicUsize,
}

impl EngineLog {
    /// Opens `path` for appending, unless it is another kind of file.
    pub fn open(path: &Path) -> Result<Self> {
        let mut file = OutputFile::for_appending(path, KIND, &[])?.append()?;
        file.write_all(HEADER.as_bytes())?;
        Ok(Self(LogFile { file, opened: Instant::now(), processes: AtomicUsize::new(0) }.into()))
    }

    /// The log of one more process of the engine `name`.
    pub(crate) fn of_process(&self, name: &str) -> ProcessLog {
        let number = 1 + self.0.processes.fetch_add(1, Ordering::Relaxed);
        ProcessLog { log: self.clone(), label: format!("{name}({number})") }
    }
}

#[derive(Clone)]
pub(crate) struct ProcessLog {
    log: EngineLog,
    label: String,
}

impl ProcessLog {
    /// Adds `lines` in one write. A full disk is no reason to lose a game, so errors are ignored.
    pub fn add(&self, direction: char, lines: &str) {
        let (LogFile { file, opened, .. }, label) = (&*self.log.0, &self.label);
        let seconds = opened.elapsed().as_secs_f64();
        let entry = |line: &str| {
            format!("{seconds:.6} {label} {direction} {}\n", line.replace(char::is_control, " "))
        };
        let _ = { file }.write_all(lines.lines().map(entry).collect::<String>().as_bytes());
    }
}
