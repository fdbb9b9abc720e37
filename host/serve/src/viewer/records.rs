//! Loads games from a run, a league or a file.

use broodmate_base::{Error, Lines, Result};
use broodmate_core::Side;
use broodmate_formats::epd;
use broodmate_formats::pgn::{self, GameResult, MoveTree, RawGame, Reader, Replayed};
use broodmate_model::{AnyGame, AnyRecord, Outcome, Position};
use broodmate_store::{LeagueStore, RunStore};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::state::{Ending, Frame, check_length};
use crate::Site;
use crate::http::{HttpResult, Response};

const MAX_NAMED: usize = 1000;

#[derive(Deserialize)]
pub(crate) struct UploadedFile {
    name: String,
    text: String,
    /// The game to read it as, if it fits several.
    game: String,
    /// The number of the game among those that can be read, from 1.
    number: u64,
}

#[derive(Serialize)]
struct Node {
    parent: usize,
    frame: Frame,
}

/// A game with every position, so that the page can step through it.
#[derive(Serialize)]
struct Record {
    game: &'static str,
    nodes: Vec<Node>,
    main: usize,
    names: [String; 2],
    tags: Vec<(String, String)>,
    ending: Option<Ending>,
    keys: [Option<String>; 2],
}

impl Record {
    /// It has the ending that the board shows, and no names.
    fn new(tree: &MoveTree) -> Result<Self> {
        let (nodes, main) = (tree.nodes(), tree.main_plies());
        check_length(nodes.len() - 1)?;
        let start = &nodes[0].position;
        let origins = || nodes.iter().filter_map(|node| node.origin);
        let moves = Vec::from_iter(origins().take(main).map(|(_, mv)| mv));
        let frames = Frame::line(AnyRecord::new(start, &[]), &moves).into_iter();
        let others =
            origins().skip(main).map(|(parent, mv)| Frame::after(&nodes[parent].position, mv));
        let rest =
            origins().zip(frames.chain(others)).map(|((parent, _), frame)| Node { parent, frame });
        let nodes =
            Vec::from_iter([Node { parent: 0, frame: Frame::of(start) }].into_iter().chain(rest));
        let (ending, (tags, keys)) = (nodes[main].frame.ending.clone(), Default::default());
        let names = ["?", "?"].map(String::from);
        Ok(Self { game: start.game().name(), nodes, main, names, tags, ending, keys })
    }

    fn played(tags: &pgn::Tags<'_>, start: &Position, outcome: &Outcome) -> Result<Self> {
        Ok(Self {
            names: tags.players.map(String::from),
            tags: tags.pairs(start, Some(outcome.verdict)),
            ending: Some(outcome.verdict.into()),
            ..Self::new(&MoveTree::new(start, &outcome.moves))?
        })
    }

    fn written(raw_game: &RawGame, tree: &MoveTree) -> Result<Self> {
        let mut record =
            Self::new(tree).map_err(|error| error.at(raw_game.location(raw_game.line)))?;
        let white = tree.nodes()[0].position.game().dialect().white();
        let name =
            |side| raw_game.tag(if side == white { "White" } else { "Black" }).unwrap_or("?");
        record.names = Side::BOTH.map(|side| name(side).into());
        record.tags.extend(raw_game.tags.iter().map(|tag| (tag.name.clone(), tag.value.clone())));

        let result = raw_game.result();
        let winner = Side::BOTH.into_iter().position(|side| result == GameResult::Win(side));
        if result != GameResult::Unknown
            && record.ending.as_ref().is_none_or(|own| own.winner != winner)
        {
            let reason =
                raw_game.tag("Termination").filter(|own| !own.eq_ignore_ascii_case("normal"));
            record.ending =
                Some(Ending { winner, reason: reason.unwrap_or("as recorded").to_lowercase() });
        }
        Ok(record)
    }

    fn respond(self, number: u64, count: u64, skipped: &[String]) -> Response {
        Response::json(
            &json!({ "record": self, "number": number, "count": count, "skipped": skipped }),
        )
    }
}

pub(crate) fn game_of_run(site: &Site, number: &str) -> HttpResult {
    let store = RunStore::read(&site.dashboard()?.folder, &site.catalogue)?;
    let count = store.progress()?.games;
    let game = store.archive().game_numbered(game_index(number, count)?)?;
    let name = |id| format!("{} {id}", store.species().blueprint().name);
    let (opponent, step) = (store.opponent_name()?, store.step_of_game(game.number)?);
    let names = game.players.map(|id| id.map_or(opponent.clone(), name));
    let tags = pgn::Tags {
        event: &format!("Broodmate run, step {step}"),
        round: game.number + 1,
        players: names.each_ref().map(String::as_str),
        finished: store.step(step)?.finished,
        clocks: [game.clock; 2],
    };
    let record =
        Record::played(&tags, &game.outcome.start_in(store.species().game()), &game.outcome)?;
    let keys = game.players.map(|id| id.map(|id| format!("run:{id}")));
    Ok(Record { keys, ..record }.respond(game.number + 1, count, &[]))
}

pub(crate) fn game_of_league(site: &Site, number: &str) -> HttpResult {
    let league = site.league()?;
    let store = LeagueStore::read(&league.folder)?;
    let count = store.game_count()?;
    let game = store.game_numbered(game_index(number, count)?)?;
    let tags = pgn::Tags {
        event: "Broodmate league",
        round: game.number + 1,
        players: game.names.each_ref().map(String::as_str),
        finished: game.finished,
        clocks: [Some(league.rules.clock); 2],
    };
    let record = Record::played(&tags, &store.start_of(league.rules.game, &game)?, &game.outcome)?;
    let keys = game.players.map(|id| Some(format!("league:{}", id.0)));
    Ok(Record { keys, ..record }.respond(game.number + 1, count, &[]))
}

/// One of the games or positions of a text. Those that cannot be read are named and not counted.
pub(crate) fn load(site: &Site, file: UploadedFile) -> HttpResult {
    let (mut count, mut wanted, mut skipped) = (0, None, Vec::new());
    let mut visit = |found: Result<(Option<RawGame>, MoveTree)>| match found {
        Ok(found) => {
            count += 1;
            wanted = wanted.take().or((count == file.number).then_some(found));
        }
        Err(error) => skipped.extend((skipped.len() < MAX_NAMED).then_some(error)),
    };
    let (preferred, lines) =
        (site.catalogue.game(&file.game)?, || Lines::from_text(&file.name, &file.text));
    let mut first = lines();
    first.skip_title(|line| epd::may_be_position(line) || pgn::may_start_games(line))?;
    if first.advance()? && epd::may_be_position(first.line().trim()) {
        read_positions(site, preferred, first, &mut |found| visit(found.map(|tree| (None, tree))))?;
    } else {
        let mut reader = Reader::titled(lines())?.with_variations();
        while let Some(raw_game) = reader.next_game()? {
            visit(
                raw_game
                    .and_then(|raw| main_line(site, preferred, &raw).map(|tree| (Some(raw), tree))),
            );
        }
    }
    let record = match wanted {
        None if count == 0 && !skipped.is_empty() => return Err(skipped.remove(0).into()),
        None => return Err(no_such_game(&file.number.to_string(), count).at(&file.name).into()),
        Some((None, tree)) => Record::new(&tree)?,
        Some((Some(raw_game), mut tree)) => {
            skipped.extend(tree.add_variations(&raw_game));
            Record::written(&raw_game, &tree)?
        }
    };
    let first_line = |error: &Error| error.to_string().lines().take(1).collect();
    Ok(record.respond(file.number, count, &Vec::from_iter(skipped.iter().map(first_line))))
}

/// Visits the current line and those after it.
fn read_positions(
    site: &Site,
    preferred: AnyGame,
    mut lines: Lines,
    visit: &mut dyn FnMut(Result<MoveTree>),
) -> Result<()> {
    loop {
        if !lines.content().is_empty() {
            let game = epd::game_of(&lines, &site.catalogue).ok().flatten().unwrap_or(preferred);
            let position = epd::parse(game, lines.line().trim());
            let position = position.map_err(|error| error.at(lines.location(lines.number())));
            visit(position.map(|start| MoveTree::new(&start, &[])));
        }
        if !lines.advance()? {
            return Ok(());
        }
    }
}

fn main_line(site: &Site, preferred: AnyGame, raw_game: &RawGame) -> Result<MoveTree> {
    let game = raw_game.game(&site.catalogue).unwrap_or(Some(preferred));
    let refusal = |cause: &str| Error::new(cause).at(raw_game.location(raw_game.line));
    match raw_game.replay(game.unwrap_or(AnyGame::chess()))? {
        Replayed::Game(line) if line.moves.contains(&None) => {
            Err(refusal("this game has a null move"))
        }
        Replayed::Game(line) if line.moves.is_empty() && raw_game.tags.is_empty() => {
            Err(refusal("this is neither a game nor a position").help("give a FEN, or PGN"))
        }
        Replayed::Game(line) => Ok(MoveTree::new(&line.start, &line.real_moves())),
        Replayed::Skipped(why) => Err(Error::new(why)),
    }
}

/// The index of a game that is given as `last`, or as a number from 1.
fn game_index(number: &str, count: u64) -> Result<u64> {
    let wanted = if number == "last" { Some(count) } else { number.parse().ok() };
    wanted
        .filter(|number| (1..=count).contains(number))
        .map(|number| number - 1)
        .ok_or_else(|| no_such_game(number, count))
}

fn no_such_game(number: &str, count: u64) -> Error {
    match count {
        0 => Error::new("there are no games here"),
        _ => Error::new(format!("there is no game {number}"))
            .help(format!("choose from 1 to {count}")),
    }
}
