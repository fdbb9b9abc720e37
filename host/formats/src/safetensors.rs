//! A network as a safetensors file. `docs/network.md` has the layout.

use std::collections::HashMap;

use broodmate_base::{Error, Result};
use broodmate_core::game::InputFeatures;
use broodmate_core::nnue::{HANDCRAFTED_UNITS, ONE, Shape};
use broodmate_model::{AnySpecies, Weights};
use safetensors::Dtype;
use safetensors::tensor::TensorView;

/// The bytes of the file.
pub fn bytes(weights: &Weights, species: AnySpecies) -> Result<Vec<u8>> {
    let shape = weights.network().shape();
    let (width, inputs, buckets) =
        (shape.width(), 128 * shape.piece_types(), InputFeatures::BUCKETS);
    let handcrafted = vec![Shape::HANDCRAFTED_INPUTS, 2, HANDCRAFTED_UNITS];
    let parts = [
        ("hidden.bias", vec![width], shape.biases()),
        ("hidden.weight", vec![inputs, width], shape.row(0).start..shape.outputs(0).start),
        (
            "output.weight",
            vec![buckets, 2, width],
            shape.outputs(0).start..shape.handcrafted().start,
        ),
        ("handcrafted.weight", handcrafted, shape.handcrafted()),
    ];
    let parts = parts.into_iter().filter(|(.., lanes)| !lanes.is_empty());
    let parts = Vec::from_iter(parts.map(|(name, dimensions, lanes)| {
        let numbers = weights.block()[lanes].as_flattened().iter();
        (name, dimensions, Vec::from_iter(numbers.flat_map(|number| number.to_le_bytes())))
    }));
    let views = parts.iter().map(|(name, dimensions, data)| {
        Ok((*name, TensorView::new(Dtype::I16, dimensions.clone(), data).map_err(Error::new)?))
    });
    let about = format!("{} network, SCReLU clipped at {ONE}, output >> 15", species.game());
    let metadata = HashMap::from([("broodmate".to_owned(), about)]);
    safetensors::serialize(views.collect::<Result<Vec<_>>>()?, Some(metadata)).map_err(Error::new)
}
