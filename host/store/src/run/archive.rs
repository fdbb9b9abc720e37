//! The genomes and games of a run.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use broodmate_base::{Error, Result};
use broodmate_core::game::Verdict;
use broodmate_core::genome::GenomeId;
use broodmate_core::{Seed, Side};
use broodmate_formats::blobs;
use broodmate_model::{
    AnySpecies, Frozen, Individual, Outcome, Position, Recipe, Step, TimeControl, Weights,
};
use broodmate_play::Job;
use rusqlite::{Row, params};

use super::old_species::{self, OldSpecies, resized};
use super::{damaged, games_of};
use crate::columns;
use crate::database::{Database, checksum};

/// Every genome and every game of a run.
///
/// What a scheme adds is committed together with the step it is breeding.
pub struct Archive {
    pub(super) database: Database,
    pub(super) species: AnySpecies,
    pub(super) old_species: OldSpecies,
    /// The last network read, cached because genomes that are read together mostly share one.
    pub(super) last_network: RefCell<Option<Weights>>,
    /// How often the run had been rewound when it was opened.
    pub(super) rewinds: u64,
    /// See [`RunStore::set_frozen`](super::RunStore::set_frozen).
    pub(super) frozen: Option<Frozen>,
    /// The games before this one have been pruned.
    pub(super) first_game: u64,
}

/// A game as the store holds it.
pub struct ArchivedGame {
    /// The game's number in the run, from 0.
    pub number: u64,
    /// The first side and the second. `None` is the opponent of `against`.
    pub players: [Option<GenomeId>; 2],
    /// The time control, if it had one.
    pub clock: Option<TimeControl>,
    /// The moves, the scores and the result.
    pub outcome: Outcome,
}

impl Archive {
    /// `genes` is the number of genes that the species had at the run's last commit.
    pub(super) fn new(database: Database, species: AnySpecies, genes: usize) -> Result<Self> {
        let (old_species, last_network) =
            (old_species::read(&database, species, genes)?, RefCell::default());
        let (rewinds, frozen, first_game) = Default::default();
        let archive =
            Self { database, species, old_species, last_network, rewinds, frozen, first_game };
        let (frozen, first_game) = (archive.read_frozen()?, archive.read_first_game()?);
        Ok(Self { rewinds: archive.count_rewinds()?, frozen, first_game, ..archive })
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
        Ok(checksum::insert(&self.database, "INSERT INTO pending_recipes", row)?)
    }

    /// Keeps a whole copy of a genome, unless there is one.
    pub fn keep(&self, member: &Individual) -> Result<()> {
        let (id, database) = (member.id.0, &self.database);
        if database.prepare_cached("SELECT 1 FROM copies WHERE genome = ?")?.exists([id])? {
            return Ok(());
        }
        let vector = blobs::from_reals(member.genome().values());
        let network =
            member.weights().map(|weights| self.attach_network(member.id, weights)).transpose()?;
        let row = params![id, vector, checksum::of(database, params![id, vector, network])?];
        database.prepare_cached("INSERT INTO pending_copies VALUES (?, ?, ?)")?.execute(row)?;
        Ok(())
    }

    /// Any member of the run, living or dead.
    pub fn individual(&self, id: GenomeId) -> Result<Individual> {
        Ok(self.individuals([id])?.remove(0))
    }

    /// Several members, in the order asked. Ancestors that they share are rebuilt once.
    pub fn individuals(&self, ids: impl IntoIterator<Item = GenomeId>) -> Result<Vec<Individual>> {
        self.unless_rewound(self.rebuild(ids.into_iter().collect()))
    }

    fn rebuild(&self, ids: Vec<GenomeId>) -> Result<Vec<Individual>> {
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
            genomes.insert(id, self.make_from_recipe(id, recipe, &parents));
            for parent in recipe.parents() {
                if *uses.entry(parent).and_modify(|count| *count -= 1).or_default() == 0 {
                    genomes.remove(&parent);
                }
            }
        }
        Ok(ids.iter().map(|id| genomes[id].clone()).collect())
    }

    fn make_from_recipe(
        &self,
        id: GenomeId,
        recipe: Recipe,
        parents: &[&Individual],
    ) -> Individual {
        let (species, blueprint) = (self.species, self.blueprint_of(id));
        let genomes: Vec<_> =
            parents.iter().map(|parent| resized(parent.genome(), blueprint)).collect();
        let genome = recipe.make_with_blueprint(
            blueprint,
            species,
            &Vec::from_iter(genomes.iter().map(|genome| &**genome)),
        );
        let mut genome = resized(&genome, species.blueprint()).into_owned();
        self.frozen.iter().for_each(|frozen| frozen.apply(genome.values_mut()));
        let inherits_network = self.frozen.is_some() || !matches!(recipe, Recipe::Child { .. });
        let base = parents.first().filter(|_| inherits_network);
        Individual::new(id, species, genome)
            .with_network(base.and_then(|parent| parent.weights().cloned()))
    }

    /// The outcomes of an earlier step, in the order of its jobs.
    pub fn outcomes(&self, step: Step) -> Result<Vec<Outcome>> {
        Ok(self.games(step)?.into_iter().map(|game| game.outcome).collect())
    }

    /// Whether the run has a genome with this ID.
    pub fn has(&self, id: GenomeId) -> Result<bool> {
        let query = "SELECT EXISTS (SELECT 1 FROM copies WHERE genome = ?1)
                     OR EXISTS (SELECT 1 FROM recipes WHERE genome = ?1)";
        Ok(self
            .database
            .prepare_cached(query)?
            .query_row([id.0.cast_signed()], |row| row.get(0))?)
    }

    /// Verifies the row of `step`, and passes it to `read`.
    pub(super) fn step_row<T>(
        &self,
        step: Step,
        read: impl Fn(&Row<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut query = self.database.prepare_cached("SELECT * FROM steps WHERE step = ?")?;
        let row =
            query.query_and_then([step.0], |row| games_of(row).and_then(|_| read(row)))?.next();
        self.unless_rewound(row.unwrap_or_else(|| Err(damaged(format_args!("step {step}")))))
    }

    pub(super) fn game_numbers(&self, step: Step) -> Result<Range<u64>> {
        self.step_row(step, games_of)
    }

    /// The games of an earlier step, in the order of its jobs. A step that was pruned has none.
    pub fn games(&self, step: Step) -> Result<Vec<ArchivedGame>> {
        let numbers = self.game_numbers(step)?;
        self.games_numbered(numbers.start.max(self.first_game)..numbers.end)
    }

    /// One game of the run, counted from 0.
    pub fn game_numbered(&self, number: u64) -> Result<ArchivedGame> {
        if number < self.first_game {
            let error = Error::new(format!("game {} has been pruned", number + 1));
            return Err(error.help(format!("choose one from {} on", self.first_game + 1)));
        }
        Ok(self.games_numbered(number..number + 1)?.remove(0))
    }

    fn games_numbered(&self, numbers: Range<u64>) -> Result<Vec<ArchivedGame>> {
        let games = self.game_rows(numbers, |row| self.decode_game(row))?;
        // Playing the moves through takes most of the time, so the query has ended by now.
        games.into_iter().map(|game| self.if_legal(game)).collect()
    }

    /// Reads the rows of these games, each of which must be there and match its checksum.
    pub(super) fn game_rows<T>(
        &self,
        numbers: Range<u64>,
        read: impl Fn(&Row<'_>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let query = "SELECT * FROM games WHERE game >= ? AND game < ? ORDER BY game";
        let mut query = self.database.prepare_cached(query)?;
        let mut rows = query.query([numbers.start, numbers.end])?;
        let games = numbers.map(|number| match rows.next()? {
            Some(row) if row.get(0) == Ok(number) && checksum::is_valid(row) => read(row),
            _ => Err(damaged_game(number)),
        });
        self.unless_rewound(games.collect())
    }

    pub(super) fn add_game(&self, number: u64, job: &Job, outcome: &Outcome) -> Result<()> {
        let [first, second] = job.players.each_ref().map(|player| player.id().map(|id| id.0));
        let Verdict { winner, margin, reason, .. } = outcome.verdict;
        let row = params![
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
        ];
        Ok(checksum::insert(&self.database, "INSERT INTO pending_games", row)?)
    }

    /// The game in `row`, after verifying its checksum and its moves.
    pub(super) fn game(&self, row: &Row<'_>) -> Result<ArchivedGame> {
        let game = self.decode_game(row)?;
        if checksum::is_valid(row) { self.if_legal(game) } else { Err(damaged_game(game.number)) }
    }

    fn if_legal(&self, game: ArchivedGame) -> Result<ArchivedGame> {
        let Outcome { moves, lines, .. } = &game.outcome;
        let start = game.outcome.start_in(self.species.game());
        let follows = |(ply, line): (usize, &Vec<_>)| {
            line.is_empty() || start.is_legal_line(&[&moves[..=ply], line].concat())
        };
        let is_legal = start.is_legal_line(moves)
            && lines.len() <= moves.len()
            && lines.iter().enumerate().all(follows);
        if is_legal { Ok(game) } else { Err(damaged_game(game.number)) }
    }

    fn decode_game(&self, row: &Row<'_>) -> Result<ArchivedGame> {
        let number = row.get("game")?;
        let unreadable = || damaged_game(number);
        let verdict = columns::verdict_in(row)?.ok_or_else(unreadable)?;
        let moves = blobs::to_moves(&row.get::<_, Vec<u8>>("moves")?);
        let scores = blobs::to_scores(&row.get::<_, Vec<u8>>("scores")?).ok_or_else(unreadable)?;
        let lines = blobs::to_lines(&row.get::<_, Vec<u8>>("lines")?);
        let (game, fen) = (self.species.game(), row.get::<_, Option<String>>("start")?);
        let start = fen.map(|fen| game.parse(&fen)).transpose().map_err(|_| unreadable())?;
        let outcome =
            Outcome { start, lines, ..Outcome::new(moves, scores, verdict, row.get("nodes")?) };
        let clock = row.get::<_, Option<String>>("clock")?.map(|clock| clock.parse());
        Ok(ArchivedGame {
            number,
            players: [row.get("first")?, row.get("second")?]
                .map(|id: Option<u64>| id.map(GenomeId)),
            clock: clock.transpose().map_err(|_| unreadable())?,
            outcome,
        })
    }

    fn copy(&self, id: GenomeId) -> Result<Option<Individual>> {
        let mut query = self.database.prepare_cached("SELECT * FROM copies WHERE genome = ?")?;
        let read = |row: &Row<'_>| Ok((row.get::<_, Vec<u8>>("vector")?, checksum::stored(row)?));
        let Some((vector, stored)) = query.query_map([id.0], read)?.next().transpose()? else {
            return Ok(None);
        };
        let network = self.network_of(id)?;
        let name = network.as_ref().map(|weights| weights.digest().to_string());
        let actual = checksum::of(&self.database, params![id.0, vector, name])?;
        let genome = self.stored_genome(blobs::to_reals(&vector));
        let genome = genome.filter(|_| stored.is_none_or(|stored| stored == actual));
        let genome = genome.ok_or_else(|| damaged(format_args!("genome {id}")))?;
        Ok(Some(Individual::new(id, self.species, genome).with_network(network)))
    }

    fn recipe(&self, id: GenomeId) -> Result<Recipe> {
        let mut query = self.database.prepare_cached("SELECT * FROM recipes WHERE genome = ?")?;
        let recipe = query.query_map([id.0], |row| Ok(recipe_in(row)))?.next().transpose()?;
        let in_order = |recipe: &Recipe| recipe.parents().all(|parent| parent < id);
        recipe.flatten().filter(in_order).ok_or_else(|| damaged(format_args!("genome {id}")))
    }
}

fn recipe_in(row: &Row<'_>) -> Option<Recipe> {
    checksum::is_valid(row).then_some(())?;
    let [mother, father] = ["mother", "father"].map(|parent| row.get(parent).ok().map(GenomeId));
    let seed = Seed(row.get::<_, i64>("seed").ok()?.cast_unsigned());
    Some(match &*row.get::<_, String>("kind").ok()? {
        "scrambled" => Recipe::Scrambled(seed),
        "child" => Recipe::Child { mother: mother?, father, seed },
        "variant" => Recipe::Variant { base: mother?, seed, mirrored: false },
        "mirror" => Recipe::Variant { base: mother?, seed, mirrored: true },
        "perturbed" => Recipe::Perturbed { base: mother?, seed, steps: row.get("steps").ok()? },
        _ => return None,
    })
}

/// Names the game as its `Round` tag does, from 1.
pub(super) fn damaged_game(number: u64) -> Error {
    damaged(format_args!("game {}", number + 1))
}
