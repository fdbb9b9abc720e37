//! What people really have: archives, games as they write them, and the habits of GUIs and engines.

mod archives;
mod games;
mod othello;
#[cfg(unix)]
mod peers;
mod texts;
