//! Parsing the commands that a GUI sends.

use std::num::NonZeroU32;
use std::str::FromStr;
use std::time::Duration;

use broodmate_core::Side;
use broodmate_core::game::Notation;
use broodmate_model::TimeControl;

use super::CHESS960;

/// One line from the GUI.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Command<'a> {
    Protover,
    New,
    Variant(Notation),
    SetBoard(&'a str),
    Edit,
    /// `white` or `black`: that side is to move, and the engine has the other.
    Turn(Side),
    UserMove(&'a str),
    /// `undo` or `remove`, with the number of plies.
    TakeBack(usize),
    /// `exclude`, of one move or of `all`.
    Exclude(&'a str),
    Include(&'a str),

    Force,
    Go,
    PlayOther,
    Result,
    Analyze,
    Exit,
    Quit,

    Level(TimeControl),
    /// `st`.
    MoveTime(Duration),
    /// `sd`.
    Depth(u8),
    /// `nps`.
    NodeRate(Option<NonZeroU32>),
    Time(Duration),

    /// `?`.
    MoveNow,
    /// `.`.
    Status,
    Ping(&'a str),
    Draw,
    Hint,
    Book,

    /// `post` or `nopost`.
    Post(bool),
    /// `hard` or `easy`.
    Ponder(bool),
    Random,
    Memory(u32),
    Option {
        name: &'a str,
        value: &'a str,
    },

    /// A command that needs no action.
    Ignored,
    /// A bare move, unless it is an unknown command.
    Other(&'a str),
}

/// Why a line was rejected: the text in `Error (…): LINE`.
pub(crate) type Refusal = &'static str;

impl<'a> Command<'a> {
    pub fn parse(line: &'a str) -> Result<Self, Refusal> {
        let line = line.trim_start_matches('\u{feff}').trim();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let rest = rest.trim_start();
        Ok(match word {
            "protover" => Self::Protover,
            "new" => Self::New,
            "variant" => Self::Variant(match rest {
                "normal" => Notation::Coordinates,
                CHESS960 => Notation::Chess960,
                _ => return Err("unsupported variant"),
            }),
            "setboard" => Self::SetBoard(rest),
            "edit" => Self::Edit,
            "white" => Self::Turn(Side::First),
            "black" => Self::Turn(Side::Second),
            "usermove" => Self::UserMove(rest),
            "undo" => Self::TakeBack(1),
            "remove" => Self::TakeBack(2),
            "exclude" => Self::Exclude(rest),
            "include" => Self::Include(rest),
            "force" => Self::Force,
            "go" => Self::Go,
            "playother" => Self::PlayOther,
            "result" => Self::Result,
            "analyze" => Self::Analyze,
            "exit" => Self::Exit,
            "quit" => Self::Quit,
            "level" => {
                Self::Level(level(rest).ok_or("expected MOVES MINUTES[:SECONDS] INCREMENT")?)
            }
            "st" => Self::MoveTime(seconds(number(rest)?)),
            "sd" => Self::Depth(number::<u64>(rest)?.try_into().unwrap_or(u8::MAX)),
            "nps" => Self::NodeRate(NonZeroU32::new(number(rest)?)),
            "time" => Self::Time(seconds(number::<f64>(rest)? / 100.0)),
            "?" => Self::MoveNow,
            "." => Self::Status,
            "ping" => Self::Ping(rest),
            "draw" => Self::Draw,
            "hint" => Self::Hint,
            "bk" => Self::Book,
            "post" | "nopost" => Self::Post(word == "post"),
            "hard" | "easy" => Self::Ponder(word == "hard"),
            "random" => Self::Random,
            "memory" => Self::Memory(number(rest)?),
            "option" => {
                let (name, value) = rest.split_once('=').unwrap_or((rest, ""));
                Self::Option { name: name.trim(), value: value.trim() }
            }
            "" | "xboard" | "accepted" | "rejected" | "otim" | "name" | "rating" | "ics"
            | "computer" | "cores" | "egtpath" => Self::Ignored,
            _ => Self::Other(line),
        })
    }

    /// Whether it changes the position or the turn, which cancels a search for a move.
    pub fn ends_turn(self) -> bool {
        use Command::*;
        matches!(self, New | SetBoard(_) | Edit | Turn(_) | TakeBack(_))
            || matches!(self, Force | PlayOther | Result | Analyze | Quit)
    }
}

/// Whether a GUI whose first line this is must be speaking CECP. UCI has `go` too.
pub fn opens_session(line: &str) -> bool {
    !matches!(Command::parse(line), Ok(Command::Other(_) | Command::Go))
}

fn number<T: FromStr>(text: &str) -> Result<T, Refusal> {
    text.parse().map_err(|_| "expected a number")
}

/// Negative times count as zero.
fn seconds(count: f64) -> Duration {
    Duration::try_from_secs_f64(count.clamp(0.0, TimeControl::MAX_SECONDS)).unwrap_or_default()
}

fn level(arguments: &str) -> Option<TimeControl> {
    let [moves, base, increment] = *arguments.split_whitespace().collect::<Vec<_>>() else {
        return None;
    };
    // The protocol reserves whatever follows the base time for the future.
    let base =
        base.split(|letter: char| !letter.is_ascii_digit() && !":.".contains(letter)).next()?;
    let (minutes, rest) = base.split_once(':').unwrap_or((base, "0"));
    Some(TimeControl {
        time: seconds(60.0 * minutes.parse::<f64>().ok()? + rest.parse::<f64>().ok()?),
        increment: seconds(increment.parse().ok()?),
        moves: NonZeroU32::new(moves.parse().ok()?),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_are_in_minutes_and_clocks_in_centiseconds() {
        for (line, clock) in [
            ("level 40 5 0", "40/300"),
            ("level 0 2:41 1.5", "161+1.5"),
            ("level  40 25+5 0\r", "40/1500"),
            ("level 0 0.5 0", "30"),
        ] {
            assert_eq!(Command::parse(line), Ok(Command::Level(clock.parse().unwrap())));
        }
        for (line, seconds) in [("time 16100", 161), ("time -5", 0), ("time nan", 0)] {
            assert_eq!(Command::parse(line), Ok(Command::Time(Duration::from_secs(seconds))));
        }
    }
}
