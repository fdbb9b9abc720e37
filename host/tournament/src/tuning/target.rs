//! What a tuning changes: an outside engine's options, or a genome's values.

use broodmate_base::{Error, Result};
use broodmate_core::genome::Kind;
use broodmate_formats::parameters::{NumberKind, Parameter};
use broodmate_model::AnySpecies;
use broodmate_play::{EngineOption, EngineSpec, PlayerSpec};
use broodmate_protocol::EngineCommand;

use crate::contest::Participant;

pub(super) struct Target {
    player: PlayerSpec,
    /// For a genome, the index of each parameter's value.
    indices: Vec<usize>,
}

impl Target {
    /// Checks that `player`, which has been probed, has each parameter over its whole range.
    pub fn new(player: &Participant, parameters: &[Parameter], file: &str) -> Result<Self> {
        let mut indices = Vec::new();
        for parameter in parameters {
            let checked = match (player.spec.genome(), player.engine()) {
                (Some(genome), _) => {
                    index_of(parameter, genome.species(), &indices).map(|index| indices.push(index))
                }
                (_, Some(engine)) => check_option(parameter, engine),
                _ => {
                    let error = Error::new("this player has nothing to tune").at(&player.name);
                    Err(error.help("name a bred player or an outside engine"))
                }
            };
            checked.map_err(|error| error.at(format_args!("{file}:{}", parameter.line)))?;
        }
        Ok(Self { player: player.spec.clone(), indices })
    }

    /// The player with these values. An engine's options are then only those that are tuned.
    pub fn with(&self, parameters: &[Parameter], values: &[f64]) -> PlayerSpec {
        if let PlayerSpec::Engine(engine) = &self.player {
            let options = parameters.iter().zip(values).map(|(own, &value)| option(own, value));
            let engine = EngineSpec { options: options.collect(), ..(**engine).clone() };
            return PlayerSpec::Engine(engine.into());
        }
        let Some(genome) = self.player.genome() else { return self.player.clone() };
        let loci: Vec<_> = genome.species().blueprint().loci().collect();
        self.player.with_genome(genome.edited(|all| {
            for (&index, &value) in self.indices.iter().zip(values) {
                all[index] = loci[index].settle(value as f32);
            }
        }))
    }
}

fn option(parameter: &Parameter, value: f64) -> EngineOption {
    EngineOption { name: parameter.name.clone(), value: parameter.show(value) }
}

fn check_option(parameter: &Parameter, engine: &EngineCommand) -> Result<()> {
    // An option for whole numbers must refuse a `float`, whatever its ends are.
    let inside = parameter.min + (parameter.max - parameter.min) / std::f64::consts::PI;
    let inside = if parameter.kind == NumberKind::Float { inside } else { parameter.value };
    engine.check_options(&[parameter.min, parameter.max, inside].map(|at| option(parameter, at)))
}

fn index_of(parameter: &Parameter, species: AnySpecies, taken: &[usize]) -> Result<usize> {
    let Parameter { name, min, max, .. } = parameter;
    let indices = species.find_values(name)?;
    let (index, locus) = (indices[0], species.blueprint().loci().nth(indices[0]));
    let (cause, help) = match locus {
        _ if indices.len() > 1 => (
            format!("`{name}` stands for {} values", indices.len()),
            "name one as a genome file does, with its gene's name first".into(),
        ),
        _ if taken.contains(&index) => {
            (format!("`{name}` is already tuned"), "remove one line".into())
        }
        Some(locus) if matches!(locus.kind, Kind::Choice(_)) => {
            (format!("`{name}` is a choice, not a number"), "remove this line".into())
        }
        Some(locus) if (*min as f32) < locus.min || *max as f32 > locus.max => (
            format!("`{name}` cannot range from {min} to {max}"),
            format!("keep it within {} to {}", locus.min, locus.max),
        ),
        _ => return Ok(index),
    };
    Err(Error::new(cause).help(help))
}
