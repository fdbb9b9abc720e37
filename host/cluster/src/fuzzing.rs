//! The way into the readers of [`wire`], for the fuzz target `peers`.

use broodmate_core::Seed;
use broodmate_model::{AnyGame, Control};
use broodmate_play::{Job, PlayerSpec};

use crate::coordinator::audit;
use crate::wire::{self, Answer, Batch, Hello, News, Piece, Report, Topic, Wanted};

/// Reads `bytes` as each kind of message, and checks it as its hearer would.
pub fn hear(game: AnyGame, bytes: &[u8]) {
    let _ = Topic::read(&String::from_utf8_lossy(bytes));
    let _ = wire::from_json::<Hello>(bytes).map(|hello| hello.incompatibility(&[]));
    let _ = (wire::from_json::<Answer>(bytes), wire::from_json::<News>(bytes));
    let _ = (wire::decode::<Wanted>(bytes), wire::decode::<Piece>(bytes));

    let jobs = wire::decode::<Batch>(bytes).and_then(|batch| batch.unpack(game, &[]));
    for job in jobs.unwrap_or_default() {
        let opening = job.full_opening(game);
        assert!(opening.start.is_legal_line(&opening.moves));
    }

    let job = Job::between([PlayerSpec::GREEDY, PlayerSpec::GREEDY], Control::default(), Seed(0));
    let games = wire::decode::<Report>(bytes).map(|report| report.games).unwrap_or_default();
    for outcome in games.into_iter().filter_map(|played| played.outcome?.unpack(&job)) {
        assert!(audit(game, &job, &outcome).is_err() || game.start().is_legal_line(&outcome.moves));
    }
}
