//! A network as a safetensors file. `docs/data.md` has the layout.

use std::collections::HashMap;
use std::ops::Range;

use broodmate_base::{Error, Result};
use broodmate_core::SquareSet;
use broodmate_core::game::InputFeatures;
use broodmate_core::nnue::{HANDCRAFTED_UNITS, ONE, PatternSizes, Shape};
use broodmate_model::{AnySpecies, Weights};
use safetensors::Dtype;
use safetensors::tensor::TensorView;

/// The bytes of the file.
pub fn bytes(weights: &Weights, species: AnySpecies) -> Result<Vec<u8>> {
    let shape = weights.network().shape();
    let (width, inputs, buckets) = (shape.width(), shape.inputs(), InputFeatures::BUCKETS);
    let numbers = |lanes: Range<usize>| weights.block()[lanes].as_flattened();
    let (outputs, threats) = (shape.outputs(0).start, shape.threats());
    let handcrafted_dimensions = match shape.has_patterns() {
        true => vec![2, Shape::COUNT_INPUTS, 2 * HANDCRAFTED_UNITS],
        false => vec![shape.handcrafted().len(), 2, HANDCRAFTED_UNITS],
    };
    let signed = [
        ("hidden.bias", vec![width], shape.biases()),
        ("hidden.weight", vec![inputs, width], shape.row(0).start..outputs),
        ("output.weight", vec![buckets, shape.perspectives(), width], outputs..threats.start),
        ("threat.weight", vec![threats.len(), 32], threats),
        ("structure.weight", vec![shape.structure().len(), 32], shape.structure()),
        ("handcrafted.weight", handcrafted_dimensions, shape.handcrafted()),
    ];
    let signed = signed.into_iter().filter(|(.., lanes)| !lanes.is_empty());
    let mut parts =
        Vec::from_iter(signed.map(|(name, dimensions, lanes)| {
            (name, Dtype::I16, dimensions, numbers(lanes).to_vec())
        }));

    // The tables are padded to the most places, and to whole lanes.
    let PatternSizes { places, fillings, .. } = shape.patterns();
    let (places, fillings) = (PatternSizes::MAX_PLACES.min(places.into()), usize::from(fillings));
    if shape.has_patterns() {
        let (digits, rows) = numbers(shape.pattern_tables()).split_at(PatternSizes::DIGITS);
        let table = |square| (0..places).map(move |at| digits[PatternSizes::index(at, square)]);
        let powers = SquareSet::ALL.into_iter().map(Some).flat_map(table);
        parts.extend([
            ("patterns.first", Dtype::U16, vec![places], table(None).collect()),
            ("patterns.power", Dtype::U16, vec![64, places], powers.collect()),
            ("patterns.row", Dtype::U16, vec![fillings], rows[..fillings].to_vec()),
        ]);
    }

    let data = |numbers: &[i16]| Vec::from_iter(numbers.iter().flat_map(|own| own.to_le_bytes()));
    let data = Vec::from_iter(parts.iter().map(|(.., numbers)| data(numbers)));
    let views = parts.iter().zip(&data).map(|((name, kind, dimensions, _), data)| {
        Ok((*name, TensorView::new(*kind, dimensions.clone(), data).map_err(Error::new)?))
    });
    let (game, shift) = (species.game(), shape.output_shift());
    let about = format!("{game} network, SCReLU clipped at {ONE}, output >> {shift}");
    let metadata = HashMap::from([("broodmate".to_owned(), about)]);
    safetensors::serialize(views.collect::<Result<Vec<_>>>()?, Some(metadata)).map_err(Error::new)
}
