//! The arguments of `go`.

use core::num::NonZeroU32;
use core::time::Duration;

use super::CommandError;
use crate::game::{Game, MoveList};
use crate::search::{Clock, Limits};

/// A request to search, for [`Session::think`](super::Session::think).
#[derive(Clone, Debug, Default)]
pub struct Go {
    pub(super) limits: Limits,
    pub(super) candidates: MoveList,
    pub(super) infinite: bool,
    pub(super) ponder: bool,
}

impl Go {
    /// Parses what it can and reports the rest, because `go` must always be answered with a move.
    pub(super) fn parse<'a, G: Game>(
        arguments: &'a str,
        position: &G,
        overhead: Duration,
        mut report_error: impl FnMut(CommandError<'a, G>),
    ) -> Self {
        let mut go = Self::default();
        let (mut times, mut increments, mut moves_to_go) = ([None; 2], [Duration::ZERO; 2], None);
        let mut words = arguments.split_whitespace().peekable();
        while let Some(word) = words.next() {
            // A negative or missing number counts as 0, and a fraction is dropped.
            let mut number = || match words.next_if(|next| is_integer(whole_part(next))) {
                Some(digits) if digits.starts_with('-') => 0,
                Some(digits) => whole_part(digits).parse().unwrap_or(u64::MAX),
                None => {
                    report_error(CommandError::NeedsNumber(word));
                    0
                }
            };
            let mut time = || Duration::from_millis(number());
            match word {
                "wtime" => times[0] = Some(time()),
                "btime" => times[1] = Some(time()),
                "winc" => increments[0] = time(),
                "binc" => increments[1] = time(),
                "movetime" => go.limits.move_time = Some(time()),
                "movestogo" => {
                    moves_to_go = NonZeroU32::new(number().try_into().unwrap_or(u32::MAX))
                }
                "nodes" => go.limits.nodes = Some(number()),
                "depth" => go.limits.depth = Some(number().try_into().unwrap_or(u8::MAX)),
                "mate" => go.limits.mate = Some(number().try_into().unwrap_or(u8::MAX)),
                "infinite" => go.infinite = true,
                "ponder" => go.ponder = true,
                "searchmoves" => {
                    while let Some(text) =
                        words.next_if(|next| next.contains(|letter: char| letter.is_ascii_digit()))
                    {
                        match position.parse_move(text) {
                            Ok(mv) if go.candidates.contains(&mv) => {}
                            Ok(mv) => go.candidates.extend([mv]),
                            Err(error) => report_error(CommandError::Move(text, error)),
                        }
                    }
                }
                _ => report_error(CommandError::UnknownWord(word)),
            }
        }

        let us = usize::from(position.side_to_move() != G::DIALECT.white());
        go.limits.clock = times[us].or(times[1 - us]).map(|remaining| {
            Clock { remaining, increment: increments[us], moves_to_go }.minus_overhead(overhead)
        });
        go.limits.move_time = go.limits.move_time.map(|time| time - overhead.min(time / 10));
        go.infinite |= go.limits == Limits::default();
        go
    }
}

/// `word` without any decimals.
fn whole_part(word: &str) -> &str {
    let whole = word.bytes().rposition(|byte| !byte.is_ascii_digit());
    let point = whole.filter(|&last| word.as_bytes()[last] == b'.');
    point.and_then(|point| word.get(..point)).unwrap_or(word)
}

/// Whether `word` is a whole number of any size.
fn is_integer(word: &str) -> bool {
    let ([b'-' | b'+', digits @ ..] | digits) = word.as_bytes();
    !digits.is_empty() && digits.iter().all(u8::is_ascii_digit)
}
