//! Finding the player that a name stands for: built in, shipped, in a file or in a run.

use std::path::Path;

use broodmate_base::input::is_stdin;
use broodmate_base::{Error, Lines, Result, fresh_seed};
use broodmate_champions::SHIPPED;
use broodmate_core::game::chess::Chess;
use broodmate_core::game::stones::Ataxx;
use broodmate_core::game::{Dialect, Game};
use broodmate_core::genome::GenomeId;
use broodmate_core::search::Board;
use broodmate_formats::genomes;
use broodmate_model::{AnyGame, BoardTools, BuiltIn, Individual, SpeciesCatalogue, Step};
use broodmate_play::{Entrant, PlayerKeys, PlayerSpec, Protocol};

use crate::run::{RunStore, champion_in, collection_in, run_store_path};

/// The name of the shipped champion, which is the default player.
pub const CHAMPION: &str = SHIPPED[0].0;

/// The player of `game` that `text` stands for: a name, or a [description](PlayerKeys).
pub fn find_entrant(game: AnyGame, text: &str, catalogue: &SpeciesCatalogue) -> Result<Entrant> {
    PlayerKeys::entrant_of(text, game, |name| find_player(&champion_of(game, name)?, catalogue))
}

/// The game of the first genome among `players`; or else Ataxx if one speaks UAI, or Othello if GTP.
pub fn game_of_players(players: &[&str], catalogue: &SpeciesCatalogue) -> Option<AnyGame> {
    let keys = |text: &str| PlayerKeys::describes(text).then(|| PlayerKeys::parse(text).ok())?;
    let of_genome = |text: &&str| match keys(text) {
        Some(keys) => game_of_player(&keys.subject, catalogue),
        None => game_of_player(text, catalogue),
    };
    let of_protocol =
        |text: &&str| match (keys(text).and_then(|keys| keys.protocol), text.split_once(':')) {
            (Some(Protocol::Universal(Dialect::Uai)), _) | (_, Some(("uai", _))) => {
                catalogue.game(Ataxx::NAME).ok()
            }
            (Some(Protocol::Gtp), _) | (_, Some(("gtp", _))) => Some(AnyGame::othello()),
            _ => None,
        };
    players.iter().find_map(of_genome).or_else(|| players.iter().find_map(of_protocol))
}

/// The player called `name`.
pub fn find_player(name: &str, catalogue: &SpeciesCatalogue) -> Result<PlayerSpec> {
    let on_board = name.rsplit_once('@').filter(|_| !Path::new(name).exists());
    let twin = on_board.and_then(|(player, board)| Some((player, BoardTools::named(board).ok()?)));
    PlayerSpec::without_genome(name).unwrap_or_else(|| match twin {
        Some((player, tools)) => find_player_on(Some(tools.board), player, catalogue),
        None => find_genome(name, catalogue).map(PlayerSpec::Genome),
    })
}

/// The player called `name`, or its twin on `board` if one is given.
pub fn find_player_on(
    board: Option<&'static Board>,
    name: &str,
    catalogue: &SpeciesCatalogue,
) -> Result<PlayerSpec> {
    match board {
        Some(board) => Ok(PlayerSpec::Twin(find_genome_for(board, name, catalogue)?, board)),
        None => find_player(name, catalogue),
    }
}

/// The game of the genome that `name` finds, if it finds one. Every game has a `champion`.
fn game_of_player(name: &str, catalogue: &SpeciesCatalogue) -> Option<AnyGame> {
    // A pipe can be read only once.
    let is_pipe = std::fs::metadata(name).is_ok_and(|found| !found.is_file() && !found.is_dir());
    if is_champion(name) || is_pipe || is_stdin(name.as_ref()) {
        return None;
    }
    Some(find_player(name, catalogue).ok()?.genome()?.species().game())
}

/// The player called `name`, which must be of a kind that can go onto a board. There,
/// `champion` is that board's own, and a stone game's is its `GAME-board-champion`.
pub fn find_genome_for(
    board: &Board,
    name: &str,
    catalogue: &SpeciesCatalogue,
) -> Result<Individual> {
    if PlayerSpec::without_genome(name).is_some() {
        return Err(Error::new("only a bred player can go onto a board")
            .at(name)
            .help("name a run folder, a genome file or champion"));
    }
    let of_stones = name.strip_suffix(CHAMPION).map(|game| format!("{game}board-{CHAMPION}"));
    let name = match &of_stones {
        _ if name == CHAMPION => BoardTools::named(board.name)?.champion,
        Some(own) if SHIPPED.iter().any(|(shipped, _)| shipped == own) => own,
        _ => name,
    };
    let individual = find_genome(name, catalogue)?;
    if let Some(network) = individual.network().filter(|network| !board.takes(network)) {
        let (board, width) = (board.name, network.shape().width());
        let cause = match network.shape().has_patterns() {
            true => format!("a network of patterns is too much for {board}"),
            false => format!("a network of width {width} is too much for {board}"),
        };
        Error::new(format!("{cause}, so it plays by its linear genes alone")).at(name).warn();
    }
    Ok(individual)
}

/// The name that finds the file or folder at `path`, and not a built-in player.
pub fn player_name_of(path: &Path) -> String {
    let name = path.to_string_lossy();
    let taken = is_shipped(&name) || PlayerSpec::without_genome(&name).is_some();
    format!("{}{name}", if taken { "./" } else { "" })
}

fn is_shipped(name: &str) -> bool {
    SHIPPED.iter().any(|(shipped, _)| *shipped == name)
}

fn is_champion(name: &str) -> bool {
    name.strip_prefix(CHAMPION).is_some_and(|rest| rest.is_empty() || rest.starts_with('@'))
}

/// Replaces `champion` by the name of the champion shipped for `game`. Other names are unchanged.
pub fn champion_of(game: AnyGame, name: &str) -> Result<String> {
    if game.is::<Chess>() || !is_champion(name) {
        Ok(name.into())
    } else if is_shipped(&format!("{game}-{CHAMPION}")) {
        Ok(format!("{game}-{name}"))
    } else {
        Err(Error::new(format!("no champion of {game} comes with this program"))
            .at(name)
            .help(format!("breed one with `evolve --game {game}`, and name its folder")))
    }
}

/// The genome called `name`: a shipped one, a file or a run folder, perhaps followed by `#ID` or
/// `#any`. `RUN@STEP` is a run's champion at that step.
pub fn find_genome(name: &str, catalogue: &SpeciesCatalogue) -> Result<Individual> {
    if let Some((_, text)) = SHIPPED.into_iter().find(|(shipped, _)| *shipped == name) {
        return genomes::from_text(name, text, catalogue);
    } else if let Some(path) = name.strip_suffix("#any").filter(|_| !Path::new(name).exists()) {
        return random_genome(path.as_ref(), catalogue);
    } else if let Some((folder, step)) = run_and_step(name) {
        let found =
            RunStore::read(folder, catalogue).and_then(|run| run.champion_at(step, catalogue));
        return Ok(found.map_err(|error| error.at(name))?.1);
    }
    let numbered = name.rsplit_once('#').filter(|_| !Path::new(name).exists());
    let (path, id) = match numbered.and_then(|(path, id)| Some((path, id.parse().ok()?))) {
        Some((path, id)) => (Path::new(path), Some(GenomeId(id))),
        None => (Path::new(name), None),
    };
    if path.is_dir() {
        genome_of_run(path, id, catalogue)
    } else if path.exists() || is_stdin(path) {
        genomes::from_file(path, id, catalogue)
    } else {
        let words =
            [&SHIPPED.map(|(word, _)| word)[..], &BuiltIn::ALL.map(|(word, _)| word), &["human"]]
                .concat()
                .join(", ");
        Err(Error::new("no such file, folder or built-in player").at(path.display()).help(format!(
                "a player is a genome file, a run folder, {words}, PLAYER@BOARD, uci:COMMAND, uai:COMMAND, xboard:COMMAND, gtp:COMMAND or serial:PORT"
            )))
    }
}

fn run_and_step(name: &str) -> Option<(&Path, Step)> {
    let (folder, step) = name.rsplit_once('@').filter(|_| !Path::new(name).exists())?;
    Some((Some(Path::new(folder)).filter(|folder| folder.is_dir())?, Step(step.parse().ok()?)))
}

/// The comment lines that head the genome called `name`, which say how it was bred.
pub fn provenance(name: &str, catalogue: &SpeciesCatalogue) -> Result<Vec<String>> {
    const MAX_LINES: usize = 100;
    let stem = name.rsplit_once(['#', '@']).filter(|_| !Path::new(name).exists());
    let stem = stem.map_or(name, |(stem, _)| stem);
    let (path, shipped) = (Path::new(stem), SHIPPED.into_iter().find(|(own, _)| *own == stem));
    let mut lines = match shipped {
        Some((_, text)) => Lines::from_text(name, text),
        None if path.is_dir() && champion_in(path).is_file() => Lines::open(&champion_in(path))?,
        None if path.is_file() => Lines::open(path)?,
        None => return Ok(Vec::new()),
    };
    let mut comments = Vec::new();
    while comments.len() < MAX_LINES
        && lines.advance()?
        && let Some(comment) = lines.line().strip_prefix('#')
    {
        comments.push(comment.trim().replace(char::is_control, " "));
    }
    if let Some((folder, step)) = run_and_step(name)
        && let Some(first) = comments.first_mut()
        && let Some((command, _)) = first.rsplit_once(" --games ")
    {
        let run = RunStore::read(folder, catalogue)?;
        let (Step(stored), _) = run.champion_at(step, catalogue)?;
        *first = format!("{command} --games {}", run.games_before(Step(stored + 1))?);
    }
    Ok(comments)
}

fn random_genome(path: &Path, catalogue: &SpeciesCatalogue) -> Result<Individual> {
    let file = if path.is_dir() { collection_in(path) } else { path.into() };
    if path.is_dir() && !file.exists() {
        let error = Error::new("this run has no collection").at(path.display());
        return Err(error.help("leave out #any, or breed with --scheme crowding"));
    }
    genomes::draw(&file, fresh_seed(), catalogue)
}

/// Genome `id` of the run in `folder`, or else its champion.
pub fn genome_of_run(
    folder: &Path,
    id: Option<GenomeId>,
    catalogue: &SpeciesCatalogue,
) -> Result<Individual> {
    let file = champion_in(folder);
    if id.is_none() && file.exists() {
        return genomes::from_file(&file, None, catalogue);
    }
    let from_store = || {
        let store = RunStore::read(folder, catalogue)?;
        let champion = genomes::from_text("its champion", &store.champion_text()?, catalogue)?;
        match id.filter(|&id| id != champion.id) {
            None => Ok(champion),
            Some(id) if store.archive().has(id)? => store.archive().individual(id),
            Some(id) => Err(Error::new(format!("this run has no genome with ID {id}"))
                .help("`export --pool` lists the living, and `export --pgn` names every player")),
        }
    };
    from_store().map_err(|error: Error| error.at(run_store_path(folder).display()))
}
