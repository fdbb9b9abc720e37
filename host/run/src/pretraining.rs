//! The setting `data`: a new run first learns from a file, and starts from what it has learned.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use broodmate_base::output::{FileKind, OutputFile};
use broodmate_base::{Digest, Error, Result};
use broodmate_formats::training::Examples;
use broodmate_model::Settings;
use broodmate_scheme::Pretrainer;

use crate::effort::Effort;
use crate::pinned::Pinned;
use crate::plan::Plan;

/// A checkpoint's name has a digest that no other file's has.
const CHECKPOINT: FileKind = FileKind { name: "a checkpoint", matches: |_| true };
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(2);

/// Learns from the file `data`. Calls `on_step` with the number of positions read.
pub(crate) fn learn(
    folder: &Path,
    plan: &Plan,
    data: &str,
    settings: &Settings,
    effort: &Effort,
    on_step: &mut dyn FnMut(u64),
) -> Result<Pinned> {
    let mut trainer = Pretrainer::new(
        plan.species,
        plan.seed.branch(2),
        plan.board,
        plan.start.clone(),
        settings,
    )?;
    let checkpoint = checkpoint_path(folder, plan, data.as_ref());
    checkpoint
        .iter()
        .filter_map(|path| fs::read(path).ok())
        .for_each(|bytes| trainer.resume(&bytes));

    let warn = |warning| Error::new(warning).warn();
    let mut examples = Examples::open(plan.species.game(), data.as_ref(), &warn)?;
    let (mut positions, mut last_saved) = (0, Instant::now());
    loop {
        let step = std::iter::from_fn(|| examples.next_example().transpose());
        let step = step.take(Pretrainer::STEP_EXAMPLES).collect::<Result<Vec<_>>>()?;
        if step.is_empty() {
            break;
        } else if effort.stop.is_raised() {
            return Err(Error::new("stopped while learning")
                .at(data)
                .help("the same command resumes"));
        }
        positions += step.len() as u64;
        if let Some((state, path)) = trainer.learn(step, effort.threads)?.zip(checkpoint.as_ref())
            && last_saved.elapsed() >= CHECKPOINT_INTERVAL
        {
            OutputFile::new(path, CHECKPOINT, &[])?.write(|out| Ok(out.write_all(&state)?))?;
            last_saved = Instant::now();
        }
        on_step(positions);
    }
    checkpoint.iter().for_each(|path| _ = fs::remove_file(path));
    if positions == 0 {
        let error =
            Error::new(format!("there is no usable position of {} here", plan.species.game()));
        return Err(error.at(data).help("name a PGN file, or one of lines like `FEN | 35 | 0.5`"));
    } else if examples.skipped() > 0 {
        Error::new(format!("{} lines or games were skipped", examples.skipped())).at(data).warn();
    }
    let earlier = plan.genomes.origin.iter().flat_map(|origin| origin.provenance.clone());
    let provenance =
        [format!("Learned from {data}, {positions} positions")].into_iter().chain(earlier);
    Ok(Pinned { genome: trainer.finish(), provenance: provenance.collect() })
}

/// Where the checkpoint of these settings and this version of the file goes. A pipe has none.
fn checkpoint_path(folder: &Path, plan: &Plan, data: &Path) -> Option<PathBuf> {
    let file = fs::metadata(data).ok().filter(fs::Metadata::is_file)?;
    let origin = plan.genomes.origin.as_ref().map(|origin| origin.genome.digest().to_string());
    let identity =
        format!("{} {origin:?} {} {:?}", plan.command(), file.len(), file.modified().ok()?);
    Some(folder.join(format!("learning-{}.bin", Digest::default().with(identity))))
}
