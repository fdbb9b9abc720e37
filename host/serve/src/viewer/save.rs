//! Writes the viewer's game as PGN.

use broodmate_base::{Error, Result, Timestamp};
use broodmate_core::Side;
use broodmate_core::game::{Reason, Verdict};
use broodmate_formats::pgn::{self, GameResult, MoveTree};
use broodmate_model::Position;
use serde::Deserialize;

use super::state::{Ending, Line, check_length, parse_move};
use crate::Site;
use crate::http::{HttpResult, Response};

#[derive(Deserialize)]
pub(crate) struct Game {
    start: Line,
    /// Each node after the start: its parent's index and its move. The first `main` are the main line.
    moves: Vec<(usize, String)>,
    main: usize,
    names: [String; 2],
    /// The tags that it was loaded with, if any.
    tags: Vec<(String, String)>,
    ending: Option<Ending>,
    clock: Option<String>,
}

pub(crate) fn save(site: &Site, game: Game) -> HttpResult {
    let (start, _) = game.start.read(&site.catalogue)?;
    let mut words = game.tree(&start)?.movetext();
    let verdict = game.ending.as_ref().map(|Ending { winner, reason }| {
        let known = Reason::ALL.iter().find(|known| known.name() == reason);
        let mut verdict = Verdict::draw(known.map_or(Reason::Resignation, |&known| known));
        verdict.winner = winner.and_then(|side| Side::BOTH.get(side).copied());
        verdict
    });
    let result = verdict.map_or(GameResult::Unknown, GameResult::from).to_string();

    let mut tags = game.tags;
    if tags.is_empty() {
        let clock = game.clock.map(|text| text.parse()).transpose()?;
        let (players, finished) = (game.names.each_ref().map(String::as_str), Timestamp::now());
        let own =
            pgn::Tags { event: "Broodmate game", round: 1, players, finished, clocks: [clock; 2] };
        tags = own.pairs(&start, verdict);
        words.extend(
            game.ending.map(|own| format!("{{{}}}", own.reason.replace(['{', '}', '%'], "?"))),
        );
    }
    let mut text = Vec::new();
    for (name, value) in &tags {
        // An unfinished game may have been played to its end.
        let is_open = name.eq_ignore_ascii_case("Result") && value == "*";
        let name = name.replace(|letter: char| !letter.is_alphanumeric(), "_");
        pgn::write_tag(&name, if is_open { &result } else { value }, &mut text)
            .map_err(Error::from)?;
    }
    words.push(result);
    pgn::write_movetext(start.game(), &words, &mut text).map_err(Error::from)?;
    Ok(Response::json(&String::from_utf8_lossy(&text)))
}

impl Game {
    fn tree(&self, start: &Position) -> Result<MoveTree> {
        check_length(self.moves.len())?;
        let (main, others) = self.moves.split_at(self.main.min(self.moves.len()));
        let (mut position, mut moves) = (start.clone(), Vec::new());
        for (_, text) in main {
            position = position.play(*moves.push_mut(parse_move(&position, text)?));
        }
        let mut tree = MoveTree::new(start, &moves);
        for (parent, text) in others {
            let node =
                tree.nodes().get(*parent).ok_or_else(|| Error::new("a move has no parent"))?;
            tree.add(*parent, parse_move(&node.position, text)?);
        }
        Ok(tree)
    }
}
