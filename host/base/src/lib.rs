//! What every layer uses: errors, stop signals, the thread pool, child processes, reading lines and
//! writing files safely.

pub mod child;
mod digest;
mod encoding;
mod error;
pub mod input;
mod lines;
pub mod output;
mod paths;
mod seed;
pub mod shell;
pub mod signals;
mod sqlite_error;
mod stop;
mod text;
mod thread_pool;
mod timestamp;

pub use digest::Digest;
pub use error::{Error, ErrorKind, Result, find_named, is_near};
pub use lines::{Lines, MAX_LINE_BYTES};
pub use paths::{candidate_paths, resolved, with_suffix};
pub use seed::fresh_seed;
pub use sqlite_error::damaged_store;
pub use stop::Stop;
pub use text::{AMBIGUOUS_COMMA, plain_number, single_spaced, visible};
pub use thread_pool::{TaskQueue, ThreadPool, all_cores, parallel_map};
pub use timestamp::Timestamp;
