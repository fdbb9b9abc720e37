//! The entry point of the fuzz target `peers`.

use broodmate_core::Seed;
use broodmate_model::{AnyGame, Control};
use broodmate_play::{Job, PlayerSpec};

use crate::coordinator::check_rules;
use crate::messages::{self, Batch, Hello, HelloAnswer, News, Piece, Report, Topic, Wanted};

/// Parses `bytes` as each kind of message, and checks it as its receiver would.
pub fn parse_messages(game: AnyGame, bytes: &[u8]) {
    let _ = Topic::read(&String::from_utf8_lossy(bytes));
    let _ = messages::from_json::<Hello>(bytes).map(|hello| hello.incompatibility(&[]));
    let _ = (messages::from_json::<HelloAnswer>(bytes), messages::from_json::<News>(bytes));
    let _ = (messages::decode::<Wanted>(bytes), messages::decode::<Piece>(bytes));

    let jobs = messages::decode::<Batch>(bytes).and_then(|batch| batch.unpack(game, &[]));
    for job in jobs.unwrap_or_default() {
        let opening = job.full_opening(game);
        assert!(opening.start.is_legal_line(&opening.moves));
    }

    let job = Job::between([PlayerSpec::GREEDY, PlayerSpec::GREEDY], Control::default(), Seed(0));
    let games = messages::decode::<Report>(bytes).map(|report| report.games).unwrap_or_default();
    for outcome in games.into_iter().filter_map(|played| played.outcome?.unpack(&job)) {
        assert!(
            check_rules(game, &job, &outcome).is_err()
                || game.start().is_legal_line(&outcome.moves)
        );
    }
}
