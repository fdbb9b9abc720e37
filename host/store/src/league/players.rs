//! The terms and the players of a store.

use std::collections::BTreeMap;

use broodmate_base::{Digest, Error, Result};
use rusqlite::params;

use super::{LeagueStore, PlayerId, damaged};

/// A condition of a league's games: a flag's name, and its value. One that is unset is left out.
pub type Term = (&'static str, String);

/// A player as a league registers it.
pub struct Registration<'a> {
    /// Its name, which is unique in the league.
    pub name: &'a str,
    /// What tells it from another player of that name.
    pub identity: Option<Digest>,
    /// Whether it is a plain genome. Version 0.1.0 stored the identity of no other kind of player.
    pub is_genome: bool,
}

impl LeagueStore {
    /// Finds or registers each player, and checks the terms. Terms and identities are fixed by the
    /// first game that has them, or by a submission.
    pub fn enter(&mut self, terms: &[Term], players: &[Registration<'_>]) -> Result<Vec<PlayerId>> {
        self.write(|| {
            if self.game_count()? == 0 && self.genomes()?.iter().all(Option::is_none) {
                self.with_connection(|database| {
                    database.execute_batch("DELETE FROM terms; DELETE FROM players")?;
                    let mut insert = database.prepare("INSERT INTO terms VALUES (?, ?)")?;
                    terms
                        .iter()
                        .try_for_each(|(name, value)| insert.execute((name, value)).map(drop))
                })?;
            }
            self.check(terms)?;
            players.iter().map(|player| self.register(player)).collect()
        })
    }

    /// Each player's name, in order of ID.
    pub fn names(&self) -> Result<Vec<String>> {
        let players: Vec<(usize, String)> =
            self.rows("SELECT player, name FROM players ORDER BY player", |row| row.try_into())?;
        let if_in_order = |(index, (id, name))| (index == id).then_some(name);
        let names: Option<_> = players.into_iter().enumerate().map(if_in_order).collect();
        names.ok_or_else(|| damaged("a player is missing", &self.path))
    }

    /// Registers a new player together with the text of its genome.
    pub fn admit(&self, name: &str, identity: Digest, genome: &str) -> Result<()> {
        let row = params![name, identity.to_string(), genome];
        let insert = "INSERT INTO players VALUES ((SELECT count(*) FROM players), ?, ?, ?)";
        self.with_connection(|database| database.execute(insert, row).map(drop))
    }

    /// Each player's genome, if it is kept, in order of ID.
    pub fn genomes(&self) -> Result<Vec<Option<String>>> {
        self.rows("SELECT genome FROM players ORDER BY player", |row| row.get(0))
    }

    /// The conditions of the league's games, by flag name.
    pub fn terms(&self) -> Result<BTreeMap<String, String>> {
        self.rows("SELECT name, value FROM terms", |row| row.try_into())
    }

    fn check(&self, terms: &[Term]) -> Result<()> {
        let stored = self.terms()?;
        let given: BTreeMap<String, String> =
            terms.iter().map(|(name, value)| (name.to_string(), value.clone())).collect();
        let differs = |name: &&String| stored.get(*name) != given.get(*name);
        let Some(name) = stored.keys().chain(given.keys()).find(differs) else { return Ok(()) };
        let [before, now] =
            [&stored, &given].map(|terms| terms.get(name).map_or("unset", String::as_str));
        let error =
            Error::new(format!("for the games here --{name} was {before}, but now it is {now}"));
        Err(error.at(self.path.display()).help("give the same as before, or choose another folder"))
    }

    fn register(&self, player: &Registration<'_>) -> Result<PlayerId> {
        let (name, digest) = (player.name, player.identity.map(|digest| digest.to_string()));
        let (id, stored): (u64, Option<String>) = self.with_connection(|database| {
            let register = "INSERT INTO players VALUES ((SELECT count(*) FROM players), ?1, ?2, NULL)
                ON CONFLICT (name) DO UPDATE SET digest = ?2 WHERE digest IS NOT ?2 AND genome ISNULL
                AND NOT EXISTS (SELECT 1 FROM games WHERE player IN (first, second))";
            database.execute(register, params![name, digest])?;
            let find = "SELECT player, digest FROM players WHERE name = ?";
            database.query_row(find, [name], |row| row.try_into())
        })?;
        if stored.is_none() && digest.is_some() && !player.is_genome {
            let adopt = "UPDATE players SET digest = ? WHERE player = ?";
            self.with_connection(|database| database.execute(adopt, params![digest, id]))?;
            let cause = format!("the games here do not record what `{name}` was");
            Error::new(format!("{cause}, so it is taken to be what it is now"))
                .at(self.path.display())
                .warn();
        } else if stored != digest {
            let error = Error::new(format!("`{name}` has changed since it played its games here"));
            let help = "restore it, enter a copy of it under another name, or move this folder away to start again";
            return Err(error.at(self.path.display()).help(help));
        }
        Ok(PlayerId(id))
    }
}
