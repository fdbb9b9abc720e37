//! `broodmate export`.

mod games;

use std::io::Write;
use std::path::{Path, PathBuf};

use broodmate_base::output::{self, FileKind, OutputFile};
use broodmate_base::{Error, Result};
use broodmate_flash::EmbedFormat;
use broodmate_formats::{genomes, safetensors};
use broodmate_model::{BoardTools, Step};
use broodmate_play::PlayerSpec;
use broodmate_run::config_text;
use broodmate_scheme::archetype;
use broodmate_store::{RunStore, damaged, find_genome, find_player_on, run_store_path};
use clap::Args;

use crate::catalogue::Catalogue;
use crate::embedding::{BookArgs, image};

const NETWORK_FILE: FileKind = FileKind {
    name: "a network of Broodmate in safetensors",
    matches: |path| {
        output::head(path)
            .get(8..)
            .is_some_and(|own| own.starts_with(br#"{"__metadata__":{"broodmate""#))
    },
};

/// Write part of a run to standard output, or a player to a file for your own firmware
#[derive(Args)]
pub(crate) struct Arguments {
    /// The run's folder; or, with --embed or --safetensors, any bred player, like champion
    run: PathBuf,
    #[command(flatten)]
    part: Part,
    /// Take the archetype of the genomes that played in this step, from 0 [default: the current
    /// population]
    #[arg(long, value_name = "N", requires = "archetype")]
    of_step: Option<u64>,
    /// Take the archetype of one current pool, from 0
    #[arg(long, value_name = "N", requires = "archetype", conflicts_with = "of_step")]
    of_pool: Option<usize>,
    #[arg(long, value_name = "NAME", requires = "embed", value_parser = BoardTools::named, help = format!("Embed the player as `flash` would for this board: {} [default: whole]", BoardTools::names()))]
    board: Option<BoardTools>,
    #[command(flatten)]
    book: BookArgs,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
struct Part {
    /// Every game
    #[arg(long)]
    pgn: bool,
    /// The quiet positions of every game, as lines of FEN | score | result
    #[arg(long)]
    training: bool,
    /// The player's network, as a safetensors file
    #[arg(long, visible_alias = "network", value_name = "FILE")]
    safetensors: Option<PathBuf>,
    /// The current population, as a pool file
    #[arg(long)]
    pool: bool,
    /// A row of statistics for each step
    #[arg(long)]
    csv: bool,
    /// The champion's genome
    #[arg(long)]
    champion: bool,
    /// A genome of the population's median values, with the mode for a choice
    #[arg(long)]
    archetype: bool,
    /// Every setting, as a config file that reproduces the run
    #[arg(long)]
    settings: bool,
    /// The player with its network and a book, for include_bytes!, or for C if FILE ends in .h
    #[arg(long, value_name = "FILE")]
    embed: Option<PathBuf>,
}

impl Arguments {
    pub(crate) fn run(self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        if let Some(path) = &self.part.embed {
            return self.embed(path, catalogue, out);
        } else if self.book.path().is_some() {
            return Err(Error::new("--book needs --embed").usage());
        } else if let Some(path) = &self.part.safetensors {
            return self.write_network(path, catalogue, out);
        }
        let written =
            RunStore::read(&self.run, catalogue).and_then(|store| match self.part.archetype {
                true => self.write_archetype(&store, out),
                false if self.part.settings => {
                    Ok(out.write_all(config_text(&self.run, &store, catalogue)?.as_bytes())?)
                }
                false => self.part.write(&store, catalogue, out),
            });
        written.map_err(|error| error.at(run_store_path(&self.run).display()))
    }

    fn embed(&self, path: &Path, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        let inputs = Vec::from_iter(self.book.path().into_iter().chain([&*self.run]));
        let output = OutputFile::new(path, EmbedFormat::FILE_KIND, &inputs)?;
        let (name, board) = (self.run.to_string_lossy(), self.board.map(|tools| tools.board));
        let player = find_player_on(board, &name, catalogue)?;
        let board = if let PlayerSpec::Twin(_, board) = player { Some(board) } else { None };
        let individual = player.genome().ok_or_else(|| {
            Error::new("only a bred player can be embedded")
                .at(&name)
                .help("name a run folder, a genome file or champion")
        })?;
        if board.is_none() && individual.network().is_some_and(|own| own.shape().has_patterns()) {
            let cause = "no microcontroller runs a network of patterns, so it is left out";
            Error::new(cause).at(&name).help("give --board, or breed with it").warn();
        }
        let image = image(individual, board, &self.book.read()?, usize::MAX)?;
        let (bytes, species, moves) = (image.bytes(), image.edition.species(), image.book.len());
        output.write(|file| Ok(EmbedFormat::of(path).write(&bytes, file)?))?;
        Ok(writeln!(
            out,
            "{}: a {species} player of {} bytes, with {moves} book moves",
            path.display(),
            bytes.len()
        )?)
    }

    fn write_network(&self, path: &Path, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        let (output, name) =
            (OutputFile::new(path, NETWORK_FILE, &[&self.run])?, self.run.to_string_lossy());
        let player = find_genome(&name, catalogue)?;
        let weights = player.weights().ok_or_else(|| {
            Error::new("this player has no network")
                .at(&name)
                .help("breed it longer, or name champion")
        })?;
        let bytes = safetensors::bytes(weights, player.species())?;
        output.write(|file| Ok(file.write_all(&bytes)?))?;
        Ok(writeln!(
            out,
            "{}: a network of width {}",
            path.display(),
            weights.network().shape().width()
        )?)
    }

    fn write_archetype(&self, store: &RunStore, out: &mut dyn Write) -> Result<()> {
        let no_such = |what: &str, count: u64| {
            let error =
                Error::new(format!("this run has no such {what}")).at(format!("--of-{what}"));
            error.help(match count {
                0 => "leave this flag out, or breed the run first".into(),
                _ => format!("it has {what}s 0 to {}", count - 1),
            })
        };
        let (pools, steps) = (store.population()?, store.progress()?.next_step.0);
        let members = match (self.of_step, self.of_pool) {
            (Some(step), _) if step >= steps => return Err(no_such("step", steps)),
            (Some(step), _) if store.games_before(Step(step))? < store.first_game() => {
                return Err(Error::new("this step has been pruned")
                    .at("--of-step")
                    .help("choose a later one"));
            }
            (Some(step), _) => store.archive().individuals(store.generation(Step(step))?)?,
            (_, Some(pool)) => {
                pools.get(pool).ok_or_else(|| no_such("pool", pools.len() as u64))?.clone()
            }
            _ => pools.concat(),
        };
        let median = archetype(&members).ok_or_else(|| damaged("its population"))?;
        Ok(write!(out, "{}", median.text())?)
    }
}

impl Part {
    fn write(&self, store: &RunStore, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        if self.pgn {
            games::write_pgn(store, out)?;
        } else if self.training {
            games::write_training(store, catalogue, out)?;
        } else if self.pool {
            for (pool, members) in store.population()?.iter().enumerate() {
                genomes::write_generation(
                    pool,
                    members,
                    members.iter().map(|member| member.id),
                    out,
                )?;
            }
        } else if self.csv {
            games::write_statistics(store, out)?;
        } else if self.champion {
            out.write_all(store.champion_text()?.as_bytes())?;
        }
        Ok(())
    }
}
