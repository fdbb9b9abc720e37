//! `broodmate analyse`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use broodmate_base::Result;
use broodmate_core::game::Notation;
use broodmate_formats::pgn::{LegalGames, no_usable_game};
use broodmate_store::CHAMPION;
use broodmate_tournament::{Analyst, AnnotatedGame};
use clap::Args;
use serde_json::{Map, Value, json};

use crate::catalogue::Catalogue;
use crate::contest::Seating;
use crate::limits::each_move;
use crate::players::Players;
use crate::progress::{Progress, print_status, warn};

const DEFAULT_TIME: Duration = Duration::from_millis(200);

/// Annotate games with scores, better moves and mistakes
///
/// It writes PGN to standard output, or with --json a line for each game. The player is champion
/// unless named. With no limit given, it has 200ms for each position. If it is stopped, the same
/// command resumes.
#[derive(Args)]
pub(crate) struct Arguments {
    /// The games
    #[arg(value_name = "FILE.pgn")]
    file: PathBuf,
    #[command(flatten)]
    player: Players,
    #[command(flatten)]
    seating: Seating,
}

impl Arguments {
    pub(crate) fn run(self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        let (player, mut games) =
            (self.player.exactly::<1>(&[CHAMPION])?, LegalGames::open(&self.file, &warn)?);
        let game = self.seating.game.choose(&player, catalogue, || games.game(catalogue))?;
        let mut contest = self.seating.contest(game, &player, catalogue)?;
        contest.control = self.seating.limits.timed(each_move(DEFAULT_TIME));
        let annotator = format!("Broodmate, with {}", contest.lineup.players[0].name);
        let mut analyst = Analyst::start(contest, &self.file.to_string_lossy())?;

        let (mut count, mut positions, mut progress) = (0, 0, Progress::counter());
        while let Some((raw_game, line)) = games.next_game(game)? {
            let on_search = || {
                positions += 1;
                progress.count(|| format!("game {}, {positions} positions in all", count + 1));
            };
            let Some(annotated) = analyst.annotate(raw_game, &line, on_search)? else {
                print_status(format_args!("stopped after {count} games; the same command resumes"));
                return Ok(());
            };
            count += 1;
            progress.suspend(|| {
                match self.seating.json {
                    true => writeln!(out, "{}", to_json(&annotated))?,
                    false => annotated.write(&annotator, out)?,
                }
                out.flush()
            })?;
        }
        analyst.finish()?;
        if games.skipped() > 0 {
            print_status(format_args!("Games skipped: {}.", games.skipped()));
        }
        if count == 0 { Err(no_usable_game(game, &[&self.file])) } else { Ok(()) }
    }
}

fn to_json(game: &AnnotatedGame) -> Value {
    let tags: Map<_, _> =
        game.raw_game.tags.iter().map(|tag| (tag.name.clone(), json!(tag.value))).collect();
    let moves = game.moves.iter().map(|own| {
        let name = |mv| own.position.show_move(mv, Notation::Standard);
        let mate = own.score.and_then(|score| score.mate_in());
        json!({
            "move": own.played.map_or("--".into(), name),
            "centipawns": own.score.filter(|_| mate.is_none()).map(|score| score.to_bits()),
            "mate": mate,
            "best": own.before.line.first().copied().map(name),
            "mistake": own.mistake(),
        })
    });
    json!({ "tags": tags, "moves": Vec::from_iter(moves) })
}
