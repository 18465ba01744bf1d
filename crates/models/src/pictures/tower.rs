//! SigLIP's picture tower: twelve transformer layers over a grid of patches, and one more that sums them up.

use std::io;

use super::{SIDE, WIDTH};
use crate::kernels::{Attention, Heads, Kernel, Linear, Memory, Norm, Perceptron, Weights, add, gelu_by_tanh};

const PATCH: usize = 16;
const PATCHES_ACROSS: usize = SIDE / PATCH;
const HEADS: Heads = Heads { width: WIDTH, head_width: 64 };
const LAYERS: usize = 12;
const EPSILON: f32 = 1e-6;

pub(super) struct Tower {
    patches: Linear,
    positions: Vec<f32>,
    layers: Vec<(Attention, Perceptron)>,
    /// The one query that is put to all the patches.
    probe: Vec<f32>,
    head: (Attention, Perceptron),
}

impl Tower {
    pub(super) fn load(file: &Weights) -> io::Result<Self> {
        let (kernel, full) = (Kernel::new(), |name: &str| format!("vision_model.{name}"));
        let linear = |name: &str, inputs, outputs| Linear::load(file, &kernel, &full(name), inputs, outputs);
        let norm = |name: &str| Norm::load(file, &full(name), WIDTH, EPSILON);
        let attention = |layer: &str| {
            let projection = |part| linear(&format!("{layer}.self_attn.{part}_proj"), WIDTH, WIDTH);
            io::Result::Ok(Attention {
                heads: HEADS,
                norm: norm(&format!("{layer}.layer_norm1"))?,
                query: projection("q")?,
                key: projection("k")?,
                value: projection("v")?,
                merge: projection("out")?,
            })
        };
        let perceptron = |layer: &str, norm_name: &str| {
            io::Result::Ok(Perceptron {
                norm: norm(&format!("{layer}.{norm_name}"))?,
                widen: linear(&format!("{layer}.mlp.fc1"), WIDTH, 4 * WIDTH)?,
                activation: gelu_by_tanh,
                narrow: linear(&format!("{layer}.mlp.fc2"), 4 * WIDTH, WIDTH)?,
            })
        };
        let stacked = |place| Linear::stacked(file, &kernel, &full("head.attention.in_proj"), WIDTH, place);
        let pooling = Attention {
            heads: HEADS,
            norm: norm("post_layernorm")?,
            query: stacked(0)?,
            key: stacked(1)?,
            value: stacked(2)?,
            merge: linear("head.attention.out_proj", WIDTH, WIDTH)?,
        };
        Ok(Self {
            patches: linear("embeddings.patch_embedding", 3 * PATCH * PATCH, WIDTH)?,
            positions: file.read(&full("embeddings.position_embedding.weight"), 0..PATCHES_ACROSS.pow(2) * WIDTH)?,
            layers: (0..LAYERS)
                .map(|number| format!("encoder.layers.{number}"))
                .map(|layer| Ok((attention(&layer)?, perceptron(&layer, "layer_norm2")?)))
                .collect::<io::Result<_>>()?,
            probe: file.read(&full("head.probe"), 0..WIDTH)?,
            head: (pooling, perceptron("head", "layernorm")?),
        })
    }

    pub(super) fn encode(&self, pixels: &[u8]) -> io::Result<Vec<f32>> {
        let kernel = Kernel::new();
        let mut states = add(self.patches.apply(&kernel, &patches(pixels))?, &self.positions);
        for (attention, perceptron) in &self.layers {
            states = perceptron.apply(&kernel, attention.among(&kernel, states, &mut Memory::default())?)?;
        }
        let (pooling, perceptron) = &self.head;
        let picture = pooling.remember(&kernel, &pooling.norm.apply(states))?;
        perceptron.apply(&kernel, pooling.hear(&kernel, &self.probe, &picture)?)
    }
}

/// A row for each patch, colour by colour and from -1 to 1, which makes the convolution a linear layer.
fn patches(pixels: &[u8]) -> Vec<f32> {
    let mut rows = Vec::with_capacity(pixels.len());
    for patch in 0..PATCHES_ACROSS.pow(2) {
        let (top, left) = (patch / PATCHES_ACROSS * PATCH, patch % PATCHES_ACROSS * PATCH);
        for colour in 0..3 {
            let places = (0..PATCH * PATCH).map(|at| (top + at / PATCH) * SIDE + left + at % PATCH);
            rows.extend(places.map(|place| f32::from(pixels[3 * place + colour]) / 127.5 - 1.0));
        }
    }
    rows
}
