//! `broodmate export`.

use std::io::Write;
use std::path::{Path, PathBuf};

use broodmate_base::output::OutputFile;
use broodmate_base::{Error, Result};
use broodmate_core::Side;
use broodmate_flash::EmbedFormat;
use broodmate_formats::{genomes, pgn};
use broodmate_model::{BoardTools, Individual, Step};
use broodmate_play::PlayerSpec;
use broodmate_run::config_text;
use broodmate_scheme::archetype;
use broodmate_store::{RunStore, damaged, find_player_on, run_store_path};
use clap::Args;

use crate::catalogue::Catalogue;
use crate::embedding::{BookArgs, image};

/// Write part of a run to standard output, or a player to a file for your own firmware
#[derive(Args)]
pub(crate) struct Arguments {
    /// The run's folder; or, with --embed, any bred player, like champion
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
        }
        let written =
            RunStore::read(&self.run, catalogue).and_then(|store| match self.part.archetype {
                true => self.write_archetype(&store, out),
                false if self.part.settings => {
                    Ok(out.write_all(config_text(&self.run, &store, catalogue)?.as_bytes())?)
                }
                false => self.part.write(&store, out),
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
    fn write(&self, store: &RunStore, out: &mut dyn Write) -> Result<()> {
        if self.pgn {
            write_games(store, out)?;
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
            write_statistics(store, out)?;
        } else if self.champion {
            out.write_all(store.champion_text()?.as_bytes())?;
        }
        Ok(())
    }
}

fn steps(store: &RunStore) -> Result<impl Iterator<Item = Step>> {
    Ok((0..store.progress()?.next_step.0).map(Step))
}

fn write_games(store: &RunStore, out: &mut dyn Write) -> Result<()> {
    let species = store.species().blueprint().name;
    for step in steps(store)? {
        let (event, finished) = (format!("Broodmate run, step {step}"), store.step(step)?.finished);
        for game in store.archive().games(step)? {
            let names =
                game.players.map(|id| id.map_or("greedy".into(), |id| format!("{species} {id}")));
            let players = names.each_ref().map(String::as_str);
            let tags = pgn::Tags {
                event: &event,
                round: game.number + 1,
                players,
                finished,
                clock: game.clock,
            };
            pgn::write(&tags, &game.outcome.start_in(store.species().game()), &game.outcome, out)?;
        }
    }
    Ok(())
}

fn write_statistics(store: &RunStore, out: &mut dyn Write) -> Result<()> {
    let blank = Individual::new(Default::default(), store.species(), store.species().blank());
    let labels: String = blank.summary().iter().map(|(label, _)| format!(",{label}")).collect();
    writeln!(
        out,
        "step,games,first_wins,draws,second_wins,plies,nodes,champion,points_against_greedy{labels}"
    )?;
    let mut total = 0;
    for step in steps(store)? {
        let (record, outcomes) = (store.step(step)?, store.archive().outcomes(step)?);
        total += outcomes.len();
        write!(out, "{step},{total}")?;
        for winner in [Some(Side::First), None, Some(Side::Second)] {
            write!(
                out,
                ",{}",
                outcomes.iter().filter(|game| game.verdict.winner == winner).count()
            )?;
        }
        let plies: usize = outcomes.iter().map(|game| game.moves.len()).sum();
        let nodes: u64 = outcomes.iter().map(|game| game.nodes).sum();
        let points = record
            .reference_half_points
            .map_or(String::new(), |half| (f32::from(half) / 2.0).to_string());
        let summary: String = record.summary.iter().map(|value| format!(",{value:.1}")).collect();
        let champion = if store.archive().has(record.champion)? {
            record.champion.to_string()
        } else {
            String::new()
        };
        writeln!(out, ",{plies},{nodes},{champion},{points}{summary}")?;
    }
    Ok(())
}
