//! The queue of commands to a run's breeder, and the record of its current invocation.

use std::fmt;
use std::path::Path;

use broodmate_base::Result;
use broodmate_model::{SettingChange, Step};
use rusqlite::{Row, params};

use super::{RUN_FORMAT, RunStore, no_run, run_store_path};
use crate::database::Database;

/// A request to a run's breeder.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Stop playing until resumed.
    Pause,
    /// Go on after a pause.
    Resume,
    /// Change a setting.
    Set {
        /// The setting's name.
        name: String,
        /// Its new value.
        value: String,
    },
}

/// A command, and what came of it.
pub struct QueuedCommand {
    /// Its number in the queue.
    pub number: u64,
    /// What was asked.
    pub command: Command,
    /// The first step that it governs, or why it was refused; nothing while it waits.
    pub answer: Option<Result<Step, String>>,
}

impl fmt::Display for QueuedCommand {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.command {
            Command::Pause => write!(out, "pause")?,
            Command::Resume => write!(out, "resume")?,
            Command::Set { name, value } => write!(out, "{name} = {value}")?,
        }
        match &self.answer {
            None => write!(out, ", waiting for the breeder"),
            Some(Ok(step)) => write!(out, ", from step {step}"),
            Some(Err(refusal)) => write!(out, ", refused: {refusal}"),
        }
    }
}

/// One invocation of `evolve`.
#[derive(Clone, Copy)]
pub struct Invocation {
    /// The step that it began with.
    pub first_step: Step,
    /// The threads that it uses.
    pub threads: usize,
    /// The run's total of games at which it stops.
    pub games: Option<u64>,
    /// When it stops, in Unix time.
    pub deadline: Option<i64>,
    /// Whether it is paused.
    pub paused: bool,
}

/// Leaves commands for the breeder of `folder`, which gets all of them at once.
pub fn send_commands(folder: &Path, commands: &[Command]) -> Result<()> {
    let database = Database::open(folder, &RUN_FORMAT)?.ok_or_else(|| no_run(folder))?;
    let sent = database.write(|| {
        for command in commands {
            let row = match command {
                Command::Pause => ("pause", None, None),
                Command::Resume => ("resume", None, None),
                Command::Set { name, value } => ("set", Some(name), Some(value)),
            };
            database.execute("INSERT INTO commands (verb, name, value) VALUES (?, ?, ?)", row)?;
        }
        Ok(())
    });
    sent.map_err(|error| error.at(run_store_path(folder).display()))
}

impl RunStore {
    /// Every command, oldest first.
    pub fn commands(&self) -> Result<Vec<QueuedCommand>> {
        self.rows("SELECT * FROM commands ORDER BY command", read_command)
    }

    /// The commands that have no answer yet, oldest first.
    pub fn waiting_commands(&self) -> Result<Vec<QueuedCommand>> {
        let query = "SELECT * FROM commands WHERE step ISNULL AND refusal ISNULL ORDER BY command";
        let mut query = self.database().prepare_cached(query)?;
        Ok(query.query_map([], read_command)?.collect::<Result<_, _>>()?)
    }

    /// Records the step from which command `number` applies, or why it is refused.
    pub fn answer(&self, number: u64, answer: Result<Step, &str>) -> Result<()> {
        let row = params![answer.ok().map(|step| step.0), answer.err(), number];
        let answered = "REPLACE INTO pending_commands
                        SELECT command, verb, name, value, ?, ? FROM commands WHERE command = ?";
        self.database().execute(answered, row)?;
        Ok(())
    }

    /// The changes of setting that were accepted, in the order they take effect.
    pub fn changes(&self) -> Result<Vec<SettingChange>> {
        self.rows(
            "SELECT step, name, value FROM commands WHERE verb = 'set' AND step NOTNULL
             ORDER BY step, command",
            |row| {
                Ok(SettingChange { step: Step(row.get(0)?), name: row.get(1)?, value: row.get(2)? })
            },
        )
    }

    /// Records a change that a new run is planned with.
    pub fn add_change(&self, SettingChange { step, name, value }: &SettingChange) -> Result<()> {
        let insert = "INSERT INTO pending_commands
                      SELECT ifnull(max(command), 0) + 1, 'set', ?, ?, ?, NULL FROM commands";
        self.database().execute(insert, params![name, value, step.0])?;
        Ok(())
    }

    /// The latest invocation of `evolve`, if there has been one.
    pub fn invocation(&self) -> Result<Option<Invocation>> {
        let invocations =
            self.rows("SELECT first_step, threads, games, deadline, paused FROM call", |row| {
                let (step, threads, games, deadline, paused) = row.try_into()?;
                Ok(Invocation { first_step: Step(step), threads, games, deadline, paused })
            });
        Ok(invocations?.pop())
    }

    /// Records the current invocation, as part of the next commit.
    pub fn set_invocation(&self, invocation: &Invocation) -> Result<()> {
        // SQLite's integers are signed, and no run reaches either limit.
        let games = invocation.games.map(|games| i64::try_from(games).unwrap_or(i64::MAX));
        let row = params![
            invocation.first_step.0,
            invocation.threads,
            games,
            invocation.deadline,
            invocation.paused
        ];
        self.database().execute("REPLACE INTO pending_call VALUES (0, ?, ?, ?, ?, ?)", row)?;
        Ok(())
    }
}

fn read_command(row: &Row<'_>) -> rusqlite::Result<QueuedCommand> {
    let command = match &*row.get::<_, String>("verb")? {
        "pause" => Command::Pause,
        "resume" => Command::Resume,
        _ => Command::Set { name: row.get("name")?, value: row.get("value")? },
    };
    let (step, refusal): (Option<u64>, Option<String>) = (row.get("step")?, row.get("refusal")?);
    let answer = step.map(|step| Ok(Step(step))).or(refusal.map(Err));
    Ok(QueuedCommand { number: row.get("command")?, command, answer })
}
