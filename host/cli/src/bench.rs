//! `broodmate bench`.

use std::io::Write;
use std::time::{Duration, Instant};

use broodmate_base::{Error, Lines, Result};
use broodmate_core::cpu::CpuPath;
use broodmate_core::game::Record;
use broodmate_core::game::chess::Chess;
use broodmate_core::search::{Limits, Memory, NoMonitor, Request};
use broodmate_formats::epd;
use broodmate_model::{AnyGame, Position, SearchMemory};
use broodmate_store::{CHAMPION, find_player};
use clap::{Args, value_parser};

use crate::catalogue::Catalogue;

const HASH_MEBIBYTES: u32 = 16;

/// Run a fixed search, whose node count is a signature of the search and the player
#[derive(Args)]
pub(crate) struct Arguments {
    /// The player that searches
    #[arg(default_value = CHAMPION)]
    player: String,
    /// The search depth for each position, in plies
    #[arg(long, value_name = "N", default_value_t = 14, value_parser = value_parser!(u8).range(1..))]
    depth: u8,
    /// The instructions to use: portable, avx2 or pext [default: the fastest here]
    #[arg(long, value_name = "PATH", value_parser = cpu_path)]
    cpu: Option<CpuPath>,
}

fn cpu_path(name: &str) -> Result<CpuPath> {
    CpuPath::available().find(|path| path.to_string() == name).ok_or_else(|| {
        Error::new("this processor has no such path").suggest(name, CpuPath::available())
    })
}

impl Arguments {
    pub(crate) fn run(self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        let player = find_player(&self.player, catalogue)?.searcher(AnyGame::chess())?;
        let player = player.of::<Chess>();
        let cpu = self.cpu.unwrap_or_else(CpuPath::best);
        let (mut memory, mut nodes, mut time) =
            (SearchMemory::new(HASH_MEBIBYTES)?, 0, Duration::ZERO);
        let positions = epd::read(
            AnyGame::chess(),
            Lines::from_text("bench", include_str!("bench.epd")),
            &drop,
        )?;
        for position in positions.iter().filter_map(Position::downcast::<Chess>) {
            let record = Record::new(position);
            let mut request = Request::new(&record, Limits::depth(self.depth));
            request.cpu = cpu;
            memory.clear();
            let started = Instant::now();
            nodes += player.choose(&request, Memory::new(memory.words()), &mut NoMonitor).nodes;
            time += started.elapsed();
        }
        writeln!(out, "{cpu} path, depth {}, {:.3} s", self.depth, time.as_secs_f64())?;
        Ok(writeln!(out, "{nodes} nodes {:.0} nps", nodes as f64 / time.as_secs_f64())?)
    }
}
