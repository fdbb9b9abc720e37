//! The genomes and games of a run.

use std::cell::RefCell;
use std::collections::BTreeMap;

use broodmate_core::game::{Reason, Verdict};
use broodmate_core::genome::GenomeId;
use broodmate_core::{Seed, Side};
use rusqlite::{Connection, OptionalExtension, Row, params};

use super::elders::{self, Elders, fitted};
use super::{blobs, damaged};
use crate::network::Weights;
use crate::scheme::{Recipe, Step};
use crate::{AnySpecies, Individual, Job, Outcome, Position, Result, TimeControl};

/// Everyone who ever lived in a run, and every game they played.
///
/// What a scheme adds is committed together with the step it is breeding.
pub struct Archive {
    pub(super) connection: Connection,
    pub(super) species: AnySpecies,
    pub(super) elders: Elders,
    /// Genomes that are read together mostly share one.
    pub(super) last_network: RefCell<Option<Weights>>,
}

/// A game as the store holds it.
pub(crate) struct StoredGame {
    /// Its place in the run, from 0.
    pub number: u64,
    pub players: [Option<GenomeId>; 2],
    pub clock: Option<TimeControl>,
    pub outcome: Outcome,
}

impl Archive {
    /// `genes` is how many of the species' the run had at its last commit.
    pub(super) fn new(connection: Connection, species: AnySpecies, genes: usize) -> Result<Self> {
        let elders = elders::read(&connection, species, genes)?;
        Ok(Self { connection, species, elders, last_network: RefCell::default() })
    }

    /// Records how a genome was made. Its parents must have lower IDs, and be in the archive.
    pub fn add(&self, id: GenomeId, recipe: Recipe) -> Result<()> {
        let (kind, seed, steps) = match recipe {
            Recipe::Scrambled(seed) => ("scrambled", seed, None),
            Recipe::Child { seed, .. } => ("child", seed, None),
            Recipe::Variant { seed, mirrored: false, .. } => ("variant", seed, None),
            Recipe::Variant { seed, mirrored: true, .. } => ("mirror", seed, None),
            Recipe::Perturbed { seed, steps, .. } => ("perturbed", seed, Some(steps)),
        };
        self.add_lineage(id, kind, recipe.parents(), seed, steps)
    }

    /// Keeps a whole copy of a genome that no recipe describes, and records any `parents`.
    pub fn keep_bred(&self, member: &Individual, parents: Option<[GenomeId; 2]>) -> Result<()> {
        self.keep(member)?;
        self.add_lineage(member.id, "kept", parents.into_iter().flatten(), Seed(0), None)
    }

    fn add_lineage(
        &self,
        id: GenomeId,
        kind: &str,
        parents: impl Iterator<Item = GenomeId>,
        seed: Seed,
        steps: Option<f32>,
    ) -> Result<()> {
        let mut parents = parents.map(|parent| parent.0);
        let row = params![id.0, kind, parents.next(), parents.next(), seed.0.cast_signed(), steps];
        self.connection
            .prepare_cached("INSERT INTO recipes VALUES (?, ?, ?, ?, ?, ?)")?
            .execute(row)?;
        Ok(())
    }

    /// Keeps a whole copy of a genome, unless there is one.
    pub fn keep(&self, member: &Individual) -> Result<()> {
        let row = params![member.id.0, blobs::from_reals(member.genome().values())];
        self.connection
            .prepare_cached("INSERT OR IGNORE INTO copies VALUES (?, ?)")?
            .execute(row)?;
        member.weights().map_or(Ok(()), |weights| self.wire(member.id, weights))
    }

    /// Any member of the run, living or dead.
    pub fn individual(&self, id: GenomeId) -> Result<Individual> {
        Ok(self.individuals([id])?.remove(0))
    }

    /// Several members, in the order asked. Ancestors that they share are rebuilt once.
    pub fn individuals(&self, ids: impl IntoIterator<Item = GenomeId>) -> Result<Vec<Individual>> {
        let ids: Vec<GenomeId> = ids.into_iter().collect();
        let (mut genomes, mut recipes) = (BTreeMap::new(), BTreeMap::new());
        let mut uses = BTreeMap::<GenomeId, usize>::new();
        let mut wanted = ids.clone();
        while let Some(id) = wanted.pop() {
            if *uses.entry(id).and_modify(|count| *count += 1).or_insert(1) > 1 {
                continue;
            }
            if let Some(member) = self.copy(id)? {
                genomes.insert(id, member);
            } else {
                let recipe = self.recipe(id)?;
                wanted.extend(recipe.parents());
                recipes.insert(id, recipe);
            }
        }

        // Parents have lower IDs, so ascending order makes each before its children.
        for (id, recipe) in recipes {
            let parents: Vec<_> = recipe.parents().map(|parent| &genomes[&parent]).collect();
            genomes.insert(id, self.follow(id, recipe, &parents));
            for parent in recipe.parents() {
                if *uses.entry(parent).and_modify(|count| *count -= 1).or_default() == 0 {
                    genomes.remove(&parent);
                }
            }
        }
        Ok(ids.iter().map(|id| genomes[id].clone()).collect())
    }

    fn follow(&self, id: GenomeId, recipe: Recipe, parents: &[&Individual]) -> Individual {
        let (species, then) = (self.species, self.blueprint_of(id));
        let genomes: Vec<_> = parents.iter().map(|parent| fitted(parent.genome(), then)).collect();
        let genome =
            recipe.make_as(then, species, &Vec::from_iter(genomes.iter().map(|own| &**own)));
        let genome = fitted(&genome, species.blueprint()).into_owned();
        let base = parents.first().filter(|_| !matches!(recipe, Recipe::Child { .. }));
        Individual::new(id, species, genome)
            .with_network(base.and_then(|own| own.weights().cloned()))
    }

    /// The outcomes of an earlier step, in the order of its jobs.
    pub fn outcomes(&self, step: Step) -> Result<Vec<Outcome>> {
        Ok(self.games(step)?.into_iter().map(|game| game.outcome).collect())
    }

    pub(crate) fn has(&self, id: GenomeId) -> Result<bool> {
        let query = "SELECT EXISTS (SELECT 1 FROM copies WHERE genome = ?1)
                     OR EXISTS (SELECT 1 FROM recipes WHERE genome = ?1)";
        Ok(self
            .connection
            .prepare_cached(query)?
            .query_row([id.0.cast_signed()], |row| row.get(0))?)
    }

    pub(crate) fn games(&self, step: Step) -> Result<Vec<StoredGame>> {
        let mut query = self.connection.prepare_cached(
            "SELECT games.* FROM steps JOIN games ON game >= first_game AND game < first_game + steps.games
             WHERE step = ? ORDER BY game",
        )?;
        query.query_and_then([step.0], |row| self.game(row))?.collect()
    }

    pub(crate) fn game_numbered(&self, number: u64) -> Result<StoredGame> {
        self.connection.query_row_and_then("SELECT * FROM games WHERE game = ?", [number], |row| {
            self.game(row)
        })
    }

    pub(super) fn add_game(&self, number: u64, job: &Job, outcome: &Outcome) -> Result<()> {
        let [first, second] = job.players.each_ref().map(|player| player.id().map(|id| id.0));
        let Verdict { winner, margin, reason, .. } = outcome.verdict;
        let mut insert = self
            .connection
            .prepare_cached("INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
        insert.execute(params![
            number,
            first,
            second,
            job.control.clock.map(|clock| clock.to_string()),
            winner.map(Side::index),
            margin,
            reason.name(),
            outcome.nodes,
            blobs::from_moves(&outcome.moves),
            blobs::from_scores(&outcome.scores),
            blobs::from_lines(&outcome.lines),
            outcome.start.as_ref().map(Position::to_string),
        ])?;
        Ok(())
    }

    fn game(&self, row: &Row<'_>) -> Result<StoredGame> {
        let number = row.get("game")?;
        let unreadable = || damaged(format_args!("game {number}"));
        let reason: String = row.get("reason")?;
        let reason =
            Reason::ALL.iter().find(|known| known.name() == reason).ok_or_else(unreadable)?;
        let mut verdict = Verdict::draw(*reason).by(row.get("margin")?);
        verdict.winner =
            row.get::<_, Option<bool>>("winner")?.map(|second| Side::BOTH[usize::from(second)]);

        let moves = blobs::to_moves(&row.get::<_, Vec<u8>>("moves")?);
        let scores = blobs::to_scores(&row.get::<_, Vec<u8>>("scores")?).ok_or_else(unreadable)?;
        let lines = blobs::to_lines(&row.get::<_, Vec<u8>>("lines")?);
        let (game, fen) = (self.species.game(), row.get::<_, Option<String>>("start")?);
        let start = fen.map(|fen| game.parse(&fen)).transpose().map_err(|_| unreadable())?;
        let outcome =
            Outcome { start, lines, ..Outcome::new(moves, scores, verdict, row.get("nodes")?) };
        let (start, Outcome { moves, lines, .. }) = (outcome.start_in(game), &outcome);
        let follows = |(ply, line): (usize, &Vec<_>)| {
            line.is_empty() || start.is_legal_line(&[&moves[..=ply], line].concat())
        };
        if !start.is_legal_line(moves)
            || lines.len() > moves.len()
            || !lines.iter().enumerate().all(follows)
        {
            return Err(unreadable());
        }
        let clock = row.get::<_, Option<String>>("clock")?.map(|clock| clock.parse());
        Ok(StoredGame {
            number,
            players: [row.get("first")?, row.get("second")?]
                .map(|id: Option<u64>| id.map(GenomeId)),
            clock: clock.transpose().map_err(|_| unreadable())?,
            outcome,
        })
    }

    fn copy(&self, id: GenomeId) -> Result<Option<Individual>> {
        let mut query =
            self.connection.prepare_cached("SELECT vector FROM copies WHERE genome = ?")?;
        let bytes: Option<Vec<u8>> = query.query_row([id.0], |row| row.get(0)).optional()?;
        let Some(bytes) = bytes else { return Ok(None) };
        let genome = self.stored_genome(blobs::to_reals(&bytes));
        let genome = genome.ok_or_else(|| damaged(format_args!("genome {id}")))?;
        Ok(Some(Individual::new(id, self.species, genome).with_network(self.network_of(id)?)))
    }

    fn recipe(&self, id: GenomeId) -> Result<Recipe> {
        let mut query = self.connection.prepare_cached(
            "SELECT kind, mother, father, seed, steps FROM recipes WHERE genome = ?",
        )?;
        let row: Option<(String, Option<u64>, _, i64, _)> =
            query.query_row([id.0], |row| row.try_into()).optional()?;
        let recipe = row.and_then(
            |(kind, mother, father, seed, steps): (_, _, Option<u64>, _, Option<f32>)| {
                let (mother, father, seed) =
                    (mother.map(GenomeId), father.map(GenomeId), Seed(seed.cast_unsigned()));
                match kind.as_str() {
                    "scrambled" => Some(Recipe::Scrambled(seed)),
                    "child" => Some(Recipe::Child { mother: mother?, father, seed }),
                    "variant" | "mirror" => {
                        Some(Recipe::Variant { base: mother?, seed, mirrored: kind == "mirror" })
                    }
                    "perturbed" => Some(Recipe::Perturbed { base: mother?, seed, steps: steps? }),
                    _ => None,
                }
            },
        );
        let in_order = |recipe: &Recipe| recipe.parents().all(|parent| parent < id);
        recipe.filter(in_order).ok_or_else(|| damaged(format_args!("genome {id}")))
    }
}
