//! A new game, species and scheme, added through the public interface alone.

use std::fmt;
use std::str::FromStr;

use broodmate::scheme::{Archive, Recipe, Scheme, Setup, Step};
use broodmate::{
    AnySpecies, Catalogue, Control, Effort, Individual, Job, Outcome, Result, Run, Settings,
};
use broodmate_core::cpu::Cpu;
use broodmate_core::game::{
    Game, Move, MoveError, MoveSink, Notation, PositionHash, Reason, Selection, Verdict,
};
use broodmate_core::genome::GenomeId;
use broodmate_core::search::{Cache, Evaluator, Limits, Score, Ticks, Tuning};
use broodmate_core::species::{Axis, Blueprint, Gene, Parameter, Reading, Species};
use broodmate_core::{Seed, Side, Square};

use crate::support::Sandbox;

/// The players take one to three stones in turn, and whoever takes the last wins. A side to move
/// with a multiple of four is lost.
#[derive(Clone, Copy)]
struct Nim {
    stones: usize,
    ply: usize,
}

impl fmt::Display for Nim {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.stones.fmt(out)
    }
}

impl FromStr for Nim {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Self { stones: text.parse()?, ply: 0 })
    }
}

impl Game for Nim {
    const NAME: &'static str = "nim";

    fn start() -> Self {
        Self { stones: 63, ply: 0 }
    }

    fn side_to_move(&self) -> Side {
        Side::BOTH[self.ply % 2]
    }

    fn hash(&self) -> PositionHash {
        PositionHash(Seed(self.stones as u64).branch(self.ply as u64 % 2).0)
    }

    fn ply(&self) -> usize {
        self.ply
    }

    fn reversible_plies(&self) -> usize {
        0
    }

    fn generate(&self, _: impl Cpu, selection: Selection, sink: &mut impl MoveSink) {
        for left in
            (self.stones.saturating_sub(3)..self.stones).filter(|_| selection != Selection::Noisy)
        {
            sink.one(Move::new(Square::from_index(self.stones), Square::from_index(left), 0));
        }
    }

    fn play_into(&self, _: impl Cpu, mv: Move, next: &mut Self) {
        *next = Self { stones: mv.to().index(), ply: self.ply + 1 };
    }

    fn verdict_without_moves(&self) -> Verdict {
        Verdict::win(!self.side_to_move(), Reason::Checkmate)
    }

    fn verdict_by_rule(&self) -> Option<Verdict> {
        (self.stones == 0).then(|| self.verdict_without_moves())
    }

    fn material_lead(&self) -> i32 {
        0
    }

    fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        self.legal_moves()
            .into_iter()
            .find(|mv| mv.to().to_string() == text)
            .ok_or(MoveError::Illegal)
    }

    fn write_move(&self, mv: Move, _: Notation, out: &mut dyn fmt::Write) -> fmt::Result {
        write!(out, "{}", mv.to())
    }
}

/// A score for each remainder of the stones by four.
struct Remainders([i32; 4]);

impl Species for Remainders {
    type Game = Nim;
    type Phenotype = Self;

    const BLUEPRINT: &'static Blueprint = &Blueprint::new(
        "remainders",
        &[Gene::new(
            "Remainder Gene",
            &[Parameter::real("Score", 0.0, 10.0).over(&[Axis::Count(4)])],
        )],
    );

    fn express(values: &[f32]) -> Self {
        Self(std::array::from_fn(|remainder| values[remainder] as i32))
    }

    fn explain(values: &[f32], position: &Nim, report: &mut dyn FnMut(Reading)) {
        let score = values[position.stones % 4] * position.side_to_move().sign() as f32;
        report(Reading::new("Remainder Gene", [score, 0.0], score));
    }
}

impl Evaluator for Remainders {
    type Game = Nim;
    type State = ();

    const TICKS: Ticks = Ticks(5000);

    fn tuning(&self) -> &Tuning {
        &Tuning::DEFAULT
    }

    fn state(&self, _: &Nim) {}

    fn advance(&self, _: &(), _: &Nim, _: Move, _: &Nim) {}

    fn evaluate(&self, _: impl Cpu, position: &Nim, _: &(), _: &mut Cache<'_>) -> Score {
        Score::of_position(self.0[position.stones % 4])
    }
}

/// King of the hill: a random challenger takes over by winning with both sides.
struct Hill {
    species: AnySpecies,
    seed: Seed,
    king: Individual,
}

impl Hill {
    fn challenger(&self, step: Step) -> (Recipe, Individual) {
        let recipe = Recipe::Scrambled(self.seed.branch(step.0));
        (
            recipe,
            Individual::new(GenomeId(step.0 + 1), self.species, recipe.make(self.species, &[])),
        )
    }
}

impl Scheme for Hill {
    fn new(Setup { species, seed, .. }: Setup<'_>) -> Result<Self> {
        Ok(Self { species, seed, king: Individual::new(GenomeId(0), species, species.blank()) })
    }

    fn found(&mut self, archive: &Archive) -> Result<()> {
        archive.keep(&self.king)
    }

    fn jobs(&self, step: Step) -> Vec<Job> {
        let players = [self.challenger(step).1, self.king.clone()];
        let job = Job::new(players, Control::each_move(Limits::depth(1)), self.seed.branch(step.0));
        vec![job.clone(), job.reversed()]
    }

    fn breed(&mut self, step: Step, outcomes: &[Outcome], archive: &Archive) -> Result<()> {
        let (recipe, challenger) = self.challenger(step);
        archive.add(challenger.id, recipe)?;
        if outcomes.iter().map(|outcome| outcome.verdict.winner).eq(Side::BOTH.map(Some)) {
            self.king = challenger;
        }
        Ok(())
    }

    fn champion(&self) -> Individual {
        self.king.clone()
    }

    fn population(&self) -> Vec<Vec<Individual>> {
        vec![vec![self.champion()]]
    }

    fn checkpoint(&self) -> Result<Vec<u8>> {
        Ok(self.king.id.0.to_le_bytes().into())
    }

    fn restore(&mut self, checkpoint: &[u8], _: Step, archive: &Archive) -> Result<()> {
        self.king =
            archive.individual(GenomeId(u64::from_le_bytes(checkpoint.try_into().unwrap())))?;
        Ok(())
    }
}

#[test]
fn every_scheme_breeds_a_new_game_across_a_resume_and_finds_its_secret() {
    let catalogue = Catalogue::default().with_species::<Remainders>().with_scheme::<Hill>("hill");
    for scheme in ["lamarck", "pool", "hill"] {
        let (sandbox, mut settings, mut effort) =
            (Sandbox::new(), Settings::default(), Effort::default());
        settings.set("game", "nim");
        settings.set("scheme", scheme);
        if scheme == "lamarck" {
            settings.set("game time", 0.000_1);
            settings.set("time per move", 0.000_005);
        }
        for games in [500, 1000] {
            effort.games = Some(games);
            let run = Run::open(&sandbox.path("run"), settings.clone(), &catalogue).unwrap();
            assert!(run.evolve(&effort, |_| {}).unwrap().games() >= games);
        }
        let champion = Individual::load(sandbox.path("run").to_str().unwrap(), &catalogue).unwrap();
        let scores = champion.genome().values();
        assert!(scores[1..].iter().all(|&other| scores[0] < other), "{scheme}: {scores:?}");
        let error = champion.player::<broodmate_core::chess::Chess>().err().unwrap();
        assert!(error.to_string().contains("plays nim, not chess"));
    }
}
